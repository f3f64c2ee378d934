// Recovers from syntax errors within a definition, so that the rest of it is still checked.
//
// A definition is first parsed with no recovery, which gives its first error. The second attempt counts only if it ends
// exactly where the layout says that the definition does. That keeps a wrong guess from causing further errors.
#include "stratego/syntax/grammar.hpp"

namespace pleach::internal::stratego::syntax {

Node Grammar::unparsed(Index first, Index end) const {
  const std::uint32_t offset = token(first).offset;
  Node result{Kind::unparsed, {source(), offset, first < end ? token(end - 1).end() - offset : 0}};
  for (Index index = first; index < end; ++index) {
    if (token(index).is_identifier()) result.children.push_back(named(Kind::name, index));
    if (is(index, TokenType::code)) std::ranges::move(variables_in(span(index)), std::back_inserter(result.children));
  }
  return result;
}

/// Returns where the step or term that starts at `first` ends, given that it has a syntax error at `error`.
Cursor::Index Grammar::end_of_phrase(Index first, Index error) const {
  std::size_t blocks = 0;
  std::size_t angles = 0;
  Index index = first;
  for (; index < definition_end_; index = token(index).partner < definition_end_ ? after(index) : index + 1) {
    const auto is_any = [&](auto... what) { return (is(index, what) || ...); };
    const bool ends_phrase =
        is_any(TokenType::semicolon, TokenType::left_choice, TokenType::arrow, TokenType::greater, Keyword::then,
               Keyword::else_, Keyword::end, Keyword::in, Keyword::case_, Keyword::otherwise) ||
        (is_any(Keyword::where, Keyword::with) && index > first) ||
        (token(index).closes() && token(index).partner != 0 && token(index).partner < first);
    if (ends_phrase && index >= error && blocks == 0 && angles == 0) break;
    if (is_any(Keyword::if_, Keyword::let, Keyword::switch_)) ++blocks;
    if (is_any(Keyword::end) && blocks > 0) --blocks;
    if (is_any(TokenType::less)) ++angles;
    if (is_any(TokenType::greater) && angles > 0) --angles;
  }
  return index;
}

Node Grammar::recover(Production production) {
  const Index first = here();
  const std::size_t earlier = recovered_->size();
  try {
    return (this->*production)();
  } catch (const Error& failure) {
    if (failure.diagnostic().code == Code::too_large) throw;
    // If a part of this phrase was recovered, this error comes of a wrong guess about where that part ends.
    recovered_->push_back(failure.diagnostic());
    recovered_->resize(earlier + 1);
    go_to(end_of_phrase(first, here()));
    return unparsed(first, here());
  }
}

std::optional<Grammar::Entry> Grammar::recover_definition(Index first, Index end, std::vector<Diagnostic>& errors) {
  std::vector<Diagnostic> found;
  std::optional<Entry> entry;
  recovered_ = &found;
  definition_end_ = end;
  go_to(first);
  try {
    entry = top_definition();
  } catch (const Error&) {
    entry.reset();
  }
  recovered_ = nullptr;
  if (!entry || here() != end) return std::nullopt;
  for (Diagnostic& each : found) {
    // A second error on one line is likely to be the same mistake.
    if (position_of(each.span).line > position_of(errors.back().span).line) errors.push_back(std::move(each));
  }
  return entry;
}

}  // namespace pleach::internal::stratego::syntax
