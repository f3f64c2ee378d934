#include "sdf/print/format.hpp"

#include "formats/aterm.hpp"
#include "sdf/parse/terms.hpp"
#include "sdf/print/layout.hpp"
#include "term/children.hpp"
#include "term/compare.hpp"

namespace pleach::internal::sdf {
namespace {

/// The smallest corresponding subterms of two unequal terms that hold their first difference.
std::pair<Word, Word> first_difference(Word left, Word right) {
  constexpr std::size_t max_depth = 200;  // Each level compares what is below it.
  Comparer comparer;
  for (std::size_t depth = 0; depth < max_depth; ++depth) {
    const std::optional<Application> mine = as_application(left);
    const std::optional<Application> theirs = as_application(right);
    if (mine ? !theirs || mine->symbol != theirs->symbol : !is_cons(left) || !is_cons(right)) break;
    std::pair pair{left, right};
    for (Children one = children_in(left), other = children_in(right); !one.empty() && !other.empty();) {
      const std::pair next{one.take(), other.take()};
      if (comparer.equal(next.first, next.second)) continue;
      pair = next;
      break;
    }
    if (pair.first == left) break;
    std::tie(left, right) = pair;
  }
  return {left, right};
}

std::string written(const Tree& tree, Parser& parser, const WriteOptions& options, const Limits& limits,
                    bool ends_line) {
  TokenWriter writer(parser, tree.source->text, options, limits);
  lay_out(tree, tree.root, parser.grammar(), writer);
  return std::move(writer).finish(ends_line);
}

}  // namespace

std::optional<std::string> misreading_of(const std::string& text, const Tree& tree, Parser& parser,
                                         const Limits& limits) {
  constexpr std::size_t width = 80;
  const Source source = std::make_shared<const SourceFile>(SourceFile{"<printed>", text, nullptr});
  try {
    const Tree again = parser.parse(source, {tree.forest.production(tree.root)}, limits);
    ScratchTerms scratch(parser.grammar());
    // The terms are freed with their heap, all at once.
    const Word wanted = scratch.build(tree, tree.root).release();
    const Word found = scratch.build(again, again.root).release();
    if (Comparer().equal(wanted, found)) return std::nullopt;
    const auto [mine, theirs] = first_difference(wanted, found);
    return formatted("{} would be read as {}", shortened_aterm(mine, scratch.symbols(), width),
                     shortened_aterm(theirs, scratch.symbols(), width));
  } catch (const Error& failure) {
    const Diagnostic& why = failure.diagnostic();
    if (is_limit(why.code) || why.span.file != source) throw;
    const std::size_t begin = std::max(position_of(why.span).line_offset,
                                       why.span.offset - std::min<std::size_t>(why.span.offset, width / 2));
    const std::string_view line =
        std::string_view(text).substr(begin, std::min(end_of_line(text, begin) - begin, width));
    return formatted("in `{}`, {}", trimmed(line), why.message);
  }
}

std::string format_text(Parser& parser, const Source& source, const std::vector<ProductionId>& starts,
                        const Limits& limits) {
  const Tree original = parser.parse(source, starts, limits);
  const std::vector<Comment> comments = comments_of(original, parser);
  Routes routes(parser.grammar());
  std::optional<std::string> misreading;
  for (const auto& [spacing, removes_brackets] : {std::pair{Spacing::needed, true},
                                                  {Spacing::fused, true},
                                                  {Spacing::needed, false},
                                                  {Spacing::fused, false},
                                                  {Spacing::all, false}}) {
    Tree tree{source, original.forest.copy(), original.root};
    const auto has_no_comments = [&](NodeId outer, NodeId inner) {
      return comments_in(comments, tree.forest.extent(outer)).size() ==
             comments_in(comments, tree.forest.extent(inner)).size();
    };
    if (removes_brackets) place_brackets(tree, parser.grammar(), routes, {Bracketing::barred, has_no_comments});
    std::string text = written(tree, parser, {spacing, comments, line_break_of(source->text)}, limits, true);
    const std::optional<std::string> fault = misreading_of(text, original, parser, limits);
    if (!fault) return text;
    if (!misreading) misreading = fault;
  }
  throw Error(error(Code::unprintable, {}, "the grammar's templates would change the meaning of `{}`", source->path)
                  .note(*misreading));
}

ProductionId start_for(Unparser& unparser, const Grammar& grammar, const std::vector<ProductionId>& starts) {
  std::optional<ProductionId> start = unparser.best_start(starts.empty() ? grammar.declared_starts : starts);
  if (!start && starts.empty()) start = unparser.best_start(grammar[grammar.start].productions);
  if (!start) throw Error(unparser.misfit(starts.size() == 1 ? std::optional(starts[0]) : std::nullopt));
  return *start;
}

std::string print_term(TermView view, Parser& parser, UnparseTables& tables, const std::vector<ProductionId>& starts,
                       const Limits& limits, bool ends_line) {
  Unparser unparser(view, parser, tables, limits);
  Tree tree{nullptr, Forest(), NodeId::none};
  unparser.build(start_for(unparser, parser.grammar(), starts), tree);
  std::string first_text;
  std::optional<std::string> misreading;
  for (const auto& [spacing, bracketing] : {std::pair{Spacing::needed, Bracketing::undecided},
                                            {Spacing::fused, Bracketing::undecided},
                                            {Spacing::fused, Bracketing::all},
                                            {Spacing::all, Bracketing::all}}) {
    place_brackets(tree, parser.grammar(), tables.routes, {bracketing});
    std::string text = written(tree, parser, {spacing}, limits, ends_line);
    const std::optional<std::string> fault =
        unparser.has_ambiguity() ? std::nullopt : misreading_of(text, tree, parser, limits);
    if (!fault) return text;
    if (!misreading) std::tie(misreading, first_text) = std::pair(fault, std::move(text));
  }
  if (view.allows_any_text) return first_text;
  throw Error(error(Code::unprintable, {}, "the grammar has no text that gives this term").note(*misreading));
}

}  // namespace pleach::internal::sdf
