// The names in a file and its imports, and where each one occurs.
//
// Each front end fills this in for its own language. The language server answers from it alone, and so knows nothing of
// any language's scopes.
#pragma once

#include <string>
#include <vector>

#include "support/ids.hpp"
#include "support/source_file.hpp"

namespace pleach::internal {

enum class NameId : std::uint32_t {};

struct NameIndex {
  enum class Kind : std::uint8_t { module, sort, constructor, function, rule, attribute, field, variable };

  /// One thing that has a name. Two variables `x` in different rules are two of these.
  struct Name {
    std::string text;
    Kind kind;
    std::string declaration = {};    // How the language would declare it, with its type if that is known.
    std::string documentation = {};  // Its comment, without the comment's marks.
    Span scope = {};                 // Where it can be used. Has no file if that is everywhere.
    std::string why_fixed = {};      // Why it cannot be renamed, as in "it is part of the library". Empty if it can.
  };

  struct Occurrence {
    NameId name;
    Span span;             // What a renaming replaces: the name alone, without a prefix such as `$` or `@`.
    Span definition = {};  // If the occurrence defines or declares the name, all of that construct.
  };

  IdVector<NameId, Name> names;
  std::vector<Occurrence> occurrences;  // In no particular order.

  NameId add(Name name) {
    names.push_back(std::move(name));
    return NameId{static_cast<std::uint32_t>(names.size() - 1)};
  }
};

}  // namespace pleach::internal
