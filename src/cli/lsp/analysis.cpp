#include "cli/lsp/analysis.hpp"

namespace pleach::internal::lsp {

Analysis::Analysis(const Settings& settings, const Client& editor) : client(editor), workspace(documents, settings) {
  if (!settings.program.grammar.empty()) grammar_.emplace(settings, documents);
#ifdef PLEACH_CODE
  if (!settings.rules.empty()) lint = make_lint_service(settings, workspace, client);
#endif
}

void Analysis::note_edit(const std::string& path) {
  workspace.note_edit(path);
  const auto is_outdated = [&](const auto& each) { return !workspace.is_unaffected(each.first, path); };
  std::erase_if(program_reports_, is_outdated);
  std::erase_if(indexes_, is_outdated);
  text_reports_.erase(path);
}

void Analysis::note_disk_change() {
  workspace.refresh();
  program_reports_.clear();
  indexes_.clear();
  if (lint && lint->update(true)) text_reports_.clear();
}

Report::Ptr Analysis::report_for(const Document& document) {
  if (front_end_for(document.path()) == nullptr) return text_report(document).report;
  const Program::Ptr program = workspace.program_for(document.path());
  if (const auto known = program_reports_.find(program); known != program_reports_.end()) return known->second;
  Report report{.program = program};
  report.add(diagnostics_of(
      [&](Diagnostics& diagnostics) { program->front_end->check(workspace.input_of(*program), diagnostics); }));
  return program_reports_[program] = std::make_shared<const Report>(std::move(report));
}

const Analysis::TextReport& Analysis::text_report(const Document& document) {
  if (lint && lint->update(false)) text_reports_.clear();
  if (grammar_ && grammar_->update()) text_reports_.clear();
  if (const auto known = text_reports_.find(document.path()); known != text_reports_.end()) return known->second;
  std::optional<Report> report = lint ? lint->check(document) : std::nullopt;
  const bool is_in_grammar = !report && grammar_;
  if (is_in_grammar) report = grammar_->check(document.source);
  return text_reports_[document.path()] = {std::make_shared<const Report>(std::move(report).value_or(Report())),
                                           is_in_grammar};
}

Analysis::Index Analysis::index_of(const Program::Ptr& program) {
  if (const auto known = indexes_.find(program); known != indexes_.end()) return known->second;
  return indexes_[program] = std::make_shared<const NameIndex>(program->front_end->index(workspace.input_of(*program)));
}

Program::Ptr Analysis::indexed_program(const Document& document) {
  for (const Program::Ptr& each : workspace.programs_with(document.path())) {
    if (each->front_end == front_end_for(document.path()) && !index_of(each)->names.empty()) return each;
  }
  return workspace.program_from(document.path());
}

Json Analysis::formatting(const Document& document) {
  if (front_end_for(document.path()) != nullptr || !text_report(document).is_in_grammar) return nullptr;
  Json edits = Json::array();
  if (const std::optional<Replacement> edit = difference(document.source, grammar_->format(document.source)))
    edits.push_back(places().text_edit(*edit));
  return edits;
}

}  // namespace pleach::internal::lsp
