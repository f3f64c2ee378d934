// Keeps the diagnostics that the editor shows in step with the texts.
//
// An open document shows what its own report has in it. A file that is not open shows what the reports of the open ones
// have in it. Few editors draw attention to those, so an error there also marks the import that leads to it.
#pragma once

#include <deque>

#include "cli/lsp/analysis.hpp"

namespace pleach::internal::lsp {

/// Returns a Diagnostic of LSP. One with no place in a file stands at the start of the document.
[[nodiscard]] Json diagnostic_json(const Problem& problem, Places& places, const Capabilities& client);

class Publisher {
 public:
  explicit Publisher(Analysis& analysis) : analysis_(analysis) {}

  /// Call this after any change. The document at `first` is then checked before the others.
  void note_change(const std::string& first = {});

  /// Call this before a document is closed.
  void clear(const Document& document);

  [[nodiscard]] bool has_work() const { return !stale_.empty() || are_others_stale_; }

  /// Checks one document, and publishes the result unless `is_interrupted` then says that it may be out of date. After
  /// the last document, it publishes for the files that are not open.
  void step(const std::function<bool()>& is_interrupted);

 private:
  void publish_document(const Document& document, const Report& report);
  void publish_others();
  [[nodiscard]] std::vector<Problem> marks_on_imports(const Document& document, const Report& report, Places& places);
  void publish(const std::string& path, Json diagnostics, Places& places);

  Analysis& analysis_;
  std::deque<std::string> stale_;  // The paths of the open documents that are still to be checked.
  bool are_others_stale_ = false;
  std::map<std::string, Report::Ptr> reports_;  // The latest for each open document.
  std::map<std::string, Json> shown_;           // What was last published for each path.
};

}  // namespace pleach::internal::lsp
