#include "sdf/parse/constraints.hpp"

#include <functional>

namespace pleach::internal::sdf {
namespace {

bool uses_margins(const Constraint& constraint) {
  return constraint.kind == Constraint::Kind::offside || constraint.token >= Constraint::Token::left ||
         std::ranges::any_of(constraint.parts, uses_margins);
}

}  // namespace

ConstraintChecker::ConstraintChecker(const Grammar& grammar, const Forest& forest, std::string_view text)
    : grammar_(grammar), forest_(forest) {
  bool has_any = false;
  for (const Production& production : grammar.productions) {
    has_any |= !production.constraints.empty();
    needs_margins_ |= std::ranges::any_of(production.constraints, uses_margins);
  }
  if (!has_any) return;
  places_.reserve(text.size() + 1);
  Place place{1, 0};
  for (std::size_t at = 0; at < text.size(); ++at) {
    // A carriage return on either side of a line feed is part of that line break.
    const bool is_paired =
        text[at] == '\r' && (text.substr(at).starts_with("\r\n") || text.substr(0, at).ends_with('\n'));
    if (!is_continuation_byte(text[at]) && !is_paired) ++place.column;
    places_.push_back(place);
    if (is_line_break(text[at]) && !is_paired) place = {place.line + 1, 0};
  }
  places_.push_back(place);
}

std::optional<ConstraintChecker::Place> ConstraintChecker::place_of(NodeId node, Constraint::Token token) const {
  const Extent extent = forest_.extent(node);
  const bool is_inner = forest_.kind(node) == Forest::Kind::production;
  if (extent.is_empty() || (is_inner && grammar_[forest_.production(node)].ignores_layout)) return std::nullopt;
  if (token == Constraint::Token::first) return places_[extent.begin];
  if (token == Constraint::Token::last) return places_[extent.end - 1];
  const auto found = is_inner ? margins_.find(node) : margins_.end();
  if (found == margins_.end()) return std::nullopt;
  const Place place = token == Constraint::Token::left ? found->second.left : found->second.right;
  return place.line == 0 ? std::nullopt : std::optional(place);
}

void ConstraintChecker::measure(NodeId node) {
  using Token = Constraint::Token;
  const Extent extent = forest_.extent(node);
  if (!needs_margins_) return;
  if (extent.is_empty() || places_[extent.begin].line == places_[extent.end - 1].line) {
    margins_.erase(node);  // The id may have been that of a node that was removed.
    return;
  }
  Margins margins;
  for (std::size_t i = 0; i < forest_.child_count(node); ++i) {
    for (const Token token : {Token::first, Token::left}) {
      const std::optional<Place> place = place_of(forest_.child(node, i), token);
      if (place && place->line > places_[extent.begin].line &&
          (margins.left.line == 0 || place->column < margins.left.column))
        margins.left = *place;
    }
    for (const Token token : {Token::right, Token::last}) {
      const std::optional<Place> place = place_of(forest_.child(node, i), token);
      if (place && place->line < places_[extent.end - 1].line && place->column > margins.right.column)
        margins.right = *place;
    }
  }
  margins_.insert_or_assign(node, margins);
}

ConstraintChecker::Number ConstraintChecker::value_of(const Constraint& number,
                                                      std::span<const NodeId> children) const {
  using Kind = Constraint::Kind;
  if (number.kind == Kind::number) return number.value;
  if (number.kind == Kind::line || number.kind == Kind::column) {
    const std::optional<Place> place =
        place_of(children[static_cast<std::size_t>(number.parts[0].value)], number.token);
    return place ? Number(number.kind == Kind::line ? place->line : place->column) : std::nullopt;
  }
  const Number left = value_of(number.parts[0], children);
  const Number right = value_of(number.parts[1], children);
  if (!left || !right) return std::nullopt;
  // Each value stays within 32 bits, so no operation overflows.
  const std::int64_t value = number.kind == Kind::add        ? *left + *right
                             : number.kind == Kind::subtract ? *left - *right
                             : number.kind == Kind::multiply ? *left * *right
                                                             : *left / (*right == 0 ? 1 : *right);
  return std::clamp<std::int64_t>(value, INT32_MIN, INT32_MAX);
}

bool ConstraintChecker::holds(const Constraint& condition, std::span<const NodeId> children) const {
  using Kind = Constraint::Kind;
  const std::vector<Constraint>& parts = condition.parts;
  switch (condition.kind) {
    case Kind::negation: return !holds(parts[0], children);
    case Kind::both: return holds(parts[0], children) && holds(parts[1], children);
    case Kind::either: return holds(parts[0], children) || holds(parts[1], children);
    case Kind::equal:
    case Kind::less:
    case Kind::at_most: {
      const Number left = value_of(parts[0], children);
      const Number right = value_of(parts[1], children);
      if (!left || !right) return true;
      return condition.kind == Kind::equal  ? *left == *right
             : condition.kind == Kind::less ? *left < *right
                                            : *left <= *right;
    }
    default: return condition.only_prints || children.empty() || declaration_holds(condition, children);
  }
}

bool ConstraintChecker::declaration_holds(const Constraint& declaration, std::span<const NodeId> children) const {
  using Kind = Constraint::Kind;
  using Token = Constraint::Token;
  const std::vector<Constraint>& parts = declaration.parts;
  const auto node_of = [&](const Constraint& child) { return children[static_cast<std::size_t>(child.value)]; };
  const NodeId base = parts.empty() ? children.front() : node_of(parts[0]);
  // Compares a place in `base` with one in `other`. A missing place satisfies every comparison.
  const auto compare = [&](std::uint32_t Place::*measure, Token mine, const auto& relation, NodeId other,
                           Token theirs) {
    const std::optional<Place> left = place_of(base, mine);
    const std::optional<Place> right = place_of(other, theirs);
    return !left || !right || relation((*left).*measure, (*right).*measure);
  };
  if (declaration.kind == Kind::single_line)
    return compare(&Place::line, Token::first, std::equal_to(), parts.empty() ? children.back() : node_of(parts.back()),
                   Token::last);
  return std::all_of(parts.begin() + (parts.size() > 1 ? 1 : 0), parts.end(), [&](const Constraint& part) {
    const NodeId other = node_of(part);
    switch (declaration.kind) {
      case Kind::align: return compare(&Place::column, Token::first, std::equal_to(), other, Token::first);
      case Kind::offside: return compare(&Place::column, Token::first, std::less(), other, Token::left);
      case Kind::newline_indent:
        if (!compare(&Place::line, Token::last, std::less(), other, Token::first)) return false;
        [[fallthrough]];
      case Kind::indent: return compare(&Place::column, Token::first, std::less(), other, Token::first);
      default: return true;  // `align-list` is a constraint of the list's own production.
    }
  });
}

const Constraint* ConstraintChecker::broken_by(const Production& production, std::span<const NodeId> children) const {
  for (const Constraint& whole : production.constraints) {
    if (holds(whole, children)) continue;
    const Constraint* part = &whole;
    while (part->kind == Constraint::Kind::both) part = &part->parts[holds(part->parts[0], children) ? 1 : 0];
    return part;
  }
  return nullptr;
}

}  // namespace pleach::internal::sdf
