// Callbacks, positions, memos, cloning and names.
#pragma once

#include <gtest/gtest.h>

#include "../expressions.hpp"

namespace expressions::rewriters {

TEST(Callbacks, SeeRuleResultsAndRebuiltNodes) {
  std::string heard;
  const auto note = [&](const E& old, const E& fresh) { heard += show(old, 4) + ">" + show(fresh, 4) + " "; };
  const auto note_list = [&](const std::vector<E>&, const std::vector<E>&) { heard += "list "; };
  const S pass = everywherebu(fold);
  const E term = call({add(add(num(1), num(2)), num(3))});
  EXPECT_EQ(outcome(with_callback(note_list, with_callback(note, pass)), term), "Call(\"f\", [Num(6)])");
  EXPECT_EQ(heard, "Add(...>Num(... Add(...>Add(... Add(...>Num(... Call...>Call... ");

  heard.clear();
  EXPECT_EQ(outcome(pass, term), "Call(\"f\", [Num(6)])");
  EXPECT_EQ(outcome(with_callback(note, S(query([](const E&) {}))), term), "unchanged");
  EXPECT_EQ(outcome(with_callback(note, S(dispatch(fail))), term), "failed");
  EXPECT_EQ(heard, "");
  EXPECT_EQ(outcome(with_callback(note, S(dispatch(id))), term), "unchanged");
  EXPECT_EQ(heard, "Call...>Call... ");
}

TEST(Callbacks, MayReplaceTheResult) {
  const auto again = [](const E&, const E& fresh) { return rewrite(inc, fresh); };
  EXPECT_EQ(outcome(with_callback(again, inc), num(1)), "Num(3)");
  EXPECT_EQ(outcome(with_callback([](const E& old, const E&) { return old; }, inc), num(1)), "unchanged");
}

TEST(Positions, PassToNewNodesThatHaveNone) {
  const E x = var("x"), kept = add(x, num(0)), folded = add(num(1), num(2)), root = call({kept, folded});
  Positions<int> lines;
  lines.set(root, 1), lines.set(kept, 2), lines.set(x, 3), lines.set(folded, 4);
  const E result = rewrite(positioned(lines, innermost(fold | unit)), root);
  EXPECT_EQ(lines.get(result), 1);
  EXPECT_EQ(lines.get(as<Call>(result)->args[0]), 3);
  EXPECT_EQ(lines.get(as<Call>(result)->args[1]), 4);
  EXPECT_EQ(lines.get(rewrite(fold, folded)), std::nullopt);
  const E cloned = rewrite(positioned(lines, rule([](const E& e) { return deepclone(e); })), kept);
  EXPECT_EQ(lines.get(as<Add>(cloned)->l), 3);
}

TEST(Memos, KeyOnEquality) {
  int runs = 0;
  const auto counted = memo(S(query([&](const E&) { ++runs; }) >> fold));
  for (int i = 0; i < 2; ++i) {
    EXPECT_EQ(outcome(counted, add(num(1), num(2))), "Num(3)");
    EXPECT_EQ(outcome(counted, add(num(1), var("x"))), "failed");
  }
  EXPECT_EQ(runs, 2);
  const auto inverse = memo(rule([](double d) { return 1 / d; }));
  EXPECT_EQ(outcome(inverse, 1e-320) + outcome(inverse, -1e-320), "inf-inf");
}

TEST(Memos, KeyOnIdentityAndKeepSharing) {
  E tower = num(0);
  for (int i = 0; i < 100; ++i) tower = add(tower, tower);
  int runs = 0;
  const auto pass = memoised(everywherebu(rule([&](const Num&) { return Num{++runs}; })));
  EXPECT_FALSE(pass.has_been_computed_at(tower));
  const E result = rewrite(pass, tower);
  EXPECT_EQ(as<Add>(result)->l, as<Add>(result)->r);
  EXPECT_EQ(rewrite(pass, tower), result);
  EXPECT_TRUE(pass.has_been_computed_at(as<Add>(tower)->l));
  EXPECT_EQ(runs, 1);
  EXPECT_EQ(show(rewrite(pass, add(num(0), num(0)))), "Add(Num(2), Num(3))");
  pass.reset();
  EXPECT_FALSE(pass.has_been_computed_at(tower));
  EXPECT_EQ(outcome(memoised(innermost(fold)), tower), "Num(0)");
  EXPECT_EQ(outcome(memoised(rec([](auto self) { return one(self); })), tower), "failed");
}

TEST(Cloning, CopiesAllOrOnlyRepeats) {
  const E x = var("x"), tree = add(x, num(1)), shared = add(tree, tree);
  const auto addresses = collects([](const E& e) { return e.get(); });
  EXPECT_EQ(addresses(call({shared, deepclone(shared)})).size(), 1 + 4 + 7);
  EXPECT_EQ(addresses(call({shared, lazyclone(shared)})).size(), 1 + 4 + 4);
  EXPECT_EQ(addresses(call({shared, copy(shared)})).size(), 1 + 4 + 1);
  EXPECT_TRUE(equal_terms(lazyclone(shared), shared) && equal_terms(deepclone(shared), shared));
  EXPECT_EQ(lazyclone(tree), tree);
  EXPECT_EQ(show(dup(tree, num(2), x)), "Add(Num(2), Var(\"x\"))");
  EXPECT_THROW(static_cast<void>(dup(x, x, x)), std::invalid_argument);
}

namespace names {
using nominal::Name;
struct Lambda;
using L = std::shared_ptr<const Lambda>;
struct Use {
  Name name;
};
struct Apply {
  L f, x;
};
struct Abstract {
  nominal::Bind<L> bind;
};
struct Lambda : std::variant<Use, Apply, Abstract> {
  using variant::variant;
};

const Name a{"a"}, b{"b"}, c{"c"};
L use(const Name& name) { return make<L>(Use{name}); }
L app(L f, L x) { return make<L>(Apply{std::move(f), std::move(x)}); }
L fn(const Name& name, L body) { return make<L>(Abstract{{name, std::move(body)}}); }

TEST(Names, AreFreeOrBound) {
  const L term = app(fn(a, app(use(a), use(b))), use(c));
  EXPECT_EQ(nominal::fv(term), (std::set{b, c}));
  EXPECT_TRUE(fresh(a, term));
  EXPECT_FALSE(fresh(b, term));
  EXPECT_EQ(show(swap(a, b, term)), "Apply(Abstract(Bind(b, Apply(Use(b), Use(a)))), Use(c))");
  EXPECT_EQ(*nominal::has_var(use(a)), a);
  EXPECT_EQ(nominal::has_var(term), nullptr);
  EXPECT_NE(gen_name(a), gen_name(a));
  const auto [name, body] = binding(nominal::Bind<L>{a, use(a)});
  EXPECT_TRUE(name != a && as<Use>(body)->name == name);
}

TEST(Names, OfBindersDoNotMatter) {
  EXPECT_TRUE(nominal::alphaequiv(fn(a, fn(b, use(a))), fn(b, fn(a, use(b)))));
  EXPECT_FALSE(nominal::alphaequiv(fn(a, fn(b, use(a))), fn(a, fn(a, use(a)))));
  EXPECT_FALSE(nominal::alphaequiv(fn(a, use(b)), fn(b, use(b))));
  EXPECT_FALSE(nominal::alphaequiv(use(a), use(b)));
}

TEST(Names, AreNotCaptured) {
  const L term = fn(b, app(use(a), use(b)));
  EXPECT_TRUE(nominal::alphaequiv(subst(a, use(b), term), fn(c, app(use(b), use(c)))));
  EXPECT_EQ(show(subst(a, use(c), term)), "Abstract(Bind(b, Apply(Use(c), Use(b))))");
  EXPECT_EQ(subst(b, use(c), term), term);
}
}  // namespace names

}  // namespace expressions::rewriters
