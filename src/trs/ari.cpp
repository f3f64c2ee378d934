#include "trs/ari.hpp"

#include <charconv>

#include "trs/resolver.hpp"

namespace pleach::internal::trs {
namespace {

class AriLoader {
 public:
  AriLoader(const Source& source, Diagnostics& diagnostics)
      : source_(source), diagnostics_(diagnostics), spec_{Language::ari, {source}} {}

  Spec run(Purpose purpose) && {
    Tokens tokens(source_, Language::ari);
    while (format_.empty() || !tokens.at(Token::Kind::end)) {
      if (!tokens.at(Token::Kind::open)) throw tokens.unexpected(format_.empty() ? "`(format TRS)`" : "`(`");
      const std::uint32_t start = tokens.peek().offset;
      const SyntaxTerm form = parse_s_expression(tokens);
      read_form(form, tokens.span_from(start));
    }
    Resolver resolver(spec_, source_, spec_.system.symbols, diagnostics_);
    resolver.set_purpose(purpose);
    const auto is_defined = [&](std::string_view symbol) { return has_rules_.contains(symbol); };
    for (const SyntaxRule& rule : rules_) {
      spec_.system.rules.push_back(resolver.rule(rule));
      for (const SyntaxCondition& condition : rule.conditions) {
        warn_of_defined_symbols(condition.right, source_, is_defined, diagnostics_);
      }
    }
    diagnostics_.stop_on_errors();
    return std::move(spec_);
  }

 private:
  [[nodiscard]] std::string_view name(const SyntaxNode& node) const { return name_of(node, *source_); }

  void read_form(const SyntaxTerm& form, const Span& span) {
    const std::string_view keyword = name(form[0]);
    if (keyword == "meta-info") return;
    if (format_.empty()) return read_format(form, span);
    if (keyword == "fun") return read_declaration(form, span);
    if (keyword == "rule") return read_rule(form, span);
    diagnostics_.report(
        error(Code::syntax, span_of(form[0], source_), "expected `fun` or `rule`, found `{}`", keyword));
  }

  void read_format(const SyntaxTerm& form, const Span& span) {
    if (name(form[0]) != "format" || form.size() == 1) {
      throw Error(error(Code::syntax, span, "expected `(format TRS)` or `(format CTRS oriented)` first"));
    }
    std::string format(name(form[1]));
    for (const SyntaxNode& word : SyntaxView(form).subspan(2)) format += formatted(" {}", name(word));
    if (format != "TRS" && format != "CTRS oriented") {
      throw Error(error(Code::unsupported_format, span, "the format `{}` is not supported", format)
                      .note("pleach reads `TRS` and `CTRS oriented`"));
    }
    format_ = format;
  }

  void read_declaration(const SyntaxTerm& form, const Span& span) {
    const std::string_view digits = form.size() == 3 && form[0].arity == 2 ? name(form[2]) : "";
    std::uint16_t arity = 0;
    const auto [end, failure] = std::from_chars(digits.data(), digits.data() + digits.size(), arity);
    if (failure != std::errc() || end != digits.data() + digits.size()) {
      return diagnostics_.report(error(Code::syntax, span, "expected `(fun NAME ARITY)`, with an arity below 65536"));
    }
    const std::string_view symbol = name(form[1]);
    const Declaration declaration{
        spec_.system.symbols.intern(symbol, arity), std::vector<Sort>(arity), {}, span_of(form[1], source_)};
    const Declaration& first = spec_.declarations.try_emplace(symbol, declaration).first->second;
    if (first.symbol != declaration.symbol) {
      diagnostics_.report(
          error(Code::redeclared, declaration.span, "`{}` is declared again, with another arity", symbol)
              .note(formatted("it is first declared at {}", place_of(first.span))));
    }
  }

  void read_rule(const SyntaxTerm& form, const Span& span) {
    if (form[0].arity < 2) return diagnostics_.report(error(Code::syntax, span, "expected `(rule LEFT RIGHT)`"));
    SyntaxView rest = SyntaxView(form).subspan(1);
    SyntaxRule rule{take_subterm(rest), take_subterm(rest), {}, span};
    while (!rest.empty()) {
      const Span place = span_of(rest[0], source_);
      if (place.text().starts_with(':')) {
        return diagnostics_.report(
            error(Code::unsupported_format, place, "rules with `{}` are not supported", place.text()));
      }
      if (place.text() != "=" || rest[0].arity != 2) {
        return diagnostics_.report(
            error(Code::syntax, place, "expected a condition `(= LEFT RIGHT)`, or the end of the rule"));
      }
      if (format_ == "TRS") {
        return diagnostics_.report(error(Code::syntax, place, "a condition needs `(format CTRS oriented)`"));
      }
      rest = rest.subspan(1);
      rule.conditions.push_back({ir::Condition::Kind::match, take_subterm(rest), take_subterm(rest)});
    }
    has_rules_[name(rule.left[0])] = true;
    rules_.push_back(std::move(rule));
  }

  const Source& source_;
  Diagnostics& diagnostics_;
  Spec spec_;
  std::string format_;  // Empty until the `(format ...)` form has been read.
  std::vector<SyntaxRule> rules_;
  NameMap<bool> has_rules_;
};

}  // namespace

Spec load_ari(const Source& source, Purpose purpose, Diagnostics& diagnostics) {
  return AriLoader(source, diagnostics).run(purpose);
}

}  // namespace pleach::internal::trs
