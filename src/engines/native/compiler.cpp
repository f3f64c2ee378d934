#include "engines/native/compiler.hpp"

#include <thread>

#include "engines/native/build_facts.hpp"
#include "platform/environment.hpp"
#include "platform/file.hpp"
#include "platform/file_system.hpp"
#include "platform/processor.hpp"
#include "platform/resources.hpp"
#include "support/diagnostic.hpp"

namespace pleach::internal::native {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view common_flags = "-std=c++20 -w -pipe -fno-stack-protector -fno-tree-vectorize";
constexpr std::string_view loadable_flags = "-shared -fPIC -nostdlib -fno-exceptions -fvisibility-inlines-hidden";
constexpr std::string_view executable_flags = "-pthread -Wl,--strip-debug -Wl,--gc-sections";
constexpr std::string_view runtime_library = "libpleach-runtime.a";

std::string find_runtime() {
  const fs::path home = own_executable().parent_path();
  for (const fs::path& folder : {home, home.parent_path() / "lib"}) {
    if (fs::exists(folder / runtime_library)) return folder / runtime_library;
  }
  throw Error(error(Code::compiler, {}, "cannot find pleach's runtime library `{}`", (home / runtime_library).string())
                  .help("keep it in the same folder as pleach, or in ../lib"));
}

bool is_gcc(const fs::path& program) {
  std::error_code ignored;
  const std::string name = fs::canonical(program, ignored).filename();
  return name.starts_with("g++") || name.find("-g++") != std::string::npos;
}

}  // namespace

CompilerCommand CompilerCommand::find(Product product) {
  const std::string setting(environment("CXX", "c++"));
  // As in make, $CXX may be several words. It is first tried whole, since a path may contain spaces.
  CompilerCommand command{find_program(setting) ? std::vector{setting} : nonempty_parts(setting, ' '), {}};
  const auto program = command.words.empty() ? std::nullopt : find_program(command.words[0]);
  if (!program) {
    throw Error(error(Code::compiler, {}, "cannot find the C++ compiler `{}`", setting)
                    .help(product == Product::loadable ? "install g++ or set CXX; --engine vm needs no compiler"
                                                       : "install g++ or set CXX"));
  }
  command.words[0] = *program;
  for (const auto flags :
       {common_flags, product == Product::loadable ? loadable_flags : executable_flags, runtime_flags}) {
    for (std::string& flag : nonempty_parts(flags, ' ')) command.words.push_back(std::move(flag));
  }
  // An executable may be run on another processor, so only loadable code gets this flag. Clang rejects it.
  if (product == Product::loadable && has_jump_erratum() && is_gcc(*program)) {
    command.words.emplace_back("-Wa,-mbranches-within-32B-boundaries");
  }
  if (product == Product::executable) command.libraries = {find_runtime(), "-ldl"};
  return command;
}

std::string CompilerCommand::identity() const {
  std::string text = processor_architecture();
  for (const std::string& word : words) {
    text += '\0' + word;
    const auto program = word.starts_with('-') ? std::nullopt : find_program(word);
    if (const auto file = program ? file_system::version_of(*program) : std::nullopt) {
      text += formatted(" {} {}.{}", file->size, file->seconds, file->nanoseconds);
    }
  }
  return text;
}

std::vector<std::string> CompilerCommand::prepare(const fs::path& folder) const {
  const fs::path headers = folder / "pleach" / "detail";
  fs::create_directories(headers);
  for (const Header& header : prelude_headers) create_private_file(headers / header.name, header.text);
  std::vector<std::string> all = words;
  all.insert(all.end(), {"-I", folder});
  return all;
}

Compilation::Compilation(const CompilerCommand& command, const std::vector<std::string>& sources, Effort effort)
    : program_(command.words[0]) {
  std::vector<std::string> words = command.prepare(folder_.path());
  words.push_back(flag_for(effort));
  waiting_.push_back(words);
  for (const std::string& source : sources) {
    const std::string stem = folder_.path() / formatted("rules{}", &source - sources.data());
    create_private_file(stem + ".cpp", source);
    waiting_[0].push_back(stem + (sources.size() == 1 ? ".cpp" : ".o"));
    if (sources.size() == 1) break;
    waiting_.push_back(words);
    waiting_.back().insert(waiting_.back().end(), {"-c", stem + ".cpp", "-o", stem + ".o"});
  }
  waiting_[0].insert(waiting_[0].end(), {"-o", folder_.path() / "product"});
  waiting_[0].insert(waiting_[0].end(), command.libraries.begin(), command.libraries.end());
  start_waiting_commands();
}

void Compilation::start_waiting_commands() {
  const std::size_t cores = usable_cores();
  for (; !waiting_.empty() && running_.size() < (waiting_.size() == 1 ? 1 : cores); waiting_.pop_back()) {
    running_.emplace_back(std::move(waiting_.back()), folder_);
  }
}

std::optional<std::string> Compilation::poll() {
  running_.remove_if([&](Process& process) {
    const std::optional<bool> outcome = process.has_succeeded();
    if (outcome == false) fail();
    return outcome.has_value();
  });
  start_waiting_commands();
  if (!running_.empty()) return std::nullopt;
  if (!fs::exists(folder_.path() / "product")) fail();
  return read_file(folder_.path() / "product");
}

void Compilation::fail() const {
  Diagnostic failure = error(Code::compiler, {}, "the C++ compiler `{}` failed", program_);
  failure.notes = nonempty_parts(read_file(Process::log_in(folder_)).substr(0, 2000), '\n');
  throw Error(std::move(failure));
}

std::string Compilation::wait(const std::function<void()>& meanwhile) {
  for (;; std::this_thread::sleep_for(std::chrono::milliseconds(2))) {
    if (std::optional<std::string> product = poll()) return std::move(*product);
    meanwhile();
  }
}

}  // namespace pleach::internal::native
