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
  RecParser(const Source& source, Diagnostics& diagnostics)
      : tokens_(source, Language::rec), diagnostics_(diagnostics), file_{source} {}

  RecFile run() && {
    try {
      parse_header();
      parse_sections();
    } catch (const Error& mistake) {
      diagnostics_.report(mistake.diagnostic());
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

  void parse_header() {
    if (!tokens_.accept("REC-SPEC")) throw tokens_.unexpected("`REC-SPEC`");
    name("the name of the specification");
    if (!tokens_.accept(Kind::colon)) return;
    while (tokens_.at(Kind::name) && !at_section()) file_.imports.push_back(name("an import"));
  }

  void parse_sections() {
    std::optional<Section> current;
    while (current != Section::end) {
      if (const std::optional<Section> next = at_section()) {
        if (next <= current) {
          throw Error(error(Code::syntax, tokens_.span(tokens_.peek()), "this section is out of place")
                          .note("the order is SORTS, CONS, OPNS, VARS, RULES, EVAL, END-SPEC, each at most once"));
        }
        tokens_.take();
        current = next;
      } else if (!current || tokens_.at(Kind::end)) {
        throw tokens_.unexpected(current ? "`END-SPEC`" : "a section, such as `SORTS`");
      } else {
        refuse_other_dialects();
        parse_item_or_skip(*current);
      }
    }
    if (!tokens_.at(Kind::end)) throw tokens_.unexpected("nothing after `END-SPEC`");
  }

  void refuse_other_dialects() const {
    if (!tokens_.peek().starts_line || !(tokens_.at("OPS") || tokens_.at("META")) || !tokens_.peek_second().starts_line)
      return;
    throw Error(error(Code::unsupported_format, tokens_.span(tokens_.peek()), "`{}` sections are not supported",
                      tokens_.text(tokens_.peek()))
                    .help(tokens_.at("OPS") ? "declare constructors under CONS, and functions under OPNS"
                                            : "put the terms that the script prints under EVAL"));
  }

  void parse_item_or_skip(Section section) {
    const std::uint32_t start = tokens_.peek().offset;
    try {
      parse_item(section);
      if (!tokens_.peek().starts_line && !at_section() && section != Section::sorts && section != Section::terms) {
        throw tokens_.unexpected("the end of the line");
      }
    } catch (const Error& mistake) {
      diagnostics_.report(mistake.diagnostic());
      while (tokens_.peek().offset == start || !tokens_.peek().starts_line) tokens_.take();
    }
  }

  void parse_item(Section section) {
    switch (section) {
      case Section::sorts: return file_.sorts.push_back(name("a sort"));
      case Section::constructors: return parse_operation(true);
      case Section::operations: return parse_operation(false);
      case Section::variables: return parse_variables();
      case Section::rules: return parse_rule();
      case Section::terms: return file_.terms.push_back(parse_term(tokens_));
      case Section::end: return;
    }
  }

  void parse_operation(bool is_constructor) {
    RecFile::Operation operation{name("a symbol to declare"), {}, {}, is_constructor};
    tokens_.expect(Kind::colon, "`:`");
    while (at_name_on_line()) operation.arguments.push_back(name("a sort"));
    tokens_.expect(Kind::arrow, "a sort or `->`");
    if (tokens_.peek().starts_line) throw tokens_.unexpected("a sort", true);
    operation.result = name("a sort");
    file_.operations.push_back(std::move(operation));
  }

  void parse_variables() {
    std::vector<Span> names{name("a variable to declare")};
    while (at_name_on_line()) names.push_back(name("a variable"));
    tokens_.expect(Kind::colon, "a variable or `:`");
    if (tokens_.peek().starts_line) throw tokens_.unexpected("a sort", true);
    const Span sort = name("a sort");
    for (Span& variable : names) file_.variables.push_back({std::move(variable), sort});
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
    file_.rules.push_back(std::move(rule));
  }

  Tokens tokens_;
  Diagnostics& diagnostics_;
  RecFile file_;
};

}  // namespace

RecFile parse_rec(const Source& source, Diagnostics& diagnostics) { return RecParser(source, diagnostics).run(); }

}  // namespace pleach::internal::trs
