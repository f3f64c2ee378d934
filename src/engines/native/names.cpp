#include "engines/native/names.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_set.hpp>

#include "engines/native/inline_primitives.hpp"
#include "term/term.hpp"

namespace pleach::internal::native {

namespace {

template <typename NameOf>
std::vector<std::string> unique_stems(std::size_t count, const NameOf& name_of) {
  std::vector<std::string> stems;
  boost::unordered_flat_set<std::string> taken;
  for (std::uint32_t id = 0; id < count; ++id) {
    std::string& stem = stems.emplace_back(identifier_part(name_of(id)));
    while (!taken.insert(stem).second) stem += formatted("_{}", id);
  }
  return stems;
}

}  // namespace

Names::Names(const ir::Module& module)
    : module_(module),
      symbols_(module.program->symbols),
      function_stems_(unique_stems(module.functions.size(),
                                   [&](std::uint32_t id) { return module.functions[ir::FunctionId{id}].name; })),
      primitive_stems_(unique_stems(module.program->primitives.size(),
                                    [&](std::uint32_t id) { return module.program->primitives[id]; })),
      stems_(unique_stems(symbols_.size(),
                          [&](SymbolId id) {
                            return symbols_[id].name.empty() ? formatted("Tuple{}", symbols_[id].arity)
                                                             : symbols_[id].name;
                          })),
      used_as_symbol_(symbols_.size()),
      used_as_constant_(symbols_.size()),
      is_table_used_(module.tables.size()) {}

std::string Names::symbol(SymbolId id) {
  used_as_symbol_[id] = true;
  return "s_" + stems_[id];
}

std::string Names::family(FamilyId id) { return "n_" + stems_[symbols_.numerals()[id].successor]; }

std::string Names::immediate(Word word) {
  if (is_small_integer(word)) return formatted("integer({})", integer_value(word));
  if ((word & detail::kind_mask) == detail::counter_kind) {
    return formatted("counter({}, {})", family(detail::family_of(word)), detail::count_of(word));
  }
  used_as_constant_[word >> detail::kind_bits] = true;
  return "c_" + stems_[word >> detail::kind_bits];
}

std::string Names::table(ir::TableId id) {
  is_table_used_[id] = true;
  return formatted("t_{}", index_of(id));
}

std::string Names::primitive_call(ir::PrimitiveId id, std::string_view arguments) const {
  return formatted("{}(m, p_{}{})", primitive_caller(module_.program->primitives[index_of(id)]),
                   primitive_stems_[index_of(id)], arguments);
}

void Names::declare(CppWriter& out) const {
  for (std::size_t i = 0; i < primitive_stems_.size(); ++i)
    out.line("constexpr Half p_{} = {};", primitive_stems_[i], i);
  for (SymbolId id = 0; id < symbols_.size(); ++id) {
    if (used_as_symbol_[id]) out.line("constexpr Half s_{} = {};", stems_[id], id);
    if (used_as_constant_[id]) out.line("constexpr Word c_{} = constant({});", stems_[id], id);
    if (const auto numeral = symbols_[id].family; numeral && symbols_[id].arity == 1) {
      out.line("constexpr Half n_{} = {};", stems_[id], *numeral);
    }
  }
  for (const ir::TableId id : is_table_used_.ids()) {
    if (!is_table_used_[id]) continue;
    constexpr std::size_t per_line = 8;
    const std::span<const Word> results = module_.tables[id].results;
    out.line("constexpr Word t_{}[] = {{", index_of(id));
    for (std::size_t at = 0; at < results.size(); at += per_line) {
      std::string line;
      for (const Word result : results.subspan(at, std::min(per_line, results.size() - at))) {
        line += std::to_string(result) + ',';
      }
      out.put(line);
    }
    out.put("};");
  }
}

}  // namespace pleach::internal::native
