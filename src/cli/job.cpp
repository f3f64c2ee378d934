#include "cli/job.hpp"

#include <filesystem>

namespace pleach::cli {

ir::RuleSystem ordered(ir::RuleSystem system, const RunOptions& options) {
  if (options.by_specificity) ir::order_by_specificity(system);
  return system;
}

void refuse_to_overwrite(const std::string& output, const std::vector<Source>& sources) {
  for (const Source& source : sources) {
    if (std::error_code ignored; std::filesystem::equivalent(output, source->path, ignored)) {
      throw Error(error(Code::usage, {}, "the output `{}` would replace the rules", output));
    }
  }
}

}  // namespace pleach::cli
