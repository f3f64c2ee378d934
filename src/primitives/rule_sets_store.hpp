// The definitions of one dynamic rule: for each key (a left side), in each scope, a list of closures. A closure is a
// term that identifies one definition and holds the values that it captured.
//
// Definitions belong to frames, which form a tree. A frame is a scope or a change set. A change set captures whatever
// is written to the enclosing scopes, so a branch can be set aside, merged or dropped. One path through the tree is
// active, and for that path each key has a stack of bindings with the visible one on top. So a lookup costs the same at
// any depth, and ending a scope or switching branches costs as much as was defined there.
//
// Invariant: a key's stack is ordered by scope, and within a scope by the frame that owns the binding.
#pragma once

#include <boost/container/small_vector.hpp>
#include <boost/unordered/unordered_flat_set.hpp>
#include <deque>
#include <functional>
#include <optional>
#include <vector>

#include "term/compare.hpp"
#include "term/hasher.hpp"
#include "term/term.hpp"

namespace pleach::internal::primitives {

/// The left side under which a dynamic rule is stored. `form` says how `content` makes up that left side (see
/// RuleSets::key()); RuleStore only compares it for equality.
struct RuleKey {
  static constexpr std::uint64_t first_form = 4;  // Lower forms are for the store's own labels and dependencies.

  std::uint64_t form;
  Word content;
};

enum class Merge : std::uint8_t { intersection, union_of_both };

/// The definitions of one dynamic rule, in nested frames (see the top of this file). Methods borrow the terms that they
/// are given, unless they say otherwise. They work on the frames from the outermost to top(), which activate() sets.
class RuleStore {
 public:
  using Depth = std::uint32_t;  // How deeply a Frame is nested; 0 is the outermost. It also identifies a scope.
  struct Frame;

  struct Binding {
    Depth scope;
    Depth owner;
    Word list;
  };

  RuleStore(Heap& heap, Budget& budget, Hasher& hasher);
  RuleStore(const RuleStore&) = delete;
  RuleStore& operator=(const RuleStore&) = delete;
  ~RuleStore();

  // Frames.

  [[nodiscard]] Frame* top() const { return path_.back(); }
  void activate(Frame* frame) {
    if (frame != top()) move_to(frame);
  }

  void begin_scope();
  void begin_changes();

  /// Ends the innermost scope or change set, and drops its definitions. Returns false for the outermost, which stays.
  bool end();

  /// Frees a frame that end() has spared because the program had a term for it (Frame::handle). Call it once the
  /// program can reach neither the frame nor any frame within it.
  void free_frame(Frame* frame);

  // The next four work on the change set that begin_changes() began, and return false if top() is not one.

  /// Ends the change set on top, and applies the definitions that it has captured to the enclosing scopes.
  bool commit();
  /// Sets the change set on top aside as the left branch of a fork. Then begins one for the right branch, which starts
  /// from the same rules as the left one did.
  bool switch_branch();
  /// Ends both branches of a fork, and applies their merged changes. switch_branch() must have begun the top frame.
  bool join(Merge how);
  /// Ends one iteration of a fixed point: merges the rules as the change set on top has left them with the rules from
  /// before it. Sets `changed` if the result differs from the rules before.
  bool end_round(Merge how, bool& changed);

  // Scopes and labels.

  [[nodiscard]] Depth innermost() const;
  /// Returns the innermost scope that has `label`, or the outermost scope if none has.
  [[nodiscard]] Depth labelled(Word label);
  void label(Word label);
  /// Returns the depth and the labels (newest first) of the innermost scope outside `scope` that has labels.
  [[nodiscard]] std::optional<Binding> labels_outside(Depth scope);

  // Rules.

  /// Returns the list of the definitions that are visible for `key`, borrowed. It is empty if the key has been
  /// undefined (`R :- t`). Returns no_term if no open scope has defined or undefined the key.
  [[nodiscard]] Word lookup(RuleKey key);
  /// Returns a reference to a list of the definitions for `key` in all open scopes, innermost first.
  [[nodiscard]] Word lookup_all(RuleKey key);
  /// Makes the list `closures` the definitions for `key` in `scope`. Takes over the reference to the list.
  void set(RuleKey key, Depth scope, Word closures);
  void add(RuleKey key, Depth scope, Word closure);
  /// Removes `closure` from the list of definitions that lookup() returns for `key`.
  void remove(RuleKey key, Word closure);

  /// The keys of all rules: those of inner frames first, and within a frame in the order of their first definition.
  [[nodiscard]] std::vector<RuleKey> keys() const;
  /// Returns the scope and key of each definition that the innermost scope or change set holds.
  [[nodiscard]] std::vector<std::pair<Depth, RuleKey>> changes() const;

  // Dependent rules.

  /// Records that `closure`, just defined for `key` in `scope`, depends on the term `subject`, so that invalidate() and
  /// declare() find it. The record lasts as long as the scope `noted_in`.
  void depend(RuleKey key, Depth scope, Word closure, Depth noted_in, Word subject);
  /// Removes the definitions that depend() has tied to `subject` since the last declare() of it.
  void invalidate(Word subject);
  /// Hides the rules that depend on `subject` until the innermost scope ends, as when a new variable shadows an old
  /// one.
  void declare(Word subject);

  /// For copying a store to another symbol table. `list` is what is stored under a key with this RuleKey::form. Returns
  /// a reference to it, with `renumber` applied to any forms within it. Only the lists that depend() writes have any.
  [[nodiscard]] Word renumbered(std::uint64_t form, Word list,
                                const std::function<std::uint64_t(std::uint64_t)>& renumber);

 private:
  friend class RuleSetsSnapshot;

  enum Form : std::uint8_t { label_form, labels_of_scope_form, dependents_form, declared_form };

  struct Entry {
    RuleKey key;
    std::size_t hash;
    std::size_t records;  // How many Records point here, in all frames. The entry is freed at 0.
    boost::container::small_vector<Binding, 1> stack;
  };

  /// A frame's note that it has stored a list for the key of `entry` in `scope`. Ending the frame removes that list.
  struct Record {
    Entry* entry;
    Depth scope;
    Word list;  // Holds that list while the frame is not in `path_`, and is otherwise no_term.
  };

  struct Probe {
    RuleKey key;
    std::size_t hash;
    Comparer* comparer;
  };
  struct Hash {
    using is_transparent = void;
    std::size_t operator()(const Entry* entry) const { return entry->hash; }
    std::size_t operator()(const Probe& probe) const { return probe.hash; }
  };
  struct Equal {
    using is_transparent = void;
    bool operator()(const Entry* a, const Entry* b) const { return a == b; }
    bool operator()(const Probe& probe, const Entry* entry) const;
  };

  /// Storage for objects that are reused, with the memory that they hold. `idle` lists those that are not in use.
  template <typename Object>
  struct Pool {
    std::deque<Object> all;
    std::vector<Object*> idle;
  };

  template <typename Object>
  Object* take(Pool<Object>& pool);

  [[nodiscard]] Probe probe_for(RuleKey key);
  [[nodiscard]] Entry* find(RuleKey key);
  [[nodiscard]] Entry& find_or_add(RuleKey key);

  /// Returns how many bindings in `entry.stack` belong to `scope` or to a scope that encloses it.
  [[nodiscard]] static std::size_t count_within(const Entry& entry, Depth scope);
  /// These return the list stored for `entry`, borrowed, or the empty list if there is none. list_in() looks in exactly
  /// `scope`, and list_seen_from() also in the scopes that enclose it.
  [[nodiscard]] static Word list_in(const Entry& entry, Depth scope);
  [[nodiscard]] static Word list_seen_from(const Entry& entry, Depth scope);
  /// Returns the latest binding of `entry` in each scope that has one, from the innermost scope out to `floor`.
  [[nodiscard]] static std::vector<Binding> bindings_from(const Entry& entry, Depth floor);

  /// Stores `list` for `entry` in `scope`, and takes over the reference to it. If a change set has been begun inside
  /// `scope`, the innermost change set owns the new binding.
  void write(Entry& entry, Depth scope, Word list);
  /// Like write(), but stores `list` without its first element that equals `closure`. Does nothing if there is none.
  void write_without(Entry& entry, Depth scope, Word list, Word closure);

  void push(bool is_change_set);
  void deactivate_top();
  void move_to(Frame* frame);
  void release(Frame* frame);

  bool merge_with(Frame* left, Merge how);
  [[nodiscard]] Depth declared_in(Word subject);

  Heap& heap_;
  Budget& budget_;
  Hasher& hasher_;
  std::size_t charged_ = 0;
  Comparer comparer_;
  std::vector<Frame*> path_;
  boost::unordered_flat_set<Entry*, Hash, Equal> table_;
  Pool<Entry> entries_;
  Pool<Frame> frames_;
};

struct RuleStore::Frame {
  Frame* parent;
  Frame* left_branch;  // In the right branch of a fork, the left one (see switch_branch()).
  Depth depth;
  Depth scope;       // The depth of the innermost scope: this frame or an enclosing one.
  Depth change_set;  // The depth of the innermost change set, or 0 if there is none.
  Word handle;       // no_term until RuleSets::to_term() numbers the frame. It then survives end(), until free_frame().
  boost::container::small_vector<Record, 1> records;

  [[nodiscard]] bool is_change_set() const { return scope != depth; }
};

inline RuleStore::Depth RuleStore::innermost() const { return top()->scope; }

}  // namespace pleach::internal::primitives
