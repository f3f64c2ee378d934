#include "codemod/prepare/brackets.hpp"

#include "codemod/prepare/places.hpp"

namespace pleach::internal::codemod {
namespace {

constexpr std::string_view parentheses = "()";

struct ActiveRestriction {
  const Restriction* restriction;
  Word owner;
};

/// The constraints that a node's position puts on it.
struct Surroundings {
  Word parent = empty_list;
  Word grandparent = empty_list;
  Level least = no_level;
  /// The lowest precedence that the operator directly before the node accepts in its operand.
  Level before = no_level;
  Level after = no_level;  // The precedence of the operator directly after the node.
  std::vector<ActiveRestriction> restrictions = {};
  bool is_new = false;    // The node has moved, or is an operand of an operator that has moved.
  bool is_moved = false;  // The node is not where it was written.
  bool is_operand = false;
  /// The code at this site parsed wrongly when it was last printed, so add parentheses to be safe.
  bool wants_extra_parentheses = false;
  /// The parent contains a token from Tree::ambiguous, as in C's `(a) - b`, so its true precedence is unknown.
  bool is_ambiguous = false;

  [[nodiscard]] bool reaches_inside() const {
    return is_new && (before != no_level || after != no_level || !restrictions.empty());
  }
};

/// A node, with the facts that are needed to check its children.
struct Parent {
  Word term;
  KindId id;
  const Kind& kind;
  Origin origin;
  std::vector<Part> parts;
  std::string_view op;
  const Operator* row;
  NodeId source;  // The node that `term` is printed from, or no_node if there is none or the operator changed.
};

class Bracketer {
 public:
  Bracketer(ResultWalker& walker, const std::function<bool(NodeId)>& wants_extra_parentheses)
      : walker_(walker),
        document_(walker.document()),
        language_(document_.language()),
        places_(places_of(language_)),
        wants_extra_parentheses_(wants_extra_parentheses) {}

  Bracketed run(Word term) && {
    const Word result = visit_each(term, [&](Word each) { return visit(each, {}); });
    return {result, std::move(brackets_)};
  }

 private:
  /// Applies `change` to each element that ResultWalker::flatten would find in `value`, in the same order, and returns
  /// the rebuilt value.
  template <typename Change>
  Word visit_each(Word value, const Change& change) {
    walker_.check_limits();
    const bool is_expression_statement =
        document_.is(value, KindRow::is_expression_statement) && !walker_.is_untouched(value);
    if (is_list(value) || detail::has_symbol(value, document_.constructors().some) ||
        (is_expression_statement && walker_.flattened(value) != std::vector{value})) {
      return walker_.map_children(value, [&](Word each) { return visit_each(each, change); });
    }
    return unboxed(value) == document_.constructors().none ? value : change(value);
  }

  Word visit(Word term, Surroundings around) {
    const std::optional<KindId> id = document_.constructors().kind_of(term);
    const bool is_untouched = walker_.is_untouched(term);
    if (!id || (is_untouched && !around.is_new)) return term;
    const Parent node = describe(term, *id);
    std::string_view brackets = around.is_new ? brackets_for(node, around) : "";
    // If this code parsed wrongly when it was last printed, `a < b` and a later `>` may have been taken for type
    // arguments.
    if (around.wants_extra_parentheses && node.row != nullptr && node.op == "<") brackets = parentheses;
    if (!brackets.empty())
      around = {.parent = around.parent, .wants_extra_parentheses = around.wants_extra_parentheses};
    if (!node.parts.empty() && (!is_untouched || around.reaches_inside() || node.kind.name == "await_expression")) {
      std::size_t index = 0;
      term = walker_.map_children(term, [&](Word value) {
        return visit_each(value, [&](Word child) {
          const std::size_t own = index++;
          return as_string(child) ? child : visit(child, surroundings_of(own, node, around));
        });
      });
    }
    if (!brackets.empty()) brackets_.emplace(term = walker_.copy(term), brackets);
    return term;
  }

  Parent describe(Word term, KindId id) {
    Parent node{term, id, language_[id], document_.origin_of(term), walker_.parts_of(term)};
    node.op = ResultWalker::operator_token_of(node.parts);
    node.row = ResultWalker::operator_of(node.kind, node.parts);
    node.source = source_of(term, node.origin);
    return node;
  }

  /// Like ResultWalker::source_node, but returns no_node if the term now has another operator, which may have another
  /// precedence.
  NodeId source_of(Word term, const Origin& origin) {
    const NodeId source = walker_.source_node(term, origin);
    if (source == no_node || origin.tree->kind(source).operators.empty() || walker_.is_untouched(term)) return source;
    const std::vector<Part> parts = walker_.parts_of(term);
    for (const NodeId child : origin.tree->children(source)) {
      if ((*origin.tree)[child].slot == no_slot || origin.tree->token(child).empty()) continue;
      return origin.tree->spelling(child) == ResultWalker::operator_token_of(parts) ? source : no_node;
    }
    return ResultWalker::operator_token_of(parts).empty() ? source : no_node;
  }

  [[nodiscard]] bool is_ambiguous(const Parent& node) const {
    if (node.row == nullptr || node.origin.tree != &document_.tree() || node.source == no_node) return false;
    const Tree& file = document_.tree();
    const auto next = std::ranges::lower_bound(file.ambiguous, file[node.source].begin);
    return node.row->right != no_level && next != file.ambiguous.end() && *next < file[node.source].end;
  }

  std::string_view brackets_for(const Parent& node, const Surroundings& around) {
    bool is_exempt = false;
    for (const auto& [restriction, owner] : around.restrictions) {
      if (restriction->concerns(node.id, node.kind, node.op) &&
          (restriction->condition == nullptr ||
           restriction->condition({node.term, around.parent, around.grandparent, owner}, walker_))) {
        if (!restriction->brackets.empty()) return restriction->brackets;
        is_exempt = true;
      }
    }
    const bool is_new_operand = around.is_moved && around.is_operand;
    if (node.id == language_.spliced) return is_new_operand && around.wants_extra_parentheses ? parentheses : "";
    if (node.id == language_.tokens)
      return is_new_operand && !is_self_delimiting(as_string(slots_in(node.term)[0]).value_or("")) ? parentheses : "";
    if (!node.kind.is(KindRow::is_expression)) return {};
    // In C++, an expression that could also be a declaration or a type, such as `T(a);`, is read as one.
    const bool may_be_type = std::ranges::count(language_.table().may_be_type_in, walker_.name(around.parent)) > 0;
    if ((is_new_operand || (around.is_moved && may_be_type)) && around.wants_extra_parentheses &&
        !node.kind.is(KindRow::is_leaf) && node.kind.name != "field_expression")
      return parentheses;
    if (node.row == nullptr) return {};
    const Operator& row = *node.row;
    const bool is_too_loose = around.is_moved && !is_exempt && row.level < around.least;
    const bool takes_next_operator = row.right != no_level && around.after != no_level && row.right <= around.after;
    const bool loses_first_operand = row.left != no_level && row.level < around.before;
    const bool may_be_misgrouped =
        is_new_operand && row.right != no_level && (around.is_ambiguous || is_ambiguous(node));
    return is_too_loose || takes_next_operator || loses_first_operand || may_be_misgrouped ? parentheses : "";
  }

  bool is_where_it_was_written(const Part& part, const Parent& parent, bool is_left, bool is_right) {
    if (parent.source == no_node) return false;
    const Origin origin = document_.origin_of(part.term);
    if (origin.tree != parent.origin.tree || origin.instance != parent.origin.instance) return false;
    const NodeId source = source_of(part.term, origin);
    if (source == no_node || source == 0) return false;
    const Tree& tree = *origin.tree;
    if (tree[source].parent != parent.source || tree[source].slot != part.slot) return false;
    return parent.row == nullptr ||
           ((parent.row->left == no_level || is_left == (source == parent.source + 1)) &&
            (parent.row->right == no_level || is_right == (tree[source].next == tree[parent.source].next)));
  }

  Surroundings surroundings_of(std::size_t index, const Parent& parent, const Surroundings& outer) {
    const Part& part = parent.parts[index];
    Position position{part.slot, index == 0, index + 1 == parent.parts.size(), parent.op};
    const bool is_left = position.is_first && parent.row != nullptr && parent.row->left != no_level;
    const bool is_right = position.is_last && parent.row != nullptr && parent.row->right != no_level;
    Surroundings around{parent.term, outer.parent};
    around.is_moved = !is_where_it_was_written(part, parent, is_left, is_right);
    around.is_operand = is_left || is_right;
    const bool is_inner_operand =
        parent.row != nullptr && parent.row->left != no_level && parent.row->right != no_level;
    for (const ActiveRestriction& each : outer.restrictions) {
      const Reach reach = each.restriction->reach;
      const bool passes = std::ranges::count(each.restriction->through, parent.id) > 0;
      if ((reach == Reach::first && is_left) || (reach == Reach::last && (is_right || (passes && position.is_last))) ||
          (reach == Reach::open && (around.is_operand || is_inner_operand || passes))) {
        around.restrictions.push_back(each);
      }
    }
    around.is_new = around.is_moved || (outer.is_new && (around.is_operand || !around.restrictions.empty()));
    if (!around.is_new && walker_.is_untouched(part.term)) return around;

    const NodeId anchor = document_.origin_of(part.term).anchor;
    around.wants_extra_parentheses = (outer.wants_extra_parentheses && parent.origin.tree != &document_.tree()) ||
                                     (anchor != no_node && wants_extra_parentheses_(anchor));
    around.is_ambiguous = is_ambiguous(parent);
    if (is_left) around = with_neighbours(std::move(around), parent.row->left, outer.before, parent.row->level);
    if (is_right) around = with_neighbours(std::move(around), parent.row->right, parent.row->right, outer.after);
    add_place(around, index, parent, position);
    return around;
  }

  static Surroundings with_neighbours(Surroundings around, Level least, Level before, Level after) {
    around.least = least;
    around.before = before;
    around.after = after;
    return around;
  }

  void add_place(Surroundings& around, std::size_t index, const Parent& parent, Position position) {
    const auto shares_slot = [&](std::size_t other) {
      return other < parent.parts.size() && parent.parts[other].slot == position.slot;
    };
    // Allow for what the printer will add: a statement around a bare expression, and braces around a body of several
    // statements.
    const bool is_statement = is_bare_expression(parent.parts[index], parent.kind);
    const bool is_braced = !parent.kind.slots[static_cast<std::size_t>(position.slot)].has(SlotRow::repeats) &&
                           (shares_slot(index - 1) || shares_slot(index + 1)) &&
                           document_.is(parent.parts[index].term, KindRow::is_statement);
    if (is_braced) return around.restrictions.clear();
    for (const Place& place : places_.in(is_statement ? language_.expression_statement : parent.id)) {
      if (!place.holds(position)) continue;
      if (place.restriction != nullptr) {
        around.restrictions.push_back({place.restriction, parent.term});
      } else if (around.least == no_level) {
        around.least = place.level;
      }
    }
    if (around.least == no_level) around.least = language_.table().element_level;
  }

  [[nodiscard]] bool is_bare_expression(const Part& part, const Kind& parent) const {
    return parent.slots[static_cast<std::size_t>(part.slot)].has(SlotRow::holds_statements) &&
           document_.is(part.term, KindRow::is_expression) &&
           language_.admits(parent, part.slot, language_.expression_statement) &&
           !language_.admits(parent, part.slot, *document_.constructors().kind_of(part.term));
  }

  ResultWalker& walker_;
  const Document& document_;
  const Language& language_;
  const Places& places_;
  const std::function<bool(NodeId)>& wants_extra_parentheses_;
  std::unordered_map<Word, std::string_view> brackets_;
};

}  // namespace

Bracketed add_brackets(Word term, ResultWalker& walker, const std::function<bool(NodeId)>& wants_extra_parentheses) {
  return Bracketer(walker, wants_extra_parentheses).run(term);
}

}  // namespace pleach::internal::codemod
