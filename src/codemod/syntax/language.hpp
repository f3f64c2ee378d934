// A language's table, joined with its tree-sitter grammar so that a node's kind, slot and meaning are one look-up each.
#pragma once

#include <memory>
#include <string>
#include <unordered_map>

#include "codemod/syntax/table.hpp"

namespace pleach::internal::codemod {

using FieldId = std::uint8_t;

struct Repairs;
class TreeEditor;

/// How tightly an operator binds.
struct Operator {
  std::vector<std::string_view> signs;  // Empty if it stands for all those of its kind.
  Level level;
  Level left;  // The loosest that its first operand may be. None if it starts with no operand.
  Level right;
};

/// The words of a text, which spaces separate.
[[nodiscard]] std::vector<std::string_view> words_of(std::string_view text);

/// For messages: "an array pattern" for `array_pattern`.
[[nodiscard]] std::string in_words(std::string_view kind);

/// A kind of node or of token.
struct Kind {
  struct Variant {
    KindId child = 0;
    bool must_have = false;
    KindId kind = 0;
  };

  std::string_view name;  // For a token, its text.
  std::uint32_t flags = 0;
  std::string constructor = {};
  std::span<const SlotRow> slots = {};
  std::span<const EdgeRow> edges = {};
  std::vector<std::int8_t> slot_of_field = {};
  std::vector<std::uint8_t> token_flags = {};  // Those of TokenRow, by kind.
  bool has_mandatory_token = false;
  bool has_variant = false;
  Variant variant = {};
  std::vector<Operator> operators = {};
  std::vector<void (*)(TreeEditor&, std::uint32_t)> repairs = {};

  /// There must be `operators`.
  [[nodiscard]] const Operator& operator_for(std::string_view sign, bool starts_with_operand) const;
  [[nodiscard]] bool is(unsigned flag) const { return (flags & flag) != 0; }
  [[nodiscard]] std::uint32_t arity() const {
    return is(KindRow::is_leaf) ? 1 : static_cast<std::uint32_t>(slots.size());
  }
};

class Language {
 public:
  explicit Language(const Table& table);
  Language(const Language&) = delete;
  Language& operator=(const Language&) = delete;
  ~Language();

  [[nodiscard]] const Table& table() const { return table_; }
  [[nodiscard]] const Repairs& repairs() const { return *repairs_; }
  [[nodiscard]] const Kind& operator[](KindId id) const { return kinds_[id]; }
  [[nodiscard]] const std::vector<Kind>& kinds() const { return kinds_; }
  [[nodiscard]] std::string_view text(TextId id) const { return table_.texts + id; }

  /// The number of kinds if there is none.
  [[nodiscard]] KindId find(std::string_view name, bool is_token) const;
  [[nodiscard]] bool has(std::string_view kind) const { return nodes_by_name_.contains(kind); }
  /// 0 if there is none.
  [[nodiscard]] FieldId find_field(std::string_view name) const;

  /// Whether the grammar has a child of this kind in this slot.
  [[nodiscard]] bool admits(const Kind& parent, int slot, KindId child) const;

  /// Whether blocks are made by indentation, and a line's end ends a statement.
  [[nodiscard]] bool is_indented() const { return !table_.empty_block.empty(); }

  // From tree-sitter's numbers.
  [[nodiscard]] KindId kind_of_symbol(std::uint16_t symbol) const {
    return symbol < kind_of_symbol_.size() ? kind_of_symbol_[symbol] : error;
  }
  [[nodiscard]] FieldId field_of(std::uint16_t field) const { return fields_[field]; }
  [[nodiscard]] std::string_view field_name(FieldId field) const { return field_names_[field]; }

  // The kinds that no grammar has.
  KindId error = 0;    // What did not parse, as a list of its pieces.
  KindId spliced = 0;  // A string that a rule put in as text.
  KindId tokens = 0;   // One argument of a macro.
  KindId skipped = 0;  // Stands for a symbol that no tree shows.

  KindId wrapper = 0;  // The statement that holds one expression, or else `error`.

 private:
  KindId add(std::string_view name, std::uint32_t flags);
  void read_symbols(const TSLanguage* grammar);
  void read_shapes();
  void read_operators();

  const Table& table_;
  std::vector<Kind> kinds_;
  std::vector<KindId> kind_of_symbol_;
  std::vector<FieldId> fields_;
  std::vector<std::string_view> field_names_;
  std::unordered_map<std::string_view, KindId> nodes_by_name_;
  std::unordered_map<std::string_view, KindId> tokens_by_name_;
  std::unique_ptr<const Repairs> repairs_;
};

[[nodiscard]] const std::vector<Table>& tables();

/// Made when it is first needed.
[[nodiscard]] const Language& language_of(const Table& table);

/// By its name or an alias, in any case. Throws Error.
[[nodiscard]] const Table& table_named(std::string_view name);

/// Whether a file's name ends in one of the language's extensions.
[[nodiscard]] bool claims(const Table& table, std::string_view path);

/// Null if no language claims it.
[[nodiscard]] const Table* table_for_file(std::string_view path);

}  // namespace pleach::internal::codemod
