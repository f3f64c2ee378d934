// The tests of a plain Stratego module.
#include "api/jobs/testing/strategy_tests.hpp"
#include "platform/file.hpp"
#include "stratego/compile.hpp"
#include "stratego/test_comments.hpp"

namespace pleach::internal::testing {
namespace {

class StrategoSuite final : public Suite {
 public:
  StrategoSuite(const std::string& path, const api::ProgramOptions& options, const exec::CompileOptions& compiling,
                Diagnostics& diagnostics) {
    const Source main = read_source(path);
    tests_ = stratego::tests_in(main, diagnostics);
    stratego::CompileSettings settings{
        .entries = {}, .passes = compiling.passes, .counts_steps = compiling.counts_steps, .detail = compiling.detail};
    read_ = read_strategy_tests(tests_);
    for (const StrategyTest& read : read_) {
      settings.entries.push_back(read.name);
      if (!read.must_fail) settings.entries.push_back(read.expectation_name());
    }
    settings.prepare = [&](stratego::Modules& modules, Diagnostics& /*unused*/) {
      for (const StrategyTest& test : read_) add_test(test, modules.own[0], diagnostics);
      diagnostics.stop_on_errors();
    };
    ir::Module module = stratego::compile(exec::location_of(path, options, main), settings, diagnostics).module;
    program_ = exec::CompiledProgram::from_strategies(std::move(module), compiling);
  }

  std::string run(std::size_t index, exec::Session& session) override {
    return judge(read_[index], apply_test(read_[index].name, session), session);
  }

 private:
  std::vector<StrategyTest> read_;
};

}  // namespace

std::unique_ptr<Suite> stratego_suite(const std::string& path, const api::ProgramOptions& options,
                                      const exec::CompileOptions& compiling, Diagnostics& diagnostics) {
  return std::make_unique<StrategoSuite>(path, options, compiling, diagnostics);
}

}  // namespace pleach::internal::testing
