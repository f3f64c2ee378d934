#include "cli/console.hpp"

#include <cstdlib>

#include "api/errors.hpp"
#include "exec/options.hpp"
#include "platform/environment.hpp"
#include "platform/signals.hpp"
#include "platform/terminal.hpp"

namespace pleach::internal::cli {
namespace {

using api::Seconds;

constexpr int failed_status = 1;
constexpr int rejected_status = 2;
constexpr int limit_status = 3;

int status_of(const api::Error& failure) {
  switch (failure.kind()) {
    case api::Error::Kind::aborted: return failed_status;
    case api::Error::Kind::limit: return limit_status;
    case api::Error::Kind::exited: return failure.exit_status();
    default: return rejected_status;
  }
}

}  // namespace

Console::Console()
    : is_terminal_(is_terminal(Stream::errors) && environment("TERM") != "dumb"),
      has_colour_(is_terminal_ && environment("NO_COLOR").empty()) {
  set_up_signals();
}

int Console::run(const std::function<void()>& command) {
  const int status = run_and_report(command);
  clear_progress();
  if (stop_signal_count() > 0) die_of_stop_signal();
  return status;
}

void Console::enforce(const api::ContextOptions& limits, Watchdog::Clock::time_point since, Seconds grace) {
  if (!watchdog_) return;
  Watchdog::Limits enforced{exec::limits_of(limits).max_memory};
  if (limits.timeout) enforced.deadline = {since + *limits.timeout + grace, *limits.timeout};
  watchdog_->enforce(enforced);
}

int Console::run_and_report(const std::function<void()>& command) {
  try {
    watchdog_.emplace([this](const Diagnostic& reason) {
      print(reason);
      std::_Exit(limit_status);
    });
    api::detail::translate_errors(command);
    watchdog_.reset();
    return 0;
  } catch (const api::Error& failure) {
    const std::optional<Diagnostic> overdue = watchdog_ ? watchdog_->overdue() : std::nullopt;
    watchdog_.reset();
    // After a signal, the error is only that a read or a write was interrupted, so it is not printed.
    if (stop_signal_count() > 0) return rejected_status;
    if (overdue && failure.kind() != api::Error::Kind::limit) {
      print(*overdue);
      return limit_status;
    }
    for (const api::Message& message : failure.messages()) print(message);
    if (failure.kind() == api::Error::Kind::closed_pipe) die_of_closed_pipe();
    return status_of(failure);
  } catch (const Watchdog::Stopped&) {
    return rejected_status;
  } catch (const std::bad_alloc&) {
    print(error(Code::memory_limit, {}, "the system has no more memory"));
    return limit_status;
  } catch (const std::system_error& failure) {
    print(error(Code::io, {}, "{}", failure.what()));
    return rejected_status;
  }
}

bool Console::attempt(const std::function<void()>& work) {
  try {
    api::detail::translate_errors(work);
    return true;
  } catch (const api::Error& failure) {
    if (failure.kind() == api::Error::Kind::closed_pipe) throw;
    if (failure.kind() == api::Error::Kind::exited) print(formatted("{}\n", failure.what()));
    for (const api::Message& message : failure.messages()) print(message);
    return false;
  }
}

Diagnostics Console::diagnostics() {
  return Diagnostics([this](const Diagnostic& diagnostic) { print(diagnostic); });
}

void Console::print(const Diagnostic& diagnostic) { print(api::detail::message_of(diagnostic)); }

void Console::print(const api::Message& message) {
  if (receiver_) return receiver_(message);
  print(has_colour_ ? message.coloured_text : message.text);
}

void Console::print(std::string_view lines) {
  clear_progress();
  write_stderr(lines);
}

void Console::progress(std::string_view activity, const api::Progress& progress) {
  if (watchdog_) watchdog_->poll();
  if (progress.is_writing) return clear_progress();
  const Seconds elapsed = std::chrono::steady_clock::now() - start_;
  if (!is_terminal_ || elapsed < next_progress_) return;
  next_progress_ = elapsed + Seconds(0.2);
  std::string line(activity);
  if (progress.terms > 1) line += formatted(" term {} of {}", progress.term, progress.terms);
  line += formatted(": {:.0f} s", elapsed.count());
  if (progress.memory > 0) line += ", " + byte_size(progress.memory);
  if (progress.is_compiling) line += ", running the C++ compiler";
  if (progress.place) line += ", at " + progress.place();
  write_stderr("\r" + line.substr(0, terminal_width() - 1) + "\x1b[K");
  shows_progress_ = true;
}

void Console::clear_progress() {
  if (shows_progress_.exchange(false)) write_stderr("\r\x1b[K");
}

void Console::report(const api::Statistics& statistics) {
  clear_progress();
  std::string text = formatted("engine:    {}\n", statistics.engine);
  if (statistics.steps) text += formatted("steps:     {}\n", *statistics.steps);
  if (statistics.compiling) text += formatted("compiling: {:.3f} s\n", statistics.compiling->count());
  text += formatted("reducing:  {:.3f} s\n", statistics.running.count());
  text += formatted("in all:    {:.3f} s\n", Seconds(std::chrono::steady_clock::now() - start_).count());
  write_stderr(text + formatted("memory:    {}\n", byte_size(statistics.memory)));
}

}  // namespace pleach::internal::cli
