// What `prim("name", t1, ..., tn)` runs: the few operations that the library cannot write in Stratego.
//
// A primitive borrows its arguments, which may be of any kind and may be decorated. It returns a reference, or
// no_term to fail. It may throw Error, which ends the program as a failed `with` does, with the same trace.
#pragma once

#include <span>
#include <string_view>
#include <utility>

#include "term/symbols.hpp"

namespace pleach::primitives {

class Host;

enum class Effects : std::uint8_t {
  test,  // Like none, and it throws no Error.
  none,  // The outcome depends on the arguments alone, and changes nothing.
  some,
};

struct Primitive {
  std::string_view name;
  std::uint32_t arity;
  Effects effects;
  Word (*run)(Host&, const Word* arguments);
};

template <typename... Words>
constexpr std::uint32_t arity_of(Word (* /*unused*/)(Host&, Words...)) {
  return sizeof...(Words);
}

/// Describes a function `Word f(Host&, Word...)`.
template <auto function>
constexpr Primitive primitive(std::string_view name, Effects effects) {
  return {name, arity_of(function), effects, [](Host& host, const Word* arguments) {
            return [&]<std::size_t... index>(std::index_sequence<index...>) {
              return function(host, arguments[index]...);
            }
            (std::make_index_sequence<arity_of(function)>());
          }};
}

/// Null if there is none of that name.
[[nodiscard]] const Primitive* find_primitive(std::string_view name);

/// Whether it reads or changes anything beyond the program's own memory.
[[nodiscard]] bool reaches_outside(const Primitive& primitive);

/// Whether it takes a path, or tells of one.
[[nodiscard]] bool uses_files(const Primitive& primitive);

// Each file's own.
[[nodiscard]] std::span<const Primitive> file_primitives();
[[nodiscard]] std::span<const Primitive> list_primitives();
[[nodiscard]] std::span<const Primitive> literal_primitives();
[[nodiscard]] std::span<const Primitive> name_primitives();
[[nodiscard]] std::span<const Primitive> number_primitives();
[[nodiscard]] std::span<const Primitive> origin_primitives();
[[nodiscard]] std::span<const Primitive> process_primitives();
[[nodiscard]] std::span<const Primitive> rule_set_primitives();
[[nodiscard]] std::span<const Primitive> sort_primitives();
[[nodiscard]] std::span<const Primitive> stream_primitives();
[[nodiscard]] std::span<const Primitive> string_primitives();
[[nodiscard]] std::span<const Primitive> structure_primitives();
[[nodiscard]] std::span<const Primitive> table_primitives();
[[nodiscard]] std::span<const Primitive> term_primitives();

/// Only the compiler and the library call these.
[[nodiscard]] std::span<const Primitive> trace_primitives();

/// No program can name these: only the compiler calls them.
[[nodiscard]] std::span<const Primitive> watch_primitives();

}  // namespace pleach::primitives
