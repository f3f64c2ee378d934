// The output of `--trace`: a line for each rule that fires, indented by the number of traced rules and strategies that
// are still running, and a line whenever earlier steps are discarded, as by backtracking.
#pragma once

#include "trace/watch.hpp"

namespace pleach::internal::trace {

class TextTrace final : public Observer {
 public:
  /// `wanted` names the rules to show, as for select_sites(). If it is empty, all rules are shown. Throws Error.
  TextTrace(Context& context, const std::vector<std::string>& wanted, Print print);

  void enter(const Visit& visit) override;
  void succeed(const Visit& visit, Word result) override;
  void fail(const Visit& visit, std::span<const Word> /*on*/) override { abandon(visit); }
  void discard(const Discard& steps) override;
  void abandon(const Visit& visit) override;

 private:
  Abbreviator abbreviator_;
  Print print_;
  std::vector<bool> is_shown_;      // Indexed by site.
  std::vector<std::string> lines_;  // The "file:line" of each site, filled in on first use.
  std::size_t depth_ = 0;
  std::uint64_t steps_ = 0;
  /// The number of the last rewrite step that was printed, or that happened within a strategy that was printed.
  std::uint64_t last_shown_step_ = 0;
};

}  // namespace pleach::internal::trace
