// Shares the nodes of equal short strings.
//
// Most strings in a tree are a few names and operators, repeated many times. When each has one node, the tree takes
// less memory, a traversal finds those nodes in the processor's cache, and equal strings are mostly the same word.
//
// The cache has a fixed size, and a new string replaces the one in its place. So equal strings may still have different
// nodes, and nothing may rely on the sharing.
#pragma once

#include <vector>

#include "term/term.hpp"

namespace pleach::internal {

/// It holds a reference to each cached string, so it must not outlive its heap.
class StringCache {
 public:
  explicit StringCache(Heap& heap) : heap_(heap) {}
  StringCache(const StringCache&) = delete;
  StringCache& operator=(const StringCache&) = delete;
  ~StringCache();

  /// Like make_string(): returns a reference to a string with these bytes.
  [[nodiscard]] Word make(std::string_view bytes);

 private:
  Heap& heap_;
  std::vector<Word> strings_;  // Empty until enough strings have been made to pay for filling it.
  std::size_t uncached_ = 0;   // How many short strings were made while `strings_` was empty.
};

}  // namespace pleach::internal
