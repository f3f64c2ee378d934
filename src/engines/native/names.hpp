// What generated code calls a program's symbols and functions. A prefix tells the role, and keeps clear of keywords.
#pragma once

#include <string>
#include <vector>

#include "ir/ir.hpp"
#include "support/cpp_writer.hpp"

namespace pleach::internal::native {

class Names {
 public:
  explicit Names(const ir::Module& module);

  /// Unique among the module's functions.
  [[nodiscard]] const std::string& stem(const ir::Function& function) const {
    return function_stems_[static_cast<std::size_t>(&function - module_.functions.data())];
  }
  [[nodiscard]] std::string function(const ir::Function& function) const { return "f_" + stem(function); }

  // These note what declare() must define.
  [[nodiscard]] std::string symbol(SymbolId id);
  [[nodiscard]] std::string family(FamilyId id);
  [[nodiscard]] std::string immediate(Word word);
  [[nodiscard]] std::string table(std::uint32_t id);

  /// A call of the program's primitive `index`. Each of the `arguments` has a comma before it.
  [[nodiscard]] std::string primitive_call(std::uint32_t index, std::string_view arguments) const;

  void declare(CppWriter& out) const;

 private:
  const ir::Module& module_;
  const SymbolTable& symbols_;
  std::vector<std::string> function_stems_;
  std::vector<std::string> primitive_stems_;
  std::vector<std::string> stems_;
  std::vector<bool> used_as_symbol_;
  std::vector<bool> used_as_constant_;
  std::vector<bool> is_table_used_;
};

}  // namespace pleach::internal::native
