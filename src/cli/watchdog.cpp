#include "cli/watchdog.hpp"

#include <semaphore.h>

#include <csignal>
#include <ctime>

#include "platform/cleanup.hpp"
#include "platform/resources.hpp"
#include "support/limits.hpp"

namespace pleach::internal::cli {
namespace {

using namespace std::chrono_literals;

constexpr auto time_to_notice = 400ms;

// Globals are all that a signal handler can reach.
std::atomic<int> first_signal = 0;
std::atomic<int> signal_count = 0;
sem_t wake_up;

/// Without SA_RESTART, so that a system call that waits returns.
void handle(int signal, void (*handler)(int)) {
  struct sigaction action {};
  action.sa_handler = handler;
  ::sigaction(signal, &action, nullptr);
}

void note_signal(int signal) {
  if (signal_count++ == 0) first_signal = signal;
  ::sem_post(&wake_up);
}

void sleep_briefly() {
  constexpr long interval = 10'000'000;
  constexpr long second = 1'000'000'000;
  std::timespec end{};
  ::clock_gettime(CLOCK_MONOTONIC, &end);
  end = {end.tv_sec + (end.tv_nsec + interval) / second, (end.tv_nsec + interval) % second};
  ::sem_clockwait(&wake_up, CLOCK_MONOTONIC, &end);
}

/// The margin is for the program itself and for the allocator's waste. It lets a run's own count reach `cap` first.
bool is_far_over([[maybe_unused]] std::size_t cap) {
#ifdef __SANITIZE_ADDRESS__
  return false;  // The sanitizer's own memory would count.
#else
  return resident_memory() > cap + cap / 8 + (std::size_t{32} << 20);
#endif
}

}  // namespace

Watchdog::Watchdog(std::function<void(const Diagnostic&)> give_up) : give_up_(std::move(give_up)) {
  ::sem_init(&wake_up, 0, 0);
  thread_ = std::thread([this] { watch(); });
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction inherited {};
    if (::sigaction(number, nullptr, &inherited) == 0 && inherited.sa_handler != SIG_IGN) handle(number, note_signal);
  }
}

Watchdog::~Watchdog() {
  is_dismissed_ = true;
  ::sem_post(&wake_up);
  thread_.join();
}

void Watchdog::enforce(Limits limits) {
  const std::scoped_lock lock(mutex_);
  limits_ = limits;
  ::sem_post(&wake_up);
}

std::optional<Watchdog::Limits> Watchdog::limits() const {
  const std::scoped_lock lock(mutex_);
  return limits_;
}

void Watchdog::poll() {
  if (signal() == 0 && !is_overdue_) return;
  was_noticed_ = true;
  if (const std::optional<Diagnostic> reason = overdue()) throw Error(*reason);
  throw Stopped();
}

std::optional<Diagnostic> Watchdog::overdue() const {
  const std::optional<Limits> in_force = limits();
  if (!is_overdue_ || !in_force || !in_force->time) return std::nullopt;
  return time_limit_error(*in_force->time);
}

int Watchdog::signal() { return first_signal; }

void Watchdog::end_by(int signal) {
  Cleanup::run_all();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
  std::_Exit(128 + signal);  // A signal that is blocked, or sent to the first process of a container, does nothing.
}

void Watchdog::watch() {
  const auto give_up = [&](const Diagnostic& reason) {
    Cleanup::run_all();
    give_up_(reason);
  };
  std::optional<Clock::time_point> asked_to_stop;
  while (!is_dismissed_) {
    const std::optional<Limits> in_force = limits();
    in_force || asked_to_stop ? sleep_briefly() : void(::sem_wait(&wake_up));
    if (is_dismissed_) return;
    const Clock::time_point now = Clock::now();
    if (in_force && is_far_over(in_force->memory)) give_up(memory_limit_error(in_force->memory));
    if (in_force && in_force->time && now - in_force->start > *in_force->time + time_to_notice &&
        !is_overdue_.exchange(true)) {
      handle(SIGALRM, [](int /*unused*/) {});
      ::pthread_kill(watched_, SIGALRM);
    }
    if (!asked_to_stop && (signal() != 0 || is_overdue_)) asked_to_stop = now;
    const bool is_unnoticed = asked_to_stop && !was_noticed_ && now - *asked_to_stop > time_to_notice;
    if (signal() != 0 && (is_unnoticed || signal_count > 1)) end_by(signal());
    if (const std::optional<Diagnostic> reason = is_unnoticed ? overdue() : std::nullopt) give_up(*reason);
  }
}

}  // namespace pleach::internal::cli
