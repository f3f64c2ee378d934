// Whatever compiles must give the same outcome in every way of running it.
//
// The reference is the program as written: the stepper for rewrite rules, and the VM with no pass for Stratego. A term
// on which that reaches a limit is left out. Where it does not, nothing else may.
#include <algorithm>

#include "exec/session.hpp"
#include "formats/trs_printer.hpp"
#include "programs.hpp"

namespace pleach::internal::fuzz {
namespace {

using Outcomes = std::vector<std::string>;

const exec::CompileOptions reference{.engine = exec::EngineChoice::vm, .counts_steps = true};
const exec::Limits reference_limits{
    .max_steps = 3000, .timeout = exec::Seconds(1), .max_memory = std::size_t{16} << 20};

std::vector<std::string> terms_after_divider(std::string_view text) {
  std::vector<std::string> terms;
  for (text.remove_prefix(std::min(text.size(), std::min(text.find(divider), text.size()) + divider.size()));
       !text.empty();) {
    terms.emplace_back(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(text.size(), terms.back().size() + 1));
  }
  return terms;
}

/// All passes, some that the text picks, and all in native code.
std::vector<exec::CompileOptions> ways_to_run(std::string_view text, bool includes_native_code) {
  const ir::Passes some{static_cast<std::uint32_t>(std::hash<std::string_view>()(text))};
  if (includes_native_code) return {{.engine = exec::EngineChoice::vm}, {.engine = exec::EngineChoice::native}};
  return {{.engine = exec::EngineChoice::vm}, {.engine = exec::EngineChoice::vm, .passes = some}};
}

void expect_same(const std::string& expected, const std::string& given, const exec::CompileOptions& way,
                 Context& context) {
  const std::string how =
      formatted("engine {} without passes {:#x}", static_cast<int>(way.engine), way.passes.disabled);
  if (given != expected) report_fault(formatted("{} gives\n  {}\nand not\n  {}", how, given, expected));
  context.drop_grounds();
  if (context.heap().live_nodes() != 0) report_fault(formatted("{} leaves terms alive for {}", how, given));
}

std::string normal_form(exec::Session& session, const TermList& list, std::size_t index) {
  const Term result = session.reduce(session.import_terms({list.symbols, {list.terms[index]}})[0]);
  return written_by([&](Output& output) { TrsPrinter(session.context().symbols(), output).print(result.word()); });
}

bool compare_rules(const Source& source, std::string_view text, bool includes_native_code) {
  trs::Spec spec{};
  if (!accepts([&](Diagnostics& diagnostics) { spec = rules_in(source, diagnostics); })) return false;
  TermList list{spec.system.symbols, spec.own_terms};
  for (const std::string& term : terms_after_divider(text)) {
    TermList longer = list;
    if (accepts([&](Diagnostics& found) { trs::read_terms(spec, make_source("term", term), longer, found); })) {
      list = std::move(longer);
    }
  }
  Outcomes expected;
  accepts([&](Diagnostics& /*unused*/) {
    exec::Session stepper(exec::CompiledProgram::from_rules(spec.system, reference), reference_limits);
    while (expected.size() < list.terms.size()) expected.push_back(normal_form(stepper, list, expected.size()));
  });
  if (expected.empty()) return false;
  for (const exec::CompileOptions& way : ways_to_run(text, includes_native_code)) {
    exec::Session session(exec::CompiledProgram::from_rules(spec.system, way));
    for (std::size_t i = 0; i < expected.size(); ++i) {
      expect_same(expected[i], normal_form(session, list, i), way, session.context());
    }
  }
  return true;
}

/// Throws Error at a limit. A failure is an outcome like any other.
std::string outcome(exec::Session& session, const std::string& input) {
  try {
    const Term result =
        session.run(*stratego::entry_symbol(session.context().program(), "main"), [&](primitives::Host& host) {
          return read_term(Format::aterm, make_source("input", input), host.heap(), host.symbols());
        });
    return written_by(
        [&](Output& output) { write_term(Format::aterm, result.word(), session.context().symbols(), output); });
  } catch (const Error& failure) {
    if (is_limit(failure.diagnostic().code)) throw;
    check_wording(failure.diagnostic());
    return failure.what();
  }
}

bool stays_inside(const ir::Module& module) {
  return std::ranges::none_of(module.program->primitives, [](const std::string& name) {
    return primitives::find_primitive(name)->has(primitives::Effects::outside);
  });
}

bool compare_strategies(const Source& source, std::string_view text, bool includes_native_code) {
  std::vector<std::string> inputs = terms_after_divider(text);
  if (inputs.empty()) inputs = {R"(F([1,2,3],("a",G(1.5){A()})))"};
  Outcomes expected;
  accepts([&](Diagnostics& diagnostics) {
    ir::Module plain = strategies_in(source, {.passes = {~0U}, .counts_steps = true}, diagnostics).module;
    if (!stays_inside(plain)) return;
    exec::Session session(exec::CompiledProgram::from_strategies(std::move(plain), reference), reference_limits);
    for (const std::string& input : inputs) expected.push_back(outcome(session, input));
  });
  if (expected.empty()) return false;
  for (const exec::CompileOptions& way : ways_to_run(text, includes_native_code)) {
    Diagnostics diagnostics(check_wording);
    ir::Module module = strategies_in(source, {.passes = way.passes}, diagnostics).module;
    exec::Session session(exec::CompiledProgram::from_strategies(std::move(module), way));
    for (std::size_t i = 0; i < expected.size(); ++i) {
      expect_same(expected[i], outcome(session, inputs[i]), way, session.context());
    }
  }
  return true;
}

}  // namespace

bool compare_runs(std::string_view text, bool includes_native_code) {
  const std::string program(text.substr(0, text.find(divider)));
  if (program.starts_with("\xff\xfe") || program.starts_with("\xfe\xff")) return false;
  return compare_rules(make_source("fuzz.trm", program), text, includes_native_code) ||
         compare_rules(make_source("fuzz.ari", program), text, includes_native_code) ||
         compare_rules(make_source("fuzz.rec", program), text, includes_native_code) ||
         compare_strategies(make_source("fuzz.str", program), text, includes_native_code);
}

}  // namespace pleach::internal::fuzz
