#include "engines/stepper/stepper.hpp"

#include <algorithm>

namespace pleach::internal {

using namespace detail;

namespace {

using trace::Watcher;
using enum trace::Detail;

std::size_t depth_of(const FlatTerm& term) {
  std::size_t deepest = 0;
  std::vector<std::size_t> ends;
  for (std::size_t at = 0; at < term.size(); ++at) {
    while (!ends.empty() && ends.back() == at) ends.pop_back();
    if (term[at].kind != FlatNode::Kind::variable) deepest = std::max(deepest, ends.size());
    ends.push_back(at + term[at].size);
  }
  return deepest;
}

bool is_marked_normal(Word term) { return is_node(term) && (node_of(term)->tag & normal_flag) != 0; }

}  // namespace

Stepper::Stepper(const ir::RuleSystem& system, Context& context, Strategy strategy, Observer observer)
    : system_(system),
      context_(context),
      outermost_(strategy == Strategy::outermost),
      observer_(std::move(observer)),
      detail_(context.program().detail),
      sites_(system),
      heads_(system.symbols.size()),
      stack_(context.budget()),
      top_(reinterpret_cast<Frame*>(stack_.top())) {
  for (RuleId id = 0; id < system.rules.size(); ++id) {
    const ir::Rule& rule = system.rules[id];
    const auto occurrences = std::ranges::count(rule.left, FlatNode::Kind::variable, &FlatNode::kind);
    Head& head = heads_[rule.head()];
    head.rules.push_back(id);
    head.variable_count = std::max(head.variable_count, rule.variable_count);
    head.looks_deep = head.looks_deep || !rule.conditions.empty() || occurrences > rule.variable_count;
    pattern_depth_ = std::max(pattern_depth_, depth_of(rule.left));
  }
}

Word Stepper::apply(SymbolId symbol, const Word* arguments) {
  const SymbolTable& symbols = context_.symbols();
  const Word term = make_application(context_.heap(), symbols, symbol, {arguments, symbols[symbol].arity});
  return takes_whole_terms() ? term : normalise(term);
}

Word Stepper::finish(Word term) {
  if (!takes_whole_terms()) return term;
  whole_steps_ = 0;
  notify<attempts>([&](Watcher& watcher) { watcher.begin(term); });
  term = normalise(term);
  notify<attempts>([&](Watcher& watcher) { watcher.end(term); });
  return term;
}

void Stepper::release_stack() {
  stack_.release();
  top_ = reinterpret_cast<Frame*>(stack_.top());
  open_conditions_ = 0;
}

Word Stepper::normalise(Word term) {
  const Frame* const base = top_;
  for (;;) {
    poll(context_, current_rule_);
    if (!is_marked_normal(term)) {
      if ((outermost_ || !is_node(term)) && step(term)) {
        if (outermost_) term = ascend_to_redex(term, base);
        continue;
      }
      if (is_node(term)) {
        term = descend(term, base);
        continue;
      }
    }
    // The current term is in normal form. Move on to the next argument, finishing ancestors on the way.
    for (;; node_of(term)->tag |= normal_flag) {
      if (top_ == base) return term;
      if (top_->index + 1 < slot_count(top_->node)) {
        notify<places>([&](Watcher& watcher) { watcher.succeed(term); });
        slots_of(top_->node)[top_->index++] = term;
        term = slots_of(top_->node)[top_->index];
        notify<places>([&](Watcher& watcher) { watcher.enter(sites_.next_child(), term); });
        break;
      }
      term = ascend(term);
      if (!outermost_ && step(term)) break;
    }
  }
}

Word Stepper::descend(Word term, const Frame* base) {
  notify<places>([&](Watcher& watcher) {
    watcher.enter(sites_.traversal(), term);
    watcher.enter(sites_.next_child(), field(term, 0));
  });
  Node* node = node_of(term);
  if (!is_unshared(term)) {
    const std::span<Word> arguments = arguments_of(node);
    node = context_.heap().make_node(symbol_of(term), arguments.size());
    std::ranges::transform(arguments, slots_of(node), retain);
    unshare(term);
  }
  Frame* deep_ancestor = top_ == base ? nullptr : top_->deep_ancestor;
  --top_;
  if (const Head* head = head_of(term); deep_ancestor == nullptr && head != nullptr && head->looks_deep)
    deep_ancestor = top_;
  context_.check_memory(stack_, reinterpret_cast<Word>(top_), current_rule_);
  *top_ = {node, 0, deep_ancestor};
  return slots_of(node)[0];
}

Word Stepper::ascend(Word term) {
  slots_of(top_->node)[top_->index] = term;
  notify<places>([&](Watcher& watcher) {
    watcher.succeed(term);
    watcher.succeed(word_of(top_->node));
  });
  return word_of(top_++->node);
}

/// After an outermost step has produced `term`, goes up to the highest ancestor that may have become a redex, and
/// returns that ancestor.
Word Stepper::ascend_to_redex(Word term, const Frame* base) {
  for (std::size_t levels = 0; top_ != base && (levels < pattern_depth_ || top_->deep_ancestor != nullptr); ++levels) {
    term = ascend(term);
  }
  return term;
}

const Stepper::Head* Stepper::head_of(Word term) const {
  if (is_small_integer(term)) return nullptr;
  const Word symbol = is_node(term) ? symbol_of(term) : term >> kind_bits;
  return symbol < heads_.size() && !heads_[symbol].rules.empty() ? &heads_[symbol] : nullptr;
}

bool Stepper::step(Word& term) {
  const Head* head = head_of(term);
  if (head == nullptr || (open_conditions_ == 0 && whole_steps_ == allowed_steps_)) return false;
  // The values of the rule's variables go on the C++ stack: a run that is stopped runs no destructors, so a vector
  // would leak.
  const std::span values(static_cast<Word*>(__builtin_alloca((head->variable_count + 1) * sizeof(Word))),
                         head->variable_count);
  for (const RuleId id : head->rules) {
    const ir::Rule& rule = system_.rules[id];
    std::ranges::fill(values, no_term);
    notify<attempts>([&](Watcher& watcher) { watcher.enter(id, term); });
    const bool fires = applies(rule, id, term, values.data());
    if (fires) {
      context_.guarded([&] { observer_(id); });
      current_rule_ = id;
      drop(context_, std::exchange(term, instantiate(rule.right, values.data(), id)));
      whole_steps_ += open_conditions_ == 0 ? 1 : 0;
    }
    notify<attempts>([&](Watcher& watcher) { fires ? watcher.succeed(term) : watcher.fail({}); });
    for (const Word value : values) {
      if (value != no_term) drop(context_, value);
    }
    if (fires) return true;
  }
  return false;
}

bool Stepper::applies(const ir::Rule& rule, RuleId id, Word term, Word* values) {
  if (!match(rule.left, term, values)) return false;
  trace::SiteId site = sites_.first_condition(id);
  return std::ranges::all_of(rule.conditions,
                             [&](const ir::Condition& each) { return holds(each, site++, id, term, values); });
}

bool Stepper::holds(const ir::Condition& condition, trace::SiteId site, RuleId id, Word term, Word* values) {
  current_rule_ = id;
  notify<attempts>([&](Watcher& watcher) { watcher.enter(site, term); });
  const bool is_match = condition.kind == ir::Condition::Kind::match;
  const Word sides[] = {normal_side(condition.left, id, values),
                        is_match ? pending : normal_side(condition.right, id, values)};
  const bool is_true = is_match ? match(condition.right, sides[0], values)
                                : equal(context_, sides[0], sides[1]) == (condition.kind == ir::Condition::Kind::equal);
  notify<attempts>([&](Watcher& watcher) {
    is_true ? watcher.succeed(term) : watcher.fail({sides, is_match ? 1U : 2U});
  });
  for (const Word side : sides) drop(context_, side);
  return is_true;
}

Word Stepper::normal_side(const FlatTerm& side, RuleId id, const Word* values) {
  Word term = instantiate(side, values, id);
  notify<places>([&](Watcher& watcher) { watcher.enter(sites_.aside(), term); });
  ++open_conditions_;
  term = normalise(term);
  --open_conditions_;
  notify<places>([&](Watcher& watcher) { watcher.succeed(term); });
  return term;
}

/// Matches `term` against `pattern`, and binds its variables in `values`. The caller must drop each bound value, even
/// if the match fails.
bool Stepper::match(const FlatTerm& pattern, Word term, Word* values) {
  scratch_.assign(1, term);
  for (const FlatNode& node : pattern) {
    const Word subject = scratch_.back();
    scratch_.pop_back();
    if (node.kind == FlatNode::Kind::variable) {
      if (values[node.value] == no_term) values[node.value] = retain(subject);
      if (!equal(context_, values[node.value], subject)) return false;
    } else if (node.size == 1) {
      if (subject != immediate_of(node, system_.symbols)) return false;
    } else {
      if (!has_symbol(subject, node.value)) return false;
      const std::span<Word> arguments = arguments_of(node_of(subject));
      scratch_.insert(scratch_.end(), arguments.rbegin(), arguments.rend());
    }
  }
  return true;
}

Word Stepper::instantiate(const FlatTerm& term, const Word* values, RuleId rule) {
  scratch_.clear();
  for (auto node = term.rbegin(); node != term.rend(); ++node) {
    if (node->kind == FlatNode::Kind::unbound) context_.unbound_variable(context_, rule);
    if (node->kind == FlatNode::Kind::variable) {
      scratch_.push_back(retain(values[node->value]));
    } else if (node->size == 1) {
      scratch_.push_back(immediate_of(*node, system_.symbols));
    } else {
      const std::uint32_t arity = arity_of(*node, system_.symbols);
      Node* built = context_.heap().make_node(node->value, arity);
      std::copy_n(scratch_.rbegin(), arity, slots_of(built));
      scratch_.resize(scratch_.size() - arity);
      scratch_.push_back(word_of(built));
    }
  }
  return scratch_.back();
}

}  // namespace pleach::internal
