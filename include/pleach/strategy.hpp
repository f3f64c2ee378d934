// Strategic rewriting over your own types: rules are lambdas, and traversals are combinators.
//
//   auto fold = rule([](const Add& a) -> std::optional<Num> { ... });
//   E simplify(const E& e) { return rewrite(innermost(fold), e); }
//   void simplify_in_place(std::unique_ptr<Ast>& tree) { rewrite_in_place(innermost(fold), tree); }
#pragma once

#include "shape/compare.hpp"
#include "shape/dispose.hpp"
#include "shape/edit.hpp"
#include "shape/make.hpp"
#include "shape/node.hpp"
#include "shape/rewritable.hpp"
#include "shape/show.hpp"
#include "strategy/any_strategy.hpp"
#include "strategy/callback.hpp"
#include "strategy/clone.hpp"
#include "strategy/control.hpp"
#include "strategy/debug.hpp"
#include "strategy/folds.hpp"
#include "strategy/in_place.hpp"
#include "strategy/innermost.hpp"
#include "strategy/level.hpp"
#include "strategy/loops.hpp"
#include "strategy/memo.hpp"
#include "strategy/nominal.hpp"
#include "strategy/positions.hpp"
#include "strategy/recursion.hpp"
#include "strategy/result.hpp"
#include "strategy/rewrite.hpp"
#include "strategy/rule.hpp"
#include "strategy/traversals.hpp"
