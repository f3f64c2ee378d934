// Each combinator where it succeeds, and where it fails or has nothing to do.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <sstream>

#include "../expressions.hpp"

namespace expressions::combinators {

// A function, because hundreds of calls compile much faster than hundreds of assertion macros.
inline void expect_at(int line, const std::string& found, std::string_view expected) {
  EXPECT_EQ(found, expected) << "at line " << line;
}
#define EXPECT_OUTCOME(strategy, subject, text) expect_at(__LINE__, outcome(strategy, subject), text)

const S yes = id;
const S no = fail;
const S next = inc;
const S sum = fold;
const S below3 = rule([](const Num& number) { return number.n < 3; });
const S is3 = term(Num{3});
const S is_num = query([](const Num&) {});
const S up_to_3 = below3 >> next;
const S swap_sides = rule([](const Add& a) { return Add{a.r, a.l}; });

const E x = var("x");
const E three = add(num(1), num(2));
const E mixed = add(three, add(x, num(4)));

/// Succeeds on every expression, noting the start of it.
struct Trail {
  std::string text;
  S note = query(
      [this](const E& e) { text += as<Num>(e) != nullptr ? std::to_string(as<Num>(e)->n) : show(e).substr(0, 1); });
  std::string take() { return std::exchange(text, ""); }
};

TEST(Make, Basics) {
  EXPECT_OUTCOME(id, x, "unchanged");
  EXPECT_OUTCOME(fail, x, "failed");
  EXPECT_OUTCOME(build(Num{7}), x, "Num(7)");
  EXPECT_OUTCOME(build(x), x, "unchanged");
  EXPECT_OUTCOME(build(x), 1, "failed");
  EXPECT_OUTCOME(build("y"), std::string("x"), "\"y\"");
  EXPECT_OUTCOME(option(std::optional(x)), three, "Var(\"x\")");
  EXPECT_OUTCOME(option(std::optional<E>()), three, "failed");
  EXPECT_OUTCOME(term(three), add(num(1), num(2)), "unchanged");
  EXPECT_OUTCOME(term(three), add(num(1), num(3)), "failed");
  EXPECT_EQ(show(rewrite(sum, three)), "Num(3)");
  EXPECT_EQ(rewrite(sum, mixed), mixed);
}

TEST(Make, RulesByResultType) {
  EXPECT_OUTCOME(next, num(1), "Num(2)");
  EXPECT_OUTCOME(next, x, "failed");
  EXPECT_OUTCOME(sum, mixed, "failed");
  EXPECT_OUTCOME(below3, num(2), "unchanged");
  EXPECT_OUTCOME(below3, num(3), "failed");
  EXPECT_OUTCOME(rule([](const Add& a) -> const E& { return a.r; }), three, "Num(2)");
  EXPECT_OUTCOME(rule([](bool b) { return !b; }), true, "false");
  const auto either = rule([](const Num&) { return Var{"n"}; }, [](const Var&) { return Num{0}; });
  EXPECT_OUTCOME(either, x, "Num(0)");
  EXPECT_OUTCOME(either, three, "failed");
}

TEST(Make, TheOtherLifters) {
  const auto twice = rulef([](const std::integral auto& n) { return n * 2; });
  EXPECT_OUTCOME(twice, 4L, "8");
  EXPECT_OUTCOME(twice, x, "failed");
  const auto fill = rulefs([](const Add& a) { return all(build(a.l)); });
  EXPECT_OUTCOME(fill, three, "Add(Num(1), Num(1))");
  EXPECT_OUTCOME(fill, x, "failed");
  const auto halve = strategy([](int n) { return n % 2 == 0 ? std::optional(n / 2) : std::nullopt; });
  EXPECT_OUTCOME(halve, 4, "2");
  EXPECT_OUTCOME(halve, 3, "failed");
  EXPECT_OUTCOME(strategyf([](const auto&) { return unchanged; }), x, "unchanged");
  EXPECT_OUTCOME(strategyf([](const auto&) { return failed; }), x, "failed");

  std::set<std::string> names;
  const auto note = [&](const Var& v) { return names.insert(v.name); };
  EXPECT_OUTCOME(query(note), x, "unchanged");
  EXPECT_OUTCOME(query(note), three, "failed");
  EXPECT_OUTCOME(queryf(note), three, "unchanged");
  EXPECT_EQ(names, std::set<std::string>{"x"});
}

TEST(Make, Logging) {
  std::ostringstream out;
  EXPECT_OUTCOME(debug("at ", out), x, "unchanged");
  EXPECT_OUTCOME(log(next, "next ", out), num(1), "Num(2)");
  EXPECT_OUTCOME(log(next, "next ", out), x, "failed");
  EXPECT_OUTCOME(logfail(next, "no ", out), num(1), "Num(2)");
  EXPECT_OUTCOME(logfail(next, "no ", out), x, "failed");
  EXPECT_EQ(out.str(),
            "at Var(\"x\")\nnext Num(1) succeeded with Num(2)\nnext Var(\"x\") failed\nno Var(\"x\") failed\n");
  testing::internal::CaptureStderr();
  EXPECT_OUTCOME(debug("at "), 1, "unchanged");
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "at 1\n");
}

template <class P>
concept Adds = requires(P p) {
  p + p;
};

TEST(Control, Operators) {
  EXPECT_OUTCOME(sum >> next, three, "Num(4)");
  EXPECT_OUTCOME(sum >> yes, three, "Num(3)");
  EXPECT_OUTCOME(next >> sum, three, "failed");
  EXPECT_OUTCOME(sum >> sum, three, "failed");
  EXPECT_OUTCOME(next | sum, three, "Num(3)");
  EXPECT_OUTCOME(yes | sum, three, "unchanged");
  EXPECT_OUTCOME(next | sum, x, "failed");
  EXPECT_OUTCOME(yes | sum >> next, three, "unchanged");
  EXPECT_OUTCOME(cond(sum, next, no), three, "Num(4)");
  EXPECT_OUTCOME(cond(next, no, sum), three, "Num(3)");
  EXPECT_OUTCOME(cond(sum, no, yes), three, "failed");
  static_assert(!Adds<S> && Adds<int>);
}

TEST(Control, Tests) {
  EXPECT_OUTCOME(attempt(sum), three, "Num(3)");
  EXPECT_OUTCOME(attempt(sum), x, "unchanged");
  EXPECT_OUTCOME(not_(sum), x, "unchanged");
  EXPECT_OUTCOME(not_(sum), three, "failed");
  EXPECT_OUTCOME(where(sum), three, "unchanged");
  EXPECT_OUTCOME(where(sum), x, "failed");
  EXPECT_OUTCOME(test(sum), three, "unchanged");
  EXPECT_OUTCOME(test(sum), x, "failed");
  EXPECT_OUTCOME(ior(sum, next), three, "Num(4)");
  EXPECT_OUTCOME(ior(next, sum), three, "Num(3)");
  EXPECT_OUTCOME(ior(sum, no), three, "Num(3)");
  EXPECT_OUTCOME(ior(sum, next), x, "failed");
}

TEST(Control, BothSidesAndCleanUpsAlwaysRun) {
  Trail trail;
  EXPECT_OUTCOME(and_(sum, trail.note), three, "unchanged");
  EXPECT_OUTCOME(and_(no, trail.note), three, "failed");
  EXPECT_OUTCOME(and_(sum, no), three, "failed");
  EXPECT_OUTCOME(or_(sum, trail.note), three, "unchanged");
  EXPECT_OUTCOME(or_(no, sum), three, "unchanged");
  EXPECT_OUTCOME(or_(no, no), three, "failed");
  EXPECT_EQ(trail.take(), "AAA");
  EXPECT_OUTCOME(restore(sum, trail.note), three, "Num(3)");
  EXPECT_OUTCOME(restore(sum, trail.note), x, "failed");
  EXPECT_EQ(trail.take(), "V");
  EXPECT_OUTCOME(restorealways(sum, next), three, "Num(4)");
  EXPECT_OUTCOME(restorealways(sum, trail.note), x, "failed");
  EXPECT_OUTCOME(lastly(sum, next), three, "Num(3)");
  EXPECT_OUTCOME(lastly(sum, trail.note), x, "failed");
  EXPECT_EQ(trail.take(), "VV");
}

TEST(Level, AllOneSome) {
  EXPECT_OUTCOME(all(next), three, "Add(Num(2), Num(3))");
  EXPECT_OUTCOME(all(next), add(num(1), x), "failed");
  EXPECT_OUTCOME(all(no), 1, "unchanged");
  EXPECT_OUTCOME(all(no), num(1), "failed");
  EXPECT_OUTCOME(one(next), three, "Add(Num(2), Num(2))");
  EXPECT_OUTCOME(one(next), add(x, num(1)), "Add(Var(\"x\"), Num(2))");
  EXPECT_OUTCOME(one(next), mixed, "failed");
  EXPECT_OUTCOME(one(yes), 1, "failed");
  EXPECT_OUTCOME(some(sum), mixed, "Add(Num(3), Add(Var(\"x\"), Num(4)))");
  EXPECT_OUTCOME(some(next), three, "Add(Num(2), Num(3))");
  EXPECT_OUTCOME(some(next), mixed, "failed");

  const std::vector<E> list{x, num(1), num(2)};
  EXPECT_OUTCOME(all(next), list, "failed");
  EXPECT_OUTCOME(one(next), list, "[Var(\"x\"), Num(2), Num(2)]");
  EXPECT_OUTCOME(some(next), list, "[Var(\"x\"), Num(2), Num(3)]");
  EXPECT_OUTCOME(some(yes), std::vector<E>{}, "failed");
}

TEST(Level, ChildMapCongruence) {
  EXPECT_OUTCOME(child(2, next), three, "Add(Num(1), Num(3))");
  EXPECT_OUTCOME(child(0, yes), three, "failed");
  EXPECT_OUTCOME(child(3, yes), three, "failed");
  EXPECT_OUTCOME(child(1, next), mixed, "failed");
  const std::vector<E> list{num(1), num(2)};
  EXPECT_OUTCOME(child(1, next), list, "[Num(2), Num(2)]");
  EXPECT_OUTCOME(map(next), list, "[Num(2), Num(3)]");
  EXPECT_OUTCOME(map(sum), list, "failed");
  EXPECT_OUTCOME(map(next), three, "failed");
  EXPECT_OUTCOME(congruence<Add>(yes, next), three, "Add(Num(1), Num(3))");
  EXPECT_OUTCOME(congruence<Add>(yes, yes), three, "unchanged");
  EXPECT_OUTCOME(congruence<Add>(next, no), three, "failed");
  EXPECT_OUTCOME(congruence<Add>(yes, yes), call({}), "failed");
  EXPECT_OUTCOME(congruence<Call>(build("g"), map(next)), call(list), "Call(\"g\", [Num(2), Num(3)])");
  EXPECT_OUTCOME(congruence(next, yes), three, "Add(Num(2), Num(2))");
  EXPECT_OUTCOME(congruence(yes, next), list, "[Num(1), Num(3)]");
  EXPECT_OUTCOME(congruence(yes, next), num(1), "failed");
  EXPECT_OUTCOME(congruence(yes, next), 1, "failed");
}

TEST(Level, OnlyThePathToAChangeIsRebuilt) {
  const E result = rewrite(everywherebu(fold), mixed);
  EXPECT_EQ(as<Add>(result)->r, as<Add>(mixed)->r);
  EXPECT_OUTCOME(all(rule([](int n) { return n; })), num(1), "unchanged");
  EXPECT_OUTCOME(all(S(rule([](const E& e) { return e; }))), three, "unchanged");
  EXPECT_OUTCOME(all(S(rule([](const Num& n) { return n; }))), three, "Add(Num(1), Num(2))");
  EXPECT_OUTCOME(build(0.0), 0.0, "unchanged");
  EXPECT_OUTCOME(build(-0.0), 0.0, "-0");
  EXPECT_OUTCOME(build(std::pair(x, 1)), std::pair(x, 1), "unchanged");
  EXPECT_OUTCOME(S(build(three)) >> S(build(x)), x, "unchanged");
}

TEST(Loops, Repeat) {
  EXPECT_OUTCOME(repeat(up_to_3), num(0), "Num(3)");
  EXPECT_OUTCOME(repeat(up_to_3), x, "unchanged");
  EXPECT_OUTCOME(repeat(up_to_3, next), num(0), "Num(4)");
  EXPECT_OUTCOME(repeat(up_to_3, below3), num(0), "Num(2)");
  EXPECT_OUTCOME(repeat(up_to_3, no), num(0), "failed");
  EXPECT_OUTCOME(repeat(up_to_3, 2), num(0), "Num(2)");
  EXPECT_OUTCOME(repeat(no, 0), num(0), "unchanged");
  EXPECT_OUTCOME(repeat(up_to_3, 4), num(0), "failed");
  EXPECT_OUTCOME(repeat1(up_to_3), num(0), "Num(3)");
  EXPECT_OUTCOME(repeat1(up_to_3), num(3), "failed");
  EXPECT_OUTCOME(repeat1(up_to_3, next), num(0), "Num(4)");
  EXPECT_OUTCOME(repeat1(up_to_3, next), num(3), "failed");
  EXPECT_OUTCOME(repeatuntil(next, is3), num(0), "Num(3)");
  EXPECT_OUTCOME(repeatuntil(up_to_3, is3), num(3), "failed");
}

TEST(Loops, Loop) {
  EXPECT_OUTCOME(loop(below3, next), num(0), "Num(3)");
  EXPECT_OUTCOME(loop(next, no), num(0), "unchanged");
  EXPECT_OUTCOME(loopnot(is3, next), num(0), "Num(3)");
  EXPECT_OUTCOME(loopnot(no, up_to_3), num(0), "failed");
  EXPECT_OUTCOME(doloop(next, below3), num(7), "Num(8)");
  EXPECT_OUTCOME(doloop(next, below3), num(0), "Num(3)");
  EXPECT_OUTCOME(doloop(next, below3), x, "failed");
  EXPECT_OUTCOME(loopiter(S(build(Num{0})), is3, next), x, "Num(3)");
  EXPECT_OUTCOME(loopiter(yes, is3, next), x, "failed");
  const auto digit = [](int i) { return rule([i](int n) { return n * 10 + i; }); };
  EXPECT_OUTCOME(loopiter(digit, 1, 3), 9, "9123");
  EXPECT_OUTCOME(loopiter(digit, 1, 0), 9, "unchanged");
  EXPECT_OUTCOME(loopiter(digit, 1, 3), x, "failed");
}

// An S fails on numbers and strings. This extends one to succeed on them, as the traversals below require.
const auto total = [](const S& s) {
  return AnyStrategy<E, int, std::string, std::vector<E>>(s | not_(query([](const E&) {})));
};

TEST(Traversals, Orders) {
  Trail trail;
  const auto note = total(trail.note);
  EXPECT_OUTCOME(topdown(note), mixed, "unchanged");
  EXPECT_EQ(trail.take(), "AA12AV4");
  EXPECT_OUTCOME(bottomup(note), mixed, "unchanged");
  EXPECT_EQ(trail.take(), "12AV4AA");
  EXPECT_OUTCOME(downup(note), three, "unchanged");
  EXPECT_EQ(trail.take(), "A1122A");
  EXPECT_OUTCOME(downup(note, total(attempt(next))), three, "Add(Num(2), Num(3))");
  EXPECT_EQ(trail.take(), "A12");
  EXPECT_OUTCOME(breadthfirst(note), mixed, "unchanged");
  EXPECT_EQ(trail.take(), "AA12V4");

  const auto not_x = total(not_(term(x)));
  EXPECT_OUTCOME(topdown(not_x), mixed, "failed");
  EXPECT_OUTCOME(bottomup(not_x), mixed, "failed");
  EXPECT_OUTCOME(downup(not_x), mixed, "failed");
  EXPECT_OUTCOME(downup(note, not_x), mixed, "failed");
  EXPECT_OUTCOME(breadthfirst(not_x), mixed, "failed");
  EXPECT_OUTCOME(breadthfirst(not_x), x, "unchanged");
}

TEST(Traversals, Stops) {
  Trail trail;
  const auto note = total(trail.note);
  const auto never = total(no);
  const auto at_three = [](const auto& /*traversal*/) { return term(three); };
  EXPECT_OUTCOME(topdownS(note, at_three), mixed, "unchanged");
  EXPECT_EQ(trail.take(), "AAAV4");
  EXPECT_OUTCOME(topdownS(note, dontstop), mixed, "unchanged");
  EXPECT_EQ(trail.take(), "AA12AV4");
  EXPECT_OUTCOME(bottomupS(note, at_three), mixed, "unchanged");
  EXPECT_EQ(trail.take(), "AV4AA");
  EXPECT_OUTCOME(downupS(note, at_three), mixed, "unchanged");
  EXPECT_EQ(trail.take(), "AAAAVV44AA");
  EXPECT_OUTCOME(downupS(total(yes), note, at_three), mixed, "unchanged");
  EXPECT_EQ(trail.take(), "AV4AA");
  EXPECT_OUTCOME(topdownS(never, at_three), mixed, "failed");
  EXPECT_OUTCOME(bottomupS(never, at_three), mixed, "failed");
  EXPECT_OUTCOME(downupS(never, at_three), mixed, "failed");
  EXPECT_OUTCOME(downupS(note, never, at_three), mixed, "failed");
}

TEST(Traversals, Everywhere) {
  const E six = add(three, num(3));
  EXPECT_OUTCOME(everywherebu(sum), six, "Num(6)");
  EXPECT_OUTCOME(everywheretd(sum), six, "Add(Num(3), Num(3))");
  EXPECT_OUTCOME(everywhere(S(next | S(term(x) >> build(three)))), x, "Add(Num(2), Num(3))");
  EXPECT_OUTCOME(everywherebu(no), six, "unchanged");
  EXPECT_OUTCOME(everywheretd(no), six, "unchanged");
  EXPECT_OUTCOME(manybu(sum), six, "Num(6)");
  EXPECT_OUTCOME(manytd(sum), six, "Add(Num(3), Num(3))");
  EXPECT_OUTCOME(manybu(sum), x, "failed");
  EXPECT_OUTCOME(manytd(sum), x, "failed");
}

TEST(Traversals, Partial) {
  const E both = add(three, add(num(3), num(4)));
  EXPECT_OUTCOME(oncetd(swap_sides), both, "Add(Add(Num(3), Num(4)), Add(Num(1), Num(2)))");
  EXPECT_OUTCOME(oncebu(swap_sides), both, "Add(Add(Num(2), Num(1)), Add(Num(3), Num(4)))");
  EXPECT_OUTCOME(sometd(sum), both, "Add(Num(3), Num(7))");
  EXPECT_OUTCOME(somebu(swap_sides), both, "Add(Add(Num(2), Num(1)), Add(Num(4), Num(3)))");
  EXPECT_OUTCOME(somedownup(next), three, "Add(Num(3), Num(4))");
  EXPECT_OUTCOME(alltd(sum), both, "Add(Num(3), Num(7))");
  EXPECT_OUTCOME(alltdfold(next, sum), three, "Num(5)");
  EXPECT_OUTCOME(alldownup2(is_num, S(next | sum)), three, "Num(5)");
  EXPECT_OUTCOME(leaves(next, below3), both, "Add(Add(Num(2), Num(3)), Add(Num(3), Num(4)))");
  const auto past_three = [](const auto& /*traversal*/) { return term(three); };
  EXPECT_OUTCOME(leaves(next, is_num, past_three), both, "Add(Add(Num(1), Num(2)), Add(Num(4), Num(5)))");

  EXPECT_OUTCOME(oncetd(sum), x, "failed");
  EXPECT_OUTCOME(oncebu(sum), x, "failed");
  EXPECT_OUTCOME(sometd(sum), x, "failed");
  EXPECT_OUTCOME(somebu(sum), x, "failed");
  EXPECT_OUTCOME(alltdfold(next, no), three, "failed");
  EXPECT_OUTCOME(alldownup2(next, no), three, "failed");
  EXPECT_OUTCOME(somedownup(no), both, "unchanged");
  EXPECT_OUTCOME(alltd(no), both, "unchanged");
  EXPECT_OUTCOME(allbu(next), both, "unchanged");
  EXPECT_OUTCOME(leaves(next, no), both, "unchanged");
  EXPECT_OUTCOME(leaves(no, is_num, past_three), both, "unchanged");
}

TEST(Traversals, Normalisers) {
  const S drop = rule([](const Call& c) { return Num{static_cast<int>(c.args.size())}; });
  int folds = 0;
  const S rules = drop | S(sum >> query([&](const E&) { ++folds; }));
  const E term = add(call({three}), three);
  for (const auto& [normalise, expected] : std::vector<std::pair<S, int>>{
           {innermost(rules), 3}, {innermost2(rules), 3}, {reduce(rules), 3}, {outermost(rules), 2}}) {
    folds = 0;
    EXPECT_OUTCOME(normalise, term, "Num(4)");
    EXPECT_EQ(folds, expected);
    EXPECT_OUTCOME(normalise, x, "unchanged");
  }
}

TEST(Traversals, Rec) {
  const auto leftmost = rec([](auto self) { return next | congruence<Add>(self, id); });
  EXPECT_OUTCOME(leftmost, add(three, x), "Add(Add(Num(2), Num(2)), Var(\"x\"))");
  EXPECT_OUTCOME(leftmost, add(x, three), "failed");
}

TEST(Folds, Collect) {
  const auto value = [](const Num& number) { return number.n; };
  const E term = call({num(4), mixed});
  EXPECT_EQ(collect(value)(term), (std::vector{4, 1, 2, 4}));
  EXPECT_EQ(collectl(value)(term), (std::list{4, 1, 2, 4}));
  EXPECT_EQ(collects(value)(term), (std::set{1, 2, 4}));
  EXPECT_EQ(collect(value)(x), std::vector<int>{});
  EXPECT_EQ(collect([](int n) { return n > 2 ? std::optional(n) : std::nullopt; })(term), (std::vector{4, 4}));
  EXPECT_EQ(collectall([](int n) { return std::vector{n, -n}; })(three), (std::vector{1, -1, 2, -2}));
  EXPECT_EQ(count([](const Add&) { return true; })(term), 3);
  EXPECT_EQ(count(value)(x), 0);
  EXPECT_EQ(everything(
                9, [](int digits, int n) { return digits * 10 + n; }, value)(term),
            94124);
  const auto height = para<int>([](const auto& /*term*/, const std::vector<int>& below) {
    return below.empty() ? 0 : 1 + std::ranges::max(below);
  });
  EXPECT_EQ(height(mixed), 3);
  EXPECT_EQ(arity(three), 2);
}

TEST(Folds, Tests) {
  EXPECT_OUTCOME(isleaf, 1, "unchanged");
  EXPECT_OUTCOME(isleaf, num(1), "failed");
  EXPECT_OUTCOME(isinnernode, num(1), "unchanged");
  EXPECT_OUTCOME(isinnernode, 1, "failed");
  const std::pair alike(three, add(num(1), num(2)));
  const std::pair within(num(4), mixed);
  const std::pair around(mixed, num(4));
  const auto verdicts = [&](const auto& s) {
    return std::string{outcome(s, alike)[0], outcome(s, within)[0], outcome(s, around)[0], outcome(s, x)[0]};
  };
  EXPECT_EQ(verdicts(eq), "ufff");
  EXPECT_EQ(verdicts(equal), "ufff");
  EXPECT_EQ(verdicts(issubterm), "uuff");
  EXPECT_EQ(verdicts(ispropersubterm), "fuff");
  EXPECT_EQ(verdicts(issuperterm), "ufuf");
  EXPECT_EQ(verdicts(ispropersuperterm), "ffuf");
  EXPECT_OUTCOME(issubterm, std::pair(4, mixed), "unchanged");
  using Subject = std::variant<E, std::pair<E, E>>;
  EXPECT_OUTCOME(issubterm, Subject(within), show(mixed));
  EXPECT_OUTCOME(issuperterm, Subject(around), show(mixed));
}

}  // namespace expressions::combinators
