// Finds the nodes of a file on which a lint rule could succeed, without making terms of the others.
#pragma once

#include <map>

#include "codemod/rules/rules.hpp"

namespace pleach::internal::codemod {

class CandidateFinder {
 public:
  explicit CandidateFinder(const LazyScopes& scopes) : scopes_(scopes), tree_(scopes.tree()) {}

  /// Returns, in preorder, the nodes that have one of the rule's kinds and hold all its words.
  [[nodiscard]] std::vector<NodeId> nodes_for(const Rules::Lint& rule);

 private:
  using Offsets = std::vector<Offset>;

  [[nodiscard]] const Offsets& offsets_of(const RequiredText& word);
  void add_offsets(const RequiredText& word, Offsets& offsets) const;

  const LazyScopes& scopes_;
  const Tree& tree_;
  std::map<RequiredText, Offsets> offsets_;
};

}  // namespace pleach::internal::codemod
