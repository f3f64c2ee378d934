// ARI, the format of the termination and confluence competitions: (format TRS) and (format CTRS oriented).
//
// An oriented condition (= s t) holds when the normal form of s matches t, which may bind new variables.
#pragma once

#include "trs/spec.hpp"
#include "trs/syntax.hpp"

namespace pleach::internal::trs {

struct AriFile {
  struct Function {
    SyntaxNode name;  // With the declared arity.
    Span form;
  };

  std::vector<Function> functions;
  std::vector<SyntaxRule> rules;
};

/// Parses `source`, and resumes at the next form after a syntax error. Throws Error if its format is not supported.
[[nodiscard]] AriFile parse_ari(const Source& source, Recovery& recovery);

[[nodiscard]] Spec load_ari(const Source& source, Purpose purpose, Diagnostics& diagnostics);

}  // namespace pleach::internal::trs
