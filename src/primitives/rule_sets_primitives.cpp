// The primitives behind dynamic rules, both for generated code and for lib/lang/dynamic-rules.str.
//
// `rule` is a rule's name or a result of RuleSets::to_term(), and a primitive fails on anything else. `shape` and
// `content` give a left side, as for RuleSets::key(). `label` is a scope's label, or RuleSets::hole() for the innermost
// scope. A primitive that is run for its effect returns `rule` or, if that came from to_term(), the term for the
// updated rule set.
#include <algorithm>
#include <array>

#include "primitives/rule_sets.hpp"

namespace pleach::internal::primitives {
namespace {

using detail::no_term;
using detail::retain;

RuleSets& sets_of(Host& host) { return host.state<RuleSets>(); }

const RuleSet* set_of(Host& host, Word rule) {
  const RuleSets::Named* named = sets_of(host).named(rule);
  return named != nullptr ? &named->current : sets_of(host).from_term(rule);
}

/// Returns the RuleStore of `rule`, switched to the scopes that `rule` stands for. Returns null if `rule` is neither a
/// rule's name nor a result of RuleSets::to_term().
RuleStore* store_of(Host& host, Word rule) {
  const RuleSet* set = set_of(host, rule);
  return set == nullptr ? nullptr : &set->activate();
}

RuleStore::Depth scope_of(Host& host, RuleStore& store, Word label) {
  return label == sets_of(host).hole() ? store.innermost() : store.labelled(label);
}

/// Calls `step` on the store of `set`, and returns its result. `step` may begin or end a scope or a change set, so
/// `set.top` is then updated.
template <typename Step>
bool advance(RuleSet& set, const Step& step) {
  const bool is_done = step(set.activate());
  set.top = set.store->top();
  return is_done;
}

template <typename Step>
Word advance(Host& host, Word rule, const Step& step) {
  if (RuleSets::Named* named = sets_of(host).named(rule)) return advance(named->current, step) ? retain(rule) : no_term;
  const RuleSet* given = sets_of(host).from_term(rule);
  if (given == nullptr) return no_term;
  RuleSet set = *given;
  return advance(set, step) ? sets_of(host).to_term(set) : no_term;
}

constexpr auto begin_scope = [](RuleStore& store) {
  store.begin_scope();
  return true;
};
constexpr auto begin_changes = [](RuleStore& store) {
  store.begin_changes();
  return true;
};
constexpr auto end_frame = [](RuleStore& store) { return store.end(); };
constexpr auto commit_changes = [](RuleStore& store) { return store.commit(); };

// Scopes.

Word begin(Host& host, Word rule) { return advance(host, rule, begin_scope); }
Word end(Host& host, Word rule) { return advance(host, rule, end_frame); }
Word branch(Host& host, Word rule) { return advance(host, rule, begin_changes); }
Word commit(Host& host, Word rule) { return advance(host, rule, commit_changes); }

Word begin_all(Host& host) {
  ++sets_of(host).shared_scopes;
  for (auto& [name, rule] : sets_of(host).all()) advance(rule.current, begin_scope);
  return empty_list;
}

Word end_all(Host& host) {
  if (sets_of(host).shared_scopes == 0) return no_term;
  --sets_of(host).shared_scopes;
  for (auto& [name, rule] : sets_of(host).all()) advance(rule.current, end_frame);
  return empty_list;
}

/// Makes a primitive of a RuleStore method that takes one term.
template <void (RuleStore::*method)(Word)>
Word call_method(Host& host, Word rule, Word term) {
  RuleStore* store = store_of(host, rule);
  if (store == nullptr) return no_term;
  (store->*method)(term);
  return retain(rule);
}

/// Finds the innermost labelled scope of `rule` that is less deeply nested than `depth`, and returns the list
/// `[its depth | its labels]`. Fails if there is none. With a negative `depth`, all scopes are searched.
Word labels(Host& host, Word rule, Word depth) {
  RuleStore* store = store_of(host, rule);
  const std::optional<std::int64_t> limit = as_integer(depth);
  if (store == nullptr || !limit) return no_term;
  const std::optional<RuleStore::Binding> found = store->labels_outside(static_cast<RuleStore::Depth>(*limit));
  if (!found) return no_term;
  ListBuilder list(host.heap());
  list.add(host.integer(found->scope));
  return list.finish(retain(found->list));
}

// Definitions.

Word set(Host& host, Word rule, Word label, Word shape, Word content, Word closures) {
  RuleStore* store = store_of(host, rule);
  if (store == nullptr || !is_list(closures)) return no_term;
  store->set(sets_of(host).key(shape, content), scope_of(host, *store, label), retain(closures));
  return retain(rule);
}

Word add_closure(Host& host, Word rule, Word label, Word shape, Word content, Word closure) {
  RuleStore* store = store_of(host, rule);
  if (store == nullptr) return no_term;
  store->add(sets_of(host).key(shape, content), scope_of(host, *store, label), closure);
  return retain(rule);
}

Word remove(Host& host, Word rule, Word shape, Word content, Word closure) {
  RuleStore* store = store_of(host, rule);
  if (store == nullptr) return no_term;
  store->remove(sets_of(host).key(shape, content), closure);
  return retain(rule);
}

/// Implements `depends on`. `closure` is the definition of `rule` that has just been made, and `dependencies` is a list
/// of pairs, each a scope label and a term on which the definition depends.
Word depend(Host& host, Word rule, Word label, Word shape, Word content, Word closure, Word dependencies) {
  RuleStore* store = store_of(host, rule);
  if (store == nullptr) return no_term;
  const auto refusal = [] {
    return Error(error(Code::failed, {}, "`depends on` needs a list of pairs, each a scope label and a term"));
  };
  if (!is_list(dependencies)) throw refusal();
  const RuleKey key = sets_of(host).key(shape, content);
  const RuleStore::Depth scope = scope_of(host, *store, label);
  for (const Word dependency : Elements(dependencies)) {
    const std::optional<Application> pair = as_application(dependency);
    if (!pair || pair->arguments.size() != 2 || !host.symbols()[pair->symbol].name.empty()) throw refusal();
    store->depend(key, scope, closure, store->labelled(pair->arguments[0]), pair->arguments[1]);
  }
  return retain(rule);
}

// Queries.

Word lookup(Host& host, Word rule, Word shape, Word content) {
  RuleStore* store = store_of(host, rule);
  const Word closures = store == nullptr ? no_term : store->lookup(sets_of(host).key(shape, content));
  return closures == no_term ? no_term : retain(closures);
}

Word lookup_all(Host& host, Word rule, Word shape, Word content) {
  RuleStore* store = store_of(host, rule);
  return store == nullptr ? no_term : store->lookup_all(sets_of(host).key(shape, content));
}

Word keys(Host& host, Word rule) {
  const RuleStore* store = store_of(host, rule);
  if (store == nullptr) return no_term;
  ListBuilder list(host.heap());
  for (const RuleKey key : store->keys()) list.add(sets_of(host).key_term(key));
  return list.finish();
}

/// Returns a list of `(scope depth, left side)` for each definition of `rule` in its innermost scope or change set.
Word changes(Host& host, Word rule) {
  const RuleStore* store = store_of(host, rule);
  if (store == nullptr) return no_term;
  ListBuilder list(host.heap());
  for (const auto& [scope, key] : store->changes()) {
    list.add(host.application("", {host.integer(scope), sets_of(host).key_term(key)}));
  }
  return list.finish();
}

Word names(Host& host) {
  ListBuilder list(host.heap());
  for (const auto& [name, rule] : sets_of(host).all()) list.add(host.string(name));
  return list.finish();
}

// Primitives on lists of rule names: for forks, fixed points, and scopes whose names are computed.

/// Runs `step(store, how)` on the RuleStore of each rule named in the lists `to_intersect` and `to_unite`, where `how`
/// says which list named it. Fails if a step returns false, or, before running any, if either is not a list of names.
template <typename Step>
Word for_each_rule(Host& host, Word to_intersect, Word to_unite, const Step& step) {
  boost::container::small_vector<std::pair<RuleSets::Named*, Merge>, 8> rules;
  for (const auto& [list, how] : {std::pair(to_intersect, Merge::intersection), {to_unite, Merge::union_of_both}}) {
    if (!is_list(list)) return no_term;
    for (const Word name : Elements(list)) {
      RuleSets::Named* rule = sets_of(host).named(name);
      if (rule == nullptr) return no_term;
      if (std::ranges::none_of(rules, [&](const auto& seen) { return seen.first == rule; })) {
        rules.emplace_back(rule, how);
      }
    }
  }
  bool is_done = true;
  for (const auto& rule : rules) {
    is_done &= advance(rule.first->current, [&](RuleStore& store) { return step(store, rule.second); });
  }
  return is_done ? empty_list : no_term;
}

template <const auto& step>
Word each(Host& host, Word to_intersect, Word to_unite) {
  return for_each_rule(host, to_intersect, to_unite, [](RuleStore& store, Merge /*how*/) { return step(store); });
}

constexpr auto switch_branch = [](RuleStore& store) { return store.switch_branch(); };

Word join(Host& host, Word to_intersect, Word to_unite) {
  return for_each_rule(host, to_intersect, to_unite, [](RuleStore& store, Merge how) { return store.join(how); });
}

/// Ends one iteration of a fixed point over the dynamic rules that the two lists name. Returns 1 if the iteration
/// changed the rules, and otherwise 0.
Word end_round(Host& host, Word to_intersect, Word to_unite) {
  bool changed = false;
  const auto step = [&](RuleStore& store, Merge how) { return store.end_round(how, changed); };
  return for_each_rule(host, to_intersect, to_unite, step) == no_term ? no_term : host.integer(changed ? 1 : 0);
}

// Whole rule sets.

Word make(Host& host) { return sets_of(host).to_term(sets_of(host).make_empty()); }

Word get(Host& host, Word rule) {
  const RuleSet* found = set_of(host, rule);
  return found == nullptr ? no_term : sets_of(host).to_term(*found);
}

/// Sets `set`, the rule set that a name stands for, to `replacement`. First ends the scopes and change sets of `set`
/// for which the program holds no term, since nothing could reach them afterwards.
void replace(RuleSet& set, RuleSet replacement) {
  RuleStore& store = set.activate();
  while (store.top()->handle == no_term && store.end()) continue;
  set = std::move(replacement);
}

Word put(Host& host, Word name, Word term) {
  RuleSets::Named* rule = sets_of(host).named(name);
  const RuleSet* given = sets_of(host).from_term(term);
  if (rule == nullptr || given == nullptr) return no_term;
  replace(rule->current, *given);
  return retain(name);
}

Word suspend(Host& host, Word name) {
  RuleSets::Named* rule = sets_of(host).named(name);
  if (rule == nullptr) return no_term;
  rule->suspended.push_back(std::exchange(rule->current, sets_of(host).make_empty()));
  return retain(name);
}

Word resume(Host& host, Word name) {
  RuleSets::Named* rule = sets_of(host).named(name);
  if (rule == nullptr || rule->suspended.empty()) return no_term;
  replace(rule->current, std::move(rule->suspended.back()));
  rule->suspended.pop_back();
  return retain(name);
}

constexpr std::array rule_set_listing = {
    primitive<begin>("rules_begin", Effects::state),
    primitive<end>("rules_end", Effects::state),
    primitive<branch>("rules_branch", Effects::state),
    primitive<commit>("rules_commit", Effects::state),
    primitive<begin_all>("rules_begin_all", Effects::state),
    primitive<end_all>("rules_end_all", Effects::state),
    primitive<call_method<&RuleStore::label>>("rules_label", Effects::state),
    primitive<labels>("rules_labels", Effects::state),
    primitive<set>("rules_set", Effects::state),
    primitive<add_closure>("rules_add", Effects::state),
    primitive<remove>("rules_remove", Effects::state),
    primitive<depend>("rules_depend", Effects::state),
    primitive<call_method<&RuleStore::invalidate>>("rules_invalidate", Effects::state),
    primitive<call_method<&RuleStore::declare>>("rules_declare", Effects::state),
    primitive<lookup>("rules_lookup", Effects::state, Role::looks_up_rules),
    primitive<lookup_all>("rules_lookup_all", Effects::state),
    primitive<keys>("rules_keys", Effects::state),
    primitive<changes>("rules_changes", Effects::state),
    primitive<names>("rules_names", Effects::state),
    primitive<each<begin_scope>>("rules_begin_each", Effects::state),
    primitive<each<end_frame>>("rules_end_each", Effects::state),
    primitive<each<begin_changes>>("rules_branch_each", Effects::state),
    primitive<each<commit_changes>>("rules_commit_each", Effects::state),
    primitive<each<switch_branch>>("rules_switch", Effects::state),
    primitive<join>("rules_join", Effects::state),
    primitive<end_round>("rules_settle", Effects::state, Role::tests_fixed_point),
    primitive<make>("rules_new", Effects::state),
    primitive<get>("rules_get", Effects::state),
    primitive<put>("rules_put", Effects::state),
    primitive<suspend>("rules_suspend", Effects::state),
    primitive<resume>("rules_resume", Effects::state),
};

}  // namespace

std::span<const Primitive> rule_set_primitives() { return rule_set_listing; }

}  // namespace pleach::internal::primitives
