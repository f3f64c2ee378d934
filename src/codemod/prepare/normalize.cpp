#include "codemod/prepare/normalize.hpp"

namespace pleach::internal::codemod {
namespace {

class Normalizer {
 public:
  Normalizer(ResultWalker& walker, std::vector<Fault>& faults)
      : walker_(walker), document_(walker.document()), file_(document_.tree()), faults_(faults) {}

  Word visit(Word term, Range place) {
    walker_.check_limits();
    if (walker_.is_untouched(term)) return term;
    const Kind* kind = document_.kind_of(term);
    if (kind != nullptr && kind->is(KindRow::is_leaf)) return term;
    place = walker_.narrowed(place, term);
    term = walker_.map_children(term, [&](Word child) { return visit(child, place); });
    if (kind == nullptr) return term;
    if (kind->is(KindRow::is_prefix_wrapper | KindRow::is_optional_part)) return follow_content(term, *kind, place);
    count_operands(term, *kind, place);
    if (kind->name == "if_statement") return keep_else(term, *kind);
    if (kind->name == "compound_statement") return end_last_label(term);
    if (kind->name == "init_declarator") return brace_empty_arguments(term);
    if (kind->name == "format_string") return change_inner_quotes(term);
    if (kind->name == "object" || kind->name == "object_pattern")
      return map_elements(term, &Normalizer::write_out_property);
    if (kind->name == "field_initializer_list") return map_elements(term, &Normalizer::write_out_initializer);
    return kind->name == "field_pattern" ? write_out_field_pattern(term) : term;
  }

 private:
  /// Adds a fault for each operand that the rules have replaced with no node or with several.
  void count_operands(Word term, const Kind& kind, Range place) {
    if (kind.is(KindRow::is_expression_statement)) return;
    for (std::size_t i = 0; i < kind.slots.size(); ++i) {
      const SlotRow slot = kind.slots[i];
      const Word value = slots_in(term)[i];
      if (!slot.has(SlotRow::is_operand) || !slot.has(SlotRow::is_required) || slot.has(SlotRow::is_list) ||
          !is_list(value))
        continue;
      const std::size_t count = walker_.flattened(value).size();
      if (count == 1) continue;
      faults_.push_back({walker_.narrowed(place, value), not_one_node(count), Fault::Stage::term});
    }
  }

  // Wrappers: nodes that put a prefix before their content, as in `@decorator def ...` and `export class ...`.

  /// Applies `change` to the last child of `wrapper`, such as the `def` of `@decorator def ...`, and returns the
  /// rebuilt node.
  template <typename Change>
  Word map_content(Word wrapper, const Kind& kind, const Change& change) {
    std::vector<Word> slots = ResultWalker::children_of(wrapper);
    for (std::size_t i = slots.size(); i-- > 0;) {
      const bool holds_content = kind.slots[i].has(SlotRow::is_list) ? is_list(slots[i]) : kind.slots[i].is_optional();
      std::vector<Word> elements = holds_content ? ResultWalker::children_of(slots[i]) : std::vector{slots[i]};
      if (elements.empty()) continue;
      const Word before = std::exchange(elements.back(), change(elements.back()));
      if (elements.back() == before) return wrapper;
      slots[i] = holds_content ? walker_.with_children(slots[i], elements) : elements[0];
      return walker_.with_children(wrapper, slots);
    }
    return wrapper;
  }

  /// Updates a node such as `@decorator def ...` after the rules have deleted the decorator, deleted the definition, or
  /// replaced the definition with several nodes.
  Word follow_content(Word wrapper, const Kind& kind, Range place) {
    Word content = empty_list;
    map_content(wrapper, kind, [&](Word each) { return content = each; });
    std::vector<Word> elements = walker_.flattened(content);
    const bool is_bare = !kind.has_mandatory_token && walker_.parts_of(wrapper).size() == elements.size();
    if (elements.empty() || is_bare) return walker_.in_place_of(wrapper, content);
    if (elements.size() == 1 || kind.is(KindRow::is_optional_part)) return wrapper;

    const auto new_owner = choose_owner(elements, document_.origin_of(content).anchor);
    if (new_owner == elements.end()) {
      faults_.push_back(
          {walker_.narrowed(place, content),
           "it would become several nodes, and it is unclear which its attribute, decorator or `export` belongs to",
           Fault::Stage::term});
      return wrapper;
    }
    *new_owner = map_content(wrapper, kind, [&](Word /*unused*/) { return *new_owner; });
    return walker_.in_place_of(wrapper, walker_.list(elements));
  }

  /// The file's node `old` had a prefix, such as a decorator, and has become several `elements`. Returns the one that
  /// keeps the prefix: `old` itself, or else the only one of its kind. Returns the end if there is neither.
  std::vector<Word>::iterator choose_owner(std::vector<Word>& elements, NodeId old) const {
    if (old == no_node) return elements.end();
    const auto is_itself = [&](Word each) {
      const Origin origin = document_.origin_of(each);
      return origin.tree == &file_ && origin.node == old;
    };
    const auto has_its_kind = [&](Word each) { return document_.constructors().kind_of(each) == file_[old].kind; };
    if (std::ranges::count_if(elements, is_itself) == 1) return std::ranges::find_if(elements, is_itself);
    return std::ranges::count_if(elements, has_its_kind) == 1 ? std::ranges::find_if(elements, has_its_kind)
                                                              : elements.end();
  }

  /// Puts `{}` after an `else` whose statement was deleted, in grammars where `else` is a token of the `if` statement
  /// itself.
  Word keep_else(Word term, const Kind& kind) {
    const std::vector<Part> parts = walker_.parts_of(term);
    if (parts.empty() || as_string(parts.back().term) != "else" || !kind.slots.back().is_optional()) return term;
    std::vector<Word> slots = ResultWalker::children_of(term);
    slots.back() = walker_.some(walker_.node(document_.language().table().block, {empty_list}));
    return walker_.with_children(term, slots);
  }

  /// Adds `;` to an emptied last `case`, since a label cannot end a block before C23 and C++23.
  Word end_last_label(Word block) {
    std::vector<Word> statements = walker_.flattened(slots_in(block)[0]);
    if (statements.empty() || walker_.name(statements.back()) != "case_statement" ||
        walker_.is_untouched(statements.back()))
      return block;
    std::vector<Word> slots = ResultWalker::children_of(statements.back());
    std::vector<Word> body = walker_.flattened(slots.back());
    if (std::ranges::any_of(body, [](Word each) { return !as_string(each); })) return block;
    body.push_back(walker_.string(";"));
    slots.back() = walker_.list(body);
    statements.back() = walker_.with_children(statements.back(), slots);
    return walker_.with_children(block, std::array{walker_.list(statements)});
  }

  /// Turns `T x();`, which would declare a function, into `T x{};`.
  Word brace_empty_arguments(Word declarator) {
    return walker_.map_children(declarator, [&](Word child) {
      const bool is_empty = walker_.name(child) == "argument_list" && walker_.parts_of(child).empty();
      return is_empty ? walker_.node("initializer_list", {empty_list}) : child;
    });
  }

  // Shorthands.

  Word map_elements(Word term, Word (Normalizer::*change)(Word)) {
    walker_.check_limits();
    return walker_.map_children(term, [&](Word child) {
      if (walker_.is_untouched(child)) return child;
      return is_list(child) || walker_.name(child) == "attributed" ? map_elements(child, change)
                                                                   : (this->*change)(child);
    });
  }

  [[nodiscard]] bool is_changed_shorthand(Word term) const {
    return is_among(walker_.name(term), {"shorthand_property", "shorthand_field"}) && !walker_.is_untouched(term);
  }

  /// For a shorthand such as `{a}`, returns its value if that is still a name equal to its key.
  [[nodiscard]] std::optional<Word> still_short(Word shorthand) const {
    const std::span<const Word> slots = slots_in(shorthand);
    const bool is_short = document_.is(slots[0], KindRow::is_name) && document_.is(slots[1], KindRow::is_name) &&
                          as_string(slots_in(slots[0])[0]) == as_string(slots_in(slots[1])[0]);
    return is_short ? std::optional(slots[1]) : std::nullopt;
  }

  /// Returns a copy of the key of a shorthand such as `{a}`. The copy has no position in the file, where the key's
  /// range is empty and would print as nothing.
  Word key_of(Word shorthand) {
    const Word key = slots_in(shorthand)[0];
    return document_.is(key, KindRow::is_name) ? walker_.node(walker_.name(key), {slots_in(key)[0]}) : key;
  }

  Word write_out_property(Word term) {
    const bool has_default = walker_.name(term) == "object_assignment_pattern";
    const Word shorthand = has_default ? slots_in(term)[0] : term;
    if (!is_changed_shorthand(shorthand)) return term;
    if (const std::optional<Word> name = still_short(shorthand)) {
      const Word value = walker_.in_place_of(shorthand, *name);
      return has_default ? walker_.with_children(term, std::array{value, slots_in(term)[1]}) : value;
    }
    Word value = slots_in(shorthand)[1];
    if (has_default) value = walker_.node("assignment_pattern", {value, slots_in(term)[1]});
    return walker_.in_place_of(term, walker_.node(has_default ? "pair_pattern" : "pair", {key_of(shorthand), value}));
  }

  Word write_out_initializer(Word term) {
    if (!is_changed_shorthand(term)) return term;
    return walker_.in_place_of(term, still_short(term).value_or(walker_.node(
                                         "field_initializer", {empty_list, key_of(term), slots_in(term)[1]})));
  }

  /// Expands a changed shorthand in a Rust pattern. If `a` is renamed to `b`, then `ref mut a` becomes `a: ref mut b`.
  Word write_out_field_pattern(Word term) {
    std::vector<Word> slots = ResultWalker::children_of(term);
    const Word shorthand = slots[1];
    if (!is_changed_shorthand(shorthand)) return term;
    if (const std::optional<Word> name = still_short(shorthand)) {
      slots[1] = walker_.in_place_of(shorthand, *name);
      return walker_.with_children(term, slots);
    }
    Word pattern = slots_in(shorthand)[1];
    const std::vector<Word> modes = walker_.flattened(slots[0]);
    for (auto mode = modes.rbegin(); mode != modes.rend(); ++mode) {
      pattern = as_string(*mode) ? walker_.node("ref_pattern", {walker_.list({&pattern, 1})})
                                 : walker_.node("mut_pattern", {walker_.list(std::array{*mode, pattern})});
    }
    const Word colon = walker_.string(":");
    return walker_.in_place_of(term, walker_.node("field_pattern", {empty_list, key_of(shorthand),
                                                                    walker_.list({&colon, 1}), walker_.some(pattern)}));
  }

  // Before Python 3.12, an f-string ends at its own quote even inside its braces, so `f"{g("a")}"` must become
  // `f"{g('a')}"`.

  Word change_inner_quotes(Word term) {
    const std::vector<Part> parts = walker_.parts_of(term);
    const std::string_view quote = parts.empty() || walker_.name(parts.back().term) != "string_end"
                                       ? ""
                                       : as_string(slots_in(parts.back().term)[0]).value_or("");
    if (quote.size() != 1) return term;
    const Origin origin = document_.origin_of(term);
    const Range own_text = origin.tree == &file_ ? Range(file_[origin.node]) : Range();
    return walker_.map_children(term, [&](Word each) { return requoted(each, quote[0], own_text); });
  }

  Word requoted(Word term, char quote, Range own_text) {
    walker_.check_limits();
    const Origin origin = document_.origin_of(term);
    if (walker_.is_untouched(term) && own_text.contains(file_[origin.node])) return term;
    if (walker_.name(term) != "string")
      return walker_.map_children(term, [&](Word each) { return requoted(each, quote, own_text); });
    std::string text(as_string(slots_in(term)[0]).value_or(""));
    const char other = quote == '"' ? '\'' : '"';
    if (!text.ends_with(quote) || std::ranges::count(text, quote) != 2 || std::ranges::count(text, other) != 0)
      return term;
    std::ranges::replace(text, quote, other);
    return walker_.with_children(term, std::array{walker_.string(text)});
  }

  ResultWalker& walker_;
  const Document& document_;
  const Tree& file_;
  std::vector<Fault>& faults_;
};

}  // namespace

Word normalize(Word term, ResultWalker& walker, std::vector<Fault>& faults) {
  return Normalizer(walker, faults).visit(term, walker.document().tree()[0]);
}

}  // namespace pleach::internal::codemod
