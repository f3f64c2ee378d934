// Prints the terms of rewrite systems: f(a,g(b)), with no spaces, constants bare, and data as #0x1f.
#pragma once

#include <array>
#include <boost/unordered/unordered_flat_set.hpp>
#include <optional>
#include <string>
#include <vector>

#include "formats/output.hpp"
#include "term/symbols.hpp"

namespace pleach::internal {

/// Tram spells text as str('a',str('b',eos)).
constexpr std::string_view text_link_name = "str";
constexpr std::string_view text_end_name = "eos";

/// The bytes that `term` spells, if it is such a chain.
[[nodiscard]] std::optional<std::string> text_of(Word term, const SymbolTable& symbols);

class TermPrinter {
 public:
  /// With `quote_text`, a chain of bytes prints as "text". `symbols` must not grow while the printer lives.
  TermPrinter(const SymbolTable& symbols, Output& output, bool quote_text = false);

  void print(Word term);

 private:
  /// A symbol's name, followed by "(" if it has arguments.
  struct Opening {
    std::array<char, Output::short_text> padded;
    std::string text;
  };

  /// A node with arguments still to print.
  struct Frame {
    const Word* next;
    const Word* last;
    std::size_t closers;  // Brackets that close after its last argument.
  };

  /// The text of a small node that is much shared.
  struct Remembered {
    Word node;
    std::size_t size;
    std::array<char, 2 * Output::short_text> text;
  };

  bool print_remembered(Word node);
  void open(SymbolId symbol);
  void print_immediate(Word term);
  bool print_text(Word term);

  const SymbolTable& symbols_;
  Output& output_;
  bool quote_text_;
  std::vector<Opening> openings_;
  std::vector<Frame> frames_;
  std::array<Remembered, 127> remembered_{};
  boost::unordered_flat_set<Word> not_text_;  // Links already found to lead to something else.
};

}  // namespace pleach::internal
