// Positions, for the reports of a job.
#pragma once

#include "codemod/syntax/tree.hpp"
#include "formats/json_strings.hpp"
#include "platform/source_text.hpp"

namespace pleach::internal::codemod {

/// Turns offsets into lines and columns. It counts columns from the previous offset and not from the start of the line,
/// since a minified file is one long line with many matches.
class Locator {
 public:
  Locator(std::string_view text, std::size_t mark_size) : text_(text), lines_(text_), mark_size_(mark_size) {}
  explicit Locator(const SourceText& file) : Locator(file.text(), file.byte_order_mark().size()) {}

  Position at(Offset offset) {
    const std::uint32_t line = lines_.number_at(offset);
    const Offset start = lines_.start_of(line);
    if (latest_ < start || lines_.number_at(latest_) != line) std::tie(latest_, column_) = std::pair(start, 1);
    const auto width = [&](Offset from, Offset to) {
      return to - from -
             static_cast<std::size_t>(std::ranges::count_if(text_.substr(from, to - from), is_continuation_byte));
    };
    column_ = offset >= latest_ ? column_ + width(latest_, offset) : column_ - width(offset, latest_);
    latest_ = offset;
    return {line + 1, column_, start};
  }

  std::string as_json(Range range) {
    const auto place = [&](Offset offset) {
      const Position position = at(offset);
      return formatted(R"({{"line":{},"column":{},"offset":{}}})", position.line, position.column, offset + mark_size_);
    };
    const std::string start = place(range.begin);
    return formatted(R"("start":{},"end":{})", start, place(range.end));
  }

 private:
  std::string_view text_;
  Lines lines_;
  std::size_t mark_size_;  // The size of the byte order mark, which offsets in the output include.
  Offset latest_ = 0;
  std::size_t column_ = 1;
};

}  // namespace pleach::internal::codemod
