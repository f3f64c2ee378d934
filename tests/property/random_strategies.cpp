// A variable here is bound by the pattern that opens its scope, or is matched in just one place. So the interpreter
// needs no analysis: a match fills a cell that is empty and compares one that is full, and nothing empties a cell.
#include "random_strategies.hpp"

#include <algorithm>
#include <map>
#include <memory>
#include <random>

#include "support/format.hpp"

namespace pleach::internal::random_strategies {
namespace {

/// A value, a pattern, a term to build or a strategy, as its `form` and its parent say.
struct Syntax {
  std::string form;
  std::string name = {};
  std::vector<Syntax> parts = {};
};

struct Datum {
  std::string root;  // "[]" for a list, and "" for a tuple.
  std::vector<Datum> children = {};
  bool is_marked = false;  // With the annotation A().

  bool operator==(const Datum&) const = default;

  [[nodiscard]] std::size_t size() const {
    std::size_t total = 1;
    for (const Datum& child : children) total += child.size();
    return total;
  }
};

template <typename Item, typename Show>
std::string listed(const std::vector<Item>& items, const Show& show) {
  std::string text;
  for (const Item& item : items) text += (text.empty() ? "" : ",") + show(item);
  return text;
}

std::string applied(const std::string& root, const std::string& inside) {
  if (root == "[]") return "[" + inside + "]";
  return root == "1" || root == "\"s\"" ? root : root + "(" + inside + ")";
}

std::string shown(const Datum& datum) {
  return applied(datum.root, listed(datum.children, shown)) + (datum.is_marked ? "{A()}" : "");
}

std::string written(const Syntax& s) {
  const auto part = [&](std::size_t i) { return written(s.parts[i]); };
  if (s.form == "node") return applied(s.name, listed(s.parts, written));
  if (s.form == "cons") return formatted("[{}|{}]", part(0), part(1));
  if (s.form == "alias") return formatted("{}@{}", s.name, part(0));
  if (s.form == "run") return formatted("(<{}>{})", part(0), part(1));
  if (s.form == "?" || s.form == "!") return formatted("({}{})", s.form, part(0));
  if (s.form == ";" || s.form == "<+") return formatted("({} {} {})", part(0), s.form, part(1));
  if (s.form == "if") return formatted("({} < {} + {})", part(0), part(1), part(2));
  if (s.form == "scope") return formatted("{{{0}x,{0}y,{0}z: {1}}}", s.name, part(0));
  if (s.form == "let") return formatted("let {}(|) = {} in {} end", s.name, part(0), part(1));
  if (s.form == "call") return formatted("{}({}|{})", s.name, part(0), part(1));
  if (s.form == "higher") return formatted("{}({})", s.name, part(0));
  if (s.form == "name") return s.name;
  return s.parts.empty() ? s.form : formatted("{}({})", s.form, part(0));
}

class Interpreter {
 public:
  struct Exhausted {};
  struct Aborted {};
  using Result = std::optional<Datum>;

  explicit Interpreter(const std::map<std::string, Syntax>& definitions) : definitions_(definitions) {}

  Result run(const Syntax& s, const Datum& term) { return run(s, term, {}); }

 private:
  struct Closure;
  struct Scope {
    std::map<std::string, std::shared_ptr<Result>> cells;
    std::map<std::string, const Closure*> strategies;
  };
  struct Closure {
    const Syntax& body;
    const Scope& scope;
  };

  static bool fits(const Syntax& p, const Datum& term, const Scope& scope, std::map<std::string, Datum>& bound) {
    if (p.form == "_") return true;
    if (p.form == "name" || p.form == "alias") {
      const Result& cell = *scope.cells.at(p.name);
      if ((cell ? *cell : bound.emplace(p.name, term).first->second) != term) return false;
      return p.parts.empty() || fits(p.parts[0], term, scope, bound);
    }
    if (p.form == "cons") {
      return term.root == "[]" && !term.children.empty() && fits(p.parts[0], term.children[0], scope, bound) &&
             fits(p.parts[1], {"[]", {term.children.begin() + 1, term.children.end()}}, scope, bound);
    }
    if (p.name != term.root || p.parts.size() != term.children.size()) return false;
    for (std::size_t i = 0; i < p.parts.size(); ++i) {
      if (!fits(p.parts[i], term.children[i], scope, bound)) return false;
    }
    return true;
  }

  /// The strategies in a term run first, from left to right, and then its variables are read.
  bool run_within(const Syntax& t, const Scope& scope, std::map<const Syntax*, Datum>& results) {
    if (t.form != "run")
      return std::ranges::all_of(t.parts, [&](const Syntax& part) { return run_within(part, scope, results); });
    Result result = build(t.parts[1], scope);
    if (result) result = run(t.parts[0], *result, scope);
    if (result) results.emplace(&t, *result);
    return result.has_value();
  }

  static Result assemble(const Syntax& t, const Scope& scope, const std::map<const Syntax*, Datum>& results) {
    if (t.form == "run") return results.at(&t);
    if (t.form == "name") return *scope.cells.at(t.name);
    Datum whole{t.name};
    for (const Syntax& part : t.parts) {
      const Result child = assemble(part, scope, results);
      if (!child) return std::nullopt;
      whole.children.push_back(*child);
    }
    return t.form == "cons" ? joined(whole.children[0], whole.children[1]) : whole;
  }

  static Result joined(const Datum& head, Datum tail) {
    if (tail.root != "[]") return std::nullopt;
    tail.children.insert(tail.children.begin(), head);
    return tail;
  }

  Result build(const Syntax& t, const Scope& scope) {
    std::map<const Syntax*, Datum> results;
    return run_within(t, scope, results) ? assemble(t, scope, results) : std::nullopt;
  }

  Result traverse(const Syntax& s, Datum term, const Scope& scope) {
    bool has_succeeded = s.form == "all";
    for (std::size_t i = 0; i < term.children.size(); ++i) {
      const Result child = run(s.parts[s.form == "node" ? i : 0], term.children[i], scope);
      if (!child && (s.form == "all" || s.form == "node")) return std::nullopt;
      if (!child) continue;
      term.children[i] = *child;
      has_succeeded = true;
      if (s.form == "one") break;
    }
    return has_succeeded || s.form == "node" ? Result(term) : std::nullopt;
  }

  Result run(const Syntax& s, const Datum& term, const Scope& scope) {
    if (++steps_ > 600 || term.size() > 80) throw Exhausted();
    const auto part = [&](std::size_t i, const Datum& on) { return run(s.parts[i], on, scope); };
    if (s.form == "id" || s.form == "fail") return s.form == "id" ? Result(term) : std::nullopt;
    if (s.form == "!") return build(s.parts[0], scope);
    if (s.form == "?") {
      std::map<std::string, Datum> bound;
      if (!fits(s.parts[0], term, scope, bound)) return std::nullopt;
      for (const auto& [name, value] : bound) *scope.cells.at(name) = value;
      return term;
    }
    if (s.form == "all" || s.form == "one" || s.form == "some") return traverse(s, term, scope);
    if (s.form == "node") {
      return s.name == term.root && s.parts.size() == term.children.size() ? traverse(s, term, scope) : std::nullopt;
    }
    if (s.form == "name") return run(scope.strategies.at(s.name)->body, term, scope.strategies.at(s.name)->scope);
    if (s.form == "scope") {
      Scope inner = scope;
      for (const char* letter : {"x", "y", "z"}) inner.cells[s.name + letter] = std::make_shared<Result>();
      return run(s.parts[0], term, inner);
    }
    const Closure closure{s.parts[0], scope};
    if (s.form == "let") {
      Scope inner = scope;
      inner.strategies[s.name] = &closure;
      return run(s.parts[1], term, inner);
    }
    if (s.form == "call" || s.form == "higher") {
      const Result argument = s.form == "call" ? build(s.parts[1], scope) : term;
      if (!argument) return std::nullopt;
      return run(definitions_.at(s.name), term, {{{"t", std::make_shared<Result>(argument)}}, {{"s", &closure}}});
    }
    Result first = part(0, term);
    if (s.form == ";") return first ? part(1, *first) : first;
    if (s.form == "<+") return first ? first : part(1, term);
    if (s.form == "if") return first ? part(1, *first) : part(2, term);
    if (s.form == "with" && !first) throw Aborted();
    return first.has_value() == (s.form != "not") ? Result(term) : std::nullopt;
  }

  const std::map<std::string, Syntax>& definitions_;
  unsigned steps_ = 0;
};

class Generator {
 public:
  explicit Generator(unsigned seed) : random_(seed) {}

  Sample run() {
    add_traversals();
    constexpr unsigned helpers = 4;
    for (; helpers_ < helpers; ++helpers_) {
      Syntax body = strategy(3, {{"t"}, {"s"}});
      // Recursion that wraps its argument anew at each level needs closures.
      const Syntax again{"call", helper(helpers_), {strategy(1, {{"t"}, {"s"}}), {"name", "t"}}};
      if (pick(2) == 0) body = {pick(2) == 0 ? "<+" : ";", {}, {body, {pick(2) == 0 ? "all" : "some", {}, {again}}}};
      define(helper(helpers_), "(s|t)", body);
    }
    constexpr unsigned strategies = 8;
    constexpr unsigned subjects = 8;
    for (unsigned number = 0; number < strategies; ++number) {
      const Syntax tested = strategy(4, {});
      sample_.text += formatted("  main = ?({}, <id>); ({} < !F(<id>) + !B())\n", number, written(tested));
      for (unsigned i = 0; i < subjects; ++i) add_case(number, tested, datum(3));
    }
    return sample_;
  }

 private:
  struct Names {
    std::vector<std::string> variables = {};
    std::vector<std::string> strategies = {};
  };

  unsigned pick(std::size_t choices) { return static_cast<unsigned>(random_() % choices); }
  std::string one_of(const std::vector<std::string>& choices) { return choices[pick(choices.size())]; }
  static std::string helper(unsigned number) { return formatted("helper{}", number); }

  void define(const std::string& name, std::string_view parameters, const Syntax& body) {
    definitions_[name] = body;
    sample_.text += formatted("  {}{} = {}\n", name, parameters, written(body));
  }

  void add_traversals() {
    const Syntax s{"name", "s"};
    const auto self = [&](const std::string& name) { return Syntax{"higher", name, {s}}; };
    const auto below = [&](const std::string& form, const std::string& name) { return Syntax{form, {}, {self(name)}}; };
    define("try", "(s)", {"<+", {}, {s, {"id"}}});
    define("repeat", "(s)", {"if", {}, {s, self("repeat"), {"id"}}});
    define("bottomup", "(s)", {";", {}, {below("all", "bottomup"), self("try")}});
    define("topdown", "(s)", {";", {}, {self("try"), below("all", "topdown")}});
    define("oncetd", "(s)", {"<+", {}, {s, below("one", "oncetd")}});
    define("normalise", "(s)", {";", {}, {below("all", "normalise"), {"if", {}, {s, self("normalise"), {"id"}}}}});
  }

  void add_case(unsigned number, const Syntax& tested, const Datum& subject) {
    const std::string input = formatted("({},{})", number, shown(subject));
    try {
      const Interpreter::Result result = Interpreter(definitions_).run(tested, subject);
      sample_.cases.push_back({input, result ? formatted("F({})", shown(*result)) : "B()"});
    } catch (const Interpreter::Aborted&) {
      sample_.cases.push_back({input, std::nullopt});
    } catch (const Interpreter::Exhausted&) {
      return;
    }
  }

  template <typename Make>
  Syntax node(int depth, const Make& make) {
    static const std::vector<std::pair<std::string, unsigned>> roots = {{"A", 0},  {"B", 0}, {"1", 0}, {"\"s\"", 0},
                                                                        {"[]", 0}, {"F", 1}, {"F", 1}, {"G", 2},
                                                                        {"G", 2},  {"", 2},  {"[]", 2}};
    const auto& [name, arity] = roots[depth <= 0 ? pick(5) : pick(3) == 0 ? pick(roots.size()) : 5 + pick(6)];
    Syntax result{"node", name};
    while (result.parts.size() < arity) result.parts.push_back(make());
    return result;
  }

  Datum datum(int depth) {
    const Syntax root = node(depth, [] { return Syntax(); });
    // The tail of a list could carry its annotations into the middle of another.
    Datum result{root.name, {}, root.name != "[]" && pick(10) == 0};
    while (result.children.size() < root.parts.size()) result.children.push_back(datum(depth - 1));
    return result;
  }

  Syntax pattern(int depth, const std::vector<std::string>& choices, Names& bound) {
    const auto part = [&] {
      if (depth > 0 && pick(4) == 0) return pattern(depth - 1, choices, bound);
      if (choices.empty() || pick(5) == 0) return Syntax{"_"};
      bound.variables.push_back(one_of(choices));
      return Syntax{"name", bound.variables.back()};
    };
    if (pick(8) == 0) return {"cons", {}, {part(), part()}};
    Syntax result = node(pick(4) == 0 ? 0 : 1, part);
    if (choices.empty() || pick(8) != 0) return result;
    bound.variables.push_back(one_of(choices));
    return {"alias", bound.variables.back(), {result}};
  }

  Syntax term(int depth, const Names& names) {
    const auto part = [&] { return term(depth - 1, names); };
    if (!names.variables.empty() && pick(depth > 0 ? 3 : 5) >= (depth > 0 ? 2 : 1))
      return {"name", one_of(names.variables)};
    if (depth > 0 && pick(8) == 0) return {"run", {}, {strategy(1, names), part()}};
    return depth > 0 && pick(8) == 0 ? Syntax{"cons", {}, {part(), part()}} : node(depth, part);
  }

  Syntax rule(int depth, Names names) {
    const std::string stem = formatted("v{}", ++named_);
    std::vector<std::string> choices{stem + "x", stem + "y", stem + "x", stem + "y"};
    if (!names.variables.empty() && names.variables[0] == "t") choices.emplace_back("t");
    Syntax body{"?", {}, {pattern(2, choices, names)}};
    if (depth > 0 && pick(3) == 0) body = {";", {}, {body, {"where", {}, {strategy(depth - 1, names)}}}};
    if (depth > 0 && pick(4) == 0) {
      // It may be bound or not, within a closure or a branch that fails.
      Syntax binder{";", {}, {{"?", {}, {{"name", stem + "z"}}}, strategy(0, names)}};
      for (unsigned layers = pick(3); layers > 0; --layers) binder = {one_of({"one", "all", "some"}), {}, {binder}};
      body = {";", {}, {body, pick(2) == 0 ? Syntax{"higher", "try", {binder}} : Syntax{"<+", {}, {binder, {"id"}}}}};
      names.variables.push_back(stem + "z");
    }
    return {"scope", stem, {{";", {}, {body, {"!", {}, {term(1 + static_cast<int>(pick(2)), names)}}}}}};
  }

  Syntax rules(int depth, const Names& names) {
    Syntax result = rule(depth, names);
    for (unsigned more = pick(5); more > 0; --more) result = {"<+", {}, {rule(depth - 1, names), result}};
    return result;
  }

  Syntax strategy(int depth, const Names& names) {
    const auto part = [&] { return strategy(depth - 1, names); };
    if (!names.strategies.empty() && pick(depth > 0 ? 6 : 2) == 0) return {"name", one_of(names.strategies)};
    if (depth <= 0) return pick(3) == 0 ? rule(0, names) : Syntax{pick(5) == 0 ? "fail" : "id"};
    switch (pick(14)) {
      case 0: return {";", {}, {part(), part()}};
      case 1:
      case 2: return {"<+", {}, {part(), part()}};
      case 3: return {"if", {}, {part(), part(), part()}};
      case 4: return {one_of({"all", "one", "some", "where", "not", "all", "where", "with"}), {}, {part()}};
      case 5: return node(1, part);
      case 6: return {"higher", "normalise", {rules(1, names)}};
      case 7:
      case 8: return {"higher", one_of({"try", "repeat", "bottomup", "topdown", "oncetd"}), {part()}};
      case 9:
      case 10: return helpers_ == 0 ? part() : Syntax{"call", helper(pick(helpers_)), {part(), term(1, names)}};
      case 11: {
        Names inner = names;
        inner.strategies.push_back(formatted("local{}", ++named_));
        return {"let", inner.strategies.back(), {part(), strategy(depth - 1, inner)}};
      }
      default: return rules(depth - 1, names);
    }
  }

  std::mt19937 random_;
  Sample sample_{"module random\nsignature constructors A : T  B : T  F : T -> T  G : T * T -> T\nstrategies\n", {}};
  std::map<std::string, Syntax> definitions_;
  unsigned helpers_ = 0;
  unsigned named_ = 0;
};

}  // namespace

Sample generate(unsigned seed) { return Generator(seed).run(); }

}  // namespace pleach::internal::random_strategies
