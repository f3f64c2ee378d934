// The code that both engines run: first-order functions over terms, as graphs of blocks.
//
// Invariants:
// - Each variable is defined once.
// - A block's targets come after it. A function repeats only by a `jump` to a function of its loop.
// - A block with several predecessors is entered only by `go_to`, so each edge has a place for its own counting.
//
// A rewrite system is the case with no failure, no closures and no effects. An instruction that may fail yields
// no_term then, and its block ends in `if_failed` or returns it.
//
// Until the ownership pass has run, nothing says who frees what. After it, every reference is explicit.
#pragma once

#include <compare>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/program.hpp"

namespace pleach::internal::ir {

using Var = std::uint32_t;  // The parameters come first.
using BlockId = std::uint32_t;
using FunctionId = std::uint32_t;

/// A variable or an immediate term.
class Operand {
 public:
  [[nodiscard]] static Operand of_var(Var var) { return Operand(Word{var} << 1); }
  [[nodiscard]] static Operand of_word(Word immediate) { return Operand(immediate); }

  /// Marks a slot that is not, or not yet, of interest.
  [[nodiscard]] static Operand blank() { return Operand(detail::integer(0)); }

  /// Marks a slot whose sort has no nodes.
  [[nodiscard]] static Operand uncounted() { return Operand(detail::integer(1)); }

  [[nodiscard]] bool is_var() const { return (bits_ & 1) == 0; }
  [[nodiscard]] Var var() const { return static_cast<Var>(bits_ >> 1); }
  [[nodiscard]] Word word() const { return bits_; }
  bool operator==(const Operand&) const = default;

 private:
  explicit Operand(Word bits) : bits_(bits) {}
  Word bits_;
};

/// Below, `steps` is the result of a leap; where it is absent it counts as 1.
enum class Op : std::uint8_t {
  // The result is borrowed, or needs no reference.
  literal,      // (word)
  field,        // (term): slot `amount` of a node of symbol `id`.
  predecessor,  // (term): the x of s(x), in family `id`.
  ground,       // (): ground term `id`.
  count_down,   // (counter, steps): less `amount` * steps.
  unbound,      // (): stops the run.
  closure,     // (captures...): function `id` with these, in this frame. The function's first parameter is the closure.
  memo_is_on,  // (): fails if memo `id` has given up.
  captured,    // (closure): capture `amount`.
  pack,        // (words...): by packing `id`. Gives up if one is too large.
  unpack,      // (word): field `amount` of packing `id`.
  look_up,     // (words...): in table `id`. Gives up where that has no result.

  // The result is owned.
  build,      // (arguments...): a node of symbol `id`, in `cell` if there is one. Consumes them.
  successor,  // (term, steps?): `amount` * steps successors of family `id`. Consumes the term.
  call,       // (arguments...): function `id`. Consumes those that it owns.
  stuck,      // (arguments...): like build, but so rare that no pass should optimise for it.
  parameter,  // (): the next argument of the `go_to` that entered this block.
  update,     // (term, arguments...): the term with these arguments, and its decoration. Consumes all.
  slot,       // (): the address of an empty slot in this frame.
  load,       // (slot, otherwise?): what the slot holds. Fails if it is empty, and there is no `otherwise`.
  invoke,     // (closure, arguments...)
  primitive,  // (arguments...): the program's primitive `id`.
  recall,     // (arguments...): their result in memo `id`, or fails.
  all,        // (term, arguments...): function `id` on each child and the arguments. Consumes the term, as `id` does.
  one,        // Likewise, but borrows the term, as `id` does.
  some,       // Likewise.

  // No result.
  store,     // (slot, term): consumes the term.
  hold,      // (anything...): the call before it has reached these through an address, so they must live until here.
  remember,  // (arguments..., result): follows each `recall` from memo `id` that failed.
  trace,     // (term?): a failure leaves the function at site `id`. With a term, it began here.
  abort,     // (term): the `with` at site `id` has failed.

  // Parts of the loop's result that are known before its next round.
  extend,  // (arguments...): like build, with slot `amount` left as the place for the rest of the result.
  owe,     // (steps?): `amount` * steps successors go round the rest of the result.

  poll,  // (): checks the stack, and gives the runtime a turn.

  // Reference counting.
  keep,     // (term)
  drop,     // (term)
  close,    // (slot): drops what it holds.
  peel,     // (term): trades a reference to s(x) for one to x.
  release,  // (node, slots...): trades a reference to a node for one to each slot that is a variable.
            // With a result, it also yields a cell of that size: the node's own if it was unshared.
};

struct Instruction {
  Op op;
  std::optional<Var> result = {};
  std::uint32_t id = 0;
  std::uint32_t amount = 0;
  std::vector<Operand> arguments = {};
  std::optional<Var> cell = {};
  bool keeps_frame = false;  // Of a call, once polls are placed: it recurs, and its depth counts as memory.

  [[nodiscard]] bool is_projection() const { return op == Op::field || op == Op::predecessor; }
  [[nodiscard]] bool yields_immediate() const {
    return op == Op::literal || op == Op::count_down || op == Op::unbound || op == Op::closure ||
           op == Op::memo_is_on || op == Op::pack || op == Op::unpack || op == Op::look_up;
  }
  [[nodiscard]] bool is_traversal() const { return op == Op::all || op == Op::one || op == Op::some; }
  [[nodiscard]] bool runs_code() const { return op == Op::call || op == Op::invoke || is_traversal(); }
};

/// What a term looks like at its root.
struct Shape {
  enum class Kind : std::uint8_t {
    word,       // This immediate.
    node,       // A node of this symbol.
    successor,  // s(x) of this family, as a counter or as a node.
    counter,    // Some counter of this family. Only a leap tests for it.
  };

  Kind kind;
  Word value;

  [[nodiscard]] bool is_immediate() const { return kind == Kind::word || kind == Kind::counter; }
  auto operator<=>(const Shape&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm.
};

/// A round of a counting loop needs a counter of at least `floor`, and takes `stride` off it.
struct Bound {
  FamilyId family;
  Word floor;
  std::uint32_t stride;  // 0 when the counter only grows.

  bool operator==(const Bound&) const = default;
};

struct Exit {
  enum class Kind : std::uint8_t {
    result,       // (term): consumes it, and completes the loop's result with it.
    jump,         // (arguments...): goes on as function `callee`, which is in the same loop.
    fail,         // (): returns no_term.
    give_up,      // (): ends the run of code that relies on sorts.
    go_to,        // (arguments...): consumes them. The target has as many parameters.
    select,       // (term): the target of the shape that fits, words before successors; or else the last.
                  // That has a shape too if the sort leaves no other.
    if_equal,     // (left, right): the first target, or else the second.
    if_failed,    // (result): the first target, or else the second.
    if_aborting,  // (): likewise. It stands right after an `if_failed`.
    leap,         // (counters...): the first target if each meets its bound, with the rounds left in `steps`.
  };

  Kind kind;
  std::vector<Operand> arguments = {};
  std::vector<BlockId> targets = {};
  std::vector<Shape> shapes = {};
  std::vector<Bound> bounds = {};
  FunctionId callee = 0;
  Var steps = 0;
  bool sees_through_boxes = false;  // Of a select: a word fits a decorated leaf too.
  bool compares_words = false;      // Of an if_equal: one side is an immediate that no node can equal.

  /// The shapes that an engine has to test for.
  [[nodiscard]] std::span<const Shape> tested_shapes() const { return std::span(shapes).first(targets.size() - 1); }
  [[nodiscard]] bool is_exhaustive() const { return shapes.size() == targets.size(); }
};

struct Block {
  std::vector<Instruction> instructions;
  Exit exit;
  RuleId rule = no_rule;         // Whose conditions or right side it evaluates.
  bool has_chosen_rule = false;  // Though tests follow: they are those of a function that was inlined.

  /// Whether `instruction` is its last, and yields what it returns.
  [[nodiscard]] bool ends_with(const Instruction& instruction) const {
    return exit.kind == Exit::Kind::result && &instruction == &instructions.back() && instruction.result &&
           exit.arguments[0] == Operand::of_var(*instruction.result);
  }
};

struct Function {
  std::string name;                // For people who read its code. It need not be unique.
  std::optional<SymbolId> symbol;  // By which the runtime calls it, if it does.
  RuleId first_rule;
  std::vector<bool> owns;     // For each parameter, whether the caller hands over a reference.
  std::vector<Block> blocks;  // The first is the entry.
  Var var_count;
  std::uint32_t loop;
  bool is_pinned = false;  // Closures and traversals call it, so `owns` must stay as it is.
  bool is_pure = false;    // Of a strategy: it gives the same result for the same arguments, and has no effects.

  // From the sorts, if the code relies on them.
  std::vector<bool> takes_word = {};
  bool yields_word = false;

  [[nodiscard]] bool is_word(Var parameter) const { return parameter < takes_word.size() && takes_word[parameter]; }
  [[nodiscard]] Var arity() const { return static_cast<Var>(owns.size()); }
  [[nodiscard]] Var new_var() { return var_count++; }
  [[nodiscard]] RuleId rule_at(const Block& block) const { return block.rule == no_rule ? first_rule : block.rule; }
};

/// Functions that jump to each other, and so share one frame and one result under construction.
struct Loop {
  std::vector<FunctionId> members;
  bool extends = false;
  std::optional<FamilyId> owes = {};
};

/// All the results of a function, with no_term where it gives up.
struct Table {
  Packing index;
  std::vector<Word> results;
  bool has_gaps = false;

  [[nodiscard]] Word at(std::span<const Word> arguments) const {
    return results[index.pack(arguments) >> detail::kind_bits];
  }
};

struct Module {
  static constexpr unsigned max_tag_bits = 32 - detail::symbol_shift;

  std::shared_ptr<const Program> program;
  std::vector<Function> functions;
  std::vector<Loop> loops;                             // Each function is in one.
  std::vector<std::optional<FunctionId>> function_of;  // By symbol.
  std::vector<bool> may_abort = {};                    // By primitive.
  std::vector<Packing> packings = {};                  // By symbol, and then those of tags.
  std::vector<Table> tables = {};

  [[nodiscard]] bool relies_on_sorts() const { return program->layouts != nullptr; }

  /// The packing whose one field is a tag of this many bits.
  [[nodiscard]] std::uint32_t tag_packing(unsigned bits) const { return program->symbols.size() + bits; }

  /// Adds a function with no blocks yet, in a loop of its own. It owns its parameters.
  FunctionId add_function(std::string name, RuleId first_rule, Var arity) {
    const auto id = static_cast<FunctionId>(functions.size());
    functions.push_back({std::move(name),
                         std::nullopt,
                         first_rule,
                         std::vector<bool>(arity, true),
                         {},
                         arity,
                         static_cast<std::uint32_t>(loops.size())});
    loops.push_back({{id}});
    return id;
  }
};

template <typename Visit>
void for_each_var(const std::vector<Operand>& operands, const Visit& visit) {
  for (const Operand operand : operands) {
    if (operand.is_var()) visit(operand.var());
  }
}

}  // namespace pleach::internal::ir
