// The code of a module's functions, for one interpreter: bytecode, which is assembled on demand, and native code.
//
// To fill a profile, the first opcode of each block is replaced by a *probe*. The probe counts, and puts the opcode
// back once the profile has seen enough. So code that runs often pays nothing.
#pragma once

#include <pleach/detail/module.hpp>

#include "engines/vm/bytecode.hpp"
#include "ir/profile.hpp"

namespace pleach::internal::vm {

class CodeTable {
 public:
  /// `handlers` has the address of the interpreter's code for each Opcode. `profile` may be null. All three arguments
  /// must outlive the table.
  CodeTable(const ir::Module& module, const void* const* handlers, ir::Profile* profile);

  [[nodiscard]] const Callee& operator[](ir::FunctionId id) const { return callees_[id]; }
  [[nodiscard]] Word handler_of(Opcode opcode) const {
    return reinterpret_cast<Word>(handlers_[static_cast<Word>(opcode)]);
  }

  /// Sends all later calls of the exported functions to this code.
  void link(const detail::Module& native);

  /// Where the VM can take over a call.
  struct Resumption {
    const Word* code;
    std::vector<Word> registers;  // Those of ir::resumed_variables().
  };

  [[nodiscard]] const Resumption& resumption(ir::FunctionId function, ir::BlockId block);
  [[nodiscard]] const Word* bytecode_of(ir::FunctionId id);

  /// Counts for the probe at `place`, and returns the handler of the instruction that is there.
  [[nodiscard]] Word take_probe(const Word* place);

  /// Room for the operands of any instruction that has been assembled.
  [[nodiscard]] Word* scratch() { return scratch_.data(); }

 private:
  struct Assembled {
    Bytecode bytecode;
    IdVector<ir::BlockId, Resumption> resumptions;  // Empty until one is needed.
  };

  struct Probe {
    Word handler;
    ir::FunctionId function;
    std::vector<ir::BlockId> blocks = {};  // A block with no code starts where the next one does.
  };

  void place_probes(ir::FunctionId id, Bytecode& bytecode);

  const ir::Module& module_;
  const void* const* handlers_;
  ir::Profile* profile_;
  Callees callees_;
  IdVector<ir::FunctionId, std::unique_ptr<Assembled>> assembled_;
  boost::unordered_flat_map<const Word*, Probe> probes_;
  std::vector<Word> scratch_;
};

}  // namespace pleach::internal::vm
