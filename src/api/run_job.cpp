#include "api/job.hpp"
#include "api/watching.hpp"
#include "exec/runner.hpp"
#include "formats/term_format.hpp"
#include "platform/file.hpp"
#include "primitives/origins.hpp"
#include "primitives/sorts.hpp"

namespace pleach::api {
namespace {

/// The program's name, and its arguments. A tool gets the flags for its input and output among them.
internal::Term argument_list(const RunJob& job, const std::string& path, bool is_for_tool, Heap& heap) {
  ListBuilder list(heap);
  const auto add = [&](std::initializer_list<std::string_view> words) {
    for (const std::string_view word : words) list.add(make_string(heap, word));
  };
  add({job.name.empty() ? path : job.name});
  if (is_for_tool && job.input) add({"-i", *job.input});
  if (is_for_tool && job.output != "-") add({"-o", job.output});
  if (is_for_tool && job.from) add({"--from", format_names[static_cast<std::size_t>(*job.from)]});
  if (is_for_tool && job.to) add({"--to", format_names[static_cast<std::size_t>(*job.to)]});
  for (const std::string& argument : job.arguments) add({argument});
  return {heap, list.finish()};
}

void check_result(Word result, const Sort& sort, internal::Context& context) {
  if (context.watcher != nullptr) {
    const std::optional<Misfit> misfit = find_misfit(result, sort, *context.program().signature, context.symbols());
    if (misfit) context.watcher->reject(misfit->path);
  }
  primitives::require_sort(result, sort, context, Code::failed, "the result");
}

void run_strategy(const detail::Loaded& loaded, const RunJob& job, const JobOptions& options) {
  ir::Module module = loaded.strategies(options.context.max_steps.has_value(), detail::detail_for(options.watch));
  const std::optional<SymbolId> main = stratego::entry_symbol(*module.program, job.strategy);
  if (!main) throw detail::misuse(formatted("this program has no strategy `{}` to run", job.strategy));
  if (!loaded.options.externals.empty()) throw detail::misuse("external strategies need a Context, and a job has none");
  detail::refuse_to_overwrite(job.output, loaded.sources());
  detail::refuse_to_overwrite(options.watch, job.input, job.output, loaded.sources());
  const bool is_for_tool = is_tool(*module.program);
  if (is_for_tool && (job.input_sort || job.output_sort)) {
    throw detail::misuse("this program reads and writes its terms itself, so let it call `check-sort` on them");
  }
  const auto sort_named = [&](const std::optional<std::string>& text) {
    return text ? std::optional(primitives::parse_sort(*text, *module.program)) : std::nullopt;
  };
  const std::optional<Sort> input_sort = sort_named(job.input_sort);
  const WithOrigins origins = input_sort ? WithOrigins::yes : primitives::origins_for(*module.program);
  const std::optional<Sort> output_sort = sort_named(job.output_sort);
  const bool reads_input = job.input && !is_for_tool;
  if (reads_input && !job.arguments.empty()) {
    throw detail::misuse("with -i the program gets that term, so it cannot get arguments too");
  }
  const Source input = reads_input ? read_source(*job.input) : nullptr;
  // A path that cannot be written is refused before the work, and not after it.
  std::optional<AtomicFile> file;
  if (!is_for_tool) file.emplace(job.output);

  const std::string& title = loaded.sources()[0]->path;
  std::optional<detail::Job<Runner>> started;
  detail::prepare_watched(options.watch, title,
                          [&] { started.emplace(std::move(module), loaded.settings(options.context), options); });
  detail::Job<Runner>& runner = *started;
  const auto make_input = [&](internal::Context& context) {
    internal::Term term = reads_input ? read_term(job.from.value_or(format_of(*job.input)), input, context.heap(),
                                                  context.symbols(), origins)
                                      : argument_list(job, title, is_for_tool, context.heap());
    if (input_sort) primitives::require_sort(term.word(), *input_sort, context, Code::wrong_sort, "the input");
    return term;
  };
  detail::run_watched(options.watch, runner->context(), title, [&] {
    // The heap goes as a whole, which is faster than node by node.
    const Word result = runner->run(*main, make_input).release();
    if (output_sort) check_result(result, *output_sort, runner->context());
    if (runner->has_claimed_io()) return;
    if (!file) file.emplace(job.output);
    Output output = runner.output_to(*file);
    write_term(job.to.value_or(format_of(job.output)), result, runner.symbols(), output);
    output.flush();
    file->commit();
  });
}

}  // namespace

void perform(const Program& program, const RunJob& job, const JobOptions& options) {
  detail::translate_errors([&] { run_strategy(*detail::Access::loaded(program), job, options); });
}

}  // namespace pleach::api
