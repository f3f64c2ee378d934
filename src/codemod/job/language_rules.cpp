#include "codemod/job/language_rules.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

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
  const std::string extension =
      '.' + lower_case(std::filesystem::path(job.modules[0].location.grammar).stem().string());
  const bool has_own = std::ranges::any_of(
      files, [&](const SourcePath& file) { return !file.is_named && has_extension(file.path(), extension); });
  std::erase_if(files, [&](const SourcePath& file) {
    if (file.is_named) return false;
    return has_own ? !has_extension(file.path(), extension)
                   : stratego::is_stratego_file(file.path()) || sdf::is_grammar_file(file.path());
  });
  for (SourcePath& file : files) file.may_be_other_language = !file.is_named && !has_own;
}

/// Compiles one module for the languages of a job's files.
class ModuleCompiler {
 public:
  ModuleCompiler(const RuleSource& module, RulesByLanguage& rules) : module_(module), rules_(rules) {}

  /// Returns whether the module is for this language. Its errors are kept for report().
  bool compile(const Table* table) {
    if (messages_.contains(table)) return compiled_.contains(table);
    Diagnostics collected([&found = messages_[table]](const Diagnostic& each) { found.push_back(each); });
    try {
      rules_[table].emplace_back(module_, language_of(*table), collected);
      return compiled_.insert(table).second;
    } catch (const Rejected&) {
      if (rules_[table].empty()) rules_.erase(table);
      return false;
    }
  }

  [[nodiscard]] bool has_compiled() const { return !compiled_.empty(); }
  [[nodiscard]] const Diagnostic& first_message(const Table* table) const { return messages_.at(table).at(0); }

  /// Reports the errors in the language `refused` and throws Rejected or, if that is null, reports the warnings.
  void report(const Table* refused, Diagnostics& diagnostics) const {
    for (const auto& [table, found] : messages_) {
      if (refused != nullptr ? table != refused : !compiled_.contains(table)) continue;
      for (const Diagnostic& message : found) diagnostics.report(message);
    }
    if (refused != nullptr) throw Rejected();
  }

 private:
  const RuleSource& module_;
  RulesByLanguage& rules_;
  std::map<const Table*, std::vector<Diagnostic>> messages_;  // Has an entry for each language that was tried.
  std::set<const Table*> compiled_;
};

/// Returns, for each language of `files` that the module is not for, why not, or nothing if its `language` says so.
std::map<const Table*, std::optional<Diagnostic>> compile_module(const Job& job, const RuleSource& module,
                                                                 std::span<const SourcePath> files,
                                                                 RulesByLanguage& rules, Diagnostics& diagnostics) {
  const std::vector<const Table*> named = outline_of_module(module.location.main, diagnostics).languages;
  std::map<const Table*, std::size_t> file_counts;
  std::set<const Table*> required;  // A lint job is often given all the files of a commit by name.
  if (job.selection.language != nullptr) required.insert(job.selection.language);
  for (const Table* each : required) file_counts[each];
  for (const SourcePath& file : files) {
    if (file.skip_reason) continue;
    ++file_counts[file.language];
    if (file.is_named && job.mode() != Purpose::Mode::lint) required.insert(file.language);
  }
  ModuleCompiler compiler(module, rules);
  std::map<const Table*, std::optional<Diagnostic>> excluded;
  const Table* refused = nullptr;
  for (const auto& [table, count] : file_counts) {
    if (!named.empty() && std::ranges::count(named, table) == 0) {
      excluded[table];
    } else if (refused == nullptr && !compiler.compile(table)) {
      if (!named.empty() || (required.contains(table) && job.modules.size() == 1)) refused = table;
      const Diagnostic& first = compiler.first_message(table);
      excluded[table] = warning(first.code, {}, "the rules are not for {}: {}", table->name, first.message);
    }
  }
  if (refused == nullptr && !compiler.has_compiled()) {
    // A mistake in the rules must show, whatever files there are. A lint module may just be for other languages.
    const auto compiles = [&](const Table& table) { return compiler.compile(&table); };
    if (!named.empty()) {
      refused = compiler.compile(named[0]) ? nullptr : named[0];
    } else if (!file_counts.empty() &&
               !(job.mode() == Purpose::Mode::lint && std::ranges::any_of(tables(), compiles))) {
      refused = std::ranges::max_element(file_counts, {}, [](const auto& each) { return each.second; })->first;
    }
  }
  compiler.report(refused, diagnostics);
  return excluded;
}

}  // namespace

RulesByLanguage compile_for_files(const Job& job, std::vector<SourcePath>& files, Diagnostics& diagnostics) {
  RulesByLanguage rules;
  if (job.selection.takes_any_name) {
    choose_files_for_grammar(job, files);
    rules[nullptr].emplace_back(job.modules[0], diagnostics);
    return rules;
  }
  std::map<const Table*, std::optional<Diagnostic>> reasons;
  for (const RuleSource& module : job.modules) reasons.merge(compile_module(job, module, files, rules, diagnostics));
  const bool is_lint = job.mode() == Purpose::Mode::lint;
  for (SourcePath& file : files) {
    if (file.skip_reason || rules.contains(file.language)) continue;
    if (const std::optional<Diagnostic>& reason = reasons[file.language]) {
      file.skip(*reason);
    } else if (job.reads_stdin || (file.is_named && !is_lint)) {
      file.skip(warning(Code::usage, {}, "the rules are not for {}", file.language->name));
    }
  }
  std::erase_if(files, [&](const SourcePath& file) {
    return file.skip_reason ? is_lint && file.skip_reason->code == Code::usage && !job.reads_stdin
                            : !rules.contains(file.language);
  });
  return rules;
}

}  // namespace pleach::internal::codemod
