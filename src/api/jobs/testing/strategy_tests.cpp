#include "api/jobs/testing/strategy_tests.hpp"

#include "formats/aterm.hpp"
#include "stratego/compile.hpp"
#include "stratego/fragment.hpp"
#include "support/render.hpp"

namespace pleach::internal::testing {
namespace {

using stratego::syntax::Kind;
using stratego::syntax::Node;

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

}  // namespace

std::vector<StrategyTest> read_strategy_tests(const std::vector<WrittenTest>& tests) {
  std::vector<StrategyTest> read;
  read.reserve(tests.size());
  for (const WrittenTest& test : tests) read.push_back(read_test(test, read.empty() ? nullptr : &read.back()));
  return read;
}

bool add_test(const StrategyTest& test, stratego::syntax::Module& module, Diagnostics& diagnostics) {
  const auto& [place, text] = test.strategy;
  std::optional<Node> strategy = stratego::parse_strategy(place, text, module.source->path, diagnostics);
  if (!strategy) return false;
  if (!test.must_fail) {
    std::optional<Node> expectation = take_expectation(*strategy);
    if (!expectation) {
      diagnostics.report(error(Code::syntax, place, "this test does not say what it expects")
                             .help(R"(end it with `=> TERM`, `fails` or `fails with "TEXT"`)"));
      return false;
    }
    module.definitions.push_back(stratego::definition_of(test.expectation_name(), std::move(*expectation)));
  }
  module.definitions.push_back(stratego::definition_of(test.name, std::move(*strategy)));
  return true;
}

TestOutcome apply_test(const std::string& name, exec::Session& session, std::optional<Word> input) {
  try {
    return {session.run(*stratego::entry_symbol(session.context().program(), name), [&](primitives::Host& host) {
      return Term(host.heap(), input ? detail::retain(*input) : detail::constant(host.symbols().intern("", 0)));
    })};
  } catch (const Error& failure) {
    if (is_limit(failure.diagnostic().code)) throw;
    return {std::nullopt, session.context().is_aborting ? failure.what() : "", render(failure.diagnostic())};
  } catch (const primitives::Exit& exit) {
    if (exit.status == 0) throw Error(error(Code::failed, {}, "the program exited"));
    return {std::nullopt, {}, formatted("the program exited with status {}\n", exit.status)};
  }
}

std::string judge(const StrategyTest& test, const TestOutcome& given, exec::Session& session) {
  const Abbreviator abbreviator(session.context().symbols(), Abbreviator::Notation::aterm);
  const auto expecting = [&](std::string_view what) {
    return formatted(
        "  expected: {}\n  given:    {}", what,
        given.term ? abbreviator.brief(given.term->word()) + "\n" : "failure\n" + indented(given.report, "    "));
  };
  if (test.must_fail) {
    if (!given.term && (!test.message || given.message.find(*test.message) != std::string::npos)) return {};
    return expecting(test.message ? "failure with " + quoted_string(*test.message) : "failure");
  }
  const TestOutcome expected = apply_test(test.expectation_name(), session);
  if (!expected.term) return "  the expected term could not be built\n" + indented(expected.report, "    ");
  if (!given.term) return expecting(abbreviator.brief(expected.term->word()));
  return difference(expected.term->word(), given.term->word(), session.context(), abbreviator);
}

}  // namespace pleach::internal::testing
