// Prints terms for people to read, such as Add(Num(1), Var("x")).
#pragma once

#include <charconv>
#include <cstddef>
#include <string>
#include <string_view>
#include <type_traits>

#include "../detail/deep_stack.hpp"
#include "compare.hpp"
#include "node.hpp"

namespace pleach {
namespace detail {

/// Extracts "Name" from a compiler's signature text such as "ns::Name<int>]".
inline std::string_view unqualified(std::string_view text) {
  std::size_t start = 0;
  std::size_t end = std::string_view::npos;
  int depth = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (depth == 0 && (c == ';' || c == ']')) return text.substr(start, (end < i ? end : i) - start);
    if (depth == 0 && c == '<') end = i;
    if (depth == 0 && c == ':') start = i + 1, end = std::string_view::npos;
    depth += (c == '<' || c == '(' ? 1 : 0) - (c == '>' || c == ')' ? 1 : 0);
  }
  return text;
}

template <class T>
std::string_view type_name() {
  return unqualified(qualified_name<T>());
}

class TermWriter {
 public:
  explicit TermWriter(std::size_t limit) : limit_(limit) {}

  template <class T>
  void write(const T& term) {
    if (text_.size() > limit_) return;
    if constexpr (Wrapper<T>) {
      detail::with_node<void>(term, [this](auto /*case*/, const auto& node) { this->write(node); });
    } else if constexpr (requires { Rewritable<T>::label(term); }) {
      text_ += Rewritable<T>::label(term);
      if (pleach::arity(term) > 0) write_children("(", term, ")");
    } else if constexpr (is_a<T, std::optional>) {
      write_children(term ? "Some(" : "None", term, term ? ")" : "");
    } else if constexpr (Sequence<T> && !Labelled<T>) {
      write_children("[", term, "]");
    } else if constexpr (!Atom<T>) {
      if constexpr (!TupleLike<T>) text_ += type_name<T>();
      write_children("(", term, ")");
    } else {
      write_leaf(term);
    }
  }

  std::string finish() && {
    if (text_.size() <= limit_) return std::move(text_);
    while (limit_ > 0 && (text_[limit_] & 0xC0) == 0x80) --limit_;  // Do not split a UTF-8 character.
    return text_.substr(0, limit_) + "...";
  }

 private:
  template <class T>
  void write_children(const char* open, const T& node, const char* close) {
    text_ += open;
    const char* separator = "";
    deep([&] {
      pleach::for_each_child(node, [&](const auto& child) {
        if (text_.size() <= limit_) text_ += std::exchange(separator, ", ");
        this->write(child);
      });
    });
    text_ += close;
  }

  template <class T>
  void write_leaf([[maybe_unused]] const T& leaf) {
    if constexpr (std::is_same_v<T, NullNode>) {
      text_ += "null";
    } else if constexpr (std::is_same_v<T, bool>) {
      text_ += leaf ? "true" : "false";
    } else if constexpr (std::is_same_v<T, char>) {
      quote('\'', {&leaf, 1});
    } else if constexpr (std::is_enum_v<T>) {
      write_leaf(+static_cast<std::underlying_type_t<T>>(leaf));
    } else if constexpr (std::is_arithmetic_v<T>) {
      char digits[64];
      text_.append(digits, std::to_chars(digits, digits + sizeof digits, +leaf).ptr);
    } else if constexpr (std::is_class_v<T> && std::is_convertible_v<const T&, std::string_view>) {
      quote('"', leaf);
    } else {
      text_ += type_name<T>();
    }
  }

  void quote(char mark, std::string_view text) {
    text_ += mark;
    for (const char c : text) {
      if (c == mark || c == '\\' || c == '\n') text_ += '\\';
      text_ += c == '\n' ? 'n' : c;
    }
    text_ += mark;
  }

  std::string text_;
  std::size_t limit_;
};

}  // namespace detail

/// Returns `term` as text, such as `Add(Num(1), Var("x"))`. Longer text is cut at `limit` bytes, and "..." is appended.
template <class T>
[[nodiscard]] std::string show(const T& term, std::size_t limit = std::string::npos) {
  detail::TermWriter writer(limit);
  writer.write(term);
  return std::move(writer).finish();
}

}  // namespace pleach
