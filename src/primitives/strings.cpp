// Joining, splitting, searching and comparing strings, which as lists of characters would be many times slower.
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "platform/text_search.hpp"
#include "primitives/characters.hpp"
#include "primitives/host.hpp"

namespace pleach::internal::primitives {
namespace {

using detail::no_term;
using detail::retain;

Word is_string(Host& /*host*/, Word term) { return as_string(term) ? retain(term) : no_term; }

[[gnu::flatten]] Word explode(Host& host, Word string) {
  std::optional<std::string_view> text = as_string(string);
  if (!text) return no_term;
  ListBuilder characters(host.heap());
  while (!text->empty()) {
    host.poll();
    characters.add(detail::integer(take_character(*text)));
  }
  return characters.finish();
}

/// A list whose first elements come as an array, so that generated code need not build it only to pass it.
struct SpreadList {
  std::span<const Word> front;
  Word rest;

  /// Returns whether this is a list and `accepts` returns true for each element. Stops at the first false.
  template <typename Predicate>
  [[nodiscard]] bool all_of(const Predicate& accepts) const {
    for (const Word element : front) {
      if (!accepts(element)) return false;
    }
    Word next = rest;
    for (; is_cons(next); next = detail::field(next, 1)) {
      if (!accepts(detail::field(next, 0))) return false;
    }
    return unboxed(next) == empty_list;
  }
};

template <Word (*function)(Host&, const SpreadList&)>
Word on_list(Host& host, Word list) {
  return function(host, {{}, list});
}

/// Makes the form of a primitive that takes the number of elements in `front`, then `rest`, and then those elements.
template <Word (*function)(Host&, const SpreadList&)>
constexpr Primitive spread_primitive(std::string_view name) {
  return {name, 2, Effects::errors, Role::compiler_only, [](Host& host, const Word* arguments) {
            return function(host, {{arguments + 2, arguments[0] >> detail::kind_bits}, arguments[1]});
          }};
}

Word implode(Host& host, const SpreadList& characters) {
  // Most strings that are made this way are short and ASCII, and need no buffer that can grow.
  std::array<char, 64> ascii;
  std::size_t size = 0;
  const auto add_ascii = [&](Word character) {
    const Word code = detail::ordinal(character, detail::integer(0), detail::kind_bits);
    if (code >= 0x80 || size == ascii.size()) return false;
    ascii[size++] = static_cast<char>(code);
    return true;
  };
  if (characters.all_of(add_ascii)) return host.string({ascii.data(), size});

  std::string text;
  const auto append = [&](Word character) { return append_character(text, as_integer(character).value_or(-1)); };
  return characters.all_of(append) ? host.string(text) : no_term;
}

Word string_length(Host& /*host*/, Word string) {
  std::optional<std::string_view> text = as_string(string);
  if (!text) return no_term;
  std::int64_t count = 0;
  for (; !text->empty(); ++count) static_cast<void>(take_character(*text));
  return detail::integer(count);
}

Word join_strings(Host& host, const SpreadList& strings) {
  std::size_t size = 0;
  Word last = no_term;  // The last piece that is not empty.
  const auto measure = [&](Word string) {
    const Word leaf = unboxed(string);
    if (!detail::has_symbol(leaf, builtin::string)) return false;
    size += bytes_of(leaf).size();
    if (!bytes_of(leaf).empty()) last = leaf;
    return true;
  };
  if (!strings.all_of(measure)) return no_term;
  if (last != no_term && bytes_of(last).size() == size) return retain(last);
  // One string may occur many times in the list, so the result can be far larger than the memory in use.
  host.require(size);
  return make_string(host.heap(), size, [&](char* into) {
    const char* const end = into + size;
    static_cast<void>(strings.all_of([&](Word string) {
      const std::string_view piece = bytes_of(unboxed(string));
      // A short piece fills one word of its node. Copying all of that is faster, and later pieces overwrite the excess.
      if (!piece.empty() && piece.size() <= sizeof(Word) && end - into >= std::ptrdiff_t{sizeof(Word)}) {
        std::memcpy(into, piece.data(), sizeof(Word));
      } else {
        std::memcpy(into, piece.data(), piece.size());
      }
      into += piece.size();
      return true;
    }));
  });
}

Word join_two(Host& host, Word left, Word right) { return join_strings(host, {std::array{left, right}, empty_list}); }

Word starts_with(Host& /*host*/, Word string, Word prefix) {
  const auto text = as_string(string), part = as_string(prefix);
  return text && part && text->starts_with(*part) ? retain(string) : no_term;
}

Word ends_with(Host& /*host*/, Word string, Word suffix) {
  const auto text = as_string(string), part = as_string(suffix);
  return text && part && text->ends_with(*part) ? retain(string) : no_term;
}

/// Returns the pair of the text before and the text after the first occurrence of the separator.
Word split_once(Host& host, Word string, Word separator) {
  const auto text = as_string(string), part = as_string(separator);
  const std::size_t at = text && part ? find_substring(*text, *part) : std::string_view::npos;
  if (at == std::string_view::npos) return no_term;
  return host.application("", {host.string(text->substr(0, at)), host.string(text->substr(at + part->size()))});
}

/// Returns a list of the pieces of `string` between the occurrences of `separator`. An empty separator never matches.
Word split(Host& host, Word string, Word separator) {
  auto text = as_string(string);
  const auto part = as_string(separator);
  if (!text || !part) return no_term;
  ListBuilder pieces(host.heap());
  for (std::size_t at = 0; !part->empty() && (at = find_substring(*text, *part)) != std::string_view::npos;) {
    host.poll();
    pieces.add(host.string(text->substr(0, at)));
    text->remove_prefix(at + part->size());
  }
  pieces.add(host.string(*text));
  return pieces.finish();
}

/// Compares two strings, ignoring the case of ASCII letters only. Returns -1, 0 or 1 for less, equal or greater.
Word compare_ignoring_case(Host& /*host*/, Word left, Word right) {
  const auto a = as_string(left), b = as_string(right);
  if (!a || !b) return no_term;
  const auto lower = [](unsigned char byte) { return byte >= 'A' && byte <= 'Z' ? byte + ('a' - 'A') : byte; };
  const auto order =
      std::lexicographical_compare_three_way(a->begin(), a->end(), b->begin(), b->end(),
                                             [&](unsigned char x, unsigned char y) { return lower(x) <=> lower(y); });
  return detail::integer(std::is_lt(order) ? -1 : std::is_gt(order) ? 1 : 0);
}

Word checksum(Host& host, Word string) {
  const std::optional<std::string_view> text = as_string(string);
  if (!text) return no_term;
  const XXH128_hash_t hash = XXH3_128bits(text->data(), text->size());
  return host.string(formatted("{:016x}{:016x}", hash.high64, hash.low64));
}

constexpr std::array string_listing = {
    primitive<is_string>("is_string", Effects::none, Role::tests_argument),
    primitive<is_string>("SSL_is_string", Effects::none, Role::tests_argument),
    primitive<explode>("SSL_explode_string", Effects::errors),
    primitive<on_list<implode>>("SSL_implode_string", Effects::errors),
    spread_primitive<implode>("implode_spread"),
    primitive<string_length>("SSL_strlen", Effects::errors),
    primitive<join_two>("SSL_strcat", Effects::errors),
    primitive<on_list<join_strings>>("SSL_concat_strings", Effects::errors),
    spread_primitive<join_strings>("concat_spread"),
    primitive<starts_with>("starts_with", Effects::errors),
    primitive<ends_with>("ends_with", Effects::errors),
    primitive<split_once>("split_once", Effects::errors),
    primitive<split>("split", Effects::errors),
    primitive<compare_ignoring_case>("compare_ignoring_case", Effects::errors),
    primitive<checksum>("checksum", Effects::errors),
};

}  // namespace

std::span<const Primitive> string_primitives() { return string_listing; }

}  // namespace pleach::internal::primitives
