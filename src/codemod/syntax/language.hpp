// A language's description (table.hpp), joined with its tree-sitter grammar. One array look-up then finds a node's
// kind, or its *slot*: the argument of its parent's term that it goes to.
#pragma once

#include <memory>
#include <string>
#include <unordered_map>

#include "codemod/syntax/table.hpp"

namespace pleach::internal::codemod {

using FieldId = std::uint8_t;

struct Repairs;
class TreeEditor;

/// The precedence of an operator, and the precedences that its operands need.
struct Operator {
  /// The operator tokens that have this precedence. If empty, it is that of any token of the node's kind.
  std::vector<std::string_view> tokens;
  Level level;
  /// The lowest precedence that the first operand may have, or no_level if the operator starts with a token.
  Level left;
  Level right;
};

/// Splits a text at its spaces.
[[nodiscard]] std::vector<std::string_view> words_of(std::string_view text);

/// Returns the name of a kind as a phrase for a message: "an array pattern" for `array_pattern`.
[[nodiscard]] std::string in_words(std::string_view kind);

/// A kind of node or of token.
struct Kind {
  struct Variant {
    KindId child = 0;
    bool must_have = false;
    KindId kind = 0;
  };

  std::string_view name;  // The grammar's name for a node, or the text of a token.
  std::uint32_t flags = 0;
  std::string constructor = {};
  std::span<const SlotRow> slots = {};
  std::span<const EdgeRow> edges = {};
  std::vector<std::int8_t> slot_of_field = {};
  /// For each kind of token, the TokenRow flags that it has as a child of this kind.
  std::vector<std::uint8_t> token_flags = {};
  bool has_mandatory_token = false;
  bool has_variant = false;
  Variant variant = {};
  std::vector<Operator> operators = {};
  std::vector<const Table::Omissible*> omissible = {};  // The parts of it that a pattern may leave out.
  std::vector<void (*)(TreeEditor&, std::uint32_t)> repairs = {};

  /// Returns the element of `operators` that applies to a node whose operator token is `op`. If none lists `op`,
  /// `starts_with_operand` tells `a++` from `++a`. `operators` must not be empty.
  [[nodiscard]] const Operator& operator_for(std::string_view op, bool starts_with_operand) const;
  [[nodiscard]] bool is(unsigned flag) const { return (flags & flag) != 0; }
  [[nodiscard]] std::uint32_t arity() const {
    return is(KindRow::is_leaf) ? 1 : static_cast<std::uint32_t>(slots.size());
  }
};

class Language {
 public:
  /// Use `language_of` in languages/languages.hpp, which supplies the repairs.
  Language(const Table& table, Repairs repairs);
  Language(const Language&) = delete;
  Language& operator=(const Language&) = delete;
  ~Language();

  [[nodiscard]] const Table& table() const { return table_; }
  [[nodiscard]] bool is_named(std::string_view name) const { return table_.name == name; }
  [[nodiscard]] bool is_javascript() const { return !table_.statement_guard.empty(); }  // TypeScript counts too.
  [[nodiscard]] const Repairs& repairs() const { return *repairs_; }
  [[nodiscard]] const Kind& operator[](KindId id) const { return kinds_[id]; }
  [[nodiscard]] const std::vector<Kind>& kinds() const { return kinds_; }
  [[nodiscard]] std::string_view text(TextId id) const { return table_.texts + id; }

  /// Returns the kind with this name, or kinds().size() if there is none.
  [[nodiscard]] KindId find(std::string_view name, bool is_token) const;
  [[nodiscard]] bool has(std::string_view kind) const { return nodes_by_name_.contains(kind); }
  /// Returns the field with this name, or 0 if there is none.
  [[nodiscard]] FieldId find_field(std::string_view name) const;

  /// Whether the grammar allows a child of kind `child` in argument number `slot` of the term of a `parent`.
  [[nodiscard]] bool admits(const Kind& parent, int slot, KindId child) const;

  /// Whether blocks are marked by indentation and a line break ends a statement, as in Python.
  [[nodiscard]] bool is_indented() const { return !table_.empty_block.empty(); }

  // These translate tree-sitter's symbol and field numbers into ours.
  [[nodiscard]] KindId kind_of_symbol(std::uint16_t symbol) const {
    return symbol < kind_of_symbol_.size() ? kind_of_symbol_[symbol] : error;
  }
  [[nodiscard]] FieldId field_of(std::uint16_t field) const { return fields_[field]; }
  [[nodiscard]] std::string_view field_name(FieldId field) const { return field_names_[field]; }

  // Kinds with a special meaning to pleach. All but the last are added to those of the grammar.
  KindId error = 0;    // Code that did not parse. Its term holds a list of all its children.
  KindId spliced = 0;  // A Stratego string that a rule has inserted as code.
  KindId tokens = 0;   // An argument of a Rust macro that is no expression, as text.
  KindId skipped = 0;  // Any tree-sitter symbol that never appears in a tree.

  KindId expression_statement = 0;  // `error` if the language has none, as in JSON.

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

/// Finds a language by its name or an alias, ignoring case. Throws Error if there is none.
[[nodiscard]] const Table& table_named(std::string_view name);

/// Whether a file's name ends in one of the language's extensions.
[[nodiscard]] bool claims(const Table& table, std::string_view path);

/// Finds the language of a file by its extension. Returns null if no language lists that extension.
[[nodiscard]] const Table* table_for_file(std::string_view path);

}  // namespace pleach::internal::codemod
