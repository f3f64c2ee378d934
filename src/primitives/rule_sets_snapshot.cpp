#include "primitives/rule_sets_snapshot.hpp"

namespace pleach::internal::primitives {

RuleSetsSnapshot::RuleSetsSnapshot(Host& host, ListBuilder& terms, SymbolTable& home)
    : shared_scopes_(host.state<RuleSets>().shared_scopes) {
  const auto renumber = [&](std::uint64_t form) { return RuleSets::renumbered(form, host.symbols(), home); };
  std::map<const RuleStore::Frame*, FrameIndex> indexes;
  const auto index_of = [&](const RuleSet& set) {
    std::vector<RuleStore::Frame*> unseen;
    for (RuleStore::Frame* frame = set.top; frame != nullptr && !indexes.contains(frame); frame = frame->parent) {
      unseen.push_back(frame);
    }
    for (; !unseen.empty(); unseen.pop_back()) {
      RuleStore::Frame* const frame = unseen.back();
      indexes.emplace(frame, frames_.size());
      Frame& saved = frames_.emplace_back(Frame{std::nullopt, frame->is_change_set(), {}});
      if (frame->parent != nullptr) saved.parent = indexes.at(frame->parent);
      set.store->activate(frame);
      for (const RuleStore::Record& record : frame->records) {
        const RuleKey key = record.entry->key;
        saved.records.emplace_back(renumber(key.form), record.scope);
        terms.add(detail::retain(key.content));
        terms.add(set.store->renumbered(key.form, RuleStore::list_in(*record.entry, record.scope), renumber));
      }
    }
    return indexes.at(set.top);
  };

  auto& sets = host.state<RuleSets>();
  for (const auto& [name, rule] : sets.all()) {
    Named& saved = names_[name] = {index_of(rule.current), {}};
    for (const RuleSet& set : rule.suspended) saved.suspended.push_back(index_of(set));
  }
  for (const auto& [number, handle] : sets.handles_) handles_.emplace(number, index_of(handle.set));
}

void RuleSetsSnapshot::restore(Host& host, Children terms, const SymbolTable& home) const {
  const auto renumber = [&](std::uint64_t form) { return RuleSets::renumbered(form, home, host.symbols()); };
  auto& sets = host.state<RuleSets>();
  std::vector<RuleSet> restored;
  for (const Frame& frame : frames_) {
    RuleSet set = frame.parent ? restored[*frame.parent] : sets.make_empty();
    RuleStore& store = set.activate();
    if (frame.parent) frame.is_change_set ? store.begin_changes() : store.begin_scope();
    set.top = store.top();
    for (const auto& [form, scope] : frame.records) {
      const Word content = terms.take();
      store.set({renumber(form), content}, scope, store.renumbered(form, terms.take(), renumber));
    }
    restored.push_back(std::move(set));
  }

  for (const auto& [name, saved] : names_) {
    RuleSets::Named& rule = sets.all()[name] = {restored[saved.current], {}};
    for (const FrameIndex index : saved.suspended) rule.suspended.push_back(restored[index]);
  }
  for (const auto& [number, index] : handles_) sets.restore_handle(number, restored[index]);
  sets.shared_scopes = shared_scopes_;
}

bool RuleSetsSnapshot::holds(std::string_view name) const {
  const auto named = names_.find(name);
  if (named == names_.end()) return false;
  for (std::optional index = named->second.current; index; index = frames_[*index].parent) {
    if (!frames_[*index].records.empty()) return true;
  }
  return !named->second.suspended.empty();
}

}  // namespace pleach::internal::primitives
