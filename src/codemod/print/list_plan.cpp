#include "codemod/print/list_plan.hpp"

#include <algorithm>

#include "codemod/print/conventions.hpp"
#include "codemod/syntax/repairs.hpp"

namespace pleach::internal::codemod {
namespace {

class ListPlanner {
 public:
  ListPlanner(const ListContents& list, const Document& document, CommentTracker& comments)
      : document_(document),
        comments_(comments),
        conventions_(conventions_of(document.language())),
        file_(document.tree()),
        tree_(*list.layout.tree),
        layout_(list.layout),
        entries_(list.layout.entries),
        frame_(list.frame),
        elements_(list.elements),
        needs_lone_comma_(list.needs_lone_comma) {}

  ListPlan run() && {
    study_layout();
    own_comments_ = comments_that_stay(layout_, elements_, file_, comments_);
    const Range inside = layout_.inside;
    const Offset opening = entries_.empty() ? end_of_comments(inside) : entries_[0].space.begin;
    add_copy({inside.begin, opening});
    has_output_ = layout_.is_outermost && opening != inside.begin;
    std::uint32_t next_entry = 0;
    for (std::size_t i = 0; i < elements_.size(); ++i) {
      for (const std::uint32_t entry = elements_[i].entry; entry != no_index && next_entry <= entry; ++next_entry) {
        if (next_entry < entry) drop_entry(next_entry, false);
      }
      add_element(i);
    }
    while (next_entry < entries_.size()) drop_entry(next_entry++, true);
    const Range closing{entries_.empty() ? opening : entries_.back().end, inside.end};
    if (plan_.is_expanded && !tree_.is_multiline(closing)) {
      if (layout_.is_bracketed) add(ListPlan::NewLine{Indentation::outer});
    } else if (elements_.empty() || !is_markup_text(elements_.back())) {
      add_copy(closing, follows_deleted_line_);
    }
    return std::move(plan_);
  }

 private:
  using Indentation = ListPlan::Indentation;

  void add(const ListPlan::Step& step) { plan_.steps.push_back(step); }
  void add_copy(Range range, bool follows_deleted_line = false) {
    if (range.size() > 0) add(ListPlan::Copy{range, follows_deleted_line && tree_.is_multiline(range)});
  }
  void add_borrowed(const AttachedComments& source, Range range) {
    if (range.size() > 0) add(ListPlan::Borrow{source.tree, range, source.indentation, Indentation::element});
  }

  [[nodiscard]] bool is(const Element& element, unsigned flag) const { return document_.is(element.term, flag); }
  [[nodiscard]] bool is_among(const Element& element, const Conventions::Names& names) const {
    const Kind* kind = names.empty() ? nullptr : document_.kind_of(element.term);
    return kind != nullptr && codemod::is_among(*kind, names);
  }
  [[nodiscard]] bool is_preprocessor_line(const Element& element) const {
    return is_among(element, conventions_.preprocessor_lines);
  }
  [[nodiscard]] bool is_markup_text(const Element& element) const {
    const Kind* kind = layout_.is_markup ? document_.kind_of(element.term) : nullptr;
    return kind != nullptr && kind->name == conventions_.markup_text;
  }
  [[nodiscard]] bool is_in_own_entry(const Element& element) const {
    return element.entry != no_index && comes_from(document_, element, frame_, entries_[element.entry].node);
  }
  [[nodiscard]] Offset end_of_comments(Range range) const {
    const std::span<const Range> comments = tree_.comments_in(range);
    return comments.empty() ? range.begin : comments.back().end;
  }

  // Decisions about the list as a whole.

  void study_layout() {
    const auto starts_line = [&](const Entry& entry) {
      return breaks_line(tree_, entry.space) ||
             (tree_.starts_line(tree_[entry.node].begin) && !tree_.is_multiline(entry.space));
    };
    has_own_lines_ = layout_.holds_statements || layout_.is_markup
                         ? layout_.is_outermost || std::ranges::any_of(entries_, starts_line)
                         : !entries_.empty() && std::ranges::all_of(entries_, starts_line) &&
                               !(layout_.is_outermost && entries_.size() == 1);
    // A modifier such as `public` starts its line without having it to itself.
    if (has_own_lines_ && layout_.holds_modifiers())
      has_own_lines_ = tree_.is_multiline({entries_.back().end, after_layout(tree_.text, entries_.back().end)});
    for (const Entry& entry : entries_) {
      const std::string_view text = tree_.text_of(entry.separator);
      if (separator_.empty() && (!layout_.holds_statements || text == ",")) separator_ = text;
    }
    if (separator_.empty() && layout_.has_commas && !layout_.holds_statements) separator_ = ",";

    // A one-line block is expanded to several lines if it gets a statement that needs its own line. A braced block of
    // the file that had statements is expanded only for a quotation of several statements.
    const bool is_new = frame_.instance != nullptr || entries_.empty();
    const auto expands = [&](const Element& each) {
      return (layout_.is_indented || is_new || each.is_sequence()) && needs_lines(each);
    };
    plan_.is_expanded = layout_.holds_statements && !has_own_lines_ && !elements_.empty() &&
                        (layout_.is_indented || layout_.is_bracketed) &&
                        (entries_.empty() || std::ranges::any_of(elements_, expands));
    has_own_lines_ |= plan_.is_expanded;
  }

  [[nodiscard]] bool needs_lines(const Element& element) const {
    const Origin& origin = element.origin;
    if (is_in_own_entry(element)) return false;
    if (element.is_sequence()) return origin.tree->is_multiline(origin.instance->reading->range) || layout_.is_indented;
    if (cannot_share_line(element)) return true;
    if (origin.tree == nullptr || origin.node == no_node || origin.node == 0) return false;
    const Tree& tree = *origin.tree;
    const Range all = origin.is_whole ? origin.instance->reading->range : tree[origin.node];
    if (!is(element, KindRow::is_statement)) return origin.is_whole && !tree.comments.empty();
    return tree.is_multiline(all) ||
           (had_own_line(element) && (elements_.size() > 1 || has_comments(tree, origin.node)));
  }

  [[nodiscard]] bool had_own_line(const Element& element) const {
    return element.origin.tree == &file_ && file_.starts_line(file_[element.origin.node].begin);
  }

  static bool has_comments(const Tree& tree, NodeId node) {
    const Entry entry = entry_at(tree, node, tree[0]);
    return entry.space.end != tree[node].begin || !tree.comments_in({tree[node].end, entry.end}).empty();
  }

  /// Whether the element needs lines of its own: a preprocessor line, or a statement with an indented block, which
  /// would absorb any code after it on its line.
  [[nodiscard]] bool cannot_share_line(const Element& element) const {
    return is_preprocessor_line(element) || (layout_.holds_statements && has_indented_block(document_, element.term));
  }

  /// Whether a line must end before this element, whatever space the original list had there.
  [[nodiscard]] bool needs_break_before(std::size_t index) const {
    if (index == 0 || index >= elements_.size()) return false;
    // Statements captured by `$xs...` keep their own lines, even if the variable shares its line in the quotation.
    const auto is_spliced_line = [&](const Element& element) {
      if (frame_.instance == nullptr || !layout_.holds_statements || !has_own_lines_ || element.entry == no_index)
        return false;
      const Hole* hole = frame_.instance->reading->hole_at(entries_[element.entry].node);
      return hole != nullptr && hole->is_sequence && had_own_line(element);
    };
    return std::ranges::any_of(elements_.subspan(index - 1, 2),
                               [&](const Element& each) { return cannot_share_line(each) || is_spliced_line(each); });
  }

  // Items of the original list whose place no element takes.

  void drop_entry(std::uint32_t index, bool is_at_end) {
    const Entry& entry = entries_[index];
    EntryComments kept = own_comments_[index];
    if (!layout_.holds_statements) {
      // In a list that was rebuilt or moved, an inline comment before an element, as in `/* size */ 0`, is dropped with
      // it.
      if (!frame_.is_in_place && !tree_.is_multiline(kept.lead)) kept.lead = {};
      // The closing bracket is on the same line, so a line comment cannot stay here.
      if (is_at_end && tree_.is_multiline(kept.lead) && !tree_.is_multiline({entries_.back().end, layout_.inside.end}))
        kept = {};
    }
    const std::span<const Range> trail = tree_.comments_in(kept.trail);
    if (kept.lead.size() == 0 && !trail.empty() && has_output_ && !left_space_ && !breaks_line(tree_, entry.space)) {
      for (const Range comment : trail) add_copy(with_blanks(tree_, comment));
    } else if (kept.lead.size() > 0 || !trail.empty()) {
      add_space(entry.space, true);
      Range lead = kept.lead;
      if (trail.empty()) lead.end = tree_.starts_line(lead.end) ? last_line_end(lead) : end_of_comments(lead);
      add_copy(lead);
      for (const Range comment : trail) {
        if (comment != trail[0]) add(ListPlan::Write{" "});
        add_copy(comment);
      }
      has_output_ = true;
    } else if (breaks_line(tree_, entry.space)) {
      left_space_ = {last_line_end(entry.space), entry.space.end};
      const Range blank_lines{entry.space.begin, left_space_->begin};
      add_copy(blank_lines, follows_deleted_line_);
      follows_deleted_line_ &= !tree_.is_multiline(blank_lines);
    } else if (!left_space_ && !has_output_) {
      // A deleted line normally is removed with the line break before it. The first line has none, so remove the one
      // after it.
      left_space_ = entry.space;
      follows_deleted_line_ = tree_.starts_line(entry.space.end);
    }
    has_changed_ = true;
  }

  [[nodiscard]] Offset last_line_end(Range range) const {
    const auto at = static_cast<Offset>(range.begin + tree_.text_of(range).rfind('\n'));
    return at > range.begin && tree_.text[at - 1] == '\r' ? at - 1 : at;
  }

  // The space before an element.

  /// Returns the white space to print before an element: `space`, which the original list had there, or else the space
  /// that came before the items just deleted.
  [[nodiscard]] Range space_to_print(Range space, bool has_comments) const {
    if (!left_space_) return space;
    const bool moves_up = !tree_.is_multiline(*left_space_) && !layout_.holds_statements && !has_comments;
    return moves_up || !breaks_line(tree_, space) ? *left_space_ : space;
  }

  void add_space(Range space, bool has_comments) {
    if (plan_.is_expanded) return add(ListPlan::NewLine{Indentation::list});
    add_copy(space_to_print(space, has_comments), follows_deleted_line_);
    left_space_.reset();
    follows_deleted_line_ = false;
  }

  void add_space_before(std::size_t index, bool opens_entry) {
    const Element& element = elements_[index];
    if (is_markup_text(element) || (index > 0 && is_markup_text(elements_[index - 1]))) return left_space_.reset();
    if (opens_entry && (element.entry > 0 || index == 0)) {
      const Range space = entries_[element.entry].space;
      const bool has_comments = tree_.is_multiline(own_comments_[element.entry].lead);
      if (index > 0 && !plan_.is_expanded && !breaks_line(tree_, space_to_print(space, has_comments))) {
        if (needs_break_before(index)) {
          left_space_.reset();
          return add(ListPlan::NewLine{Indentation::list});
        }
        if (has_changed_ || !is_in_own_entry(element)) end_statement(elements_[index - 1]);
      }
      add_space(space, has_comments);
    } else if (index == 0 && !entries_.empty()) {
      add_space(entries_[0].space, false);
    } else if (index > 0 || plan_.is_expanded || has_output_) {
      add_new_space(index);
    }
  }

  /// Adds the space before element `index`, for which the original list has no space to copy. Two elements that were
  /// neighbours in another list keep their old space, if it suits this list.
  void add_new_space(std::size_t index) {
    std::optional<EntryInTree> old;
    if (index > 0) old = entry_following(elements_[index - 1], elements_[index], file_);
    const bool needs_break = needs_break_before(index);
    if (old && (!layout_.is_markup || old->tree->name((*old->tree)[old->entry.node].parent) == conventions_.markup) &&
        (breaks_line(*old->tree, old->entry.space) ? has_own_lines_ || !layout_.holds_statements
                                                   : !has_own_lines_ && !layout_.holds_statements && !needs_break)) {
      const Tree& tree = *old->tree;
      const Offset reference = has_own_lines_ ? old->entry.space.end : tree[tree[old->entry.node].parent].begin;
      return add(ListPlan::Borrow{&tree, old->entry.space, tree.indentation_at(reference),
                                  has_own_lines_ ? Indentation::list : Indentation::outer});
    }
    if (old && layout_.holds_statements && !needs_break && shared_a_line(elements_[index - 1], elements_[index])) {
      end_statement(elements_[index - 1]);
      return add(ListPlan::Borrow{&file_, old->entry.space, {}, Indentation::outer});
    }
    const bool follows_keyword = index > 0 && layout_.holds_modifiers() && as_string(elements_[index - 1].term);
    if ((has_own_lines_ && !follows_keyword) || needs_break) return add(ListPlan::NewLine{Indentation::list});
    if (index > 0) end_statement(elements_[index - 1]);
    if (!layout_.is_markup) add(ListPlan::Write{" "});
  }

  [[nodiscard]] bool shared_a_line(const Element& first, const Element& second) const {
    if (first.origin.tree != &file_ || second.origin.tree != &file_) return false;
    const Node& left = file_[first.origin.node];
    const Node& right = file_[second.origin.node];
    return left.parent == right.parent && left.end <= right.begin && !file_.is_multiline({left.end, right.begin});
  }

  /// Adds a semicolon, if the language needs one, after a statement that another follows on the same line.
  void end_statement(const Element& element) {
    if (!layout_.holds_statements || (element.is_sequence() && !is_cons(element.term))) return;
    if (conventions_.separates_statements ||
        (conventions_.terminator == ";" && takes_terminator(document_, element.term)))
      add(ListPlan::Terminate{";"});
  }

  // Elements.

  [[nodiscard]] bool shares_entry(std::size_t index, std::size_t other) const {
    return other < elements_.size() && elements_[other].entry == elements_[index].entry;
  }

  void add_element(std::size_t index) {
    const Element& element = elements_[index];
    const Entry* entry = element.entry != no_index ? &entries_[element.entry] : nullptr;
    const bool opens_entry = entry != nullptr && !shares_entry(index, index - 1);
    const bool closes_entry = entry != nullptr && !shares_entry(index, index + 1);
    add_space_before(index, opens_entry);
    if (opens_entry) add_lead(*entry, own_comments_[element.entry].lead);
    if (entry != nullptr) indent_unwrapped(element, *entry);
    add(ListPlan::BeginElement{has_own_lines_ || !layout_.holds_statements, !is_preprocessor_line(element)});
    has_output_ = true;

    const std::vector<AttachedComments> attached =
        comments_that_move({layout_, frame_, elements_, needs_lone_comma_}, index, file_, comments_);
    for (const AttachedComments& each : attached) {
      add_borrowed(each, each.opening);
      if (each.opening.size() > 0) add(ListPlan::NewLine{Indentation::element});
      add_borrowed(each, each.lead);
    }
    add_node(index, entry);
    const std::string_view separator = separator_for(index, closes_entry ? entry : nullptr);
    const Range trail = closes_entry ? own_comments_[element.entry].trail : Range();
    if (trail.size() > 0 && separator == tree_.text_of(entry->separator) && attached.empty()) return add_copy(trail);
    if (!separator.empty()) add(ListPlan::Write{separator});
    for (auto each = attached.rbegin(); each != attached.rend(); ++each) {
      for (const Range comment : each->tree->comments_in(each->trail))
        add_borrowed(*each, with_blanks(*each->tree, comment));
      add_borrowed(*each, each->closing);
    }
    for (const Range comment : tree_.comments_in(trail)) add_copy(with_blanks(tree_, comment));
  }

  /// Copies `lead`, the comments that stay before the original list's item `entry`. If some were taken away, this
  /// restores the indentation of the code, which may differ from that of the comments.
  void add_lead(const Entry& entry, Range lead) {
    add_copy(lead);
    const Offset code = tree_[entry.node].begin;
    if (lead.end != code && entry.space.end != code && tree_.starts_line(code) && tree_.text[code] != '#')
      add(ListPlan::Reindent{tree_.indentation_at(code)});
  }

  /// If code from the file replaces an `#if`, indents that code like its new neighbours and not like the `#`.
  void indent_unwrapped(const Element& element, const Entry& entry) {
    if (&tree_ != &file_ || !codemod::is_among(file_.kind(entry.node), conventions_.conditionals)) return;
    if (!had_own_line(element) || element.origin.node == entry.node) return;
    const std::string_view usual = usual_indentation(file_, entry.node);
    const bool has_neighbours = layout_.is_outermost || usual != file_.indentation_at(file_[entry.node].begin);
    add(ListPlan::Reindent{has_neighbours ? usual : usual_indentation(file_, element.origin.node)});
  }

  static Range with_blanks(const Tree& tree, Range comment) { return {tree.before_blanks(comment.begin), comment.end}; }

  void add_node(std::size_t index, const Entry* entry) {
    const Element& element = elements_[index];
    const Table& table = tree_.language->table();
    const bool is_own = is_in_own_entry(element);
    const bool is_untouched = is_own && frame_.instance == nullptr && element.term == document_.term_of(entry->node);
    const bool may_continue =
        layout_.holds_statements && !table.statement_guard.empty() && (has_changed_ || !is_untouched);
    has_changed_ = !is_untouched;
    // An expression of the file in a rebuilt list has new surroundings even if it keeps its position, so print it as a
    // moved element.
    const bool stays =
        is_own && (frame_.is_in_place || frame_.instance != nullptr || !is(element, KindRow::is_expression));
    add(ListPlan::PrintElement{element, stays ? entry->node : no_node, may_continue});

    const bool is_last = index + 1 == elements_.size();
    if (conventions_.terminator == "," && layout_.holds_statements && !is_last && needs_comma(document_, element.term))
      add(ListPlan::Terminate{","});
    if (!layout_.holds_statements || table.statement_placeholder.empty() || is_own ||
        !is(element, KindRow::is_expression) || is(element, KindRow::needs_no_semicolon))
      return;
    const bool is_in_file = entry != nullptr && &tree_ == &file_;
    // Add no semicolon if the original list had a bare expression here too, which error recovery can leave among
    // statements.
    if (table.is_terminated && is_in_file && tree_.kind(entry->node).is(KindRow::is_expression)) return;
    // Turn the expression into a statement, unless it is the value at the end of a Rust block.
    if (table.is_terminated || !is_last || (is_in_file && tree_.text_of(tree_[entries_.back().node]).ends_with(';')))
      add(ListPlan::Write{";"});
  }

  // Separators.

  /// Returns the separator to print after element `index` of the new list. `entry` is the item of the original list
  /// whose place it takes. That is null if there is none, or if the next element shares that place.
  [[nodiscard]] std::string_view separator_for(std::size_t index, const Entry* entry) const {
    const Element& element = elements_[index];
    const bool is_last = index + 1 == elements_.size();
    if (is_preprocessor_line(element)) return "";
    if (!separator_.empty()) {
      // The last element needs its comma in a tuple of one, and if it has no text, like the hole in `[a, ,]`.
      const bool is_needed = (needs_lone_comma_ && index == 0) || is_among(element, conventions_.textless);
      if (is_last) return is_needed || ends_in_separator() ? separator_ : "";
      // Where the original list had no comma, as after a Rust attribute, print none.
      const bool has_none = entry != nullptr && entry->separator.size() == 0 && entry != &entries_.back() &&
                            !codemod::is_among(tree_.kind(entry->node), conventions_.preprocessor_lines);
      return has_none ? "" : separator_;
    }
    if (entry != nullptr && has_separator(*entry)) return semicolon_for(index, *entry);
    const Origin& origin = element.origin;
    if (origin.tree != &file_ || origin.node == 0 || !layout_.holds_statements ||
        !tree_.language->table().is_terminated)
      return "";
    return file_.token(separator_after(file_, origin.node));
  }

  [[nodiscard]] bool ends_in_separator() const {
    if (entries_.empty() || !has_separator(entries_.back())) return false;
    return !codemod::is_among(tree_.kind(entries_.back().node), conventions_.textless);
  }

  /// Returns the separator to print after statement `index`, which takes the place of `entry`, an original statement
  /// that had one. The `;` of `a; b` is dropped if `b` is deleted or moves to its own line.
  [[nodiscard]] std::string_view semicolon_for(std::size_t index, const Entry& entry) const {
    if (layout_.is_indented || (layout_.is_outermost && tree_.language->is_indented())) {
      if (needs_break_before(index + 1) || cannot_share_line(elements_[index])) return "";
    }
    const Entry* last = &entry;
    const std::uint32_t next = index + 1 < elements_.size() ? elements_[index + 1].entry : no_index;
    for (; last != &entries_.back() && !breaks_line(tree_, last[1].space); ++last) {
      if (next == static_cast<std::uint32_t>(last + 1 - entries_.data()))
        return plan_.is_expanded ? "" : tree_.text_of(entry.separator);
    }
    return tree_.text_of(last->separator);
  }

  /// Whether an item of the original list was written with a separator. The comma in `hole0_,`, the text that stands
  /// for a variable when a quotation is parsed, does not count.
  [[nodiscard]] bool has_separator(const Entry& entry) const {
    const Hole* hole = frame_.instance != nullptr ? frame_.instance->reading->hole_at(entry.node) : nullptr;
    return entry.separator.size() > 0 && (hole == nullptr || !hole->range.contains(entry.separator));
  }

  const Document& document_;
  CommentTracker& comments_;
  const Conventions& conventions_;
  const Tree& file_;
  const Tree& tree_;
  const Layout& layout_;
  const std::vector<Entry>& entries_;
  const Frame& frame_;
  std::span<const Element> elements_;
  bool needs_lone_comma_;

  // These are set before the first step is planned.
  std::string_view separator_;  // Empty for a list of statements, where each keeps its original separator.
  bool has_own_lines_ = false;
  std::vector<EntryComments> own_comments_;  // For each of entries_, the comments that stay in place.

  ListPlan plan_;
  bool has_output_ = false;
  bool has_changed_ = false;         // Whether the previous item of the list was deleted or changed.
  std::optional<Range> left_space_;  // The space before the original items that have just been deleted.
  bool follows_deleted_line_ = false;
};

}  // namespace

ListPlan plan_list(const ListContents& list, const Document& document, CommentTracker& comments) {
  return ListPlanner(list, document, comments).run();
}

}  // namespace pleach::internal::codemod
