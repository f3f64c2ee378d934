#include "sdf/grammar/grammar.hpp"

#include "formats/aterm.hpp"
#include "support/diagnostic.hpp"

namespace pleach::internal::sdf {

bool Symbol::sees_banned_sequence(std::string_view input, std::size_t at) const {
  return std::ranges::any_of(banned_sequences, [&](const Lookahead& sequence) {
    std::size_t next = at;
    return std::ranges::all_of(sequence, [&](const CharClass& wanted) {
      if (next == input.size()) return false;
      const utf8::Character found = character_at(input, next);
      next += found.size;
      return wanted.contains(found.code);
    });
  });
}

std::string Grammar::name_of(SymbolId id) const {
  if (id == layout) return "LAYOUT?";
  const Symbol& symbol = symbols[id];
  std::vector<std::string> parts;
  for (const SymbolId part : symbol.parts) parts.push_back(name_of(part));
  switch (symbol.form) {
    case Form::sort: return symbol.text;
    case Form::literal: return quoted_string(symbol.text);
    case Form::caseless_literal: return formatted("'{}'", symbol.text);
    case Form::characters: return symbol.characters.text();
    case Form::optional: return parts[0] + '?';
    case Form::sequence: return formatted("({})", joined(parts, " "));
    case Form::alternative: return formatted("({})", joined(parts, " | "));
    default:
      return (parts.size() == 1 ? parts[0] : '{' + joined(parts, " ") + '}') + (symbol.form == Form::star ? '*' : '+');
  }
}

std::string Grammar::name_of(ProductionId id) const {
  const Production& production = productions[id];
  if (production.role == Production::Role::start) return "the start symbol " + name_of(production.children[0]);
  std::string name = name_of(production.result);
  if (production.role == Production::Role::plain && !production.constructor.empty())
    return name + '.' + production.constructor;
  name += " =";
  for (const SymbolId child : production.children) name += ' ' + name_of(child);
  return name;
}

std::vector<ProductionId> Grammar::starts_for(std::string_view sort) const {
  if (sort.empty() && !declared_starts.empty()) return declared_starts;
  if (sort.empty()) {
    throw Error(error(Code::usage, {}, "`{}` has no start symbol", modules[0].source->path)
                    .help("declare one under `context-free start-symbols`, or name a sort with --start"));
  }
  const auto is_meant = [&](ProductionId id) { return name_of(productions[id].children[0]) == sort; };
  std::vector<ProductionId> found;
  std::ranges::copy_if(declared_starts, std::back_inserter(found), is_meant);
  if (!found.empty()) return found;
  const std::vector<ProductionId>& all = symbols[start].productions;
  if (const auto first = std::ranges::find_if(all, is_meant); first != all.end()) return {*first};
  std::vector<std::string_view> sorts;
  for (const Symbol& symbol : symbols) {
    if (symbol.form == Form::sort && !symbol.productions.empty()) sorts.emplace_back(symbol.text);
  }
  throw Error(error(Code::undeclared, {}, "`{}` has no sort `{}`", modules[0].source->path, sort).suggest(sort, sorts));
}

std::uint32_t Grammar::injected_child(const Production& production) const {
  const auto found = std::ranges::find_if(production.children, [&](SymbolId id) { return symbols[id].has_term(); });
  return static_cast<std::uint32_t>(found - production.children.begin());
}

std::vector<Source> Grammar::sources() const {
  std::vector<Source> all;
  for (const Module& module : modules) all.push_back(module.source);
  return all;
}

}  // namespace pleach::internal::sdf
