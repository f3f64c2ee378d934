#include <pleach/engine/source_jobs.hpp>

#include "api/jobs/job.hpp"
#include "codemod/files/file_language.hpp"
#include "codemod/job/job.hpp"
#include "codemod/languages/languages.hpp"
#include "codemod/syntax/parser.hpp"
#include "formats/aterm.hpp"
#include "formats/term_format.hpp"
#include "platform/atomic_file.hpp"
#include "platform/file.hpp"
#include "platform/source_text.hpp"

namespace pleach::api {
namespace {

/// Writes a part of a quotation as the Stratego pattern of plain constructors that it stands for.
std::string pattern_text(const codemod::Quotation& quotation, const codemod::Piece& piece) {
  using Type = codemod::Piece::Type;
  const codemod::Reading& reading = quotation.reading();
  std::string parts;
  for (const codemod::Piece& part : piece.parts)
    parts += (parts.empty() ? "" : piece.type == Type::leaf ? " " : ", ") + pattern_text(quotation, part);
  switch (piece.type) {
    case Type::hole: {
      const codemod::Hole& hole = reading.holes[piece.index];
      return (hole.variable == codemod::no_index ? "_" : quotation.variables[hole.variable].name) +
             (hole.is_sequence ? "*" : "");
    }
    case Type::string: return quoted_string(piece.text);
    case Type::none: return "None()";
    case Type::some: return formatted("Some({})", parts);
    case Type::list: return formatted("[{}]", parts);
    default: return formatted("{}({})", reading.tree.kind(piece.node).constructor, parts);
  }
}

void write_parsed(const ParseJob& job) {
  if (job.pattern && job.language.empty()) throw detail::misuse("a pattern needs a language");
  const codemod::Table* table =
      job.language.empty() ? codemod::FileLanguages().of(job.input) : &codemod::table_named(job.language);
  if (table == nullptr) {
    throw internal::Error(error(Code::usage, {}, "the name of `{}` does not show its language", job.input)
                              .help("--lang sets the language"));
  }
  const codemod::Language& language = codemod::language_of(*table);
  if (job.pattern) {
    const codemod::Quotation quotation = read_quotation(whole(make_source("<pattern>", *job.pattern)), language);
    return write_file(job.output, pattern_text(quotation, quotation.reading().piece) + '\n');
  }

  const SourceText file(job.input);
  detail::refuse_to_overwrite(job.output, {file.source()}, "the input");
  const std::atomic<bool> never = false;
  const codemod::Deadline deadline(codemod::default_timeout, default_memory_cap(), never);
  const codemod::Tree tree = codemod::Parse(language, file.text(), deadline).tree();
  if (!tree.errors.empty() && job.on_warning) {
    const codemod::Range first = tree.errors[0];
    job.on_warning(detail::message_of(
        warning(Code::syntax, {file.source(), first.begin, first.size()}, "this does not parse as {}", table->name)
            .note(formatted("the file has {}, which the term holds as `Error`",
                            counted(tree.errors.size(), "such place")))));
  }
  Budget budget(max_memory_cap);
  pleach::detail::Cells cells{};
  Heap heap(cells, budget);
  SymbolTable symbols;
  const codemod::ConstructorSymbols vocabulary(language, symbols);
  const codemod::LazyScopes scopes(tree);
  const codemod::Document document(file.source(), scopes, vocabulary, heap, budget, deadline);
  AtomicFile out(job.output);
  Output output([&](std::string_view bytes) { out.write(bytes); });
  write_term(job.to, document.term_of(0), symbols, output);
  output.flush();
  out.commit();
}

}  // namespace

void perform(const ParseJob& job) {
  detail::translate_errors([&] { write_parsed(job); });
}

}  // namespace pleach::api
