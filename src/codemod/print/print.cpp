#include "codemod/print/print.hpp"

#include "codemod/check/blame.hpp"
#include "codemod/check/compare.hpp"
#include "codemod/check/validity.hpp"
#include "codemod/fit/tidy.hpp"
#include "formats/aterm.hpp"
#include "runtime/fiber.hpp"

namespace pleach::internal::codemod {
namespace {

Draft draft_of(const Bracketed& result, Walk& walk, Stack& stack, void (Printer::*put)(Word)) {
  Printer printer(walk.document(), stack);
  (printer.*put)(result.term);
  std::vector<DisplacedComment> displaced = printer.displaced_comments();
  std::vector<Edit> edits = printer.writer().take_edits();
  Draft draft{printer.writer().take_text(), std::move(edits), printer.take_placements(), std::move(displaced),
              printer.take_new_statements()};
  punctuate(draft, result, walk);
  return draft;
}

/// One round: the text with the sites that apply in it, and its faults.
class Attempt {
 public:
  Attempt(Document& document, const Parse& parse, Stack& stack)
      : document_(document), parse_(parse), stack_(stack), walk_(document, stack) {}

  void run(Word term, Blame& blame) {
    Fiber(stack_).run([&] { print(term, blame); });
    if (!faults_.empty() || (draft_.edits.empty() && draft_.displaced.empty())) return;
    Tree tree = read_again();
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
    Fiber(stack_).run([&] { compare(result_, draft_, tree, walk_, faults_); });
  }

  [[nodiscard]] std::span<const Fault> faults() const { return faults_; }
  [[nodiscard]] Printed printed() && {
    return draft_.edits.empty() || draft_.text == document_.tree().text
               ? Printed()
               : Printed{std::move(draft_.text), std::move(draft_.edits)};
  }

 private:
  void print(Word term, Blame& blame) {
    term = tidy(with_sites(term, walk_, [&](const Site& site) { return blame.applies(site); }), walk_, faults_);
    if (!faults_.empty() || term == document_.term_of(0)) return;
    result_ = add_brackets(term, walk_, [&](NodeId node) { return blame.is_doubtful(node); });
    try {
      draft_ = draft_of(result_, walk_, stack_, &Printer::put_file);
    } catch (const Error& failure) {
      const Diagnostic& cause = failure.diagnostic();
      if (cause.code != Code::misplaced) throw;
      faults_.push_back(
          {{cause.span.offset, cause.span.offset + cause.span.length}, cause.message, Fault::Stage::term});
    }
  }

  [[nodiscard]] Tree read_again() const {
    const Parse parse(parse_, draft_.edits, draft_.text, document_.deadline());
    if (!draft_.displaced.empty() || document_.tree().was_parsed_again) return parse.tree();
    std::vector<Range> changed;
    for (const Edit& edit : draft_.edits) changed.push_back(edit.after);
    return parse.tree_within(changed);
  }

  Document& document_;
  const Parse& parse_;
  Stack& stack_;
  Walk walk_;
  Bracketed result_{};
  Draft draft_;
  std::vector<Fault> faults_;
};

/// A strategy may end with any term. Only a quotation that was built in place of the file can be a list of its items.
void refuse_unless_file(Word term, const Document& document) {
  const Replaced* replaced = document.origin_of(term).replaced;
  if (document.vocabulary().kind_of(term) == document.tree()[0].kind ||
      (is_list(term) && replaced != nullptr && replaced->first == 0))
    return;
  constexpr std::size_t width = 120;
  throw Error(error(Code::misplaced, {}, "the rules put {} in place of the whole file",
                    shortened_aterm(term, document.vocabulary().table(), width)));
}

}  // namespace

Printed print_file(Word term, Document& document, const Parse& parse, PrintingStack& stack) {
  refuse_unless_file(term, document);
  Blame blame(document.tree());
  Printed printed;
  while (term != document.term_of(0)) {
    Attempt attempt(document, parse, stack.stack);
    attempt.run(term, blame);
    if (blame.needs_another_round(attempt.faults())) continue;
    printed = std::move(attempt).printed();
    break;
  }
  printed.left = blame.left();
  for (const auto& [node, cause] : document.refusals()) {
    if (!blame.has_dealt_with(document.tree()[node])) printed.left.push_back({document.tree()[node], cause});
  }
  std::ranges::sort(printed.left, {},
                    [](const LeftSite& each) { return std::pair(each.range.begin, ~each.range.end); });
  return printed;
}

std::string text_of(Word term, Document& document, PrintingStack& stack) {
  if (std::optional<std::string> text = plain_text(term)) return std::move(*text);
  const Tree& file = document.tree();
  Walk walk(document, stack.stack);
  if (walk.is_untouched(term)) return std::string(file.text_of(file.range_of_leaf(document.origin_of(term).node)));
  std::string text;
  Fiber(stack.stack).run([&] {
    // The faults can be ignored, since the printer throws on any term that it cannot write.
    std::vector<Fault> ignored;
    const Bracketed result = add_brackets(tidy(term, walk, ignored), walk, [](NodeId /*unused*/) { return false; });
    text = draft_of(result, walk, stack.stack, &Printer::put_fragment).text;
  });
  return text;
}

}  // namespace pleach::internal::codemod
