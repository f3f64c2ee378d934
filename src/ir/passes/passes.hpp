// The passes, about in the order in which compile.cpp runs them. The head of each one's file explains it.
#pragma once

#include "ir/ir.hpp"
#include "ir/rules.hpp"

namespace pleach::internal::ir {

/// Chooses which symbols form numerals, and replaces each variable-free numeral in a rule by a single FlatNode.
void use_counters(RuleSystem& system);

/// Replaces each variable-free term that rules build by an index into the returned table.
[[nodiscard]] std::vector<FlatTerm> extract_ground_terms(RuleSystem& system);

/// Decides how the terms of each sort are stored. Returns nothing if the code cannot rely on sorts. The sorts in
/// `long_chains` are not packed.
[[nodiscard]] std::optional<Layouts> choose_layouts(const RuleSystem& system, std::span<const SortId> long_chains);

/// Makes one function for each symbol that has rules. With `merge`, the symbol's left sides are merged into one match
/// tree; otherwise the function tries each rule in turn.
[[nodiscard]] Module lower_rules(const RuleSystem& system, std::shared_ptr<const Program> program, bool merge);

/// The total size of the functions that no entry symbol reaches.
[[nodiscard]] std::size_t unreachable_size(const Module& module, std::vector<bool> is_entry);

/// Drops the functions that no entry symbol reaches. Returns `is_entry` plus the symbols in the remaining ground terms.
std::vector<bool> drop_unreachable(Module& module, std::vector<bool> is_entry);

/// Packs terms into words, and drops the tests that their sorts decide. The program must have layouts.
void rely_on_sorts(Module& module);

/// Turns each function whose arguments total a few bits into a lookup table, and each ground term whose value is an
/// immediate into a literal.
void make_tables(Module& module);

/// Lets each recursion over the digits of packed numerals take several at a time, by a lookup table.
void tabulate_digits(Module& module);

/// Eliminates common subexpressions, folds constants and removes dead code. Repeats as long as that removes branches.
void simplify(const Module& module, Function& function);

/// Replaces calls of small functions by their bodies. With `simplifies`, it then simplifies each changed caller.
void inline_functions(Module& module, bool simplifies);

/// Where a call's argument has just been built, calls instead a copy of the callee that takes that term's arguments.
void specialise_calls(Module& module);

/// Moves each call that is sure to have a result down to where its result is needed, and drops it if that is nowhere.
void delay_calls(Module& module);

/// For delay_calls(): turns a table such as that of `or` into a branch, where one path then needs a call less.
void add_short_circuits(Module& module, const IdVector<FunctionId, bool>& is_total);

/// Gives a memo table to each function that makes two recursive calls on one path, and adds its arity to `arities`.
void add_memos(Module& module, std::vector<std::uint32_t>& arities);

/// Turns recursion that counts a numeral down by one into tail recursion that counts it up. Needs sorts.
void iterate_counters(Module& module);

/// Makes functions that build a tuple return its fields instead. Returns whether there were any. Needs sorts.
bool unbox_tuples(Module& module);

/// Where a caller keeps an argument alive that the callee would own, calls instead a copy of the callee that borrows
/// it.
void lend_arguments(Module& module);

/// Drops the tests for failures that cannot happen, and lets a recursive tail call return its result untested.
void prune_failures(Module& module);

/// Eliminates repeated calls of pure strategies.
void share_pure_calls(const Module& module, Function& function);

/// Moves each `build` down into the blocks that use its result.
void sink_builds(Function& function);

/// Turns recursive tail calls into jumps; with `through_constructors`, also recursive calls under constructors.
void form_loops(Module& module, bool through_constructors);

/// Lets a loop that only counts take all its iterations in one step.
void add_leaps(Module& module);

/// Decides which parameters each function borrows rather than owns.
void infer_borrowing(Module& module);

/// Makes reference counting explicit. With `reuse`, a node that dies gives its cell to one that is built.
void place_ownership(Module& module, bool reuse);

/// Inserts polls, so as to bound the time, stack and memory that code can use between two. `has_loops` says that
/// form_loops() has run.
void place_polls(Module& module, bool has_loops);

// Clean-ups that the passes share.

/// Drops unreachable blocks, and puts each of the rest before its targets.
void sort_blocks(Function& function);

/// Merges each block into its only predecessor, and replaces a `go_to` by a return if its target only returns.
void merge_blocks(Function& function);

/// Drops instructions and block parameters whose values are unused, and merges s(s(x)) into one instruction.
void remove_dead_code(Function& function);

}  // namespace pleach::internal::ir
