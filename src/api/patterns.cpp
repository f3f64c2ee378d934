// Patterns: ATerm text with placeholders, for matching and for building.
#include <pleach/detail/deep_stack.hpp>

#include "api/term_store.hpp"

namespace pleach::api {
namespace {

std::optional<std::string> placeholder_of(const Term& pattern, const std::vector<Term>& children) {
  if (children.size() != 1 || pattern.name() != placeholder_name) return std::nullopt;
  return children[0].name();
}

bool fits_pattern(const Term& pattern, const Term& term, Bindings& bindings) {
  const std::vector<Term> parts = pattern.children();
  if (const auto name = placeholder_of(pattern, parts)) return bindings.emplace(*name, term).first->second == term;
  if (parts.empty()) return pattern.with_annotations({}) == term.with_annotations({});
  const auto fit = [&](const Term& part, const Term& child) { return fits_pattern(part, child, bindings); };
  return pattern.kind() == term.kind() && pattern.name() == term.name() &&
         pleach::detail::deep([&] { return std::ranges::equal(parts, term.children(), fit); });
}

Term filled(const Term& pattern, const Bindings& bindings) {
  std::vector<Term> parts = pattern.children();
  if (const auto name = placeholder_of(pattern, parts)) {
    const auto bound = bindings.find(*name);
    if (bound == bindings.end()) throw detail::misuse(formatted("no term is given for the placeholder `<{}>`", *name));
    return pattern.context().copy(bound->second);
  }
  for (Term& part : parts) part = pleach::detail::deep([&] { return filled(part, bindings); });
  return pattern.with_children(parts);
}

}  // namespace

std::optional<Bindings> Term::match(std::string_view pattern) const {
  Bindings bindings;
  return fits_pattern(context().parse(pattern), *this, bindings) ? std::optional(std::move(bindings)) : std::nullopt;
}

Term Context::build(std::string_view pattern, const Bindings& bindings) const {
  return filled(parse(pattern), bindings);
}

}  // namespace pleach::api
