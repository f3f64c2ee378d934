// Attributes over your own types: functions of a node that are computed on demand, and cached by the node's identity.
//
//   Attribute<int(E)> height{"height", [&](const Add& a) { return 1 + std::max(height(a.l), height(a.r)); },
//                                      [](const E&) { return 0; }};
#pragma once

#include "attribute/cached.hpp"
#include "attribute/cases.hpp"
#include "attribute/circular.hpp"
#include "attribute/decorators.hpp"
#include "attribute/dynamic.hpp"
#include "attribute/evaluation.hpp"
#include "attribute/relation.hpp"
#include "attribute/tree.hpp"
