// Whatever is written in a format reads back as the same term, and JSON comes back from a term as the same text.
#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <limits>
#include <random>
#include <sstream>

#include "../support.hpp"
#include "formats/aterm.hpp"
#include "formats/picture/tidy_tree.hpp"
#include "formats/term_format.hpp"
#include "support/diagnostic.hpp"
#include "term/compare.hpp"
#include "term/values.hpp"

namespace pleach::internal {
namespace {

using namespace std::string_view_literals;

constexpr std::array formats = {Format::aterm, Format::json, Format::pretty};

class Formats : public testing::Test {
 protected:
  void TearDown() override { EXPECT_EQ(heap.live_nodes(), 0); }

  Term read(Format format, std::string text, WithOrigins origins = WithOrigins::by_format) {
    return read_term(format, make_source("text", std::move(text)), heap, symbols, origins);
  }

  /// The text at the origin of the term and of each subterm, in the order in which they are written.
  std::vector<std::string> origin_texts(Word term) {
    const Span span = heap.origins().span_of(decoration_of(term).origin);
    std::vector<std::string> texts{std::string(span.file ? span.text() : "nowhere")};
    const auto add = [&](Word part) { std::ranges::move(origin_texts(part), std::back_inserter(texts)); };
    if (const auto application = as_application(term)) std::ranges::for_each(application->arguments, add);
    for (const Word element : Elements(term)) add(element);
    for (const Word annotation : Elements(decoration_of(term).annotations)) add(annotation);
    return texts;
  }

  std::string written(Format format, const Term& term) {
    return text_written_by([&](Output& output) { write_term(format, term.word(), symbols, output); });
  }

  std::size_t below(std::size_t bound) { return random() % bound; }

  std::string_view one_of(std::initializer_list<std::string_view> choices) {
    return choices.begin()[below(choices.size())];
  }

  /// Returns a string made mostly of words that are special in one of the formats.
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

  /// Returns JSON spelled as the writer spells it, with many objects that are tagged or almost tagged.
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

  /// Returns a random series of s-expression tokens, which need not be well formed.
  std::string random_sexpr(int depth) {
    std::string text;
    for (std::size_t i = below(4); i > 0; --i) {
      text += one_of({" ", " ", " ", "\r\n", "", " . ", "'", ",@", "#;", ";\n", "#|#||#|#", "\u00a0"});
      if (depth > 0 && below(2) == 0) {
        const std::size_t bracket = below(3);
        text += std::string(below(6) == 0 ? "#" : "") + "([{"[bracket] + random_sexpr(depth - 1) + ")]}"[bracket];
        continue;
      }
      const auto [before, after] = std::array<std::pair<std::string_view, std::string_view>, 8>{
          {{}, {}, {}, {"|", "|"}, {"\"", "\""}, {"#\"", "\""}, {"#\\", " "}, {"#:", ""}}}[below(8)];
      text += before;
      for (std::size_t j = 1 + below(2); j > 0; --j) {
        text += one_of({"a", "1",    "-",   ".",    "e9", "+inf.0", "-nan.0", "i", "/2",     "#",      "#t",    "#%",
                        "é", "\xff", "\\|", "\\\r", "\n", "\\0",    "\\\\",   " ", "\\u3bb", "\ufeff", "space", "@"});
      }
      text += after;
    }
    return text;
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

TEST_F(Formats, SExpressionsComeBackOrAreRefusedWithoutALeak) {
  int accepted = 0;
  for (int i = 0; i < 20'000; ++i) {
    std::string text = random_sexpr(i % 4);
    if (below(8) == 0) text.resize(below(text.size() + 1));
    std::optional<Term> term;
    try {
      term = read(Format::sexpr, text);
    } catch (const Error& failure) {
      ASSERT_LT(failure.diagnostic().span.offset, text.size()) << text;
      continue;
    }
    accepted += is_cons(term->word()) ? 1 : 0;
    const Term again = read(Format::sexpr, written(Format::sexpr, *term), WithOrigins::no);
    ASSERT_TRUE(comparer.equal(again.word(), term->word())) << text;
    ASSERT_EQ(std::ranges::count(origin_texts(term->word()), "nowhere"), 0) << text;
  }
  EXPECT_GT(accepted, 5000);
}

TEST_F(Formats, AnyTermIsWrittenAsSExpressionsThatCanBeRead) {
  for (int i = 0; i < 5000; ++i) {
    const std::string text = written(Format::sexpr, Term(heap, random_term(i % 6)));
    const Term forms = read(Format::sexpr, text);
    ASSERT_TRUE(comparer.equal(read(Format::sexpr, written(Format::sexpr, forms)).word(), forms.word())) << text;

    const std::string bytes = random_bytes();
    const Term leaves(heap,
                      application("", {make_string(heap, bytes), application("Sym", {make_string(heap, bytes)})}));
    const std::string quoted = quoted_string(bytes);
    ASSERT_EQ(written(Format::aterm, read(Format::sexpr, written(Format::sexpr, leaves))),
              formatted("[[{0},Sym({0})]]\n", quoted));
  }
}

TEST_F(Formats, OriginsSpanTheirTerms) {
  using Texts = std::vector<std::string>;
  EXPECT_EQ(origin_texts(read(Format::sexpr, " {é 'x} #;0 () 1.5").word()),
            Texts({" {é 'x} #;0 () 1.5", "{é 'x}", "é", "é", "'x", "'", "'", "x", "x", "()", "1.5"}));
  const std::string text = R"t(F(c , [1 ] , "s" , ( ) {a( )} , "q"(2), <x>))t";
  EXPECT_EQ(origin_texts(read(Format::aterm, " " + text + " ", WithOrigins::yes).word()),
            Texts({text, "c", "[1 ]", "1", R"("s")", "( )", "a( )", R"("q"(2))", "2", "<x>", "x"}));
  EXPECT_EQ(origin_texts(read(Format::aterm, "F(1)").word()), Texts({"nowhere", "nowhere"}));
}

TEST_F(Formats, OriginsChangeNoTerm) {
  for (int i = 0; i < 2000; ++i) {
    const Term term(heap, random_term(i % 6));
    const std::string text = written(Format::aterm, term);
    const Term placed = read(Format::aterm, text, WithOrigins::yes);
    ASSERT_TRUE(comparer.equal(placed.word(), term.word())) << text;
    for (const Format format : {Format::aterm, Format::json, Format::sexpr, Format::dot}) {
      ASSERT_EQ(written(format, placed), written(format, term));
    }
  }
}

TEST_F(Formats, TidyTreesAreCentredAndApart) {
  for (int i = 0; i < 1000; ++i) {
    std::vector<picture::Box> boxes;
    std::vector<std::size_t> level_ends{1};
    for (std::size_t promised = 1; boxes.size() < promised;) {
      const auto children = static_cast<std::uint32_t>(promised > 150 || below(5) < 3 ? 0 : 1 + below(5));
      boxes.push_back({static_cast<double>(10 + below(80)), children});
      promised += children;
      if (boxes.size() == level_ends.back() && promised > boxes.size()) level_ends.push_back(promised);
    }
    const std::vector<double> centres = picture::tidy_centres(boxes, 5);
    double leftmost = 1;
    for (std::size_t node = 0, child = 1; node < boxes.size(); child += boxes[node++].children) {
      const double left = centres[node] - boxes[node].width / 2;
      leftmost = std::min(leftmost, left);
      if (node > 0 && !std::ranges::binary_search(level_ends, node)) {
        ASSERT_GE(left + 1e-6, centres[node - 1] + boxes[node - 1].width / 2 + 5);
      }
      if (boxes[node].children == 0) continue;
      ASSERT_NEAR(centres[node], (centres[child] + centres[child + boxes[node].children - 1]) / 2, 1e-6);
    }
    ASSERT_NEAR(leftmost, 0, 1e-6);
  }
  // Two leaves between wide subtrees are spaced evenly.
  const std::vector<picture::Box> spread = {{10, 4}, {10, 1}, {10, 0}, {10, 0}, {10, 1}, {90, 0}, {90, 0}};
  EXPECT_EQ(picture::tidy_centres(spread, 0), std::vector<double>({90, 45, 75, 105, 135, 45, 135}));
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
  for (int i = 0; i < 200; ++i) term = application("P", {term, detail::retain(term)});
  EXPECT_EQ(shortened_aterm(Term(heap, term).word(), symbols, 40), "P(P(P(...),P(...)),P(P(...),P(...)))");
}

TEST_F(Formats, DepthIsNoLimit) {
  const int repeats = test::is_sanitized ? 50'000 : 250'000;
  std::string text;
  for (int i = 0; i < repeats; ++i) text += "F([(1,x(){";
  text += "0";
  for (int i = 0; i < repeats; ++i) text += "})])";
  const Term term = read(Format::aterm, text);
  EXPECT_TRUE(written(Format::aterm, term) == text + "\n");
  EXPECT_LT(written(Format::pretty, term).size(), 4 * text.size());
  for (const Format format : formats) {
    EXPECT_TRUE(comparer.equal(read(format, written(format, term)).word(), term.word()));
  }
}

TEST_F(Formats, DepthIsNoLimitForSExpressions) {
  std::string text;
  for (int i = 0; i < 50'000; ++i) text += "'[#(#;0 (a . {b . #(";
  for (int i = 0; i < 50'000; ++i) text += ")}))]";
  const Term term = read(Format::sexpr, text);
  EXPECT_TRUE(comparer.equal(read(Format::sexpr, written(Format::sexpr, term)).word(), term.word()));
}

}  // namespace
}  // namespace pleach::internal
