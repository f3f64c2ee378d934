// Compares the type that a term has with the one that is wanted, and words the reports.
#include "stratego/types/checker.hpp"

namespace pleach::internal::stratego::types {

std::string Purpose::text() const {
  switch (role) {
    case Role::input: return formatted("the input of `{}`", owner);
    case Role::result: return formatted("the result of `{}`", owner);
    case Role::argument: return formatted("argument {} of `{}`", index + 1, owner);
    case Role::term_argument: return formatted("term argument {} of `{}`", index + 1, owner);
    case Role::strategy_result: return formatted("the result of strategy argument {} of `{}`", index + 1, owner);
    case Role::ascription: return "the term with a stated type";
    case Role::splice: return "a part of a string";
    case Role::tail: return "the rest of a list";
    case Role::children: return "the children after `#`";
  }
  return {};
}

/// Returns `type` with what its variables have been narrowed down to.
TypeRef Checker::view(TypeRef type) {
  return types_.substituted(type, [&](TypeRef variable) { return bindings_[Bindings::key(*variable)].type; });
}

/// Notes that a term of type `given` has turned out to have the type `found`, and returns its type from here on.
TypeRef Checker::narrow(TypeRef given, TypeRef found) {
  // The elements of a `List(a)` may be of different sorts, so only the input itself tells anything of `a`.
  const bool is_one_term = given->is_variable() && (given->kind != Type::Kind::variable || given == context_.input);
  if (!is_one_term || found->is_opaque()) return found->is_opaque() ? given : found;
  bindings_.set(Bindings::key(*given), {without(given, view(found)), true});
  return given;
}

/// Returns `type` with `variable` replaced by what is known of it, for use where that knowledge has ended.
TypeRef Checker::without(TypeRef variable, TypeRef type) {
  return types_.substituted(type, [&](TypeRef each) -> TypeRef {
    if (each->number != variable->number) return nullptr;
    const TypeRef narrowed = bindings_[Bindings::key(*each)].type;
    return narrowed != nullptr ? narrowed : types_.unknown;
  });
}

/// If a branch has narrowed its input, a variable, down to a sort and returns a term of that sort, returns the
/// variable. That is what makes a set of rules for several sorts type-preserving.
TypeRef Checker::as_input(TypeRef result, TypeRef input) {
  if (!input->is_variable() || input->kind == Type::Kind::input || result->is_never() || result->is_opaque())
    return result;
  const TypeRef narrowed = view(input);
  if (narrowed->is_opaque() || narrowed->has_variables || !relations_.is_subtype(view(result), narrowed)) return result;

  // `[1]` and `["a"]` both narrow the input to a list, and need not keep the type of its elements.
  const bool is_specific = narrowed->parts.empty() || narrowed->kind == Type::Kind::one_of;
  // It is only likely, since the term may stand where just a part of that sort is allowed.
  return is_specific ? types_.likely(input) : result;
}

/// Checks that a term of type `given` meets the expectation, and returns its type.
TypeRef Checker::conform(const Node& node, TypeRef given, Expected expected, RunTimeCheck::Place place) {
  if (expected == nullptr || relations_.is_subtype(types_.certain(given), expected->type)) return given;
  const TypeRef seen = view(given);
  const TypeRef wanted = view(expected->type);
  const TypeRef sure = types_.certain(seen);
  if (relations_.is_subtype(sure, wanted)) {
    is_unproven_ |= wanted != expected->type;
    return given;
  }

  bool is_error = expected->demand != Demand::hint && !relations_.overlap(sure, wanted);
  if (expected->demand == Demand::subtype) {
    // No check at run time can tell what a type variable stands for, so there a guess has to do.
    const bool is_uncheckable = expected->type->has_variables;
    is_error |= !relations_.is_consistent(is_uncheckable ? seen : sure, wanted) &&
                !relations_.is_consistent(is_uncheckable ? given : types_.certain(given), expected->type);
  }
  // A test may well be there because the signature cannot be trusted.
  const bool is_tested =
      context_.is_in_test && expected->purpose.role == Purpose::Role::input && seen->has_likely_parts;
  if (is_error || (!relations_.overlap(seen, wanted) && !is_tested)) {
    report_misfit(node, seen, *expected, is_error, place);
    given = after_misfit(*expected, !relations_.overlap(sure, wanted));
  }
  is_unproven_ |= expected->type->has_variables;
  if (expected->is_enforced && !is_error)
    findings_.checks.push_back({&node, place, expected->type, expected->purpose.text()});
  return given;
}

/// Returns the type of a term that has been reported. Typed code may build a term against the signature, with only a
/// warning, but cannot use it as one of its sort.
TypeRef Checker::after_misfit(const Expectation& expected, bool is_certain) const {
  const bool is_allowed = expected.demand == Demand::hint && expected.purpose.role == Purpose::Role::argument;
  return is_allowed && is_certain && context_.is_typed ? types_.ill_formed : types_.unknown;
}

void Checker::report_misfit(const Node& node, TypeRef given, const Expectation& expected, bool is_error,
                            RunTimeCheck::Place checked_at) {
  const Purpose& purpose = expected.purpose;
  const TypeRef wanted = view(expected.type);
  const std::string found = given == types_.ill_formed ? "a term that does not fit the signature"
                            : given->is_dynamic()      ? "a term with no static type"
                                                       : formatted("`{}`", text_of(given));
  const std::string place = purpose.role == Purpose::Role::ascription
                                ? ""
                                : formatted(" {} {}", purpose.is_part ? "in" : "as", purpose.text());
  const bool must_preserve = wanted->is_variable() && wanted->name == "TP";
  Diagnostic mistake =
      error(Code::wrong_type, node.span, "expected {}{}, found {}",
            must_preserve ? "the type of the input" : formatted("`{}`", text_of(wanted)), place, found);
  mistake = with_binding(std::move(mistake), node.kind == Kind::name ? &node : context_.subject, given);
  mistake = std::move(mistake).see(purpose.declaration, purpose.owner.empty()
                                                            ? std::string("the type is stated here")
                                                            : formatted("`{}` is declared here", purpose.owner));
  if (given == types_.rebuilt) {
    mistake.advice =
        "a traversal keeps the type of a term only if its argument does, so declare that as `TP` or `S -> S`";
  } else if (given->is_dynamic() && given != types_.ill_formed) {
    mistake.advice = "a type variable cannot be checked at run time, so declare the type of what gives this term";
  } else if (wanted->is_list() && relations_.is_subtype(given, wanted->parts[0]) && !wanted->parts[0]->is_opaque()) {
    mistake.advice = "a list with one element is written `[term]`";
  } else if (is_error && !given->is_opaque() && !wanted->has_variables && relations_.overlap(given, wanted) &&
             context_.is_stratego2) {
    mistake.advice = formatted("only some such terms fit, and `is({})` selects them", text_of(wanted));
  }
  report(std::move(mistake), is_error, given);

  Report& added = findings_.reports.back();
  if (is_error) added.expected = &expected;
  if (is_error && expected.is_enforced) added.check = {&node, checked_at, expected.type, purpose.text()};
  // A variable of a likely type may only pass on what some other place has built.
  const bool is_built_here = !added.is_guess || node.kind == Kind::application || node.kind == Kind::list;
  if (purpose.role == Purpose::Role::argument && is_built_here)
    added.misfit = {{purpose.owner, purpose.arity, purpose.index},
                    purpose.is_part || given->has_variables ? types_.unknown : given};
}

/// If `name` is a variable of this type, adds a note on where it is bound, since the mistake may well be there.
Diagnostic Checker::with_binding(Diagnostic diagnostic, const Node* name, TypeRef type) {
  const names::Variable* variable = name != nullptr && name->kind == Kind::name ? names_[*name].variable : nullptr;
  if (variable == nullptr || names::is_generated(variable->name)) return diagnostic;
  const Binding binding = bindings_[Bindings::key(*variable)];
  if (binding.type == nullptr || view(binding.type) != type) return diagnostic;
  return std::move(diagnostic).see(binding.place->span, formatted("`{}` gets its type here", variable->name));
}

/// `evidence` is the type that was found where another was needed.
void Checker::report(Diagnostic diagnostic, bool is_error, TypeRef evidence) {
  diagnostic.severity = is_error ? Severity::error : Severity::warning;
  findings_.reports.push_back({std::move(diagnostic), !is_error && evidence != nullptr && evidence->has_likely_parts});
}

}  // namespace pleach::internal::stratego::types
