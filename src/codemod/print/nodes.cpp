// Prints a term by following the text of the node that it came from.
#include <algorithm>

#include "codemod/print/list_comments.hpp"
#include "codemod/print/printer.hpp"
#include "codemod/syntax/repairs.hpp"
#include "formats/aterm.hpp"

namespace pleach::internal::codemod {
namespace {

/// Whether a generator expression that is now a call's only argument may do without parentheses of its own. It may if
/// it was written without them, as in `f(x for x in y)`.
bool may_share_call_parentheses(const Origin& origin) {
  if (origin.tree == nullptr || origin.node == no_node) return true;
  const NodeId before = origin.tree->sibling_before(origin.node);
  return before != no_node && origin.tree->token(before).empty();
}

/// Whether the node is a statement that can be the unbraced body of an `if`, a loop or a label.
bool is_lone_statement(const Tree& tree, NodeId node) {
  const Kind& kind = tree.kind(node);
  return (kind.is(KindRow::is_statement | KindRow::needs_no_semicolon) && tree.language->table().is_terminated &&
          (is_among(tree.field(node), {"body", "consequence", "alternative"}) ||
           is_among(tree.name(tree[node].parent), {"else_clause", "labeled_statement"}))) ||
         (kind.is(KindRow::is_statement) && kind.name.ends_with("statement"));
}

/// Whether modifiers that ended in an annotation now end in a keyword, which belongs on the line of what follows.
bool ends_in_new_keyword(const Layout& layout, std::span<const Element> elements) {
  return layout.holds_modifiers() && !elements.empty() && as_string(elements.back().term) &&
         layout.tree->token(layout.entries.back().node).empty();
}

}  // namespace

std::optional<std::string> plain_text(Word term) {
  if (const auto text = as_string(term)) return std::string(*text);
  if (const auto number = as_integer(term)) return std::to_string(*number);
  if (const auto real = as_real(term)) return real_text(*real);
  return std::nullopt;
}

Printer::Printer(ResultWalker& walker)
    : document_(walker.document()),
      file_(document_.tree()),
      language_(document_.language()),
      conventions_(conventions_of(language_)),
      walker_(walker),
      writer_(file_, document_.line_end()),
      comments_(file_) {}

void Printer::put_file(Word term) {
  is_file_ = true;
  if (!file_.comments.empty()) note_kept_nodes(term);
  for (const NodeId node : document_.kept()) comments_.note_used(node);
  const Frame frame{.tree = &file_, .is_in_place = true};
  if (document_.constructors().kind_of(term) == file_[0].kind) return put_like(term, frame, 0);
  const std::optional<Layout> layout = layout_of(file_, 0, static_cast<int>(file_.kind(0).slots.size()) - 1);
  if (!is_list(term) || !layout) throw misplaced_error(term, "in place of the whole file");
  put_list(*layout, frame, elements_for(term, *layout, frame));
}

void Printer::put_fragment(Word term) {
  std::vector<Element> elements = flattened(term);
  const bool are_statements = std::ranges::any_of(
      elements, [&](const Element& each) { return document_.is(each.term, KindRow::is_statement); });
  if (elements.size() == 1) return put_element(elements[0], writer_.indentation());
  const Layout none{.tree = &file_, .holds_statements = are_statements, .has_commas = true, .is_outermost = true};
  put_list(none, {&file_}, std::move(elements));
}

void Printer::copy(const Frame& frame, Range range) {
  if (frame.tree == &file_) {
    const std::span<const Range> comments = file_.comments_in(range);
    if (!comments.empty() && comments[0].begin == file_.after_blanks(range.begin) && comments_.is_dropped(comments[0]))
      range.begin = comments[0].end;
    for (const Range& comment : comments) {
      if (!comments_.is_detached(comment)) continue;
      copy(frame, {range.begin, std::max(range.begin, file_.before_blanks(comment.begin))});
      range.begin = comment.end;
    }
    comments_.note_printed(range);
  }
  writer_.copy(*frame.tree, range, frame.shift, frame.is_in_place);
}

/// Tells the comment tracker which nodes of the file are still in the result.
void Printer::note_kept_nodes(Word term) {
  walker_.check_limits();
  for (const Word element : Elements(term)) {
    const Origin origin = document_.origin_of(element);
    const bool is_untouched = origin.tree == &file_ && element == document_.term_of(origin.node);
    if (!is_untouched && (is_list(element) || document_.is(element, KindRow::is_expression_statement)) &&
        flattened(element).empty())
      continue;
    if (origin.anchor != no_node) comments_.note_element(origin.anchor, false);
    if (origin.tree == &file_)
      comments_.note_element(origin.node, document_.constructors().kind_of(element) == file_[origin.node].kind);
    note_kept_nodes(element);
  }
  if (is_list(term)) return;
  const std::optional<Application> node = as_application(term);
  const Origin origin = document_.origin_of(term);
  if (!node) return;
  if (document_.kind_of(term) != nullptr && origin.anchor != no_node) comments_.note_used(origin.anchor);
  if (origin.tree == &file_) comments_.note_used(origin.node);
  if (origin.tree == &file_ && term == document_.term_of(origin.node)) return;
  for (const Word slot : node->arguments) note_kept_nodes(slot);
}

/// Appends the elements that a term prints as. It looks through lists, indented blocks, and expression statements whose
/// expression was deleted or replaced by statements.
void Printer::flatten(Word term, NodeId anchor, std::vector<Element>& elements) {
  walker_.check_limits();
  Origin origin = document_.origin_of(term);
  if (anchor != no_node) origin.anchor = anchor;
  if (is_list(term)) {
    const bool has_text = origin.is_whole && origin.node == no_node;
    const std::size_t first = elements.size();
    for (const Word each : Elements(term)) flatten(each, has_text ? no_node : origin.anchor, elements);
    if (!has_text || (elements.size() == first && origin.tree->comments.empty())) return;
    elements.resize(first);
  } else if (language_.is_indented() && document_.is(term, KindRow::is_block)) {
    return flatten(slots_in(term).back(), anchor, elements);
  } else if (document_.is(term, KindRow::is_expression_statement) && !document_.is_empty_statement(term) &&
             (origin.tree != &file_ || term != document_.term_of(origin.node))) {
    const std::size_t first = elements.size();
    for (Word slot : slots_in(term)) {
      if (detail::has_symbol(slot, document_.constructors().some)) slot = detail::field(slot, 0);
      if (unboxed(slot) == document_.constructors().none) return elements.push_back({term, origin});
      flatten(slot, origin.anchor, elements);
    }
    const auto is_statement = [&](const Element& each) {
      return each.is_sequence() ? each.origin.instance->reading->roots.empty() ||
                                      layout_of(*each.origin.instance->reading).holds_statements
                                : document_.is(each.term, KindRow::is_statement | KindRow::is_block) &&
                                      !document_.is(each.term, KindRow::is_expression);
    };
    if (elements.size() == first || std::ranges::any_of(std::span(elements).subspan(first), is_statement)) return;
    elements.resize(first);
  }
  elements.push_back({term, origin});
}

std::vector<Element> Printer::flattened(Word term) {
  std::vector<Element> elements;
  flatten(term, no_node, elements);
  return elements;
}

/// Whether each element of `list` is the original child in that position, or an expression that replaced that child.
/// This holds for most lists around a change, and the text between their elements can then simply be copied.
bool Printer::fits_one_to_one(Word list, NodeId owner, std::span<const NodeId> children, const Frame& frame) {
  if (frame.instance != nullptr || children.empty()) return false;
  const bool has_statements = holds_statements(file_, owner, file_[children[0]].slot);
  for (const NodeId child : children) {
    if (!is_cons(list)) return false;
    const Word term = detail::field(list, 0);
    list = detail::field(list, 1);
    if (term == document_.term_of(child)) continue;
    const std::vector<Element> parts = flattened(term);
    if (parts.size() != 1 || parts[0].term != term || parts[0].origin.anchor != child) return false;
    if (children.size() == 1 && document_.is(term, KindRow::shares_call_parentheses) && parts[0].origin.node != child)
      return false;
    if (conventions_.terminator == "," && takes_terminator(document_, term)) return false;
    if (!comes_from(document_, parts[0], frame, child) &&
        (has_statements || !document_.is(term, KindRow::is_expression)))
      return false;
  }
  return !is_cons(list);
}

/// Pairs `value`, the new argument number `slot` of node `owner`, with the children that the node had there. Returns
/// nullopt if the node's text cannot be reused, as when an `else` branch has been added or removed.
std::optional<Printer::SlotMatch> Printer::match_slot(Word value, const Frame& frame, NodeId owner, int slot,
                                                      bool wants_layout) {
  const Tree& tree = *frame.tree;
  const SlotRow row = tree.kind(owner).slots[static_cast<std::size_t>(slot)];
  const std::vector<NodeId> children = tree.parts(owner, slot);
  SlotMatch result;
  if (!row.has(SlotRow::is_list)) {
    if (detail::has_symbol(value, document_.constructors().some)) value = detail::field(value, 0);
    const bool is_body = !children.empty() && tree.kind(children[0]).is(KindRow::is_block);
    const bool is_absent =
        unboxed(value) == document_.constructors().none || (row.is_optional() && !is_body && flattened(value).empty());
    if (is_absent != children.empty()) return std::nullopt;
    if (!is_absent) result.singles.emplace_back(children[0], value);
    return result;
  }

  const bool shares_call_parentheses = children.size() == 1 &&
                                       tree.kind(children[0]).is(KindRow::shares_call_parentheses) &&
                                       !brackets_of(tree, owner, slot);
  if (!shares_call_parentheses && (wants_layout || !fits_one_to_one(value, owner, children, frame)))
    result.layout = layout_of(tree, owner, slot);
  if (const std::optional<Layout>& layout = result.layout) {
    result.elements = elements_for(value, *layout, frame);
    if (!layout->is_bracketed && result.elements.size() > 1 &&
        is_among(tree.kind(owner), conventions_.need_brackets_for_several) && frame.instance == nullptr)
      return std::nullopt;
    const bool may_be_empty =
        is_among(tree.kind(owner), conventions_.conditionals) || layout->is_bracketed || layout->is_outermost ||
        (layout->holds_statements && layout->inside.begin != tree[owner].begin) || layout->is_indented;
    return result.elements.empty() && !may_be_empty ? std::nullopt : std::optional(std::move(result));
  }
  // A body such as that of an `else` is one statement in the tree, but a list in the term. If the list is now empty or
  // has several elements, pair the whole list with that statement.
  const bool holds_body = !row.has(SlotRow::repeats) && children.size() == 1 && is_lone_statement(tree, children[0]);
  if (holds_body && is_list(value) && (!is_cons(value) || is_cons(detail::field(value, 1)))) {
    result.singles.emplace_back(children[0], value);
    return result;
  }
  for (const Word each : Elements(value)) {
    if (result.singles.size() == children.size()) return std::nullopt;
    const NodeId child = children[result.singles.size()];
    result.singles.emplace_back(child, each);
    if (frame.instance == nullptr && each == document_.term_of(child)) continue;
    const std::vector<Element> parts = flattened(each);
    const bool is_body = !row.has(SlotRow::repeats) && tree.kind(child).is(KindRow::is_statement);
    if (parts.size() != 1 && !is_body && !is_indented_block(tree, child)) return std::nullopt;
    if (shares_call_parentheses && !document_.is(parts[0].term, KindRow::shares_call_parentheses)) return std::nullopt;
  }
  return is_list(value) && result.singles.size() == children.size() ? std::optional(std::move(result)) : std::nullopt;
}

void Printer::put_like(Word term, const Frame& frame, NodeId node) {
  const bool is_preprocessor_line = is_among(frame.tree->kind(node), conventions_.preprocessor_lines);
  if (is_preprocessor_line && !writer_.is_line_blank()) writer_.break_line("");
  if (frame.is_in_place && term == document_.term_of(node)) {
    put_parts_like(term, frame, node);
  } else {
    const std::size_t placement = open_placement(term);
    put_parts_like(term, frame, node);
    keep_terminator(term, frame, node);
    if (now_needs_semicolon(term, *frame.tree, node)) writer_.terminate(";");
    close_placement(placement);
  }
  // End the line after a preprocessor node. The exception is an `#if` that lacks its `#endif` because of a syntax
  // error, and ends in mid-line.
  const std::string_view next = frame.tree->text.substr(frame.tree->after_blanks((*frame.tree)[node].end), 1);
  if (is_preprocessor_line && (!frame.is_in_place || is_among(next, {"", "\r", "\n", "/"}))) writer_.close_line();
}

/// Ends a replacement with the `;` or `,` that the replaced code ended in. The pattern `return $x` matches `return a;`,
/// and the result should keep the `;`. The same goes for the comma of a Rust match arm.
void Printer::keep_terminator(Word term, const Frame& frame, NodeId node) {
  const Instance* instance = frame.instance;
  if (conventions_.terminator.empty() || instance == nullptr || instance->redex == no_node) return;
  const NodeId parent = file_[instance->redex].parent;
  const NodeId replaced = file_.kind(parent).is(KindRow::is_expression_statement) ? parent : instance->redex;
  if (file_.text_of(file_[replaced]).ends_with(conventions_.terminator) &&
      std::ranges::count(instance->reading->roots, node) > 0 && takes_terminator(document_, term)) {
    writer_.terminate(conventions_.terminator);
  }
}

/// Whether a Rust statement such as `if a {}`, which needed no semicolon, now holds an expression that needs one.
bool Printer::now_needs_semicolon(Word term, const Tree& tree, NodeId node) {
  if (!tree.kind(node).is(KindRow::is_expression_statement) || !tree.kind(node + 1).is(KindRow::needs_no_semicolon))
    return false;
  const std::vector<Element> parts = flattened(slots_in(term)[0]);
  return parts.size() == 1 && !document_.is(parts[0].term, KindRow::needs_no_semicolon);
}

void Printer::put_gap(const BorrowedGap& gap, const Frame& frame, const Shift& shift) {
  Range text = gap.text;
  // If the comments in this text are already printed with another node, print only the white space after them.
  if (!comments_.claim(text)) text.begin = file_.after_blanks(file_.comments_in(text).back().end);
  const bool is_allowed =
      !breaks_line(file_, text) || frame.tree->is_multiline(gap.replaced) || writer_.can_break_line();
  is_allowed&& text.size() > 0 ? copy({&file_, nullptr, shift}, text) : copy(frame, gap.replaced);
}

void Printer::put_parts_like(Word term, const Frame& frame, NodeId node) {
  walker_.check_limits();
  const Tree& tree = *frame.tree;
  const Kind& kind = tree.kind(node);
  const Range whole = extent_of(tree, node);
  const Word before = frame.instance == nullptr ? document_.term_of(node) : detail::no_term;
  if (term == before) return copy(frame, whole);
  const std::span<const Word> slots = slots_in(term);
  if (kind.is(KindRow::is_leaf)) {
    return as_string(slots[0]) == tree.text_of(whole) ? copy(frame, whole) : put_from_grammar(term, nullptr, no_node);
  }

  const bool is_reshaped = has_new_operator(term, tree, node);
  std::vector<SlotMatch> matches(slots.size());
  for (std::size_t i = 0; i < slots.size(); ++i) {
    if (before != detail::no_term && slots[i] == slots_in(before)[i] && !is_reshaped) continue;
    std::optional<SlotMatch> found = match_slot(slots[i], frame, node, static_cast<int>(i));
    if (!found) return put_from_grammar(term, &frame, node);
    matches[i] = std::move(*found);
  }

  const bool separated_words = writer_.separate_words(!kind.is(KindRow::is_string));
  const NodeId model = frame.instance != nullptr ? model_of(document_, term, frame, node) : no_node;
  const std::vector<BorrowedGap> gaps =
      model != no_node ? gaps_to_borrow(tree, node, file_, model) : std::vector<BorrowedGap>();
  const Shift gap_shift =
      gaps.empty() ? Shift() : Shift{file_.indentation_at(file_[model].begin), writer_.indentation()};
  const Offset start = writer_.here();
  auto gap = gaps.begin();
  Offset at = whole.begin;
  // Copies the node's own text up to `range` and skips that range, which the caller prints.
  const auto skip = [&](Range range) {
    for (; gap != gaps.end() && gap->replaced.end <= range.begin; ++gap) {
      if (gap->replaced.begin < at) continue;
      copy(frame, {std::exchange(at, gap->replaced.end), gap->replaced.begin});
      put_gap(*gap, frame, gap_shift);
    }
    copy(frame, {std::exchange(at, range.end), range.begin});
  };
  for (std::size_t i = 0; i < matches.size(); ++i) {
    const SlotMatch& each = matches[i];
    bool follows_change = false;
    for (const auto& [child, value] : each.singles) {
      const bool is_changed = frame.instance != nullptr || value != document_.term_of(child) || is_reshaped;
      const bool may_continue = (std::exchange(follows_change, is_changed) || is_changed) &&
                                !language_.table().statement_guard.empty() && holds_statements(kind, kind.slots[i]);
      if (!is_changed && !may_continue) continue;
      skip(extent_of(tree, child));
      if (may_continue) new_statements_.push_back(writer_.here());
      if (kind.name == conventions_.markup) writer_.join_next();
      put_in_place_of(child, frame, value, is_reshaped);
      if (kind.name == conventions_.markup) writer_.join_next();
    }
    if (!each.layout) continue;
    const Range inside = each.layout->inside;
    // A generator expression that is a call's only argument brings its own parentheses, so skip those of the call.
    if (each.layout->is_bracketed && tree.text[inside.end] == ')' && matches.size() > 1 &&
        kind.is(KindRow::is_expression) && each.elements.size() == 1 &&
        document_.is(each.elements[0].term, KindRow::shares_call_parentheses) &&
        may_share_call_parentheses(each.elements[0].origin) &&
        (frame.instance != nullptr || file_.comments_in(inside).empty())) {
      skip({inside.begin - 1, inside.end + 1});
      put_element(each.elements[0], writer_.indentation());
      continue;
    }
    skip(inside);
    put_slot(each, frame, node, static_cast<int>(i));
    if (const Offset next = after_layout(tree.text, at); ends_in_new_keyword(*each.layout, each.elements) &&
                                                         tree.is_all_space({at, next}) &&
                                                         tree.is_multiline({at, next})) {
      writer_.put(" ");
      at = next;
    }
  }
  skip({whole.end, whole.end});
  if (model != no_node && !file_.comments.empty()) models_.push_back({model, {start, writer_.here()}});
  writer_.separate_words(separated_words);
}

void Printer::put_in_place_of(NodeId node, const Frame& frame, Word value, bool has_new_neighbours) {
  const Tree& tree = *frame.tree;
  if (is_indented_block(tree, node)) {
    if (comes_from(document_, {value, document_.origin_of(value)}, frame, node)) return put_like(value, frame, node);
    const std::optional<Layout> layout = layout_of(tree, node, 0);
    if (!layout) return put_body(flattened(value), writer_.indentation());
    return put_list(*layout, frame, elements_for(value, *layout, frame));
  }
  const Kind& kind = tree.kind(node);
  if (kind.is(KindRow::is_token) && as_string(value) == tree.spelling(node)) return copy(frame, tree[node]);
  std::vector<Element> elements = flattened(value);
  if (elements.size() == 1 && !has_new_neighbours && comes_from(document_, elements[0], frame, node)) {
    return put_like(elements[0].term, frame, node);
  }

  const bool is_block =
      kind.is(KindRow::is_block) || (elements.size() == 1 && document_.is(elements[0].term, KindRow::is_block));
  const std::string indentation =
      is_block ? frame.shift.applied_to(own_indentation(tree, node)) : writer_.indentation();
  const bool is_body = !language_.is_indented() &&
                       (kind.is(KindRow::is_block | KindRow::is_expression_statement) || is_lone_statement(tree, node));
  const auto needs_braces = [&](const Element& each) {
    const Kind* own = document_.kind_of(each.term);
    return each.is_sequence() || (is_body && own != nullptr && is_among(*own, conventions_.preprocessor_lines));
  };
  if (elements.size() == 1 && !needs_braces(elements[0])) {
    const bool ends_in_semicolon = is_body && tree.text_of(tree[node]).ends_with(';');
    put_alone(elements[0], indentation, ends_in_semicolon || (is_body && language_.table().is_terminated));
    // A JavaScript body that is followed by `else` on its line needs a semicolon, which its own text may lack.
    const std::string_view next = tree.text.substr(tree.after_blanks(tree[node].end), 1);
    if (is_body && conventions_.terminator == ";" && !is_among(next, {"", "\r", "\n", "}"}) &&
        takes_terminator(document_, elements[0].term))
      writer_.terminate(";");
    return;
  }
  if (!is_body) {
    std::vector<Word> parts;
    for (const Element& each : elements) append_elements(each.term, parts);
    if (elements.size() == 1 && parts.size() == 1) return put_sequence(elements[0], indentation);
    const Word place = frame.instance == nullptr ? document_.term_of(node) : value;
    throw Error(error(Code::misplaced, document_.span_of(place), "{}", not_one_node(parts.size())));
  }
  // The body is no longer one statement, so it needs braces. The `{` goes on the line of the heading.
  const NodeId heading = tree.sibling_before(node);
  const bool moves_up = !kind.is(KindRow::is_block) && writer_.is_line_blank() && heading != no_node &&
                        tree.is_all_space({tree[heading].end, tree[node].begin});
  if (moves_up) writer_.join_line();
  writer_.put(moves_up ? " {" : "{");
  put_body(std::move(elements),
           moves_up ? frame.shift.applied_to(tree.indentation_at(tree[tree[node].parent].begin)) : indentation);
  writer_.put("}");
}

/// Prints an element that is a node's whole argument, and not one of a list. `is_body` says that it is the body of an
/// `if` or the like, where an expression needs a semicolon.
void Printer::put_alone(const Element& element, const std::string& indentation, bool is_body) {
  if (!is_body || document_.is(element.term, KindRow::is_block)) return put_element(element, indentation);
  put_element(element, indentation);
  if (document_.is(element.term, KindRow::is_expression) && !document_.is(element.term, KindRow::needs_no_semicolon))
    writer_.put(";");
}

/// Prints an element by following the text that it came from, in the file or in a quotation. Its later lines are
/// shifted as if its first line had `indentation`.
void Printer::put_element(const Element& element, const std::string& indentation) {
  if (element.is_sequence()) return put_sequence(element, indentation);
  const std::optional<KindId> kind = document_.constructors().kind_of(element.term);
  if (!kind) {
    const std::optional<std::string> text = plain_text(element.term);
    return text ? put_text(*text) : throw misplaced_error(element.term, "where code must stand");
  }
  const Origin& origin = element.origin;
  if (origin.anchor != no_node) put_leading_comments(origin.anchor);
  if (origin.tree == &file_ && origin.node != origin.anchor) put_leading_comments(origin.node);

  const bool has_text = origin.tree != nullptr && origin.node != no_node && (*origin.tree)[origin.node].kind == *kind;
  Frame frame{origin.tree, origin.instance};
  if (has_text) frame.shift = shift_for(*origin.tree, own_indentation(*origin.tree, origin.node), indentation);
  if (has_text && origin.tree == &file_) leave_directive_to_heading(origin.node);
  if (has_text && origin.tree == &file_ && origin.node != 0 && writer_.is_line_blank()) {
    const std::string_view own = std::exchange(frame.shift.from, usual_indentation(file_, origin.node));
    if (own != frame.shift.from) writer_.indent(frame.shift.applied_to(own));
  }
  const bool has_comments = has_text && origin.is_whole && !origin.tree->comments.empty();
  if (has_comments) {
    const Range lead{origin.instance->reading->range.begin, (*origin.tree)[origin.node].begin};
    // A line break in mid-statement could end the statement, so insert the quotation's leading comments later, above
    // this line.
    if (origin.tree->is_multiline(lead) && (!writer_.is_line_blank() || writer_.is_line_continued())) {
      for (const Range comment : origin.tree->comments_in(lead)) writer_.displace(*origin.tree, comment);
    } else {
      copy(frame, lead);
    }
  }
  if (has_text) {
    put_like(element.term, frame, origin.node);
  } else {
    const std::size_t placement = open_placement(element.term);
    put_from_grammar(element.term, nullptr, no_node);
    close_placement(placement);
  }
  if (!has_comments) return;
  // Copy only up to the last trailing comment: after it may come the semicolon that was added to make the quotation
  // parse.
  const std::span<const Range> after =
      origin.tree->comments_in({(*origin.tree)[origin.node].end, origin.instance->reading->range.end});
  if (!after.empty()) copy(frame, {(*origin.tree)[origin.node].end, after.back().end});
}

/// Prints the block comments directly before a node of the file, as in `/* cents */ 250`, unless they are already
/// printed or reserved elsewhere.
void Printer::put_leading_comments(NodeId node) {
  const Offset begin = file_[node].begin;
  const std::span<const Range> comments = file_.comments_in({0, begin});
  Offset first = begin;
  for (auto each = comments.rbegin(); each != comments.rend() && file_.after_blanks(each->end) == first; ++each) {
    // After a keyword such as `return`, a multi-line comment would end the statement, so leave it to be inserted after
    // printing. In JavaScript it stays, and punctuation.cpp adds parentheses.
    if (file_.is_multiline(*each) && writer_.ends_in_word() && language_.table().statement_guard.empty()) break;
    if (file_.is_line_comment(*each) || !comments_.claim(*each)) break;
    first = each->begin;
  }
  if (first != begin) copy({&file_, nullptr, {file_.indentation_at(first), writer_.indentation()}}, {first, begin});
}

/// Call this before printing a block of the file. In `if a:  # noqa`, the directive is about `a`. So if `a` was not
/// printed on the current line, this takes the directive out of the block, to be inserted later where `a` is.
void Printer::leave_directive_to_heading(NodeId block) {
  const Range* directive = directive_of_heading(file_, block, comments_);
  if (directive == nullptr) return;
  for (auto each = placements_.rbegin(); each != placements_.rend() && each->range.end >= writer_.line_start();
       ++each) {
    const Origin origin = document_.origin_of(each->term);
    if (origin.tree == &file_ && origin.node > file_[block].parent && origin.node < block) return;
  }
  comments_.detach(*directive);
}

/// Prints text that a rule has computed.
void Printer::put_text(std::string_view text) {
  comments_.note_text(text);
  writer_.put(text);
}

std::vector<DisplacedComment> Printer::displaced_comments() const {
  std::vector<DisplacedComment> result;
  if (const std::vector<Range> unplaced = is_file_ ? comments_.unplaced() : std::vector<Range>(); !unplaced.empty()) {
    std::vector<NodePosition> positions;
    for (const auto& [term, range] : placements_) {
      const Origin origin = document_.origin_of(term);
      if (origin.anchor != no_node) positions.push_back({origin.anchor, range});
      if (origin.tree == &file_ && origin.node != origin.anchor) positions.push_back({origin.node, range});
    }
    positions.insert(positions.end(), models_.begin(), models_.end());
    result = locate_comments(unplaced, file_, std::move(positions));
  }
  result.insert(result.end(), writer_.displaced().begin(), writer_.displaced().end());
  return result;
}

std::size_t Printer::open_placement(Word term) {
  placements_.push_back({term, {writer_.here(), writer_.here()}});
  return placements_.size() - 1;
}

void Printer::close_placement(std::size_t index) {
  Range& range = placements_[index].range;
  const std::string_view text = writer_.text();
  range = {std::min(range.begin, writer_.here()), writer_.here()};
  while (range.size() > 0 && is_space(text[range.begin])) ++range.begin;
  while (range.size() > 0 && is_space(text[range.end - 1])) --range.end;
}

Error Printer::misplaced_error(Word term, std::string_view what) const {
  constexpr std::size_t width = 120;
  // If the term has no position in the file, report the innermost enclosing term that has one.
  Word owner = term;
  for (auto each = placements_.rbegin(); each != placements_.rend() && document_.origin_of(owner).anchor == no_node;
       ++each) {
    if (each->range.size() == 0) owner = each->term;
  }
  return Error(error(Code::misplaced, document_.span_of(owner), "the rules put {} {}",
                     shortened_aterm(term, document_.constructors().table(), width), what));
}

}  // namespace pleach::internal::codemod
