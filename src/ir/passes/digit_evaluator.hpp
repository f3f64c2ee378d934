// Evaluates rules on chains (see choose_layouts.cpp) of which only the first few digits are known.
#pragma once

#include <boost/container/static_vector.hpp>

#include "ir/ir.hpp"

namespace pleach::internal::ir {

/// A step in computing a value that is not known. A list of steps is a program for a stack machine.
struct Step {
  enum class Kind : std::uint8_t {
    constant,  // Pushes the immediate `value`.
    rest,      // Pushes the digits of parameter `value` that are not known.
    call,      // Calls the function `value` on the values at the top.
  };

  Kind kind;
  Word value;

  bool operator==(const Step&) const = default;
};

using Steps = boost::container::static_vector<Step, 10>;

/// An immediate, of which `bits` low bits are known to be `digits`. `rest` computes the others.
struct PartlyKnown {  // NOLINT(bugprone-exception-escape): Steps of one capacity always fit each other.
  Steps rest;
  Word digits = 0;
  unsigned bits = 0;

  [[nodiscard]] static PartlyKnown constant(Word word) { return {{{Step::Kind::constant, word}}}; }
  [[nodiscard]] bool is_constant() const { return rest.size() == 1 && rest[0].kind == Step::Kind::constant; }
};

class DigitEvaluator {
 public:
  explicit DigitEvaluator(const Module& module);

  /// Evaluates a call, which must be sure to end. An inner call that needs an unknown digit is left as a Step. Returns
  /// nothing if this call itself needs one, or needs a node, or gives up, or would lose an inner call that may give up.
  [[nodiscard]] std::optional<PartlyKnown> result_of(FunctionId function, std::span<const PartlyKnown> arguments);

  /// Whether the evaluator has used up its steps, which bound the time that the pass adds to each start.
  [[nodiscard]] bool is_exhausted() const { return steps_left_ == 0; }

 private:
  /// The memory of the call at one depth. It is kept from one call to the next, since clearing a place for each
  /// variable would take longer than most calls do.
  struct Frame {
    IdVector<Var, PartlyKnown> values;
    std::vector<PartlyKnown> operands;
  };

  [[nodiscard]] std::optional<PartlyKnown> evaluate(FunctionId function, std::span<const PartlyKnown> arguments,
                                                    unsigned depth);
  [[nodiscard]] std::optional<PartlyKnown> evaluate(const Instruction& instruction, std::vector<PartlyKnown>& operands,
                                                    unsigned depth);
  [[nodiscard]] std::optional<PartlyKnown> pack(const Instruction& instruction,
                                                std::vector<PartlyKnown>& operands) const;
  [[nodiscard]] std::optional<PartlyKnown> unpack(const Instruction& instruction, PartlyKnown whole) const;

  const Module& module_;
  IdVector<FunctionId, bool> is_partial_;
  std::vector<Frame> frames_;
  std::vector<Steps> required_;  // The calls that were left as Steps and may give up.
  std::size_t steps_left_ = 300'000;
};

/// The bits that each digit of a chain takes.
[[nodiscard]] unsigned digit_bits(const Layouts& layouts, SortId chain);

}  // namespace pleach::internal::ir
