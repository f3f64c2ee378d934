// A file of a job that has an SDF3 grammar. It puts what `sdf/rewrite/` finds into the forms that the job reports.
#pragma once

#include "codemod/rules/service_handler.hpp"
#include "runtime/context.hpp"
#include "sdf/language.hpp"
#include "sdf/rewrite/document.hpp"

namespace pleach::internal::codemod {

class GrammarFile {
 public:
  /// Parses `source` by the grammar of the program of `context`. Throws Error.
  GrammarFile(Source source, Context& context, const Deadline& deadline);

  [[nodiscard]] Word term() const { return document_.term().word(); }

  /// The file as it must be for its term to be `result`. Throws Error if no text gives that term.
  [[nodiscard]] Printed print(Word result) const;

  /// The places of the terms in the list `found`, in the order of the text.
  [[nodiscard]] std::vector<Match> matches_of(Word found) const;

 private:
  Source source_;
  Context& context_;
  sdf::Limits limits_;
  std::shared_ptr<sdf::Language::Tables> tables_;
  sdf::Document document_;
};

}  // namespace pleach::internal::codemod
