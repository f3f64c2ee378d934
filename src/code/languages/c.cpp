// C and C++: `(a) - 1`, `a * b;`, `a < b > (c)` and `T v(a);` are read by what their names are declared to be.
//
// The grammar guesses. Where it guessed wrongly, a character is masked so that only the right reading is left, and the
// text is parsed again. Where the file does not tell, the likelier reading is taken and the place is marked undecided.
#include "code/languages/c_names.hpp"
#include "code/syntax/parser.hpp"

namespace pleach::code {
namespace c {
namespace {

/// Within a string, the grammar takes a backslash before a line feed but not before CRLF.
void mask_continuations(Mask& mask) {
  for (std::size_t at = mask.find("\\\r\n", 1); at != std::string_view::npos; at = mask.find("\\\r\n", at + 1)) {
    if (mask.original()[at - 1] != '\\') mask.put(at, " \\");
  }
}

/// The grammar has no `a.operator+(b)`, so the sign becomes part of a name.
void mask_member_operators(Mask& mask) {
  mask.for_each_word("operator", [&](std::size_t at, std::string_view rest) {
    const std::string_view before = mask.original().substr(0, at);
    const std::size_t sign = rest.starts_with("()") ? 2 : rest.find_first_not_of("+-*/%^&|~!=<>[],");
    if ((!before.ends_with('.') && !before.ends_with("->")) || sign == 0 || sign > 3) return;
    mask.put(at, std::string(static_cast<std::size_t>(rest.data() - mask.original().data()) + sign - at, '_'));
  });
}

/// The grammar has no operators for pointers to members, so others of the same length stand in.
void mask_member_pointers(Mask& mask) {
  const std::string_view text = mask.original();
  for (std::size_t at = mask.find("->*", 0); at != std::string_view::npos; at = mask.find("->*", at + 1)) {
    if (!text.substr(at + 3).starts_with('/')) mask.put(at, "<=>");
  }
  for (std::size_t at = mask.find(".*", 1); at != std::string_view::npos; at = mask.find(".*", at + 1)) {
    std::size_t word = at;
    while (word > 0 && is_word_character(text[word - 1])) --word;
    const bool is_number = std::isdigit(static_cast<unsigned char>(text[word])) != 0;
    if (!is_number && text[at - 1] != '.' && !text.substr(at + 2).starts_with('/')) mask.put(at, "!=");
  }
}

void mask_cpp(Mask& mask) {
  mask_continuations(mask);
  mask_member_pointers(mask);
  mask_member_operators(mask);
}

// Masked characters get their own kinds back.

void restore_name(TreeEditor& editor, NodeId id) {
  const std::string_view text = editor.text(id);
  if (is_word_character(text[0]) && std::isdigit(static_cast<unsigned char>(text[0])) == 0) editor.rename(id, "identifier");
}

void restore_operator(TreeEditor& editor, NodeId id) {
  const NodeId sign = editor.child(id, "operator");
  if (editor.token(sign).empty() || editor.token(sign) == editor.text(sign)) return;
  editor.respell(sign);
  if (editor.kind(id) == "unary_expression" && is_among(editor.token(sign), {"*", "&"})) editor.rename(id, "pointer_expression");
}

void restore_arguments(TreeEditor& editor, NodeId id) {
  if (!editor.text(id).starts_with('(')) return;
  editor.respell(editor.first(id));
  editor.respell(editor.last(id));
  editor.reshape(id, "argument_list", editor.children(id));
}

/// These keywords are spelled like calls, and the grammar does not know them.
void read_keyword_form(TreeEditor& editor, NodeId call) {
  if (is_among(editor.text(editor.first(call)), {"_Static_assert", "_Atomic", "_Pragma", "typeof", "__typeof", "__typeof__"}))
    editor.reshape(call, "keyword_form", editor.children(call));
}

/// Whether a text starts with an operator that may be a prefix or an infix.
bool starts_with_sign(std::string_view text) {
  return text.size() > 1 && is_among(text.substr(0, 1), {"+", "-", "*", "&"}) &&
         !is_among(text.substr(0, 2), {"++", "--", "&&", "->", "+=", "-=", "*=", "&="});
}

class Decider {
 public:
  explicit Decider(TreeEditor& editor) : editor_(editor), tree_(editor.tree()), names_(tree_) {}

  void run() && {
    const auto kind = [&](std::string_view name) { return tree_.language->find(name, false); };
    const KindId cast = kind("cast_expression");
    const KindId parentheses = kind("parenthesized_expression");
    const KindId declaration = kind("declaration");
    const KindId template_function = kind("template_function");
    const KindId template_type = kind("template_type");
    const KindId function = kind("function_declarator");
    const KindId size_of = kind("sizeof_expression");
    const KindId statement = kind("expression_statement");
    const bool is_cpp = tree_.language->table().name == "cpp";
    for (NodeId id = 1; id < editor_.original_size(); ++id) {
      const KindId each = tree_[id].kind;
      names_.visit(id);
      if (each == cast) decide_cast(id);
      if (each == parentheses) decide_parentheses(id);
      if (each == declaration) decide_declaration(id);
      if (each == template_function || each == template_type) decide_template(id);
      if (each == function && is_cpp) decide_prototype(id);
      if (each == size_of) decide_size(id);
      if (each == statement) decide_statement(id);
    }
    if (!editor_.substitutions().empty()) return;
    for (const NodeId call : casts_) make_cast(call);
    for (const NodeId each : sizes_) enclose_type(each);
    for (const NodeId each : declarations_) make_declaration(each);
  }

 private:
  static bool is_value(Meaning meaning) { return meaning == Meaning::variable || meaning == Meaning::function; }

  /// A number can only be an expression.
  void read_as_value(NodeId name) { editor_.substitute(tree_[name].begin, std::string(tree_[name].size(), '1')); }

  /// For `(name)` before a sign. People write `(T) -x` and `(a) - x`.
  Meaning before_sign(NodeId name, Offset sign) {
    if (const Meaning meaning = names_.likely(name); meaning != Meaning::unknown) return meaning;
    tree_.undecided.push_back(sign);
    return is_space(tree_.text[sign + 1]) ? Meaning::variable : Meaning::type;
  }

  void decide_cast(NodeId id) {
    const NodeId type = tree_.child(id, "type");
    const NodeId name = type + 1;
    if (tree_.name(name) != "type_identifier") return;
    if (is_value(names_.declared(name))) return read_as_value(name);
    if (tree_[type].next != name + 1) return;
    const Offset start = tree_[tree_.child(id, "value")].begin;
    if (starts_with_sign(tree_.text.substr(start))) {
      if (is_value(before_sign(name, start))) read_as_value(name);
    } else if (tree_.text[start] == '(' && names_.likely(name) != Meaning::type) {
      is_value(names_.likely(name)) ? read_as_value(name) : tree_.undecided.push_back(start);
    }
  }

  void decide_parentheses(NodeId id) {
    const NodeId name = id + 2;
    const NodeId next = tree_[id].next;
    const NodeId parent = tree_[id].parent;
    if (next != id + 4 || next == editor_.original_size() || tree_.name(name) != "identifier") return;
    if (!tree_.kind(parent).is(KindRow::is_expression) || tree_.name(parent) == "sizeof_expression" || is_in_directive(id)) return;
    const Offset start = tree_[next].begin;
    if (!tree_.token(next).empty() && starts_with_sign(tree_.text.substr(start))) {
      // `~` can only be a prefix.
      if (before_sign(name, start) == Meaning::type) editor_.substitute(start, "~");
    } else if (tree_.name(parent) == "call_expression" && tree_.field(id) == "function") {
      const Meaning meaning = names_.likely(name);
      const std::size_t arguments = tree_.parts(parent, 1).size();
      if (arguments == 0 || is_value(meaning) || (arguments > 1 && meaning == Meaning::unknown)) return;
      if (meaning == Meaning::unknown) tree_.undecided.push_back(start);
      casts_.push_back(parent);
    }
  }

  [[nodiscard]] bool is_in_directive(NodeId id) const {
    while (tree_.kind(tree_[id].parent).is(KindRow::is_expression)) id = tree_[id].parent;
    return tree_.field(id) == "condition" && tree_.name(tree_[id].parent).starts_with("preproc");
  }

  /// `(T)(x)`, which was read as a call.
  void make_cast(NodeId call) {
    const TreeEditor::Ids parts = editor_.children(call);
    const TreeEditor::Ids type = editor_.children(parts[0]);
    editor_.rename(type[1], "type_identifier");
    const NodeId descriptor = editor_.add("type_descriptor", {editor_.with_field(type[1], "type")});
    NodeId inner = parts[parts.size() - 2];
    for (std::size_t comma = parts.size() - 3; comma > 1; comma -= 2) {
      inner = editor_.add("comma_expression", {editor_.with_field(parts[comma - 1], "left"), editor_.with_field(parts[comma], ""),
                                               editor_.with_field(inner, "right")});
    }
    const NodeId value = editor_.add("parenthesized_expression", {editor_.with_field(parts[1], ""), editor_.with_field(inner, ""),
                                                                  editor_.with_field(parts.back(), "")});
    editor_.reshape(call, "cast_expression",
                    {type[0], editor_.with_field(descriptor, "type"), type[2], editor_.with_field(value, "value")});
  }

  /// `sizeof(a)`, `sizeof(a[1])` and `sizeof(f())`. The size of a function type cannot be taken.
  void decide_size(NodeId id) {
    const NodeId type = tree_.child(id, "type");
    if (type == no_node) return;
    const bool is_function = tree_.name(tree_.child(type, "declarator")) == "abstract_function_declarator";
    if (tree_.name(type + 1) == "type_identifier") {
      const Meaning meaning = names_.likely(type + 1);
      if (is_value(meaning) || (is_function && meaning != Meaning::type)) return read_as_value(type + 1);
    }
    sizes_.push_back(id);
  }

  /// So that `sizeof($x)` stands for a type too.
  void enclose_type(NodeId id) {
    const TreeEditor::Ids parts = editor_.children(id);
    if (parts.size() != 4) return;
    const NodeId value = editor_.add("parenthesized_expression", {parts[1], editor_.with_field(parts[2], ""), parts[3]});
    editor_.set_children(id, {parts[0], editor_.with_field(value, "value")});
  }

  /// `T (*f)(int);`
  void decide_statement(NodeId id) {
    NodeId name = id;
    while (tree_[name].next > name + 1) ++name;
    if (tree_.name(name) == "identifier" && tree_.field(name) == "function" && names_.declared(name) == Meaning::type)
      declarations_.push_back(id);
  }

  /// It is one if it parses as one with a keyword for its type.
  void make_declaration(NodeId id) {
    NodeId name = id;
    while (tree_[name].next > name + 1) ++name;
    constexpr std::string_view context = "void f(){int";
    const std::string text = std::string(context).append(tree_.text_of({tree_[name].end, tree_[id].end})) + "}";
    const Tree other = Parse(*tree_.language, text, {}).tree();
    const NodeId declaration = other.first_at(context.size() - 3);
    if (!other.errors.empty() || other.name(declaration) != "declaration") return;
    const NodeId copy = editor_.graft(other, declaration, std::ptrdiff_t{tree_[name].end} - std::ssize(context));
    TreeEditor::Ids parts = editor_.children(copy);
    parts[0] = editor_.with_field(editor_.add_leaf("type_identifier", tree_[name]), "type");
    editor_.reshape(id, "declaration", std::move(parts));
  }

  /// `a * b;`
  void decide_declaration(NodeId id) {
    const NodeId name = id + 1;
    const NodeId next = tree_.name(name) == "type_identifier" ? tree_.sibling_after(name) : no_node;
    if (next != no_node && !is_word_character(tree_.text[tree_[next].begin]) && is_in_function(id) && is_value(names_.declared(name)))
      read_as_value(name);
  }

  /// `a < b > (c)`
  void decide_template(NodeId id) {
    const bool is_qualified = tree_.name(tree_[id].parent) == "qualified_identifier" && tree_.field(id) == "name";
    if (!is_qualified && tree_.kind(id + 1).is(KindRow::is_name) && names_.declared(id + 1) == Meaning::variable) read_as_value(id + 1);
  }

  /// `T v(a);` declares a function only if `a` is a type. In braces, `a` can only be an expression.
  void decide_prototype(NodeId id) {
    const NodeId declaration = tree_[id].parent;
    const NodeId closer = tree_[id].next - 1;
    if (tree_.name(declaration) != "declaration" || tree_.token(closer) != ")" || tree_[closer].parent != id) return;
    const NodeId type = tree_.child(declaration, "type");
    if (type == no_node || tree_.text_of(tree_[type]) == "void" || tree_.name(id + 1) != "identifier") return;
    bool has_value = false;
    const std::vector<NodeId> parameters = tree_.parts(id, 1);
    for (const NodeId parameter : parameters) {
      const NodeId name = parameter + 1;
      if (tree_.name(parameter) != "parameter_declaration" || !is_among(tree_.name(name), {"type_identifier", "qualified_identifier"}))
        return;
      const Meaning meaning = tree_.name(name) == "type_identifier" ? names_.likely(name) : Meaning::unknown;
      const std::string_view rest = tree_.name(tree_.sibling_after(name));
      const bool may_be_operator = is_value(meaning) && is_among(rest, {"pointer_declarator", "reference_declarator"});
      if (meaning == Meaning::type || !(may_be_operator || is_among(rest, {"", "abstract_function_declarator", "abstract_array_declarator",
                                                                           "parenthesized_declarator"}))) {
        return;
      }
      has_value |= is_value(meaning);
    }
    if (parameters.empty() || !(has_value || is_in_function(id))) return;
    editor_.substitute(tree_[id + 2].begin, "{");
    editor_.substitute(tree_[closer].begin, "}");
  }

  [[nodiscard]] bool is_in_function(NodeId id) const {
    while (id != 0 && !is_among(tree_.name(id), {"compound_statement", "field_declaration_list"})) id = tree_[id].parent;
    return tree_.name(id) == "compound_statement";
  }

  TreeEditor& editor_;
  Tree& tree_;
  DeclaredNames names_;
  // Nodes to reshape, once no other parse is needed.
  std::vector<NodeId> casts_;
  std::vector<NodeId> sizes_;
  std::vector<NodeId> declarations_;
};

void decide(TreeEditor& editor) { Decider(editor).run(); }

/// `#else` or `#endif` is read as an unknown directive when its `#if` is within some other construct.
void refuse_stray_conditional(TreeEditor& editor, NodeId id) {
  std::string_view word = editor.text(editor.first(id));
  word.remove_prefix(std::min(word.find_first_not_of("# \t"), word.size()));
  if (word.starts_with("if") || word.starts_with("el") || word == "endif") editor.refuse(id);
}

/// After `#endif`, an `else` has no `if` in its own branch, and is read as the type of a declaration.
void refuse_keyword_as_type(TreeEditor& editor, NodeId id) {
  if (editor.text(editor.first(id)) == "else") editor.refuse(id);
}

std::string_view check_label(const Tree& tree, NodeId id) {
  for (const NodeId child : tree.children(id)) {
    if (tree.token(child) == ":" && tree.name(tree.sibling_after(child)) == "declaration") return "before C23, a declaration cannot follow a label";
  }
  return {};
}

}  // namespace
}  // namespace c

Repairs c_repairs() {
  return {.mask = c::mask_continuations,
.nodes = {{"number_literal", c::restore_name},
                    {"unary_expression", c::restore_operator},
{"call_expression", c::read_keyword_form},
                    {"preproc_call", c::refuse_stray_conditional},
{"declaration", c::refuse_keyword_as_type},
{"function_definition", c::refuse_keyword_as_type}},
          .decide = c::decide,
          .checks = {{"case_statement", c::check_label}, {"labeled_statement", c::check_label}},
          .needs_whole_file = true};
}

Repairs cpp_repairs() {
  Repairs repairs = c_repairs();
  repairs.checks.clear();
  repairs.mask = c::mask_cpp;
  repairs.nodes.insert(repairs.nodes.end(), {{"binary_expression", c::restore_operator},
                                             {"fold_expression", c::restore_operator},
                                             {"initializer_list", c::restore_arguments}});
  return repairs;
}

}  // namespace pleach::code
