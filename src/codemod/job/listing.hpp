// The output of a job other than diffs: matches as text, and matches, edits and skipped files as lines of JSON.
#pragma once

#include "codemod/rules/service_handler.hpp"
#include "platform/source_text.hpp"

namespace pleach::internal::codemod {

/// Replaces each line break, with the indentation after it, by a space.
[[nodiscard]] std::string on_one_line(std::string_view text);

[[nodiscard]] std::vector<Diagnostic> left_site_warnings(const Source& source, std::span<const LeftSite> sites);

/// Lists each match as `path:line:column: text`, where the text is the line on which the match starts.
[[nodiscard]] std::string list_matches(const SourceText& file, std::span<const Match> matches);

[[nodiscard]] std::string matches_as_json(const SourceText& file, std::span<const Match> matches);
[[nodiscard]] std::string edits_as_json(const SourceText& file, const Printed& result);
[[nodiscard]] std::string left_sites_as_json(const SourceText& file, std::span<const LeftSite> sites);
[[nodiscard]] std::string skipped_as_json(std::string_view path, const Diagnostic& why);

}  // namespace pleach::internal::codemod
