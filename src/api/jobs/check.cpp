#include <pleach/engine/jobs.hpp>

#include "api/errors.hpp"
#include "exec/options.hpp"
#include "sdf/language.hpp"
#include "stratego/compile.hpp"
#include "trs/analysis/analysis.hpp"

namespace pleach::api {

std::vector<Message> perform(const CheckJob& job) {
  return detail::gather_diagnostics([&](Diagnostics& diagnostics) {
    if (sdf::is_grammar_file(job.path)) {
      sdf::check_grammar(job.path, job.include_folders, diagnostics);
    } else if (!stratego::is_stratego_file(job.path)) {
      trs::Spec spec = trs::load_spec(job.path, diagnostics);
      exec::apply_order(job.order, spec.system);
      trs::analysis::warn_of_cases(spec, diagnostics);
    } else if (job.is_syntax_only) {
      stratego::check_syntax(job.path, diagnostics);
    } else {
      stratego::check({.path = job.path, .include_folders = job.include_folders, .grammar = job.grammar}, diagnostics);
    }
  });
}

}  // namespace pleach::api
