// Rewriting as the textbook has it: find a redex, try its rules in order, replace it, repeat.
//
// It works on the rules as written, so its steps are the user's steps. That makes it the engine for
// outermost reduction, step limits and traces. Its only optimisation is to mark subterms that are in normal form.
#pragma once

#include <functional>

#include "engines/stepper/sites.hpp"
#include "ir/rules.hpp"
#include "runtime/context.hpp"

namespace pleach::internal {

enum class Strategy { innermost, outermost };

class Stepper final : public Engine {
 public:
  /// A function that is called before each rewrite step, including the steps within conditions. It may throw.
  using Observer = std::function<void(RuleId)>;

  /// `context` must have been made for `system.program()`. `context` and `system` must outlive the stepper.
  Stepper(const ir::RuleSystem& system, Context& context, Strategy strategy, Observer observer);

  Word apply(SymbolId symbol, const Word* arguments) override;
  Word finish(Word term) override;
  void release_stack() override;

  /// Limits the reduction of each input term to this many steps, not counting those in conditions. At the limit, the
  /// term is returned as far as it has been reduced.
  void stop_after(std::uint64_t steps) { allowed_steps_ = steps; }

 private:
  /// An ancestor of the current term. Its node is unshared, and the argument at `index` is being reduced.
  struct Frame {
    detail::Node* node;
    std::size_t index;
    Frame* deep_ancestor;  // The outermost ancestor, this one included, whose symbol has Head::looks_deep; or null.
  };

  struct Head {
    std::vector<RuleId> rules;
    std::uint32_t variable_count = 0;
    bool looks_deep = false;  // A rule has a condition or a repeated variable, so a change at any depth matters.
  };

  /// Calls `event` with the context's trace::Watcher, if there is one and the run is traced in at least this `detail`.
  template <trace::Detail detail, typename Event>
  void notify(const Event& event) {
    if (detail_ >= detail && context_.watcher != nullptr) [[unlikely]] {
      context_.guarded([&] { event(*context_.watcher); });
    }
  }

  /// Whether reduction starts only when finish() gets the whole input term. Otherwise apply() reduces each node as it
  /// is built.
  [[nodiscard]] bool takes_whole_terms() const {
    return outermost_ || detail_ != trace::Detail::nothing || allowed_steps_;
  }
  Word normalise(Word term);
  Word descend(Word term, const Frame* base);
  Word ascend(Word term);
  Word ascend_to_redex(Word term, const Frame* base);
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
  std::uint64_t whole_steps_ = 0;  // The steps taken on the current input term, outside conditions.
  std::size_t open_conditions_ = 0;
  std::vector<Head> heads_;        // Indexed by symbol.
  std::size_t pattern_depth_ = 0;  // The greatest depth at which any rule's left side has a symbol.
  Stack stack_;
  Frame* top_;
  RuleId current_rule_ = no_rule;
  std::vector<Word> scratch_;
};

}  // namespace pleach::internal
