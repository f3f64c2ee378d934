// The ways into the VM and out of it. instructions.cpp has the loop that runs bytecode.
#include "engines/vm/interpreter.hpp"

#include "engines/vm/frame.hpp"
#include "engines/vm/native_call.hpp"

namespace pleach::internal::vm {
namespace {

/// New code allows this many more crossings, so that a loop which has used them up goes back to native code.
constexpr std::size_t crossings_for_each_link = 1000;

}  // namespace

Interpreter::Interpreter(const ir::Module& module, Context& context, ir::Profile* profile)
    : module_(module),
      context_(context),
      code_(module, run(nullptr, nullptr), profile),
      halt_(code_.handler_of(Opcode::halt)),
      stack_(context.budget()),
      free_(stack_.top() - sizeof(Word)) {
  context.interpreter = this;
  context.interpret = [](detail::Machine& m, detail::Half function, detail::Half block, const Word* values) {
    return static_cast<Interpreter*>(m.interpreter)->interpret(ir::FunctionId{function}, ir::BlockId{block}, values);
  };
}

void Interpreter::link(const detail::Module& native) {
  code_.link(native);
  has_native_code_ = true;
  crossings_left_ += crossings_for_each_link;
}

Word Interpreter::apply(SymbolId symbol, const Word* arguments) {
  const ir::FunctionId id = *module_.function_of[symbol];
  const Word result =
      code_[id].native != 0 ? run_natively(code_[id], arguments, 1) : interpret(id, ir::entry_block, arguments);
  const ir::Function& function = module_.functions[id];
  for (const ir::Var parameter : function.parameters()) {
    if (!function.owns[parameter]) drop(context_, arguments[index_of(parameter)]);
  }
  return result;
}

Word Interpreter::interpret(ir::FunctionId function, ir::BlockId block, const Word* values) {
  const Frame frame{free_};
  Word result = detail::no_term;
  frame.start(&halt_, nullptr, &result);
  const Word* start = code_[function].code;
  if (block == ir::entry_block) {
    for (std::uint32_t i = 0; i < code_[function].arity; ++i) frame.parameter(i) = values[i];
  } else {
    const CodeTable::Resumption* resumption = context_.guarded([&] { return &code_.resumption(function, block); });
    for (const Word name : resumption->registers) frame[name] = *values++;
    start = resumption->code;
  }
  // In a recursion through both engines, each one's polls watch only its own stack, and may never run.
  const RuleId rule = module_.functions[function].first_rule;
  if (reinterpret_cast<Word>(frame.top) < stack_.limit())
    context_.check_memory(stack_, reinterpret_cast<Word>(frame.top), rule);
  if (has_native_code_) poll(context_, rule);

  const Activity before = activity();
  activity_.store(Activity::bytecode, std::memory_order_relaxed);
  run(start, frame.top);
  activity_.store(before, std::memory_order_relaxed);
  free_ = frame.top;
  return result;
}

const Word* Interpreter::enter(ir::FunctionId id, Frame& frame) {
  const Callee& callee = code_[id];
  if (callee.native == 0 || crossings_left_ == 0) return context_.guarded([&] { return code_.bytecode_of(id); });

  free_ = reinterpret_cast<std::byte*>(&frame.parameter(callee.arity));
  --crossings_left_;
  Word result = run_natively(callee, &frame.parameter(0), -1);
  ++crossings_left_;
  // If this was a jump, earlier iterations of the loop may have deferred successors.
  const ir::Function& function = module_.functions[id];
  if (Word& deferred = frame[frame::deferred]; deferred != 0) {
    result =
        apply_deferred(context_, result, *module_.loops[function.loop].deferred_family, deferred, function.first_rule);
  }
  return frame.leave(result);
}

Word Interpreter::run_natively(const Callee& callee, const Word* first, std::ptrdiff_t step) {
  const Activity before = activity();
  activity_.store(Activity::native_code, std::memory_order_relaxed);
  const Word result = call_native(callee, context_, first, step);
  activity_.store(before, std::memory_order_relaxed);
  return result;
}

void Interpreter::release_stack() {
  stack_.release();
  free_ = stack_.top() - sizeof(Word);
  crossings_left_ = crossings_for_each_link;
}

void Interpreter::handle_poll(std::byte* frame, Word rule) {
  if (rule == no_rule) return;
  if (reinterpret_cast<Word>(frame) < stack_.limit())
    context_.check_memory(stack_, reinterpret_cast<Word>(frame), half(rule));
  poll(context_, half(rule));
}

}  // namespace pleach::internal::vm
