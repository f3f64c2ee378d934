// Hands the files of a job to worker threads, and passes their outcomes to the reporting thread in the order of the
// files.
#pragma once

#include <condition_variable>
#include <mutex>

#include "codemod/job/outcome.hpp"

namespace pleach::internal::codemod {

class FileQueue {
 public:
  explicit FileQueue(std::size_t size) : outcomes_(size) {}

  /// Returns the index of the next file for a worker, or nothing if none is left. Blocks while too much output of
  /// finished files is waiting for an earlier, slower file.
  std::optional<std::size_t> take_file() {
    constexpr std::size_t max_waiting_bytes = std::size_t{32} << 20;
    std::unique_lock lock(mutex_);
    has_room_.wait(lock, [&] { return waiting_bytes_ < max_waiting_bytes || is_cancelled_; });
    return next_ < outcomes_.size() && !is_cancelled_ ? std::optional(next_++) : std::nullopt;
  }

  void put(std::size_t index, Outcome outcome) {
    const std::scoped_lock lock(mutex_);
    waiting_bytes_ += size_of(outcome);
    outcomes_[index] = std::make_unique<Outcome>(std::move(outcome));
    // Wake the reporting thread only after the last file. It polls anyway, and a wake-up costs more than most files do.
    if (++done_ == outcomes_.size()) is_finished_.notify_one();
  }

  /// Removes and returns the outcome of file number `index`, or returns null if it is not done after a short wait.
  std::unique_ptr<Outcome> take_outcome(std::size_t index) {
    std::unique_lock lock(mutex_);
    if (!outcomes_[index]) is_finished_.wait_for(lock, std::chrono::milliseconds(25));
    if (outcomes_[index]) waiting_bytes_ -= size_of(*outcomes_[index]);
    has_room_.notify_all();
    return std::move(outcomes_[index]);
  }

  void cancel() {
    const std::scoped_lock lock(mutex_);
    is_cancelled_ = true;
    has_room_.notify_all();
  }

  [[nodiscard]] const std::atomic<bool>& is_cancelled() const { return is_cancelled_; }
  [[nodiscard]] std::size_t done() const { return done_; }

 private:
  /// Returns roughly the memory that `outcome` holds. A warning in `left_sites` keeps the whole text of its file alive.
  static std::size_t size_of(const Outcome& outcome) {
    return sizeof(Outcome) + outcome.output.size() + outcome.error_output.size() +
           (outcome.left_sites.empty() ? 0 : outcome.left_sites[0].span.file->text.size());
  }

  std::mutex mutex_;
  std::condition_variable has_room_;
  std::condition_variable is_finished_;
  std::vector<std::unique_ptr<Outcome>> outcomes_;
  std::size_t next_ = 0;
  std::size_t waiting_bytes_ = 0;
  std::atomic<std::size_t> done_ = 0;
  std::atomic<bool> is_cancelled_ = false;
};

}  // namespace pleach::internal::codemod
