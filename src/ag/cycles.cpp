// A cycle, told as the rules that make it, down through the subtrees that it passes.
#include <algorithm>
#include <set>

#include "ag/dependencies.hpp"
#include "ag/resolve.hpp"

namespace pleach::internal::ag {
namespace {

constexpr std::size_t max_links_shown = 200;

struct Link {
  Index production;
  Index value;
  Need need;
  std::size_t depth;  // How far below the cycle's own production.
};

/// The shortest way in which `from` needs `to`, by no induced need from `horizon` on.
std::vector<Link> shortest_path(const Dependencies& dependencies, Index production, Index from, Index to, Index horizon,
                                std::size_t depth) {
  const auto& needs = dependencies.needs[production];
  std::vector<std::optional<Link>> reached_by(needs.size());
  std::vector<Index> queue{from};
  for (Index i = 0; !reached_by[to]; ++i) {
    for (const Need& need : needs[queue[i]]) {
      if (reached_by[need.value] || (need.kind == Need::Kind::induced && need.cause >= horizon)) continue;
      reached_by[need.value] = Link{production, queue[i], need, depth};
      queue.push_back(need.value);
    }
  }
  std::vector<Link> path;
  do {
    path.push_back(reached_by[to].value_or(Link{}));
    to = path.back().value;
  } while (to != from);
  std::ranges::reverse(path);
  return path;
}

/// Follows each step through a child with the steps inside that child, the first time that it is taken.
std::vector<Link> whole_cycle(const Dependencies& dependencies, Index production, Index value) {
  std::vector<Link> open = shortest_path(dependencies, production, value, value, none, 0);
  const auto first_rule = std::ranges::find(open, Need::Kind::rule, [](const Link& link) { return link.need.kind; });
  std::rotate(open.begin(), first_rule, open.end());
  std::ranges::reverse(open);
  std::vector<Link> links;
  std::set<Index> explained;
  while (!open.empty()) {
    const Link link = links.emplace_back(open.back());
    open.pop_back();
    if (link.need.kind != Need::Kind::induced || !explained.insert(link.need.cause).second) continue;
    const Induced& inside = dependencies.induced[link.need.cause];
    const std::vector<Link> path = shortest_path(dependencies, inside.production, inside.synthesized, inside.inherited,
                                                 link.need.cause, link.depth + 1);
    open.insert(open.end(), path.rbegin(), path.rend());
  }
  return links;
}

std::string describe_link(const Grammar& grammar, const Dependencies& dependencies, const Link& link) {
  const Production& production = grammar.productions[link.production];
  const std::string& value = production.values[link.value].name;
  const std::string& needed = production.values[link.need.value].name;
  if (link.need.kind == Need::Kind::tree) return formatted("`@{}` needs the tree `{}`", value, needed);
  if (link.need.kind == Need::Kind::induced) {
    const Production& inside = grammar.productions[dependencies.induced[link.need.cause].production];
    return formatted("`@{}` needs `{}`, through `{}`", value, needed, grammar.name_of(inside));
  }
  if (link.need.kind == Need::Kind::rule) {
    return formatted("`{}` needs `@{}`: {}", value, needed, describe(production, production.rules[link.need.cause]));
  }
  const Order& order = production.orders[link.need.cause];
  if (order.reader == none) return formatted("`{}` comes after `{}`: {}", value, needed, place_of(order.span));
  return formatted("`{}` overwrites `@{}`, so it has to wait for `{}{}`", value,
                   production.values[production.rules[order.writer].consumed].name,
                   production.values[link.need.value].needs_rule() ? "" : "@", needed);
}

Diagnostic headline(const Grammar& grammar, const std::vector<Link>& links) {
  for (const Link& link : links) {
    const Production& production = grammar.productions[link.production];
    if (link.need.kind != Need::Kind::order || production.orders[link.need.cause].reader == none) continue;
    const Order& order = production.orders[link.need.cause];
    const Rule& writer = production.rules[order.writer];
    return error(Code::in_place, order.span, "`@{}` would be read after it has been updated in place",
                 production.values[writer.consumed].name)
        .note("the read: " + describe(production, production.rules[order.reader]))
        .note("the write: " + describe(production, writer))
        .help(advice_on_cell(production, writer.consumed));
  }
  const Production& production = grammar.productions[links[0].production];
  const Value& value = production.values[links[0].value];
  const Span& span = value.rule == none ? production.name.span : production.rules[value.rule].span;
  return error(Code::cycle, span, "`{}` depends on itself in `{}`", value.name, grammar.name_of(production));
}

void report_cycles(const Grammar& grammar, const Dependencies& dependencies, Diagnostics& diagnostics) {
  std::set<std::pair<const SourceFile*, std::uint32_t>> places;
  for (Index index = 0; index < grammar.productions.size(); ++index) {
    const Index cyclic = sort_values(dependencies.needs[index]).cyclic;
    if (cyclic == none) continue;
    const std::vector<Link> links = whole_cycle(dependencies, index, cyclic);
    Diagnostic diagnostic = headline(grammar, links);
    if (!places.emplace(diagnostic.span.file.get(), diagnostic.span.offset).second) continue;
    for (Index i = 0; i < std::min(links.size(), max_links_shown); ++i) {
      diagnostic.notes.push_back(std::string(2 * links[i].depth, ' ') + describe_link(grammar, dependencies, links[i]));
    }
    if (links.size() > max_links_shown) {
      diagnostic.notes.push_back(formatted("and {} more", counted(links.size() - max_links_shown, "step")));
    }
    diagnostics.report(std::move(diagnostic));
  }
}

}  // namespace

void check_cycles(const Grammar& grammar, Diagnostics& diagnostics) {
  // A cycle that would be there without the stars is not to be blamed on them.
  bool has_cells = false;
  const auto without_cells = [&](Index /*production*/, const Order& order) {
    has_cells |= order.reader != none;
    return order.reader == none;
  };
  report_cycles(grammar, find_dependencies(grammar, without_cells), diagnostics);
  diagnostics.stop_on_errors();
  if (!has_cells) return;
  report_cycles(grammar, find_dependencies(grammar, [](Index, const Order&) { return true; }), diagnostics);
}

}  // namespace pleach::internal::ag
