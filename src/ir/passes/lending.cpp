// Lending: a function is copied for the callers that keep an argument alive.
//
// A function owns a parameter in order to reuse its nodes. That is futile if the caller still refers to the term, as
// when a pattern is matched against many subjects: each node that is visited is counted up and down again. Such a call
// goes to a copy that borrows the parameter. The copy's own calls on parts of that term then go to copies too.
#include <algorithm>
#include <bit>

#include "ir/analysis.hpp"
#include "ir/passes/passes.hpp"

namespace pleach::internal::ir {
namespace {

constexpr std::size_t max_copies_of_one = 4;
constexpr std::size_t max_lending_size = 700;  // Of a function that is copied, by size_of().

/// All copies together may be as large as the module was, plus this much.
constexpr std::size_t extra_lending_budget = 1000;

class Lender {
 public:
  explicit Lender(Module& module)
      : module_(module), originals_(module.functions), recursion_(call_graph(module)), copies_(originals_.size()) {
    for (const FunctionId id : originals_.ids()) {
      original_of_.push_back(id);
      budget_ += sizes_.emplace_back(size_of(originals_[id]));
    }
  }

  void run() {
    // Copies are appended during this loop, so their calls are redirected too.
    for (FunctionId id{}; module_.functions.contains(id); id = after(id)) {
      // Work on a function outside the module, since adding one moves the others.
      Function function = std::move(module_.functions[id]);
      if (!function.serves_memo) redirect_calls(function, original_of_[id]);
      module_.functions[id] = std::move(function);
    }
  }

 private:
  void redirect_calls(Function& function, FunctionId original) {
    const IdVector<BlockId, std::vector<Var>> live = live_on_entry(function);
    const IdVector<Var, const Instruction*> definition = definitions(function);
    const IdVector<Var, Var> root = roots(function);
    IdVector<Var, std::optional<BlockId>> used_later_in(function.var_count);
    for (const BlockId id : function.blocks.ids()) {
      const auto use = [&](Var var) { used_later_in[var] = id; };
      const auto is_borrowed = [&](Var var) { return outlives_call(function, root[var], definition[root[var]]); };
      const auto outlives_callee = [&](Var var) {
        while (used_later_in[var] != id && var != root[var]) var = definition[var]->arguments[0].var();
        return used_later_in[var] == id || is_borrowed(var);
      };
      Block& block = function.blocks[id];
      for (const BlockId target : block.exit.targets) std::ranges::for_each(live[target], use);
      for_each_var(block.exit.arguments, use);
      // A block's last recursive call may become a jump, which then comes after all the other instructions.
      bool may_jump = block.exit.kind == Exit::Kind::result;
      for (auto each = block.instructions.rbegin(); each != block.instructions.rend(); ++each) {
        if (each->op == Op::call) {
          const bool is_last = recursion_.together(original, each->callee()) && std::exchange(may_jump, false);
          each->id = is_last ? callee_for(*each, is_borrowed) : callee_for(*each, outlives_callee);
        }
        for_each_var(each->arguments, use);
      }
    }
  }

  template <typename Predicate>
  FunctionId callee_for(const Instruction& call, const Predicate& outlives_callee) {
    const Function& callee = originals_[call.callee()];
    if (callee.serves_memo) return call.callee();
    std::uint32_t lent = 0;
    for (std::uint32_t i = 0; i < std::min(callee.arity(), max_lent_parameters); ++i) {
      const Operand argument = call.arguments[i];
      if (callee.owns[Var{i}] && argument.is_var() && outlives_callee(argument.var())) lent |= 1U << i;
    }

    // The best function so far is one that borrows the most of those arguments, and no others that could be reused.
    Copy best{0, call.callee()};
    std::vector<Copy>& copies = copies_[call.callee()];
    for (const Copy copy : copies) {
      if ((copy.lent & ~lent) == 0 && std::popcount(copy.lent) > std::popcount(best.lent)) best = copy;
    }
    const std::size_t size = sizes_[call.callee()];
    if (best.lent == lent || copies.size() == max_copies_of_one || size > std::min(max_lending_size, budget_))
      return best.id;

    budget_ -= size;
    const FunctionId id = module_.add_copy(callee, "_lent");
    original_of_.push_back(call.callee());
    Function& copy = module_.functions[id];
    copy.lent = lent;
    for (std::uint32_t rest = lent; rest != 0; rest &= rest - 1)
      copy.owns[static_cast<Var>(std::countr_zero(rest))] = false;
    return copies.emplace_back(Copy{lent, id}).id;
  }

  struct Copy {
    std::uint32_t lent;
    FunctionId id;
  };

  Module& module_;
  const IdVector<FunctionId, Function> originals_;  // As they were before their calls were redirected.
  const CallComponents recursion_;
  IdVector<FunctionId, std::size_t> sizes_;
  IdVector<FunctionId, FunctionId> original_of_;
  IdVector<FunctionId, std::vector<Copy>> copies_;
  std::size_t budget_ = extra_lending_budget;
};

}  // namespace

void lend_arguments(Module& module) {
  // This inference only finds the parameters that are worth lending. It is repeated once there are loops.
  infer_borrowing(module);
  Lender(module).run();
  for (Function& function : module.functions) function.owns.assign(function.arity(), true);
}

}  // namespace pleach::internal::ir
