// Which sorts fit in a word, and where their parts go.
//
// A *record* is a sort whose constructors take only words, with few enough bits in all; an enumeration is one with no
// arguments. From the low bits up it holds a tag and then the arguments. Its constants share the tag 0.
//
// A *chain* is a numeral with digits: each compound has one argument of the sort itself, and a few further bits.
// From the low bits up it holds the digits and then the constant, numbered from 1. So the word of a binary numeral
// holds the number that it stands for.
//
// A *mixed* sort has nodes, but packs each constructor that takes only words, such as the `lit(Nat)` of an expression.
//
// A *wrapper* has constants and one constructor with one argument of another sort, as an option does. That constructor
// is stored as its argument, which no constant of the wrapper can be.
#include <algorithm>
#include <bit>

#include "ir/passes/passes.hpp"
#include "support/graph.hpp"

namespace pleach::internal::ir {
namespace {

using LayoutKind = SortLayout::Kind;

constexpr unsigned word_bits = 64 - detail::kind_bits;
constexpr unsigned chain_bits = SortLayout::chain_bits;

// The most bits in a digit. A chain of wide digits fills a word soon, and a list of them, such as a text, would not
// fit. So they are packed only if some rule combines two chains digit by digit into a third, as arithmetic does.
constexpr unsigned max_digit_bits = 2;
constexpr unsigned max_combined_digit_bits = 4;

/// Limits how deeply packed sorts nest, because unpacking a term recurses over them. The size of a word is no limit,
/// since a sort with a single value takes no bits.
constexpr unsigned max_packed_depth = 64;

unsigned bits_for(std::size_t choices) { return choices == 0 ? 0 : static_cast<unsigned>(std::bit_width(choices - 1)); }

class LayoutChooser {
 public:
  LayoutChooser(const RuleSystem& system, std::span<const SortId> long_chains)
      : symbols_(system.symbols), long_chains_(long_chains) {
    layouts_.typings = system.typings;
    layouts_.typings.resize(symbols_.size());
    layouts_.packings.resize(symbols_.size());
    for (const Rule& rule : system.rules) {
      for_each_term(rule, [&](const FlatTerm& term, bool) {
        for (const FlatNode& node : term) {
          if (node.kind == FlatNode::Kind::symbol) layouts_.typings[node.value].is_constructor = true;
        }
      });
    }
    for (const Rule& rule : system.rules) layouts_.typings[rule.head()].is_constructor = false;
    for (SymbolId id = 0; id < symbols_.size(); ++id) note(id, layouts_.typings[id]);
    depths_.resize(layouts_.sorts.size());
    is_combined_.resize(layouts_.sorts.size());
    for (const Rule& rule : system.rules) {
      const SortId sort = layouts_.typings[rule.head()].result;
      const auto is_taken_apart = [&](FlatView argument) {
        return argument.size() > 1 && layouts_.typings[argument[0].value].result == sort;
      };
      if (std::ranges::count_if(arguments_of(rule.left), is_taken_apart) > 1) is_combined_[sort] = true;
    }
  }

  std::optional<Layouts> run() && {
    for (const Numeral numeral : symbols_.numerals()) {
      SortLayout& sort = layouts_.sorts[layouts_.typings[numeral.zero].result];
      if (sort.constants.size() != 1 || sort.compounds.size() != 1) return std::nullopt;
      sort.kind = LayoutKind::counter;
      sort.zero = symbols_.constant(numeral.zero);
      sort.low_bit = detail::count_shift;
      sort.bits = 64 - detail::count_shift;
    }
    for (const std::vector<SortId>& cycle : Components(parts_).members) {
      if (cycle.size() == 1 && !layouts_.sorts[cycle[0]].is_word()) try_packing(cycle[0]);
      for (const SortId id : cycle) {
        if (layouts_.sorts[id].kind == LayoutKind::nodes) try_mixing(id);
        if (layouts_.sorts[id].kind == LayoutKind::nodes) try_wrapping(id);
      }
      const auto is_or_holds_packed = [&](SortId id) {
        const LayoutKind kind = layouts_.sorts[id].kind;
        return (kind != LayoutKind::nodes && kind != LayoutKind::counter) ||
               std::ranges::any_of(parts_[id], [&](SortId part) { return layouts_.sorts[part].needs_unpacking; });
      };
      const bool needs_unpacking = std::ranges::any_of(cycle, is_or_holds_packed);
      for (const SortId id : cycle) layouts_.sorts[id].needs_unpacking = needs_unpacking;
    }
    return std::move(layouts_);
  }

 private:
  void note(SymbolId id, const Typing& typing) {
    if (typing.result == no_sort) return;
    std::size_t count = std::max<std::size_t>(layouts_.sorts.size(), typing.result + 1);
    for (const SortId argument : typing.arguments) count = std::max<std::size_t>(count, argument + 1);
    layouts_.sorts.resize(count);
    parts_.resize(count);
    if (!typing.is_constructor) return;
    SortLayout& sort = layouts_.sorts[typing.result];
    (typing.arguments.empty() ? sort.constants : sort.compounds).push_back(id);
    parts_[typing.result].insert(parts_[typing.result].end(), typing.arguments.begin(), typing.arguments.end());
  }

  void try_packing(SortId id) {
    SortLayout sort = layouts_.sorts[id];
    const bool is_chain = std::ranges::count(parts_[id], id) > 0;
    if (std::ranges::count(long_chains_, id) > 0) return;
    unsigned argument_bits = 0;
    for (const SymbolId symbol : sort.compounds) {
      const std::vector<SortId>& arguments = layouts_.typings[symbol].arguments;
      if (is_chain && std::ranges::count(arguments, id) != 1) return;
      unsigned sum = 0;
      for (const SortId argument : arguments) {
        if (argument != id && !layouts_.sorts[argument].is_word()) return;
        sum = std::min(sum + layouts_.sorts[argument].bits, 64U);
        if (argument != id) depths_[id] = std::max(depths_[id], depths_[argument] + 1);
      }
      argument_bits = std::max(argument_bits, sum);
    }
    sort.kind = is_chain ? LayoutKind::chain : LayoutKind::record;
    sort.first_tag = is_chain || sort.constants.empty() ? 0 : 1;
    sort.tag_bits = bits_for(sort.first_tag + sort.compounds.size());
    const unsigned digit_bits = sort.tag_bits + argument_bits;
    sort.bits = is_chain ? chain_bits : std::max(digit_bits, sort.tag_bits + bits_for(sort.constants.size()));
    if (sort.bits > word_bits || depths_[id] > max_packed_depth) return;
    const unsigned most_bits = is_combined_[id] ? max_combined_digit_bits : max_digit_bits;
    if (is_chain && (digit_bits > most_bits || sort.constants.empty() || sort.constants.size() >> digit_bits > 0))
      return;
    layouts_.sorts[id] = std::move(sort);
    place_parts(id, digit_bits);
  }

  void try_mixing(SortId id) {
    SortLayout& sort = layouts_.sorts[id];
    const auto bits_of = [&](SymbolId symbol) {
      std::size_t sum = 0;
      for (const SortId argument : layouts_.typings[symbol].arguments) {
        sum += layouts_.sorts[argument].is_word() ? layouts_.sorts[argument].bits : word_bits + 1;
      }
      return sum;
    };
    const auto fitting =
        std::ranges::count_if(sort.compounds, [&](SymbolId each) { return bits_of(each) <= word_bits; });
    const unsigned tag_bits = bits_for(static_cast<std::size_t>(fitting));
    const auto fits = [&](SymbolId each) { return tag_bits + bits_of(each) <= word_bits; };
    const auto packed = static_cast<std::size_t>(
        std::stable_partition(sort.compounds.begin(), sort.compounds.end(), fits) - sort.compounds.begin());
    if (packed == 0) return;
    sort.kind = LayoutKind::mixed;
    sort.tag_bits = tag_bits;
    for (std::size_t i = 0; i < packed; ++i) place_compound(id, i, 0);
  }

  void try_wrapping(SortId id) {
    SortLayout& sort = layouts_.sorts[id];
    if (parts_[id].size() != 1) return;
    // In a cycle of wrappers, a word would not say how often it is wrapped.
    SortId inner = parts_[id][0];
    for (unsigned depth = 0; layouts_.sorts[inner].kind == LayoutKind::wrapper; inner = parts_[inner][0]) {
      if (++depth > max_packed_depth) return;
    }
    if (inner == id || layouts_.sorts[inner].is_word()) return;
    sort.kind = LayoutKind::wrapper;
    layouts_.packings[sort.compounds[0]] = {word(0), {{.zero = word(0), .mask = ~Word{0}, .shift = 0}}};
  }

  static Word word(Word number) { return detail::integer(static_cast<std::int64_t>(number)); }

  void place_parts(SortId id, unsigned digit_bits) {
    const SortLayout& sort = layouts_.sorts[id];
    for (Word i = 0; i < sort.constants.size(); ++i) {
      layouts_.packings[sort.constants[i]].base = word(sort.kind == LayoutKind::chain ? i + 1 : i << sort.tag_bits);
    }
    for (std::size_t i = 0; i < sort.compounds.size(); ++i) place_compound(id, i, digit_bits);
  }

  void place_compound(SortId id, std::size_t index, unsigned digit_bits) {
    const SortLayout& sort = layouts_.sorts[id];
    Packing& packing = layouts_.packings[sort.compounds[index]];
    packing.base = word(sort.first_tag + index);
    unsigned at = sort.tag_bits;
    for (const SortId argument : layouts_.typings[sort.compounds[index]].arguments) {
      const SortLayout& part = layouts_.sorts[argument];
      packing.fields.push_back(argument == id ? part.field_at(digit_bits, chain_bits - digit_bits)
                                              : part.field_at(part.bits == 0 ? 0 : at, part.bits));
      if (argument != id) at += part.bits;
      if (argument == id) packing.fields.back().chain = id;
    }
  }

  const SymbolTable& symbols_;
  std::span<const SortId> long_chains_;
  Layouts layouts_;
  std::vector<bool> is_combined_;  // For each sort, whether a rule with that result takes two of its terms apart.
  Graph parts_;                    // For each sort, the sorts of its constructors' arguments.
  std::vector<unsigned> depths_;   // For each packed sort, how deeply other sorts nest in it.
};

}  // namespace

std::optional<Layouts> choose_layouts(const RuleSystem& system, std::span<const SortId> long_chains) {
  if (system.typings.empty()) return std::nullopt;
  return LayoutChooser(system, long_chains).run();
}

}  // namespace pleach::internal::ir
