// The statements for one production in one visit.
//
// Each value has a place: a parameter, a field, a variable, or a member of a frame or of a child's result. The reads
// of a place are counted down, so that the last one can move the value or overwrite it. That is how a starred attribute
// stays in its cell: the schedule has put the cell's other readers first.
#pragma once

#include "ag/emit.hpp"

namespace pleach::internal::ag {

/// The names and the parameters of the visit functions in one mode.
class Signatures {
 public:
  Signatures(const Grammar& grammar, const Schedule& schedule, Mode mode);

  /// `Tree_2_1` is the first visit of the second protocol of `Tree`.
  [[nodiscard]] std::string name(Index protocol, Index visit) const;
  [[nodiscard]] std::string frame_name(Index protocol, Index visit, const Production& production) const;

  /// The function with the visit's statements. For a visit that is remembered, it is not the one that parents call.
  [[nodiscard]] std::string body_name(Index protocol, Index visit) const;
  [[nodiscard]] bool is_remembered(Index protocol) const;

  /// Whether the visit finds or leaves a frame.
  [[nodiscard]] bool has_state(Index protocol, Index visit) const;

  /// Whether a synthesized attribute comes back in the cell that the visit was passed.
  [[nodiscard]] bool is_in_place(Index protocol, Index visit, Index attribute) const;

  /// The other synthesized attributes, which are members of its result.
  [[nodiscard]] std::vector<Index> results(Index protocol, Index visit) const;

  [[nodiscard]] static std::string parameter_name(const Attribute& attribute);
  [[nodiscard]] std::string parameter_list(Index protocol, Index visit) const;

  /// Passes the visit's own parameters on.
  [[nodiscard]] std::string forwarded(Index protocol, Index visit) const;

  /// The first argument of every visit: `arena`, `memo`, or nothing if no visit needs one.
  [[nodiscard]] const std::string& context() const { return context_; }

  const Grammar& grammar;
  const Schedule& schedule;
  const Mode mode;

 private:
  std::vector<std::size_t> numbers_;  // By protocol.
  std::string context_;
};

struct StageId {
  Index protocol;
  Index plan;
  Index visit;
};

/// Whether the stage ends by handing all its work to the same visit of the rest of its list.
[[nodiscard]] bool is_loop(const Signatures& signatures, StageId id);

/// Ends with a `return`; or for a loop, with the parameters set for the next round.
void emit_stage(const Signatures& signatures, StageId id, RuleFunctions& rules, CppWriter& out);

}  // namespace pleach::internal::ag
