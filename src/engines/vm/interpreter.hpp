// Runs bytecode. Its frames are on a Stack of their own, so recursion in rules does not use the C++ stack.
#pragma once

#include "engines/vm/bytecode.hpp"
#include "runtime/context.hpp"

namespace pleach::internal::vm {

class Interpreter final : public Engine {
 public:
  /// `module` and `context` must outlive the interpreter.
  Interpreter(const ir::Module& module, Context& context);

  Word apply(SymbolId symbol, const Word* arguments) override;
  void release_stack() override;

 private:
  /// Runs from `pc` until `halt`. If `pc` is null, it instead replaces each opcode by the address of its handler.
  [[gnu::noinline]] void run(const Word* pc, std::byte* frame);

  [[gnu::cold, gnu::noinline]] void handle_poll(std::byte* frame, Word rule);

  const ir::Module& module_;
  Bytecode bytecode_;
  Context& context_;
  Stack stack_;
  std::byte* free_;  // Where the next apply() puts its frame. run() calls apply() to reduce a ground term.
  std::vector<Word> arguments_;
};

}  // namespace pleach::internal::vm
