// Runs Stratego on a tree of C++ types, with one strategy that is written in C++.
#include <iostream>
#include <map>
#include <pleach/pleach.hpp>
#include <variant>

struct Exp;
using E = std::shared_ptr<const Exp>;
struct Num {
  int value;
};
struct Var {
  std::string name;
};
struct Add {
  E left, right;
};
struct Exp : std::variant<Num, Var, Add> {
  using variant::variant;
};

constexpr const char* rules = R"(
  module fold
  imports libstratego-lib
  signature constructors
    Num : Int -> Exp   Var : String -> Exp   Add : Exp * Exp -> Exp
  strategies
    external value-of
    fold = bottomup(try(Fold))
    Fold : Var(x) -> Num(<value-of> x)
    Fold : Add(Num(a), Num(b)) -> Num(<add> (a, b))
)";

int main() try {
  const std::map<std::string_view, int> known{{"x", 40}};
  const auto value_of = [&](const pleach::Term& name, auto /*arguments*/) -> std::optional<pleach::Term> {
    const auto found = known.find(name.string().value_or(""));
    if (found == known.end()) return std::nullopt;
    return name.context().integer(found->second);
  };
  const pleach::Context context(pleach::Program::from_text("fold.str", rules, {.externals = {{"value-of", value_of}}}));

  const E input = pleach::from_term<E>(context.parse(R"(Add(Var("y"), Add(Var("x"), Num(2))))"));
  if (const auto folded = context.run("fold", pleach::to_term(context, input))) {
    std::cout << pleach::show(pleach::from_term<E>(*folded)) << '\n';
  }
} catch (const std::exception& error) {
  std::cerr << error.what();
  return 1;
}
