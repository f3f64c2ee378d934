// How often each rule is tried and fires, and where the time goes.
#pragma once

#include <chrono>

#include "trace/watch.hpp"

namespace pleach::internal::trace {

class Profile final : public Observer {
 public:
  using Clock = std::chrono::steady_clock;

  struct Statistics {
    std::uint64_t tries = 0;
    std::uint64_t hits = 0;
    Clock::duration own = {};    // Excludes the rules and strategies that it calls.
    Clock::duration total = {};  // Includes those that it calls, but counts recursive calls only once.
    std::size_t open = 0;        // How many calls of this rule or strategy are running.
  };

  Profile(Context& context, Print print)
      : sites_(context.program().watched), print_(std::move(print)), statistics_(sites_.size()) {}

  /// Indexed by site.
  [[nodiscard]] const std::vector<Statistics>& statistics() const { return statistics_; }

  void enter(const Visit& visit) override;
  void succeed(const Visit& visit, Word result) override;
  void fail(const Visit& visit, std::span<const Word> /*on*/) override { abandon(visit); }
  void abandon(const Visit& visit) override;
  [[nodiscard]] std::size_t bytes_per_visit() const override { return sizeof(Running); }
  void report(const Diagnostic* failure) override;

 private:
  struct Running {
    Clock::time_point start;
    Clock::duration within = {};
  };

  const std::vector<Site>& sites_;
  Print print_;
  std::vector<Statistics> statistics_;
  std::vector<Running> running_;
};

}  // namespace pleach::internal::trace
