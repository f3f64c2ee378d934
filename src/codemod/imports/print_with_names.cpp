#include "codemod/imports/print_with_names.hpp"

#include "codemod/check/validity.hpp"
#include "codemod/imports/header.hpp"
#include "codemod/imports/removing.hpp"
#include "codemod/imports/spelling.hpp"

namespace pleach::internal::codemod {
namespace {

/// Carries out a plan. Imports are added and removed one at a time, each on a fresh parse of the text so far. To keep
/// that cheap, only the file's header is parsed if all of them lie in it.
class ImportEditor {
 public:
  ImportEditor(const ImportPlan& plan, const Scopes& scopes, Printed& printed, const Deadline& deadline)
      : plan_(plan), language_(*scopes.tree().language), printed_(printed), deadline_(deadline) {
    const Tree& tree = scopes.tree();
    const Header header(scopes, ScopeId::file);
    const bool is_all_in_header =
        header.body == 0 && header.first_code != no_node && tree.starts_line(tree[header.first_code].begin) &&
        std::ranges::all_of(plan.additions, [](const NewImport& each) { return each.module == ScopeId::file; }) &&
        std::ranges::all_of(plan.removals, [&](const Import* each) { return each->statement < header.first_code; }) &&
        std::ranges::all_of(plan.spellings,
                            [&](const Replacement& each) { return each.range.begin >= tree[header.first_code].begin; });
    if (is_all_in_header) header_end_ = tree[header.first_code].begin;
  }

  void run() {
    apply_replacements(plan_.spellings, printed_);
    bool has_added_brackets = false;
    for (const NewImport& each : plan_.additions) {
      if (language_.is_named("go")) has_added_brackets |= step(add_go_brackets);
      step([&](const Scopes& scopes) { return add_import(each, scopes, printed_.text); });
    }
    for (std::vector<const Import*> waiting = plan_.removals; !waiting.empty();) {
      if (!step([&](const Scopes& scopes) { return remove_some(waiting, scopes); }))
        throw Error(error(Code::misplaced, {}, "the import of `{}` could not be removed", waiting[0]->name));
    }
    if (has_added_brackets && !plan_.removals.empty()) step(remove_go_brackets);
  }

  /// Whether only the header has changed, and it still parses. The rest of the file then needs no second check.
  [[nodiscard]] bool is_known_to_parse() const {
    return header_end_ && plan_.spellings.empty() &&
           Parse(language_, std::string_view(printed_.text).substr(0, *header_end_), deadline_).tree().errors.empty();
  }

 private:
  /// Returns whether `change` changed anything.
  bool step(const std::function<std::vector<Replacement>(const Scopes&)>& change) {
    const std::size_t size = printed_.text.size();
    const Tree tree =
        Parse(language_, std::string_view(printed_.text).substr(0, header_end_.value_or(size)), deadline_).tree();
    std::vector<Replacement> replacements = change(Scopes(tree));
    if (replacements.empty()) return false;
    apply_replacements(std::move(replacements), printed_);
    if (header_end_) *header_end_ += printed_.text.size() - size;
    return true;
  }

  /// Removes one of the `waiting` imports from each block, since two removals there could affect each other.
  std::vector<Replacement> remove_some(std::vector<const Import*>& waiting, const Scopes& scopes) const {
    std::vector<Replacement> all;
    std::set<NodeId> blocks;
    for (const Import& each : scopes.imports()) {
      const auto wanted = std::ranges::find_if(waiting, [&](const Import* it) {
        return it->scope == each.scope && it->name == each.name && it->module == each.module && it->form == each.form &&
               it->is_type_only == each.is_type_only;
      });
      if (wanted == waiting.end() || !blocks.insert(scopes.tree()[whole_statement(each, scopes.tree())].parent).second)
        continue;
      waiting.erase(wanted);
      std::ranges::move(remove_import(each, scopes, printed_.text), std::back_inserter(all));
    }
    return all;
  }

  const ImportPlan& plan_;
  const Language& language_;
  Printed& printed_;
  const Deadline& deadline_;
  std::optional<std::size_t> header_end_;
};

/// Returns the changes of `renames` that lie in comments, as replacements in the printed text, whose tree is `after`.
std::vector<Replacement> renames_in_comments(std::span<const Renames::Change> renames, const Tree& before,
                                             const Tree& after) {
  std::vector<Replacement> replacements;
  for (const auto& [occurrence, text] : renames) {
    if (occurrence->node != no_node) continue;
    // A comment is printed whole, so it is found by its text, and by its rank among those with the same text.
    const auto old = std::ranges::upper_bound(before.comments, occurrence->range.begin, {}, &Range::begin) - 1;
    auto rank = std::count_if(before.comments.begin(), old,
                              [&](Range each) { return before.text_of(each) == before.text_of(*old); });
    const auto fresh = std::ranges::find_if(
        after.comments, [&](Range each) { return after.text_of(each) == before.text_of(*old) && rank-- == 0; });
    if (fresh == after.comments.end()) continue;
    const Offset begin = fresh->begin + (occurrence->range.begin - old->begin);
    replacements.push_back({{begin, begin + occurrence->range.size()}, text});
  }
  return replacements;
}

void check_syntax(const Printed& printed, const Document& document, const Parse& parse) {
  std::vector<Range> changed;
  for (const Edit& edit : printed.edits) changed.push_back(edit.after);
  const Parse again(parse, printed.edits, printed.text, document.deadline());
  const Tree tree = document.tree().was_parsed_again ? again.tree() : again.tree_within(changed);
  const std::vector<Fault> faults = new_syntax_errors(document.tree(), printed.edits, tree);
  if (faults.empty()) return;
  throw Error(error(Code::misplaced, {document.source(), faults[0].range.begin, faults[0].range.size()},
                    "with its names and imports, the new code would have a syntax error"));
}

}  // namespace

Printed print_with_names(Word term, std::span<const Using> usings, Document& document, const Parse& parse,
                         PrintingStack& stack, std::function<bool(const Site&)> wants) {
  const std::vector<Renames::Change> renames = document.renames().changes();
  const bool renames_comments =
      std::ranges::any_of(renames, [](const auto& each) { return each.occurrence->node == no_node; });
  const auto finish = [&](Printed& printed, const Tree& tree, std::span<const Placement> placements) {
    const Scopes scopes(tree);
    ImportPlan plan = usings.empty() ? ImportPlan()
                      : document.language().table().has_preprocessor
                          ? plan_includes(scopes, placements, usings, document)
                          : plan_imports(scopes, placements, usings, document);
    const std::vector<Replacement> in_comments = renames_in_comments(renames, document.tree(), tree);
    if (plan.spellings.empty() && plan.additions.empty() && plan.removals.empty() && in_comments.empty()) return;
    plan.spellings.insert(plan.spellings.end(), in_comments.begin(), in_comments.end());
    ImportEditor editor(plan, scopes, printed, document.deadline());
    editor.run();
    if (!editor.is_known_to_parse()) check_syntax(printed, document, parse);
  };
  PrintOptions options{std::move(wants)};
  if (!usings.empty() || renames_comments) options.finish = finish;
  return print_file(term, document, parse, stack, options);
}

}  // namespace pleach::internal::codemod
