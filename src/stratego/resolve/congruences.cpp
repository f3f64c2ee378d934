// Congruences, and the expansion of overlays.
#include <algorithm>

#include "stratego/resolve/resolver.hpp"
#include "term/values.hpp"

namespace pleach::internal::stratego::resolve {
namespace {

/// Limits the total size of expanded overlays, which is exponential if each overlay uses the previous one twice.
constexpr std::size_t max_expanded_nodes = 5'000'000;

std::size_t node_count(const Node& node) {
  std::size_t count = 1;
  for (const Node& child : node.children) count += node_count(child);
  return count;
}

const Node* argument_for(const Node& name, const syntax::Overlay& overlay, std::span<const Node> arguments) {
  const auto parameter = std::ranges::find(overlay.parameters, name.text, &Node::text);
  if (name.kind != Kind::name || parameter == overlay.parameters.end()) return nullptr;
  return &arguments[static_cast<std::size_t>(parameter - overlay.parameters.begin())];
}

Node substituted(const Node& node, const syntax::Overlay& overlay, std::span<const Node> arguments) {
  if (const Node* argument = argument_for(node, overlay, arguments)) return *argument;
  Node result{node.kind, node.span, node.text, node.number};
  for (const Node& child : node.children) result.children.push_back(substituted(child, overlay, arguments));
  return result;
}

}  // namespace

Strategy Resolver::named_congruence(const Node& node, std::span<const Node> parts) {
  if (const syntax::Overlay* overlay = globals_.overlay(node.text, parts.size(), in_library())) {
    return strategy(expanded(*overlay, node, parts));
  }
  const Term root = application(node, std::vector<Term>(parts.size()));
  if (parts.empty()) return At{node.span}.match(root);
  return congruence(root.id(), node.span, strategies(parts));
}

Strategy Resolver::congruence(SymbolId symbol, const Span& span, Steps parts) {
  const At at{span};
  if (parts.empty()) return at.match(word_term(detail::constant(symbol)));
  Term pattern{Term::Kind::application, symbol};
  Strategy update{Strategy::Kind::update, span, symbol};
  Steps steps(1);
  for (Strategy& part : parts) {
    const Term child = pattern.parts.emplace_back(variable_term(temporary()));
    const bool is_kept = part.kind == Strategy::Kind::id;
    const auto index = static_cast<std::uint32_t>(update.terms.size());
    const trace::Role role = symbol == builtin::cons && index == 1 ? trace::Role::tail : trace::Role::child;
    if (!is_kept) part = watched(role, span, std::move(part), index);
    update.terms.push_back(is_kept ? child : computed(at.then(at.build(child), std::move(part)), steps));
  }
  steps[0] = at.match(std::move(pattern));
  if (steps.size() == 1) return std::move(steps[0]);
  steps.push_back(std::move(update));
  return watched(trace::Role::traversal, span, at.sequence(std::move(steps)));
}

Strategy Resolver::list_congruence(const Node& node) {
  const At at{node.span};
  Steps parts = strategies(node.children);
  const bool has_tail = node.children.back().is_present();
  if (parts.size() == 1 && has_tail) return std::move(parts[0]);
  Strategy rest = has_tail ? std::move(parts.back()) : at.match(word_term(empty_list));
  for (std::size_t i = parts.size() - 1; i-- > 0;) {
    rest = congruence(builtin::cons, node.span, at.of(Strategy::Kind::id, std::move(parts[i]), std::move(rest)).parts);
  }
  return rest;
}

/// Resolves `s1#(s2)` and `s1{s2}`, which take a term apart with primitives and rebuild it.
Strategy Resolver::rebuilding_congruence(const Node& node) {
  const At at{node.span};
  Steps steps;
  const Term whole = computed(at.id(), steps);
  const auto part = [&](std::string_view name, std::vector<Term> arguments, const Node& then) {
    Strategy first = primitive(name, node.span, std::move(arguments));
    return computed(at.then(std::move(first), watched(trace::Role::side_term, node.span, strategy(then))), steps);
  };
  const bool is_exploded = node.kind == Kind::exploded_congruence;
  Term term = is_exploded ? part("constructor_of", terms(whole), node[0])
                          : part("annotate", terms(whole, word_term(empty_list)), node[0]);
  if (is_exploded) {
    Term children = part("children_of", terms(whole), node[1]);
    term = part("implode", terms(std::move(term), std::move(children)), {});
  }
  Term annotations = part("annotations_of", terms(whole), is_exploded ? Node() : node[1]);
  steps.push_back(primitive("annotate", node.span, terms(std::move(term), std::move(annotations))));
  return at.sequence(std::move(steps));
}

/// Expands an overlay: to a term if `use` is a term, and otherwise to a congruence.
Node Resolver::expanded(const syntax::Overlay& overlay, const Node& use, std::span<const Node> arguments) {
  const bool is_term = use.kind == Kind::name || use.kind == Kind::application;
  Node result =
      is_term ? substituted(overlay.term, overlay, arguments) : as_congruence(overlay.term, overlay, arguments);
  expanded_nodes_ += node_count(result);
  if (expanded_nodes_ > max_expanded_nodes) {
    throw Error(error(Code::too_large, use.span, "overlays expand to more than {} nodes", max_expanded_nodes));
  }
  return result;
}

Node Resolver::as_congruence(const Node& term, const syntax::Overlay& overlay, std::span<const Node> parts) {
  if (const Node* part = argument_for(term, overlay, parts)) return *part;
  const auto over_children = [&](Kind kind) {
    Node result{kind, term.span, term.text};
    for (const Node& child : term.children) result.children.push_back(as_congruence(child, overlay, parts));
    return result;
  };
  switch (term.kind) {
    case Kind::nothing: return term;
    case Kind::wildcard: return {Kind::id, term.span};
    case Kind::integer:
    case Kind::real:
    case Kind::string: return {Kind::literal_congruence, term.span, {}, 0, {term}};
    case Kind::name:
    case Kind::application: return over_children(Kind::quoted_congruence);
    case Kind::tuple: return over_children(Kind::tuple_congruence);
    case Kind::list: return over_children(Kind::list_congruence);
    case Kind::annotated: return over_children(Kind::annotated_congruence);
    case Kind::exploded: return over_children(Kind::exploded_congruence);
    default:
      diagnostics_.report(error(Code::misplaced, term.span,
                                "the overlay `{}` cannot be a congruence, because it contains this term",
                                overlay.name));
      return {Kind::fail, term.span};
  }
}

}  // namespace pleach::internal::stratego::resolve
