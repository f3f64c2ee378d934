#include "term/term.hpp"

#include <gtest/gtest.h>

#include <limits>

#include "term/compare.hpp"
#include "term/string_cache.hpp"

namespace pleach::internal {
namespace {

using detail::retain;

class Terms : public testing::Test {
 protected:
  void TearDown() override { EXPECT_EQ(heap.live_nodes(), 0); }

  Term own(Word word) { return {heap, word}; }

  Term make(std::string_view name, const std::vector<Term>& arguments = {}) {
    std::vector<Word> words;
    words.reserve(arguments.size());
    for (const Term& argument : arguments) words.push_back(retain(argument.word()));
    return own(make_application(heap, symbols, symbols.intern(name, static_cast<std::uint32_t>(words.size())), words));
  }

  Term annotate(const Term& term, const Term& annotation) {
    const std::array cell{retain(annotation.word()), detail::constant(builtin::nil)};
    const Term list = own(make_application(heap, symbols, builtin::cons, cell));
    return own(decorate(heap, term.word(), {.annotations = list.word()}));
  }

  bool equal(const Term& a, const Term& b) { return comparer.equal(a.word(), b.word()); }

  Budget budget{std::size_t{1} << 30};
  detail::Cells cells{};
  Heap heap{cells, budget};
  SymbolTable symbols;
  Comparer comparer;
};

TEST_F(Terms, ANodeLivesUntilItsLastHandleGoes) {
  Term outer = make("f", {make("g", {make("a")})});
  Term copy = outer;
  outer = make("a");
  EXPECT_EQ(heap.live_nodes(), 2);
  copy = make("a");
  EXPECT_EQ(heap.live_nodes(), 0);
}

TEST_F(Terms, ANumeralHasOneForm) {
  symbols.add_numeral({symbols.intern("z", 0), symbols.intern("s", 1)});
  EXPECT_EQ(make("s", {make("s", {make("z")})}).word(), detail::counter(0, 2));
  EXPECT_TRUE(detail::is_node(make("s", {make("other")}).word()));
}

TEST_F(Terms, IntegersKeepAll64Bits) {
  using Limits = std::numeric_limits<std::int64_t>;
  constexpr std::int64_t edge = std::int64_t{1} << 60;
  for (const std::int64_t value : {Limits::min(), -edge - 1, -edge, std::int64_t{-1}, edge - 1, edge, Limits::max()}) {
    const Term term = own(make_integer(heap, value));
    EXPECT_EQ(integer_value(term.word()), value);
    EXPECT_EQ(is_small_integer(term.word()), value >= -edge && value < edge);
    EXPECT_TRUE(equal(term, own(make_integer(heap, value))));
    EXPECT_FALSE(equal(term, own(make_integer(heap, value ^ 1))));
  }
}

TEST_F(Terms, StringsOfEverySizeKeepTheirBytes) {
  for (const std::size_t size : {0, 1, 8, 9, 2023, 2024, 2025, 2033, 100'000}) {
    const std::string bytes(size, '\0');
    const Term term = own(make_string(heap, bytes));
    EXPECT_EQ(bytes_of(term.word()), bytes);
    EXPECT_TRUE(equal(term, own(make_string(heap, bytes))));
    EXPECT_FALSE(equal(term, own(make_string(heap, bytes + '\0'))));
  }
}

TEST_F(Terms, AStringInAUsedCellEqualsOneInANewCell) {
  for (std::size_t size = 1; size <= 2 * sizeof(Word); ++size) {
    const Term first = own(make_string(heap, std::string(size, 'a')));
    own(make_string(heap, std::string((size + 7) / 8 * 8, 'z')));
    EXPECT_TRUE(equal(first, own(make_string(heap, std::string(size, 'a')))));
  }
}

TEST_F(Terms, TheStringCacheSharesOnlyEqualStrings) {
  StringCache cache(heap);
  for (int round = 0; round < 2; ++round) {
    for (std::size_t size = 0; size <= 20; ++size) {
      for (std::size_t at = 0; at <= size; ++at) {
        std::string bytes(size, '\0');
        if (at < size) bytes[at] = '\xff';
        EXPECT_EQ(bytes_of(own(cache.make(bytes)).word()), bytes);
      }
    }
  }
  const Term name = own(cache.make("name"));
  EXPECT_EQ(own(cache.make("name")).word(), name.word());
  for (int i = 0; i < 50'000; ++i) ASSERT_EQ(bytes_of(own(cache.make(std::to_string(i))).word()), std::to_string(i));
  EXPECT_LT(heap.live_nodes(), 5000);
}

TEST_F(Terms, KindsOfLeafDiffer) {
  const Term real = own(make_real(heap, 1.0));
  EXPECT_EQ(real_value(real.word()), 1.0);
  EXPECT_FALSE(equal(real, own(make_integer(heap, 1))));
  EXPECT_FALSE(equal(real, own(make_string(heap, bytes_of(real.word())))));
}

TEST_F(Terms, WideNodesAreComparedAndFreed) {
  for (const std::size_t arity : {253, 254, 255, 256, 5000}) {
    std::vector<Term> arguments(arity, make("g", {make("a")}));
    const Term wide = make("list", {make("wide", arguments)});
    EXPECT_TRUE(equal(wide, make("list", {make("wide", arguments)})));
    arguments.back() = make("b");
    EXPECT_FALSE(equal(wide, make("list", {make("wide", arguments)})));
  }
}

TEST_F(Terms, EqualityIgnoresOriginsButNotAnnotations) {
  for (const Term& plain : {make("a"), make("f", {make("a")}), own(make_string(heap, "text"))}) {
    const Term placed = own(decorate(heap, plain.word(), {.origin = 7}));
    EXPECT_EQ(decoration_of(placed.word()).origin, 7);
    EXPECT_TRUE(equal(make("g", {placed}), make("g", {plain})));
    EXPECT_EQ(hash_term(make("g", {placed}).word()), hash_term(make("g", {plain}).word()));

    const Term annotated = annotate(plain, make("b"));
    EXPECT_FALSE(equal(annotated, plain));
    EXPECT_FALSE(equal(annotated, annotate(plain, make("c"))));
    EXPECT_TRUE(equal(annotated, annotate(placed, make("b"))));
    const Term stripped = own(decorate(heap, annotated.word(), {}));
    EXPECT_FALSE(is_decorated(stripped.word()));
    EXPECT_TRUE(equal(stripped, plain));
  }
}

TEST_F(Terms, SharingDoesNotMakeEqualityOrHashingExponential) {
  const auto tower = [&](const char* base) {
    Term term = make(base);
    for (int level = 0; level < 200; ++level) term = make("pair", {make("left", {term}), make("right", {term})});
    return term;
  };
  EXPECT_TRUE(equal(tower("a"), tower("a")));
  EXPECT_FALSE(equal(make("f", {tower("a"), tower("a")}), make("f", {tower("a"), tower("b")})));
  EXPECT_EQ(hash_term(tower("a").word()), hash_term(tower("a").word()));
  EXPECT_NE(hash_term(make("f", {make("a"), make("b")}).word()), hash_term(make("f", {make("b"), make("a")}).word()));
}

}  // namespace
}  // namespace pleach::internal
