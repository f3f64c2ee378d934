// The rule store against the plainest model of it: a list of scopes, searched in turn and copied at each fork.
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <random>

#include "../support.hpp"
#include "primitives/rule_sets_store.hpp"
#include "term/values.hpp"

namespace pleach::internal::primitives {
namespace {

using Values = std::vector<int>;

constexpr int key_count = 5;
constexpr int label_count = 4;

bool has(const Values& values, int value) { return std::ranges::count(values, value) > 0; }

Values merge(const Values& left, const Values& right, Merge how) {
  Values result;
  if (how == Merge::intersection) {
    std::ranges::copy_if(left, std::back_inserter(result), [&](int value) { return has(right, value); });
  } else {
    std::ranges::copy_if(right, std::back_inserter(result), [&](int value) { return !has(left, value); });
    result.insert(result.end(), left.begin(), left.end());
  }
  return result;
}

struct Model {
  struct Rule {
    Values values;
    int written_at;
  };
  struct Scope {
    Values labels;
    std::map<int, Rule> rules;
  };

  std::vector<Scope> scopes{1};

  [[nodiscard]] std::size_t innermost() const { return scopes.size() - 1; }

  [[nodiscard]] std::size_t labelled(int label) const {
    std::size_t scope = innermost();
    while (scope > 0 && !has(scopes[scope].labels, label)) --scope;
    return scope;
  }

  /// The scope whose definition of `key` is seen from `from`.
  [[nodiscard]] std::optional<std::size_t> holder(int key, std::size_t from) const {
    for (std::size_t scope = from + 1; scope-- > 0;) {
      if (scopes[scope].rules.contains(key)) return scope;
    }
    return std::nullopt;
  }

  [[nodiscard]] Values seen(int key, std::size_t from) const {
    const std::optional<std::size_t> scope = holder(key, from);
    return scope ? scopes[*scope].rules.at(key).values : Values();
  }

  [[nodiscard]] bool wrote(int key, std::size_t scope, int since) const {
    return scopes[scope].rules.contains(key) && scopes[scope].rules.at(key).written_at > since;
  }
};

class Trial {
 public:
  Trial(Heap& heap, Budget& budget, unsigned seed)
      : heap_(heap), hasher_(heap, symbols_), store_(heap, budget, hasher_), random_(seed) {}

  void run_in_scope(int depth) {
    store_.begin_scope();
    model_.scopes.emplace_back();
    run(depth);
    ASSERT_TRUE(store_.end());
    model_.scopes.pop_back();
  }

  /// A scope that has a handle keeps its rules after it ends, and sees what is later written to the enclosing scopes.
  void revisit() {
    RuleStore::Frame* outer = store_.top();
    store_.begin_scope();
    model_.scopes.emplace_back();
    run(3);
    RuleStore::Frame* inner = store_.top();
    inner->handle = detail::integer(0);
    const Model::Scope kept = model_.scopes.back();
    ASSERT_TRUE(store_.end());
    model_.scopes.pop_back();
    run(3);
    store_.activate(inner);
    model_.scopes.push_back(kept);
    run(3);
    store_.activate(outer);
    model_.scopes.pop_back();
    check();
  }

 private:
  int pick(int count) { return static_cast<int>(random_() % static_cast<unsigned>(count)); }
  Merge pick_merge() { return pick(2) == 0 ? Merge::intersection : Merge::union_of_both; }

  /// A new string each time, so that equality is never that of addresses, and a leak shows in the heap.
  Term term(int value) { return {heap_, make_string(heap_, std::to_string(value))}; }

  static Values values_of(Word list) {
    Values values;
    for (const Word element : Elements(list)) values.push_back(std::stoi(std::string(bytes_of(element))));
    return values;
  }

  void run(int depth) {
    for (int steps = pick(7); steps > 0 && !testing::Test::HasFailure(); --steps) {
      switch (pick(depth > 0 ? 11 : 6)) {
        case 0: label(); break;
        case 1: remove(); break;
        case 6:
        case 7: run_in_scope(depth - 1); break;
        case 8: fork(depth - 1); break;
        case 9: round(depth - 1); break;
        case 10: attempt(depth - 1); break;
        default: define();
      }
      check();
    }
  }

  void label() {
    const int label = pick(label_count);
    store_.label(term(label).word());
    Values& labels = model_.scopes.back().labels;
    if (!has(labels, label)) labels.insert(labels.begin(), label);
  }

  void define() {
    const int key = pick(key_count);
    const Term content = term(key);
    const int label = pick(label_count);
    const bool is_labelled = pick(2) == 0;
    const RuleStore::Depth scope = is_labelled ? store_.labelled(term(label).word()) : store_.innermost();
    Model::Rule& rule = model_.scopes[is_labelled ? model_.labelled(label) : model_.innermost()].rules[key];
    rule.written_at = ++clock_;
    // Now and then a bag grows long enough for a merge to index it.
    const int count = pick(20) == 0 ? 12 : pick(3);
    if (count == 0 || pick(3) == 0) {
      store_.set({RuleKey::first_form, content.word()}, scope, empty_list);
      rule.values.clear();
    }
    for (int i = 0; i < count; ++i) {
      rule.values.insert(rule.values.begin(), pick(count > 2 ? 20 : 3));
      store_.add({RuleKey::first_form, content.word()}, scope, term(rule.values.front()).word());
    }
  }

  void remove() {
    const int key = pick(key_count);
    const int value = pick(3);
    store_.remove({RuleKey::first_form, term(key).word()}, term(value).word());
    const std::optional<std::size_t> scope = model_.holder(key, model_.innermost());
    if (!scope) return;
    Model::Rule& rule = model_.scopes[*scope].rules[key];
    if (!has(rule.values, value)) return;
    rule.values.erase(std::ranges::find(rule.values, value));
    rule.written_at = ++clock_;
  }

  void fork(int depth) {
    const Model before = model_;
    const int since = clock_;
    store_.begin_changes();
    run(depth);
    ASSERT_TRUE(store_.switch_branch());
    const Model left = std::exchange(model_, before);
    check();
    run(depth);
    if (pick(5) == 0) {
      ASSERT_TRUE(store_.end());
      model_ = before;
      return;
    }
    const Merge how = pick_merge();
    ASSERT_TRUE(store_.join(how));
    merge_with(left, since, how);
  }

  void round(int depth) {
    const Model before = model_;
    const int since = clock_;
    store_.begin_changes();
    run(depth);
    const Merge how = pick_merge();
    bool changed = false;
    ASSERT_TRUE(store_.end_round(how, changed));
    EXPECT_EQ(changed, merge_with(before, since, how));
  }

  void attempt(int depth) {
    const Model before = model_;
    store_.begin_changes();
    run(depth);
    const bool succeeds = pick(2) == 0;
    ASSERT_TRUE(succeeds ? store_.commit() : store_.end());
    if (!succeeds) model_ = before;
  }

  /// Returns whether the result differs from `left`.
  bool merge_with(const Model& left, int since, Merge how) {
    const Model right = std::exchange(model_, left);
    bool changed = false;
    for (std::size_t scope = 0; scope < left.scopes.size(); ++scope) {
      model_.scopes[scope].labels = merge(left.scopes[scope].labels, right.scopes[scope].labels, Merge::union_of_both);
      for (int key = 0; key < key_count; ++key) {
        if (!left.wrote(key, scope, since) && !right.wrote(key, scope, since)) continue;
        const Values values = merge(left.seen(key, scope), right.seen(key, scope), how);
        changed |= values != left.seen(key, scope);
        model_.scopes[scope].rules[key] = {values, ++clock_};
      }
    }
    return changed;
  }

  void check() {
    Values keys;
    for (int key = 0; key < key_count; ++key) {
      const Term content = term(key);
      const Word visible = store_.lookup({RuleKey::first_form, content.word()});
      ASSERT_EQ(visible != detail::no_term, model_.holder(key, model_.innermost()).has_value());
      if (visible == detail::no_term) continue;
      keys.push_back(key);
      ASSERT_EQ(values_of(visible), model_.seen(key, model_.innermost()));

      Values all;
      for (const Model::Scope& scope : model_.scopes) {
        const auto rule = scope.rules.find(key);
        if (rule != scope.rules.end()) all.insert(all.begin(), rule->second.values.begin(), rule->second.values.end());
      }
      ASSERT_EQ(values_of(Term(heap_, store_.lookup_all({RuleKey::first_form, content.word()})).word()), all);
    }

    Values stored_keys;
    for (const RuleKey key : store_.keys()) stored_keys.push_back(std::stoi(std::string(bytes_of(key.content))));
    std::ranges::sort(stored_keys);
    ASSERT_EQ(stored_keys, keys);

    std::vector<Values> labels;
    for (const Model::Scope& scope : model_.scopes) {
      if (!scope.labels.empty()) labels.insert(labels.begin(), scope.labels);
    }
    std::vector<Values> stored_labels;
    for (auto found = store_.labels_outside(~0U); found; found = store_.labels_outside(found->scope)) {
      stored_labels.push_back(values_of(found->list));
    }
    ASSERT_EQ(stored_labels, labels);
  }

  Heap& heap_;
  SymbolTable symbols_;
  Hasher hasher_;
  RuleStore store_;
  Model model_;
  std::mt19937 random_;
  int clock_ = 0;
};

class RuleStoreTest : public testing::Test {
 protected:
  detail::Cells cells{};
  Budget budget{std::size_t{1} << 30};
  Heap heap{cells, budget};
};

TEST_F(RuleStoreTest, AgreesWithAListOfScopes) {
  for (unsigned seed = 0; seed < test::rounds(1000) && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    {
      Trial trial(heap, budget, seed);
      trial.run_in_scope(5);
      trial.revisit();
    }
    EXPECT_EQ(heap.live_nodes(), 0U);
  }
}

TEST_F(RuleStoreTest, ReleasesTermsWhenTheirScopeEnds) {
  const SymbolTable symbols;
  Hasher hasher(heap, symbols);
  RuleStore store(heap, budget, hasher);
  store.begin_scope();
  {
    const Term text(heap, make_string(heap, "x"));
    const RuleKey key{RuleKey::first_form, text.word()};
    store.label(text.word());
    store.begin_changes();
    store.add(key, store.innermost(), text.word());
    store.depend(key, store.innermost(), text.word(), store.innermost(), text.word());
    ASSERT_TRUE(store.switch_branch());
    store.declare(text.word());
    ASSERT_TRUE(store.join(Merge::union_of_both));
  }
  EXPECT_GT(heap.live_nodes(), 0U);
  ASSERT_TRUE(store.end());
  EXPECT_EQ(heap.live_nodes(), 0U);
}

}  // namespace
}  // namespace pleach::internal::primitives
