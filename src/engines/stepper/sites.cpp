#include "engines/stepper/sites.hpp"

namespace pleach::internal {
namespace {

constexpr trace::Role place_roles[] = {trace::Role::side_term, trace::Role::traversal, trace::Role::next_child};

trace::Pattern pattern_of(const ir::Rule& rule, const SymbolTable& symbols) {
  using Kind = trace::PatternNode::Kind;
  trace::Pattern pattern;
  for (const FlatNode& node : rule.left) {
    const std::uint32_t parts = arity_of(node, symbols);
    const Kind kind = node.kind == FlatNode::Kind::variable ? Kind::variable
                      : parts > 0                           ? Kind::application
                                                            : Kind::word;
    Span span;
    if (rule.left_names.size() == rule.left.size()) {
      span = {rule.span.file, rule.left_names[pattern.size()].first, rule.left_names[pattern.size()].second};
    }
    pattern.push_back({kind, kind == Kind::word ? immediate_of(node, symbols) : node.value, parts, std::move(span)});
  }
  return pattern;
}

}  // namespace

SteppedSites::SteppedSites(const ir::RuleSystem& system) {
  std::size_t next = system.rules.size() + std::size(place_roles);
  for (const ir::Rule& rule : system.rules) {
    first_conditions_.push_back(static_cast<trace::SiteId>(std::exchange(next, next + rule.conditions.size())));
  }
}

std::vector<trace::Site> SteppedSites::describe(const ir::RuleSystem& system) {
  std::vector<trace::Site> sites;
  for (const ir::Rule& rule : system.rules) {
    sites.push_back(
        {trace::Role::rule, rule.span, system.symbols[rule.head()].name, 0, pattern_of(rule, system.symbols)});
  }
  for (const trace::Role role : place_roles) sites.push_back({role});
  for (const ir::Rule& rule : system.rules) {
    for (std::size_t index = 0; index < rule.conditions.size(); ++index) {
      sites.push_back({trace::Role::condition, rule.condition_spans.empty() ? rule.span : rule.condition_spans[index]});
    }
  }
  return sites;
}

}  // namespace pleach::internal
