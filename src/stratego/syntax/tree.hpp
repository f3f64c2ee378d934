// The syntax tree of Stratego. Names are not resolved yet: `None` may be a variable, and `F(s)` a congruence.
//
// Terms and strategies nest in each other freely, so one node type serves both, and a walk that handles only a few
// kinds stays short.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "support/source_file.hpp"

namespace pleach::internal::stratego::syntax {

/// The parser rejects a deeper tree. A sequence, a choice or a list is one level, however long it is.
constexpr std::size_t max_nesting = 5000;

/// Each comment lists the fields that the kind uses, and then its children in brackets. A child marked `?` is a
/// `nothing` node when absent.
enum class Kind : std::uint8_t {
  nothing,
  group,  // (any...)

  // Terms, for matching and building alike.
  name,         // text: a variable, a list variable `x*`, or a bare constant.
  wildcard,     // (default?): `_`, or `_ t` in an overlay.
  integer,      // number. A character is one too.
  real,         // text
  string,       // text, with its escapes decoded.
  application,  // text (arguments...). A quoted constructor keeps its quotes.
  tuple,        // (terms...). `(t)` is just t.
  list,         // (terms..., tail?)
  annotated,    // (term, list): `t{a, b}`. In `t{^ts}` the list has only a tail.
  alias,        // text (term): `x@t`.
  exploded,     // (constructor, arguments): `c#(ts)`.
  applied,      // (strategy, term): `<s> t`, as a term or as a strategy.
  wrapped,      // (strategy): `<s>`.
  quotation,    // (string or splice...), with its common indentation dropped.
  splice,       // text (term): a `[t]` within `$[..]`. `text` is the indentation to add after each newline of t.
  code,         // `|[ ... ]|`, quoted source code. src/codemod replaces it before names are resolved.
  ascribed,     // (term, type): `t :: T`. After types are checked, `text` is set and this is a check at run time.
  unparsed,     // (names...): a term or a strategy with a syntax error, and the names that stand in it.

  // Strategies.
  id,
  fail,
  match,         // (term)
  build,         // (term)
  sequence,      // (strategies...)
  choice,        // (strategies...): `<+` and `+` alike.
  guarded,       // (condition, then, else): `a < b + c`.
  conditional,   // (condition, then, else?): `if`.
  cases,         // (subject, otherwise?, condition, body, condition, body...): `switch`.
  negation,      // (strategy)
  where,         // (strategy): also `test`.
  with,          // (strategy)
  recursion,     // text (strategy): `rec x(s)`.
  let,           // (definitions..., body)
  scope,         // (names..., strategy): `{x, y: s}`.
  fresh,         // (strategy): `{s}`.
  then_match,    // (strategy, term): `s => t`.
  assignment,    // (pattern, term): `p := t`.
  lambda,        // (rule): `\ l -> r \`.
  rule,          // (left, right, where or with...). On its own it is `(l -> r)`.
  all,           // (strategy)
  one,           // (strategy)
  some,          // (strategy)
  reference,     // text: a bare name.
  call,          // text (group of strategies, group of terms?): the second is there if `|` is. May be a congruence.
  dynamic_call,  // (term, group of strategies, group of terms): `call(t|s|t)`.
  proceed,       // (group of strategies?, group of terms?)
  primitive,     // text (group of strategies, group of terms)
  import_term,   // text: the path.
  type_test,     // (type): `is(T)`.
  cast,          // (type): `cast(T)`. After types are checked, `text` is set, and `number` is 1 if it may just fail.

  // Congruences other than on a plain constructor, which is a `call`.
  literal_congruence,    // (integer, real or string)
  quoted_congruence,     // text (strategies...), with the quotes.
  tuple_congruence,      // (strategies...). `(s)` is just s.
  list_congruence,       // (strategies..., tail?)
  exploded_congruence,   // (strategy, strategy): `s#(s)`.
  annotated_congruence,  // (strategy, strategy): `s{s}`.

  // Dynamic rules. None is left once they are lifted.
  dynamic_rules,   // (the kinds below...): `rules(...)`.
  label_scope,     // text (label): `R+l`.
  set_rule,        // (head, rule, dependencies?): `R : l -> r depends on t`.
  add_rule,        // (head, rule, dependencies?): `R :+ l -> r`.
  set_rule_match,  // (head, term): `R : t`.
  undefine_rule,   // (head, term): `R :- t`.
  assign_rule,     // (head, key?, value): `R := v` and `R : k := v`.
  append_rule,     // (head, key?, value): `R :+= v` and `R : k :+= v`.
  rule_head,       // text (group of parameters, group of terms, label?). number: 1 for `R+l`, 0 for `R.l` or none.
  dynamic_scope,   // (group of rule names, strategy): `{| R, S.l : s |}`.
  rule_name,       // text (label?). number as in rule_head.
  computed_names,  // (term): `~t`, in place of a group of rule names.
  fork,            // (left, right, names to intersect?, names to unite?): `/R\`, `\R/` and `/R\S/`.
  fixed_point,     // (strategy, names to intersect?, names to unite?): the starred forms.

  // Definitions.
  definition,  // text (group of parameters, group of terms, body?). A rule's body is its `rule`. number: Modifiers.
               // A local definition is followed by the declarations of its type, as further children.
  parameter,   // text: a strategy parameter.

  // Types.
  sort,           // text (types...): a sort, a built-in type or a type variable.
  tuple_type,     // (types...)
  dynamic_type,   // `?`
  strategy_type,  // (group of strategy types, group of types, input, result?). `TP` and `?` have only an input.
};

/// The bits of a definition's `number`. An external definition has no body. If a library strategy is overridable, a
/// program may define one of the same name, which is then used instead.
enum Modifier : std::uint8_t {
  is_rule = 1,
  is_external = 2,
  is_internal = 4,
  is_extension = 8,
  is_override = 16,
  is_overridable = 32,
  is_guard = 64,  // A clause that the type checker has added, which only checks types.
};

struct Node {
  Kind kind = Kind::nothing;
  Span span = {};  // The span of the node's name if it has one, and otherwise of the whole node.
  std::string text = {};
  std::int64_t number = 0;
  std::vector<Node> children = {};

  [[nodiscard]] const Node& operator[](std::size_t index) const { return children[index]; }
  [[nodiscard]] bool is_present() const { return kind != Kind::nothing; }
};

/// Returns a vector of its arguments. Unlike a braced list, it moves temporaries and does not copy their subtrees.
template <typename... Parts>
[[nodiscard]] std::vector<Node> nodes(Parts&&... parts) {
  std::vector<Node> result;
  result.reserve(sizeof...(parts));
  (result.push_back(std::forward<Parts>(parts)), ...);
  return result;
}

[[nodiscard]] inline bool is_list_variable(const Node& node) {
  return node.kind == Kind::name && node.text.ends_with('*');
}

/// Calls `visit` on a node and then on all its descendants.
template <typename Tree, typename Visit>
void for_each_node(Tree& node, const Visit& visit) {
  visit(node);
  for (Tree& child : node.children) for_each_node(child, visit);
}

struct Import {
  std::string path;  // Without the `/-` of a wildcard.
  Span span;
  bool is_wildcard = false;
};

struct Constructor {
  std::string name;  // A quoted name keeps its quotes. Empty for a nameless declaration, such as `: Int -> Exp`.
  Span span;
  std::vector<Node> argument_types;
  Node result_type;
  bool is_internal = false;
};

struct Overlay {
  std::string name;
  Span span;
  std::vector<Node> parameters;
  Node term;
};

/// The number (*stamp*) that identifies each dynamic rule at run time, keyed by a text form of the rule that ignores
/// the names of variables. See dynamic/catalogue.hpp.
using Stamps = std::map<std::string, std::size_t>;

/// `using |[ imports ]| for "name", ...`: imports in the language of the source code that the rules are for.
struct Using {
  Span code;  // With its brackets.
  std::vector<std::string> names = {};
};

/// `@name` or `@name("message")`, before a definition.
struct Annotation {
  std::string name;
  Span span;
  Node message;                // A `string`, or nothing.
  std::size_t definition = 0;  // An index into Module::definitions.
};

/// What the parser has left out of a module after syntax errors.
struct Skipped {
  std::vector<std::string> names;    // Every name in that text.
  std::vector<std::string> defined;  // The names that it may define or declare.
  std::vector<std::string> sorts;    // The names in the parts of it that belong to a signature.
  bool may_be_anything = false;      // It is in the imports, or its tokens cannot be trusted.
};

struct Module {
  Source source;
  std::string name;  // Empty if the file starts with `specification` in place of `module NAME`.
  std::vector<Import> imports;
  std::vector<Constructor> constructors;
  std::vector<Constructor> injections;
  std::vector<Overlay> overlays;
  std::vector<Node> definitions;

  std::vector<Node> sorts;  // Each is a `sort`.
  // Each of these is a `strategy_type`, whose text and span are the declared name.
  std::vector<Node> declarations;
  std::vector<Node> overlay_declarations;

  std::vector<Span> extents;  // The whole text of each definition and declaration, in order.
  Skipped skipped;

  // Only src/codemod reads these three.
  std::vector<Span> languages;
  std::vector<Using> usings;
  std::vector<Annotation> annotations;

  /// If this is set on the first module, the numbers that identify dynamic rules are taken from this table and added to
  /// it. The REPL uses that to keep a rule's number the same from one compilation to the next.
  Stamps* lasting_stamps = nullptr;
};

/// Calls `change` on each span in a module, other than those that only src/codemod reads.
void for_each_span(Module& module, const std::function<void(Span&)>& change);

/// Returns the `$x` and `$x...` in a quotation of source code or in a message, each as a `name` without its `$`.
[[nodiscard]] std::vector<Node> variables_in(const Span& text);

}  // namespace pleach::internal::stratego::syntax
