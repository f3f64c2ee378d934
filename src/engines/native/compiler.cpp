#include "engines/native/compiler.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <thread>

#include "engines/native/build_facts.hpp"
#include "platform/environment.hpp"
#include "platform/file.hpp"
#include "platform/resources.hpp"
#include "support/diagnostic.hpp"

namespace pleach::internal::native {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view common_flags = "-std=c++20 -O3 -w -pipe -fno-stack-protector -fno-tree-vectorize";
constexpr std::string_view loadable_flags = "-shared -fPIC -nostdlib -fno-exceptions -fvisibility-inlines-hidden";
constexpr std::string_view executable_flags = "-pthread -s -Wl,--gc-sections";
constexpr std::string_view runtime_library = "libpleach-runtime.a";

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  while (!text.empty()) {
    const std::string_view part = text.substr(0, text.find(separator));
    if (!part.empty()) parts.emplace_back(part);
    text.remove_prefix(std::min(text.size(), part.size() + 1));
  }
  return parts;
}

std::optional<std::string> find_program(const std::string& name) {
  const bool is_path = name.find('/') != std::string::npos;
  for (const std::string& folder :
       is_path ? std::vector<std::string>{""} : split(environment("PATH", "/usr/bin:/bin"), ':')) {
    const fs::path path = fs::path(folder) / name;
    std::error_code ignored;
    if (::access(path.c_str(), X_OK) == 0 && fs::is_regular_file(path, ignored)) return path;
  }
  return std::nullopt;
}

std::string find_runtime() {
  const fs::path home = fs::read_symlink("/proc/self/exe").parent_path();
  for (const fs::path& folder : {home, home.parent_path() / "lib"}) {
    if (fs::exists(folder / runtime_library)) return folder / runtime_library;
  }
  throw Error(error(Code::compiler, {}, "cannot find pleach's runtime library `{}`", (home / runtime_library).string())
                  .help("keep it in the same folder as pleach, or in ../lib"));
}

/// Intel's microcode for these keeps a jump that touches a 32-byte boundary out of the cache of decoded instructions.
bool has_jump_erratum() {
#ifdef __x86_64__
  return __builtin_cpu_is("skylake") || __builtin_cpu_is("skylake-avx512") || __builtin_cpu_is("cascadelake");
#else
  return false;
#endif
}

bool is_gcc(const fs::path& program) {
  std::error_code ignored;
  const std::string name = fs::canonical(program, ignored).filename();
  return name.starts_with("g++") || name.find("-g++") != std::string::npos;
}

}  // namespace

CompilerCommand CompilerCommand::find(Product product) {
  const std::string setting(environment("CXX", "c++"));
  // As in make, the setting may be several words; but a path may hold spaces.
  CompilerCommand command{find_program(setting) ? std::vector{setting} : split(setting, ' '), {}};
  const auto program = command.words.empty() ? std::nullopt : find_program(command.words[0]);
  if (!program) {
    throw Error(error(Code::compiler, {}, "cannot find the C++ compiler `{}`", setting)
                    .help(product == Product::loadable ? "install g++ or set CXX; --engine vm needs no compiler"
                                                       : "install g++ or set CXX"));
  }
  command.words[0] = *program;
  for (const auto flags :
       {common_flags, product == Product::loadable ? loadable_flags : executable_flags, runtime_flags}) {
    for (std::string& flag : split(flags, ' ')) command.words.push_back(std::move(flag));
  }
  // Only loadable code is sure to run on this processor, and Clang refuses the flag.
  if (product == Product::loadable && has_jump_erratum() && is_gcc(*program)) {
    command.words.emplace_back("-Wa,-mbranches-within-32B-boundaries");
  }
  if (product == Product::executable) command.libraries = {find_runtime(), "-ldl"};
  return command;
}

std::string CompilerCommand::identity() const {
  utsname system{};
  ::uname(&system);
  std::string text = static_cast<const char*>(system.machine);
  for (const std::string& word : words) {
    text += '\0' + word;
    struct stat file {};
    if (const auto program = word.starts_with('-') ? std::nullopt : find_program(word);
        program && ::stat(program->c_str(), &file) == 0) {
      text += formatted(" {} {}.{}", file.st_size, file.st_mtim.tv_sec, file.st_mtim.tv_nsec);
    }
  }
  for (const Header& header : prelude_headers) text += header.text;
  return text;
}

Compilation::Compilation(const CompilerCommand& command, const std::vector<std::string>& sources)
    : program_(command.words[0]) {
  const auto write = [](const fs::path& path, std::string_view text) {
    const Descriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
    if (!file) throw_io_error("write", path.string());
    write_all(file.get(), text, path.string());
  };
  const fs::path headers = folder_.path / "pleach" / "detail";
  fs::create_directories(headers);
  for (const Header& header : prelude_headers) write(headers / header.name, header.text);

  std::vector<std::string> words = command.words;
  words.insert(words.end(), {"-I", folder_.path});
  waiting_.push_back(words);
  for (const std::string& source : sources) {
    const std::string stem = folder_.path / formatted("rules{}", &source - sources.data());
    write(stem + ".cpp", source);
    waiting_[0].push_back(stem + (sources.size() == 1 ? ".cpp" : ".o"));
    if (sources.size() == 1) break;
    waiting_.push_back(words);
    waiting_.back().insert(waiting_.back().end(), {"-c", stem + ".cpp", "-o", stem + ".o"});
  }
  waiting_[0].insert(waiting_[0].end(), {"-o", folder_.path / "product"});
  waiting_[0].insert(waiting_[0].end(), command.libraries.begin(), command.libraries.end());
  start_what_can();
}

void Compilation::start_what_can() {
  const std::size_t cores = usable_cores();
  for (; !waiting_.empty() && running_.size() < (waiting_.size() == 1 ? 1 : cores); waiting_.pop_back()) {
    running_.emplace_back(std::move(waiting_.back()), folder_.path);
  }
}

std::optional<std::string> Compilation::poll() {
  running_.remove_if([&](Process& process) {
    const std::optional<bool> outcome = process.has_succeeded();
    if (outcome == false) fail();
    return outcome.has_value();
  });
  start_what_can();
  if (!running_.empty()) return std::nullopt;
  if (!fs::exists(folder_.path / "product")) fail();
  return read_file(folder_.path / "product");
}

void Compilation::fail() const {
  Diagnostic failure = error(Code::compiler, {}, "the C++ compiler `{}` failed", program_);
  failure.notes = split(read_file(folder_.path / "log").substr(0, 2000), '\n');
  throw Error(std::move(failure));
}

std::string Compilation::wait(const std::function<void()>& meanwhile) {
  for (;; std::this_thread::sleep_for(std::chrono::milliseconds(2))) {
    if (std::optional<std::string> product = poll()) return std::move(*product);
    meanwhile();
  }
}

}  // namespace pleach::internal::native
