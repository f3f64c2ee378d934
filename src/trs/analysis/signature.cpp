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

/// Guesses sorts by union-find on the constructors. Ordinary type inference would not work: one polymorphic `if` or
/// list would merge all constructors into one sort. So two classes are merged only if a function's patterns have them
/// in the same position. After that, a constructor that is still alone joins the other constructors that the same
/// function returns. Or, if it is passed as an argument, it joins those that the callee matches in that position.
class SortGuesser {
 public:
  explicit SortGuesser(const ir::RuleSystem& system)
      : system_(system),
        data_(system.symbols.size()),
        parents_(data_ + 1),
        sizes_(data_ + 1, 1),
        is_matched_(data_ + 1),
        is_used_(data_ + 1),
        signature_{std::vector<Signature::Operation>(data_)} {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  Signature run() && {
    find_functions();
    for (const ir::Rule& rule : system_.rules) join_alternatives(rule);
    for (const ir::Rule& rule : system_.rules) join_built(rule);
    join_unused();
    number_sorts();
    // Each round propagates sorts through one more call. Where an argument's sort stays unknown, example terms have a
    // variable in that position.
    for (int round = 0; round < 4; ++round) {
      for (const ir::Rule& rule : system_.rules) infer_arguments(rule);
    }
    return std::move(signature_);
  }

 private:
  /// A position in the left sides of one function: that function, a symbol in its left sides, and the index of one of
  /// that symbol's arguments.
  using Place = std::tuple<SymbolId, SymbolId, std::uint32_t>;

  [[nodiscard]] SymbolId member(const FlatNode& node) const { return is_symbol(node) ? node.value : data_; }
  [[nodiscard]] bool is_constructor(const FlatNode& node) const {
    return is_symbol(node) ? !signature_.operations[node.value].is_function : !is_variable(node);
  }

  SymbolId class_of(SymbolId id) {
    while (parents_[id] != id) id = parents_[id] = parents_[parents_[id]];
    return id;
  }

  void join(SymbolId a, SymbolId b) {
    a = class_of(a);
    b = class_of(b);
    if (a == b) return;
    parents_[b] = a;
    sizes_[a] += sizes_[b];
  }

  /// Merges the union-find classes of the constructors `a` and `b`, if either class has only one member.
  void join_if_singleton(SymbolId a, SymbolId b) {
    if (sizes_[class_of(a)] == 1 || sizes_[class_of(b)] == 1) join(a, b);
  }

  /// Marks the symbols with rules as functions, except those that also occur inside a pattern. Given s(p(X)) = X and
  /// f(s(X)) = X, s counts as a constructor.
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

  void join_built(const ir::Rule& rule) {
    if (is_constructor(rule.right[0])) {
      join_if_singleton(returned_by_.try_emplace(rule.head(), member(rule.right[0])).first->second,
                        member(rule.right[0]));
    }
    ir::for_each_term(rule, [&](const FlatTerm& term, bool is_pattern) {
      for (std::size_t at = 0; at < term.size() && !is_pattern; ++at) {
        if (is_constructor(term[at])) continue;
        for_each_argument(term, at, [&](std::uint32_t index, std::size_t place) {
          const auto matched = matched_at_.find({term[at].value, term[at].value, index});
          if (matched != matched_at_.end() && is_constructor(term[place]))
            join_if_singleton(matched->second, member(term[place]));
        });
      }
    });
  }

  /// If all the constructors in patterns have one sort, gives that sort to the symbols that an ARI file declares but no
  /// rule uses. Such symbols can occur only in input terms.
  void join_unused() {
    std::optional<SymbolId> only_class;
    for (SymbolId id = builtin::count; id < data_; ++id) {
      if (!is_matched_[id]) continue;
      if (only_class && *only_class != class_of(id)) return;
      only_class = class_of(id);
    }
    for (SymbolId id = builtin::count; id < data_ && only_class; ++id) {
      if (!is_used_[id]) join(*only_class, id);
    }
  }

  void number_sorts() {
    std::vector<SortId> sorts(data_ + 1);
    const auto enter = [&](const FlatNode& node) {
      SortId& sort = sorts[class_of(member(node))];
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
      if (signature_.operations[id].is_function) signature_.operations[id].result = sorts[class_of(result)];
    }
    // The sort of an argument comes from the patterns where possible. infer_arguments() only fills in the rest.
    for (const auto& [place, matched] : matched_at_) {
      signature_.operations[std::get<1>(place)].arguments[std::get<2>(place)] = sorts[class_of(matched)];
    }
  }

  void infer_arguments(const ir::Rule& rule) {
    std::vector<SortId> variables(rule.variable_count);
    const auto propagate = [&](SortId& sort, const FlatNode& node) {
      if (sort == Signature::unknown) sort = is_variable(node) ? variables[node.value] : signature_.sort_of(node);
      if (is_variable(node) && variables[node.value] == Signature::unknown) variables[node.value] = sort;
    };
    const auto visit = [&](const FlatTerm& term, bool /*is_pattern*/) {
      for (std::size_t at = 0; at < term.size(); ++at) {
        for_each_argument(term, at, [&](std::uint32_t index, std::size_t place) {
          propagate(signature_.operations[term[at].value].arguments[index], term[place]);
        });
      }
    };
    for (const ir::Condition& condition : rule.conditions) {
      SortId compared = signature_.sort_of(condition.right[0]);
      propagate(compared, condition.left[0]);
      propagate(compared, condition.right[0]);
    }
    ir::for_each_term(rule, visit);
    propagate(signature_.operations[rule.head()].result, rule.right[0]);
    visit(rule.left, true);
  }

  const ir::RuleSystem& system_;
  SymbolId data_;  // A pseudo-symbol for all of Tram's literals. It is numbered after the real symbols.
  std::vector<SymbolId> parents_;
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
