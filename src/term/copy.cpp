#include "term/copy.hpp"

#include <algorithm>

namespace pleach::internal {

using namespace detail;

std::optional<Term> copy_term(Word term, const SymbolTable& from, const Origins& origins, Heap& heap, SymbolTable& to,
                              const Budget& budget) {
  const auto renamed = [&](SymbolId id) { return id < builtin::count ? id : to.intern(from[id].name, from[id].arity); };
  boost::unordered_flat_map<Word, Word> copies;

  // The copy grows from the root down, so a partial copy is always a single term that can be freed.
  Term holder(heap, word_of(heap.make_node(builtin::box, 1)));
  Word* const root = slots_of(node_of(holder.word()));
  *root = integer(0);
  for (std::vector<std::pair<Word, Word*>> waiting{{term, root}}; !waiting.empty();) {
    if (budget.exceeded()) return std::nullopt;
    const auto [source, place] = waiting.back();
    waiting.pop_back();
    const auto make = [&, into = place](SymbolId symbol, Half slots) {
      Node* node = heap.make_node(renamed(symbol), slots);
      std::fill_n(slots_of(node), slots, integer(0));
      *into = word_of(node);
      return node;
    };
    if (is_small_integer(source)) {
      *place = source;
    } else if ((source & kind_mask) == constant_kind) {
      *place = constant(renamed(static_cast<SymbolId>(source >> kind_bits)));
    } else if (const auto known = copies.find(source); known != copies.end()) {
      *place = retain(known->second);
    } else if (!is_node(source) && count_of(source) == 0) {
      *place = constant(renamed(from.numerals()[family_of(source)].zero));
    } else if (!is_node(source)) {
      waiting.emplace_back(source - counter_step, slots_of(make(from.numerals()[family_of(source)].successor, 1)));
    } else if (has_symbol(source, builtin::string)) {
      *place = make_string(heap, bytes_of(source));
    } else if (is_raw(source)) {
      *place = has_symbol(source, builtin::real) ? make_real(heap, real_value(source))
                                                 : make_integer(heap, integer_value(source));
    } else {
      const Half slots = slot_count(node_of(source));
      Node* node = make(symbol_of(source), slots);
      node->tag |= node_of(source)->tag & decorated_flag;
      const std::uint32_t origin = decoration_of(source).origin;
      if (origin != 0) slots_of(node)[slots - 1] = integer(heap.origins().add(origins.span_of(origin)));
      for (Half i = slots - (origin != 0 ? 1 : 0); i-- > 0;) waiting.emplace_back(field(source, i), slots_of(node) + i);
    }
    if (is_node(source) && !is_unshared(source)) copies.emplace(source, *place);
  }
  return Term(heap, retain(*root));
}

}  // namespace pleach::internal
