#include "cli/commands.hpp"
#include "cli/job.hpp"
#include "formats/term_printer.hpp"
#include "trs/program_term.hpp"

namespace pleach::cli {
namespace {

TermList gather_terms(const ReduceCommand& command, trs::Spec& spec, Diagnostics& diagnostics) {
  TermList list{spec.system.symbols, {}};
  for (const std::string& term : command.terms) trs::read_terms(spec, make_source("<term>", term), list, diagnostics);
  if (command.input) trs::read_terms(spec, read_source(*command.input), list, diagnostics);
  if (!list.terms.empty()) return list;
  if (spec.language != trs::Language::rec) {
    throw Error(error(Code::usage, {}, "there is no term to reduce")
                    .help("give one with -e TERM, or a file of them with -i FILE"));
  }
  if (spec.own_terms.empty()) {
    diagnostics.report(
        warning(Code::usage, {}, "`{}` has no terms under EVAL", command.file).help("give one with -e TERM"));
  }
  list.terms = std::move(spec.own_terms);
  return list;
}

}  // namespace

void run(const ReduceCommand& command, Console& console, const trs::SourceReader& read_rules) {
  trs::Spec spec = trs::load_spec(command.file, console.diagnostics(), read_rules);
  refuse_to_overwrite(command.output, spec.sources);
  TermList list = gather_terms(command, spec, console.diagnostics());

  AtomicFile file(command.output);
  Job<Reducer> job(ordered(std::move(spec.system), command.run), command.run, "reducing", console);
  const std::vector<FlatTerm> terms = job->adopt(std::move(list));
  // The reducer may change its context between terms, but not these numbers.
  const SymbolTable symbols = job.symbols();
  Output output = job.output_to(file);
  TermPrinter printer(symbols, output);
  // A finished result must not wait in the buffer behind a long reduction, or be lost if that fails.
  job.while_waiting([&] { output.flush(); });
  for (std::size_t i = 0; i < terms.size(); ++i) {
    if (terms.size() > 1) job.describe(formatted("reducing term {} of {}", i + 1, terms.size()));
    const Term result = [&] {
      try {
        return job->reduce(terms[i]);
      } catch (const Error&) {
        output.flush();
        throw;
      }
    }();
    if (command.as_rules) {
      trs::print_as_rules(result.word(), symbols, output);
    } else {
      printer.print(result.word());
      output.put('\n');
    }
  }
  output.flush();
  file.commit();
}

}  // namespace pleach::cli
