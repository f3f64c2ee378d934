#include "formats/term_format.hpp"

#include "formats/aterm.hpp"
#include "formats/json.hpp"
#include "formats/picture/drawing.hpp"
#include "formats/sexpr.hpp"
#include "support/diagnostic.hpp"
#include "term/values.hpp"

namespace pleach::internal {

namespace {

[[noreturn]] void refuse_source() {
  throw Error(error(Code::usage, {}, "the format `source` needs a Stratego program with a grammar")
                  .help("`pleach run` and `pleach compile` take --grammar"));
}

void write_text(Word term, const SymbolTable& symbols, Output& output) {
  constexpr std::size_t term_width = 60;
  const std::optional<std::string_view> text = as_string(term);
  if (!text) {
    throw Error(error(Code::unprintable, {}, "the format `text` needs a string, not {}",
                      shortened_aterm(term, symbols, term_width)));
  }
  output.put(*text);
}

}  // namespace

Format format_of(std::string_view path) {
  for (const std::string_view extension : {".sexp", ".sexpr", ".scm", ".ss", ".rkt", ".rktd"}) {
    if (has_extension(path, extension)) return Format::sexpr;
  }
  if (has_extension(path, ".dot") || has_extension(path, ".gv")) return Format::dot;
  if (has_extension(path, ".svg")) return Format::svg;
  return has_extension(path, ".json") ? Format::json : Format::aterm;
}

Term read_term(Format format, const Source& source, Heap& heap, SymbolTable& symbols, WithOrigins origins) {
  switch (format) {
    case Format::aterm:
    case Format::pretty: return read_aterm(source, heap, symbols, origins == WithOrigins::yes);
    case Format::json: return read_json(source, heap, symbols);
    case Format::sexpr: return read_sexpr(source, heap, symbols, origins != WithOrigins::no);
    case Format::text: return {heap, make_string(heap, source->text)};
    case Format::source: refuse_source();
    case Format::dot:
    case Format::svg: break;
  }
  throw Error(error(Code::unsupported_format, {}, "cannot read `{}` as {}: a drawing is only written", source->path,
                    format_names[static_cast<std::size_t>(format)])
                  .help("--from takes aterm, json or sexpr"));
}

void write_term(Format format, Word term, const SymbolTable& symbols, Output& output) {
  switch (format) {
    case Format::aterm: write_aterm(term, symbols, output); break;
    case Format::json: write_json(term, symbols, output); break;
    case Format::pretty: write_pretty(term, symbols, output); break;
    case Format::sexpr: write_sexpr(term, symbols, output); break;
    case Format::dot: write_dot(term, symbols, output); break;
    case Format::svg: write_svg(term, symbols, output); break;
    case Format::text: return write_text(term, symbols, output);
    case Format::source: refuse_source();
  }
  output.put('\n');
}

}  // namespace pleach::internal
