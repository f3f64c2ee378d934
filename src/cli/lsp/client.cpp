#include "cli/lsp/client.hpp"

namespace pleach::internal::lsp {

Capabilities read_capabilities(const Json& given) {
  const Json& document = lookup(given, {"textDocument"});
  const Json& workspace = lookup(given, {"workspace"});
  // A client lists its formats in the order of its preference.
  const auto prefers_markdown = [](const Json& formats) {
    return formats.is_array() && !formats.empty() && formats.front() == "markdown";
  };
  return {
      .encoding = lists(lookup(given, {"general", "positionEncodings"}), "utf-8") ? Encoding::utf8 : Encoding::utf16,
      .markdown_in_hover = prefers_markdown(lookup(document, {"hover", "contentFormat"})),
      .markdown_in_completion =
          prefers_markdown(lookup(document, {"completion", "completionItem", "documentationFormat"})),
      .nested_symbols = lookup(document, {"documentSymbol", "hierarchicalDocumentSymbolSupport"}) == true,
      .code_action_literals = lookup(document, {"codeAction", "codeActionLiteralSupport"}).is_object(),
      .applies_edits = lookup(workspace, {"applyEdit"}) == true,
      .versioned_edits = lookup(workspace, {"workspaceEdit", "documentChanges"}) == true,
      .related_information = lookup(document, {"publishDiagnostics", "relatedInformation"}) == true,
      .prepares_rename = lookup(document, {"rename", "prepareSupport"}) == true,
      .watches_files = lookup(workspace, {"didChangeWatchedFiles", "dynamicRegistration"}) == true};
}

void Client::answer(const Json& id, Json result) const { send({{"id", id}, {"result", std::move(result)}}); }

void Client::refuse(const Json& id, const RequestError& error) const {
  send({{"id", id}, {"error", {{"code", static_cast<int>(error.code)}, {"message", error.what()}}}});
}

void Client::notify(std::string_view method, Json params) const {
  send({{"method", method}, {"params", std::move(params)}});
}

void Client::ask(std::string_view method, Json params) {
  send({{"id", ++requests_}, {"method", method}, {"params", std::move(params)}});
}

void Client::log(std::string_view text) const {
  constexpr int log_type = 4;
  constexpr std::size_t max_size = 10'000;  // A lint rule may print in a loop.
  if (!text.empty()) notify("window/logMessage", {{"type", log_type}, {"message", text.substr(0, max_size)}});
}

void Client::send(Json message) const {
  message["jsonrpc"] = "2.0";
  write_(framed(written(message)));
}

}  // namespace pleach::internal::lsp
