#include "cli/lsp/publisher.hpp"

namespace pleach::internal::lsp {

Json diagnostic_json(const Problem& problem, Places& places, const Capabilities& client) {
  const Diagnostic& diagnostic = problem.diagnostic;
  std::string message = diagnostic.message;
  Json related = Json::array();
  for (const auto& [span, text] : diagnostic.related) {
    if (Json location = client.related_information ? places.location(span) : Json(); !location.is_null()) {
      related.push_back({{"location", std::move(location)}, {"message", text}});
    } else {
      message += formatted("\nnote: {}, at {}", text, place_of(span));
    }
  }
  for (const std::string& note : diagnostic.notes) message += "\nnote: " + note;
  if (!diagnostic.advice.empty()) message += "\nhelp: " + diagnostic.advice;
  const bool has_place = !places.path(diagnostic.span).empty();
  Json result = {{"range", has_place ? places.range(diagnostic.span) : LineTable("", client.encoding).range(0, 0)},
                 {"severity", static_cast<int>(problem.level)},
                 {"code", problem.code},
                 {"source", "pleach"},
                 {"message", std::move(message)}};
  if (!related.empty()) result["relatedInformation"] = std::move(related);
  return result;
}

void Publisher::note_change(const std::string& first) {
  stale_.clear();
  for (const auto& [path, document] : analysis_.documents.by_path())
    stale_.insert(path == first ? stale_.begin() : stale_.end(), path);
  are_others_stale_ = true;
}

void Publisher::clear(const Document& document) {
  reports_.erase(document.path());
  shown_.erase(document.path());
  analysis_.client.notify("textDocument/publishDiagnostics", {{"uri", document.uri}, {"diagnostics", Json::array()}});
}

void Publisher::step(const std::function<bool()>& is_interrupted) {
  if (stale_.empty()) {
    are_others_stale_ = false;
    return publish_others();
  }
  // It leaves the list first, so that a check that throws is not tried for ever.
  const Document& document = *analysis_.documents.at_path(stale_.front());
  stale_.pop_front();
  const Report::Ptr report = analysis_.report_for(document);
  if (is_interrupted()) return stale_.push_front(document.path());
  reports_[document.path()] = report;
  publish_document(document, *report);
}

void Publisher::publish_document(const Document& document, const Report& report) {
  Places places = analysis_.places();
  Json list = Json::array();
  for (const Problem& each : report.problems) {
    const std::string& path = places.path(each.diagnostic.span);
    if (path.empty() || path == document.path()) list.push_back(diagnostic_json(each, places, analysis_.client.can));
  }
  for (const Problem& each : marks_on_imports(document, report, places))
    list.push_back(diagnostic_json(each, places, analysis_.client.can));
  publish(document.path(), std::move(list), places);
}

std::vector<Problem> Publisher::marks_on_imports(const Document& document, const Report& report, Places& places) {
  std::map<std::string, const Diagnostic*> first_errors;
  for (const Problem& each : report.problems) {
    const std::string& path = places.path(each.diagnostic.span);
    if (each.level == Level::error && !path.empty() && analysis_.documents.at_path(path) == nullptr)
      first_errors.emplace(path, &each.diagnostic);
  }
  std::vector<Problem> marks;
  if (!report.program) return marks;

  // A breadth-first search finds, for each import, the nearest file with an error.
  std::deque<std::pair<std::string, Span>> queue = {{document.path(), {}}};
  std::set<std::string> seen = {document.path()};
  for (; !queue.empty() && !first_errors.empty(); queue.pop_front()) {
    const auto& [path, import] = queue.front();
    if (const auto found = first_errors.extract(path)) {
      const Diagnostic& cause = *found.mapped();
      const Span place = import.file == document.source ? import : Span();
      const auto is_there = [&](const Problem& each) { return each.diagnostic.span.offset == place.offset; };
      if (std::ranges::none_of(marks, is_there)) {
        marks.push_back(
            {error(cause.code, place, "the imported file `{}` has an error", path.substr(path.rfind('/') + 1))
                 .see(cause.span, cause.message)});
      }
    }
    for (auto& [file, span] : analysis_.workspace.imports_of(path, *report.program)) {
      if (seen.insert(file).second) queue.emplace_back(std::move(file), path == document.path() ? span : import);
    }
  }
  return marks;
}

void Publisher::publish_others() {
  Places places = analysis_.places();
  std::map<std::string, Json> lists;
  for (const auto& [path, params] : shown_) {
    if (analysis_.documents.at_path(path) == nullptr) lists[path] = Json::array();
  }
  std::set<Report::Ptr> done;
  std::set<std::pair<std::string, std::string>> added;  // Two programs may share a file.
  for (const auto& [document, report] : reports_) {
    if (!done.insert(report).second) continue;
    for (const Problem& each : report->problems) {
      const Span& span = each.diagnostic.span;
      const std::string& path = places.path(span);
      if (analysis_.documents.at_path(path) != nullptr || places.location(span).is_null()) continue;
      Json diagnostic = diagnostic_json(each, places, analysis_.client.can);
      if (added.emplace(path, written(diagnostic)).second) lists[path].push_back(std::move(diagnostic));
    }
  }
  for (auto& [path, list] : lists) {
    const bool is_cleared = list.empty();
    publish(path, std::move(list), places);
    if (is_cleared) shown_.erase(path);
  }
}

void Publisher::publish(const std::string& path, Json diagnostics, Places& places) {
  Json params = {{"uri", places.uri(path)}, {"diagnostics", std::move(diagnostics)}};
  if (const Document* document = analysis_.documents.at_path(path)) params["version"] = document->version;
  if (shown_[path] == params) return;
  shown_[path] = params;
  analysis_.client.notify("textDocument/publishDiagnostics", std::move(params));
}

}  // namespace pleach::internal::lsp
