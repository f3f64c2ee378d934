// Collects every definition of each dynamic rule in a program, and generates the strategies that apply the rules.
//
// At run time a rule is a closure: a number, its *stamp*, that identifies the rule in the source, and the values that
// it captured. Rules that differ only in the names of their variables share a stamp, so that they count as equal when
// `s1 /R\ s2` intersects the rules that its two branches define.
#pragma once

#include <map>
#include <tuple>

#include "stratego/dynamic/left_side_index.hpp"
#include "support/diagnostic.hpp"

namespace pleach::internal::stratego::dynamic {

/// A strategy's name, and how many strategies and terms it takes.
using Signature = std::tuple<std::string, std::size_t, std::size_t>;

/// Returns the Signature of `node`, which is a definition, a call or the head of a dynamic rule.
[[nodiscard]] Signature signature_of(const Node& node);

/// The name of the generated variable that holds the term to which a dynamic rule is applied.
inline constexpr const char* subject_variable = "term%";

/// One dynamic rule, ready to become a top-level definition. Dynamic rules nested in it have already been translated.
struct LiftedRule {
  Node head;
  Node rule;
  LeftSide left;
  std::vector<std::string> inherited;  // The outer variables that the rule captures, in order of first use.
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

  /// Records `pattern` as a left side of the dynamic rule `head`, and reports an overlap with an earlier one. `defines`
  /// is false for the undefinition `R :- t`, for which no lookup is generated.
  void add_left_side(const Node& head, const Node& pattern, bool defines);

  /// Adds a rule. Returns the term that represents it at run time: its stamp and the values that it captures.
  [[nodiscard]] Node add_rule(LiftedRule lifted);

  /// Returns the generated definitions. `defined` has the signatures of the user's own strategies.
  [[nodiscard]] Nodes generate(const std::set<Signature>& defined, const Calls& called) const;

 private:
  struct Name {
    Span span;
    bool is_dependent = false;
  };

  /// A left side with its variables renamed by skeleton_of(). Left sides that differ only in names share one.
  struct Shape {
    Node skeleton;
    bool has_hole;
    bool is_defined;
  };

  /// One dynamic rule in the source, which stands for all that differ from it only in the names of their variables.
  struct Variant {
    Node head;
    Node closure;  // A pattern that matches this rule's stamp and binds the values that the rule captured.
    Node rule;
  };

  /// The dynamic rules that have the same name and the same numbers of parameters.
  struct Family {
    Span span;
    std::vector<Shape> shapes = {};
    std::map<std::string, std::size_t> shape_by_text = {};
    LeftSideIndex index = {};
    std::vector<Variant> variants = {};
    /// The numbers of variables in the left sides of the rules whose result is stored ready-made (see value_stamp).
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
  std::map<std::string, std::size_t> stamps_;  // The number that identifies each rule, by its Fingerprint text.
  syntax::Stamps* lasting_stamps_ = nullptr;
};

/// A rule whose result is known where it is defined, such as `R : x -> 1`, is stored as the pair (value_stamp, result).
constexpr std::size_t value_stamp = 0;

/// Returns the variables of a pattern, in order of first occurrence. Those inside a strategy `<s>` are left out.
[[nodiscard]] std::vector<std::string> variables_of(const Node& pattern, const TermNames& term_names);

}  // namespace pleach::internal::stratego::dynamic
