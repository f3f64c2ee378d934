// Tries to refute, by brute force on plain trees, each warning and each YES and NO about small random systems.
#include "trs/analysis/analysis.hpp"

#include <gtest/gtest.h>

#include <random>
#include <set>

#include "../support.hpp"
#include "random_rules.hpp"

namespace refutation {
namespace {

using naive::Relation;
using naive::Rule;
using naive::Tree;
using pleach::internal::trs::Language;
using pleach::internal::trs::analysis::Answer;
using Bindings = std::map<std::string, Tree>;
using Trees = std::map<std::string, Tree>;  // By their text.

/// A sort is a letter, which also starts the names of its variables.
struct Operation {
  std::string name;
  std::string arguments;
  char result;
};

const std::vector<Operation> constructors{{"z", "", 'N'}, {"s", "N", 'N'}, {"t", "", 'B'}, {"u", "", 'B'}};
const std::vector<Operation> functions{
    {"f", "N", 'N'}, {"g", "NN", 'N'}, {"h", "BB", 'N'}, {"p", "N", 'B'}, {"c", "", 'N'}};

bool any_subterm(const Tree& tree, const std::function<bool(const Tree&)>& test) {
  return test(tree) || std::ranges::any_of(tree.arguments, [&](const Tree& each) { return any_subterm(each, test); });
}

bool is_call(const Tree& tree) { return std::ranges::count(functions, tree.name, &Operation::name) > 0; }

bool match(const Tree& pattern, const Tree& tree, Bindings& bindings) {
  if (pattern.is_variable()) return bindings.try_emplace(pattern.name, tree).first->second == tree;
  return pattern.name == tree.name &&
         std::ranges::equal(pattern.arguments, tree.arguments, [&](auto& a, auto& b) { return match(a, b, bindings); });
}

Tree substitute(const Tree& tree, const std::function<Tree(const std::string&)>& value_of) {
  if (tree.is_variable()) return value_of(tree.name);
  Tree result{tree.name};
  for (const Tree& argument : tree.arguments) result.arguments.push_back(substitute(argument, value_of));
  return result;
}

Tree instance(const Tree& tree, const Bindings& bindings) {
  return substitute(tree, [&](const std::string& name) { return bindings.at(name); });
}

/// frozen() turns each variable into a constant that occurs in no rule, and thawed() turns those back into variables.
Tree frozen(const Tree& tree) {
  return substitute(tree, [](const std::string& name) { return Tree{"_" + name}; });
}
Tree thawed(Tree tree) {
  if (tree.name[0] == '_') tree.name[0] = 'V';
  for (Tree& argument : tree.arguments) argument = thawed(argument);
  return tree;
}

/// Reads a term from a report, and freezes its variables.
Tree parse(std::string_view& text) {
  Tree tree{std::string(text.substr(0, text.find_first_of("(,)`")))};
  text.remove_prefix(tree.name.size());
  while (text.starts_with(tree.arguments.empty() ? '(' : ',')) tree.arguments.push_back(parse(text = text.substr(1)));
  if (!tree.arguments.empty()) text.remove_prefix(1);
  if (!is_call(tree) && std::ranges::count(constructors, tree.name, &Operation::name) == 0) tree.name.insert(0, "_");
  return tree;
}
Tree parsed(std::string_view text) { return parse(text); }

class System {
 public:
  System(unsigned seed, Language language) : random_(seed), language_(language) {
    const bool has_conditions = chance(35);
    const std::size_t first = below(functions.size());
    const std::size_t spread = 1 + below(4);
    for (std::size_t count = 2 + below(5); rules.size() < count;) {
      add_rule(chance(4) ? constructors[1] : functions[(first + below(spread)) % functions.size()], has_conditions);
    }
  }

  std::vector<Rule> rules;

  [[nodiscard]] pleach::internal::trs::Spec spec() const {
    return pleach::internal::test::load(std::array{"a.rec", "a.trm", "a.ari"}[static_cast<std::size_t>(language_)],
                                        text());
  }

  [[nodiscard]] std::string text() const {
    using random_rules::Dialect;
    if (language_ != Language::rec) {
      return program_text({{rules, {}}}, language_ == Language::tram ? Dialect::tram : Dialect::ari);
    }
    std::string text = "REC-SPEC A\nSORTS\nN B\n";
    for (const auto* operations : {&constructors, &functions}) {
      text += operations == &constructors ? "CONS\n" : "OPNS\n";
      for (const auto& [name, arguments, result] : *operations) {
        text += name + " :";
        for (const char sort : arguments) text += {' ', sort};
        text += pleach::internal::formatted(" -> {}\n", result);
      }
    }
    text += "VARS\nN0 N1 N2 : N\nB0 B1 B2 : B\nRULES\n";
    for (const Rule& rule : rules) {
      text += naive::text(rule.left) + " -> " + naive::text(rule.right);
      for (const auto& [relation, left, right] : rule.conditions) {
        text += pleach::internal::formatted(" {} {} {} {}", &left == &rule.conditions[0].left ? "if" : "and-if",
                                            naive::text(left), relation == Relation::equal ? "=" : "<>",
                                            naive::text(right));
      }
      text += "\n";
    }
    return text + "END-SPEC\n";
  }

  /// In a language without sorts, the instance may contain symbols that occur in no rule.
  Tree random_instance(const Tree& pattern, unsigned calls) {
    bound_.clear();
    Bindings values;
    return substitute(pattern, [&](const std::string& name) {
      const bool is_foreign = language_ != Language::rec && calls > 0 && chance(20);
      return values.try_emplace(name, is_foreign ? Tree{"_" + name} : term(name[0], below(3), calls, false))
          .first->second;
    });
  }

  std::size_t below(std::size_t limit) { return random_() % limit; }

  /// Returns every one-step reduct of `tree`. Clears `is_sure` if a condition was too hard to decide.
  std::vector<Tree> steps(const Tree& tree, bool& is_sure, int level = 0) const {
    std::vector<Tree> reducts;
    for (const Rule& rule : rules) {
      Bindings bindings;
      if (!match(rule.left, tree, bindings)) continue;
      std::vector<Bindings> solutions{bindings};
      for (const naive::Condition& condition : rule.conditions) solutions = solve(condition, solutions, is_sure, level);
      for (const Bindings& solution : solutions) reducts.push_back(instance(rule.right, solution));
    }
    for (std::size_t i = 0; i < tree.arguments.size(); ++i) {
      for (Tree& reduct : steps(tree.arguments[i], is_sure, level))
        reducts.emplace_back(tree).arguments[i] = std::move(reduct);
    }
    return reducts;
  }

  Trees reducts(const Tree& tree, bool& are_all, int level = 0) const {
    Trees found{{naive::text(tree), tree}};
    std::vector<Tree> queue{tree};
    for (std::size_t next = 0; next < queue.size(); ++next) {
      if (level > 2 || next == (level == 0 ? 25 : 4) || naive::text(queue[next]).size() > 80) {
        are_all = false;
        break;
      }
      for (const Tree& reduct : steps(queue[next], are_all, level)) {
        if (found.try_emplace(naive::text(reduct), reduct).second) queue.push_back(reduct);
      }
    }
    return found;
  }

 private:
  bool chance(unsigned percent) { return below(100) < percent; }

  Tree apply(const Operation& operation, std::size_t depth, unsigned calls, bool binds) {
    Tree tree{operation.name};
    for (const char sort : operation.arguments) tree.arguments.push_back(term(sort, depth, calls, binds));
    return tree;
  }

  Tree term(char sort, std::size_t depth, unsigned calls, bool binds) {
    const std::string variable{sort, static_cast<char>('0' + below(3))};
    if (binds ? chance(45) : bound_.contains(variable) && chance(80)) return {*bound_.insert(variable).first};
    for (;;) {
      const std::vector<Operation>& kind = chance(calls) ? functions : constructors;
      const Operation& operation = kind[below(kind.size())];
      if (operation.result == sort && (depth > 0 || operation.arguments.empty()))
        return apply(operation, depth - 1, calls, binds);
    }
  }

  void add_rule(const Operation& head, bool has_conditions) {
    bound_.clear();
    Rule rule{apply(head, 1 + below(2), 12, true), {}};
    if (has_conditions && !rules.empty() && !rules.back().conditions.empty() && chance(50)) {
      // Make the else-branch of the previous rule.
      rule = rules.back();
      naive::Condition& last = rule.conditions.back();
      if (last.relation != Relation::match && chance(70)) last.relation = Relation::unequal;
      if (last.right.name == "t" && last.relation != Relation::unequal) last.right.name = "u";
      bound_.clear();
      rule.right = term(rule.left.name == "p" ? 'B' : 'N', 1, 20, false);
      return rules.push_back(rule);
    }
    while (has_conditions && rule.conditions.size() < 2 && chance(40)) {
      const char sort = chance(50) ? 'N' : 'B';
      const Tree left = term(sort, 1, 50, false);
      const Relation relation = language_ == Language::ari ? Relation::match
                                : chance(70)               ? Relation::equal
                                                           : Relation::unequal;
      rule.conditions.push_back({relation, left, term(sort, 1, 10, relation == Relation::match)});
    }
    rule.right = term(head.result, below(4), 45, false);
    rules.push_back(rule);
  }

  std::vector<Bindings> solve(const naive::Condition& condition, const std::vector<Bindings>& given, bool& is_sure,
                              int level) const {
    std::vector<Bindings> solutions;
    for (const Bindings& bindings : given) {
      const Tree left = instance(condition.left, bindings);
      if (condition.relation == Relation::match) {
        for (const auto& [text, reduct] : reducts(left, is_sure, level + 1)) {
          if (Bindings more = bindings; match(condition.right, reduct, more)) solutions.push_back(more);
        }
        continue;
      }
      const auto a = normal_form(rules, left, false);
      const auto b = normal_form(rules, instance(condition.right, bindings), false);
      is_sure = is_sure && a && b;
      if (a && b && (a == b) == (condition.relation == Relation::equal)) solutions.push_back(bindings);
    }
    return solutions;
  }

  std::mt19937 random_;
  Language language_;
  std::set<std::string> bound_;
};

/// The number of claims of each kind that were tested. A test fails if any kind is too rare.
using Tally = std::map<std::string, unsigned>;

void on_random_systems(unsigned usual, std::size_t kinds,
                       const std::function<void(System&, const pleach::internal::trs::Spec&, Tally&)>& check) {
  Tally tally;
  const unsigned count = pleach::internal::test::rounds(usual);
  for (unsigned seed = 0; seed < count && !testing::Test::HasFailure(); ++seed) {
    System system(seed, static_cast<Language>(seed % 3));
    SCOPED_TRACE(pleach::internal::formatted("seed {}:\n{}", seed, system.text()));
    check(system, system.spec(), tally);
  }
  EXPECT_EQ(tally.size(), kinds);
  for (const auto& [kind, found] : tally) EXPECT_GE(found, count / 200) << kind;
}

std::vector<pleach::internal::Diagnostic> warnings(const pleach::internal::trs::Spec& spec,
                                                   decltype(pleach::internal::trs::analysis::warn_of_cases) warn) {
  std::vector<pleach::internal::Diagnostic> found;
  pleach::internal::Diagnostics diagnostics([&](const pleach::internal::Diagnostic& each) { found.push_back(each); });
  warn(spec, diagnostics);
  return found;
}

TEST(Analysis, NoInputFiresARuleThatIsCalledDead) {
  on_random_systems(900, 3, [](System& system, const pleach::internal::trs::Spec& spec, Tally& tally) {
    for (const pleach::internal::Diagnostic& dead :
         warnings(spec, pleach::internal::trs::analysis::warn_of_dead_rules)) {
      const auto rule =
          std::ranges::find(spec.system.rules, dead.span.offset, [](auto& each) { return each.span.offset; });
      std::vector<Rule> marked = system.rules;
      Rule& suspect = marked.at(static_cast<std::size_t>(rule - spec.system.rules.begin()));
      suspect.right = {"fired"};
      for (int i = 0; i < 12; ++i) {
        const Tree subject = system.random_instance(suspect.left, 30);
        const auto result = normal_form(marked, subject, false);
        ASSERT_NE(result, suspect.right) << naive::text(subject) << ": " << dead.message;
        if (!result) break;
      }
      ++tally[dead.message.substr(0, 30)];
    }
  });
}

TEST(Analysis, ExactlyTheFunctionsThatGetStuckMissACase) {
  on_random_systems(900, 2, [](System& system, const pleach::internal::trs::Spec& spec, Tally& tally) {
    std::set<std::string> partial;
    for (const pleach::internal::Diagnostic& missing :
         warnings(spec, pleach::internal::trs::analysis::warn_of_missing_cases)) {
      const Tree call = parsed(missing.message.substr(missing.message.find('`') + 1));
      ASSERT_EQ(normal_form(system.rules, call, false), call) << missing.message;
      partial.insert(call.name);
      ++tally["stuck"];
    }
    // With declared sorts and no conditions, the analysis must find every function that misses a case.
    const auto is_plain = [](const Rule& rule) { return rule.conditions.empty() && is_call(rule.left); };
    if (spec.language != Language::rec || !std::ranges::all_of(system.rules, is_plain)) return;
    for (const auto& [name, arguments, result] : functions) {
      if (partial.contains(name)) continue;
      Tree general{name};
      for (const char sort : arguments) general.arguments.push_back({sort + std::to_string(general.arguments.size())});
      for (int i = 0; i < 12; ++i) {
        const Tree call = system.random_instance(general, 0);
        bool is_sure = true;
        ASSERT_FALSE(system.steps(call, is_sure).empty()) << naive::text(call);
      }
      ++tally["total"];
    }
  });
}

/// Takes a random walk through rewrite steps and the terms of first conditions, and checks that it contains no loop.
void expect_no_loop_from(const Tree& start, System& system) {
  const bool has_conditions = std::ranges::any_of(system.rules, [](auto& rule) { return !rule.conditions.empty(); });
  for (std::vector<Tree> path{start}; path.size() < 15 && naive::text(path.back()).size() < 150;) {
    bool is_sure = true;
    std::vector<Tree> next = system.steps(path.back(), is_sure);
    for (const Rule& rule : system.rules) {
      Bindings bindings;
      if (rule.conditions.empty() || !match(rule.left, path.back(), bindings)) continue;
      next.push_back(instance(rule.conditions[0].left, bindings));
    }
    if (next.empty()) return;
    const Tree& step = next[system.below(next.size())];
    for (const Tree& earlier : path) {
      const Tree pattern = has_conditions ? earlier : thawed(earlier);
      ASSERT_FALSE(any_subterm(step,
                               [&](const Tree& part) {
                                 Bindings bindings;
                                 return match(pattern, part, bindings);
                               }))
          << naive::text(earlier) << " leads to " << naive::text(step);
    }
    path.push_back(step);
  }
}

TEST(Analysis, TerminationIsNeverAnsweredWrongly) {
  on_random_systems(600, 3, [](System& system, const pleach::internal::trs::Spec& spec, Tally& tally) {
    const auto [answer, reason, witness] = pleach::internal::trs::analysis::termination(spec);
    SCOPED_TRACE(reason);
    if (answer == Answer::yes) {
      for (const Rule& rule : system.rules) {
        expect_no_loop_from(frozen(rule.left), system);
        for (int i = 0; i < 4; ++i) expect_no_loop_from(system.random_instance(rule.left, 30), system);
      }
      ++tally[reason.find("path order") == std::string::npos ? "by pairs" : "by an order"];
    } else if (answer == Answer::no) {
      ASSERT_GE(witness.size(), 2);
      std::erase_if(system.rules, [](const Rule& rule) { return !rule.conditions.empty(); });
      for (std::size_t i = 1; i < witness.size(); ++i) {
        bool is_sure = true;
        ASSERT_GT(std::ranges::count(system.steps(parsed(witness[i - 1]), is_sure), parsed(witness[i])), 0);
      }
      const Tree start = thawed(parsed(witness[0]));
      ASSERT_TRUE(any_subterm(parsed(witness.back()), [&](const Tree& part) {
        Bindings bindings;
        return match(start, part, bindings);
      }));
      ++tally["loop"];
    }
  });
}

/// Checks that any two reducts of `start` are joinable, if all their own reducts could be enumerated.
void expect_joinable_reducts(const Tree& start, const System& system) {
  bool ignored = true;
  std::vector<Trees> closed;
  for (const Tree& step : system.steps(start, ignored)) {
    for (const auto& [text, reduct] : system.reducts(step, ignored, 1)) {
      bool are_all = true;
      Trees further = system.reducts(reduct, are_all, 1);
      if (!are_all) continue;
      for (const Trees& other : closed) {
        ASSERT_TRUE(std::ranges::any_of(other, [&](auto& each) { return further.contains(each.first); }))
            << naive::text(start) << " leads to " << text << " and to " << other.begin()->first;
      }
      closed.push_back(std::move(further));
    }
  }
}

TEST(Analysis, ConfluenceIsNeverAnsweredWrongly) {
  on_random_systems(600, 3, [](System& system, const pleach::internal::trs::Spec& spec, Tally& tally) {
    const auto [answer, reason, witness] = pleach::internal::trs::analysis::confluence(spec);
    SCOPED_TRACE(reason);
    if (answer == Answer::yes) {
      for (const Rule& rule : system.rules) {
        for (int i = 0; i < 5; ++i) expect_joinable_reducts(system.random_instance(rule.left, 30), system);
      }
      ++tally[reason.find("orthogonal") == std::string::npos ? "by Newman" : "orthogonal"];
    } else if (answer == Answer::no) {
      ASSERT_EQ(witness.size(), 3);
      bool are_all = true;
      const Trees reached = system.reducts(parsed(witness[0]), are_all);
      const Tree left = parsed(witness[1]);
      const Tree right = parsed(witness[2]);
      const bool reaches_both = reached.contains(naive::text(left)) && reached.contains(naive::text(right));
      ASSERT_TRUE(reaches_both || !are_all);
      const Trees beyond = system.reducts(left, are_all);
      for (const auto& [text, reduct] : system.reducts(right, are_all)) ASSERT_FALSE(beyond.contains(text)) << text;
      if (reaches_both) ++tally["fork"];
    }
  });
}

}  // namespace
}  // namespace refutation
