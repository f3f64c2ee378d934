// The tests of a Stratego module, written `STRATEGY => TERM`, `STRATEGY fails` or `STRATEGY fails with "TEXT"`. Each
// STRATEGY and each TERM is compiled as an extra strategy of the program.
#include "api/jobs/testing/suite.hpp"
#include "formats/aterm.hpp"
#include "platform/file.hpp"
#include "stratego/compile.hpp"
#include "stratego/fragment.hpp"
#include "support/render.hpp"

namespace pleach::internal::testing {
namespace {

using stratego::syntax::Kind;
using stratego::syntax::Node;

struct StrategyTest {
  WrittenTest strategy;
  bool must_fail;
  std::optional<std::string> message;  // The TEXT of `fails with "TEXT"`, which the error must contain.
  std::string name;                    // Has a blank, so it cannot clash with a strategy of the user's.

  [[nodiscard]] std::string expectation_name() const { return "expectation of the " + name; }
};

/// Splits any `fails` or `fails with "TEXT"` off `test`, and names the test after its line. `earlier` is the previous
/// test, or null. If both are on one line, as block comments allow, the name has the column too.
StrategyTest read_test(const WrittenTest& test, const StrategyTest* earlier) {
  constexpr std::string_view fails = "fails";
  constexpr std::string_view with = "with";
  const Position position = position_of(test.place);
  std::string name = formatted("test at line {}", position.line);
  if (earlier != nullptr && earlier->strategy.place.offset >= position.line_offset) {
    name += formatted(", column {}", position.column);
  }
  for (std::size_t at = test.text.find(fails, 1); at != std::string::npos; at = test.text.find(fails, at + 1)) {
    if (!is_space(test.text[at - 1])) continue;
    const WrittenTest rest = test.part(at + fails.size());
    const auto message = rest.text.starts_with(with) ? unquoted_string(rest.part(with.size()).text) : std::nullopt;
    if (rest.text.empty() || message) return {test.part(0, at), true, message, name};
  }
  return {test, false, std::nullopt, name};
}

/// Removes the final `=> TERM` from `strategy`, and returns the strategy `!TERM`. Returns nothing if there is none.
std::optional<Node> take_expectation(Node& strategy) {
  if (strategy.kind == Kind::sequence) return take_expectation(strategy.children.back());
  if (strategy.kind != Kind::then_match) return std::nullopt;
  Node build{Kind::build, strategy[1].span};
  build.children.push_back(std::move(strategy.children[1]));
  strategy = Node(std::move(strategy.children[0]));
  return build;
}

void add_test(const StrategyTest& test, stratego::syntax::Module& module, Diagnostics& diagnostics) {
  const auto& [place, text] = test.strategy;
  std::optional<Node> strategy = stratego::parse_strategy(place, text, module.source->path, diagnostics);
  if (!strategy) return;
  if (!test.must_fail) {
    std::optional<Node> expectation = take_expectation(*strategy);
    if (!expectation) {
      return diagnostics.report(error(Code::syntax, place, "this test does not say what it expects")
                                    .help(R"(end it with `=> TERM`, `fails` or `fails with "TEXT"`)"));
    }
    module.definitions.push_back(stratego::definition_of(test.expectation_name(), std::move(*expectation)));
  }
  module.definitions.push_back(stratego::definition_of(test.name, std::move(*strategy)));
}

class StrategoSuite final : public Suite {
 public:
  StrategoSuite(const std::string& path, const api::ProgramOptions& options, const exec::CompileOptions& compiling,
                Diagnostics& diagnostics) {
    const Source main = read_source(path);
    tests_ = find_tests(main, stratego_comments(main), diagnostics);
    stratego::CompileSettings settings{
        .entries = {}, .passes = compiling.passes, .counts_steps = compiling.counts_steps, .detail = compiling.detail};
    for (const WrittenTest& test : tests_) {
      const StrategyTest& read = read_.emplace_back(read_test(test, read_.empty() ? nullptr : &read_.back()));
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
    const StrategyTest& test = read_[index];
    const Abbreviator abbreviator(session.context().symbols(), Abbreviator::Notation::aterm);
    const auto expecting = [](std::string_view what, const Outcome& given, const Abbreviator& with) {
      return formatted(
          "  expected: {}\n  given:    {}", what,
          given.term ? with.brief(given.term->word()) + "\n" : "failure\n" + indented(given.report, "    "));
    };
    const Outcome given = apply(test.name, session);
    if (test.must_fail) {
      if (!given.term && (!test.message || given.message.find(*test.message) != std::string::npos)) return {};
      return expecting(test.message ? "failure with " + quoted_string(*test.message) : "failure", given, abbreviator);
    }
    const Outcome expected = apply(test.expectation_name(), session);
    if (!expected.term) return "  the expected term could not be built\n" + indented(expected.report, "    ");
    if (!given.term) return expecting(abbreviator.brief(expected.term->word()), given, abbreviator);
    return difference(expected.term->word(), given.term->word(), session.context(), abbreviator);
  }

 private:
  struct Outcome {
    std::optional<Term> term;
    std::string message = {};  // The error that aborted the run. Empty after ordinary failure.
    std::string report = {};
  };

  static Outcome apply(const std::string& name, exec::Session& session) {
    try {
      return {session.run(*stratego::entry_symbol(session.context().program(), name), [](primitives::Host& host) {
        return Term(host.heap(), detail::constant(host.symbols().intern("", 0)));
      })};
    } catch (const Error& failure) {
      if (is_limit(failure.diagnostic().code)) throw;
      return {std::nullopt, session.context().is_aborting ? failure.what() : "", render(failure.diagnostic())};
    } catch (const primitives::Exit& exit) {
      if (exit.status == 0) throw Error(error(Code::failed, {}, "the program exited"));
      return {std::nullopt, {}, formatted("the program exited with status {}\n", exit.status)};
    }
  }

  std::vector<StrategyTest> read_;
};

}  // namespace

std::unique_ptr<Suite> stratego_suite(const std::string& path, const api::ProgramOptions& options,
                                      const exec::CompileOptions& compiling, Diagnostics& diagnostics) {
  return std::make_unique<StrategoSuite>(path, options, compiling, diagnostics);
}

}  // namespace pleach::internal::testing
