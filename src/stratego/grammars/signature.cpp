#include "stratego/grammars/signature.hpp"

#include <set>

#include "sdf/grammar/formats.hpp"
#include "stratego/dynamic/nodes.hpp"

namespace pleach::internal::stratego::grammars {
namespace {

using dynamic::Maker;
using sdf::Form;
using sdf::Level;

/// The type of the term of `symbol`, or nothing if it has none.
std::optional<syntax::Node> type_of(const sdf::syntax::Symbol& symbol, Level level) {
  const Maker make{symbol.span};
  level = symbol.level.value_or(level);
  std::vector<syntax::Node> parts;
  for (const sdf::syntax::Symbol& part : symbol.parts) {
    if (std::optional<syntax::Node> type = type_of(part, level)) parts.push_back(std::move(*type));
  }
  const bool is_layout = (symbol.parts.empty() ? symbol : symbol.parts[0]).text == "LAYOUT";
  if (symbol.form == Form::literal || symbol.form == Form::caseless_literal || is_layout) return std::nullopt;
  if (symbol.form == Form::sort) return make.sort(symbol.text);
  if (symbol.form == Form::characters) return make.sort("int");
  const bool is_list = symbol.form == Form::star || symbol.form == Form::plus;
  if (level == Level::lexical || (level == Level::kernel && is_list && symbol.parts[0].form == Form::characters))
    return make.sort("string");
  if (symbol.form == Form::alternative) return make.of(syntax::Kind::dynamic_type);
  if (symbol.form == Form::sequence)
    return parts.size() == 1 ? std::move(parts[0]) : make.of(syntax::Kind::tuple_type, std::move(parts));
  if (parts.empty()) parts.push_back(make.of(syntax::Kind::dynamic_type));
  return make.sort(is_list ? "List" : "Option", std::move(parts));
}

}  // namespace

syntax::Module signature_of(const sdf::syntax::Module& grammar) {
  syntax::Module module{.source = grammar.source, .name = formatted("signatures/{}-sig", grammar.name)};
  std::set<std::string_view> lexical_sorts;
  for (const sdf::syntax::Production& production : grammar.productions) {
    const sdf::syntax::Symbol& result = production.result;
    const Maker make{production.span};
    if (result.form != Form::sort || result.text == "LAYOUT" || production.attributes.is_reject ||
        production.attributes.is_for_editors)
      continue;
    module.sorts.push_back(Maker{result.span}.sort(result.text));
    if (result.level.value_or(production.level) == Level::lexical) {
      if (lexical_sorts.insert(result.text).second)
        module.injections.push_back({{}, make.span, {make.sort("string")}, make.sort(result.text)});
      continue;
    }
    const sdf::RightSide side = sdf::right_side_of(production, grammar);
    syntax::Constructor declared{
        side.is_text ? "" : production.attributes.constructor, make.span, {}, make.sort(result.text)};
    for (const sdf::syntax::Symbol& symbol : side.symbols) {
      if (std::optional<syntax::Node> type = type_of(symbol, production.level))
        declared.argument_types.push_back(std::move(*type));
    }
    (declared.name.empty() ? module.injections : module.constructors).push_back(std::move(declared));
  }
  return module;
}

}  // namespace pleach::internal::stratego::grammars
