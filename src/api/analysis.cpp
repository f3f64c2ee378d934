#include "trs/analysis/analysis.hpp"

#include <array>
#include <pleach/engine/analysis.hpp>

#include "api/program.hpp"

namespace pleach::api {
namespace {

const trs::Spec& rewrite_system_of(const Program& program) {
  const detail::LoadedProgram& loaded = *detail::LoadedProgram::of(program);
  if (loaded.is_stratego()) {
    throw detail::misuse(formatted("`{}` is a Stratego program, and not a rewrite system", loaded.path()));
  }
  return loaded.rules();
}

Verdict verdict_of(const trs::Spec& spec, trs::analysis::Verdict (*analyse)(const trs::Spec&)) {
  auto [answer, reason, witness] = detail::translating_errors([&] { return analyse(spec); });
  constexpr std::array words{"YES\n", "NO\n", "MAYBE\n"};
  return {static_cast<Verdict::Answer>(answer), words[static_cast<std::size_t>(answer)] + reason, std::move(witness)};
}

}  // namespace

std::vector<Message> check_cases(const Program& program) {
  return detail::gather_diagnostics(
      [&](Diagnostics& diagnostics) { trs::analysis::warn_of_cases(rewrite_system_of(program), diagnostics); });
}

Verdict check_confluence(const Program& program) {
  return verdict_of(rewrite_system_of(program), trs::analysis::confluence);
}

Verdict check_termination(const Program& program) {
  return verdict_of(rewrite_system_of(program), trs::analysis::termination);
}

std::vector<Verdict> perform(const AnalysisJob& job) {
  std::optional<trs::Spec> spec;
  const auto load = [&](Diagnostics& diagnostics) {
    spec = trs::load_spec(job.path, diagnostics, read_source, trs::Purpose::questions);
  };
  detail::stream_diagnostics(load, job.on_warning);
  exec::apply_order(job.order, spec->system);
  std::vector<Verdict> verdicts;
  if (job.confluence) verdicts.push_back(verdict_of(*spec, trs::analysis::confluence));
  if (job.termination) verdicts.push_back(verdict_of(*spec, trs::analysis::termination));
  return verdicts;
}

}  // namespace pleach::api
