// A Tram program as a term, so that one program can transform another.
//
//   a = b;  c = d if e = f, g <> h;      rl(a, b, rl(c, @ifeq(e, f, @ifne(g, h, d)), eor))
//
// Variables are represented by themselves, since they count as constants in a term that is being reduced. Conditions
// are encoded in the right side, so a program that traverses `rl` need not handle them specially.
#pragma once

#include "formats/trs_printer.hpp"
#include "trs/resolver.hpp"

namespace pleach::internal::trs {

constexpr std::string_view rule_link_name = "rl";
constexpr std::string_view rules_end_name = "eor";

/// Whether the encoding uses this symbol.
[[nodiscard]] bool is_part_of_encoding(std::string_view name, std::uint32_t arity);

/// Decodes a term that encodes a Tram program into that program's rules. Throws Error if `term` is not a chain of `rl`
/// that ends in `eor`.
[[nodiscard]] std::vector<SyntaxRule> rules_of_term(SyntaxView term, const Source& source);

/// Encodes the rules of one or more Tram files as one term, `rl(left, right, rl(..., eor))`.
class ProgramTermBuilder {
 public:
  explicit ProgramTermBuilder(SymbolTable& symbols) : symbols_(symbols) {}

  void add(const std::vector<SyntaxRule>& rules, Resolver& resolver);
  [[nodiscard]] FlatTerm finish() &&;

 private:
  SymbolTable& symbols_;
  FlatTerm term_;
};

/// Prints a term of the form `rl(left, right, rl(..., eor))` as Tram rules, one per line. If `term` is not a program,
/// throws Error before printing.
void print_as_rules(Word term, const SymbolTable& symbols, Output& output);

}  // namespace pleach::internal::trs
