#define FMT_HEADER_ONLY
#include "support/format.hpp"

#include <cctype>

namespace pleach::internal {

std::string format_arguments(fmt::string_view pattern, fmt::format_args arguments) {
  return fmt::vformat(pattern, arguments);
}

std::string counted(std::size_t number, std::string_view noun) {
  return formatted("{} {}{}", number, noun, number == 1 ? "" : "s");
}

std::string byte_size(std::size_t bytes) {
  auto amount = static_cast<double>(bytes) / 1024;
  std::string_view units = "KMG";
  for (; amount >= 1024 && units.size() > 1; units.remove_prefix(1)) amount /= 1024;
  return formatted("{:.4g} {}B", amount, units.front());
}

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return result;
}

}  // namespace pleach::internal
