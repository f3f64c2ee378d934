// What the tests of the public library share.
#pragma once

#include <gtest/gtest.h>
#include <unistd.h>

#include <fstream>
#include <pleach/pleach.hpp>

template <class Work>
pleach::Error error_of(const Work& work) {
  try {
    static_cast<void>(work());
  } catch (const pleach::Error& error) {
    return error;
  }
  throw std::logic_error("no error");
}

inline bool mentions(const pleach::Error& error, std::string_view text) {
  return std::string_view(error.what()).find(text) != text.npos;
}

struct ScratchFile {
  std::string path;

  explicit ScratchFile(const std::string& name, std::string_view text = "")
      : path(testing::TempDir() + "pleach-job-" + std::to_string(::getpid()) + "-" + name) {
    std::ofstream(path) << text;
  }
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ~ScratchFile() { ::unlink(path.c_str()); }

  [[nodiscard]] std::string text() const {
    std::ifstream file(path);
    return {std::istreambuf_iterator<char>(file), {}};
  }
};
