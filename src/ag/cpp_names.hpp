// A grammar's names, as C++ identifiers and as quoted strings.
#pragma once

#include <set>
#include <string>
#include <string_view>

namespace pleach::internal::ag {

/// A name in C++. Dots and primes become `_`, and a keyword gets one at its end.
[[nodiscard]] std::string identifier(std::string_view name);

/// Hands out identifiers that differ.
class Scope {
 public:
  [[nodiscard]] std::string fresh(std::string_view name);

 private:
  std::set<std::string> taken_;
};

/// In double quotes, with the escapes that C++ and Graphviz share.
[[nodiscard]] std::string in_quotes(std::string_view text);

}  // namespace pleach::internal::ag
