#include "cli/lsp/line_table.hpp"

#include <algorithm>

#include "support/text.hpp"
#include "support/utf8.hpp"

namespace pleach::internal::lsp {

LineTable::LineTable(std::string_view text, Encoding encoding, bool follows_mark)
    : text_(text), encoding_(encoding), mark_units_(encoding == Encoding::utf8 ? utf8_byte_order_mark.size() : 1) {
  if (!follows_mark) mark_units_ = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\n' || (text[at] == '\r' && !text.substr(at + 1).starts_with('\n'))) starts_.push_back(at + 1);
  }
}

LineTable::Step LineTable::character_at(std::size_t offset) const {
  const std::optional<utf8::Character> character = utf8::first_of(text_.substr(offset));
  if (!character) return {1, 1};
  if (encoding_ == Encoding::utf8) return {character->size, character->size};
  return {character->size, character->code > 0xffff ? 2U : 1U};
}

std::size_t LineTable::offset_of(const Json& position) const {
  const std::int64_t line = integer_at(position, {"line"});
  const std::int64_t wanted = integer_at(position, {"character"});
  if (line < 0 || wanted < 0) throw RequestError(ErrorCode::invalid_params, "a position cannot be negative");
  if (line >= std::ssize(starts_)) return text_.size();
  std::size_t offset = starts_[static_cast<std::size_t>(line)];
  for (std::size_t column = line == 0 ? mark_units_ : 0; offset < text_.size() && !is_line_break(text_[offset]);) {
    const Step step = character_at(offset);
    column += step.units;
    if (column > static_cast<std::size_t>(wanted)) break;
    offset += step.bytes;
  }
  return offset;
}

Json LineTable::position_at(std::size_t offset) {
  offset = std::min(offset, text_.size());
  if (offset > 0 && text_.substr(offset - 1).starts_with("\r\n")) --offset;
  const auto start = std::ranges::upper_bound(starts_, offset) - 1;
  if (latest_offset_ <= *start || latest_offset_ > offset) {
    latest_offset_ = *start;
    latest_column_ = *start == 0 ? mark_units_ : 0;
  }
  while (latest_offset_ < offset) {
    const Step step = character_at(latest_offset_);
    latest_offset_ += step.bytes;
    latest_column_ += step.units;
  }
  return {{"line", start - starts_.begin()}, {"character", latest_column_}};
}

Json LineTable::range(std::size_t begin, std::size_t end) {
  Json start = position_at(begin);
  return {{"start", std::move(start)}, {"end", position_at(end)}};
}

}  // namespace pleach::internal::lsp
