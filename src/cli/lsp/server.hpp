// A language server for one client, by LSP 3.17. docs/editors.md says what it offers.
//
// It has one thread. It answers messages in order, and checks documents only while no message is waiting. So it needs
// no delay after an edit, and skips the versions that the user has already typed past.
//
//   framing → message → server ─┬─ features: navigation, outline, completion, rename, code actions ─┬─ analysis
//                               └─ publisher ───────────────────────────────────────────────────────┘
//
//   analysis → workspace → front ends, grammar service, lint service
#pragma once

#include <functional>
#include <optional>

#include "cli/lsp/settings.hpp"

namespace pleach::internal::lsp {

struct Transport {
  std::function<bool()> has_input;                   // Whether `read` would return at once.
  std::function<std::optional<std::string>()> read;  // Waits for input. Returns nothing at its end.
  std::function<void(std::string_view)> write;
};

/// Serves until `exit` or the end of the input. Returns false if the client has left without asking for a `shutdown`.
/// It throws only what `transport` throws.
[[nodiscard]] bool serve(const Settings& settings, const Transport& transport);

}  // namespace pleach::internal::lsp
