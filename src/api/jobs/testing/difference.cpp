#include "api/jobs/testing/suite.hpp"
#include "term/children.hpp"

namespace pleach::internal::testing {
namespace {

/// Whether two terms are the same apart from their children. Lists of different lengths count as the same, so that an
/// element that differs is reported before the length is.
bool have_same_root(Word left, Word right, Context& context) {
  const std::optional<Application> a = as_application(left);
  const std::optional<Application> b = as_application(right);
  if (a && b ? a->symbol != b->symbol : !(is_list(left) && is_list(right)) && !detail::equal(context, left, right))
    return false;
  return detail::equal(context, decoration_of(left).annotations, decoration_of(right).annotations);
}

std::vector<std::uint32_t> path_to_difference(Word left, Word right, Context& context) {
  std::vector<std::uint32_t> path;  // For each entry of `open`, how many children have been taken.
  std::vector<std::pair<Children, Children>> open;
  while (have_same_root(left, right, context)) {
    if (left != right) {
      open.emplace_back(children_in(left), children_in(right));
      path.push_back(0);
    }
    for (; open.back().first.empty() && open.back().second.empty(); open.pop_back()) path.pop_back();
    if (open.back().first.empty() || open.back().second.empty()) {
      path.pop_back();
      break;
    }
    left = open.back().first.take();
    right = open.back().second.take();
    ++path.back();
  }
  for (std::uint32_t& index : path) --index;
  return path;
}

}  // namespace

std::string difference(Word expected, Word given, Context& context, const Abbreviator& abbreviator) {
  if (detail::equal(context, expected, given)) return {};
  const std::vector<std::uint32_t> path = path_to_difference(expected, given, context);
  return abbreviator.marked("  expected: ", expected, path) + abbreviator.marked("  given:    ", given, path);
}

std::string indented(std::string_view text, std::string_view margin) {
  std::string result;
  for (const char c : text) {
    if (result.empty() || result.back() == '\n') result += margin;
    result += c;
  }
  return result;
}

}  // namespace pleach::internal::testing
