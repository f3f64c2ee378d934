// Terms seen as the values of Stratego: numbers, strings, lists, tuples and applications.
//
// These functions ignore decoration. A list is a chain of Cons nodes that ends in Nil; no code may make a Cons whose
// tail is not a list. A tuple is an application whose name is empty.
#pragma once

#include <initializer_list>
#include <optional>

#include "term/term.hpp"

namespace pleach::internal {

constexpr Word empty_list = detail::constant(builtin::nil);

[[nodiscard]] inline std::optional<std::int64_t> as_integer(Word term) {
  term = unboxed(term);
  if (is_small_integer(term)) return static_cast<std::int64_t>(term) >> detail::kind_bits;
  return detail::has_symbol(term, builtin::integer) ? std::optional(integer_value(term)) : std::nullopt;
}

[[nodiscard]] inline std::optional<double> as_real(Word term) {
  return detail::has_symbol(unboxed(term), builtin::real) ? std::optional(real_value(unboxed(term))) : std::nullopt;
}

[[nodiscard, gnu::always_inline]] inline std::optional<std::string_view> as_string(Word term) {
  return detail::has_symbol(unboxed(term), builtin::string) ? std::optional(bytes_of(unboxed(term))) : std::nullopt;
}

[[nodiscard]] inline bool is_cons(Word term) { return detail::has_symbol(term, builtin::cons); }
[[nodiscard]] inline bool is_list(Word term) { return is_cons(term) || unboxed(term) == empty_list; }

struct Application {
  SymbolId symbol;
  std::span<const Word> arguments;
};

/// Returns the symbol and arguments of a constant, a constructor application or a tuple. Returns nothing for a list, a
/// number or a string.
[[nodiscard]] inline std::optional<Application> as_application(Word term) {
  term = unboxed(term);
  if (is_small_integer(term)) return std::nullopt;
  const Application found = detail::is_node(term)
                                ? Application{detail::symbol_of(term), arguments_of(detail::node_of(term))}
                                : Application{static_cast<SymbolId>(term >> detail::kind_bits), {}};
  return found.symbol < builtin::count ? std::nullopt : std::optional(found);
}

/// The elements of a list, for a range-based `for`. Any other term has none.
class Elements {
 public:
  explicit Elements(Word list) : rest_(list) {}

  [[nodiscard]] Elements begin() const { return *this; }
  [[nodiscard]] static std::default_sentinel_t end() { return {}; }
  [[nodiscard]] Word operator*() const { return detail::field(rest_, 0); }
  void operator++() { rest_ = detail::field(rest_, 1); }
  bool operator==(std::default_sentinel_t /*unused*/) const { return !is_cons(rest_); }

 private:
  Word rest_;
};

/// Builds a list from front to back.
class ListBuilder {
 public:
  explicit ListBuilder(Heap& heap) : heap_(heap) {}
  ListBuilder(const ListBuilder&) = delete;
  ListBuilder& operator=(const ListBuilder&) = delete;
  ~ListBuilder() { detail::drop(heap_.cells(), list_); }

  /// Appends `element`, and takes over the caller's reference to it.
  void add(Word element) {
    detail::Node* cell = heap_.make_node(builtin::cons, 2);
    detail::slots_of(cell)[0] = element;
    detail::slots_of(cell)[1] = empty_list;
    *std::exchange(end_, detail::slots_of(cell) + 1) = detail::word_of(cell);
  }

  /// Returns a reference to the list of the added elements followed by those of the list `tail`, whose reference it
  /// takes over.
  [[nodiscard]] Word finish(Word tail = empty_list) {
    *std::exchange(end_, &list_) = tail;
    return std::exchange(list_, empty_list);
  }

 private:
  Heap& heap_;
  Word list_ = empty_list;
  Word* end_ = &list_;
};

}  // namespace pleach::internal
