#include "cli/lsp/message.hpp"

#include <algorithm>
#include <charconv>

#include "support/format.hpp"
#include "support/text.hpp"
#include "support/utf8.hpp"

namespace pleach::internal::lsp {
namespace {

constexpr std::size_t escape_size = 6;

/// The UTF-16 unit of a `\uXXXX` at `at`, or 0 if there is none.
unsigned escaped_unit(std::string_view text, std::size_t at) {
  const std::string_view escape = text.substr(at, escape_size);
  if (escape.size() < escape_size || !escape.starts_with("\\u")) return 0;
  unsigned unit = 0;
  const char* const end = escape.data() + escape_size;
  return std::from_chars(escape.data() + 2, end, unit, 16).ptr == end ? unit : 0;
}

/// Replaces bytes that are not UTF-8, and escapes of lone surrogates. An editor's buffer may hold either. The parser
/// would refuse them, and with a lost edit the server's copy of the text would be wrong from then on.
void mend_characters(std::string& text) {
  for (std::size_t at = 0; at < text.size();) {
    if (text[at] == '\\') {
      const unsigned unit = escaped_unit(text, at);
      const bool is_pair = unit >> 10 == 0xd800 >> 10 && escaped_unit(text, at + escape_size) >> 10 == 0xdc00 >> 10;
      if (!is_pair && utf8::is_surrogate(unit)) text.replace(at, escape_size, "\\ufffd");
      at += is_pair ? 2 * escape_size : 2;
    } else if (static_cast<unsigned char>(text[at]) < 0x80) {
      ++at;
    } else if (const auto next = utf8::first_of(std::string_view(text).substr(at));
               next && !utf8::is_surrogate(next->code)) {
      at += next->size;
    } else {
      text[at++] = substitute_byte;
    }
  }
}

/// Blanks all that lies deeper than `max_json_depth`, so that the message's id can still be read. Returns whether there
/// was any such part.
bool blank_deep_parts(std::string& text) {
  std::size_t depth = 0;
  bool in_string = false;
  bool is_escaped = false;
  bool has_blanked = false;
  for (char& c : text) {
    if (!in_string && (c == ']' || c == '}') && depth > 0) --depth;
    const bool is_deep = depth > max_json_depth;
    if (!in_string && (c == '[' || c == '{')) ++depth;
    if (c == '"' && !is_escaped) in_string = !in_string;
    is_escaped = in_string && c == '\\' && !is_escaped;
    if (is_deep) c = ' ';
    has_blanked |= is_deep;
  }
  return has_blanked;
}

RequestError wrong_parameter(std::initializer_list<const char*> keys, std::string_view wanted) {
  return {ErrorCode::invalid_params, formatted("`{}` must be {}", joined({keys.begin(), keys.end()}, "."), wanted)};
}

}  // namespace

Message read_message(Frame frame) {
  Message message;
  const auto refused = [&](ErrorCode code, const std::string& why) {
    message.error.emplace(code, why);
    return std::move(message);
  };
  if (!frame.fault.empty()) return refused(ErrorCode::parse_error, frame.fault);
  mend_characters(frame.body);
  const bool is_too_deep = blank_deep_parts(frame.body);
  Json whole = Json::parse(frame.body, nullptr, false);
  // The parser takes a NUL byte for the end of its input.
  if (whole.is_discarded() || frame.body.find('\0') != std::string::npos)
    return refused(ErrorCode::parse_error, "the message is not JSON");
  if (!whole.is_object()) return refused(ErrorCode::invalid_request, "a message must be an object");
  if (!whole.contains("method") && (whole.contains("result") || whole.contains("error")))
    return {.kind = Message::Kind::response};

  const Json& id = lookup(whole, {"id"});
  if (id.is_number() || id.is_string()) {
    message.id = id;
  } else if (whole.contains("id")) {
    return refused(ErrorCode::invalid_request, "`id` must be a number or a string");
  }
  if (lookup(whole, {"jsonrpc"}) != "2.0") return refused(ErrorCode::invalid_request, "`jsonrpc` must be \"2.0\"");
  if (!lookup(whole, {"method"}).is_string()) return refused(ErrorCode::invalid_request, "`method` must be a string");
  if (id.is_null()) message.kind = Message::Kind::notification;
  message.method = string_at(whole, {"method"});
  if (is_too_deep)
    return refused(ErrorCode::invalid_request, formatted("the message nests more than {} deep", max_json_depth));
  message.params = std::move(whole["params"]);
  return message;
}

std::string written(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

const Json& lookup(const Json& value, std::initializer_list<const char*> keys) {
  static const Json null;
  const Json* at = &value;
  for (const char* key : keys) {
    const auto found = at->find(key);
    if (found == at->end()) return null;
    at = &*found;
  }
  return *at;
}

const std::string& string_at(const Json& value, std::initializer_list<const char*> keys) {
  const Json& found = lookup(value, keys);
  if (!found.is_string()) throw wrong_parameter(keys, "a string");
  return found.get_ref<const std::string&>();
}

std::int64_t integer_at(const Json& value, std::initializer_list<const char*> keys) {
  const Json& found = lookup(value, keys);
  if (!found.is_number_integer()) throw wrong_parameter(keys, "an integer");
  return found.get<std::int64_t>();
}

const Json::array_t& array_at(const Json& value, std::initializer_list<const char*> keys) {
  const Json& found = lookup(value, keys);
  if (!found.is_array()) throw wrong_parameter(keys, "an array");
  return found.get_ref<const Json::array_t&>();
}

bool lists(const Json& list, std::string_view item) {
  return list.is_array() && std::ranges::any_of(list.get_ref<const Json::array_t&>(), [&](const Json& each) {
           return each.is_string() && each.get_ref<const std::string&>() == item;
         });
}

}  // namespace pleach::internal::lsp
