#include "ir/verify/verify.hpp"

#include <stdexcept>

#include "ir/verify/checks.hpp"
#include "platform/environment.hpp"
#include "support/format.hpp"

namespace pleach::internal::ir {

bool verifies_passes() {
#ifdef PLEACH_ALWAYS_VERIFY
  return true;
#else
  return environment("PLEACH_VERIFY_IR") == "1";
#endif
}

void verify(const Module& module, std::string_view pass) {
  try {
    verify_form(module);
    const FunctionSummaries summaries = summarise_functions(module);
    for (const FunctionId id : module.functions.ids()) {
      const Flow flow(module.functions[id]);
      verify_data_flow(module, id, flow, summaries);
      if (module.counts_references) verify_ownership(module, id, flow);
    }
  } catch (const Violation& violation) {
    std::string place = name_of(module, violation.function);
    if (const std::optional<Position> at = violation.position) {
      place += formatted(", block {}, at `{}`", name_of(at->block), to_text(module, violation.function, *at));
    }
    throw std::logic_error(formatted("invalid IR after the pass `{}`: {}\nin {}\n\n{}", pass, violation.problem, place,
                                     to_text(module, violation.function)));
  }
}

}  // namespace pleach::internal::ir
