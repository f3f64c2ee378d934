#include "stratego/names/parameters.hpp"

namespace pleach::internal::stratego::names {

std::vector<std::pair<const Node*, const Strategy*>> Parameters::clauses(Strategy& strategy, std::size_t position) {
  std::vector<std::pair<const Node*, const Strategy*>> found;
  if (position >= strategy.arity.strategies) return found;
  names_.resolve_library(strategy);
  for (const Node* clause : strategy.clauses)
    found.emplace_back(&(*clause)[2], names_[(*clause)[0][position]].strategy);
  return found;
}

std::optional<Arity> Parameters::arity(Strategy& strategy, std::size_t position) {
  const auto [known, is_new] = arities_.emplace(Key(&strategy, position), std::nullopt);
  if (!is_new) return known->second;
  for (const Node* declaration : names_.declarations_of(strategy)) {
    if (position >= (*declaration)[0].children.size()) continue;
    const Node& type = (*declaration)[0][position];
    if (type[2].kind != Kind::dynamic_type || type[3].is_present()) return known->second = Arity::of(type);
  }
  for (const auto& [body, parameter] : clauses(strategy, position)) {
    if (!known->second) known->second = arity_in(*body, *parameter);
  }
  return known->second;
}

std::optional<Arity> Parameters::arity_in(const Node& node, const Strategy& parameter) {
  const bool is_call = node.kind == Kind::call || node.kind == Kind::reference;
  Strategy* callee = is_call ? names_[node].strategy : nullptr;
  if (callee == &parameter) return Arity::of(node);
  const bool passes_arguments = callee != nullptr && node.kind == Kind::call;
  const std::vector<Node>& parts = passes_arguments ? node[0].children : node.children;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const bool is_passed =
        passes_arguments && parts[i].kind == Kind::reference && names_[parts[i]].strategy == &parameter;
    if (const auto found = is_passed ? arity(*callee, i) : arity_in(parts[i], parameter)) return found;
  }
  return passes_arguments ? arity_in(node[1], parameter) : std::nullopt;
}

unsigned Parameters::calls(Strategy& strategy, std::size_t position) {
  // A recursive call that passes the parameter on counts as one call of it.
  const auto [known, is_new] = calls_.emplace(Key(&strategy, position), 1);
  if (!is_new) return known->second;
  unsigned most = 1;
  for (const auto& [body, parameter] : clauses(strategy, position)) most = std::max(most, calls_in(*body, *parameter));
  return known->second = std::min(most, 2U);
}

unsigned Parameters::calls_in(const Node& node, const Strategy& parameter) {
  const auto in = [&](const Node& part) { return std::min(calls_in(part, parameter), 2U); };
  unsigned count = 0;
  switch (node.kind) {
    case Kind::choice:
      for (const Node& part : node.children) count = std::max(count, in(part));
      return count;
    case Kind::guarded:
    case Kind::conditional: return std::max(in(node[0]) + in(node[1]), in(node[2]));
    case Kind::all:
    case Kind::some: return 2 * in(node[0]);
    case Kind::reference:
    case Kind::call: {
      Strategy* callee = names_[node].strategy;
      count = callee == &parameter ? 1 : 0;
      if (callee == nullptr || node.kind == Kind::reference) break;
      for (std::size_t i = 0; i < node[0].children.size(); ++i) {
        if (const unsigned passed = in(node[0][i]); passed > 0) count += passed * calls(*callee, i);
      }
      return count + in(node[1]);
    }
    default: break;
  }
  for (const Node& part : node.children) count += in(part);
  return count;
}

}  // namespace pleach::internal::stratego::names
