#include "cli/lsp/grammar_service.hpp"

#include "exec/options.hpp"
#include "platform/file.hpp"
#include "support/limits.hpp"

namespace pleach::internal::lsp {

GrammarService::Stamp GrammarService::stamp_of(const std::string& path) const {
  const Document* open = documents_.at_path(path);
  return open != nullptr ? Stamp(open->source, std::nullopt) : Stamp(nullptr, file_system::version_of(path));
}

bool GrammarService::update() {
  const auto holds = [&](const auto& each) { return stamp_of(each.first) == each.second; };
  if (!stamps_.empty() && std::ranges::all_of(stamps_, holds)) return false;
  stamps_.clear();
  language_ = nullptr;
  mistakes_ = diagnostics_of([&](Diagnostics& diagnostics) {
    const api::ProgramOptions& options = settings_.program;
    const auto find = [&](const std::string& path) {
      stamps_[path] = stamp_of(path);
      return documents_.read(path);
    };
    const Source main = find(options.grammar);
    language_ = std::make_shared<const sdf::Language>(main ? main : read_source(options.grammar),
                                                      options.include_folders, diagnostics, find);
  });
  return true;
}

void GrammarService::with_limits(const std::function<void(const sdf::Limits&)>& work) const {
  Budget budget(exec::limits_of(settings_.limits).max_memory);
  const std::optional<api::Seconds> timeout = settings_.limits.timeout;
  const exec::Clock::time_point start = exec::Clock::now();
  work({budget, [&] {
          if (budget.exceeded()) throw Error(memory_limit_error(budget.cap()));
          if (timeout && exec::Clock::now() - start > *timeout) throw Error(time_limit_error(*timeout));
        }});
}

Report GrammarService::check(const Source& source) const {
  Report report;
  report.add_obstacles(mistakes_, "the grammar");
  if (!language_) return report;
  report.add(diagnostics_of([&](Diagnostics& /*unused*/) {
    with_limits([&](const sdf::Limits& limits) {
      const std::vector<sdf::ProductionId> starts = language_->grammar().starts_for(settings_.program.start_sort);
      static_cast<void>(language_->borrow_tables()->parser.parse(source, starts, limits, sdf::Ambiguities::refuse));
    });
  }));
  return report;
}

std::string GrammarService::format(const Source& source) const {
  if (!language_) throw Error(error(Code::syntax, {}, "the grammar has errors"));
  std::string text;
  with_limits(
      [&](const sdf::Limits& limits) { text = language_->format(source, settings_.program.start_sort, limits); });
  return text;
}

}  // namespace pleach::internal::lsp
