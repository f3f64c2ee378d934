// What a module of rules is compiled for.
#pragma once

#include <functional>

#include "stratego/modules.hpp"

namespace pleach::internal::codemod {

// The names of generated strategies that are applied to a file. They never fail.
constexpr std::string_view entry_strategy = "file%";
constexpr std::string_view gather_entry = "gather from file";  // Returns a list of the result, or an empty one.

struct Purpose {
  enum class Mode : std::uint8_t { rewrite, search, lint };

  std::string main;  // The strategy to run, or empty if there is none.
  Mode mode = Mode::rewrite;
  /// Texts that replace the module's first quotations, in order. This is how `-p` and `-r` are passed.
  std::vector<Source> quotations = {};
  std::vector<Source> usings = {};  // Imports that count as a `using` of the main module.
  bool is_exact = false;            // Every definition counts as `@exact`.
  bool explains = false;            // The rules record how far they get, for `--why`.

  /// Adds definitions to the main module, before its quotations are read. They are entries of the program, in order.
  std::function<std::vector<std::string>(stratego::syntax::Module&)> add_entries = {};

  [[nodiscard]] bool is_search() const { return mode == Mode::search; }
};

}  // namespace pleach::internal::codemod
