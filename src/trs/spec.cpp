#include "trs/spec.hpp"

#include <filesystem>

#include "trs/ari.hpp"
#include "trs/rec.hpp"
#include "trs/resolver.hpp"
#include "trs/tram.hpp"

namespace pleach::trs {

Spec load_spec(const std::string& path, Diagnostics& diagnostics, const SourceReader& read) {
  const std::string extension = lower_case(std::filesystem::path(path).extension().string());
  if (extension == ".rec") return load_rec(read(path), read, diagnostics);
  if (extension == ".trm") return load_tram({read(path)}, Severity::error, diagnostics);
  if (extension == ".ari") return load_ari(read(path), diagnostics);
  throw Error(error(Code::unsupported_format, {}, "cannot tell the language of `{}`", path)
                  .help("name it .rec for REC, .trm for Tram, or .ari for ARI"));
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

}  // namespace pleach::trs
