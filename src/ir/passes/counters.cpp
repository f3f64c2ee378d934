// Counters: s(s(...z)) as one immediate word.
//
// Any constant and any unary symbol may be paired, as long as neither has rules: s(x) is a node
// whenever x is no counter. So the choice affects only speed, and may rest on a guess.
#include <algorithm>
#include <map>

#include "ir/passes/passes.hpp"

namespace pleach::internal::ir {
namespace {

/// Guesses which symbols form numerals when there is no signature. A unary constructor `s` is a successor if `s(s(..))`
/// occurs or a function recurses on its argument. Its zero is the constant that is most often its argument, or is
/// matched in the same position.
class NumeralGuess {
 public:
  NumeralGuess(const RuleSystem& system, const Program& program) : symbols_(system.symbols), program_(program) {
    for (const Rule& rule : system.rules) {
      for_each_term(rule, [&](const FlatTerm& term, bool) { look_under_successors(term); });
      look_at_arguments(rule);
    }
  }

  [[nodiscard]] std::vector<Numeral> best_first() {
    for (const auto& [place, found] : places_) {
      // An argument position that is matched against many different constructors does not hold numerals.
      if (found.size() > 4) continue;
      for (const SymbolId successor : found) {
        for (const SymbolId zero : found) {
          if (symbols_[successor].arity == 1 && symbols_[zero].arity == 0) ++votes_[{zero, successor}];
        }
      }
    }
    std::vector<Numeral> numerals;
    for (const auto& [pair, votes] : votes_) {
      if (is_recursive_[pair.second]) numerals.push_back({pair.first, pair.second});
    }
    std::ranges::stable_sort(numerals, std::greater(), [&](Numeral n) { return votes_[{n.zero, n.successor}]; });
    return numerals;
  }

 private:
  [[nodiscard]] bool is_constructor(const FlatNode& node, std::uint32_t arity) const {
    return node.kind == FlatNode::Kind::symbol && !program_.defines(node.value) && symbols_[node.value].arity == arity;
  }

  void look_under_successors(const FlatTerm& term) {
    for (std::size_t at = 0; at < term.size(); ++at) {
      if (!is_constructor(term[at], 1)) continue;
      if (is_constructor(term[at + 1], 0)) ++votes_[{term[at + 1].value, term[at].value}];
      if (is_constructor(term[at + 1], 1) && term[at + 1].value == term[at].value) is_recursive_[term[at].value] = true;
    }
  }

  void look_at_arguments(const Rule& rule) {
    const std::vector<FlatView> patterns = arguments_of(rule.left);
    for (std::size_t i = 0; i < patterns.size(); ++i) {
      const FlatNode& top = patterns[i][0];
      if (!is_constructor(top, 0) && !is_constructor(top, 1)) continue;
      std::vector<SymbolId>& found = places_[{rule.head(), i}];
      if (found.size() <= 4 && std::ranges::find(found, top.value) == found.end()) found.push_back(top.value);
      if (patterns[i].size() == 2 && recurses_on(rule, i, patterns[i][1])) is_recursive_[top.value] = true;
    }
  }

  static bool recurses_on(const Rule& rule, std::size_t argument, const FlatNode& variable) {
    for (std::size_t at = 0; at < rule.right.size(); ++at) {
      if (rule.right[at].kind != FlatNode::Kind::symbol || rule.right[at].value != rule.head()) continue;
      if (arguments_of(subterm(rule.right, at))[argument][0] == variable) return true;
    }
    return false;
  }

  const SymbolTable& symbols_;
  const Program& program_;
  // For each function and argument position, the constants and unary constructors that it is matched against.
  std::map<std::pair<SymbolId, std::size_t>, std::vector<SymbolId>> places_;
  std::map<std::pair<SymbolId, SymbolId>, std::size_t> votes_;  // The evidence for each pair of zero and successor.
  std::map<SymbolId, bool> is_recursive_;
};

FlatTerm fold_numerals(const FlatTerm& term, const SymbolTable& symbols) {
  FlatTerm folded;
  for (const FlatNode& node : term) {
    const auto family = node.kind == FlatNode::Kind::symbol ? symbols[node.value].family : std::nullopt;
    if (!family || symbols[node.value].arity == 1) {
      folded.push_back(node);
      continue;
    }
    // This node is a zero. In prefix order its successors stand right before it, so fold them into one numeral.
    FlatNode numeral{.kind = FlatNode::Kind::numeral, .family = static_cast<std::uint16_t>(*family)};
    const SymbolId successor = symbols.numerals()[*family].successor;
    for (; !folded.empty() && folded.back().kind == FlatNode::Kind::symbol && folded.back().value == successor;
         folded.pop_back()) {
      ++numeral.value;
    }
    folded.push_back(numeral);
  }
  measure(folded, symbols);
  return folded;
}

}  // namespace

void use_counters(RuleSystem& system) {
  SymbolTable& symbols = system.symbols;
  const Program program = system.program();
  const auto is_free = [&](SymbolId id) { return !program.defines(id) && !symbols[id].family; };
  for (const Numeral numeral :
       system.declared_numerals ? *system.declared_numerals : NumeralGuess(system, program).best_first()) {
    if (symbols.numerals().size() == SymbolTable::max_numerals) break;
    if (is_free(numeral.zero) && is_free(numeral.successor)) symbols.add_numeral(numeral);
  }
  for (Rule& rule : system.rules) {
    for_each_term(rule, [&](FlatTerm& term, bool) { term = fold_numerals(term, symbols); });
  }
}

}  // namespace pleach::internal::ir
