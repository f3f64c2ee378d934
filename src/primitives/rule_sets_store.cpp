// The methods of RuleStore for scopes, change sets and definitions. Merging and `depends on` are in rule_sets_flow.cpp.
#include "primitives/rule_sets_store.hpp"

#include <algorithm>

#include "term/values.hpp"

namespace pleach::internal::primitives {

using detail::drop;
using detail::no_term;
using detail::retain;

RuleStore::RuleStore(Heap& heap, Budget& budget, Hasher& hasher) : heap_(heap), budget_(budget), hasher_(hasher) {
  path_.push_back(take(frames_));
}

RuleStore::~RuleStore() {
  for (const Frame& frame : frames_.all) {
    for (const Record& record : frame.records) {
      if (record.list != no_term) drop(heap_.cells(), record.list);
    }
  }
  for (const Entry* entry : table_) {
    drop(heap_.cells(), entry->key.content);
    for (const Binding& binding : entry->stack) drop(heap_.cells(), binding.list);
  }
  budget_.refund(charged_);
}

template <typename Object>
Object* RuleStore::take(Pool<Object>& pool) {
  if (pool.idle.empty()) {
    charged_ += sizeof(Object);
    budget_.charge(sizeof(Object));
    return &pool.all.emplace_back();
  }
  Object* object = pool.idle.back();
  pool.idle.pop_back();
  return object;
}

// Keys.

bool RuleStore::Equal::operator()(const Probe& probe, const Entry* entry) const {
  return probe.hash == entry->hash && probe.key.form == entry->key.form &&
         (probe.key.content == entry->key.content || probe.comparer->equal(probe.key.content, entry->key.content));
}

RuleStore::Probe RuleStore::probe_for(RuleKey key) { return {key, hasher_.hash(key.content) + key.form, &comparer_}; }

RuleStore::Entry* RuleStore::find(RuleKey key) {
  if (table_.empty()) return nullptr;
  const auto found = table_.find(probe_for(key));
  return found == table_.end() ? nullptr : *found;
}

RuleStore::Entry& RuleStore::find_or_add(RuleKey key) {
  const Probe probe = probe_for(key);
  if (const auto found = table_.find(probe); found != table_.end()) return **found;
  Entry* entry = take(entries_);
  entry->key = {key.form, retain(key.content)};
  entry->hash = probe.hash;
  table_.insert(entry);
  return *entry;
}

// Bindings.

std::size_t RuleStore::count_within(const Entry& entry, Depth scope) {
  if (entry.stack.empty() || entry.stack.back().scope <= scope) return entry.stack.size();
  const std::span stack(entry.stack.data(), entry.stack.size());
  return static_cast<std::size_t>(std::ranges::upper_bound(stack, scope, {}, &Binding::scope) - stack.begin());
}

Word RuleStore::list_in(const Entry& entry, Depth scope) {
  const std::size_t count = count_within(entry, scope);
  return count > 0 && entry.stack[count - 1].scope == scope ? entry.stack[count - 1].list : empty_list;
}

Word RuleStore::list_seen_from(const Entry& entry, Depth scope) {
  const std::size_t count = count_within(entry, scope);
  return count > 0 ? entry.stack[count - 1].list : empty_list;
}

std::vector<RuleStore::Binding> RuleStore::bindings_from(const Entry& entry, Depth floor) {
  std::vector<Binding> found;
  for (auto binding = entry.stack.rbegin(); binding != entry.stack.rend() && binding->scope >= floor; ++binding) {
    if (found.empty() || found.back().scope != binding->scope) found.push_back(*binding);
  }
  return found;
}

void RuleStore::write(Entry& entry, Depth scope, Word list) {
  const Depth owner = std::max(scope, top()->change_set);
  const std::size_t count = count_within(entry, scope);
  if (count > 0 && entry.stack[count - 1].scope == scope && entry.stack[count - 1].owner == owner) {
    drop(heap_.cells(), std::exchange(entry.stack[count - 1].list, list));
    return;
  }
  entry.stack.insert(entry.stack.begin() + static_cast<std::ptrdiff_t>(count), {scope, owner, list});
  path_[owner]->records.push_back({&entry, scope, no_term});
  ++entry.records;
}

void RuleStore::write_without(Entry& entry, Depth scope, Word list, Word closure) {
  ListBuilder before(heap_);
  for (Word rest = list; is_cons(rest); rest = detail::field(rest, 1)) {
    const Word element = detail::field(rest, 0);
    if (comparer_.equal(element, closure)) return write(entry, scope, before.finish(retain(detail::field(rest, 1))));
    before.add(retain(element));
  }
}

// Frames.

void RuleStore::push(bool is_change_set) {
  Frame* parent = top();
  Frame* frame = take(frames_);
  frame->parent = parent;
  frame->depth = parent->depth + 1;
  frame->scope = is_change_set ? parent->scope : frame->depth;
  frame->change_set = is_change_set ? frame->depth : parent->change_set;
  path_.push_back(frame);
}

void RuleStore::begin_scope() { push(false); }
void RuleStore::begin_changes() { push(true); }

void RuleStore::deactivate_top() {
  for (Record& record : top()->records) {
    auto& stack = record.entry->stack;
    const auto binding = stack.begin() + static_cast<std::ptrdiff_t>(count_within(*record.entry, record.scope) - 1);
    record.list = binding->list;
    stack.erase(binding);
  }
  path_.pop_back();
}

void RuleStore::move_to(Frame* frame) {
  boost::container::small_vector<Frame*, 4> missing;
  for (; frame->depth >= path_.size() || path_[frame->depth] != frame; frame = frame->parent) missing.push_back(frame);
  while (top() != frame) deactivate_top();
  for (; !missing.empty(); missing.pop_back()) {
    path_.push_back(missing.back());
    for (Record& record : top()->records) {
      auto& stack = record.entry->stack;
      stack.insert(stack.begin() + static_cast<std::ptrdiff_t>(count_within(*record.entry, record.scope)),
                   {record.scope, top()->depth, std::exchange(record.list, no_term)});
    }
  }
}

void RuleStore::release(Frame* frame) {
  while (frame != nullptr) {
    Frame* next = std::exchange(frame->left_branch, nullptr);
    if (frame->handle == no_term) {
      for (const Record& record : frame->records) {
        drop(heap_.cells(), record.list);
        if (--record.entry->records > 0) continue;
        table_.erase(record.entry);
        drop(heap_.cells(), record.entry->key.content);
        entries_.idle.push_back(record.entry);
      }
      frame->records.clear();
      frames_.idle.push_back(frame);
    }
    frame = next;
  }
}

bool RuleStore::end() {
  Frame* frame = top();
  if (frame->parent == nullptr) return false;
  deactivate_top();
  release(frame);
  return true;
}

void RuleStore::free_frame(Frame* frame) {
  // The outermost scope is freed only with the store.
  if (frame->parent == nullptr) return;
  if (frame->depth < path_.size() && path_[frame->depth] == frame) move_to(frame->parent);
  frame->handle = no_term;
  release(frame);
}

bool RuleStore::commit() {
  Frame* frame = top();
  if (!frame->is_change_set()) return false;
  deactivate_top();
  for (const Record& record : frame->records) write(*record.entry, record.scope, retain(record.list));
  release(frame);
  return true;
}

bool RuleStore::switch_branch() {
  Frame* left = top();
  if (!left->is_change_set()) return false;
  deactivate_top();
  begin_changes();
  top()->left_branch = left;
  return true;
}

// Scope labels are stored under keys, as rules are. So a change set captures them, and a lookup finds the innermost.

RuleStore::Depth RuleStore::labelled(Word label) {
  const Entry* entry = find({label_form, label});
  return entry == nullptr || entry->stack.empty() ? 0 : entry->stack.back().scope;
}

void RuleStore::label(Word label) {
  Entry& entry = find_or_add({label_form, label});
  if (!entry.stack.empty() && entry.stack.back().scope == innermost()) return;
  write(entry, innermost(), empty_list);
  add({labels_of_scope_form, empty_list}, innermost(), label);
}

std::optional<RuleStore::Binding> RuleStore::labels_outside(Depth scope) {
  const Entry* entry = find({labels_of_scope_form, empty_list});
  const std::size_t count = entry == nullptr || scope == 0 ? 0 : count_within(*entry, scope - 1);
  return count == 0 ? std::nullopt : std::optional(entry->stack[count - 1]);
}

// Rules.

Word RuleStore::lookup(RuleKey key) {
  const Entry* entry = find(key);
  return entry == nullptr || entry->stack.empty() ? no_term : entry->stack.back().list;
}

Word RuleStore::lookup_all(RuleKey key) {
  ListBuilder all(heap_);
  if (const Entry* entry = find(key)) {
    for (const Binding& binding : bindings_from(*entry, 0)) {
      for (const Word closure : Elements(binding.list)) all.add(retain(closure));
    }
  }
  return all.finish();
}

void RuleStore::set(RuleKey key, Depth scope, Word closures) { write(find_or_add(key), scope, closures); }

void RuleStore::add(RuleKey key, Depth scope, Word closure) {
  Entry& entry = find_or_add(key);
  ListBuilder list(heap_);
  list.add(retain(closure));
  write(entry, scope, list.finish(retain(list_in(entry, scope))));
}

void RuleStore::remove(RuleKey key, Word closure) {
  Entry* entry = find(key);
  if (entry == nullptr || entry->stack.empty()) return;
  write_without(*entry, entry->stack.back().scope, entry->stack.back().list, closure);
}

std::vector<RuleKey> RuleStore::keys() const {
  std::vector<RuleKey> found;
  boost::unordered_flat_set<const Entry*> seen;
  for (const Frame* frame = top(); frame != nullptr; frame = frame->parent) {
    for (const Record& record : frame->records) {
      const RuleKey key = record.entry->key;
      if (key.form >= RuleKey::first_form && seen.insert(record.entry).second) found.push_back(key);
    }
  }
  return found;
}

std::vector<std::pair<RuleStore::Depth, RuleKey>> RuleStore::changes() const {
  std::vector<std::pair<Depth, RuleKey>> found;
  for (const Record& record : top()->records) {
    if (record.entry->key.form >= RuleKey::first_form) found.emplace_back(record.scope, record.entry->key);
  }
  return found;
}

}  // namespace pleach::internal::primitives
