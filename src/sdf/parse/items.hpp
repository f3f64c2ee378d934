// The LR items of a grammar, and the tokens that can come next at each.
//
// Lookahead skips optional layout: it is the next real token. It is SLR's, but for each production and not each symbol,
// and it respects priorities, so `a + b` is not even tried as an operand when `*` follows.
#pragma once

#include "sdf/scan/tokens.hpp"

namespace pleach::internal::sdf {

/// The items of one production are consecutive, so after(item) is the item with the dot one symbol further.
enum class ItemId : std::uint32_t {};

constexpr SymbolId no_symbol{~std::uint32_t{0}};

struct Item {
  ProductionId production;
  std::uint32_t dot;  // How many of its symbols have been read.
  SymbolId next;      // `no_symbol` at the end.
  const Bars* bars;   // Those on `next`. Null if that is layout, or if there is none.
};

class Items {
 public:
  Items(const Grammar& grammar, const Tokens& tokens);

  [[nodiscard]] const Item& operator[](ItemId id) const { return items_[id]; }
  [[nodiscard]] ItemId first_of(ProductionId production) const { return first_items_[production]; }

  /// The tokens that can come next at `item`.
  [[nodiscard]] const TokenSet& ahead_of(ItemId item);

  /// These two say whether some production bars this one from the left edge of a child, or from the right edge.
  [[nodiscard]] bool matters_on_left(ProductionId id) const { return matters_on_left_[index_of(id)]; }
  [[nodiscard]] bool matters_on_right(ProductionId id) const { return matters_on_right_[index_of(id)]; }

 private:
  void find_first_tokens();
  /// Adds the tokens that can start the rest of `item`. Returns whether that rest can be empty.
  bool add_first_tokens(ItemId item, TokenSet& tokens) const;
  const TokenSet& follow_of(ProductionId production);

  const Grammar& grammar_;
  const Tokens& tokens_;
  IdVector<ItemId, Item> items_;
  IdVector<ProductionId, ItemId> first_items_;
  IdVector<SymbolId, std::vector<ItemId>> uses_;  // The items whose `next` is each symbol.
  IdVector<SymbolId, TokenSet> first_tokens_;
  std::vector<bool> matters_on_left_;
  std::vector<bool> matters_on_right_;
  // These two are filled in on demand.
  IdVector<ProductionId, std::optional<TokenSet>> follow_;
  IdVector<ItemId, std::optional<TokenSet>> ahead_;
};

}  // namespace pleach::internal::sdf
