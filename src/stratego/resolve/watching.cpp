// Adds the sites at which a watched program reports its progress. In a program that is not watched, these functions add
// nothing.
#include <algorithm>

#include "stratego/resolve/resolver.hpp"

namespace pleach::internal::stratego::resolve {
namespace {

void flatten(const Term& term, const Span& whole, trace::Pattern& into) {
  const bool has_own_place = term.span.file || term.kind == Term::Kind::variable;
  into.push_back({static_cast<trace::PatternNode::Kind>(term.kind), term.value,
                  static_cast<std::uint32_t>(term.parts.size()), has_own_place ? term.span : whole});
  for (const Term& part : term.parts) flatten(part, term.span.file ? term.span : whole, into);
}

std::uint32_t end_of(const Node& node, const Source& file) {
  std::uint32_t end = node.span.file == file ? node.span.offset + node.span.length : 0;
  for (const Node& child : node.children) end = std::max(end, end_of(child, file));
  return end;
}

bool may_reach_site(const Strategy& strategy) {
  return strategy.kind == Strategy::Kind::watched || strategy.kind == Strategy::Kind::call ||
         !strategy.strategies.empty() || std::ranges::any_of(strategy.parts, may_reach_site);
}

}  // namespace

bool Resolver::watches(trace::Role role) const {
  if (role >= trace::Role::side_term) return options_.detail == trace::Detail::places;
  return options_.detail != trace::Detail::nothing && !in_library();
}

Strategy Resolver::watched(trace::Role role, const Span& span, Strategy body, std::uint32_t index) {
  // A strategy that runs on the side, as in `where(s)`, gets no site if it can reach no other site. Otherwise the
  // cleanup after a failure would look in the trace as if the run had recovered.
  if (!watches(role) || (role == trace::Role::side_term && !may_reach_site(body))) return body;
  trace::Site site{.role = role, .span = span, .index = index};
  if (site.is_attempt()) {
    site.name = unit_.definitions[current_].name;
    const Strategy* first = &body;
    while (first->kind == Strategy::Kind::scope) first = first->parts.data();
    for (const Strategy& step :
         first->kind == Strategy::Kind::sequence ? std::span(first->parts) : std::span(first, 1)) {
      const Term* pattern = step.kind == Strategy::Kind::watched ? left_side_of(unit_, step) : nullptr;
      if (pattern != nullptr) flatten(*pattern, site.span, site.left);
    }
  }
  Strategy result = At{span}.of(Strategy::Kind::watched, std::move(body));
  result.id = static_cast<std::uint32_t>(unit_.watched.size());
  unit_.watched.push_back(std::move(site));
  return result;
}

/// Resolves a strategy with a site around each step of its sequence, so that a failure can be attributed to one step.
/// With `may_match`, a leading match counts as a left side.
Strategy Resolver::watched_steps(const Node& node, bool may_match) {
  if (!watches(trace::Role::condition)) return strategy(node);
  Steps steps;
  for (const Node& step : node.kind == Kind::sequence ? std::span(node.children) : std::span(&node, 1)) {
    const bool is_left_side = may_match && steps.empty() && step.kind == Kind::match;
    steps.push_back(watched(is_left_side ? trace::Role::left_side : trace::Role::condition, step.span, strategy(step)));
  }
  return At{node.span}.sequence(std::move(steps));
}

/// Returns the role in a trace of `clause`, one definition of a strategy or rule. Returns nothing for a generated
/// helper such as `R%apply`. `R%lint1` is the copy of `R` that is run as a lint rule.
std::optional<trace::Role> Resolver::role_of(const Node& clause) const {
  if (clause.text.find('%') != clause.text.find("%lint") || (clause.number & syntax::is_guard) != 0)
    return std::nullopt;
  if (globals_.is_generated(clause)) return trace::Role::lookup;
  return (clause.number & syntax::is_rule) != 0 ? trace::Role::rule : trace::Role::strategy;
}

Strategy Resolver::watched_clause(const Node& clause, Strategy body) {
  const std::optional<trace::Role> role = role_of(clause);
  if (!role || !watches(*role)) return body;
  const Span& name = clause.span;
  return watched(*role, {name.file, name.offset, end_of(clause, name.file) - name.offset}, std::move(body));
}

}  // namespace pleach::internal::stratego::resolve
