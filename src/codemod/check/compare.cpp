#include "codemod/check/compare.hpp"

namespace pleach::internal::codemod {
namespace {

bool differ_only_in_space(std::string_view one, std::string_view other) {
  const auto without_space = [](std::string_view text) {
    std::string result(text);
    std::erase_if(result, is_space);
    return result;
  };
  return one == other || without_space(one) == without_space(other);
}

/// Returns the text that JSX would display for `markup`, in which `<` stands for each child that is not text. White
/// space with a line break counts as one space between words, and as nothing next to such a child.
std::string rendered(std::string_view markup) {
  std::string text;
  for (std::size_t at = 0; at < markup.size();) {
    const std::size_t end = std::min(markup.find_first_not_of(" \t\r\n", at), markup.size());
    const std::string_view piece = markup.substr(at, std::max<std::size_t>(end - at, 1));
    at += piece.size();
    if (piece.find_first_of("\r\n") == std::string_view::npos) {
      text += piece;
    } else if (!text.ends_with('<') && !markup.substr(at).starts_with('<')) {
      text += ' ';
    }
  }
  return text;
}

class Comparer {
 public:
  Comparer(const Bracketed& result, const Draft& draft, const Tree& tree, ResultWalker& walker,
           std::vector<Fault>& faults)
      : result_(result),
        draft_(draft),
        tree_(tree),
        walker_(walker),
        document_(walker.document()),
        file_(document_.tree()),
        language_(document_.language()),
        faults_(faults) {}

  void run() {
    if (is_list(result_.term)) return compare_lists(elements_of(result_.term), parts_of(0), false, file_[0]);
    compare_nodes(result_.term, 0, file_[0]);
  }

 private:
  using Ids = std::vector<NodeId>;

  void fail(Range place, std::string cause) { faults_.push_back({place, std::move(cause), Fault::Stage::reading}); }

  [[nodiscard]] Ids parts_of(NodeId node) const {
    Ids parts;
    for (const NodeId child : tree_.children(node)) {
      if (tree_[child].slot != no_slot) parts.push_back(child);
    }
    return parts;
  }

  std::vector<Part> elements_of(Word value) {
    std::vector<Part> parts;
    for (const Word each : walker_.flattened(value)) parts.push_back({no_slot, each});
    return parts;
  }

  /// Returns the ranges at which a term was printed.
  std::vector<Range> placements_of(Word term) {
    if (placements_.empty()) {
      for (const Placement& each : draft_.placements) placements_.emplace(each.term, each.range);
    }
    std::vector<Range> ranges;
    for (auto [each, end] = placements_.equal_range(term); each != end; ++each) ranges.push_back(each->second);
    return ranges;
  }

  [[nodiscard]] std::optional<std::string> text_of_leaf(Word term) const {
    return plain_text(document_.is(term, KindRow::is_leaf) ? slots_in(term)[0] : term);
  }

  /// Whether the term is unparsed text that a rule has inserted, which may parse as any number of nodes.
  bool is_free_text(Word term) {
    const std::optional<KindId> kind = document_.constructors().kind_of(term);
    if (!kind) return is_decorated(term);
    if (!language_[*kind].is(KindRow::is_expression_statement) || walker_.is_untouched(term))
      return kind == language_.spliced || kind == language_.tokens;
    return std::ranges::any_of(walker_.parts_of(term), [&](const Part& part) { return is_free_text(part.term); });
  }

  void compare_nodes(Word term, NodeId node, Range place) {
    walker_.check_limits();
    const std::optional<KindId> kind = document_.constructors().kind_of(term);
    if (walker_.is_untouched(term) && kind == tree_[node].kind &&
        file_.text_of(file_[document_.origin_of(term).node]) == tree_.text_of(tree_[node])) {
      return;
    }
    place = walker_.narrowed(place, term);
    if (tree_.is_unread(node) && (kind == tree_[node].kind || tree_.kind(node).is(KindRow::is_expression_statement) ||
                                  document_.is(term, KindRow::is_prefix_wrapper)))
      return;
    if (is_free_text(term)) return;
    const std::optional<std::string> text = text_of_leaf(term);
    if (text && differ_only_in_space(
                    *text, tree_.token(node).empty() ? tree_.text_of(tree_.range_of_leaf(node)) : tree_.spelling(node)))
      return;

    std::vector<Part> parts = walker_.parts_of(term);
    Ids children = parts_of(node);
    const Kind& read = tree_.kind(node);
    const bool has_other_brackets = result_.brackets.contains(term) && !is_placed_at(term, node);
    if (children.size() == 1 &&
        (read.is(KindRow::is_parentheses) || (has_other_brackets && tree_.token(children[0]).empty()))) {
      if (parts.size() == 1 && document_.is(term, KindRow::is_parentheses) && !has_other_brackets) term = parts[0].term;
      return compare_nodes(term, children[0], place);
    }
    if (!text && kind && (kind == tree_[node].kind || are_alike(language_[*kind], read))) {
      // Java's `int[][]` parses as one node with two dimensions, though it was built as an array of arrays.
      if (read.name == "array_type" && parts.size() == 2 && walker_.name(parts[0].term) == read.name &&
          is_placed_at(term, node))
        return;
      if (read.name == "jsx_element" && !has_same_markup_text(parts, children))
        return fail(place, "the text of a JSX element would change");
      if (read.is(KindRow::is_string) || read.name == "jsx_element") drop_text(parts, children);
      return compare_lists(std::move(parts), std::move(children), kind == tree_[node].kind, place);
    }
    if (children.size() == 1 &&
        (read.is(KindRow::is_expression_statement) || Range(tree_[children[0]]) == tree_[node]) && !is_error(node) &&
        tree_.token(children[0]).empty()) {
      return compare_nodes(term, children[0], place);
    }
    if (kind && parts.size() == 1 && is_only_its_part(language_[*kind], parts[0].term))
      return compare_nodes(parts[0].term, node, place);
    const NodeId replaced = document_.origin_of(term).anchor;
    const bool was_value =
        replaced != no_node && file_.kind(replaced).is(KindRow::is_expression) && read.name == "type_descriptor";
    if (kind && !text && !was_value && may_take_role(language_[*kind], read) && !is_error(node) &&
        is_placed_at(term, node) && keeps_operands(term, tree_[node])) {
      const bool is_same_sort = language_[*kind].is(KindRow::is_fragment) && read.is(KindRow::is_fragment);
      if (is_same_sort) compare_lists(std::move(parts), std::move(children), false, place);
      return;
    }
    fail(place, kind && !read.is(KindRow::is_token) && kind != tree_[node].kind && !is_error(node)
                    ? formatted("{} would be read as {}", in_words(language_[*kind].name), in_words(read.name))
                    : "the new code would be read with different parts from those that the rules built");
  }

  [[nodiscard]] bool is_error(NodeId node) const { return tree_[node].kind == language_.error; }

  bool is_placed_at(Word term, NodeId node) {
    if (!walker_.is_untouched(term)) return std::ranges::count(placements_of(term), Range(tree_[node])) > 0;
    return differ_only_in_space(file_.text_of(file_[document_.origin_of(term).node]), tree_.text_of(tree_[node]));
  }

  /// Whether each operator expression in `term` that is an operand of another, like `b * c` in `a + b * c`, still
  /// parses as one node, of whatever kind. Only text printed within `range` is checked.
  bool keeps_operands(Word term, Range range) {
    walker_.check_limits();
    if (walker_.is_untouched(term)) return true;
    const auto is_node = [&](Range place) {
      NodeId id = range.contains(place) ? tree_.first_at(place.begin) : no_node;
      while (id < tree_.nodes.size() && tree_[id].begin == place.begin && tree_[id].end != place.end) ++id;
      return !range.contains(place) || (id < tree_.nodes.size() && Range(tree_[id]) == place);
    };
    const Kind* kind = document_.kind_of(term);
    const bool is_operator = kind != nullptr && !kind->operators.empty();
    return std::ranges::all_of(walker_.parts_of(term), [&](const Part& part) {
      const Kind* inner = document_.kind_of(part.term);
      const bool matters = is_operator && inner != nullptr && !inner->operators.empty();
      return (!matters || std::ranges::all_of(placements_of(part.term), is_node)) && keeps_operands(part.term, range);
    });
  }

  [[nodiscard]] bool are_alike(const Kind& one, const Kind& other) const {
    return std::ranges::any_of(language_.table().equivalent, [&](const Table::Names& group) {
      return std::ranges::count(group, one.name) > 0 && std::ranges::count(group, other.name) > 0;
    });
  }

  /// Whether a node of kind `kind` has the same text or meaning as `part`, its only child.
  [[nodiscard]] bool is_only_its_part(const Kind& kind, Word part) const {
    // An expression statement is not the same as its expression, which at the end of a Rust block would be the block's
    // value. The exceptions are statements that have no semicolon anyway.
    if (kind.is(KindRow::is_expression_statement))
      return document_.is(part, KindRow::needs_no_semicolon) || language_.is_indented();
    return kind.is(KindRow::is_parentheses) ||
           (!kind.has_mandatory_token && !kind.is(KindRow::needs_lone_comma) && !as_string(part));
  }

  /// Whether it is acceptable that a node built with kind `built` parses as kind `read`, as when an expression is put
  /// where a pattern stands.
  static bool may_take_role(const Kind& built, const Kind& read) {
    if (read.is(KindRow::is_token) || read.name == "tokens" || built.is(KindRow::is_expression_statement)) return false;
    if (built.is(KindRow::is_fragment) && !built.name.ends_with("declarator"))
      return !read.is(KindRow::is_expression | KindRow::is_statement) && read.name != "assignment";
    if (built.is(KindRow::is_fragment)) return read.is(KindRow::is_fragment);
    if (!built.is(KindRow::is_expression)) return true;
    // The kinds of some types are flagged as expressions only so that they can get parentheses. A type may parse as a
    // true expression, and the reverse.
    const bool is_type = built.name.ends_with("_type") != read.name.ends_with("_type");
    return is_type || !read.is(KindRow::is_expression | KindRow::is_statement | KindRow::is_block);
  }

  bool has_same_markup_text(std::span<const Part> parts, std::span<const NodeId> children) {
    std::string built;
    std::string read;
    for (const Part& part : parts) {
      if (is_free_text(part.term)) return true;
      built += walker_.name(part.term) == "jsx_text" ? text_of_leaf(part.term).value_or("") : "<";
    }
    for (const NodeId child : children) read += tree_.name(child) == "jsx_text" ? tree_.text_of(tree_[child]) : "<";
    return rendered(built) == rendered(read);
  }

  /// Removes the text pieces of a string or a JSX element from both lists, since adjacent pieces parse as one.
  void drop_text(std::vector<Part>& parts, Ids& children) const {
    std::erase_if(parts, [&](const Part& part) {
      return text_of_leaf(part.term) && !document_.is(part.term, KindRow::is_expression);
    });
    std::erase_if(children, [&](NodeId child) {
      return tree_.kind(child).is(KindRow::is_leaf | KindRow::is_token) &&
             !tree_.kind(child).is(KindRow::is_expression);
    });
  }

  void compare_lists(std::vector<Part> parts, Ids children, bool has_same_slots, Range place) {
    if (parts.size() != children.size()) {
      if (std::ranges::any_of(parts, [&](const Part& part) { return is_free_text(part.term); })) return;
      std::erase_if(parts, [&](const Part& part) { return has_no_text(part.term); });
    }
    if (parts.size() != children.size() && !children.empty() &&
        tree_.kind(tree_[children[0]].parent).is(KindRow::is_block)) {
      std::erase_if(parts, [&](const Part& part) { return walker_.name(part.term) == "empty_statement"; });
      std::erase_if(children, [&](NodeId child) { return tree_.name(child) == "empty_statement"; });
    }
    if (parts.empty() && children.size() == 1 && tree_.text_of(tree_[children[0]]) == language_.table().empty_block)
      return;
    const bool can_realign = parts.size() == children.size();
    const std::size_t known_faults = faults_.size();
    std::span<const Part> rest = parts;
    for (const NodeId child : children) {
      const Node& node = tree_[child];
      if (has_same_slots && tree_.kind(child).is(KindRow::is_block) && !tree_.kind(node.parent).is(KindRow::is_block)) {
        const auto end = std::ranges::find_if(rest, [&](const Part& part) { return part.slot != node.slot; });
        if (is_added_block({rest.begin(), end}, child)) {
          compare_lists({rest.begin(), end}, parts_of(child), false, place);
          rest = {end, rest.end()};
          continue;
        }
      }
      if (rest.empty()) return fail(place, "the new code would be read with more parts than the rules built");
      if (has_same_slots && rest[0].slot != node.slot &&
          !(takes_unnamed(child, rest[0].slot) && takes_unnamed(child, node.slot)))
        return fail(place, "the new code would be read with its parts in other places");
      compare_nodes(rest[0].term, child, place);
      if (faults_.size() > known_faults && !can_realign) {
        // The rest of the two lists no longer lines up, so stop. The cause may be a neighbour, or a node that was
        // deleted next to this one.
        return widen_to_neighbours(faults_.back().range, parts, static_cast<std::size_t>(rest.data() - parts.data()),
                                   place);
      }
      rest = rest.subspan(1);
    }
    if (!rest.empty()) fail(place, "the new code would be read with fewer parts than the rules built");
  }

  void widen_to_neighbours(Range& range, std::span<const Part> parts, std::size_t index, Range place) const {
    range.begin = std::min(range.begin, index > 0 ? walker_.narrowed(place, parts[index - 1].term).begin : place.begin);
    range.end =
        std::max(range.end, index + 1 < parts.size() ? walker_.narrowed(place, parts[index + 1].term).end : place.end);
  }

  [[nodiscard]] bool takes_unnamed(NodeId child, int slot) const {
    return tree_.kind(tree_[child].parent).slots[static_cast<std::size_t>(slot)].has(SlotRow::takes_unnamed);
  }

  bool has_no_text(Word term) {
    if (walker_.is_untouched(term) || walker_.name(term) == "elision") return false;
    return text_of_leaf(term) == "" ||
           std::ranges::any_of(placements_of(term), [](Range each) { return each.size() == 0; });
  }

  /// Whether `node` is a block that the printer added around a body that is not exactly one statement.
  bool is_added_block(std::span<const Part> body, NodeId node) {
    if (body.empty()) return true;
    if (tree_.slot_of(node).has(SlotRow::repeats) && !language_.is_indented()) return false;
    return body.size() > 1 ? !tree_.slot_of(node).has(SlotRow::repeats)
                           : !document_.is(body[0].term, KindRow::is_block) && !is_free_text(body[0].term);
  }

  const Bracketed& result_;
  const Draft& draft_;
  const Tree& tree_;
  ResultWalker& walker_;
  const Document& document_;
  const Tree& file_;
  const Language& language_;
  std::vector<Fault>& faults_;
  std::unordered_multimap<Word, Range> placements_;  // Where each term was printed. Built on first use.
};

}  // namespace

void compare(const Bracketed& result, const Draft& draft, const Tree& tree, ResultWalker& walker,
             std::vector<Fault>& faults) {
  Comparer(result, draft, tree, walker, faults).run();
}

}  // namespace pleach::internal::codemod
