// Every engine, with every pass on and off, must agree with the naive rewriter and leave no term alive.
#include <gtest/gtest.h>

#include <set>

#include "../support.hpp"
#include "random_rules.hpp"

namespace pleach {
namespace {

using random_rules::Dialect;

constexpr unsigned systems_per_batch = 8;

/// The subjects that the naive rewriter can finish, under one program of many systems.
class Batch {
 public:
  Batch(unsigned number, Dialect dialect, Strategy strategy = Strategy::innermost) : dialect_(dialect) {
    for (unsigned seed = number * systems_per_batch; systems_.size() < systems_per_batch; ++seed) {
      const random_rules::System& system = systems_.emplace_back(random_rules::generate(seed, dialect));
      for (const naive::Tree& subject : system.subjects) {
        if (const auto result = normal_form(system.rules, subject, strategy == Strategy::outermost)) {
          cases_.push_back({systems_.size() - 1, text(subject), text(*result)});
        }
      }
    }
    spec_ = test::load(dialect == Dialect::tram ? "random.trm" : "random.ari", program_text(systems_, dialect));
  }

  [[nodiscard]] const trs::Spec& spec() const { return spec_; }

  void check(const ReduceSettings& settings) const {
    const auto changed = std::ranges::count_if(cases_, [](const Case& each) { return each.subject != each.result; });
    ASSERT_GT(changed, 4 * systems_per_batch);
    Reducer reducer(spec_.system, settings);
    for (const Case& each : cases_) {
      const auto context = [&] {
        return formatted("disabled passes {:#x}, subject {}, rules:\n{}", settings.passes.disabled, each.subject,
                         program_text({systems_[each.system]}, dialect_));
      };
      ASSERT_EQ(test::normal_form(reducer, spec_, each.subject), each.result) << context();
      reducer.context().drop_grounds();
      ASSERT_EQ(reducer.context().heap().live_nodes(), 0) << context();
    }
  }

 private:
  struct Case {
    std::size_t system;
    std::string subject;
    std::string result;
  };

  Dialect dialect_;
  std::vector<random_rules::System> systems_;
  std::vector<Case> cases_;
  trs::Spec spec_{};
};

/// The passes from `inlining` on are for strategies.
constexpr std::uint32_t all_passes = (1U << static_cast<unsigned>(ir::Pass::inlining)) - 1;

class Differential : public testing::TestWithParam<Dialect> {};

TEST_P(Differential, VmAgreesWithEachPassOffAndEachAloneOn) {
  for (unsigned number = 0; number < test::rounds(25) && !HasFailure(); ++number) {
    const Batch batch(number, GetParam());
    std::set<std::uint32_t> choices{0, all_passes, (number * 2654435761U >> 8) & all_passes};
    for (std::uint32_t pass = 1; pass < all_passes; pass *= 2) choices.insert({pass, all_passes - pass});
    for (const std::uint32_t disabled : choices) batch.check({.engine = EngineChoice::vm, .passes = {disabled}});
  }
}

TEST_P(Differential, NativeCodeAgreesWithEachPassOff) {
  std::vector<std::uint32_t> choices{0, all_passes};
  for (std::uint32_t pass = 1; pass < all_passes; pass *= 2) choices.push_back(pass);
  // A compilation is dear, so each gets other systems.
  for (unsigned number = 0; number < test::rounds(static_cast<unsigned>(choices.size())) && !HasFailure(); ++number) {
    Batch(number, GetParam()).check({.engine = EngineChoice::native, .passes = {choices[number % choices.size()]}});
  }
}

TEST_P(Differential, OptimisedNativeCodeAgrees) {
  for (unsigned number = 0; number < test::rounds(1) && !HasFailure(); ++number) {
    Batch(100 + number, GetParam()).check({.engine = EngineChoice::native});
  }
}

TEST_P(Differential, StepperAgreesInnermostAndOutermost) {
  for (unsigned number = 0; number < test::rounds(15) && !HasFailure(); ++number) {
    for (const Strategy strategy : {Strategy::innermost, Strategy::outermost}) {
      Batch(number, GetParam(), strategy).check({.strategy = strategy, .max_steps = 10'000'000});
    }
  }
}

TEST_P(Differential, TheRuleSetsReachEveryOptimisation) {
  const ir::Module module = ir::compile(Batch(0, GetParam()).spec().system, {});
  std::set<ir::Op> seen;
  bool reuses = false;
  for (const ir::Function& function : module.functions) {
    for (const ir::Block& block : function.blocks) {
      for (const ir::Instruction& instruction : block.instructions) {
        seen.insert(instruction.op);
        reuses = reuses || instruction.cell;
      }
    }
  }
  using enum ir::Op;
  for (const ir::Op op : {ground, count_down, stuck, extend, owe, peel, release, recall})
    EXPECT_TRUE(seen.contains(op)) << static_cast<int>(op);
  EXPECT_TRUE(reuses);
  EXPECT_TRUE(std::ranges::any_of(module.loops, [](const ir::Loop& loop) { return loop.members.size() > 1; }));
  EXPECT_TRUE(std::ranges::any_of(module.loops, [](const ir::Loop& loop) { return loop.extends && loop.owes; }));
}

INSTANTIATE_TEST_SUITE_P(Dialects, Differential, testing::Values(Dialect::tram, Dialect::ari),
                         [](const auto& each) { return each.param == Dialect::tram ? "Tram" : "Ari"; });

}  // namespace
}  // namespace pleach
