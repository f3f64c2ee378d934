#include "ir/text/term_text.hpp"

#include <algorithm>

#include "formats/aterm.hpp"
#include "support/format.hpp"
#include "support/text.hpp"
#include "term/term.hpp"

namespace pleach::internal::ir {

std::string escaped_name(std::string_view name) {
  const auto is_name_part = [](char c) { return is_letter(c) || is_digit(c) || c == '_' || c == '-' || c == '\''; };
  const bool is_plain = !name.empty() && is_letter(name[0]) && std::ranges::all_of(name, is_name_part);
  const bool is_reserved =
      name == "else" || (name.size() > 1 && name[0] == 'v' && std::ranges::all_of(name.substr(1), is_digit));
  return is_plain && !is_reserved ? std::string(name) : quoted_string(name);
}

std::string TermText::symbol(Word id) const {
  if (id >= program_.symbols.size()) return "?";
  const std::string& name = program_.symbols[static_cast<SymbolId>(id)].name;
  return name.empty() ? name : escaped_name(name);
}

std::string TermText::family(Word id) const {
  const std::vector<Numeral>& numerals = program_.symbols.numerals();
  return id < numerals.size() ? symbol(numerals[id].successor) : "?";
}

std::string TermText::immediate(Word word, SortId sort) const {
  std::string text;
  append_immediate(word, sort, text);
  return text;
}

std::optional<SymbolId> TermText::packed_constructor(Word word, SortId sort) const {
  for (const SymbolId constant : program_.layouts->sorts[sort].constants) {
    if (program_.layouts->packings[constant].base == word) return constant;
  }
  // No chain is 0. That is what `high_bits` leaves of one that is too short.
  if (program_.layouts->sorts[sort].kind == SortLayout::Kind::chain && word == detail::integer(0)) return std::nullopt;
  return packed_compound(word, sort);
}

std::optional<SymbolId> TermText::packed_compound(Word word, SortId id) const {
  const Layouts& layouts = *program_.layouts;
  while (const std::optional<SymbolId> wrapper = layouts.wrapper_of(word, id))
    id = layouts.typings[*wrapper].arguments[0];
  const SortLayout& sort = layouts.sorts[id];
  const Word index = (word >> detail::kind_bits) % (Word{1} << sort.tag_bits) - sort.first_tag;
  return index < sort.compounds.size() ? std::optional(sort.compounds[index]) : std::nullopt;
}

void TermText::append_immediate(Word word, SortId sort, std::string& text) const {
  // A sort with a single value takes no bits, and such sorts can nest, so one word may stand for an enormous term.
  constexpr std::size_t max_length = 1000;
  const Layouts* layouts = program_.layouts.get();
  if ((word & detail::kind_mask) == detail::counter_kind) {
    const FamilyId id = detail::family_of(word);
    const Word count = detail::count_of(word);
    const std::vector<Numeral>& numerals = program_.symbols.numerals();
    const std::string zero = id < numerals.size() ? symbol(numerals[id].zero) : "?";
    text += count == 0 ? zero : formatted("{}{}({})", family(id), count == 1 ? "" : formatted("^{}", count), zero);
  } else if (!is_small_integer(word)) {
    const std::string name = symbol(word >> detail::kind_bits);
    text += name.empty() ? "()" : name;
  } else if (layouts == nullptr) {
    text += std::to_string(integer_value(word));
  } else if (const auto head = sort == no_sort ? std::nullopt : packed_constructor(word, sort)) {
    text += symbol(*head);
    const std::vector<BitField>& fields = layouts->packings[*head].fields;
    for (std::size_t i = 0; i < fields.size(); ++i) {
      text += i == 0 ? "(" : ", ";
      if (text.size() > max_length) {
        text += "...";
        break;
      }
      append_immediate(fields[i].taken_from(word), layouts->typings[*head].arguments[i], text);
    }
    if (!fields.empty()) text += ')';
  } else {
    text += formatted("#{}", word >> detail::kind_bits);
  }
}

std::string TermText::shape(Shape shape, SortId sort) const {
  if (shape.kind == Shape::Kind::word) return immediate(shape.value, sort);
  if (shape.kind == Shape::Kind::packed) {
    const std::optional<SymbolId> head = sort == no_sort ? std::nullopt : packed_compound(shape.value, sort);
    if (!head) return "tag " + immediate(shape.value, no_sort);
    shape = {Shape::Kind::node, *head};
  }
  if (shape.kind != Shape::Kind::node) return family(shape.value) + "(_)";
  const bool exists = shape.value < program_.symbols.size();
  const std::uint32_t arity = exists ? program_.symbols[static_cast<SymbolId>(shape.value)].arity : 0;
  return formatted("{}({})", symbol(shape.value), joined(std::vector<std::string>(arity, "_")));
}

std::string TermText::leaf(const FlatNode& node) const {
  if (node.kind != FlatNode::Kind::literal) return immediate(immediate_of(node, program_.symbols), no_sort);
  const Literal& literal = program_.literals[node.value];
  if (const auto* integer = std::get_if<std::int64_t>(&literal)) return std::to_string(*integer);
  if (const auto* real = std::get_if<double>(&literal)) return formatted("{:#}", *real);
  return quoted_string(std::get<std::string>(literal));
}

std::string TermText::term(FlatView term, std::size_t limit) const {
  std::string text;
  std::vector<std::size_t> ends;  // For each unclosed `(`, the index in `term` where its arguments end.
  for (std::size_t at = 0; at < term.size(); ++at) {
    if (text.size() > limit) return text + "...";
    if (term[at].size > 1) {
      text += symbol(term[at].value) + '(';
      ends.push_back(at + term[at].size);
      continue;
    }
    const std::string spelled = leaf(term[at]);
    if (spelled.size() > limit) return text + "...";
    text += spelled;
    for (; !ends.empty() && ends.back() == at + 1; ends.pop_back()) text += ')';
    if (!ends.empty()) text += ", ";
  }
  return text;
}

}  // namespace pleach::internal::ir
