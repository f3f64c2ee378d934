// The repairs for JSON. The grammar lacks `1e+2` and trailing commas, and takes `//` in some strings for a comment.
#include "codemod/languages/languages.hpp"

namespace pleach::internal::codemod {
namespace json {
namespace {

/// Masks the slashes in the string that starts at `open`, and returns the position of its closing quote.
std::size_t mask_string(Mask& mask, std::size_t open) {
  const std::string_view text = mask.original();
  std::size_t at = open + 1;
  for (; at < text.size() && text[at] != '"' && !is_newline(text[at]); ++at) {
    if (text[at] == '\\') {
      ++at;
    } else if (text[at] == '/') {
      mask.put(at, "_");
    }
  }
  return at;
}

void mask(Mask& mask) {
  const std::string_view text = mask.original();
  std::size_t previous = 0;  // The position of the last character that is neither white space nor in a comment.
  bool follows_value = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (is_space(c)) continue;
    if (const std::string_view two = text.substr(at, 2); two == "//" || two == "/*") {
      at = std::min(two == "//" ? text.find_first_of("\r\n", at) : text.find("*/", at + 2), text.size());
      at += two == "/*" ? 1U : 0U;
      continue;
    }
    if (c == '"') at = mask_string(mask, at);
    if (c == '+' && at > 0 && (text[at - 1] == 'e' || text[at - 1] == 'E')) mask.put(at, "-");
    if ((c == ']' || c == '}') && text[previous] == ',' && follows_value) mask.put(previous, " ");
    if (c == ',') follows_value = !is_among(text.substr(previous, 1), {",", "[", "{", ":"});
    previous = std::min(at, text.size() - 1);
  }
}

void restore_trailing_comma(TreeEditor& editor, NodeId list) {
  const Tree& tree = editor.tree();
  const NodeId closer = tree[list].next - 1;
  if (closer < list + 3) return;
  const Range gap{tree[tree.sibling_before(closer)].end, tree[closer].begin};
  for (Offset at = gap.begin; at < gap.end; ++at) {
    if (tree.text[at] != ',' || tree.is_in_comment(at)) continue;
    TreeEditor::Ids children = editor.children(list);
    children.insert(children.end() - 1, editor.add_token({at, at + 1}));
    return editor.set_children(list, std::move(children));
  }
}

}  // namespace
}  // namespace json

Repairs json_repairs() {
  return {.mask = json::mask,
          .nodes = {{"array", json::restore_trailing_comma}, {"object", json::restore_trailing_comma}}};
}

}  // namespace pleach::internal::codemod
