// Finds the tokens that come next in a text, among those that the parser can use there.
//
// Nothing is decided here. Several tokens may match, each with several ends, and both before and after layout.
#pragma once

#include "sdf/scan/long_runs.hpp"
#include "sdf/scan/tokens.hpp"

namespace pleach::internal::sdf {

/// What follows the current offset in one text.
struct Upcoming {
  struct Match {
    TokenId token;
    std::uint32_t begin;
    std::uint32_t end;  // Only `end_of_input` is empty.
  };

  std::vector<Match> matches;
  std::vector<std::uint32_t> layout_ends;  // Where optional layout that starts at the offset may end, in order.
  LongRuns runs;                           // Unlike the rest, this is kept from offset to offset.

  [[nodiscard]] bool has_any_of(const TokenSet& tokens) const {
    for (const Match& match : matches) {  // NOLINT(readability-use-anyofallof): there is mostly one.
      if (tokens.contains(match.token)) return true;
    }
    return false;
  }
};

/// The texts that are passed to it must have a NUL byte after them, as a std::string has.
class Scanner {
 public:
  Scanner(const Grammar& grammar, const Tokens& tokens);

  void scan(std::string_view text, std::uint32_t at, const TokenSet& expected, Upcoming& upcoming);

  /// Whether the regular `symbol` matches `text` from `begin` to `end`.
  [[nodiscard]] bool matches(SymbolId symbol, std::string_view text, std::uint32_t begin, std::uint32_t end);

  /// The end of the longest match of `symbol` at `at`, if it is regular and has one.
  [[nodiscard]] std::optional<std::uint32_t> longest_match(SymbolId symbol, std::string_view text, std::uint32_t at);

  /// How far the text from `at` could be the start of `symbol`.
  [[nodiscard]] std::uint32_t reach(SymbolId symbol, std::string_view text, std::uint32_t at);

 private:
  struct Candidate {
    TokenId token;
    SymbolId symbol;
    const Symbol* plain_literal;  // Null if the automaton must match the token.
  };

  void add_matches(std::string_view text, std::uint32_t at, const TokenSet& expected, Upcoming& upcoming);
  [[nodiscard]] std::vector<Candidate> candidates_at(std::string_view text, std::uint32_t at);

  const Grammar& grammar_;
  const Tokens& tokens_;
  Automaton automaton_;
  bool has_layout_token_;
  bool needs_all_layout_ends_ = false;  // An empty symbol may fit at some places within layout, and not at others.
  std::array<std::optional<std::vector<Candidate>>, 256> by_first_byte_;
};

}  // namespace pleach::internal::sdf
