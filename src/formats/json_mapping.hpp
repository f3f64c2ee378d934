// Which term stands for which JSON value: what the reader and the writer must agree on.
//
//   {"a":1}  true  false  null   Object([("a",1)])  True()  False()  Null()
//   1e999                        Number("1e999"), where no integer or real has the number's value
//
// All other terms are tagged objects: {"$":"Add","args":[1,2]}, {"$annotated":1,"annotations":[2]},
// {"$bytes":"ff"} and {"$real":"+inf"}.
//
// Invariant: the mapping is one to one. An object counts as tagged only if it is just what the writer would
// write. An Object term that would then be mistaken for a tagged one gains a `$` on its first key, as does one that
// would be mistaken for such a one, and the reader takes it off.
#pragma once

#include <optional>
#include <string>

#include "formats/term_walk.hpp"

namespace pleach::internal::json {

[[nodiscard]] bool is_number(std::string_view text);

/// Of a JSON number that is no integer of 64 bits: the real that is written with the same decimal value.
[[nodiscard]] std::optional<double> exact_real(std::string_view number);

/// A lone surrogate is kept in the three bytes that UTF-8 would give it. This is the one at the front, if any.
[[nodiscard]] std::optional<unsigned> surrogate_at(std::string_view bytes);

/// Whether a JSON string can hold these bytes: they are UTF-8, but for lone surrogates.
[[nodiscard]] bool is_text(std::string_view bytes);

[[nodiscard]] std::string to_hex(std::string_view bytes);
[[nodiscard]] std::optional<std::string> from_hex(std::string_view digits);

/// What an application is written as.
enum class Shape : std::uint8_t { object, number, true_value, false_value, null, tagged };

[[nodiscard]] Shape shape_of(std::string_view name, Children arguments, const SymbolTable& symbols);

/// The parts of an object that is tagged, or would be with fewer dollars.
struct Tag {
  enum class Kind : std::uint8_t { application, annotated, bytes, real };

  Kind kind;
  std::size_t dollars;
  Word first;   // The value of the first member.
  Word second;  // That of the second, if the kind has one.
};

/// `members` is a list of pairs whose keys are strings.
[[nodiscard]] std::optional<Tag> tag_of(Word members, const SymbolTable& symbols);

[[nodiscard]] inline std::string_view key_of(Word member) { return bytes_of(unboxed(detail::field(member, 0))); }
[[nodiscard]] inline Word value_of(Word member) { return detail::field(member, 1); }

}  // namespace pleach::internal::json
