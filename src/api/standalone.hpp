// The program that `pleach compile` has built into an executable, as a public Program.
#pragma once

#include <pleach/detail/prelude.hpp>
#include <pleach/engine/api.hpp>

namespace pleach::api {

/// Runs the front end on the embedded sources, as `pleach compile` did. The result has the same numbering of symbols as
/// the linked code, which its jobs then run. Throws Error.
[[nodiscard]] Program load_standalone(const pleach::detail::Standalone& standalone, ProgramOptions options);

/// Whether a Stratego program parses its own command line, as one that uses `io-wrap` does.
[[nodiscard]] bool parses_own_arguments(const Program& program);

}  // namespace pleach::api
