// A grammar as it was written, with all its included files. Names are not yet resolved.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ag/options.hpp"
#include "support/recovery.hpp"

namespace pleach::internal::ag {

/// The limit on the nesting of brackets, of sets that refer to sets, and of included files.
constexpr std::size_t max_nesting = 200;

struct Name {
  std::string text;
  Span span;
};

/// A reference in embedded code: `@first` or `@first.second`.
struct Reference {
  std::size_t offset;  // The offset of the `@` in the snippet's text.
  std::string first;
  std::string second;
  bool is_call = false;   // Whether a `(` follows.
  bool may_move = false;  // Whether the reference is evaluated at most once, in a context that accepts an rvalue.
};

/// A piece of embedded code in the host language.
struct Snippet {
  Span span;
  std::size_t column = 0;  // In bytes, from 0.
  bool is_body = false;    // Whether it is a function body and not an expression.
  std::vector<Reference> references;
  bool is_braced = false;  // Set for the right-hand side of a rule only.
};

/// How a nonterminal's trees are stored: as nodes, or in one of the containers that TYPE offers.
enum class Shape { data, list, maybe, either, map, set, tuple };

namespace syntax {

/// A set of nonterminals or of constructors.
struct Set {
  enum class Kind { name, all, path, sum, difference, intersection };
  Kind kind;
  Name name = {};
  Name goal = {};  // For the path `A -> B`, `name` is A and `goal` is B.
  std::vector<Set> operands = {};
};

struct Type {
  enum class Kind { named, host, self };
  Kind kind;
  Name name;
};

struct Attribute {
  Name name;
  bool is_inherited = false;
  bool is_synthesized = false;
  bool is_starred = false;
  Type type;
  std::optional<Snippet> initial;
  std::optional<Snippet> combine;  // The operator of `USE {combine} {unit}`.
  Snippet unit;
  Span span = {};
};

struct Field {
  Name name;
  Type type;
  Span span = {};  // Of a field of a production only.
};

struct Alternative {
  Set constructors;
  std::vector<Field> fields;
  Span span = {};
};

struct Pattern {
  enum class Kind { target, wildcard, tuple, constructor };
  Kind kind;
  Name owner = {};
  Name name = {};                   // The attribute, or the constructor.
  std::vector<Pattern> parts = {};  // The subpatterns. A target has one if it is written `x@(...)`.
};

struct Rule {
  Span span;  // The span of the left-hand side.
  std::optional<Name> label;
  Pattern pattern;
  bool overrides = false;
  std::optional<Snippet> updated;  // In `UPDATE @a.b { ... }`, the reference `@a.b`.
  Snippet code;
};

/// `loc.local : UNIQUEREF chain`.
struct Unique {
  Name local;
  Name chain;
};

/// One side of an ordering constraint `a < b`: the attribute `owner.name`, or a rule's label if `owner` is empty.
struct Occurrence {
  Name owner;
  Name name;
};

struct Order {
  Occurrence before;
  Occurrence after;
};

/// UUAG's `AUGMENT subject = code`, where `subject` is an attribute, or `AROUND subject = code`, where it is a child.
struct Advice {
  Name subject;
  Snippet code;
};

struct Merge {
  Field child;
  std::vector<Name> sources;
  Snippet code;
};

/// One alternative of a SEM declaration: `| Con1 Con2` and the items after it.
struct Semantics {
  Set constructors;
  std::vector<Rule> rules;
  std::vector<Field> local_types;
  std::vector<Field> instances;
  std::vector<Unique> uniques;
  std::vector<Order> orders;
  std::vector<Advice> augments;
  std::vector<Advice> arounds;
  std::vector<Merge> merges;
  Span span;
  bool lacks_rules = false;  // Whether a syntax error made the parser skip some.
};

/// A DATA, TYPE, ATTR or SEM declaration. Each applies to a set of nonterminals.
struct Declaration {
  Set nonterminals;
  bool defines = false;  // True for DATA and TYPE, which introduce the nonterminals.
  Shape shape = Shape::data;
  std::vector<Attribute> attributes;
  std::vector<Alternative> alternatives;
  std::vector<Semantics> semantics;
  Span span;
};

struct NamedSet {
  Name name;
  Set members;
  bool extends = false;
  Span span = {};
};

struct Block {
  enum class Place { imports, before_nodes, before_rules, last };
  Place place;
  Snippet code;
};

struct Module {
  std::optional<Name> name;
  std::vector<Declaration> declarations;
  std::vector<NamedSet> sets;
  std::vector<Set> wrappers;
  std::vector<Set> incrementals;
  std::vector<Block> blocks;
  std::vector<Name> haskell_only;  // Uses of features that are supported only with --host haskell.
  std::vector<std::string> files;  // The main file comes first.

  // What matters only to an editor, since it has names in it.
  std::vector<std::pair<Span, Source>> includes;
  std::vector<Set> ignored_sets;  // As after DERIVING.
  std::vector<Span> ignored_code;

  Recovery recovery;             // The syntax errors and the missing files.
  bool lacks_structure = false;  // Whether the skipped text may declare nonterminals, fields or sets.
};

}  // namespace syntax

}  // namespace pleach::internal::ag
