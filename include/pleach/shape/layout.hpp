// What the size and the name of a class tell about members that nobody has listed.
//
// C++20 cannot enumerate the members of a class with a constructor. But the bytes can be counted, under the Itanium
// ABI that g++ and clang++ follow: if the known parts fill an object then it has no others, and a gap with no room for
// a pointer holds no child and owns no memory.
#pragma once

#include <cstddef>
#include <string_view>
#include <type_traits>
#include <utility>

namespace pleach::detail {

inline constexpr std::size_t pointer_bytes = sizeof(void*);

constexpr std::size_t round_up(std::size_t bytes, std::size_t unit) { return (bytes + unit - 1) / unit * unit; }

/// Whether an aligned pointer fits between two offsets.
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

/// The size of a `T` without the padding at its end, where the members of a derived class may lie.
template <class T>
inline constexpr std::size_t data_bytes = sizeof(T) - tail_padding<T>(std::make_index_sequence<alignof(T)>{});

/// Whether the members that a class adds to its base could include a pointer.
template <class Derived, class Base>
inline constexpr bool may_add_pointer = alignof(Derived) >= alignof(void*) &&
                                        has_room_for_pointer(data_bytes<Base>, data_bytes<Derived>);

template <class T>
inline constexpr std::size_t vtable_bytes = std::is_polymorphic_v<T> ? pointer_bytes : 0;

/// The name of `T` with its scopes, and whatever the compiler writes after it.
template <class T>
constexpr std::string_view qualified_name() {
  const std::string_view signature = __PRETTY_FUNCTION__;
  return signature.substr(signature.find("T = ") + 4);
}

/// Whether `T` itself belongs to the standard library. A user's class that derives from such a type does not.
template <class T>
concept Standard = std::is_class_v<T> &&(qualified_name<T>().starts_with("std::"));

}  // namespace pleach::detail
