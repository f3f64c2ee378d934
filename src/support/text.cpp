#include "support/text.hpp"

namespace pleach::internal {

std::size_t end_of_line(std::string_view text, std::size_t at) {
  while (at < text.size() && !is_line_break(text[at])) ++at;
  return std::min(at, text.size());
}

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::string joined(const std::vector<std::string>& items, std::string_view separator) {
  std::string result;
  for (const std::string& item : items) result.append(&item == items.data() ? "" : separator).append(item);
  return result;
}

}  // namespace pleach::internal
