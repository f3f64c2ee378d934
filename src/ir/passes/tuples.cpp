// Tuples: a function whose result is always a new pair, or the like, returns the fields and builds no node.
//
// This is the constructed product result analysis of Baker-Finch, Glynn and Peyton Jones (2004). A *worker* returns the
// fields, and each caller builds the term from them. If the caller only takes it apart again, sharing removes the node.
#include <algorithm>

#include "ir/analysis.hpp"
#include "ir/builder.hpp"
#include "ir/passes/passes.hpp"
#include "support/graph.hpp"

namespace pleach::internal::ir {
namespace {

/// For each sort, its only constructor if that makes it a tuple. A recursive sort is left out: its terms are data that
/// callers store, and a loop can build them in constant stack.
std::vector<std::optional<SymbolId>> tuple_sorts(const Layouts& layouts) {
  Graph parts(layouts.sorts.size());
  for (const Typing& typing : layouts.typings) {
    if (typing.is_constructor)
      parts[typing.result].insert(parts[typing.result].end(), typing.arguments.begin(), typing.arguments.end());
  }
  std::vector<std::optional<SymbolId>> tuples(parts.size());
  for (const std::vector<SortId>& cycle : Components(parts).members) {
    const SortId id = cycle[0];
    const SortLayout& sort = layouts.sorts[id];
    if (cycle.size() == 1 && std::ranges::count(parts[id], id) == 0 && sort.kind == SortLayout::Kind::nodes &&
        sort.constants.empty() && sort.compounds.size() == 1 && parts[id].size() > 1 &&
        parts[id].size() <= detail::max_results) {
      tuples[id] = sort.compounds[0];
    }
  }
  return tuples;
}

/// For each function, the tuple whose fields it should return. A function that may return a tuple which is stored
/// elsewhere gets none, since its callers would have to build a copy. Nor does one that returns such a function's
/// result, which keeps each cycle of tail calls whole.
IdVector<FunctionId, std::optional<SymbolId>> choose_tuples(const Module& module) {
  const std::vector<std::optional<SymbolId>> of_sort = tuple_sorts(*module.program->layouts);
  IdVector<FunctionId, bool> keeps_node(module.functions.size());
  CallGraph returned_by(module.functions.size());
  for (const FunctionId id : module.functions.ids()) {
    const Function& function = module.functions[id];
    keeps_node[id] = !of_sort[function.typing.result];
    if (keeps_node[id]) continue;
    const IdVector<Var, const Instruction*> definition = definitions(function);
    for (const Block& block : function.blocks) {
      if (block.exit.kind != Exit::Kind::result) continue;
      const Instruction* source = definition[block.exit.arguments[0].var()];
      if (source == nullptr) continue;
      if (source->op == Op::call) returned_by[source->callee()].push_back(id);
      if (source->op == Op::field) keeps_node[id] = true;
    }
  }
  mark_reachable(keeps_node, returned_by);
  IdVector<FunctionId, std::optional<SymbolId>> tuples;
  for (const FunctionId id : module.functions.ids()) {
    tuples.push_back(keeps_node[id] ? std::nullopt : of_sort[module.functions[id].typing.result]);
  }
  return tuples;
}

/// Makes `worker` take apart each term that it returns, and return the fields.
void return_fields(Function& worker, SymbolId tuple, const Typing& typing) {
  worker.tuple = tuple;
  worker.typing.result = typing.arguments[0];
  Builder code(worker);
  for (const BlockId id : worker.blocks.ids()) {
    code.move_to(id);
    if (code.block().exit.kind != Exit::Kind::result) continue;
    const Operand whole = code.block().exit.arguments[0];
    const RuleId rule = code.block().rule;
    code.block().is_committed = true;
    code.move_to(code.branch({Exit::Kind::select, {whole}, {}, {{Shape::Kind::node, tuple}}}, 1)[0]);
    code.block().rule = rule;
    Operands fields;
    for (std::uint32_t i = 0; i < typing.arguments.size(); ++i) {
      fields.push_back(code.define({.op = Op::field, .id = tuple, .amount = i, .arguments = {whole}}));
    }
    code.end({Exit::Kind::result, std::move(fields)});
  }
}

/// Makes each call of a function that has a worker call the worker, and build the tuple. Returns whether there was one.
bool call_workers(const Module& module, Function& function,
                  const IdVector<FunctionId, std::optional<FunctionId>>& workers) {
  bool has_changed = false;
  Builder code(function);
  for (const BlockId id : function.blocks.ids()) {
    code.move_to(id);
    for (Instruction& each : std::exchange(code.block().instructions, {})) {
      if (each.op != Op::call || !workers[each.callee()]) {
        code.put(std::move(each));
        continue;
      }
      const FunctionId worker = *workers[each.callee()];
      const SymbolId tuple = *module.functions[worker].tuple;
      Operands fields{code.define({.op = Op::call, .id = worker, .arguments = std::move(each.arguments)})};
      for (std::uint32_t i = 1; i < module.program->symbols[tuple].arity; ++i) {
        fields.push_back(code.define({.op = Op::returned, .id = tuple, .amount = i, .arguments = {fields[0]}}));
      }
      code.put({.op = Op::build, .result = each.result, .id = tuple, .arguments = std::move(fields)});
      has_changed = true;
    }
  }
  return has_changed;
}

}  // namespace

bool unbox_tuples(Module& module) {
  const IdVector<FunctionId, std::optional<SymbolId>> tuples = choose_tuples(module);
  IdVector<FunctionId, std::optional<FunctionId>> workers(tuples.size());
  for (const FunctionId id : tuples.ids()) {
    if (!tuples[id]) continue;
    workers[id] = module.add_copy(module.functions[id], "_fields");
    return_fields(module.functions.back(), *tuples[id], module.program->layouts->typings[*tuples[id]]);

    // The original stays for the runtime to call. It calls itself here, and so its worker below.
    Function& original = module.functions[id];
    original.clear_body();
    Builder code(original);
    code.return_value(code.define({.op = Op::call, .id = id, .arguments = code.parameters()}));
  }
  if (module.functions.size() == tuples.size()) return false;
  for (Function& function : module.functions) {
    if (!call_workers(module, function, workers) && !function.tuple) continue;
    sort_blocks(function);
    simplify(module, function);
    sink_builds(function);
  }
  return true;
}

}  // namespace pleach::internal::ir
