// Terms as keys and as names: whole-term hashes, the total order, and the counters behind fresh names.
#include <gtest/gtest.h>

#include <set>

#include "term/compare.hpp"
#include "term/hasher.hpp"
#include "term/values.hpp"

namespace pleach::internal {
namespace {

struct Keys : testing::Test {
  Term own(Word word) { return {heap, word}; }
  Term string(std::string_view text) { return own(make_string(heap, text)); }

  Term make(std::string_view name, std::initializer_list<Term> arguments = {}) {
    std::vector<Word> words;
    for (const Term& argument : arguments) words.push_back(detail::retain(argument.word()));
    return own(make_application(heap, symbols, symbols.intern(name, static_cast<std::uint32_t>(words.size())), words));
  }

  Term list(const Term& element) {
    ListBuilder builder(heap);
    builder.add(detail::retain(element.word()));
    return own(builder.finish());
  }

  Term annotated(const Term& term, const Term& annotation) {
    return own(decorate(heap, term.word(), {.annotations = list(annotation).word()}));
  }

  Term chain(int length, Term term) {
    while (length-- > 0) term = make("s", {term});
    return term;
  }

  Term tower(Term term) {
    for (int level = 0; level < 200; ++level) term = make("pair", {make("left", {term}), make("right", {term})});
    return term;
  }

  std::uint64_t hash(const Term& term) { return hasher.hash(term.word()); }
  std::strong_ordering order(const Term& a, const Term& b) { return comparer.order(a.word(), b.word(), symbols); }

  Budget budget{std::size_t{1} << 30};
  detail::Cells cells{};
  Heap heap{cells, budget};
  SymbolTable symbols;
  Hasher hasher{heap, symbols};
  Comparer comparer;
};

TEST_F(Keys, EachLevelOfADeepTermHasItsOwnHash) {
  constexpr int depth = 200'000;
  std::set<std::uint64_t> hashes;
  Term term = make("z");
  for (int level = 0; level < depth; ++level) hashes.insert(hash(term = make("s", {term})));
  EXPECT_EQ(hashes.size(), depth);
  EXPECT_EQ(hash(chain(depth, make("z"))), hash(term));
}

TEST_F(Keys, AHashSeesAnnotationsButNotOrigins) {
  for (const Term& plain : {make("a"), make("f", {make("a")}), string("text"), string(std::string(5000, 'x'))}) {
    const Term placed = own(decorate(heap, plain.word(), {.origin = 7}));
    EXPECT_EQ(hash(make("g", {placed})), hash(make("g", {plain})));
    EXPECT_EQ(hash(annotated(placed, make("b"))), hash(annotated(plain, make("b"))));
    EXPECT_NE(hash(annotated(plain, make("b"))), hash(plain));
    EXPECT_NE(hash(annotated(plain, make("b"))), hash(annotated(plain, make("c"))));
  }
}

TEST_F(Keys, AHashDoesNotDependOnTheNumbersOfSymbols) {
  SymbolTable others;
  others.intern("first", 0);
  EXPECT_EQ(Hasher(heap, others).hash(others.constant(others.intern("a", 0))), hash(make("a")));
}

TEST_F(Keys, TheHasherReleasesDeadTerms) {
  std::set<std::uint64_t> hashes;
  for (int i = 0; i < 1000; ++i) hashes.insert(hash(chain(1000, own(detail::integer(i)))));
  EXPECT_EQ(hashes.size(), 1000);
  EXPECT_LT(heap.live_nodes(), 100'000);
}

TEST_F(Keys, SharingMakesNeitherHashNorOrderExponential) {
  EXPECT_EQ(hash(tower(make("a"))), hash(tower(make("a"))));
  EXPECT_NE(hash(tower(make("a"))), hash(tower(make("b"))));
  EXPECT_TRUE(std::is_lt(order(make("f", {tower(make("a")), make("a")}), make("f", {tower(make("a")), make("b")}))));
}

TEST_F(Keys, TheOrderIsTotal) {
  const auto ascending = [&] {
    return std::vector{own(make_integer(heap, INT64_MIN)),
                       own(make_integer(heap, 3)),
                       own(make_integer(heap, INT64_MAX)),
                       own(make_real(heap, -0.0)),
                       own(make_real(heap, 0.0)),
                       string("z"),
                       string("é"),
                       own(empty_list),
                       list(make("z")),
                       make("b"),
                       annotated(make("b"), make("a")),
                       annotated(make("b", {make("a")}), make("z")),
                       make("b", {make("b")}),
                       make("b", {make("a"), make("a")}),
                       chain(100'000, make("a")),
                       chain(100'000, make("b"))};
  };
  const std::vector<Term> left = ascending(), right = ascending();
  for (std::size_t i = 0; i < left.size(); ++i) {
    for (std::size_t j = 0; j < right.size(); ++j) EXPECT_TRUE(order(left[i], right[j]) == (i <=> j)) << i << ' ' << j;
  }
}

TEST_F(Keys, ANumberedStringMovesTheCounterOfItsStem) {
  const NameCounters& counters = heap.name_counters();
  for (const char* text : {"x", "x7", "7", "x_", "x_7y", "x_1000000000000000000"}) string(text);
  EXPECT_EQ(counters.unused_after("x"), 0);
  for (const char* text : {"x_41", "x_7"}) string(text);
  EXPECT_EQ(counters.unused_after("x"), 42);
  string("x_999999999999999999");
  EXPECT_EQ(counters.unused_after("x"), std::nullopt);
}

}  // namespace
}  // namespace pleach::internal
