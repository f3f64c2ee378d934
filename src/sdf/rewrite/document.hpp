// A text whose term is being rewritten, and which is to change only where the term does.
#pragma once

#include "sdf/print/unparse.hpp"
#include "sdf/rewrite/edits.hpp"

namespace pleach::internal::sdf {

class Document {
 public:
  /// Parses `source`, and builds its term, with origins. Throws Error.
  Document(Parser& parser, const Source& source, const std::vector<ProductionId>& starts, Heap& heap,
           SymbolTable& symbols, const Limits& limits);

  [[nodiscard]] const Term& term() const { return term_; }

  /// The edits after which the text parses to `result`. Throws Error if there are none.
  [[nodiscard]] std::vector<TextEdit> edits_to(Word result, UnparseTables& tables) const;

 private:
  struct Original {
    Word term;
    NodeId node;
  };

  [[nodiscard]] Term build_term();
  /// What the origin of `term` leads to, or null if that is not in this text.
  [[nodiscard]] const Original* original_of(Word term) const;

  Parser& parser_;
  Heap& heap_;
  SymbolTable& symbols_;
  const Limits& limits_;
  Tree tree_;
  std::uint32_t first_origin_;
  std::vector<Original> originals_;  // By origin, from the first on.
  Term term_;
};

}  // namespace pleach::internal::sdf
