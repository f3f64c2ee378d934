// Helpers for building generated syntax.
//
// A name that starts with `@` refers to a strategy of the library, or to a constructor that needs no declaration. Users
// cannot write `%` in a name, so a generated name with one cannot clash with theirs.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "stratego/syntax/tree.hpp"

namespace pleach::internal::stratego::dynamic {

using syntax::Kind;
using syntax::Node;
using syntax::nodes;
using Nodes = std::vector<Node>;

/// Builds nodes that all have the same source span.
struct Maker {
  Span span;

  [[nodiscard]] Node named(Kind kind, std::string text, Nodes children = {}) const {
    return {kind, span, std::move(text), 0, std::move(children)};
  }
  [[nodiscard]] Node of(Kind kind, Nodes children = {}) const { return named(kind, {}, std::move(children)); }
  [[nodiscard]] Node group(Nodes children = {}) const { return of(Kind::group, std::move(children)); }

  [[nodiscard]] Node variable(std::string name) const { return named(Kind::name, std::move(name)); }
  [[nodiscard]] Node wildcard() const { return of(Kind::wildcard, nodes(Node())); }
  [[nodiscard]] Node sort(std::string name, Nodes arguments = {}) const {
    return named(Kind::sort, std::move(name), std::move(arguments));
  }
  [[nodiscard]] Node integer(std::size_t value) const {
    return {Kind::integer, span, {}, static_cast<std::int64_t>(value)};
  }
  [[nodiscard]] Node list(Nodes elements = {}) const {
    elements.emplace_back();
    return of(Kind::list, std::move(elements));
  }
  /// Returns the constant that identifies the dynamic rule `name` to the primitives.
  [[nodiscard]] Node rule(const std::string& name) const { return named(Kind::application, "@" + name + "%rule"); }
  /// Returns the constant that stands for "any term" in a dynamic rule's key, and for "the innermost scope" as a label.
  [[nodiscard]] Node hole() const { return named(Kind::application, "@DR_DUMMY"); }

  [[nodiscard]] Node match(Node term) const { return of(Kind::match, nodes(std::move(term))); }
  [[nodiscard]] Node build(Node term) const { return of(Kind::build, nodes(std::move(term))); }
  [[nodiscard]] Node where(Node strategy) const { return of(Kind::where, nodes(std::move(strategy))); }
  [[nodiscard]] Node sequence(Nodes steps) const { return joined(Kind::sequence, Kind::id, std::move(steps)); }
  [[nodiscard]] Node choice(Nodes options) const { return joined(Kind::choice, Kind::fail, std::move(options)); }
  [[nodiscard]] Node scope(Nodes variables, Node body) const {
    if (variables.empty()) return body;
    variables.push_back(std::move(body));
    return of(Kind::scope, std::move(variables));
  }
  [[nodiscard]] Node call(std::string name, Nodes strategies, Nodes terms) const {
    return named(Kind::call, std::move(name), nodes(group(std::move(strategies)), group(std::move(terms))));
  }
  [[nodiscard]] Node primitive(std::string name, Nodes terms) const {
    return named(Kind::primitive, std::move(name), nodes(group(), group(std::move(terms))));
  }
  [[nodiscard]] Node definition(std::string name, Nodes parameters, Nodes terms, Node body) const {
    return named(Kind::definition, std::move(name),
                 nodes(group(std::move(parameters)), group(std::move(terms)), std::move(body)));
  }

 private:
  [[nodiscard]] Node joined(Kind kind, Kind of_none, Nodes parts) const {
    if (parts.size() == 1) return std::move(parts.front());
    const Kind chosen = parts.empty() ? of_none : kind;
    return of(chosen, std::move(parts));
  }
};

}  // namespace pleach::internal::stratego::dynamic
