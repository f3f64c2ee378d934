#include "exec/tracing.hpp"

#include "platform/file.hpp"
#include "platform/terminal.hpp"
#include "primitives/host.hpp"
#include "trace/explanation.hpp"
#include "trace/page_trace.hpp"
#include "trace/profile.hpp"
#include "trace/text_trace.hpp"

namespace pleach::internal::exec {
namespace {

/// Describes the exception that is being handled. Returns nothing if it is an `exit` with status 0.
std::optional<Diagnostic> current_failure(std::vector<std::string> notes_on_exit) {
  try {
    throw;
  } catch (const Error& failure) {
    return failure.diagnostic();
  } catch (const primitives::Exit& exit) {
    if (exit.status == 0) return std::nullopt;
    Diagnostic failure = error(Code::reported, {}, "the program exited with status {}", exit.status);
    failure.notes = std::move(notes_on_exit);
    return failure;
  } catch (const ClosedPipe&) {
    return error(Code::io, {}, "the output is a pipe that nobody reads");
  } catch (const std::bad_alloc&) {
    return error(Code::memory_limit, {}, "the system has no more memory");
  } catch (const std::exception& failure) {
    return error(Code::reported, {}, "{}", failure.what());
  } catch (...) {
    return error(Code::reported, {}, "it was interrupted");
  }
}

}  // namespace

trace::Detail detail_for(const api::WatchOptions& options) {
  if (options.page || options.trace || !options.explained.empty()) return trace::Detail::places;
  return options.profile ? trace::Detail::attempts : trace::Detail::nothing;
}

void prepare_traced(const api::WatchOptions& options, const std::string& title, const std::function<void()>& work) {
  try {
    work();
  } catch (...) {
    if (options.page) trace::write_failure_page(*options.page, title, *current_failure({}));
    throw;
  }
}

void run_traced(const api::WatchOptions& options, Context& context, const std::string& title,
                const std::function<void()>& work) {
  if (detail_for(options) == trace::Detail::nothing) return work();
  const trace::Print print = options.on_text ? options.on_text : write_stderr;
  trace::Watch watch(context);
  if (options.trace) watch.add<trace::TextTrace>(*options.trace, print);
  if (!options.explained.empty()) watch.add<trace::Explanation>(options.explained, print);
  if (options.profile) watch.add<trace::Profile>(print);
  if (options.page) watch.add<trace::PageTrace>(*options.page, title);
  try {
    work();
  } catch (...) {
    watch.report(current_failure(watch.notes_on_exit()));
    throw;
  }
  watch.report({});
}

}  // namespace pleach::internal::exec
