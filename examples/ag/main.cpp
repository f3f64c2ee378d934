// Runs each of the grammars in this folder.
#include <cstdio>
#include <pleach/strategy.hpp>

#include "block.hpp"
#include "incremental.hpp"
#include "minimum.hpp"
#include "numbering.hpp"
#include "repmin.hpp"
#include "two_cells.hpp"

namespace {

// Each grammar has its own namespace, and therefore its own node types.
template <class Root, class Node, class Leaf>
Root sample() {
  return {Node{Node{Leaf{7}, Leaf{3}}, Node{Leaf{9}, Leaf{5}}}};
}

template <class Tree>
void print_leaves(const char* title, const Tree& tree) {
  std::printf("%s:", title);
  pleach::everywhere(pleach::rule([](const int& value) { std::printf(" %d", value); }))(tree);
  std::printf("\n");
}

void run_minimum() {
  using namespace minimum;
  std::printf("minimum: %d\n", evaluate(sample<Root_Root, Tree_Node, Tree_Leaf>()).min);
}

void run_repmin() {
  using namespace repmin;
  print_leaves("repmin", evaluate(sample<Root_Root, Tree_Node, Tree_Leaf>()).result);
}

void run_numbering() {
  using namespace numbering;
  print_leaves("numbering", evaluate(sample<Root_Root, Tree_Node, Tree_Leaf>()).result);
}

void run_two_cells() {
  using namespace two_cells;
  print_leaves("two cells", evaluate(sample<Root_Root, Tree_Node, Tree_Leaf>()).result);
}

void run_incremental() {
  using namespace incremental;
  const Root before = sample<Root_Root, Tree_Node, Tree_Leaf>();
  const auto nine_to_eight = pleach::rule([](const Tree_Leaf& leaf) -> std::optional<Tree_Leaf> {
    if (leaf.value != 9) return std::nullopt;
    return Tree_Leaf{8};
  });
  pleach::ag::Cache cache;
  for (const Root& root : {before, pleach::rewrite(pleach::oncetd(nine_to_eight), before)}) {
    print_leaves("incremental", evaluate(root, {}, cache).result);
    std::printf("  %zu visits run, %zu reused\n", cache.visits_run(), cache.visits_reused());
  }
}

void run_block() {
  using namespace block;
  const Program program = Program_Program{{
      Statement_Assign{1, "x", Expression_Number{0}},
      Statement_Declare{2, "x", Type::integer},
      Statement_While{3, Expression_Variable{"x"},
                      Statement_Block{{
                          Statement_Declare{4, "x", Type::boolean},
                          Statement_Assign{5, "x", Expression_Add{Expression_Variable{"y"}, Expression_Number{1}}},
                      }}},
      Statement_Declare{7, "x", Type::boolean},
  }};
  for (const std::string& error : evaluate(program).errors) std::printf("block: %s\n", error.c_str());
}

}  // namespace

int main() {  // NOLINT(bugprone-exception-escape)
  run_minimum();
  run_repmin();
  run_numbering();
  run_two_cells();
  run_incremental();
  run_block();
}
