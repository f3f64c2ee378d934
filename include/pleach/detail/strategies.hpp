// What generated code needs for Stratego, beyond the prelude: failure, slots, closures and traversals.
//
// A strategy fails by returning no_term. Slots and closures live in the frame of the strategy that makes them.
// Their addresses are passed with the lowest bit set, so reference counting takes them for immediates.
#pragma once

#include "prelude.hpp"

// For a function that is not worth optimising.
#define PLEACH_OUTSIDE_LOOPS [[gnu::optimize("O0")]]

namespace pleach::detail {

constexpr Half string_symbol = 0;
constexpr Half wide_integer_symbol = 2;
constexpr Half nil_symbol = 4;
constexpr Half cons_symbol = 5;

// Every Stratego program numbers these symbols alike; src/stratego/resolve/definitions.cpp names them.
constexpr Half last_tree_holder_symbol = 8;  // After cons_symbol: immutable maps, sets and relations.
constexpr Half last_opaque_symbol = 10;      // Then hash tables and indexed sets.
constexpr Half tree_node_symbol = 11;
constexpr Half empty_tree_symbol = 12;

/// A term without the box that a leaf needs for its decoration.
inline Word leaf_in(Word term) { return has_symbol(term, box_symbol) ? field(term, 0) : term; }

constexpr bool may_be_opaque(Word symbol) { return symbol > cons_symbol && symbol <= last_opaque_symbol; }

/// Whether a node is one of the library's collections, which a generic traversal would break, and so takes for a leaf.
/// Its argument tells it from a program's own constructor of that name.
inline bool is_opaque(Word node) {
  if (!may_be_opaque(symbol_of(node))) return false;
  const Word inside = leaf_in(field(node, 0));
  if (symbol_of(node) > last_tree_holder_symbol) return has_symbol(inside, wide_integer_symbol);
  return has_symbol(inside, tree_node_symbol) || inside == constant(empty_tree_symbol);
}

/// Whether a matched node may be taken apart: nothing else holds it, and it has no slots but its arguments.
inline bool is_unshared_and_plain(Word term) { return is_unshared(term) && (node_of(term)->tag & decorated_flag) == 0; }

// Failure.

/// Notes that the latest failure leaves a strategy at `site`.
[[gnu::noinline]] inline void trace(Machine& m, Half site) {
  constexpr Word half = Trace::capacity / 2;
  const Word depth = m.trace.depth++;
  m.trace.sites[depth < half ? depth : half + depth % half] = site;
}

/// Likewise, for a failure that begins there, on `term`.
[[gnu::noinline]] inline void trace(Machine& m, Half site, Word term) {
  if (m.is_aborting && m.trace.depth > 0) return trace(m, site);
  const Word previous = m.trace.term;
  m.trace.term = keep(term);
  m.trace.sites[0] = site;
  m.trace.depth = 1;
  drop(m, previous);
}

// Slots and closures.

inline Word address_of(const Word* place) { return reinterpret_cast<Word>(place) | 1; }
inline Word* place_at(Word address) { return reinterpret_cast<Word*>(address - 1); }

/// Makes `place` an empty slot.
inline Word open_slot(Word& place) {
  place = no_term;
  return address_of(&place);
}

inline void close_slot(Machine& m, Word slot) {
  if (*place_at(slot) != no_term) drop(m, *place_at(slot));
}

/// A reference to the term in a slot or, if it is empty, to `otherwise`.
inline Word load(Word slot, Word otherwise = no_term) {
  const Word term = *place_at(slot) != no_term ? *place_at(slot) : otherwise;
  return term == no_term ? no_term : keep(term);
}

/// Consumes the term.
inline void store(Machine& m, Word slot, Word term) {
  close_slot(m, slot);
  *place_at(slot) = term;
}

/// A closure is its code, then what it has captured.
template <typename... Words>
Word code_of(Word (*function)(Machine&, Words...)) {
  return reinterpret_cast<Word>(function);
}

inline Word captured(Word closure, Word index) { return place_at(closure)[1 + index]; }

/// Borrows the arguments.
template <typename... Words>
[[gnu::always_inline]] inline Word invoke(Machine& m, Word closure, Words... arguments) {
  return reinterpret_cast<Word (*)(Machine&, Word, Words...)>(*place_at(closure))(m, closure, arguments...);
}

// Congruences and traversals. They keep decorations, and return the same term if no child changes.

/// `term` with these arguments. Consumes both.
inline Word update_from(Machine& m, Word term, const Word* arguments, Word count) {
  Word same = 0;
  while (same < count && arguments[same] == field(term, same)) ++same;
  if (same < count && !is_unshared(term)) term = m.unshared_copy(m, term);
  for (Word i = 0; i < count; ++i) {
    drop(m, field(term, i));
    *slot_at(term, i) = arguments[i];
  }
  return term;
}

template <typename... Words>
Word update(Machine& m, Word term, Words... arguments) {
  const Word values[] = {arguments...};
  return update_from(m, term, values, sizeof...(arguments));
}

/// Goes through the arguments of a node or the elements of a list. A node that nothing else holds is changed in
/// place. A shared one is copied at the first change, with the shared list cells before it.
struct Walk {
  Word whole;
  Word* link;  // Holds the first node on the way to `node` that is shared, or else `node`.
  Word node;
  Word* slot;
  Word* end;
  bool is_ours;
  bool has_succeeded;

  /// Consumes the term. The walk must not move from here on.
  [[gnu::always_inline]] void start(Word term) {
    whole = term;
    link = &whole;
    has_succeeded = false;
    slot = end = nullptr;
    if (!is_node(term)) return;
    const Half symbol = symbol_of(term);
    if (symbol > last_opaque_symbol || symbol == cons_symbol || (symbol > cons_symbol && has_children(term)))
      enter(term);
  }

  [[nodiscard]] bool has_child() const { return slot != end; }

  /// A reference to the child. In a node that is ours it is the node's own, so the child may be unshared too.
  [[gnu::always_inline]] Word take() const {
    const Word child = *slot;
    if (!is_ours) return keep(child);
    *slot = pending;
    return child;
  }

  /// Consumes the child's new value.
  [[gnu::always_inline]] void put(Machine& m, Word child) {
    if (!is_ours && child == *slot) {
      if (is_node(child)) unshare(child);
      return;
    }
    if (!is_ours) copy_path(m);
    drop(m, *slot);
    *slot = child;
  }

  [[gnu::always_inline]] void advance() {
    if (++slot != end || symbol_of(node) != cons_symbol || !has_symbol(*slot, cons_symbol)) return;
    if (is_ours) link = slot;
    enter(*slot);
  }

  /// Ends a walk that failed.
  Word give_up(Machine& m) const {
    drop(m, whole);
    return no_term;
  }

 private:
  [[gnu::noinline, gnu::cold]] static bool has_children(Word term) { return !is_opaque(term); }

  [[gnu::always_inline]] void enter(Word term) {
    const Half decoration = (node_of(term)->tag & decorated_flag) != 0 ? 2 : 0;
    node = term;
    slot = slot_at(term, 0);
    end = slot + (symbol_of(term) == cons_symbol ? 1 : slot_count(node_of(term)) - decoration);
    is_ours = *link == term && is_unshared(term);
  }

  [[gnu::noinline]] void copy_path(Machine& m) {
    const auto index = slot - slot_at(node, 0);
    const auto size = end - slot_at(node, 0);
    for (;; link = slot_at(*link, 1)) {
      const bool is_last = *link == node;
      *link = m.unshared_copy(m, *link);
      if (is_last) break;
    }
    node = *link;
    slot = slot_at(node, 0) + index;
    end = slot_at(node, 0) + size;
    is_ours = true;
  }
};

/// Consumes the term, as `visit` does each child.
template <typename Visit>
[[gnu::always_inline]] inline Word all(Machine& m, Word term, const Visit& visit) {
  Walk walk;
  for (walk.start(term); walk.has_child(); walk.advance()) {
    const Word child = visit(walk.take());
    if (child == no_term) return walk.give_up(m);
    walk.put(m, child);
  }
  return walk.whole;
}

/// Borrows the term, as `visit` does each child.
template <bool only_one, typename Visit>
[[gnu::always_inline]] inline Word where_possible(Machine& m, Word term, const Visit& visit) {
  Walk walk;
  for (walk.start(keep(term)); walk.has_child(); walk.advance()) {
    const Word child = visit(*walk.slot);
    if (child == no_term && m.is_aborting) return walk.give_up(m);
    if (child == no_term) continue;
    walk.put(m, child);
    walk.has_succeeded = true;
    if (only_one) break;
  }
  return walk.has_succeeded ? walk.whole : walk.give_up(m);
}

template <typename Visit>
[[gnu::always_inline]] inline Word one(Machine& m, Word term, const Visit& visit) {
  return where_possible<true>(m, term, visit);
}

template <typename Visit>
[[gnu::always_inline]] inline Word some(Machine& m, Word term, const Visit& visit) {
  return where_possible<false>(m, term, visit);
}

// Primitives, and the common cases of the commonest. They borrow their arguments.

template <typename... Words>
[[gnu::always_inline]] inline Word primitive(Machine& m, Half index, Words... arguments) {
  const Word values[] = {arguments..., no_term};
  return m.run_primitive(m, index, values);
}

constexpr bool are_small_integers(Word left, Word right) {
  return (left & kind_mask) == integer_kind && (right & kind_mask) == integer_kind;
}

constexpr __INT64_TYPE__ as_signed(Word word) { return static_cast<__INT64_TYPE__>(word); }

inline Word inline_add(Machine& m, Half index, Word left, Word right) {
  __INT64_TYPE__ sum = 0;
  if (are_small_integers(left, right) &&
      !__builtin_add_overflow(as_signed(left), as_signed(right - integer_kind), &sum)) [[likely]] {
    return static_cast<Word>(sum);
  }
  return primitive(m, index, left, right);
}

inline Word inline_subtract(Machine& m, Half index, Word left, Word right) {
  __INT64_TYPE__ rest = 0;
  if (are_small_integers(left, right) &&
      !__builtin_sub_overflow(as_signed(left), as_signed(right - integer_kind), &rest)) [[likely]] {
    return static_cast<Word>(rest);
  }
  return primitive(m, index, left, right);
}

inline Word inline_multiply(Machine& m, Half index, Word left, Word right) {
  __INT64_TYPE__ product = 0;
  if (are_small_integers(left, right) &&
      !__builtin_mul_overflow(as_signed(left) >> kind_bits, as_signed(right - integer_kind), &product)) [[likely]] {
    return static_cast<Word>(product) | integer_kind;
  }
  return primitive(m, index, left, right);
}

inline Word inline_greater(Machine& m, Half index, Word left, Word right) {
  if (are_small_integers(left, right)) [[likely]] {
    return as_signed(left) > as_signed(right) ? left : no_term;
  }
  return primitive(m, index, left, right);
}

inline Word inline_is_integer(Machine& /*m*/, Half /*index*/, Word term) {
  const Word leaf = leaf_in(term);
  return (leaf & kind_mask) == integer_kind || has_symbol(leaf, wide_integer_symbol) ? keep(term) : no_term;
}

inline Word inline_is_string(Machine& /*m*/, Half /*index*/, Word term) {
  return has_symbol(leaf_in(term), string_symbol) ? keep(term) : no_term;
}

inline Word inline_is_list(Machine& /*m*/, Half /*index*/, Word term) {
  return has_symbol(term, cons_symbol) || leaf_in(term) == constant(nil_symbol) ? keep(term) : no_term;
}

/// `literal` is a string, a real or a wide integer.
inline Word inline_is_literal(Machine& m, Half index, Word term, Word literal) {
  const Word leaf = leaf_in(term);
  if (!has_symbol(leaf, symbol_of(literal))) return no_term;
  return irregular_size(node_of(leaf)) == irregular_size(node_of(literal)) ? primitive(m, index, leaf, literal)
                                                                           : no_term;
}

}  // namespace pleach::detail
