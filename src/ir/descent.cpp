#include "ir/descent.hpp"

#include <algorithm>

#include "support/graph.hpp"

namespace pleach::internal::ir {
namespace {

/// Says that a variable holds `parameter` or a part of it. `step` is the loosest kind of projection on the way there,
/// and is absent for the parameter itself.
struct Derivation {
  Var parameter;
  std::optional<Descent> step = {};
};

IdVector<Var, std::optional<Derivation>> derivations(const Function& function) {
  IdVector<Var, std::optional<Derivation>> result(function.var_count);
  for (const Var parameter : function.parameters()) result[parameter] = {parameter};
  for_each_instruction(function, [&](const Instruction& each) {
    if (!each.is_projection() && each.op != Op::unpack && each.op != Op::high_bits) return;
    const std::optional<Derivation> whole = each.arguments[0].is_var() ? result[each.arguments[0].var()] : std::nullopt;
    if (!whole) return;
    const Descent step = each.unpacks() ? Descent::bits : each.op == Op::field ? Descent::nodes : Descent::numeral;
    result[*each.result] = {whole->parameter, std::max(step, whole->step.value_or(step))};
  });
  return result;
}

/// A call or a jump within the cycle. `caller` is an index into the cycle's members.
struct Recursion {
  Vertex caller;
  std::vector<std::optional<Derivation>> arguments;
};

using Recursions = std::vector<std::vector<Recursion>>;  // By the index of the callee.

/// Tries `measure` as the parameter of the first member that gets smaller. That determines the measure of each caller.
Descent descent_by(Var measure, const Recursions& recursions) {
  std::vector<std::optional<Var>> measures(recursions.size());
  measures[0] = measure;
  Graph unchanged(recursions.size());  // The calls that pass the measure on as it is.
  Descent result = Descent::bits;
  for (std::vector<Vertex> waiting{0}; !waiting.empty();) {
    const Vertex callee = waiting.back();
    waiting.pop_back();
    for (const auto& [caller, arguments] : recursions[callee]) {
      const std::optional<Derivation>& argument = arguments[index_of(*measures[callee])];
      if (!argument || measures[caller].value_or(argument->parameter) != argument->parameter) return Descent::none;
      if (!std::exchange(measures[caller], argument->parameter)) waiting.push_back(caller);
      if (!argument->step && caller == callee) return Descent::none;
      if (!argument->step) unchanged[caller].push_back(callee);
      result = std::max(result, argument->step.value_or(result));
    }
  }
  return Components(unchanged).members.size() == recursions.size() ? result : Descent::none;
}

}  // namespace

Descent descent_of(const Module& module, std::span<const FunctionId> members) {
  boost::unordered_flat_map<FunctionId, Vertex> indices;
  for (const FunctionId id : members) indices.emplace(id, static_cast<Vertex>(indices.size()));
  Recursions recursions(members.size());
  for (const FunctionId id : members) {
    IdVector<Var, std::optional<Derivation>> derived;
    const auto note = [&](FunctionId callee, const Operands& arguments) {
      if (!indices.contains(callee)) return;
      if (derived.empty()) derived = derivations(module.functions[id]);
      Recursion& recursion = recursions[indices[callee]].emplace_back(Recursion{indices[id], {}});
      for (const Operand each : arguments)
        recursion.arguments.push_back(each.is_var() ? derived[each.var()] : std::nullopt);
    };
    for (const Block& block : module.functions[id].blocks) {
      for (const Instruction& each : block.instructions) {
        if (each.op == Op::call) note(each.callee(), each.arguments);
      }
      if (block.exit.kind == Exit::Kind::jump) note(block.exit.callee, block.exit.arguments);
    }
  }
  if (recursions[0].empty()) return Descent::bits;
  Descent best = Descent::none;
  for (const Var measure : module.functions[members[0]].parameters())
    best = std::min(best, descent_by(measure, recursions));
  return best;
}

IdVector<FunctionId, bool> terminating_functions(const Module& module) {
  IdVector<FunctionId, bool> terminates(module.functions.size());
  const auto has_rules = [&](const FlatNode& node) {
    return node.kind == FlatNode::Kind::symbol && module.program->defines(node.value);
  };
  const CallComponents recursion(call_graph(module));
  for (const std::vector<FunctionId>& cycle : recursion.members) {
    bool ends = descent_of(module, cycle) != Descent::none;
    for (const FunctionId id : cycle) {
      for_each_instruction(module.functions[id], [&](const Instruction& each) {
        if (each.op == Op::call) ends &= recursion.together(id, each.callee()) || terminates[each.callee()];
        if (each.op == Op::ground) ends = ends && std::ranges::none_of(module.ground(each.ground()), has_rules);
        ends &= each.op != Op::unbound;
      });
    }
    for (const FunctionId id : cycle) terminates[id] = ends;
  }
  return terminates;
}

IdVector<FunctionId, bool> partial_functions(const Module& module) {
  IdVector<FunctionId, bool> is_partial(module.functions.size());
  CallGraph callers(module.functions.size());
  for (const FunctionId id : module.functions.ids()) {
    for (const Block& block : module.functions[id].blocks) {
      if (block.exit.kind == Exit::Kind::give_up) is_partial[id] = true;
      for (const Instruction& each : block.instructions) {
        if (each.may_get_stuck()) is_partial[id] = true;
        if (each.op == Op::call) callers[each.callee()].push_back(id);
      }
    }
  }
  mark_reachable(is_partial, callers);
  return is_partial;
}

}  // namespace pleach::internal::ir
