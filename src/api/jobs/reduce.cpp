#include "api/jobs/job.hpp"
#include "exec/tracing.hpp"
#include "formats/trs_printer.hpp"
#include "platform/atomic_file.hpp"
#include "platform/file.hpp"
#include "trs/program_term.hpp"

namespace pleach::api {
namespace {

TermList gather_terms(const ReduceJob& job, const trs::Spec& spec, Diagnostics& diagnostics) {
  TermList list{spec.system.symbols, {}};
  for (const std::string& term : job.terms) trs::read_terms(spec, make_source("<term>", term), list, diagnostics);
  if (job.input) trs::read_terms(spec, read_source(*job.input), list, diagnostics);
  if (!list.terms.empty()) return list;
  if (spec.language != trs::Language::rec) {
    throw internal::Error(error(Code::usage, {}, "there is no term to reduce")
                              .help("give one with -e TERM, or a file of them with -i FILE"));
  }
  if (spec.own_terms.empty()) {
    diagnostics.report(
        warning(Code::usage, {}, "`{}` has no terms under EVAL", spec.sources[0]->path).help("give one with -e TERM"));
  }
  list.terms = spec.own_terms;
  return list;
}

/// Returns the symbols that occur in `list` and have an id below `count`, which are those that the rules declare.
std::vector<SymbolId> symbols_in(const TermList& list, SymbolId count) {
  std::vector<bool> occurs(count);
  for (const FlatTerm& term : list.terms) {
    for (const FlatNode& node : term) {
      if (node.kind == FlatNode::Kind::symbol && node.value < count) occurs[node.value] = true;
    }
  }
  std::vector<SymbolId> symbols;
  for (SymbolId id = 0; id < count; ++id) {
    if (occurs[id]) symbols.push_back(id);
  }
  return symbols;
}

void write_normal_forms(detail::JobSession& session, TermList list, bool as_rules, AtomicFile& file) {
  const std::vector<FlatTerm> terms = session->import_terms(std::move(list));
  // Copy the symbol table, since the session may replace its context. The ids of the symbols stay the same.
  const SymbolTable symbols = session.symbols();
  Output output = session.output_to(file);
  TrsPrinter printer(symbols, output);
  // A finished result must not wait in the buffer behind a long reduction, or be lost if that fails.
  session.on_tick([&] { output.flush(); });
  const auto stop_flushing = [](detail::JobSession* owner) { owner->on_tick({}); };
  const std::unique_ptr<detail::JobSession, decltype(stop_flushing)> flushing(&session, stop_flushing);
  for (std::size_t i = 0; i < terms.size(); ++i) {
    session.set_position(i + 1, terms.size());
    const internal::Term result = [&] {
      try {
        return session->reduce(terms[i]);
      } catch (const internal::Error&) {
        output.flush();
        throw;
      }
    }();
    if (as_rules) {
      trs::print_as_rules(result.word(), symbols, output);
    } else {
      printer.print(result.word());
      output.put('\n');
    }
    if (session->context().watcher != nullptr) output.flush();
  }
  output.flush();
}

}  // namespace

void perform(const Program& program, const ReduceJob& job, const JobOptions& options) {
  const detail::LoadedProgram& loaded = *detail::LoadedProgram::of(program);
  const trs::Spec& spec = loaded.rules();
  detail::refuse_to_overwrite(job.output, spec.sources);
  detail::refuse_to_overwrite(options.watch, job.input, job.output, spec.sources);
  TermList list;
  const std::vector<Message> warnings =
      detail::gather_diagnostics([&](Diagnostics& diagnostics) { list = gather_terms(job, spec, diagnostics); });
  if (options.on_warning) std::ranges::for_each(warnings, options.on_warning);

  detail::translate_errors([&] {
    AtomicFile file(job.output);
    const std::vector<SymbolId> entries = symbols_in(list, spec.system.symbols.size());
    detail::JobSession session(loaded.compile(options.context, exec::detail_for(options.watch), entries), options);
    exec::run_traced(options.watch, session->context(), spec.sources[0]->path, [&] {
      write_normal_forms(session, std::move(list), job.as_rules, file);
      file.commit();
    });
    session->catch_up();
  });
}

}  // namespace pleach::api
