// A term on one line of a message: cut down to a width, and with one subterm marked.
#pragma once

#include <span>
#include <string>

#include "term/symbols.hpp"

namespace pleach::internal {

/// Writes the terms of one context. They hold no counters.
class Sketcher {
 public:
  /// Child indexes from 0. The children of a list are its elements.
  using Path = std::span<const std::uint32_t>;

  enum class Notation : std::uint8_t { aterm, rewrite_rules };

  static constexpr std::size_t usual_width = 100;

  Sketcher(const SymbolTable& symbols, Notation notation) : symbols_(symbols), notation_(notation) {}

  [[nodiscard]] std::string brief(Word term, std::size_t width = usual_width) const;

  /// Two lines, the first of which starts with `label`. The second underlines the subterm.
  [[nodiscard]] std::string marked(std::string_view label, Word term, Path path) const;

  [[nodiscard]] const SymbolTable& symbols() const { return symbols_; }
  [[nodiscard]] Notation notation() const { return notation_; }

 private:
  struct Surroundings {
    std::string before;
    std::string after;
  };

  void outline(Word term, std::size_t depth, std::size_t width, std::string& text) const;
  [[nodiscard]] Surroundings around(Word parent, std::uint32_t index, std::size_t reach, std::size_t width) const;

  const SymbolTable& symbols_;
  Notation notation_;
};

/// The terms along a path, from the root on.
[[nodiscard]] std::vector<Word> terms_along(Word term, Sketcher::Path path);

}  // namespace pleach::internal
