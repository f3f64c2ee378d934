#include "codemod/job/listing.hpp"

#include <algorithm>

#include "formats/json.hpp"
#include "platform/file.hpp"
#include "support/render.hpp"

namespace pleach::internal::codemod {
namespace {

/// Turns offsets into lines and columns. It counts columns from the previous offset and not from the start of the line,
/// since a minified file is one long line with many matches.
class Locator {
 public:
  explicit Locator(const SourceText& file)
      : text_(file.text()), lines_(text_), mark_size_(file.byte_order_mark().size()) {}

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

/// Quotes strings with the JSON writer for terms, which can also encode bytes that are not valid UTF-8.
class JsonStrings {
 public:
  std::string operator()(std::string_view text) {
    write_json(Term(heap_, make_string(heap_, text)).word(), symbols_, output_);
    output_.flush();
    return std::exchange(written_, {});
  }

 private:
  Budget budget_{max_file_size};
  detail::Cells cells_{};
  Heap heap_{cells_, budget_};
  SymbolTable symbols_;
  std::string written_;
  Output output_{[this](std::string_view bytes) { written_ += bytes; }};
};

}  // namespace

std::string list_matches(const SourceText& file, std::span<const Match> matches) {
  constexpr std::size_t reach = 200;
  const std::string_view text = file.text();
  const std::string path = printable(file.source()->path);
  Locator locator(file);
  std::string out;
  for (const Match& match : matches) {
    const Position position = locator.at(match.range.begin);
    const bool is_far = match.range.begin - position.line_offset > reach;
    const std::size_t first = is_far ? match.range.begin : text.find_first_not_of(" \t", position.line_offset);
    std::string_view line = text.substr(std::min(first, text.size()), 2 * reach);
    line = line.substr(0, line.find_first_of("\r\n"));
    const bool is_cut = line.size() == 2 * reach;
    while (is_cut && !line.empty() && (line.back() & 0x80) != 0) line.remove_suffix(1);
    out += formatted("{}:{}:{}: {}{}{}\n", path, position.line, position.column, is_far ? "..." : "", printable(line),
                     is_cut ? "..." : "");
  }
  return out;
}

std::string matches_as_json(const SourceText& file, std::span<const Match> matches) {
  JsonStrings quoted;
  Locator locator(file);
  const std::string path = quoted(file.source()->path);
  std::string out;
  for (const Match& match : matches) {
    std::string captures;
    for (const auto& [name, text] : match.captures)
      captures += formatted("{}{}:{}", captures.empty() ? "" : ",", quoted(name), quoted(text));
    out += formatted(R"({{"path":{},{},"text":{},"captures":{{{}}}}})"
                     "\n",
                     path, locator.as_json(match.range),
                     quoted(file.text().substr(match.range.begin, match.range.size())), captures);
  }
  return out;
}

std::string edits_as_json(const SourceText& file, const Printed& result) {
  JsonStrings quoted;
  Locator locator(file);
  std::string edits;
  for (const auto& [before, after] : result.edits) {
    edits += formatted(R"({}{{{},"old":{},"new":{}}})", edits.empty() ? "" : ",", locator.as_json(before),
                       quoted(file.text().substr(before.begin, before.size())),
                       quoted(std::string_view(result.text).substr(after.begin, after.size())));
  }
  return formatted(R"({{"path":{},"edits":[{}]}})"
                   "\n",
                   quoted(file.source()->path), edits);
}

std::string left_sites_as_json(const SourceText& file, std::span<const LeftSite> sites) {
  JsonStrings quoted;
  Locator locator(file);
  const std::string path = quoted(file.source()->path);
  std::string out;
  for (const auto& [range, cause] : sites) {
    out += formatted(R"({{"path":{},{},"left":{}}})"
                     "\n",
                     path, locator.as_json(range), quoted(cause));
  }
  return out;
}

std::string skipped_as_json(std::string_view path, const Diagnostic& why) {
  JsonStrings quoted;
  std::string notes;
  for (const std::string& note : why.notes) notes += (notes.empty() ? "" : ",") + quoted(note);
  return formatted(R"({{"path":{},"skipped":{},"code":"{}","notes":[{}]}})"
                   "\n",
                   quoted(path), quoted(why.message), name_of(why.code), notes);
}

}  // namespace pleach::internal::codemod
