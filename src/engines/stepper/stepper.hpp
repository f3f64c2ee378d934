// Rewriting as the textbook has it: find a redex, try its rules in order, replace it, repeat.
//
// It works on the rules as written, so its steps are the user's steps. That makes it the engine for
// outermost reduction, step limits and traces. Its one economy is to mark subterms that are normal.
#pragma once

#include <functional>

#include "engines/stepper/sites.hpp"
#include "ir/rules.hpp"
#include "runtime/context.hpp"

namespace pleach::internal {

enum class Strategy { innermost, outermost };

class Stepper final : public Engine {
 public:
  /// Called before each step, those within conditions included. It may throw.
  using Observer = std::function<void(RuleId)>;

  /// `context` runs `system.program()`. Both must outlive the stepper.
  Stepper(const ir::RuleSystem& system, Context& context, Strategy strategy, Observer observer);

  Word apply(SymbolId symbol, const Word* arguments) override;
  Word finish(Word term) override;
  void release_stack() override;

  /// From now on a term gets this many steps, not counting those in conditions, and is then the result as it stands.
  void stop_after(std::uint64_t steps) { allowed_steps_ = steps; }

 private:
  /// An ancestor of the term in hand, unshared, with one argument taken out.
  struct Frame {
    detail::Node* node;
    std::size_t index;
    Frame* deep_looker;  // The outermost ancestor whose rules can depend on any part of it, or null.
  };

  struct Head {
    std::vector<RuleId> rules;
    std::uint32_t variable_count = 0;
    bool looks_deep = false;  // Some rule has a condition or a repeated variable.
  };

  /// Calls `event` on the watcher, if it wants this much detail.
  template <trace::Detail detail, typename Event>
  void tell(const Event& event) {
    if (detail_ >= detail && context_.watcher != nullptr) [[unlikely]] {
      context_.guarded([&] { event(*context_.watcher); });
    }
  }

  [[nodiscard]] bool takes_whole_terms() const {
    return outermost_ || detail_ != trace::Detail::nothing || allowed_steps_;
  }
  Word normalise(Word term);
  Word descend(Word term, const Frame* base);
  Word ascend(Word term);
  Word retreat(Word term, const Frame* base);
  [[nodiscard]] const Head* head_of(Word term) const;
  bool step(Word& term);
  bool applies(const ir::Rule& rule, RuleId id, Word term, Word* values);
  bool holds(const ir::Condition& condition, trace::SiteId site, RuleId id, Word term, Word* values);
  Word normal_side(const FlatTerm& side, RuleId id, const Word* values);
  bool match(const FlatTerm& pattern, Word term, Word* values);
  Word instantiate(const FlatTerm& term, const Word* values, RuleId rule);

  const ir::RuleSystem& system_;
  Context& context_;
  bool outermost_;
  Observer observer_;
  trace::Detail detail_;
  SteppedSites sites_;
  std::optional<std::uint64_t> allowed_steps_;
  std::uint64_t whole_steps_ = 0;  // Those of the term in hand that were not within a condition.
  std::size_t open_conditions_ = 0;
  std::vector<Head> heads_;        // By symbol.
  std::size_t pattern_depth_ = 0;  // How far below its root any left side looks.
  Stack stack_;
  Frame* top_;
  RuleId current_rule_ = no_rule;
  std::vector<Word> scratch_;
};

}  // namespace pleach::internal
