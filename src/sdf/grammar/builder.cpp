#include "sdf/grammar/builder.hpp"

#include "support/diagnostic.hpp"

namespace pleach::internal::sdf {
namespace {

bool is_layout_sort(const syntax::Symbol& symbol) { return symbol.form == Form::sort && symbol.text == "LAYOUT"; }

}  // namespace

Builder::Builder() {
  grammar_.layout_piece = sort("LAYOUT", Level::context_free, {});
  grammar_.layout = list(Form::star, Level::kernel, {grammar_.layout_piece}, {});
  grammar_.start = sort("<start>", Level::kernel, {});
}

SymbolId Builder::use(const syntax::Symbol& symbol, Level level) {
  const SymbolId id = subject(symbol, level);
  return id == grammar_.layout_piece ? list(Form::plus, Level::kernel, {id}, symbol.span) : id;
}

SymbolId Builder::subject(const syntax::Symbol& symbol, Level level) {
  level = symbol.level.value_or(level);
  if (symbol.form == Form::optional && is_layout_sort(symbol.parts[0]) &&
      symbol.parts[0].level.value_or(level) == Level::context_free) {
    return grammar_.layout;
  }
  std::vector<SymbolId> parts;
  for (const syntax::Symbol& part : symbol.parts) parts.push_back(use(part, level));
  const bool has_level = symbol.form == Form::sort || symbol.form >= Form::optional;
  return intern(symbol.form, has_level ? level : Level::kernel, symbol.text, parts, symbol.span, symbol.characters);
}

SymbolId Builder::intern(Form form, Level level, std::string text, const std::vector<SymbolId>& parts, const Span& use,
                         const CharClass& characters) {
  Key key{form == Form::caseless_literal ? lower_case(text) : text,
          {static_cast<std::uint32_t>(form), static_cast<std::uint32_t>(level)}};
  for (const SymbolId part : parts) key.second.push_back(index_of(part));
  for (const auto& [first, last] : characters.ranges()) key.second.insert(key.second.end(), {first, last});
  const auto [known, is_new] = symbol_ids_.try_emplace(std::move(key), grammar_.symbols.next_id());
  if (!is_new) return known->second;
  if (grammar_.symbols.size() == Grammar::max_size)
    throw Error(error(Code::too_large, use, "a grammar may have {} symbols at most", Grammar::max_size));

  Symbol symbol{form, level, std::move(text), characters, parts, use};
  const auto is_layout = [&](SymbolId part) { return grammar_[part].yield == Yield::layout; };
  if (form == Form::sort ? symbol.text == "LAYOUT" : !parts.empty() && std::ranges::all_of(parts, is_layout)) {
    symbol.yield = Yield::layout;
  } else if (symbol.is_literal()) {
    symbol.yield = Yield::nothing;
  } else if (form == Form::characters) {
    symbol.yield = Yield::character;
  } else if (level == Level::lexical ||
             (level == Level::kernel && symbol.is_list() && grammar_[parts[0]].yield == Yield::character)) {
    symbol.yield = Yield::text;
  }
  const SymbolId id = grammar_.symbols.add(std::move(symbol));
  expand(id);
  return id;
}

void Builder::expand(SymbolId id) {
  using Role = Production::Role;
  const Level level = grammar_[id].level;
  const std::vector<SymbolId> parts = grammar_[id].parts;
  switch (grammar_[id].form) {
    case Form::optional:
      add({id, {}, Role::none, "None"});
      add({id, parts, Role::some, grammar_[parts[0]].has_term() ? "Some" : "None"});
      break;
    case Form::star:
      add({id, {}, Role::empty_list});
      add({id, {list(Form::plus, level, parts, Span(grammar_[id].first_use))}, Role::full_list});
      break;
    case Form::plus:
      add({id, {parts[0]}, Role::first_element});
      add({id, spaced(parts.size() == 1 ? std::vector{id, parts[0]} : std::vector{id, parts[1], parts[0]}, level),
           Role::next_element});
      break;
    case Form::sequence: add({id, spaced(parts, level)}); break;
    case Form::alternative:
      for (const SymbolId part : parts) add({id, {part}});
      break;
    default: break;
  }
}

std::vector<SymbolId> Builder::spaced(const std::vector<SymbolId>& symbols, Level level) const {
  std::vector<SymbolId> result;
  for (const SymbolId symbol : symbols) {
    if (level == Level::context_free && !result.empty()) result.push_back(grammar_.layout);
    result.push_back(symbol);
  }
  return result;
}

std::optional<ProductionId> Builder::find(SymbolId result, const std::vector<SymbolId>& symbols) const {
  const auto found = production_ids_.find({result, symbols});
  return found == production_ids_.end() ? std::nullopt : std::optional(found->second);
}

ProductionId Builder::add(Production production) {
  for (const SymbolId symbol : production.symbols) {
    if (grammar_[symbol].yield != Yield::layout) production.children.push_back(symbol);
    if (grammar_[symbol].has_term()) ++production.arity;
  }
  if (grammar_.productions.size() == Grammar::max_size) {
    throw Error(error(Code::too_large, production.span,
                      "a grammar may have {} productions at most, with those of its lists", Grammar::max_size));
  }
  if (production.children.size() > Production::max_children) {
    throw Error(
        error(Code::too_large, production.span, "a production may have {} symbols at most", Production::max_children));
  }
  production.bars.resize(production.children.size());
  const ProductionId id = grammar_.productions.next_id();
  if (production_ids_.try_emplace({production.result, production.symbols}, id).second)
    grammar_.symbols[production.result].productions.push_back(id);
  return grammar_.productions.add(std::move(production));
}

ProductionId Builder::next_element_of(SymbolId list) const {
  const ProductionId second = grammar_[list].productions[1];
  return grammar_[list].form == Form::plus ? second : next_element_of(grammar_[second].symbols[0]);
}

}  // namespace pleach::internal::sdf
