// Call patterns: a function that is given a term which has just been built gets a copy that takes the parts instead,
// after Peyton Jones (2007). The copy knows which rules apply, and builds the term only where one needs it whole.
//
// This does for recursive functions what inlining does for others.
#include <algorithm>
#include <map>

#include "ir/analysis.hpp"
#include "ir/passes/passes.hpp"

namespace pleach::internal::ir {
namespace {

constexpr std::size_t max_pattern_depth = 2;
constexpr std::size_t max_pattern_arity = 6;
constexpr std::size_t max_patterns_of_one = 10;
constexpr std::size_t max_specialised_size = 400;

/// The constructors of a call's arguments, in prefix order, with nothing for each part that is passed as it is.
using CallPattern = std::vector<std::optional<SymbolId>>;

class Specialiser {
 public:
  explicit Specialiser(Module& module) : module_(module), originals_(module.functions.size()) {}

  void run() {
    for (FunctionId id = 0; id < module_.functions.size(); ++id) redirect_calls(id);
  }

 private:
  struct Original {
    std::optional<Function> body;  // As it was before any of its own calls changed.
    std::map<CallPattern, FunctionId> copies;
  };

  struct Call {
    CallPattern pattern = {};
    std::vector<Operand> arguments = {};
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
    call.pattern.emplace_back(source->id);
    for (const Operand part : source->arguments) take_apart(part, depth - 1, call);
  }

  void redirect_calls(FunctionId id) {
    if (id < originals_.size()) static_cast<void>(body_of(id));
    // Adding a function moves the others.
    Function function = module_.functions[id];
    uses_ = use_counts(function);
    definitions_ = definitions(function);
    bool has_changed = false;
    for (Block& block : function.blocks) {
      for (Instruction& instruction : block.instructions) {
        if (instruction.op != Op::call || instruction.id >= originals_.size() || !body_of(instruction.id)) continue;
        Call call;
        for (Var i = 0; i < instruction.arguments.size(); ++i) {
          take_apart(instruction.arguments[i], is_matched(*body_of(instruction.id), i) ? max_pattern_depth : 0, call);
        }
        if (call.pattern.size() == call.arguments.size() || call.arguments.size() > max_pattern_arity) continue;
        const std::optional<FunctionId> copy = copy_for(instruction.id, call);
        if (!copy) continue;
        instruction.id = *copy;
        instruction.arguments = std::move(call.arguments);
        has_changed = true;
      }
    }
    if (!has_changed) return;
    tidy(function);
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
    const FunctionId id = module_.add_function(model.name, model.first_rule, static_cast<Var>(call.arguments.size()));
    Function& copy = module_.functions[id];
    copy.yields_word = model.yields_word;
    Block entry{{}, {.kind = Exit::Kind::go_to, .targets = {1}}};
    auto next = call.pattern.begin();
    for (Var i = 0; i < model.arity(); ++i)
      entry.exit.arguments.push_back(rebuild(next, model.is_word(i), copy, entry));
    copy.blocks.push_back(std::move(entry));
    append_body(copy, model);
    straighten(copy);
    simplify(module_, copy);
    sink_builds(copy);
    return original.copies[call.pattern] = id;
  }

  Operand rebuild(CallPattern::const_iterator& next, bool is_word, Function& copy, Block& entry) const {
    const std::optional<SymbolId> symbol = *next++;
    if (!symbol) {
      copy.takes_word.push_back(is_word);
      return Operand::of_var(static_cast<Var>(copy.takes_word.size() - 1));
    }
    const Program& program = *module_.program;
    copy.name += "_" + program.symbols[*symbol].name;
    Instruction build{Op::build, copy.new_var(), *symbol};
    for (std::uint32_t i = 0; i < program.symbols[*symbol].arity; ++i) {
      build.arguments.push_back(rebuild(next, program.holds_word(*symbol, i), copy, entry));
    }
    return Operand::of_var(*entry.instructions.emplace_back(std::move(build)).result);
  }

  Module& module_;
  std::vector<Original> originals_;
  std::vector<std::uint32_t> uses_;
  std::vector<const Instruction*> definitions_;
};

}  // namespace

void specialise_calls(Module& module) { Specialiser(module).run(); }

}  // namespace pleach::internal::ir
