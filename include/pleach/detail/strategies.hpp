// What generated code needs for Stratego, beyond the prelude: failure and traversals, and from primitives.hpp the
// calls of primitives.
//
// A strategy fails by returning no_term.
#pragma once

#include "closures.hpp"
#include "primitives.hpp"

namespace pleach::detail {

// Every Stratego program numbers these symbols alike; src/stratego/resolve/definitions.cpp names them.
constexpr Half last_tree_holder_symbol = 8;  // Symbols after cons_symbol up to this: immutable maps, sets, relations.
constexpr Half last_opaque_symbol = 10;      // The two symbols after those: hash tables and indexed sets.
constexpr Half tree_node_symbol = 11;
constexpr Half empty_tree_symbol = 12;

constexpr bool may_be_opaque(Word symbol) { return symbol > cons_symbol && symbol <= last_opaque_symbol; }

/// Whether a node is one of the library's collections. Generic traversals treat those as leaves, since they would
/// corrupt them. The node's argument distinguishes a collection from a program's own constructor of the same name.
inline bool is_opaque(Word node) {
  if (!may_be_opaque(symbol_of(node))) return false;
  const Word inside = leaf_in(field(node, 0));
  if (symbol_of(node) > last_tree_holder_symbol) return has_symbol(inside, wide_integer_symbol);
  return has_symbol(inside, tree_node_symbol) || inside == constant(empty_tree_symbol);
}

/// Whether a matched node's cell may be reused: nothing else refers to it, and it has no decoration.
inline bool is_unshared_and_plain(Word term) { return is_unshared(term) && (node_of(term)->tag & decorated_flag) == 0; }

// Failure.

/// Records that the latest failure propagates out of a strategy at `site`.
[[gnu::noinline]] inline void trace(Machine& m, Half site) {
  constexpr Word half = Trace::capacity / 2;
  const Word depth = m.trace.depth++;
  m.trace.sites[depth < half ? depth : half + depth % half] = site;
}

/// Starts the trace of a new failure, which happens at `site` on `term`. The trace of an abort is never replaced.
[[gnu::noinline]] inline void trace(Machine& m, Half site, Word term) {
  if (m.is_aborting && m.trace.depth > 0) return trace(m, site);
  const Word previous = m.trace.term;
  m.trace.term = retain(term);
  m.trace.sites[0] = site;
  m.trace.depth = 1;
  drop(m, previous);
}

// Congruences and traversals. They keep decorations, and return the same term if no child changes.

/// Returns `term` with these arguments, changed in place if it is unshared. Consumes the term and the arguments.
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

/// An iterator over the arguments of a node or the elements of a list, which can replace them. An unshared node is
/// changed in place. A shared one is copied at the first change, together with the shared list cells before it.
struct Walk {
  Word whole;
  Word* link;  // Points to the first shared node on the way to `node`, or else to `node`.
  Word node;
  Word* slot;
  Word* end;
  bool is_unique;  // `node` and all nodes on the way to it are unshared, so it may be changed in place.
  bool has_succeeded;

  /// Starts at the first child of `term`, and consumes the term. A Walk points into itself, so it must not be moved
  /// afterwards.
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

  /// Returns an owned reference to the current child. If `is_unique`, the child is moved out of its parent and not
  /// retained, so that it may be changed in place too.
  [[gnu::always_inline]] Word take() const {
    const Word child = *slot;
    if (!is_unique) return retain(child);
    *slot = pending;
    return child;
  }

  /// Replaces the current child. Consumes the new one.
  [[gnu::always_inline]] void put(Machine& m, Word child) {
    if (!is_unique && child == *slot) {
      if (is_node(child)) unshare(child);
      return;
    }
    if (!is_unique) copy_path(m);
    drop(m, *slot);
    *slot = child;
  }

  [[gnu::always_inline]] void advance() {
    if (++slot != end || symbol_of(node) != cons_symbol || !has_symbol(*slot, cons_symbol)) return;
    if (is_unique) link = slot;
    enter(*slot);
  }

  /// Drops the term that was being traversed, because the traversal has failed. Returns no_term.
  Word abandon(Machine& m) const {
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
    is_unique = *link == term && is_unshared(term);
    // A large tree is mostly out of the cache. Fetch the later children, or the tail, while the first is visited.
    for (const Word* later = slot + 1; later < slot + slot_count(node_of(term)) - decoration; ++later) {
      __builtin_prefetch(node_of(*later));
    }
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
    is_unique = true;
  }
};

/// Applies `visit` to each child. Consumes the term, and `visit` consumes each child.
template <typename Visit>
[[gnu::always_inline]] inline Word all(Machine& m, Word term, const Visit& visit) {
  Walk walk;
  for (walk.start(term); walk.has_child(); walk.advance()) {
    const Word child = visit(walk.take());
    if (child == no_term) return walk.abandon(m);
    walk.put(m, child);
  }
  return walk.whole;
}

/// Replaces each child of `term` on which `visit` succeeds, or with `only_one` the first. Returns no_term if there is
/// none. This function borrows the term, and `visit` borrows each child.
template <bool only_one, typename Visit>
[[gnu::always_inline]] inline Word where_possible(Machine& m, Word term, const Visit& visit) {
  Walk walk;
  for (walk.start(retain(term)); walk.has_child(); walk.advance()) {
    const Word child = visit(*walk.slot);
    if (child == no_term && m.is_aborting) return walk.abandon(m);
    if (child == no_term) continue;
    walk.put(m, child);
    walk.has_succeeded = true;
    if (only_one) break;
  }
  return walk.has_succeeded ? walk.whole : walk.abandon(m);
}

template <typename Visit>
[[gnu::always_inline]] inline Word one(Machine& m, Word term, const Visit& visit) {
  return where_possible<true>(m, term, visit);
}

template <typename Visit>
[[gnu::always_inline]] inline Word some(Machine& m, Word term, const Visit& visit) {
  return where_possible<false>(m, term, visit);
}

}  // namespace pleach::detail
