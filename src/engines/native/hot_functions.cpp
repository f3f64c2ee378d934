#include "engines/native/hot_functions.hpp"

#include <algorithm>

#include "ir/analysis.hpp"

namespace pleach::internal::native {
namespace {

using Marks = IdVector<ir::FunctionId, bool>;

/// Marks as hot (worth compiling) each closure that `function` passes to a call which may invoke it in a loop.
/// `invokes_often` marks the callees that may do so. Returns whether it marked any new one.
bool mark_hot_closures(const ir::Function& function, const Marks& invokes_often, Marks& is_hot) {
  bool has_changed = false;
  std::vector<ir::FunctionId> made;  // The closures made since the last call, which are passed to the next one.
  for_each_instruction(function, [&](const ir::Instruction& each) {
    if (each.op == ir::Op::closure) made.push_back(each.callee());
    if (!each.runs_code()) return;
    const bool is_often = each.op == ir::Op::invoke || invokes_often[each.callee()] ||
                          std::ranges::any_of(made, [&](ir::FunctionId id) -> bool { return invokes_often[id]; });
    for (const ir::FunctionId id : std::exchange(made, {})) {
      has_changed |= is_often && !is_hot[id];
      if (is_often) is_hot[id] = true;
    }
  });
  return has_changed;
}

}  // namespace

ir::Selection possibly_hot_code(const ir::Module& module) {
  const std::size_t count = module.functions.size();
  Marks is_hot(count);
  Marks invokes(count);

  const ir::CallGraph uses = ir::use_graph(module);
  for (const ir::FunctionId id : uses.ids()) {
    for_each_instruction(module.functions[id], [&](const ir::Instruction& each) {
      if (each.op == ir::Op::invoke) invokes[id] = true;
      if (each.is_traversal()) is_hot[each.callee()] = true;
    });
  }
  const ir::CallComponents cycles(uses);
  ir::CallGraph users(count);
  for (const ir::FunctionId id : uses.ids()) {
    for (const ir::FunctionId used : uses[id]) {
      users[used].push_back(id);
      if (cycles.together(id, used)) is_hot[id] = true;
    }
  }
  for (bool has_changed = true; has_changed;) {
    mark_reachable(is_hot, uses);
    Marks invokes_often(count);
    for (const ir::FunctionId id : uses.ids()) invokes_often[id] = is_hot[id] && invokes[id];
    mark_reachable(invokes_often, users);
    has_changed = false;
    for (const ir::Function& function : module.functions) {
      has_changed |= mark_hot_closures(function, invokes_often, is_hot);
    }
  }

  ir::Selection selection(module);
  for (const ir::FunctionId id : uses.ids()) {
    if (is_hot[id]) selection.add(id);
  }
  return selection;
}

}  // namespace pleach::internal::native
