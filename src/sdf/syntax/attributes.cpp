// The attributes of a production, and the layout constraints among them.
#include <algorithm>
#include <array>

#include "sdf/syntax/phrases.hpp"

namespace pleach::internal::sdf::syntax {
namespace {

class ConstraintReader {
 public:
  explicit ConstraintReader(Cursor& in) : in_(in) {}

  Constraint read() { return require(binary(0), false); }

 private:
  using Kind = Constraint::Kind;

  struct Operator {
    std::string_view text;
    Kind kind;
    int precedence;
    bool is_mirrored;  // `a > b` is stored as `b < a`.
  };

  static constexpr int comparison = 2;
  static constexpr std::array<Operator, 11> operators = {{
      {"||", Kind::either, 0, false},
      {"&&", Kind::both, 1, false},
      {"==", Kind::equal, comparison, false},
      {"<=", Kind::at_most, comparison, false},
      {">=", Kind::at_most, comparison, true},
      {"<", Kind::less, comparison, false},
      {">", Kind::less, comparison, true},
      {"+", Kind::add, 3, false},
      {"-", Kind::subtract, 3, false},
      {"*", Kind::multiply, 4, false},
      {"/", Kind::divide, 4, false},
  }};

  static constexpr std::array<std::pair<std::string_view, Kind>, 8> declarations = {{
      {"align", Kind::align},
      {"align-list", Kind::align_list},
      {"indent", Kind::indent},
      {"newline-indent", Kind::newline_indent},
      {"newline-indent-by", Kind::newline_indent},
      {"offside", Kind::offside},
      {"single-line", Kind::single_line},
      {"newline", Kind::newline},
  }};

  static Constraint require(Constraint part, bool is_number) {
    if ((part.kind < Kind::equal) == is_number) return part;
    throw Error(error(Code::syntax, part.span, "expected {} here", is_number ? "a number" : "a condition"));
  }

  Constraint binary(int precedence) {
    Cursor::Nesting nesting(in_);
    const std::size_t begin = in_.start();
    Constraint left = operand();
    while (true) {
      const auto* next = std::ranges::find_if(operators, [&](const Operator& each) { return in_.sees(each.text); });
      if (next == operators.end() || next->precedence < precedence) return left;
      in_.take(next->text);
      nesting.deepen();
      const bool takes_numbers = next->precedence >= comparison;
      Constraint both{next->kind};
      both.parts.push_back(require(std::move(left), takes_numbers));
      both.parts.push_back(require(binary(next->precedence + 1), takes_numbers));
      if (next->is_mirrored) std::swap(both.parts[0], both.parts[1]);
      both.span = in_.span_from(begin);
      left = std::move(both);
    }
  }

  Constraint operand() {
    const std::size_t begin = in_.start();
    Constraint result{Kind::negation};
    if (in_.take("!")) {
      result.parts.push_back(require(binary(comparison), false));
    } else if (in_.take("(")) {
      result = binary(0);
      in_.expect(")");
    } else if (!read_declaration(result)) {
      result = position_or_number();
    }
    result.span = in_.span_from(begin);
    return result;
  }

  bool read_declaration(Constraint& result) {
    const std::string_view word = in_.word();
    result.only_prints = word.starts_with("pp-");
    const auto* found = std::ranges::find(declarations, word.substr(result.only_prints ? 3 : 0),
                                          &std::pair<std::string_view, Kind>::first);
    if (found == declarations.end() || in_.rest().substr(word.size()).starts_with('.')) return false;
    in_.advance(word.size());
    result.kind = found->second;
    result.value = result.kind == Kind::newline_indent ? 2 : 0;
    if (in_.take("(")) {
      result.value = static_cast<std::int64_t>(in_.number());
      in_.expect(")");
    }
    const bool compares =
        result.kind == Kind::align || result.kind == Kind::indent || result.kind == Kind::newline_indent;
    const std::size_t least = compares ? 2 : result.kind == Kind::single_line ? 0 : 1;
    while (result.parts.size() < least || in_.take(",") || in_.peek() == '"' || is_digit(in_.peek()) ||
           is_letter(in_.peek())) {
      result.parts.push_back(child());
    }
    return true;
  }

  Constraint child() {
    const std::size_t begin = in_.start();
    Constraint result{is_digit(in_.peek()) ? Kind::child
                      : in_.peek() == '"'  ? Kind::literal_child
                                           : Kind::labelled_child};
    if (result.kind == Kind::child) {
      result.value = static_cast<std::int64_t>(in_.number());
    } else {
      result.name =
          result.kind == Kind::literal_child ? in_.quoted() : in_.expect_word("a label, a literal or an index");
    }
    result.span = in_.span_from(begin);
    return result;
  }

  Constraint position_or_number() {
    Constraint subject = child();
    if (subject.kind == Kind::child && !in_.sees(".")) return {.kind = Kind::number, .value = subject.value};
    in_.expect(".");
    constexpr std::array<std::string_view, 4> tokens = {"first", "last", "left", "right"};
    const auto* token = std::ranges::find(tokens, in_.word());
    if (token == tokens.end()) in_.fail("`first`, `last`, `left` or `right`");
    in_.take(*token);
    in_.expect(".");
    Constraint result{.kind = in_.take("line") ? Kind::line : Kind::column,
                      .token = static_cast<Constraint::Token>(token - tokens.begin())};
    if (result.kind == Kind::column && !in_.take("col")) in_.fail("`line` or `col`");
    result.parts.push_back(std::move(subject));
    return result;
  }

  Cursor& in_;
};

/// Skips the arguments of an attribute that means nothing to pleach, such as `deprecated("why")`.
void skip_arguments(Cursor& in) {
  const Cursor::Nesting nesting(in);
  if (!in.take("(")) return;
  while (!in.take(")")) {
    if (in.at_end()) in.fail("`)`");
    if (in.peek() == '(') {
      skip_arguments(in);
    } else if (in.peek() == '"') {
      static_cast<void>(in.quoted());
    } else {
      in.advance(1);
    }
  }
}

void read_quoted_constructor(Cursor& in, Attributes& attributes) {
  const std::size_t begin = in.start();
  attributes.constructor = in.quoted();
  attributes.constructor_span = in.span_from(begin + 1);
  --attributes.constructor_span.length;
}

void read_attribute(Cursor& in, Attributes& attributes) {
  if (in.peek() == '"') return read_quoted_constructor(in, attributes);
  if (const Associativity associativity = read_associativity(in); associativity != Associativity::none) {
    attributes.associativity = associativity;
    return;
  }
  const std::string_view name = in.expect_word("an attribute, such as `left`");
  if (name == "layout" || name == "cons") {
    in.expect("(");
    if (name == "cons") read_quoted_constructor(in, attributes);
    if (name == "layout") attributes.constraints.push_back(ConstraintReader(in).read());
    return in.expect(")");
  }
  if (name == "prefer") attributes.preference = Preference::prefer;
  if (name == "avoid") attributes.preference = Preference::avoid;
  attributes.is_reject |= name == "reject";
  attributes.is_bracket |= name == "bracket";
  attributes.is_longest_match |= name == "longest-match";
  attributes.is_caseless |= name == "case-insensitive";
  attributes.ignores_layout |= name == "ignore-layout";
  attributes.is_for_editors |=
      name == "recover" || name == "completion" || name == "placeholder-insertion" || name == "literal-completion";
  skip_arguments(in);
}

}  // namespace

Associativity read_associativity(Cursor& in) {
  if (in.take_word("left") || in.take_word("assoc")) return Associativity::left;
  if (in.take_word("right")) return Associativity::right;
  if (in.take_word("non-assoc")) return Associativity::non_assoc;
  return in.take_word("non-nested") ? Associativity::non_nested : Associativity::none;
}

void read_attributes(Cursor& in, Attributes& attributes) {
  if (in.peek() != '{' || starts_symbol(in)) return;
  in.expect("{");
  if (in.take("}")) return;
  do {
    read_attribute(in, attributes);
  } while (in.take(","));
  if (!in.take("}")) in.fail("`,` or `}`");
}

}  // namespace pleach::internal::sdf::syntax
