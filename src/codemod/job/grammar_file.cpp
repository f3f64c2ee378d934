#include "codemod/job/grammar_file.hpp"

#include "support/limits.hpp"
#include "term/values.hpp"

namespace pleach::internal::codemod {

GrammarFile::GrammarFile(Source source, Context& context, const Deadline& deadline)
    : source_(std::move(source)),
      context_(context),
      limits_{context.budget(),
              [&context, &deadline] {
                deadline.check();
                if (context.budget().exceeded()) throw Error(memory_limit_error(context.budget().cap()));
              }},
      tables_(context.program().grammars.all[0]->borrow_tables()),
      document_(tables_->parser, source_, tables_->parser.grammar().starts_for(context.program().grammars.start_sort),
                context.heap(), context.symbols(), limits_) {}

Printed GrammarFile::print(Word result) const {
  const std::vector<sdf::TextEdit> edits = document_.edits_to(result, tables_->for_printing());
  if (edits.empty()) return {};
  Printed printed{sdf::edited(source_->text, {0, static_cast<Offset>(source_->text.size())}, edits), {}};
  Offset growth = 0;  // Modulo 2^32, so it may stand for a loss.
  for (const sdf::TextEdit& edit : edits) {
    const Range after{edit.old.begin + growth, edit.old.begin + growth + static_cast<Offset>(edit.text.size())};
    printed.edits.push_back({{edit.old.begin, edit.old.end}, after});
    growth = after.end - edit.old.end;
  }
  return printed;
}

std::vector<Match> GrammarFile::matches_of(Word found) const {
  std::vector<Match> matches;
  for (const Word term : Elements(found)) {
    const Span span = context_.heap().origins().span_of(decoration_of(term).origin);
    if (span.file == source_) matches.push_back({{span.offset, span.offset + span.length}});
  }
  std::ranges::stable_sort(matches, {}, [](const Match& each) { return each.range.begin; });
  return matches;
}

}  // namespace pleach::internal::codemod
