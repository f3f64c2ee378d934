// The primitives behind the language's own constructs: annotations, `c#(ts)`, list variables and quotations.
#include <array>

#include "primitives/host.hpp"

namespace pleach::primitives {
namespace {

using detail::keep;
using detail::no_term;

Word annotations_of(Host& /*host*/, Word term) { return keep(decoration_of(term).annotations); }

Word annotate(Host& host, Word term, Word annotations) {
  if (!is_list(annotations)) return no_term;
  return decorate(host.heap(), term, {is_cons(annotations) ? annotations : empty_list, decoration_of(term).origin});
}

Word append(Host& host, Word front, Word back) {
  if (!is_list(front) || !is_list(back)) return no_term;
  ListBuilder list(host.heap());
  for (const Word element : Elements(front)) list.add(keep(element));
  return list.finish(keep(back));
}

constexpr std::array table = {
    primitive<annotations_of>("annotations_of", Effects::none),
    primitive<annotate>("annotate", Effects::none),
    primitive<append>("append", Effects::none),
};

}  // namespace

std::span<const Primitive> structure_primitives() { return table; }

}  // namespace pleach::primitives
