#include "api/job.hpp"
#include "formats/term_format.hpp"
#include "reduce/runner.hpp"

namespace pleach::api {
namespace {

/// The program's name, and its arguments. A tool gets the flags for its input and output among them.
pleach::Term argument_list(const RunJob& job, const std::string& path, bool is_for_tool, Heap& heap) {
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

void run_strategy(const detail::Loaded& loaded, const RunJob& job, const JobOptions& options) {
  ir::Module module = loaded.strategies(options.context.max_steps.has_value());
  const std::optional<SymbolId> main = stratego::entry_symbol(*module.program, job.strategy);
  if (!main) throw detail::misuse(formatted("this program has no strategy `{}` to run", job.strategy));
  if (!loaded.options.externals.empty()) throw detail::misuse("external strategies need a Context, and a job has none");
  detail::refuse_to_overwrite(job.output, loaded.sources());
  const bool is_for_tool = is_tool(*module.program);
  const bool reads_input = job.input && !is_for_tool;
  if (reads_input && !job.arguments.empty()) {
    throw detail::misuse("with -i the program gets that term, so it cannot get arguments too");
  }
  const Source input = reads_input ? read_source(*job.input) : nullptr;
  // A path that cannot be written is refused before the work, and not after it.
  std::optional<AtomicFile> file;
  if (!is_for_tool) file.emplace(job.output);

  detail::Job<Runner> runner(std::move(module), loaded.settings(options.context), options);
  const auto make_input = [&](pleach::Context& context) {
    if (!reads_input) return argument_list(job, loaded.sources()[0]->path, is_for_tool, context.heap());
    return read_term(job.from.value_or(format_of(*job.input)), input, context.heap(), context.symbols());
  };
  // The heap goes as a whole, which is faster than node by node.
  const Word result = runner->run(*main, make_input).release();
  if (runner->has_claimed_io()) return;
  if (!file) file.emplace(job.output);
  Output output = runner.output_to(*file);
  write_term(job.to.value_or(format_of(job.output)), result, runner.symbols(), output);
  output.flush();
  file->commit();
}

}  // namespace

void perform(const Program& program, const RunJob& job, const JobOptions& options) {
  detail::translate_errors([&] { run_strategy(*detail::Access::loaded(program), job, options); });
}

}  // namespace pleach::api
