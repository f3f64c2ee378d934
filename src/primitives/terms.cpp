// Primitives for the order and the hash of any term.
#include <array>

#include "primitives/keys.hpp"

namespace pleach::internal::primitives {
namespace {

/// Returns -1, 0 or 1 if `left` is less than, equal to or greater than `right`, in the order of Comparer::order().
Word compare(Host& host, Word left, Word right) {
  const std::strong_ordering order = host.state<Keys>().order(left, right);
  return detail::integer(std::is_lt(order) ? -1 : std::is_gt(order) ? 1 : 0);
}

/// Returns the hash of `term`, shortened to a natural number that fits in an immediate.
Word hash(Host& host, Word term) {
  return detail::integer(static_cast<std::int64_t>(host.state<Keys>().of(term).hash >> (detail::kind_bits + 1)));
}

/// Returns a number that no other live node has. Unlike a term, it takes constant time to compare.
Word node_identity(Host& host, Word term) { return host.integer(static_cast<std::int64_t>(term)); }

constexpr std::array term_listing = {
    primitive<node_identity>("node_identity", Effects::state, Role::library_only),
    primitive<compare>("compare", Effects::errors),
    primitive<hash>("hash", Effects::errors),
};

}  // namespace

std::span<const Primitive> term_primitives() { return term_listing; }

}  // namespace pleach::internal::primitives
