#include "stratego/resolve/resolve.hpp"

#include <algorithm>

#include "stratego/dynamic/lift.hpp"
#include "stratego/dynamic/nodes.hpp"
#include "stratego/resolve/resolver.hpp"

namespace pleach::internal::stratego {
namespace resolve {
namespace {

/// Gives `external f(|x)` the body `prim("call_external", index, [<id>, x])`, if the embedding program supplies `f`.
void define_external(Node& definition, const std::vector<std::string>& supplied) {
  const auto name = std::ranges::find(supplied, definition.text);
  if ((definition.number & syntax::is_external) == 0 || name == supplied.end() || !definition[0].children.empty())
    return;
  const dynamic::Maker make{definition.span};
  dynamic::Nodes given{make.of(Kind::wrapped, {make.of(Kind::id)})};
  for (Node& parameter : definition.children[1].children) {
    given.push_back(parameter = make.variable(formatted("t%{}", given.size())));
  }
  const auto index = static_cast<std::size_t>(name - supplied.begin());
  definition.children[2] = make.primitive("call_external", {make.integer(index), make.list(std::move(given))});
  definition.number = syntax::is_internal;
}

}  // namespace
}  // namespace resolve

core::Unit resolve_program(Modules modules, ResolveOptions options, ProgramFiles& files, Diagnostics& diagnostics) {
  options.keeps_origins |= std::ranges::any_of(modules.library, [](const LibraryModule& each) {
    return each.is_imported && each.module.name == "pleach/origins";
  });
  for (syntax::Module& module : modules.own) {
    for (syntax::Node& definition : module.definitions) resolve::define_external(definition, options.externals);
  }
  resolve::Globals globals(modules, diagnostics);
  const std::vector<syntax::Node> generated = lift_dynamic_rules(
      modules.own, [&](std::string_view name) { return globals.is_term_name(name, 0, false); }, diagnostics);
  globals.add_definitions(generated);
  return resolve::Resolver(globals, options, files, diagnostics).run();
}

}  // namespace pleach::internal::stratego
