#include "api/jobs/job.hpp"
#include "engines/native/compiler.hpp"
#include "engines/native/emit.hpp"
#include "ir/text/text.hpp"
#include "platform/atomic_file.hpp"

namespace pleach::api {
namespace {

/// The IR of an executable. Rules with a signature get two variants: `sorted` relies on sorts, and `general` takes over
/// on a term that `sorted` cannot represent.
struct Variants {
  ir::Module general;
  std::optional<ir::Module> sorted = {};
};

Variants variants_of(const detail::LoadedProgram& loaded, ir::Passes passes) {
  if (loaded.is_stratego()) return {loaded.strategies()};
  ir::Module best = ir::compile(loaded.rules().system, passes);
  if (!best.relies_on_sorts()) return {std::move(best)};
  return {ir::compile(loaded.rules().system, passes.without(ir::Pass::sorts)), std::move(best)};
}

std::string ir_text(const Variants& variants) {
  if (!variants.sorted) return ir::to_text(variants.general);
  return "// The code that relies on sorts.\n" + ir::to_text(*variants.sorted) +
         "\n// The general code, which takes over if that gives up.\n" + ir::to_text(variants.general);
}

native::Provenance provenance_of(const detail::LoadedProgram& loaded, ir::Passes passes) {
  const ProgramOptions& options = loaded.options();
  if (!loaded.is_stratego()) return {loaded.sources(), passes, options.order == Order::specificity};
  // The executable runs the front end again when it starts, with only the options in its Provenance, and must get the
  // same code.
  if (options.strategies.size() != 1 || !options.externals.empty()) {
    throw detail::misuse("to compile a Stratego program, load it with one name in `strategies` and no `externals`");
  }
  return {loaded.sources(),  passes, false, options.strategies[0], options.include_folders, options.grammar,
          options.start_sort};
}

void write_product(const detail::LoadedProgram& loaded, const CompileJob& job) {
  if (job.output.empty()) throw detail::misuse("the job names no output; `-` is stdout");
  detail::refuse_to_overwrite(job.output, loaded.sources());
  const ir::Passes passes = exec::passes_of(loaded.options());
  const Variants variants = variants_of(loaded, passes);
  if (job.product == CompileJob::Product::ir) return write_file(job.output, ir_text(variants));

  const bool is_cpp = job.product == CompileJob::Product::cpp;
  // C++ that the user keeps must not depend on what happens to be in the cache.
  const auto code_of = [&](const ir::Module& module) {
    return is_cpp ? ir::Selection::whole(module) : exec::code_for_executable(module, passes);
  };
  const ir::Selection general = code_of(variants.general);
  const std::optional<ir::Selection> sorted = variants.sorted ? std::optional(code_of(*variants.sorted)) : std::nullopt;
  const std::vector<std::string> sources =
      native::emit_standalone(general, sorted ? &*sorted : nullptr, provenance_of(loaded, passes), is_cpp);
  if (is_cpp) return write_file(job.output, sources[0]);

  if (const ir::Selection& first = sorted ? *sorted : general; !first.is_whole() && job.on_partial_code) {
    std::size_t compiled = 0;
    for (const ir::FunctionId id : first.module().functions.ids()) compiled += first.has(id) ? 1U : 0U;
    job.on_partial_code(compiled, first.module().functions.size());
  }
  AtomicFile file(job.output, 0777);
  native::Compilation compilation(native::CompilerCommand::find(native::Product::executable), sources,
                                  exec::effort_for(general));
  file.write(compilation.wait([&] {
    if (job.on_progress) job.on_progress({.is_compiling = true});
  }));
  file.commit();
}

}  // namespace

void perform(const Program& program, const CompileJob& job) {
  detail::translate_errors([&] { write_product(*detail::LoadedProgram::of(program), job); });
}

}  // namespace pleach::api
