// Adds one import to the header of a module, where and how a person would have written it.
#pragma once

#include "codemod/imports/text_changes.hpp"
#include "codemod/names/usings.hpp"

namespace pleach::internal::codemod {

/// How a JavaScript file writes its imports.
struct ImportStyle {
  char quote = '"';
  bool has_semicolon = true;
  bool uses_require = false;
};

/// Returns the style of the file's own imports or, if it has none, that of `model`.
[[nodiscard]] ImportStyle import_style(const Scopes& scopes, const Using& model);

struct NewImport {
  Imported import;
  ScopeId module;
  ImportStyle style = {};
};

/// `scopes` may be those of only a start of `text`, which holds the header.
[[nodiscard]] std::vector<Replacement> add_import(const NewImport& addition, const Scopes& scopes,
                                                  std::string_view text);

// Go's imports are added within brackets, a line each.

/// Returns the changes that give the file's imports such brackets, or none if they have them or there are no imports.
[[nodiscard]] std::vector<Replacement> add_go_brackets(const Scopes& scopes);
/// Returns the changes that remove the brackets around a lone import.
[[nodiscard]] std::vector<Replacement> remove_go_brackets(const Scopes& scopes);

}  // namespace pleach::internal::codemod
