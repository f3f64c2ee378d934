#include "trs/tram.hpp"

#include "formats/trs_printer.hpp"
#include "trs/program_term.hpp"
#include "trs/resolver.hpp"

namespace pleach::internal::trs {
namespace {

using Kind = Token::Kind;

/// A file holds rules or terms, never both. It holds rules if its first term is followed by `=`.
struct TramFile {
  std::vector<SyntaxRule> rules;
  std::vector<SyntaxTerm> terms;
};

SyntaxRule parse_rest_of_rule(Tokens& tokens, SyntaxTerm left, Recovery& recovery) {
  const std::uint32_t start = left[0].offset;
  tokens.expect(Kind::equals, "`=`");
  SyntaxRule rule{std::move(left), parse_term(tokens), {}, {}};
  // `if` is not a keyword: programs define a function of that name. `if(` here is the start of the next rule after a
  // missing semicolon.
  if (tokens.at("if") && tokens.peek_second().kind != Kind::open) {
    tokens.take();
    do {
      rule.conditions.push_back(parse_condition(tokens));
    } while (tokens.accept(Kind::comma));
  }
  rule.span = tokens.span_from(start);
  if (tokens.accept(Kind::semicolon)) return rule;
  const std::string_view wanted = rule.conditions.empty() ? "`;`" : "`,` or `;`";
  const bool is_complete = tokens.at(Kind::end) ||
                           (tokens.peek().starts_line && rule.conditions.empty() && tokens.at_left_side(Kind::equals));
  if (!is_complete) throw tokens.unexpected(wanted, tokens.peek().starts_line);
  recovery.add(tokens.unexpected(wanted, true).diagnostic());
  return rule;
}

TramFile parse_tram(const Source& source, bool wants_rules, Recovery& recovery) {
  Tokens tokens(source, Language::tram);
  TramFile file;
  bool holds_rules = wants_rules && !tokens.at(rule_link_name) && !tokens.at(rules_end_name);
  const auto parse_item = [&] {
    SyntaxTerm term = parse_term(tokens);
    holds_rules = holds_rules || (file.terms.empty() && tokens.at(Kind::equals));
    if (holds_rules) return file.rules.push_back(parse_rest_of_rule(tokens, std::move(term), recovery));
    file.terms.push_back(std::move(term));
  };
  if (tokens.at(Kind::end)) throw tokens.unexpected(wants_rules ? "a rule" : "a term");
  while (!tokens.at(Kind::end)) {
    const Token first = tokens.peek();
    try {
      parse_item();
    } catch (const Error& mistake) {
      if (!holds_rules) throw;
      // A condition looks like a rule, but it is indented further.
      const std::size_t margin = bytes_before_on_line(source->text, first.offset);
      const auto starts_rule = [&](const Token& previous) {
        const Token& next = tokens.peek();
        if (previous.kind == Kind::semicolon) return next.starts_line || tokens.at_left_side(Kind::equals);
        return next.starts_line && previous.kind != Kind::comma && tokens.text(previous) != "if" &&
               bytes_before_on_line(source->text, next.offset) <= margin && tokens.at_left_side(Kind::equals);
      };
      recovery.skip(tokens.recover(first, mistake.diagnostic(), parse_item, starts_rule, recovery), false);
    }
  }
  return file;
}

std::vector<SyntaxRule> parse_program(const Source& source, Diagnostics& diagnostics) {
  Recovery recovery;
  std::vector<SyntaxRule> rules = parse_tram_rules(source, recovery);
  recovery.report(diagnostics);
  return rules;
}

}  // namespace

std::vector<SyntaxRule> parse_tram_rules(const Source& source, Recovery& recovery) {
  TramFile file = parse_tram(source, true, recovery);
  if (file.terms.empty()) return std::move(file.rules);
  if (file.terms.size() > 1) {
    throw Error(error(Code::syntax, span_of(file.terms[1][0], source), "expected nothing after the program's term"));
  }
  return rules_of_term(file.terms[0], source);
}

Spec load_tram(const std::vector<Source>& segments, Severity unbound, Diagnostics& diagnostics) {
  Spec spec{Language::tram, segments};
  for (const Source& source : segments) {
    Resolver resolver(spec, source, spec.system.symbols, diagnostics);
    for (const SyntaxRule& rule : parse_program(source, diagnostics))
      spec.system.rules.push_back(resolver.rule(rule, unbound));
  }
  diagnostics.stop_on_errors();
  return spec;
}

void read_tram_terms(const Source& source, const std::vector<FlatTerm>* kept, TermList& list,
                     Diagnostics& diagnostics) {
  const Spec nothing_declared{Language::tram};
  Resolver resolver(nothing_declared, source, list.symbols, diagnostics);
  resolver.set_kept_terms(kept);
  Recovery recovery;
  const TramFile file = parse_tram(source, false, recovery);
  recovery.report(diagnostics);
  for (const SyntaxTerm& term : file.terms) list.terms.push_back(resolver.subject(term));
  if (!file.rules.empty()) {
    ProgramTermBuilder program(list.symbols);
    program.add(file.rules, resolver);
    list.terms.push_back(std::move(program).finish());
  }
  diagnostics.stop_on_errors();
}

FlatTerm tram_program_term(const std::vector<Source>& segments, SymbolTable& symbols, Diagnostics& diagnostics) {
  const Spec nothing_declared{Language::tram};
  ProgramTermBuilder program(symbols);
  for (const Source& source : segments) {
    Resolver resolver(nothing_declared, source, symbols, diagnostics);
    program.add(parse_program(source, diagnostics), resolver);
  }
  return std::move(program).finish();
}

FlatTerm text_term(std::string_view bytes, SymbolTable& symbols) {
  const FlatNode link = symbol_node(symbols.intern(text_link_name, 2));
  FlatTerm term;
  term.reserve(2 * bytes.size() + 1);
  for (const char byte : bytes) {
    term.push_back(link);
    term.push_back({.kind = FlatNode::Kind::integer, .value = static_cast<unsigned char>(byte)});
  }
  term.push_back(symbol_node(symbols.intern(text_end_name, 0)));
  measure(term, symbols);
  return term;
}

}  // namespace pleach::internal::trs
