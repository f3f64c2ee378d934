// Names, types and liveness, as attributes of one program.
#pragma once

#include <optional>
#include <set>
#include <utility>

#include "syntax.hpp"

namespace imperative {

using pleach::as;
using pleach::Attribute;
using pleach::CircularAttribute;

struct Analysis {
  using Variables = std::set<const Declare*>;

  explicit Analysis(Program tree) : program(std::move(tree)) {}

  const Program program;

  /// The declaration that a name means at a node: an earlier one in its block, or in a block around that.
  Attribute<const Declare*(Node, std::string)> lookup{
      "lookup", [this](const Node& node, const std::string& name) {
        const std::optional<Node> before = program.prev(node);
        if (const Declare* found = before ? as<Declare>(*before) : nullptr; found && found->name == name) return found;
        const std::optional<Node> next_to_try = before ? before : program.parent(node);
        return next_to_try ? lookup(*next_to_try, name) : nullptr;
      }};

  Attribute<Type(E)> type{"type", [](const Literal& literal) { return literal.type; },
                          [](const Binary& binary) { return binary.op == '<' ? Type::boolean : Type::integer; },
                          [this](const E& use) { return declared_type(use, as<Use>(use)->name); }};

  /// What an expression's parent needs it to be.
  Attribute<Type(E)> expected{"expected", [this](const E& e) {
                                const Node parent = *program.parent(e);
                                return pleach::match(
                                    parent, [&](const Assign& assign) { return declared_type(parent, assign.name); },
                                    [](const Binary&) { return Type::integer; },
                                    [](const Print&) { return Type::unknown; },
                                    [](const auto& /*if or while*/) { return Type::boolean; });
                              }};

  /// Where control goes when a statement is done; null at the end of the program.
  Attribute<S(S)> following{"following", [this](const S& s) -> S {
                              const std::optional<Node> parent = program.parent(s);
                              if (!parent) return nullptr;
                              if (as<While>(*parent) != nullptr) return std::get<S>(*parent);
                              if (as<Block>(*parent) != nullptr && !program.is_last(s))
                                return std::get<S>(*program.next(s));
                              return following(std::get<S>(*parent));
                            }};

  Attribute<Variables(E)> uses{"uses", [this](const E& e) {
                                 Variables found;
                                 if (const auto* use = as<Use>(e)) found.insert(lookup(e, use->name));
                                 for (const Node& operand : program.children(e))
                                   found.merge(uses(std::get<E>(operand)));
                                 return found;
                               }};

  /// The variables whose values may yet be read, before a statement and after it. Loops make these circular.
  CircularAttribute<Variables(S)> live_in{
      "live_in", {}, [this](const S& s) {
        return pleach::match(
            s, [&](const Print& print) { return joined(uses(print.value), live_out(s)); },
            [&](const Declare& declare) { return without(&declare, live_out(s)); },
            [&](const Assign& assign) {
              return joined(uses(assign.value), without(lookup(s, assign.name), live_out(s)));
            },
            [&](const If& branch) {
              return joined(uses(branch.condition), joined(live_in(branch.then), live_in(branch.otherwise)));
            },
            [&](const While& loop) { return joined(uses(loop.condition), joined(live_in(loop.body), live_out(s))); },
            [&](const Block& block) { return block.statements.empty() ? live_out(s) : live_in(block.statements[0]); });
      }};

  CircularAttribute<Variables(S)> live_out{"live_out", {}, [this](const S& s) {
                                             const S next = following(s);
                                             return next == nullptr ? Variables{} : live_in(next);
                                           }};

  /// What is wrong at one node.
  [[nodiscard]] std::optional<std::string> error_at(const Node& node) const {
    const auto* use = as<Use>(node);
    const auto* assign = as<Assign>(node);
    const std::string* name = use != nullptr ? &use->name : assign != nullptr ? &assign->name : nullptr;
    if (name != nullptr && lookup(node, *name) == nullptr) return *name + " is not declared";
    const E* e = std::get_if<E>(&node);
    if (e == nullptr || expected(*e) == Type::unknown || expected(*e) == type(*e)) return std::nullopt;
    return "expected " + name_of(expected(*e)) + ", found " + name_of(type(*e));
  }

 private:
  [[nodiscard]] Type declared_type(const Node& node, const std::string& name) const {
    const Declare* declaration = lookup(node, name);
    return declaration == nullptr ? Type::unknown : declaration->type;
  }

  static Variables joined(Variables a, Variables b) { return a.merge(b), a; }
  static Variables without(const Declare* variable, Variables all) { return all.erase(variable), all; }
};

}  // namespace imperative
