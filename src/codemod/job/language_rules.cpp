#include "codemod/job/language_rules.hpp"

#include <algorithm>

#include "codemod/languages/languages.hpp"

namespace pleach::internal::codemod {

RulesByLanguage compile_for_files(const Job& job, std::vector<SourcePath>& files, Diagnostics& diagnostics) {
  RulesByLanguage rules;
  std::map<const Table*, std::vector<Diagnostic>> messages;  // Has an entry for each language that was tried.
  const auto compiles_for = [&](const Table* table) {
    if (messages.contains(table)) return rules.contains(table);
    Diagnostics collected([&found = messages[table]](const Diagnostic& each) { found.push_back(each); });
    try {
      rules.try_emplace(table, job.rules, language_of(*table), collected);
      return true;
    } catch (const Rejected&) {
      return false;
    }
  };

  const Table* refused = nullptr;  // The language whose errors end the job.
  if (job.selection.language != nullptr && !compiles_for(job.selection.language)) refused = job.selection.language;
  std::map<const Table*, std::size_t> file_counts;
  for (SourcePath& file : files) {
    if (file.skip_reason || refused != nullptr) continue;
    ++file_counts[file.language];
    if (compiles_for(file.language)) continue;
    if (file.is_named) refused = file.language;
    const Diagnostic& first = messages[file.language].at(0);
    file.skip_reason = warning(first.code, {}, "the rules are not for {}: {}", file.language->name, first.message);
  }
  if (refused == nullptr && !file_counts.empty() && rules.empty()) {
    refused = std::ranges::max_element(file_counts, {}, [](const auto& each) { return each.second; })->first;
  }

  for (const auto& [table, found] : messages) {
    if (refused != nullptr ? table != refused : !rules.contains(table)) continue;
    for (const Diagnostic& message : found) diagnostics.report(message);
  }
  if (refused != nullptr) throw Rejected();
  return rules;
}

}  // namespace pleach::internal::codemod
