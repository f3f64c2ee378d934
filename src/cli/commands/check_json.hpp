// The lines of JSON that `pleach check --json` prints. docs/command-line.md lists their keys.
#pragma once

#include <pleach/engine/analysis.hpp>

namespace pleach::internal::cli {

/// `checked` is the file that was being checked, which is the path of a message that has no position.
[[nodiscard]] std::string message_as_json(const api::Message& message, const std::string& checked);

[[nodiscard]] std::string verdict_as_json(const api::Verdict& verdict, std::string_view question,
                                          const std::string& checked);

}  // namespace pleach::internal::cli
