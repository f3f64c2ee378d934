// The editor at the other end: what it can do, and the messages that are sent to it.
#pragma once

#include <functional>

#include "cli/lsp/line_table.hpp"

namespace pleach::internal::lsp {

struct Capabilities {
  Encoding encoding = Encoding::utf16;
  bool markdown_in_hover = false;
  bool markdown_in_completion = false;
  bool nested_symbols = false;
  bool code_action_literals = false;
  bool applies_edits = false;
  bool versioned_edits = false;
  bool related_information = false;
  bool prepares_rename = false;
  bool watches_files = false;
};

/// Reads a ClientCapabilities. What is missing or malformed counts as unsupported.
[[nodiscard]] Capabilities read_capabilities(const Json& given);

class Client {
 public:
  explicit Client(std::function<void(std::string_view)> write) : write_(std::move(write)) {}

  void answer(const Json& id, Json result) const;
  void refuse(const Json& id, const RequestError& error) const;
  void notify(std::string_view method, Json params) const;

  /// Sends a request whose response does not matter.
  void ask(std::string_view method, Json params);

  /// Adds a text to the editor's log, unless it is empty.
  void log(std::string_view text) const;

  Capabilities can;

 private:
  void send(Json message) const;

  std::function<void(std::string_view)> write_;
  std::int64_t requests_ = 0;
};

}  // namespace pleach::internal::lsp
