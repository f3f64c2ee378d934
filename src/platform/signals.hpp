// Signals. Their handlers belong to the whole process, so only the command line uses this, never the library.
//
// A "stop signal" is one that asks the process to end: SIGINT, SIGTERM or SIGHUP. Every handler here makes a blocking
// system call fail with EINTR in place of restarting it.
#pragma once

#include <chrono>
#include <functional>

namespace pleach::internal {

/// Makes a write to a closed pipe, or past the file size limit, fail in place of killing the process. Also makes the
/// exit status of child processes available, in case the parent of pleach had SIGCHLD ignored.
void set_up_signals();

/// From now on SIGINT, SIGTERM and SIGHUP do not end the process: they are only counted, and wake wait_for_wake_up(). A
/// signal that the process was already ignoring stays ignored.
void catch_stop_signals();

/// How many times SIGINT, SIGTERM or SIGHUP has been caught since catch_stop_signals().
[[nodiscard]] int stop_signal_count();

/// Runs the Cleanup actions, and ends the process by raising again the first signal that catch_stop_signals() caught,
/// so that the parent process sees the true cause.
[[noreturn]] void die_of_stop_signal();

/// Runs the Cleanup actions and ends the process with SIGPIPE, as `cat` ends when its output pipe has been closed.
[[noreturn]] void die_of_closed_pipe();

/// From now on Ctrl-C (SIGINT) does not end the process, and only sets the flag that was_interrupted() returns.
void catch_interrupts();
[[nodiscard]] bool was_interrupted();
void clear_interrupt();

/// Sleeps until catch_stop_signals() catches a signal or wake_up() is called. If either happened before the call and
/// has not ended a sleep yet, returns at once.
void wait_for_wake_up();
void wait_for_wake_up(std::chrono::milliseconds at_most);
void wake_up();

/// Returns a function that another thread can call to interrupt this one: a system call in which this thread is blocked
/// then fails with EINTR.
[[nodiscard]] std::function<void()> interrupter_of_this_thread();

}  // namespace pleach::internal
