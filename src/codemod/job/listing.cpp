#include "codemod/job/listing.hpp"

#include <algorithm>

#include "codemod/job/locator.hpp"
#include "support/render.hpp"

namespace pleach::internal::codemod {

std::string on_one_line(std::string_view text) {
  std::string line;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t end = std::min(text.find_first_of("\r\n", at), text.size());
    line.append(at == 0 ? "" : " ").append(text.substr(at, end - at));
    at = std::min(text.find_first_not_of(" \t\r\n", end), text.size());
  }
  return line;
}

std::vector<Diagnostic> left_site_warnings(const Source& source, std::span<const LeftSite> sites) {
  std::vector<Diagnostic> warnings;
  for (const auto& [range, cause] : sites)
    warnings.push_back(warning(Code::misplaced, {source, range.begin, range.size()}, "left as it is: {}", cause));
  return warnings;
}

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
