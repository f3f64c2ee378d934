// Well-sorted rule sets, over every kind of layout: enumerations, records, numerals, chains of digits, wrappers,
// tuples and nodes.
#include <algorithm>
#include <array>
#include <random>
#include <utility>

#include "random_rules.hpp"

namespace random_rules {
namespace {

class SortedGenerator {
 public:
  explicit SortedGenerator(unsigned seed) : random_(seed), suffix_("_" + std::to_string(seed)) {
    add_sort({{}, {}});
    add_sort({{}, {}, {}});
    add_sort({{}, {nat}});
    add_sort(some_constructors({bit, bit, colour, chance(30) ? nat : bit}));
    add_sort(chance(45)   ? Constructors{{}, {digits}, {digits}}
             : chance(50) ? Constructors{{}, {}, {bit, digits}}
             : chance(50) ? Constructors{{}, {colour, digits}}
                          : Constructors{{}, {digits, colour}, {digits}});
    add_sort(some_constructors({bit, record, digits, nat}));
    add_sort({{}, {below(list), list}});
    add_sort({{below(pair), below(pair)}});
    Constructors branches = some_constructors({tree, tree, below(tree), pair, chance(50) ? option : digits});
    branches.insert(branches.begin(), std::vector<Sort>());
    add_sort(branches);
    add_sort(chance(80) ? Constructors{{}, {list + below(3)}} : Constructors{{tree}});
    add_sort({{option, below(state), chance(50) ? list : digits}});
  }

  System run() && {
    for (unsigned i = 0; i < 14; ++i) {
      const Sort limit = i < 3 ? nat : i < 6 ? list : sort_count;
      Operation function{"f" + std::to_string(i) + suffix_, std::vector<Sort>(chance(6) ? 0 : 1 + below(3)),
                         below(limit)};
      for (Sort& sort : function.arguments) sort = below(limit);
      if (i > 9 && !function.arguments.empty())
        function.arguments[0] = function.result = std::array{nat, digits, list, tree}[i % 4];
      if (i == 6 || i == 9 || (i > 9 && chance(25))) function.result = chance(70) ? state : option;
      if (i == 8 && !function.arguments.empty() && !functions_[7].arguments.empty()) {
        function.arguments[0] = nat;
        function.result = functions_[7].arguments[0] = functions_[7].result;
      }
      functions_.push_back(function);
    }
    for (current_ = 0; current_ < functions_.size(); ++current_) {
      const Operation& function = functions_[current_];
      system_.operations += declaration(function);
      add_rules(function);
      for (int i = 0; i < 3; ++i)
        system_.subjects.push_back(apply(function, [&](Sort sort) { return value(sort, 3); }));
    }
    add_counting_loop();
    add_digit_functions();
    add_ignored_stuck_call();
    add_threaded_state();
    for (Sort sort = 0; sort < sort_count; ++sort) {
      for (unsigned i = 0; i < most_variables_; ++i) system_.variables += variable(i, sort).name + " ";
      system_.variables += ": " + name_of(sort) + "\n";
    }
    return std::move(system_);
  }

 private:
  using Sort = unsigned;
  using Constructors = std::vector<std::vector<Sort>>;
  using Tree = naive::Tree;
  enum : Sort { bit, colour, nat, record, digits, wide, list, pair, tree, option, state, sort_count };

  struct Operation {
    std::string name;
    std::vector<Sort> arguments;
    Sort result;
  };

  struct Known {
    Tree term;
    Sort sort;
    bool is_smaller;  // Than the argument that it is in.
  };

  unsigned below(std::size_t limit) { return static_cast<unsigned>(random_() % limit); }
  bool chance(unsigned percent) { return below(100) < percent; }
  std::string name_of(Sort sort) const { return "S" + std::to_string(sort) + suffix_; }
  Tree variable(std::size_t number, Sort sort) const { return {"X" + std::to_string(number) + name_of(sort)}; }

  Constructors some_constructors(const std::vector<Sort>& parts) {
    Constructors constructors(1 + below(4));
    for (std::vector<Sort>& arguments : constructors) {
      arguments.resize(below(5));
      for (Sort& sort : arguments) sort = parts[below(parts.size())];
    }
    return constructors;
  }

  std::string declaration(const Operation& operation) const {
    std::string text = operation.name + " :";
    for (const Sort sort : operation.arguments) text += " " + name_of(sort);
    return text + " -> " + name_of(operation.result) + "\n";
  }

  void add_sort(const Constructors& constructors) {
    const auto sort = static_cast<Sort>(sorts_.size());
    system_.sorts += name_of(sort) + "\n";
    std::vector<Operation>& made = sorts_.emplace_back();
    for (const std::vector<Sort>& arguments : constructors) {
      made.push_back({"c" + std::to_string(made.size()) + name_of(sort), arguments, sort});
      system_.constructors += declaration(made.back());
    }
  }

  template <typename Make>
  static Tree apply(const Operation& operation, const Make& make) {
    Tree term{operation.name};
    for (const Sort sort : operation.arguments) term.arguments.push_back(make(sort));
    return term;
  }

  const Operation& constructor(Sort sort) { return sorts_[sort][below(sorts_[sort].size())]; }

  Tree value(Sort sort, int depth) {
    if (sort == digits && depth > 1 && chance(4)) return numeral_of(50 + below(8));  // About a word's worth.
    return apply(depth <= 0 ? sorts_[sort][0] : constructor(sort), [&](Sort part) { return value(part, depth - 1); });
  }

  Tree with_digit(const Tree& rest) {
    const std::vector<Tree> choices = digit_patterns(rest);
    return choices[below(choices.size())];
  }

  Tree numeral_of(unsigned length) {
    Tree numeral = value(digits, 0);
    for (; length > 0; --length) numeral = with_digit(numeral);
    return numeral;
  }

  /// Returns the patterns for each first digit, whose other digits are `rest`.
  std::vector<Tree> digit_patterns(const Tree& rest) {
    std::vector<Tree> patterns;
    for (const Operation& digit : sorts_[digits]) {
      if (digit.arguments.size() == 1) patterns.push_back({digit.name, {rest}});
      if (digit.arguments.size() != 2) continue;
      for (const Operation& constant : sorts_[std::min(digit.arguments[0], digit.arguments[1])]) {
        patterns.push_back(apply(digit, [&](Sort part) { return part == digits ? rest : Tree{constant.name}; }));
      }
    }
    return patterns;
  }

  /// Adds something like arithmetic: a function of one numeral, and two of two numerals that call each other, digit by
  /// digit.
  void add_digit_functions() {
    const Tree x = variable(0, digits);
    const Tree y = variable(1, digits);
    const Operation unary{"fu" + suffix_, {digits}, digits};
    system_.operations += declaration(unary);
    const auto wrapped = [&](Tree term, unsigned percent_calls) {
      for (unsigned count = chance(70) ? 1 : below(3); count > 0; --count) {
        term = chance(percent_calls) ? Tree{unary.name, {term}} : with_digit(term);
      }
      return term;
    };
    for (const Tree& digit : digit_patterns(x)) {
      system_.rules.push_back({{unary.name, {digit}}, wrapped(chance(50) ? x : Tree{unary.name, {x}}, 0)});
    }
    system_.rules.push_back({{unary.name, {x}}, wrapped(x, 0)});

    const bool compares = chance(30);
    Operation binary{"", {digits, digits}, compares ? colour : digits};
    if (compares) binary.arguments.push_back(colour);
    const auto call = [&](unsigned which, const Tree& first, const Tree& second, const Tree& third) {
      Tree term{"fb" + std::to_string(which) + suffix_, {first, second}};
      if (compares) term.arguments.push_back(third);
      return term;
    };
    const Tree so_far = variable(0, colour);
    for (const unsigned which : {0U, 1U}) {
      binary.name = call(which, x, y, so_far).name;
      system_.operations += declaration(binary);
      for (const Tree& first : digit_patterns(x)) {
        for (const Tree& second : digit_patterns(y)) {
          const Tree rest = call(below(2), x, y, chance(50) ? so_far : value(colour, 1));
          system_.rules.push_back({call(which, first, second, so_far), compares ? rest : wrapped(rest, 20)});
        }
      }
      system_.rules.push_back({call(which, x, y, so_far), compares ? so_far : wrapped(chance(50) ? x : y, 30)});
      for (int i = 0; i < 4; ++i) {
        system_.subjects.push_back(call(which, numeral_of(2 + below(14)), numeral_of(2 + below(14)), value(colour, 1)));
      }
    }
  }

  /// A recursion with no base case, whose result is matched only by rules that all have the same right side.
  void add_ignored_stuck_call() {
    const Sort sort = std::array<Sort, 5>{bit, colour, record, pair, option}[below(5)];
    const Sort walked = chance(50) ? list : digits;
    const Operation partial{"fp" + suffix_, {walked}, sort};
    const Operation constant{"fc" + suffix_, {bit, sort}, bit};
    const Operation caller{"fi" + suffix_, {bit, walked}, bit};
    for (const Operation& each : {partial, constant, caller}) system_.operations += declaration(each);
    const auto with_variables = [&](const Operation& head) {
      unsigned count = 0;
      Tree term = apply(head, [&](Sort part) { return variable(count++, part); });
      most_variables_ = std::max(most_variables_, count);
      return term;
    };
    const Tree cell = with_variables(sorts_[walked].back());
    const auto rest =
        std::ranges::find(sorts_[walked].back().arguments, walked) - sorts_[walked].back().arguments.begin();
    system_.rules.push_back({{partial.name, {cell}}, {partial.name, {cell.arguments[static_cast<std::size_t>(rest)]}}});
    for (const Operation& flag : sorts_[bit]) {
      for (const Operation& each : sorts_[sort])
        system_.rules.push_back({{constant.name, {{flag.name}, with_variables(each)}}, {flag.name}});
    }
    const Tree call = with_variables(caller);
    system_.rules.push_back({call, {constant.name, {call.arguments[0], {partial.name, {call.arguments[1]}}}}});
    system_.subjects.push_back(apply(caller, [&](Sort part) { return value(part, 2); }));
  }

  /// A recursion over a list that returns a tuple: a result that it wraps in constructors, and a state that it mostly
  /// passes on.
  void add_threaded_state() {
    const Sort result = std::array<Sort, 3>{list, nat, digits}[below(3)];
    const Sort threaded = std::array<Sort, 3>{list, tree, pair}[below(3)];
    add_sort({{result, threaded}});
    const Operation tuple = sorts_.back()[0];
    const Operation walk{"ft" + suffix_, {list, threaded}, tuple.result};
    const Operation wrap{"fw" + suffix_, {tuple.result, sorts_[list][1].arguments[0]}, tuple.result};
    system_.operations += declaration(walk) + declaration(wrap);
    const auto right = [&]() -> Tree& { return system_.rules.back().right; };
    current_ = 2;  // The right sides may call the first few functions, and so get stuck.

    add_rule(walk, 0, sorts_[list].data(), 0, result);
    right() = {tuple.name, {right(), built(threaded, 0)}};
    add_rule(walk, 0, &sorts_[list][1], 0, threaded);
    const std::vector<Tree> cell = system_.rules.back().left.arguments[0].arguments;
    right() = {wrap.name, {{walk.name, {cell[1], right()}}, cell[0]}};
    add_rule(wrap, 0, &tuple, 0, threaded);
    std::vector<Tree> fields = system_.rules.back().left.arguments[0].arguments;
    for (unsigned count = below(3); count > 0; --count) {
      fields[0] = apply(sorts_[result].back(), [&](Sort part) { return part == result ? fields[0] : built(part, 1); });
    }
    right() = {tuple.name, {fields[0], chance(75) ? fields[1] : right()}};
    for (int i = 0; i < 4; ++i) system_.subjects.push_back(apply(walk, [&](Sort part) { return value(part, 4); }));
  }

  Tree pattern(Sort sort, int depth, bool is_part, const Operation* root = nullptr) {
    Tree term = variable(variables_, sort);
    if (root != nullptr || (depth > 0 && chance(35))) {
      term =
          apply(root != nullptr ? *root : constructor(sort), [&](Sort part) { return pattern(part, depth - 1, true); });
    } else {
      most_variables_ = std::max(most_variables_, ++variables_);
    }
    known_.push_back({term, sort, is_part});
    return term;
  }

  std::optional<Tree> known(Sort sort, bool must_be_smaller) {
    std::vector<const Known*> fitting;
    for (const Known& each : known_) {
      if (each.sort == sort && (each.is_smaller || !must_be_smaller)) fitting.push_back(&each);
    }
    return fitting.empty() ? std::nullopt : std::optional(fitting[below(fitting.size())]->term);
  }

  std::optional<Tree> call(Sort sort, int depth) {
    const std::size_t index = chance(40) ? current_ : below(std::min(current_ + 2, functions_.size()));
    const Operation& callee = functions_[index];
    if (callee.result != sort) return std::nullopt;
    Tree term = apply(callee, [&](Sort part) { return built(part, depth - 1); });
    if (index >= current_) {
      const std::optional<Tree> smaller = callee.arguments.empty() ? std::nullopt : known(callee.arguments[0], true);
      if (!smaller) return std::nullopt;
      term.arguments[0] = *smaller;
    }
    known_.push_back({term, sort, false});
    return term;
  }

  Tree built(Sort sort, int depth) {
    if (const auto term = depth <= 0 || chance(25) ? known(sort, false) : std::nullopt) return *term;
    if (depth <= 0) return value(sort, 1);
    for (unsigned tries = chance(55) ? 4 : 0; tries > 0; --tries) {
      if (const auto term = call(sort, depth)) return *term;
    }
    return apply(constructor(sort), [&](Sort part) { return built(part, depth - 1); });
  }

  /// `first`, if any, is the constructor of the first argument. A caller that goes on to change the right side may ask
  /// for one of the sort `right`.
  void add_rule(const Operation& function, int depth, const Operation* first, unsigned conditions,
                std::optional<Sort> right = {}) {
    known_.clear();
    variables_ = 0;
    naive::Rule rule{
        apply(function, [&](Sort sort) { return pattern(sort, depth, false, std::exchange(first, nullptr)); }), {}};
    for (; conditions > 0; --conditions) {
      const Sort sort = chance(50) ? bit : below(sort_count);
      Tree left = built(sort, 2);
      rule.conditions.push_back({chance(50) ? naive::Relation::equal : naive::Relation::unequal, left, built(sort, 0)});
    }
    rule.right = built(right.value_or(function.result), 1 + static_cast<int>(below(3)));
    system_.rules.push_back(std::move(rule));
  }

  /// f(s(N), X) uses f(N, X).
  void add_recursion(const Operation& function) {
    add_rule(function, 0, sorts_[nat].data(), 0);
    add_rule(function, 0, &sorts_[nat][1], 0);
    Tree call = system_.rules.back().left;
    call.arguments[0] = Tree(call.arguments[0].arguments[0]);
    std::erase_if(known_, [&](const Known& each) { return each.sort == function.result && chance(70); });
    known_.push_back({call, function.result, false});
    std::size_t index = current_ - 1;
    while (index > 0 && functions_[index].result != function.result) --index;
    const Operation& outer = functions_[index];
    system_.rules.back().right = outer.result == function.result
                                     ? apply(outer, [&](Sort part) { return built(part, below(2) == 0 ? 0 : 1); })
                                     : built(function.result, 2);
  }

  Tree successors(Tree term, unsigned count) const {
    for (; count > 0; --count) term = {sorts_[nat][1].name, {term}};
    return term;
  }

  /// A rule that moves each numeral by a fixed amount, after some that take a few small ones away from it.
  void add_counting_loop() {
    const Operation function{"g" + suffix_, std::vector<Sort>(1 + below(3), nat), nat};
    system_.operations += declaration(function);
    const auto numeral = [&](unsigned limit) { return successors({sorts_[nat][0].name}, below(limit)); };
    const auto call_with = [&](const auto& make) {
      unsigned index = 0;
      return apply(function, [&](Sort /*unused*/) { return make(variable(index++, nat)); });
    };
    const auto add_ending = [&](unsigned percent_fixed) {
      const Tree left = call_with([&](const Tree& free) { return chance(percent_fixed) ? numeral(3) : free; });
      system_.rules.push_back({left, successors(left.arguments[below(left.arguments.size())], below(4))});
    };
    for (unsigned count = below(5) / 2; count > 0; --count) add_ending(70);
    naive::Rule loop{call_with([&](const Tree& free) { return successors(free, (2 + below(5)) / 3); }),
                     call_with([&](const Tree& free) { return successors(free, below(4) / 3); })};
    const unsigned taken = 1 + below(3) / 2;
    loop.left.arguments[0] = successors(variable(0, nat), taken);
    loop.right.arguments[0] = successors(variable(0, nat), below(taken));
    loop.right = successors(loop.right, below(2) * (1 + below(2)));
    system_.rules.push_back(std::move(loop));
    add_ending(0);
    for (int i = 0; i < 6; ++i)
      system_.subjects.push_back(apply(function, [&](Sort /*unused*/) { return numeral(9); }));
  }

  void add_rules(const Operation& function) {
    if (current_ >= 3 && !function.arguments.empty() && function.arguments[0] == nat && chance(70))
      return add_recursion(function);
    for (unsigned count = below(3); count > 0; --count) add_rule(function, 3, nullptr, below(5) / 2);
    if (function.arguments.empty() || chance(25)) return add_rule(function, 0, nullptr, 0);
    for (const Operation& first : sorts_[function.arguments[0]]) {
      if (chance(97)) add_rule(function, 0, &first, 0);
    }
  }

  std::mt19937 random_;
  std::string suffix_;
  std::vector<std::vector<Operation>> sorts_;  // The first constructor of each does not recur.
  std::vector<Operation> functions_;
  std::size_t current_ = 0;
  std::vector<Known> known_;  // What the rule in hand has matched or called.
  unsigned variables_ = 0;
  unsigned most_variables_ = 3;
  System system_;
};

}  // namespace

System generate_sorted(unsigned seed) { return SortedGenerator(seed).run(); }

std::string rec_text(const std::vector<System>& systems) {
  const auto section = [&](std::string text, std::string System::*part) {
    for (const System& system : systems) text += system.*part;
    return text;
  };
  std::string text = section("REC-SPEC Random\nSORTS\n", &System::sorts) + section("CONS\n", &System::constructors) +
                     section("OPNS\n", &System::operations) + section("VARS\n", &System::variables) + "RULES\n";
  for (const System& system : systems) {
    for (const naive::Rule& rule : system.rules) {
      text += naive::text(rule.left) + " -> " + naive::text(rule.right);
      for (const naive::Condition& condition : rule.conditions) {
        text += (&condition == rule.conditions.data() ? " if " : " and-if ") + naive::text(condition.left) +
                (condition.relation == naive::Relation::equal ? " = " : " <> ") + naive::text(condition.right);
      }
      text += '\n';
    }
  }
  return text + "EVAL\nEND-SPEC\n";
}

}  // namespace random_rules
