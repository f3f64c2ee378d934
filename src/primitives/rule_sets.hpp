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

/// A rule set: the frames of a store from the outermost one to `top`.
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

  /// The rule of that name, which is made on first use. Null if `name` is neither a string nor an `R%rule` constant.
  [[nodiscard]] Named* named(Word name) {
    const Word symbol = detail::ordinal(name, detail::constant(0), detail::kind_bits);
    return symbol < by_symbol_.size() && by_symbol_[symbol] != nullptr ? by_symbol_[symbol] : look_up(name);
  }
  [[nodiscard]] std::map<std::string, Named, std::less<>>& all() { return by_name_; }

  [[nodiscard]] RuleSet make_empty();

  /// The number of open scopes that cover all rules. A rule that is made later starts with that many scopes.
  std::size_t shared_scopes = 0;

  /// Returns a reference to the term for a rule set. Its frames then live as long as that term does.
  [[nodiscard]] Word to_term(const RuleSet& set);
  /// The rule set that `term` stands for. Null unless `term` is a result of to_term(), or a tail of one.
  [[nodiscard]] const RuleSet* from_term(Word term) const;

  /// The term that a key has at each position where the rule's left side matches anything.
  [[nodiscard]] Word hole() const { return hole_; }

  /// The key for `shape` with `content` in place of its one argument that is not a hole, or for `content` itself if
  /// `shape` is a hole. Both spellings give the same key, so generated code need not build `Var(x)` to look it up.
  [[nodiscard]] RuleKey key(Word shape, Word content) const;
  /// Returns a reference to the term that `key` stands for.
  [[nodiscard]] Word key_term(RuleKey key);
  /// Translates a RuleKey::form from the symbol numbers of `from` to those of `to`.
  [[nodiscard]] static std::uint64_t renumbered(std::uint64_t form, const SymbolTable& from, SymbolTable& to);

 private:
  friend class RuleSetsSnapshot;

  struct Handle {
    RuleSet set;
    Term term;
  };

  Named* look_up(Word name);
  /// Gives a frame the handle that it had in an earlier program. Handles must come in the order of their numbers.
  void restore_handle(std::int64_t number, const RuleSet& set);
  void free_unreachable();

  Host& host_;
  Word hole_;
  SymbolId scope_symbol_;
  SymbolId change_set_symbol_;
  std::map<std::string, Named, std::less<>> by_name_;
  std::vector<Named*> by_symbol_;
  std::map<std::int64_t, Handle> handles_;  // By number. A frame's number is higher than its parent's.
  /// Keeps restored handles alive: the program has copies of them, which their counts do not show.
  std::vector<Term> restored_;
  std::int64_t next_handle_ = 0;
  std::size_t handles_at_next_search_ = 0;
};

}  // namespace pleach::internal::primitives
