// Backtracking search for the parameters of a termination argument: a precedence, a projection, coefficients.
//
// A problem evaluates each constraint in three-valued logic under the choices made so far. If the result is undecided,
// the problem names the choice to make next, so the search never branches on an irrelevant parameter. To avoid
// thrashing, the search restarts at growing intervals, with the constraints that failed most often first.
#pragma once

#include <cstdint>
#include <vector>

#include "trs/analysis/fuel.hpp"

namespace pleach::internal::trs::analysis {

/// A point at which the search branches, into `options` alternatives. `subject` and `object` say what is being chosen:
/// for example, the two symbols whose precedence is to be decided.
struct ChoicePoint {
  std::uint32_t subject = 0;
  std::uint32_t object = 0;
  std::uint32_t options = 0;
};

struct Outcome {
  enum class Truth : std::uint8_t { no, open, yes };

  Truth truth = Truth::no;
  ChoicePoint choice = {};  // If `truth` is `open`, which means undecided: the choice to make next.

  static Outcome of(bool holds) { return {holds ? Truth::yes : Truth::no}; }
  static Outcome undecided(ChoicePoint choice) { return {Truth::open, choice}; }

  [[nodiscard]] bool holds() const { return truth == Truth::yes; }
  [[nodiscard]] bool fails() const { return truth == Truth::no; }

  // Three-valued AND and OR. If both operands are undecided, the result has the `choice` of the first.
  friend Outcome operator&(const Outcome& a, const Outcome& b) { return b.truth < a.truth ? b : a; }
  friend Outcome operator|(const Outcome& a, const Outcome& b) { return b.truth > a.truth ? b : a; }
};

class ConstraintProblem {
 public:
  virtual ~ConstraintProblem() = default;

  /// Backtracks over the options of the choices that test() asks for, until test(i) holds for every i below
  /// `constraints`. Returns whether it succeeded. If so, the choices stay in effect, and the constraints hold however
  /// the remaining choices would be made.
  [[nodiscard]] bool solve(std::size_t constraints, Fuel& fuel);

 private:
  virtual Outcome test(std::size_t constraint) = 0;
  virtual void choose(const ChoicePoint& choice, std::uint32_t option) = 0;

  /// Undoes the latest choice.
  virtual void retract(const ChoicePoint& choice) = 0;
};

/// A ConstraintProblem in which each choice gives a value to one numbered unknown, such as a coefficient.
/// ChoicePoint::subject is the unknown's number, and the chosen option is its value.
class Assignment : public ConstraintProblem {
 protected:
  static constexpr std::uint32_t unset = UINT32_MAX;

  /// Adds `count` unknowns, and returns the number of the first.
  std::uint32_t add_unknowns(std::size_t count) {
    options_.insert(options_.end(), count, unset);
    return static_cast<std::uint32_t>(options_.size() - count);
  }

  [[nodiscard]] std::uint32_t option(std::uint32_t unknown) const { return options_[unknown]; }

 private:
  void choose(const ChoicePoint& choice, std::uint32_t chosen) final { options_[choice.subject] = chosen; }
  void retract(const ChoicePoint& choice) final { options_[choice.subject] = unset; }

  std::vector<std::uint32_t> options_;
};

}  // namespace pleach::internal::trs::analysis
