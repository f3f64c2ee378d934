// The verifier accepts what the passes make, and rejects it once it has been corrupted.
#include "ir/verify/verify.hpp"

#include <gtest/gtest.h>

#include <set>

#include "ir/text/text.hpp"
#include "ir_support.hpp"

namespace pleach::internal {
namespace {

using ir::Exit;
using ir::Instruction;
using ir::Op;

/// The verifier's report, or an empty string if it accepts the module.
std::string report_on(const ir::Module& module) {
  try {
    ir::verify(module, "test");
    return "";
  } catch (const std::logic_error& failure) {
    return failure.what();
  }
}

testing::AssertionResult is_rejected(const ir::Module& module, std::string_view problem) {
  const std::string report = report_on(module);
  if (report.substr(0, report.find('\n')).find(problem) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << (report.empty() ? "accepted:\n" + ir::to_text(module) : report);
}

template <typename Predicate>
ir::Block& first_block(ir::Module& module, const Predicate& is_wanted) {
  for (ir::Function& function : module.functions) {
    const auto found = std::ranges::find_if(function.blocks, is_wanted);
    if (found != function.blocks.end()) return *found;
  }
  throw std::runtime_error("no such block in\n" + ir::to_text(module));
}

Exit& first(ir::Module& module, Exit::Kind kind) {
  return first_block(module, [&](const ir::Block& block) { return block.exit.kind == kind; }).exit;
}

std::vector<Instruction>& instructions_with(ir::Module& module, Op op) {
  const auto has_it = [&](const ir::Block& block) {
    return std::ranges::count(block.instructions, op, &Instruction::op) > 0;
  };
  return first_block(module, has_it).instructions;
}

Instruction& first(ir::Module& module, Op op) {
  return *std::ranges::find(instructions_with(module, op), op, &Instruction::op);
}

const test::Compiler sorting = test::tram(R"(
  less(z, s(Y)) = yes;  less(X, z) = no;  less(s(X), s(Y)) = less(X, Y);
  insert(X, nil) = cons(X, nil);
  insert(X, cons(H, T)) = cons(X, cons(H, T)) if less(X, H) = yes;
  insert(X, cons(H, T)) = cons(H, insert(X, T));
  sort(nil) = nil;  sort(cons(H, T)) = insert(H, sort(T));
  heads(cons(pair(X, Y), T)) = cons(X, cons(X, heads(T)));  heads(L) = nil;
  tree(z, X) = X;  tree(s(N), X) = node(tree(N, X), tree(N, leaf));
  same(X, X) = yes;  same(X, Y) = pair(Y, same(X, X));)");

const test::Compiler traversals = test::strategies(R"(
  signature constructors Add : T * T -> T  Neg : T -> T  Zero : T
  strategies
    main = ?t; up(Simplify <+ id); where(find(?Neg(y)) <+ !Zero() => y); grow(!(<id>, y, t)); Add(Simplify, id)
    up(s) = all(up(s)); s
    find(s) = s <+ one(find(s))
    grow(s) = s <+ some(grow(s; s))
  rules
    Simplify : Add(Zero(), x) -> x
    Simplify : Add(x, x) -> Neg(x)
    Simplify : Neg(Add(x, y)) -> Add(Neg(y), Neg(x)) where <Simplify> x)");

/// Applies `corrupt(instructions, index)` to each reference-counting instruction of several programs in turn, and
/// expects each result to be rejected.
template <typename Corrupt>
void corrupt_each_count(const Corrupt& corrupt) {
  std::set<Op> seen;
  for (const test::Compiler& compiler : {sorting, traversals}) {
    for (const ir::Passes passes : {ir::Passes(), test::without(ir::Pass::borrowing, ir::Pass::specialisation)}) {
      const ir::Module whole = compiler(passes);
      ASSERT_EQ(report_on(whole), "");
      ir::Module module = whole;
      for (const ir::FunctionId id : module.functions.ids()) {
        for (const ir::BlockId block : module.functions[id].blocks.ids()) {
          const std::vector<Instruction>& original = whole.functions[id].blocks[block].instructions;
          std::vector<Instruction>& instructions = module.functions[id].blocks[block].instructions;
          for (std::size_t at = 0; at < original.size(); ++at) {
            if (original[at].op < Op::retain) continue;
            seen.insert(original[at].op);
            corrupt(instructions, instructions.begin() + static_cast<std::ptrdiff_t>(at));
            EXPECT_NE(report_on(module), "")
                << ir::to_text(whole, id, {block, at}) << " in " << ir::name_of(block) << " of\n"
                << ir::to_text(whole, id);
            instructions = original;
          }
        }
      }
    }
  }
  EXPECT_EQ(seen, (std::set{Op::retain, Op::drop, Op::close_slot, Op::drop_successor, Op::drop_node}));
}

TEST(Verifier, NoCountingInstructionCanBeDeleted) {
  corrupt_each_count([](std::vector<Instruction>& instructions, auto place) { instructions.erase(place); });
}

TEST(Verifier, NoCountingInstructionCanBeRepeated) {
  corrupt_each_count([](std::vector<Instruction>& instructions, auto place) { instructions.insert(place, *place); });
}

TEST(Verifier, TheReportNamesThePassAndThePlaceAndShowsTheFunction) {
  ir::Module module = test::tram("f(X, Y) = X;")(test::without(ir::Pass::borrowing));
  instructions_with(module, Op::drop).clear();
  EXPECT_EQ(report_on(module), R"(invalid IR after the pass `test`: v1 is never released on this path
in @f, block b0, at `return v0`

entry function @f(owned v0, owned v1) {
b0:  // rule 0
  return v0
}
)");
}

TEST(Verifier, APartDoesNotOutliveItsWhole) {
  ir::Module module =
      test::tram("f(pair(X, Y)) = g(X); g(a) = b;")(test::without(ir::Pass::borrowing, ir::Pass::inlining));
  Instruction& drop = first(module, Op::drop_node);
  drop = {.op = Op::drop, .arguments = {drop.arguments[0]}};
  EXPECT_TRUE(is_rejected(module, "is used after its release"));
}

TEST(Verifier, ACallCannotConsumeWhatItAlsoBorrows) {
  ir::Module module = test::tram("f(X) = g(X, X); g(X, Y) = X;")(test::without(ir::Pass::inlining));
  std::erase_if(instructions_with(module, Op::call), [](const Instruction& each) { return each.op != Op::call; });
  EXPECT_TRUE(is_rejected(module, "is borrowed, but another operand gives up what keeps it alive"));
}

TEST(Verifier, WhatAClosureCapturesOutlivesItsCall) {
  ir::Module module = test::strategies("strategies main = !(<id>, 1) => x; !2; loop(!x)  loop(s) = s <+ loop(s)")(
      test::without(ir::Pass::specialisation));
  std::vector<Instruction>& instructions = instructions_with(module, Op::closure);
  const auto closure = std::ranges::find(instructions, Op::closure, &Instruction::op);
  instructions.insert(closure + 1, {.op = Op::drop, .arguments = closure->arguments});
  EXPECT_TRUE(is_rejected(module, "is used through a closure after its release"));
}

TEST(Verifier, ThePathsIntoAJoinAgree) {
  ir::Module module = test::tram("f(a(X), b(Y)) = X; f(X, Y) = pair(X, Y);")({});
  const auto enters_join = [](const ir::Block& block) { return block.exit.kind == Exit::Kind::go_to; };
  first_block(module, enters_join).instructions.push_back({.op = Op::retain, .arguments = {ir::Operand::of_var({})}});
  EXPECT_TRUE(is_rejected(module, "on this path into"));
}

struct Corruption {
  const test::Compiler& compiler;
  std::string_view problem;
  void (*apply)(ir::Module&);
};

TEST(Verifier, EachStructuralInvariantIsChecked) {
  using ir::Module;
  using enum Exit::Kind;
  const Corruption corruptions[] = {
      {sorting, "there is no block", [](Module& m) { first(m, select).targets[0] = ir::BlockId{1000}; }},
      {sorting, "does not come after", [](Module& m) { first(m, select).targets[0] = ir::entry_block; }},
      {sorting, "must end in `go_to`", [](Module& m) { first(m, select).targets[0] = first(m, select).targets[1]; }},
      {sorting, "nothing leads to the block",
       [](Module& m) {
         m.functions[{}].blocks.push_back({{}, {give_up}});
       }},
      {sorting, "but is given 1", [](Module& m) { first(m, go_to).arguments.push_back(ir::Operand::blank()); }},
      {sorting, "leaves the function's loop", [](Module& m) { first(m, jump).callee = after(first(m, jump).callee); }},
      {sorting, "expected 2 operands, not 1", [](Module& m) { first(m, jump).arguments.pop_back(); }},
      {sorting, "expected 2 arguments, not 1", [](Module& m) { first(m, Op::call).arguments.pop_back(); }},
      {sorting, "two cases for one shape", [](Module& m) { first(m, select).shapes[0] = first(m, select).shapes[1]; }},
      {sorting, "left unfinished", [](Module& m) { first(m, result) = {fail}; }},
      {sorting, "relies on sorts", [](Module& m) { first(m, result) = {give_up}; }},
      {sorting, "wrong type", [](Module& m) { first(m, Op::call).id = ir::MemoId{0}; }},
      {sorting, "out of range", [](Module& m) { first(m, Op::call).id = m.functions.next_id(); }},
      {sorting, "no such argument", [](Module& m) { first(m, Op::field).amount = 2; }},
      {sorting, "result is missing", [](Module& m) { first(m, Op::field).result.reset(); }},
      {sorting, "there is no variable", [](Module& m) { first(m, Op::field).result = ir::Var{1000}; }},
      {sorting, "is defined twice", [](Module& m) { first(m, Op::field).result = ir::Var{0}; }},
      {sorting, "is not defined on every path",
       [](Module& m) { first(m, Op::field).arguments[0] = ir::Operand::of_var(*first(m, Op::field).result); }},
      {sorting, "is not known to be a node",
       [](Module& m) { first(m, Op::field).arguments[0] = ir::Operand::of_var(ir::Var{0}); }},
      {sorting, "a member of its own loop", [](Module& m) { m.loops.front().members.clear(); }},
      {sorting, "has no hole", [](Module& m) { std::ranges::for_each(m.loops, [](auto& l) { l.extends = false; }); }},
      {sorting, "before the ownership pass", [](Module& m) { m.counts_references = false; }},
      {sorting, "neither tests nor returns",
       [](Module& m) { first(m, if_failed).arguments[0] = ir::Operand::of_var(ir::Var{0}); }},
      {sorting, "may be a failure",
       [](Module& m) {
         ir::Block& test = first_block(m, [](const ir::Block& each) { return each.exit.kind == if_failed; });
         test.instructions.push_back({.op = Op::drop, .arguments = test.exit.arguments});
       }},
      {traversals, "does not own its parameters",
       [](Module& m) { m.functions[first(m, Op::all).callee()].owns.flip(); }},
      {traversals, "is a slot, where a term is expected", [](Module& m) { first(m, Op::close_slot).op = Op::drop; }},
  };
  for (const Corruption& corruption : corruptions) {
    Module module = corruption.compiler({});
    corruption.apply(module);
    EXPECT_TRUE(is_rejected(module, corruption.problem)) << corruption.problem;
  }
}

TEST(Verifier, ACellIsBuiltInExactlyOnce) {
  ir::Module module = test::tram("swap(pair(X, Y)) = c(pair(Y, X), a);")({});
  std::vector<Instruction>& instructions = instructions_with(module, Op::build);
  Instruction& inner = first(module, Op::build);
  instructions.back().cell = inner.cell;
  EXPECT_TRUE(is_rejected(module, "is consumed, but the function holds no reference to it"));
  instructions.back().cell = inner.cell = std::nullopt;
  EXPECT_TRUE(is_rejected(module, "is never released"));
}

}  // namespace
}  // namespace pleach::internal
