// Shows a term on one line of a message: abbreviated to a given width, and optionally with a subterm underlined.
#pragma once

#include <span>
#include <string>

#include "term/symbols.hpp"

namespace pleach::internal {

/// Abbreviates terms whose symbols are in the table given to the constructor. The terms must contain no counters.
class Abbreviator {
 public:
  /// The way from a term down to a subterm, as child indexes from 0. The children of a list are its elements.
  using Path = std::span<const std::uint32_t>;

  enum class Notation : std::uint8_t { aterm, rewrite_rules };

  static constexpr std::size_t usual_width = 100;

  Abbreviator(const SymbolTable& symbols, Notation notation) : symbols_(symbols), notation_(notation) {}

  /// Returns the term's text, with parts replaced by `...` so that it takes about `width` characters.
  [[nodiscard]] std::string brief(Word term, std::size_t width = usual_width) const;

  /// Returns two lines. The first is `label` followed by the term, and the second underlines the subterm at `path`.
  [[nodiscard]] std::string marked(std::string_view label, Word term, Path path) const;

  [[nodiscard]] const SymbolTable& symbols() const { return symbols_; }
  [[nodiscard]] Notation notation() const { return notation_; }

 private:
  struct Surroundings {
    std::string before;
    std::string after;
  };

  [[nodiscard]] Surroundings around(Word parent, std::uint32_t index, std::size_t reach, std::size_t width) const;

  const SymbolTable& symbols_;
  Notation notation_;
};

/// Returns `term`, followed by each subterm that `path` passes through, down to the one at its end.
[[nodiscard]] std::vector<Word> terms_along(Word term, Abbreviator::Path path);

}  // namespace pleach::internal
