#include "api/analysis.hpp"

#include <array>

#include "api/program.hpp"

namespace pleach::api {
namespace {

const trs::Spec& rewrite_system_of(const Program& program) {
  const detail::Loaded& loaded = *detail::Access::loaded(program);
  if (loaded.is_stratego()) {
    throw detail::misuse(formatted("`{}` is a Stratego program, and not a rewrite system", loaded.sources()[0]->path));
  }
  return loaded.rules();
}

}  // namespace

Verdict detail::verdict_of(const trs::Spec& spec, trs::analysis::Verdict (*analyse)(const trs::Spec&)) {
  auto [answer, reason, witness] = translating_errors([&] { return analyse(spec); });
  constexpr std::array words{"YES\n", "NO\n", "MAYBE\n"};
  return {static_cast<Verdict::Answer>(answer), words[static_cast<std::size_t>(answer)] + reason, std::move(witness)};
}

std::vector<Message> check_cases(const Program& program) {
  return detail::gather_diagnostics(
      [&](Diagnostics& diagnostics) { trs::analysis::warn_of_cases(rewrite_system_of(program), diagnostics); });
}

Verdict check_confluence(const Program& program) {
  return detail::verdict_of(rewrite_system_of(program), trs::analysis::confluence);
}
Verdict check_termination(const Program& program) {
  return detail::verdict_of(rewrite_system_of(program), trs::analysis::termination);
}

}  // namespace pleach::api
