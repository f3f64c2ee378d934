// Parses one file in the format of the Rewrite Engines Competition (2019). Names are not resolved.
#pragma once

#include "trs/syntax.hpp"

namespace pleach::internal::trs {

struct RecFile {
  struct Operation {
    Span name;
    std::vector<Span> arguments;
    Span result;
    bool is_constructor;
  };

  struct Variable {
    Span name;
    Span sort;
    Span line;
  };

  Source source;
  Span name = {};  // Has no file if the header is malformed.
  Span header = {};
  std::vector<Span> imports = {};
  std::vector<Span> sorts = {};
  std::vector<Operation> operations = {};
  std::vector<Variable> variables = {};
  std::vector<SyntaxRule> rules = {};
  std::vector<SyntaxTerm> terms = {};
};

/// Parses `source`. After a syntax error, resumes at the next declaration, rule, term or section.
[[nodiscard]] RecFile parse_rec(const Source& source, Recovery& recovery);

}  // namespace pleach::internal::trs
