#include "stratego/types/sorts.hpp"

namespace pleach::internal::stratego::types {
namespace {

bool is_list_constructor(std::string_view name, std::size_t arity) {
  return (name == "Nil" && arity == 0) || (name == "Cons" && arity == 2);
}

/// Programs use these for any term, as in `Pair : Term * Term -> Term` or Spoofax's `Parenthetical : Unknown ->
/// Unknown`.
bool means_any_term(std::string_view sort) {
  return sort == "Term" || sort == "ATerm" || sort == "Any" || sort == "Unknown";
}

bool is_vague(const Node& type) {
  return type.text == "List" ? std::ranges::all_of(type.children, is_vague) : means_any_term(type.text);
}

bool is_from_library(const Node& node) { return node.span.file && node.span.file->path.starts_with("library/"); }

std::string parameters_text(const Scheme& scheme);

std::string arrow_text(const Scheme& scheme) {
  if (scheme.form != Scheme::Form::plain) return scheme.form == Scheme::Form::dynamic ? "?" : "TP";
  return formatted("{} -> {}", text_of(scheme.input), text_of(scheme.result));
}

std::string parameters_text(const Scheme& scheme) {
  if (scheme.strategies.empty() && scheme.terms.empty()) return {};
  std::vector<std::string> strategies;
  std::vector<std::string> terms;
  for (const Scheme& each : scheme.strategies) {
    const std::string own = parameters_text(each);
    strategies.push_back(own + (own.empty() ? "" : " ") + arrow_text(each));
  }
  for (const TypeRef each : scheme.terms) terms.push_back(text_of(each));
  const char* const bar = terms.empty() ? "" : strategies.empty() ? "|" : " | ";
  return formatted("({}{}{})", joined(strategies), bar, joined(terms));
}

}  // namespace

std::string text_of(std::string_view name, const Scheme& scheme) {
  return formatted("{}{} :: {}", name, parameters_text(scheme), arrow_text(scheme));
}

Sorts::Sorts(const Modules& modules, TypeTable& types) : modules_(modules), types_(types) {
  for (const auto step : {&Sorts::note_sorts, &Sorts::add_constructors}) {
    for (const syntax::Module& module : modules.own) (this->*step)(module, true);
    for (const LibraryModule& each : modules.library) {
      if (each.is_imported) (this->*step)(each.module, false);
    }
  }
  const TypeRef element = types.variable("a");
  const TypeRef list = types.list(element);
  constructors_[{"Nil", 0}] = {&declared_.emplace_back(Constructor{"Nil", {}, {}, types.list(types.never), {}, false})};
  constructors_[{"Cons", 2}] = {
      &declared_.emplace_back(Constructor{"Cons", {}, {element, list}, list, {element}, false})};
  // A grammar may have a sort `String` of its own, and a program still mean strings by that name.
  for (const char* name : {"String", "Int", "Char", "Real"}) {
    const auto own = sorts_.find(name);
    if (own != sorts_.end() && own->second.has_own_terms)
      add({{}, {}, {built_in(name)}, types.sort(own->first), {}, false});
  }
  for (const syntax::Module& module : modules.own) {
    for (const syntax::Overlay& overlay : module.overlays)
      constructors_[{overlay.name, overlay.parameters.size()}] = {};
  }
  for (const syntax::Module& module : modules.own) add_overlays(module);
}

void Sorts::note_sorts(const syntax::Module& module, bool is_own) {
  const auto note = [&](const Node& sort) -> Facts& {
    Facts& facts = sorts_[sort.text];
    facts.arity = std::max(facts.arity, sort.children.size());
    return facts;
  };
  for (const Node& sort : module.sorts) note(sort).is_listed = true;
  for (const std::string& name : module.skipped.sorts) sorts_[name].is_open = true;
  for (const auto* declared : {&module.constructors, &module.injections}) {
    for (const syntax::Constructor& each : *declared) {
      const Node& result = each.result_type;
      if (result.kind != Kind::sort) continue;
      // In `amb : List(a) -> a` the result is a variable.
      const auto mentions_result = [&](const Node& type) {
        bool is_found = false;
        syntax::for_each_node(type, [&](const Node& part) { is_found |= part.text == result.text; });
        return is_found;
      };
      if (result.text.size() == 1 && !is_upper(result.text[0]) && result.children.empty() &&
          (each.argument_types.empty() || std::ranges::any_of(each.argument_types, mentions_result)))
        continue;
      Facts& facts = note(result);
      facts.has_terms = true;
      facts.has_own_terms |= is_own;
      facts.is_open |= !is_own && !modules_.is_complete && result.text != "Option";
      facts.is_specific |= is_own && (facts.is_listed || !std::ranges::all_of(each.argument_types, is_vague));
      facts.is_open |= is_list_constructor(each.name, each.argument_types.size()) && result.text != "List";
    }
  }
}

void Sorts::add_constructors(const syntax::Module& module, bool is_own) {
  for (const auto* declared : {&module.constructors, &module.injections}) {
    for (const syntax::Constructor& each : *declared) {
      // A missing module may declare a constructor with the same name as one of the library.
      if (!is_own && !modules_.is_complete && each.result_type.text != "Option") continue;
      Constructor made{each.name, each.span, {}, nullptr, {}, is_own};
      made.result = type_of(each.result_type, made.variables);
      for (const Node& type : each.argument_types) made.arguments.push_back(type_of(type, made.variables));
      if (made.name.empty() && made.arguments.size() != 1) made.arguments = {types_.tuple(made.arguments)};
      // The term of such a constructor is no list, number or tuple, whatever its declaration says.
      const bool is_sort = made.result->kind == Type::Kind::sort && built_in(made.result->name) != made.result;
      if (!is_sort || (made.result->is_list() && made.name != "Conc")) made.result = types_.unknown;
      add(std::move(made));
    }
  }
}

void Sorts::add(Constructor constructor) {
  std::vector<const Constructor*>& alike = constructors_[{constructor.name, constructor.arguments.size()}];
  const auto is_same = [&](const Constructor* other) {
    return other->result == constructor.result && other->arguments == constructor.arguments;
  };
  if (!constructor.name.empty() && std::ranges::any_of(alike, is_same)) return;
  const Constructor& added = declared_.emplace_back(std::move(constructor));
  if (!added.name.empty()) alike.push_back(&added);
  if (added.result->kind != Type::Kind::sort || added.result->is_list()) return;
  Members& members = sorts_[added.result->name].members;
  (added.name.empty() ? members.injections : members.constructors).push_back(&added);
}

void Sorts::add_overlays(const syntax::Module& module) {
  for (const Node& declaration : module.overlay_declarations) {
    Constructor made{declaration.text, declaration.span, {}, nullptr, {}, true};
    made.result = type_of(declaration[2], made.variables);
    for (const Node& parameter : declaration[0].children)
      made.arguments.push_back(type_of(parameter[2], made.variables));
    const auto overlay = constructors_.find({made.name, made.arguments.size()});
    if (overlay != constructors_.end() && overlay->second.empty())
      overlay->second = {&declared_.emplace_back(std::move(made))};
  }
}

std::span<const Constructor* const> Sorts::constructors(std::string_view name, std::size_t arity) const {
  const auto found = constructors_.find({name, arity});
  return found == constructors_.end() ? std::span<const Constructor* const>() : found->second;
}

const Sorts::Members& Sorts::members(std::string_view sort) const {
  static const Members none;
  const auto found = sorts_.find(sort);
  return found == sorts_.end() ? none : found->second.members;
}

TypeRef Sorts::built_in(std::string_view name) const {
  if (name == "string" || name == "String") return types_.string;
  if (name == "int" || name == "Int" || name == "char" || name == "Char") return types_.integer;
  return name == "real" || name == "Real" ? types_.real : nullptr;
}

TypeRef Sorts::type_of(const Node& node, TypeList& variables) {
  if (node.kind == Kind::sort) return named_type(node, variables);
  // A `?` in the library or in a grammar's signature says only that the type is not known.
  if (node.kind != Kind::tuple_type)
    return is_from_library(node) || node.span.length != 1 ? types_.unknown : types_.dynamic;
  TypeList parts;
  for (const Node& part : node.children) parts.push_back(type_of(part, variables));
  return types_.tuple(std::move(parts));
}

TypeRef Sorts::named_type(const Node& node, TypeList& variables) {
  TypeList parts;
  for (const Node& part : node.children) parts.push_back(type_of(part, variables));
  if (node.text == "List") return parts.size() == 1 ? types_.list(parts[0]) : types_.any_list;

  if (node.text == "never" && is_from_library(node)) return types_.diverging;

  const auto found = sorts_.find(node.text);
  const bool is_own = found != sorts_.end() && found->second.has_own_terms && !is_from_library(node);
  const TypeRef basic = built_in(node.text);
  if (basic != nullptr && (!is_own || !is_upper(node.text[0]))) return basic;
  if (is_letter(node.text[0]) && !is_upper(node.text[0]) && !is_own && parts.empty()) {
    const TypeRef variable = types_.variable(node.text);
    if (std::ranges::count(variables, variable) == 0) variables.push_back(variable);
    return variable;
  }
  if (found == sorts_.end() || !found->second.has_terms || found->second.is_open ||
      (means_any_term(node.text) && !found->second.is_specific)) {
    const std::string lower = lower_case(node.text);
    if ((found != sorts_.end() && found->second.has_terms) || built_in(lower) != nullptr) opened_.insert(node.text);
    return types_.make({.kind = Type::Kind::unknown, .name = node.text});
  }
  parts.resize(found->second.arity, types_.unknown);
  return types_.sort(node.text, std::move(parts));
}

Scheme Sorts::scheme_of(const Node& node, std::span<const TypeRef> outer) {
  TypeList variables;
  Scheme scheme = parts_of(node, variables);
  std::erase_if(variables, [&](TypeRef each) { return std::ranges::count(outer, each) > 0; });
  scheme.variables = std::move(variables);
  return scheme;
}

Scheme Sorts::parts_of(const Node& node, TypeList& variables) {
  Scheme scheme{.input = types_.dynamic, .result = types_.dynamic, .span = node.span};
  for (const Node& each : node[0].children) scheme.strategies.push_back(parts_of(each, variables));
  for (const Node& each : node[1].children) scheme.terms.push_back(type_of(each, variables));
  if (node[3].is_present()) {
    scheme.form = Scheme::Form::plain;
    scheme.input = type_of(node[2], variables);
    scheme.result = type_of(node[3], variables);
  } else if (node[2].text == "TP") {
    scheme.form = Scheme::Form::preserving;
  }
  return scheme;
}

void Sorts::warn_of_undeclared(const std::vector<const syntax::Module*>& modules,
                               std::vector<Diagnostic>& warnings) const {
  if (!modules_.is_complete) return;
  std::vector<std::string_view> listed;
  std::vector<std::string_view> known = {"string", "int", "real", "String", "Int", "Real", "List"};
  for (const auto& [name, facts] : sorts_) {
    if (facts.is_listed) listed.push_back(name);
    known.push_back(name);
  }
  std::set<std::string_view> reported;
  const auto check = [&](const Node& type) {
    syntax::for_each_node(type, [&](const Node& node) {
      if (node.kind != Kind::sort || !is_upper(node.text[0]) || sorts_.contains(node.text) ||
          built_in(node.text) != nullptr || means_any_term(node.text) || node.text == "TP" || node.text == "List" ||
          node.text == "Option" || node.text == "Tuple" || !reported.insert(node.text).second)
        return;
      warnings.push_back(warning(Code::undeclared, node.span, "the sort `{}` is not declared", node.text)
                             .help("give it a constructor, list it under `sorts`, or write `?` for any term")
                             .suggest(node.text, known));
    });
  };
  for (const syntax::Module* module : modules) {
    if (!has_extension(module->source->path, ".str") && !has_extension(module->source->path, ".str2")) continue;
    for (const auto* declared : {&module->constructors, &module->injections}) {
      for (const syntax::Constructor& each : *declared) {
        std::ranges::for_each(each.argument_types, check);
        // A result declares its sort. It is suspect only if it is that sort's one term, and resembles a listed sort.
        const Node& result = each.result_type;
        const auto facts = sorts_.find(result.text);
        if (facts == sorts_.end() || facts->second.is_listed || module->sorts.empty()) continue;
        const std::string_view meant = closest_name(result.text, listed);
        const Members& members = facts->second.members;
        if (meant.empty() || edit_distance(meant, result.text) > 1 ||
            members.constructors.size() + members.injections.size() != 1)
          continue;
        warnings.push_back(
            warning(Code::undeclared, result.span, "the sort `{}` is not listed under `sorts`", result.text)
                .suggest(result.text, listed));
      }
    }
    for (const auto* trees : {&module->declarations, &module->overlay_declarations, &module->definitions})
      std::ranges::for_each(*trees, check);
  }
}

}  // namespace pleach::internal::stratego::types
