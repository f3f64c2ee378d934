// The definitions of one dynamic rule: for each key, in each scope, a list of closures.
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

/// The key of a definition. `form` says how `content` makes up the left side (see RuleSets::key()); the store only
/// compares it for equality.
struct RuleKey {
  static constexpr std::uint64_t first_form = 4;  // Lower forms are for the store's own labels and dependencies.

  std::uint64_t form;
  Word content;
};

enum class Merge : std::uint8_t { intersection, union_of_both };

/// Methods borrow the terms that they are given, unless they say otherwise, and work on the active path.
class RuleStore {
 public:
  using Depth = std::uint32_t;  // The depth of a frame, which identifies a scope on the active path.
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

  /// Drops the top frame with all that it holds. Returns false for the outermost scope, which stays.
  bool end();

  /// Frees a frame that has a handle, once the program can reach neither it nor any frame within it.
  void free_frame(Frame* frame);

  // Each of these four works on the change set on top, and returns false if the top frame is not one.

  /// Ends the change set, and applies its changes to the frames below.
  bool commit();
  /// Sets the change set aside as the left branch, and begins the right one from the same rules.
  bool switch_branch();
  /// Ends both branches, and applies the merge of their changes. The top frame must be a right branch.
  bool join(Merge how);
  /// Ends one round of a fixed point, by merging the change set with the rules from before it. Sets `changed` if that
  /// changes them.
  bool end_round(Merge how, bool& changed);

  // Scopes and labels.

  [[nodiscard]] Depth innermost() const;
  /// The innermost scope with this label, or else the outermost scope.
  [[nodiscard]] Depth labelled(Word label);
  void label(Word label);
  /// The labels, newest first, of the innermost scope that has any and lies outside `scope`.
  [[nodiscard]] std::optional<Binding> labels_outside(Depth scope);

  // Rules.

  /// The visible closures, borrowed: an empty list where the key is undefined, no_term where it was never defined.
  [[nodiscard]] Word lookup(RuleKey key);
  /// Returns a reference to a list of the closures of every scope, innermost first.
  [[nodiscard]] Word lookup_all(RuleKey key);
  /// Replaces the closures of `key` in `scope`. Consumes the list.
  void set(RuleKey key, Depth scope, Word closures);
  void add(RuleKey key, Depth scope, Word closure);
  /// Takes one closure out of the visible ones.
  void remove(RuleKey key, Word closure);

  /// The keys of all rules: those of inner frames first, and within a frame in the order of their first definition.
  [[nodiscard]] std::vector<RuleKey> keys() const;
  /// The scope and key of each rule that the top frame holds.
  [[nodiscard]] std::vector<std::pair<Depth, RuleKey>> changes() const;

  // Dependent rules.

  /// Records in the scope `noted_in` that `closure`, just defined in `scope`, is valid only until `subject` is
  /// invalidated.
  void depend(RuleKey key, Depth scope, Word closure, Depth noted_in, Word subject);
  /// Removes the rules that have been made to depend on `subject` since it was last declared.
  void invalidate(Word subject);
  /// Hides the rules that depend on `subject` until the innermost scope ends, as when a new variable shadows an old
  /// one.
  void declare(Word subject);

  /// Returns a reference to `list`, the value of a key of this `form`, with `renumber` applied to each form that it
  /// holds.
  [[nodiscard]] Word renumbered(std::uint64_t form, Word list,
                                const std::function<std::uint64_t(std::uint64_t)>& renumber);

 private:
  friend class RuleSetsSnapshot;

  enum Form : std::uint8_t { label_form, labels_of_scope_form, dependents_form, declared_form };

  struct Entry {
    RuleKey key;
    std::size_t hash;
    std::size_t records;  // How many records point here. The entry is freed when no frame, active or not, has one.
    boost::container::small_vector<Binding, 1> stack;
  };

  /// Notes that a frame owns one binding of an entry.
  struct Record {
    Entry* entry;
    Depth scope;
    Word list;  // The binding's list while the frame is off the active path, and otherwise no_term.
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

  /// Reuses its objects, and the memory that they hold.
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

  /// How many bindings of the stack lie in `scope` or outside it.
  [[nodiscard]] static std::size_t count_within(const Entry& entry, Depth scope);
  /// list_in() is the list that is bound in exactly `scope`, and list_seen_from() also looks in enclosing scopes. Both
  /// are borrowed, and empty if there is no binding.
  [[nodiscard]] static Word list_in(const Entry& entry, Depth scope);
  [[nodiscard]] static Word list_seen_from(const Entry& entry, Depth scope);
  /// The binding of each scope from `floor` inwards, innermost first.
  [[nodiscard]] static std::vector<Binding> bindings_from(const Entry& entry, Depth floor);

  /// Binds `entry` to `list` in `scope`, within the innermost change set if that is further in. Consumes the list.
  void write(Entry& entry, Depth scope, Word list);
  /// Writes `list` without its first `closure`. Does nothing if the list has no such element.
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
  Frame* left_branch;  // Set on the right branch of a fork.
  Depth depth;
  Depth scope;       // The depth of the innermost scope: this frame or an enclosing one.
  Depth change_set;  // The depth of the innermost change set, or 0 if there is none.
  Word handle;       // Set once the program has a term for this frame. It then survives its end(), until free_frame().
  boost::container::small_vector<Record, 1> records;

  [[nodiscard]] bool is_change_set() const { return scope != depth; }
};

inline RuleStore::Depth RuleStore::innermost() const { return top()->scope; }

}  // namespace pleach::internal::primitives
