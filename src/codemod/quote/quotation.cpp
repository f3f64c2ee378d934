// Queries on a parsed quotation, and on the lists of a tree.
#include "codemod/quote/quotation.hpp"

#include <algorithm>

#include "codemod/names/chains.hpp"
#include "codemod/quote/omissions.hpp"
#include "codemod/quote/strings.hpp"

namespace pleach::internal::codemod {
namespace {

bool has_two_sequences(const Reading& reading, const Piece& piece) {
  return std::ranges::count_if(piece.parts, [&](const Piece& part) { return reading.is_sequence(part); }) > 1 ||
         std::ranges::any_of(piece.parts, [&](const Piece& part) { return has_two_sequences(reading, part); });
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

const QuotedName* Reading::name_at(NodeId node) const {
  const auto found = std::ranges::find(names, node, &QuotedName::node);
  return found == names.end() ? nullptr : &*found;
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

std::vector<KindId> Quotation::root_kinds() const {
  std::vector<KindId> kinds;
  for (const std::unique_ptr<Reading>& each : readings) {
    const Piece& root = each->piece;
    if (root.type != Piece::Type::node && root.type != Piece::Type::leaf) return {};
    const Language& language = *each->tree.language;
    const Kind& own = each->tree.kind(root.node);
    const bool is_chain = root.name != nullptr && !is_java_call(own);
    for (std::size_t id = 0; id < language.kinds().size(); ++id) {
      const Kind& kind = language.kinds()[id];
      const bool is_alike =
          is_chain ? may_be_reference(kind) || is_member_access(kind, language) ||
                         (language.is_javascript() && kind.name == "call_expression")
                   : !is_exact && ((is_string_literal(own) && may_hold_string(kind)) || is_abstract_form(kind, own));
      if ((&kind == &own || (is_alike && !kind.constructor.empty())) && std::ranges::count(kinds, id) == 0)
        kinds.push_back(static_cast<KindId>(id));
    }
  }
  return kinds;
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

}  // namespace pleach::internal::codemod
