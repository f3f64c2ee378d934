// The requests about a document. Each function returns the result that LSP specifies for the request of its name, and
// throws RequestError or Error to refuse it.
#pragma once

#include "cli/lsp/uses.hpp"

namespace pleach::internal::lsp {

// navigation.cpp

[[nodiscard]] Json definition(Analysis& analysis, const Cursor& cursor);
[[nodiscard]] Json references(Analysis& analysis, const Cursor& cursor, bool includes_declarations);
[[nodiscard]] Json document_highlight(Analysis& analysis, const Cursor& cursor);
[[nodiscard]] Json hover(Analysis& analysis, const Cursor& cursor);

// outline.cpp

[[nodiscard]] Json document_symbol(Analysis& analysis, const Document& document);

// completion.cpp

[[nodiscard]] Json completion(Analysis& analysis, const Cursor& cursor);

// rename.cpp

[[nodiscard]] Json prepare_rename(Analysis& analysis, const Cursor& cursor);
[[nodiscard]] Json rename(Analysis& analysis, const Cursor& cursor, const std::string& new_name);

// code_actions.cpp

/// For a client without CodeAction literals, an action is this command, with a WorkspaceEdit as its argument.
constexpr std::string_view apply_edit_command = "pleach.applyEdit";
constexpr std::string_view quick_fix_kind = "quickfix";
constexpr std::string_view fix_all_kind = "source.fixAll.pleach";

/// The document may be in any language.
[[nodiscard]] Json code_action(Analysis& analysis, const Document& document, const Json& params);

}  // namespace pleach::internal::lsp
