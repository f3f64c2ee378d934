// Queries on a parsed quotation, and on the lists of a tree.
#include "codemod/quote/quotation.hpp"

#include <algorithm>

namespace pleach::internal::codemod {
namespace {

bool has_two_sequences(const Reading& reading, const Piece& piece) {
  return std::ranges::count_if(piece.parts, [&](const Piece& part) { return reading.is_sequence(part); }) > 1 ||
         std::ranges::any_of(piece.parts, [&](const Piece& part) { return has_two_sequences(reading, part); });
}

void add_literals(const Reading& reading, const Piece& piece, std::vector<std::string>& literals) {
  const Tree& tree = reading.tree;
  // A macro's body is matched without regard to white space, so its text need not occur in the file as written.
  if (piece.type == Piece::Type::leaf && tree.kind(piece.node).is(KindRow::is_macro)) return;
  if (piece.type == Piece::Type::string) add_words(piece.text, literals);
  if (piece.type == Piece::Type::node) {
    for (const NodeId child : tree.children(piece.node)) {
      const std::string_view token = tree.token(child);
      const bool is_keyword = !token.empty() && std::ranges::all_of(token, is_word_character);
      if (is_keyword && (tree.kind(piece.node).token_flags[tree[child].kind] & TokenRow::is_mandatory) != 0) {
        literals.emplace_back(token);
      }
    }
  }
  for (const Piece& part : piece.parts) add_literals(reading, part, literals);
}

char closer_of(std::string_view opener) {
  const std::size_t index = opener.size() == 1 ? std::string_view("([{<").find(opener[0]) : std::string_view::npos;
  return index == std::string_view::npos ? '\0' : ")]}>"[index];
}

bool are_a_pair(const Tree& tree, NodeId open, NodeId close) {
  if (open == no_node || close == no_node) return false;
  if (tree.kind(tree[close].parent).is(KindRow::is_tag)) return tree.sibling_after(close) == no_node;
  const char closer = closer_of(tree.token(open));
  return closer != '\0' && tree.token(close) == std::string_view(&closer, 1) && tree[open].slot == no_slot;
}

/// Returns the names of the variables that occur within a range.
std::vector<std::string_view> names_within(const Quotation& quotation, const Reading& reading, Range range) {
  std::vector<std::string_view> names;
  for (const Hole& hole : reading.holes) {
    if (hole.variable != no_index && range.contains(hole.range))
      names.emplace_back(quotation.variables[hole.variable].name);
  }
  return names;
}

/// The properties of one list in a quotation that pair_groups compares.
struct GroupFacts {
  GroupFacts(const Quotation& quotation, const Reading& reading, const Group& group)
      : names(names_within(quotation, reading, group.inside)),
        is_multiline(reading.tree.is_multiline(group.inside)),
        has_comments(!reading.tree.comments_in(group.inside).empty()) {
    const Tree& tree = reading.tree;
    const SlotRow slot = tree.kind(group.owner).slots[static_cast<std::size_t>(group.slot)];
    holds_statements = slot.has(SlotRow::holds_statements);
    form = slot.flags & (SlotRow::holds_statements | SlotRow::has_commas);
    bracket = group.inside == tree[group.owner] ? ':' : tree.text[group.inside.end];
    for (const Group& other : reading.groups) depth += other.inside.contains(group.inside) ? 1U : 0U;
    // A list with comments in the quotation should keep the quotation's layout. In a list of statements, only a comment
    // next to a variable counts, since a quoted statement carries its comments into any layout.
    has_comments &= !holds_statements;
    for (const NodeId element : tree.parts(group.owner, group.slot)) {
      ++elements;
      const Hole* hole = reading.hole_at(element);
      if (hole != nullptr) {
        const NodeId before = tree.sibling_before(element);
        const NodeId after = tree.sibling_after(element);
        has_comments |= !tree.comments_in({before != no_node ? tree[before].end : tree[tree[group.owner].parent].begin,
                                           after != no_node ? tree[after].begin : group.inside.end})
                             .empty();
      }
      if (hole == nullptr || hole->variable == no_index) continue;
      direct.emplace_back(quotation.variables[hole->variable].name);
      if (hole->is_sequence) sequences.push_back(direct.back());
    }
  }

  std::vector<std::string_view> names;
  std::vector<std::string_view> direct;  // The variables that are whole elements of the list.
  std::vector<std::string_view> sequences;
  bool is_multiline;
  bool has_comments;
  bool holds_statements = false;
  unsigned form = 0;
  char bracket = 0;
  std::size_t depth = 0;
  std::size_t elements = 0;
};

/// Returns the distinct `names` that are also in `others`, in the order of `names`.
std::vector<std::string_view> shared(const std::vector<std::string_view>& names,
                                     const std::vector<std::string_view>& others) {
  std::vector<std::string_view> result;
  for (const std::string_view name : names) {
    if (std::ranges::count(others, name) > 0 && std::ranges::count(result, name) == 0) result.push_back(name);
  }
  return result;
}

}  // namespace

void add_words(std::string_view text, std::vector<std::string>& words) {
  while (!text.empty()) {
    const std::size_t size = std::min(text.find_first_of(" \t\r\n,"), text.size());
    if (size > 0) words.emplace_back(text.substr(0, size));
    text.remove_prefix(std::min(size + 1, text.size()));
  }
}

const Hole* Reading::hole_at(NodeId node) const {
  const auto found = std::ranges::find(holes, node, &Hole::node);
  return found == holes.end() ? nullptr : &*found;
}

bool Quotation::can_backtrack() const { return has_two_sequences(reading(), reading().piece); }

bool Quotation::is_window() const {
  const Piece& piece = reading().piece;
  return piece.type == Piece::Type::list && !piece.parts.empty() &&
         !(reading().is_sequence(piece.parts.front()) && reading().is_sequence(piece.parts.back()));
}

std::vector<std::string> Quotation::literals() const {
  std::vector<std::string> found;
  add_literals(reading(), reading().piece, found);
  for (const std::unique_ptr<Reading>& lookalike : std::span(readings).subspan(1)) {
    std::vector<std::string> others;
    add_literals(*lookalike, lookalike->piece, others);
    std::erase_if(found, [&](const std::string& each) { return std::ranges::count(others, each) == 0; });
  }
  return found;
}

std::vector<LayoutSource> pair_groups(const Quotation& left, const Quotation& right, const Reading& reading) {
  const std::vector<std::string_view> matched = names_within(left, left.reading(), left.reading().range);
  const std::vector<std::string_view> built = names_within(right, reading, reading.range);
  std::vector<GroupFacts> sources;
  for (const Group& group : left.reading().groups) sources.emplace_back(left, left.reading(), group);

  struct Candidate {
    std::array<std::size_t, 3> score;
    std::size_t target;
    LayoutSource layout_source;
  };
  std::vector<Candidate> candidates;
  for (std::size_t target = 0; target < reading.groups.size(); ++target) {
    const GroupFacts to(right, reading, reading.groups[target]);
    for (std::uint32_t source = 0; source < sources.size(); ++source) {
      const GroupFacts& from = sources[source];
      if (from.form != to.form || (from.bracket == ':') != (to.bracket == ':')) continue;
      const std::vector<std::string_view> common = shared(from.names, to.names);
      // Ignore variables that only one side has: those that the rule drops, or binds in its condition.
      const bool has_same_captures = shared(from.names, built) == shared(to.names, matched);
      if (common.empty() && !(from.bracket == to.bracket && has_same_captures && from.depth == to.depth &&
                              (from.elements == to.elements)))
        continue;
      const bool shares_sequence = !shared(from.sequences, to.sequences).empty();
      const bool is_alike = (has_same_captures || (shares_sequence && common == shared(to.names, from.names))) &&
                            from.bracket == to.bracket && !to.has_comments;
      const std::size_t direct = shared(from.direct, to.direct).size();
      const std::size_t closeness = direct > 1 || shares_sequence ? 1 + direct : from.depth == to.depth ? 1 : 0;
      candidates.push_back({{is_alike ? 1U : 0U, closeness, common.size()},
                            target,
                            {source, !is_alike, to.is_multiline && !from.is_multiline}});
    }
  }
  std::vector<LayoutSource> layout_sources(reading.groups.size());
  while (!candidates.empty()) {
    const Candidate best = *std::ranges::max_element(candidates, {}, &Candidate::score);
    layout_sources[best.target] = best.layout_source;
    std::erase_if(candidates, [&](const Candidate& other) {
      return other.target == best.target || other.layout_source.group == best.layout_source.group;
    });
  }
  return layout_sources;
}

NodeId separator_after(const Tree& tree, NodeId element) {
  const NodeId next = tree.sibling_after(element);
  const std::string_view token = tree.token(next);
  if ((token != "," && token != ";") || tree[next].slot != no_slot) return no_node;
  const SlotRow slot = tree.slot_of(element);
  if (!slot.has(SlotRow::repeats)) return no_node;
  const NodeId following = tree.sibling_after(next);
  const bool is_in_list =
      following != no_node && (tree[following].slot == tree[element].slot || tree.token(following) == "}");
  return token == "," || is_in_list || tree.kind(tree[element].parent).is(KindRow::is_block) ? next : no_node;
}

std::optional<std::pair<NodeId, NodeId>> brackets_of(const Tree& tree, NodeId owner, int slot) {
  const Kind& kind = tree.kind(owner);
  // For the children of a JSX element, the opening and closing tags count as the brackets.
  if (owner + 1 < tree[owner].next && tree.kind(owner + 1).is(KindRow::is_tag) && kind.slots.size() == 3 && slot == 1) {
    const NodeId closing_tag = tree.child_towards(owner, tree[owner].next - 1);
    if (tree[owner + 1].slot == 0 && tree[closing_tag].slot == 2 && kind.slots[1].has(SlotRow::repeats))
      return std::pair(owner + 1, closing_tag);
  }
  NodeId open = no_node;
  NodeId last = no_node;
  NodeId previous = no_node;
  std::optional<std::pair<NodeId, NodeId>> empty;
  for (const NodeId child : tree.children(owner)) {
    if (tree[child].slot > slot) break;
    if (tree[child].slot == slot) {
      if (std::exchange(last, child) == no_node) open = previous;
    } else if (tree[child].slot != no_slot) {
      empty.reset();
    } else if (are_a_pair(tree, previous, child)) {
      const FieldId field = tree[child].field;
      const SlotRow row = kind.slots[static_cast<std::size_t>(slot)];
      // Empty brackets for which the grammar names no field belong to the node's last list, and not to an earlier list
      // of attributes or modifiers.
      const bool is_last = std::ranges::none_of(kind.slots.subspan(static_cast<std::size_t>(slot) + 1),
                                                [](SlotRow each) { return each.has(SlotRow::repeats); });
      if (field != 0 ? kind.slot_of_field[field] == slot : row.has(SlotRow::repeats) && is_last)
        empty = {previous, child};
    }
    previous = child;
  }
  if (last == no_node) return empty;
  const NodeId separator = separator_after(tree, last);
  const NodeId close = tree.sibling_after(separator != no_node ? separator : last);
  return are_a_pair(tree, open, close) ? std::optional(std::pair(open, close)) : std::nullopt;
}

std::vector<Range> macro_arguments(std::string_view body) {
  std::vector<Range> arguments;
  const auto size = static_cast<Offset>(body.size());
  const auto add = [&](Range range) {
    while (range.size() > 0 && is_space(body[range.begin])) ++range.begin;
    while (range.size() > 0 && is_space(body[range.end - 1])) --range.end;
    if (range.size() > 0) arguments.push_back(range);
  };
  Offset start = 1;
  int depth = 0;
  for (Offset at = 1; at + 1 < size; ++at) {
    const std::string_view rest = body.substr(at);
    const auto skip_past = [&](std::string_view end, std::size_t from) {
      at += static_cast<Offset>(std::min(rest.find(end, from), rest.size() - end.size()) + end.size() - 1);
    };
    const std::size_t hashes = rest[0] == 'r' ? std::min(rest.find_first_not_of('#', 1), rest.size() - 1) : 0;
    if (hashes > 0 && rest[hashes] == '"') {
      skip_past('"' + std::string(hashes - 1, '#'), hashes + 1);
    } else if (rest[0] == '"') {
      for (++at; at + 1 < size && body[at] != '"'; ++at) at += body[at] == '\\' ? 1U : 0U;
    } else if (rest.starts_with("'\\") || (rest.size() > 2 && rest[0] == '\'' && rest[2] == '\'')) {
      skip_past("'", rest[1] == '\\' ? 3 : 2);
    } else if (rest.starts_with("//") || rest.starts_with("/*")) {
      skip_past(rest[1] == '/' ? "\n" : "*/", 2);
    } else if (rest[0] == ',' && depth == 0) {
      add({std::exchange(start, at + 1), at});
    } else {
      depth += static_cast<int>(std::ranges::count("([{", rest[0]) - std::ranges::count(")]}", rest[0]));
    }
  }
  if (start < size) add({start, size - 1});
  return arguments;
}

}  // namespace pleach::internal::codemod
