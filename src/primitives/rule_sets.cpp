#include "primitives/rule_sets.hpp"

#include <algorithm>

#include "primitives/keys.hpp"

namespace pleach::internal::primitives {
namespace {

using detail::no_term;
using detail::retain;

constexpr std::string_view name_suffix = "%rule";

// The layout of RuleKey::form. If all arguments of a left side but one are RuleSets::hole(), the form holds the symbol
// in the high bits and the position of that argument in the low bits, and the key's content is that argument. Any other
// left side has `whole_form`, and is itself the content.
constexpr unsigned position_bits = 32;
constexpr std::uint64_t whole_form = RuleKey::first_form;

constexpr std::int64_t first_handle = 3'000'000'000'000'000'000;

}  // namespace

RuleSets::RuleSets(Host& host)
    : host_(host),
      hole_(host.application("DR_DUMMY", {})),
      scope_symbol_(host.symbols().intern("RuleScope", 2)),
      change_set_symbol_(host.symbols().intern("ChangeSet", 3)) {}

RuleSet RuleSets::make_empty() {
  auto store = std::make_shared<RuleStore>(host_.heap(), host_.context().budget(), host_.state<Keys>().hasher());
  RuleStore::Frame* top = store->top();
  return {std::move(store), top};
}

RuleSets::Named* RuleSets::look_up(Word name) {
  std::optional<std::string_view> text = as_string(name);
  const std::optional<Application> constant = as_application(name);
  if (constant && constant->arguments.empty()) {
    const std::string_view spelling = host_.symbols()[constant->symbol].name;
    if (spelling.ends_with(name_suffix)) text = spelling.substr(0, spelling.size() - name_suffix.size());
  }
  if (!text) return nullptr;

  auto found = by_name_.find(*text);
  if (found == by_name_.end()) {
    RuleSet set = make_empty();
    for (std::size_t i = 0; i < shared_scopes; ++i) set.store->begin_scope();
    set.top = set.store->top();
    found = by_name_.emplace(*text, Named{std::move(set), {}}).first;
  }
  if (constant) {
    if (by_symbol_.size() <= constant->symbol) by_symbol_.resize(constant->symbol + 1);
    by_symbol_[constant->symbol] = &found->second;
  }
  return &found->second;
}

Word RuleSets::to_term(const RuleSet& set) {
  const auto term_of = [&](const RuleStore::Frame* frame) {
    return frame == nullptr ? empty_list : retain(handles_.at(first_handle + integer_value(frame->handle)).term.word());
  };
  std::vector<RuleStore::Frame*> unnamed;
  for (RuleStore::Frame* frame = set.top; frame != nullptr && frame->handle == no_term; frame = frame->parent) {
    unnamed.push_back(frame);
  }
  for (; !unnamed.empty(); unnamed.pop_back()) {
    RuleStore::Frame* frame = unnamed.back();
    frame->handle = detail::integer(next_handle_);
    const std::int64_t handle = first_handle + next_handle_++;
    const std::array fields{host_.integer(handle), empty_list, empty_list};
    const SymbolId symbol = frame->is_change_set() ? change_set_symbol_ : scope_symbol_;
    ListBuilder list(host_.heap());
    list.add(make_application(host_.heap(), host_.symbols(), symbol, {fields.data(), host_.symbols()[symbol].arity}));
    handles_.emplace(handle, Handle{{set.store, frame}, Term(host_.heap(), list.finish(term_of(frame->parent)))});
  }
  const Word term = term_of(set.top);
  if (handles_.size() >= handles_at_next_search_) free_unreachable();
  return term;
}

void RuleSets::restore_handle(std::int64_t number, const RuleSet& set) {
  next_handle_ = number - first_handle;
  restored_.emplace_back(host_.heap(), to_term(set));
}

/// Frees each scope or change set for which to_term() made a term, if the program no longer holds that term, and
/// neither a dynamic rule nor another scope still uses it.
void RuleSets::free_unreachable() {
  boost::unordered_flat_set<const RuleStore::Frame*> in_use;
  const auto mark_path = [&](const RuleSet& set) {
    for (const RuleStore::Frame* frame = set.top; frame != nullptr; frame = frame->parent) {
      in_use.insert({frame, frame->left_branch});
    }
  };
  for (const auto& [name, rule] : by_name_) {
    mark_path(rule.current);
    std::ranges::for_each(rule.suspended, mark_path);
  }
  for (const auto& [number, handle] : handles_) in_use.insert(handle.set.top->left_branch);

  // Visit inner frames first, since the list that stands for a frame has its parent's list as its tail.
  for (auto next = handles_.end(); next != handles_.begin();) {
    const auto& [set, term] = (--next)->second;
    const Word head = detail::field(term.word(), 0);
    const bool is_held =
        !std::ranges::all_of(std::array{term.word(), head, detail::field(head, 0)}, detail::is_unshared);
    if (is_held || in_use.contains(set.top)) continue;
    set.store->free_frame(set.top);
    next = handles_.erase(next);
  }
  handles_at_next_search_ = 2 * handles_.size() + in_use.size();
}

const RuleSet* RuleSets::from_term(Word term) const {
  if (!is_cons(term)) return nullptr;
  const std::optional<Application> frame = as_application(detail::field(term, 0));
  if (!frame || (frame->symbol != scope_symbol_ && frame->symbol != change_set_symbol_)) return nullptr;
  const auto found = handles_.find(as_integer(frame->arguments[0]).value_or(0));
  return found != handles_.end() ? &found->second.set : nullptr;
}

RuleKey RuleSets::key(Word shape, Word content) const {
  const bool is_whole = shape == hole_;
  const Word term = is_whole ? content : shape;
  const RuleKey whole{whole_form, content};
  const std::optional<Application> application = as_application(term);
  if (!application || (is_decorated(term) && is_cons(decoration_of(term).annotations))) return whole;

  const std::span<const Word> arguments = application->arguments;
  std::size_t position = arguments.size();
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (arguments[i] == hole_) continue;
    if (position < i) return whole;
    position = i;
  }
  if (position == arguments.size()) return whole;
  return {std::uint64_t{application->symbol} << position_bits | position, is_whole ? arguments[position] : content};
}

std::uint64_t RuleSets::renumbered(std::uint64_t form, const SymbolTable& from, SymbolTable& to) {
  if (form <= whole_form) return form;
  const Symbol& symbol = from[static_cast<SymbolId>(form >> position_bits)];
  return std::uint64_t{to.intern(symbol.name, symbol.arity)} << position_bits | static_cast<std::uint32_t>(form);
}

Word RuleSets::key_term(RuleKey key) {
  if (key.form == whole_form) return retain(key.content);
  const auto symbol = static_cast<SymbolId>(key.form >> position_bits);
  std::vector<Word> arguments(host_.symbols()[symbol].arity, hole_);
  arguments[static_cast<std::uint32_t>(key.form)] = retain(key.content);
  return make_application(host_.heap(), host_.symbols(), symbol, arguments);
}

}  // namespace pleach::internal::primitives
