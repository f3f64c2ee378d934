#include <pleach/engine/jobs.hpp>

#include "api/errors.hpp"
#include "api/jobs/testing/suite.hpp"
#include "stratego/compile.hpp"
#include "support/render.hpp"
#include "trace/profile.hpp"

namespace pleach::api {
namespace {

/// Runs the tests of a suite. After a test reaches a limit it starts a new session, so it sums each rule's tries and
/// hits over all sessions.
class TestRunner {
 public:
  TestRunner(testing::Suite& suite, const ContextOptions& context, bool counts_rules)
      : suite_(suite), context_(context), counts_rules_(counts_rules) {
    start();
  }

  std::string run(std::size_t test) {
    session_->restart_limits();
    try {
      return suite_.run(test, *session_);
    } catch (const internal::Error& failure) {
      stop();
      start();
      return testing::indented(render(failure.diagnostic()), "  ");
    }
  }

  std::vector<TestJob::Rule> finish() && {
    stop();
    std::vector<TestJob::Rule> rules;
    for (auto& [site, rule] : rules_) rules.push_back(std::move(rule));
    return rules;
  }

 private:
  void start() {
    const exec::Limits limits = exec::limits_of(context_);
    session_.emplace(
        suite_.program(), limits,
        exec::Hooks{.on_progress = context_.on_progress, .call_external = [this](std::size_t index, Word terms) {
                      return suite_.call_external(index, terms);
                    }});
    suite_.start(*session_, limits.max_memory);
    if (counts_rules_) profile_ = &watch_.emplace(session_->context()).add<trace::Profile>(nullptr);
  }

  void stop() {
    if (!counts_rules_) return;
    const std::vector<trace::Site>& sites = session_->context().program().watched;
    for (trace::SiteId id = 0; id < sites.size(); ++id) {
      if (sites[id].role != trace::Role::rule || is_in_test(sites[id].span)) continue;
      const auto [known, is_new] = rules_.try_emplace(id);
      if (is_new) {
        const Position position = position_of(sites[id].span);
        known->second = {sites[id].name, sites[id].span.file->path, position.line, position.column};
      }
      known->second.tries += profile_->statistics()[id].tries;
      known->second.hits += profile_->statistics()[id].hits;
    }
    watch_.reset();
  }

  [[nodiscard]] bool is_in_test(const Span& span) const {
    const std::vector<testing::WrittenTest>& tests = suite_.tests();
    const auto next =
        std::ranges::upper_bound(tests, span.offset, {}, [](const auto& test) { return test.place.offset; });
    if (next == tests.begin()) return false;
    const Span& test = std::prev(next)->place;
    return test.file == span.file && span.offset - test.offset < test.length;
  }

  testing::Suite& suite_;
  const ContextOptions& context_;
  bool counts_rules_;
  std::optional<exec::Session> session_;
  std::optional<trace::Watch> watch_;
  const trace::Profile* profile_ = nullptr;
  std::map<trace::SiteId, TestJob::Rule> rules_;
};

}  // namespace

TestJob::Summary perform(const TestJob& job, const JobOptions& options) {
  const trace::Detail detail = job.counts_rules ? trace::Detail::attempts : trace::Detail::nothing;
  std::unique_ptr<testing::Suite> suite;
  const std::vector<Message> warnings = detail::gather_diagnostics([&](Diagnostics& diagnostics) {
    const exec::CompileOptions compiling = exec::compile_options(job.program, options.context, detail);
    const auto load = stratego::is_stratego_file(job.path) ? testing::stratego_suite : testing::rules_suite;
    suite = load(job.path, job.program, compiling, diagnostics);
  });
  if (options.on_warning) std::ranges::for_each(warnings, options.on_warning);

  return detail::translating_errors([&] {
    TestJob::Summary summary;
    testing::run_suite(*suite, job, options.context, "", summary);
    return summary;
  });
}

}  // namespace pleach::api

namespace pleach::internal::testing {

void run_suite(Suite& suite, const api::TestJob& job, const api::ContextOptions& context, std::string_view prefix,
               api::TestJob::Summary& summary) {
  api::TestRunner runner(suite, context, job.counts_rules);
  for (std::size_t i = 0; i < suite.tests().size(); ++i) {
    const WrittenTest& test = suite.tests()[i];
    const api::TestJob::Result result{position_of(test.place).line, std::string(prefix) + test.title(), runner.run(i)};
    ++(result.fault.empty() ? summary.passed : summary.failed);
    if (job.on_result) job.on_result(result);
  }
  std::ranges::move(std::move(runner).finish(), std::back_inserter(summary.rules));
}

}  // namespace pleach::internal::testing
