#include "ir/profile.hpp"

namespace pleach::internal::ir {
namespace {

std::uint16_t count_limit(BlockId block) { return block == entry_block ? Profile::hot_calls : 1; }

}  // namespace

Profile::Profile(const Module& module) : module_(module) {
  std::size_t blocks = 0;
  for (const Function& function : module.functions)
    starts_.push_back(std::exchange(blocks, blocks + function.blocks.size()));
  counts_ = std::vector<std::atomic<std::uint16_t>>(blocks);
}

void Profile::count(FunctionId function, BlockId block) {
  if (!is_saturated(function, block)) counts_[place_of(function, block)].fetch_add(1, std::memory_order_relaxed);
}

bool Profile::is_saturated(FunctionId function, BlockId block) const {
  return counts_[place_of(function, block)].load(std::memory_order_relaxed) >= count_limit(block);
}

void Profile::saturate(FunctionId function, BlockId block) { counts_[place_of(function, block)] = count_limit(block); }

void Profile::forget_cold_calls() {
  for (const FunctionId id : module_.functions.ids()) {
    if (!is_saturated(id, entry_block)) counts_[place_of(id, entry_block)] = 0;
  }
}

Selection Profile::hot_code(std::size_t max_size, bool whole_functions) const {
  Selection selection(module_);
  for (const FunctionId id : module_.functions.ids()) {
    if (!is_saturated(id, entry_block) || selection.size() >= max_size) continue;
    for (const BlockId block : module_.functions[id].blocks.ids()) {
      if (whole_functions || is_saturated(id, block)) selection.add(id, block);
    }
  }
  return selection;
}

void transfer(Archive& archive, Profile& profile) {
  for (std::atomic<std::uint16_t>& shared : profile.counts_) {
    std::uint16_t count = shared;
    archive(count);
    if (archive.is_reading()) shared = count;
  }
}

}  // namespace pleach::internal::ir
