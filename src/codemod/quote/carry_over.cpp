// Puts the parts that a pattern left out into the rule's result.
#include <map>

#include "codemod/quote/omissions.hpp"
#include "codemod/quote/same_code.hpp"
#include "support/format.hpp"

namespace pleach::internal::codemod {
namespace {

class Carrier {
 public:
  Carrier(std::span<const Omission> omissions, Word redex, Document& document)
      : omissions_(omissions), document_(document), heap_(document.heap()) {
    append_elements(redex, redexes_);
    anchor_ = document.origin_of(redex).anchor;
  }

  CarriedOver run(Word result) && {
    survey(result, 0);
    if (!built_.empty() || !captured_.empty() || !is_list(result)) {
      pair_same_kinds();
      for (const Omission& each : omissions_) place(each);
    }
    const Word carried = loss_.empty() ? visit(result, 0) : result;
    return {Term(heap_, detail::retain(loss_.empty() ? carried : result)), std::move(loss_)};
  }

 private:
  using Part = Omission::Part;

  /// A node that the rule has built.
  struct Built {
    Word term;
    std::size_t first_capture;  // Its captures are the range of `captured_` from here up to `end_capture`.
    std::size_t end_capture = 0;
    const Omission* model = nullptr;  // The old node of the same kind that it rebuilds.
    std::vector<std::pair<Part, const Table::Omissible*>> gains = {};
  };

  static constexpr std::size_t max_depth = 200;

  [[nodiscard]] bool is_captured(Word term) const {
    const Origin origin = document_.origin_of(term);
    return origin.tree == &document_.tree() ||
           (origin.anchor != no_node && origin.anchor != anchor_ && document_.kind_of(term) != nullptr);
  }

  [[nodiscard]] static std::vector<Word> subterms(Word term) {
    std::vector<Word> all;
    for (const Word each : Elements(term)) all.push_back(each);
    if (const auto node = is_list(term) ? std::nullopt : as_application(term))
      all.assign(node->arguments.begin(), node->arguments.end());
    return all;
  }

  void survey(Word term, std::size_t depth) {
    if (depth == max_depth) return;
    if (is_captured(term) && !is_list(term)) return captured_.push_back(term);
    const std::size_t index = built_.size();
    const bool is_node = document_.kind_of(term) != nullptr;
    if (is_node) built_.push_back({term, captured_.size()});
    for (const Word each : subterms(term)) survey(each, depth + 1);
    if (is_node) built_[index].end_capture = captured_.size();
  }

  /// Whether the code that `outer` stands for in the file holds that of `inner`.
  [[nodiscard]] bool holds(Word outer, Word inner) const {
    const auto node_of = [&](Word term) {
      const Origin origin = document_.origin_of(term);
      return origin.tree == &document_.tree() ? origin.node : origin.anchor;
    };
    const NodeId from = node_of(outer);
    const NodeId node = node_of(inner);
    return outer == inner || (from != no_node && from <= node && node < document_.tree()[from].next);
  }

  [[nodiscard]] bool is_kept(Word old) const {
    return std::ranges::any_of(captured_, [&](Word each) { return holds(each, old); });
  }

  [[nodiscard]] int slot_of(const Kind& kind, std::string_view field) const {
    return kind.slot_of_field[document_.language().find_field(field)];  // NOLINT(bugprone-signed-char-misuse)
  }

  [[nodiscard]] bool is_redex(Word old) const { return redexes_.size() == 1 && redexes_[0] == old; }

  /// Returns how much of the content of `old` the new node has: captures, and a name that is spelled alike.
  [[nodiscard]] std::size_t shared(Word old, const Built& fresh) const {
    const auto captures = std::span(captured_).subspan(fresh.first_capture, fresh.end_capture - fresh.first_capture);
    const auto count = std::ranges::count_if(captures, [&](Word each) { return holds(old, each); });
    const auto name_of = [&](Word node) {
      const Kind& kind = *document_.kind_of(node);
      const int slot = kind.slots.empty() ? no_slot : slot_of(kind, "name");
      return slot == no_slot ? std::nullopt : std::optional(slots_in(node)[static_cast<std::size_t>(slot)]);
    };
    const bool is_named_alike = name_of(old) && name_of(fresh.term) && document_.is(*name_of(old), KindRow::is_name) &&
                                is_same_code(*name_of(old), *name_of(fresh.term), document_);
    return static_cast<std::size_t>(count) + (is_named_alike ? 1 : 0);
  }

  [[nodiscard]] Built* counterpart_of(Word old) {
    const auto found = std::ranges::find_if(
        built_, [&](const Built& each) { return each.model != nullptr && each.model->node.word() == old; });
    return found != built_.end() ? &*found : nullptr;
  }

  [[nodiscard]] std::vector<Built*> free_nodes_like(Word old) {
    std::vector<Built*> found;
    for (Built& each : built_) {
      const Kind& kind = *document_.kind_of(each.term);
      if (each.model == nullptr && (&kind == document_.kind_of(old) || is_abstract_form(*document_.kind_of(old), kind)))
        found.push_back(&each);
    }
    return found;
  }

  /// Pairs old nodes with new ones of the same kind: first by their content, from the inside out, and then in order, if
  /// as many of each are left.
  void pair_same_kinds() {
    for (auto each = omissions_.rbegin(); each != omissions_.rend(); ++each) {
      const Word old = each->node.word();
      std::vector<Built*> candidates = is_kept(old) ? std::vector<Built*>() : free_nodes_like(old);
      // Of nested nodes with the same share, the inner one has it more directly.
      const auto score = [&](const Built* it) {
        return std::pair(shared(old, *it), it->first_capture - it->end_capture - 1);
      };
      std::ranges::stable_sort(candidates, std::greater(), score);
      if (!candidates.empty() && shared(old, *candidates[0]) > 0 &&
          (candidates.size() == 1 || score(candidates[0]) != score(candidates[1])))
        candidates[0]->model = &*each;
    }
    const auto is_free = [&](const Omission& each) {
      return !is_kept(each.node.word()) && counterpart_of(each.node.word()) == nullptr;
    };
    for (const Omission& each : omissions_) {
      if (!is_free(each)) continue;
      const std::vector<Built*> candidates = free_nodes_like(each.node.word());
      const auto rivals = std::ranges::count_if(omissions_, [&](const Omission& other) {
        return is_free(other) && document_.kind_of(other.node.word()) == document_.kind_of(each.node.word());
      });
      if (rivals == std::ssize(candidates)) candidates[0]->model = &each;
    }
  }

  [[nodiscard]] const Table::Omissible* rule_for(Word old, const Part& part) const {
    const Kind& kind = *document_.kind_of(old);
    return *std::ranges::find_if(kind.omissible, [&](const Table::Omissible* rule) {
      return rule->field.empty() ? modifier_rank(*rule, part_name(part.term, document_)) != no_index
                                 : slot_of(kind, rule->field) == static_cast<int>(part.slot);
    });
  }

  /// Returns the argument of a node of kind `to` that can take `part` of the node `old`, or no_slot.
  [[nodiscard]] int slot_in(const Kind& to, Word old, const Part& part) const {
    const Language& language = document_.language();
    const Table::Omissible* rule = rule_for(old, part);
    if (std::ranges::count(to.omissible, rule) == 0) return no_slot;
    if (!rule->field.empty()) return slot_of(to, rule->field);
    const auto takes_unnamed = [](SlotRow row) { return row.has(SlotRow::takes_unnamed); };
    const bool is_first = std::ranges::none_of(document_.kind_of(old)->slots.first(part.slot), takes_unnamed);
    const std::optional<KindId> kind = document_.constructors().kind_of(part.term);
    std::optional<int> found;
    for (int slot = 0; slot < std::ssize(to.slots) && !(is_first && found); ++slot) {
      const bool admits = kind ? language.admits(to, slot, *kind)
                               : to.token_flags[language.find(part_name(part.term, document_), true)] != 0;
      if (takes_unnamed(to.slots[static_cast<std::size_t>(slot)]) && admits) found = slot;
    }
    return found.value_or(no_slot);
  }

  void place(const Omission& omission) {
    const Word old = omission.node.word();
    if ((omission.parts.empty() && !omission.is_abstract) || is_kept(old)) return;
    if (Built* same = counterpart_of(old)) {
      for (const Part& part : omission.parts) same->gains.emplace_back(part, rule_for(old, part));
      return;
    }
    const bool is_ambiguous = !free_nodes_like(old).empty();
    const bool is_deleted =
        !is_redex(old) && !is_ambiguous && std::ranges::none_of(captured_, [&](Word each) { return holds(old, each); });
    if (document_.is(old, KindRow::is_prefix_wrapper)) return wrap(omission, is_deleted);
    if (omission.is_abstract && !is_deleted) return lose_text("abstract");
    for (const Part& part : is_deleted ? std::span<const Part>() : omission.parts) {
      Built* best = nullptr;
      for (Built& each : built_) {
        const bool is_related = shared(old, each) > 0 || (is_redex(old) && &each == built_.data());
        if (each.model == nullptr && is_related && slot_in(*document_.kind_of(each.term), old, part) != no_slot &&
            (best == nullptr || shared(old, each) > shared(old, *best)))
          best = &each;
      }
      if (best == nullptr || is_ambiguous) return lose(part.term);
      const auto slot = static_cast<std::size_t>(slot_in(*document_.kind_of(best->term), old, part));
      best->gains.emplace_back(Part{slot, part.term}, rule_for(old, part));
    }
  }

  /// Arranges for the decorators or attributes of an old node to go around what its content has become.
  void wrap(const Omission& omission, bool is_deleted) {
    Word content = omission.node.word();
    while (document_.kind_of(content) == document_.kind_of(omission.node.word()))
      content = children_in(content, document_).back();
    const Built* rebuilt = counterpart_of(content);
    const auto kept = std::ranges::find(captured_, content);
    if (rebuilt != nullptr || kept != captured_.end()) {
      wrappers_.emplace(rebuilt != nullptr ? rebuilt->term : *kept, &omission);
    } else if (!is_deleted) {
      lose(omission.parts[0].term);
    }
  }

  void lose(Word part) {
    std::vector<Word> nodes;
    append_elements(detail::has_symbol(part, document_.constructors().some) ? detail::field(part, 0) : part, nodes);
    const Origin origin = document_.origin_of(nodes[0]);
    std::string_view text = part_name(nodes[0], document_);
    if (origin.tree != nullptr && origin.node != no_node) text = origin.tree->text_of((*origin.tree)[origin.node]);
    lose_text(text);
  }

  void lose_text(std::string_view text) {
    if (!loss_.empty()) return;
    loss_ = formatted("the new code has no place for `{}`, which the pattern leaves out",
                      text.substr(0, text.find_first_of("\r\n")));
  }

  /// Adds `modifier` to a list at its usual position, unless the list has it already.
  void add_modifier(std::vector<Word>& list, Word modifier, const Table::Omissible& rule) {
    const auto rank_of = [&](Word each) { return modifier_rank(rule, part_name(each, document_)); };
    const std::uint32_t rank = rank_of(modifier);
    for (const Word each : list) {
      if (is_same_code(each, modifier, document_)) return;
      if (rank_of(each) == rank && !rule.parts[rank].ends_with('*')) return lose(modifier);
    }
    list.insert(std::ranges::find_if(list, [&](Word each) { return rank_of(each) > rank; }), modifier);
  }

  /// Puts the modifiers that the old list had in their old order. One that replaces another of its rank takes its
  /// place.
  void restore_order(std::vector<Word>& list, Word old_list, const Table::Omissible& rule) const {
    std::vector<Word> old;
    append_elements(old_list, old);
    std::vector<std::size_t> positions(list.size(), old.size());
    std::vector<bool> is_taken(old.size());
    const auto rank_of = [&](Word each) { return modifier_rank(rule, part_name(each, document_)); };
    for (const bool wants_same : {true, false}) {
      for (std::size_t i = 0; i < list.size(); ++i) {
        for (std::size_t j = 0; j < old.size() && positions[i] == old.size(); ++j) {
          if (is_taken[j] ||
              !(wants_same ? is_same_code(list[i], old[j], document_) : rank_of(list[i]) == rank_of(old[j])))
            continue;
          is_taken[positions[i] = j] = true;
          if (wants_same) list[i] = old[j];
        }
      }
    }
    std::map<std::size_t, Word> by_position;
    for (std::size_t i = 0; i < list.size(); ++i) {
      if (positions[i] < old.size()) by_position[positions[i]] = list[i];
    }
    auto next = by_position.begin();
    for (std::size_t i = 0; i < list.size(); ++i) {
      if (positions[i] < old.size()) list[i] = (next++)->second;
    }
  }

  Word list_of(std::span<const Word> elements) {
    ListBuilder list(heap_);
    for (const Word each : elements) list.add(detail::retain(each));
    return held_.emplace_back(heap_, list.finish()).word();
  }

  void add_gains(const Built& node, std::vector<Word>& slots) {
    for (const auto& [part, rule] : node.gains) {
      Word& value = slots[part.slot];
      if (!rule->field.empty()) {
        const bool is_free = unboxed(value) == document_.constructors().none || unboxed(value) == empty_list;
        if (!is_free && !is_same_code(value, part.term, document_)) lose(part.term);
        value = part.term;
        continue;
      }
      std::vector<Word> list;
      append_elements(value, list);
      add_modifier(list, part.term, *rule);
      if (node.model != nullptr) restore_order(list, slots_in(node.model->node.word())[part.slot], *rule);
      value = list_of(list);
    }
  }

  /// Returns the origin for a node that follows the text of `old`, and stands where the term `fresh` did.
  std::uint32_t origin_like(Word old, Word fresh) {
    Origin origin = document_.origin_of(fresh);
    const Origin model = document_.origin_of(old);
    const bool has_comments = origin.instance != nullptr && !origin.tree->comments.empty();
    if (model.tree != &document_.tree() || has_comments) return decoration_of(fresh).origin;
    return document_.add_origin({model.tree, nullptr, model.node, origin.anchor, false, origin.replaced, true});
  }

  Word make(Word like, std::span<const Word> slots, std::uint32_t origin) {
    for (const Word each : slots) detail::retain(each);
    return held_.emplace_back(heap_, document_.make(*document_.constructors().kind_of(like), slots, origin)).word();
  }

  Word with_wrappers(Word original, Word term) {
    const auto [first, end] = wrappers_.equal_range(original);
    for (auto each = std::make_reverse_iterator(end); each != std::make_reverse_iterator(first); ++each) {
      const Word old = each->second->node.word();
      const std::size_t arity = slots_in(old).size();
      std::vector<std::vector<Word>> children(arity);
      for (const Part& part : each->second->parts) children[part.slot].push_back(part.term);
      // The wrapper now stands for the whole replacement.
      const std::uint32_t origin = origin_like(old, term);
      Origin inner = document_.origin_of(term);
      inner.replaced = nullptr;
      inner.anchor = document_.origin_of(children_in(old, document_).back()).anchor;
      children.back().push_back(
          held_.emplace_back(heap_, decorate(heap_, term, {.origin = document_.add_origin(inner)})).word());
      std::vector<Word> slots;
      for (std::size_t i = 0; i < arity; ++i)
        slots.push_back(document_.kind_of(old)->slots[i].has(SlotRow::is_list) ? list_of(children[i]) : children[i][0]);
      term = make(old, slots, origin);
    }
    return term;
  }

  Word visit(Word term, std::size_t depth) {
    if (depth == max_depth || (is_captured(term) && !is_list(term))) return with_wrappers(term, term);
    const std::vector<Word> before = subterms(term);
    std::vector<Word> after;
    after.reserve(before.size());
    for (const Word each : before) after.push_back(visit(each, depth + 1));
    const auto node = std::ranges::find(built_, term, &Built::term);
    std::uint32_t origin = decoration_of(term).origin;
    const bool is_abstract = node != built_.end() && node->model != nullptr && node->model->is_abstract;
    if (node != built_.end()) {
      add_gains(*node, after);
      if (node->model != nullptr && (!node->model->parts.empty() || node->model->has_bound_modifiers || is_abstract)) {
        const Word old = node->model->node.word();
        origin = origin_like(old, term);
        for (std::size_t i = 0; i < after.size(); ++i) {
          if (is_same_code(after[i], slots_in(old)[i], document_)) after[i] = slots_in(old)[i];
        }
      }
    }
    if (is_abstract) return with_wrappers(term, make(node->model->node.word(), after, origin));
    if (after == before && origin == decoration_of(term).origin) return with_wrappers(term, term);
    if (node != built_.end()) return with_wrappers(term, make(term, after, origin));
    if (!is_list(term)) std::ranges::for_each(after, detail::retain);
    const Word plain = is_list(term)
                           ? list_of(after)
                           : held_
                                 .emplace_back(heap_, make_application(heap_, document_.constructors().table(),
                                                                       as_application(term)->symbol, after))
                                 .word();
    return held_.emplace_back(heap_, decorate(heap_, plain, decoration_of(term))).word();
  }

  std::span<const Omission> omissions_;
  Document& document_;
  Heap& heap_;
  std::vector<Word> redexes_;
  NodeId anchor_;
  std::vector<Built> built_;                       // In preorder.
  std::vector<Word> captured_;                     // The outermost parts of the result that the rule did not build.
  std::multimap<Word, const Omission*> wrappers_;  // For a node of the result, what to put around it, outermost first.
  std::vector<Term> held_;
  std::string loss_;
};

}  // namespace

CarriedOver carry_over(std::span<const Omission> omissions, Word redex, Word result, Document& document) {
  return Carrier(omissions, redex, document).run(result);
}

}  // namespace pleach::internal::codemod
