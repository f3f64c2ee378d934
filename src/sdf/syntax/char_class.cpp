#include "sdf/syntax/char_class.hpp"

#include <algorithm>

#include "support/format.hpp"
#include "support/text.hpp"

namespace pleach::internal::sdf {
namespace {

std::string class_member_text(char32_t code) {
  if (code == '\n') return "\\n";
  if (code == '\r') return "\\r";
  if (code == '\t') return "\\t";
  if (code < ' ' || code > '~') return formatted("\\0x{:x}", static_cast<std::uint32_t>(code));
  const auto c = static_cast<char>(code);
  return is_letter(c) || is_digit(c) ? std::string{c} : std::string{'\\', c};
}

}  // namespace

CharClass::CharClass(std::vector<Range> ranges) {
  std::ranges::sort(ranges);
  for (const auto& [first, last] : ranges) {
    if (!ranges_.empty() && first <= ranges_.back().second + 1) {
      ranges_.back().second = std::max(ranges_.back().second, last);
    } else {
      ranges_.emplace_back(first, last);
    }
    for (char32_t code = first; code <= last && code < 128; ++code) ascii_[code / 64] |= std::uint64_t{1} << code % 64;
  }
}

bool CharClass::contains_wide(char32_t code) const {
  const auto range = std::ranges::lower_bound(ranges_, code, {}, &Range::second);
  return range != ranges_.end() && range->first <= code;
}

CharClass CharClass::operator~() const {
  std::vector<Range> gaps;
  char32_t next = 0;
  for (const auto& [first, last] : ranges_) {
    if (first > next) gaps.emplace_back(next, first - 1);
    next = last + 1;
  }
  if (next <= utf8::last_code) gaps.emplace_back(next, utf8::last_code);
  return CharClass(std::move(gaps));
}

CharClass CharClass::operator|(const CharClass& other) const {
  std::vector<Range> both = ranges_;
  both.insert(both.end(), other.ranges_.begin(), other.ranges_.end());
  return CharClass(std::move(both));
}

std::string CharClass::text() const {
  if (contains(utf8::last_code)) return '~' + (~*this).text();
  std::string text = "[";
  for (const auto& [first, last] : ranges_) {
    text += class_member_text(first);
    if (last > first) text += '-' + class_member_text(last);
  }
  return text + ']';
}

}  // namespace pleach::internal::sdf
