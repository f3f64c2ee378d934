// The syntax tree of one SDF3 module. Names are not resolved, and templates are not yet cut into literals.
#pragma once

#include <optional>

#include "sdf/syntax/char_class.hpp"
#include "support/source_file.hpp"

namespace pleach::internal::sdf {

/// The kind of section that something stands in. Context-free symbols have optional layout between them, and a lexical
/// one stands for its text. In kernel syntax, `-CF` and `-LEX` say which is meant.
enum class Level : std::uint8_t { kernel, lexical, context_free };

enum class Form : std::uint8_t {
  sort,
  literal,
  caseless_literal,
  characters,
  optional,
  star,
  plus,
  sequence,
  alternative,
};

enum class Associativity : std::uint8_t { none, left, right, non_assoc, non_nested };
enum class Preference : std::uint8_t { avoid, plain, prefer };

/// One way for text to break a follow restriction: a class for each of its next characters.
using Lookahead = std::vector<CharClass>;

/// A layout constraint, or a number within one.
struct Constraint {
  enum class Kind : std::uint8_t {
    // Numbers.
    number,  // `value`
    line,    // Of the `token` of the one child in `parts`.
    column,
    add,
    subtract,
    multiply,
    divide,
    // Conditions.
    equal,
    less,
    at_most,
    negation,
    both,
    either,
    // Declarations about the children in `parts`. The first is the one that the others are measured against.
    align,
    align_list,
    indent,
    newline_indent,  // `value` is the number of columns to print it with.
    offside,
    single_line,
    newline,
    // A child of the production: by its label or literal in `name`, until that is resolved, or by its index in `value`.
    labelled_child,
    literal_child,
    child,
  };
  enum class Token : std::uint8_t { first, last, left, right };

  Kind kind;
  Span span = {};
  std::vector<Constraint> parts = {};
  std::int64_t value = 0;
  Token token = Token::first;
  std::string name = {};
  bool only_prints = false;  // A declaration that starts with `pp-`.
};

namespace syntax {

/// The parser rejects deeper symbols, classes and constraints.
constexpr std::size_t max_nesting = 200;

struct Symbol {
  Form form;
  Span span;
  std::string text = {};  // A sort's name, or a literal with its escapes decoded.
  CharClass characters = {};
  std::vector<Symbol> parts = {};   // For a list, the element and then any separator.
  std::optional<Level> level = {};  // From `-CF` or `-LEX`.
  std::string label = {};
  // Where the name of a sort and the label start. `span` may have brackets, and lacks the label.
  std::uint32_t name_offset = 0;
  std::uint32_t label_offset = 0;
};

struct TemplatePart {
  enum class Kind : std::uint8_t { text, blanks, newline, placeholder, boundary };

  Kind kind;
  std::string text = {};
  std::optional<Symbol> symbol = {};
};

struct Attributes {
  Associativity associativity = Associativity::none;
  Preference preference = Preference::plain;
  bool is_reject = false;
  bool is_bracket = false;
  bool is_longest_match = false;
  bool is_caseless = false;
  bool is_for_editors = false;  // It serves error recovery or completion, and is no part of the language.
  bool ignores_layout = false;
  std::string constructor = {};
  Span constructor_span = {};  // Without any quotes.
  std::vector<Constraint> constraints = {};
};

struct Production {
  Span span;
  Level level;
  Symbol result;
  std::vector<Symbol> symbols = {};
  std::optional<std::vector<TemplatePart>> template_parts = {};  // In place of `symbols`.
  Attributes attributes = {};
  bool is_reference = false;  // In priorities: only `Sort.Constructor`.
};

/// One step of a chain of priorities.
struct Group {
  std::vector<Production> members;
  Associativity associativity = Associativity::none;
  std::vector<std::size_t> arguments = {};  // From `<0, 2>`.
  bool is_transitive = true;
  Associativity towards_next = Associativity::none;  // For `A left B`, in place of `A > B`.
};

struct Restriction {
  Level level;
  std::vector<Symbol> symbols;
  std::vector<Lookahead> lookaheads;
};

struct Import {
  std::string name;
  Span span;
  std::optional<std::uint32_t> module = {};  // Once the module is found, its index among those of the grammar.
};

struct Module {
  Source source;
  std::string name;
  Span name_span;  // Has no file if the first line is malformed.
  Span header;
  std::vector<Import> imports;
  std::vector<Symbol> sorts;  // The declared ones.
  std::vector<std::pair<Level, Symbol>> start_symbols;
  std::vector<Production> productions;
  std::vector<std::vector<Group>> priorities;
  std::vector<Restriction> restrictions;

  // The template options, which hold for this module only.
  std::optional<std::string> tokenize;
  std::vector<Lookahead> keyword_lookaheads;
  std::vector<Production> keyword_productions;  // `ID = keyword {reject}`, with no symbols.
};

}  // namespace syntax
}  // namespace pleach::internal::sdf
