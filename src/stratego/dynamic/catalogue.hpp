// All that a program says of each dynamic rule, gathered from wherever it says it, and the definitions that follow.
//
// At run time a rule is a closure: a stamp that tells which rule of the text it is, with the values that it captured.
// Rules that differ only in the names of their variables get one stamp, so that branches which define them agree.
#pragma once

#include <map>
#include <tuple>

#include "stratego/dynamic/left_side_index.hpp"
#include "support/diagnostic.hpp"

namespace pleach::internal::stratego::dynamic {

/// A strategy's name, and how many strategies and terms it takes.
using Signature = std::tuple<std::string, std::size_t, std::size_t>;

/// Of a definition, a call or a rule head.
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

/// What a program may call. Of the strategies that derive from a dynamic rule, such as `bagof-R`, only those are made.
struct Calls {
  NameSet names;
  bool are_computed = false;

  [[nodiscard]] bool contains(const std::string& name) const { return are_computed || names.contains(name); }
};

class Catalogue {
 public:
  Catalogue(const Vocabulary& vocabulary, Diagnostics& diagnostics)
      : vocabulary_(vocabulary), diagnostics_(diagnostics) {}

  void take_stamps_from(syntax::Stamps* stamps) { lasting_stamps_ = stamps; }

  void add_name(const std::string& name, const Span& span);
  void mark_dependent(const std::string& name) { names_.at(name).is_dependent = true; }

  /// Reports a left side that overlaps with an earlier one. One that only undefines is never looked up.
  void add_left_side(const Node& head, const Node& pattern, bool defines);

  /// Returns the term that makes the rule's closure.
  [[nodiscard]] Node add_rule(LiftedRule lifted);

  /// `defined` are the user's own strategies.
  [[nodiscard]] Nodes generate(const std::set<Signature>& defined, const Calls& called) const;

 private:
  struct Name {
    Span span;
    bool is_dependent = false;
  };

  struct Shape {
    Node skeleton;
    bool has_hole;
    bool is_defined;
  };

  struct Variant {
    Node head;
    Node closure;  // As a pattern.
    Node rule;
  };

  /// The rules of one signature.
  struct Family {
    Span span;
    std::vector<Shape> shapes = {};
    std::map<std::string, std::size_t> shape_by_text = {};
    LeftSideIndex index = {};
    std::vector<Variant> variants = {};
    std::set<std::size_t> value_arities = {};  // Of the left sides whose closure holds the result itself.
    Span first_value_rule = {};
  };

  class Generator;

  Family& family_of(const Node& head);
  void check_overlap(const std::string& name, const Shape& shape, const Family& family,
                     const std::vector<std::size_t>& candidates);

  const Vocabulary& vocabulary_;
  Diagnostics& diagnostics_;
  std::map<std::string, Name> names_;
  std::map<Signature, Family> families_;
  std::map<std::string, std::size_t> stamps_;  // By a rule's text without the names of its variables.
  syntax::Stamps* lasting_stamps_ = nullptr;
};

/// The stamp of a closure that holds the rule's result.
constexpr std::size_t value_stamp = 0;

/// The variables of a pattern outside its strategies, in order of first occurrence.
[[nodiscard]] std::vector<std::string> variables_of(const Node& pattern, const Vocabulary& vocabulary);

}  // namespace pleach::internal::stratego::dynamic
