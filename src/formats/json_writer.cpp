#include <cmath>

#include "formats/aterm_tokens.hpp"
#include "formats/json.hpp"
#include "formats/json_mapping.hpp"
#include "support/format.hpp"

namespace pleach::internal {
namespace {

class Writer {
 public:
  Writer(const SymbolTable& symbols, Output& out) : symbols_(symbols), out_(out) {}

  void write(Word term) {
    start(term);
    while (!open_.empty()) {
      Open& top = open_.back();
      if (top.children.empty()) {
        out_.put(top.kind == Kind::elements ? "]" : top.kind == Kind::members ? "}" : "]}");
        open_.pop_back();
        continue;
      }
      if (!std::exchange(top.is_first, false)) {
        out_.put(',');
      } else if (top.kind == Kind::annotations) {
        out_.put(R"(,"annotations":[)");
      }
      const Word child = top.children.take();
      if (top.kind == Kind::members) {
        out_.put(std::exchange(top.adds_dollar, false) ? "\"$" : "\"");
        put_characters(json::key_of(child));
        out_.put("\":");
      }
      start(top.kind == Kind::members ? json::value_of(child) : child);
    }
  }

 private:
  enum class Kind : std::uint8_t { elements, members, arguments, annotations };

  struct Open {
    Children children;
    Kind kind;
    bool adds_dollar = false;
    bool is_first = true;
  };

  void start(Word term) {
    if (is_annotated(term)) {
      out_.put(R"({"$annotated":)");
      open_.push_back({Children(annotation_list(term)), Kind::annotations});
    }
    if (const auto application = as_application(term)) return start_application(*application);
    if (const auto bytes = as_string(term)) return put_string(*bytes);
    if (const auto integer = as_integer(term)) return aterm::put_integer(out_, *integer);
    if (const auto real = as_real(term)) {
      return out_.put(std::isfinite(*real) ? real_text(*real) : formatted(R"({{"$real":"{}"}})", real_text(*real)));
    }
    out_.put('[');
    open_.push_back({Children(term), Kind::elements});
  }

  void start_application(const Application& application) {
    const std::string& name = symbols_[application.symbol].name;
    const std::span<const Word> arguments = application.arguments;
    switch (json::shape_of(name, Children(arguments), symbols_)) {
      case json::Shape::true_value: return out_.put("true");
      case json::Shape::false_value: return out_.put("false");
      case json::Shape::null: return out_.put("null");
      case json::Shape::number: return out_.put(bytes_of(unboxed(arguments[0])));
      case json::Shape::object:
        out_.put('{');
        return open_.push_back(
            {Children(arguments[0]), Kind::members, json::tag_of(arguments[0], symbols_).has_value()});
      case json::Shape::tagged:
        out_.put(R"({"$":)");
        put_string(name);
        out_.put(R"(,"args":[)");
        return open_.push_back({Children(arguments), Kind::arguments});
    }
  }

  void put_string(std::string_view bytes) {
    if (!json::is_text(bytes)) return out_.put(formatted(R"({{"$bytes":"{}"}})", json::to_hex(bytes)));
    out_.put('"');
    put_characters(bytes);
    out_.put('"');
  }

  void put_characters(std::string_view text) {
    std::size_t written = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
      const auto byte = static_cast<unsigned char>(text[i]);
      const auto surrogate = byte == 0xed ? json::surrogate_at(text.substr(i)) : std::nullopt;
      if (byte >= ' ' && byte != '"' && byte != '\\' && !surrogate) continue;
      out_.put(text.substr(written, i - written));
      const std::size_t letter = std::string_view("\"\\\n\t\r\b\f").find(text[i]);
      out_.put(letter == std::string_view::npos ? formatted("\\u{:04x}", surrogate.value_or(byte))
                                                : std::string{'\\', "\"\\ntrbf"[letter]});
      if (surrogate) i += 2;
      written = i + 1;
    }
    out_.put(text.substr(written));
  }

  const SymbolTable& symbols_;
  Output& out_;
  std::vector<Open> open_;
};

}  // namespace

void write_json(Word term, const SymbolTable& symbols, Output& output) { Writer(symbols, output).write(term); }

}  // namespace pleach::internal
