#include "sdf/rewrite/lines.hpp"

namespace pleach::internal::sdf {
namespace {

constexpr bool is_blank(char c) { return c == ' ' || c == '\t'; }

bool ends_line_at(std::string_view text, std::size_t at) {
  return is_line_break(text[at]) && !text.substr(at).starts_with("\r\n");
}

}  // namespace

Lines::Lines(std::string_view text) : text_(text) {
  for (std::uint32_t at = 0; at < text.size(); ++at) {
    if (ends_line_at(text, at)) starts_.push_back(at + 1);
  }
}

std::uint32_t Lines::start_of_line(std::uint32_t offset) const { return std::ranges::upper_bound(starts_, offset)[-1]; }

std::string_view Lines::indentation_at(std::uint32_t offset) const {
  const std::string_view line = text_.substr(start_of_line(offset));
  return line.substr(0, line.find_first_not_of(" \t"));
}

Extent Lines::for_removal(Extent extent) const {
  Extent wide = extent;
  while (wide.begin > 0 && is_blank(text_[wide.begin - 1])) --wide.begin;
  while (wide.end < text_.size() && is_blank(text_[wide.end])) ++wide.end;
  const bool starts_line = wide.begin == start_of_line(extent.begin);
  if (starts_line && (wide.end == text_.size() || is_line_break(text_[wide.end]))) {
    const std::string_view rest = text_.substr(wide.end);
    return {wide.begin, wide.end + (rest.starts_with("\r\n") ? 2U : rest.empty() ? 0U : 1U)};
  }
  const bool follows_opening = wide.begin == extent.begin && !starts_line &&
                               std::string_view("([{<").find(text_[extent.begin - 1]) != std::string_view::npos;
  return starts_line || follows_opening ? Extent{extent.begin, wide.end} : Extent{wide.begin, extent.end};
}

std::string reindented(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (std::size_t at = 0; at < text.size(); ++at) {
    result += text[at];
    const std::string_view rest = text.substr(at + 1);
    if (!ends_line_at(text, at) || rest.empty() || is_line_break(rest[0]) || !rest.starts_with(from)) continue;
    result += to;
    at += from.size();
  }
  return result;
}

}  // namespace pleach::internal::sdf
