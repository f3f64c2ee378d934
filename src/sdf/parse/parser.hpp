// Parses text by a grammar.
#pragma once

#include <functional>

#include "sdf/parse/forest.hpp"
#include "sdf/parse/table.hpp"
#include "sdf/scan/scanner.hpp"
#include "support/budget.hpp"

namespace pleach::internal::sdf {

/// The limits of the run that parses or prints.
struct Limits {
  Budget& budget;
  std::function<void()> poll = [] {};  // Called often, and may throw.
};

enum class Ambiguities : std::uint8_t {
  refuse,  // One is an error.
  keep,
};

/// It builds its tables as it goes, so it gets faster with use, and belongs to one thread.
class Parser {
 public:
  /// `grammar` must outlive the parser.
  explicit Parser(const Grammar& grammar)
      : grammar_(grammar), tokens_(grammar), scanner_(grammar, tokens_), table_(grammar, tokens_) {}
  Parser(const Parser&) = delete;
  Parser& operator=(const Parser&) = delete;

  /// Parses all of `source` by one of the start productions `starts`. Throws Error.
  [[nodiscard]] Tree parse(const Source& source, const std::vector<ProductionId>& starts, const Limits& limits,
                           Ambiguities ambiguities = Ambiguities::refuse);

  [[nodiscard]] const Grammar& grammar() const { return grammar_; }
  [[nodiscard]] const Tokens& tokens() const { return tokens_; }
  [[nodiscard]] Scanner& scanner() { return scanner_; }
  [[nodiscard]] Table& table() { return table_; }

 private:
  const Grammar& grammar_;
  Tokens tokens_;
  Scanner scanner_;
  Table table_;
};

}  // namespace pleach::internal::sdf
