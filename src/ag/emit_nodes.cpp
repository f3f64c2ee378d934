// Writes the node types. A production is an aggregate, and a tree is a shared pointer to a const variant of those, so
// that <pleach/strategy.hpp> can rewrite it.
#include "ag/emit.hpp"

namespace pleach::internal::ag {
namespace {

/// Returns the types that a TYPE container holds, such as a map's key and value. They are the types of its productions'
/// fields, without the tail `tl` of a list, map or set.
std::vector<const Type*> element_types(const Grammar& grammar, const Nonterminal& container) {
  std::vector<const Type*> types;
  for (const Index index : container.productions) {
    const Production& production = grammar.productions[index];
    for (const Index field : production.fields) types.push_back(&production.values[field].type);
  }
  if (container.is_sequence()) types.pop_back();
  return types;
}

std::string_view template_of(Shape shape) {
  switch (shape) {
    case Shape::data: return "std::shared_ptr";
    case Shape::list: return "std::vector";
    case Shape::maybe: return "std::optional";
    case Shape::either: return "std::variant";
    case Shape::map: return "std::map";
    case Shape::set: return "std::set";
    case Shape::tuple: return "std::tuple";
  }
  return {};
}

void point_at(const Type& type, CppWriter& out) { out.from(type.written->name.span); }

void emit_production(const Grammar& grammar, const Production& production, CppWriter& out) {
  const std::string handle = identifier(grammar.owner(production).name.text);
  out.open("struct {}", struct_name(grammar, production));
  for (const Index field : production.fields) {
    const Value& value = production.values[field];
    if (value.type.nonterminal == none) point_at(value.type, out);
    out.line("{} {};", value.type.text, identifier(value.name));
  }
  out.from_here();
  out.line("operator {}() const&;", handle);
  out.line("operator {}() &&;", handle);
  out.close(";");
}

}  // namespace

std::string struct_name(const Grammar& grammar, const Production& production) {
  return identifier(grammar.name_of(production));
}

void emit_type_names(const Grammar& grammar, CppWriter& out) {
  for (const Nonterminal& nonterminal : grammar.nonterminals) {
    if (nonterminal.productions.size() == 0) {
      throw Error(error(Code::undeclared, nonterminal.name.span, "`{}` has no constructor", nonterminal.name.text));
    }
    if (nonterminal.shape != Shape::data) continue;
    out.line("using {0} = std::shared_ptr<const struct {0}_variant>;", identifier(nonterminal.name.text));
  }
}

void emit_nodes(const Grammar& grammar, CppWriter& out) {
  DependencyGraph elements(grammar.nonterminals.size());
  for (Index index = 0; index < elements.size(); ++index) {
    if (grammar.nonterminals[index].shape == Shape::data) continue;
    for (const Type* type : element_types(grammar, grammar.nonterminals[index])) {
      if (type->nonterminal != none) elements[index].push_back({Dependency::Kind::tree, type->nonterminal});
    }
  }
  const Sorted sorted = sort_values(elements);
  if (sorted.cyclic != none) {
    const Name& name = grammar.nonterminals[sorted.cyclic].name;
    throw Error(error(Code::cycle, name.span, "the TYPE `{}` contains itself", name.text).help("make it a DATA"));
  }
  for (const Index index : sorted.values) {
    const Nonterminal& container = grammar.nonterminals[index];
    if (container.shape == Shape::data) continue;
    std::vector<std::string> arguments;
    for (const Type* type : element_types(grammar, container)) {
      if (arguments.empty()) point_at(*type, out);
      arguments.push_back(type->text);
    }
    out.line("using {} = {}<{}>;", identifier(container.name.text), template_of(container.shape), joined(arguments));
  }
  out.from_here();
  for (const Nonterminal& nonterminal : grammar.nonterminals) {
    if (nonterminal.shape != Shape::data) continue;
    const std::string handle = identifier(nonterminal.name.text);
    std::vector<std::string> cases;
    out.blank();
    for (const Index production : nonterminal.productions) {
      emit_production(grammar, grammar.productions[production], out);
      cases.push_back(struct_name(grammar, grammar.productions[production]));
    }
    out.open("struct {}_variant : pleach::ag::detail::Node<{}>", handle, joined(cases));
    out.line("using {0}_variant::Node::Node;", handle);
    out.close(";");
    for (const std::string& name : cases) {
      for (const auto& [qualifier, self] : {std::pair{"const&", "*this"}, {"&&", "std::move(*this)"}}) {
        out.line("inline {0}::operator {1}() {2} {{ return pleach::ag::detail::lift<{1}_variant>({3}); }}", name,
                 handle, qualifier, self);
      }
    }
  }
}

}  // namespace pleach::internal::ag
