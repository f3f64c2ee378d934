// A grammar's names, as C++ identifiers and as quoted strings.
#pragma once

#include <set>
#include <string>
#include <string_view>

namespace pleach::internal::ag {

/// Returns `name` as a C++ identifier. Dots and primes become `_`, and `_` is appended to a keyword.
[[nodiscard]] std::string identifier(std::string_view name);

/// Generates distinct identifiers, by appending a number to a name that is already taken.
class Scope {
 public:
  [[nodiscard]] std::string fresh(std::string_view name);

 private:
  std::set<std::string> taken_;
};

/// Returns `text` in double quotes, using only escapes that both C++ and Graphviz accept.
[[nodiscard]] std::string in_quotes(std::string_view text);

}  // namespace pleach::internal::ag
