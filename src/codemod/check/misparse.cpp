#include "codemod/check/misparse.hpp"

#include "codemod/syntax/repairs.hpp"

namespace pleach::internal::codemod {
namespace {

constexpr std::string_view crosses_conditional = "it crosses an `#if`";
constexpr std::string_view touches_error = "it touches code that did not parse";

/// Whether an error is only a stray comma, as in the macro call `F(a, , b)`. That does not affect the other arguments.
bool is_stray_comma(const Tree& tree, Range error) { return tree.text_of(error) == ","; }

bool is_error_node(const Tree& tree, NodeId id) { return tree[id].kind == tree.language->error; }

bool is_significant_error(const Tree& tree, NodeId id) {
  return id != no_node && is_error_node(tree, id) && !is_stray_comma(tree, tree[id]);
}

/// Returns an adjacent sibling that did not parse, or no_node.
NodeId error_beside(const Tree& tree, NodeId id) {
  for (const NodeId each : {tree.sibling_before(id), tree.sibling_after(id)}) {
    if (is_significant_error(tree, each)) return each;
  }
  return no_node;
}

// Steps for Tree::walk.

/// Steps to the parent, if that is an operator and the node is its first or last operand.
NodeId step_up_chain(const Tree& tree, NodeId id) {
  const NodeId parent = tree[id].parent;
  const bool is_operand =
      id != 0 && !tree.kind(parent).operators.empty() && (parent == id - 1 || tree[id].next == tree[parent].next);
  return is_operand ? parent : no_node;
}

NodeId step_up_chain_to_error(const Tree& tree, NodeId id) {
  return error_beside(tree, id) == no_node ? step_up_chain(tree, id) : no_node;
}

NodeId step_to_first_operand(const Tree& tree, NodeId id) { return tree.kind(id).operators.empty() ? no_node : id + 1; }

NodeId step_up_to_statement(const Tree& tree, NodeId id) {
  return id == 0 || is_error_node(tree, id) || tree.kind(id).is(KindRow::is_statement) ? no_node : tree[id].parent;
}

NodeId step_up_to_member_of_block(const Tree& tree, NodeId id) {
  const NodeId parent = tree[id].parent;
  return id == 0 || is_error_node(tree, id) || tree.kind(parent).is(KindRow::is_block) ? no_node : parent;
}

NodeId step_past_blocks_to_error(const Tree& tree, NodeId id) {
  const NodeId next = tree.kind(id).is(KindRow::is_block) ? tree[id].next : id + 1;
  return is_error_node(tree, id) || next == tree.nodes.size() ? no_node : next;
}

NodeId top_of_chain(const Tree& tree, NodeId id) { return tree.walk(id, step_up_chain); }

/// Returns the first error within the range. A missing token counts at the end of the range, but not at its start.
std::optional<Range> error_in(const Tree& tree, Range range) {
  for (auto each = std::ranges::lower_bound(tree.errors, range.begin, {}, &Range::begin);
       each != tree.errors.end() && each->begin <= range.end; ++each) {
    if (range.contains(*each) && !is_stray_comma(tree, *each) && (each->size() > 0 || each->begin > range.begin))
      return *each;
  }
  return std::nullopt;
}

std::string_view cause_of(const Tree& tree, Range error) {
  // Look for a directive in the error and at the start of the next token, since the error may be a token that is
  // missing before `#endif`.
  const std::string_view text = tree.text.substr(
      error.begin, after_layout(tree.text, error.end) - error.begin + std::string_view("#endif").size());
  for (const std::string_view directive : {"#if", "#el", "#endif"}) {
    if (text.find(directive) != std::string_view::npos) return crosses_conditional;
  }
  return touches_error;
}

/// Returns the range of any code directly before `statement` that did not parse. The statement may be the body of that
/// code, as after the loop macro in `EACH(a) f(a);`.
std::optional<Range> error_before_statement(const Tree& tree, NodeId statement) {
  while (statement > 1 && tree[statement].parent == statement - 1 && is_significant_error(tree, statement - 1))
    --statement;
  NodeId before = tree.sibling_before(statement);
  // For the first statement in a branch of an `#if`, look at what precedes the `#if`.
  const auto is_directive = [&](NodeId id) { return tree.name(id).starts_with("preproc_"); };
  while (is_directive(tree[statement].parent) && (before == no_node || !tree.kind(before).is(KindRow::is_statement)) &&
         !is_significant_error(tree, before)) {
    for (statement = tree[statement].parent; tree.name(statement).starts_with("preproc_el");)
      statement = tree[statement].parent;
    before = tree.sibling_before(statement);
  }
  if (is_significant_error(tree, before)) return tree[before];
  if (before != no_node && std::ranges::binary_search(tree.errors, tree[before].end, {}, &Range::begin))
    return Range{tree[before].end, tree[statement].end};
  const bool is_delimited = !is_significant_error(tree, tree[statement].parent) || before == no_node ||
                            tree.kind(before).is(KindRow::is_statement) ||
                            is_among(tree.token(before), {"{", "}", ";"});
  return is_delimited ? std::nullopt : std::optional<Range>(tree[before]);
}

/// Returns an error directly after a statement that has no clear end, since the error may be the rest of that
/// statement.
std::optional<Range> error_after_statement(const Tree& tree, NodeId statement) {
  while (tree.kind(tree[statement].parent).is(KindRow::is_prefix_wrapper)) statement = tree[statement].parent;
  const NodeId next = tree.sibling_after(statement);
  if (next == no_node || tree.language->is_indented()) return std::nullopt;
  const char last = tree.text[tree[statement].end - 1];
  const bool is_open = last != ';' && (last != '}' || !tree.is_multiline({tree[statement].end, tree[next].begin}));
  const bool is_piece = is_significant_error(tree, tree[statement].parent) &&
                        !tree.kind(next).is(KindRow::is_statement) && tree.token(next) != "}";
  return is_open && (is_piece || is_significant_error(tree, next)) ? std::optional<Range>(tree[next]) : std::nullopt;
}

std::optional<Range> error_at(const Site& site, const Tree& tree) {
  if (const std::optional<Range> inside = error_in(tree, site.range)) return inside;
  if (tree.kind(site.first).is(KindRow::is_statement)) {
    const std::optional<Range> before = error_before_statement(tree, site.first);
    return before ? before : error_after_statement(tree, site.last);
  }
  const NodeId top = top_of_chain(tree, site.first);
  const NodeId parent = tree[top].parent;
  for (const NodeId each : {tree.sibling_before(top), tree.sibling_after(top_of_chain(tree, site.last))}) {
    if (is_significant_error(tree, each)) return tree[each];
  }
  if (is_significant_error(tree, parent)) return tree[top];
  // Look for an error beside any operand of the enclosing operator expression, such as `a + b * c`, outside brackets.
  if (const NodeId link = tree.walk(site.first, step_up_chain_to_error); link != top)
    return tree[error_beside(tree, link)];
  const bool may_become_statements =
      top == site.first && !site.gives_expression && tree.kind(parent).is(KindRow::is_expression_statement);
  return may_become_statements ? error_before_statement(tree, parent) : std::nullopt;
}

/// Whether the node is an operator that would be grouped differently if an undeclared `(name)` in the same expression,
/// as in C's `(a) - b * c`, were a type and not a value, or the reverse.
bool depends_on_ambiguous_name(const Tree& tree, NodeId id) {
  const Kind& kind = tree.kind(id);
  if (kind.operators.empty()) return false;
  const NodeId second = tree.sibling_after(id + 1);
  if (kind.operator_for("", tree.token(id + 1).empty()).right == no_level)
    return second != no_node && std::ranges::binary_search(tree.ambiguous, tree[second].begin);
  const Range chain = tree[top_of_chain(tree, id)];
  const auto next = std::ranges::lower_bound(tree.ambiguous, chain.begin);
  return next != tree.ambiguous.end() && *next < chain.end;
}

bool has_error_outside_blocks(const Tree& tree, NodeId statement) {
  if (!error_in(tree, tree[statement]) || tree[statement].next == statement + 1) return false;
  const NodeId end = tree.walk(statement + 1, step_past_blocks_to_error);
  return end < tree[statement].next && is_error_node(tree, end);
}

/// Whether the node's leftmost operand did not parse.
bool starts_with_error(const Tree& tree, NodeId id) {
  return is_error_node(tree, tree.walk(id, step_to_first_operand));
}

/// Whether the expression that holds the node ends at the colon before a block, as the condition in Python's `if a ==
/// b:` does, and that colon comes before `error`. An error in the block, or a missing block, is then no part of the
/// node.
bool is_closed_by_block_colon(const Tree& tree, NodeId id, Offset error) {
  const NodeId colon = tree.sibling_after(top_of_chain(tree, id));
  if (colon == no_node || tree.token(colon) != ":" || tree[colon].end > error) return false;
  const NodeId block = tree.sibling_after(colon);
  return tree.language->is_indented() && block != no_node && tree.kind(block).is(KindRow::is_block);
}

/// Whether the node's last operand may continue into code that did not parse.
bool may_end_in_error(const Tree& tree, NodeId id) {
  const Kind& kind = tree.kind(id);
  if (kind.operators.empty() || kind.operator_for("", tree.token(id + 1).empty()).right == no_level) return false;
  if (error_at({tree[id], id, id, true}, tree)) return true;
  const auto next = std::ranges::lower_bound(tree.errors, tree[id].end, {}, &Range::begin);
  if (next == tree.errors.end() || next->begin >= tree.text.size()) return false;
  if (is_closed_by_block_colon(tree, id, next->begin)) return false;
  // In Python a line break ends the statement, so an error on a later line is not part of it.
  const Offset end = tree[tree.walk(id, step_up_to_statement)].end;
  if (tree.language->is_indented() && end < next->begin && tree.text[tree.after_blanks(end)] != '\\' &&
      tree.is_multiline({end, next->begin}))
    return false;
  return tree.text_of({tree[id].end, next->begin + 1}).find_last_of(",;)]{}") == std::string_view::npos;
}

bool has_unreliable_operand(const Tree& tree, NodeId id) {
  for (const NodeId child : tree.children(id)) {
    if (is_error_node(tree, child)) return true;
  }
  return starts_with_error(tree, id) || may_end_in_error(tree, id);
}

/// A less cautious may_be_misgrouped() for C and C++, where macros make syntax errors common. Calls and statements
/// inside an Error are nearly always real there.
bool may_be_misgrouped_in_c(const Tree& tree, NodeId id) {
  if (tree.name(id) == "call_expression") {
    const std::string_view text = tree.text_of(tree[id]);
    return starts_with_error(tree, id) ||
           (error_in(tree, tree[id]) && std::ranges::count(text, '(') != std::ranges::count(text, ')'));
  }
  if (has_unreliable_operand(tree, id)) return true;
  id = tree.walk(id, step_up_to_statement);
  return id != 0 && is_error_node(tree, id);
}

}  // namespace

bool may_be_misgrouped(const Tree& tree, NodeId id) {
  if (tree.errors.empty() || (tree.kind(id).operators.empty() && tree.name(id) != "new_expression")) return false;
  if (tree.language->table().has_preprocessor) return may_be_misgrouped_in_c(tree, id);
  if (has_unreliable_operand(tree, id)) return true;
  const Offset begin = tree[id].begin;
  id = tree.walk(id, step_up_to_member_of_block);
  // Error recovery may have started a statement in the middle of a line.
  if (id != 0 && tree[id].begin == begin && !tree.starts_line(begin) && error_before_statement(tree, id)) return true;
  return is_error_node(tree, id) || is_error_node(tree, tree[id].parent) || has_error_outside_blocks(tree, id);
}

std::string_view misparse_risk(const Site& site, const Tree& tree) {
  if (site.first == no_node) return {};
  const auto directive = std::ranges::lower_bound(tree.lone_directives, site.range.begin, {}, &Range::begin);
  if (directive != tree.lone_directives.end() && site.range.contains(*directive)) return crosses_conditional;
  if (!tree.errors.empty()) {
    if (const std::optional<Range> error = error_at(site, tree)) return cause_of(tree, *error);
    if (may_be_misgrouped(tree, site.first)) return touches_error;
  }
  return !tree.ambiguous.empty() && depends_on_ambiguous_name(tree, site.first)
             ? "the file does not show whether a name in parentheses here is a type"
             : "";
}

}  // namespace pleach::internal::codemod
