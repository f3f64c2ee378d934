#include "runtime/transfer.hpp"

#include "term/copy.hpp"

namespace pleach::internal {

Term copy_between(Context& from, Word term, Context& to) {
  std::optional<Term> copy =
      copy_term(term, from.symbols(), from.heap().origins(), to.heap(), to.symbols(), to.budget());
  if (copy) return std::move(*copy);
  throw Error(memory_limit_error(to.budget().cap()));
}

}  // namespace pleach::internal
