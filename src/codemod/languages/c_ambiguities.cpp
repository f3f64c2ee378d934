#include "codemod/languages/c_ambiguities.hpp"

#include <set>

#include "codemod/languages/c_names.hpp"
#include "codemod/syntax/parser.hpp"
#include "support/diagnostic.hpp"

namespace pleach::internal::codemod {
namespace {

/// Whether a text starts with `+`, `-`, `*` or `&` as an operator that can be either prefix or infix.
bool starts_with_sign(std::string_view text) {
  return text.size() > 1 && is_among(text.substr(0, 1), {"+", "-", "*", "&"}) &&
         !is_among(text.substr(0, 2), {"++", "--", "&&", "->", "+=", "-=", "*=", "&="});
}

/// Whether a text starts with a C++ operator such as `and`. The grammar reads `(a) and ...` as a cast of the name
/// `and`.
bool starts_with_operator_word(std::string_view text) {
  return is_among(leading_word(text), {"and", "or", "xor", "bitand", "bitor", "not_eq", "and_eq", "or_eq", "xor_eq"});
}

class Disambiguator {
 public:
  explicit Disambiguator(TreeEditor& editor) : editor_(editor), tree_(editor.tree()), names_(tree_) {}

  void run() && {
    using Decision = void (Disambiguator::*)(NodeId);
    std::vector<Decision> decisions(tree_.language->kinds().size() + 1);
    const auto at = [&](std::string_view kind) -> Decision& { return decisions[tree_.language->find(kind, false)]; };
    at("cast_expression") = &Disambiguator::decide_cast;
    at("parenthesized_expression") = &Disambiguator::decide_parentheses;
    at("declaration") = &Disambiguator::decide_declaration;
    at("expression_statement") = at("for_statement") = &Disambiguator::decide_statement;
    at("alignas_qualifier") = &Disambiguator::decide_alignment;
    at("type_descriptor") = &Disambiguator::decide_type;
    at("template_function") = at("template_type") = &Disambiguator::decide_template;
    if (is_cpp_) {
      at("function_declarator") = &Disambiguator::decide_prototype;
      at("new_expression") = &Disambiguator::decide_new;
      at("binary_expression") = &Disambiguator::decide_comparison;
    }
    for (NodeId id = 1; id < editor_.original_size(); id = std::max(id + 1, decided_up_to_)) {
      names_.visit(id);
      if (const Decision decision = decisions[tree_[id].kind]) (this->*decision)(id);
    }
    if (!editor_.substitutions().empty()) return;
    for (const NodeId call : casts_) make_cast(call);
    for (const NodeId each : sizes_) enclose_operand(each);
  }

 private:
  static bool is_value(Meaning meaning) { return meaning == Meaning::variable || meaning == Meaning::function; }

  /// Masks a name as digits, so that the next parse must read it as an expression.
  void read_as_value(NodeId name) { editor_.substitute(tree_[name].begin, std::string(tree_[name].size(), '1')); }

  [[nodiscard]] NodeId first_leaf(NodeId id) const {
    while (tree_[id].next > id + 1) ++id;
    return id;
  }

  /// Whether a name is followed by arguments, as in `f(a)`, and not by the `(*)` of a function pointer type.
  [[nodiscard]] bool is_called(NodeId name) const {
    const std::string_view after = tree_.text.substr(after_layout(tree_.text, tree_[name].end));
    const std::size_t inner = std::min(after.find_first_not_of("*&^ ", 1), after.size());
    return after.starts_with('(') &&
           (inner == 1 || !(after.substr(inner).starts_with(')') || after.substr(inner).starts_with("const")));
  }

  bool starts_with_value(NodeId parameter) {
    return is_value(tree_.name(parameter + 1) == "qualified_identifier" ? meaning_of(parameter + 1)
                                                                        : names_.declared(first_leaf(parameter)));
  }

  /// Whether a node that parsed as a function declarator has a value where a parameter's type should be, as in
  /// `int(f())` when `f` is a function.
  bool has_value_as_parameter(NodeId function) {
    return tree_.name(function).ends_with("function_declarator") &&
           std::ranges::any_of(editor_.children(function), [&](NodeId each) {
             return tree_.name(each) == "parameter_declaration" && starts_with_value(each);
           });
  }

  /// Returns the text to put before node `id` in order to parse it by itself: declarations for the names in the node,
  /// and then the opening of a function's body.
  std::string context_for(NodeId id) {
    std::string declarations;
    std::string parameters;
    std::set<std::string_view> seen;
    for (NodeId each = id; each < tree_[id].next; ++each) {
      const std::string_view name = tree_.text_of(tree_[each]);
      if (!is_among(tree_.name(each), {"identifier", "type_identifier", "namespace_identifier"}) ||
          !seen.insert(name).second)
        continue;
      const Meaning meaning = names_.likely(each);
      if (names_.is_template_parameter(each)) {
        parameters += formatted("{}class {}", parameters.empty() ? "" : ",", name);
      } else if (meaning != Meaning::unknown) {
        declarations += formatted("{}int {}{};", meaning == Meaning::type ? "typedef " : "", name,
                                  meaning == Meaning::function ? "()" : "");
      }
    }
    return declarations + (parameters.empty() ? "" : formatted("template<{}>", parameters)) + "void f_(){";
  }

  /// Parses the text in `range`, a part of node `id`, again: between `before` and `after`, inside a function's body.
  /// Returns the new node for that range, or no_node.
  NodeId read_again(NodeId id, std::string_view before, Range range, std::string_view after) {
    return graft_fragment(editor_, context_for(id).append(before), tree_.text_of(range), formatted("{}}}", after),
                          range.begin);
  }

  NodeId read_as_expression(NodeId id, Range range) {
    const NodeId value = read_again(id, "return +0,", range, ";");
    if (value != no_node) decided_up_to_ = tree_[id].next;
    return value;
  }

  /// Parses a range as the declarators of a declaration, and returns that declaration. Its first two children are the
  /// dummy type `extern int`.
  NodeId read_as_declarators(NodeId id, Range range) {
    constexpr std::string_view type = "extern int";
    const std::string_view text = tree_.text_of(range);
    const std::string declaration = formatted("{}{}{}", type, text, text.ends_with(';') ? "" : ";");
    return graft_fragment(editor_, context_for(id), declaration, "}", std::ptrdiff_t{range.begin} - std::ssize(type));
  }

  /// Returns what a name, which may be qualified, stands for. Without `typename`, the `T::a` of a template parameter
  /// `T` is a value.
  Meaning meaning_of(NodeId name) {
    if (is_among(tree_.name(name), {"template_function", "template_type"})) return names_.declared(name + 1);
    if (tree_.name(name) != "qualified_identifier") return names_.likely(name);
    if (names_.is_template_parameter(name + 1)) return Meaning::variable;
    const NodeId last = tree_[name].next - 1;
    return tree_.kind(last).is(KindRow::is_name) && names_.likely(last) == Meaning::type ? Meaning::type
                                                                                         : Meaning::unknown;
  }

  /// Returns whether the `(name)` before the `+`, `-`, `*` or `&` at offset `op` is a type or a value. For an unknown
  /// name the spacing decides, since people write `(T) -x` but `(a) - x`.
  Meaning before_sign(NodeId name, Offset op) {
    if (const Meaning meaning = meaning_of(name); meaning != Meaning::unknown) return meaning;
    tree_.ambiguous.push_back(op);
    return is_space(tree_.text[op + 1]) ? Meaning::variable : Meaning::type;
  }

  /// Corrects a node that parsed as a cast, such as `(a) - 1`, if the name in parentheses is a value.
  void decide_cast(NodeId id) {
    const NodeId type = tree_.child(id, "type");
    const NodeId name = type + 1;
    const Offset start = tree_[tree_.child(id, "value")].begin;
    if (tree_.name(name) == "qualified_identifier" && tree_[name].end == tree_[type].end)
      return decide_qualified_cast(id, name, start);
    if (tree_.name(name) != "type_identifier") return;
    if (is_value(names_.declared(name)) || (is_cpp_ && starts_with_operator_word(tree_.text.substr(start))))
      return read_as_value(name);
    // Nothing can be cast to a function or an array, so `(f(a)) - 1` is a subtraction.
    const bool is_applied =
        is_called(name) || tree_.text.substr(after_layout(tree_.text, tree_[name].end)).starts_with('[');
    if (is_applied && names_.declared(name) != Meaning::type && !editor_.text(type).ends_with('*'))
      return read_as_value(name);
    if (tree_[type].next != name + 1) return;
    if (tree_.text.substr(start).starts_with("&&") && names_.likely(name) != Meaning::type) return read_as_value(name);
    if (starts_with_sign(tree_.text.substr(start))) {
      if (is_value(before_sign(name, start))) read_as_value(name);
    } else if (tree_.text[start] == '(' && names_.likely(name) != Meaning::type) {
      is_value(names_.likely(name)) ? read_as_value(name) : tree_.ambiguous.push_back(start);
    }
  }

  /// Corrects a node that parsed as a cast, such as `(a::b) - c`, if the name is a value. A qualified name cannot be
  /// masked as digits, so the operator after it is masked as one that can only be infix.
  void decide_qualified_cast(NodeId id, NodeId name, Offset start) {
    const std::string_view rest = tree_.text.substr(start);
    if (rest.starts_with("&&")) {
      editor_.substitute(start, "||");
    } else if (starts_with_sign(rest)) {
      if (is_value(before_sign(name, start))) editor_.substitute(start, "%");
    } else if (starts_with_operator_word(rest)) {
      editor_.mark_chain_error(tree_.child(id, "value"));
      editor_.mark_error(id);
    } else if (is_among(rest.substr(0, 1), {"(", "+", "-", "["}) && is_value(meaning_of(name))) {
      editor_.mark_error(id);
    }
  }

  /// Corrects a `(T)` that parsed as an expression, as in `(T) - 1` or `(T)(x)`, if it is the type of a cast.
  void decide_parentheses(NodeId id) {
    const NodeId name = id + 2;
    const NodeId next = tree_[id].next;
    const NodeId parent = tree_[id].parent;
    if (next == editor_.original_size() || tree_[name].next + 1 != next) return;
    if (is_unread_type(name)) return read_as_type(name);
    if (tree_.name(name) != "identifier" &&
        !(tree_.name(name) == "template_function" && names_.declared(name + 1) == Meaning::type))
      return;
    if (!tree_.kind(parent).is(KindRow::is_expression) || tree_.name(parent) == "sizeof_expression" ||
        is_in_directive(id))
      return;
    const Offset start = tree_[next].begin;
    if (!tree_.token(next).empty() && starts_with_sign(tree_.text.substr(start))) {
      // Mask the sign as `~`, which can only be a prefix, to force a cast.
      if (before_sign(name, start) == Meaning::type) editor_.substitute(start, "~");
    } else if (is_among(tree_.token(next), {"++", "--"}) && names_.declared(name) == Meaning::type) {
      // In `(T) ++a`, the `++` belongs to `a`, but the grammar attached it to `(T)`.
      editor_.mark_enclosing_operators_error(id);
    } else if (tree_.name(parent) == "call_expression" && tree_.field(id) == "function") {
      const Meaning meaning = meaning_of(name);
      const std::size_t arguments = tree_.parts(parent, 1).size();
      if (arguments == 0 || is_value(meaning) || (arguments > 1 && meaning == Meaning::unknown)) return;
      // `(T)(U) * p` is two casts.
      const Offset after = after_layout(tree_.text, tree_[parent].end);
      const bool has_type = tree_[parent].next == next + 3 && names_.declared(next + 1) == Meaning::type;
      if (has_type && starts_with_sign(tree_.text.substr(after))) return editor_.substitute(after, "~");
      if (meaning == Meaning::unknown) tree_.ambiguous.push_back(start);
      casts_.push_back(parent);
    }
  }

  bool is_type_name(NodeId id) {
    return tree_.name(id) == "primitive_type" || (is_among(tree_.name(id), {"identifier", "template_function"}) &&
                                                  names_.declared(first_leaf(id)) == Meaning::type);
  }

  /// Whether a node that parsed as a call is really a function type, such as `T()` or `T(U())`.
  bool is_function_type(NodeId id, int depth) {
    constexpr int max_depth = 20;
    return tree_.name(id) == "call_expression" && is_type_name(id + 1) && depth < max_depth &&
           std::ranges::all_of(tree_.parts(id, 1), [&](NodeId each) { return is_function_type(each, depth + 1); });
  }

  /// Whether an expression in parentheses is really a type, as in `sizeof(T[2])` or the cast `(T())-a`.
  bool is_unread_type(NodeId id) {
    const bool is_function = is_function_type(id, 0);
    if (!is_function && !(tree_.name(id) == "subscript_expression" && is_type_name(id + 1))) return false;
    const NodeId outer = tree_[id].parent;
    const std::string_view next = tree_.text.substr(after_layout(tree_.text, tree_[outer].end));
    return !is_function || tree_.name(tree_[outer].parent) == "sizeof_expression" || starts_with_sign(next) ||
           is_among(next.substr(0, 1), {"(", "["});
  }

  void read_as_type(NodeId id) {
    const NodeId outer = tree_[id].parent;
    const NodeId type =
        tree_.name(tree_[outer].parent) == "sizeof_expression" ? read_again(id, "return(", tree_[id], ")x;") : no_node;
    if (editor_.kind(type) != "type_descriptor") {
      editor_.mark_error(id);
      return editor_.mark_error(outer);
    }
    editor_.assign(id, type);
    decided_up_to_ = tree_[id].next;
  }

  /// Marks `new (T()) U` as an error, since it has a type where the placement argument should be.
  void decide_new(NodeId id) {
    const NodeId place = tree_.child(id, "placement");
    if (place == no_node || tree_[place].next < place + 7) return;
    NodeId start = place + 2;
    while (tree_.name(start) == "subscript_expression") ++start;
    if (tree_.token(tree_.sibling_after(place + 2)) == ")" && is_function_type(start, 0)) editor_.mark_error(id);
  }

  /// Marks `f < a` as an error if `f` is a function or a type. The `<` then opens template arguments that the grammar
  /// failed to parse.
  void decide_comparison(NodeId id) {
    const NodeId op = tree_[id + 1].next;
    if (tree_.token(op) == "<" && editor_.text(op) == "<" && tree_.name(op - 1) == "identifier" &&
        !is_among(tree_.field(op - 1), {"name", "field"}) && names_.declared(op - 1) != Meaning::unknown &&
        names_.declared(op - 1) != Meaning::variable) {
      for (; tree_.name(id) == "binary_expression"; id = tree_[id].parent) editor_.mark_error(id);
    }
  }

  [[nodiscard]] bool is_in_directive(NodeId id) const {
    id = outermost_expression(tree_, id);
    return tree_.field(id) == "condition" && tree_.name(tree_[id].parent).starts_with("preproc");
  }

  /// Turns `(T)(x)`, which the grammar read as a call, into a cast.
  void make_cast(NodeId call) {
    const TreeEditor::Ids parts = editor_.children(call);
    const TreeEditor::Ids type = editor_.children(parts[0]);
    const bool is_template = editor_.kind(type[1]) == "template_function";
    editor_.rename(is_template ? editor_.first(type[1]) : type[1], "type_identifier");
    if (is_template) editor_.rename(type[1], "template_type");
    const NodeId descriptor = editor_.add("type_descriptor", {editor_.with_field(type[1], "type")});
    NodeId inner = parts[parts.size() - 2];
    for (std::size_t comma = parts.size() - 3; comma > 1; comma -= 2) {
      inner =
          editor_.add("comma_expression", {editor_.with_field(parts[comma - 1], "left"),
                                           editor_.with_field(parts[comma], ""), editor_.with_field(inner, "right")});
    }
    const NodeId value = editor_.add(
        "parenthesized_expression",
        {editor_.with_field(parts[1], ""), editor_.with_field(inner, ""), editor_.with_field(parts.back(), "")});
    editor_.reshape(call, "cast_expression",
                    {type[0], editor_.with_field(descriptor, "type"), type[2], editor_.with_field(value, "value")});
  }

  /// Where both a type and an expression are allowed, parses a type again as an expression if its name is a value:
  /// `sizeof(a[1])` and `N<f(a)>`. `sizeof(f(a))` is taken for an expression even if `f` is unknown, since a function
  /// type has no size.
  void decide_type(NodeId id) {
    const std::string_view owner = tree_.name(tree_[id].parent);
    const bool is_macro = owner == "macro_type_specifier";
    const bool is_size = owner == "sizeof_expression" || is_macro;
    if (!is_size && !is_among(owner, {"template_function", "template_type", "template_method", "alignas_qualifier"}))
      return;
    if (is_size && !is_macro) sizes_.push_back(tree_[id].parent);
    const NodeId name = first_leaf(id);
    const bool is_qualified = tree_.name(id + 1) == "qualified_identifier";
    const Meaning meaning = is_qualified ? meaning_of(id + 1) : names_.declared(name);
    const bool is_function = meaning != Meaning::type && is_called(name) && !editor_.text(id).ends_with('*');
    const bool is_cast = is_among(
        editor_.text(name), {"static_cast", "dynamic_cast", "const_cast", "reinterpret_cast", "noexcept", "typeid"});
    const bool is_named = tree_.kind(name).is(KindRow::is_name);
    if (!(is_named && (is_value(meaning) || is_cast || (is_size && is_function))) &&
        !has_value_as_parameter(tree_.child(id, "declarator")))
      return;
    if (const NodeId value = read_as_expression(id, tree_[id]); value != no_node) editor_.assign(id, value);
  }

  /// Marks the operand of `alignas(T())` as an error: it is a function type, which the grammar reads as a call.
  void decide_alignment(NodeId id) {
    const NodeId operand = id + 3;
    if (tree_.name(operand) == "call_expression" && names_.declared(first_leaf(operand)) == Meaning::type)
      editor_.mark_error(operand);
  }

  /// Wraps the `(T)` of `sizeof(T)` in a parenthesized expression, so that the pattern `sizeof($x)` matches types too.
  void enclose_operand(NodeId id) {
    const TreeEditor::Ids parts = editor_.children(id);
    if (parts.size() != 4) return;
    const NodeId value =
        editor_.add("parenthesized_expression", {parts[1], editor_.with_field(parts[2], ""), parts[3]});
    editor_.set_children(id, {parts[0], editor_.with_field(value, "value")});
  }

  /// Turns a statement that parsed as an expression, such as `T (*f)(int);`, into a declaration, if `T` is a type and
  /// the rest parses as declarators.
  void decide_statement(NodeId id) {
    const NodeId start = tree_.name(id) == "for_statement" ? tree_.child(id, "initializer") : id;
    if (start == no_node) return;
    const NodeId name = first_leaf(start);
    // `T;` is neither a declaration nor an expression if `T` is a type.
    if (start == id && tree_[id].next == name + 2 && tree_.name(id + 1) == "identifier" &&
        names_.declared(name) == Meaning::type)
      return editor_.mark_error(id);
    const NodeId type = tree_.name(name - 1) == "template_function" ? name - 1 : name;
    if (tree_.field(type) != "function" ||
        (tree_.name(name) != "primitive_type" && names_.declared(name) != Meaning::type))
      return;
    const NodeId copy = read_as_declarators(start, {tree_[type].end, tree_[start].end});
    const NodeId closer = tree_[type - 1].next - 1;
    const bool may_declare =
        closer == tree_[type].next + 2 && tree_.name(closer - 1) == "identifier" && tree_.token(closer + 1) == "(";
    if (editor_.kind(copy) != "declaration" && !may_declare) return;
    if (start != id || editor_.kind(copy) != "declaration") return editor_.mark_chain_error(start);
    if (tree_.name(name) == "identifier") editor_.rename(name, "type_identifier");
    if (type != name) editor_.rename(type, "template_type");
    TreeEditor::Ids parts = editor_.children(copy);
    parts[1] = editor_.with_field(type, "type");
    editor_.reshape(id, "declaration", {parts.begin() + 1, parts.end()});
    decided_up_to_ = tree_[id].next;
  }

  /// Whether a node that parsed as a declaration is more likely a loop macro with its body. `EACH(a) f(b);` is, and so
  /// is `EACH(a) b = c;` if `a` is a variable.
  bool is_loop_macro(NodeId type, NodeId declarator) {
    if (tree_.name(type) != "macro_type_specifier") return false;
    const std::string_view macro = editor_.text(type + 1);
    const bool gives_type = macro.ends_with("typeof") || macro.ends_with("TYPEOF") || macro.ends_with("typeof__");
    return tree_.name(declarator) == "function_declarator" ||
           (!gives_type && is_value(names_.declared(first_leaf(type + 3))));
  }

  /// Corrects a node that parsed as a declaration but is an expression: `a * b;` where `a` is a variable, and `a::b;`,
  /// which the grammar reads as declaring `::b`.
  void decide_declaration(NodeId id) {
    const NodeId type = editor_.text(id + 1) == "__extension__" ? tree_[id + 1].next : id + 1;
    const NodeId name = first_leaf(type);
    const NodeId next = tree_.field(type) == "type" ? tree_.sibling_after(type) : no_node;
    if (is_loop_macro(type, next) && is_in_function(tree_, id)) return editor_.mark_error(id);
    // `int (f(a));` is a cast if `a` is a value.
    const NodeId declarator = tree_.child(id, "declarator");
    if (is_cpp_ && tree_.name(declarator) == "parenthesized_declarator" && has_value_as_parameter(declarator + 2))
      return editor_.mark_error(id);
    // In `for (decltype(a)::b * f(c); ...)`, nothing shows whether `b` is a type, but a `for` cannot declare a
    // function.
    if (tree_.field(id) == "initializer" && editor_.text(type).starts_with("decltype") &&
        tree_.name(next) == "pointer_declarator" && tree_.name(next + 2) == "function_declarator")
      return editor_.mark_error(id);
    if (next == no_node || !tree_.kind(name).is(KindRow::is_name) || is_word_character(tree_.text[tree_[next].begin]) ||
        !is_in_function(tree_, id))
      return;
    const bool is_qualified = tree_.name(type) == "qualified_identifier";
    if (!is_qualified && is_value(names_.declared(name)) && name == type) {
      decided_up_to_ = tree_[id].next;
      return read_as_value(name);
    }
    if (!editor_.text(next).starts_with("::") && !(is_qualified && is_value(meaning_of(type)))) return;
    const NodeId semicolon = tree_[id].next - 1;
    if (tree_.token(semicolon) != ";" || !tree_.field(id).empty()) return editor_.mark_error(id);
    const NodeId value = read_as_expression(id, {tree_[id].begin, tree_[semicolon - 1].end});
    if (value != no_node) editor_.reshape(id, "expression_statement", {editor_.with_field(value, ""), semicolon});
  }

  [[nodiscard]] bool is_type_place(NodeId id) const {
    return tree_.name(tree_[id].parent) == "dependent_type" || tree_.field(id) == "declarator";
  }

  /// Corrects a node that parsed as a template with arguments, as in `a < b > (c)`, if `a` is a value and the angles
  /// are comparisons.
  void decide_template(NodeId id) {
    const bool is_qualified = tree_.name(tree_[id].parent) == "qualified_identifier" && tree_.field(id) == "name";
    if (is_qualified && is_value(meaning_of(tree_[id].parent)) && tree_.token(id + 2) == "<" &&
        !is_type_place(tree_[id].parent))
      editor_.substitute(tree_[id + 2].begin, "%");
    const bool is_member =
        tree_.field(id) == "scope" && tree_.name(tree_[tree_[id].parent].parent) == "field_expression";
    if (is_member && names_.likely(id + 1) != Meaning::type && tree_.text.substr(tree_[id + 1].end).starts_with(" < "))
      editor_.substitute(tree_[id + 2].begin, "%");
    if (!is_qualified && tree_.kind(id + 1).is(KindRow::is_name) && names_.declared(id + 1) == Meaning::variable)
      read_as_value(id + 1);
  }

  /// `T v(a);` declares a function only if `a` is a type. Otherwise this masks it as `T v{a};`, where `a` must be an
  /// expression.
  void decide_prototype(NodeId id) {
    const NodeId declaration = tree_[id].parent;
    const NodeId closer = tree_[id].next - 1;
    if (tree_.name(declaration) != "declaration" || tree_.token(closer) != ")" || tree_[closer].parent != id) return;
    const NodeId type = tree_.child(declaration, "type");
    if (type == no_node || tree_.text_of(tree_[type]) == "void" || tree_.name(id + 1) != "identifier") return;
    const std::vector<NodeId> parameters = tree_.parts(id, 1);
    const auto names_value = [&](NodeId parameter) {
      const NodeId name = parameter + 1;
      const bool is_named = tree_.name(parameter).ends_with("parameter_declaration") &&
                            is_among(tree_.name(name), {"type_identifier", "qualified_identifier", "template_type"});
      return is_named && tree_.name(tree_.sibling_after(name)) != "identifier" && is_value(meaning_of(name));
    };
    // Functions are rarely declared inside functions, so inside one, assume that a name is a value unless it is known
    // to be a type.
    const auto may_be_value = [&](NodeId parameter) {
      const NodeId name = parameter + 1;
      return tree_.name(parameter) == "parameter_declaration" &&
             is_among(tree_.name(name), {"type_identifier", "qualified_identifier"}) &&
             meaning_of(name) != Meaning::type &&
             is_among(tree_.name(tree_.sibling_after(name)),
                      {"", "abstract_function_declarator", "abstract_array_declarator", "parenthesized_declarator"});
    };
    const bool is_variable =
        std::ranges::any_of(parameters, names_value) ||
        (!parameters.empty() && is_in_function(tree_, id) && std::ranges::all_of(parameters, may_be_value));
    if (!is_variable) return;
    editor_.substitute(tree_[id + 2].begin, "{");
    editor_.substitute(tree_[closer].begin, "}");
  }

  TreeEditor& editor_;
  Tree& tree_;
  DeclaredNames names_;
  bool is_cpp_ = tree_.language->table().name == "cpp";
  NodeId decided_up_to_ = 0;  // Nodes before this one are skipped, because they have been or will be parsed again.
  // Calls to turn into casts, and `sizeof`s to wrap. They are changed only if no further parse is needed.
  std::vector<NodeId> casts_;
  std::vector<NodeId> sizes_;
};

}  // namespace

void disambiguate_by_declarations(TreeEditor& editor) { Disambiguator(editor).run(); }

void restore_masked_operator(TreeEditor& editor, NodeId id) {
  const NodeId op = editor.child(id, "operator");
  if (editor.token(op).empty() || editor.token(op) == editor.text(op)) return;
  editor.respell(op);
  if (editor.token(op) == ",")
    return editor.reshape(id, "comma_expression", {editor.first(id), editor.with_field(op, ""), editor.last(id)});
  if (editor.kind(id) == "unary_expression" && is_among(editor.token(op), {"*", "&"}))
    editor.rename(id, "pointer_expression");
}

}  // namespace pleach::internal::codemod
