// The passes, in the order in which compile() runs them. Each has a file of its own that gives its reasons.
#pragma once

#include "ir/ir.hpp"
#include "ir/rules.hpp"

namespace pleach::internal::ir {

/// Chooses the numerals, and turns each closed one in a rule into a single node.
void use_counters(RuleSystem& system);

/// Replaces each variable-free term that rules build by an index into the returned table.
[[nodiscard]] std::vector<FlatTerm> extract_ground_terms(RuleSystem& system);

/// Nothing for a system without sorts.
[[nodiscard]] std::optional<Layouts> choose_layouts(const RuleSystem& system);

/// One function for each symbol that has rules. Without `merge`, it tries them one by one.
[[nodiscard]] Module lower_rules(const RuleSystem& system, std::shared_ptr<const Program> program, bool merge);

/// The size of the code that terms of these symbols do not need.
[[nodiscard]] std::size_t size_beyond(const Module& module, std::vector<bool> is_entry);

/// Drops that code. Returns the entries, with the symbols of the ground terms that are left.
std::vector<bool> drop_unreachable(Module& module, std::vector<bool> is_entry);

/// For a program with layouts: packs terms, and drops the tests that their sorts decide.
void rely_on_sorts(Module& module);

/// Computes nothing that is already at hand, and decides tests whose outcome is known. True if it decided any.
bool share_values(const Module& module, Function& function);

/// Shares values and clears up, for as long as that decides tests.
void simplify(const Module& module, Function& function);

/// Turns functions of a few bits into tables, and ground terms that are words into those.
void make_tables(Module& module);

/// Puts small functions in the place of their calls.
void inline_functions(Module& module, bool simplifies);

/// Adds the blocks of `callee` to `function`. The first takes the arguments from a `go_to`.
void append_body(Function& function, const Function& callee);

/// Lets a function take the parts of a term that is built for it.
void specialise_calls(Module& module);

/// Drops unreachable blocks, and puts the rest before their targets.
void sort_blocks(Function& function);

/// Drops unused values, and merges chains of successors.
void tidy(Function& function);

/// Gives a memo to each function that calls into its own cycle twice, and adds its arity to `arities`.
void add_memos(Module& module, std::vector<std::uint32_t>& arities);

/// With sorts, turns recursion that lowers a counter by one into a last call that raises it.
void iterate_counters(Module& module);

/// Drops the tests for failures that cannot happen, and lets a recursive call in last position pass its own on.
void prune_failures(Module& module);

/// Makes a repeated call of a pure function once.
void share_pure_calls(const Module& module, Function& function);

/// Merges each block that only one other leads to into that, and returns at once where a join only returns.
void straighten(Function& function);

/// Moves the building of a term to where it is needed.
void sink_builds(Function& function);

/// Turns recursive calls in last position into jumps; with `through_constructors`, also those under constructors.
void form_loops(Module& module, bool through_constructors);

/// Lets a loop that only counts take all its rounds at once.
void add_leaps(Module& module);

/// Decides which parameters a function only looks at.
void infer_borrowing(Module& module);

/// Makes reference counting explicit. With `reuse`, a node that dies gives its cell to one that is built.
void place_ownership(const Module& module, Function& function, bool reuse);

/// Bounds the time, stack and memory that code can use between two polls.
void place_polls(Module& module, bool has_loops);

}  // namespace pleach::internal::ir
