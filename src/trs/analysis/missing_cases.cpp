// A function misses a case if a call of it on constructor terms is a normal form.
//
// The calls that are tried are small instances of a pattern that the left sides do not cover, and of the left side of
// each conditional or non-linear rule. A call is reported only if evaluation confirms that it is stuck.
#include <map>

#include "trs/analysis/analysis.hpp"
#include "trs/analysis/coverage.hpp"
#include "trs/analysis/examples.hpp"
#include "trs/analysis/formatter.hpp"
#include "trs/analysis/rewriter.hpp"

namespace pleach::internal::trs::analysis {
namespace {

class MissingCases {
 public:
  explicit MissingCases(const Spec& spec)
      : spec_(spec),
        system_(spec.system),
        by_symbol_(system_.rules_by_symbol()),
        signature_(signature_of(spec)),
        examples_(signature_, spec.language != Language::rec, fuel_),
        rewriter_(system_.rules, fuel_) {
    rewriter_.set_normal_form_callback([this](FlatView term) { stuck_calls_ += count_calls(term.first(1)); });
  }

  void report(Diagnostics& diagnostics) && {
    std::vector<SymbolId> without_gaps;
    std::vector<SymbolId> skipped;
    for (SymbolId id = builtin::count; id < by_symbol_.size(); ++id) {
      if (!signature_.operations[id].is_function) continue;
      const std::size_t steps = 10'000'000 + 1000 * by_symbol_[id].size();
      if (!fuel_.within(steps, [&] { look_for_gap(id); })) {
        skipped.push_back(id);
      } else if (!stuck_.contains(id)) {
        without_gaps.push_back(id);
      }
    }
    fuel_.within(20'000'000, [&] {
      for (const SymbolId id : without_gaps) fuel_.within(500'000, [&] { try_uncertain_rules(id); });
    });

    const Formatter formatter(spec_, system_.symbols);
    for (const auto& [id, stuck] : stuck_) {
      Diagnostic missing = warning(Code::missing_case, place(id), "no rule applies to `{}`", formatter.term(stuck));
      if (by_symbol_[id].empty()) missing.notes.push_back(formatted("`{}` has no rules", formatter.name(stuck[0])));
      diagnostics.report(std::move(missing));
    }
    if (skipped.empty()) return;
    Diagnostic notice =
        warning(Code::too_large, place(skipped[0]), "it is too much work to find out whether `{}` misses a case",
                formatter.name(symbol_node(skipped[0])));
    if (skipped.size() > 1) {
      notice.notes.push_back(formatted("the same goes for {}", counted(skipped.size() - 1, "other function")));
    }
    diagnostics.report(std::move(notice));
  }

 private:
  static constexpr std::size_t instances_tried = 100;

  [[nodiscard]] Span place(SymbolId id) const {
    if (by_symbol_[id].empty()) return spec_.declarations.at(system_.symbols[id].name).span;
    return system_.rules[by_symbol_[id][0]].span;
  }

  void look_for_gap(SymbolId id) {
    const auto gap = coverage(most_general(id, system_.symbols), by_symbol_[id], system_, signature_, fuel_).gap;
    if (gap) try_instances(*gap);
  }

  /// Looks for a stuck call among the instances of the left sides of the conditional and non-linear rules of the
  /// function `id`.
  void try_uncertain_rules(SymbolId id) {
    std::vector<RuleId> certain;
    std::vector<RuleId> uncertain;
    for (const RuleId each : by_symbol_[id]) {
      const ir::Rule& rule = system_.rules[each];
      if (count_calls(rule.left) > 1) continue;
      (rule.conditions.empty() && is_linear(rule.left) ? certain : uncertain).push_back(each);
    }
    TermSet tried;
    for (const RuleId each : uncertain) {
      const FlatTerm pattern = linearised(system_.rules[each].left);
      if (!tried.insert(pattern).second) continue;
      const auto gap = coverage(pattern, certain, system_, signature_, fuel_).gap;
      if (gap && (try_instances(*gap) || (*gap != pattern && try_instances(pattern)))) return;
    }
  }

  [[nodiscard]] std::size_t count_calls(FlatView term) const {
    return static_cast<std::size_t>(std::ranges::count_if(
        term, [&](const FlatNode& node) { return is_symbol(node) && signature_.operations[node.value].is_function; }));
  }

  bool try_instances(FlatView pattern) {
    auto found = examples_.find(pattern, instances_tried, [&](FlatView call) {
      // If evaluating a condition leaves another call stuck, the missing case belongs to that other function.
      stuck_calls_ = 0;
      bool is_stuck = false;
      fuel_.within(20'000 + 500 * call.size(), [&] { is_stuck = same(rewriter_.evaluate(call), call); });
      return is_stuck && stuck_calls_ == 1;
    });
    if (found) stuck_[pattern[0].value] = std::move(*found);
    return found.has_value();
  }

  const Spec& spec_;
  const ir::RuleSystem& system_;
  std::vector<std::vector<RuleId>> by_symbol_;
  Fuel fuel_{100'000'000 + 1000 * system_.rules.size()};
  Signature signature_;
  Examples examples_;
  Rewriter rewriter_;
  std::size_t stuck_calls_ = 0;
  std::map<SymbolId, FlatTerm> stuck_;
};

}  // namespace

void warn_of_missing_cases(const Spec& spec, Diagnostics& diagnostics) { MissingCases(spec).report(diagnostics); }

}  // namespace pleach::internal::trs::analysis
