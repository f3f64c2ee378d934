#include "trs/rec_parser.hpp"

#include <algorithm>
#include <array>

namespace pleach::internal::trs {
namespace {

using Kind = Token::Kind;

enum class Section { sorts, constructors, operations, variables, rules, terms, end };
constexpr std::array<std::string_view, 7> section_names = {"SORTS", "CONS", "OPNS",    "VARS",
                                                           "RULES", "EVAL", "END-SPEC"};

class RecParser {
 public:
  RecParser(const Source& source, Recovery& recovery)
      : tokens_(source, Language::rec), recovery_(recovery), file_{source} {}

  RecFile run() && {
    attempt([&] { parse_header(); });
    while (!tokens_.at(Kind::end) && current_ != Section::end) attempt([&] { parse_item_or_heading(); });
    if (current_ != Section::end) {
      if (!is_skipping_section_) recovery_.add(tokens_.unexpected("`END-SPEC`").diagnostic());
    } else if (!tokens_.at(Kind::end)) {
      recovery_.add(tokens_.unexpected("nothing after `END-SPEC`").diagnostic());
      const std::uint32_t start = tokens_.peek().offset;
      recovery_.skip({file_.source, start, whole(file_.source).length - start});
    }
    return std::move(file_);
  }

 private:
  [[nodiscard]] std::optional<Section> at_section() const {
    const auto* found = std::ranges::find(section_names, tokens_.text(tokens_.peek()));
    if (found == section_names.end()) return std::nullopt;
    return static_cast<Section>(found - section_names.begin());
  }

  [[nodiscard]] bool at_name_on_line() const {
    return tokens_.at(Kind::name) && !tokens_.peek().starts_line && !at_section();
  }

  Span name(std::string_view wanted) {
    if (at_section()) throw tokens_.unexpected(wanted, tokens_.peek().starts_line);
    return tokens_.span(tokens_.expect(Kind::name, wanted));
  }

  template <typename Parse>
  void attempt(const Parse& parse) {
    const Token first = tokens_.peek();
    try {
      parse();
    } catch (const Error& mistake) {
      recover(first, mistake.diagnostic(), parse);
    }
  }

  void recover(const Token& first, Diagnostic mistake, const std::function<void()>& parse) {
    const std::string& text = file_.source->text;
    const std::size_t margin = bytes_before_on_line(text, first.offset);
    const std::uint32_t reached = tokens_.peek().offset;
    if (!current_) recovery_.skip_file();  // The skipped text may name imports.
    is_skipping_section_ |= !current_;
    const auto starts_item = [&](const Token& /*previous*/) {
      const Token& next = tokens_.peek();
      if (at_section()) return true;
      if (is_skipping_section_ || !next.starts_line) return false;
      if (current_ < Section::rules) return next.kind == Kind::name;
      if (current_ == Section::rules && tokens_.at_left_side(Kind::arrow)) return true;
      return next.offset >= reached && next.kind == Kind::name && !tokens_.at("if") && !tokens_.at("and-if") &&
             bytes_before_on_line(text, next.offset) <= margin;
    };
    const Span skipped = tokens_.recover(first, std::move(mistake), parse, starts_item, recovery_);
    recovery_.skip(skipped, current_ < Section::rules || is_skipping_section_);
    is_skipping_section_ |= recovery_.is_full();
  }

  void parse_header() {
    const std::uint32_t start = tokens_.peek().offset;
    if (!tokens_.accept("REC-SPEC")) throw tokens_.unexpected("`REC-SPEC`");
    file_.name = name("the name of the specification");
    file_.header = tokens_.span_from(start);
    if (!tokens_.accept(Kind::colon)) return;
    while (tokens_.at(Kind::name) && !at_section()) file_.imports.push_back(name("an import"));
  }

  void parse_item_or_heading() {
    const Span word = tokens_.span(tokens_.peek());
    if (const std::optional<Section> next = at_section()) {
      if (next <= current_) {
        recovery_.add(error(Code::syntax, word, "this section is out of place")
                          .note("the order is SORTS, CONS, OPNS, VARS, RULES, EVAL, END-SPEC, each at most once"));
      }
      tokens_.take();
      current_ = next;
      is_skipping_section_ = false;
      return;
    }
    if (!current_) throw tokens_.unexpected("a section, such as `SORTS`");
    refuse_other_dialects();
    if (!take_misspelt_heading(word)) parse_item(*current_);
  }

  /// In a section whose items never consist of one word, takes a line such as `RULE` for the heading that it resembles.
  bool take_misspelt_heading(const Span& word) {
    if (current_ == Section::sorts || current_ == Section::terms || !tokens_.peek().starts_line ||
        !std::ranges::all_of(word.text(), is_upper)) {
      return false;
    }
    if (const Token after = tokens_.peek_second(); after.kind != Kind::name || !after.starts_line) return false;
    const std::vector<std::string_view> headings(section_names.begin(), section_names.end());
    const auto* meant = std::ranges::find(section_names, closest_name(word.text(), headings));
    if (meant == section_names.end()) return false;
    recovery_.add(error(Code::syntax, word, "there is no section `{}`", word.text()).suggest(word.text(), headings));
    tokens_.take();
    current_ = static_cast<Section>(meant - section_names.begin());
    return true;
  }

  void refuse_other_dialects() {
    if (!tokens_.peek().starts_line || !(tokens_.at("OPS") || tokens_.at("META")) || !tokens_.peek_second().starts_line)
      return;
    is_skipping_section_ = true;
    throw Error(error(Code::unsupported_format, tokens_.span(tokens_.peek()), "`{}` sections are not supported",
                      tokens_.text(tokens_.peek()))
                    .help(tokens_.at("OPS") ? "declare constructors under CONS, and functions under OPNS"
                                            : "put the terms that the script prints under EVAL"));
  }

  void expect_end_of_line() const {
    if (!tokens_.peek().starts_line && !at_section()) throw tokens_.unexpected("the end of the line");
  }

  void parse_item(Section section) {
    switch (section) {
      case Section::sorts: return file_.sorts.push_back(name("a sort"));
      case Section::constructors: return parse_operation(true);
      case Section::operations: return parse_operation(false);
      case Section::variables: return parse_variables();
      case Section::rules: return parse_rule();
      case Section::terms: return parse_subject();
      case Section::end: return;
    }
  }

  void parse_subject() {
    SyntaxTerm term = parse_term(tokens_);
    if (!tokens_.at(Kind::name) && !tokens_.peek().starts_line) throw tokens_.unexpected("a term");
    file_.terms.push_back(std::move(term));
  }

  void parse_operation(bool is_constructor) {
    RecFile::Operation operation{name("a symbol to declare"), {}, {}, is_constructor};
    tokens_.expect(Kind::colon, "`:`");
    while (at_name_on_line()) operation.arguments.push_back(name("a sort"));
    tokens_.expect(Kind::arrow, "a sort or `->`");
    if (tokens_.peek().starts_line) throw tokens_.unexpected("a sort", true);
    operation.result = name("a sort");
    expect_end_of_line();
    file_.operations.push_back(std::move(operation));
  }

  void parse_variables() {
    std::vector<Span> names{name("a variable to declare")};
    while (at_name_on_line()) names.push_back(name("a variable"));
    tokens_.expect(Kind::colon, "a variable or `:`");
    if (tokens_.peek().starts_line) throw tokens_.unexpected("a sort", true);
    const Span sort = name("a sort");
    expect_end_of_line();
    const Span line = tokens_.span_from(names[0].offset);
    for (Span& variable : names) file_.variables.push_back({std::move(variable), sort, line});
  }

  void parse_rule() {
    const std::uint32_t start = tokens_.peek().offset;
    SyntaxRule rule{parse_term(tokens_), {}, {}, {}};
    tokens_.expect(Kind::arrow, "`->`");
    if (at_section()) throw tokens_.unexpected("a term", true);
    rule.right = parse_term(tokens_);
    // An `if` at the start of a line may instead begin the next rule, as in `if(true, X, Y) -> X`.
    if (tokens_.at("if") && (!tokens_.peek().starts_line || tokens_.peek_second().kind == Kind::name)) {
      tokens_.take();
      do {
        rule.conditions.push_back(parse_condition(tokens_));
      } while (tokens_.accept("and-if"));
    }
    rule.span = tokens_.span_from(start);
    expect_end_of_line();
    file_.rules.push_back(std::move(rule));
  }

  Tokens tokens_;
  Recovery& recovery_;
  RecFile file_;
  std::optional<Section> current_;
  bool is_skipping_section_ = false;
};

}  // namespace

RecFile parse_rec(const Source& source, Recovery& recovery) { return RecParser(source, recovery).run(); }

}  // namespace pleach::internal::trs
