#include "codemod/job/language_rules.hpp"

#include <algorithm>
#include <filesystem>

#include "codemod/languages/languages.hpp"
#include "sdf/grammar/modules.hpp"

namespace pleach::internal::codemod {

namespace {

/// A grammar does not say what its files are called. Unless a glob does, those of a folder are the ones that have the
/// grammar's name as their extension or, if there are none, all that parse.
void choose_files_for_grammar(const Job& job, std::vector<SourcePath>& files) {
  const auto is_glob = [](const std::string& path) { return !std::filesystem::exists(path); };
  if (std::ranges::any_of(job.selection.globs, [](const std::string& glob) { return !glob.starts_with('!'); }) ||
      std::ranges::any_of(job.selection.paths, is_glob)) {
    return;
  }
  const std::string extension = '.' + lower_case(std::filesystem::path(job.rules.location.grammar).stem().string());
  const bool has_own = std::ranges::any_of(
      files, [&](const SourcePath& file) { return !file.is_named && has_extension(file.path, extension); });
  std::erase_if(files, [&](const SourcePath& file) {
    if (file.is_named) return false;
    return has_own ? !has_extension(file.path, extension)
                   : stratego::is_stratego_file(file.path) || sdf::is_grammar_file(file.path);
  });
  for (SourcePath& file : files) file.may_be_other_language = !file.is_named && !has_own;
}

}  // namespace

RulesByLanguage compile_for_files(const Job& job, std::vector<SourcePath>& files, Diagnostics& diagnostics) {
  RulesByLanguage rules;
  if (job.selection.takes_any_name) {
    choose_files_for_grammar(job, files);
    rules.try_emplace(nullptr, job.rules, diagnostics);
    return rules;
  }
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
