// Reports dependency cycles. A report lists the rules on the cycle, including those in the subtrees that it passes
// through.
#include <algorithm>
#include <set>

#include "ag/dependencies.hpp"
#include "ag/resolve.hpp"

namespace pleach::internal::ag {
namespace {

constexpr std::size_t max_links_shown = 200;

/// One edge of a cycle: in `production`, `value` has the dependency `dependency`.
struct Link {
  Index production;
  Index value;
  Dependency dependency;
  std::size_t depth;  // The number of tree levels below the production that has the cycle.
};

/// Returns a shortest dependency path from `from` to `to`, which must exist. Of the edges that stand for a path inside
/// a child, it uses only those whose index in Dependencies::induced is below `induced_limit`.
std::vector<Link> shortest_path(const Dependencies& dependencies, Index production, Index from, Index to,
                                Index induced_limit, std::size_t depth) {
  const auto& graph = dependencies.graphs[production];
  std::vector<std::optional<Link>> reached_by(graph.size());
  std::vector<Index> queue{from};
  for (Index i = 0; !reached_by[to]; ++i) {
    for (const Dependency& dependency : graph[queue[i]]) {
      if (reached_by[dependency.value] ||
          (dependency.kind == Dependency::Kind::induced && dependency.cause >= induced_limit))
        continue;
      reached_by[dependency.value] = Link{production, queue[i], dependency, depth};
      queue.push_back(dependency.value);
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

/// Returns the cycle through `value`. An induced edge stands for a path inside a child; that path is listed after the
/// edge's first occurrence.
std::vector<Link> whole_cycle(const Dependencies& dependencies, Index production, Index value) {
  std::vector<Link> worklist = shortest_path(dependencies, production, value, value, none, 0);
  const auto first_rule =
      std::ranges::find(worklist, Dependency::Kind::rule, [](const Link& link) { return link.dependency.kind; });
  std::rotate(worklist.begin(), first_rule, worklist.end());
  std::ranges::reverse(worklist);
  std::vector<Link> links;
  std::set<Index> explained;
  while (!worklist.empty()) {
    const Link link = links.emplace_back(worklist.back());
    worklist.pop_back();
    if (link.dependency.kind != Dependency::Kind::induced || !explained.insert(link.dependency.cause).second) continue;
    const Induced& inside = dependencies.induced[link.dependency.cause];
    const std::vector<Link> path = shortest_path(dependencies, inside.production, inside.synthesized, inside.inherited,
                                                 link.dependency.cause, link.depth + 1);
    worklist.insert(worklist.end(), path.rbegin(), path.rend());
  }
  return links;
}

std::string describe_link(const Grammar& grammar, const Dependencies& dependencies, const Link& link) {
  const Production& production = grammar.productions[link.production];
  const std::string& value = production.values[link.value].name;
  const std::string& needed = production.values[link.dependency.value].name;
  if (link.dependency.kind == Dependency::Kind::tree) return formatted("`@{}` needs the tree `{}`", value, needed);
  if (link.dependency.kind == Dependency::Kind::induced) {
    const Production& inside = grammar.productions[dependencies.induced[link.dependency.cause].production];
    return formatted("`@{}` needs `{}`, through `{}`", value, needed, grammar.name_of(inside));
  }
  if (link.dependency.kind == Dependency::Kind::rule) {
    return formatted("`{}` needs `@{}`: {}", value, needed,
                     describe(production, production.rules[link.dependency.cause]));
  }
  const Order& order = production.orders[link.dependency.cause];
  if (order.reader == none) return formatted("`{}` comes after `{}`: {}", value, needed, place_of(order.span));
  return formatted("`{}` overwrites `@{}`, so it has to wait for `{}{}`", value,
                   production.values[production.rules[order.writer].consumed].name,
                   production.values[link.dependency.value].needs_rule() ? "" : "@", needed);
}

Diagnostic cycle_diagnostic(const Grammar& grammar, const std::vector<Link>& links) {
  for (const Link& link : links) {
    const Production& production = grammar.productions[link.production];
    if (link.dependency.kind != Dependency::Kind::order || production.orders[link.dependency.cause].reader == none)
      continue;
    const Order& order = production.orders[link.dependency.cause];
    const Rule& writer = production.rules[order.writer];
    return error(Code::in_place, order.span, "`@{}` would be read after it has been updated in place",
                 production.values[writer.consumed].name)
        .note("the read: " + describe(production, production.rules[order.reader]))
        .note("the write: " + describe(production, writer))
        .help(help_for_cell(production, writer.consumed));
  }
  const Production& production = grammar.productions[links[0].production];
  const Value& value = production.values[links[0].value];
  const Span& span = value.rule == none ? production.name.span : production.rules[value.rule].span;
  return error(Code::cycle, span, "`{}` depends on itself in `{}`", value.name, grammar.name_of(production));
}

void report_cycles(const Grammar& grammar, const Dependencies& dependencies, Diagnostics& diagnostics) {
  std::set<std::pair<const SourceFile*, std::uint32_t>> places;
  for (Index index = 0; index < grammar.productions.size(); ++index) {
    const Index cyclic = sort_values(dependencies.graphs[index]).cyclic;
    if (cyclic == none) continue;
    const std::vector<Link> links = whole_cycle(dependencies, index, cyclic);
    Diagnostic diagnostic = cycle_diagnostic(grammar, links);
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
  // First check without the ordering constraints of starred (in-place) attributes, so that an ordinary cycle is not
  // blamed on a star.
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
