// Matches as lines for people, and matches, edits and trouble as lines of JSON for programs.
#pragma once

#include "codemod/files/source_text.hpp"
#include "codemod/rules/services.hpp"

namespace pleach::internal::codemod {

/// `path:line:column: text`, with the line on which each starts.
[[nodiscard]] std::string list_matches(const SourceText& file, std::span<const Match> matches);

[[nodiscard]] std::string matches_as_json(const SourceText& file, std::span<const Match> matches);
[[nodiscard]] std::string edits_as_json(const SourceText& file, const Printed& result);
[[nodiscard]] std::string left_sites_as_json(const SourceText& file, std::span<const LeftSite> sites);
[[nodiscard]] std::string trouble_as_json(std::string_view path, const Diagnostic& why);

}  // namespace pleach::internal::codemod
