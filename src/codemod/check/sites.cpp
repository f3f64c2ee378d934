#include "codemod/check/sites.hpp"

#include <map>
#include <unordered_map>

#include "codemod/quote/same_code.hpp"

namespace pleach::internal::codemod {
namespace {

/// The nodes of the file, from `begin` up to `end`, that can be sites within the term being visited.
struct Scope {
  NodeId begin = 0;
  NodeId end = 0;
  const Replaced* site = nullptr;  // The innermost site around the term.

  [[nodiscard]] bool holds(NodeId node) const { return begin <= node && node < end; }
};

class SiteFinder {
 public:
  SiteFinder(ResultWalker& walker, const SiteTest& wants, const SiteTest& applies)
      : walker_(walker), document_(walker.document()), file_(document_.tree()), wants_(wants), applies_(applies) {}

  Word visit(Word term, Scope scope) {
    walker_.check_limits();
    if (walker_.is_untouched(term)) return term;
    const Origin origin = document_.origin_of(term);
    if (const Replaced* replaced = origin.replaced;
        replaced != nullptr && is_new_site(*replaced, scope) && !is_restored(origin)) {
      if (!replaced->loss.empty()) document_.note_refusal(replaced->first, replaced->loss);
      const Site site = site_of(replaced->first, replaced->last, term);
      if (replaced->loss.empty() && wants_ && !wants_(site))
        return visit(with_captured_changes(*replaced, term), scope);
      if (!replaced->loss.empty() || !applies_(site)) return visit(replaced->term, scope);
      scope = scope_within(*replaced);
    }
    if (origin.tree != &file_ || origin.is_rebuilt) return visit_children(term, scope);
    // A replacement may contain the very node that it replaces, as in `$x -> w($x)`, and that node may contain sites.
    const bool is_redex = scope.site != nullptr && origin.node == scope.site->first && origin.node + 1 == scope.begin;
    if (!scope.holds(origin.node) && !is_redex)
      return walker_.source_node(term, origin) == no_node ? visit_children(term, scope) : term;

    const NodeId node = origin.node;
    scope = {node + 1, file_[node].next, scope.site};
    if (walker_.source_node(term, origin) == no_node || file_.kind(node).is(KindRow::is_leaf)) {
      if (walker_.source_node(term, origin) == node && is_same_code(term, document_.term_of(node), document_))
        return term;
      return is_taken(site_of(node, node, term)) ? visit_children(term, scope) : document_.term_of(node);
    }
    if (const std::optional<Site> site = changed_children(term, node); site && !is_taken(*site))
      term = with_old_children(term, node);
    return visit_children(term, scope);
  }

 private:
  Word visit_children(Word term, Scope scope) {
    return walker_.map_children(term, [&](Word child) { return visit(child, scope); });
  }

  /// Sites inside a site are descendants of its node. If it replaced several adjacent elements, it has no single node,
  /// and those elements can be sites too.
  [[nodiscard]] Scope scope_within(const Replaced& replaced) const {
    return {replaced.first + (is_list(replaced.term) ? 0 : 1), file_[replaced.last].next, &replaced};
  }

  bool is_taken(const Site& site) { return (!wants_ || wants_(site)) && applies_(site); }

  /// Returns the replaced code, with the changes that later rules have made in the parts that `replacement` captured.
  Word with_captured_changes(const Replaced& replaced, Word replacement) {
    const Scope inside = scope_within(replaced);
    std::map<NodeId, Word> changed;
    for (std::vector<Word> waiting = ResultWalker::children_of(replacement); !waiting.empty();) {
      const Word each = waiting.back();
      waiting.pop_back();
      if (walker_.is_untouched(each)) continue;
      if (const auto [first, last] = place_of(each); first == last && inside.holds(first)) {
        changed.emplace(first, each);
      } else {
        std::ranges::copy(ResultWalker::children_of(each), std::back_inserter(waiting));
      }
    }
    return changed.empty() ? replaced.term : grafted(replaced.term, changed);
  }

  Word grafted(Word old, const std::map<NodeId, Word>& changed) {
    walker_.check_limits();
    const NodeId node = place_of(old).first;
    const auto next = changed.lower_bound(node);
    if (node != no_node && (next == changed.end() || next->first >= file_[node].next)) return old;
    if (node != no_node && next->first == node) return next->second;
    return walker_.map_children(old, [&](Word child) { return grafted(child, changed); });
  }

  /// Whether later rules have put the original node back in its own place.
  [[nodiscard]] bool is_restored(const Origin& origin) const {
    return origin.tree == &file_ && !origin.is_rebuilt && origin.node == origin.replaced->first &&
           origin.node == origin.replaced->last;
  }

  /// Whether `replaced` is a separate site inside `scope`. It is not if it replaces the same term as the enclosing site
  /// does, which happens when a rule's condition builds a quotation.
  static bool is_new_site(const Replaced& replaced, Scope scope) {
    return scope.holds(replaced.first) && scope.holds(replaced.last) &&
           (scope.site == nullptr || scope.site->term != replaced.term);
  }

  [[nodiscard]] Site site_of(NodeId first, NodeId last, Word term) const {
    return {{file_[first].begin, file_[last].end}, first, last, document_.is(term, KindRow::is_expression)};
  }

  /// Appends the elements of `value`, which is a whole argument of a node if `is_slot`. A list that a rule has put in
  /// the place of some nodes counts as one element.
  void add_elements(Word value, bool is_slot, std::vector<Word>& elements) {
    walker_.check_limits();
    if (unboxed(value) == document_.constructors().none && is_slot) return;
    const bool has_place =
        document_.origin_of(value).anchor != no_node || document_.origin_of(value).replaced != nullptr;
    if (!detail::has_symbol(value, document_.constructors().some) && (!is_list(value) || has_place))
      return elements.push_back(value);
    for (const Word each : ResultWalker::children_of(value)) add_elements(each, false, elements);
  }

  /// Returns the first and the last node of the file that the element is, or has replaced.
  [[nodiscard]] std::pair<NodeId, NodeId> place_of(Word element) const {
    const Origin origin = document_.origin_of(element);
    if (origin.replaced != nullptr) return {origin.replaced->first, origin.replaced->last};
    const NodeId node = origin.tree == &file_ ? origin.node : no_node;
    return {node, node};
  }

  [[nodiscard]] bool is_token(Word element, NodeId child) const {
    return !file_.token(child).empty() && as_string(element) == file_.spelling(child);
  }

  /// If the children of `term` were inserted, deleted or reordered, compared with those of the file's `node`, returns
  /// the site of that change.
  std::optional<Site> changed_children(Word term, NodeId node) {
    std::optional<Site> site;
    const std::span<const Word> slots = slots_in(term);
    for (std::size_t slot = 0; slot < slots.size(); ++slot) {
      if (slots[slot] == slots_in(document_.term_of(node))[slot]) continue;
      std::vector<Word> all_elements;
      add_elements(slots[slot], true, all_elements);
      const std::vector<NodeId> all_children = file_.parts(node, static_cast<int>(slot));
      std::span<const Word> elements = all_elements;
      std::span<const NodeId> children = all_children;
      for (; !elements.empty() && !children.empty(); elements = elements.subspan(1)) {
        const auto [first, last] =
            is_token(elements[0], children[0]) ? std::pair(children[0], children[0]) : place_of(elements[0]);
        if (first != children[0]) break;
        children = {std::ranges::upper_bound(children, last), children.end()};
      }
      for (; !elements.empty() && !children.empty(); elements = elements.first(elements.size() - 1)) {
        const auto [first, last] = is_token(elements.back(), children.back())
                                       ? std::pair(children.back(), children.back())
                                       : place_of(elements.back());
        if (last != children.back()) break;
        children = {children.begin(), std::ranges::lower_bound(children, first)};
      }
      if (elements.empty() && children.empty()) continue;
      if (site || !file_.kind(node).slots[slot].has(SlotRow::repeats)) return site_of(node, node, term);
      const Offset at = children.data() != all_children.data() ? file_[*(children.data() - 1)].end : file_[node].begin;
      site = children.empty() ? Site{{at, at}, no_node, no_node, false}
                              : site_of(children.front(), children.back(), empty_list);
    }
    return site;
  }

  /// Returns `term` with the original children of the file's `node`. A child that is a site of its own keeps its
  /// replacement.
  Word with_old_children(Word term, NodeId node) {
    std::vector<Word> elements;
    for (const Word slot : slots_in(term)) add_elements(slot, true, elements);
    std::unordered_map<NodeId, Word> by_place;
    for (const Word each : elements) by_place.emplace(place_of(each).first, each);
    NodeId taken_up_to = 0;
    const auto current = [&](Word old) {
      const NodeId child = place_of(old).first;
      if (child < taken_up_to) return empty_list;
      const auto found = by_place.find(child);
      if (child == no_node || found == by_place.end()) return old;
      taken_up_to = place_of(found->second).second + 1;
      return found->second;
    };
    return walker_.with_children(
        term, ResultWalker::children_of(walker_.map_children(document_.term_of(node), [&](Word slot) {
          return document_.kind_of(slot) != nullptr ? current(slot) : walker_.map_children(slot, current);
        })));
  }

  ResultWalker& walker_;
  Document& document_;
  const Tree& file_;
  const SiteTest& wants_;
  const SiteTest& applies_;
};

}  // namespace

Word with_sites(Word term, ResultWalker& walker, const SiteTest& wants, const SiteTest& applies) {
  return SiteFinder(walker, wants, applies).visit(term, {0, walker.document().tree()[0].next});
}

}  // namespace pleach::internal::codemod
