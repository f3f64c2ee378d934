// Infers from the size and the name of a class whether it has members that the user has not listed.
//
// C++20 cannot enumerate the members of a class that has a constructor, but under the Itanium ABI of g++ and clang++
// its bytes can be counted. If the known parts fill an object, it has no other members. A gap that is too small for a
// pointer can hold no child and own no memory.
#pragma once

#include <cstddef>
#include <string_view>
#include <type_traits>
#include <utility>

namespace pleach::detail {

inline constexpr std::size_t pointer_bytes = sizeof(void*);

constexpr std::size_t round_up(std::size_t bytes, std::size_t unit) { return (bytes + unit - 1) / unit * unit; }

/// Whether an aligned pointer fits in the bytes from offset `from` up to offset `to`.
constexpr bool has_room_for_pointer(std::size_t from, std::size_t to) {
  return round_up(from, pointer_bytes) + pointer_bytes <= to;
}

template <class T>
inline constexpr std::size_t member_bytes = sizeof(T);  // NOLINT(bugprone-sizeof-expression): it may be a pointer.

template <class T, std::size_t Bytes>
struct Padded {
  [[no_unique_address]] T head;
  char tail[Bytes];
};
template <class T, std::size_t Bytes>
requires std::is_abstract_v<T>
struct Padded<T, Bytes> : T {
  char tail[Bytes];
};

template <class T, std::size_t... I>
constexpr std::size_t tail_padding(std::index_sequence<I...> /*up to the alignment*/) {
  return (std::size_t{sizeof(Padded<T, I + 1>) == sizeof(T)} + ...);
}

/// The size of `T` without its tail padding, which a derived class may use for its own members.
template <class T>
inline constexpr std::size_t data_bytes = sizeof(T) - tail_padding<T>(std::make_index_sequence<alignof(T)>{});

/// Whether the members that a class adds to its base could include a pointer.
template <class Derived, class Base>
inline constexpr bool may_add_pointer = alignof(Derived) >= alignof(void*) &&
                                        has_room_for_pointer(data_bytes<Base>, data_bytes<Derived>);

template <class T>
inline constexpr std::size_t vtable_bytes = std::is_polymorphic_v<T> ? pointer_bytes : 0;

/// Returns a string that starts with the qualified name of `T`. The rest of the compiler's function signature follows
/// it.
template <class T>
constexpr std::string_view qualified_name() {
  const std::string_view signature = __PRETTY_FUNCTION__;
  return signature.substr(signature.find("T = ") + 4);
}

/// Whether `T` itself belongs to the standard library. A user's class that derives from such a type does not.
template <class T>
concept Standard = std::is_class_v<T> &&(qualified_name<T>().starts_with("std::"));

}  // namespace pleach::detail
