#include "naive.hpp"

#include <algorithm>
#include <list>
#include <unordered_map>

namespace naive {
namespace {

using Bindings = std::map<std::string_view, const Tree*>;

struct TooMuchWork {};

class Rewriter {
 public:
  Rewriter(const std::vector<Rule>& rules, bool outermost) : outermost_(outermost) {
    for (const Rule& rule : rules) rules_[rule.left.name].push_back(&rule);
  }

  Tree normalise(Tree tree) {
    if (++nesting_ > 50) throw TooMuchWork();
    while (step(tree)) spend();
    --nesting_;
    return tree;
  }

 private:
  void spend() {
    if (++work_ > 8000) throw TooMuchWork();
  }

  static bool match(const Tree& pattern, const Tree& tree, Bindings& bindings) {
    if (pattern.is_variable()) return *bindings.try_emplace(pattern.name, &tree).first->second == tree;
    return pattern.name == tree.name &&
           std::ranges::equal(pattern.arguments, tree.arguments,
                              [&](const Tree& part, const Tree& argument) { return match(part, argument, bindings); });
  }

  Tree instantiate(const Tree& tree, const Bindings& bindings) {
    spend();
    if (tree.is_variable()) return instantiate(*bindings.at(tree.name), {});
    Tree result{tree.name};
    for (const Tree& argument : tree.arguments) result.arguments.push_back(instantiate(argument, bindings));
    return result;
  }

  bool holds(const Condition& condition, Bindings& bindings, std::list<Tree>& values) {
    const Tree& left = values.emplace_back(normalise(instantiate(condition.left, bindings)));
    if (condition.relation == Relation::match) return match(condition.right, left, bindings);
    return (left == normalise(instantiate(condition.right, bindings))) == (condition.relation == Relation::equal);
  }

  bool step_at_root(Tree& tree) {
    const auto candidates = rules_.find(tree.name);
    if (candidates == rules_.end()) return false;
    for (const Rule* rule : candidates->second) {
      Bindings bindings;
      std::list<Tree> values;  // Bindings may point into them.
      if (match(rule->left, tree, bindings) && std::ranges::all_of(rule->conditions, [&](const Condition& condition) {
            return holds(condition, bindings, values);
          })) {
        tree = instantiate(rule->right, bindings);
        return true;
      }
    }
    return false;
  }

  bool step(Tree& tree) {
    spend();
    if (outermost_ && step_at_root(tree)) return true;
    if (std::ranges::any_of(tree.arguments, [&](Tree& argument) { return step(argument); })) return true;
    return !outermost_ && step_at_root(tree);
  }

  std::unordered_map<std::string_view, std::vector<const Rule*>> rules_;  // By the root of the left side, in order.
  bool outermost_;
  int work_ = 0;
  int nesting_ = 0;
};

}  // namespace

std::string text(const Tree& tree) {
  std::string result = tree.name;
  for (const Tree& argument : tree.arguments)
    result += (&argument == tree.arguments.data() ? "(" : ",") + text(argument);
  return tree.arguments.empty() ? result : result + ")";
}

std::optional<Tree> normal_form(const std::vector<Rule>& rules, const Tree& tree, bool outermost) {
  try {
    return Rewriter(rules, outermost).normalise(tree);
  } catch (const TooMuchWork&) {
    return std::nullopt;
  }
}

}  // namespace naive
