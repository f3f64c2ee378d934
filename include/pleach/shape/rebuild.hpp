// A node like an old one, with other children and with all its other data: its bases', and what fields() leaves out.
//
// A node that can be copied is copied, and its fields are assigned. One that owns its children cannot be, so it is
// constructed, its bases are assigned, and the gaps between those and its fields are copied as bytes. That is sound
// only for a gap with no room for a pointer; a class with a larger one needs `Rewritable::rebuild`.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <stdexcept>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "layout.hpp"
#include "node.hpp"

namespace pleach::detail {

/// Unlike std::is_copy_constructible, this is false for a vector of unique_ptr, and for a node that holds one.
template <class T, class... Enclosing>
constexpr bool is_copyable() {
  if constexpr ((std::is_same_v<T, Enclosing> || ...)) {
    return true;
  } else if constexpr (!std::is_copy_constructible_v<T> || Pointer<T> || Handle<T>) {
    return std::is_copy_constructible_v<T>;
  } else {
    return []<class... P>(Types<P...>) { return (is_copyable<P, T, Enclosing...>() && ...); }(parts_of<T>());
  }
}

/// A product whose fields somebody listed, and so may not be all that it holds.
template <class Node>
concept ListsFields = Product<Node> &&(DescribesFields<Node> || (TupleLike<Node> && !Standard<Node>));

/// Whether the fields are references, which tell where the members are.
template <class Node>
concept TiesFields = ListsFields<Node> && are_references<ListedFields<Node>>;

/// The bytes that these bases and fields of a `Node` take, with no padding and with that of this order.
template <class Node, class... Base, class... F>
constexpr std::pair<std::size_t, std::size_t> known_bytes(Types<Base...> /*bases*/, Types<F...> /*fields*/) {
  std::size_t packed = (std::is_polymorphic_v<Base> || ...) ? 0 : vtable_bytes<Node>;
  std::size_t padded = packed;
  ((packed += data_bytes<Base>, padded = round_up(padded, alignof(Base)) + data_bytes<Base>), ...);
  ((packed += sizeof(F), padded = round_up(padded, alignof(F)) + sizeof(F)), ...);
  return {packed, padded};
}

template <class Node, class Bases = Types<>>
inline constexpr bool has_no_gaps = known_bytes<Node>(Bases{}, FieldTypes<Node>{}).first == data_bytes<Node>;

/// Whether assigning these bases and copying the gaps keeps all the data of a `Node`.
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

/// What a field leads to, behind its containers and pointers.
template <class F>
auto sort_of() {
  if constexpr (Sequence<F> && !HasChildrenHook<F>) {
    return detail::sort_of<Element<F>>();
  } else {
    return Types<BaseOf<F>>{};
  }
}

/// The bases to assign, or void if none will do. No portable C++ lists them, so those that are tried are the one that
/// the node was reached through, and the ones that its children are held by.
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
  throw std::logic_error("pleach: this node's fields() do not show where its data is, so give it Rewritable::rebuild");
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
    (detail::offset_in(node, places), ...);  // A place outside the node may be shared with the old one.
    ((const_cast<F&>(places) = std::move(fields)), ...);
  };
  std::apply(assign, detail::listed_fields(node));
}

/// Copies the bytes of `old` that are in none of its `parts`, which are bases or members.
template <class Node, class... Part>
void copy_gaps(const Node& old, Node& node, const Part&... parts) {
  std::array<bool, data_bytes<Node>> known{};
  const auto mark = [&](std::size_t from, std::size_t bytes) {
    for (std::size_t i = from; i < from + bytes && i < known.size(); ++i) known[i] = true;
  };
  mark(0, vtable_bytes<Node>);
  (mark(detail::offset_in(old, parts), std::is_base_of_v<Part, Node> ? data_bytes<Part> : sizeof(Part)), ...);

  const auto* from = reinterpret_cast<const unsigned char*>(std::addressof(old));
  auto* to = reinterpret_cast<unsigned char*>(std::addressof(node));
  for (std::size_t i = 0, gap = 0; i < known.size(); ++i) {
    if (known[i]) {
      gap = i + 1;
    } else if (round_up(gap, alignof(Node)) + alignof(Node) <= i + 1 && has_room_for_pointer(gap, i + 1)) {
      throw_unlisted_data();  // The sizes added up only by chance.
    } else {
      to[i] = from[i];
    }
  }
}

/// Gives `node`, which has its fields, the rest of the data of `old`.
template <class Node, class... Base>
void keep_other_data([[maybe_unused]] const Node& old, [[maybe_unused]] Node& node, Types<Base...> /*bases*/) {
  if constexpr (sizeof...(Base) > 0 && TiesFields<Node>) {
    const auto around_fields = [&]<class... F>(const F&... places) {  // A field may be a member of a base.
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

/// An aggregate whose members can be enumerated, and whose fields() lists each one that cannot be copied.
template <class Node>
concept RebuiltFromMembers =
    TiesFields<Node> && std::is_aggregate_v<Node> && !TupleLike<Node> && !StartsWithBase<Node, false> &&
    count_uncopyable(decltype(field_types(static_cast<MembersOf<Node>*>(nullptr))){}) ==
        count_uncopyable(FieldTypes<Node>{});

template <std::size_t... I, class... To, class From>
void copy_members(const Pack<std::index_sequence<I...>, To...>& to, const From& from) {
  const auto copy = []<class T>([[maybe_unused]] T& place, [[maybe_unused]] const Bare<T>& value) {
    if constexpr (is_copyable<Bare<T>>()) place = value;
  };
  (copy(to.Slot<I, To>::value, detail::slot<I>(from)), ...);
}

template <class Node>
concept RebuiltFromCopy = TiesFields<Node> &&(std::is_aggregate_v<Node> || !has_no_gaps<Node>)&&is_copyable<Node>() &&
                          known_bytes<Node>(Types<>{}, FieldTypes<Node>{}).first <= sizeof(Node);

/// A product like `old` with other fields. `Base` is the base class that it was reached through, or void.
template <class Base, class Node, class... F>
Node construct([[maybe_unused]] const Node& old, F... fields) {
  if constexpr (requires { Rewritable<Node>::rebuild(old, std::move(fields)...); }) {
    return Rewritable<Node>::rebuild(old, std::move(fields)...);
  } else if constexpr (sizeof...(F) == 0) {
    return old;
  } else if constexpr (!ListsFields<Node>) {
    return detail::from_fields<Node>(std::move(fields)...);
  } else if constexpr (RebuiltFromCopy<Node>) {
    Node node = old;
    detail::assign_fields(node, std::move(fields)...);
    return node;
  } else if constexpr (RebuiltFromMembers<Node>) {
    Node node{};
    constexpr Index<count_fields<Node>()> members;
    detail::copy_members(detail::bind_fields(node, members), detail::bind_fields(old, members));
    detail::assign_fields(node, std::move(fields)...);
    return node;
  } else if constexpr (std::is_void_v<BasesToKeep<Node, Base>>) {
    static_assert(never<Node>,
                  "pleach: rebuilding this node would lose data that its fields() do not tie. If that is in base "
                  "classes, give its Rewritable `using bases = Types<...>`; otherwise give it `rebuild(old, "
                  "fields...)`, or use rewrite_in_place.");
    __builtin_unreachable();
  } else {
    Node node = detail::from_fields<Node>(std::move(fields)...);
    detail::keep_other_data(old, node, BasesToKeep<Node, Base>{});
    return node;
  }
}

template <class Node>
concept RebuildsSequence = requires(const Node& old, std::vector<Element<Node>> children) {
  Rewritable<Node>::rebuild(old, std::move(children));
};

/// A container that is known to hold nothing but its elements.
template <class Node>
concept PlainContainer = Standard<Node> ||
    (ExtendsContainer<Node>&& data_bytes<Node> == data_bytes<ContainerBase<Node>>);

/// Where the children of a new sequence gather: a container like the old one, or a vector.
template <class Node>
using Gathered = std::conditional_t<Container<Node> && !RebuildsSequence<Node>, Node, std::vector<Element<Node>>>;

template <class Node>
Gathered<Node> start_sequence([[maybe_unused]] const Node& old) {
  if constexpr (!Container<Node> || RebuildsSequence<Node>) {
    return {};
  } else if constexpr (!PlainContainer<Node>) {
    static_assert(
        is_copyable<Node>(),
        "pleach: this container cannot be copied, and may have data besides its elements. Give its Rewritable "
        "`rebuild(old, vector)`, or use rewrite_in_place.");
    Node items = old;
    items.clear();
    return items;
  } else if constexpr (requires { Node(old.key_comp(), old.get_allocator()); }) {
    return Node(old.key_comp(), old.get_allocator());
  } else if constexpr (requires { Node(old.size(), old.hash_function(), old.key_eq(), old.get_allocator()); }) {
    return Node(old.size(), old.hash_function(), old.key_eq(), old.get_allocator());
  } else {
    Node items;
    if constexpr (requires { items.reserve(old.size()); }) items.reserve(old.size());
    return items;
  }
}

template <class Items, class T>
void append(Items& items, T item) {
  if constexpr (requires { items.push_back(std::move(item)); }) {
    items.push_back(std::move(item));
  } else if constexpr (requires { items.insert_or_assign(item.first, std::move(item.second)); }) {
    items.insert_or_assign(items.end(), item.first, std::move(item.second));  // Of two equal keys, the later wins.
  } else {
    items.insert(items.end(), std::move(item));
  }
}

template <class Node>
concept ViewOfLeaves = View<Node> && Leaf<Element<Node>>;

template <class Node>
Node finish_sequence([[maybe_unused]] const Node& old, [[maybe_unused]] Gathered<Node> items) {
  if constexpr (RebuildsSequence<Node>) {
    return Rewritable<Node>::rebuild(old, std::move(items));
  } else if constexpr (Container<Node>) {
    return items;
  } else if constexpr (!View<Node> && !HasChildrenHook<Node>) {
    return Node(std::make_move_iterator(items.begin()), std::make_move_iterator(items.end()));
  } else {
    // Few rules change numbers or strings, so a view of those should not keep all the others from compiling.
    static_assert(
        ViewOfLeaves<Node>,
        "pleach: this range can be read but not rebuilt. Use a std::vector, give its Rewritable `rebuild(old, "
        "vector)`, or use rewrite_in_place.");
    throw std::logic_error("pleach: a rule changed an element of a span, which cannot be rebuilt; use a std::vector");
  }
}

/// Whether a class adds members to its variant.
template <class U>
concept ExtendsVariant = Variant<U> && !is_a<U, std::variant> && data_bytes<U> != data_bytes<VariantBase<U>>;

/// Whether a `T` may have data that is neither a child nor compared by an == of its own.
template <class T>
concept HasOtherData = ExtendsVariant<T> ||(Hierarchy<T>&& data_bytes<T> > vtable_bytes<T>) ||
                       (ListsFields<T> && !has_no_gaps<T>) ||
                       (Sequence<T> && !HasChildrenHook<T> && !PlainContainer<T>);

}  // namespace pleach::detail
