#include "trs/analysis/formatter.hpp"

#include "trs/analysis/terms.hpp"

namespace pleach::internal::trs::analysis {

std::string Formatter::name(const FlatNode& node) const {
  if (node.kind == FlatNode::Kind::integer) return formatted("#{:#x}", node.value);
  if (is_symbol(node)) {
    const std::string& plain = symbols_[node.value].name;
    const auto declared = spec_.declarations.find(plain);
    return declared == spec_.declarations.end() ? plain : std::string(declared->second.span.text());
  }
  std::string text(1, (spec_.language == Language::ari ? "xyz" : "XYZ")[node.value % 3]);
  if (node.value >= 3) text += std::to_string(node.value / 3);
  while (spec_.declarations.contains(text)) text += '_';
  return text;
}

std::string Formatter::term(FlatView term) const {
  constexpr std::size_t most_symbols = 5000;
  std::string text;
  std::vector<std::size_t> ends;
  for (std::size_t at = 0; at < term.size(); ++at) {
    if (at == most_symbols) return text + "...";
    text += name(term[at]);
    if (term[at].size > 1) {
      text += '(';
      ends.push_back(at + term[at].size);
      continue;
    }
    for (; !ends.empty() && ends.back() == at + 1; ends.pop_back()) text += ')';
    if (!ends.empty()) text += ',';
  }
  return text;
}

std::string Formatter::condition(const ir::Condition& condition) const {
  return formatted("{} {} {}", term(condition.left), condition.kind == ir::Condition::Kind::unequal ? "<>" : "=",
                   term(condition.right));
}

std::string listed(std::size_t count, const std::function<std::string(std::size_t)>& lines_of) {
  constexpr std::size_t most_items = 50;
  std::string text;
  for (std::size_t i = 0; i < std::min(count, most_items); ++i) text += lines_of(i);
  return count > most_items ? text + formatted("  and {} more\n", count - most_items) : text;
}

}  // namespace pleach::internal::trs::analysis
