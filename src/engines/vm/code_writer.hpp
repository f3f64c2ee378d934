// Appends bytecode, and patches the addresses of blocks once they are known.
#pragma once

#include <initializer_list>

#include "engines/vm/bytecode.hpp"

namespace pleach::internal::vm {

class CodeWriter {
 public:
  [[nodiscard]] std::size_t position() const { return bytecode_.code.size(); }

  /// Whether `block` comes right after the one that is being written.
  [[nodiscard]] bool is_next(ir::BlockId block) const { return block == bytecode_.blocks.next_id(); }

  void start_block() { bytecode_.blocks.push_back(position()); }

  void put(Opcode opcode, std::initializer_list<Word> operands = {}) {
    bytecode_.opcodes.push_back(position());
    add({static_cast<Word>(opcode)});
    add(operands);
  }

  /// Like put(), for the opcode `index` places after `opcode` in the enum. For `build` and 2, that is `build2`.
  void put_form(Opcode opcode, std::size_t index, std::initializer_list<Word> operands) {
    put(static_cast<Opcode>(static_cast<Word>(opcode) + index), operands);
  }

  void add(std::initializer_list<Word> operands) { bytecode_.code.insert(bytecode_.code.end(), operands); }

  void add_target(ir::BlockId block) {
    branches_.push_back(position());
    add({index_of(block)});
  }

  /// Makes the operand at position `at` refer to the code at position `place`. finish() turns that into an address.
  void set_address(std::size_t at, std::size_t place) {
    bytecode_.code[at] = place;
    addresses_.push_back(at);
  }

  void go_to(ir::BlockId target) {
    if (is_next(target)) return;
    put(Opcode::go_to);
    add_target(target);
  }

  /// Ends a block with a branch to `yes` if `test` holds of the operands, and else to `no`. In the enum, `test`
  /// must be followed by its negation.
  void branch(Opcode test, std::span<const Word> operands, ir::BlockId yes, ir::BlockId no) {
    put_form(test, is_next(yes) ? 1 : 0, {});
    for (const Word operand : operands) add({operand});
    add_target(is_next(yes) ? no : yes);
    if (!is_next(yes)) go_to(no);
  }

  [[nodiscard]] Bytecode finish() && {
    std::vector<Word>& code = bytecode_.code;
    for (const std::size_t at : branches_) set_address(at, bytecode_.blocks[static_cast<ir::BlockId>(code[at])]);
    for (const std::size_t at : addresses_) code[at] = reinterpret_cast<Word>(&code[code[at]]);
    return std::move(bytecode_);
  }

 private:
  Bytecode bytecode_{};

  // The positions of operands that are still to be patched.
  std::vector<std::size_t> branches_;   // Each such operand holds a BlockId.
  std::vector<std::size_t> addresses_;  // Each such operand holds a position, which finish() makes an address.
};

/// Writes the bytecode for `select`. The register `subject` holds the term to test. The register `leaf` holds the same
/// term, but taken out of its box (see detail::box_symbol) if the select sees through boxes.
void put_select(const ir::Exit& select, Word subject, Word leaf, const Program& program, CodeWriter& out);

}  // namespace pleach::internal::vm
