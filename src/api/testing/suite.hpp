// The tests of one file, ready to run.
#pragma once

#include "api/program.hpp"
#include "api/testing/written_tests.hpp"
#include "formats/sketch.hpp"

namespace pleach::internal::testing {

class Suite {
 public:
  virtual ~Suite() = default;

  [[nodiscard]] const std::vector<WrittenTest>& tests() const { return tests_; }

  /// Makes a new executor, as is needed at first and after a limit was reached. The old one must not be watched.
  virtual Executor& start(ReduceSettings settings) = 0;

  /// What went wrong, in lines. Empty if the test passes. Throws Error at a limit.
  [[nodiscard]] virtual std::string run(std::size_t test) = 0;

 protected:
  std::vector<WrittenTest> tests_;
};

// These report each mistake in the file and its tests, and then throw Rejected.

[[nodiscard]] std::unique_ptr<Suite> stratego_suite(const std::string& path, const api::ProgramOptions& options,
                                                    stratego::CompileSettings settings, Diagnostics& diagnostics);
[[nodiscard]] std::unique_ptr<Suite> rules_suite(const std::string& path, const api::ProgramOptions& options,
                                                 Diagnostics& diagnostics);

/// Both terms, with the first subterm in which they differ marked. Empty if they are equal.
[[nodiscard]] std::string difference(Word expected, Word given, Context& context, const Sketcher& sketcher);

/// Each line of `text` after `margin`.
[[nodiscard]] std::string indented(std::string_view text, std::string_view margin);

}  // namespace pleach::internal::testing
