#include "stratego/types/casts.hpp"

#include "stratego/dynamic/nodes.hpp"
#include "stratego/types/expectation.hpp"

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

/// Returns a `cast`, or `id` if any term has the type.
Node cast_to(TypeRef type, std::string subject, bool selects, const Maker& make) {
  Node written = syntax_of(type, make);
  if (written.kind == Kind::dynamic_type) return make.of(Kind::id);
  Node cast = make.named(Kind::cast, std::move(subject), syntax::nodes(std::move(written)));
  cast.number = selects ? 1 : 0;
  return cast;
}

}  // namespace

void Casts::add(const RunTimeCheck& check) {
  Node cast = cast_to(check.type, check.subject, check.selects, {check.node->span});
  if (cast.kind == Kind::cast) casts_.emplace(check.node, Cast{check.place, std::move(cast)});
}

/// The guard is a further first clause, which fails after its checks.
void Casts::add_guard(const Node& clause, const Scheme& scheme) {
  const Maker make{clause.span};
  std::vector<Node> terms;
  std::vector<Node> steps{cast_to(scheme.input, Purpose{Purpose::Role::input, clause.text}.text(), false, make)};
  for (const TypeRef type : scheme.terms) {
    std::string subject = Purpose{Purpose::Role::term_argument, clause.text, terms.size()}.text();
    terms.push_back(make.variable(formatted("t%{}", terms.size())));
    steps.insert(steps.end(), {make.build(terms.back()), cast_to(type, std::move(subject), false, make)});
  }
  if (std::ranges::count(steps, Kind::cast, &Node::kind) == 0) return;
  steps.push_back(make.of(Kind::fail));
  guards_.push_back(
      make.definition(clause.text, clause[0].children, std::move(terms), make.sequence(std::move(steps))));
  guards_.back().number = (clause.number & syntax::is_internal) | syntax::is_guard;
}

/// `is_fixed` says that the node must keep its form, as the left side of a dynamic rule must.
void Casts::insert_in(Node& node, bool is_fixed, bool is_element) const {
  const bool is_dynamic_rule = node.kind >= Kind::set_rule && node.kind <= Kind::append_rule;
  for (Node& child : node.children) {
    const bool is_left_side = is_dynamic_rule && &child == &node[1];
    if (is_left_side && child.kind == Kind::rule) {
      for (Node& part : child.children) insert_in(part, is_fixed || &part == &child[0]);
    } else {
      const bool is_in_list =
          node.kind == Kind::ascribed ? is_element : node.kind == Kind::list && &child != &node.children.back();
      insert_in(child, is_fixed || is_left_side, is_in_list);
    }
  }
  if (node.kind == Kind::definition) return node.children.resize(3);
  if (node.kind == Kind::ascribed) node = Node(std::move(node.children[0]));
  if (node.kind == Kind::cast) node = {Kind::id, node.span};
  // A list variable is spliced into its list only if it stands there bare.
  if (is_fixed || (is_element && syntax::is_list_variable(node))) return;
  for (auto [each, end] = casts_.equal_range(&node); each != end; ++each) {
    const auto& [place, check] = each->second;
    const Maker make{check.span};
    node = place == Place::term     ? make.named(Kind::ascribed, check.text, syntax::nodes(std::move(node), check[0]))
           : place == Place::before ? make.sequence(syntax::nodes(check, std::move(node)))
                                    : make.sequence(syntax::nodes(std::move(node), check));
  }
}

void Casts::insert_into(std::span<syntax::Module> modules) && {
  for (syntax::Module& module : modules) {
    for (Node& definition : module.definitions) insert_in(definition, false);
    for (syntax::Overlay& overlay : module.overlays) insert_in(overlay.term, true);
  }
  syntax::Module& main = modules[0];
  main.definitions.insert(main.definitions.begin(), guards_.begin(), guards_.end());
  if (casts_.empty() && guards_.empty()) return;
  const Maker make{{main.source}};
  for (std::string& sort : open_sorts_)
    main.injections.push_back({{}, make.span, {make.of(Kind::dynamic_type)}, make.sort(std::move(sort))});
}

}  // namespace pleach::internal::stratego::types
