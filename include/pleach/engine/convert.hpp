// Terms and a user's own types: strategies over Term, and conversion both ways.
//
// A node is a constructor with its type's name. An optional is Some or None, a bool is True or False, any other
// container is a list, and a pair is a tuple. Pointers, variants and base classes do not appear in the term.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "../shape/make.hpp"
#include "../shape/show.hpp"
#include "api.hpp"

template <>
struct pleach::Rewritable<pleach::api::Term> {
  using Term = api::Term;

  static std::vector<Term> children(const Term& term) { return term.children(); }
  static Term rebuild(const Term& old, const std::vector<Term>& children) { return old.with_children(children); }
  static std::uintptr_t identity(const Term& term) { return term.identity(); }
  static std::string label(const Term& term) { return term.children().empty() ? term.text() : term.name(); }
};

namespace pleach::api {

/// Converts `value` to a term of `context`. Throws Error for a null pointer, or for an integer that does not fit in a
/// signed 64-bit integer.
template <class T>
[[nodiscard]] Term to_term(const Context& context, const T& value) {
  using namespace pleach::detail;
  const auto children = [&](const auto& node) {
    std::vector<Term> terms;
    deep([&] {
      pleach::for_each_child(node, [&](const auto& child) { terms.push_back(api::to_term(context, child)); });
    });
    return terms;
  };
  if constexpr (std::is_same_v<T, Term>) {
    return context.copy(value);
  } else if constexpr (std::is_same_v<T, NullNode>) {
    throw Error(Error::Kind::rejected, "pleach: a null pointer is no term");
  } else if constexpr (Wrapper<T>) {
    return with_node<Term>(value, [&](auto /*case*/, const auto& node) { return api::to_term(context, node); });
  } else if constexpr (is_a<T, std::optional>) {
    return context.make(value ? "Some" : "None", children(value));
  } else if constexpr (Sequence<T> && !Labelled<T>) {
    return context.list(children(value));
  } else if constexpr (Product<T>) {
    return context.make(TupleLike<T> ? "" : type_name<T>(), children(value));
  } else if constexpr (std::is_same_v<T, bool>) {
    return context.make(value ? "True" : "False");
  } else if constexpr (std::is_enum_v<T>) {
    return api::to_term(context, static_cast<std::underlying_type_t<T>>(value));
  } else if constexpr (std::is_integral_v<T>) {
    if (!std::in_range<std::int64_t>(+value))
      throw Error(Error::Kind::rejected, "pleach: this integer is too large for a term");
    return context.integer(static_cast<std::int64_t>(value));
  } else if constexpr (std::is_floating_point_v<T>) {
    return context.real(static_cast<double>(value));
  } else {
    static_assert(std::is_convertible_v<const T&, std::string_view>,
                  "pleach: a field of this type has no form as a term.");
    return context.string(value);
  }
}

template <class T>
[[nodiscard]] T from_term(const Term& term);

namespace detail {

using namespace pleach::detail;

template <class T, class... Field, std::size_t... I>
std::optional<T> product_from(const Term& term, const Pack<std::index_sequence<I...>, Field...>* /*fields*/) {
  const bool is_named_so = TupleLike<T> ? term.kind() == Term::Kind::tuple : term.name() == type_name<T>();
  if (!is_named_so) return std::nullopt;
  const std::vector<Term> children = term.children();
  if (children.size() != sizeof...(I)) return std::nullopt;
  if constexpr (!std::is_aggregate_v<T>) {
    return T(api::from_term<Bare<Field>>(children[I])...);
  } else if constexpr (!TupleLike<T> && StartsWithBase<T, true>) {
    return T{{}, api::from_term<Bare<Field>>(children[I])...};
  } else {
    return T{api::from_term<Bare<Field>>(children[I])...};
  }
}

/// Converts `term` to `T`. Returns nothing if its root does not fit `T`, and throws Error if a subterm does not fit.
template <class T>
std::optional<T> root_from(const Term& term) {
  if constexpr (std::is_same_v<T, Term>) {
    return term;
  } else if constexpr (Wrapper<T>) {
    return [&]<class... Case>(Types<Case...> /*cases*/) {
      std::optional<T> result;
      const auto take = [&](auto node) { return node && (result.emplace(pleach::make<T>(std::move(*node))), true); };
      static_cast<void>((take(detail::root_from<Case>(term)) || ...));
      return result;
    }(Cases<T>{});
  } else if constexpr (is_a<T, std::optional>) {
    const std::vector<Term> children = term.children();
    if (term.name() == "None" && children.empty()) return std::optional<T>(std::in_place);
    if (term.name() != "Some" || children.size() != 1) return std::nullopt;
    return std::optional<T>(std::in_place, api::from_term<typename T::value_type>(children[0]));
  } else if constexpr (Sequence<T> && !Labelled<T>) {
    if (term.kind() != Term::Kind::list) return std::nullopt;
    T items;
    for (const Term& element : term.children()) pleach::detail::append(items, api::from_term<Element<T>>(element));
    return items;
  } else if constexpr (Product<T>) {
    return detail::product_from<T>(term, static_cast<const FieldsOf<T>*>(nullptr));
  } else if constexpr (std::is_same_v<T, bool>) {
    const bool is_bool = (term.name() == "True" || term.name() == "False") && term.children().empty();
    return is_bool ? std::optional(term.name() == "True") : std::nullopt;
  } else if constexpr (std::is_enum_v<T>) {
    const auto number = detail::root_from<std::underlying_type_t<T>>(term);
    return number ? std::optional(static_cast<T>(*number)) : std::nullopt;
  } else if constexpr (std::is_integral_v<T>) {
    const std::optional<std::int64_t> number = term.integer();
    return number && std::cmp_equal(*number, +static_cast<T>(*number)) ? std::optional(static_cast<T>(*number))
                                                                       : std::nullopt;
  } else if constexpr (std::is_floating_point_v<T>) {
    const std::optional<double> number = term.real();
    return number ? std::optional(static_cast<T>(*number)) : std::nullopt;
  } else {
    static_assert(std::is_same_v<T, std::string>, "pleach: a field of this type cannot be made from a term.");
    return std::optional<T>(term.string());
  }
}

}  // namespace detail

/// Converts a term to `T`, and drops its annotations. Throws an Error that shows any subterm that does not fit.
template <class T>
T from_term(const Term& term) {
  std::optional<T> value = pleach::detail::deep([&] { return detail::root_from<T>(term); });
  if (value) return std::move(*value);
  constexpr std::size_t shown = 200;
  throw Error(Error::Kind::rejected, "pleach: expected a term for `" +
                                         std::string(detail::type_name<detail::Target<T>>()) + "`, found " +
                                         pleach::show(term, shown));
}

}  // namespace pleach::api
