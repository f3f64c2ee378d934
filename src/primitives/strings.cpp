// Joining, splitting, searching and comparing strings, which as lists of characters would be many times slower.
#include <xxhash.h>

#include <algorithm>
#include <array>

#include "platform/text_search.hpp"
#include "primitives/characters.hpp"
#include "primitives/host.hpp"

namespace pleach::internal::primitives {
namespace {

using detail::no_term;
using detail::retain;

Word is_string(Host& /*host*/, Word term) { return as_string(term) ? retain(term) : no_term; }

Word explode(Host& host, Word string) {
  std::optional<std::string_view> text = as_string(string);
  if (!text) return no_term;
  ListBuilder characters(host.heap());
  while (!text->empty()) {
    host.poll();
    characters.add(detail::integer(take_character(*text)));
  }
  return characters.finish();
}

Word implode(Host& host, Word characters) {
  if (!is_list(characters)) return no_term;
  std::string text;
  for (const Word character : Elements(characters)) {
    if (!append_character(text, as_integer(character).value_or(-1))) return no_term;
  }
  return host.string(text);
}

Word string_length(Host& /*host*/, Word string) {
  std::optional<std::string_view> text = as_string(string);
  if (!text) return no_term;
  std::int64_t count = 0;
  for (; !text->empty(); ++count) static_cast<void>(take_character(*text));
  return detail::integer(count);
}

template <typename Strings>
Word join(Host& host, const Strings& strings) {
  std::size_t size = 0;
  for (const Word string : strings) {
    if (!as_string(string)) return no_term;
    size += as_string(string)->size();
  }
  // One string may occur many times in the list, so the result can be far larger than the memory in use.
  host.require(size);
  std::string text;
  text.reserve(size);
  for (const Word string : strings) text += *as_string(string);
  return host.string(text);
}

Word join_two(Host& host, Word left, Word right) { return join(host, std::array{left, right}); }
Word join_list(Host& host, Word strings) { return is_list(strings) ? join(host, Elements(strings)) : no_term; }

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
    primitive<is_string>("is_string", Effects::none),
    primitive<is_string>("SSL_is_string", Effects::none),
    primitive<explode>("SSL_explode_string", Effects::errors),
    primitive<implode>("SSL_implode_string", Effects::errors),
    primitive<string_length>("SSL_strlen", Effects::errors),
    primitive<join_two>("SSL_strcat", Effects::errors),
    primitive<join_list>("SSL_concat_strings", Effects::errors),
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
