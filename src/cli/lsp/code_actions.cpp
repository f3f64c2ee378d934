#include "cli/lsp/features.hpp"
#include "cli/lsp/publisher.hpp"

namespace pleach::internal::lsp {
namespace {

/// Each fix of a finding prints and parses the file, and a menu has no room for more.
constexpr std::size_t max_lint_fixes = 20;

/// Whether `only`, a list of kinds, has `kind` or one that it is a part of.
bool asks_for(const Json& only, std::string_view kind) {
  for (; !lists(only, kind); kind = kind.substr(0, kind.rfind('.'))) {
    if (kind.find('.') == std::string_view::npos) return false;
  }
  return true;
}

class ActionList {
 public:
  explicit ActionList(Analysis& analysis) : can_(analysis.client.can), places_(analysis.places()) {}

  void add(const std::string& title, std::string_view kind, const Replacement& edit, const Problem* mended) {
    Json changes = places_.workspace_edit({edit});
    if (!can_.code_action_literals) {
      return list_.push_back(
          {{"title", title}, {"command", apply_edit_command}, {"arguments", Json::array({std::move(changes)})}});
    }
    list_.push_back({{"title", title}, {"kind", kind}, {"edit", std::move(changes)}});
    if (mended != nullptr) list_.back()["diagnostics"].push_back(diagnostic_json(*mended, places_, can_));
  }

  [[nodiscard]] Json take() { return std::move(list_); }

 private:
  const Capabilities& can_;
  Places places_;
  Json list_ = Json::array();
};

}  // namespace

Json code_action(Analysis& analysis, const Document& document, const Json& params) {
  const Capabilities& can = analysis.client.can;
  const LineTable lines = document.lines(can.encoding);
  const std::size_t begin = lines.offset_of(lookup(params, {"range", "start"}));
  const std::size_t end = lines.offset_of(lookup(params, {"range", "end"}));
  const Json& only = lookup(params, {"context", "only"});
  const bool wants_quick_fixes = !only.is_array() || only.empty() || asks_for(only, quick_fix_kind);
  ActionList actions(analysis);
  if (!can.code_action_literals && !can.applies_edits) return actions.take();

  Places places = analysis.places();
  const Report::Ptr report = analysis.report_for(document);
  std::vector<const Problem*> fixable;
  std::vector<std::size_t> findings;
  for (const Problem& each : report->problems) {
    const Span& span = each.diagnostic.span;
    const bool is_in_range = span.offset <= end && begin <= std::size_t{span.offset} + span.length;
    if (!wants_quick_fixes || !is_in_range || places.path(span) != document.path()) continue;
    if (const Replacement& edit = each.diagnostic.replacement; !places.path(edit.span).empty())
      actions.add(formatted("Replace `{}` with `{}`", edit.span.text(), edit.text), quick_fix_kind, edit, &each);
    if (!each.fixable_finding || fixable.size() == max_lint_fixes) continue;
    fixable.push_back(&each);
    findings.push_back(*each.fixable_finding);
  }

  const auto add_fix = [&](const std::string& title, std::string_view kind, const Source& text, const Problem* mended) {
    if (const auto edit = text ? difference(document.source, text->text) : std::nullopt)
      actions.add(title, kind, *edit, mended);
  };
  if (!findings.empty()) {
    const std::vector<Source> texts = analysis.lint->fix_each(document, findings);
    for (std::size_t i = 0; i < texts.size(); ++i)
      add_fix(formatted("Fix `{}`", fixable[i]->code), quick_fix_kind, texts[i], fixable[i]);
  }
  const auto has_fix = [](const Problem& each) { return each.fixable_finding.has_value(); };
  if (asks_for(only, fix_all_kind) && std::ranges::any_of(report->problems, has_fix))
    add_fix("Fix all findings", fix_all_kind, analysis.lint->fix_all(document), nullptr);
  return actions.take();
}

}  // namespace pleach::internal::lsp
