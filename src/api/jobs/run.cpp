#include "api/jobs/job.hpp"
#include "exec/tracing.hpp"
#include "formats/term_format.hpp"
#include "platform/atomic_file.hpp"
#include "platform/file.hpp"
#include "primitives/grammars.hpp"
#include "primitives/origins.hpp"
#include "primitives/sorts.hpp"

namespace pleach::api {
namespace {

/// Returns the input for a strategy that gets no term: a list of the program's name and its arguments. If `claims_io`,
/// the program reads and writes its terms itself, so the list also has the flags `-i`, `-o`, `--from` and `--to`.
internal::Term argument_list(const RunJob& job, const std::string& path, bool claims_io, Heap& heap) {
  ListBuilder list(heap);
  const auto add = [&](std::initializer_list<std::string_view> words) {
    for (const std::string_view word : words) list.add(make_string(heap, word));
  };
  add({job.name.empty() ? path : job.name});
  if (claims_io && job.input) add({"-i", *job.input});
  if (claims_io && job.output != "-") add({"-o", job.output});
  if (claims_io && job.from) add({"--from", format_names[static_cast<std::size_t>(*job.from)]});
  if (claims_io && job.to) add({"--to", format_names[static_cast<std::size_t>(*job.to)]});
  for (const std::string& argument : job.arguments) add({argument});
  return {heap, list.finish()};
}

void check_result(Word result, const Sort& sort, internal::Context& context) {
  if (context.watcher != nullptr) {
    const std::optional<SortMismatch> misfit =
        find_sort_mismatch(result, sort, *context.program().signature, context.symbols(), context.heap());
    if (misfit) context.watcher->reject(misfit->path);
  }
  primitives::require_sort(result, sort, context, Code::failed, "the result");
}

void run_strategy(const detail::LoadedProgram& loaded, const RunJob& job, const JobOptions& options) {
  const internal::Program& program = *loaded.strategies().program;
  if (!stratego::entry_symbol(program, job.strategy)) {
    throw detail::misuse(formatted("this program has no strategy `{}` to run", job.strategy));
  }
  if (!loaded.options().externals.empty())
    throw detail::misuse("external strategies need a Context, and a job has none");
  detail::refuse_to_overwrite(job.output, loaded.sources());
  detail::refuse_to_overwrite(options.watch, job.input, job.output, loaded.sources());
  if ((job.from == Format::source || job.to == Format::source) && !program.grammars.has_own)
    throw internal::Error(error(Code::usage, {}, "the format `source` needs a grammar").help("--grammar names one"));
  const bool claims_io = exec::may_claim_io(program);
  if (claims_io && (job.input_sort || job.output_sort)) {
    throw detail::misuse("this program reads and writes its terms itself, so let it call `check-sort` on them");
  }
  const auto sort_named = [&](const std::optional<std::string>& text) {
    return text ? std::optional(primitives::parse_sort(*text, program)) : std::nullopt;
  };
  const std::optional<Sort> input_sort = sort_named(job.input_sort);
  const WithOrigins origins = input_sort ? WithOrigins::yes : primitives::origins_for(program);
  const std::optional<Sort> output_sort = sort_named(job.output_sort);
  const bool reads_input = job.input && !claims_io;
  if (reads_input && !job.arguments.empty()) {
    throw detail::misuse("with -i the program gets that term, so it cannot get arguments too");
  }
  const Source input = reads_input ? read_source(*job.input) : nullptr;
  // The output is opened first, so that a path that cannot be written does not waste a long run.
  std::optional<AtomicFile> file;
  if (!claims_io) file.emplace(job.output);

  const std::string& title = loaded.path();
  std::optional<detail::JobSession> started;
  exec::prepare_traced(options.watch, title, [&] {
    started.emplace(loaded.compile(options.context, exec::detail_for(options.watch)), options);
  });
  detail::JobSession& session = *started;
  const SymbolId main = *stratego::entry_symbol(session->context().program(), job.strategy);
  const auto make_input = [&](primitives::Host& host) {
    internal::Context& context = host.context();
    internal::Term term = reads_input ? primitives::read_program_input(job.from, input, context, origins)
                                      : argument_list(job, title, claims_io, context.heap());
    if (input_sort) primitives::require_sort(term.word(), *input_sort, context, Code::wrong_sort, "the input");
    return term;
  };
  const auto run_and_write = [&] {
    // The result is never released: freeing the whole heap is faster than freeing it node by node.
    const Word result = session->run(main, make_input).release();
    if (output_sort) check_result(result, *output_sort, session->context());
    if (session->has_claimed_io()) return;
    if (!file) file.emplace(job.output);
    Output output = session.output_to(*file);
    primitives::write_program_output(job.to.value_or(format_of(job.output)), result, session->context(), output,
                                     [&] { session->check_time(); });
    output.flush();
    file->commit();
  };
  try {
    exec::run_traced(options.watch, session->context(), title, run_and_write);
  } catch (const primitives::Exit&) {
    session->catch_up();
    throw;
  }
  session->catch_up();
}

}  // namespace

void perform(const Program& program, const RunJob& job, const JobOptions& options) {
  detail::translate_errors([&] { run_strategy(*detail::LoadedProgram::of(program), job, options); });
}

}  // namespace pleach::api
