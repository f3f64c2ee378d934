#include "codemod/check/checked_print.hpp"

#include "codemod/check/bisect.hpp"
#include "codemod/check/compare.hpp"
#include "codemod/check/validity.hpp"
#include "codemod/prepare/normalize.hpp"
#include "codemod/prepare/renaming.hpp"
#include "formats/aterm.hpp"
#include "platform/fiber.hpp"

namespace pleach::internal::codemod {
namespace {

/// Prints a term with `put`, and inserts its brackets.
Draft draft_of(const Bracketed& result, ResultWalker& walker, void (Printer::*put)(Word)) {
  Printer printer(walker);
  (printer.*put)(result.term);
  std::vector<DisplacedComment> displaced = printer.displaced_comments();
  std::vector<Edit> edits = printer.writer().take_edits();
  Draft draft{printer.writer().take_text(), std::move(edits), printer.take_placements(), std::move(displaced),
              printer.take_new_statements()};
  punctuate(draft, result, walker);
  return draft;
}

/// One round of the bisection: prints the file with the sites that are applied in this round, and collects the faults.
class Attempt {
 public:
  Attempt(Document& document, const Parse& parse, Stack& stack, const PrintOptions& options)
      : document_(document), parse_(parse), stack_(stack), options_(options), walker_(document, stack) {}

  void run(Word term, SiteBisector& bisector) {
    Fiber(stack_).run([&] { print(term, bisector); });
    if (!faults_.empty() || (draft_.edits.empty() && draft_.displaced.empty())) return;
    Tree& tree = tree_.emplace(read_again());
    if (const std::vector<Insertion> guards = missing_guards(draft_, tree); !guards.empty()) {
      draft_.insert(guards);
      tree = read_again();
    }
    if (!draft_.displaced.empty()) {
      draft_.insert(place_comments(std::exchange(draft_.displaced, {}), tree, document_.line_end()));
      tree = read_again();
    }
    faults_ = new_syntax_errors(document_.tree(), draft_.edits, tree);
    if (!faults_.empty()) return;
    faults_ = new_violations(document_.tree(), draft_.edits, tree);
    Fiber(stack_).run([&] { compare(result_, draft_, tree, walker_, faults_); });
  }

  [[nodiscard]] std::span<const Fault> faults() const { return faults_; }
  [[nodiscard]] Printed printed() && {
    if (draft_.edits.empty()) return {};
    // `tree_` refers to the draft's text, so `finish` gets a copy.
    Printed result{options_.finish ? draft_.text : std::move(draft_.text), std::move(draft_.edits)};
    if (options_.finish) options_.finish(result, *tree_, draft_.placements);
    return result.text == document_.tree().text ? Printed() : result;
  }

 private:
  void print(Word term, SiteBisector& bisector) {
    term = with_sites(term, walker_, options_.wants, [&](const Site& site) { return bisector.applies(site); });
    term = normalize(with_renames(term, document_.renames().changes(), walker_), walker_, faults_);
    if (!faults_.empty() || term == document_.term_of(0)) return;
    result_ = add_brackets(term, walker_, [&](NodeId node) { return bisector.wants_extra_parentheses(node); });
    try {
      draft_ = draft_of(result_, walker_, &Printer::put_file);
    } catch (const Error& failure) {
      const Diagnostic& cause = failure.diagnostic();
      if (cause.code != Code::misplaced) throw;
      faults_.push_back(
          {{cause.span.offset, cause.span.offset + cause.span.length}, cause.message, Fault::Stage::term});
    }
  }

  [[nodiscard]] Tree read_again() const {
    const Parse parse(parse_, draft_.edits, draft_.text, document_.deadline());
    if (options_.finish || !draft_.displaced.empty() || document_.tree().was_parsed_again) return parse.tree();
    std::vector<Range> changed;
    for (const Edit& edit : draft_.edits) changed.push_back(edit.after);
    return parse.tree_within(changed);
  }

  Document& document_;
  const Parse& parse_;
  Stack& stack_;
  const PrintOptions& options_;
  ResultWalker walker_;
  Bracketed result_{};
  Draft draft_;
  std::optional<Tree> tree_;  // The parse of the draft.
  std::vector<Fault> faults_;
};

/// Throws Error unless the term is the file's root node, or a list that a quotation built in place of that root.
void refuse_unless_file(Word term, const Document& document) {
  const Replaced* replaced = document.origin_of(term).replaced;
  if (document.constructors().kind_of(term) == document.tree()[0].kind ||
      (is_list(term) && replaced != nullptr && replaced->first == 0))
    return;
  constexpr std::size_t width = 120;
  throw Error(error(Code::misplaced, {}, "the rules put {} in place of the whole file",
                    shortened_aterm(term, document.constructors().table(), width)));
}

}  // namespace

Printed print_file(Word term, Document& document, const Parse& parse, PrintingStack& stack,
                   const PrintOptions& options) {
  refuse_unless_file(term, document);
  SiteBisector bisector(document.tree());
  Printed printed;
  while (term != document.term_of(0) || !document.renames().all().empty()) {
    Attempt attempt(document, parse, stack.stack, options);
    attempt.run(term, bisector);
    if (bisector.needs_another_round(attempt.faults())) continue;
    printed = std::move(attempt).printed();
    break;
  }
  printed.left = bisector.left();
  for (const auto& [node, cause] : document.refusals()) {
    if (!bisector.was_applied_or_left(document.tree()[node])) printed.left.push_back({document.tree()[node], cause});
  }
  std::ranges::sort(printed.left, {},
                    [](const LeftSite& each) { return std::pair(each.range.begin, ~each.range.end); });
  return printed;
}

std::string text_of(Word term, Document& document, PrintingStack& stack, std::span<const Renames::Change> changes) {
  if (std::optional<std::string> text = plain_text(term)) return std::move(*text);
  const Tree& file = document.tree();
  ResultWalker walker(document, stack.stack);
  if (walker.is_untouched(term) && changes.empty())
    return std::string(file.text_of(file.range_of_leaf(document.origin_of(term).node)));
  std::string text;
  Fiber(stack.stack).run([&] {
    // The faults can be ignored, since the printer throws on any term that it cannot write.
    std::vector<Fault> ignored;
    const Bracketed result = add_brackets(normalize(with_renames(term, changes, walker), walker, ignored), walker,
                                          [](NodeId /*unused*/) { return false; });
    text = draft_of(result, walker, &Printer::put_fragment).text;
  });
  return text;
}

}  // namespace pleach::internal::codemod
