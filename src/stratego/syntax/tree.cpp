#include "stratego/syntax/tree.hpp"

namespace pleach::internal::stratego::syntax {

void for_each_span(Module& module, const std::function<void(Span&)>& change) {
  const auto change_tree = [&](Node& tree) { for_each_node(tree, [&](Node& node) { change(node.span); }); };
  for (Import& each : module.imports) change(each.span);
  for (Span& each : module.extents) change(each);
  for (auto* trees : {&module.definitions, &module.sorts, &module.declarations, &module.overlay_declarations}) {
    for (Node& each : *trees) change_tree(each);
  }
  for (auto* declared : {&module.constructors, &module.injections}) {
    for (Constructor& each : *declared) {
      change(each.span);
      change_tree(each.result_type);
      for (Node& type : each.argument_types) change_tree(type);
    }
  }
  for (Overlay& each : module.overlays) {
    change(each.span);
    change_tree(each.term);
    for (Node& parameter : each.parameters) change(parameter.span);
  }
}

std::vector<Node> variables_in(const Span& text) {
  std::vector<Node> names;
  const std::string_view all = text.text();
  for (std::size_t at = all.find('$'); at != std::string_view::npos; at = all.find('$', at)) {
    const std::size_t start = ++at;
    if (all.substr(start).starts_with('$')) ++at;  // `$$` is a dollar sign.
    if (start == all.size() || (!is_letter(all[start]) && all[start] != '_')) continue;
    while (at < all.size() && (is_letter(all[at]) || is_digit(all[at]) || all[at] == '_')) ++at;
    const Span span{text.file, text.offset + static_cast<std::uint32_t>(start), static_cast<std::uint32_t>(at - start)};
    if (span.text() != "_") names.push_back({Kind::name, span, std::string(span.text())});
  }
  return names;
}

}  // namespace pleach::internal::stratego::syntax
