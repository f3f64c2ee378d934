#include "trace/match_report.hpp"

#include <algorithm>

#include "support/render.hpp"
#include "term/children.hpp"

namespace pleach::internal::trace {
namespace {

using NodeKind = PatternNode::Kind;

/// Returns the index of the first node after the subpattern that starts at `at`.
std::uint32_t past(const Pattern& pattern, std::uint32_t at) {
  for (std::size_t waiting = 1; waiting > 0; --waiting) waiting += pattern[at++].parts;
  return at;
}

bool is_cell(const PatternNode& node) { return node.kind == NodeKind::application && node.value == builtin::cons; }
bool is_nil(const PatternNode& node) { return node.kind == NodeKind::word && node.value == empty_list; }

bool is_literal(Word term, const Literal& literal) {
  if (const auto* text = std::get_if<std::string>(&literal)) return as_string(term) == *text;
  if (const auto* real = std::get_if<double>(&literal)) return as_real(term) == *real;
  return as_integer(term) == std::get<std::int64_t>(literal);
}

/// Computes a MatchReport. It recurses over the pattern, whose depth the front ends limit. A list may be of any length,
/// so lists are walked in a loop.
class Matcher {
 public:
  Matcher(const Pattern& pattern, const BoundVariables& bound, Context& context)
      : pattern_(pattern), context_(context) {
    for (const auto& [node, value] : bound) {
      if (value_of(node) == detail::no_term) report_.values.emplace_back(node, value.word());
    }
  }

  MatchReport run(Word term) && {
    if (!pattern_.empty()) visit(0, term);
    return std::move(report_);
  }

 private:
  [[nodiscard]] Word value_of(std::uint32_t variable) const {
    const auto known = std::ranges::find_if(
        report_.values, [&](const auto& each) { return pattern_[each.first].value == pattern_[variable].value; });
    return known == report_.values.end() ? detail::no_term : known->second;
  }

  bool check(bool fits, std::uint32_t at, Word term, Word wanted = detail::no_term) {
    if (!fits) report_.mismatches.push_back({at, path_, term, wanted});
    report_.score += fits ? 2 : 0;
    return fits;
  }

  void visit(std::uint32_t at, Word term) {
    const PatternNode& node = pattern_[at];
    switch (node.kind) {
      case NodeKind::wildcard: return;
      case NodeKind::word: check(unboxed(term) == node.value, at, term); return;
      case NodeKind::literal: check(is_literal(term, context_.program().literals[node.value]), at, term); return;
      case NodeKind::application: return is_cell(node) ? visit_list(at, term) : visit_application(at, term);
      case NodeKind::variable:
        if (const Word earlier = value_of(at); earlier != detail::no_term) {
          check(detail::equal(context_, earlier, term), at, term, earlier);
        } else {
          report_.values.emplace_back(at, term);
        }
        if (node.parts > 0) visit(at + 1, term);
    }
  }

  void visit_child(std::uint32_t at, std::uint32_t index, Word child) {
    path_.push_back(index);
    visit(at, child);
    path_.pop_back();
  }

  void visit_application(std::uint32_t at, Word term) {
    const auto wanted = static_cast<SymbolId>(pattern_[at].value);
    const std::optional<Application> root = as_application(term);
    if (!check(root && root->symbol == wanted, at, term)) {
      report_.score += root && context_.symbols()[root->symbol].name == context_.symbols()[wanted].name ? 1 : 0;
      return;
    }
    ++at;
    for (std::uint32_t i = 0; i < root->arguments.size(); ++i, at = past(pattern_, at)) {
      visit_child(at, i, root->arguments[i]);
    }
  }

  void visit_list(std::uint32_t first, Word list) {
    std::uint32_t at = first;
    Word rest = list;
    for (std::uint32_t i = 0; is_cell(pattern_[at]) && is_cons(rest); ++i, rest = detail::field(rest, 1)) {
      visit_child(at + 1, i, detail::field(rest, 0));
      at = past(pattern_, at + 1);
    }
    if (!is_cell(pattern_[at]) && !is_nil(pattern_[at])) return visit(at, rest);
    if (!check(is_nil(pattern_[at]) && unboxed(rest) == empty_list, first, list) && is_list(list)) ++report_.score;
  }

  const Pattern& pattern_;
  Context& context_;
  std::vector<std::uint32_t> path_;
  MatchReport report_;
};

std::string pattern_text(const Pattern& pattern, std::uint32_t at, std::size_t depth, Context& context) {
  constexpr std::size_t max_parts = 8;
  const PatternNode& node = pattern[at];
  if (node.kind == NodeKind::word) return abbreviator_for(context).brief(node.value);
  if (node.kind == NodeKind::literal) return printable(node.span.text());
  if (node.kind != NodeKind::application) {
    return node.parts > 0 ? pattern_text(pattern, at + 1, depth, context)
                          : printable(name_of(node).empty() ? "_" : name_of(node));
  }
  std::vector<std::uint32_t> parts;
  std::uint32_t next = is_cell(node) ? at : at + 1;
  for (; is_cell(node) ? is_cell(pattern[next]) : parts.size() < node.parts; next = past(pattern, parts.back())) {
    parts.push_back(is_cell(node) ? next + 1 : next);
  }
  std::string inside;
  for (std::size_t i = 0; i < parts.size() && i <= max_parts && inside != "..."; ++i) {
    inside += (i > 0 ? "," : "") +
              (depth == 0 || i == max_parts ? "..." : pattern_text(pattern, parts[i], depth - 1, context));
  }
  if (!is_cell(node))
    return formatted("{}({})", printable(context.symbols()[static_cast<SymbolId>(node.value)].name), inside);
  return formatted("[{}{}]", inside, is_nil(pattern[next]) ? "" : "|" + pattern_text(pattern, next, 0, context));
}

std::string describe_length(const Pattern& pattern, std::uint32_t at, Word list) {
  std::size_t wanted = 0;
  for (; is_cell(pattern[at]); at = past(pattern, at + 1)) ++wanted;
  std::size_t found = 0;
  for (Children rest(list); !rest.empty(); rest.take()) ++found;
  return formatted("expected a list of {}{}, found one of {}", is_nil(pattern[at]) ? "" : "at least ",
                   counted(wanted, "element"), found);
}

}  // namespace

std::string_view name_of(const PatternNode& variable) {
  return variable.kind == NodeKind::variable && variable.span.file ? variable.span.text() : "";
}

MatchReport match_report(const Pattern& pattern, Word term, const BoundVariables& bound, Context& context) {
  return Matcher(pattern, bound, context).run(term);
}

std::string describe(const Mismatch& mismatch, const Pattern& pattern, Context& context) {
  constexpr std::size_t width = 50;
  constexpr std::size_t shown_depth = 3;
  const Abbreviator abbreviator = abbreviator_for(context);
  const std::string found = abbreviator.brief(mismatch.found, width);
  if (mismatch.wanted != detail::no_term) {
    return formatted("`{}` is {} already, but here it meets {}", printable(name_of(pattern[mismatch.node])),
                     abbreviator.brief(mismatch.wanted, width), found);
  }
  if (is_cell(pattern[mismatch.node]) && is_list(mismatch.found))
    return describe_length(pattern, mismatch.node, mismatch.found);
  return formatted("expected {}, found {}", pattern_text(pattern, mismatch.node, shown_depth, context), found);
}

}  // namespace pleach::internal::trace
