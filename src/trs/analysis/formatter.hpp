// Formats terms and lists for the reports of the analyses. Terms are in the syntax that `reduce -e` reads.
#pragma once

#include "trs/spec.hpp"

namespace pleach::internal::trs::analysis {

class Formatter {
 public:
  /// `symbols` is the spec's symbol table, or an extension of it.
  Formatter(const Spec& spec, const SymbolTable& symbols) : spec_(spec), symbols_(symbols) {}

  /// Returns the text of one node. A variable gets a name derived from its number, distinct from every declared symbol.
  [[nodiscard]] std::string name(const FlatNode& node) const;
  [[nodiscard]] std::string term(FlatView term) const;
  [[nodiscard]] std::string condition(const ir::Condition& condition) const;

 private:
  const Spec& spec_;
  const SymbolTable& symbols_;
};

/// Concatenates `lines_of(i)` for the first 50 of `count` items, and adds a line that counts the omitted ones.
[[nodiscard]] std::string listed(std::size_t count, const std::function<std::string(std::size_t)>& lines_of);

}  // namespace pleach::internal::trs::analysis
