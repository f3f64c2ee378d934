// Prints a list: chooses its layout, and carries out the plan that list_plan.cpp makes for it.
#include <algorithm>

#include "codemod/print/list_plan.hpp"
#include "codemod/print/printer.hpp"

namespace pleach::internal::codemod {
namespace {

/// Returns the index in `layout.entries` of the original item that `element` came from, or no_index. A keyword has no
/// origin, so it is found by its text.
std::uint32_t entry_in_file(const Element& element, const Layout& layout) {
  if (!as_string(element.term)) return layout.entry_of(element.origin.anchor);
  const auto is_same = [&](const Entry& entry) { return layout.tree->token(entry.node) == as_string(element.term); };
  const auto found = std::ranges::find_if(layout.entries, is_same);
  return found == layout.entries.end() ? no_index : static_cast<std::uint32_t>(found - layout.entries.begin());
}

}  // namespace

/// Carries out the steps of a ListPlan. It keeps track of indentation, which depends on the text that has been written.
class ListEmitter {
 public:
  ListEmitter(Printer& printer, const Layout& layout, const Frame& frame, bool is_expanded)
      : printer_(printer), writer_(printer.writer_), layout_(layout), frame_(frame), outer_(outer_indentation()) {
    list_ = element_ = outer_;
    const bool is_in_braces = layout.is_bracketed && !printer.conventions_.preprocessor_lines.empty();
    if (is_expanded || (is_in_braces && layout.holds_statements)) list_ += printer.indentation_unit();
  }

  void operator()(ListPlan::Copy step) {
    const Tree& tree = *layout_.tree;
    Range& range = step.range;
    if (step.follows_deleted_line) {
      range.begin += static_cast<Offset>(tree.text_of(range).find('\n') + 1);
      if (!writer_.is_line_empty())
        range.begin = layout_.is_outermost ? range.end : std::min(tree.after_blanks(range.begin), range.end);
    }
    printer_.copy(frame_, range);
  }

  void operator()(const ListPlan::Borrow& step) {
    // If the line cannot be broken here, write white space as one space, and leave comments to be inserted after
    // printing.
    if (!layout_.holds_statements && step.tree->is_multiline(step.range) && !writer_.can_break_line()) {
      if (step.tree->is_all_space(step.range)) writer_.put(" ");
      return;
    }
    const Shift shift{step.from, indentation(step.to)};
    // A multi-line comment may be indented unlike its code. Shift its first line like the others, so that they stay
    // aligned.
    if (step.tree->is_in_comment(step.range.begin + 1) && step.tree->starts_line(step.range.begin) &&
        step.tree->is_multiline(step.range) && writer_.is_line_blank())
      writer_.indent(shift.applied_to(step.tree->indentation_at(step.range.begin)));
    printer_.copy({step.tree, nullptr, shift}, step.range);
  }

  void operator()(ListPlan::Write step) { writer_.put(step.text); }
  void operator()(ListPlan::NewLine step) { writer_.new_line(indentation(step.indentation)); }
  void operator()(ListPlan::Terminate step) { writer_.terminate(step.text); }

  void operator()(ListPlan::Reindent step) {
    if (writer_.is_line_blank()) writer_.indent(frame_.shift.applied_to(step.indentation));
  }

  void operator()(ListPlan::BeginElement step) {
    const bool may_break = layout_.holds_statements || (layout_.is_bracketed && writer_.can_break_line());
    if (writer_.is_line_closed() && step.may_start_line && may_break) writer_.break_line(writer_.indentation());
    element_ = writer_.indentation();
    const bool is_continued = layout_.holds_statements && writer_.is_line_continued();
    if (writer_.is_line_blank() && step.sets_indentation && !is_continued) list_ = element_;
  }

  void operator()(const ListPlan::PrintElement& step) {
    if (layout_.is_markup) writer_.join_next();
    if (step.may_continue) printer_.new_statements_.push_back(writer_.here());
    if (step.node != no_node) {
      printer_.put_like(step.element.term, frame_, step.node);
    } else {
      // In Python, the line after a backslash can have any indentation, so use that of the list.
      const bool keeps_level =
          layout_.holds_statements && layout_.tree->language->is_indented() && writer_.is_line_continued();
      printer_.put_element(step.element, keeps_level ? list_ : writer_.indentation());
    }
  }

 private:
  /// Returns the indentation of the line on which the list starts. For an indented block, that is the first line of its
  /// heading, such as `def f(...):`, which may span several lines.
  [[nodiscard]] std::string outer_indentation() const {
    if (layout_.holds_statements && layout_.inside.end == 0 && !layout_.is_outermost) return frame_.shift.to;
    if (!layout_.is_indented || layout_.entries.empty()) return writer_.indentation();
    const Tree& tree = *layout_.tree;
    const NodeId block = tree[layout_.entries[0].node].parent;
    return frame_.shift.applied_to(tree.indentation_at(tree[tree[block].parent].begin));
  }

  [[nodiscard]] const std::string& indentation(ListPlan::Indentation which) const {
    return which == ListPlan::Indentation::outer ? outer_ : which == ListPlan::Indentation::list ? list_ : element_;
  }

  Printer& printer_;
  Writer& writer_;
  const Layout& layout_;
  const Frame& frame_;
  std::string outer_;
  std::string list_;
  std::string element_;
};

/// Returns the elements of `list`, each with the item of the original list `layout` whose place it takes. They are
/// paired by position if the list still has the length and order with which it was parsed or built.
std::vector<Element> Printer::elements_for(Word list, const Layout& layout, const Frame& frame) {
  const auto home_of = [&](const Element& element) {
    const Origin& origin = element.origin;
    if (frame.instance != nullptr) return origin.instance == frame.instance ? layout.entry_of(origin.node) : no_index;
    return entry_in_file(element, layout);
  };

  std::vector<Element> elements;
  const bool has_own_text = document_.origin_of(list).is_whole && document_.origin_of(list).instance != frame.instance;
  bool is_by_position = is_list(list) && !has_own_text;
  Word rest = list;
  for (std::uint32_t entry = 0; entry < layout.entries.size() && is_by_position; ++entry) {
    const Hole* hole =
        frame.instance != nullptr ? frame.instance->reading->hole_at(layout.entries[entry].node) : nullptr;
    std::uint32_t length =
        hole != nullptr
            ? frame.instance->lengths[static_cast<std::size_t>(hole - frame.instance->reading->holes.data())]
            : 1;
    const std::size_t first = elements.size();
    for (; length > 0 && is_cons(rest); --length, rest = detail::field(rest, 1))
      flatten(detail::field(rest, 0), no_node, elements);
    is_by_position = length == 0;
    for (Element& element : std::span(elements).subspan(first)) {
      element.entry = entry;
      const std::uint32_t home = home_of(element);
      is_by_position &= home == entry || home == no_index;
    }
  }
  if (is_by_position && !is_cons(rest)) return elements;

  elements.clear();
  if (is_list(list) && !has_own_text) {
    for (const Word each : Elements(list)) flatten(each, no_node, elements);
  } else {
    flatten(list, no_node, elements);
  }
  for (Element& element : elements) element.entry = home_of(element);
  assign_entries(elements, layout);
  return elements;
}

/// A quotation may write a list without brackets, as for imported names or modifiers. Returns the file's list that such
/// a list rebuilds, provided that the file's list has brackets or line breaks worth keeping.
ListId Printer::rebuilt_list(const SlotMatch& match, const Frame& frame, NodeId owner, int slot) {
  const Layout& quoted = *match.layout;
  if (frame.instance == nullptr || quoted.is_bracketed || quoted.holds_statements) return {};
  for (const Element& element : match.elements) {
    const NodeId old = element.origin.anchor;
    if (old == no_node || old == 0 || old == frame.instance->redex || !file_.slot_of(old).has(SlotRow::repeats))
      continue;
    const ListId list{file_[old].parent, file_[old].slot};
    const bool is_alike = file_[list.owner].kind == (*frame.tree)[owner].kind && list.slot == slot;
    if (brackets_of(file_, list.owner, list.slot)) return is_alike ? list : ListId();
    if (!is_alike && !(quoted.has_commas && file_.slot_of(old).has(SlotRow::has_commas))) return {};
    const std::vector<NodeId> parts = file_.parts(list.owner, list.slot);
    const bool has_lines = parts.size() == match.elements.size() &&
                           file_.is_multiline({file_[parts.front()].begin, file_[parts.back()].begin});
    return has_lines && !frame.tree->is_multiline(quoted.inside) && writer_.can_break_line() ? list : ListId();
  }
  // No element comes from the file. Keep the old brackets only if there are comments between them.
  const NodeId redex = frame.instance->redex;
  const bool is_root = frame.instance->reading->roots == std::vector{owner};
  if (!is_root || redex == no_node || file_[redex].kind != (*frame.tree)[owner].kind) return {};
  const auto brackets = brackets_of(file_, redex, slot);
  const bool has_comments =
      brackets && !file_.comments_in({file_[brackets->first].end, file_[brackets->second].begin}).empty();
  return has_comments ? ListId{redex, slot} : ListId();
}

/// Prints the list that is argument number `slot` of node `owner`. If a quotation's list rebuilds a list of the file,
/// it is printed with the layout of the file's list.
void Printer::put_slot(const SlotMatch& match, const Frame& frame, NodeId owner, int slot) {
  const Tree& tree = *frame.tree;
  const bool needs_lone_comma = tree.kind(owner).is(KindRow::needs_lone_comma);
  ListId layout_source;
  for (std::size_t i = 0; frame.instance != nullptr && i < frame.instance->layout_sources.size(); ++i) {
    const Group& group = frame.instance->reading->groups[i];
    if (group.owner == owner && group.slot == slot) layout_source = frame.instance->layout_sources[i];
  }
  const ListId rebuilt = rebuilt_list(match, frame, owner, slot);
  if (rebuilt) layout_source = rebuilt;
  const std::optional<Layout> layout =
      layout_source ? layout_of(file_, layout_source.owner, layout_source.slot) : std::nullopt;
  const bool has_text =
      layout && (!layout->entries.empty() || match.elements.empty() || !file_.comments_in(layout->inside).empty());
  if (!has_text || (!layout->is_bracketed && !layout->is_indented && !rebuilt))
    return put_list(*match.layout, frame, match.elements, needs_lone_comma);

  leave_directive_to_heading(layout_source.owner);
  Frame source{&file_, nullptr, {file_.indentation_at(layout->inside.begin), writer_.indentation()}};
  if (layout->is_indented) {
    source.shift = {file_.indentation_at(file_[file_[layout_source.owner].parent].begin),
                    frame.shift.applied_to(tree.indentation_at(tree[tree[owner].parent].begin))};
  } else if (layout->holds_statements && file_.starts_line(layout->inside.end)) {
    source.shift = {file_.indentation_at(layout->inside.end),
                    frame.shift.applied_to(tree.indentation_at(match.layout->inside.begin))};
  }
  std::vector<Element> elements = match.elements;
  for (Element& element : elements) element.entry = entry_in_file(element, *layout);
  const bool adds_brackets = rebuilt && layout->is_bracketed;
  assign_entries(elements, *layout);
  if (adds_brackets) writer_.put(file_.text.substr(layout->inside.begin - 1, 1));
  put_list(*layout, source, std::move(elements), needs_lone_comma);
  if (adds_brackets) writer_.put(file_.text.substr(layout->inside.end, 1));
}

void Printer::put_list(const Layout& layout, const Frame& frame, std::vector<Element> elements, bool needs_lone_comma) {
  std::optional<Term> pass;
  const auto is_empty = [](const Element& each) { return unboxed(each.term) == empty_list; };
  if (layout.is_indented && std::ranges::all_of(elements, is_empty)) {
    pass.emplace(document_.heap(), make_string(document_.heap(), language_.table().empty_block));
    elements.push_back({pass->word(), {}, elements.empty() && !layout.entries.empty() ? 0 : no_index});
  }
  const ListPlan plan = plan_list({layout, frame, elements, needs_lone_comma}, document_, comments_);
  ListEmitter emitter(*this, layout, frame, plan.is_expanded);
  for (const ListPlan::Step& step : plan.steps) std::visit(emitter, step);
}

void Printer::put_sequence(const Element& sequence, const std::string& indentation) {
  const Frame frame{sequence.origin.tree, sequence.origin.instance, shift_for(*sequence.origin.tree, "", indentation)};
  const Layout layout = layout_of(*frame.instance->reading);
  put_list(layout, frame, elements_for(sequence.term, layout, frame));
}

/// Prints statements on lines of their own, one level deeper than `indentation`.
void Printer::put_body(std::vector<Element> statements, const std::string& indentation) {
  const bool is_indented = language_.is_indented();
  const Layout none{.tree = &file_, .holds_statements = true, .is_bracketed = !is_indented, .is_indented = is_indented};
  for (Element& each : statements) each.entry = no_index;
  put_list(none, {&file_, nullptr, {"", indentation}}, std::move(statements));
}

std::string_view Printer::indentation_unit() {
  if (indentation_unit_.empty()) indentation_unit_ = indentation_unit_of(file_);
  if (indentation_unit_.empty()) indentation_unit_ = conventions_.indentation;
  return indentation_unit_;
}

/// Returns the shift that moves text of `tree` from one indentation to another. For a quotation it also converts
/// between tabs and spaces, to match the file.
Shift Printer::shift_for(const Tree& tree, std::string_view from, std::string to) {
  Shift shift{from, std::move(to)};
  if (&tree == &file_) return shift;
  const auto [known, is_new] = quoted_units_.try_emplace(&tree);
  if (is_new) known->second = indentation_unit_of(tree);
  if (const std::string_view unit = known->second; !unit.empty() && (unit == "\t") != (indentation_unit() == "\t")) {
    shift.from_unit = unit;
    shift.to_unit = indentation_unit();
  }
  return shift;
}

}  // namespace pleach::internal::codemod
