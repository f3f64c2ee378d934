// The jobs of jobs.str as a C++ programmer would write them: std::variant, shared_ptr, unchanged subtrees shared.
#include <cstdint>
#include <cstdio>
#include <ctime>
#include <memory>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

namespace {

struct Node;
using Exp = std::shared_ptr<const Node>;

struct Int {
  std::int64_t value;
};
struct Var {
  std::string name;
};
struct Add {
  Exp left, right;
};
struct Mul {
  Exp left, right;
};
struct Let {
  std::string name;
  Exp value, body;
};
struct Node {
  std::variant<Int, Var, Add, Mul, Let> form;
};

template <typename Form>
Exp make(Form form) {
  return std::make_shared<const Node>(Node{std::move(form)});
}

template <typename Form>
const Form* as(const Exp& exp) {
  return std::get_if<Form>(&exp->form);
}

/// Applies the Fold rules at the root. Returns null if none applies.
Exp folded(const Add& sum) {
  const auto* right = as<Int>(sum.right);
  if (right == nullptr) return nullptr;
  if (const auto* left = as<Int>(sum.left)) return make(Int{left->value + right->value});
  return right->value == 0 ? sum.left : nullptr;
}

Exp folded(const Mul& product) {
  const auto* left = as<Int>(product.left);
  if (left == nullptr || left->value > 1) return nullptr;
  return left->value == 0 ? product.left : product.right;
}

template <typename Form>
Exp simplest(Form form) {
  Exp result = folded(form);
  return result ? result : make(std::move(form));
}

Exp fold(const Exp& exp) {
  const auto operands_first = [&](const auto& before) {
    std::decay_t<decltype(before)> after{fold(before.left), fold(before.right)};
    if (Exp result = folded(after)) return result;
    return after.left == before.left && after.right == before.right ? exp : make(std::move(after));
  };
  if (const auto* sum = as<Add>(exp)) return operands_first(*sum);
  if (const auto* product = as<Mul>(exp)) return operands_first(*product);
  return exp;
}

/// Returns the derivative of a term that is in normal form. The result is in normal form too.
Exp derive(const Exp& exp) {
  static const Exp zero = make(Int{0});
  static const Exp one = make(Int{1});
  if (const auto* sum = as<Add>(exp)) return simplest(Add{derive(sum->left), derive(sum->right)});
  if (const auto* product = as<Mul>(exp)) {
    return simplest(Add{simplest(Mul{derive(product->left), product->right}),
                        simplest(Mul{product->left, derive(product->right)})});
  }
  return as<Var>(exp) != nullptr ? one : zero;
}

class Renamer {
 public:
  Exp rename(const Exp& exp) {
    const auto operands = [&](const auto& before) {
      std::decay_t<decltype(before)> after{rename(before.left), rename(before.right)};
      return after.left == before.left && after.right == before.right ? exp : make(std::move(after));
    };
    if (const auto* sum = as<Add>(exp)) return operands(*sum);
    if (const auto* product = as<Mul>(exp)) return operands(*product);
    if (const auto* variable = as<Var>(exp)) {
      const auto found = names_.find(variable->name);
      return found == names_.end() || found->second.empty() ? exp : make(Var{found->second.back()});
    }
    const auto* let = as<Let>(exp);
    if (let == nullptr) return exp;
    Exp value = rename(let->value);
    std::vector<std::string>& stack = names_[let->name];
    stack.push_back(let->name + "_" + std::to_string(made_++));
    Exp body = rename(let->body);
    Exp result = make(Let{std::move(stack.back()), std::move(value), std::move(body)});
    stack.pop_back();
    return result;
  }

 private:
  std::unordered_map<std::string, std::vector<std::string>> names_;
  std::size_t made_ = 0;
};

Exp tree(std::int64_t leaves, std::int64_t seed, bool has_lets) {
  const std::int64_t next = seed * 48271 % 2147483647;
  const std::string name(1, static_cast<char>('a' + next / 16 % 4));
  if (leaves == 1) return next % 3 == 0 ? make(Var{name}) : make(Int{next % 7});
  const Exp left = tree(leaves / 2, next, has_lets);
  const Exp right = tree(leaves - leaves / 2, next + 1, has_lets);
  if (next % 4 == 0) return make(Mul{left, right});
  return next % 4 == 1 && has_lets ? make(Let{name, left, right}) : make(Add{left, right});
}

struct Counts {
  std::size_t nodes = 0;
  std::size_t fresh_names = 0;

  void add(const Exp& exp) {
    ++nodes;
    const auto both = [&](const Exp& first, const Exp& second) {
      add(first);
      add(second);
    };
    if (const auto* variable = as<Var>(exp)) fresh_names += variable->name.size() > 1 ? 1 : 0;
    if (const auto* sum = as<Add>(exp)) both(sum->left, sum->right);
    if (const auto* product = as<Mul>(exp)) both(product->left, product->right);
    if (const auto* let = as<Let>(exp)) both(let->value, let->body);
  }
};

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const std::string job = argv[1];
  Exp exp = tree(std::atol(argv[2]), 1, job == "rename");
  const std::clock_t start = std::clock();
  // The input is freed after the clock has stopped, which favours this program over pleach.
  const Exp result = job == "fold" ? fold(exp) : job == "innermost" ? derive(fold(exp)) : Renamer().rename(exp);
  const std::clock_t microseconds = std::clock() - start;
  Counts counts;
  counts.add(result);
  std::printf("(%ld,%zu,%zu)\n", microseconds, counts.nodes, counts.fresh_names);
}
