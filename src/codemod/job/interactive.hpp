// `rewrite --interactive`: shows each change as a diff, and keeps only those that the user accepts.
#pragma once

#include <pleach/engine/source_jobs.hpp>

#include "codemod/check/checked_print.hpp"
#include "platform/source_text.hpp"

namespace pleach::internal::codemod {

/// Prints the result of the rules with only the sites that its argument accepts, and with the document's renames.
using Printing = std::function<Printed(const std::function<bool(const Site&)>&)>;

/// Asks about each site, outer ones first, and then about each renamed variable. A change is shown with the imports
/// that it adds or removes. Returns the file with the accepted changes, and sets `has_quit` if the user has had enough.
[[nodiscard]] Printed print_by_asking(const SourceText& file, const Printing& print, Renames& renames,
                                      const std::function<api::RewriteJob::Answer(std::string_view)>& ask,
                                      bool& has_quit);

}  // namespace pleach::internal::codemod
