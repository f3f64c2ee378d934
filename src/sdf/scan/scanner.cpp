#include "sdf/scan/scanner.hpp"

namespace pleach::internal::sdf {

Scanner::Scanner(const Grammar& grammar, const Tokens& tokens)
    : grammar_(grammar),
      tokens_(tokens),
      automaton_(grammar),
      has_layout_token_(tokens.of_symbol[grammar.layout] != no_token) {
  // Looks for a restricted symbol that can be empty, other than within layout or within a longer token.
  // A reject that no automaton settles compares exact extents, which depend on where empty symbols stand too.
  const bool has_late_rejects = std::ranges::any_of(grammar.productions, [&](const Production& each) {
    return each.is_reject && grammar[each.result].yield == Yield::tree && tokens.of_symbol[each.result] == no_token;
  });
  std::vector<bool> is_seen(grammar.symbols.size());
  std::vector<ProductionId> waiting = grammar.declared_starts;
  for (const ProductionId id : grammar.productions.ids()) {
    if (grammar[id].span.file && grammar[grammar[id].result].yield == Yield::tree) waiting.push_back(id);
  }
  while (!waiting.empty()) {
    const Production& production = grammar[waiting.back()];
    waiting.pop_back();
    for (const SymbolId id : production.symbols) {
      if (id == grammar.layout || !grammar[id].is_nullable || is_seen[index_of(id)]) continue;
      is_seen[index_of(id)] = true;
      needs_all_layout_ends_ |= grammar[id].is_restricted() || has_late_rejects;
      waiting.insert(waiting.end(), grammar[id].productions.begin(), grammar[id].productions.end());
    }
  }
}

void Scanner::scan(std::string_view text, std::uint32_t at, const TokenSet& expected, Upcoming& upcoming) {
  std::vector<std::uint32_t>& ends = upcoming.layout_ends;
  ends.clear();
  upcoming.matches.clear();
  add_matches(text, at, expected, upcoming);
  if (has_layout_token_) automaton_.match(grammar_.layout, text, at, [&](std::uint32_t end) { ends.push_back(end); });
  // Without restrictions on layout, it may end after each blank. Only an end that a token follows is of use.
  std::size_t kept = 0;
  for (const std::uint32_t end : ends) {
    const std::size_t earlier = end == at ? 0 : upcoming.matches.size();
    if (end != at) add_matches(text, end, expected, upcoming);
    if (upcoming.matches.size() > earlier || needs_all_layout_ends_) ends[kept++] = end;
  }
  ends.resize(kept);
}

void Scanner::add_matches(std::string_view text, std::uint32_t at, const TokenSet& expected, Upcoming& upcoming) {
  if (at == text.size()) return upcoming.matches.push_back({end_of_input, at, at});
  std::optional<std::vector<Candidate>>& candidates = by_first_byte_[static_cast<unsigned char>(text[at])];
  if (!candidates) candidates = candidates_at(text, at);
  for (const Candidate& candidate : *candidates) {
    if (!expected.contains(candidate.token)) continue;
    const auto add = [&](std::uint32_t end) {
      if (end > at) upcoming.matches.push_back({candidate.token, at, end});
    };
    if (const Symbol* literal = candidate.plain_literal; literal == nullptr) {
      upcoming.runs.match(automaton_, candidate.symbol, text, at, add);
    } else {
      const std::string& wanted = literal->text;
      std::uint32_t size = 1;
      while (size < wanted.size() && text.data()[at + size] == wanted[size]) ++size;
      if (size == wanted.size() && literal->may_end_at(text, at + size)) add(at + size);
    }
  }
}

std::vector<Scanner::Candidate> Scanner::candidates_at(std::string_view text, std::uint32_t at) {
  std::vector<Candidate> candidates;
  for (const TokenId token : tokens_.symbols.ids().without_first()) {
    const SymbolId id = tokens_.symbols[token];
    const Symbol& symbol = grammar_[id];
    if (symbol.form == Form::literal && symbol.productions.empty() && symbol.text.find('\0') == std::string::npos) {
      if (symbol.text.starts_with(text[at])) candidates.push_back({token, id, &symbol});
    } else if (id != grammar_.layout &&
               (static_cast<unsigned char>(text[at]) >= 128 || automaton_.may_start(id, text, at))) {
      candidates.push_back({token, id, nullptr});
    }
  }
  return candidates;
}

bool Scanner::matches(SymbolId symbol, std::string_view text, std::uint32_t begin, std::uint32_t end) {
  bool is_found = false;
  automaton_.match(symbol, text, begin, [&](std::uint32_t each) { is_found |= each == end; });
  return is_found;
}

std::optional<std::uint32_t> Scanner::longest_match(SymbolId symbol, std::string_view text, std::uint32_t at) {
  std::optional<std::uint32_t> longest;
  if (tokens_.is_regular[index_of(symbol)])
    automaton_.match(symbol, text, at, [&](std::uint32_t end) { longest = end; });
  return longest;
}

std::uint32_t Scanner::reach(SymbolId symbol, std::string_view text, std::uint32_t at) {
  return tokens_.is_regular[index_of(symbol)] ? automaton_.match(symbol, text, at, [](std::uint32_t /*unused*/) {})
                                              : at;
}

}  // namespace pleach::internal::sdf
