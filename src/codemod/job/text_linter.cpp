#include "codemod/job/text_linter.hpp"

namespace pleach::internal::codemod {

TextLinter::TextLinter(const std::string& rules, const api::ProgramOptions& program, const api::ContextOptions& context,
                       Diagnostics& diagnostics)
    : job_{.modules = lint_modules(rules, program, diagnostics),
           .timeout = context.timeout.value_or(default_timeout),
           .limits = {.max_memory = exec::limits_of(context).max_memory, .allows_files = false}} {
  for (RuleSource& module : job_.modules) module.compiling.engine = exec::EngineChoice::vm;
}

bool TextLinter::prepare(const Table& language, Diagnostics& diagnostics) {
  if (!rules_.contains(&language)) {
    std::vector<SourcePath> files{{.language = &language}};
    std::deque<Rules> modules = std::move(compile_for_files(job_, files, diagnostics)[&language]);
    for (Rules& each : modules) {
      if (!each.services.has_gather) continue;
      each.lint.clear();
      log_ += formatted("the rules of `{}` are left out, because its `gather` needs all files\n", each.name);
    }
    rules_[&language] = std::move(modules);
  }
  return !rules_[&language].empty();
}

Linted TextLinter::lint(const Source& source, const Table& language, bool fixes) {
  Linted result;
  run([&](Outcome& outcome) {
    result = lint_file(source, rules_.at(&language), fixes, worker_.lint_tools(), outcome);
  });
  return result;
}

std::vector<Source> TextLinter::fix_each(const Source& source, const Table& language,
                                         std::span<const Report> findings) {
  std::vector<Source> texts;
  run([&](Outcome& outcome) {
    texts = separate_fixes(source, findings, rules_.at(&language), worker_.lint_tools(), outcome);
  });
  return texts;
}

void TextLinter::run(const std::function<void(Outcome&)>& work) {
  const Outcome outcome = worker_.attempt(work);
  log_ += outcome.output + outcome.error_output;
  if (outcome.skip_reason) throw Error(*outcome.skip_reason);
}

}  // namespace pleach::internal::codemod
