// Prints the terms of rewrite systems: f(a,g(b)), with no spaces, no brackets after constants, and integers as #0x1f.
#pragma once

#include <array>
#include <boost/unordered/unordered_flat_set.hpp>
#include <charconv>
#include <forward_list>
#include <optional>
#include <string>
#include <vector>

#include "formats/output.hpp"
#include "term/term.hpp"

namespace pleach::internal {

/// The constructors with which the Tram language spells text: "ab" is str('a',str('b',eos)).
constexpr std::string_view text_link_name = "str";
constexpr std::string_view text_end_name = "eos";

/// Returns the bytes that `term` spells, if it is a chain of `str` that ends in `eos`.
[[nodiscard]] std::optional<std::string> text_of(Word term, const SymbolTable& symbols);

/// Writes the small integer `datum` in the notation of the Tram language: `#0x1f`.
template <typename Out>
void put_datum(Out& out, Word datum) {
  std::array<char, 24> text{'#', '0', 'x'};
  const char* end = std::to_chars(&text[3], text.data() + text.size(), integer_value(datum), 16).ptr;
  out.put(std::string_view(text.data(), end));
}

class TrsPrinter {
 public:
  /// With `quote_text`, str('a',str('b',eos)) prints as "ab". `symbols` must not grow while the printer lives.
  TrsPrinter(const SymbolTable& symbols, Output& output, bool quote_text = false);

  void print(Word term);

 private:
  /// A symbol's name, followed by "(" if it has arguments. It is made when the symbol is first printed, since a small
  /// term has few of a program's symbols.
  struct Opening {
    std::array<char, Output::short_text> padded;
    std::string_view text;  // Null until it is made.
  };

  /// A node with arguments still to print.
  struct Frame {
    const Word* next;
    const Word* last;
    std::size_t closers;  // How many closing brackets follow its last argument.
  };

  /// An entry of `text_cache_`: the printed text of a small node that has many references.
  struct CachedText {
    Word node;
    std::size_t size;
    std::array<char, 2 * Output::short_text> text;
  };

  bool print_cached(Word node);
  std::string_view opening_of(SymbolId symbol);
  void open(SymbolId symbol);
  void print_immediate(Word term);
  bool print_text(Word term);

  const SymbolTable& symbols_;
  Output& output_;
  bool quote_text_;
  std::vector<Opening> openings_;
  std::forward_list<std::string> opening_texts_;
  std::vector<Frame> frames_;
  std::array<CachedText, 127> text_cache_{};
  boost::unordered_flat_set<Word> not_text_;  // `str` nodes whose chain is known not to be text.
};

}  // namespace pleach::internal
