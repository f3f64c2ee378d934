// A grammar as it was written, with all its included files. Names are not yet resolved.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ag/options.hpp"
#include "support/diagnostic.hpp"

namespace pleach::internal::ag {

/// Of brackets, of sets that name sets, and of included files.
constexpr std::size_t max_nesting = 200;

struct Name {
  std::string text;
  Span span;
};

/// `@first` or `@first.second`.
struct Reference {
  std::size_t offset;  // Of the `@`, in the snippet's text.
  std::string first;
  std::string second;
  bool is_call = false;   // A `(` follows.
  bool may_move = false;  // It is evaluated at most once, in a place where an rvalue does as well as an lvalue.
};

/// Text in the host language.
struct Snippet {
  Span span;
  std::size_t column = 0;  // In bytes, from 0.
  bool is_body = false;    // Statements, not an expression.
  std::vector<Reference> references;
};

/// How a nonterminal's trees are stored: as nodes, or in one of the containers that TYPE offers.
enum class Shape { data, list, maybe, either, map, set, tuple };

namespace syntax {

/// A set of nonterminals or of constructors.
struct Set {
  enum class Kind { name, all, path, sum, difference, intersection };
  Kind kind;
  Name name = {};
  Name goal = {};  // Of a path.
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
  std::optional<Snippet> combine;  // USE has both this and a unit.
  Snippet unit;
};

struct Field {
  Name name;
  Type type;
};

struct Alternative {
  Set constructors;
  std::vector<Field> fields;
};

struct Pattern {
  enum class Kind { target, wildcard, tuple, constructor };
  Kind kind;
  Name owner = {};
  Name name = {};                   // The attribute, or the constructor.
  std::vector<Pattern> parts = {};  // A target has one if it is written `x@(...)`.
};

struct Rule {
  Span span;  // Of the left-hand side.
  std::optional<Name> label;
  Pattern pattern;
  bool overrides = false;
  std::optional<Snippet> updated;  // The reference after UPDATE.
  Snippet code;
};

struct Unique {
  Name local;
  Name chain;
};

/// `owner.name`, or a rule's label if the owner is empty.
struct Occurrence {
  Name owner;
  Name name;
};

struct Order {
  Occurrence before;
  Occurrence after;
};

/// AUGMENT an attribute, or AROUND a child.
struct Advice {
  Name subject;
  Snippet code;
};

struct Merge {
  Field child;
  std::vector<Name> sources;
  Snippet code;
};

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
};

/// DATA, TYPE, ATTR and SEM all say something about a set of nonterminals.
struct Declaration {
  Set nonterminals;
  bool defines = false;
  Shape shape = Shape::data;
  std::vector<Attribute> attributes;
  std::vector<Alternative> alternatives;
  std::vector<Semantics> semantics;
};

struct NamedSet {
  Name name;
  Set members;
  bool extends = false;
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
  std::vector<Name> haskell_only;  // Uses of what has no meaning in C++.
  std::vector<std::string> files;  // The root comes first.
};

}  // namespace syntax

/// Reads a file and what it includes; the declarations of an included file come before the includer's. Throws Error.
[[nodiscard]] syntax::Module load_module(const std::string& path, const Options& options, Diagnostics& diagnostics);

}  // namespace pleach::internal::ag
