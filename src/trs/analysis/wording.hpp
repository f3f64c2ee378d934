// Terms and lists in the words of a report. A term is written so that `reduce -e` reads it.
#pragma once

#include "trs/spec.hpp"

namespace pleach::internal::trs::analysis {

class Wording {
 public:
  /// `symbols` are those of the spec, and perhaps more.
  Wording(const Spec& spec, const SymbolTable& symbols) : spec_(spec), symbols_(symbols) {}

  /// A variable is named by its number, and unlike any symbol.
  [[nodiscard]] std::string name(const FlatNode& node) const;
  [[nodiscard]] std::string term(FlatView term) const;
  [[nodiscard]] std::string condition(const ir::Condition& condition) const;

 private:
  const Spec& spec_;
  const SymbolTable& symbols_;
};

/// The lines of the first few of `count` items, and then how many more there are.
[[nodiscard]] std::string listed(std::size_t count, const std::function<std::string(std::size_t)>& lines_of);

}  // namespace pleach::internal::trs::analysis
