// The primitives behind the language's own constructs: literals, annotations, `c#(ts)`, list variables and quotations.
#include <array>
#include <boost/container/small_vector.hpp>
#include <pleach/detail/strategies.hpp>

#include "formats/aterm.hpp"
#include "primitives/host.hpp"

namespace pleach::internal::primitives {
namespace {

using detail::no_term;
using detail::retain;

Word annotations_of(Host& /*host*/, Word term) { return retain(decoration_of(term).annotations); }

Word annotate(Host& host, Word term, Word annotations) {
  if (!is_list(annotations)) return no_term;
  return decorate(host.heap(), term, {is_cons(annotations) ? annotations : empty_list, decoration_of(term).origin});
}

Word append(Host& host, Word front, Word back) {
  if (!is_list(front) || !is_list(back)) return no_term;
  ListBuilder list(host.heap());
  for (const Word element : Elements(front)) list.add(retain(element));
  return list.finish(retain(back));
}

/// Succeeds if `term`, without its decoration, equals `literal`: a string, a real or a wide integer. It avoids
/// Host::equal(), which polls and so may throw.
Word is_literal(Host& /*host*/, Word term, Word literal) {
  const Word leaf = unboxed(term);
  const bool is_same_kind = is_raw(literal) && detail::has_symbol(leaf, detail::symbol_of(literal));
  return is_same_kind && detail::have_same_bytes(leaf, literal) ? empty_list : no_term;
}

bool is_placeholder(Host& host, Word term) {
  const std::optional<Application> root = as_application(term);
  return root && root->arguments.size() == 1 && host.symbols()[root->symbol].name == placeholder_name;
}

/// Whether `term` is one of the library's opaque collections, such as an immutable map. For `c#(ts)`, such a term is
/// its own constructor and has no children, like a number.
bool is_collection(Word term) { return detail::is_node(term) && detail::is_opaque(term); }

Word constructor_of(Host& host, Word term) {
  if (is_collection(term)) return decorate(host.heap(), term, {});
  if (is_placeholder(host, term)) return host.application(placeholder_name, {empty_list});
  if (const auto root = as_application(term)) return host.string(host.symbols()[root->symbol].name);
  if (const auto text = as_string(term)) return host.string(quoted_string(*text));
  return is_list(term) ? empty_list : retain(unboxed(term));
}

[[gnu::flatten]] Word children_of(Host& host, Word term) {
  if (is_cons(term)) return decorate(host.heap(), term, {});
  if (is_collection(term)) return empty_list;
  ListBuilder list(host.heap());
  if (const auto root = as_application(term)) {
    for (const Word child : root->arguments) list.add(retain(child));
  }
  return list.finish();
}

Word from_parts(Host& host, Word constructor, Word children) {
  if (!is_list(children)) return no_term;
  if (is_list(constructor)) return decorate(host.heap(), children, {});
  if (is_collection(constructor)) return is_cons(children) ? no_term : retain(constructor);
  const std::optional<std::string_view> name =
      is_placeholder(host, constructor) ? placeholder_name : as_string(constructor);
  if (!name) return is_cons(children) || as_application(constructor) ? no_term : retain(unboxed(constructor));
  if (const auto text = is_cons(children) ? std::nullopt : unquoted_string(*name)) return host.string(*text);
  std::vector<Word> arguments;
  for (const Word child : Elements(children)) arguments.push_back(retain(child));
  return host.application(*name, arguments);
}

void append_indented(Host& host, std::string& text, std::string_view piece, std::string_view indentation) {
  for (std::size_t end = 0; (end = piece.find('\n')) != std::string_view::npos; piece.remove_prefix(end + 1)) {
    text.append(piece, 0, end + 1).append(indentation);
    host.require(text.size());
  }
  text += piece;
}

[[gnu::noinline]] Word spliced_text(Host& host, Word term, std::string_view indentation) {
  std::string text;
  for (boost::container::small_vector<Word, 8> waiting{term}; !waiting.empty();) {
    // A shared list may occur many times, so there can be exponentially many pieces.
    host.poll();
    const Word next = waiting.back();
    waiting.pop_back();
    if (is_cons(next)) {
      waiting.push_back(detail::field(next, 1));
      waiting.push_back(detail::field(next, 0));
    } else if (const auto piece = as_string(next)) {
      append_indented(host, text, *piece, indentation);
    } else if (const auto integer = as_integer(next)) {
      text += std::to_string(*integer);
    } else if (const auto real = as_real(next)) {
      text += real_text(*real);
    } else if (!is_list(next)) {
      constexpr std::size_t shown_width = 200;
      throw Error(error(Code::failed, {}, "a quotation takes strings, numbers and lists of those, but is given {}",
                        shortened_aterm(next, host.symbols(), shown_width))
                      .help("turn the term into text first, with a strategy of your own or `write-to-string`"));
    }
    host.require(text.size());
  }
  return host.string(text);
}

/// Returns the text that `term` inserts into a string quotation `$[...]`, with `indentation` after each newline. `term`
/// must be a string, a number or a list of those.
Word splice(Host& host, Word term, Word indentation) {
  const std::string_view margin = as_string(indentation).value_or("");
  const std::optional<std::string_view> text = as_string(term);
  if (text && (margin.empty() || text->find('\n') == std::string_view::npos)) return retain(unboxed(term));
  return spliced_text(host, term, margin);
}

Word count_step(Host& host) {
  host.services().count_step();
  return empty_list;
}

Word call_external(Host& host, Word index, Word terms) {
  const std::optional<std::int64_t> number = as_integer(index);
  return number && is_cons(terms) ? host.services().call_external(static_cast<std::size_t>(*number), terms) : no_term;
}

constexpr std::array structure_listing = {
    primitive<is_literal>("is_literal", Effects::none, Role::compiler_only),
    primitive<constructor_of>("constructor_of", Effects::errors),
    primitive<children_of>("children_of", Effects::errors),
    primitive<from_parts>("implode", Effects::errors),
    primitive<splice>("splice", Effects::errors),
    primitive<count_step>("count_step", Effects::state, Role::compiler_only),
    primitive<call_external>("call_external", Effects::state, Role::calls_external),
    primitive<annotations_of>("annotations_of", Effects::none),
    primitive<annotate>("annotate", Effects::errors),
    primitive<append>("append", Effects::errors),
};

}  // namespace

std::span<const Primitive> structure_primitives() { return structure_listing; }

}  // namespace pleach::internal::primitives
