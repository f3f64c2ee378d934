#include "formats/sketch.hpp"

#include <algorithm>

#include "formats/aterm.hpp"
#include "support/format.hpp"
#include "support/render.hpp"
#include "term/children.hpp"

namespace pleach::internal {

std::vector<Word> terms_along(Word term, Sketcher::Path path) {
  std::vector<Word> terms{term};
  for (const std::uint32_t index : path) {
    Children children = children_in(terms.back());
    for (std::uint32_t i = 0; i < index; ++i) children.take();
    terms.push_back(children.take());
  }
  return terms;
}

/// Stops once the text is over the width, which also bounds the recursion.
void Sketcher::outline(Word term, std::size_t depth, std::size_t width, std::string& text) const {
  const std::optional<Application> root = as_application(term);
  text += root ? symbols_[root->symbol].name : formatted("#{:#x}", integer_value(term));
  if (!root || root->arguments.empty()) return;
  for (const Word& argument : root->arguments) {
    text += &argument == root->arguments.data() ? '(' : ',';
    if (depth == 0 || text.size() > width) {
      text += "...";
      break;
    }
    outline(argument, depth - 1, width, text);
  }
  text += ')';
}

std::string Sketcher::brief(Word term, std::size_t width) const {
  if (notation_ == Notation::aterm) return printable(shortened_aterm(term, symbols_, width));
  const auto to_depth = [&](std::size_t depth) {
    std::string text;
    outline(term, depth, width, text);
    return text;
  };
  if (const std::string whole = to_depth(width); whole.size() <= width) return printable(whole);
  std::size_t depth = 0;
  while (to_depth(depth + 1).size() <= width) ++depth;
  return printable(to_depth(depth));
}

/// The text of `parent` on either side of one child, with at most `reach` neighbours on each.
Sketcher::Surroundings Sketcher::around(Word parent, std::uint32_t index, std::size_t reach, std::size_t width) const {
  const std::optional<Application> root = as_application(parent);
  Surroundings text{root ? printable(symbols_[root->symbol].name) + "(" : "[", {}};
  if (index > reach) text.before += "...,";
  Children children = children_in(parent);
  for (std::size_t i = 0; !children.empty() && i <= index + reach; ++i) {
    const Word child = children.take();
    if (i < index && i + reach >= index) text.before += brief(child, width) + ",";
    if (i > index) text.after += "," + brief(child, width);
  }
  if (!children.empty()) text.after += ",...";
  text.after += root ? ')' : ']';
  if (const Word annotations = decoration_of(parent).annotations; is_cons(annotations)) {
    const std::string list = brief(annotations, width);
    text.after += formatted("{{{}}}", std::string_view(list).substr(1, list.size() - 2));
  }
  return text;
}

std::string Sketcher::marked(std::string_view label, Word term, Path path) const {
  constexpr std::size_t near_neighbours = 2;
  constexpr std::size_t neighbour_width = 16;
  const std::vector<Word> terms = terms_along(term, path);
  const std::string subterm = brief(terms.back(), path.empty() ? usual_width : usual_width * 2 / 3);

  // From the inside out. False if the outermost terms had no room.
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
    text = {"..." + text.before, text.after + "..."};
  }
  return formatted("{}{}{}{}\n{:{}}^{}\n", label, text.before, subterm, text.after, "",
                   width_of(label) + width_of(text.before), std::string(width_of(subterm) - 1, '~'));
}

}  // namespace pleach::internal
