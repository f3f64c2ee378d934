// Keeps scanning linear when a token can run far from many offsets.
//
// In a grammar whose free text may hold expressions, that text can follow any expression, so it is tried after each
// name in the file and runs to the next delimiter, however distant. A run that comes to an offset in the same state as
// an earlier run has the same outcome from there on, so it stops there.
#pragma once

#include "sdf/scan/automaton.hpp"

namespace pleach::internal::sdf {

/// The long runs of the automaton over one text. Another text needs a new instance.
class LongRuns {
 public:
  /// Calls `found` as Automaton::match() does.
  template <typename Found>
  void match(Automaton& automaton, SymbolId symbol, std::string_view text, std::uint32_t at, const Found& found) {
    if (at < furthest_) {
      for (const std::uint32_t end : ends_of(automaton, symbol, text, at)) found(end);
    } else if (const std::uint32_t stop = automaton.match(symbol, text, at, found); stop - at > 4 * interval) {
      furthest_ = stop;
    }
  }

 private:
  static constexpr std::uint32_t interval = 64;  // The bytes between two offsets at which states are compared.

  using Checkpoint = std::pair<std::uint32_t, std::uint32_t>;  // An offset and a state.

  const std::vector<std::uint32_t>& ends_of(Automaton& automaton, SymbolId symbol, std::string_view text,
                                            std::uint32_t at);

  std::uint32_t furthest_ = 0;  // Only a run that starts within a long one is worth remembering.
  boost::unordered_flat_map<Checkpoint, std::size_t> run_through_;  // Indices into `ends_by_run_`.
  std::vector<std::vector<std::uint32_t>> ends_by_run_;
  std::vector<std::uint32_t> ends_;
  std::vector<Checkpoint> passed_;
};

}  // namespace pleach::internal::sdf
