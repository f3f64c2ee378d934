// Termination: tries a path order, then dependency pairs. If neither gives a proof, searches for a loop.
//
// A proof assumes that every condition holds, and counts the evaluation of a condition as a call. It therefore also
// shows that evaluating conditions terminates, under any semantics of conditions.
#include <set>

#include "trs/analysis/analysis.hpp"
#include "trs/analysis/dependency_pairs.hpp"
#include "trs/analysis/loops.hpp"
#include "trs/analysis/path_order.hpp"

namespace pleach::internal::trs::analysis {
namespace {

/// The unravelling of a conditional system: unconditional rules that can simulate each of its steps.
struct Unravelled {
  ir::RuleSystem system;
  std::vector<ir::Rule> calls = {};  // Pseudo-rules from a left side to each term that the rule's conditions evaluate.

  Unravelled(const ir::RuleSystem& conditional, Fuel& fuel) : system{conditional.symbols, {}} {
    for (const ir::Rule& rule : conditional.rules) add(rule, fuel);
  }

  /// Adds the unconditional form of `rule`. A condition that binds variables splits the rule: `f(x) -> r if s = t`
  /// becomes `f(x) -> f?1(x, s)` and `f?1(x, t) -> r`.
  void add(const ir::Rule& rule, Fuel& fuel) {
    FlatTerm left = rule.left;
    const auto to = [&](const FlatTerm& right) {
      fuel.spend(left.size() + right.size());
      return ir::Rule{left, right, {}, rule.variable_count, rule.span};
    };
    for (const ir::Condition& condition : rule.conditions) {
      if (variable_limit(condition.right) <= variable_limit(left)) {
        calls.push_back(to(condition.left));
        if (condition.kind != ir::Condition::Kind::match) calls.push_back(to(condition.right));
        continue;
      }
      std::vector<FlatView> arguments = arguments_of(left);
      arguments.emplace_back(condition.left);
      const FlatNode intermediate =
          symbol_node(fresh_symbol(rule.head(), static_cast<std::uint32_t>(arguments.size())));
      system.rules.push_back(to(application(intermediate, arguments)));
      arguments.back() = condition.right;
      left = application(intermediate, arguments);
    }
    system.rules.push_back(to(rule.right));
  }

  SymbolId fresh_symbol(SymbolId stem, std::uint32_t arity) {
    for (;;) {
      const std::string name = formatted("{}?{}", system.symbols[stem].name, ++splits);
      if (!system.symbols.find(name, arity)) return system.symbols.intern(name, arity);
    }
  }

  std::size_t splits = 0;
};

class TerminationProver {
 public:
  explicit TerminationProver(const Spec& spec)
      : spec_(spec), path_(spec.sources[0]->path), may_loop_(spec.system.rules.size(), true) {}

  Verdict prove() {
    for (const ir::Rule& rule : spec_.system.rules) {
      if (!extra_variable(rule)) continue;
      return {Answer::maybe,
              formatted("{} may not terminate: the rule at {} builds a variable that it never matches.\n", path_,
                        place_of(rule.span))};
    }
    Verdict verdict{Answer::maybe,
                    formatted("{} may not terminate: the search for a proof reached its limit.\n", path_)};
    Fuel fuel(150'000'000);
    fuel.within(SIZE_MAX, [&] {
      const Unravelled plain(spec_.system, fuel);
      const Formatter formatter(spec_, plain.system.symbols);
      std::vector<ir::Rule> all = plain.system.rules;
      all.insert(all.end(), plain.calls.begin(), plain.calls.end());
      std::optional<std::string> order;
      fuel.within(5'000'000 + 5000 * std::min<std::size_t>(all.size(), 10'000),
                  [&] { order = find_path_order(all, formatter, fuel); });
      if (order) {
        verdict = {Answer::yes, formatted("{} terminates: every rule decreases in a path order.\n{}", path_, *order)};
      } else {
        verdict = verdict_on(prove_by_dependency_pairs(plain.system, plain.calls, formatter, fuel), formatter);
      }
      if (plain.splits > 0)
        verdict.reason += "A name such as f?1 is a helper symbol that evaluates a condition of a rule for f.\n";
    });
    return verdict;
  }

  [[nodiscard]] std::optional<Verdict> refute() const {
    Fuel fuel(15'000'000);
    std::optional<Derivation> loop;
    fuel.within(SIZE_MAX, [&] { loop = find_loop(spec_.system.rules, may_loop_, fuel); });
    if (!loop) return std::nullopt;
    const Formatter formatter(spec_, spec_.system.symbols);
    Verdict verdict{Answer::no, ""};
    for (const FlatTerm& term : loop->terms) verdict.witness.push_back(formatter.term(term));
    verdict.reason = formatted("{} does not terminate: this term rewrites to one that holds an instance of it.\n  {}\n",
                               path_, verdict.witness[0]);
    for (std::size_t i = 0; i < loop->rules.size(); ++i) {
      verdict.reason +=
          formatted("  -> {}  by {}\n", verdict.witness[i + 1], place_of(spec_.system.rules[loop->rules[i]].span));
    }
    return verdict;
  }

 private:
  Verdict verdict_on(const DependencyPairProof& proof, const Formatter& formatter) {
    const auto lines = [&](const std::vector<ir::Rule>& pairs) {
      return listed(pairs.size(), [&](std::size_t i) {
        return formatted("  {} calls {}  at {}\n", formatter.term(pairs[i].left), formatter.term(pairs[i].right),
                         place_of(pairs[i].span));
      });
    };
    if (proof.remaining.empty()) {
      if (proof.steps.empty()) {
        return {Answer::yes, formatted("{} terminates: its dependency pairs form no cycle.\n", path_)};
      }
      return {Answer::yes,
              formatted("{} terminates: every cycle of dependency pairs has a call that shrinks.\n", path_) +
                  listed(proof.steps.size(), [&](std::size_t i) {
                    return lines(proof.steps[i].pairs) + formatted("    shrinking {}\n", proof.steps[i].how);
                  })};
    }
    std::set<std::pair<const SourceFile*, std::uint32_t>> places;
    for (const ir::Rule& pair : proof.remaining) places.emplace(pair.span.file.get(), pair.span.offset);
    for (RuleId id = 0; id < may_loop_.size(); ++id) {
      const Span& span = spec_.system.rules[id].span;
      may_loop_[id] = places.contains({span.file.get(), span.offset});
    }
    return {Answer::maybe, formatted("{} may not terminate: no measure was found by which these calls shrink.\n{}",
                                     path_, lines(proof.remaining))};
  }

  const Spec& spec_;
  const std::string& path_;
  // Indexed by rule. False if the attempted proof left none of the rule's dependency pairs on a cycle.
  std::vector<bool> may_loop_;
};

}  // namespace

Verdict prove_termination(const Spec& spec) { return TerminationProver(spec).prove(); }

Verdict termination(const Spec& spec) {
  TerminationProver prover(spec);
  Verdict proof = prover.prove();
  return proof.answer == Answer::yes ? proof : prover.refute().value_or(proof);
}

}  // namespace pleach::internal::trs::analysis
