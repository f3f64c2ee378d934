#include "codemod/syntax/language.hpp"

#include <tree_sitter/api.h>

#include <algorithm>

#include "codemod/syntax/repairs.hpp"
#include "support/diagnostic.hpp"

namespace pleach::internal::codemod {
namespace {

constexpr std::array error_slots = {SlotRow{0, SlotRow::is_list | SlotRow::repeats | SlotRow::takes_unnamed}};

std::string camel_case(std::string_view name) {
  std::string result;
  for (std::size_t i = 0; i < name.size(); ++i) {
    if (name[i] != '_') result += i == 0 || name[i - 1] == '_' ? static_cast<char>(std::toupper(name[i])) : name[i];
  }
  return result;
}

template <typename Row>
std::span<const Row> rows_of(std::span<const Row> rows, KindId kind) {
  const auto by_kind = [](const Row& row, int wanted) { return row.kind < wanted; };
  return {std::lower_bound(rows.begin(), rows.end(), kind, by_kind),
          std::lower_bound(rows.begin(), rows.end(), kind + 1, by_kind)};
}

}  // namespace

std::vector<std::string_view> words_of(std::string_view text) {
  std::vector<std::string_view> words;
  for (std::size_t at = 0; at < text.size(); at += words.back().size() + 1)
    words.push_back(text.substr(at, text.find(' ', at) - at));
  return words;
}

std::string in_words(std::string_view kind) {
  std::string words(kind);
  std::ranges::replace(words, '_', ' ');
  return (std::string_view("aeiou").find(words[0]) != std::string_view::npos ? "an " : "a ") + words;
}

const Operator& Kind::operator_for(std::string_view op, bool starts_with_operand) const {
  const Operator* best = operators.data();
  for (const Operator& each : operators) {
    if (std::ranges::find(each.tokens, op) != each.tokens.end()) return each;
    if (each.tokens.empty() && (each.left != no_level) == starts_with_operand) best = &each;
  }
  return *best;
}

Language::Language(const Table& table, Repairs repairs)
    : table_(table), repairs_(std::make_unique<Repairs>(std::move(repairs))) {
  for (const KindRow& row : table.kinds) add(text(row.name), row.flags);
  error = add("error", 0);
  spliced = add("text", KindRow::is_leaf);
  tokens = has("tokens") ? find("tokens", false) : add("tokens", KindRow::is_leaf | KindRow::is_expression);
  skipped = add("...", KindRow::is_token);
  expression_statement = std::min(
      error,
      static_cast<KindId>(
          std::ranges::find_if(kinds_, [](const Kind& each) { return each.is(KindRow::is_expression_statement); }) -
          kinds_.begin()));
  read_symbols(table.grammar());
  read_shapes();
  for (const auto& [kind, repair] : repairs_->nodes) {
    if (has(kind)) kinds_[find(kind, false)].repairs.push_back(repair);
  }
  read_operators();
  for (const Table::Omissible& each : table.omissible) {
    for (const std::string_view kind : each.in) {
      if (has(kind)) kinds_[find(kind, false)].omissible.push_back(&each);
    }
  }
  kinds_[error].slots = error_slots;
  for (const Table::Variant& each : table.variants) {
    Kind& kind = kinds_[find(each.kind, false)];
    kind.has_variant = true;
    const KindId child = !each.has.empty()    ? find(each.has, false)
                         : each.lacks.empty() ? skipped
                                              : find(each.lacks, true);
    kind.variant = {child, !each.has.empty(), find(each.name, false)};
  }
}

Language::~Language() = default;

KindId Language::add(std::string_view name, std::uint32_t flags) {
  const bool is_node = (flags & (KindRow::is_token | KindRow::is_flat | KindRow::is_layout | KindRow::is_comment)) == 0;
  kinds_.push_back({name, flags, is_node ? camel_case(name) : ""});
  const auto id = static_cast<KindId>(kinds_.size() - 1);
  ((flags & KindRow::is_token) != 0 ? tokens_by_name_ : nodes_by_name_).emplace(name, id);
  return id;
}

KindId Language::find(std::string_view name, bool is_token) const {
  const auto& names = is_token ? tokens_by_name_ : nodes_by_name_;
  const auto found = names.find(name);
  return found != names.end() ? found->second : static_cast<KindId>(kinds_.size());
}

bool Language::admits(const Kind& parent, int slot, KindId child) const {
  const bool takes_unnamed = parent.slots[static_cast<std::size_t>(slot)].has(SlotRow::takes_unnamed);
  return std::ranges::any_of(parent.edges, [&](const EdgeRow& edge) {
    return edge.step == Step::node && (edge.slot == slot || (edge.slot == no_slot && takes_unnamed)) &&
           table_.kind_sets[edge.value].contains(child);
  });
}

FieldId Language::find_field(std::string_view name) const {
  const auto found = std::ranges::find(field_names_, name);
  return found != field_names_.end() ? static_cast<FieldId>(found - field_names_.begin()) : 0;
}

void Language::read_symbols(const TSLanguage* grammar) {
  const auto symbols = static_cast<TSSymbol>(ts_language_symbol_count(grammar));
  for (TSSymbol symbol = 0; symbol < symbols; ++symbol) {
    const TSSymbolType type = ts_language_symbol_type(grammar, symbol);
    const std::string_view name = ts_language_symbol_name(grammar, symbol);
    const bool is_token = type == TSSymbolTypeAnonymous;
    KindId kind = is_token || type == TSSymbolTypeRegular ? find(name, is_token) : skipped;
    if (kind == kinds_.size()) {
      const bool is_blank = name.empty() || name == "\n";
      add(name, !is_token ? KindRow::is_leaf : is_blank ? KindRow::is_token | KindRow::is_layout : KindRow::is_token);
    }
    if (!is_token && std::ranges::count(table_.flatten, name) > 0) {
      if (kind >= error) kinds_[kind] = {name};
      kinds_[kind].flags |= KindRow::is_flat;
    }
    kind_of_symbol_.push_back(kind);
  }
  field_names_.emplace_back();
  const auto fields = static_cast<TSFieldId>(ts_language_field_count(grammar));
  for (TSFieldId field = 1; field <= fields; ++field)
    field_names_.emplace_back(ts_language_field_name_for_id(grammar, field));
  for (std::string_view name : field_names_) {
    for (const auto& [from, to] : table_.renamed_fields) name = name == from ? to : name;
    fields_.push_back(find_field(name));
  }
}

void Language::read_shapes() {
  for (KindId id = 0; id < error; ++id) {
    Kind& kind = kinds_[id];
    if (kind.is(KindRow::is_leaf)) continue;
    kind.slots = rows_of(table_.slots, id);
    kind.edges = rows_of(table_.edges, id);
    kind.slot_of_field.assign(fields_.size(), no_slot);
    for (const FieldRow& row : rows_of(table_.fields, id)) kind.slot_of_field[find_field(text(row.name))] = row.slot;
    kind.token_flags.resize(kinds_.size() + 1);
    for (const TokenRow& row : rows_of(table_.tokens, id)) {
      kind.token_flags[find(text(row.text), true)] = row.flags;
      kind.has_mandatory_token |= (row.flags & TokenRow::is_mandatory) != 0;
    }
  }
}

void Language::read_operators() {
  for (const Table::Operator& row : table_.operators) {
    const std::vector<std::string_view> words = words_of(row.name);
    // A language's table may name kinds that its grammar lacks, since C's table inherits from that of C++.
    if (has(words[0]))
      kinds_[find(words[0], false)].operators.push_back(
          {{words.begin() + 1, words.end()}, row.level, row.left, row.right});
  }
}

const std::vector<Table>& tables() {
  static const std::vector<Table> all = built_in_tables();
  return all;
}

const Table& table_named(std::string_view name) {
  const std::string lower = lower_case(name);
  std::string names;
  for (const Table& table : tables()) {
    if (table.name == lower || std::ranges::count(table.aliases, lower) > 0) return table;
    names += formatted("{}{}", names.empty() ? "" : ", ", table.name);
  }
  throw Error(error(Code::usage, {}, "there is no language `{}`", name).note("the languages are " + names));
}

bool claims(const Table& table, std::string_view path) {
  const std::size_t dot = path.rfind('.');
  return dot != std::string_view::npos && std::ranges::count(table.extensions, path.substr(dot + 1)) > 0;
}

const Table* table_for_file(std::string_view path) {
  for (const std::string& spelling : {std::string(path), lower_case(path)}) {
    const auto found = std::ranges::find_if(tables(), [&](const Table& table) { return claims(table, spelling); });
    if (found != tables().end()) return &*found;
  }
  return nullptr;
}

}  // namespace pleach::internal::codemod
