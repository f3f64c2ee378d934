// Loads a REC specification with its imports.
//
// An imported file may use symbols that it does not itself import, so all declarations are gathered before any rule is
// checked. Variables belong to their file. The rules of an import come before those of its importer.
#pragma once

#include "trs/spec.hpp"

namespace pleach::internal::trs {

constexpr std::size_t max_import_depth = 200;

[[nodiscard]] Spec load_rec(const Source& source, const SourceReader& read, Diagnostics& diagnostics);

}  // namespace pleach::internal::trs
