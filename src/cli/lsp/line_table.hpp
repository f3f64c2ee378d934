// Converts between offsets in bytes and the positions of LSP, whose columns count units of the agreed encoding.
#pragma once

#include <string_view>
#include <vector>

#include "cli/lsp/message.hpp"

namespace pleach::internal::lsp {

enum class Encoding : std::uint8_t { utf8, utf16 };

/// A line ends in LF, CRLF or CR. A byte that is not UTF-8 counts as one unit.
class LineTable {
 public:
  /// `text` must outlive the table. With `follows_mark`, the client's copy has a byte order mark before `text`.
  LineTable(std::string_view text, Encoding encoding, bool follows_mark = false);

  /// Takes a Position. One past the end of its line or of the text counts as that end. Throws RequestError.
  [[nodiscard]] std::size_t offset_of(const Json& position) const;

  /// Returns a Range.
  [[nodiscard]] Json range(std::size_t begin, std::size_t end);

 private:
  struct Step {
    std::size_t bytes;
    std::size_t units;
  };

  [[nodiscard]] Step character_at(std::size_t offset) const;
  [[nodiscard]] Json position_at(std::size_t offset);

  std::string_view text_;
  Encoding encoding_;
  std::size_t mark_units_;
  std::vector<std::size_t> starts_ = {0};

  // The latest conversion. The next one counts on from there if it can, since a line may be very long.
  std::size_t latest_offset_ = 0;
  std::size_t latest_column_ = 0;
};

}  // namespace pleach::internal::lsp
