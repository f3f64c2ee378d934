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
  };

  Source source;
  std::vector<Span> imports = {};
  std::vector<Span> sorts = {};
  std::vector<Operation> operations = {};
  std::vector<Variable> variables = {};
  std::vector<SyntaxRule> rules = {};
  std::vector<SyntaxTerm> terms = {};
};

/// Parses `source`. Reports each malformed line, and resumes parsing at the next line.
[[nodiscard]] RecFile parse_rec(const Source& source, Diagnostics& diagnostics);

}  // namespace pleach::internal::trs
