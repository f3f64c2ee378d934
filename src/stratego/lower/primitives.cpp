// Lowers calls of primitives. What is known of the arguments may make a call cheaper, or unnecessary.
#include "primitives/characters.hpp"
#include "stratego/lower/lowering.hpp"
#include "term/values.hpp"

namespace pleach::internal::stratego::lower {
namespace {

/// A string literal of up to this many bytes is taken apart at compile time.
constexpr std::size_t max_exploded_size = 100;

/// An argument without variables becomes a ground term if it has at most this many levels of nodes.
constexpr std::size_t max_known_depth = 2;

/// At most this many elements of a list are passed as separate arguments.
constexpr std::size_t max_spread_size = 32;

Term characters_of(std::string_view text) {
  if (text.empty()) return {Term::Kind::word, empty_list};
  Term list{Term::Kind::application, builtin::cons};
  list.parts.push_back({Term::Kind::word, detail::integer(primitives::take_character(text))});
  list.parts.push_back(characters_of(text));
  return list;
}

/// Returns the form of the primitive `name` that takes its list as Lowering::spread() passes it, or null.
const primitives::Primitive* spread_form_of(std::string_view name) {
  if (name == "SSL_concat_strings") return primitives::find_primitive("concat_spread");
  return name == "SSL_implode_string" ? primitives::find_primitive("implode_spread") : nullptr;
}

}  // namespace

Outcome Lowering::call_primitive(const Strategy& strategy, Operand term, const Place& place) {
  std::optional<Operands> built = build_all(strategy, term, place);
  if (!built) return std::nullopt;
  Operands& arguments = *built;

  const primitives::Primitive& which = *unit_.primitives[strategy.id];
  if (which.role == primitives::Role::tests_argument) {
    // Go on with the argument and not the result. That keeps what is known of it, and adds no second reference, which
    // would stop a traversal from changing it in place.
    const bool is_known = which.name == "is_list" && code_.is_list(arguments[0]);
    if (!is_known) primitive(which, arguments, strategy, term, place);
    return arguments[0];
  }
  if (passes_.has(ir::Pass::ground_terms)) {
    const auto ground = [&](const Term& closed) {
      return code_.define({.op = ir::Op::ground, .id = instances_.ground_index(closed)});
    };
    const std::string* text = which.name == "SSL_explode_string" ? known_string(arguments[0]) : nullptr;
    if (text != nullptr && !text->empty() && text->size() <= max_exploded_size) return ground(characters_of(*text));
    // A small term without variables is built in place, in case a match follows. None can follow here.
    for (Operand& argument : arguments) {
      if (!code_.is_built(argument)) continue;
      if (const std::optional<Term> closed = known_term(argument, max_known_depth)) argument = ground(*closed);
    }
  }
  if (arguments.size() == 1 && code_.is_built(arguments[0])) {
    if (const auto* form = spread_form_of(which.name))
      return primitive(*form, spread(arguments[0]), strategy, term, place);
  }
  return primitive(which, std::move(arguments), strategy, term, place);
}

Outcome Lowering::primitive(const primitives::Primitive& which, Operands arguments, const Strategy& at, Operand term,
                            const Place& place) {
  const Operand result = code_.define(
      {.op = ir::Op::primitive, .id = instances_.primitive_index(which), .arguments = std::move(arguments)});
  return checked(result, which.has(primitives::Effects::errors), at, term, place);
}

/// Calls a primitive that cannot fail, or whose result the caller tests itself.
Operand Lowering::unchecked_primitive(std::string_view name, Operands arguments) {
  const ir::PrimitiveId index = instances_.primitive_index(*primitives::find_primitive(name));
  return code_.define({.op = ir::Op::primitive, .id = index, .arguments = std::move(arguments)});
}

/// Returns the text of `term` if it is known to be a string literal, and otherwise null.
const std::string* Lowering::known_string(Operand term) const {
  const std::optional<ir::Shape> shape = code_.shape_of(term);
  const std::optional<std::uint32_t> literal = shape ? literal_in(*shape) : std::nullopt;
  return literal ? std::get_if<std::string>(&unit_.literals[*literal]) : nullptr;
}

/// Returns the value of `term` if all of it is known, and it has at most `depth` levels of nodes above its leaves.
std::optional<Term> Lowering::known_term(Operand term, std::size_t depth) const {
  if (!term.is_var()) return Term{Term::Kind::word, term.word()};
  const Fact* fact = code_.fact(term);
  if (fact != nullptr && fact->is_literal) return Term{Term::Kind::literal, *literal_in(fact->shape)};
  if (!code_.is_built(term) || depth == 0) return std::nullopt;
  Term known{Term::Kind::application, fact->shape.value};
  for (const Operand field : fact->fields) {
    std::optional<Term> part = known_term(field, depth - 1);
    if (!part) return std::nullopt;
    known.parts.push_back(std::move(*part));
  }
  return known;
}

/// Returns the arguments that stand for `list`, so that the cells at its front need not be built: the number of those
/// cells, the rest of the list, and then their elements.
Operands Lowering::spread(Operand list) const {
  Operands elements;
  while (code_.is_built(list) && code_.is_list(list) && elements.size() < max_spread_size) {
    elements.push_back(code_.fact(list)->fields[0]);
    list = code_.fact(list)->fields[1];
  }
  elements.insert(elements.begin(), {Operand::of_word(detail::integer(std::ssize(elements))), list});
  return elements;
}

}  // namespace pleach::internal::stratego::lower
