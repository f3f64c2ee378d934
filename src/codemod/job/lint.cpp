#include "codemod/job/lint.hpp"

#include <list>

#include "codemod/imports/print_with_names.hpp"
#include "codemod/job/candidates.hpp"
#include "codemod/job/listing.hpp"
#include "stratego/syntax/lexer.hpp"

namespace pleach::internal::codemod {
namespace {

/// The `pleach-ignore: Name, Other` comments of a file.
class Suppressions {
 public:
  explicit Suppressions(const Tree& tree) : tree_(tree) {
    constexpr std::string_view mark = "pleach-ignore:";
    if (tree.text.find(mark) == std::string_view::npos) return;
    for (const Range comment : tree.comments) {
      const std::string_view text = tree.text_of(comment);
      for (std::size_t at = text.find(mark); at != std::string_view::npos; at = text.find(mark, at + 1))
        read(comment, text.substr(at + mark.size()));
    }
  }

  [[nodiscard]] bool covers(const Finding& finding) const {
    return !names_.empty() && names_.contains({tree_.lines().number_at(finding.range.begin), finding.rule->name});
  }

 private:
  void read(Range comment, std::string_view names) {
    const std::uint32_t last_line = tree_.lines().number_at(comment.end);
    const Offset after = tree_.after_blanks(comment.end);
    const bool is_alone =
        tree_.starts_line(comment.begin) && (after == tree_.text.size() || is_newline(tree_.text[after]));
    for (bool has_more = true; has_more; names.remove_prefix(has_more ? 1 : 0)) {
      names.remove_prefix(std::min(names.find_first_not_of(" \t"), names.size()));
      const std::string_view name(names.begin(), std::ranges::find_if_not(names, stratego::syntax::is_name_character));
      names_.emplace(last_line + (is_alone ? 1 : 0), name);
      names_.emplace(tree_.lines().number_at(comment.begin), name);
      names.remove_prefix(std::min(names.find_first_not_of(" \t", name.size()), names.size()));
      has_more = names.starts_with(',');
    }
  }

  const Tree& tree_;
  std::set<std::pair<std::uint32_t, std::string_view>> names_;  // With the line that each applies to.
};

/// Returns the file's term with the replacements of `fixes`, which must not overlap.
Term with_fixes(std::span<const Finding* const> fixes, const Document& document) {
  const Tree& tree = document.tree();
  std::map<NodeId, Term> replaced;
  std::set<NodeId> dropped;  // The later nodes of a run that is replaced as a whole.
  std::set<NodeId, std::greater<>> parents;
  for (const Finding* each : fixes) {
    if (!each->replacement) continue;
    replaced.emplace(each->first, *each->replacement);
    for (NodeId id = tree[each->first].next; id <= each->last; id = tree[id].next) dropped.insert(id);
    if (each->first != 0) parents.insert(tree[each->first].parent);
  }
  const auto term_for = [&](NodeId id) {
    const auto found = replaced.find(id);
    return dropped.contains(id) ? detail::no_term
                                : detail::retain(found != replaced.end() ? found->second.word() : document.term_of(id));
  };
  static_cast<void>(document.term_of(0));
  // A node comes after its ancestors, so going backwards rebuilds it before them.
  for (const NodeId id : parents) {
    replaced.emplace(id, Term(document.heap(), document.make_like(id, term_for)));
    if (id != 0) parents.insert(tree[id].parent);
  }
  return {document.heap(), term_for(0)};
}

/// One version of a file, with the findings of all modules in it.
class Pass {
 public:
  Pass(Source source, const std::deque<Rules>& modules, const LintTools& tools, Outcome& outcome)
      : source_(std::move(source)), tools_(tools) {
    for (const Rules& rules : modules) {
      for (std::size_t i = 0; i < rules.lint.size(); ++i) {
        if (rules.lint[i].prefilter.may_matter(source_->text)) try_rule(rules, i, outcome);
      }
    }
    if (!parsed_) return;
    outcome.was_parsed = true;
    outcome.syntax_error.reset();
    if (!parsed_->tree.errors.empty()) outcome.syntax_error = place_of({source_, parsed_->tree.errors[0].begin});
    const Suppressions suppressions(parsed_->tree);
    std::erase_if(findings_, [&](const Found& each) { return suppressions.covers(each); });
    std::ranges::stable_sort(findings_, {},
                             [](const Found& each) { return std::pair(each.range.begin, ~each.range.end); });
  }

  /// Returns the findings, without those that another module has made too, through a module that both import.
  [[nodiscard]] std::vector<Report> reports() const {
    std::vector<Report> all;
    for (const Found& each : findings_) {
      const auto others = std::ranges::find_if(all.rbegin(), all.rend(), [&](const Report& it) {
        return it.range != each.range || (it.rule->name == each.rule->name && it.message == each.message);
      });
      if (others == all.rend() || others->range != each.range)
        all.push_back({each.rule, each.range, each.message, each.is_fixable()});
    }
    return all;
  }

  /// Applies the outermost fixes of the first module that is not in `done` and has any, and adds it to `done`. Returns
  /// the new text, or null if no module changes anything.
  Source fix(std::set<const Rules*>& done, Outcome& outcome) {
    // Fixes that changed nothing are set aside, so that those within them get their turn.
    std::set<const Found*> set_aside;
    while (true) {
      const std::size_t count_before = set_aside.size();
      const std::vector<const Found*> outermost = outermost_fixes(set_aside);
      for (Module& module : modules_) {
        std::vector<const Found*> fixes;
        for (const Found* each : outermost) {
          if (each->module == &module && !done.contains(module.rules) &&
              add_renames(*each, module.run.document.renames()))
            fixes.push_back(each);
        }
        if (Source fixed = fixes.empty() ? nullptr : apply({fixes.begin(), fixes.end()}, module, outcome)) {
          done.insert(module.rules);
          return fixed;
        }
        set_aside.insert(fixes.begin(), fixes.end());
      }
      if (set_aside.size() == count_before) return nullptr;
    }
  }

  /// Returns the text with the fix of one finding, or null.
  Source fix(const Report& wanted, Outcome& outcome) {
    const auto found = std::ranges::find_if(findings_, [&](const Found& each) {
      return each.rule == wanted.rule && each.range == wanted.range && each.message == wanted.message;
    });
    if (found == findings_.end() || !found->is_fixable() || !add_renames(*found, found->module->run.document.renames()))
      return nullptr;
    return apply({&*found}, *found->module, outcome);
  }

 private:
  struct Parsed {
    Parsed(const Language& language, std::string_view text, const Deadline& deadline)
        : parse(language, text, deadline) {}

    Parse parse;
    Tree tree = parse.tree();
    LazyScopes scopes{tree};
    CandidateFinder candidates{scopes};
  };

  struct Module {
    Module(const Rules& own, const Pass& pass)
        : rules(&own), run(pass.tools_.session_for(own), pass.source_, pass.parsed_->scopes, pass.tools_.stack) {}

    const Rules* rules;
    FileRun run;
  };

  struct Found : Finding {
    Module* module;
  };

  void try_rule(const Rules& rules, std::size_t index, Outcome& outcome) {
    if (!parsed_) parsed_.emplace(*rules.language, source_->text, tools_.deadline);
    const std::vector<NodeId> nodes = parsed_->candidates.nodes_for(rules.lint[index]);
    if (nodes.empty()) return;
    if (modules_.empty() || modules_.back().rules != &rules) modules_.emplace_back(rules, *this);
    FileRun& run = modules_.back().run;
    // A pattern of several statements is tried on each list in a node.
    const Quotation* left = rules.services.lint_rules[index].left;
    const bool wants_lists = left != nullptr && left->reading().piece.type == Piece::Type::list;
    ListBuilder candidates(run.document.heap());
    for (const NodeId node : nodes) {
      const Word term = run.document.term_of(node);
      if (!wants_lists) candidates.add(detail::retain(term));
      for (const Word slot : wants_lists ? slots_in(term) : std::span<const Word>()) {
        if (is_cons(slot)) candidates.add(detail::retain(slot));
      }
    }
    const Term list(run.document.heap(), candidates.finish());
    static_cast<void>(run.run(rules.lint[index].entry, list.word(), outcome));
    run.document.renames().clear();
    for (Finding& each : run.handler.take_findings()) findings_.push_back({std::move(each), &modules_.back()});
  }

  /// Returns the text with the fixes of one module, or null if they change nothing.
  Source apply(const std::vector<const Finding*>& fixes, Module& module, Outcome& outcome) {
    Document& document = module.run.document;
    document.forget_refusals();
    const Term fixed = with_fixes(fixes, document);
    Printed printed =
        print_with_names(fixed.word(), module.rules->services.usings, document, parsed_->parse, tools_.stack);
    document.renames().clear();
    std::ranges::move(left_site_warnings(source_, printed.left), std::back_inserter(outcome.left_sites));
    if (printed.edits.empty()) return nullptr;
    outcome.findings.fixed += fixes.size() - std::min(fixes.size() - 1, printed.left.size());
    return make_source(source_->path, std::move(printed.text));
  }

  [[nodiscard]] std::vector<const Found*> outermost_fixes(const std::set<const Found*>& excluded) const {
    std::vector<const Found*> chosen;
    Offset end = 0;
    for (const Found& each : findings_) {
      // A rename alone replaces nothing, so it overlaps nothing.
      if (!each.is_fixable() || excluded.contains(&each) || (each.replacement && each.range.begin < end)) continue;
      chosen.push_back(&each);
      if (each.replacement) end = each.range.end;
    }
    return chosen;
  }

  /// Adds the renames of a fix, or none of them if one is not safe after those of the other fixes.
  static bool add_renames(const Finding& finding, Renames& renames) {
    std::vector<VariableId> added;
    for (const auto& [variable, name] : finding.renames) {
      const bool is_new = !renames.all().contains(variable);
      if (!renames.add(variable, name)) {
        for (const VariableId each : added) renames.remove(each);
        return false;
      }
      if (is_new) added.push_back(variable);
    }
    return true;
  }

  Source source_;
  const LintTools& tools_;
  std::optional<Parsed> parsed_;
  std::list<Module> modules_;  // Those that had a candidate.
  std::vector<Found> findings_;
};

}  // namespace

std::vector<Source> separate_fixes(const Source& source, std::span<const Report> findings,
                                   const std::deque<Rules>& modules, const LintTools& tools, Outcome& outcome) {
  Pass pass(source, modules, tools, outcome);
  std::vector<Source> texts;
  for (const Report& each : findings) texts.push_back(pass.fix(each, outcome));
  return texts;
}

Linted lint_file(const Source& source, const std::deque<Rules>& modules, bool fixes, const LintTools& tools,
                 Outcome& outcome) {
  constexpr int max_rounds = 10;
  Source current = source;
  std::set<const Rules*> done;  // The modules that have had their turn in this round.
  for (int round = 0;;) {
    Pass pass(current, modules, tools, outcome);
    Source fixed;
    while (fixes && round < max_rounds) {
      const bool is_whole_round = done.empty();
      outcome.left_sites.clear();
      fixed = pass.fix(done, outcome);
      if (fixed) break;
      round = is_whole_round ? max_rounds : round + 1;
      done.clear();
    }
    if (fixed) {
      current = std::move(fixed);
      continue;
    }
    Linted result{current, pass.reports()};
    for (const Report& each : result.findings) {
      const std::string& severity = each.rule->severity;
      ++(severity == "error"     ? outcome.findings.errors
         : severity == "warning" ? outcome.findings.warnings
                                 : outcome.findings.notes);
      outcome.findings.fixable += each.is_fixable ? 1 : 0;
    }
    return result;
  }
}

}  // namespace pleach::internal::codemod
