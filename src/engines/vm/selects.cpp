// Assembles a select as a series of tests, a jump table or a binary search, by the number and density of its cases.
#include <algorithm>

#include "engines/vm/code_writer.hpp"
#include "ir/analysis.hpp"

namespace pleach::internal::vm {
namespace {

/// A select with up to this many cases tests them in turn.
constexpr std::size_t few_cases = 2;

/// A word or symbol that a select tests for, and the block that it then goes to.
using Case = std::pair<Word, ir::BlockId>;

struct Test {
  Opcode opcode;
  std::vector<Word> operands;
  ir::BlockId target;
};

bool suits_table(const std::vector<Case>& sorted, unsigned shift) {
  return sorted.size() > few_cases && (sorted.back().first - sorted[0].first) >> shift < 16 * sorted.size();
}

void add_table(const std::vector<Case>& sorted, unsigned shift, CodeWriter& out) {
  out.add({((sorted.back().first - sorted[0].first) >> shift) + 1});
  const std::size_t start = out.position();
  for (const auto& [key, target] : sorted) {
    while (out.position() < start + ((key - sorted[0].first) >> shift)) out.add({0});
    out.add_target(target);
  }
}

void put_many_words(Word subject, const std::vector<Case>& sorted, unsigned shift, CodeWriter& out) {
  if (suits_table(sorted, shift)) {
    out.put(Opcode::word_table, {subject, sorted[0].first, shift});
    return add_table(sorted, shift, out);
  }
  out.put(Opcode::word_search, {subject, sorted.size()});
  for (const auto& [key, target] : sorted) out.add({key});
  for (const auto& [key, target] : sorted) out.add_target(target);
}

}  // namespace

void put_select(const ir::Exit& select, Word subject, Word leaf, const Program& program, CodeWriter& out) {
  std::vector<Test> tests;
  const auto put_tests = [&] {
    for (const Test& test : std::exchange(tests, {})) {
      out.put(test.opcode);
      for (const Word operand : test.operands) out.add({operand});
      out.add_target(test.target);
    }
  };
  for (const ir::WordGroup& group : word_groups(select)) {
    std::vector<Case> cases;
    for (const std::size_t i : group.cases) cases.emplace_back(select.shapes[i].value, select.targets[i]);
    std::ranges::sort(cases);
    if (cases.size() > few_cases) {
      put_many_words(leaf, cases, group.shift, out);
      continue;
    }
    for (const Case& each : cases) tests.push_back({Opcode::if_word, {leaf, each.first}, each.second});
  }

  std::vector<Case> tags;
  Word mask = 0;
  for (std::size_t i = 0; i < select.tested_shapes().size(); ++i) {
    if (select.shapes[i].kind != ir::Shape::Kind::packed) continue;
    mask = select.shapes[i].mask;
    tags.emplace_back(select.shapes[i].value & mask, select.targets[i]);
  }
  std::ranges::sort(tags);
  if (suits_table(tags, detail::kind_bits)) {
    put_tests();
    out.put(Opcode::tag_table, {subject, mask, tags[0].first});
    add_table(tags, detail::kind_bits, out);
  } else {
    for (const Case& each : tags) tests.push_back({Opcode::if_tag, {subject, each.first, mask}, each.second});
  }

  std::vector<Case> nodes;
  for (std::size_t i = 0; i < select.tested_shapes().size(); ++i) {
    const ir::Shape shape = select.shapes[i];
    if (shape.kind == ir::Shape::Kind::node) nodes.emplace_back(shape.value, select.targets[i]);
    if (shape.kind != ir::Shape::Kind::successor) continue;
    put_tests();
    out.put(Opcode::if_successor, {subject, shape.value, program.symbols.numerals()[shape.value].successor});
    out.add_target(select.targets[i]);
  }
  std::ranges::sort(nodes);
  if (suits_table(nodes, 0)) {
    put_tests();
    out.put(Opcode::symbol_table, {subject, nodes[0].first});
    add_table(nodes, 0, out);
  } else if (nodes.size() == 1 && program.layouts &&
             program.layouts->is_only_node(static_cast<SymbolId>(nodes[0].first))) {
    tests.push_back({Opcode::if_tag, {subject, 0, 1}, nodes[0].second});
  } else {
    for (const Case& each : nodes) tests.push_back({Opcode::if_symbol, {subject, each.first}, each.second});
  }

  if (tests.empty()) return out.go_to(select.targets.back());
  const Test last = tests.back();
  tests.pop_back();
  put_tests();
  out.branch(last.opcode, last.operands, last.target, select.targets.back());
}

}  // namespace pleach::internal::vm
