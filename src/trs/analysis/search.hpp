// Backtracking search for the parameters of a termination argument: a precedence, a projection, coefficients.
//
// A puzzle tests a constraint in three-valued logic, under the choices made so far. Where that is not enough it names
// the choice that it needs, so nothing is chosen that no constraint looks at. The search restarts now and then with the
// constraints that failed most in front, which keeps it from thrashing among those that have nothing to do with it.
#pragma once

#include <cstdint>
#include <vector>

#include "trs/analysis/effort.hpp"

namespace pleach::internal::trs::analysis {

struct Question {
  std::uint32_t subject = 0;
  std::uint32_t object = 0;
  std::uint32_t options = 0;
};

struct Outcome {
  enum class Truth : std::uint8_t { no, open, yes };

  Truth truth = Truth::no;
  Question question = {};  // If it is open.

  static Outcome of(bool holds) { return {holds ? Truth::yes : Truth::no}; }
  static Outcome asking(Question question) { return {Truth::open, question}; }

  [[nodiscard]] bool holds() const { return truth == Truth::yes; }
  [[nodiscard]] bool fails() const { return truth == Truth::no; }

  // If both are open, the question of the first is asked.
  friend Outcome operator&(const Outcome& a, const Outcome& b) { return b.truth < a.truth ? b : a; }
  friend Outcome operator|(const Outcome& a, const Outcome& b) { return b.truth > a.truth ? b : a; }
};

class Puzzle {
 public:
  virtual ~Puzzle() = default;

  /// If it succeeds, the choices stand, and every constraint holds whatever the remaining ones are.
  [[nodiscard]] bool solve(std::size_t constraints, Effort& effort);

 private:
  virtual Outcome test(std::size_t constraint) = 0;
  virtual void choose(const Question& question, std::uint32_t option) = 0;

  /// Undoes the latest choice.
  virtual void retract(const Question& question) = 0;
};

/// A puzzle whose choices are independent, and numbered by Question::subject.
class Assignment : public Puzzle {
 protected:
  static constexpr std::uint32_t unset = UINT32_MAX;

  /// Makes `count` more unknowns, and gives the number of the first.
  std::uint32_t add_unknowns(std::size_t count) {
    options_.insert(options_.end(), count, unset);
    return static_cast<std::uint32_t>(options_.size() - count);
  }

  [[nodiscard]] std::uint32_t option(std::uint32_t unknown) const { return options_[unknown]; }

 private:
  void choose(const Question& question, std::uint32_t chosen) final { options_[question.subject] = chosen; }
  void retract(const Question& question) final { options_[question.subject] = unset; }

  std::vector<std::uint32_t> options_;
};

}  // namespace pleach::internal::trs::analysis
