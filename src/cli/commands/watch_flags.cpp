#include "cli/commands/watch_flags.hpp"

namespace pleach::internal::cli {

namespace {

void add_trace_flags(Flags& flags, api::WatchOptions& watch) {
  flags.toggle("--trace", "Show each rule that fires, on stderr", [&] {
    if (!watch.trace) watch.trace.emplace();
  });
  flags
      .value("--trace-only", "RULE,...", "Like --trace, for these rules only. A RULE is a name, LINE or FILE:LINE",
             [&](const std::string& value) { (watch.trace ? *watch.trace : watch.trace.emplace()).push_back(value); })
      .split_at_commas();
  flags.toggle("--profile", "Report the tries, hits and time of each rule", watch.profile);
}

}  // namespace

void add_source_watch_flags(Flags& flags, api::WatchOptions& watch) {
  add_trace_flags(flags, watch);
  flags.optional_value("--why", "RULE", "Show the code on which this rule, or else each rule, came nearest to firing",
                       [&](const std::string& value) { watch.explained.push_back(value); });
}

void add_watch_flags(Flags& flags, api::WatchOptions& watch) {
  add_trace_flags(flags, watch);
  flags.value("--why", "RULE", "Show where this rule came nearest to firing, and what stopped it; may be repeated",
              [&](const std::string& value) { watch.explained.push_back(value); });
  flags
      .value("--trace-html", "FILE", "Write a page that steps through the rewrites on a drawn tree",
             [&](const std::string& value) { watch.page = value; })
      .only_once();
}

}  // namespace pleach::internal::cli
