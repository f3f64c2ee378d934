#include "sdf/parse/terms.hpp"

#include "term/values.hpp"

namespace pleach::internal::sdf {
namespace {

constexpr std::uint32_t unvisited = ~std::uint32_t{0};

}  // namespace

Term TermBuilder::build(const Tree& tree, NodeId node) {
  tasks_ = {{node, unvisited}};
  values_.clear();
  while (!tasks_.empty()) {
    const Task task = tasks_.back();
    tasks_.pop_back();
    if (task.first_value == unvisited) {
      visit(tree, task.node);
    } else {
      const Word term = combine(tree.forest, task.node, std::span(values_).subspan(task.first_value));
      values_.resize(task.first_value);
      add(term, tree, task.node);
    }
  }
  return {heap_, values_[0]};
}

void TermBuilder::visit(const Tree& tree, NodeId node) {
  const Forest& forest = tree.forest;
  while (forest.kind(node) == Forest::Kind::production && grammar_[forest.production(node)].is_injection()) {
    node = forest.child(node,
                        forest.child_count(node) == 1 ? 0 : grammar_.injected_child(grammar_[forest.production(node)]));
  }
  if (forest.kind(node) == Forest::Kind::token) {
    const std::string_view text = tree.text_of(node);
    const bool is_character = grammar_[forest.symbol(node)].yield == Yield::character;
    return add(is_character ? make_integer(heap_, character_at(text, 0).code) : strings_.make(text), tree, node);
  }
  tasks_.push_back({node, static_cast<std::uint32_t>(values_.size())});
  const auto schedule = [&](NodeId child) {
    if (forest.kind(child) != Forest::Kind::token || grammar_[forest.symbol(child)].has_term())
      tasks_.push_back({child, unvisited});
  };
  if (is_list_node(grammar_, forest, node)) return visit_list_backwards(grammar_, forest, node, schedule);
  for (std::size_t i = forest.child_count(node); i > 0; --i) schedule(forest.child(node, i - 1));
}

Word TermBuilder::combine(const Forest& forest, NodeId node, std::span<const Word> parts) {
  const bool is_ambiguity = forest.kind(node) == Forest::Kind::ambiguity;
  if (is_ambiguity || is_list_node(grammar_, forest, node)) {
    ListBuilder builder(heap_);
    for (const Word part : parts) builder.add(part);
    const Word list = builder.finish();
    return is_ambiguity ? make_application(heap_, symbols_, symbols_.intern("amb", 1), {&list, 1}) : list;
  }
  internal::SymbolId& constructor = constructors_[forest.production(node)];
  if (constructor == 0)
    constructor =
        symbols_.intern(grammar_[forest.production(node)].constructor, static_cast<std::uint32_t>(parts.size()));
  return make_application(heap_, symbols_, constructor, parts);
}

/// A message may point at an empty phrase. A rewrite must know where an absent optional literal came from, since a
/// present one has the same term.
bool TermBuilder::needs_empty_origin(const Forest& forest, NodeId node) const {
  if (forest.kind(node) != Forest::Kind::production) return false;
  const Production& production = grammar_[forest.production(node)];
  if (!on_origin) return production.role == Production::Role::plain;
  return production.role == Production::Role::none && !grammar_[grammar_[production.result].parts[0]].has_term();
}

void TermBuilder::add(Word term, const Tree& tree, NodeId node) {
  const Extent extent = tree.forest.extent(node);
  if (has_origins_ && (!extent.is_empty() || needs_empty_origin(tree.forest, node))) {
    const Term plain(heap_, term);
    term = decorate(heap_, term, {.origin = heap_.origins().add(tree.source, extent.begin, extent.end - extent.begin)});
    if (on_origin) on_origin(term, node);
  }
  values_.push_back(term);
}

}  // namespace pleach::internal::sdf
