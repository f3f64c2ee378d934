// Hashes of whole terms, for keys that may differ anywhere: s(s(s(...))), or long lists with one prefix.
//
// A node has no room for its hash, so the hasher caches the hashes of some nodes: enough that hashing any term again
// takes only a few dozen steps. Hashing each subterm of a term in turn is then linear, however deep or shared the term
// is. A cached node is kept alive, so that its address cannot be reused for another term, and is released some time
// after its other owners are gone.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <vector>

#include "term/term.hpp"

namespace pleach::internal {

/// A hasher must not outlive its heap or its symbol table.
class Hasher {
 public:
  Hasher(Heap& heap, const SymbolTable& symbols) : heap_(heap), symbols_(symbols) {}

  /// Equal terms have equal hashes, even in different programs.
  [[nodiscard]] std::uint64_t hash(Word term);

 private:
  struct Digest {
    std::uint64_t hash;
    std::size_t steps;  // The work needed to compute this hash again, given what is cached.
  };
  struct Frame {
    Word node;
    std::size_t next;  // The argument to visit.
    Digest digest;
  };
  struct Pin {
    Term node;
    std::size_t steps;
  };

  /// Starts to hash `term`. Returns its digest at once if it is a leaf or its hash is cached. Otherwise pushes it on
  /// `frames_` and returns nothing.
  [[nodiscard]] std::optional<Digest> enter(Word term);
  [[nodiscard]] Digest remember_if_costly(Word node, Digest digest);
  [[nodiscard]] std::uint64_t symbol_hash(SymbolId id);
  /// Removes from the cache the nodes that only the cache keeps alive.
  void release_dead_nodes();

  Heap& heap_;
  const SymbolTable& symbols_;
  std::vector<std::uint64_t> symbol_hashes_;
  std::vector<Frame> frames_;
  boost::unordered_flat_map<Word, std::uint64_t> known_;
  std::vector<Pin> pins_;  // The keys of `known_`, each after its subterms.
  std::size_t pinned_steps_ = 0;
  std::size_t steps_at_last_release_ = 0;
};

}  // namespace pleach::internal
