#include "stratego/library_outline.hpp"

#include <cstring>

#include "stratego/syntax/parser.hpp"
#include "support/diagnostic.hpp"

namespace pleach::internal::stratego {
namespace {

/// Parses `part` of a file as if it followed `header`. The spans in the result point into the whole file.
syntax::Module parse_part(const Span& part, std::string_view header) {
  Diagnostics diagnostics([](const Diagnostic& each) { throw Error(each); });
  syntax::Module module =
      syntax::parse_module(make_source(part.file->path, std::string(header).append(part.text())), diagnostics);

  const std::uint32_t shift = part.offset - static_cast<std::uint32_t>(header.size());
  syntax::for_each_span(module, [&](Span& span) {
    if (span.file) span = {part.file, span.offset + shift, span.length};
  });
  return module;
}

void add_declarations(const Span& section, syntax::Module& module) {
  syntax::Module parsed = parse_part(section, "specification\n");
  std::ranges::move(parsed.imports, std::back_inserter(module.imports));
  std::ranges::move(parsed.constructors, std::back_inserter(module.constructors));
  std::ranges::move(parsed.injections, std::back_inserter(module.injections));
  std::ranges::move(parsed.sorts, std::back_inserter(module.sorts));
}

std::string_view word_at(const char* text) { return {text, std::strcspn(text, " (:=\n")}; }

void add_stub(const Span& definition, syntax::Module& module) {
  syntax::Node& stub = module.definitions.emplace_back();
  stub.kind = syntax::Kind::definition;
  stub.span = definition;
  std::string_view word = word_at(definition.text().data());
  for (; word == "internal" || word == "overridable"; word = word_at(word.data() + word.size() + 1)) {
    if (word == "internal") stub.number = syntax::is_internal;
  }
  stub.text = word;
}

bool starts_word(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }

bool is_declaration(const char* line) {
  return std::string_view(line, std::strcspn(line, "\n")).find(":: ") != std::string_view::npos;
}

}  // namespace

syntax::Module outline_of(const LibraryFile& file) {
  syntax::Module module{make_source(formatted("library/{}", file.path), file.text),
                        std::string(file.path.substr(0, file.path.rfind('.')))};
  const char* const text = module.source->text.c_str();

  // The part that is being read starts at `start`, and `add` is called on it once its end is known.
  const char* start = text;
  void (*add)(const Span&, syntax::Module&) = nullptr;
  const auto start_part = [&](const char* next, decltype(add) add_next) {
    const Span part{module.source, static_cast<std::uint32_t>(start - text), static_cast<std::uint32_t>(next - start)};
    if (add != nullptr) add(part, module);
    start = next;
    add = add_next;
  };

  bool has_definitions = false;  // Whether the current section does.
  for (const char* line = text; (line = std::strchr(line, '\n')) != nullptr;) {
    ++line;
    if (starts_word(line[0])) {
      const std::string_view section = word_at(line);
      has_definitions = section == "strategies" || section == "rules";
      start_part(line, has_definitions || section == "module" ? nullptr : add_declarations);
    } else if (has_definitions && line[0] == ' ' && line[1] == ' ' && starts_word(line[2])) {
      start_part(line + 2, is_declaration(line) ? nullptr : add_stub);
    }
  }
  start_part(text + module.source->text.size(), nullptr);
  return module;
}

syntax::Node parse_stub(const syntax::Node& stub) {
  return std::move(parse_part(stub.span, "specification\nstrategies\n  ").definitions.at(0));
}

std::vector<syntax::Node> parse_declarations(const syntax::Module& outline, std::string_view name) {
  std::vector<syntax::Node> found;
  const std::string& text = outline.source->text;
  const std::string start = formatted("\n  {}", name);
  for (std::size_t at = text.find(start); at != std::string::npos; at = text.find(start, at + 1)) {
    const char* const line = &text[at + 3];
    if (word_at(line) != name || !is_declaration(line)) continue;
    const Span span{outline.source, static_cast<std::uint32_t>(at + 3),
                    static_cast<std::uint32_t>(std::strcspn(line, "\n"))};
    found.push_back(std::move(parse_part(span, "specification\nstrategies\n  ").declarations.at(0)));
  }
  return found;
}

}  // namespace pleach::internal::stratego
