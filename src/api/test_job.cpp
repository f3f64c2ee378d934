#include <pleach/engine/jobs.hpp>

#include "api/testing/suite.hpp"
#include "support/render.hpp"
#include "trace/profile.hpp"

namespace pleach::api {
namespace {

/// Runs the tests of a suite, and counts the rules that fire across all of its executors.
class TestBench {
 public:
  TestBench(testing::Suite& suite, ReduceSettings settings, bool counts_rules)
      : suite_(suite), settings_(std::move(settings)), counts_rules_(counts_rules) {
    start();
  }

  std::string run(std::size_t test) {
    executor_->restart_limits();
    try {
      return suite_.run(test);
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
    executor_ = &suite_.start(settings_);
    if (counts_rules_) profile_ = &watch_.emplace(executor_->context()).add<trace::Profile>(nullptr);
  }

  void stop() {
    if (!counts_rules_) return;
    const std::vector<trace::Site>& sites = executor_->context().program().watched;
    for (trace::SiteId id = 0; id < sites.size(); ++id) {
      if (sites[id].role != trace::Role::rule || is_in_test(sites[id].span)) continue;
      const auto [known, is_new] = rules_.try_emplace(id);
      if (is_new) {
        const Position position = position_of(sites[id].span);
        known->second = {sites[id].name, sites[id].span.file->path, position.line, position.column};
      }
      known->second.tries += profile_->accounts()[id].tries;
      known->second.hits += profile_->accounts()[id].hits;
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
  ReduceSettings settings_;
  bool counts_rules_;
  Executor* executor_ = nullptr;
  std::optional<trace::Watch> watch_;
  const trace::Profile* profile_ = nullptr;
  std::map<trace::SiteId, TestJob::Rule> rules_;
};

}  // namespace

TestJob::Summary perform(const TestJob& job, const JobOptions& options) {
  const trace::Detail detail = job.counts_rules ? trace::Detail::attempts : trace::Detail::nothing;
  std::unique_ptr<testing::Suite> suite;
  const std::vector<Message> warnings = detail::gather_diagnostics([&](Diagnostics& diagnostics) {
    const stratego::CompileSettings settings{.passes = detail::passes_of(job.program),
                                             .counts_steps = options.context.max_steps.has_value(),
                                             .detail = detail};
    suite = stratego::is_stratego_file(job.path) ? testing::stratego_suite(job.path, job.program, settings, diagnostics)
                                                 : testing::rules_suite(job.path, job.program, diagnostics);
  });
  if (options.on_warning) std::ranges::for_each(warnings, options.on_warning);

  return detail::translating_errors([&] {
    ReduceSettings settings = detail::settings_of(job.program, options.context);
    settings.may_restart = false;
    settings.detail = detail;
    TestBench bench(*suite, std::move(settings), job.counts_rules);
    TestJob::Summary summary;
    for (std::size_t i = 0; i < suite->tests().size(); ++i) {
      const testing::WrittenTest& test = suite->tests()[i];
      const TestJob::Result result{position_of(test.place).line, test.title(), bench.run(i)};
      ++(result.fault.empty() ? summary.passed : summary.failed);
      if (job.on_result) job.on_result(result);
    }
    summary.rules = std::move(bench).finish();
    return summary;
  });
}

}  // namespace pleach::api
