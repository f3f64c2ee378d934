#include "cli/lsp/server.hpp"

#include "cli/lsp/features.hpp"
#include "cli/lsp/paths.hpp"
#include "cli/lsp/publisher.hpp"

namespace pleach::internal::lsp {
namespace {

/// Runs `work`, and returns the error for what it throws.
std::optional<RequestError> failure_of(const std::function<void()>& work) {
  try {
    work();
    return std::nullopt;
  } catch (const RequestError& failure) {
    return failure;
  } catch (const Error& failure) {
    const Span& span = failure.diagnostic().span;
    return RequestError(ErrorCode::request_failed, (span.file ? place_of(span) + ": " : "") + failure.what());
  } catch (const std::exception& failure) {
    return RequestError(ErrorCode::internal_error, failure.what());
  }
}

class Server {
 public:
  Server(const Settings& settings, const Transport& transport) : settings_(settings), transport_(transport) {}

  bool run() && {
    while (!has_exited_) {
      receive(queue_.empty() && !is_checking());
      if (!queue_.empty()) {
        const Message message = std::move(queue_.front());
        queue_.pop_front();
        carry_out(message);
      } else if (has_input_ended_) {
        return phase_ != Phase::running;
      } else if (is_checking()) {
        const auto is_interrupted = [&] { return transport_.has_input(); };
        if (const auto failure = failure_of([&] { publisher_.step(is_interrupted); }))
          client_.log(formatted("checking failed: {}", failure->what()));
      }
      if (!output_.empty()) transport_.write(std::exchange(output_, {}));
    }
    return phase_ == Phase::shut_down;
  }

 private:
  enum class Phase : std::uint8_t { starting, running, shut_down };

  [[nodiscard]] bool is_checking() const { return phase_ == Phase::running && publisher_.has_work(); }

  // Messages.

  /// Queues the messages that have come, so that a request can be cancelled before its turn.
  void receive(bool waits) {
    constexpr std::size_t max_queued = 256;
    while (!has_input_ended_ && queue_.size() < max_queued && (std::exchange(waits, false) || transport_.has_input())) {
      const std::optional<std::string> bytes = transport_.read();
      has_input_ended_ = !bytes;
      if (bytes) frames_.add(*bytes);
      while (std::optional<Frame> frame = frames_.next()) enqueue(read_message(std::move(*frame)));
    }
  }

  void enqueue(Message message) {
    if (message.kind == Message::Kind::response) return;
    if (message.kind == Message::Kind::request || message.method != "$/cancelRequest")
      return queue_.push_back(std::move(message));
    for (Message& each : queue_) {
      if (each.kind == Message::Kind::request && !each.error && each.id == lookup(message.params, {"id"}))
        each.error.emplace(ErrorCode::request_cancelled, "the request was cancelled");
    }
  }

  void carry_out(const Message& message) {
    const bool is_request = message.kind == Message::Kind::request;
    const std::optional<RequestError> failure = message.error ? message.error : failure_of([&] {
      is_request ? client_.answer(message.id, answer(message.method, message.params))
                 : take_notice(message.method, message.params);
    });
    if (!failure) return;
    is_request ? client_.refuse(message.id, *failure)
               : client_.log(formatted("`{}` is ignored: {}", message.method, failure->what()));
  }

  Json answer(const std::string& method, const Json& params) {
    if (phase_ == Phase::starting) {
      if (method == "initialize") return initialize(params);
      throw RequestError(ErrorCode::server_not_initialized, "`initialize` must come first");
    }
    if (phase_ == Phase::shut_down) throw RequestError(ErrorCode::invalid_request, "the server has shut down");
    if (method == "initialize") throw RequestError(ErrorCode::invalid_request, "the server is already initialised");
    if (method == "shutdown") {
      phase_ = Phase::shut_down;
      return nullptr;
    }
    if (method == "workspace/executeCommand") return execute(params);
    if (method == "textDocument/codeAction") return code_action(analysis_, document_of(params), params);
    if (method == "textDocument/formatting") return analysis_.formatting(document_of(params));
    return answer_about_names(method, params);
  }

  Json answer_about_names(const std::string& method, const Json& params) {
    const auto at_cursor = [&](const std::function<Json(Analysis&, const Cursor&)>& feature) {
      const Document& document = document_of(params);
      const Cursor cursor{document, document.lines(client_.can.encoding).offset_of(lookup(params, {"position"}))};
      return front_end_for(document.path()) != nullptr ? feature(analysis_, cursor) : Json();
    };
    if (method == "textDocument/definition") return at_cursor(definition);
    if (method == "textDocument/documentHighlight") return at_cursor(document_highlight);
    if (method == "textDocument/hover") return at_cursor(hover);
    if (method == "textDocument/completion") return at_cursor(completion);
    if (method == "textDocument/prepareRename") return at_cursor(prepare_rename);
    if (method == "textDocument/documentSymbol") {
      const Document& document = document_of(params);
      return front_end_for(document.path()) != nullptr ? document_symbol(analysis_, document) : Json();
    }
    // The next two must not miss a file, and not every client reports the changes on disk.
    if (method == "textDocument/references") {
      note_disk_change();
      const bool includes_declarations = lookup(params, {"context", "includeDeclaration"}) == true;
      return at_cursor([&](Analysis& all, const Cursor& at) { return references(all, at, includes_declarations); });
    }
    if (method == "textDocument/rename") {
      note_disk_change();
      const std::string& name = string_at(params, {"newName"});
      return at_cursor([&](Analysis& all, const Cursor& at) { return rename(all, at, name); });
    }
    throw RequestError(ErrorCode::method_not_found, formatted("there is no method `{}`", method));
  }

  void take_notice(const std::string& method, const Json& params) {
    if (method == "exit") has_exited_ = true;
    if (phase_ != Phase::running) return;
    if (method == "initialized") return watch_files();
    if (method == "textDocument/didOpen") return open(lookup(params, {"textDocument"}));
    if (method == "textDocument/didChange") return change(params);
    if (method == "textDocument/didClose") return close(document_of(params));
    if (method == "textDocument/didSave" || method == "workspace/didChangeWatchedFiles") return note_disk_change();
    if (method == "workspace/didChangeWorkspaceFolders") return change_roots(lookup(params, {"event"}));
  }

  // The lifecycle and the workspace.

  Json initialize(const Json& params) {
    if (!params.is_object()) throw RequestError(ErrorCode::invalid_params, "`params` must be an object");
    client_.can = read_capabilities(lookup(params, {"capabilities"}));
    std::vector<std::string> roots = folders_in(lookup(params, {"workspaceFolders"}));
    if (const Json& uri = lookup(params, {"rootUri"}); roots.empty() && uri.is_string())
      roots = folders_in(Json::array({Json::object({{"uri", uri}})}));
    for (const std::string& each : roots) analysis_.workspace.add_root(each);
    phase_ = Phase::running;
    return {{"capabilities", capabilities()}, {"serverInfo", Json::object({{"name", "pleach"}})}};
  }

  [[nodiscard]] Json capabilities() const {
    constexpr int incremental = 2;
    const Capabilities& can = client_.can;
    Json result = {
        {"positionEncoding", can.encoding == Encoding::utf8 ? "utf-8" : "utf-16"},
        {"textDocumentSync", {{"openClose", true}, {"change", incremental}, {"save", true}}},
        {"completionProvider", Json::object()},
        {"renameProvider", can.prepares_rename ? Json::object({{"prepareProvider", true}}) : Json(true)},
        {"documentFormattingProvider", !settings_.program.grammar.empty()},
    };
    for (const char* each : {"definitionProvider", "referencesProvider", "documentHighlightProvider", "hoverProvider",
                             "documentSymbolProvider"})
      result[each] = true;
    result["workspace"]["workspaceFolders"] = {{"supported", true}, {"changeNotifications", true}};
    if (can.code_action_literals) {
      result["codeActionProvider"]["codeActionKinds"] = Json::array({quick_fix_kind, fix_all_kind});
    } else if (can.applies_edits) {
      result["codeActionProvider"] = true;
      result["executeCommandProvider"]["commands"] = Json::array({apply_edit_command});
    }
    return result;
  }

  void watch_files() {
    if (!std::exchange(client_.can.watches_files, false)) return;
    std::vector<std::string> extensions;
    for (const FrontEnd& front_end : front_ends()) {
      for (const std::string_view each : front_end.extensions) extensions.emplace_back(each.substr(1));
    }
    Json registration = {{"id", "files"}, {"method", "workspace/didChangeWatchedFiles"}};
    registration["registerOptions"]["watchers"][0]["globPattern"] = formatted("**/*.{{{}}}", joined(extensions, ","));
    client_.ask("client/registerCapability", Json::object({{"registrations", Json::array({registration})}}));
  }

  /// The paths in a list of WorkspaceFolders.
  static std::vector<std::string> folders_in(const Json& list) {
    std::vector<std::string> paths;
    if (!list.is_array()) return paths;
    for (const Json& each : list) {
      if (const std::optional<std::string> path = path_of_uri(string_at(each, {"uri"}))) paths.push_back(*path);
    }
    return paths;
  }

  void change_roots(const Json& event) {
    for (const std::string& each : folders_in(lookup(event, {"removed"}))) analysis_.workspace.remove_root(each);
    for (const std::string& each : folders_in(lookup(event, {"added"}))) analysis_.workspace.add_root(each);
    note_disk_change();
  }

  void note_disk_change() {
    analysis_.note_disk_change();
    publisher_.note_change();
  }

  Json execute(const Json& params) {
    const Json::array_t& arguments = array_at(params, {"arguments"});
    if (string_at(params, {"command"}) != apply_edit_command || arguments.size() != 1 || !arguments[0].is_object())
      throw RequestError(ErrorCode::invalid_params,
                         formatted("the only command is `{}`, with an edit", apply_edit_command));
    client_.ask("workspace/applyEdit", Json::object({{"edit", arguments[0]}}));
    return nullptr;
  }

  // Documents.

  Document& document_of(const Json& params) {
    const std::string& uri = string_at(params, {"textDocument", "uri"});
    if (Document* document = analysis_.documents.with_uri(uri)) return *document;
    throw RequestError(ErrorCode::invalid_params, formatted("`{}` is not open", uri));
  }

  /// The path of a document. If that does not tell its language, the extension for `language_id` is added.
  [[nodiscard]] std::string path_for(const std::string& uri, const std::string& language_id) const {
    std::string name = uri;
    std::ranges::replace(name, '/', ':');
    const std::string path = path_of_uri(uri).value_or(path_within(analysis_.workspace.home(), name));
    return front_end_for(path) != nullptr ? path : path + std::string(extension_for(language_id));
  }

  void open(const Json& item) {
    const std::string& uri = string_at(item, {"uri"});
    const std::string& language_id = string_at(item, {"languageId"});
    const std::string path = path_for(uri, language_id);
    Document document{uri, language_id, integer_at(item, {"version"}), make_source(path, string_at(item, {"text"}))};
    if (const Document* earlier = analysis_.documents.with_uri(uri)) close(*earlier);
    analysis_.documents.open(std::move(document));
    note_edit(path);
  }

  void change(const Json& params) {
    Document& document = document_of(params);
    const std::int64_t version = integer_at(params, {"textDocument", "version"});
    document.change(array_at(params, {"contentChanges"}), client_.can.encoding);
    document.version = version;
    note_edit(document.path());
  }

  void close(const Document& document) {
    publisher_.clear(document);
    note_edit(analysis_.documents.close(document));
  }

  void note_edit(const std::string& path) {
    publisher_.note_change(path);
    analysis_.note_edit(path);
  }

  const Settings& settings_;
  const Transport& transport_;
  FrameReader frames_;
  std::deque<Message> queue_;
  std::string output_;  // It is written outside failure_of(), so that a failure to write ends the server.
  Client client_{[this](std::string_view bytes) { output_ += bytes; }};
  Analysis analysis_{settings_, client_};
  Publisher publisher_{analysis_};
  Phase phase_ = Phase::starting;
  bool has_input_ended_ = false;
  bool has_exited_ = false;
};

}  // namespace

bool serve(const Settings& settings, const Transport& transport) { return Server(settings, transport).run(); }

}  // namespace pleach::internal::lsp
