// The findings of `pleach lint` as text, JSON lines, GitHub's workflow commands or SARIF 2.1.0.
#pragma once

#include "codemod/job/language_rules.hpp"
#include "codemod/job/lint.hpp"

namespace pleach::internal::codemod {

/// Writes the findings of one file. `mark_size` is the size of its byte order mark. In SARIF, each result starts with a
/// comma, which the first of a run must lose.
[[nodiscard]] std::string findings_text(api::LintJob::Format format, std::span<const Report> findings,
                                        const Source& source, std::size_t mark_size);

// The text of a SARIF log before and after its results, which are streamed between the two.
[[nodiscard]] std::string sarif_opening(const RulesByLanguage& rules);
[[nodiscard]] std::string sarif_closing(const Summary& summary);

}  // namespace pleach::internal::codemod
