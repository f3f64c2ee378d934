// The C++ names of a program's symbols and functions. Each has a prefix for its role, which also avoids keywords.
#pragma once

#include <string>
#include <vector>

#include "ir/ir.hpp"
#include "support/cpp_writer.hpp"

namespace pleach::internal::native {

class Names {
 public:
  explicit Names(const ir::Module& module);

  /// Returns the function's name in a form that can be part of a C++ identifier, and is unique within the module.
  [[nodiscard]] const std::string& stem(const ir::Function& function) const {
    return function_stems_[static_cast<std::size_t>(&function - module_.functions.data())];
  }
  [[nodiscard]] std::string function(const ir::Function& function) const { return "f_" + stem(function); }

  // These return C++ expressions, and record which constants declare() must define.
  [[nodiscard]] std::string symbol(SymbolId id);
  [[nodiscard]] std::string family(FamilyId id);
  [[nodiscard]] std::string immediate(Word word);
  [[nodiscard]] std::string table(ir::TableId id);

  /// Returns the C++ that calls a primitive. `arguments` has a comma before each argument, as in ", x0, v1".
  [[nodiscard]] std::string primitive_call(ir::PrimitiveId id, std::string_view arguments) const;

  void declare(CppWriter& out) const;

 private:
  const ir::Module& module_;
  const SymbolTable& symbols_;
  std::vector<std::string> function_stems_;
  std::vector<std::string> primitive_stems_;
  std::vector<std::string> stems_;
  std::vector<bool> used_as_symbol_;
  std::vector<bool> used_as_constant_;
  IdVector<ir::TableId, bool> is_table_used_;
};

}  // namespace pleach::internal::native
