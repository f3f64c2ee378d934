#include "trs/ari.hpp"

#include <charconv>

#include "trs/resolver.hpp"

namespace pleach::internal::trs {
namespace {

constexpr std::string_view conditional_format = "CTRS oriented";

class AriParser {
 public:
  AriParser(const Source& source, Recovery& recovery)
      : source_(source), tokens_(source, Language::ari), recovery_(recovery) {}

  AriFile run() && {
    while (format_.empty() || !tokens_.at(Token::Kind::end)) {
      const Token first = tokens_.peek();
      try {
        read_form();
      } catch (const Error& mistake) {
        if (format_.empty() && mistake.diagnostic().code == Code::unsupported_format) throw;
        const Span skipped = tokens_.recover(
            first, mistake.diagnostic(), [&] { read_form(); },
            [&](const Token& /*previous*/) { return tokens_.peek().starts_line && at_form(); }, recovery_);
        recovery_.skip(skipped, !skipped.text().starts_with("(rule"));
        if (format_.empty()) format_ = conditional_format;
      }
    }
    return std::move(file_);
  }

 private:
  [[nodiscard]] std::string_view name(const SyntaxNode& node) const { return name_of(node, *source_); }

  [[nodiscard]] bool at_form() const {
    if (!tokens_.at(Token::Kind::open)) return false;
    const std::string_view keyword = tokens_.text(tokens_.peek_second());
    return keyword == "fun" || keyword == "rule";
  }

  void read_form() {
    if (!tokens_.at(Token::Kind::open)) throw tokens_.unexpected(format_.empty() ? "`(format TRS)`" : "`(`");
    const std::uint32_t start = tokens_.peek().offset;
    const SyntaxTerm form = parse_s_expression(tokens_);
    const Span span = tokens_.span_from(start);
    const std::string_view keyword = name(form[0]);
    if (keyword == "meta-info") return;
    if (format_.empty()) return read_format(form, span);
    // A form that a stray `)` has cut short would get a second error.
    if (!tokens_.at(Token::Kind::open) && !tokens_.at(Token::Kind::end) && !tokens_.peek().starts_line)
      throw tokens_.unexpected("`(`");
    std::optional<Diagnostic> mistake;
    if (keyword == "fun") {
      mistake = read_declaration(form, span);
    } else if (keyword == "rule") {
      mistake = read_rule(form, span);
    } else {
      mistake = error(Code::syntax, span_of(form[0], source_), "expected `fun` or `rule`, found `{}`", keyword)
                    .suggest(keyword, {"fun", "rule"});
    }
    if (!mistake) return;
    // Brackets that do not pair up make a form take in later ones, or leave a part of it behind.
    const auto has = [&](std::string_view part) { return span.text().find(part) != std::string_view::npos; };
    if (has("\n(fun ") || has("\n(rule ") || (!tokens_.peek().starts_line && !at_form()))
      throw Error(std::move(*mistake));
    recovery_.add(std::move(*mistake));
    recovery_.skip(span, keyword != "rule");
  }

  void read_format(const SyntaxTerm& form, const Span& span) {
    if (name(form[0]) != "format" || form.size() == 1) {
      throw Error(error(Code::syntax, span, "expected `(format TRS)` or `(format CTRS oriented)` first"));
    }
    std::string format(name(form[1]));
    for (const SyntaxNode& word : SyntaxView(form).subspan(2)) format += formatted(" {}", name(word));
    if (format != "TRS" && format != conditional_format) {
      throw Error(error(Code::unsupported_format, span, "the format `{}` is not supported", format)
                      .note("pleach reads `TRS` and `CTRS oriented`"));
    }
    format_ = format;
  }

  // These two return the form's mistake, if it has one.

  std::optional<Diagnostic> read_declaration(const SyntaxTerm& form, const Span& span) {
    const std::string_view digits = form.size() == 3 && form[0].arity == 2 ? name(form[2]) : "";
    std::uint16_t arity = 0;
    const auto [end, failure] = std::from_chars(digits.data(), digits.data() + digits.size(), arity);
    if (failure != std::errc() || end != digits.data() + digits.size())
      return error(Code::syntax, span, "expected `(fun NAME ARITY)`, with an arity below 65536");
    file_.functions.push_back({{form[1].kind, form[1].offset, form[1].length, arity}, span});
    return std::nullopt;
  }

  std::optional<Diagnostic> read_rule(const SyntaxTerm& form, const Span& span) {
    if (form[0].arity < 2) return error(Code::syntax, span, "expected `(rule LEFT RIGHT)`");
    SyntaxView rest = SyntaxView(form).subspan(1);
    SyntaxRule rule{take_subterm(rest), take_subterm(rest), {}, span};
    while (!rest.empty()) {
      const Span place = span_of(rest[0], source_);
      if (place.text().starts_with(':'))
        return error(Code::unsupported_format, place, "rules with `{}` are not supported", place.text());
      if (place.text() != "=" || rest[0].arity != 2)
        return error(Code::syntax, place, "expected a condition `(= LEFT RIGHT)`, or the end of the rule");
      if (format_ == "TRS") return error(Code::syntax, place, "a condition needs `(format CTRS oriented)`");
      rest = rest.subspan(1);
      rule.conditions.push_back({ir::Condition::Kind::match, take_subterm(rest), take_subterm(rest)});
    }
    file_.rules.push_back(std::move(rule));
    return std::nullopt;
  }

  const Source& source_;
  Tokens tokens_;
  Recovery& recovery_;
  std::string format_;  // Empty until the `(format ...)` form has been read.
  AriFile file_;
};

}  // namespace

AriFile parse_ari(const Source& source, Recovery& recovery) { return AriParser(source, recovery).run(); }

Spec load_ari(const Source& source, Purpose purpose, Diagnostics& diagnostics) {
  Recovery recovery;
  const AriFile file = parse_ari(source, recovery);
  recovery.report(diagnostics);
  Spec spec{Language::ari, {source}};
  for (const auto& [node, form] : file.functions) {
    const std::string_view name = name_of(node, *source);
    const Declaration declaration{
        spec.system.symbols.intern(name, node.arity), std::vector<Sort>(node.arity), {}, span_of(node, source)};
    const Declaration& first = spec.declarations.try_emplace(name, declaration).first->second;
    if (first.symbol == declaration.symbol) continue;
    diagnostics.report(error(Code::redeclared, declaration.span, "`{}` is declared again, with another arity", name)
                           .see(first.span, "it is first declared here"));
  }
  NameMap<bool> has_rules;
  for (const SyntaxRule& rule : file.rules) has_rules[name_of(rule.left[0], *source)] = true;
  const auto is_defined = [&](std::string_view symbol) { return has_rules.contains(symbol); };
  Resolver resolver(spec, source, spec.system.symbols, diagnostics);
  resolver.set_purpose(purpose);
  resolver.set_recovery(recovery);
  for (const SyntaxRule& rule : file.rules) {
    spec.system.rules.push_back(resolver.rule(rule));
    for (const SyntaxCondition& condition : rule.conditions)
      warn_of_defined_symbols(condition.right, source, is_defined, diagnostics);
  }
  diagnostics.stop_on_errors();
  return spec;
}

}  // namespace pleach::internal::trs
