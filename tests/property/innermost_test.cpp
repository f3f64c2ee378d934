// A rewrite system, written as Stratego rules under `innermost`, must have the normal forms of the naive rewriter.
#include <gtest/gtest.h>

#include "../support.hpp"
#include "formats/aterm.hpp"
#include "random_rules.hpp"
#include "stratego/compile.hpp"

namespace pleach::internal {
namespace {

class Translation {
 public:
  /// With `has_labels`, each rule has a name of its own.
  Translation(const random_rules::System& system, bool has_labels) {
    std::string choice = has_labels ? "fail" : "Step";
    for (const naive::Rule& rule : system.rules) {
      const std::string label = has_labels ? formatted("Step{}", &rule - system.rules.data()) : "Step";
      if (has_labels) choice = label == "Step0" ? label : formatted("{} <+ {}", choice, label);
      rules_ += formatted("{} : {} -> {}", label, spelt(rule.left), spelt(rule.right));
      for (const naive::Condition& each : rule.conditions) {
        rules_ += formatted(" where {}(<same> (<{}> {}, <main> {}))",
                            each.relation == naive::Relation::equal ? "where" : "not",
                            has_labels ? "main" : "normalise(step)", spelt(each.left), spelt(each.right));
      }
      rules_ += '\n';
    }
    for (const naive::Tree& subject : system.subjects) static_cast<void>(spelt(subject));
    rules_ += "strategies\nstep = " + choice + "\nmain = normalise(step)\nsame = ?(x, x)\n";
    rules_ += "normalise(s) = all(normalise(s)); (s < normalise(s) + id)\n";
  }

  std::string spelt(const naive::Tree& tree) {
    if (tree.is_variable()) return tree.name;
    arities_[tree.name] = tree.arguments.size();
    std::string result = tree.name + "(";
    for (const naive::Tree& argument : tree.arguments) result += (result.back() == '(' ? "" : ",") + spelt(argument);
    return result + ")";
  }

  [[nodiscard]] std::string module() const {
    std::string result = "module random\nsignature constructors\n";
    for (const auto& [name, arity] : arities_) {
      result += name + " : ";
      for (std::size_t i = 0; i < arity; ++i) result += i + 1 < arity ? "T * " : "T -> ";
      result += "T\n";
    }
    return result + "rules\n" + rules_;
  }

 private:
  std::map<std::string, std::size_t> arities_;
  std::string rules_;
};

void check_translation(unsigned seed, exec::EngineChoice engine, ir::Passes passes) {
  const random_rules::System system = random_rules::generate(seed, random_rules::Dialect::rec);
  Translation translation(system, seed % 2 == 1);
  SCOPED_TRACE(formatted("seed {}, disabled passes {:#x}\n{}", seed, passes.disabled, translation.module()));
  Diagnostics diagnostics = test::throwing_on_errors();
  stratego::Compiled program = stratego::compile({"random.str", {}, {make_source("random.str", translation.module())}},
                                                 {.passes = passes}, diagnostics);
  const SymbolId main = *stratego::entry_symbol(*program.module.program, "main");
  if (passes.disabled == 0) {
    EXPECT_GT(std::ranges::count(program.module.functions, true, &ir::Function::is_pure), 2);
  }
  exec::Session session = test::session_for(std::move(program.module), {.engine = engine});
  for (const naive::Tree& subject : system.subjects) {
    const std::optional<naive::Tree> expected = normal_form(system.rules, subject, false);
    if (!expected) continue;
    {
      const Term result = session.run(main, [&](primitives::Host& host) {
        return read_aterm(make_source("input", translation.spelt(subject)), host.heap(), host.symbols());
      });
      ASSERT_EQ(
          text_written_by([&](Output& output) { write_aterm(result.word(), session.context().symbols(), output); }),
          translation.spelt(*expected));
    }
    session.context().drop_grounds();
    ASSERT_EQ(session.context().heap().live_nodes(), 0);
  }
}

TEST(RulesUnderInnermost, VmAgreesWithEachPassOff) {
  for (unsigned seed = 0; seed < test::rounds(45) && !HasFailure(); ++seed) {
    for (const std::uint32_t disabled : {0U, 1U << seed % ir::pass_names.size()}) {
      check_translation(seed, exec::EngineChoice::vm, {disabled});
    }
  }
}

TEST(RulesUnderInnermost, NativeCodeAgrees) {
  for (unsigned seed = 0; seed < test::rounds(2) && !HasFailure(); ++seed)
    check_translation(seed, exec::EngineChoice::native, {});
}

}  // namespace
}  // namespace pleach::internal
