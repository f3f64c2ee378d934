// What an import binds, in terms that all languages share.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "codemod/syntax/language.hpp"

namespace pleach::internal::codemod {

/// The full name of something that can be imported, in segments: {"os", "path", "join"} or {"io/ioutil", "ReadAll"}.
using Path = std::vector<std::string>;

[[nodiscard]] inline bool starts_with(const Path& path, const Path& prefix) {
  return prefix.size() <= path.size() && std::equal(prefix.begin(), prefix.end(), path.begin());
}

/// Joins segments as the language writes them: `os.path.join`, `.sibling.f` or `std::mem::swap`.
[[nodiscard]] std::string path_text(std::span<const std::string> segments, const Language& language);

struct Imported {
  enum class Form : std::uint8_t {
    module,          // `import a.b`, Go's `import "a"`, and JavaScript's `import * as a`.
    default_export,  // JavaScript's default import, and `const a = require("a")`.
    member,          // `from a import b`, `import { b } from "a"`, Java's `import a.B;` and Rust's `use a::b;`.
    wildcard,
    unnamed,  // It binds no name: `#include <a>`, `import "a"` in JavaScript, `import _ "a"` in Go.
  };

  Form form;
  std::string name;  // The name that it binds.
  Path path;         // What that name stands for. For a wildcard, the module whose names it supplies.
  /// The module as it is written, such as `node:fs` or `<vector>`. In Java and Rust it is the whole path.
  std::string module = {};
  /// In Python, the module that it loads. `import a.b` binds only `a`, which then has a member `b`.
  Path loaded = {};
  bool is_static = false;
  bool is_type_only = false;
  bool has_alias = false;  // Set only in Go, where the path does not always show the name.

  bool operator==(const Imported&) const = default;
};

}  // namespace pleach::internal::codemod
