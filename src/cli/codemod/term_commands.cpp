// `parse`, and `check` for rules with quotations.
#include <algorithm>

#include "api/errors.hpp"
#include "cli/codemod/commands.hpp"
#include "cli/codemod/language_flag.hpp"
#include "codemod/files/file_language.hpp"
#include "codemod/files/source_text.hpp"
#include "codemod/job/job.hpp"
#include "formats/aterm.hpp"
#include "formats/term_format.hpp"
#include "platform/file.hpp"
#include "platform/resources.hpp"

namespace pleach::internal::cli {
namespace {

struct ParseCommand {
  std::string file;
  std::optional<std::string> pattern;
  const codemod::Table* language = nullptr;
  Format format = Format::pretty;
};

/// A term's home, with no program.
struct Workbench {
  Budget budget{max_memory_cap};
  detail::Cells cells{};
  Heap heap{cells, budget};
  SymbolTable symbols;

  void print(Word term, Format format) const {
    Output output([](std::string_view bytes) { write_file("-", bytes); });
    write_term(format, term, symbols, output);
    output.flush();
  }
};

/// As the pattern of plain constructors that it stands for.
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
    case Type::string: {
      Workbench bench;
      return shortened_aterm(make_string(bench.heap, piece.text), bench.symbols, max_file_size);
    }
    case Type::none: return "None()";
    case Type::some: return formatted("Some({})", parts);
    case Type::list: return formatted("[{}]", parts);
    default: return formatted("{}({})", reading.tree.kind(piece.node).constructor, parts);
  }
}

void print_term(const ParseCommand& command, Console& console) {
  if (!command.pattern && command.file.empty()) throw api::detail::misuse("expected a file, or -p");
  const codemod::Table* table =
      command.language != nullptr ? command.language : codemod::FileLanguages().of(command.file);
  if (table == nullptr)
    throw Error(error(Code::usage, {}, "the name of `{}` tells no language", command.file).help("--lang gives one"));
  const codemod::Language& language = codemod::language_of(*table);
  if (command.pattern) {
    const Source source = make_source("<pattern>", *command.pattern);
    const codemod::Quotation quotation =
        read_quotation({source, 0, static_cast<std::uint32_t>(source->text.size())}, language);
    return write_file("-", pattern_text(quotation, quotation.reading().piece) + '\n');
  }

  const codemod::SourceText file(command.file);
  const std::atomic<bool> never = false;
  const codemod::Deadline deadline(codemod::Job().timeout, default_memory_cap(), never);
  const codemod::Tree tree = codemod::Parse(language, file.text(), deadline).tree();
  if (!tree.errors.empty()) {
    const codemod::Range first = tree.errors[0];
    console.print(
        warning(Code::syntax, {file.source(), first.begin, first.size()}, "this does not parse as {}", table->name)
            .note(formatted("the file has {}, which the term holds as `Error`",
                            counted(tree.errors.size(), "such place"))));
  }
  Workbench bench;
  const codemod::Vocabulary vocabulary(language, bench.symbols);
  bench.print(codemod::Document(file.source(), tree, vocabulary, bench.heap, bench.budget, deadline).term_of(0),
              command.format);
}

}  // namespace

Action parse_command(Flags& flags) {
  const auto command = std::make_shared<ParseCommand>();
  const Flag file = flags.operand("FILE", "A source file; - is stdin", command->file);
  const Flag language =
      add_language_flag(flags, "The language (default: by the extension of the file)", command->language);
  const Flag pattern = flags.value("-p,--pattern", "PATTERN", "A pattern, in place of a file",
                                   [=](const std::string& value) { command->pattern = value; });
  pattern.only_once().needs(language).excludes(file);
  flags.toggle("--stdin", "Read the source from stdin", [=] { command->file = "-"; })
      .needs(language)
      .excludes(file)
      .excludes(pattern);
  flags
      .value("--to", "FORMAT", "pretty (the default), aterm, json, sexpr, dot or svg",
             [=](const std::string& value) {
               command->format = static_cast<Format>(choose("--to", value, {format_names.begin(), format_names.end()}));
             })
      .excludes(pattern);
  flags.footer("Example:\n  pleach parse --lang python -p 'len($x) == 0'");
  return [=](Console& console) { print_term(*command, console); };
}

Action check_with_quotations_command(Flags& flags) {
  const auto language = std::make_shared<const codemod::Table*>();
  add_language_flag(flags, "Check Stratego as rules for source code in this language", *language);
  return check_command(flags,
                       [=](const std::string& file, const std::vector<std::string>& folders, Diagnostics& found) {
                         if (*language != nullptr)
                           codemod::check_rules({file, folders}, codemod::language_of(**language), found);
                         return *language != nullptr;
                       });
}

}  // namespace pleach::internal::cli
