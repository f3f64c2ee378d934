// The dynamic rules of a running program: which rule set each name stands for, and how the program refers to one.
//
// Generated code names a rule by the constant `R%rule`, whose symbol indexes an array. The library names it by the
// string "R", or passes a rule-set term: a list of frames, innermost first, each of which holds a handle. Such a term
// is a view of the very frames that the syntax works on, and costs nothing until a program asks for one. A handle is
// an integer so large that it takes a node, whose count tells when the program no longer holds it.
#pragma once

#include <map>
#include <memory>

#include "primitives/host.hpp"
#include "primitives/rule_sets_store.hpp"

namespace pleach::internal::primitives {

/// A path through a store.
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

  /// The rule of that name, which is made on first use. Null if `name` is no name.
  [[nodiscard]] Named* named(Word name) {
    const Word symbol = detail::ordinal(name, detail::constant(0), detail::kind_bits);
    return symbol < by_symbol_.size() && by_symbol_[symbol] != nullptr ? by_symbol_[symbol] : look_up(name);
  }
  [[nodiscard]] std::map<std::string, Named, std::less<>>& all() { return by_name_; }

  [[nodiscard]] RuleSet make_empty();

  /// How many scopes round all rules are open. A rule starts with as many.
  std::size_t shared_scopes = 0;

  /// A reference to the term for a rule set, whose frames then last as long as it does.
  [[nodiscard]] Word to_term(const RuleSet& set);
  /// Null if `term` is none that to_term() gave, or a tail of one.
  [[nodiscard]] const RuleSet* from_term(Word term) const;

  /// What a key has wherever the left side matches anything.
  [[nodiscard]] Word hole() const { return hole_; }

  /// The key that is `shape` with `content` for its one argument that is no hole, or `content` if `shape` is a hole.
  /// Either way of giving a key leads to the same one, so `Var(x)` need not be built.
  [[nodiscard]] RuleKey key(Word shape, Word content) const;
  /// A reference to the whole key.
  [[nodiscard]] Word key_term(RuleKey key);
  /// The form of the same key under another numbering of the symbols.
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
  std::map<std::int64_t, Handle> handles_;  // A frame's comes after its parent's.
  std::vector<Term> restored_;              // Copies of these are held, which no count shows.
  std::int64_t next_handle_ = 0;
  std::size_t handles_at_next_search_ = 0;
};

}  // namespace pleach::internal::primitives
