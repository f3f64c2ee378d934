// Bytecode as it is written: places that are not known yet are filled in later.
#pragma once

#include <initializer_list>

#include "engines/vm/bytecode.hpp"

namespace pleach::internal::vm {

class CodeWriter {
 public:
  [[nodiscard]] std::size_t position() const { return made_.code.size(); }

  /// Whether `block` comes right after the one that is being written.
  [[nodiscard]] bool is_next(ir::BlockId block) const { return block == blocks_.size(); }

  void start_function() { made_.entries.push_back(position()); }
  void start_block() { blocks_.push_back(position()); }

  void end_function() {
    for (const std::size_t at : std::exchange(branches_, {})) set_address(at, blocks_[made_.code[at]]);
    blocks_.clear();
  }

  void put(Opcode opcode, std::initializer_list<Word> operands = {}) {
    made_.opcodes.push_back(position());
    add({static_cast<Word>(opcode)});
    add(operands);
  }

  /// The form of `opcode` that comes `index` after it.
  void put_form(Opcode opcode, std::size_t index, std::initializer_list<Word> operands) {
    put(static_cast<Opcode>(static_cast<Word>(opcode) + index), operands);
  }

  void add(std::initializer_list<Word> operands) { made_.code.insert(made_.code.end(), operands); }

  void add_target(ir::BlockId block) {
    branches_.push_back(position());
    add({block});
  }

  void add_callee(ir::FunctionId callee) {
    calls_.push_back(position());
    add({callee});
  }

  /// Makes the operand `at` the address of the code at `place`.
  void set_address(std::size_t at, std::size_t place) {
    made_.code[at] = place;
    addresses_.push_back(at);
  }

  void go_to(ir::BlockId target) {
    if (is_next(target)) return;
    put(Opcode::go_to);
    add_target(target);
  }

  /// Ends a block with a test that is followed by its negation among the opcodes.
  void branch(Opcode test, Word left, Word right, ir::BlockId yes, ir::BlockId no) {
    put_form(test, is_next(yes) ? 1 : 0, {left, right});
    add_target(is_next(yes) ? no : yes);
    if (!is_next(yes)) go_to(no);
  }

  [[nodiscard]] Bytecode finish(std::size_t most_arguments) && {
    for (const std::size_t at : calls_) set_address(at, made_.entries[made_.code[at]]);
    for (const std::size_t at : addresses_) made_.code[at] = reinterpret_cast<Word>(&made_.code[made_.code[at]]);
    made_.most_arguments = most_arguments;
    return std::move(made_);
  }

 private:
  Bytecode made_{};
  std::vector<std::size_t> blocks_;     // Where each of this function's starts.
  std::vector<std::size_t> branches_;   // Operands that hold a block's number for now.
  std::vector<std::size_t> calls_;      // Likewise a function's.
  std::vector<std::size_t> addresses_;  // Likewise a position.
};

/// Ends a block with `select`. The register `leaf` has the `subject`, without its box if the select sees through those.
void put_select(const ir::Exit& select, Word subject, Word leaf, const SymbolTable& symbols, CodeWriter& out);

}  // namespace pleach::internal::vm
