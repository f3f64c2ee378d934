// A grammar after name resolution, in which the implicit rules have been made explicit.
//
// Each production is a small data-flow graph of values and rules. A value is a field, a local, a computed child or an
// attribute occurrence. A rule that the compiler supplied has the same form as a written one, including its text, so
// later passes can treat them alike.
//
// Invariant: a value has at most one rule. Fields, `lhs`'s inherited values and a child's synthesized ones have none.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ag/syntax.hpp"

namespace pleach::internal::ag {

/// An index into a vector, or `none`. The variable's name says which vector.
using Index = std::size_t;
constexpr Index none = static_cast<Index>(-1);

/// The limit on the values of all productions together. A declaration can name a whole set of nonterminals, so a short
/// grammar can have a great many values.
constexpr std::size_t max_values = 2'000'000;

/// A vector whose items can also be found by name.
template <class T>
class Named {
 public:
  Index add(const std::string& name, T item) {
    positions_.emplace(name, items_.size());
    items_.push_back(std::move(item));
    return items_.size() - 1;
  }

  [[nodiscard]] Index find(std::string_view name) const {
    const auto found = positions_.find(name);
    return found == positions_.end() ? none : found->second;
  }

  [[nodiscard]] std::vector<std::string_view> names() const {
    std::vector<std::string_view> result;
    result.reserve(positions_.size());
    for (const auto& entry : positions_) result.emplace_back(entry.first);
    return result;
  }

  T& operator[](Index index) { return items_[index]; }
  const T& operator[](Index index) const { return items_[index]; }
  [[nodiscard]] std::size_t size() const { return items_.size(); }
  auto begin() { return items_.begin(); }
  auto end() { return items_.end(); }
  auto begin() const { return items_.begin(); }
  auto end() const { return items_.end(); }

 private:
  std::vector<T> items_;
  std::map<std::string, Index, std::less<>> positions_;
};

struct Type {
  std::string text;  // The C++ spelling. Empty for a local with no declared type.
  Index nonterminal = none;
  const syntax::Type* written = nullptr;
};

struct Attribute {
  const syntax::Attribute* written;
  Type type;
  Index partner = none;  // If both inherited and synthesized: its index among the attributes of the other direction.

  [[nodiscard]] const std::string& name() const { return written->name.text; }
  [[nodiscard]] bool is_self() const { return written->type.kind == syntax::Type::Kind::self; }
};

struct Value {
  enum class Kind { field, inherited, synthesized, child_inherited, child_synthesized, local, instance };
  Kind kind;
  std::string name;  // The name by which rules refer to it, such as `left.min`.
  Type type;
  const Attribute* attribute = nullptr;
  Index child = none;
  Index rule = none;

  [[nodiscard]] bool needs_rule() const {
    return kind != Kind::field && kind != Kind::inherited && kind != Kind::child_synthesized;
  }
  [[nodiscard]] bool is_inherited() const { return kind == Kind::inherited || kind == Kind::child_inherited; }
  [[nodiscard]] bool is_starred() const { return attribute != nullptr && attribute->written->is_starred; }
  /// Whether the attribute is inherited but not chained. No rule of the receiving node can change such a value.
  [[nodiscard]] bool is_read_only() const { return is_inherited() && attribute->partner == none; }
  [[nodiscard]] bool is_cell() const { return is_starred() && !is_read_only(); }
};

struct Child {
  std::string name;
  Index nonterminal;
  Index tree;                 // The value that holds the child's tree: a field, or a computed `inst.c`.
  Index first_inherited = 0;  // The child's attributes are consecutive values, from these indices on.
  Index first_synthesized = 0;
  bool is_merged = false;  // Whether a MERGE hides its synthesized attributes from copy rules.
};

/// A reference to a value, such as `@left.min`, with its position in the rule's text.
struct Input {
  Index value;
  std::size_t offset;
  std::size_t length;
  bool may_move;
};

struct Pattern {
  syntax::Pattern::Kind kind = syntax::Pattern::Kind::wildcard;
  Index target = none;  // An index into the rule's targets.
  std::string constructor = {};
  std::vector<Pattern> parts = {};
};

struct Rule {
  enum class Origin { written, copy, use, self, unique, initial };
  Origin origin;
  Span span;  // For an implicit rule, this is usually the span of its production.
  std::vector<Index> targets;
  std::optional<Pattern> pattern;  // Absent if the whole result goes to one target.
  std::string text;
  const Snippet* code = nullptr;  // The user's code in `text`. Null if the compiler supplied all of the text.
  std::vector<Input> inputs;
  Index updated = none;      // In `UPDATE @a { ... }`, the value `a` that the rule modifies.
  Index consumed = none;     // The starred value whose storage the result takes over; see cells.cpp.
  bool is_copy = false;      // Whether the right side is just one reference, such as `@lhs.env`.
  bool is_snapshot = false;  // Whether the rule copies a starred value that another rule will overwrite.

  [[nodiscard]] std::vector<Index> reads() const;
};

/// An ordering constraint: the value `after` must be computed after `before`, although it does not read it.
struct Order {
  Index before;
  Index after;
  Span span;
  // If the constraint comes from a starred (in-place) attribute: the rule that reads its value, and the rule that then
  // overwrites that value. Otherwise both are `none`.
  Index reader = none;
  Index writer = none;
};

struct Production {
  Name name;
  Index nonterminal;
  Named<Index> fields;  // Both `fields` and `locals` map names to indices into `values`.
  Named<Index> locals;
  Named<Child> children;
  std::vector<Value> values;
  Index first_inherited = 0;
  Index first_synthesized = 0;
  std::vector<Rule> rules;
  std::vector<Order> orders;
  bool lacks_rules = false;  // Whether a syntax error hides some of its rules.

  Index add(Value value);
  void add(Rule rule);
};

struct Nonterminal {
  Name name;
  Shape shape = Shape::data;
  Named<Attribute> inherited;
  Named<Attribute> synthesized;
  Named<Index> productions;
  bool is_wrapper = false;
  bool is_incremental = false;

  /// Whether this is a list, a map or a set. Those have two productions: an element with the tail `tl`, and then the
  /// empty sequence.
  [[nodiscard]] bool is_sequence() const { return shape == Shape::list || shape == Shape::map || shape == Shape::set; }
};

/// A Grammar points into its module, which must outlive it. It also points into itself, so it cannot be copied.
struct Grammar {
  const syntax::Module* module;
  Named<Nonterminal> nonterminals;
  std::vector<Production> productions;

  // What the sets in the module stand for.
  std::vector<std::vector<Index>> subjects;                                // The nonterminals of each declaration.
  std::vector<std::pair<const syntax::Alternative*, Index>> alternatives;  // Each with each of its productions.

  Recovery recovery;  // The module's, with the names that its syntax errors put in doubt indirectly.

  explicit Grammar(const syntax::Module& from) : module(&from), recovery(from.recovery) {}
  Grammar(Grammar&&) = default;

  [[nodiscard]] const Nonterminal& owner(const Production& production) const {
    return nonterminals[production.nonterminal];
  }
  /// Returns a name such as `Tree.Node`.
  [[nodiscard]] std::string name_of(const Production& production) const;
  [[nodiscard]] Type resolve(const syntax::Type& type) const;
};

/// Returns the rule on one line, such as `lhs.min = @right.min`.
[[nodiscard]] std::string text_of(const Production& production, const Rule& rule);

/// Returns "copy rule", "USE rule" and so on, or an empty string for a rule that the user wrote.
[[nodiscard]] std::string_view origin_of(const Rule& rule);

/// Returns the rule's location, text and origin, for a note in a diagnostic.
[[nodiscard]] std::string describe(const Production& production, const Rule& rule);

}  // namespace pleach::internal::ag
