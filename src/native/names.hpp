// What generated code calls a program's symbols. A prefix tells the role, and keeps clear of keywords.
#pragma once

#include <string>
#include <vector>

#include "native/cpp_text.hpp"
#include "term/symbols.hpp"

namespace pleach::native {

class Names {
 public:
  explicit Names(const SymbolTable& symbols);

  /// Unique among the symbols.
  [[nodiscard]] const std::string& stem(SymbolId id) const { return stems_[id]; }
  [[nodiscard]] std::string function(SymbolId id) const { return "f_" + stems_[id]; }

  // These note what declare() must define.
  [[nodiscard]] std::string symbol(SymbolId id);
  [[nodiscard]] std::string family(FamilyId id);
  [[nodiscard]] std::string immediate(Word word);

  void declare(CppWriter& out) const;

 private:
  const SymbolTable& symbols_;
  std::vector<std::string> stems_;
  std::vector<bool> used_as_symbol_;
  std::vector<bool> used_as_constant_;
};

}  // namespace pleach::native
