// The messages of JSON-RPC 2.0, as they come from a client.
#pragma once

#include <initializer_list>
#include <nlohmann/json.hpp>
#include <optional>
#include <stdexcept>

#include "cli/lsp/framing.hpp"

namespace pleach::internal::lsp {

using Json = nlohmann::json;

enum class ErrorCode {
  parse_error = -32700,
  invalid_request = -32600,
  method_not_found = -32601,
  invalid_params = -32602,
  internal_error = -32603,
  server_not_initialized = -32002,
  request_cancelled = -32800,
  request_failed = -32803,
};

/// Becomes the error of a response.
struct RequestError : std::runtime_error {
  RequestError(ErrorCode kind, const std::string& text) : std::runtime_error(text), code(kind) {}

  ErrorCode code;
};

/// The JSON library recurses to copy, compare and write a value, so nothing deeper is let in.
constexpr std::size_t max_json_depth = 100;

/// Takes the place of each byte of a message that is not UTF-8. It counts as one column in every encoding, as that byte
/// does in an editor.
constexpr char substitute_byte = '\x7f';

struct Message {  // NOLINT(bugprone-exception-escape): the destructor of Json allocates, in place of recursing.
  enum class Kind : std::uint8_t { request, notification, response };

  Kind kind = Kind::request;
  Json id = {};  // A number or a string, or null if it is unknown.
  std::string method = {};
  Json params = {};
  std::optional<RequestError> error = {};  // If set, the message is not carried out.
};

/// A frame that is no valid message becomes a request with an `error`.
[[nodiscard]] Message read_message(Frame frame);

/// Writes compact JSON, with U+FFFD for any byte that is not UTF-8.
[[nodiscard]] std::string written(const Json& value);

/// Follows `keys` through nested objects. Returns null if one is missing.
[[nodiscard]] const Json& lookup(const Json& value, std::initializer_list<const char*> keys);

// These are like lookup(), but throw RequestError unless the value has the right type.

[[nodiscard]] const std::string& string_at(const Json& value, std::initializer_list<const char*> keys);
[[nodiscard]] std::int64_t integer_at(const Json& value, std::initializer_list<const char*> keys);
[[nodiscard]] const Json::array_t& array_at(const Json& value, std::initializer_list<const char*> keys);

/// Whether `list` is an array that has the string `item`.
[[nodiscard]] bool lists(const Json& list, std::string_view item);

}  // namespace pleach::internal::lsp
