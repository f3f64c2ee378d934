#include "trs/analysis/terms.hpp"

namespace pleach::internal::trs::analysis {
namespace {

constexpr std::size_t allocation_cost = 8;

/// Returns the term that `node` is bound to, or an empty view if it is not a bound variable.
FlatView bound_to(const FlatNode& node, const Bindings& bindings) {
  if (!is_variable(node)) return {};
  const auto found = bindings.find(node.value);
  return found == bindings.end() ? FlatView() : found->second;
}

bool occurs(const FlatNode& variable, FlatView term, const Bindings& bindings, Fuel& fuel) {
  for (std::vector<FlatView> pending;; term = pending.back(), pending.pop_back()) {
    fuel.spend(term.size());
    for (const FlatNode& node : term) {
      if (node == variable) return true;
      if (const FlatView value = bound_to(node, bindings); !value.empty()) pending.push_back(value);
    }
    if (pending.empty()) return false;
  }
}

}  // namespace

std::size_t TermHash::operator()(const FlatTerm& term) const {
  std::size_t hash = 0;
  for (const FlatNode& node : term) boost::hash_combine(hash, head_of(node));
  return hash;
}

FlatTerm application(FlatNode head, std::span<const FlatView> arguments) {
  FlatTerm term{head};
  for (const FlatView argument : arguments) term.insert(term.end(), argument.begin(), argument.end());
  term[0].size = static_cast<std::uint32_t>(term.size());
  return term;
}

FlatTerm most_general(SymbolId symbol, const SymbolTable& symbols) {
  FlatTerm term{symbol_node(symbol)};
  for (std::uint32_t i = 0; i < symbols[symbol].arity; ++i) term.push_back(variable_node(i));
  term[0].size = static_cast<std::uint32_t>(term.size());
  return term;
}

bool is_linear(FlatView term) {
  boost::unordered_flat_set<std::uint32_t> seen;
  return std::ranges::all_of(
      term, [&](const FlatNode& node) { return !is_variable(node) || seen.insert(node.value).second; });
}

std::uint32_t variable_limit(FlatView term) {
  std::uint32_t limit = 0;
  for (const FlatNode& node : term) {
    if (is_variable(node)) limit = std::max(limit, node.value + 1);
  }
  return limit;
}

FlatTerm shifted(FlatView term, std::uint32_t offset) {
  FlatTerm result(term.begin(), term.end());
  for (FlatNode& node : result) {
    if (is_variable(node)) node.value += offset;
  }
  return result;
}

FlatTerm linearised(FlatView term) {
  FlatTerm result(term.begin(), term.end());
  std::uint32_t count = 0;
  for (FlatNode& node : result) {
    if (is_variable(node)) node.value = count++;
  }
  return result;
}

FlatTerm frozen(FlatView term) {
  FlatTerm result(term.begin(), term.end());
  for (FlatNode& node : result) {
    if (is_variable(node)) node.kind = FlatNode::Kind::ground;
  }
  return result;
}

void renumber_variables(const std::vector<FlatTerm*>& terms) {
  boost::unordered_flat_map<std::uint32_t, std::uint32_t> numbers;
  for (FlatTerm* term : terms) {
    for (FlatNode& node : *term) {
      if (!is_variable(node)) continue;
      node.value = numbers.try_emplace(node.value, static_cast<std::uint32_t>(numbers.size())).first->second;
    }
  }
}

bool clash(FlatView a, FlatView b, Fuel& fuel) {
  for (std::size_t i = 0, j = 0; i < a.size();) {
    fuel.spend();
    const bool is_open = is_variable(a[i]) || is_variable(b[j]);
    if (!is_open && head_of(a[i]) != head_of(b[j])) return true;
    i += is_open ? a[i].size : 1;
    j += is_open ? b[j].size : 1;
  }
  return false;
}

bool match(FlatView pattern, FlatView term, Bindings& bindings, Fuel& fuel) {
  fuel.spend(allocation_cost + pattern.size());
  std::size_t at = 0;
  for (const FlatNode& node : pattern) {
    if (!is_variable(node)) {
      if (head_of(node) != head_of(term[at++])) return false;
      continue;
    }
    const FlatView part = subterm(term, at);
    at += part.size();
    const auto [entry, is_new] = bindings.try_emplace(node.value, part);
    if (is_new) continue;
    fuel.spend(part.size());
    if (!same(entry->second, part)) return false;
  }
  return true;
}

FlatTerm instantiate(FlatView term, const Bindings& bindings, Fuel& fuel) {
  fuel.spend(2 * allocation_cost + term.size());
  FlatTerm result;
  result.reserve(term.size());
  std::vector<std::uint32_t> starts(term.size() + 1);  // The position in `result` of each node of `term`.
  for (std::size_t at = 0; at < term.size(); ++at) {
    const FlatView value = bound_to(term[at], bindings);
    fuel.spend(value.size());
    if (value.empty()) result.push_back(term[at]);
    result.insert(result.end(), value.begin(), value.end());
    starts[at + 1] = static_cast<std::uint32_t>(result.size());
  }
  for (std::size_t at = 0; at < term.size(); ++at) result[starts[at]].size = starts[at + term[at].size] - starts[at];
  return result;
}

ir::Condition instantiate(const ir::Condition& condition, const Bindings& bindings, Fuel& fuel) {
  return {condition.kind, instantiate(condition.left, bindings, fuel), instantiate(condition.right, bindings, fuel)};
}

std::optional<Bindings> unifier(FlatView a, FlatView b, Fuel& fuel) {
  fuel.spend(2 * allocation_cost);
  Bindings bindings;
  std::vector<std::pair<FlatView, FlatView>> pending{{a, b}};
  while (!pending.empty()) {
    fuel.spend();
    std::tie(a, b) = pending.back();
    pending.pop_back();
    if (const FlatView left = bound_to(a[0], bindings), right = bound_to(b[0], bindings);
        !left.empty() || !right.empty()) {
      pending.emplace_back(left.empty() ? a : left, right.empty() ? b : right);
    } else if (head_of(a[0]) == head_of(b[0])) {
      for (std::size_t i = 1, j = 1; i < a.size(); i += a[i].size, j += b[j].size) {
        pending.emplace_back(subterm(a, i), subterm(b, j));
      }
    } else {
      if (is_variable(b[0])) std::swap(a, b);
      if (!is_variable(a[0]) || occurs(a[0], b, bindings, fuel)) return std::nullopt;
      bindings[a[0].value] = b;
    }
  }
  return bindings;
}

FlatTerm resolve(FlatView term, const Bindings& unifier, Fuel& fuel) {
  FlatTerm result = instantiate(term, unifier, fuel);
  while (std::ranges::any_of(result, [&](const FlatNode& node) { return !bound_to(node, unifier).empty(); })) {
    result = instantiate(result, unifier, fuel);
  }
  return result;
}

FlatTerm replaced(FlatView term, std::size_t at, FlatView part, Fuel& fuel) {
  fuel.spend(allocation_cost + term.size() + part.size());
  FlatTerm result;
  result.reserve(term.size() - term[at].size + part.size());
  for (const FlatView piece : {term.first(at), part, term.subspan(at + term[at].size)}) {
    result.insert(result.end(), piece.begin(), piece.end());
  }
  for (std::size_t i = 0; i < at; ++i) {
    if (i + term[i].size > at) result[i].size = term[i].size - term[at].size + part[0].size;
  }
  return result;
}

std::optional<std::uint32_t> extra_variable(const ir::Rule& rule) {
  std::optional<std::uint32_t> extra;
  std::vector<bool> is_bound(rule.variable_count);
  ir::for_each_term(rule, [&](const FlatTerm& term, bool is_pattern) {
    for (const FlatNode& node : term) {
      if (!is_variable(node) || is_bound[node.value]) continue;
      is_bound[node.value] = is_pattern;
      if (!is_pattern && !extra) extra = node.value;
    }
  });
  return extra;
}

bool have_same_sides(const ir::Condition& a, const ir::Condition& b) {
  return (a.left == b.left && a.right == b.right) ||
         (a.kind != ir::Condition::Kind::match && a.left == b.right && a.right == b.left);
}

bool is_among(const ir::Condition& condition, std::span<const ir::Condition> others) {
  return std::ranges::any_of(others, [&](const ir::Condition& other) {
    return condition.kind == other.kind && have_same_sides(condition, other);
  });
}

}  // namespace pleach::internal::trs::analysis
