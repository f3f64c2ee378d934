// The program that `pleach compile` has built into an executable, as a public Program.
#pragma once

#include <pleach/detail/module.hpp>
#include <pleach/engine/api.hpp>

namespace pleach::api {

/// Runs the front end on the sources that are embedded in this executable, as `pleach compile` did. The result numbers
/// its symbols as the executable's native code does, so jobs on it run that code. Throws Error.
[[nodiscard]] Program load_standalone(const pleach::detail::Standalone& standalone, ProgramOptions options);

/// Whether a Stratego program parses its own command line, as one that uses `io-wrap` does.
[[nodiscard]] bool parses_own_arguments(const Program& program);

}  // namespace pleach::api
