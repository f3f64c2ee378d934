#include "cli/commands/check_json.hpp"

#include "formats/json_strings.hpp"
#include "support/format.hpp"
#include "support/utf8.hpp"

namespace pleach::internal::cli {
namespace {

class JsonParts {
 public:
  /// A path must lead to its file, so one that is not UTF-8 is encoded and not mended.
  std::string path(std::string_view bytes) { return quoted_(bytes); }

  std::string text(std::string_view bytes) { return quoted_(utf8::made_valid(bytes)); }

  std::string list(std::vector<std::string> texts) {
    for (std::string& each : texts) each = text(each);
    return formatted("[{}]", joined(texts, ","));
  }

  /// The keys `path`, `start` and `end`.
  std::string place(const api::Message::Place& where) {
    const auto position = [](const api::Message::Position& at) {
      return at.line == 0 ? "null"
                          : formatted(R"({{"line":{},"column":{},"offset":{}}})", at.line, at.column, at.offset);
    };
    return formatted(R"("path":{},"start":{},"end":{})", path(where.path), position(where.start), position(where.end));
  }

  /// An object with the keys of place(), and the place's text under `key`.
  std::string place_with(std::string_view key, const api::Message::Place& where) {
    return formatted(R"({{{},"{}":{}}})", place(where), key, text(where.text));
  }

 private:
  JsonStrings quoted_;
};

}  // namespace

std::string message_as_json(const api::Message& message, const std::string& checked) {
  JsonParts json;
  std::vector<std::string> related;
  for (const api::Message::Place& each : message.related) related.push_back(json.place_with("message", each));
  const api::Message::Place own{
      message.path.empty() ? checked : message.path, {message.line, message.column, message.offset}, message.end, {}};
  return formatted(
      R"({{{},"severity":"{}","code":"{}","message":{},"notes":{},"help":{},"related":[{}],"replacement":{}}})"
      "\n",
      json.place(own), message.is_error ? "error" : "warning", message.code, json.text(message.summary),
      json.list(message.notes), message.help.empty() ? "null" : json.text(message.help), joined(related, ","),
      message.replacement ? json.place_with("new", *message.replacement) : "null");
}

std::string verdict_as_json(const api::Verdict& verdict, std::string_view question, const std::string& checked) {
  JsonParts json;
  const std::string_view text = verdict.text;
  const std::size_t first_line = text.find('\n');
  return formatted(R"({{"path":{},"question":"{}","answer":"{}","reason":{},"witness":{}}})"
                   "\n",
                   json.path(checked), question, text.substr(0, first_line),
                   json.text(trimmed(text.substr(first_line))), json.list(verdict.witness));
}

}  // namespace pleach::internal::cli
