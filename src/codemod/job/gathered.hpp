// The results of `gather`, for each module and file. They are kept as ATerm text, which any session can read.
//
// A saved file has a line `("MODULE.str","PATH",RESULT)` for each result, so files from several machines can be
// concatenated.
#pragma once

#include <map>

#include "support/source_file.hpp"
#include "term/term.hpp"

namespace pleach::internal::codemod {

[[nodiscard]] std::string aterm_text(Word term, const SymbolTable& symbols);

class GatheredResults {
 public:
  void add(const std::string& module, const std::string& path, std::string result) {
    results_[module][path] = std::move(result);
  }

  /// Adds the results in a saved file. Throws Error if it is malformed, or has a module that is not among `modules`.
  void load(const std::string& path, const std::vector<std::string>& modules);
  void save(const std::string& path) const;

  /// Returns the list of a module's `(path, result)`, sorted by path.
  [[nodiscard]] Term list_for(const std::string& module, Heap& heap, SymbolTable& symbols) const;

 private:
  std::map<std::string, std::map<std::string, std::string>> results_;
};

}  // namespace pleach::internal::codemod
