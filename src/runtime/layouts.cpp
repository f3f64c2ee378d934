#include "runtime/layouts.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "term/term.hpp"

namespace pleach::internal {

using namespace detail;

namespace {

/// Replaces the packed parts of a term (see layouts.hpp) with ordinary nodes. Unshared nodes are updated in place and
/// shared ones are copied, once each, so sharing is preserved.
class Unpacker {
 public:
  Unpacker(const Layouts& layouts, Heap& heap, const SymbolTable& symbols)
      : layouts_(layouts), heap_(heap), symbols_(symbols), values_(layouts.sorts.size()) {}

  Word run(Word term, SortId sort) {
    for (waiting_.push_back({&term, sort, true}); !waiting_.empty();) {
      const Place place = waiting_.back();
      waiting_.pop_back();
      visit(place);
    }
    return term;
  }

 private:
  static constexpr int recent_bits = 7;

  struct Place {
    Word* slot;
    SortId sort;
    bool is_owned;  // If false, the slot is in a fresh copy of a node, and does not yet own a reference.
  };

  /// An entry of `recent_`, a small direct-mapped cache in front of `values_`. `values_` owns the reference to `value`.
  struct Recent {
    Word word = no_term;
    Word value = no_term;
    SortId sort = no_sort;
  };

  /// Returns a reference to the ordinary term that the immediate `word` of sort `sort` stands for. The recursion is
  /// shallow, since an immediate has few bits.
  Word value(Word word, SortId sort) {
    Recent& recent = recent_[word * 0x9e3779b97f4a7c15 >> (64 - recent_bits)];
    if (recent.word == word && recent.sort == sort) return retain(recent.value);
    const Word made = make_value(word, sort);
    recent = {word, made, sort};
    return made;
  }

  [[gnu::noinline]] Word make_value(Word word, SortId sort) {
    const SortLayout& layout = layouts_.sorts[sort];
    if (!is_small_integer(word)) return word;
    const Word number = word >> kind_bits;
    const Word tag = number % (Word{1} << layout.tag_bits);
    if (layout.kind == SortLayout::Kind::chain ? number <= layout.constants.size() : tag < layout.first_tag) {
      return constant(
          layout.constants[layout.kind == SortLayout::Kind::chain ? number - 1 : number >> layout.tag_bits]);
    }
    if (const auto known = values_[sort].find(word); known != values_[sort].end()) return retain(known->second.word());

    const SymbolId symbol = layout.compounds[tag - layout.first_tag];
    std::vector<Word> arguments;
    for (const BitField& field : layouts_.packings[symbol].fields) {
      arguments.push_back(value(field.taken_from(word), layouts_.typings[symbol].arguments[arguments.size()]));
    }
    const Word made = make_application(heap_, symbols_, symbol, arguments);
    values_[sort].try_emplace(word, heap_, retain(made));
    return made;
  }

  void visit(Place place) {
    const Word term = *place.slot;
    if (const std::optional<SymbolId> wrapper = layouts_.wrapper_of(term, place.sort)) {
      Node* node = heap_.make_node(*wrapper, 1);
      *slots_of(node) = term;
      *place.slot = word_of(node);
      return waiting_.push_back({slots_of(node), layouts_.typings[*wrapper].arguments[0], place.is_owned});
    }
    if (!is_node(term)) {
      *place.slot = value(term, place.sort);
      return;
    }
    if (place.is_owned && is_unshared(term)) return visit_arguments(term, true);

    const bool is_shared = !is_unshared(term);
    if (place.is_owned) originals_.emplace_back(heap_, term);
    if (const auto known = is_shared ? copies_.find(term) : copies_.end(); known != copies_.end()) {
      *place.slot = retain(known->second);
      return;
    }
    const Half slots = slot_count(node_of(term));
    Node* copy = heap_.make_node(symbol_of(term), slots);
    std::copy_n(slots_of(node_of(term)), slots, slots_of(copy));
    *place.slot = word_of(copy);
    if (is_shared) copies_.emplace(term, word_of(copy));
    visit_arguments(word_of(copy), false);
  }

  /// Unpacks the arguments of `node`, or adds them to `waiting_`. One unshared argument is followed in the loop
  /// instead, so a long list does not go through `waiting_`. `owns_arguments` is false if `node` is a fresh copy, whose
  /// slots do not own references yet.
  void visit_arguments(Word node, bool owns_arguments) {
    while (node != no_term) {
      const std::span<const SortId> sorts = layouts_.typings[symbol_of(node)].arguments;
      Word* slot = slots_of(node_of(std::exchange(node, no_term)));
      for (const SortId sort : sorts) {
        const bool is_wrapper = layouts_.sorts[sort].kind == SortLayout::Kind::wrapper;
        if (!layouts_.sorts[sort].needs_unpacking) {
          if (!owns_arguments) retain(*slot);
        } else if (!is_wrapper && !is_node(*slot)) {
          *slot = value(*slot, sort);
        } else if (!is_wrapper && node == no_term && owns_arguments && is_unshared(*slot)) {
          node = *slot;
        } else {
          waiting_.push_back({slot, sort, owns_arguments});
        }
        ++slot;
      }
    }
  }

  const Layouts& layouts_;
  Heap& heap_;
  const SymbolTable& symbols_;
  std::vector<Place> waiting_;
  std::vector<boost::unordered_flat_map<Word, Term>> values_;  // The unpacked form of each word, by sort.
  std::array<Recent, 1 << recent_bits> recent_;
  boost::unordered_flat_map<Word, Word> copies_;
  // The nodes that were copied. They are held to the end, so that a shared node never appears unshared.
  std::vector<Term> originals_;
};

}  // namespace

Word Packing::pack(std::span<const Word> arguments) const {
  Word word = base;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (!fields[i].holds(arguments[i])) return no_term;
    word += fields[i].placed(arguments[i]);
  }
  return word;
}

BitField SortLayout::field_at(unsigned at, unsigned count) const {
  return {zero, ((Word{1} << count) - 1) << low_bit, static_cast<int>(at + kind_bits) - static_cast<int>(low_bit),
          count < bits};
}

bool Layouts::is_only_node(SymbolId id) const {
  // The packed constructors come first.
  const std::vector<SymbolId>& compounds = sort_of(id).compounds;
  return id == compounds.back() && (compounds.size() == 1 || has_no_node(compounds[compounds.size() - 2]));
}

std::optional<SymbolId> Layouts::wrapper_of(Word word, SortId sort) const {
  if (sorts[sort].kind != SortLayout::Kind::wrapper) return std::nullopt;
  const bool is_own_constant = (word & kind_mask) == constant_kind && typings[word >> kind_bits].result == sort;
  return is_own_constant ? std::nullopt : std::optional(sorts[sort].compounds[0]);
}

bool Layouts::admits(FlatView term, const std::vector<bool>& has_rules) const {
  std::vector<SortId> expected;  // The sorts of the arguments still to come, with the next one last.
  expected.reserve(32);
  for (const FlatNode& node : term) {
    if (node.kind != FlatNode::Kind::symbol || node.value >= typings.size()) return false;
    const Typing& typing = typings[node.value];
    if (!typing.is_constructor && !has_rules[node.value]) return false;
    if (!expected.empty() && expected.back() != typing.result) return false;
    if (!expected.empty()) expected.pop_back();
    for (std::size_t i = typing.arguments.size(); i-- > 0;) expected.push_back(typing.arguments[i]);
  }
  return true;
}

Word Layouts::unpack(Word term, SortId sort, Heap& heap, const SymbolTable& symbols) const {
  if (!sorts[sort].needs_unpacking) return term;
  return Unpacker(*this, heap, symbols).run(term, sort);
}

}  // namespace pleach::internal
