// The generalised LR algorithm, over tokens that may overlap.
//
// It works in *rounds*, one for each offset at which some stack's last token ends. While there is one stack with one
// thing to do, it is a plain LR parser. Otherwise a round follows Rekers' algorithm: when a node that has been
// processed gets a new link, the reductions through that link are done too.
#pragma once

#include "sdf/parse/parser.hpp"

namespace pleach::internal::sdf {

struct Recognition {
  /// A reduction that a layout constraint has refused.
  struct Violation {
    ProductionId production;
    const Constraint* constraint;
    std::vector<Extent> children;
  };

  Tree tree;  // Its root is `none` if the text does not parse.
  bool has_alternatives = false;
  std::uint32_t last_offset = 0;            // That of the last round.
  std::optional<Violation> violation = {};  // The latest one in that round.
};

/// Throws Error at a limit, or if the text is so ambiguous that parsing it would take too long.
[[nodiscard]] Recognition recognise(Parser& parser, const Source& source, const std::vector<ProductionId>& starts,
                                    const Limits& limits, Ambiguities ambiguities);

/// An item of a phrase that has begun, at the place where a text fails to parse.
struct Expectation {
  ItemId item;
  std::uint32_t offset;
  std::uint32_t phrase_start;
};

/// Parses up to the round at `offset`, and returns the items that wait for a symbol there or after the layout there.
[[nodiscard]] std::vector<Expectation> expectations_at(std::uint32_t offset, Parser& parser, const Source& source,
                                                       const std::vector<ProductionId>& starts, const Limits& limits);

}  // namespace pleach::internal::sdf
