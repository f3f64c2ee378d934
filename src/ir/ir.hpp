// The code that both engines run: first-order functions over terms, as graphs of blocks in SSA form.
//
// Invariants, which verify.hpp checks:
// - Each variable is defined once, and its definition dominates its uses.
// - A block's targets come after it, so a function has no cycle. It repeats only by a `jump` to a function of its loop.
// - A block with several predecessors (a *join*) is entered only by `go_to`. So there are no critical edges, and
//   reference counts can be adjusted on any one edge.
// - An instruction that may fail yields no_term when it does, and its block ends by testing or returning that result.
//
// A rewrite system needs no failure, closures or effects; Stratego needs all three. Reference counting is implicit
// until the ownership pass, and explicit after it. text.hpp prints the IR, and builder.hpp writes it.
#pragma once

#include <compare>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ir/ids.hpp"
#include "runtime/program.hpp"

namespace pleach::internal::ir {

/// A variable, or an immediate: a term that is one word, with no node on the heap.
class Operand {
 public:
  Operand() = default;
  [[nodiscard]] static Operand of_var(Var var) { return Operand(Word{index_of(var)} << 1); }
  [[nodiscard]] static Operand of_word(Word immediate) { return Operand(immediate); }

  /// A placeholder for an operand with no value, such as the hole of `extend`, or a field that `drop_node` must drop.
  [[nodiscard]] static Operand blank() { return Operand(detail::integer(0)); }

  /// A placeholder in `drop_node` for a field whose sort has only immediates, so that it need not be dropped.
  [[nodiscard]] static Operand uncounted() { return Operand(detail::integer(1)); }

  [[nodiscard]] bool is_var() const { return (bits_ & 1) == 0; }
  [[nodiscard]] Var var() const { return static_cast<Var>(bits_ >> 1); }
  [[nodiscard]] Word word() const { return bits_; }
  bool operator==(const Operand&) const = default;

 private:
  explicit Operand(Word bits) : bits_(bits) {}
  Word bits_ = detail::integer(0);
};

using Operands = std::vector<Operand>;

/// Each comment starts with the operands; `id` and `amount` are members of Instruction. An instruction borrows the
/// operands that it is not said to consume. `steps` is the number of iterations that a leap takes, or 1 if absent.
/// A *slot* is a mutable variable in the function's frame, and a *family* is a kind of numeral s(s(...z)).
enum class Op : std::uint8_t {
  // The result of each operation in this group is borrowed, or is an immediate.
  literal,      // (immediate): the same value, as a variable.
  field,        // (node): argument `amount` of a node of symbol `id`.
  predecessor,  // (term): the x of s(x), in family `id`.
  ground,       // (): the normal form of ground term `id`.
  count_down,   // (counter, steps): the counter minus `amount` * steps.
  unbound,      // (): stops the run, which has reached a variable that nothing binds.
  closure,      // (captures...): a closure of function `id`, stored in this frame. It borrows its captures.
  memo_is_on,   // (): fails if memo `id` has been switched off.
  captured,     // (closure): capture number `amount`.
  pack,         // (immediates...): the packed term of symbol `id` with these arguments. Gives up if one is too large.
  unpack,       // (word): argument `amount` of a packed term of symbol `id`.
  low_bits,     // (word): the lowest `amount` bits of a packed term, such as the first digits of a chain.
  high_bits,    // (word): the packed term without those bits.
  join_bits,  // (high, low): the chain `high` with the `amount` bits `low` in front. `id` is a digit of its sort. Gives
              // up if that is too long.
  table_get,  // (immediates...): their entry in table `id`. Gives up if there is none; `amount` is 1 if it may.

  // The result of each operation in this group is owned.
  build,      // (arguments...): a node of symbol `id`, in `cell` if there is one. Consumes the arguments.
  successor,  // (term, steps?): the term under `amount` * steps successors of family `id`. Consumes the term.
  call,       // (arguments...): calls function `id`. Consumes the arguments that the function owns.
  stuck,      // (arguments...): builds a call that no rule matches. It is a `build` that no pass optimises for.
  returned,   // (first): field `amount` of the tuple `id`, from the call just before, whose result is `first`.
  parameter,  // (): the next argument of the `go_to` that entered this block.
  update,     // (node, arguments...): the node with new arguments and the same decoration. Consumes all operands.
  slot,       // (): the address of a new, empty slot.
  load,       // (slot, otherwise?): the term in the slot or, if it is empty, `otherwise`. Fails if there is neither.
  invoke,     // (closure, arguments...): calls the closure's function with these operands, the closure included.
  primitive,  // (arguments...): calls primitive `id`.
  memo_get,   // (arguments...): the result that memo `id` has for them. Fails if it has none.
  all,        // (term, arguments...): maps function `id`, with the arguments, over all children. Consumes the term.
  one,        // (term, arguments...): applies function `id` to the first child on which it succeeds.
  some,       // (term, arguments...): applies function `id` to each child where it succeeds. Fails if none does.

  // The operations from here on have no result, except for `drop_node`.
  store,       // (slot, term): replaces the content of the slot. Consumes the term.
  keep_alive,  // (anything...): keeps alive until here the slots, closures and captures that the last call used.
  memo_put,    // (arguments..., result): adds an entry to memo `id`. It must follow each `memo_get` that fails.
  trace,       // (term?): adds site `id` to the trace of a failure. With a term, starts a new failure on that term.
  abort,       // (term): reports that the `with` at site `id` has failed on the term.

  // A loop builds its result from the root down, leaving a *hole* for the part that later iterations produce.
  extend,            // (arguments...): fills the hole as `build` would. Argument `amount` becomes the new hole.
  defer_successors,  // (steps?): notes that `amount` * steps successors must wrap whatever fills the hole next.

  poll,  // (): checks the stack, and lets the runtime interrupt the run.

  // Reference counting, which the ownership pass adds.
  retain,          // (term): takes a reference.
  drop,            // (term): gives up a reference.
  close_slot,      // (slot): drops the content of the slot, and ends its life.
  drop_successor,  // (term, its predecessor): trades a reference to s(x) for one to x.
  drop_node,       // (node, fields...): trades a reference to a node of symbol `id` for one to each field that is a
                   // variable. Its result, if any, is a *cell* to build in: the node's own memory, if it was unshared.
};

struct Instruction {
  Op op;
  std::optional<Var> result = {};
  EntityId id = {};
  std::uint32_t amount = 0;
  Operands arguments = {};
  std::optional<Var> cell = {};
  bool keeps_frame = false;  // Set by place_polls() on a recursive call that an engine must not turn into a tail call.

  // Each of these returns `id` as one type. Which one is valid depends on `op`.
  [[nodiscard]] SymbolId symbol() const { return id.index(EntityId::Kind::plain); }
  [[nodiscard]] FamilyId family() const { return id.index(EntityId::Kind::plain); }
  [[nodiscard]] RuleId site() const { return id.index(EntityId::Kind::plain); }
  [[nodiscard]] FunctionId callee() const { return FunctionId{id.index(EntityId::Kind::function)}; }
  [[nodiscard]] TableId table() const { return TableId{id.index(EntityId::Kind::table)}; }
  [[nodiscard]] MemoId memo() const { return MemoId{id.index(EntityId::Kind::memo)}; }
  [[nodiscard]] PrimitiveId primitive() const { return PrimitiveId{id.index(EntityId::Kind::primitive)}; }
  [[nodiscard]] GroundId ground() const { return GroundId{id.index(EntityId::Kind::ground)}; }

  [[nodiscard]] bool is_projection() const { return op == Op::field || op == Op::predecessor; }
  [[nodiscard]] bool yields_immediate() const {
    return op == Op::literal || op == Op::count_down || op == Op::unbound || op == Op::closure ||
           op == Op::memo_is_on || op == Op::table_get || packs() || unpacks();
  }
  /// Whether the instruction may be what notices that a call is stuck, so that it must run even if its result is
  /// unused.
  [[nodiscard]] bool may_get_stuck() const { return op == Op::table_get && amount != 0; }
  [[nodiscard]] bool packs() const { return op == Op::pack || op == Op::join_bits; }
  [[nodiscard]] bool unpacks() const { return op == Op::unpack || op == Op::low_bits || op == Op::high_bits; }
  [[nodiscard]] bool is_traversal() const { return op == Op::all || op == Op::one || op == Op::some; }
  [[nodiscard]] bool runs_code() const { return op == Op::call || op == Op::invoke || is_traversal(); }
};

/// What a term looks like at its root.
struct Shape {
  enum class Kind : std::uint8_t {
    word,       // The immediate `value`.
    packed,     // An immediate whose bits under `mask` are those of `value`: any term of one packed constructor.
    node,       // A node of symbol `value`.
    successor,  // s(x) in family `value`, as a counter or as a node.
    counter,    // Any counter of family `value`. Only a leap tests for it.
  };

  Kind kind;
  Word value;
  Word mask = 0;

  [[nodiscard]] bool is_immediate() const { return kind != Kind::node && kind != Kind::successor; }
  auto operator<=>(const Shape&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm.
};

/// A leap's condition on one counter: an iteration needs it to be at least `floor`, and subtracts `stride` from it.
struct Bound {
  FamilyId family;
  Word floor;
  std::uint32_t stride;  // 0 when the counter only grows.

  bool operator==(const Bound&) const = default;
};

/// The terminator of a block.
struct Exit {
  enum class Kind : std::uint8_t {
    result,       // (term): returns the term, after putting it in the loop's hole if there is one. Consumes it. A
                  // function with a `tuple` has an operand for each of its fields.
    jump,         // (arguments...): a tail call of `callee`, which is in the same loop.
    fail,         // (): returns no_term.
    give_up,      // (): abandons a run of code that relies on sorts, so that general code can start again.
    go_to,        // (arguments...): passes them to the parameters of the target. Consumes them.
    select,       // (term): takes the target of the shape that fits, trying words before all others, or else the last
                  // target. The last has a shape too if the term's sort leaves no other possibility.
    if_equal,     // (left, right): takes the first target if they are equal, and otherwise the second.
    if_failed,    // (result): takes the first target if it is no_term, and otherwise the second.
    if_aborting,  // (): after an `if_failed`, takes the first target if the failure is that of a `with`.
    leap,         // (counters...): takes the first target if each meets its bound, and there defines `steps`.
    interpret,    // (variables...): has the VM finish the call from block `resumed`. See hot_code.hpp.
  };

  Kind kind;
  Operands arguments = {};
  std::vector<BlockId> targets = {};
  std::vector<Shape> shapes = {};
  std::vector<Bound> bounds = {};
  FunctionId callee = {};
  Var steps = {};                   // For a leap: how many iterations in a row the bounds allow.
  BlockId resumed = {};             // For `interpret`: a block of the function as the VM has it.
  bool sees_through_boxes = false;  // For a select: an immediate also matches if a node wraps it to hold a decoration.
  bool compares_words = false;      // For an if_equal: comparing the words is enough, as one side is an immediate.

  /// Returns the shapes that an engine has to test for in a select: those of all targets but the last.
  [[nodiscard]] std::span<const Shape> tested_shapes() const { return std::span(shapes).first(targets.size() - 1); }
  [[nodiscard]] bool is_exhaustive() const { return shapes.size() == targets.size(); }
};

struct Block {
  std::vector<Instruction> instructions;
  Exit exit;
  RuleId rule = no_rule;  // The rule whose conditions or right side the block evaluates, for messages.

  /// Set once a rule has been chosen and no later rule can be tried. Any further tests come from an inlined callee.
  bool is_committed = false;

  /// Whether `instruction` is the block's last, and the block returns its result.
  [[nodiscard]] bool ends_with(const Instruction& instruction) const {
    return &instruction == &instructions.back() && instruction.result && returns(*instruction.result);
  }

  [[nodiscard]] bool returns(Var var) const {
    return exit.kind == Exit::Kind::result && exit.arguments.size() == 1 && exit.arguments[0] == Operand::of_var(var);
  }
};

constexpr std::uint32_t max_lent_parameters = 32;

struct Function {
  std::string name;                // For people who read the code. It need not be unique.
  std::optional<SymbolId> symbol;  // Set if the function is an entry point, which the runtime calls by this symbol.
  RuleId first_rule;
  IdVector<Var, bool> owns;  // For each parameter, whether the caller hands over a reference.
  IdVector<BlockId, Block> blocks;
  std::uint32_t var_count;
  LoopId loop;
  bool has_fixed_ownership = false;  // Closures or traversals call the function, so `owns` must not change.
  bool is_pure = false;              // Set on a strategy that has no effects and depends only on its arguments.
  bool serves_memo = false;          // The function runs only while a memo is on, which is seldom for long.
  bool is_gate = false;              // The function only chooses between a memoised function and the plain one.
  Typing typing = {};                // The sorts of the parameters and of the result, if the code relies on sorts.
  std::uint32_t lent = 0;  // A bit for each parameter that the callers keep alive, so owning it gains nothing.

  /// If set, the function returns the fields of a term of this constructor, and not the term. Its result, in `typing`
  /// and to a call, is the first field. The caller takes the others with `returned`.
  std::optional<SymbolId> tuple = {};

  [[nodiscard]] std::uint32_t arity() const { return static_cast<std::uint32_t>(owns.size()); }
  [[nodiscard]] bool is_parameter(Var var) const { return owns.contains(var); }
  [[nodiscard]] IdRange<Var> parameters() const { return owns.ids(); }
  [[nodiscard]] IdRange<Var> vars() const { return IdRange<Var>(var_count); }
  void clear_body() {
    blocks.clear();
    var_count = arity();
  }
  [[nodiscard]] Var new_var() { return Var{var_count++}; }

  /// The rule that messages name for code in `block`.
  [[nodiscard]] RuleId rule_at(const Block& block) const { return block.rule == no_rule ? first_rule : block.rule; }
};

/// Functions that tail-call each other by `jump`, and so share one frame and one result under construction.
struct Loop {
  std::vector<FunctionId> members;
  bool extends = false;                          // Some member has an `extend`.
  std::optional<FamilyId> deferred_family = {};  // The numerals that members' `defer_successors` count, if any.
};

/// A lookup table: the result of a function for every combination of arguments, computed at compile time.
struct Table {
  Packing index;              // Turns the arguments into an index.
  std::vector<Word> results;  // no_term where the function gives up.
  bool has_gaps = false;      // Some result is no_term.
  Typing typing = {};

  /// Returns no_term where the function gives up, which it does for every argument that the index has no room for.
  [[nodiscard]] Word at(std::span<const Word> arguments) const {
    const Word packed = index.pack(arguments);
    return packed == detail::no_term ? packed : results[packed >> detail::kind_bits];
  }
};

struct Module {
  std::shared_ptr<const Program> program;
  IdVector<FunctionId, Function> functions;
  IdVector<LoopId, Loop> loops;                        // Each function is in exactly one loop, even if it has no jump.
  std::vector<std::optional<FunctionId>> function_of;  // The function of each symbol, if it has one.
  IdVector<PrimitiveId, bool> may_abort = {};          // Whether the primitive can fail as a `with` does.
  IdVector<TableId, Table> tables = {};
  std::optional<std::uint64_t> fingerprint = {};  // Set if it is known. See fingerprint_of().
  bool counts_references = false;                 // The ownership pass has run.

  [[nodiscard]] bool relies_on_sorts() const { return program->layouts != nullptr; }

  /// Whether all terms of this sort are immediates. False for no_sort.
  [[nodiscard]] bool is_word(SortId sort) const { return sort != no_sort && program->layouts->sorts[sort].is_word(); }

  [[nodiscard]] const FlatTerm& ground(GroundId id) const { return program->grounds[index_of(id)]; }

  [[nodiscard]] const Packing& packing(SymbolId constructor) const { return program->layouts->packings[constructor]; }

  /// Returns what an instruction that packs() computes.
  [[nodiscard]] Packing packing_by(const Instruction& instruction) const;

  /// Returns the bits that an instruction which unpacks() takes.
  [[nodiscard]] BitField bits_taken_by(const Instruction& instruction) const;

  /// Adds a function with no blocks yet, in a loop of its own. It owns its parameters.
  FunctionId add_function(std::string name, RuleId first_rule, std::uint32_t arity);

  /// Adds `original` again, with `suffix` after its name, in a loop of its own. The copy is no entry point.
  FunctionId add_copy(Function original, std::string_view suffix);
};

template <typename Visit>
void for_each_var(const Operands& operands, const Visit& visit) {
  for (const Operand operand : operands) {
    if (operand.is_var()) visit(operand.var());
  }
}

}  // namespace pleach::internal::ir
