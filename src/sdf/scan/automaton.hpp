// A deterministic automaton for the regular symbols of a grammar. It is built as the input asks for its parts.
//
// A state is a set of *stacks*, each a list of what remains to be matched, so that right recursion and nested comments
// need no special case. A reject is a *difference*: a pair of states that step together, and that may end where the
// first accepts and the second does not. A follow restriction is a test on a stack. Whether a state accepts thus
// depends on the next character, so acceptance is a property of transitions. The few transitions that must look further
// ahead lead to a test of the text.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include "sdf/grammar/grammar.hpp"

namespace pleach::internal::sdf {

class Automaton {
 public:
  explicit Automaton(const Grammar& grammar);

  /// Calls `found(end)` for each offset, in order, such that `symbol` matches `text` from `at` to there. Returns the
  /// offset of the character at which it gave up. `symbol` must be regular, and a NUL byte must follow `text`.
  template <typename Found>
  std::uint32_t match(SymbolId symbol, std::string_view text, std::uint32_t at, const Found& found) {
    Transition next = start_of(symbol);
    while (true) {
      auto byte = static_cast<unsigned char>(text.data()[at]);
      if (next < rows_.size()) {
        const Transition* const rows = rows_.data();
        for (Transition plain = 0; byte < row_size && ((plain = rows[next + byte]) & flags) == 0; next = plain)
          byte = static_cast<unsigned char>(text.data()[++at]);
      }
      next = transition(next, text, at);

      if ((next & accepts) != 0) found(at);
      if ((next & ends) != 0) return at;
      at += byte < row_size ? 1 : static_cast<std::uint32_t>(character_at(text, at).size);
      next &= ~flags;
    }
  }

  // What match() does, one character at a time.

  struct Move {
    bool accepts;                       // The symbol may end before the character.
    std::optional<std::uint32_t> next;  // The state after it.
  };
  [[nodiscard]] std::uint32_t first_state(SymbolId symbol) { return start_of(symbol); }
  [[nodiscard]] Move move(std::uint32_t state, std::string_view text, std::uint32_t at) {
    const Transition next = transition(state, text, at);
    return {(next & accepts) != 0, (next & ends) != 0 ? std::nullopt : std::optional(next & ~flags)};
  }

  /// Whether `symbol` can match some text that starts with the ASCII character at `at`, whatever follows that.
  [[nodiscard]] bool may_start(SymbolId symbol, std::string_view text, std::uint32_t at);

 private:
  /// The target state, times `row_size`, plus the flags below.
  using Transition = std::uint32_t;
  static constexpr Transition row_size = 128;
  static constexpr Transition flags = row_size - 1;
  static constexpr Transition accepts = 1;  // The symbol may end before this character.
  static constexpr Transition ends = 2;     // There is no target.
  static constexpr Transition unknown = 4;  // It has not been computed.
  static constexpr Transition tests = 8;    // In place of a state, it has an index into `tests_`.
  static constexpr Transition no_row = 16;  // The target's transitions are all in `others_`.

  Transition transition(Transition from, std::string_view text, std::uint32_t at) {
    const auto byte = static_cast<unsigned char>(text.data()[at]);
    const bool is_known = byte < row_size && from < rows_.size() && (rows_[from + byte] & (unknown | tests)) == 0;
    return is_known ? rows_[from + byte] : slow_transition(from, text, at);
  }

  enum class StackId : std::uint32_t { empty };
  enum class StateId : std::uint32_t { dead };

  struct Stack {
    enum class Kind : std::uint8_t {
      symbol,       // The symbol `first`.
      body,         // The symbol `first`, without its rejects and restrictions.
      rest,         // The symbols of production `first`, from number `second` on.
      literal,      // The text of the literal `first`, from byte `second` on.
      more,         // Any further elements of the list `first`.
      restriction,  // The restrictions of the symbol `first`.
      difference,   // The state `first`, less the state `second`.
    };
    Kind kind;
    std::uint32_t first;
    std::uint32_t second;
    StackId below;

    bool operator==(const Stack&) const = default;
  };

  struct StackHash {
    std::size_t operator()(const Stack& stack) const;
  };

  /// Whether the text breaks one of the longer restrictions of `symbol`, and what follows from either answer.
  struct Test {
    SymbolId symbol;
    std::array<Transition, 2> outcomes;
  };

  class Step;

  [[nodiscard]] Transition start_of(SymbolId symbol) {
    return starts_[symbol] != 0 ? starts_[symbol] : add_start(symbol);
  }
  Transition add_start(SymbolId symbol);
  Transition& entry(Transition state, char32_t code);
  Transition slow_transition(Transition state, std::string_view text, std::uint32_t at);
  StackId push(Stack::Kind kind, std::uint32_t first, std::uint32_t second, StackId below);
  StateId state_of(std::vector<StackId> stacks);

  const Grammar& grammar_;
  IdVector<SymbolId, Transition> starts_;
  std::vector<Transition> rows_;  // The transitions of the first states on ASCII characters other than NUL.
  boost::unordered_flat_map<std::pair<Transition, char32_t>, Transition> others_;
  std::vector<Test> tests_;
  IdVector<StackId, Stack> stacks_;
  boost::unordered_flat_map<Stack, StackId, StackHash> stack_ids_;
  IdVector<StateId, std::vector<StackId>> states_;
  boost::unordered_flat_map<std::vector<StackId>, StateId> state_ids_;
  std::size_t size_ = 0;  // The number of stacks in all states together.
};

}  // namespace pleach::internal::sdf
