// Finds what a pattern leaves out. carry_over.cpp puts it back.
#include "codemod/quote/omissions.hpp"

namespace pleach::internal::codemod {
namespace {

using Fits = std::function<bool(const Piece&, Word)>;

/// Lines up the modifiers in one list of a node with those of the pattern.
class ModifierList {
 public:
  ModifierList(const Reading& reading, const Piece& list, const Table::Omissible& rule, const Document& document)
      : reading_(reading), pieces_(list.parts), rule_(rule), document_(document) {}

  /// Returns the elements for the pattern to match, or nothing if the list should be matched as it is.
  std::optional<std::vector<Word>> arrange(Word list, std::size_t slot, Omission& omission, const Fits& fits) {
    std::vector<Word> rest;
    append_elements(list, rest);
    const auto sequences =
        std::ranges::count_if(pieces_, [&](const Piece& each) { return reading_.is_sequence(each); });
    const auto modifiers = std::ranges::count_if(rest, [&](Word each) { return is_modifier(each); });
    omission.has_bound_modifiers |= modifiers > 0 && sequences > 0;
    if (modifiers == 0 || sequences > 1 || (sequences == 1 && modifiers < std::ssize(rest))) return std::nullopt;

    std::vector<std::optional<Word>> named(pieces_.size());
    for (std::size_t i = 0; i < pieces_.size(); ++i) {
      if (pieces_[i].type == Piece::Type::hole) continue;
      const auto found =
          std::ranges::find_if(rest, [&](Word each) { return is_modifier(each) && fits(pieces_[i], each); });
      if (found == rest.end()) continue;
      named[i] = *found;
      rest.erase(found);
    }
    // The other pieces take what is left, in order. A sequence takes the excess, and otherwise that is omitted.
    const std::ptrdiff_t wanted = std::count(named.begin(), named.end(), std::nullopt) - sequences;
    for (auto each = rest.begin(); sequences == 0 && each != rest.end() && std::ssize(rest) > wanted;) {
      if (is_modifier(*each)) omission.parts.push_back({slot, *each});
      each = is_modifier(*each) ? rest.erase(each) : each + 1;
    }
    if (std::ssize(rest) < wanted) return std::nullopt;
    std::vector<Word> arranged;
    auto next = rest.begin();
    for (std::size_t i = 0; i < pieces_.size(); ++i) {
      const std::ptrdiff_t taken = named[i] ? 0 : reading_.is_sequence(pieces_[i]) ? std::ssize(rest) - wanted : 1;
      if (named[i]) arranged.push_back(*named[i]);
      arranged.insert(arranged.end(), next, next + taken);
      next += taken;
    }
    arranged.insert(arranged.end(), next, rest.end());
    return arranged;
  }

 private:
  [[nodiscard]] bool is_modifier(Word term) const {
    return modifier_rank(rule_, part_name(term, document_)) != no_index;
  }

  const Reading& reading_;
  const std::vector<Piece>& pieces_;
  const Table::Omissible& rule_;
  const Document& document_;
};

}  // namespace

std::uint32_t modifier_rank(const Table::Omissible& rule, std::string_view name) {
  for (std::uint32_t rank = 0; rank < rule.parts.size() && !name.empty() && name != "*"; ++rank) {
    if (rule.parts[rank].find(name) != std::string_view::npos &&
        std::ranges::count(words_of(rule.parts[rank]), name) > 0)
      return rank;
  }
  return no_index;
}

bool is_abstract_form(const Kind& kind, const Kind& plain) {
  constexpr std::string_view prefix = "abstract_";
  return kind.name.starts_with(prefix) && kind.name.substr(prefix.size()) == plain.name &&
         kind.arity() == plain.arity() && !plain.omissible.empty() && !plain.name.ends_with("declarator");
}

std::string_view part_name(Word term, const Document& document) {
  const Kind* kind = document.kind_of(term);
  // C++'s grammar counts `constexpr` as a qualifier, like `const`, but it is no part of the type.
  if (kind != nullptr && kind->name == "type_qualifier") {
    const std::vector<Word> words = children_in(term, document);
    const std::string_view word = words.size() == 1 ? as_string(words[0]).value_or("") : "";
    if (is_among(word, {"constexpr", "consteval", "constinit"})) return word;
  }
  return kind != nullptr ? kind->name : as_string(term).value_or("");
}

std::vector<Term> arguments_for_pattern(const Reading& reading, const Piece& piece, Omission& omission,
                                        const Fits& fits, const Document& document) {
  const Kind& kind = reading.tree.kind(piece.node);
  Heap& heap = document.heap();
  std::vector<Term> arguments;
  for (const Word each : slots_in(omission.node.word())) arguments.emplace_back(heap, detail::retain(each));
  for (const Table::Omissible* rule : kind.omissible) {
    const FieldId field = document.language().find_field(rule->field);
    for (std::size_t slot = 0; slot < arguments.size(); ++slot) {
      const Piece& part = piece.parts[slot];
      const Word value = arguments[slot].word();
      if (!rule->field.empty()) {
        const Word absent = part.type == Piece::Type::list ? empty_list : document.constructors().none;
        const bool is_left_out =
            part.type == Piece::Type::none || (part.type == Piece::Type::list && part.parts.empty());
        if (field == 0 || kind.slot_of_field[field] != static_cast<int>(slot) || !is_left_out ||
            unboxed(value) == absent)
          continue;
        omission.parts.push_back({slot, value});
        arguments[slot] = Term(heap, absent);
      } else if (part.type == Piece::Type::list && is_cons(value) && !kind.slots[slot].has(SlotRow::has_commas)) {
        const auto arranged = ModifierList(reading, part, *rule, document).arrange(value, slot, omission, fits);
        if (!arranged) continue;
        ListBuilder list(heap);
        for (const Word each : *arranged) list.add(detail::retain(each));
        arguments[slot] = Term(heap, list.finish());
      }
    }
  }
  return arguments;
}

}  // namespace pleach::internal::codemod
