// What the VM has seen of a program: how often each function was called, up to a limit, and which blocks have run.
#pragma once

#include <atomic>

#include "ir/hot_code.hpp"
#include "support/archive.hpp"

namespace pleach::internal::ir {

/// Any number of threads may use a profile at once.
class Profile {
 public:
  /// A function is *hot*, and worth compiling, once it has been called this often. Each iteration of a loop is a call.
  static constexpr std::uint16_t hot_calls = 1000;

  /// `module` must outlive the profile.
  explicit Profile(const Module& module);

  /// Notes that a block has run. For an entry block that is a call.
  void count(FunctionId function, BlockId block);

  /// Whether running the block again would add nothing to the profile.
  [[nodiscard]] bool is_saturated(FunctionId function, BlockId block) const;

  void saturate(FunctionId function, BlockId block);

  /// Sets the count of each function that is not hot back to 0.
  void forget_cold_calls();

  /// Returns the blocks that have run in the hot functions, or with `whole_functions` all their blocks. No function is
  /// added once the size has reached `max_size`.
  [[nodiscard]] Selection hot_code(std::size_t max_size, bool whole_functions = false) const;

  friend void transfer(Archive& archive, Profile& profile);

 private:
  [[nodiscard]] std::size_t place_of(FunctionId function, BlockId block) const {
    return starts_[function] + index_of(block);
  }

  const Module& module_;
  IdVector<FunctionId, std::size_t> starts_;  // Where each function's blocks start in `counts_`.
  std::vector<std::atomic<std::uint16_t>> counts_;
};

}  // namespace pleach::internal::ir
