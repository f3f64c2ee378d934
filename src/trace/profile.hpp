// How often each rule is tried and fires, and where the time goes.
#pragma once

#include <chrono>

#include "trace/watch.hpp"

namespace pleach::internal::trace {

class Profile final : public Observer {
 public:
  using Clock = std::chrono::steady_clock;

  struct Account {
    std::uint64_t tries = 0;
    std::uint64_t hits = 0;
    Clock::duration own = {};    // Without the attempts within it.
    Clock::duration total = {};  // Recursion counts once.
    std::size_t open = 0;
  };

  Profile(Context& context, Print print)
      : sites_(context.program().watched), print_(std::move(print)), accounts_(sites_.size()) {}

  /// By site.
  [[nodiscard]] const std::vector<Account>& accounts() const { return accounts_; }

  void enter(const Visit& visit) override;
  void succeed(const Visit& visit, Word result) override;
  void fail(const Visit& visit, std::span<const Word> /*on*/) override { cut_short(visit); }
  void cut_short(const Visit& visit) override;
  [[nodiscard]] std::size_t bytes_per_visit() const override { return sizeof(Running); }
  void report(const Diagnostic* failure) override;

 private:
  struct Running {
    Clock::time_point start;
    Clock::duration within = {};
  };

  const std::vector<Site>& sites_;
  Print print_;
  std::vector<Account> accounts_;
  std::vector<Running> running_;
};

}  // namespace pleach::internal::trace
