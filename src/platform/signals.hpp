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

/// From now on a stop signal is only recorded, and wakes wait_for_wake_up(). One that was ignored stays ignored.
void catch_stop_signals();

/// How many stop signals have been caught.
[[nodiscard]] int stop_signal_count();

/// Runs the Cleanup actions and dies of the first stop signal that was caught, so that the shell sees the true cause.
[[noreturn]] void die_of_stop_signal();

/// Runs the Cleanup actions and dies of SIGPIPE, as a filter does when its reader has gone.
[[noreturn]] void die_of_closed_pipe();

/// From now on Ctrl-C is no stop signal, and only sets the flag that was_interrupted() returns.
void catch_interrupts();
[[nodiscard]] bool was_interrupted();
void clear_interrupt();

/// Sleeps until a stop signal is caught or wake_up() is called. A wake-up that came earlier ends the sleep at once.
void wait_for_wake_up();
void wait_for_wake_up(std::chrono::milliseconds at_most);
void wake_up();

/// Returns a function with which another thread can make a blocking system call of the calling thread fail.
[[nodiscard]] std::function<void()> interrupter_of_this_thread();

}  // namespace pleach::internal
