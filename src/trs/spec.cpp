#include "trs/spec.hpp"

#include "trs/ari.hpp"
#include "trs/rec.hpp"
#include "trs/resolver.hpp"
#include "trs/tram.hpp"

namespace pleach::internal::trs {

std::optional<Language> language_of(std::string_view path) {
  if (has_extension(path, ".rec")) return Language::rec;
  if (has_extension(path, ".ari")) return Language::ari;
  if (has_extension(path, ".trm")) return Language::tram;
  return std::nullopt;
}

Spec load_spec(const std::string& path, Diagnostics& diagnostics, const SourceReader& read, Purpose purpose) {
  const auto read_nonempty = [&](std::string_view what) {
    Source source = read(path);
    refuse_if_empty(source, what);
    return source;
  };
  const std::optional<Language> language = language_of(path);
  if (language == Language::rec) return load_rec(read_nonempty("`REC-SPEC`"), read, diagnostics);
  if (language == Language::ari) return load_ari(read_nonempty("`(format TRS)`"), purpose, diagnostics);
  if (language == Language::tram) return load_tram({read_nonempty("a rule")}, Severity::error, diagnostics);
  throw Error(error(Code::unsupported_format, {}, "cannot tell the language of `{}`", path)
                  .help("name it .rec for REC, .trm for Tram, .ari for ARI, or .str or .str2 for Stratego"));
}

void read_terms(const Spec& spec, const Source& source, TermList& list, Diagnostics& diagnostics) {
  if (spec.language == Language::tram) return read_tram_terms(source, nullptr, list, diagnostics);
  Tokens tokens(source, spec.language);
  Resolver resolver(spec, source, list.symbols, diagnostics);
  do {
    const bool is_s_expression = spec.language == Language::ari && tokens.at(Token::Kind::open);
    list.terms.push_back(resolver.subject(is_s_expression ? parse_s_expression(tokens) : parse_term(tokens)));
  } while (!tokens.at(Token::Kind::end));
  diagnostics.stop_on_errors();
}

}  // namespace pleach::internal::trs
