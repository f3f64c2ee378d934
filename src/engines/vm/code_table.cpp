#include "engines/vm/code_table.hpp"

namespace pleach::internal::vm {

CodeTable::CodeTable(const ir::Module& module, const void* const* handlers, ir::Profile* profile)
    : module_(module),
      handlers_(handlers),
      profile_(profile),
      callees_(module.functions.size()),
      assembled_(callees_.size()) {
  for (const ir::FunctionId id : callees_.ids()) {
    callees_[id] = {.code = callees_[id].stub.data(),
                    .stub = {handler_of(Opcode::enter), index_of(id)},
                    .arity = module.functions[id].arity()};
  }
}

void CodeTable::link(const detail::Module& native) {
  for (const detail::Export* each = native.exports; each->code != 0; ++each) {
    Callee& callee = callees_[ir::FunctionId{each->function}];
    callee.code = callee.stub.data();
    callee.native = each->code;
    callee.closure_code = callee.arity <= detail::max_direct_arity ? each->code : 0;
  }
}

const Word* CodeTable::bytecode_of(ir::FunctionId id) {
  if (assembled_[id]) return assembled_[id]->bytecode.code.data();
  Bytecode bytecode = assemble(module_, module_.functions[id], callees_);
  for (const std::size_t at : bytecode.opcodes) bytecode.code[at] = handler_of(static_cast<Opcode>(bytecode.code[at]));
  bytecode.opcodes = {};
  scratch_.resize(std::max(scratch_.size(), bytecode.most_arguments));
  assembled_[id] = std::make_unique<Assembled>(Assembled{std::move(bytecode), {}});
  if (profile_ != nullptr) place_probes(id, assembled_[id]->bytecode);
  const Word* code = assembled_[id]->bytecode.code.data();
  if (callees_[id].native == 0) callees_[id].code = code;
  return code;
}

const CodeTable::Resumption& CodeTable::resumption(ir::FunctionId function, ir::BlockId block) {
  const Word* code = bytecode_of(function);
  auto& [bytecode, resumptions] = *assembled_[function];
  if (resumptions.empty()) {
    IdVector<ir::BlockId, Resumption> all;
    for (const std::vector<ir::Var>& variables : ir::resumed_variables(module_.functions[function])) {
      const ir::BlockId id = all.add({code + bytecode.blocks[all.next_id()], {}});
      for (const ir::Var var : variables) all[id].registers.push_back(bytecode.registers[var]);
    }
    resumptions = std::move(all);
  }
  return resumptions[block];
}

void CodeTable::place_probes(ir::FunctionId id, Bytecode& bytecode) {
  for (const ir::BlockId block : bytecode.blocks.ids()) {
    if (profile_->is_saturated(id, block)) continue;
    Word& opcode = bytecode.code[bytecode.blocks[block]];
    probes_.try_emplace(&opcode, Probe{opcode, id}).first->second.blocks.push_back(block);
    opcode = handler_of(Opcode::probe);
  }
}

Word CodeTable::take_probe(const Word* place) {
  const Probe& probe = probes_.find(place)->second;
  for (const ir::BlockId block : probe.blocks) profile_->count(probe.function, block);
  // Only an entry block, which comes first, is counted more than once.
  if (profile_->is_saturated(probe.function, probe.blocks[0])) *const_cast<Word*>(place) = probe.handler;
  return probe.handler;
}

}  // namespace pleach::internal::vm
