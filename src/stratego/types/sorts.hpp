// The sorts and constructors that a program declares, and the types that its declarations are written in.
//
// A sort is *open* if pleach cannot know all its terms: it has no constructor, or its constructors are those of lists.
// An open sort fits everything, as `?` does.
#pragma once

#include <map>
#include <set>

#include "stratego/modules.hpp"
#include "stratego/types/type.hpp"

namespace pleach::internal::stratego::types {

using syntax::Kind;
using syntax::Node;

/// A constructor, an overlay with a type, or an injection, which has no name and one argument.
struct Constructor {
  std::string_view name;
  Span span;
  TypeList arguments;
  TypeRef result;
  TypeList variables;
  bool is_own;  // False for the library's.
};

/// The type of a strategy.
struct Scheme {
  enum class Form : std::uint8_t {
    plain,
    dynamic,     // `?`: a strategy of any type and arity.
    preserving,  // `TP`: it can be applied to any term, and returns one of the same type.
  };

  Form form = Form::dynamic;
  std::vector<Scheme> strategies = {};
  TypeList terms = {};
  TypeRef input = nullptr;
  TypeRef result = nullptr;
  TypeList variables = {};  // Those that each call chooses anew. Empty for a parameter.
  Span span = {};

  bool operator==(const Scheme& other) const {
    return form == other.form && strategies == other.strategies && terms == other.terms && input == other.input &&
           result == other.result;
  }
};

/// Returns `f(a -> b | int) :: A -> B`, for a strategy called `name`.
[[nodiscard]] std::string text_of(std::string_view name, const Scheme& scheme);

class Sorts {
 public:
  struct Members {
    std::vector<const Constructor*> constructors = {};
    std::vector<const Constructor*> injections = {};
  };

  Sorts(const Modules& modules, TypeTable& types);

  /// Returns the type that `node` writes, and adds its variables to `variables`.
  [[nodiscard]] TypeRef type_of(const Node& node, TypeList& variables);
  [[nodiscard]] TypeRef type_of(const Node& node) {
    TypeList ignored;
    return type_of(node, ignored);
  }

  /// `node` is a `strategy_type`. A variable among `outer` belongs to an enclosing declaration.
  [[nodiscard]] Scheme scheme_of(const Node& node, std::span<const TypeRef> outer = {});

  /// Returns the declarations of a constructor. An overlay hides those, and has none unless it has a type.
  [[nodiscard]] std::span<const Constructor* const> constructors(std::string_view name, std::size_t arity) const;

  [[nodiscard]] const Members& members(std::string_view sort) const;

  /// The open sorts met so far that the checks at run time would take to be closed, such as `Term`, or `REAL` with no
  /// declaration.
  [[nodiscard]] const std::set<std::string_view>& opened() const { return opened_; }

  /// Adds a warning for each name in the program's signatures and declarations that is no sort.
  void warn_of_undeclared(const std::vector<const syntax::Module*>& modules, std::vector<Diagnostic>& warnings) const;

 private:
  struct Facts {
    std::size_t arity = 0;
    bool has_terms = false;
    bool has_own_terms = false;
    bool is_specific = false;  // The program lists it, or one of its constructors takes more than a `Term`.
    bool is_listed = false;    // It stands under `sorts`.
    bool is_open = false;
    Members members = {};
  };
  using Key = std::pair<std::string_view, std::size_t>;

  void note_sorts(const syntax::Module& module, bool is_own);
  void add_constructors(const syntax::Module& module, bool is_own);
  void add_overlays(const syntax::Module& module);
  void add(Constructor constructor);
  [[nodiscard]] TypeRef built_in(std::string_view name) const;
  [[nodiscard]] TypeRef named_type(const Node& node, TypeList& variables);
  [[nodiscard]] Scheme parts_of(const Node& node, TypeList& variables);

  const Modules& modules_;
  TypeTable& types_;
  boost::unordered_flat_map<std::string_view, Facts, std::hash<std::string_view>> sorts_;
  std::set<std::string_view> opened_;
  std::deque<Constructor> declared_;
  std::map<Key, std::vector<const Constructor*>> constructors_;
};

}  // namespace pleach::internal::stratego::types
