// Which term stands for which JSON value: what the reader and the writer must agree on.
//
//   {"a":1}  true  false  null   Object([("a",1)])  True()  False()  Null()
//   1e999                        Number("1e999"), where no integer or real has the number's value
//
// All other terms are tagged objects: {"$":"Add","args":[1,2]}, {"$annotated":1,"annotations":[2]},
// {"$bytes":"ff"} and {"$real":"+inf"}.
//
// Invariant: the mapping is one to one. The reader treats an object as tagged only if it is exactly what the writer
// produces for some term. When an Object term happens to look like a tagged object, with one or more `$` at the start
// of its first key, the writer adds another `$` and the reader removes it.
#pragma once

#include <optional>
#include <string>

#include "formats/annotations.hpp"

namespace pleach::internal::json {

[[nodiscard]] bool is_number(std::string_view text);

/// Returns the real that prints with the same decimal value as this JSON number, if there is one. Returns nothing for a
/// number without a fraction or an exponent.
[[nodiscard]] std::optional<double> exact_real(std::string_view number);

/// Returns the surrogate at the front of `bytes`, if there is one. Strings store a lone surrogate in three bytes,
/// encoded as UTF-8 encodes other code points.
[[nodiscard]] std::optional<unsigned> surrogate_at(std::string_view bytes);

/// Whether a JSON string can hold these bytes: they must be UTF-8, except that lone surrogates are allowed.
[[nodiscard]] bool is_text(std::string_view bytes);

[[nodiscard]] std::string to_hex(std::string_view bytes);
[[nodiscard]] std::optional<std::string> from_hex(std::string_view digits);

/// The kind of JSON value that an application is written as.
enum class Shape : std::uint8_t { object, number, true_value, false_value, null, tagged };

[[nodiscard]] Shape shape_of(std::string_view name, Children arguments, const SymbolTable& symbols);

/// The parts of a tagged object: a JSON object such as {"$":"Add","args":[1,2]} that stands for a term with no JSON
/// form of its own. `dollars` counts the `$` that start its first key. With more than one, it only looks like such an
/// object.
struct Tag {
  enum class Kind : std::uint8_t { application, annotated, bytes, real };

  Kind kind;
  std::size_t dollars;
  Word first;   // The value of the first member.
  Word second;  // The value of the second member, if this kind has one.
};

/// Returns the parts of the JSON object with these `members` if it has the form that Tag describes, or else nothing.
/// `members` is a list of pairs whose keys are strings.
[[nodiscard]] std::optional<Tag> tag_of(Word members, const SymbolTable& symbols);

[[nodiscard]] inline std::string_view key_of(Word member) { return bytes_of(unboxed(detail::field(member, 0))); }
[[nodiscard]] inline Word value_of(Word member) { return detail::field(member, 1); }

}  // namespace pleach::internal::json
