// Each test in this folder shows the IR before and after one pass.
// The property tests check that no pass changes a result.
#pragma once

#include <gtest/gtest.h>

#include "../ir_support.hpp"
#include "ir/text/text.hpp"

namespace pleach::internal::test {

using ir::Pass;

/// Each text starts with a line break, as a raw string does that starts on the next line.
struct Change {
  std::string before;
  std::string after;
};

/// The IR around the first run of `pass`: of the functions whose names start with `prefix`, or of the whole module.
inline Change across(std::string_view pass, const Compiler& compiler, std::string_view prefix = "",
                     ir::Passes passes = {}) {
  Change change;
  const ir::PassObserver observer = [&](std::string_view name, const ir::Module& module) {
    if (!change.after.empty()) return;
    std::string text = prefix.empty() ? "\n" + ir::to_text(module) : "";
    for (const ir::FunctionId id : module.functions.ids()) {
      if (!prefix.empty() && module.functions[id].name.starts_with(prefix)) text += "\n" + ir::to_text(module, id);
    }
    (name == pass ? change.after : change.before) = text;
  };
  passes.observer = &observer;
  compiler(passes);
  EXPECT_NE(change.after, "") << "the pass did not run, or no function has that name";
  return change;
}

/// For an optimisation that is a part of `pass`: the IR after that pass without the optimisation, and with it.
inline Change by_enabling(Pass optimisation, std::string_view pass, const Compiler& compiler,
                          std::string_view prefix = "") {
  return {across(pass, compiler, prefix, without(optimisation)).after, across(pass, compiler, prefix).after};
}

inline const std::string append = "append(nil, L) = L; append(cons(H, T), L) = cons(H, append(T, L));";

inline const std::string naturals = R"(
  SORTS Nat
  CONS
    z : -> Nat
    s : Nat -> Nat
)";

inline const std::string bits = R"(
  SORTS Bit Two
  CONS
    o : -> Bit
    i : -> Bit
    two : Bit Bit -> Two
  OPNS shift : Two -> Two
  VARS X Y : Bit
  RULES shift(two(X, Y)) -> two(Y, o)
)";

}  // namespace pleach::internal::test
