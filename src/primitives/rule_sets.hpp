// The dynamic rules of a running program: which rule set each name stands for, and how the program refers to one.
//
// Generated code names a rule by the constant `R%rule`, whose symbol indexes an array. The library names it by the
// string "R", or passes a rule-set term: a list of frames, innermost first, each of which holds a handle. Such a term
// refers to the same frames that generated code works on, and is built only when a program asks for one. A handle is an
// integer too large for an immediate, so it has a node, whose reference count shows when the program no longer holds
// it.
#pragma once

#include <map>
#include <memory>

#include "primitives/host.hpp"
#include "primitives/rule_sets_store.hpp"

namespace pleach::internal::primitives {

/// The definitions of a dynamic rule at one point in a run: the nested scopes and change sets (RuleStore::Frame) of
/// `store`, from the outermost one to `top`.
struct RuleSet {
  std::shared_ptr<RuleStore> store;
  RuleStore::Frame* top = nullptr;

  [[nodiscard]] RuleStore& activate() const {
    store->activate(top);
    return *store;
  }
};

class RuleSets : public State {
 public:
  static constexpr Part part = Part::rule_sets;

  struct Named {
    RuleSet current;
    std::vector<RuleSet> suspended;
  };

  explicit RuleSets(Host& host);

  /// Returns the dynamic rule called `name`, and makes it on first use. `name` is the string "R" or the constant
  /// `R%rule`. For any other term, returns null.
  [[nodiscard]] Named* named(Word name) {
    const Word symbol = detail::ordinal(name, detail::constant(0), detail::kind_bits);
    return symbol < by_symbol_.size() && by_symbol_[symbol] != nullptr ? by_symbol_[symbol] : look_up(name);
  }
  [[nodiscard]] std::map<std::string, Named, std::less<>>& all() { return by_name_; }

  [[nodiscard]] RuleSet make_empty();

  /// The number of open scopes that cover all dynamic rules. A rule that is first used later starts with that many.
  std::size_t shared_scopes = 0;

  /// Returns a reference to a term through which the program can refer to `set`: a list with one `RuleScope` or
  /// `ChangeSet` for each frame. The frames then live as long as that term does.
  [[nodiscard]] Word to_term(const RuleSet& set);
  /// The rule set that `term` stands for. Null unless `term` is a result of to_term(), or a tail of one.
  [[nodiscard]] const RuleSet* from_term(Word term) const;

  /// The placeholder `DR_DUMMY()`. The key under which a dynamic rule is stored is its left side, with this term
  /// wherever the left side matches anything.
  [[nodiscard]] Word hole() const { return hole_; }

  /// Returns the key for the left side `shape` with `content` in place of its one argument that is not hole(). If
  /// `shape` is hole() itself, `content` is the whole left side. Both ways give the same key, so generated code need
  /// not build `Var(x)` to look it up.
  [[nodiscard]] RuleKey key(Word shape, Word content) const;
  /// The inverse of key(): returns a reference to the left side that `key` stands for.
  [[nodiscard]] Word key_term(RuleKey key);
  /// Returns `form`, a RuleKey::form, with the symbol id in it translated from the table `from` to the table `to`.
  [[nodiscard]] static std::uint64_t renumbered(std::uint64_t form, const SymbolTable& from, SymbolTable& to);

 private:
  friend class RuleSetsSnapshot;

  struct Handle {
    RuleSet set;
    Term term;
  };

  Named* look_up(Word name);
  /// Makes the term for `set` as to_term() does, but with the handle `number` that its top frame had in an earlier
  /// program. Calls must come in increasing order of `number`.
  void restore_handle(std::int64_t number, const RuleSet& set);
  void free_unreachable();

  Host& host_;
  Word hole_;
  SymbolId scope_symbol_;
  SymbolId change_set_symbol_;
  std::map<std::string, Named, std::less<>> by_name_;
  std::vector<Named*> by_symbol_;
  std::map<std::int64_t, Handle> handles_;  // By number. A frame's number is higher than its parent's.
  /// Keeps the terms from restore_handle() alive. The program holds copies of them, which their reference counts miss.
  std::vector<Term> restored_;
  std::int64_t next_handle_ = 0;
  std::size_t handles_at_next_search_ = 0;
};

}  // namespace pleach::internal::primitives
