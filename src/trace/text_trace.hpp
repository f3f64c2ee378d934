// A line for each rule that fires, indented by the attempts that are still waiting for it, and a line for steps
// that are thrown away afterwards.
#pragma once

#include "trace/watch.hpp"

namespace pleach::internal::trace {

class TextTrace final : public Observer {
 public:
  /// With no `wanted`, it shows all rules. Throws Error.
  TextTrace(Context& context, const std::vector<std::string>& wanted, Print print);

  void enter(const Visit& visit) override;
  void succeed(const Visit& visit, Word result) override;
  void fail(const Visit& visit, std::span<const Word> /*on*/) override { cut_short(visit); }
  void discard(const Discard& steps) override;
  void cut_short(const Visit& visit) override;

 private:
  Sketcher sketcher_;
  Print print_;
  std::vector<bool> is_shown_;      // By site.
  std::vector<std::string> lines_;  // Likewise, once known.
  std::size_t depth_ = 0;
  std::uint64_t steps_ = 0;
  std::uint64_t last_shown_step_ = 0;  // A strategy's line stands for the steps within it.
};

}  // namespace pleach::internal::trace
