// The flags of `pleach lsp`.
#pragma once

#include <pleach/engine/api.hpp>

#include "ag/options.hpp"

namespace pleach::internal::lsp {

/// All paths are absolute.
struct Settings {
  api::ProgramOptions program = {};  // The include folders, the grammar and its start sort.
  std::string rules = {};            // A module of lint rules, or a folder of them.
  ag::Options dialect = {};          // Of attribute grammars.

  /// The limits for linting, parsing or formatting one text. The server answers nothing meanwhile, so time is short.
  api::ContextOptions limits = {.timeout = api::Seconds(2)};
};

}  // namespace pleach::internal::lsp
