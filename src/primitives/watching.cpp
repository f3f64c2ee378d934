// The primitives that a watched program calls at its sites. They report nothing while the program is aborting.
#include <array>

#include "primitives/host.hpp"

namespace pleach::internal::primitives {
namespace {

template <typename Event>
Word notify_watcher(Host& host, const Event& event) {
  Context& context = host.context();
  if (context.watcher != nullptr && !context.is_aborting) event(*context.watcher);
  return empty_list;
}

std::uint32_t index_in(Word term) { return static_cast<std::uint32_t>(integer_value(term)); }

Word watch_enter(Host& host, Word site, Word term) {
  return notify_watcher(host, [&](trace::Watcher& watcher) { watcher.enter(index_in(site), term); });
}

Word watch_succeed(Host& host, Word result) {
  return notify_watcher(host, [&](trace::Watcher& watcher) { watcher.succeed(result); });
}

Word watch_fail(Host& host, Word on) {
  return notify_watcher(host, [&](trace::Watcher& watcher) { watcher.fail({&on, 1}); });
}

Word watch_callee_fail(Host& host) { return watch_fail(host, host.context().trace.term); }

/// Reports that the variable at index `node` of a left side already has `value`. For a variable that is not bound,
/// generated code passes the constant `box`, which no program can write.
Word watch_bound(Host& host, Word node, Word value) {
  if (value == detail::constant(builtin::box)) return empty_list;
  return notify_watcher(host, [&](trace::Watcher& watcher) { watcher.bound(index_in(node), value); });
}

constexpr std::array watch_listing = {
    primitive<watch_enter>("watch_enter", Effects::state, Role::compiler_only),
    primitive<watch_succeed>("watch_succeed", Effects::state, Role::compiler_only),
    primitive<watch_fail>("watch_fail", Effects::state, Role::compiler_only),
    primitive<watch_callee_fail>("watch_callee_fail", Effects::state, Role::compiler_only),
    primitive<watch_bound>("watch_bound", Effects::state, Role::compiler_only),
};

}  // namespace

std::span<const Primitive> watch_primitives() { return watch_listing; }

}  // namespace pleach::internal::primitives
