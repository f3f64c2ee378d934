// Walks definitions with their scopes, and gives Names the meaning of each name in them.
#pragma once

#include <span>

#include "stratego/names/names.hpp"

namespace pleach::internal::stratego::names {

class Walker {
 public:
  Walker(Names& names, bool is_in_library) : names_(names), is_in_library_(is_in_library) {}

  void module(const syntax::Module& module);

  /// `messages` are the strings of its lint annotations, which may name its variables.
  void global_clause(const Node& clause, Strategy& strategy, std::span<const Span> messages = {});

 private:
  /// Which undeclared variables belong to a scope, as in Resolver::Scope.
  enum class Owns : std::uint8_t { none, new_ones, all };

  struct Scope {
    Owns owns;
    const Node* node;
    std::map<std::string_view, Variable*> variables = {};
  };

  void walk(const Node& node);
  void walk_all(std::span<const Node> nodes);
  void scoped(Owns owns, const Node& node, const std::function<void()>& body);
  void with_parameters(const Node& head, const std::function<void()>& body);
  void let(const Node& node);
  void call(const Node& node);
  void argument(const Node& node, const Node& call, std::size_t position);
  void unknown(const Node& name);
  Strategy& add_local(Strategy::Role role, const Node& name, const Node& scope, Arity arity = {});
  void drop_locals(std::size_t kept);
  [[nodiscard]] std::span<Strategy* const> locals_named(std::string_view name) const;
  Variable& declare(Scope& scope, std::string_view name);
  void declare_variables_of(const Node& pattern);
  void variable(const Node& name);
  void quoted_variables(const Span& text);
  [[nodiscard]] bool is_constructor(std::string_view name, std::size_t arity) const;

  Names& names_;
  bool is_in_library_;
  Strategy* current_ = nullptr;  // The global strategy whose clause this is.
  std::vector<Scope> scopes_;
  std::map<std::string_view, std::vector<Strategy*>> locals_;  // The innermost last.
  std::vector<std::string_view> local_order_;
};

}  // namespace pleach::internal::stratego::names
