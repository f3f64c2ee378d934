// Turns spans into the paths, ranges, locations and edits of LSP. It keeps what it learns of each file, so make one for
// each message.
#pragma once

#include "cli/lsp/client.hpp"
#include "cli/lsp/documents.hpp"
#include "support/diagnostic.hpp"

namespace pleach::internal::lsp {

class Places {
 public:
  Places(const Documents& documents, const Capabilities& client) : documents_(documents), client_(client) {}

  /// The path of the span's file. Empty if it has none, or is in a text that a front end has generated.
  [[nodiscard]] const std::string& path(const Span& span);

  [[nodiscard]] std::string uri(const std::string& path) const;
  [[nodiscard]] Json range(const Span& span);

  /// Returns a Location, or null if no editor could open it.
  [[nodiscard]] Json location(const Span& span);

  [[nodiscard]] Json text_edit(const Replacement& edit);
  [[nodiscard]] Json workspace_edit(const std::vector<Replacement>& edits);

 private:
  struct File {
    std::string path;
    bool needs_copy = false;
    std::optional<LineTable> lines = {};
  };

  File& file_of(const Source& source);

  const Documents& documents_;
  const Capabilities& client_;
  std::map<Source, File> files_;
};

/// Returns one edit that turns `old` into `text`, and leaves alone what both start and end with. Returns nothing if
/// they are equal. Throws RequestError if the edit would write a `substitute_byte` in place of what the editor has.
[[nodiscard]] std::optional<Replacement> difference(const Source& old, std::string_view text);

}  // namespace pleach::internal::lsp
