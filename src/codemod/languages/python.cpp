// The repairs for Python: kinds for attribute and keyword names, annotations as expressions, tuples of one element, and
// format specifiers.
#include "codemod/languages/languages.hpp"

namespace pleach::internal::codemod {
namespace python {
namespace {

// Masks.

/// Masks a long run of comment lines as one line. The grammar's scanner reads from each line to the end of the run,
/// which takes quadratic time.
void join_comment_lines(Mask& mask) {
  constexpr std::size_t short_run = 32;
  const std::string_view text = mask.original();
  std::size_t run = 0;
  for (std::size_t at = text.find('#'); at != std::string_view::npos;) {
    std::size_t start = at;
    while (start > 0 && is_blank(text[start - 1])) --start;
    const std::size_t end = std::min(text.find('\n', at), text.size());
    const std::size_t next = std::min(text.find_first_not_of(" \t\r\n", end), text.size());
    const std::string_view line = text.substr(start, end - start);
    const bool continues = (start == 0 || text[start - 1] == '\n') && text.substr(next).starts_with('#') &&
                           line.find(R"(""")") == std::string_view::npos && line.find("'''") == std::string_view::npos;
    run = continues ? run + 1 : 0;
    const std::string_view gap = text.substr(end, next - end);
    if (run > short_run && gap.substr(gap.rfind('\n') + 1) == text.substr(start, at - start)) {
      const std::size_t from = end - (line.ends_with('\r') ? 1 : 0);
      mask.put(from, std::string(next - from, ' '));
    }
    at = text.find('#', end);
  }
}

void split_joined_comments(TreeEditor& editor, NodeId /*module*/) {
  Tree& tree = editor.tree();
  if (std::ranges::none_of(tree.comments, [&](Range each) { return tree.is_multiline(each); })) return;
  for (const Range joined : std::exchange(tree.comments, {})) {
    for (Offset at = joined.begin; at < joined.end;) {
      Range line{at, static_cast<Offset>(std::min<std::size_t>(tree.text.find('\n', at), joined.end))};
      for (at = line.end; at < joined.end && is_space(tree.text[at]);) ++at;
      while (is_space(tree.text[line.end - 1])) --line.end;
      tree.comments.push_back(line);
    }
  }
}

void mask(Mask& mask) {
  // In `type(a).b = c`, `type` is a name, but the grammar would start a type alias.
  mask.for_each_word("type", [&](std::size_t at, std::string_view rest) {
    const std::string_view before = mask.original().substr(0, at);
    const std::size_t last = before.find_last_not_of(" \t");
    const bool may_start_statement =
        last == std::string_view::npos || is_among(before.substr(last, 1), {"\n", "\r", ":", ";"});
    if (may_start_statement && is_among(rest.substr(0, 1), {"(", "[", "{", "-", "+", "*"})) mask.put(at, "T");
  });
  // The grammar would read `print >> a` as Python 2's print statement.
  mask.for_each_word("print", [&](std::size_t at, std::string_view rest) {
    if (rest.starts_with(">>")) mask.put(at, "P");
  });
  join_comment_lines(mask);
}

// Repairs.

void name_attribute(TreeEditor& editor, NodeId id) {
  if (const NodeId name = editor.last(id); editor.kind(name) == "identifier") editor.rename(name, "field_identifier");
}

void name_keyword(TreeEditor& editor, NodeId id) {
  if (const NodeId name = editor.first(id); editor.kind(name) == "identifier")
    editor.rename(name, "argument_identifier");
}

void name_dotted_parts(TreeEditor& editor, NodeId id) {
  for (const NodeId part : editor.tree().children(id)) {
    if (part != id + 1 && editor.kind(part) == "identifier") editor.rename(part, "field_identifier");
  }
}

/// Wraps the `a,` of `x[a,]` and `match a,:` in a tuple node, so that the term differs from that of `x[a]`.
void wrap_lone_element(TreeEditor& editor, NodeId id) {
  const Tree& tree = editor.tree();
  const NodeId element = editor.child(id, editor.kind(id) == "subscript" ? "subscript" : "subject");
  if (element == no_node || element >= editor.original_size()) return;
  const NodeId comma = tree[element].next;
  if (comma + 1 >= tree[id].next || editor.token(comma) != "," || editor.token(comma + 1).empty()) return;
  TreeEditor::Ids children = editor.children(id);
  std::erase(children, comma);
  editor.reshape(element, "expression_list", {editor.move_out(element), editor.with_field(comma, "")});
  editor.set_children(id, std::move(children));
}

/// Whether the text between two tokens has a line break that is not escaped by a backslash.
bool ends_line(std::string_view gap) {
  const std::size_t first = gap.find_first_not_of(" \t\f");
  return first != std::string_view::npos && gap[first] != '\\' && gap.find('\n') != std::string_view::npos;
}

/// Ends a statement at its first line break outside brackets. The grammar reads past the break after a tuple such as
/// `a, b,`, which could still become an assignment's target.
void end_at_line_end(TreeEditor& editor, NodeId statement) {
  const Tree& tree = editor.tree();
  if (!tree.is_multiline(tree[statement])) return;
  int depth = 0;
  Offset end = tree[statement].begin;
  for (NodeId id = statement + 1; id < tree[statement].next; ++id) {
    if (tree[id].next > id + 1 && !tree.kind(id).is(KindRow::is_string)) continue;
    if (depth == 0 && end < tree[id].begin && ends_line(tree.text_of({end, tree[id].begin}))) {
      const bool has_same_level = tree.indentation_at(tree[id].begin) == tree.indentation_at(tree[statement].begin);
      return has_same_level && tree.starts_line(tree[statement].begin) && is_space(tree.text[end])
                 ? editor.substitute(end, ";")
                 : editor.mark_error(statement);
    }
    depth += static_cast<int>(is_among(tree.token(id), {"(", "[", "{"})) -
             static_cast<int>(is_among(tree.token(id), {")", "]", "}"}));
    end = tree[id].end;
    id = tree[id].next - 1;
  }
}

/// Wraps the elements of the statement `a, b` in a tuple node, which the grammar leaves out.
void wrap_bare_tuple(TreeEditor& editor, NodeId statement) {
  if (editor.first(statement) == editor.last(statement)) return;
  editor.set_children(statement, {editor.add("expression_list", editor.children(statement))});
}

/// The grammar parses an assignment's target `(a)` as a tuple. Without a comma it is only `a` in parentheses.
void read_parenthesised_pattern(TreeEditor& editor, NodeId id) {
  if (TreeEditor::Ids children = editor.children(id); children.size() == 3)
    editor.reshape(id, "parenthesized_expression", std::move(children));
}

/// In `with (a, b):`, the parentheses enclose two items of the statement. The grammar sees one item, a tuple.
void read_items(TreeEditor& editor, NodeId id) {
  TreeEditor::Ids parts = editor.children(id);
  const auto tuple = std::ranges::find_if(parts, [&](NodeId each) { return editor.token(each).empty(); });
  if (editor.kind(*tuple) != "tuple" || editor.token(tuple[1]) != ":" || editor.text(*tuple).size() == 2) return;
  const TreeEditor::Ids items = editor.children(*tuple);
  if (std::ranges::any_of(items, [&](NodeId each) {
        return is_among(editor.kind(each), {"list_splat", "named_expression"});
      }))
    return;
  for (const NodeId each : items)
    editor.with_field(each, editor.token(each).empty() ? editor.tree().field(*tuple) : "");
  parts.insert(parts.erase(tuple), items.begin(), items.end());
  editor.set_children(id, std::move(parts));
}

/// Converts the right side of an assignment from patterns to expressions, where the grammar has parsed it as another
/// target.
void read_value(TreeEditor& editor, NodeId id) {
  if (editor.tree().field(id) != "right") return;
  for (std::vector<NodeId> waiting{id}; !waiting.empty();) {
    const NodeId each = waiting.back();
    waiting.pop_back();
    const std::string_view kind = editor.kind(each);
    if (!kind.ends_with("_pattern") && !is_among(kind, {"pattern_list", "parenthesized_expression"})) continue;
    const TreeEditor::Ids parts = editor.children(each);
    waiting.insert(waiting.end(), parts.begin(), parts.end());
    editor.reshape(each, kind == "pattern_list" ? "expression_list" : kind.substr(0, kind.rfind("_pattern")), parts);
  }
}

void add_format_text(TreeEditor& editor, NodeId id) {
  const Tree& tree = editor.tree();
  // The grammar has no nodes for the literal text in a format such as `:>{w}.2f`, so add leaves for it, including for
  // any text after the last `{...}`.
  const NodeId closer = tree[id].next;
  TreeEditor::Ids children;
  const auto add_text_up_to = [&](Offset end) {
    const Range text{tree[children.back()].end, end};
    if (text.begin < text.end) children.push_back(editor.add_leaf("string_content", text));
  };
  for (const NodeId child : editor.children(id)) {
    if (!children.empty()) add_text_up_to(tree[child].begin);
    children.push_back(child);
  }
  if (closer < editor.original_size() && editor.token(closer) == "}") add_text_up_to(tree[closer].begin);
  editor.set_children(id, std::move(children));
}

/// In a tuple without brackets, such as `return *f(), b`, the grammar allows only an assignment target after the star.
/// This masks the star as `~`, which takes any operand.
void mask_star(TreeEditor& editor, NodeId error) {
  const Tree& tree = editor.tree();
  for (NodeId id = error - 1; error > 0 && id < tree[error].next; id = id < error ? error + 1 : tree[id].next) {
    if (tree.token(id) != "*") continue;
    const std::string_view before = tree.text.substr(0, tree[id].begin);
    const std::string_view code = before.substr(0, before.find_last_not_of(" \t") + 1);
    const bool starts_element = code.empty() || is_among(code.substr(code.size() - 1), {"\n", "=", ",", ":", ";"}) ||
                                code.ends_with("return") || code.ends_with("yield") || code.ends_with("match") ||
                                code.ends_with(" in");
    if (starts_element && !is_among(tree.token(id + 1), {",", ")"})) editor.substitute(tree[id].begin, "~");
  }
}

void restore_star(TreeEditor& editor, NodeId id) {
  const TreeEditor::Ids parts = editor.children(id);
  if (editor.text(parts[0]) != "*") return;
  editor.respell(parts[0]);
  editor.reshape(id, "list_splat", {editor.with_field(parts[0], ""), editor.with_field(parts[1], "")});
}

// The grammar has special kinds for annotations such as `List[int] | None`. These repairs turn them into ordinary
// expressions.

void read_generic_type(TreeEditor& editor, NodeId id) {
  const Tree& tree = editor.tree();
  const NodeId arguments = editor.last(id);
  const bool names_alias = editor.kind(editor.parent(id)) == "type_alias_statement" && tree.field(id) == "left";
  if (names_alias || editor.kind(arguments) != "type_parameter") return;
  TreeEditor::Ids children{editor.with_field(editor.first(id), "value")};
  for (const NodeId each : editor.children(arguments)) {
    if (editor.kind(each) == "constrained_type") editor.reshape(each, "slice", editor.children(each));
    children.push_back(editor.with_field(each, editor.token(each).empty() ? "subscript" : ""));
  }
  editor.reshape(id, "subscript", std::move(children));
  wrap_lone_element(editor, id);
}

void read_union_type(TreeEditor& editor, NodeId id) {
  const TreeEditor::Ids parts = editor.children(id);
  editor.reshape(id, "binary_operator",
                 {editor.with_field(parts[0], "left"), editor.with_field(parts[1], "operator"),
                  editor.with_field(parts[2], "right")});
}

void read_member_type(TreeEditor& editor, NodeId id) {
  const TreeEditor::Ids parts = editor.children(id);
  editor.reshape(id, "attribute",
                 {editor.with_field(parts[0], "object"), parts[1], editor.with_field(parts[2], "attribute")});
  name_attribute(editor, id);
}

void read_splat_type(TreeEditor& editor, NodeId id) {
  editor.reshape(id, editor.token(editor.first(id)) == "*" ? "list_splat" : "dictionary_splat", editor.children(id));
}

}  // namespace
}  // namespace python

Repairs python_repairs() {
  return {.mask = python::mask,
          .nodes = {{"module", python::split_joined_comments},
                    {"attribute", python::name_attribute},
                    {"keyword_argument", python::name_keyword},
                    {"keyword_pattern", python::name_keyword},
                    {"dotted_name", python::name_dotted_parts},
                    {"subscript", python::wrap_lone_element},
                    {"match_statement", python::wrap_lone_element},
                    {"expression_statement", python::end_at_line_end},
                    {"expression_statement", python::wrap_bare_tuple},
                    {"with_statement", python::read_items},
                    {"pattern_list", python::read_value},
                    {"tuple_pattern", python::read_parenthesised_pattern},
                    {"computed_format_specifier", python::add_format_text},
                    {"error", python::mask_star},
                    {"unary_operator", python::restore_star},
                    {"generic_type", python::read_generic_type},
                    {"union_type", python::read_union_type},
                    {"member_type", python::read_member_type},
                    {"splat_type", python::read_splat_type}},
          .checks = python_checks()};
}

}  // namespace pleach::internal::codemod
