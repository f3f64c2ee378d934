// Reads JSON with nlohmann's SAX parser, which does not recurse. Few files include that library, because it is slow to
// compile.
#include <deque>
#include <limits>
#include <nlohmann/json.hpp>

#include "formats/aterm_tokens.hpp"
#include "formats/json.hpp"
#include "formats/json_mapping.hpp"
#include "formats/term_stack.hpp"
#include "support/diagnostic.hpp"

namespace pleach::internal {
namespace {

/// Works around two things that JSON allows but nlohmann's parser rejects: lone surrogates, and numbers beyond the
/// range of a double. The parser gets a copy of the text with `\u0000` and `-0` in their places. For each `\u0000` and
/// `-0` in that copy, in order, this class queues what the source had there, so that it can be put back.
class Substitutions {
 public:
  explicit Substitutions(const Source& source) : text_(source->text) {
    bool in_string = false;
    for (std::size_t i = 0; i < text_.size();) {
      const char c = text_[i];
      // The parser would treat a NUL as the end of the input.
      if (c == '\0')
        throw Error(
            error(Code::syntax, {source, static_cast<std::uint32_t>(i), 1}, "a NUL byte is not allowed in JSON"));
      if (c == '"') in_string = !in_string;
      i += c == '\\' ? scan_escape(i) : !in_string && (c == '-' || is_digit(c)) ? scan_number(i) : 1;
    }
  }

  /// The text to parse. It has the same length as the source, so that positions in errors are right.
  [[nodiscard]] std::string_view text() const { return changed_.empty() ? text_ : changed_; }

  [[nodiscard]] std::string_view take_number() {
    const std::string_view number = numbers_.front();
    numbers_.pop_front();
    return number;
  }

  void restore(std::string& string) {
    if (units_.empty() || string.find('\0') == std::string::npos) return;
    for (const char c : std::exchange(string, {})) {
      if (c != '\0') {
        string += c;
        continue;
      }
      string += utf8::encoded(units_.front());
      units_.pop_front();
    }
  }

 private:
  static constexpr std::size_t escape_size = 6;

  [[nodiscard]] std::optional<unsigned> unit_at(std::size_t at) const {
    const std::string_view escape = text_.substr(at, escape_size);
    if (escape.size() < escape_size || !escape.starts_with("\\u")) return std::nullopt;
    unsigned unit = 0;
    const char* end = escape.data() + escape_size;
    return std::from_chars(escape.data() + 2, end, unit, 16).ptr == end ? std::optional(unit) : std::nullopt;
  }

  std::size_t scan_escape(std::size_t at) {
    const auto unit = unit_at(at);
    if (!unit) return 2;
    if (*unit >> 10 == 0xd800 >> 10 && unit_at(at + escape_size).value_or(0) >> 10 == 0xdc00 >> 10) {
      return 2 * escape_size;
    }
    if (*unit != 0 && *unit >> 11 != 0xd800 >> 11) return escape_size;
    units_.push_back(*unit);
    replace(at, escape_size, "\\u0000");
    return escape_size;
  }

  std::size_t scan_number(std::size_t at) {
    const std::string_view number = text_.substr(at, text_.find_first_not_of("0123456789+-.eE", at) - at);
    const bool may_be_huge = number.size() > 300 || number.find_first_of("eE") != std::string_view::npos;
    // A `-0` that the source itself has must be queued too. So must a malformed number such as `-01`, where the parser
    // reports `-0` before it reports the error.
    if (number.starts_with("-0") && number.find_first_of(".eE") != 2) {
      numbers_.emplace_back("-0");
    } else if (may_be_huge && json::is_number(number) && !json::exact_real(number)) {
      numbers_.push_back(number);
      replace(at, number.size(), "-0");
    }
    return number.size();
  }

  void replace(std::size_t at, std::size_t size, std::string substitute) {
    if (changed_.empty()) changed_ = text_;
    substitute.resize(size, ' ');
    changed_.replace(at, size, substitute);
  }

  std::string_view text_;
  std::string changed_;
  std::deque<unsigned> units_;
  std::deque<std::string_view> numbers_;
};

/// Extracts the reason from the parser's error message. Drops the position, and the quoted token, which may be huge.
std::string reason_in(std::string message, const std::string& token) {
  const std::string echo = formatted("; last read: '{}'", token);
  if (const std::size_t at = message.find(echo); at != std::string::npos) message.erase(at, echo.size());
  const std::size_t dash = message.find(" - ");
  return dash == std::string::npos ? message : message.substr(dash + 3);
}

/// Builds the term for a JSON text. Apart from read(), its public functions are the parser's SAX callbacks.
class Builder {
 public:
  Builder(const Source& source, Heap& heap, SymbolTable& symbols)
      : source_(source), heap_(heap), symbols_(symbols), substitutions_(source), terms_(heap, symbols) {}

  Term read() {
    const std::string_view text = substitutions_.text();
    nlohmann::json::sax_parse(text.data(), text.data() + text.size(), this);
    return terms_.pop();
  }

  bool null() { return add(constant("Null")); }
  bool boolean(bool value) { return add(constant(value ? "True" : "False")); }

  /// The parser calls this only for negative numbers, so a zero here is a `-0` that Substitutions has queued.
  bool number_integer(std::int64_t value) {
    return value == 0 ? add_number(substitutions_.take_number()) : add(make_integer(heap_, value));
  }

  bool number_unsigned(std::uint64_t value) {
    if (value > std::numeric_limits<std::int64_t>::max()) return add_number(std::to_string(value));
    return add(make_integer(heap_, static_cast<std::int64_t>(value)));
  }

  bool number_float(double /*nearest*/, const std::string& text) {
    const auto real = json::exact_real(text);
    return real ? add(make_real(heap_, *real)) : add_number(text);
  }

  bool string(std::string& text) { return key(text) && end_value(); }

  bool key(std::string& text) {
    substitutions_.restore(text);
    terms_.push_string(text);
    return true;
  }

  bool start_array(std::size_t /*size*/) { return open(false); }
  bool start_object(std::size_t /*size*/) { return open(true); }

  bool end_array() {
    close();
    return end_value();
  }

  bool end_object() {
    close();
    const Term members = terms_.pop();
    const auto tag = json::tag_of(members.word(), symbols_);
    if (tag && tag->dollars == 1) return add(untagged(*tag));
    terms_.push(tag ? without_first_dollar(members.word()) : detail::retain(members.word()));
    terms_.apply(object_, terms_.size() - 1);
    return end_value();
  }

  static bool binary(nlohmann::json::binary_t& /*never in text*/) { return false; }

  bool parse_error(std::size_t bytes_read, const std::string& token, const nlohmann::json::exception& failure) {
    const auto offset = static_cast<std::uint32_t>(std::min(bytes_read - 1, source_->text.size()));
    throw Error(error(Code::syntax, {source_, offset, 1}, "this is not JSON: {}", reason_in(failure.what(), token)));
  }

 private:
  struct Open {
    std::uint32_t first;  // The index in `terms_` of the first element or member.
    bool is_object;
  };

  Word constant(std::string_view name) { return symbols_.constant(symbols_.intern(name, 0)); }

  bool add(Word term) {
    terms_.push(term);
    return end_value();
  }

  bool add_number(std::string_view text) {
    terms_.push_string(text);
    terms_.apply(symbols_.intern("Number", 1), terms_.size() - 1);
    return end_value();
  }

  bool end_value() {
    if (!open_.empty() && open_.back().is_object) terms_.apply(pair_, terms_.size() - 2);
    return true;
  }

  bool open(bool is_object) {
    open_.push_back({terms_.size(), is_object});
    return true;
  }

  void close() {
    terms_.list(open_.back().first);
    open_.pop_back();
  }

  Word untagged(const json::Tag& tag) {
    if (tag.kind == json::Tag::Kind::annotated) return decorate(heap_, tag.first, {.annotations = tag.second});
    const std::string_view text = bytes_of(tag.first);
    if (tag.kind == json::Tag::Kind::bytes) return make_string(heap_, json::from_hex(text).value_or(""));
    if (tag.kind == json::Tag::Kind::real) return make_real(heap_, aterm::non_finite_real(text).value_or(0));
    const std::uint32_t first = terms_.size();
    for (const Word argument : Elements(tag.second)) terms_.push(detail::retain(argument));
    terms_.apply(symbols_.intern(text, terms_.size() - first), first);
    return terms_.pop().release();
  }

  Word without_first_dollar(Word members) {
    const Word head = *Elements(members);
    const std::array pair{make_string(heap_, json::key_of(head).substr(1)), detail::retain(json::value_of(head))};
    ListBuilder list(heap_);
    list.add(make_application(heap_, symbols_, pair_, pair));
    return list.finish(detail::retain(detail::field(members, 1)));
  }

  const Source& source_;
  Heap& heap_;
  SymbolTable& symbols_;
  SymbolId pair_ = symbols_.intern("", 2);
  SymbolId object_ = symbols_.intern("Object", 1);
  Substitutions substitutions_;
  TermStack terms_;
  std::vector<Open> open_;
};

}  // namespace

Term read_json(const Source& source, Heap& heap, SymbolTable& symbols) {
  refuse_if_empty(source, "a JSON value");
  return Builder(source, heap, symbols).read();
}

}  // namespace pleach::internal
