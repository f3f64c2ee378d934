// What the top-level names of a program stand for.
//
// The library sees all of itself and nothing of the program. The program sees itself, and the public part of the
// library modules that it imports. A name that starts with `@` is looked up as the library would.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <deque>
#include <optional>
#include <set>

#include "runtime/signature.hpp"
#include "stratego/core/core.hpp"
#include "stratego/modules.hpp"

namespace pleach::internal::stratego::resolve {

using syntax::Kind;
using syntax::Node;

struct Arity {
  std::size_t strategies = 0;
  std::size_t terms = 0;

  bool operator==(const Arity&) const = default;

  /// Of a definition or a call.
  [[nodiscard]] static Arity of(const Node& node);

  /// "1 strategy and 2 terms".
  [[nodiscard]] std::string in_words() const;
};

/// The definitions of one name and arity, which are alternatives.
struct Group {
  std::string_view name;
  Arity arity;
  const LibraryModule* home = nullptr;  // Null for the program's own.
  bool is_visible = true;
  bool is_internal = false;
  std::vector<const Node*> clauses = {};
  std::vector<const Node*> modifiers = {};  // Those that extend or override the others.
  std::optional<core::DefinitionId> id = {};
};

class Globals {
 public:
  /// Takes in the constructors and overlays. The modules must outlive this.
  Globals(const Modules& modules, Diagnostics& diagnostics);

  /// Takes in the strategies, with those that dynamic rules have given rise to.
  void add_definitions(const std::vector<Node>& generated);

  [[nodiscard]] bool is_generated(const Node& definition) const { return generated_.contains(&definition); }

  /// At any arity.
  [[nodiscard]] std::vector<Group*> strategies(std::string_view name, bool from_library) const;
  [[nodiscard]] std::deque<Group>& groups() { return groups_; }

  [[nodiscard]] bool has_constructor(std::string_view name, std::size_t arity, bool from_library) const;
  [[nodiscard]] const syntax::Overlay* overlay(std::string_view name, std::size_t arity, bool from_library) const;
  [[nodiscard]] bool is_term_name(std::string_view name, std::size_t arity, bool from_library) const {
    return has_constructor(name, arity, from_library) || overlay(name, arity, from_library) != nullptr;
  }

  /// At which the name is a constructor or an overlay.
  [[nodiscard]] std::set<std::size_t> term_arities(std::string_view name, bool from_library) const;

  /// The constructors and injections of a sort.
  [[nodiscard]] std::vector<const syntax::Constructor*> constructors_of(std::string_view sort) const;

  /// Of the program and of the library modules that it imports.
  [[nodiscard]] Signature signature() const;

  // What to say of a name that was not found. `locals` are further names to suggest.
  [[nodiscard]] Diagnostic unknown_strategy(const Node& use, Arity arity, std::vector<std::string_view> locals) const;
  [[nodiscard]] Diagnostic unknown_constructor(const Node& use, std::size_t arity) const;

 private:
  template <typename Value>
  using ByName = boost::unordered_flat_map<std::string_view, std::vector<Value>, std::hash<std::string_view>>;

  struct Declared {
    const syntax::Constructor* constructor;
    const LibraryModule* home;

    [[nodiscard]] bool is_visible(bool from_library = false) const {
      if (from_library) return home != nullptr;
      return home == nullptr || (home->is_imported && !constructor->is_internal);
    }
  };

  [[nodiscard]] std::vector<const syntax::Constructor*> visible_constructors() const;
  void add_overlays();
  Group& group_for(const Node& definition, const LibraryModule* home);
  [[nodiscard]] Group* find_group(const Node& definition, bool in_library) const;
  void add_own(const Node& definition);
  void add_modifier(const Node& definition);
  [[nodiscard]] std::optional<Diagnostic> wrong_constructor_arity(const Node& use, std::size_t arity) const;
  [[nodiscard]] std::vector<std::string_view> term_names() const;

  const Modules& modules_;
  Diagnostics& diagnostics_;
  std::deque<Group> groups_;
  ByName<Group*> strategies_;
  ByName<Declared> constructors_;
  ByName<const syntax::Overlay*> overlays_;
  ByName<const Node*> externals_;
  std::set<const Node*> generated_;
};

}  // namespace pleach::internal::stratego::resolve
