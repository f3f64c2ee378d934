// Saves and restores the trace of the latest failure, so that it survives cleanup code that has failures of its own.
#include <algorithm>
#include <array>

#include "primitives/host.hpp"

namespace pleach::internal::primitives {
namespace {

/// Returns the stack trace of the latest failure (a detail::Trace) as the list `[term, depth | sites]`.
Word save_trace(Host& host) {
  const detail::Trace& trace = host.context().trace;
  ListBuilder saved(host.heap());
  saved.add(detail::retain(trace.term));
  saved.add(detail::integer(static_cast<std::int64_t>(trace.depth)));
  for (const detail::Half site : std::span(trace.sites, std::min(trace.depth, detail::Trace::capacity))) {
    saved.add(detail::integer(site));
  }
  return saved.finish();
}

Word restore_trace(Host& host, Word saved) {
  const auto take = [&] { return detail::field(std::exchange(saved, detail::field(saved, 1)), 0); };
  detail::Trace& trace = host.context().trace;
  detail::drop(host.context(), std::exchange(trace.term, detail::retain(take())));
  trace.depth = static_cast<Word>(integer_value(take()));
  for (detail::Half* site = trace.sites; is_cons(saved); ++site)
    *site = static_cast<detail::Half>(integer_value(take()));
  return empty_list;
}

Word describe_failure(Host& host) { return host.string(host.services().describe_failure()); }

constexpr std::array trace_listing = {
    primitive<save_trace>("save_trace", Effects::state, Role::library_only),
    primitive<restore_trace>("restore_trace", Effects::state, Role::library_only),
    primitive<describe_failure>("describe_failure", Effects::state, Role::library_only),
};

}  // namespace

std::span<const Primitive> trace_primitives() { return trace_listing; }

}  // namespace pleach::internal::primitives
