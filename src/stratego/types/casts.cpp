#include "stratego/types/casts.hpp"

#include "stratego/dynamic/nodes.hpp"

namespace pleach::internal::stratego::types {
namespace {

using Place = RunTimeCheck::Place;
using dynamic::Maker;

Node syntax_of(TypeRef type, const Maker& make) {
  if (type->kind != Type::Kind::sort && type->kind != Type::Kind::tuple) return make.of(Kind::dynamic_type);
  std::vector<Node> parts;
  for (const TypeRef part : type->parts) parts.push_back(syntax_of(part, make));
  return make.named(type->kind == Type::Kind::sort ? Kind::sort : Kind::tuple_type, std::string(type->name),
                    std::move(parts));
}

/// `is_fixed` says that the node must keep its form, as the left side of a dynamic rule must.
void insert_in(Node& node, const Casts& casts, bool is_fixed) {
  const bool is_dynamic_rule = node.kind >= Kind::set_rule && node.kind <= Kind::append_rule;
  for (Node& child : node.children) {
    const bool is_left_side = is_dynamic_rule && &child == &node[1];
    if (is_left_side && child.kind == Kind::rule) {
      for (Node& part : child.children) insert_in(part, casts, is_fixed || &part == &child[0]);
    } else {
      insert_in(child, casts, is_fixed || is_left_side);
    }
  }
  const auto [first, last] = casts.equal_range(&node);
  if (node.kind == Kind::definition) return node.children.resize(3);
  if (node.kind == Kind::ascribed) node = Node(std::move(node.children[0]));
  if (node.kind == Kind::cast) node = {Kind::id, node.span};
  // A list variable is spliced into its list only if it stands there bare.
  if (is_fixed || syntax::is_list_variable(node)) return;
  for (auto each = first; each != last; ++each) {
    const auto& [place, check] = each->second;
    const Maker make{check.span};
    node = place == Place::term     ? make.named(Kind::ascribed, check.text, syntax::nodes(std::move(node), check[0]))
           : place == Place::before ? make.sequence(syntax::nodes(check, std::move(node)))
                                    : make.sequence(syntax::nodes(std::move(node), check));
  }
}

}  // namespace

void add_cast(const RunTimeCheck& check, Casts& casts) {
  const Maker make{check.node->span};
  Node type = syntax_of(check.type, make);
  if (type.kind == Kind::dynamic_type) return;
  Node cast = make.named(Kind::cast, check.subject, syntax::nodes(std::move(type)));
  cast.number = check.selects ? 1 : 0;
  casts.emplace(check.node, Cast{check.place, std::move(cast)});
}

void insert_casts(const Casts& casts, std::span<syntax::Module> modules) {
  std::vector<Node> guards;
  for (syntax::Module& module : modules) {
    for (Node& definition : module.definitions) {
      insert_in(definition, casts, false);
      const auto cast = casts.find(&definition);
      if (cast == casts.end()) continue;
      const Maker make{definition.span};
      guards.push_back(
          make.definition(definition.text, {}, {}, make.sequence({cast->second.check, make.of(Kind::fail)})));
      guards.back().number = definition.number & syntax::is_internal;
    }
    for (syntax::Overlay& overlay : module.overlays) insert_in(overlay.term, casts, true);
  }
  modules[0].definitions.insert(modules[0].definitions.begin(), guards.begin(), guards.end());
}

}  // namespace pleach::internal::stratego::types
