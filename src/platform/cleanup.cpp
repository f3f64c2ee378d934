#include "platform/cleanup.hpp"

namespace pleach::internal {
namespace {

struct Registry {
  std::recursive_mutex mutex;
  std::list<std::function<void()>> actions;
};

/// The registry is never destroyed, since a static object in the user's program may hold a Cleanup.
Registry& registry() {
  static Registry& only = *new Registry();
  return only;
}

}  // namespace

Cleanup::Cleanup(std::function<void()> action) {
  const auto held = lock();
  entry_ = registry().actions.insert(registry().actions.begin(), std::move(action));
}

Cleanup::~Cleanup() {
  const auto held = lock();
  registry().actions.erase(entry_);
}

std::unique_lock<std::recursive_mutex> Cleanup::lock() { return std::unique_lock(registry().mutex); }

void Cleanup::run_all() {
  registry().mutex.lock();
  for (const std::function<void()>& action : registry().actions) action();
}

}  // namespace pleach::internal
