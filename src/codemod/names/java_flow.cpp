#include "codemod/names/java_flow.hpp"

namespace pleach::internal::codemod::java_scopes {
namespace {

/// Returns the last child that is no token, or no_node.
NodeId last_part(const Tree& tree, NodeId id) {
  NodeId last = no_node;
  for (const NodeId child : tree.children(id)) {
    if (tree.token(child).empty()) last = child;
  }
  return last;
}

bool is_loop(std::string_view kind) {
  return is_among(kind, {"while_statement", "do_statement", "for_statement", "enhanced_for_statement"});
}

/// Returns the statement that a `break` ends, past its labels.
NodeId target_of(const Tree& tree, NodeId jump) {
  const NodeId label = last_part(tree, jump);
  const auto is_target = [&](NodeId id) {
    if (label == no_node) return is_loop(tree.name(id)) || tree.name(id) == "switch_expression";
    return tree.name(id) == "labeled_statement" && tree.text_of(tree[id + 1]) == tree.text_of(tree[label]);
  };
  NodeId target = jump;
  while (target != 0 && !is_target(target)) target = tree[target].parent;
  while (tree.name(target) == "labeled_statement") target = last_part(tree, target);
  return target;
}

bool is_endless(const Tree& tree, NodeId loop) {
  NodeId condition = tree.child(loop, "condition");
  while (tree.name(condition) == "parenthesized_expression") condition = last_part(tree, condition);
  return condition == no_node ? tree.name(loop) == "for_statement" : tree.name(condition) == "true";
}

bool can_complete_switch(const Tree& tree, NodeId id, int depth) {
  const NodeId body = tree.child(id, "body");
  bool has_default = false;
  for (const NodeId branch : tree.children(body)) {
    if (!tree.token(branch).empty()) continue;
    has_default |= tree.text_of(tree[branch + 1]).ends_with("default");
    const bool ends_switch = tree.name(branch) == "switch_rule" || branch == last_part(tree, body);
    if (ends_switch && can_complete(tree, last_part(tree, branch), depth)) return true;
  }
  return !has_default;
}

bool can_complete_try(const Tree& tree, NodeId id, int depth) {
  bool can = can_complete(tree, tree.child(id, "body"), depth);
  for (const NodeId clause : tree.children(id)) {
    if (tree.name(clause) == "catch_clause") can = can || can_complete(tree, last_part(tree, clause), depth);
    if (tree.name(clause) == "finally_clause") can = can && can_complete(tree, last_part(tree, clause), depth);
  }
  return can;
}

}  // namespace

bool is_left_by_break(const Tree& tree, NodeId statement) {
  while (tree.name(statement) == "labeled_statement") statement = last_part(tree, statement);
  for (NodeId id = statement; id < tree[statement].next; ++id) {
    if (tree.name(id) == "break_statement" && target_of(tree, id) == statement) return true;
  }
  return false;
}

bool can_complete(const Tree& tree, NodeId statement, int depth) {
  constexpr int max_depth = 200;
  if (statement == no_node || ++depth > max_depth) return true;
  const std::string_view kind = tree.name(statement);
  if (kind == "block" || kind == "synchronized_statement") return can_complete(tree, last_part(tree, statement), depth);
  if (kind == "labeled_statement")
    return can_complete(tree, last_part(tree, statement), depth) || is_left_by_break(tree, statement);
  if (kind == "if_statement") {
    return can_complete(tree, tree.child(statement, "consequence"), depth) ||
           can_complete(tree, tree.child(statement, "alternative"), depth);
  }
  if (kind.starts_with("try_")) return can_complete_try(tree, statement, depth);
  if (is_loop(kind)) return !is_endless(tree, statement) || is_left_by_break(tree, statement);
  if (kind == "switch_expression")
    return can_complete_switch(tree, statement, depth) || is_left_by_break(tree, statement);
  return !is_among(kind,
                   {"return_statement", "throw_statement", "break_statement", "continue_statement", "yield_statement"});
}

}  // namespace pleach::internal::codemod::java_scopes
