#include "stratego/fragment.hpp"

#include "stratego/modules.hpp"

namespace pleach::internal::stratego {
namespace {

std::optional<syntax::Module> parse_fragment(const Fragment& fragment, Diagnostics& diagnostics) {
  syntax::Module module;
  if (!fragment.try_parsing(diagnostics, [&](Diagnostics& own) { module = parse_file(fragment.source(), own); })) {
    return std::nullopt;
  }
  syntax::for_each_span(module, [&](Span& span) { span = fragment.original_span(span); });
  return module;
}

}  // namespace

std::optional<syntax::Module> parse_entries(const Span& place, std::string_view text, const std::string& path,
                                            Diagnostics& diagnostics) {
  return parse_fragment({place, text, path, "module fragment\nstrategies\n"}, diagnostics);
}

std::optional<syntax::Node> parse_strategy(const Span& place, std::string_view text, const std::string& path,
                                           Diagnostics& diagnostics, std::string_view before) {
  std::optional<syntax::Module> module =
      parse_fragment({place, text, path, formatted("module fragment\nstrategies\nfragment = {}", before)}, diagnostics);
  if (!module) return std::nullopt;
  if (module->definitions.size() == 1) return std::move(module->definitions[0].children[2]);
  diagnostics.report(
      error(Code::syntax, module->definitions[1].span, "expected one strategy, but a definition starts here"));
  return std::nullopt;
}

syntax::Node definition_of(std::string name, syntax::Node body) {
  syntax::Node result{syntax::Kind::definition, body.span, std::move(name)};
  result.children.assign(2, {syntax::Kind::group, body.span});
  result.children.push_back(std::move(body));
  return result;
}

}  // namespace pleach::internal::stratego
