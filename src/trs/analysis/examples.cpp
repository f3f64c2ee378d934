#include "trs/analysis/examples.hpp"

namespace pleach::internal::trs::analysis {
namespace {

constexpr std::size_t samples_per_sort = 12;
constexpr std::size_t max_sample_size = 1000;

}  // namespace

Examples::Examples(const Signature& signature, bool allows_variables, Fuel& fuel)
    : signature_(signature), allows_variables_(allows_variables), fuel_(fuel), samples_(signature.constructors.size()) {
  const auto is_constant = [&](const FlatNode& node) {
    return !is_symbol(node) || signature.operations[node.value].arguments.empty();
  };
  for (SortId sort = 0; sort < samples_.size(); ++sort) {
    for (const FlatNode& node : signature.constructors[sort]) {
      if (is_constant(node)) samples_[sort].push_back({node});
      if (!is_symbol(node)) samples_[sort].push_back({{.kind = node.kind, .value = 1}});
    }
  }
  if (allows_variables) samples_[Signature::unknown] = {{variable_node(0)}, {variable_node(1)}};
  fuel.within(2'000'000, [&] {
    for (bool has_grown = true; std::exchange(has_grown, false);) {
      for (SortId sort = 0; sort < samples_.size(); ++sort) {
        for (const FlatNode& node : signature.constructors[sort]) {
          if (!is_constant(node) && grow(sort, node.value)) has_grown = true;
        }
      }
    }
  });
}

/// Adds example terms headed by `constructor` to `samples_[sort]`. One has the first sample of each argument's sort;
/// each of the others has the newest sample in one argument instead. Returns whether any term was new.
bool Examples::grow(SortId sort, SymbolId constructor) {
  const std::vector<SortId>& sorts = signature_.operations[constructor].arguments;
  std::vector<FlatTerm>& known = samples_[sort];
  const std::size_t before = known.size();
  fuel_.spend(sorts.size());
  if (std::ranges::any_of(sorts, [&](SortId each) { return samples_[each].empty(); })) return false;
  for (std::size_t varied = sorts.size() + 1; varied-- > 0 && known.size() < samples_per_sort;) {
    std::vector<FlatView> arguments;
    arguments.reserve(sorts.size());
    for (const SortId each : sorts) {
      arguments.emplace_back(arguments.size() == varied ? samples_[each].back() : samples_[each].front());
    }
    FlatTerm sample = application(symbol_node(constructor), arguments);
    fuel_.spend(sample.size());
    if (sample.size() <= max_sample_size && std::ranges::count(known, sample) == 0) known.push_back(std::move(sample));
  }
  return known.size() > before;
}

std::optional<FlatTerm> Examples::find(FlatView pattern, std::size_t most,
                                       const std::function<bool(FlatView)>& is_wanted) {
  const std::uint32_t count = variable_limit(pattern);
  std::vector<SortId> sorts(count);
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    for_each_argument(pattern, at, [&](std::uint32_t index, std::size_t place) {
      if (!is_variable(pattern[place])) return;
      SortId& sort = sorts[pattern[place].value];
      sort = std::max(sort, signature_.operations[pattern[at].value].arguments[index]);
    });
  }
  for (SortId& sort : sorts) {
    if (!samples_[sort].empty()) continue;
    if (!allows_variables_) return std::nullopt;
    sort = Signature::unknown;
  }
  // Each choice says which sample term every variable gets. It is a sorted list of variables, in which one that occurs
  // n times gets sample number n of its sort.
  std::vector<std::vector<std::uint32_t>> choices(1);
  for (std::size_t next = 0; next < choices.size(); ++next) {
    const std::vector<std::uint32_t> choice = choices[next];
    Bindings bindings;
    for (std::uint32_t variable = 0; variable < count; ++variable) {
      const std::vector<FlatTerm>& samples = samples_[sorts[variable]];
      const auto moves = static_cast<std::size_t>(std::ranges::count(choice, variable));
      if (sorts[variable] != Signature::unknown || moves > 0) bindings[variable] = samples[moves];
      if (moves + 1 < samples.size() && choices.size() < most && (choice.empty() || variable >= choice.back())) {
        choices.emplace_back(choice).push_back(variable);
      }
    }
    FlatTerm instance = instantiate(pattern, bindings, fuel_);
    renumber_variables({&instance});
    if (is_wanted(instance)) return instance;
  }
  return std::nullopt;
}

}  // namespace pleach::internal::trs::analysis
