// statement:  int x; | bool x; | x = e; | print e; | if e block [else block] | while e block | block
// expression: numbers, true, false, names and parentheses, with <, then + and -, then *, binding ever more tightly
#pragma once

#include <cctype>
#include <charconv>
#include <istream>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "syntax.hpp"

namespace imperative {

class Parser {
 public:
  Parser(std::istream& in, Lines& lines) : in_(in), lines_(lines) {
    if (in_.peek() == 0xEF) in_.ignore(3);  // A byte order mark.
    advance();
  }

  S program() { return statements_until(""); }

 private:
  S statements_until(const std::string& end) {
    const int line = line_;
    Block block;
    while (!accept(end)) block.statements.push_back(statement());
    return placed<S>(line, std::move(block));
  }

  S block() { return expect("{"), statements_until("}"); }

  S statement() {
    const int line = line_;
    if (token_ == "{") return block();
    if (accept("while")) return placed<S>(line, While{expression(), block()});
    if (accept("if")) {
      return placed<S>(line, If{expression(), block(), accept("else") ? block() : placed<S>(line, Block{})});
    }
    S simple;
    if (token_ == "int" || token_ == "bool") {
      const Type type = advance() == "int" ? Type::integer : Type::boolean;
      simple = placed<S>(line, Declare{name(), type});
    } else if (accept("print")) {
      simple = placed<S>(line, Print{expression()});
    } else {
      simple = placed<S>(line, Assign{name(), (expect("="), expression())});
    }
    expect(";");
    return simple;
  }

  E expression(std::size_t level = 0) {
    static constexpr std::string_view operators[] = {"<", "+-", "*"};
    if (level == std::size(operators)) return operand();
    E e = expression(level + 1);
    while (token_.size() == 1 && operators[level].find(token_) != std::string_view::npos) {
      const int line = line_;
      e = placed<E>(line, Binary{advance()[0], e, expression(level + 1)});
    }
    return e;
  }

  E operand() {
    const int line = line_;
    if (token_ == "true" || token_ == "false")
      return placed<E>(line, Literal{Type::boolean, advance() == "true" ? 1 : 0});
    std::int64_t value = 0;
    const char* end = token_.data() + token_.size();
    if (const auto read = std::from_chars(token_.data(), end, value); read.ec == std::errc{} && read.ptr == end) {
      return advance(), placed<E>(line, Literal{Type::integer, value});
    }
    if (!accept("(")) return placed<E>(line, Use{name()});
    E e = expression();
    expect(")");
    return e;
  }

  std::string name() {
    if (std::isalpha(static_cast<unsigned char>(token_[0])) == 0) refuse("a name");
    return advance();
  }

  template <class Handle, class N>
  Handle placed(int line, N node) {
    auto handle = pleach::make<Handle>(std::move(node));
    lines_.set(handle, line);
    return handle;
  }

  /// Returns the token that it leaves.
  std::string advance() {
    // The parser and the listing are recursive, so limit the size.
    if (++tokens_ > 2000) refuse("a program of at most 2000 tokens");
    std::string next;
    while (std::isspace(in_.peek()) != 0) line_ += in_.get() == '\n' ? 1 : 0;
    while (std::isalnum(in_.peek()) != 0) next += static_cast<char>(in_.get());
    if (next.empty() && in_.peek() != EOF) next += static_cast<char>(in_.get());
    return std::exchange(token_, next);
  }

  bool accept(const std::string& token) { return token_ == token && (advance(), true); }
  void expect(const std::string& token) {
    if (!accept(token)) refuse("'" + token + "'");
  }
  [[noreturn]] void refuse(const std::string& expected) const {
    throw std::runtime_error(std::to_string(line_) + ": error: expected " + expected);
  }

  std::istream& in_;
  Lines& lines_;
  std::string token_;
  int line_ = 1;
  int tokens_ = 0;
};

}  // namespace imperative
