// Names and binders: free names, renaming, alpha-equivalence, and capture-avoiding substitution.
//
// A variable is any node whose only field is a Name, and a binder is a Bind field.
#pragma once

#include <atomic>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <utility>

#include "../detail/deep_stack.hpp"
#include "../shape/compare.hpp"
#include "control.hpp"
#include "recursion.hpp"
#include "rewrite.hpp"
#include "traversals.hpp"

namespace pleach::nominal {

/// The name of a variable.
struct Name {
  std::string base;
  std::uint64_t index = 0;                                      // Non-zero in a name from `gen_name`.
  friend auto operator<=>(const Name&, const Name&) = default;  // NOLINT(modernize-use-nullptr)
};

/// A binder: `name` is bound in `term`.
template <class T>
struct Bind {
  Name name;
  T term;
};

}  // namespace pleach::nominal

template <>
struct std::hash<pleach::nominal::Name> {
  std::size_t operator()(const pleach::nominal::Name& name) const noexcept {
    return std::hash<std::string>{}(name.base) + static_cast<std::size_t>(name.index);
  }
};

template <>
struct pleach::Rewritable<pleach::nominal::Name> {
  static constexpr bool leaf = true;
  static std::string label(const nominal::Name& name) {
    return name.index == 0 ? name.base : name.base + '_' + std::to_string(name.index);
  }
};

namespace pleach::detail {

/// Maps each name to the nesting level of its innermost binder, counted from 1, or to 0 if the name is free.
class Scopes {
 public:
  void within(const nominal::Name& name, const auto& action) {
    std::size_t& level = levels_[name];
    const std::size_t outer = std::exchange(level, ++depth_);
    action();
    level = outer, --depth_;
  }

  [[nodiscard]] std::size_t level(const nominal::Name& name) const {
    const auto found = levels_.find(name);
    return found == levels_.end() ? 0 : found->second;
  }

 private:
  std::unordered_map<nominal::Name, std::size_t> levels_;
  std::size_t depth_ = 0;
};

struct FreeNames {
  std::set<nominal::Name> found;
  Scopes scopes;

  template <class T>
  void operator()([[maybe_unused]] const T& term) {
    if constexpr (std::is_same_v<T, nominal::Name>) {
      if (scopes.level(term) == 0) found.insert(term);
    } else if constexpr (is_a<T, nominal::Bind>) {
      scopes.within(term.name, [&] { (*this)(term.term); });
    } else if constexpr (Wrapper<T>) {
      deep([&] { detail::look_through(term, *this); });
    } else if constexpr (!Leaf<T>) {
      deep([&] { pleach::for_each_child(term, *this); });
    }
  }
};

struct AlphaEquivalent {
  Scopes left;
  Scopes right;

  template <class T>
  bool operator()(const T& a, const T& b) {
    if constexpr (std::is_same_v<T, nominal::Name>) {
      return left.level(a) == right.level(b) && (left.level(a) != 0 || a == b);
    } else if constexpr (is_a<T, nominal::Bind>) {
      bool alike = false;
      left.within(a.name, [&] { right.within(b.name, [&] { alike = (*this)(a.term, b.term); }); });
      return alike;
    } else if constexpr (Atom<T> || Labelled<T>) {
      return equal_terms(a, b);
    } else {
      return deep([&] { return detail::zip(a, b, *this); });
    }
  }
};

/// Applies `function` to a Bind, whether that is a field or a case of a variant, and fails on any other node.
template <class F>
struct OnBinder {
  F function;

  template <class T>
  Result<T> operator()(const T& subject) const {
    return detail::with_node<Result<T>>(subject, OnNode<T, OnBinder>{subject, *this});
  }

  template <std::size_t Case, class T, class Node>
  Result<T> at([[maybe_unused]] const T& subject, [[maybe_unused]] const Node& node) const {
    if constexpr (is_a<Node, nominal::Bind>) {
      Result<Node> result = function(node);
      if (!result.changed()) return unchanged;
      return detail::replaced(subject, detail::rewrap<Case>(subject, result.take()));
    } else {
      return failed;
    }
  }
};

}  // namespace pleach::detail

namespace pleach::nominal {

/// Returns a name with the same base as `name`, and an index that no earlier call has returned.
inline Name gen_name(const Name& name) {
  static std::atomic<std::uint64_t> last = 0;
  return {name.base, ++last};
}

/// Returns `term` with every `a` replaced by `b` and every `b` by `a`, including in binders.
template <class T>
[[nodiscard]] T swap(const Name& a, const Name& b, const T& term) {  // NOLINT(bugprone-exception-escape)
  const auto exchange = [&](const Name& name) -> std::optional<Name> {
    if (a == b || (name != a && name != b)) return std::nullopt;
    return name == a ? b : a;
  };
  Result<T> result = pleach::everywhere(pleach::rule(exchange))(term);
  return detail::new_or_old(result, term);
}

/// Returns the names that are free in `term`.
template <class T>
[[nodiscard]] std::set<Name> fv(const T& term) {
  detail::FreeNames names;
  names(term);
  return std::move(names.found);
}

/// Whether `name` is not free in `term`.
template <class T>
[[nodiscard]] bool fresh(const Name& name, const T& term) {
  return !nominal::fv(term).contains(name);
}

/// Whether two terms are equal up to the renaming of bound names.
template <class T>
[[nodiscard]] bool alphaequiv(const T& a, const T& b) {
  return detail::AlphaEquivalent{}(a, b);
}

/// Returns a pointer to the name of `term` if it is a variable, and otherwise null.
template <class T>
[[nodiscard]] const Name* has_var(const T& term) {
  return detail::with_node<const Name*>(term, []<class Node>(auto /*case*/, [[maybe_unused]] const Node& node) {
    if constexpr (detail::Wrapper<Node>) {
      return nominal::has_var(node);
    } else if constexpr (std::is_same_v<Node, Name> && detail::Wrapper<T>) {
      return &node;
    } else if constexpr (requires { requires std::is_same_v<detail::FieldsOf<Node>, detail::PackOf<const Name&>>; }) {
      return &detail::slot<0>(detail::fields_of(node));
    } else {
      return nullptr;
    }
  });
}

/// Returns an alpha-equivalent copy of `bind` whose name is newly generated.
template <class T>
[[nodiscard]] Bind<T> binding(const Bind<T>& bind) {
  const Name name = gen_name(bind.name);
  return {name, nominal::swap(name, bind.name, bind.term)};
}

/// Returns `term` with each free occurrence of the variable `name` replaced by `value`. A binder is renamed only if it
/// would capture a free name of `value`.
template <class V, class T>
[[nodiscard]] T subst(const Name& name, const V& value, const T& term) {
  std::optional<std::set<Name>> free;  // Computed lazily, since many substitutions reach no binder.
  const auto variable = [&]<class U>(const U& subject) -> Result<U> {
    if constexpr (detail::may_become<U, V>()) {
      if (const Name* held = nominal::has_var(subject); held != nullptr && *held == name) {
        return pleach::make<U>(duplicate(value));
      }
    }
    return failed;
  };
  const auto substitute = pleach::rec([&](auto self) {
    const auto binder = [&, self]<class Body>(const Bind<Body>& bind) -> Result<Bind<Body>> {
      if (bind.name == name) return unchanged;
      if (!free) free = nominal::fv(value);
      if (!free->contains(bind.name)) return pleach::all(self)(bind);
      const Result<Bind<Body>> renamed = nominal::binding(bind);
      return pleach::all(self)(renamed.value());  // If nothing is substituted, the original binder is kept.
    };
    return pleach::rule(variable) | detail::OnBinder<decltype(binder)>{binder} | pleach::all(self);
  });
  return pleach::rewrite(substitute, term);
}

}  // namespace pleach::nominal
