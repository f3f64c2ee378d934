// All that the server knows: the open texts, the workspace, and the reports and indexes that follow from them. Each of
// those is made when it is first needed, and kept until something that it depends on changes.
#pragma once

#include "cli/lsp/grammar_service.hpp"
#include "cli/lsp/lint_service.hpp"
#include "cli/lsp/places.hpp"

namespace pleach::internal::lsp {

class Analysis {
 public:
  using Index = std::shared_ptr<const NameIndex>;

  Analysis(const Settings& settings, const Client& editor);

  /// Call this when the editor has opened, changed or closed the text at `path`.
  void note_edit(const std::string& path);

  /// Call this when any file may have changed on disk.
  void note_disk_change();

  [[nodiscard]] Report::Ptr report_for(const Document& document);
  [[nodiscard]] Index index_of(const Program::Ptr& program);

  /// The program whose index answers for a document in a front end's language. That is the one in which it is checked,
  /// unless an error elsewhere leaves that index empty.
  [[nodiscard]] Program::Ptr indexed_program(const Document& document);

  /// Returns the TextEdits that format a document, or null if it is not in the language of `--grammar`. Throws Error.
  [[nodiscard]] Json formatting(const Document& document);

  [[nodiscard]] Places places() const { return {documents, client.can}; }

  const Client& client;
  Documents documents;
  Workspace workspace;
  std::unique_ptr<LintService> lint;  // Null without `--rules`.

 private:
  struct TextReport {
    Report::Ptr report;
    bool is_in_grammar = false;
  };

  const TextReport& text_report(const Document& document);

  std::optional<GrammarService> grammar_;
  std::map<Program::Ptr, Report::Ptr> program_reports_;
  std::map<std::string, TextReport> text_reports_;  // For the documents in no front end's language, by path.
  std::map<Program::Ptr, Index> indexes_;
};

}  // namespace pleach::internal::lsp
