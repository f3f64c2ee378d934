// Call-pattern specialisation, after Peyton Jones (2007): a call whose argument has just been built goes to a copy of
// the callee that takes the parts instead. The copy knows which rules apply, and builds the term only if one needs it.
//
// This does for recursive functions what inlining does for others.
#include <algorithm>
#include <map>

#include "ir/analysis.hpp"
#include "ir/builder.hpp"
#include "ir/passes/passes.hpp"

namespace pleach::internal::ir {
namespace {

constexpr std::size_t max_pattern_depth = 2;
constexpr std::size_t max_pattern_arity = 6;
constexpr std::size_t max_patterns_of_one = 10;
constexpr std::size_t max_specialised_size = 400;

/// The constructors that are known at a call, in prefix order, with nullopt for each subterm that is passed whole. For
/// f(cons(x, y), z) it is [cons, nullopt, nullopt, nullopt].
using CallPattern = std::vector<std::optional<SymbolId>>;

class Specialiser {
 public:
  explicit Specialiser(Module& module) : module_(module), originals_(module.functions.size()) {}

  void run() {
    // Specialised copies are appended during this loop, so their calls are redirected too.
    for (FunctionId id{}; module_.functions.contains(id); id = after(id)) redirect_calls(id);
  }

 private:
  struct Original {
    std::optional<Function> body;  // The function as it was before its own calls were redirected.
    std::map<CallPattern, FunctionId> copies;
  };

  struct Call {
    CallPattern pattern = {};
    Operands arguments = {};
  };

  static bool is_matched(const Function& callee, Var parameter) {
    return std::ranges::any_of(callee.blocks, [&](const Block& block) {
      return block.exit.kind == Exit::Kind::select && block.exit.arguments[0] == Operand::of_var(parameter);
    });
  }

  void take_apart(Operand operand, std::size_t depth, Call& call) const {
    const Instruction* source = operand.is_var() && uses_[operand.var()] == 1 ? definitions_[operand.var()] : nullptr;
    if (depth == 0 || source == nullptr || source->op != Op::build) {
      call.pattern.emplace_back();
      call.arguments.push_back(operand);
      return;
    }
    call.pattern.emplace_back(source->symbol());
    for (const Operand part : source->arguments) take_apart(part, depth - 1, call);
  }

  void redirect_calls(FunctionId id) {
    // Save the body before any of its calls is redirected.
    if (originals_.contains(id)) static_cast<void>(body_of(id));
    // Work on a copy, since adding a function moves the others.
    Function function = module_.functions[id];
    uses_ = use_counts(function);
    definitions_ = definitions(function);
    bool has_changed = false;
    for (Block& block : function.blocks) {
      for (Instruction& instruction : block.instructions) {
        if (instruction.op != Op::call) continue;
        const FunctionId callee = instruction.callee();
        if (!originals_.contains(callee) || !body_of(callee)) continue;
        Call call;
        for (const Var parameter : body_of(callee)->parameters()) {
          const std::size_t depth = is_matched(*body_of(callee), parameter) ? max_pattern_depth : 0;
          take_apart(instruction.arguments[index_of(parameter)], depth, call);
        }
        if (call.pattern.size() == call.arguments.size() || call.arguments.size() > max_pattern_arity) continue;
        const std::optional<FunctionId> copy = copy_for(callee, call);
        if (!copy) continue;
        instruction.id = *copy;
        instruction.arguments = std::move(call.arguments);
        has_changed = true;
      }
    }
    if (!has_changed) return;
    remove_dead_code(function);
    module_.functions[id] = std::move(function);
  }

  const std::optional<Function>& body_of(FunctionId id) {
    if (!originals_[id].body && size_of(module_.functions[id]) <= max_specialised_size)
      originals_[id].body = module_.functions[id];
    return originals_[id].body;
  }

  std::optional<FunctionId> copy_for(FunctionId callee, const Call& call) {
    Original& original = originals_[callee];
    if (const auto known = original.copies.find(call.pattern); known != original.copies.end()) return known->second;
    if (original.copies.size() == max_patterns_of_one) return std::nullopt;

    const Function& model = *original.body;
    const auto arity = static_cast<std::uint32_t>(call.arguments.size());
    const FunctionId id = module_.add_function(model.name, model.first_rule, arity);
    Function& copy = module_.functions[id];
    copy.typing.result = model.typing.result;
    copy.tuple = model.tuple;
    Builder code(copy);
    Operands arguments;
    arguments.reserve(model.arity());
    auto next = call.pattern.begin();
    for (std::uint32_t i = 0; i < model.arity(); ++i) {
      arguments.push_back(rebuild(next, module_.relies_on_sorts() ? model.typing.arguments[i] : no_sort, copy, code));
    }
    code.inline_body(model, std::move(arguments));
    merge_blocks(copy);
    simplify(module_, copy);
    sink_builds(copy);
    return original.copies[call.pattern] = id;
  }

  /// Writes code in the specialised function `copy` that rebuilds one original argument, described at `next`, from its
  /// parameters. Advances `next`, and appends the argument's constructors to the function's name.
  Operand rebuild(CallPattern::const_iterator& next, SortId sort, Function& copy, Builder& code) const {
    const std::optional<SymbolId> symbol = *next++;
    if (!symbol) {
      copy.typing.arguments.push_back(sort);
      return code.parameters()[copy.typing.arguments.size() - 1];
    }
    const Program& program = *module_.program;
    copy.name += "_" + program.symbols[*symbol].name;
    Operands parts;
    parts.reserve(program.symbols[*symbol].arity);
    for (std::uint32_t i = 0; i < program.symbols[*symbol].arity; ++i) {
      parts.push_back(
          rebuild(next, sort == no_sort ? sort : program.layouts->typings[*symbol].arguments[i], copy, code));
    }
    return code.define({.op = Op::build, .id = *symbol, .arguments = std::move(parts)});
  }

  Module& module_;
  IdVector<FunctionId, Original> originals_;
  // This and `definitions_` describe the function whose calls are being redirected.
  IdVector<Var, std::uint32_t> uses_;
  IdVector<Var, const Instruction*> definitions_;
};

}  // namespace

void specialise_calls(Module& module) { Specialiser(module).run(); }

}  // namespace pleach::internal::ir
