// The lambda calculus with numbers: two rules, and six orders in which to apply them.
//
//   lambda by-name '(\x. \y. y + 1) ((\w. w w) (\w. w w)) 2'
#include <cctype>
#include <iostream>
#include <map>
#include <pleach/strategy.hpp>
#include <sstream>

namespace {

using namespace pleach;
using nominal::Bind;
using nominal::Name;

struct Exp;
using E = std::shared_ptr<const Exp>;
struct Num {
  std::uint64_t value;
};
struct Var {
  Name name;
};
struct Lam {
  Bind<E> bind;
};
struct App {
  E function, argument;
};
struct Opn {
  char op;
  E left, right;
};
struct Exp : std::variant<Num, Var, Lam, App, Opn> {
  using variant::variant;
};

constexpr auto beta = rule([](const App& app) -> std::optional<E> {
  const auto* lam = as<Lam>(app.function);
  if (lam == nullptr) return std::nullopt;
  return nominal::subst(lam->bind.name, app.argument, lam->bind.term);
});

constexpr auto arithmetic = rule([](const Opn& opn) -> std::optional<Num> {
  const auto* left = as<Num>(opn.left);
  const auto* right = as<Num>(opn.right);
  if (left == nullptr || right == nullptr) return std::nullopt;
  return Num{opn.op == '+' ? left->value + right->value : left->value * right->value};
});

using Evaluator = AnyStrategy<E>;

/// Evaluates the function and the operands, but nothing under a lambda. `on_argument` chooses self or id.
Evaluator weak(const Evaluator& step, auto on_argument) {
  return rec([=](auto self) {
    const auto parts = congruence<App>(self, on_argument(self)) | congruence<Opn>(id, self, self);
    return attempt(parts >> attempt(step >> self));
  });
}

std::map<std::string, Evaluator> evaluators(const Evaluator& step) {
  return {{"reduce", reduce(step)},
          {"innermost", innermost(step)},
          {"outermost", outermost(step)},
          {"by-value", weak(step, [](auto self) { return self; })},
          {"by-name", weak(step, [](auto /*self*/) { return id; })},
          {"one-step", oncetd(step)}};
}

std::string text(const E& e) {
  return match(
      e, [](const Num& num) { return std::to_string(num.value); }, [](const Var& var) { return show(var.name); },
      [](const Lam& lam) { return "(\\" + show(lam.bind.name) + ". " + text(lam.bind.term) + ")"; },
      [](const App& app) { return "(" + text(app.function) + " " + text(app.argument) + ")"; },
      [](const Opn& opn) { return "(" + text(opn.left) + " " + opn.op + " " + text(opn.right) + ")"; });
}

class Parser {
 public:
  explicit Parser(const std::string& source) : in_(source) {
    if (source.size() > 2000) throw std::runtime_error("the term is over 2000 bytes long");  // This parser recurses.
  }

  E whole() {
    E e = operation('+');
    if (peek() != EOF) throw std::runtime_error("expected the end of the term");
    return e;
  }

 private:
  int peek() { return (in_ >> std::ws).peek(); }
  bool accept(char c) { return peek() == c && in_.ignore(); }

  E operation(char op) {
    const auto operand = [&] { return op == '+' ? operation('*') : application(); };
    E e = operand();
    while (accept(op)) e = make<E>(Opn{op, e, operand()});
    return e;
  }

  E application() {
    E e = atom();
    while (std::isalnum(peek()) != 0 || peek() == '(' || peek() == '\\') e = make<E>(App{e, atom()});
    return e;
  }

  E atom() {
    if (std::uint64_t value = 0; std::isdigit(peek()) != 0 && in_ >> value) return make<E>(Num{value});
    if (accept('\\')) {
      const Name parameter = name();
      if (!accept('.')) throw std::runtime_error("expected '.' after " + parameter.base);
      return make<E>(Lam{{parameter, operation('+')}});
    }
    if (!accept('(')) return make<E>(Var{name()});
    E e = operation('+');
    if (!accept(')')) throw std::runtime_error("expected ')'");
    return e;
  }

  Name name() {
    if (std::isalpha(peek()) == 0) throw std::runtime_error("expected a term");
    Name read;
    while (std::isalnum(in_.peek()) != 0) read.base += static_cast<char>(in_.get());
    return read;
  }

  std::istringstream in_;
};

}  // namespace

int main(int argc, char** argv) try {
  int steps = 0;
  const auto counted = query([&](const E& /*reduct*/) {
    if (++steps > 1000) throw std::runtime_error("no result after 1000 steps");
  });
  const auto choices = evaluators((beta | arithmetic) >> counted);
  if (argc != 3 || !choices.contains(argv[1])) {
    std::cerr << "usage: lambda ORDER TERM, where ORDER is one of:";
    for (const auto& [name, evaluator] : choices) std::cerr << ' ' << name;
    std::cerr << '\n';
    return 2;
  }
  const E result = rewrite(choices.at(argv[1]), Parser(argv[2]).whole());
  std::cout << text(result) << "\nsteps: " << steps << '\n';
} catch (const std::exception& error) {
  std::cerr << "lambda: " << error.what() << '\n';
  return 1;
}
