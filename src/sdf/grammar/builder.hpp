// A Grammar under construction: it gives each distinct symbol and production one id, and each list and optional its
// productions.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include "sdf/grammar/grammar.hpp"

namespace pleach::internal::sdf {

class Builder {
 public:
  Builder();

  [[nodiscard]] Grammar& grammar() { return grammar_; }

  /// The id of `symbol` as it stands on the right of a production in a section of this `level`.
  SymbolId use(const syntax::Symbol& symbol, Level level);
  /// The same for the left of a production or of a restriction. Only `LAYOUT` differs: here it is one piece of layout.
  SymbolId subject(const syntax::Symbol& symbol, Level level);

  SymbolId sort(const std::string& name, Level level, const Span& use) {
    return intern(Form::sort, level, name, {}, use);
  }
  SymbolId list(Form form, Level level, const std::vector<SymbolId>& parts, const Span& use) {
    return intern(form, level, {}, parts, use);
  }

  /// `symbols`, with optional layout between them if `level` is context-free.
  [[nodiscard]] std::vector<SymbolId> spaced(const std::vector<SymbolId>& symbols, Level level) const;

  [[nodiscard]] std::optional<ProductionId> find(SymbolId result, const std::vector<SymbolId>& symbols) const;

  /// Adds a production. If there is one with the same symbols already, the new one serves for printing only.
  ProductionId add(Production production);

  /// The production `A+ = A+ separator A` of a list, whether that is `A+` or `A*`.
  [[nodiscard]] ProductionId next_element_of(SymbolId list) const;

 private:
  using Key = std::pair<std::string, std::vector<std::uint32_t>>;

  SymbolId intern(Form form, Level level, std::string text, const std::vector<SymbolId>& parts, const Span& use,
                  const CharClass& characters = {});
  void expand(SymbolId id);

  Grammar grammar_;
  boost::unordered_flat_map<Key, SymbolId> symbol_ids_;
  boost::unordered_flat_map<std::pair<SymbolId, std::vector<SymbolId>>, ProductionId> production_ids_;
};

}  // namespace pleach::internal::sdf
