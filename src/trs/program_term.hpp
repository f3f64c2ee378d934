// A Tram program as a term, so that one program can transform another.
//
//   a = b;  c = d if e = f, g <> h;      rl(a, b, rl(c, @ifeq(e, f, @ifne(g, h, d)), eor))
//
// Variables stand as themselves, since in a subject term they are constants. Conditions are part of the
// right side, so a program that walks `rl` needs to know nothing of them.
#pragma once

#include "formats/term_printer.hpp"
#include "trs/resolver.hpp"

namespace pleach::internal::trs {

constexpr std::string_view rule_link_name = "rl";
constexpr std::string_view rules_end_name = "eor";

/// Throws Error if `term` is no such chain.
[[nodiscard]] std::vector<SyntaxRule> rules_of_term(SyntaxView term, const Source& source);

class ProgramTermBuilder {
 public:
  explicit ProgramTermBuilder(SymbolTable& symbols) : symbols_(symbols) {}

  void add(const std::vector<SyntaxRule>& rules, Resolver& resolver);
  [[nodiscard]] FlatTerm finish() &&;

 private:
  SymbolTable& symbols_;
  FlatTerm term_;
};

/// Prints one rule a line. Throws Error, having printed nothing, if `term` is no program.
void print_as_rules(Word term, const SymbolTable& symbols, Output& output);

}  // namespace pleach::internal::trs
