// Collects the occurrences of a grammar's names, and merges the things that must be renamed together.
#pragma once

#include <map>
#include <tuple>

#include "ag/grammar.hpp"
#include "ag/host_code.hpp"
#include "support/name_index.hpp"

namespace pleach::internal::ag {

/// One thing that has a name.
struct Entity {
  enum class Kind : std::uint8_t { file, set, nonterminal, constructor, attribute, field, local, label };
  Kind kind;
  Index owner;  // The nonterminal of a constructor or an attribute; the production of a field, a local or a label.
  std::string text;
};

class NameTable {
 public:
  /// Entities that occur at the same place are merged.
  void use(const Entity& entity, const Span& span);
  void define(const Entity& entity, const Span& span, const Span& definition);

  /// Gives `entity` what an editor shows of it, unless it has that already.
  void describe(const Entity& entity, std::string declaration, std::string documentation);

  void merge(const Entity& one, const Entity& other);

  /// Forbids renaming `entity`, and all that is merged with it.
  void fix(const Entity& entity, std::string_view why);

  /// Forbids renaming the names before `anchor` for which a name of another length could move it too far.
  void fix_before(const LayoutAnchor& anchor);

  /// `why_fixed` is asked about each entity, and returns an empty text for one that may be renamed. `scope_of` returns
  /// the places where an entity may be used, besides those where it is; or none if that is everywhere.
  [[nodiscard]] NameIndex finish(const std::function<std::string_view(const Entity&)>& why_fixed,
                                 const std::function<std::vector<Span>(const Entity&)>& scope_of) &&;

 private:
  struct Entry {
    Entity entity;
    Index parent;  // Towards the entry that stands for all that are merged with this one.
    std::string declaration = {};
    std::string documentation = {};
    std::string_view why_fixed = {};
  };

  struct Place {
    Index entry;
    Span span;
    Span definition;
  };

  Index entry_of(const Entity& entity);
  Index root_of(Index entry);
  void unite(Index one, Index other);

  std::vector<Entry> entries_;
  std::map<std::tuple<Entity::Kind, Index, std::string>, Index> by_entity_;
  std::vector<Place> places_;
  std::map<std::tuple<const SourceFile*, std::uint32_t, std::uint32_t>, Index> by_span_;
};

}  // namespace pleach::internal::ag
