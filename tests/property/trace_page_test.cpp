// A trace page records exactly the terms that the run had, and its size grows only with the changes.
#include <gtest/gtest.h>

#include <random>

#include "formats/annotations.hpp"
#include "trace/page/builder.hpp"
#include "trace/page/terms.hpp"

namespace pleach::internal::trace {
namespace {

class TracePages : public testing::Test {
 protected:
  void TearDown() override { EXPECT_EQ(heap.live_nodes(), 0); }

  /// Consumes the children. The name `[` makes a list.
  Word built(std::string_view name, const std::vector<Word>& children) {
    const auto arity = static_cast<std::uint32_t>(children.size());
    if (name != "[") return make_application(heap, symbols, symbols.intern(name, arity), children);
    ListBuilder list(heap);
    for (const Word child : children) list.add(child);
    return list.finish();
  }

  Term random_term(int depth) {
    std::vector<Word> children(depth == 0 ? 0 : random() % 6);
    for (Word& child : children) child = random_term(depth - 1).release();
    Term plain(heap, built(std::array{"[", "[", "F", ""}[random() % 4], children));
    if (random() % 4 != 0) return plain;
    const Term annotations(heap, built("[", {make_string(heap, "note")}));
    return {heap, decorate(heap, plain.word(), {.annotations = annotations.word()})};
  }

  static std::vector<Word> children_of(Word term) {
    const auto application = as_application(term);
    std::vector<Word> children;
    for (Children rest = application ? Children(application->arguments) : Children(term); !rest.empty();) {
      children.push_back(rest.take());
    }
    return children;
  }

  Term replaced(Word term, PageBuilder::Path path, const Term& part) {
    if (path.empty()) return part;
    std::vector<Word> children = children_of(term);
    for (std::size_t i = 0; i < children.size(); ++i) {
      children[i] = i == path[0] ? replaced(children[i], path.subspan(1), part).release() : detail::retain(children[i]);
    }
    const Term plain(heap, built(is_list(term) ? "[" : symbols[as_application(term)->symbol].name, children));
    return {heap, decorate(heap, plain.word(), decoration_of(term))};
  }

  static std::string text_of(PageBuilder& page) {
    return text_written_by([&](Output& output) { page.write(output); });
  }

  std::mt19937 random{1};
  Budget budget{std::size_t{1} << 32};
  detail::Cells cells{};
  Heap heap{cells, budget};
  SymbolTable symbols;
};

TEST_F(TracePages, ACursorAgreesWithRebuildingTheTerm) {
  for (int round = 0; round < 60; ++round) {
    page::PageData data(PageBuilder::max_bytes);
    page::PageTerms terms(data);
    if (round % 2 == 0) terms.hold(&heap);
    Term term = random_term(4);
    page::Cursor cursor(terms, terms.add(term.word(), symbols));
    std::vector<std::uint32_t> path;
    for (int i = 0; i < 50; ++i) {
      path.resize(path.size() - std::min<std::size_t>(path.size(), random() % 4));
      Word here = term.word();
      for (const std::uint32_t index : path) here = children_of(here)[index];
      while (!children_of(here).empty() && (path.size() < 2 || random() % 2 == 0)) {
        path.push_back(static_cast<std::uint32_t>(random() % children_of(here).size()));
        here = children_of(here)[path.back()];
      }
      cursor.go_to(path);
      ASSERT_EQ(cursor.focus(), terms.add(here, symbols));
      const Term part = random_term(2);
      cursor.replace(terms.add(part.word(), symbols));
      term = replaced(term.word(), path, part);
    }
    cursor.go_to({});
    ASSERT_EQ(cursor.focus(), terms.add(term.word(), symbols));
    EXPECT_THROW(cursor.go_to(std::array{7U}), std::out_of_range);
    terms.hold(nullptr);
  }
}

TEST_F(TracePages, DepthWidthAndSharingCostAStepNothing) {
  constexpr std::uint32_t steps = 3000;
  Term shared(heap, built("z", {}));
  for (int i = 0; i < 100; ++i) shared = {heap, built("P", {Term(shared).release(), Term(shared).release()})};
  Word deep = built("[", std::vector(steps, detail::integer(0)));
  for (std::uint32_t i = 0; i < steps; ++i) deep = built("F", {deep, Term(shared).release()});

  PageBuilder page("");
  const std::size_t empty = text_of(page).size();
  const PageBuilder::RuleId rule = page.add_rule("", "", "");
  page.enter(Term(heap, deep).word(), symbols, "");
  for (std::vector<std::uint32_t> path(steps + 1); path.back() < steps; ++path.back()) {
    page.step(rule, path, shared.word(), symbols);
  }
  EXPECT_LT(text_of(page).size() - empty, 100 * steps);
}

TEST_F(TracePages, ACounterIsItsNumeral) {
  SymbolTable counting;
  counting.add_numeral({counting.intern("z", 0), counting.intern("s", 1)});
  page::PageData data(PageBuilder::max_bytes);
  page::PageTerms terms(data);
  const Term two(heap, built("s", {built("s", {built("z", {})})}));
  EXPECT_EQ(terms.add(detail::counter(0, 2), counting), terms.add(two.word(), symbols));

  page::PageData small(1000);
  EXPECT_THROW(static_cast<void>(page::PageTerms(small).add(detail::counter(0, detail::max_count), counting)),
               page::PageIsFull);
}

TEST_F(TracePages, AFullPageSaysSo) {
  PageBuilder page("");
  const PageBuilder::RuleId rule = page.add_rule("", "", "");
  page.enter(empty_list, symbols, "");
  for (std::size_t i = 0; i < PageBuilder::max_steps; ++i) page.step(rule, {}, empty_list, symbols);
  EXPECT_FALSE(page.is_full());
  page.step(rule, {}, empty_list, symbols);
  EXPECT_TRUE(page.is_full());
  EXPECT_NE(text_of(page).find(R"("limit":"100,000 steps")"), std::string::npos);
}

}  // namespace
}  // namespace pleach::internal::trace
