#include "codemod/check/validity.hpp"

namespace pleach::internal::codemod {
namespace {

/// Maps a range from the text before `edits` to the text after them, or the reverse, as `from` and `to` select. An end
/// that falls inside an edit expands to cover the whole edit.
Range translated(Range range, std::span<const Edit> edits, Range Edit::*from, Range Edit::*to) {
  const auto first =
      std::ranges::lower_bound(edits, range.begin, {}, [&](const Edit& edit) { return (edit.*from).end; });
  const auto last =
      std::ranges::upper_bound(edits, range.end, {}, [&](const Edit& edit) { return (edit.*from).begin; });
  const auto after = [&](auto next, Offset at) {
    return next == edits.begin() ? at : at - (*(next - 1).*from).end + (*(next - 1).*to).end;
  };
  return {
      first != edits.end() && (*first.*from).begin <= range.begin ? (*first.*to).begin : after(first, range.begin),
      last != edits.begin() && range.end <= (*(last - 1).*from).end ? (*(last - 1).*to).end : after(last, range.end)};
}

Range in_file(Range range, std::span<const Edit> edits) {
  return translated(range, edits, &Edit::after, &Edit::before);
}

/// Returns the first edit that touches a range of the new text, or null.
const Edit* edit_at(Range range, std::span<const Edit> edits) {
  const auto edit = std::ranges::lower_bound(edits, range.begin, {}, [](const Edit& each) { return each.after.end; });
  return edit != edits.end() && edit->after.touches(range) ? &*edit : nullptr;
}

/// Whether a whole statement parsed in the gap between two errors. If none did, the first error may have caused the
/// second.
bool has_recovered(const Tree& tree, Range gap) {
  for (auto each = std::ranges::lower_bound(tree.nodes, gap.begin, {}, &Node::begin);
       each != tree.nodes.end() && each->begin < gap.end; ++each) {
    const bool is_statement =
        (*tree.language)[each->kind].is(KindRow::is_statement) && tree.kind(each->parent).is(KindRow::is_block);
    if (is_statement && each->end <= gap.end) return true;
  }
  return false;
}

}  // namespace

/// The parser can recover from an old error in many ways, and a nearby change may make it choose another. So an error
/// counts as new only if it overlaps no old error, or lies inside an edit whose old text had no error.
std::vector<Fault> new_syntax_errors(const Tree& before, std::span<const Edit> edits, const Tree& after) {
  std::vector<Offset> reach;  // reach[i] is the largest end offset of the old errors 0 to i.
  reach.reserve(before.errors.size());
  for (const Range each : before.errors) reach.push_back(std::max(each.end, reach.empty() ? 0 : reach.back()));
  std::vector<Fault> faults;
  Offset latest_end = 0;
  for (const Range error : after.errors) {
    const Range place = in_file(error, edits);
    const auto count = static_cast<std::size_t>(std::ranges::upper_bound(before.errors, place.end, {}, &Range::begin) -
                                                before.errors.begin());
    bool is_new = count == 0 || reach[count - 1] < place.begin;
    if (const Edit* edit = edit_at(error, edits); !is_new && edit != nullptr && edit->after.contains(error))
      is_new = before.errors[count - 1].begin < edit->before.begin;
    if (!is_new) continue;
    if (faults.empty() || has_recovered(after, {latest_end, error.begin})) {
      faults.push_back({place, "the new code would have a syntax error", Fault::Stage::syntax});
    } else {
      faults.back().range.end = std::max(faults.back().range.end, place.end);
    }
    latest_end = std::max(latest_end, error.end);
  }
  return faults;
}

namespace {

void add_violations(const Tree& before, std::span<const Edit> edits, const Tree& after, const Repairs::Checks& checks,
                    bool excuses_old, std::vector<Fault>& faults) {
  if (checks.empty()) return;
  const Language& language = *after.language;
  std::vector<std::vector<Repairs::Check>> checks_of_kind(language.kinds().size() + 1);
  for (const auto& [kind, check] : checks) checks_of_kind[language.find(kind, false)].push_back(check);
  const auto cause_at = [&](const Tree& tree, NodeId id) {
    std::string_view cause;
    for (const Repairs::Check check : checks_of_kind[tree[id].kind]) {
      if (cause.empty() && !tree.is_unread(id)) cause = check(tree, id);
    }
    return cause;
  };
  for (NodeId id = 0; id < after.nodes.size(); ++id) {
    // Check a node if an edit touches its parent, since a change to a sibling can make it invalid.
    if (checks_of_kind[after[id].kind].empty() || edit_at(after[after[id].parent], edits) == nullptr) continue;
    const std::string_view cause = cause_at(after, id);
    if (cause.empty()) continue;
    const Range place = in_file(after[id], edits);
    auto old = static_cast<NodeId>(std::ranges::lower_bound(before.nodes, place.begin, {}, &Node::begin) -
                                   before.nodes.begin());
    while (old < before.nodes.size() && before[old].begin <= place.end && cause_at(before, old) != cause) ++old;
    const bool is_new = old == before.nodes.size() || before[old].begin > place.end;
    if (is_new || (!excuses_old && edit_at(after[id], edits) != nullptr))
      faults.push_back({place, std::string(cause), Fault::Stage::reading});
  }
}

}  // namespace

std::vector<Fault> new_violations(const Tree& before, std::span<const Edit> edits, const Tree& after) {
  std::vector<Fault> faults;
  add_violations(before, edits, after, after.language->repairs().checks, true, faults);
  add_violations(before, edits, after, after.language->repairs().strict_checks, false, faults);
  return faults;
}

}  // namespace pleach::internal::codemod
