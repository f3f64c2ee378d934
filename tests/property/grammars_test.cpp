// On random SDF3 grammars and sentences: the fast parser agrees with the reference, priorities agree with precedence
// climbing, and printing, formatting and rewriting keep the term and the comments.
#include <gtest/gtest.h>

#include <random>

#include "../support.hpp"
#include "formats/aterm.hpp"
#include "reference_parser.hpp"
#include "sdf/language.hpp"
#include "sdf/parse/terms.hpp"
#include "sdf/rewrite/document.hpp"
#include "term/children.hpp"

namespace pleach::internal::test {
namespace {

class Grammars : public testing::Test {
 protected:
  using Texts = std::vector<std::string>;

  std::size_t below(std::size_t bound) { return random() % bound; }
  bool one_in(std::size_t bound) { return below(bound) == 0; }
  std::string any_of(const Texts& texts) { return texts[below(texts.size())]; }

  void load(const std::string& text) {
    Diagnostics diagnostics = throwing_on_errors();
    language.emplace(make_source("g.sdf3", text), Texts(), diagnostics);
  }

  Term parse(const std::string& text, sdf::Ambiguities ambiguities = sdf::Ambiguities::refuse) {
    return language->parse(make_source("text", text), {{}, false, ambiguities}, heap, symbols, limits);
  }

  std::string text_of(Word term) {
    return text_written_by([&](Output& output) { write_aterm(term, symbols, output); });
  }

  std::string format(const std::string& text) { return language->format(make_source("text", text), {}, limits); }

  std::mt19937 random;
  std::optional<sdf::Language> language;
  Budget budget{std::size_t{1} << 32};
  sdf::Limits limits{budget};
  detail::Cells cells{};
  Heap heap{cells, budget};
  SymbolTable symbols;
};

/// Grammars with any shape, over a few characters, so that tokens overlap and most sentences have several readings.
class WildGrammars : public Grammars {
 protected:
  std::string random_grammar() {
    // `prefer` is left out where a phrase may end in nothing, and so with or without the layout after it.
    const bool has_empties = one_in(2);
    std::string text = "module g context-free start-symbols A\n";
    const std::string blanks = "lexical syntax LAYOUT = [\\ ] ";
    const std::string greedy = "context-free restrictions LAYOUT? -/- [\\ ]";
    text += any_of({"", blanks, blanks + greedy,
                    blanks + R"x(LAYOUT = N  N = "+(" (N | [a])* ")" )x" + greedy + R"( | [\+].[\(])",
                    blanks + R"(LAYOUT = N  N = "!!" N = N "!" )" + greedy});
    text += '\n';
    for (const std::string sort : {"X", "Y"}) {
      const Texts bodies = {"§ = [a-b]+",
                            "§ = [a] [b]*",
                            "§ = \"a\" § = \"ab\" § = 'B'",
                            "§ = [b] § = § [a]",
                            "§ = \"(\" §? \")\"",
                            "§ = {[a] \"+\"}+",
                            "§ = [a] § § = [b]",
                            has_empties ? "§ = [b]*" : "§ = [b]"};
      std::string part = "lexical syntax " + any_of(bodies) +
                         any_of({"", "", " § = \"a\" {reject}", " § = [a] [b]+ {reject}"}) +
                         any_of({"", " lexical restrictions § -/- [a-b]", " lexical restrictions § -/- [b].[a]"});
      for (std::size_t at = 0; (at = part.find("§")) != std::string::npos;)
        part.replace(at, std::string("§").size(), sort);
      text += part + '\n';
    }
    Texts names;
    text += "context-free syntax\n";
    for (const std::string sort : {"A", "B"}) {
      text += formatted("{}.Leaf{} = {}\n", sort, sort, any_of({"X", "Y", "\"a\"", "\"b\""}));
      for (std::size_t left = 1 + below(4); left > 0; --left) {
        const bool is_named = !one_in(5);
        if (is_named) names.push_back(formatted("{}.C{}", sort, names.size()));
        text += (is_named ? names.back() : sort) + " =" + random_symbols(has_empties) +
                any_of({"", "", "", " {left}", " {right}", " {longest-match}", has_empties ? "" : " {prefer}",
                        has_empties ? "" : " {avoid}"}) +
                '\n';
      }
    }
    if (one_in(4)) text += "B = " + any_of({"\"a\"", "X \"!\"", "Y"}) + " {reject}\n";
    if (one_in(4)) text += "syntax B-CF.Tight = \"!\" A-CF " + any_of({"", "LAYOUT?-CF", "LAYOUT-CF"}) + " X-LEX\n";
    if (one_in(4))
      text += "context-free restrictions " + any_of({"B", "\"a\"", "X", "B+"}) + " -/- " +
              any_of({"[a]", "[\\ ]", "[\\+].[a]"}) + '\n';
    for (std::size_t left = names.empty() ? 0 : below(4); left > 0; --left)
      text += formatted("context-free priorities {} {} {}\n", any_of(names), any_of({">", ">", ".>", "left"}),
                        any_of(names));
    return text;
  }

  std::string random_symbols(bool has_empties) {
    Texts choices = {"A",     "A",     "B",     "B",     "X",     "Y",  "\"a\"",
                     "\"+\"", "\"+\"", "\"!\"", "\"(\"", "\")\"", "B+", "{A \"+\"}+"};
    if (has_empties) choices.insert(choices.end(), {"B?", "A*", "{B \"!\"}*", "\"b\"?"});
    std::string text;
    for (std::size_t left = has_empties && one_in(12) ? 0 : 1 + below(3); left > 0; --left)
      text += ' ' + any_of(choices);
    return text;
  }

  void add_phrase(sdf::SymbolId id, std::size_t depth, std::string& text) {
    const sdf::Grammar& grammar = language->grammar();
    const sdf::Symbol& symbol = grammar[id];
    if (symbol.is_literal()) text += symbol.text;
    if (symbol.form == sdf::Form::characters)
      text += static_cast<char>(one_in(2) ? symbol.characters.ranges()[0].first : symbol.characters.ranges()[0].second);
    if (symbol.productions.empty() || depth > 12 || text.size() > 20) return;
    const std::size_t choice = depth > 5 || (id == grammar.layout && one_in(2)) ? 0 : below(symbol.productions.size());
    for (const sdf::SymbolId part : grammar[symbol.productions[choice]].symbols) add_phrase(part, depth + 1, text);
  }

  /// Most are near to a sentence of the grammar, and some have a character changed.
  std::string random_sentence() {
    std::string text;
    for (const sdf::SymbolId part : language->grammar()[language->grammar().declared_starts[0]].symbols)
      add_phrase(part, 0, text);
    if (!text.empty() && one_in(4)) text[below(text.size())] = "ab+!() "[below(7)];
    return text.substr(0, 9);
  }

  /// The terms that a term with `amb` nodes stands for.
  Texts expansions_of(Word term) {
    const std::optional<Application> root = as_application(term);
    if (root && symbols[root->symbol].name == "amb") {
      Texts all;
      for (const Word reading : Elements(root->arguments[0]))
        std::ranges::move(expansions_of(reading), std::back_inserter(all));
      return all;
    }
    if (!root && !is_list(term)) return {text_of(term)};
    Texts all{root ? symbols[root->symbol].name + '(' : "["};
    const char* separator = "";
    for (Children rest = children_in(term); !rest.empty(); separator = ",") {
      Texts longer;
      for (const std::string& child : expansions_of(rest.take())) {
        for (const std::string& start : all) longer.emplace_back(start).append(separator).append(child);
      }
      all = std::move(longer);
    }
    for (std::string& each : all) each += root ? ')' : ']';
    return all;
  }

  /// The code of the error that `work` ends in, if any.
  static std::optional<Code> failure_of(const std::function<void()>& work) {
    try {
      work();
      return std::nullopt;
    } catch (const Error& failure) {
      return failure.diagnostic().code;
    }
  }
};

TEST_F(WildGrammars, TheFastParserAgreesWithTheReference) {
  std::array<unsigned, 3> by_readings{};  // None, one, and several.
  for (unsigned seed = 0; seed < rounds(400); ++seed) {
    random.seed(seed);
    const std::string grammar = random_grammar();
    load(grammar);
    // The reference has the bars of `longest-match`, but does not compare whole readings by it.
    sdf::Grammar unfiltered = language->grammar();
    for (sdf::Production& each : unfiltered.productions) each.is_longest_match = false;
    sdf::Parser parser(unfiltered);
    for (int count = 0; count < 12; ++count) {
      const std::string sentence = random_sentence();
      SCOPED_TRACE(formatted("seed {}: `{}` by\n{}", seed, sentence, grammar));
      const std::optional<ReferenceParser::Readings> expected =
          ReferenceParser(language->grammar(), sentence).readings();
      const std::optional<Code> refusal = failure_of([&] { static_cast<void>(parse(sentence)); });
      if (!expected) continue;
      ++by_readings[std::min<std::size_t>(expected->size(), 2)];
      if (expected->empty()) {
        ASSERT_EQ(refusal, Code::syntax);
        continue;
      }
      const sdf::Tree tree =
          parser.parse(make_source("text", sentence), unfiltered.declared_starts, limits, sdf::Ambiguities::keep);
      const Texts all = expansions_of(sdf::TermBuilder(unfiltered, heap, symbols, false).build(tree).word());
      ASSERT_EQ(ReferenceParser::Readings(all.begin(), all.end()), *expected);
      const Texts found = expansions_of(parse(sentence, sdf::Ambiguities::keep).word());
      for (const std::string& each : found) ASSERT_GT(std::ranges::count(all, each), 0) << each;

      ASSERT_EQ(refusal, found.size() > 1 ? std::optional(Code::ambiguous) : std::nullopt);
      ASSERT_EQ(refusal ? found[0] : text_of(parse(sentence).word()), found[0]);
    }
  }
  for (const unsigned count : by_readings) EXPECT_GT(count, rounds(400) / 4);
}

TEST_F(WildGrammars, WhatIsPrintedOrFormattedReadsBack) {
  std::size_t tried = 0;
  std::size_t printed = 0;
  for (unsigned seed = 0; seed < rounds(200); ++seed) {
    random.seed(seed);
    const std::string grammar = random_grammar();
    load(grammar);
    for (int count = 0; count < 8; ++count) {
      const std::string sentence = random_sentence();
      SCOPED_TRACE(formatted("seed {}: `{}` by\n{}", seed, sentence, grammar));
      std::optional<Term> term;
      if (failure_of([&] { term = parse(sentence); })) continue;
      ++tried;
      // In such a grammar a term may have only texts that the templates do not give. That must be an error.
      const std::optional<Code> refusal = failure_of([&] {
        EXPECT_EQ(text_of(parse(format(sentence)).word()), text_of(term->word()));
        EXPECT_EQ(text_of(parse(language->print({term->word(), heap, symbols}, "A", limits, true)).word()),
                  text_of(term->word()));
        ++printed;
      });
      ASSERT_EQ(refusal.value_or(Code::unprintable), Code::unprintable);
    }
  }
  EXPECT_GT(printed, tried * 9 / 10);
}

/// Languages as people write them: statements over prefix, infix and postfix operators, each at a level of its own.
class OperatorGrammars : public Grammars {
 protected:
  enum class Fixity { prefix, left, right, postfix };

  void load_random_grammar() {
    const std::string blank = any_of({"", " "});
    std::string text = formatted(R"(module g context-free start-symbols S
      lexical syntax ID = [a-z]+  LAYOUT = [\ \n\r]  LAYOUT = "//" ~[\n\r]* [\n\r]  LAYOUT = "/*" ~[\*]* "*/"
      lexical restrictions ID -/- [a-z]
      context-free restrictions LAYOUT? -/- [\ \n\r] | [\/].[\/\*]
      template options keyword -/- [a-z] ID = keyword {{reject}}
      context-free syntax
        S.Do = <<E>;>
        S.Block = <{{{}<{{S "{}"}}*>{}}}>
        S.When = <when <E?>: <S>>
        E.V = ID
        E.List = <[<{{E ",{}"}}*>]>
        E = <(<E>)> {{bracket}}
      )",
                                 any_of({"", "\n  "}), any_of({" ", "\\n", "\\n\\n"}), any_of({"", "\n"}), blank);
    fixities.clear();
    Texts chain;
    for (std::size_t level = 0, count = 2 + below(5); level < count; ++level) {
      const Fixity fixity = fixities.emplace_back(static_cast<Fixity>(below(4)));
      text += formatted("E.O{} = <{}{}{}> {}\n", level, fixity == Fixity::prefix ? "" : "<E>" + blank, signs[level],
                        fixity == Fixity::postfix ? "" : blank + "<E>",
                        fixity == Fixity::left    ? "{left}"
                        : fixity == Fixity::right ? "{right}"
                                                  : "");
      chain.insert(chain.begin(), formatted("E.O{}", level));
    }
    load(grammar = text + "context-free priorities " + joined(chain, " > "));
  }

  /// The tokens of an expression without brackets.
  std::string random_operators() {
    std::string text;
    const auto add = [&](std::initializer_list<Fixity> wanted) {
      const std::size_t level = below(fixities.size());
      const bool fits = std::ranges::count(wanted, fixities[level]) > 0;
      if (fits) text += signs[level];
      return fits;
    };
    do {
      for (int tries = 0; tries < 3; ++tries) add({Fixity::prefix});
      text += 'x';
      for (int tries = 0; tries < 3; ++tries) add({Fixity::postfix});
    } while (text.size() < 30 && (add({Fixity::left, Fixity::right}) || add({Fixity::left, Fixity::right})));
    return text;
  }

  /// Precedence climbing: reads an expression from `rest`, with the operators of level `lowest` and above.
  std::string climb(std::string_view& rest, std::size_t lowest) {
    const std::size_t first = signs.find(rest[0]);
    rest.remove_prefix(1);
    std::string left = first == std::string::npos ? R"(V("x"))" : formatted("O{}({})", first, climb(rest, first + 1));
    while (!rest.empty() && signs.find(rest[0]) >= lowest) {
      const std::size_t level = signs.find(rest[0]);
      rest.remove_prefix(1);
      const std::string right = fixities[level] == Fixity::postfix
                                    ? ""
                                    : ',' + climb(rest, fixities[level] == Fixity::left ? level + 1 : level);
      left = formatted("O{}({}{})", level, left, right);
    }
    return left;
  }

  std::string random_list(bool has_statements, std::size_t depth) {
    Texts items(below(4));
    for (std::string& item : items) item = has_statements ? random_statement(depth) : random_expression(depth);
    return '[' + joined(items, ",") + ']';
  }

  std::string random_expression(std::size_t depth) {
    if (depth == 0 || one_in(6)) return formatted("V(\"{}\")", any_of({"x", "y", "whence"}));
    if (one_in(8)) return formatted("List({})", random_list(false, depth - 1));
    const std::size_t level = below(fixities.size());
    const std::string first = random_expression(depth - 1);
    const bool is_binary = fixities[level] == Fixity::left || fixities[level] == Fixity::right;
    return formatted("O{}({}{})", level, first, is_binary ? ',' + random_expression(depth - 1) : "");
  }

  std::string random_statement(std::size_t depth) {
    if (depth == 0 || one_in(4)) return formatted("Do({})", random_expression(4));
    if (!one_in(3)) return formatted("Block({})", random_list(true, depth - 1));
    const std::string condition = one_in(2) ? "None()" : formatted("Some({})", random_expression(2));
    return formatted("When({},{})", condition, random_statement(depth - 1));
  }

  Term read(const std::string& text) { return read_aterm(make_source("term", text), heap, symbols); }
  std::string print(const Term& term) { return language->print({term.word(), heap, symbols}, {}, limits, true); }

  /// Adds numbered comments, line breaks and needless brackets between the tokens of `text`.
  std::string untidy(const std::string& text, Texts& comments) {
    std::string result;
    for (std::size_t at = 0; at <= text.size(); ++at) {
      while ((at == 0 || !is_letter(text[at - 1]) || !is_letter(text[at])) && one_in(5)) {
        const std::size_t kind = below(6);
        if (kind < 2)
          comments.push_back(formatted("{} {} {}", kind == 0 ? "//" : "/*", comments.size(), kind == 0 ? "." : "*/"));
        result += kind == 0 ? comments.back() + '\n' : kind == 1 ? comments.back() : any_of({"\n", "\n\n", "   "});
      }
      result += text[at] == 'x' && one_in(4) ? "((x))" : text.substr(at, 1);
    }
    return result;
  }

  /// Changes some subterms of `term` as rules might: swaps, deletes, copies and replaces them, and keeps their origins.
  Term mutated(Word term) {
    const std::optional<Application> root = as_application(term);
    const std::string name = root ? symbols[root->symbol].name : "";
    if (!root && !is_list(term)) return {heap, detail::retain(term)};
    if (name == "V" && one_in(10)) return read(random_expression(2));
    if (name == "None" && one_in(2)) return read(formatted("Some({})", random_expression(1)));
    if (name == "Some" && one_in(4)) return read("None()");
    if (name == "Block" && one_in(6)) return read(random_statement(1));
    std::vector<Term> parts;
    for (Children rest = children_in(term); !rest.empty();)
      parts.push_back(one_in(2) ? mutated(rest.take()) : Term(heap, detail::retain(rest.take())));
    const bool are_alike = !parts.empty() && (!root || name[0] == 'O');
    if (are_alike && one_in(5)) std::swap(parts.front(), parts.back());
    if (are_alike && root && one_in(8)) return parts.back();
    if (are_alike && !root && one_in(3))
      parts.insert(parts.begin() + static_cast<std::ptrdiff_t>(below(parts.size() + 1)), Term(parts[0]));
    while (!root && !parts.empty() && one_in(3))
      parts.erase(parts.begin() + static_cast<std::ptrdiff_t>(below(parts.size())));
    std::vector<Word> words;
    ListBuilder list(heap);
    for (Term& part : parts) root ? words.push_back(part.release()) : list.add(part.release());
    const Term plain(heap, root ? make_application(heap, symbols, root->symbol, words) : list.finish());
    return {heap, decorate(heap, plain.word(), decoration_of(term))};
  }

  static constexpr std::string_view signs = "+-!~%^";
  std::vector<Fixity> fixities;  // By level, the lowest first.
  std::string grammar;
};

TEST_F(OperatorGrammars, PrioritiesAgreeWithPrecedenceClimbing) {
  for (unsigned seed = 0; seed < rounds(150); ++seed) {
    random.seed(seed);
    load_random_grammar();
    for (int count = 0; count < 20; ++count) {
      const std::string sentence = random_operators();
      std::string_view rest = sentence;
      ASSERT_EQ(text_of(parse(sentence + ';').word()), formatted("Do({})", climb(rest, 0)))
          << sentence << " by " << grammar;
    }
  }
}

TEST_F(OperatorGrammars, PrintingAndParsingAgainGivesTheSameTerm) {
  for (unsigned seed = 0; seed < rounds(150); ++seed) {
    random.seed(seed);
    load_random_grammar();
    for (int count = 0; count < 5; ++count) {
      const std::string term = random_statement(3);
      ASSERT_EQ(text_of(parse(print(read(term))).word()), term) << grammar;
      // A sentence with no brackets needs none.
      ASSERT_EQ(print(parse(random_operators() + ';')).find('('), std::string::npos) << grammar;
    }
  }
}

TEST_F(OperatorGrammars, FormattingKeepsTheTermAndTheCommentsAndTwiceChangesNothing) {
  for (unsigned seed = 0; seed < rounds(300); ++seed) {
    random.seed(seed);
    load_random_grammar();
    const std::string term = random_statement(3);
    Texts comments;
    const std::string text = untidy(print(read(term)), comments);
    SCOPED_TRACE(formatted("seed {}:\n{}\nby {}", seed, text, grammar));
    const std::string once = format(text);
    ASSERT_EQ(text_of(parse(once).word()), term);
    ASSERT_EQ(format(once), once);
    std::size_t at = 0;
    for (const std::string& comment : comments)
      ASSERT_NE(at = once.find(comment, at), std::string::npos) << comment << " in\n" << once;
  }
}

TEST_F(OperatorGrammars, EditsGiveTheRewrittenTerm) {
  for (unsigned seed = 0; seed < rounds(400); ++seed) {
    random.seed(seed);
    load_random_grammar();
    Texts comments;
    const std::string text = untidy(print(read(random_statement(3))), comments);
    const auto tables = language->borrow_tables();
    const sdf::Document document(tables->parser, make_source("text", text), language->grammar().declared_starts, heap,
                                 symbols, limits);
    const Term result = mutated(document.term().word());
    SCOPED_TRACE(formatted("seed {}:\n{}\nto {}\nby {}", seed, text, text_of(result.word()), grammar));
    const std::vector<sdf::TextEdit> edits = document.edits_to(result.word(), tables->for_printing());
    ASSERT_EQ(text_of(parse(sdf::edited(text, {0, static_cast<std::uint32_t>(text.size())}, edits)).word()),
              text_of(result.word()));
    // The same term, even if it is built anew, changes no byte.
    ASSERT_TRUE(document.edits_to(read(text_of(document.term().word())).word(), tables->for_printing()).empty());
  }
}

}  // namespace
}  // namespace pleach::internal::test
