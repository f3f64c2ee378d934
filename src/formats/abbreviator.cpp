#include "formats/abbreviator.hpp"

#include <algorithm>

#include "formats/aterm_notation.hpp"
#include "formats/trs_printer.hpp"
#include "support/format.hpp"
#include "support/render.hpp"

namespace pleach::internal {

std::vector<Word> terms_along(Word term, Abbreviator::Path path) {
  std::vector<Word> terms{term};
  for (const std::uint32_t index : path) {
    Children children = children_in(terms.back());
    for (std::uint32_t i = 0; i < index; ++i) children.take();
    terms.push_back(children.take());
  }
  return terms;
}

namespace {

/// Writes a term of a rewrite system down to `depth`. Stops once the text is wider than `width`, which also bounds the
/// recursion.
void put_trs_outline(aterm::Text& out, Word term, const SymbolTable& symbols, std::size_t depth, std::size_t width) {
  const std::optional<Application> root = as_application(term);
  if (!root) return put_datum(out, term);
  out.put(symbols[root->symbol].name);
  if (root->arguments.empty()) return;
  for (const Word& argument : root->arguments) {
    out.put(&argument == root->arguments.data() ? aterm::argument_brackets.opener : aterm::comma);
    if (depth == 0 || out.text.size() > width) {
      out.put(aterm::ellipsis);
      break;
    }
    put_trs_outline(out, argument, symbols, depth - 1, width);
  }
  out.put(aterm::argument_brackets.closer);
}

}  // namespace

std::string Abbreviator::brief(Word term, std::size_t width) const {
  if (notation_ == Notation::aterm) return printable(shortened_aterm(term, symbols_, width));
  const auto to_depth = [&](std::size_t depth) {
    aterm::Text out;
    put_trs_outline(out, term, symbols_, depth, width);
    return out.text;
  };
  if (const std::string whole = to_depth(width); whole.size() <= width) return printable(whole);
  std::size_t depth = 0;
  while (to_depth(depth + 1).size() <= width) ++depth;
  return printable(to_depth(depth));
}

/// Returns the text of `parent` before and after its child `index`. It shows at most `reach` siblings on each side,
/// each abbreviated to about `width` characters.
Abbreviator::Surroundings Abbreviator::around(Word parent, std::uint32_t index, std::size_t reach,
                                              std::size_t width) const {
  const std::optional<Application> root = as_application(parent);
  const aterm::Brackets brackets = root ? aterm::argument_brackets : aterm::list_brackets;
  const std::string ellipsis(aterm::ellipsis);
  Surroundings text{(root ? printable(symbols_[root->symbol].name) : "") + brackets.opener, {}};
  if (index > reach) text.before += ellipsis + aterm::comma;
  Children children = children_in(parent);
  for (std::size_t i = 0; !children.empty() && i <= index + reach; ++i) {
    const Word child = children.take();
    if (i < index && i + reach >= index) text.before += brief(child, width) + aterm::comma;
    if (i > index) text.after += aterm::comma + brief(child, width);
  }
  if (!children.empty()) text.after += aterm::comma + ellipsis;
  text.after += brackets.closer;
  if (is_annotated(parent)) {
    std::string list = brief(annotation_list(parent), width);
    list.front() = aterm::annotation_brackets.opener;
    list.back() = aterm::annotation_brackets.closer;
    text.after += list;
  }
  return text;
}

std::string Abbreviator::marked(std::string_view label, Word term, Path path) const {
  constexpr std::size_t near_neighbours = 2;
  constexpr std::size_t neighbour_width = 16;
  const std::vector<Word> terms = terms_along(term, path);
  const std::string subterm = brief(terms.back(), path.empty() ? usual_width : usual_width * 2 / 3);

  // `surround` sets `text` to what the enclosing terms put around the subterm, adding them innermost first until the
  // line is too wide. It returns false if the result needs to be abbreviated further.
  Surroundings text;
  const auto surround = [&](std::size_t reach, std::size_t width) {
    text = {};
    for (std::size_t level = path.size(); level-- > 0;) {
      const Surroundings next = around(terms[level], path[level], reach, width);
      text = {next.before + text.before, text.after + next.after};
      if (text.before.size() + subterm.size() + text.after.size() > usual_width) return level == 0 && reach < width;
    }
    return true;
  };
  if (!surround(usual_width, usual_width) && !surround(near_neighbours, neighbour_width)) {
    text.before.insert(0, aterm::ellipsis);
    text.after += aterm::ellipsis;
  }
  return formatted("{}{}{}{}\n{:{}}^{}\n", label, text.before, subterm, text.after, "",
                   width_of(label) + width_of(text.before), std::string(width_of(subterm) - 1, '~'));
}

}  // namespace pleach::internal
