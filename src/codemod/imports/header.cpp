#include "codemod/imports/header.hpp"

#include "codemod/imports/text_changes.hpp"

namespace pleach::internal::codemod {
namespace {

bool is_opening_node(const Tree& tree, NodeId id, NodeId guard) {
  const std::string_view kind = tree.name(id);
  if (kind == "expression_statement") return is_among(tree.name(id + 1), {"string", "concatenated_string"});
  if (kind == "preproc_call") return tree.text_of(tree[id]).find("once") != std::string_view::npos;
  const bool is_part_of_guard = guard != no_node && id <= guard + 3;
  return is_part_of_guard ||
         is_among(kind, {"hash_bang_line", "shebang", "package_declaration", "package_clause", "inner_attribute_item"});
}

/// Whether a comment must stay above the imports, even with no blank line after it.
bool is_opening_comment(std::string_view text) {
  const auto holds = [&](std::string_view part) { return text.find(part) != std::string_view::npos; };
  return text.starts_with("#!") || text.starts_with("//!") || text.starts_with("/*!") || text.starts_with("/// <") ||
         holds("coding:") || holds("coding=") || holds("@ts-nocheck") || holds("@ts-check") || holds("@flow") ||
         holds("@jsx");
}

}  // namespace

ImportKind kind_of_import(const Imported& import, const Language& language) {
  const std::string_view module = import.module;
  if (language.is_named("java")) return import.is_static ? ImportKind::first : ImportKind::other;
  if (language.table().has_preprocessor) return module.starts_with('<') ? ImportKind::standard : ImportKind::other;
  if (module == "__future__") return ImportKind::first;
  const std::string_view top = module.substr(0, module.find_first_of(language.is_named("python") ? "." : "/:"));
  const bool is_rust_relative = language.is_named("rust") && is_among(top, {"crate", "self", "super"});
  if (module.starts_with('.') || module.starts_with('/') || is_rust_relative) return ImportKind::relative;
  const bool is_standard =
      language.is_named("go")
          ? top.find('.') == std::string_view::npos
          : module.starts_with("node:") || std::ranges::binary_search(language.table().standard_modules, top);
  return is_standard ? ImportKind::standard : ImportKind::other;
}

NodeId whole_statement(const Import& import, const Tree& tree) {
  const NodeId parent = tree[import.statement].parent;
  return tree.kind(parent).is(KindRow::is_prefix_wrapper) ? parent : import.statement;
}

Header::Header(const Scopes& scopes, ScopeId module) : body(scopes[module].node) {
  const Tree& tree = scopes.tree();
  const NodeId guard = tree.language->table().has_preprocessor ? include_guard(tree) : no_node;
  if (guard != no_node) body = guard;
  auto next = scopes.imports().begin();
  for (const NodeId child : tree.children(body)) {
    while (next != scopes.imports().end() && next->statement < child) ++next;
    const std::size_t known = imports.size();
    for (; next != scopes.imports().end() && whole_statement(*next, tree) == child; ++next) imports.push_back(&*next);
    if (imports.size() > known || !tree.token(child).empty()) continue;
    if (!is_opening_node(tree, child, guard) || known > 0) {
      first_code = child;
      break;
    }
    opening = trimmed_range(tree, child).end;
  }
  const NodeId first = imports.empty() ? first_code : whole_statement(*imports[0], tree);
  const Offset end = first != no_node ? tree[first].begin : tree[body].end;
  for (const Range comment : tree.comments_in({opening.value_or(tree[body].begin), end})) {
    const Offset below = start_of_next_line(tree.text, comment.end);
    if (after_blank_lines(tree.text, below) > below || is_opening_comment(tree.text_of(comment))) opening = comment.end;
  }
}

}  // namespace pleach::internal::codemod
