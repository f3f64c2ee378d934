#include <algorithm>
#include <map>
#include <pleach/engine/source_jobs.hpp>

#include "cli/commands/commands.hpp"
#include "platform/terminal.hpp"
#include "support/render.hpp"

namespace pleach::internal::cli {
namespace {

#ifdef PLEACH_CODE
using AnyTestJob = api::SourceTestJob;
#else
using AnyTestJob = api::TestJob;
#endif

struct TestCommand {
  std::vector<std::string> files;
  RunOptions run;
  bool shows_coverage = false;
  bool is_quiet = false;
};

/// Sums the counts of each rule over all files, since several of them may import the same module.
class Coverage {
 public:
  void add(const std::vector<api::TestJob::Rule>& rules) {
    for (const api::TestJob::Rule& rule : rules) {
      const auto [known, is_new] = rules_.try_emplace({rule.path, rule.line, rule.column}, rule);
      if (is_new) continue;
      known->second.tries += rule.tries;
      known->second.hits += rule.hits;
    }
  }

  [[nodiscard]] std::string report() const {
    std::string text;
    std::size_t fired = 0;
    for (const auto& [place, rule] : rules_) {
      fired += rule.hits > 0 ? 1 : 0;
      if (rule.hits > 0) continue;
      text += printable(formatted("{}:{}: `{}` never fired, and was {}\n", rule.path, rule.line, rule.name,
                                  rule.tries == 0 ? "never tried" : "tried " + counted(rule.tries, "time")));
    }
    return formatted("{}{} of {} fired\n", text, fired, counted(rules_.size(), "rule"));
  }

 private:
  std::map<std::tuple<std::string, std::size_t, std::size_t>, api::TestJob::Rule> rules_;
};

void run_tests(const TestCommand& command, Console& console) {
  // A test that reaches its time limit fails, and the others go on. The watchdog is only for one that blocks, as on a
  // read. It gets extra time, so that it does not end the process while a file is being loaded.
  const auto enforce_limits = [&] {
    const api::Seconds time_to_load = std::max(command.run.context.timeout.value_or(api::Seconds()), api::Seconds(2));
    console.enforce(command.run.context, Watchdog::Clock::now(), time_to_load);
  };
  const auto write = [&](std::string_view text) {
    console.progress("testing", {.is_writing = true});
    write_stdout(text);
  };
  Coverage coverage;
  std::size_t passed = 0;
  std::size_t failed = 0;
  for (const std::string& file : command.files) {
    const auto show = [&](const api::TestJob::Result& result) {
      enforce_limits();
      if (command.is_quiet && result.fault.empty()) return;
      write(printable(
                formatted("{}:{}: {}: {}\n", file, result.line, result.fault.empty() ? "ok" : "FAILED", result.text)) +
            result.fault);
    };
    enforce_limits();
    const api::TestJob::Summary summary =
        perform(AnyTestJob{api::TestJob{file, command.run.program, command.shows_coverage, show}},
                job_options(command.run, "testing", console));
    passed += summary.passed;
    failed += summary.failed;
    coverage.add(summary.rules);
  }
  if (passed + failed == 0) {
    throw Error(
        error(Code::usage, {}, "there are no tests")
            .help("write one in a comment, as `// test: <strategy> input => result` or `! test: term => result`"));
  }
  write(formatted("{}{} passed, {} failed\n", command.shows_coverage ? coverage.report() : "", passed, failed));
  if (failed > 0) throw api::Error(api::Error::Kind::aborted, "a test failed");
}

}  // namespace

Action test_command(Flags& flags) {
  const auto command = std::make_shared<TestCommand>();
  flags.operands("FILE", any_program_file, command->files).required();
  add_include_flag(flags, command->run.program.include_folders);
  add_grammar_flags(flags, command->run.program, "An SDF3 grammar for the quotations in the rules and in the tests");
  flags.toggle("--coverage", "List the rules that never fired", command->shows_coverage);
  flags.toggle("-q,--quiet", "Show only the tests that fail", command->is_quiet);
  add_reduction_flags(flags, command->run);
  flags.footer(
      "A test is a comment: `test: STRATEGY => TERM` or `test: STRATEGY fails`, and in a rewrite system\n"
      "`test: TERM => NORMAL-FORM`. The limits hold for each test.\n\n"
      "Example:\n  pleach test --coverage examples/plt/wae.str");
  return [=](Console& console) { run_tests(*command, console); };
}

}  // namespace pleach::internal::cli
