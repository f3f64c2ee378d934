#include "platform/signals.hpp"

#include <pthread.h>
#include <semaphore.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <ctime>

#include "platform/cleanup.hpp"

namespace pleach::internal {
namespace {

// A signal handler can reach only globals.
std::atomic<int> first_stop_signal = 0;
std::atomic<int> stop_signals_caught = 0;
std::atomic<bool> interrupt_flag = false;

/// A semaphore, because a signal handler may post to one but may not use a condition variable.
sem_t* wake_ups() {
  static sem_t semaphore;
  [[maybe_unused]] static const int once = ::sem_init(&semaphore, 0, 0);
  return &semaphore;
}

void set_handler(int signal, void (*handler)(int)) {
  struct sigaction action {};
  action.sa_handler = handler;
  ::sigaction(signal, &action, nullptr);
}

void record_stop_signal(int signal) {
  int none = 0;
  first_stop_signal.compare_exchange_strong(none, signal);
  ++stop_signals_caught;
  wake_up();
}

[[noreturn]] void die_of(int signal) {
  Cleanup::run_all();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
  std::_Exit(128 + signal);  // raise() returns if the signal is blocked, or if this is a container's first process.
}

}  // namespace

void set_up_signals() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGCHLD, SIG_DFL);
}

void catch_stop_signals() {
  wake_ups();  // The handler must not be the one to initialise the semaphore.
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction inherited {};
    if (::sigaction(signal, nullptr, &inherited) == 0 && inherited.sa_handler != SIG_IGN) {
      set_handler(signal, record_stop_signal);
    }
  }
}

int stop_signal_count() { return stop_signals_caught; }
void die_of_stop_signal() { die_of(first_stop_signal); }
void die_of_closed_pipe() { die_of(SIGPIPE); }

void catch_interrupts() {
  set_handler(SIGINT, [](int /*signal*/) { interrupt_flag = true; });
}

bool was_interrupted() { return interrupt_flag; }
void clear_interrupt() { interrupt_flag = false; }

void wait_for_wake_up() { ::sem_wait(wake_ups()); }

void wait_for_wake_up(std::chrono::milliseconds at_most) {
  constexpr long second = 1'000'000'000;
  std::timespec now{};
  ::clock_gettime(CLOCK_MONOTONIC, &now);
  const long nanoseconds = now.tv_nsec + std::chrono::nanoseconds(at_most).count();
  const std::timespec end{now.tv_sec + nanoseconds / second, nanoseconds % second};
  ::sem_clockwait(wake_ups(), CLOCK_MONOTONIC, &end);
}

void wake_up() { ::sem_post(wake_ups()); }

std::function<void()> interrupter_of_this_thread() {
  return [thread = ::pthread_self()] {
    set_handler(SIGALRM, [](int /*signal*/) {});
    ::pthread_kill(thread, SIGALRM);
  };
}

}  // namespace pleach::internal
