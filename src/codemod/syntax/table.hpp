// The description of a language, as plain data. grammars/tables.py generates a Table from each languages/*.toml and its
// grammar. languages/README.md explains each setting.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

struct TSLanguage;

namespace pleach::internal::codemod {

using KindId = std::uint16_t;
using TextId = std::uint16_t;  // An offset into Table::texts.

constexpr std::int8_t no_slot = -1;

struct KindRow {
  enum : std::uint32_t {
    is_leaf = 1 << 0,
    is_name = 1 << 1,
    is_string = 1 << 2,
    is_comment = 1 << 3,
    is_expression = 1 << 4,
    is_statement = 1 << 5,
    is_block = 1 << 6,
    is_expression_statement = 1 << 7,
    is_lookalike = 1 << 8,
    is_macro = 1 << 9,
    needs_lone_comma = 1 << 10,
    is_never_flat = 1 << 11,
    is_not_in_block = 1 << 12,
    is_tag = 1 << 13,
    shares_call_parentheses = 1 << 14,
    is_tight = 1 << 15,
    ends_line = 1 << 16,
    needs_no_semicolon = 1 << 17,
    is_fragment = 1 << 18,
    is_parentheses = 1 << 19,
    is_prefix_wrapper = 1 << 20,
    is_optional_part = 1 << 21,
    ends_in_body = 1 << 22,
    // These flags are not in the generated tables. The constructor of Language sets them.
    is_token = 1 << 23,
    is_flat = 1 << 24,
    is_layout = 1 << 25,
  };

  TextId name;
  std::uint32_t flags;
};

struct SlotRow {
  enum : std::uint8_t {
    is_list = 1 << 0,
    is_required = 1 << 1,
    repeats = 1 << 2,
    takes_unnamed = 1 << 3,
    has_commas = 1 << 4,
    holds_statements = 1 << 5,
    is_operand = 1 << 6,  // The slot takes only expressions, unlike a call's, which takes `a=1` or `*a` too.
  };

  KindId kind;
  std::uint8_t flags;

  [[nodiscard]] bool has(unsigned flag) const { return (flags & flag) != 0; }
  [[nodiscard]] bool is_optional() const { return !has(is_list | is_required); }
};

struct FieldRow {
  KindId kind;
  TextId name;
  std::int8_t slot;
};

struct TokenRow {
  enum : std::uint8_t { is_kept = 1, is_kept_in_field = 2, is_mandatory = 4 };

  KindId kind;
  TextId text;
  std::uint8_t flags;
};

enum class Step : std::uint8_t { nothing, hidden, token, kept_token, node };

/// An edge of the automaton that accepts the children of a kind. The start state is 0, and the final state is 1.
struct EdgeRow {
  KindId kind;
  std::uint16_t source;
  std::uint16_t target;
  std::uint16_t value;  // For a token, its TextId. For a node, an index into Table::kind_sets.
  Step step;
  std::int8_t slot;  // The argument of the term that this edge's field goes to, or no_slot if it has no field.
};

struct KindSet {
  std::array<std::uint64_t, 5> bits;

  [[nodiscard]] bool contains(KindId kind) const {
    return kind / 64U < bits.size() && (bits[kind / 64U] >> kind % 64U & 1U) != 0;
  }
};

/// A precedence level. A higher one binds tighter.
using Level = std::int8_t;
constexpr Level no_level = -1;

/// How far a Table::Place that forbids some kinds of node extends: to the child alone, or also to its first operands,
/// to its last operands, or to all nodes in it that no brackets enclose.
enum class Reach : std::uint8_t { child, first, last, open };

struct Table {
  using Names = std::vector<std::string_view>;

  struct Variant {
    std::string_view kind, has, lacks, name;
  };
  struct Operator {
    std::string_view name;  // A kind and then its operator tokens, as in "binary_expression + -".
    Level level, left, right;
  };
  struct Omissible {
    Names in;
    Names parts;  // Kinds and tokens, in their usual order. See languages/README.md.
    std::string_view field;
  };
  struct Place {
    Names in, kinds, through;
    Reach reach;
    std::string_view condition, brackets;
    Level level;  // The precedence needed here, or no_level if this Place restricts `kinds` instead.
  };

  std::string_view name;
  const TSLanguage* (*grammar)();
  Names aliases, extensions, flatten, contexts, lookalike_contexts, placeholders;
  Names fixed_callees, may_be_type_in, reserved_tokens;
  Names modifier_placeholders, grouped;
  Names keywords, standard_modules;  // Sorted.
  std::string_view block_context, statement_placeholder, empty_block, statement_guard, block;
  bool is_terminated, has_preprocessor, has_top_level_statements, numbers_absorb_dot;
  std::vector<std::pair<std::string_view, std::string_view>> renamed_fields;
  std::vector<Variant> variants;
  std::vector<Names> equivalent;
  std::vector<Omissible> omissible;
  std::vector<Operator> operators;
  std::vector<Place> places;
  Level element_level;

  // A pool of NUL-terminated texts, and then the generated rows. Rows that have a `kind` are sorted by it.
  const char* texts;
  std::span<const KindRow> kinds;
  std::span<const SlotRow> slots;
  std::span<const FieldRow> fields;
  std::span<const TokenRow> tokens;
  std::span<const EdgeRow> edges;
  std::span<const KindSet> kind_sets;
};

[[nodiscard]] std::vector<Table> built_in_tables();

}  // namespace pleach::internal::codemod
