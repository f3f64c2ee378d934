// The reading of source code: the masks, repairs and scanners that pleach adds to tree-sitter's grammars, and the
// resolution of names.
#include "codemod/languages/languages.hpp"
#include "codemod/names/scopes.hpp"
#include "codemod/syntax/parser.hpp"
#include "platform/file.hpp"
#include "targets.hpp"

namespace pleach::internal::fuzz {
namespace {

/// All that reads a tree relies on its nodes being nested, and in the order of the text.
void check_order(const codemod::Tree& tree) {
  for (codemod::NodeId id = 1; id < tree.nodes.size(); ++id) {
    const codemod::Node& node = tree[id];
    const bool is_nested = node.parent < id && node.next > id && node.next <= tree[node.parent].next;
    if (!is_nested || node.begin > node.end || node.end > tree.text.size()) report_fault("a node is out of place");
    if (node.begin < tree[id - 1].begin) report_fault("a node starts before the one that it follows");
  }
}

void check_names(const codemod::Tree& tree) {
  const codemod::Scopes scopes(tree);
  for (const codemod::Occurrence& each : scopes.occurrences()) {
    if (each.range.begin > each.range.end || each.range.end > tree.text.size()) report_fault("a name is out of place");
    if (each.variable != codemod::VariableId::none && scopes.declaration_of(each.variable).name != each.name)
      report_fault("a name is resolved to a variable with another name");
  }
}

}  // namespace

void read_source(std::string_view text) {
  const std::size_t end = text.find(divider);
  if (end == std::string_view::npos) return;
  const codemod::Table* table = codemod::table_for_file(text.substr(0, end));
  if (table == nullptr) return;
  accepts([&](Diagnostics& /*unused*/) {
    const codemod::Tree tree =
        codemod::Parse(codemod::language_of(*table), text.substr(end + divider.size()), {}).tree();
    check_order(tree);
    check_names(tree);
  });
}

}  // namespace pleach::internal::fuzz
