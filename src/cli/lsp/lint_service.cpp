#include "cli/lsp/lint_service.hpp"

#include "codemod/files/file_language.hpp"
#include "codemod/job/text_linter.hpp"

namespace pleach::internal::lsp {
namespace {

class RuleLinter final : public LintService {
 public:
  RuleLinter(const Settings& settings, Workspace& workspace, const Client& client)
      : settings_(settings), workspace_(workspace), client_(client) {}

  bool update(bool lists_folder) override {
    const auto holds = [](const auto& each) { return file_system::version_of(each.first) == each.second; };
    if (is_loaded_ && std::ranges::all_of(versions_, holds) && (!lists_folder || versions() == versions_)) return false;
    is_loaded_ = true;
    versions_ = versions();
    linter_.reset();
    languages_.clear();
    mistakes_ = diagnostics_of([&](Diagnostics& diagnostics) {
      linter_.emplace(settings_.rules, api::ProgramOptions{.include_folders = settings_.program.include_folders},
                      settings_.limits, diagnostics);
    });
    return true;
  }

  std::optional<Report> check(const Document& document) override {
    const codemod::Table* language = language_of(document);
    if (language == nullptr) return std::nullopt;
    Report report;
    if (!linter_ || !prepared(*language).errors.empty()) {
      report.add_obstacles(linter_ ? prepared(*language).errors : mistakes_, "the lint rules");
      return report;
    }
    if (!prepared(*language).has_rules) return std::nullopt;
    std::vector<Diagnostic> failures = diagnostics_of([&](Diagnostics& /*unused*/) {
      const std::vector<codemod::Report> findings = linter_->lint(document.source, *language, false).findings;
      for (std::size_t i = 0; i < findings.size(); ++i) {
        const auto& [rule, range, message, is_fixable] = findings[i];
        report.problems.push_back({warning(Code::reported, {document.source, range.begin, range.size()}, "{}", message),
                                   level_named(rule->severity), rule->name,
                                   is_fixable ? std::optional(i) : std::nullopt});
      }
    });
    // The place of a failure is in the rules, but it is this document that lacks its findings.
    for (Diagnostic& each : failures) {
      const Span rule = std::exchange(each.span, {});
      each.message = "the lint rules stopped: " + each.message;
      report.problems.push_back({std::move(each).see(rule, "they stopped here")});
    }
    client_.log(linter_->take_log());
    return report;
  }

  std::vector<Source> fix_each(const Document& document, const std::vector<std::size_t>& findings) override {
    const codemod::Table& language = *language_of(document);
    const std::vector<codemod::Report> all = linter_->lint(document.source, language, false).findings;
    std::vector<codemod::Report> wanted;
    wanted.reserve(findings.size());
    for (const std::size_t each : findings) wanted.push_back(all.at(each));
    std::vector<Source> texts = linter_->fix_each(document.source, language, wanted);
    client_.log(linter_->take_log());
    return texts;
  }

  Source fix_all(const Document& document) override {
    Source fixed = linter_->lint(document.source, *language_of(document), true).source;
    client_.log(linter_->take_log());
    return fixed;
  }

 private:
  using Versions = std::map<std::string, std::optional<file_system::Version>>;

  struct Prepared {
    bool has_rules = false;
    std::vector<Diagnostic> errors = {};
  };

  static Level level_named(std::string_view severity) {
    return severity == "error" ? Level::error : severity == "warning" ? Level::warning : Level::information;
  }

  /// The versions of the modules, and of all that they import.
  Versions versions() {
    Versions result = {{settings_.rules, file_system::version_of(settings_.rules)}};
    static_cast<void>(diagnostics_of([&](Diagnostics& /*unused*/) {
      for (const std::string& module : codemod::module_paths(settings_.rules)) {
        const Program::Ptr program = workspace_.program_from(module);
        for (const std::string& file : program->files) result.emplace(file, file_system::version_of(file));
      }
    }));
    return result;
  }

  const codemod::Table* language_of(const Document& document) {
    if (const codemod::Table* by_name = by_path_.of(document.path())) return by_name;
    for (const codemod::Table& each : codemod::tables()) {
      if (each.name == document.language_id) return &each;
    }
    return nullptr;
  }

  const Prepared& prepared(const codemod::Table& language) {
    const auto [found, is_new] = languages_.try_emplace(&language);
    Prepared& result = found->second;
    if (!is_new) return result;
    result.errors =
        diagnostics_of([&](Diagnostics& diagnostics) { result.has_rules = linter_->prepare(language, diagnostics); });
    std::erase_if(result.errors, [](const Diagnostic& each) { return each.severity != Severity::error; });
    return result;
  }

  const Settings& settings_;
  Workspace& workspace_;
  const Client& client_;
  codemod::FileLanguages by_path_;
  bool is_loaded_ = false;
  Versions versions_;
  std::optional<codemod::TextLinter> linter_;  // Empty if there are errors among `mistakes_`.
  std::vector<Diagnostic> mistakes_;
  std::map<const codemod::Table*, Prepared> languages_;
};

}  // namespace

std::unique_ptr<LintService> make_lint_service(const Settings& settings, Workspace& workspace, const Client& client) {
  return std::make_unique<RuleLinter>(settings, workspace, client);
}

}  // namespace pleach::internal::lsp
