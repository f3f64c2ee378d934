// Terms that are built.
#include "stratego/types/checker.hpp"

namespace pleach::internal::stratego::types {

/// Returns the type of the term. `current` is that of the term that a `<s>` in it is applied to.
TypeRef Checker::build(const Node& node, TypeRef current, Expected expected) {
  TypeRef type = nullptr;
  switch (node.kind) {
    case Kind::wrapped: return strategy(node[0], current, expected);
    case Kind::applied: return applied(node, current, expected);
    case Kind::name:
      type = names_[node].is_constructor ? build_constructor(node, current, expected) : build_variable(node);
      break;
    case Kind::application: type = build_constructor(node, current, expected); break;
    case Kind::tuple: type = build_tuple(node, current, expected); break;
    case Kind::list: type = build_list(node, current, expected); break;
    case Kind::annotated: {
      type = build(node[0], current, expected);
      const Setting untyped(context_.is_typed, false);
      build(node[1], current);
      return type;
    }
    default: type = build_other(node, current);
  }
  return conform(node, type, expected, RunTimeCheck::Place::term);
}

/// Checks `<s> t`. A test such as `<is-string> x` narrows the variable down for the rest of the branch.
TypeRef Checker::applied(const Node& node, TypeRef current, Expected expected) {
  const TypeRef argument = build(node[1], current);
  const Setting subject(context_.subject, &node[1]);
  const Setting explicitly(context_.application, Application::given);
  const TypeRef result = strategy(node[0], argument, expected);
  const names::Variable* variable = node[1].kind == Kind::name ? names_[node[1]].variable : nullptr;
  if (variable != nullptr && !result->is_opaque() && !result->is_never() && is_pure_test(node[0])) {
    const Binding before = bindings_[Bindings::key(*variable)];
    if (before.is_sure) bindings_.set(Bindings::key(*variable), {result, true, &node[1]});
  }
  return result;
}

TypeRef Checker::build_variable(const Node& name) {
  const names::Variable* variable = names_[name].variable;
  const TypeRef type = variable != nullptr ? bindings_[Bindings::key(*variable)].type : nullptr;
  if (type != nullptr && notes_variables_) findings_.variables.emplace_back(&name, view(type));
  return type != nullptr ? type : types_.unknown;
}

/// Returns the declarations of the constructor `node` that can make a term of `type`.
std::vector<const Constructor*> Checker::candidates_for(const Node& node, std::size_t arity, TypeRef type) {
  std::vector<const Constructor*> found;
  const bool admits_any = type->is_never() || relations_.admits_any(type);
  const bool is_overlay = names_.globals().overlay(node.text, arity, false) != nullptr;
  for (const Constructor* each : sorts_.constructors(node.text, arity)) {
    // An overlay may have a sort that consists of injections alone.
    if (admits_any || each->result->is_opaque() ||
        (is_overlay ? relations_.overlap(each->result, type) : relations_.is_declared_for(*each, type)))
      found.push_back(each);
  }
  return found;
}

/// Returns the types of the arguments of `constructor` in a term of type `whole`.
TypeList Checker::argument_types(const Constructor& constructor, TypeRef whole) {
  Instance instance(types_, constructor.variables);
  relations_.bind(constructor.result, whole, instance);
  TypeList result;
  for (const TypeRef each : constructor.arguments) result.push_back(instance.applied_to(each));
  return result;
}

TypeRef Checker::build_constructor(const Node& node, TypeRef current, Expected expected) {
  const std::size_t arity = node.children.size();
  const TypeRef wanted = expected != nullptr ? view(expected->type) : types_.unknown;
  std::vector<const Constructor*> candidates = candidates_for(node, arity, wanted);
  const std::span<const Constructor* const> declared = sorts_.constructors(node.text, arity);
  if (candidates.empty() && !declared.empty()) {
    // The sorts may share other constructors, so conform() would not notice.
    const TypeRef type = build_overloaded(node, current, declared);
    report_misfit(node, type->is_opaque() ? declared[0]->result : type, *expected, expected->demand != Demand::hint,
                  RunTimeCheck::Place::term);
    return after_misfit(*expected, true);
  }
  if (candidates.size() != 1) return build_overloaded(node, current, candidates);

  const Constructor& constructor = *candidates[0];
  const Demand demand = wanted->is_opaque() ? Demand::hint : expected->demand;
  const TypeList arguments = argument_types(constructor, wanted);
  TypeList children;
  for (std::size_t i = 0; i < arity; ++i) {
    const Expectation part{
        arguments[i], demand, false, {Purpose::Role::argument, node.text, i, constructor.span, arity}};
    children.push_back(build(node[i], current, &part));
  }
  return constructed(constructor, children, types_.unknown);
}

/// Builds a constructor that has no declaration or several, of which the children decide.
TypeRef Checker::build_overloaded(const Node& node, TypeRef current, std::span<const Constructor* const> candidates) {
  TypeList children;
  for (const Node& child : node.children) children.push_back(build(child, current));
  TypeRef result = types_.never;
  for (const Constructor* each : candidates) {
    const TypeRef made = constructed(*each, children, types_.never);
    // The term has each of these types, so it may be used as any. A check at run time settles which.
    result = result->is_never() || made->is_never() ? relations_.join(result, made)
                                                    : types_.likely(relations_.join(result, made));
  }
  if (!result->is_never()) return result;
  if (candidates.empty()) return types_.unknown;
  const auto own = std::ranges::find_if(candidates, &Constructor::is_own);
  const Constructor& meant = own != candidates.end() ? **own : *candidates[0];
  const TypeList arguments = argument_types(meant, types_.unknown);
  for (std::size_t i = 0; i < children.size(); ++i) {
    const Expectation part{
        arguments[i], Demand::hint, false, {Purpose::Role::argument, node.text, i, meant.span, children.size()}};
    conform(node[i], children[i], &part, RunTimeCheck::Place::term);
  }
  return types_.unknown;
}

/// Returns the type of a term of this constructor with such children, or `misfit` if one of them cannot stand there.
TypeRef Checker::constructed(const Constructor& constructor, const TypeList& children, TypeRef misfit) {
  Instance instance(types_, constructor.variables);
  bool is_certain = true;
  for (std::size_t i = 0; i < children.size(); ++i) {
    const TypeRef wanted = instance.erased(constructor.arguments[i]);
    const TypeRef seen = view(children[i]);
    if (!relations_.overlap(seen, wanted)) return misfit;
    if (seen == types_.ill_formed && !wanted->is_dynamic()) return seen;
    is_certain &= relations_.is_subtype(types_.certain(seen), wanted);
    relations_.bind(constructor.arguments[i], constructor.arguments[i]->is_variable() ? children[i] : seen, instance);
  }
  // A variable that no argument mentions, like that of `None`, stands for no term.
  if (constructor.arguments.empty() && !constructor.result->is_variable()) {
    for (const TypeRef variable : constructor.variables) *instance.value_of(variable) = types_.never;
  }
  return types_.likely(instance.applied_to(constructor.result), !is_certain);
}

/// If the expected type has exactly one alternative with the head of `head`, returns the parts of that.
std::optional<TypeList> Checker::wanted_parts(Expected expected, TypeRef head) {
  if (expected == nullptr) return std::nullopt;
  std::optional<TypeList> found;
  for (const TypeRef each : relations_.alternatives(expected->type)) {
    if (each->is_opaque() || (each->has_head_of(*head) && found)) return std::nullopt;
    if (each->has_head_of(*head)) found = each->parts;
  }
  return found;
}

TypeRef Checker::build_tuple(const Node& node, TypeRef current, Expected expected) {
  TypeList parts(node.children.size(), types_.unknown);
  const std::optional<TypeList> wanted =
      expected != nullptr ? wanted_parts(expected, types_.tuple(parts)) : std::nullopt;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const std::optional<Expectation> part = wanted ? std::optional(expected->of_part((*wanted)[i])) : std::nullopt;
    parts[i] = build(node[i], current, part ? &*part : nullptr);
  }
  return types_.tuple(std::move(parts));
}

TypeRef Checker::build_list(const Node& node, TypeRef current, Expected expected) {
  const std::optional<TypeList> wanted = wanted_parts(expected, types_.any_list);
  const Expectation untold{
      types_.unknown, context_.is_typed ? Demand::overlap : Demand::hint, false, {Purpose::Role::tail}};
  const Expectation each = wanted ? expected->of_part(wanted->front()) : untold;
  const Expectation rest = wanted ? expected->of_part(types_.list(each.type))
                                  : Expectation{types_.any_list, untold.demand, false, untold.purpose};
  const TypeRef variable = types_.variable("a");
  Instance element(types_, {&variable, 1});
  *element.value_of(variable) = types_.never;
  for (const Node& part : node.children) {
    if (!part.is_present()) continue;
    if (&part == &node.children.back() || syntax::is_list_variable(unascribed(part))) {
      const TypeRef tail = build(part, current, &rest);
      relations_.bind(types_.list(variable), tail->is_variable() ? view(tail) : tail, element);
    } else {
      relations_.bind(variable, build(part, current, &each), element);
    }
  }
  return types_.list(element.applied_to(variable));
}

TypeRef Checker::build_other(const Node& node, TypeRef current) {
  switch (node.kind) {
    case Kind::integer:
    case Kind::real:
    case Kind::string: return literal_type(node);
    case Kind::wildcard: return node[0].is_present() ? build(node[0], current) : types_.unknown;
    case Kind::quotation: {
      const TypeRef text = types_.make(
          {.kind = Type::Kind::one_of, .parts = {types_.string, types_.integer, types_.real, types_.any_list}});
      const Expectation piece{text, context_.is_typed ? Demand::overlap : Demand::hint, false, {Purpose::Role::splice}};
      for (const Node& part : node.children) {
        if (part.kind == Kind::splice) build(part[0], current, &piece);
      }
      return types_.string;
    }
    case Kind::exploded: {
      build(node[0], current);
      const bool refuses = context_.is_typed || context_.is_stratego2;
      const Expectation children{
          types_.any_list, refuses ? Demand::overlap : Demand::hint, false, {Purpose::Role::children}};
      build(node[1], current, &children);
      return types_.unknown;
    }
    case Kind::ascribed: {
      const Expectation stated{sorts_.type_of(node[1]), Demand::overlap, true, {Purpose::Role::ascription}};
      build(node[0], current, &stated);
      return stated.type;
    }
    case Kind::unparsed: bind_unparsed(node); return types_.unknown;
    default: return types_.unknown;
  }
}

}  // namespace pleach::internal::stratego::types
