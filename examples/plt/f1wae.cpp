// F1WAE with the C++ library: the syntax is plain structs, and substitution is a strategy.
#include <iostream>
#include <map>
#include <pleach/strategy.hpp>

using namespace pleach;

struct Exp;
using E = std::shared_ptr<const Exp>;
// clang-format off
struct Num  { double n; };
struct Add  { E lhs, rhs; };
struct Sub  { E lhs, rhs; };
struct With { std::string name; E named, body; };
struct Id   { std::string name; };
struct App  { std::string function; E argument; };
struct Exp : std::variant<Num, Add, Sub, With, Id, App> { using variant::variant; };

struct FunDef { std::string parameter; E body; };
using FunDefs = std::map<std::string, FunDef>;
// clang-format on

/// Only two kinds of node need a rule. A `with` that binds the same name shadows it; `all` handles the rest.
E subst(const E& e, const std::string& name, double value) {
  const auto replace = rule([&](const Id& use) { return use.name == name; }) >> build(make<E>(Num{value}));
  const auto rebinds = rule([&](const With& with) { return with.name == name; });
  return rewrite(rec([&](auto self) { return replace | rebinds >> congruence<With>(id, self, id) | all(self); }), e);
}

double interp(const E& e, const FunDefs& defs) {
  return match(
      e, [](const Num& num) { return num.n; },
      [&](const Add& add) { return interp(add.lhs, defs) + interp(add.rhs, defs); },
      [&](const Sub& sub) { return interp(sub.lhs, defs) - interp(sub.rhs, defs); },
      [&](const With& with) { return interp(subst(with.body, with.name, interp(with.named, defs)), defs); },
      [](const Id& use) -> double { throw std::runtime_error("free identifier " + use.name); },
      [&](const App& app) {
        if (!defs.contains(app.function)) throw std::runtime_error("unknown function " + app.function);
        const auto& [parameter, body] = defs.at(app.function);
        return interp(subst(body, parameter, interp(app.argument, defs)), defs);
      });
}

int main() {
  const auto e = [](auto node) { return make<E>(node); };
  const E x = e(Id{"x"});
  const E five = e(Num{5});
  const FunDefs defs{{"twice", {"x", e(Add{x, x})}}, {"leak", {"y", x}}};

  int failures = 0;
  const auto check = [&](const auto& node, const std::string& expected) {
    std::string given;
    try {
      given = show(interp(e(node), defs));
    } catch (const std::runtime_error& error) {
      given = error.what();
    }
    std::cout << (given == expected ? "good " : "BAD  ") << show(node) << " => " << given << '\n';
    if (given != expected) ++failures;
  };
  check(Sub{e(Num{20}), e(App{"twice", e(Num{10})})}, "0");
  check(With{"x", five, e(Add{x, e(With{"x", e(Num{1.5}), x})})}, "6.5");
  check(With{"x", five, e(With{"x", x, x})}, "5");
  check(With{"twice", five, e(App{"twice", e(Id{"twice"})})}, "10");
  check(With{"x", five, e(App{"leak", five})}, "free identifier x");
  check(App{"g", five}, "unknown function g");
  return failures;
}
