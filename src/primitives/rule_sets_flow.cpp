// The methods of RuleStore for data-flow transformations: merging the dynamic rules of two branches, and rules that are
// defined with `depends on`.
#include <algorithm>

#include "primitives/rule_sets_store.hpp"
#include "term/values.hpp"

namespace pleach::internal::primitives {
namespace {

using detail::field;
using detail::retain;

/// Tests membership in a list. It scans the list for the first few queries, and then builds an index.
class Members {
 public:
  Members(Word list, Hasher& hasher, Comparer& comparer) : list_(list), hash_{&hasher}, equal_{&comparer} {}

  bool has(Word term) {
    if (scans_left_ > 0) {
      --scans_left_;
      for (const Word element : Elements(list_)) {
        if (equal_(element, term)) return true;
      }
      return false;
    }
    if (!index_) {
      index_.emplace(0, hash_, equal_);
      for (const Word element : Elements(list_)) index_->insert(element);
    }
    return index_->contains(term);
  }

 private:
  struct Hash {
    Hasher* hasher;
    std::size_t operator()(Word term) const { return hasher->hash(term); }
  };
  struct Equal {
    Comparer* comparer;
    bool operator()(Word a, Word b) const { return a == b || comparer->equal(a, b); }
  };

  Word list_;
  Hash hash_;
  Equal equal_;
  int scans_left_ = 8;
  std::optional<boost::unordered_flat_set<Word, Hash, Equal>> index_;
};

/// Returns the longest tail whose nodes the two lists share in memory, or the empty list. Two branches that add
/// definitions to one key share the list that the key had before, so this takes time proportional to what they added.
Word shared_tail(Word left, Word right) {
  if (!is_cons(left) || !is_cons(right)) return empty_list;
  if (!is_cons(field(left, 1)) && !is_cons(field(right, 1))) return empty_list;
  boost::unordered_flat_set<Word> seen;
  for (; is_cons(left) || is_cons(right); std::swap(left, right)) {
    if (!is_cons(left)) continue;
    if (!seen.insert(left).second) return left;
    left = field(left, 1);
  }
  return empty_list;
}

/// Returns a reference to the intersection or the union of the lists `left` and `right`, as `how` says. The result is
/// `left` itself if the merge neither adds nor removes an element.
Word merged(Heap& heap, Hasher& hasher, Comparer& comparer, Word left, Word right, Merge how) {
  if (left == right) return retain(left);
  const Word tail = shared_tail(left, right);
  const bool intersects = how == Merge::intersection;
  Members other(intersects ? right : left, hasher, comparer);
  ListBuilder front(heap);
  bool differs = false;
  for (Word rest = intersects ? left : right; rest != tail && is_cons(rest); rest = field(rest, 1)) {
    const bool is_common = other.has(field(rest, 0));
    if (is_common == intersects) front.add(retain(field(rest, 0)));
    differs |= !is_common;
  }
  return differs ? front.finish(retain(intersects ? tail : left)) : retain(left);
}

/// One definition of a dynamic rule with `depends on`. RuleStore keeps it as a list of four terms: `scope`, the form
/// and the content of `key`, and `closure`.
struct Dependent {
  RuleStore::Depth scope;
  RuleKey key;
  Word closure;

  [[nodiscard]] Word to_term(Heap& heap) const {
    ListBuilder parts(heap);
    parts.add(detail::integer(scope));
    parts.add(detail::integer(static_cast<std::int64_t>(key.form)));
    parts.add(retain(key.content));
    parts.add(retain(closure));
    return parts.finish();
  }

  [[nodiscard]] static Dependent from_term(Word parts) {
    const auto next = [&] { return field(std::exchange(parts, field(parts, 1)), 0); };
    return {static_cast<RuleStore::Depth>(next() >> detail::kind_bits), {next() >> detail::kind_bits, next()}, next()};
  }
};

}  // namespace

bool RuleStore::join(Merge how) {
  if (top()->left_branch == nullptr) return false;
  merge_with(top()->left_branch, how);
  return true;
}

bool RuleStore::end_round(Merge how, bool& changed) {
  if (!top()->is_change_set()) return false;
  changed |= merge_with(top()->parent, how);
  return true;
}

/// Merges the definitions of the top frame with those of `left`, and ends the top frame. `left` is the other branch of
/// a fork, or else the parent frame. Returns whether the resulting rules differ from those of `left`.
bool RuleStore::merge_with(Frame* left, Merge how) {
  struct Change {
    Entry* entry;
    Depth scope;
    Term list;
  };
  const auto is_rule = [](const Entry& entry) { return entry.key.form >= RuleKey::first_form; };
  // Returns the list stored for `entry` in `scope`. For a rule that has none there, an enclosing scope's list applies.
  const auto read = [&](const Entry& entry, Depth scope) {
    return is_rule(entry) ? list_seen_from(entry, scope) : list_in(entry, scope);
  };

  Frame* right = top();
  std::vector<Change> changes;
  for (const Frame* branch : {left, right}) {
    if (branch == right->parent) continue;
    for (const Record& record : branch->records) {
      changes.push_back({record.entry, record.scope, Term(heap_, retain(read(*record.entry, record.scope)))});
    }
  }

  activate(left);
  bool changed = false;
  for (auto& [entry, scope, list] : changes) {
    // Labels and dependencies are always merged by union.
    const Word before = read(*entry, scope);
    list = Term(heap_,
                merged(heap_, hasher_, comparer_, before, list.word(), is_rule(*entry) ? how : Merge::union_of_both));
    changed |= is_rule(*entry) && list.word() != before;
  }

  activate(right->parent);
  for (auto& [entry, scope, list] : changes) write(*entry, scope, list.release());
  release(right);
  return changed;
}

RuleStore::Depth RuleStore::declared_in(Word subject) {
  const Entry* entry = find({declared_form, subject});
  return entry == nullptr || entry->stack.empty() ? 0 : entry->stack.back().scope;
}

void RuleStore::depend(RuleKey key, Depth scope, Word closure, Depth noted_in, Word subject) {
  const Term dependent(heap_, Dependent{scope, key, closure}.to_term(heap_));
  add({dependents_form, subject}, noted_in, dependent.word());
}

Word RuleStore::renumbered(std::uint64_t form, Word list, const std::function<std::uint64_t(std::uint64_t)>& renumber) {
  if (form != dependents_form) return retain(list);
  ListBuilder result(heap_);
  for (const Word term : Elements(list)) {
    Dependent dependent = Dependent::from_term(term);
    dependent.key.form = renumber(dependent.key.form);
    result.add(dependent.to_term(heap_));
  }
  return result.finish();
}

void RuleStore::invalidate(Word subject) {
  Entry* dependents = find({dependents_form, subject});
  if (dependents == nullptr) return;
  for (const Binding& noted : bindings_from(*dependents, declared_in(subject))) {
    if (!is_cons(noted.list)) continue;
    for (const Word term : Elements(noted.list)) {
      const auto [scope, key, closure] = Dependent::from_term(term);
      Entry* entry = find(key);
      if (entry == nullptr) continue;
      // join() or declare() may have copied the definition into an inner scope, so remove it from those too.
      for (const Binding& rule : bindings_from(*entry, scope)) write_without(*entry, rule.scope, rule.list, closure);
    }
    write(*dependents, noted.scope, empty_list);
  }
}

void RuleStore::declare(Word subject) {
  if (const Entry* dependents = find({dependents_form, subject})) {
    for (const Binding& noted : bindings_from(*dependents, declared_in(subject))) {
      for (const Word term : Elements(noted.list)) {
        const auto [scope, key, closure] = Dependent::from_term(term);
        Entry* entry = find(key);
        if (entry == nullptr || entry->stack.empty() || entry->stack.back().scope < scope) continue;
        write_without(*entry, innermost(), entry->stack.back().list, closure);
      }
    }
  }
  set({declared_form, subject}, innermost(), empty_list);
}

}  // namespace pleach::internal::primitives
