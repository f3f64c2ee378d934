// Whatever is written in a format reads back as the same term, and JSON comes back from a term as the same text.
#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <limits>
#include <random>
#include <sstream>

#include "formats/aterm.hpp"
#include "formats/pretty.hpp"
#include "formats/term_format.hpp"
#include "source/diagnostic.hpp"
#include "term/compare.hpp"
#include "term/values.hpp"

namespace pleach {
namespace {

using namespace std::string_view_literals;

constexpr std::array formats = {Format::aterm, Format::json, Format::pretty};

class Formats : public testing::Test {
 protected:
  void TearDown() override { EXPECT_EQ(heap.live_nodes(), 0); }

  Term read(Format format, std::string text) {
    return read_term(format, make_source("text", std::move(text)), heap, symbols);
  }

  std::string written(Format format, const Term& term) {
    std::string text;
    Output output([&](std::string_view bytes) { text += bytes; });
    write_term(format, term.word(), symbols, output);
    output.flush();
    return text;
  }

  std::size_t below(std::size_t bound) { return random() % bound; }

  std::string_view one_of(std::initializer_list<std::string_view> choices) {
    return choices.begin()[below(choices.size())];
  }

  /// Mostly words that mean something to one of the formats.
  std::string random_bytes() {
    const auto piece = [&] {
      return one_of({"",     "",     "a",     "Object", "Number",     "True",        "Null",         "Cons",
                     "<>",   "$",    "$$",    "args",   "$annotated", "annotations", "$bytes",       "$real",
                     "+inf", "ff",   "1e999", "-0",     "7",          "\"q\"",       "\"",           "\\",
                     " ",    "\r\n", "\0"sv,  "é",      "“",          "\xff",        "\xed\xa0\x80", "\xed\xb0\x80"});
    };
    std::string bytes(piece());
    if (below(4) == 0) bytes += piece();
    return bytes;
  }

  Word application(std::string_view name, const std::vector<Word>& arguments) {
    return make_application(heap, symbols, symbols.intern(name, static_cast<std::uint32_t>(arguments.size())),
                            arguments);
  }

  Word random_list(int depth) {
    ListBuilder list(heap);
    for (std::size_t i = below(5); i > 0; --i) list.add(random_term(depth));
    return list.finish();
  }

  Word random_leaf() {
    using Limits = std::numeric_limits<double>;
    const auto bits = std::bit_cast<double>(random());
    switch (below(6)) {
      case 0: return make_integer(heap, static_cast<std::int64_t>(random()) >> below(64));
      case 1: return make_real(heap, bits == bits ? bits : Limits::quiet_NaN());
      case 2: return make_real(heap, std::array{-0.0, 100.0, 0.1, 1e15, -Limits::infinity()}[below(5)]);
      default: return make_string(heap, random_bytes());
    }
  }

  Word random_term(int depth) {
    std::vector<Word> arguments;
    switch (depth == 0 ? 0 : below(6)) {
      case 0: return random_leaf();
      case 1: return random_list(depth - 1);
      case 2: {
        const Term plain(heap, random_term(depth - 1));
        const Term annotations(heap, random_list(depth / 2));
        return decorate(heap, plain.word(), {.annotations = annotations.word()});
      }
      case 3: return read(Format::json, random_json(depth / 2)).release();
      default:
        for (std::size_t i = below(4); i > 0; --i) arguments.push_back(random_term(depth - 1));
        return application(random_bytes(), arguments);
    }
  }

  /// In the writer's spelling, and rich in objects that are tagged or nearly so.
  std::string random_json(int depth) {
    const auto inner = [&] { return random_json(depth - 1); };
    const std::string key = "{\"" + std::string(below(3), '$');
    switch (depth == 0 ? 0 : below(7)) {
      case 0:
        return std::string(one_of({"0",
                                   "-0",
                                   "-0.0",
                                   "1.5",
                                   "1e999",
                                   "1E-999",
                                   "0.10000000000000001",
                                   "true",
                                   "null",
                                   "9223372036854775807",
                                   "9223372036854775808",
                                   "-9223372036854775809",
                                   "[]",
                                   "{}",
                                   R"("")",
                                   R"("True")",
                                   R"("Object")",
                                   R"("Number")",
                                   R"("-0")",
                                   R"("ff")",
                                   R"("41")",
                                   R"("+nan")",
                                   R"("\u0000\ud800\\u0000\n")",
                                   R"("\udc00\ud800é")"}));
      case 1: return "[" + inner() + "," + inner() + "]";
      case 2: return key + "\":" + random_json(0) + ",\"args\":[" + (below(3) == 0 ? "" : inner()) + "]}";
      case 3: return key + "annotated\":" + inner() + ",\"annotations\":" + inner() + "}";
      case 4: return key + std::string(one_of({"bytes", "real"})) + "\":" + random_json(0) + "}";
      case 5: return R"([{"$":"","args":[)" + random_json(0) + "," + inner() + "]}]";
      default: return R"({"b":)" + inner() + R"(,"a\udfff":)" + inner() + R"(,"b":)" + inner() + "}";
    }
  }

  std::mt19937_64 random{1};
  Budget budget{std::size_t{1} << 32};
  detail::Cells cells{};
  Heap heap{cells, budget};
  SymbolTable symbols;
  Comparer comparer;
};

TEST_F(Formats, TermsComeBack) {
  for (int i = 0; i < 10'000; ++i) {
    const Term term(heap, random_term(i % 7));
    for (const Format format : formats) {
      const std::string text = written(format, term);
      ASSERT_TRUE(comparer.equal(read(format, text).word(), term.word())) << text;
    }
  }
}

TEST_F(Formats, JsonComesBack) {
  for (int i = 0; i < 50'000; ++i) {
    const std::string text = random_json(i % 5);
    ASSERT_EQ(written(Format::json, read(Format::json, text)), text + "\n");
  }
}

TEST_F(Formats, DamagedTextIsReadOrRefusedWithoutALeak) {
  int refused = 0;
  for (int i = 0; i < 10'000; ++i) {
    const Format format = formats[below(2)];
    std::string text = written(format, Term(heap, random_term(3)));
    text.replace(below(text.size()), below(3), one_of({"", "(", ")", "]", "{", "}", "<", ",", "\"", "\\", "\0"sv}));
    if (below(4) == 0) text.resize(below(text.size() + 1));
    try {
      static_cast<void>(read(format, text));
    } catch (const Error& failure) {
      ASSERT_LE(failure.diagnostic().span.offset, text.size()) << text;
      ++refused;
    }
  }
  EXPECT_GT(refused, 5000);
}

TEST_F(Formats, PrettyLinesFit) {
  for (int i = 0; i < 300; ++i) {
    Word term = random_term(6);
    for (std::size_t depth = below(40); depth > 0; --depth) term = application("Wrap", {term, random_leaf()});
    std::istringstream lines(written(Format::pretty, Term(heap, term)));
    for (std::string line; std::getline(lines, line);) {
      const auto width = line.size() - static_cast<std::size_t>(std::ranges::count_if(line, is_continuation_byte));
      ASSERT_LE(width, pretty_width) << line;
      ASSERT_FALSE(line.empty() || line.ends_with(' ')) << line;
    }
  }
}

TEST_F(Formats, ShortenedTermsFit) {
  for (int i = 0; i < 2000; ++i) {
    const Term term(heap, random_term(5));
    const std::string whole = written(Format::aterm, term);
    const std::string shown = shortened_aterm(term.word(), symbols, 80);
    if (whole.size() <= 81) {
      ASSERT_EQ(shown + "\n", whole);
    } else {
      ASSERT_LE(shown.size(), 80) << shown;
      ASSERT_NE(shown.find("..."), std::string::npos) << shown;
    }
  }
}

TEST_F(Formats, SharingCostsAShortenedTermNothing) {
  Word term = application("Z", {});
  for (int i = 0; i < 200; ++i) term = application("P", {term, detail::keep(term)});
  EXPECT_EQ(shortened_aterm(Term(heap, term).word(), symbols, 40), "P(P(P(...),P(...)),P(P(...),P(...)))");
}

TEST_F(Formats, DepthIsNoLimit) {
  std::string text;
  for (int i = 0; i < 250'000; ++i) text += "F([(1,x(){";
  text += "0";
  for (int i = 0; i < 250'000; ++i) text += "})])";
  const Term term = read(Format::aterm, text);
  EXPECT_TRUE(written(Format::aterm, term) == text + "\n");
  EXPECT_LT(written(Format::pretty, term).size(), 4 * text.size());
  for (const Format format : formats) {
    EXPECT_TRUE(comparer.equal(read(format, written(format, term)).word(), term.word()));
  }
}

}  // namespace
}  // namespace pleach
