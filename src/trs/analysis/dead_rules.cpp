// A rule is dead if earlier rules apply to every term that it matches, or if a proper subterm of its left side is never
// a normal form.
//
// Covering all constructors is not enough: after f(true) and f(false), the rule f(X) still applies when the argument is
// a stuck call. In Tram and ARI, the input may also contain symbols that occur in no rule. So only in REC can several
// patterns together make a later rule dead, and they must cover every symbol that can head a normal form.
#include "trs/analysis/analysis.hpp"
#include "trs/analysis/coverage.hpp"
#include "trs/analysis/formatter.hpp"
#include "trs/analysis/pattern_index.hpp"

namespace pleach::internal::trs::analysis {
namespace {

class DeadRules {
 public:
  DeadRules(const Spec& spec, Diagnostics& diagnostics)
      : spec_(spec), rules_(spec.system.rules), diagnostics_(diagnostics), index_(rules_) {}

  void run() && {
    if (spec_.language == Language::rec) find_normal_forms();
    std::vector<RuleId> skipped;
    for (RuleId id = 0; id < rules_.size(); ++id) {
      if (!fuel_.within(steps_per_query, [&] { check(id); })) skipped.push_back(id);
    }
    if (skipped.empty()) return;
    Diagnostic notice =
        warning(Code::too_large, rules_[skipped[0]].span, "it is too much work to find out whether this rule can fire");
    if (skipped.size() > 1)
      notice.notes.push_back(formatted("the same goes for {}", counted(skipped.size() - 1, "other rule")));
    diagnostics_.report(std::move(notice));
  }

 private:
  static constexpr std::size_t steps_per_query = 5'000'000;

  /// Sets the constructors of `normal_forms_` to the symbols that can head a normal form. That is the least set S such
  /// that each symbol outside S has a rule for all arguments that are built from S.
  void find_normal_forms() {
    normal_forms_ = signature_of(spec_);
    for (FlatTerm& constructors : normal_forms_->constructors) constructors.clear();
    const auto admit = [&](SymbolId id) {
      normal_forms_->constructors[normal_forms_->operations[id].result].push_back(symbol_node(id));
    };
    std::vector<SymbolId> total;
    const auto by_symbol = spec_.system.rules_by_symbol();
    for (SymbolId id = builtin::count; id < by_symbol.size(); ++id)
      by_symbol[id].empty() ? admit(id) : total.push_back(id);
    const auto is_admitted = [&](SymbolId id) {
      std::vector<RuleId> cover;
      fuel_.within(steps_per_query,
                   [&] { cover = covering_rules(most_general(id, spec_.system.symbols), {}, rules_.size()); });
      if (cover.empty()) admit(id);
      return cover.empty();
    };
    if (!fuel_.within(10 * steps_per_query, [&] {
          while (std::erase_if(total, is_admitted) > 0) continue;
        })) {
      normal_forms_.reset();
    }
  }

  /// Returns rules, numbered below `end`, that together apply to every instance of `pattern`. Only the instances count
  /// that have normal forms as arguments and satisfy the conditions `assumed`. The result is empty if no such rules are
  /// found.
  std::vector<RuleId> covering_rules(FlatView pattern, std::span<const ir::Condition> assumed, std::size_t end) {
    // The matching rules that have exactly one condition outside `assumed`, each with that condition. Two with opposite
    // conditions cover `pattern` together.
    std::vector<std::pair<RuleId, ir::Condition>> almost_certain;
    for (const RuleId id : index_.matching(pattern, fuel_)) {
      if (id >= end) break;
      Bindings bindings;
      if (!match(rules_[id].left, pattern, bindings, fuel_)) continue;
      std::vector<ir::Condition> lacking;
      for (const ir::Condition& condition : rules_[id].conditions) {
        fuel_.spend(assumed.size());
        ir::Condition instance = instantiate(condition, bindings, fuel_);
        if (!is_among(instance, assumed)) lacking.push_back(std::move(instance));
      }
      if (lacking.empty()) return {id};
      if (lacking.size() > 1) continue;
      fuel_.spend(almost_certain.size());
      for (const auto& [other, condition] : almost_certain) {
        if (condition.kind != lacking[0].kind && have_same_sides(condition, lacking[0])) return {other, id};
      }
      almost_certain.emplace_back(id, std::move(lacking[0]));
    }
    if (!normal_forms_) return {};
    std::vector<RuleId> certain = index_.unifying(pattern, fuel_);
    std::erase_if(certain, [&](RuleId id) {
      fuel_.spend(id < end ? rules_[id].left.size() : 0);
      return id >= end || !rules_[id].conditions.empty() || !is_linear(rules_[id].left);
    });
    return certain.empty() ? certain : coverage(pattern, certain, spec_.system, *normal_forms_, fuel_).cover;
  }

  void check(RuleId id) {
    const ir::Rule& rule = rules_[id];
    if (const auto earlier = covering_rules(rule.left, rule.conditions, id); !earlier.empty()) {
      return report(rule, earlier, "hidden by",
                    earlier.size() == 1 ? "an earlier rule takes all that it matches"
                                        : "earlier rules together take all that it matches");
    }
    for (std::size_t at = 1; at < rule.left.size(); ++at) {
      const auto inner = covering_rules(subterm(rule.left, at), rule.conditions, rules_.size());
      if (inner.empty()) continue;
      return report(rule, inner, "rewritten by",
                    formatted("the `{}` in its left side is always rewritten first",
                              Formatter(spec_, spec_.system.symbols).name(rule.left[at])));
    }
  }

  void report(const ir::Rule& rule, const std::vector<RuleId>& causes, std::string_view how, std::string_view why) {
    constexpr std::size_t most_shown = 5;
    if (++reported_ > Diagnostics::max_reported) return;  // Later warnings are not shown.
    Diagnostic dead = warning(Code::unreachable_rule, rule.span, "this rule can never fire: {}", why);
    for (const RuleId id : std::span(causes).first(std::min(causes.size(), most_shown))) {
      dead = std::move(dead).see(rules_[id].span, formatted("it is {} this rule", how));
    }
    if (causes.size() > most_shown) dead.notes.push_back(formatted("and by {} more", causes.size() - most_shown));
    diagnostics_.report(std::move(dead));
  }

  const Spec& spec_;
  const std::vector<ir::Rule>& rules_;
  Diagnostics& diagnostics_;
  PatternIndex index_;
  Fuel fuel_{100'000'000 + 1000 * rules_.size()};
  std::optional<Signature> normal_forms_;
  std::size_t reported_ = 0;
};

}  // namespace

void warn_of_dead_rules(const Spec& spec, Diagnostics& diagnostics) { DeadRules(spec, diagnostics).run(); }

}  // namespace pleach::internal::trs::analysis
