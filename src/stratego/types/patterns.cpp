// Patterns. Matching one against a type binds its variables, and narrows the type.
#include "stratego/types/checker.hpp"

namespace pleach::internal::stratego::types {

/// Returns the type of the current term after `?pattern`.
TypeRef Checker::match_current(const Node& pattern, TypeRef given) {
  TypeRef projection = nullptr;
  const TypeRef matched = match(pattern, given, projection);
  return projection != nullptr ? projection : matched;
}

/// Returns the type of the terms of type `given` that match. Sets `projection` to the type of the first `<s>` in
/// `node`.
TypeRef Checker::match(const Node& node, TypeRef given, TypeRef& projection) {
  const auto match_children = [&](const Shape& shape) {
    TypeList matched;
    for (std::size_t i = 0; i < node.children.size(); ++i)
      matched.push_back(match(node[i], shape.children[i], projection));
    return matched;
  };
  switch (node.kind) {
    case Kind::name:
      if (names_[node].is_constructor) return narrow(given, take_constructor(node, 0, given).whole);
      bind(node, given);
      return given;
    case Kind::alias: {
      const TypeRef matched = match(node[0], given, projection);
      bind(node, matched);
      return matched;
    }
    case Kind::integer:
    case Kind::real:
    case Kind::string:
    case Kind::quotation: {
      const TypeRef type = build(node, given);
      if (!relations_.overlap(view(given), type)) report_no_match(node, type, given);
      return narrow(given, type);
    }
    case Kind::application: {
      const Shape shape = take_constructor(node, node.children.size(), given);
      match_children(shape);
      return narrow(given, shape.whole);
    }
    case Kind::tuple: return narrow(given, types_.tuple(match_children(take_tuple(node, node.children.size(), given))));
    case Kind::list: return match_list(node, given, projection);
    case Kind::annotated: match(node[1], types_.any_list, projection); return match(node[0], given, projection);
    case Kind::exploded: {
      match(node[0], types_.unknown, projection);
      const Setting inside(context_.is_in_explode, node[1].kind != Kind::wrapped);
      match(node[1], types_.any_list, projection);
      return given;
    }
    case Kind::applied:
    case Kind::wrapped: {
      const TypeRef result = build(node, given);
      if (projection == nullptr) projection = result;
      return given;
    }
    case Kind::ascribed: return match_ascribed(node, given, projection);
    case Kind::unparsed: bind_unparsed(node); return types_.unknown;
    default: return given;
  }
}

TypeRef Checker::match_list(const Node& node, TypeRef given, TypeRef& projection) {
  const TypeRef element = take_list(node, given);
  TypeRef matched = types_.never;
  for (const Node& part : node.children) {
    if (!part.is_present()) continue;
    if (&part == &node.children.back() || syntax::is_list_variable(unascribed(part))) {
      match(part, types_.list(element), projection);
      matched = element;
    } else {
      matched = relations_.join(matched, match(part, element, projection));
    }
  }
  return narrow(given, types_.list(matched));
}

TypeRef Checker::match_ascribed(const Node& node, TypeRef given, TypeRef& projection) {
  const TypeRef stated = sorts_.type_of(node[1]);
  const Expectation expected{stated, Demand::overlap, true, {Purpose::Role::ascription}};
  conform(node, given, &expected, RunTimeCheck::Place::term);
  return narrow(given, match(node[0], types_.likely(stated, context_.is_in_key), projection));
}

void Checker::bind(const Node& name, TypeRef type) {
  const names::Variable* variable = names_[name].variable;
  if (variable == nullptr) return;
  const Binding before = bindings_[Bindings::key(*variable)];
  if (notes_variables_) findings_.variables.emplace_back(&name, view(before.is_sure ? before.type : type));
  if (!before.is_sure) return bindings_.set(Bindings::key(*variable), {type, true, &name});
  const TypeRef bound = view(before.type);
  const TypeRef seen = view(type);
  // Lists of different sorts are equal if they are empty.
  if (relations_.overlap(bound, seen) || bound->has_head_of(*seen) || names::is_generated(name.text)) return;
  report(error(Code::never_matches, name.span, "`{}` is already bound to `{}`, and can never be equal to this `{}`",
               name.text, text_of(bound), text_of(seen))
             .see(before.place->span, formatted("`{}` is bound here", name.text)),
         refuses_misfits() && !relations_.overlap(types_.certain(bound), types_.certain(seen)),
         types_.tuple({bound, seen}));
}

void Checker::bind_unparsed(const Node& node) {
  for (const Node& name : node.children) bind(name, types_.unknown);
}

TypeRef Checker::literal_type(const Node& node) const {
  return node.kind == Kind::integer ? types_.integer : node.kind == Kind::real ? types_.real : types_.string;
}

Checker::Shape Checker::take_constructor(const Node& node, std::size_t arity, TypeRef given) {
  const TypeRef seen = view(given);
  const std::span<const Constructor* const> declared = sorts_.constructors(node.text, arity);
  std::vector<const Constructor*> candidates = candidates_for(node, arity, seen);
  if (candidates.empty()) {
    TypeRef all = types_.never;
    for (const Constructor* each : declared)
      all = relations_.join(all, Instance(types_, each->variables).erased(each->result));
    if (!declared.empty()) report_no_match(node, all, given, declared[0]->span);
    return {types_.unknown, TypeList(arity, types_.unknown)};
  }
  // A term that a declaration covers has been checked to any depth.
  const TypeList& alternatives = relations_.alternatives(seen);
  const bool is_certain =
      std::ranges::none_of(alternatives, [](TypeRef each) { return each->is_likely || each->is_opaque(); });
  Shape shape{types_.never, TypeList(arity, types_.never)};
  bool agree = true;
  for (const Constructor* each : candidates) {
    Instance instance(types_, each->variables);
    relations_.bind(each->result, seen, instance);
    shape.whole = relations_.join(shape.whole, instance.applied_to(each->result));
    for (std::size_t i = 0; i < arity; ++i)
      shape.children[i] = relations_.join(shape.children[i], instance.applied_to(each->arguments[i]));
    agree &= each->arguments == candidates[0]->arguments;
  }
  shape.whole = types_.likely(shape.whole, !is_certain || candidates.size() > 1);
  for (std::size_t i = 0; i < arity; ++i) {
    TypeRef& child = shape.children[i];
    if (!is_certain) {
      const auto built = departures_.built.find({node.text, arity, i});
      child = relations_.join(with_rewrites(child), built != departures_.built.end() ? built->second : types_.never);
    }
    child = seen == types_.rebuilt ? types_.unknown : types_.likely(child, !is_certain || !agree);
  }
  return shape;
}

/// Adds to a type what traversals put in the place of its terms, or of its elements.
TypeRef Checker::with_rewrites(TypeRef type) {
  if (departures_.rewritten.empty() || type->is_opaque()) return type;
  if (type->is_list()) return types_.list(with_rewrites(types_.part(type, 0)));
  TypeRef result = type;
  for (const TypeRef each : relations_.alternatives(types_.assumed(type))) {
    const auto found = departures_.rewritten.find(each);
    if (found != departures_.rewritten.end()) result = relations_.join(result, found->second);
  }
  return result;
}

Checker::Shape Checker::take_tuple(const Node& node, std::size_t length, TypeRef given) {
  const TypeRef seen = view(given);
  const TypeRef any = types_.tuple(TypeList(length, types_.unknown));
  if (!relations_.overlap(seen, any)) {
    report_no_match(node, any, given);
    return {any, any->parts};
  }
  Shape shape{any, TypeList(length, types_.never)};
  // Keep the variables in a tuple, unless it is a variable itself.
  for (const TypeRef each : relations_.alternatives(given->kind == Type::Kind::tuple ? given : seen)) {
    if (!each->is_opaque() && !each->has_head_of(*any)) continue;
    for (std::size_t i = 0; i < length; ++i) {
      const TypeRef part = !each->is_opaque()                                   ? types_.part(each, i)
                           : each == types_.dynamic || each == types_.diverging ? each
                                                                                : types_.unknown;
      shape.children[i] = relations_.join(shape.children[i], part);
    }
  }
  return shape;
}

/// Returns the type of the elements of a term that has turned out to be a list.
TypeRef Checker::take_list(const Node& node, TypeRef given) {
  const TypeRef seen = given->is_list() ? given : view(given);
  if (!relations_.overlap(seen, types_.any_list)) {
    report_no_match(node, types_.any_list, given);
    return types_.unknown;
  }
  const TypeRef element = types_.variable("a");
  Instance instance(types_, {&element, 1});
  relations_.bind(types_.list(element), seen, instance);
  return instance.applied_to(element);
}

void Checker::report_no_match(const Node& node, TypeRef pattern, TypeRef given, const Span& declaration) {
  const TypeRef seen = view(given);
  const bool is_constructor = node.kind != Kind::string && node.kind != Kind::real && !node.text.empty();
  std::string what = formatted("`{}`", text_of(pattern));
  if (!is_constructor && pattern->is_list()) what = "a list";
  if (!is_constructor && pattern->kind == Type::Kind::tuple) what = formatted("a tuple of {}", pattern->parts.size());
  Diagnostic mistake =
      error(Code::never_matches, node.span, "this pattern never matches: {} is {}, but the term is `{}`",
            is_constructor ? formatted("`{}`", node.text) : "it", what, text_of(seen));
  mistake = with_binding(std::move(mistake), context_.subject, seen)
                .see(declaration, formatted("`{}` is declared here", node.text));
  const bool is_certain = std::ranges::none_of(relations_.alternatives(seen), &Type::is_likely);
  report(std::move(mistake), refuses_misfits() && is_certain, seen);
}

}  // namespace pleach::internal::stratego::types
