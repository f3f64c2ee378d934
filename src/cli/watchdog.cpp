#include "cli/watchdog.hpp"

#include "platform/cleanup.hpp"
#include "platform/resources.hpp"
#include "support/limits.hpp"

namespace pleach::internal::cli {
namespace {

constexpr std::chrono::milliseconds grace_period{400};
constexpr std::chrono::milliseconds check_interval{10};

/// Whether the process holds well over `cap` bytes. The margin covers pleach itself and the allocator's overhead, so
/// that a run's own memory budget, whose error names the rule at work, normally reaches `cap` first.
bool is_far_over([[maybe_unused]] std::size_t cap) {
#ifdef __SANITIZE_ADDRESS__
  return false;  // The sanitizer's own memory would count.
#else
  return resident_memory() > cap + cap / 8 + (std::size_t{32} << 20);
#endif
}

}  // namespace

Watchdog::Watchdog(std::function<void(const Diagnostic&)> give_up) : give_up_(std::move(give_up)) {
  thread_ = std::thread([this] { watch(); });
  catch_stop_signals();
}

Watchdog::~Watchdog() {
  is_finished_ = true;
  wake_up();
  thread_.join();
}

void Watchdog::enforce(Limits limits) {
  const std::scoped_lock lock(mutex_);
  limits_ = limits;
  wake_up();
}

std::optional<Watchdog::Limits> Watchdog::limits() const {
  const std::scoped_lock lock(mutex_);
  return limits_;
}

void Watchdog::poll() {
  if (stop_signal_count() == 0 && !is_overdue_) return;
  is_unwinding_ = true;
  if (const std::optional<Diagnostic> reason = overdue()) throw Error(*reason);
  throw Stopped();
}

std::optional<Diagnostic> Watchdog::overdue() const {
  const std::optional<Limits> in_force = limits();
  if (!is_overdue_ || !in_force || !in_force->deadline) return std::nullopt;
  return time_limit_error(in_force->deadline->timeout);
}

void Watchdog::watch() {
  const auto give_up = [&](const Diagnostic& reason) {
    Cleanup::run_all();
    give_up_(reason);
  };
  std::optional<Clock::time_point> asked_to_stop;
  while (!is_finished_) {
    const std::optional<Limits> in_force = limits();
    in_force || asked_to_stop ? wait_for_wake_up(check_interval) : wait_for_wake_up();
    if (is_finished_) return;
    const Clock::time_point now = Clock::now();
    if (in_force && is_far_over(in_force->memory)) give_up(memory_limit_error(in_force->memory));
    if (in_force && in_force->deadline && now > in_force->deadline->at + grace_period && !is_overdue_.exchange(true)) {
      interrupt_watched_thread_();
    }
    const int signals = stop_signal_count();
    if (!asked_to_stop && (signals > 0 || is_overdue_)) asked_to_stop = now;
    const bool is_stuck = asked_to_stop && !is_unwinding_ && now - *asked_to_stop > grace_period;
    if (signals > 1 || (signals == 1 && is_stuck)) die_of_stop_signal();
    if (const std::optional<Diagnostic> reason = is_stuck ? overdue() : std::nullopt) give_up(*reason);
  }
}

}  // namespace pleach::internal::cli
