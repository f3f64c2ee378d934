#include "sdf/rewrite/document.hpp"

#include "sdf/parse/terms.hpp"
#include "sdf/print/format.hpp"

namespace pleach::internal::sdf {

Document::Document(Parser& parser, const Source& source, const std::vector<ProductionId>& starts, Heap& heap,
                   SymbolTable& symbols, const Limits& limits)
    : parser_(parser),
      heap_(heap),
      symbols_(symbols),
      limits_(limits),
      tree_(parser.parse(source, starts, limits)),
      first_origin_(heap.origins().size() + 1),
      term_(build_term()) {}

Term Document::build_term() {
  TermBuilder builder(parser_.grammar(), heap_, symbols_, true);
  builder.on_origin = [&](Word term, NodeId node) { originals_.push_back({term, node}); };
  return builder.build(tree_);
}

const Document::Original* Document::original_of(Word term) const {
  const std::uint32_t index = decoration_of(term).origin - first_origin_;
  return index < originals_.size() ? &originals_[index] : nullptr;
}

std::vector<TextEdit> Document::edits_to(Word result, UnparseTables& tables) const {
  if (result == term_.word()) return {};
  const Grammar& grammar = parser_.grammar();
  Unparser unparser({result, heap_, symbols_}, parser_, tables, limits_, &tree_, [&](Word term) {
    const Original* original = original_of(term);
    return original != nullptr && original->term == term ? original->node : NodeId::none;
  });
  Tree changed{tree_.source, tree_.forest.copy(), NodeId::none};
  unparser.build(start_for(unparser, grammar, {tree_.forest.production(tree_.root)}), changed);
  Change change{tree_, changed};
  unparser.visit_new_nodes([&](NodeId node, Word term) {
    if (const Original* original = original_of(term)) change.models[node] = original->node;
  });

  const std::string& text = tree_.source->text;
  std::optional<std::string> misreading;
  for (const Bracketing level : {Bracketing::barred, Bracketing::undecided, Bracketing::all}) {
    place_brackets(changed, grammar, tables.routes, {.level = level, .first_changeable = tree_.forest.end()});
    std::vector<TextEdit> edits = edits_for(change, parser_, limits_);
    const std::string new_text = edited(text, {0, static_cast<std::uint32_t>(text.size())}, edits);
    const std::optional<std::string> fault = misreading_of(new_text, changed, parser_, limits_);
    if (!fault) return edits;
    if (!misreading) misreading = fault;
  }
  throw Error(error(Code::unprintable, {}, "the new text of `{}` would not give the term that the rules built",
                    tree_.source->path)
                  .note(*misreading));
}

}  // namespace pleach::internal::sdf
