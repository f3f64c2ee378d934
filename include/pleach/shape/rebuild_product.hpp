// Rebuilds a struct or class with new children. It keeps the data that is not in the fields: that of the base classes,
// and the members that fields() omits.
//
// A copyable node is copied, and the new children are assigned to the copy's fields. A move-only node is constructed
// from its new fields. Then its bases are copy-assigned from the old node, and the *gaps*, the bytes in neither a base
// nor a field, are copied. That is sound only for gaps that are too small for a pointer, so a class with a larger gap
// needs `Rewritable::rebuild`.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <tuple>
#include <type_traits>
#include <utility>

#include "layout.hpp"
#include "other_data.hpp"

namespace pleach::detail {

/// Whether a rebuilt `Node` keeps all its data if these bases are copy-assigned from the old node, and the bytes in
/// neither a base nor a field are copied as they are.
template <class Node, class... Base>
constexpr bool can_keep_with(Types<Base...> bases) {
  if constexpr (((std::is_base_of_v<Base, Node> && std::is_copy_assignable_v<Base>)&&...)) {
    const auto [packed, padded] = detail::known_bytes<Node>(bases, FieldTypes<Node>{});
    return packed == data_bytes<Node> ||
           (TiesFields<Node> && packed < data_bytes<Node> && !has_room_for_pointer(padded, data_bytes<Node>));
  } else {
    return false;
  }
}

/// Returns the base class through which a field of type `F` holds its children, or void, as a list of one type. For
/// `vector<unique_ptr<Exp>>` that is `Types<Exp>`.
template <class F>
auto sort_of() {
  if constexpr (Sequence<F> && !HasChildrenHook<F>) {
    return detail::sort_of<Element<F>>();
  } else {
    return Types<BaseOf<F>>{};
  }
}

/// Returns the list of base classes to copy from the old `Node` into a rebuilt one, or void if no list preserves all
/// the data. Portable C++ cannot enumerate bases, so unless the user lists them, the candidates are: none, the base
/// through which the node was reached, and each base through which the node holds a child.
template <class Node, class Base, class... F>
auto bases_to_keep(Types<F...> /*fields*/) {
  if constexpr (requires { typename Rewritable<Node>::bases; }) {
    if constexpr (can_keep_with<Node>(typename Rewritable<Node>::bases{})) return typename Rewritable<Node>::bases{};
  } else {
    using Candidates = Types<Types<>, Types<Base>, decltype(sort_of<F>())...>;
    constexpr std::size_t place = []<class... C>(Types<C...>) {
      return first_true<can_keep_with<Node>(C{})...>();
    }(Candidates{});
    if constexpr (place < length<Candidates>) return Nth<place, Candidates>{};
  }
}

template <class Node, class Base>
using BasesToKeep = decltype(bases_to_keep<Node, Base>(FieldTypes<Node>{}));

[[noreturn, gnu::noinline]] inline void throw_unlisted_data() {
  throw std::logic_error("pleach: this node's fields() do not account for its data, so give it Rewritable::rebuild");
}

template <class Node, class Member>
std::size_t offset_in(const Node& node, const Member& member) {
  const std::size_t offset =
      reinterpret_cast<std::uintptr_t>(std::addressof(member)) - reinterpret_cast<std::uintptr_t>(std::addressof(node));
  if (offset >= sizeof(Node)) throw_unlisted_data();
  return offset;
}

template <class Node, class... F>
void assign_fields(Node& node, F... fields) {
  const auto assign = [&](const auto&... places) {
    (detail::offset_in(node, places), ...);  // Throws if a field lies outside `node`: the old node may share it.
    ((const_cast<F&>(places) = std::move(fields)), ...);
  };
  std::apply(assign, detail::listed_fields(node));
}

/// Copies from `old` to `node` the bytes that belong to none of `parts`, which are bases or members of `old`.
template <class Node, class... Part>
void copy_gaps(const Node& old, Node& node, const Part&... parts) {
  std::array<bool, data_bytes<Node>> known{};
  const auto mark = [&](std::size_t from, std::size_t bytes) {
    for (std::size_t i = from; i < from + bytes && i < known.size(); ++i) known[i] = true;
  };
  mark(0, vtable_bytes<Node>);
  (mark(detail::offset_in(old, parts), std::is_base_of_v<Part, Node> ? data_bytes<Part> : member_bytes<Part>), ...);

  const auto* from = reinterpret_cast<const unsigned char*>(std::addressof(old));
  auto* to = reinterpret_cast<unsigned char*>(std::addressof(node));
  for (std::size_t i = 0, gap = 0; i < known.size(); ++i) {
    if (known[i]) {
      gap = i + 1;
    } else if (round_up(gap, alignof(Node)) + alignof(Node) <= i + 1 && has_room_for_pointer(gap, i + 1)) {
      throw_unlisted_data();  // The real layout has a gap that the compile-time estimate missed.
    } else {
      to[i] = from[i];
    }
  }
}

/// Copies from `old` into `node` the given base classes, and the members that fields() omits. The fields of `node` are
/// already set, and keep their values.
template <class Node, class... Base>
void keep_other_data([[maybe_unused]] const Node& old, [[maybe_unused]] Node& node, Types<Base...> /*bases*/) {
  if constexpr (sizeof...(Base) > 0 && TiesFields<Node>) {
    // A field may be a member of a base, so move the new fields aside while the bases are copied from `old`.
    const auto around_fields = [&]<class... F>(const F&... places) {
      std::tuple<F...> fields(std::move(const_cast<F&>(places))...);
      ((static_cast<Base&>(node) = old), ...);
      std::apply([&](F&... each) { detail::assign_fields(node, std::move(each)...); }, fields);
    };
    std::apply(around_fields, detail::listed_fields(node));
  } else {
    ((static_cast<Base&>(node) = old), ...);
  }
  if constexpr (!has_no_gaps<Node, Types<Base...>>) {
    const auto between = [&](const auto&... places) {
      detail::copy_gaps(old, node, static_cast<const Base&>(old)..., places...);
    };
    std::apply(between, detail::listed_fields(old));
  }
}

template <class Node, class... F>
Node from_fields(F... fields) {
  if constexpr (ListsFields<Node> && std::is_aggregate_v<Node>) {
    static_assert(TiesFields<Node>,
                  "pleach: an aggregate's fields() must be a std::tie of its members, or come with a rebuild.");
    Node node{};
    detail::assign_fields(node, std::move(fields)...);
    return node;
  } else if constexpr (!std::is_aggregate_v<Node>) {
    static_assert(std::is_constructible_v<Node, F...>,
                  "pleach: this class needs a constructor that takes its fields() in order, or Rewritable::rebuild.");
    return Node(std::move(fields)...);
  } else if constexpr (!TupleLike<Node> && StartsWithBase<Node, true>) {
    return Node{{}, std::move(fields)...};
  } else {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-braces"
#pragma GCC diagnostic ignored "-Wconversion"  // For bit-fields.
    return Node{std::move(fields)...};
#pragma GCC diagnostic pop
  }
}

template <class... F>
constexpr std::size_t count_uncopyable(Types<F...> /*members*/) {
  return (std::size_t{0} + ... + std::size_t{!is_copyable<F>()});
}

template <class Node>
using MembersOf = decltype(detail::bind_fields(std::declval<const Node&>(), Index<count_fields<Node>()>{}));

/// Whether a `Node` can be rebuilt by copying, one by one, the members that its fields() omits. It must be an aggregate
/// whose members can be enumerated, and fields() must list every member that cannot be copied.
template <class Node>
concept RebuiltFromMembers =
    TiesFields<Node> && std::is_aggregate_v<Node> && !TupleLike<Node> && !StartsWithBase<Node, false> &&
    count_uncopyable(decltype(field_types(static_cast<MembersOf<Node>*>(nullptr))){}) ==
        count_uncopyable(FieldTypes<Node>{});

template <class Node, std::size_t... I, class... T>
void copy_unlisted_members(const Node& old, const Pack<std::index_sequence<I...>, T&...>& members) {
  const auto copy = [&]<class M>([[maybe_unused]] M& place, [[maybe_unused]] const M& value) {
    const auto is_listed = [&](const auto&... fields) {
      return ((static_cast<const void*>(std::addressof(fields)) == std::addressof(value)) || ...);
    };
    if constexpr (is_copyable<M>()) {
      if (!std::apply(is_listed, detail::listed_fields(old))) place = value;
    }
  };
  // Cast const away, because bind_fields() returns copies of a const node's scalars, and `copy` needs their addresses.
  const auto from = detail::bind_fields(const_cast<Node&>(old), Index<sizeof...(I)>{});
  (copy(members.Slot<I, T&>::value, from.Slot<I, T&>::value), ...);
}

template <class Node>
concept CopiesWhole = TiesFields<Node> &&(is_copyable<Node>()) &&
                      (known_bytes<Node>(Types<>{}, FieldTypes<Node>{}).first <= sizeof(Node));

/// Whether to rebuild a `Node` by copying the old one and overwriting the copy's fields. That is the safest way to keep
/// the members that fields() omits. But if the node holds its children by value, it would copy the whole subtree, so
/// there it is the last resort.
template <class Node, class Base>
concept RebuiltFromCopy = CopiesWhole<Node> &&
    (std::is_aggregate_v<Node> ||
     !has_no_gaps<Node>)&&(!holds_by_value<Node>() ||
                           (!RebuiltFromMembers<Node> && std::is_void_v<BasesToKeep<Node, Base>>));

/// Returns a node like `old`, but with the given fields. `Base` is the base class through which `old` was reached, or
/// void.
template <class Base, class Node, class... F>
Node construct([[maybe_unused]] const Node& old, F... fields) {
  if constexpr (requires { Rewritable<Node>::rebuild(old, std::move(fields)...); }) {
    return Rewritable<Node>::rebuild(old, std::move(fields)...);
  } else if constexpr (sizeof...(F) == 0) {
    return old;
  } else if constexpr (!ListsFields<Node>) {
    return detail::from_fields<Node>(std::move(fields)...);
  } else if constexpr (RebuiltFromCopy<Node, Base>) {
    Node node = old;
    detail::assign_fields(node, std::move(fields)...);
    return node;
  } else if constexpr (RebuiltFromMembers<Node>) {
    Node node{};
    detail::copy_unlisted_members(old, detail::bind_fields(node, Index<count_fields<Node>()>{}));
    detail::assign_fields(node, std::move(fields)...);
    return node;
  } else if constexpr (std::is_void_v<BasesToKeep<Node, Base>>) {
    static_assert(never<Node>,
                  "pleach: rebuilding this node would lose data that is not in its fields(). If that is in base "
                  "classes, give its Rewritable `using bases = Types<...>`; otherwise give it `rebuild(old, "
                  "fields...)`, or use rewrite_in_place.");
    __builtin_unreachable();
  } else {
    Node node = detail::from_fields<Node>(std::move(fields)...);
    detail::keep_other_data(old, node, BasesToKeep<Node, Base>{});
    return node;
  }
}

}  // namespace pleach::detail
