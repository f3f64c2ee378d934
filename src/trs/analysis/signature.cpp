#include "trs/analysis/signature.hpp"

#include <map>
#include <numeric>

namespace pleach::internal::trs::analysis {
namespace {

Signature declared_signature(const Spec& spec) {
  const SymbolTable& symbols = spec.system.symbols;
  Signature signature{std::vector<Signature::Operation>(symbols.size())};
  NameMap<SortId> sorts;
  const auto number_of = [&](Sort sort) {
    const auto [entry, is_new] = sorts.try_emplace(sort, static_cast<SortId>(signature.constructors.size()));
    if (is_new) signature.constructors.emplace_back();
    return entry->second;
  };
  for (SymbolId id = builtin::count; id < symbols.size(); ++id) {
    const Declaration& declared = spec.declarations.at(symbols[id].name);
    Signature::Operation& operation = signature.operations[id] = {!declared.is_constructor, number_of(declared.result)};
    for (const Sort sort : declared.arguments) operation.arguments.push_back(number_of(sort));
    if (declared.is_constructor) signature.constructors[operation.result].push_back(symbol_node(id));
  }
  return signature;
}

/// Unifying sorts along every variable would let one `if` or one list of anything make all constructors one sort.
/// So only patterns can join two families, by being alternatives for a function. A constructor that is still alone
/// then joins those that it is returned with, or passed in the place of.
class SortGuesser {
 public:
  explicit SortGuesser(const ir::RuleSystem& system)
      : system_(system),
        data_(system.symbols.size()),
        leaders_(data_ + 1),
        sizes_(data_ + 1, 1),
        is_matched_(data_ + 1),
        is_used_(data_ + 1),
        signature_{std::vector<Signature::Operation>(data_)} {
    std::iota(leaders_.begin(), leaders_.end(), 0);
  }

  Signature run() && {
    find_functions();
    for (const ir::Rule& rule : system_.rules) join_alternatives(rule);
    for (const ir::Rule& rule : system_.rules) adopt_built(rule);
    adopt_unused();
    number_sorts();
    // Each round carries a sort through one more call. An argument that none reaches gets variables for examples.
    for (int round = 0; round < 4; ++round) {
      for (const ir::Rule& rule : system_.rules) infer_arguments(rule);
    }
    return std::move(signature_);
  }

 private:
  /// A function, a symbol in its patterns, and an argument of that.
  using Place = std::tuple<SymbolId, SymbolId, std::uint32_t>;

  [[nodiscard]] SymbolId member(const FlatNode& node) const { return is_symbol(node) ? node.value : data_; }
  [[nodiscard]] bool is_constructor(const FlatNode& node) const {
    return is_symbol(node) ? !signature_.operations[node.value].is_function : !is_variable(node);
  }

  SymbolId leader(SymbolId id) {
    while (leaders_[id] != id) id = leaders_[id] = leaders_[leaders_[id]];
    return id;
  }

  void join(SymbolId a, SymbolId b) {
    a = leader(a);
    b = leader(b);
    if (a == b) return;
    leaders_[b] = a;
    sizes_[a] += sizes_[b];
  }

  void adopt(SymbolId a, SymbolId b) {
    if (sizes_[leader(a)] == 1 || sizes_[leader(b)] == 1) join(a, b);
  }

  /// A symbol that has rules and is matched too, as in s(p(X)) = X, is a constructor with laws.
  void find_functions() {
    for (const ir::Rule& rule : system_.rules) {
      ir::for_each_term(rule, [&](const FlatTerm& term, bool is_pattern) {
        for (const FlatNode& node : term) {
          if (is_variable(node)) continue;
          is_used_[member(node)] = true;
          if (is_pattern && &node != rule.left.data()) is_matched_[member(node)] = true;
        }
      });
    }
    for (const ir::Rule& rule : system_.rules)
      signature_.operations[rule.head()].is_function = !is_matched_[rule.head()];
  }

  void join_alternatives(const ir::Rule& rule) {
    for (std::size_t at = 0; at < rule.left.size(); ++at) {
      for_each_argument(rule.left, at, [&](std::uint32_t index, std::size_t place) {
        if (!is_constructor(rule.left[place])) return;
        const SymbolId found = member(rule.left[place]);
        join(matched_at_.try_emplace({rule.head(), rule.left[at].value, index}, found).first->second, found);
      });
    }
  }

  void adopt_built(const ir::Rule& rule) {
    if (is_constructor(rule.right[0])) {
      adopt(returned_by_.try_emplace(rule.head(), member(rule.right[0])).first->second, member(rule.right[0]));
    }
    ir::for_each_term(rule, [&](const FlatTerm& term, bool is_pattern) {
      for (std::size_t at = 0; at < term.size() && !is_pattern; ++at) {
        if (is_constructor(term[at])) continue;
        for_each_argument(term, at, [&](std::uint32_t index, std::size_t place) {
          const auto matched = matched_at_.find({term[at].value, term[at].value, index});
          if (matched != matched_at_.end() && is_constructor(term[place])) adopt(matched->second, member(term[place]));
        });
      }
    });
  }

  /// What ARI declares and no rule names can only be meant for input. That tells its family if there is just one.
  void adopt_unused() {
    std::optional<SymbolId> family;
    for (SymbolId id = builtin::count; id < data_; ++id) {
      if (!is_matched_[id]) continue;
      if (family && *family != leader(id)) return;
      family = leader(id);
    }
    for (SymbolId id = builtin::count; id < data_ && family; ++id) {
      if (!is_used_[id]) join(*family, id);
    }
  }

  void number_sorts() {
    std::vector<SortId> sorts(data_ + 1);
    const auto enter = [&](const FlatNode& node) {
      SortId& sort = sorts[leader(member(node))];
      if (sort == Signature::unknown) {
        sort = static_cast<SortId>(signature_.constructors.size());
        signature_.constructors.emplace_back();
      }
      signature_.constructors[sort].push_back(node);
      return sort;
    };
    for (SymbolId id = builtin::count; id < data_; ++id) {
      Signature::Operation& operation = signature_.operations[id];
      operation.arguments.resize(system_.symbols[id].arity);
      if (!operation.is_function) operation.result = enter(symbol_node(id));
    }
    if (is_used_[data_]) signature_.data = enter({.kind = FlatNode::Kind::integer});
    for (const auto& [id, result] : returned_by_) {
      if (signature_.operations[id].is_function) signature_.operations[id].result = sorts[leader(result)];
    }
    // What a function matches outweighs what it is given.
    for (const auto& [place, matched] : matched_at_) {
      signature_.operations[std::get<1>(place)].arguments[std::get<2>(place)] = sorts[leader(matched)];
    }
  }

  void infer_arguments(const ir::Rule& rule) {
    std::vector<SortId> variables(rule.variable_count);
    const auto exchange = [&](SortId& sort, const FlatNode& node) {
      if (sort == Signature::unknown) sort = is_variable(node) ? variables[node.value] : signature_.sort_of(node);
      if (is_variable(node) && variables[node.value] == Signature::unknown) variables[node.value] = sort;
    };
    const auto visit = [&](const FlatTerm& term, bool /*is_pattern*/) {
      for (std::size_t at = 0; at < term.size(); ++at) {
        for_each_argument(term, at, [&](std::uint32_t index, std::size_t place) {
          exchange(signature_.operations[term[at].value].arguments[index], term[place]);
        });
      }
    };
    for (const ir::Condition& condition : rule.conditions) {
      SortId compared = signature_.sort_of(condition.right[0]);
      exchange(compared, condition.left[0]);
      exchange(compared, condition.right[0]);
    }
    ir::for_each_term(rule, visit);
    exchange(signature_.operations[rule.head()].result, rule.right[0]);
    visit(rule.left, true);
  }

  const ir::RuleSystem& system_;
  SymbolId data_;  // Stands for every datum, after the symbols.
  std::vector<SymbolId> leaders_;
  std::vector<std::size_t> sizes_;
  std::vector<bool> is_matched_;
  std::vector<bool> is_used_;
  std::map<Place, SymbolId> matched_at_;
  std::map<SymbolId, SymbolId> returned_by_;
  Signature signature_;
};

}  // namespace

Signature signature_of(const Spec& spec) {
  return spec.language == Language::rec ? declared_signature(spec) : SortGuesser(spec.system).run();
}

}  // namespace pleach::internal::trs::analysis
