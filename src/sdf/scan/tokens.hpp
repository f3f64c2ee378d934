// Decides which symbols are tokens: those that an automaton can match, and whose inner structure no term shows.
//
// They are literals, character classes, lexical sorts and layout. A lexical sort that is left-recursive, or that has
// priorities, is no token. The parser then reads it by its productions, more slowly, from the tokens within it.
#pragma once

#include "sdf/grammar/grammar.hpp"

namespace pleach::internal::sdf {

enum class TokenId : std::uint32_t {};

constexpr TokenId end_of_input{0};
constexpr TokenId no_token{~std::uint32_t{0}};

struct Tokens {
  explicit Tokens(const Grammar& grammar);

  /// For each symbol, whether an automaton can match it.
  std::vector<bool> is_regular;
  IdVector<SymbolId, TokenId> of_symbol;  // `no_token` for a symbol that is none, or that occurs only within tokens.
  IdVector<TokenId, SymbolId> symbols;    // That of `end_of_input` means nothing.
};

class TokenSet {
 public:
  TokenSet() = default;
  explicit TokenSet(const Tokens& tokens) : words_((tokens.symbols.size() + 63) / 64) {}

  [[nodiscard]] bool contains(TokenId id) const { return (words_[index_of(id) / 64] >> index_of(id) % 64 & 1) != 0; }
  void add(TokenId id) { words_[index_of(id) / 64] |= std::uint64_t{1} << index_of(id) % 64; }
  void add(const TokenSet& other) {
    for (std::size_t i = 0; i < words_.size(); ++i) words_[i] |= other.words_[i];
  }

 private:
  std::vector<std::uint64_t> words_;
};

}  // namespace pleach::internal::sdf
