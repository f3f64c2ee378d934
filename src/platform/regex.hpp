// Extended regular expressions, as `grep -E` reads them in a UTF-8 locale.
#pragma once

#include <memory>
#include <string>

namespace pleach::internal {

class Regex {
 public:
  /// Throws Error if the expression is malformed or too long.
  explicit Regex(const std::string& expression);
  ~Regex();

  /// Whether some line of `text` has a match.
  [[nodiscard]] bool is_found_in(const std::string& text) const;

 private:
  struct Compiled;
  std::unique_ptr<Compiled> compiled_;
};

}  // namespace pleach::internal
