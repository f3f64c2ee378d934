// What `prim("name", t1, ..., tn)` runs: the few operations that the library cannot write in Stratego.
//
// A primitive borrows its arguments, which may be of any kind and may be decorated. It returns a reference, or no_term
// to fail. It may throw Error, which ends the program with a trace, as a failed `with` does.
#pragma once

#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "term/symbols.hpp"

namespace pleach::internal::primitives {

class Host;

/// What a primitive may do besides computing its result. Each of these sets of flags includes the one before it. Even
/// with `none`, a primitive that allocates a term throws Error when memory use is far over the limit.
enum class Effects : std::uint8_t {
  none = 0b0000,
  errors = 0b0001,   // It may throw Error, or take long. Its result still depends only on its arguments.
  state = 0b0011,    // It reads or changes the state of the run, so calls may not be merged or removed.
  outside = 0b0111,  // It reads or changes something outside the run, such as a stream or the clock.
  files = 0b1111,    // It uses the file system or the current folder. The file sandbox refuses it.
};

/// Marks the few primitives that the compiler or a job treats specially.
enum class Role : std::uint8_t {
  ordinary,
  compiler_only,      // Only generated code calls it, since it trusts its arguments. No program can name it.
  library_only,       // It trusts its arguments, so only the library can name it.
  tests_argument,     // It returns its one argument or fails, so generated code ignores what it returns.
  claims_io,          // A program that can reach it reads its input and writes its result itself.
  uses_origins,       // A program that can reach it needs origins on its input.
  calls_external,     // Calls a strategy that is written in C++.
  looks_up_rules,     // Finds the dynamic rules for a term.
  tests_fixed_point,  // Decides whether a fixed point over dynamic rules needs another round.
};

struct Primitive {
  std::string_view name;
  std::uint32_t arity;
  Effects effects;
  Role role;
  Word (*run)(Host&, const Word* arguments);

  [[nodiscard]] constexpr bool has(Effects wanted) const {
    return (static_cast<unsigned>(effects) & static_cast<unsigned>(wanted)) == static_cast<unsigned>(wanted);
  }
};

template <typename... Words>
constexpr std::uint32_t arity_of(Word (* /*unused*/)(Host&, Words...)) {
  return sizeof...(Words);
}

/// Makes the Primitive called `name` from `function`, which has the form `Word f(Host&, Word...)`.
template <auto function>
constexpr Primitive primitive(std::string_view name, Effects effects, Role role = Role::ordinary) {
  return {name, arity_of(function), effects, role, [](Host& host, const Word* arguments) {
            return [&]<std::size_t... index>(std::index_sequence<index...>) {
              return function(host, arguments[index]...);
            }
            (std::make_index_sequence<arity_of(function)>());
          }};
}

/// Every primitive, in the groups that are declared below.
[[nodiscard]] std::vector<std::span<const Primitive>> primitive_groups();

/// Returns the primitive called `name`, or null if there is none.
[[nodiscard]] const Primitive* find_primitive(std::string_view name);

// The primitives by subject. Each list is defined beside its primitives, as file_primitives() is in files.cpp.
[[nodiscard]] std::span<const Primitive> file_primitives();
[[nodiscard]] std::span<const Primitive> grammar_primitives();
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
[[nodiscard]] std::span<const Primitive> trace_primitives();
[[nodiscard]] std::span<const Primitive> watch_primitives();

}  // namespace pleach::internal::primitives
