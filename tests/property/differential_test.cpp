// Every engine, with every pass on and off, must agree with the naive rewriter and leave no term alive.
#include <gtest/gtest.h>

#include <set>

#include "../support.hpp"
#include "ir/text/text.hpp"
#include "partly_compiled.hpp"
#include "random_rules.hpp"

namespace pleach::internal {
namespace {

using random_rules::Dialect;

constexpr unsigned systems_per_batch = 8;

std::string name_of(Dialect dialect) { return std::array{"trm", "ari", "rec"}[static_cast<std::size_t>(dialect)]; }

/// The subjects that the naive rewriter can finish, under one program of many systems.
class Batch {
 public:
  Batch(unsigned number, Dialect dialect, Strategy strategy = Strategy::innermost, unsigned count = systems_per_batch)
      : dialect_(dialect) {
    for (unsigned seed = number * systems_per_batch; systems_.size() < count; ++seed) {
      const random_rules::System& system = systems_.emplace_back(random_rules::generate(seed, dialect));
      for (const naive::Tree& subject : system.subjects) {
        if (const auto result = normal_form(system.rules, subject, strategy == Strategy::outermost)) {
          cases_.push_back(
              {systems_.size() - 1, text(subject), text(*result), text(*result).find('f') != std::string::npos});
        }
      }
    }
    spec_ = test::load("random." + name_of(dialect), program_text(systems_, dialect));
    std::vector<std::string> subjects;
    for (const Case& each : cases_) subjects.push_back(each.subject);
    subjects_ = test::read_terms(spec_, subjects);
  }

  [[nodiscard]] const trs::Spec& spec() const { return spec_; }

  void check(exec::CompileOptions settings, const std::optional<exec::LinkedCode>& linked = {}) const {
    settings.passes.disable(ir::Pass::profile);  // Or else a large batch would stay on the VM.
    const auto changed = std::ranges::count_if(cases_, [](const Case& each) { return each.subject != each.result; });
    ASSERT_GT(changed, 4 * systems_per_batch);
    const bool has_sorts = dialect_ == Dialect::rec && settings.passes.has(ir::Pass::sorts) && !settings.counts_steps;
    const exec::CompiledProgram::Ptr program = exec::CompiledProgram::from_rules(spec_.system, settings, linked);
    const exec::Limits limits{.max_steps = 10'000'000};
    std::optional<exec::Session> made(std::in_place, program, limits);
    // Only REC needs a second session. It declares all its symbols, so they have the same numbers there.
    const std::vector<FlatTerm> subjects = made->import_terms(subjects_);
    ASSERT_EQ(subjects.size(), cases_.size());
    std::size_t given_up = 0;
    for (std::size_t i = 0; i < cases_.size(); ++i) {
      const Case& each = cases_[i];
      // A session that has fallen back stays with general code, so a new one takes its place.
      if (has_sorts && made->context().program().layouts == nullptr) made.emplace(program, limits);
      exec::Session& session = *made;
      const auto context = [&] {
        return formatted("disabled passes {:#x}, subject {}, rules:\n{}", settings.passes.disabled, each.subject,
                         program_text({systems_[each.system]}, dialect_));
      };
      ASSERT_EQ(test::printed(session.reduce(subjects[i]), session), each.result) << context();
      session.context().drop_grounds();
      ASSERT_EQ(session.context().heap().live_nodes(), 0) << context();
      if (has_sorts && !each.is_stuck && session.context().program().layouts == nullptr) ++given_up;
    }
    ASSERT_LT(given_up, cases_.size() / 8);
  }

 private:
  struct Case {
    std::size_t system;
    std::string subject;
    std::string result;
    bool is_stuck;  // For REC, where only the functions have an `f`.
  };

  Dialect dialect_;
  std::vector<random_rules::System> systems_;
  std::vector<Case> cases_;
  trs::Spec spec_{};
  TermList subjects_;
};

constexpr std::uint32_t all_passes = (1U << ir::pass_names.size()) - 1;

/// Whether switching the pass off can change the code for rules of this dialect.
bool applies(ir::Pass pass, Dialect dialect) {
  using enum ir::Pass;
  if (pass == fusion || pass == profile) return false;
  return dialect == Dialect::rec ||
         (pass != sorts && pass != tables && pass != iteration && pass != tuples && pass != digits);
}

class Differential : public testing::TestWithParam<Dialect> {};

TEST_P(Differential, VmAgreesWithEachPassOffAndEachAloneOn) {
  for (unsigned number = 0; number < test::rounds(9) && !HasFailure(); ++number) {
    const Batch batch(number, GetParam());
    std::set<std::uint32_t> choices{0, all_passes, (number * 2654435761U >> 8) & all_passes};
    for (std::size_t pass = number % 3; pass < ir::pass_names.size(); pass += 3) {
      if (applies(static_cast<ir::Pass>(pass), GetParam())) choices.insert({1U << pass, all_passes - (1U << pass)});
    }
    for (const std::uint32_t disabled : choices) batch.check({.engine = exec::EngineChoice::vm, .passes = {disabled}});
  }
}

TEST_P(Differential, NativeCodeAgreesWithEachPassOff) {
  std::vector<std::uint32_t> choices{0, all_passes};
  // A compilation is dear, so each gets other systems, and the dialects take turns with the passes.
  for (std::size_t pass = static_cast<std::size_t>(GetParam()) % 2; pass < ir::pass_names.size(); pass += 2) {
    if (applies(static_cast<ir::Pass>(pass), GetParam())) choices.push_back(1U << pass);
  }
  for (unsigned number = 0; number < test::rounds(static_cast<unsigned>(choices.size())) && !HasFailure(); ++number) {
    Batch(number, GetParam())
        .check({.engine = exec::EngineChoice::native, .passes = {choices[number % choices.size()]}});
  }
}

TEST_P(Differential, OptimisedNativeCodeAgrees) {
  for (unsigned number = 0; number < test::rounds(1) && !HasFailure(); ++number) {
    Batch(100 + number, GetParam()).check({.engine = exec::EngineChoice::native});
  }
}

TEST_P(Differential, TheEnginesAgreeWhenTheyCallEachOther) {
  for (unsigned number = 0; number < test::rounds(3) && !HasFailure(); ++number) {
    const Batch batch(200 + number, GetParam());
    batch.check({}, test::PartlyCompiled(ir::compile(batch.spec().system, {}), number).linked());
  }
}

TEST_P(Differential, AModuleIsReadBackAsItWasWritten) {
  const ir::Module module = ir::compile(Batch(0, GetParam()).spec().system, {});
  ir::Module copy = test::through_archive(module);
  EXPECT_EQ(ir::to_text(copy), ir::to_text(module));
  const std::optional<std::uint64_t> stored = std::exchange(copy.fingerprint, std::nullopt);
  EXPECT_EQ(stored, ir::fingerprint_of(copy));
}

TEST_P(Differential, StepperAgreesInnermostAndOutermost) {
  for (unsigned number = 0; number < test::rounds(15) && !HasFailure(); ++number) {
    for (const Strategy strategy : {Strategy::innermost, Strategy::outermost}) {
      Batch(number, GetParam(), strategy).check({.counts_steps = true, .strategy = strategy});
    }
  }
}

TEST_P(Differential, TheRuleSetsReachEveryOptimisation) {
  const ir::Module module =
      ir::compile(Batch(0, GetParam(), Strategy::innermost, 5 * systems_per_batch).spec().system, {});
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
  EXPECT_TRUE(reuses);
  if (GetParam() == Dialect::rec) {
    for (const ir::Op op : {pack, unpack, table_get, join_bits, returned, parameter, extend, drop_node})
      EXPECT_TRUE(seen.contains(op)) << static_cast<int>(op);
    for (const char* suffix : {"_upwards", "_lent", "_fields", "_gate"}) {
      EXPECT_TRUE(std::ranges::any_of(module.functions, [&](const ir::Function& each) {
        return each.name.ends_with(suffix);
      })) << suffix;
    }
    for (const SortLayout::Kind kind : {SortLayout::Kind::mixed, SortLayout::Kind::wrapper}) {
      EXPECT_GT(std::ranges::count(module.program->layouts->sorts, kind, &SortLayout::kind), 0);
    }
    EXPECT_TRUE(std::ranges::any_of(
        module.functions, [&](const ir::Function& each) { return each.tuple && module.loops[each.loop].extends; }));
    return;
  }
  for (const ir::Op op : {ground, count_down, stuck, extend, defer_successors, drop_successor, drop_node, memo_get})
    EXPECT_TRUE(seen.contains(op)) << static_cast<int>(op);
  EXPECT_TRUE(std::ranges::any_of(module.loops, [](const ir::Loop& loop) { return loop.members.size() > 1; }));
  EXPECT_TRUE(
      std::ranges::any_of(module.loops, [](const ir::Loop& loop) { return loop.extends && loop.deferred_family; }));
}

INSTANTIATE_TEST_SUITE_P(Dialects, Differential, testing::Values(Dialect::tram, Dialect::ari, Dialect::rec),
                         [](const auto& each) { return name_of(each.param); });

}  // namespace
}  // namespace pleach::internal
