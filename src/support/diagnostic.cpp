#include "support/diagnostic.hpp"

#include <algorithm>
#include <numeric>

namespace pleach::internal {

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> old(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(old);
    old.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) row[j] = std::min(row[j], older[j - 2] + 1);
    }
  }
  return row.back();
}

std::string_view closest_name(std::string_view name, const std::vector<std::string_view>& candidates) {
  constexpr std::size_t longest_compared = 64;
  std::pair<std::size_t, std::string_view> best{name.size() / 3 + 1, {}};
  for (const std::string_view candidate : candidates) {
    const auto [shorter, longer] = std::minmax({name.size(), candidate.size()});
    if (longer > longest_compared || longer - shorter > best.first) continue;
    best = std::min(best, {edit_distance(name, candidate), candidate});
  }
  return best.second;
}

std::string_view name_of(Code code) {
  switch (code) {
    case Code::usage: return "usage";
    case Code::io: return "io";
    case Code::encoding: return "encoding";
    case Code::syntax: return "syntax";
    case Code::unbalanced_bracket: return "unbalanced-bracket";
    case Code::unsupported_format: return "unsupported-format";
    case Code::missing_import: return "missing-import";
    case Code::cyclic_import: return "cyclic-import";
    case Code::undeclared: return "undeclared";
    case Code::redeclared: return "redeclared";
    case Code::wrong_arity: return "wrong-arity";
    case Code::wrong_sort: return "wrong-sort";
    case Code::unbound_variable: return "unbound-variable";
    case Code::left_side: return "left-side";
    case Code::reducible_pattern: return "reducible-pattern";
    case Code::too_large: return "too-large";
    case Code::compiler: return "compiler";
    case Code::misplaced: return "misplaced";
    case Code::overlapping_rules: return "overlapping-rules";
    case Code::unsupported: return "unsupported";
    case Code::cycle: return "cycle";
    case Code::missing_rule: return "missing-rule";
    case Code::in_place: return "in-place";
    case Code::unreachable_rule: return "unreachable-rule";
    case Code::missing_case: return "missing-case";
    case Code::ambiguous: return "ambiguous";
    case Code::layout: return "layout";
    case Code::unused: return "unused";
    case Code::unprintable: return "unprintable";
    case Code::wrong_type: return "wrong-type";
    case Code::never_matches: return "never-matches";
    case Code::shared_variable: return "shared-variable";
    case Code::failed: return "failed";
    case Code::reported: return "reported";
    case Code::overflow: return "overflow";
    case Code::step_limit: return "step-limit";
    case Code::time_limit: return "time-limit";
    case Code::memory_limit: return "memory-limit";
    case Code::numeral_limit: return "numeral-limit";
  }
  return {};
}

Diagnostic Diagnostic::note(std::string text) && {
  notes.push_back(std::move(text));
  return std::move(*this);
}

Diagnostic Diagnostic::help(std::string text) && {
  advice = std::move(text);
  return std::move(*this);
}

Diagnostic Diagnostic::see(const Span& place, std::string text) && {
  if (place.file) related.push_back({place, std::move(text)});
  return std::move(*this);
}

Diagnostic Diagnostic::suggest(std::string_view name, const std::vector<std::string_view>& candidates) && {
  const std::string_view meant = closest_name(name, candidates);
  if (meant.empty()) return std::move(*this);
  advice = formatted("did you mean `{}`?", meant);
  const std::size_t start = span.file ? span.text().find(name) : std::string_view::npos;
  if (start != std::string_view::npos) {
    const auto offset = static_cast<std::uint32_t>(span.offset + start);
    replacement = {{span.file, offset, static_cast<std::uint32_t>(name.size())}, std::string(meant)};
  }
  return std::move(*this);
}

void Diagnostics::report(Diagnostic diagnostic) {
  const auto says_the_same = [&](const Diagnostic& earlier) {
    return earlier.span.file == diagnostic.span.file && earlier.span.offset == diagnostic.span.offset &&
           earlier.message == diagnostic.message;
  };
  if (std::ranges::any_of(reported_, says_the_same)) return;
  const bool is_error = diagnostic.severity == Severity::error;
  const std::size_t number = is_error ? ++errors_ : ++warnings_;
  if (number > limit_ || !sink_) return;
  if (number == limit_) {
    diagnostic.notes.push_back(formatted("no more than {} {} are shown", number, is_error ? "errors" : "warnings"));
  }
  sink_(reported_.emplace_back(std::move(diagnostic)));
  if (errors_ == limit_) throw Rejected();
}

void Diagnostics::warn_if_empty(const Source& source) {
  if (trimmed(source->text).empty()) report(warning(Code::syntax, {}, "`{}` is empty", source->path));
}

void Diagnostics::stop_on_errors() const {
  if (errors_ > 0) throw Rejected();
}

}  // namespace pleach::internal
