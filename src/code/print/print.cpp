#include "code/print/print.hpp"

#include <algorithm>

#include "code/print/printer.hpp"
#include "code/print/soundness.hpp"
#include "runtime/fiber.hpp"

namespace pleach::code {
namespace {

/// One printing, and what parsing it has shown.
struct Trial {
  std::string text;
  std::vector<Edit> edits = {};
  std::vector<Mark> marks = {};
  std::vector<DisplacedComment> displaced = {};
  std::vector<bool> is_sound = {};  // By mark.
  std::vector<Range> errors = {};

  [[nodiscard]] std::string_view text_of(std::size_t mark) const {
    return std::string_view(text).substr(marks[mark].range.begin, marks[mark].range.size());
  }

  void judge(const Parse& parse, const std::vector<bool>& applied, const Deadline& deadline) {
    std::vector<Range> ranges;
    for (const Edit& edit : edits) ranges.push_back(edit.after);
    for (const Mark& mark : marks) ranges.push_back(mark.range);
    std::ranges::sort(ranges, {}, &Range::begin);
    std::vector<Range> apart;
    for (const Range range : ranges) {
      if (apart.empty() || !apart.back().touches(range)) apart.push_back(range);
      apart.back().end = std::max(apart.back().end, range.end);
    }
    Tree tree = parse.tree_within(apart);
    for (std::size_t i = 0; i < marks.size(); ++i) {
      deadline.check();
      is_sound.push_back(stands_as_meant(marks[i], i < applied.size() && applied[i], tree));
    }
    errors = std::move(tree.errors);
  }
};

using Attempt = std::function<Trial(const std::vector<bool>& applied)>;

/// For each mark that has its remedy, how many such marks are round it. `is_alone` tells those with none round or in
/// them.
std::vector<std::size_t> depths_of(const Trial& trial, const std::vector<bool>& applied, std::vector<bool>& is_alone) {
  std::vector<std::size_t> depths(applied.size());
  is_alone.assign(applied.size(), true);
  std::vector<std::size_t> open;
  for (std::size_t i = 0; i < applied.size(); ++i) {
    if (!applied[i]) continue;
    while (!open.empty() && !trial.marks[open.back()].range.contains(trial.marks[i].range)) open.pop_back();
    if (!open.empty()) is_alone[i] = is_alone[open.back()] = false;
    depths[i] = open.size();
    open.push_back(i);
  }
  return depths;
}

/// Remedies the marks that are unsound, and then takes back each remedy that another has made needless.
Trial settled(const Attempt& attempt) {
  constexpr int max_rounds = 12;
  Trial trial = attempt({});
  std::vector<bool> applied(trial.marks.size());
  bool met_errors = false;
  for (int round = 0; round < max_rounds; ++round) {
    std::vector<std::size_t> unsound;
    for (std::size_t i = 0; i < applied.size(); ++i) {
      if (!applied[i] && !trial.is_sound[i]) unsound.push_back(i);
    }
    // What has no loose operator is seldom to blame.
    const auto is_unlikely = [&](std::size_t i) { return trial.marks[i].is_firm(trial.text_of(i)); };
    if (!std::ranges::all_of(unsound, is_unlikely)) std::erase_if(unsound, is_unlikely);
    if (unsound.empty()) break;
    for (const std::size_t i : unsound) applied[i] = true;
    met_errors |= !trial.errors.empty();
    trial = attempt(applied);
  }

  std::vector<bool> is_alone;
  const std::vector<std::size_t> depths = depths_of(trial, applied, is_alone);
  std::vector<bool> printed = applied;
  // Marks that are three levels apart have no bearing on each other, so they are tried together.
  for (std::size_t level = 0; level < 3; ++level) {
    std::vector<bool> fewer = applied;
    for (std::size_t i = 0; i < applied.size(); ++i) {
      if (depths[i] % 3 == level && (met_errors || !is_alone[i] || !trial.is_sound[i])) fewer[i] = false;
    }
    if (fewer == applied) continue;
    Trial other = attempt(fewer);
    for (std::size_t i = 0; i < applied.size(); ++i) {
      // Amid syntax errors nothing can be shown, and parentheses stay wherever they could matter.
      const bool is_futile = !trial.is_sound[i] &&
                             (trial.marks[i].remedy != Remedy::parentheses || other.marks[i].is_firm(other.text_of(i)));
      if (!fewer[i] && (other.is_sound[i] || is_futile)) applied[i] = false;
    }
    if (fewer != applied) continue;
    trial = std::move(other);
    printed = applied;
  }
  return printed == applied ? trial : attempt(applied);
}

/// Where a place in the old text is in the new. One within an edit goes to either end of it.
Offset moved(Offset offset, std::span<const Edit> edits, bool to_end) {
  const auto after = std::ranges::upper_bound(edits, offset, {}, [](const Edit& edit) { return edit.before.begin; });
  if (after == edits.begin()) return offset;
  const Edit& edit = *(after - 1);
  if (offset > edit.before.end) return offset - edit.before.end + edit.after.end;
  return to_end ? edit.after.end : edit.after.begin;
}

/// The parser recovers from an old error in one of many ways, and a change nearby may tip it to another. So an error is
/// new only if it overlaps no old one, or if it lies in a change that had none.
std::optional<Range> first_new_error(const Trial& trial, const Tree& before) {
  std::vector<Range> old;
  for (const Range each : before.errors)
    old.push_back({moved(each.begin, trial.edits, false), moved(each.end, trial.edits, true)});
  std::vector<Offset> reach;
  reach.reserve(old.size());
  for (const Range each : old) reach.push_back(std::max(each.end, reach.empty() ? 0 : reach.back()));
  for (const Range fault : trial.errors) {
    const auto count =
        static_cast<std::size_t>(std::ranges::upper_bound(old, fault.end, {}, &Range::begin) - old.begin());
    if (count == 0 || reach[count - 1] < fault.begin) return fault;
    const auto edit =
        std::ranges::lower_bound(trial.edits, fault.begin, {}, [](const Edit& each) { return each.after.end; });
    if (edit == trial.edits.end() || !edit->after.contains(fault)) continue;
    const auto within = std::ranges::lower_bound(before.errors, edit->before.begin, {}, &Range::begin);
    if (within == before.errors.end() || within->begin > edit->before.end) return fault;
  }
  return std::nullopt;
}

Trial printed(const Document& document, const std::vector<bool>& applied, PrintingStack& stack,
              const std::function<void(Printer&)>& put) {
  Printer printer(document, applied, stack.stack);
  Fiber(stack.stack).run([&] { put(printer); });
  std::vector<DisplacedComment> displaced = printer.displaced_comments();
  std::vector<Edit> edits = printer.writer().take_edits();
  return {printer.writer().take_text(), std::move(edits), printer.take_marks(), std::move(displaced)};
}

}  // namespace

Printed print_file(Word term, const Document& document, const Parse& parse, PrintingStack& stack) {
  if (term == document.term_of(0)) return {};
  Trial result = settled([&](const std::vector<bool>& applied) {
    Trial trial = printed(document, applied, stack, [&](Printer& printer) { printer.put_file(term); });
    if (trial.edits.empty()) {
      trial.is_sound.assign(trial.marks.size(), true);
    } else {
      trial.judge(Parse(parse, trial.edits, trial.text, document.deadline()), applied, document.deadline());
    }
    return trial;
  });
  if (const std::optional<Range> fault = first_new_error(result, document.tree())) {
    const auto edit =
        std::ranges::lower_bound(result.edits, fault->begin, {}, [](const Edit& each) { return each.after.end; });
    const Offset place = edit != result.edits.end() && fault->contains(edit->after) ? edit->after.begin : fault->begin;
    const auto shown = std::make_shared<const SourceFile>(SourceFile{document.source()->path, std::move(result.text)});
    throw Error(
        error(Code::syntax, {shown, place, fault->end - place}, "the rewritten file would have a syntax error"));
  }
  if (!result.displaced.empty()) {
    const Tree tree = Parse(parse, result.edits, result.text, document.deadline()).tree();
    apply_insertions(place_comments(std::move(result.displaced), tree, document.line_end()), result.text, result.edits);
  }
  if (result.text == document.tree().text) return {};
  return {std::move(result.text), std::move(result.edits)};
}

std::string text_of(Word term, const Document& document, PrintingStack& stack) {
  if (std::optional<std::string> text = plain_text(term)) return std::move(*text);
  const Tree& file = document.tree();
  const Origin origin = document.origin_of(term);
  if (origin.tree == &file && term == document.term_of(origin.node))
    return std::string(file.text_of(file[origin.node]));

  const Table& table = document.language().table();
  const std::string_view context = table.contexts[document.is(term, KindRow::is_expression) ? 0 : 1];
  const std::size_t hole = context.find('%');
  Range range;
  const Trial result = settled([&](const std::vector<bool>& applied) {
    Trial trial = printed(document, applied, stack, [&](Printer& printer) {
      printer.writer().put(context.substr(0, hole));
      range.begin = printer.writer().here();
      printer.put_fragment(term);
      range.end = printer.writer().here();
      printer.writer().put(context.substr(hole + 1));
    });
    trial.edits.clear();
    if (!trial.marks.empty())
      trial.judge(Parse(document.language(), trial.text, document.deadline()), applied, document.deadline());
    // The whole has no neighbours yet.
    if (!trial.marks.empty() && trial.marks[0].range == range) trial.is_sound[0] = true;
    return trial;
  });
  return result.text.substr(range.begin, result.text.size() - range.begin - (context.size() - hole - 1));
}

}  // namespace pleach::code
