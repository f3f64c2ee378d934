// Collects every definition of each dynamic rule in a program, and generates the strategies that apply the rules.
//
// At run time a rule is a closure: a number, its *stamp*, that identifies the rule in the source, and the values that
// it captured. Rules that differ only in the names of their variables share a stamp, so that they count as equal when
// two branches of a fork are intersected.
#pragma once

#include <map>
#include <tuple>

#include "stratego/dynamic/left_side_index.hpp"
#include "support/diagnostic.hpp"

namespace pleach::internal::stratego::dynamic {

/// A strategy's name, and how many strategies and terms it takes.
using Signature = std::tuple<std::string, std::size_t, std::size_t>;

/// `node` is a definition, a call or a rule head.
[[nodiscard]] Signature signature_of(const Node& node);

/// The variable that holds the term to which a lifted rule is applied.
inline constexpr const char* subject_variable = "term%";

/// One rule, with the dynamic rules inside it already lifted.
struct LiftedRule {
  Node head;
  Node rule;
  LeftSide left;
  std::vector<std::string> inherited;  // The variables of its context that it uses, in order of first use.
};

/// The names that a program may call. A strategy derived from a dynamic rule, such as `bagof-R`, is generated only if
/// it is among them.
struct Calls {
  NameSet names;
  bool are_computed = false;  // The program uses `call(...)`, so it may call any name.

  [[nodiscard]] bool contains(const std::string& name) const { return are_computed || names.contains(name); }
};

class Catalogue {
 public:
  Catalogue(const TermNames& term_names, Diagnostics& diagnostics)
      : term_names_(term_names), diagnostics_(diagnostics) {}

  void take_stamps_from(syntax::Stamps* stamps) { lasting_stamps_ = stamps; }

  void add_name(const std::string& name, const Span& span);
  void mark_dependent(const std::string& name) { names_.at(name).is_dependent = true; }

  /// Adds a left side, and reports an overlap with an earlier one. `defines` is false for `R :- t`, whose shape is
  /// never looked up.
  void add_left_side(const Node& head, const Node& pattern, bool defines);

  /// Adds a rule, and returns the term that builds its closure.
  [[nodiscard]] Node add_rule(LiftedRule lifted);

  /// Returns the generated definitions. `defined` has the signatures of the user's own strategies.
  [[nodiscard]] Nodes generate(const std::set<Signature>& defined, const Calls& called) const;

 private:
  struct Name {
    Span span;
    bool is_dependent = false;
  };

  /// A left side without the names of its variables.
  struct Shape {
    Node skeleton;
    bool has_hole;
    bool is_defined;
  };

  /// The rule that one stamp stands for.
  struct Variant {
    Node head;
    Node closure;  // The pattern that matches the rule's closures.
    Node rule;
  };

  /// The rules of one signature.
  struct Family {
    Span span;
    std::vector<Shape> shapes = {};
    std::map<std::string, std::size_t> shape_by_text = {};
    LeftSideIndex index = {};
    std::vector<Variant> variants = {};
    /// For the rules whose closure holds the result itself: how many variables their left sides have.
    std::set<std::size_t> value_arities = {};
    Span first_value_rule = {};
  };

  class Generator;

  Family& family_of(const Node& head);
  void check_overlap(const std::string& name, const Shape& shape, const Family& family,
                     const std::vector<std::size_t>& candidates);

  const TermNames& term_names_;
  Diagnostics& diagnostics_;
  std::map<std::string, Name> names_;
  std::map<Signature, Family> families_;
  std::map<std::string, std::size_t> stamps_;  // Keyed by the rule's Fingerprint.
  syntax::Stamps* lasting_stamps_ = nullptr;
};

/// The stamp of a closure that holds the rule's result.
constexpr std::size_t value_stamp = 0;

/// The variables of a pattern outside its strategies, in order of first occurrence.
[[nodiscard]] std::vector<std::string> variables_of(const Node& pattern, const TermNames& term_names);

}  // namespace pleach::internal::stratego::dynamic
