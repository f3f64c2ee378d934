// The variables of a file that the rules have asked to rename. A rename is accepted only if every name in the file
// would still resolve as it does now, given the renames before it.
#pragma once

#include <set>

#include "codemod/names/scopes.hpp"

namespace pleach::internal::codemod {

/// Whether `name` can be the name of a variable: it is spelled like one, and is no keyword.
[[nodiscard]] bool is_valid_name(std::string_view name, const Language& language);

/// Gives out names that a file does not use.
class FreshNames {
 public:
  explicit FreshNames(const Tree& tree) : tree_(tree) {}

  /// Returns the first of `base`, `base2`, `base3`... that is no keyword, no identifier in the file, and not yet given
  /// out.
  [[nodiscard]] std::string next(std::string_view base);

 private:
  const Tree& tree_;
  std::optional<std::set<std::string_view>> identifiers_;
  std::set<std::string> given_;
  std::map<std::string, std::size_t, std::less<>> last_number_;
};

class Renames {
 public:
  explicit Renames(const LazyScopes& scopes) : scopes_(scopes) {}

  /// Records the rename and returns true, or returns false if it is not safe.
  [[nodiscard]] bool add(VariableId id, std::string_view name);
  /// Takes back the latest renames, which no others depend on.
  void remove(VariableId id);
  void clear();

  [[nodiscard]] const std::map<VariableId, std::string>& all() const { return new_names_.of_variable; }
  [[nodiscard]] std::string_view name_of(VariableId id) const;

  /// The new text for the place of one occurrence.
  struct Change {
    const Occurrence* occurrence;
    std::string text;
  };

  /// Returns a change for each occurrence of a renamed variable, in source order.
  [[nodiscard]] std::vector<Change> changes() const;

 private:
  void record(VariableId id, std::string_view name);
  [[nodiscard]] bool can_respell(VariableId id, std::string_view name) const;
  [[nodiscard]] bool clashes(VariableId id, std::string_view name) const;
  [[nodiscard]] bool hides_illegally(VariableId inner, std::string_view name) const;
  [[nodiscard]] bool still_resolves(const Occurrence& occurrence, std::string_view name) const;
  [[nodiscard]] bool disturbs_others(VariableId id, std::string_view name);

  const LazyScopes& scopes_;
  NewNames new_names_;
  /// The occurrences of each name, in source order. Those of renamed variables are also listed under their new names.
  std::optional<std::map<std::string, std::multimap<Offset, const Occurrence*>, std::less<>>> by_name_;
};

}  // namespace pleach::internal::codemod
