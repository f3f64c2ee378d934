#include "codemod/job/diff.hpp"

#include <algorithm>
#include <dtl/dtl.hpp>
#include <filesystem>

#include "codemod/files/git.hpp"

namespace pleach::internal::codemod {
namespace {

constexpr Offset context_lines = 3;

/// The old or the new text, split into lines.
struct Side {
  Side(std::string_view mark, std::string_view body)
      : text(std::string(mark).append(body)), starts(text), mark_size(static_cast<Offset>(mark.size())) {
    for (std::string_view rest = text; !rest.empty(); rest.remove_prefix(lines.back().size())) {
      lines.push_back(rest.substr(0, std::min(rest.find('\n'), rest.size() - 1) + 1));
    }
  }

  [[nodiscard]] Offset size() const { return static_cast<Offset>(lines.size()); }
  [[nodiscard]] Range lines_of(Range range) const {
    return {std::min(starts.number_at(range.begin + mark_size), size()),
            std::min(starts.number_at(range.end + mark_size) + 1, size())};
  }
  [[nodiscard]] std::vector<std::string_view> slice(Range range) const {
    return {lines.begin() + range.begin, lines.begin() + range.end};
  }

  void put(char sign, Range range, std::string& out) const {
    for (const std::string_view line : slice(range)) {
      out.append(1, sign).append(line).append(line.ends_with('\n') ? "" : "\n\\ No newline at end of file\n");
    }
  }

  std::string text;
  Lines starts;
  Offset mark_size;  // The size of the byte order mark, which the offsets of edits do not include.
  std::vector<std::string_view> lines;
};

/// Converts edits from byte ranges to line ranges, and merges those that share a line.
std::vector<Edit> touched_lines(const Side& old, const Side& fresh, std::span<const Edit> edits) {
  std::vector<Edit> regions;
  for (const Edit& edit : edits) {
    const Edit lines{old.lines_of(edit.before), fresh.lines_of(edit.after)};
    if (regions.empty() || regions.back().before.end <= lines.before.begin) regions.push_back(lines);
    regions.back().before.end = lines.before.end;
    regions.back().after.end = lines.after.end;
  }
  return regions;
}

void add_changes(const Side& old, const Side& fresh, Edit region, std::vector<Edit>& changes) {
  const auto add = [&](Edit change) {
    if (changes.empty() || changes.back().before.end != change.before.begin) changes.push_back(change);
    changes.back().before.end = change.before.end;
    changes.back().after.end = change.after.end;
  };
  // Finding the shortest edit script takes quadratic time, so a large region is replaced as a whole.
  constexpr Offset max_compared = 2000;
  if (std::min(region.before.size(), region.after.size()) > max_compared) return add(region);
  dtl::Diff<std::string_view> script(old.slice(region.before), fresh.slice(region.after));
  script.compose();
  Offset from = region.before.begin;
  Offset to = region.after.begin;
  for (const auto& [line, step] : script.getSes().getSequence()) {
    const Edit change{{from, from + (step.type != dtl::SES_ADD ? 1 : 0)},
                      {to, to + (step.type != dtl::SES_DELETE ? 1 : 0)}};
    if (step.type != dtl::SES_COMMON) add(change);
    from = change.before.end;
    to = change.after.end;
  }
}

std::string header(const DiffName& name) {
  const std::string before = git_quoted("a/" + name.path);
  const std::string after = git_quoted("b/" + name.path);
  const char* const end = before.starts_with('a') && name.path.find(' ') != std::string::npos ? "\t" : "";
  // The `diff --git` line makes git take the paths as relative to the root of the repository.
  return (name.is_from_top ? formatted("diff --git {} {}\n", before, after) : "") +
         formatted("--- {0}{2}\n+++ {1}{2}\n", before, after, end);
}

std::string hunk_range(Range lines) {
  return formatted("{},{}", lines.begin + (lines.size() > 0 ? 1 : 0), lines.size());
}

std::string hunks(const Side& old, const Side& fresh, std::span<const Edit> edits) {
  std::vector<Edit> changes;
  for (const Edit& region : touched_lines(old, fresh, edits)) add_changes(old, fresh, region, changes);
  std::string out;
  for (auto first = changes.begin(); first != changes.end();) {
    auto last = first;
    while (last + 1 != changes.end() && last[1].before.begin - last->before.end <= 2 * context_lines) ++last;
    const Offset above = std::min(context_lines, first->before.begin);
    const Offset below = std::min(context_lines, old.size() - last->before.end);
    out += formatted("@@ -{} +{} @@\n", hunk_range({first->before.begin - above, last->before.end + below}),
                     hunk_range({first->after.begin - above, last->after.end + below}));
    Offset at = first->before.begin - above;
    for (; first != last + 1; ++first) {
      old.put(' ', {std::exchange(at, first->before.end), first->before.begin}, out);
      old.put('-', first->before, out);
      fresh.put('+', first->after, out);
    }
    old.put(' ', {at, at + below}, out);
  }
  return out;
}

}  // namespace

DiffName name_in_diff(const std::string& path) {
  namespace fs = std::filesystem;
  // The real path is used, since git refuses a path that goes through a symbolic link or has a `.` component.
  std::error_code failure;
  const fs::path real = fs::canonical(path, failure);
  if (failure) return {path};
  const fs::path current = fs::current_path();
  const std::optional<fs::path> top = repository_of(current);
  return {real.lexically_relative(top.value_or(current)), top.has_value(),
          real.lexically_relative(current).string().starts_with("../")};
}

std::string unified_diff(const SourceText& before, const Printed& after) {
  return header(name_in_diff(before.source()->path)) +
         hunks(Side(before.byte_order_mark(), before.text()), Side(before.byte_order_mark(), after.text), after.edits);
}

std::string diff_between(const std::string& path, std::string_view before, std::string_view after) {
  const auto start = std::ranges::mismatch(before, after).in1 - before.begin();
  const auto end = std::mismatch(before.rbegin(), before.rend() - start, after.rbegin(), after.rend() - start).first -
                   before.rbegin();
  const auto changed_in = [&](std::string_view text) {
    return Range{static_cast<Offset>(start), static_cast<Offset>(std::ssize(text) - end)};
  };
  const Edit edit{changed_in(before), changed_in(after)};
  return header({path}) + hunks(Side("", before), Side("", after), {&edit, 1});
}

}  // namespace pleach::internal::codemod
