// A grammar with its names resolved and every rule spelled out.
//
// Each production is a small data-flow graph of values and rules. A rule that the compiler supplied looks like one
// that was written, text and all, so later passes need not tell them apart.
//
// Invariant: a value has at most one rule. Fields, `lhs`'s inherited values and a child's synthesized ones have none.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ag/syntax.hpp"

namespace pleach::internal::ag {

/// A position in a vector. The name of the variable says which.
using Index = std::size_t;
constexpr Index none = static_cast<Index>(-1);

/// In all productions together. Sets let a short text declare a great many.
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
  std::string text;  // As C++ spells it. Empty for a local without a signature.
  Index nonterminal = none;
  const syntax::Type* written = nullptr;
};

struct Attribute {
  const syntax::Attribute* written;
  Type type;
  Index partner = none;  // The same attribute in the other direction, if it is chained.

  [[nodiscard]] const std::string& name() const { return written->name.text; }
  [[nodiscard]] bool is_self() const { return written->type.kind == syntax::Type::Kind::self; }
};

struct Value {
  enum class Kind { field, inherited, synthesized, child_inherited, child_synthesized, local, instance };
  Kind kind;
  std::string name;  // As a rule spells it: `left.min`.
  Type type;
  const Attribute* attribute = nullptr;
  Index child = none;
  Index rule = none;

  [[nodiscard]] bool needs_rule() const {
    return kind != Kind::field && kind != Kind::inherited && kind != Kind::child_synthesized;
  }
  [[nodiscard]] bool is_inherited() const { return kind == Kind::inherited || kind == Kind::child_inherited; }
  [[nodiscard]] bool is_starred() const { return attribute != nullptr && attribute->written->is_starred; }
  /// An attribute that is only inherited is passed by reference, and is never changed.
  [[nodiscard]] bool is_read_only() const { return is_inherited() && attribute->partner == none; }
  [[nodiscard]] bool is_cell() const { return is_starred() && !is_read_only(); }
};

struct Child {
  std::string name;
  Index nonterminal;
  Index tree;                 // The value that is visited: a field or an instance.
  Index first_inherited = 0;  // Its attributes are consecutive values.
  Index first_synthesized = 0;
  bool is_merged = false;  // MERGE has taken its synthesized attributes.
};

/// A place in a rule's text that reads a value.
struct Input {
  Index value;
  std::size_t offset;
  std::size_t length;
  bool may_move;
};

struct Pattern {
  syntax::Pattern::Kind kind = syntax::Pattern::Kind::wildcard;
  Index target = none;  // Among the rule's targets.
  std::string constructor = {};
  std::vector<Pattern> parts = {};
};

struct Rule {
  enum class Origin { written, copy, use, self, unique, initial };
  Origin origin;
  Span span;  // A supplied rule points at its production.
  std::vector<Index> targets;
  std::optional<Pattern> pattern;  // Absent if the whole result goes to one target.
  std::string text;
  const Snippet* code = nullptr;  // Where the text, or the part of it that the user wrote, comes from.
  std::vector<Input> inputs;
  Index updated = none;      // The value that UPDATE starts from.
  Index consumed = none;     // The version of a cell whose place the result takes.
  bool is_copy = false;      // The text is one reference and no more.
  bool is_snapshot = false;  // It copies a version that is about to be overwritten.

  [[nodiscard]] std::vector<Index> reads() const;
};

/// `after` waits for `before`, though it does not read it.
struct Order {
  Index before;
  Index after;
  Span span;
  // If a cell is the reason: the rule that reads a version, and the one that consumes it.
  Index reader = none;
  Index writer = none;
};

struct Production {
  Name name;
  Index nonterminal;
  Named<Index> fields;  // These, and the locals, give values.
  Named<Index> locals;
  Named<Child> children;
  std::vector<Value> values;
  Index first_inherited = 0;
  Index first_synthesized = 0;
  std::vector<Rule> rules;
  std::vector<Order> orders;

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

  /// Its first production is an element and the rest, `tl`; its second is the end.
  [[nodiscard]] bool is_sequence() const { return shape == Shape::list || shape == Shape::map || shape == Shape::set; }
};

/// It points into its module, which has to outlive it, and into itself.
struct Grammar {
  const syntax::Module* module;
  Named<Nonterminal> nonterminals;
  std::vector<Production> productions;

  explicit Grammar(const syntax::Module& from) : module(&from) {}
  Grammar(Grammar&&) = default;

  [[nodiscard]] const Nonterminal& owner(const Production& production) const {
    return nonterminals[production.nonterminal];
  }
  /// `Tree.Node`.
  [[nodiscard]] std::string name_of(const Production& production) const;
  [[nodiscard]] Type resolve(const syntax::Type& type) const;
};

/// `lhs.min = @right.min`, on one line.
[[nodiscard]] std::string text_of(const Production& production, const Rule& rule);

/// "copy rule", "USE rule" and so on. Empty for a rule that was written.
[[nodiscard]] std::string_view origin_of(const Rule& rule);

/// The rule's text, with its place and its origin, for a note in a diagnostic.
[[nodiscard]] std::string describe(const Production& production, const Rule& rule);

}  // namespace pleach::internal::ag
