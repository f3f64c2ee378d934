// The tests of one file, ready to run.
#pragma once

#include <pleach/engine/jobs.hpp>

#include "exec/session.hpp"
#include "formats/abbreviator.hpp"
#include "support/written_tests.hpp"

namespace pleach::internal::testing {

class Suite {
 public:
  virtual ~Suite() = default;

  [[nodiscard]] const std::vector<WrittenTest>& tests() const { return tests_; }

  [[nodiscard]] const exec::CompiledProgram::Ptr& program() const { return program_; }

  /// Prepares for tests in a new session of program().
  virtual void start(exec::Session& /*session*/, std::size_t /*max_memory*/) {}

  /// Runs an external strategy that the program calls. See exec::Hooks::call_external.
  [[nodiscard]] virtual Word call_external(std::size_t /*index*/, Word /*terms*/) { return detail::no_term; }

  /// Runs test number `test` in `session`, which start() has prepared. Returns lines that say what went wrong, or an
  /// empty string if the test passes. Throws Error at a limit.
  [[nodiscard]] virtual std::string run(std::size_t test, exec::Session& session) = 0;

 protected:
  std::vector<WrittenTest> tests_;
  exec::CompiledProgram::Ptr program_;
};

// These load the file at `path` with its tests. If either has mistakes, they report each one and then throw Rejected.

[[nodiscard]] std::unique_ptr<Suite> stratego_suite(const std::string& path, const api::ProgramOptions& options,
                                                    const exec::CompileOptions& compiling, Diagnostics& diagnostics);
[[nodiscard]] std::unique_ptr<Suite> rules_suite(const std::string& path, const api::ProgramOptions& options,
                                                 const exec::CompileOptions& compiling, Diagnostics& diagnostics);

/// Runs all tests of `suite`, and adds their results to `summary`. `prefix` goes before the title of each.
void run_suite(Suite& suite, const api::TestJob& job, const api::ContextOptions& context, std::string_view prefix,
               api::TestJob::Summary& summary);

/// Returns text that shows both terms, and underlines the first subterm in which they differ. Returns an empty string
/// if they are equal.
[[nodiscard]] std::string difference(Word expected, Word given, Context& context, const Abbreviator& abbreviator);

/// Puts `margin` before each line of `text`.
[[nodiscard]] std::string indented(std::string_view text, std::string_view margin);

}  // namespace pleach::internal::testing
