#include "stratego/resolve/globals.hpp"

#include <algorithm>
#include <map>

#include "stratego/library_outline.hpp"

namespace pleach::internal::stratego::resolve {
namespace {

template <typename Map>
const typename Map::mapped_type& entries(const Map& map, std::string_view name) {
  static const typename Map::mapped_type none;
  const auto found = map.find(name);
  return found == map.end() ? none : found->second;
}

/// Whether lib/missing.txt lists the name as one that Stratego's library has and pleach's lacks. `arity` is written as
/// `1|0` for a strategy, and as `2` for a constructor.
bool is_missing_from_library(std::string_view name, std::string_view arity) {
  const std::string_view list = std::ranges::find(library_files(), "missing.txt", &LibraryFile::path)->text;
  const std::string line = formatted("\n{} {}\n", name, arity);
  return list.starts_with(line.substr(1)) || list.find(line) != std::string_view::npos;
}

std::string import_advice(const LibraryModule& home) {
  if (home.module.name.starts_with("pleach/")) return formatted("import `{}`", home.module.name);
  return formatted("import `{}`, or the whole library as `libstratego-lib`", home.module.name);
}

template <typename Range, typename Describe>
std::string alternatives(const Range& items, const Describe& describe) {
  std::string text;
  for (const auto& item : items) text += (text.empty() ? "" : ", or ") + describe(item);
  return text;
}

}  // namespace

Arity Arity::of(const Node& node) {
  return node.children.empty() ? Arity() : Arity{node[0].children.size(), node[1].children.size()};
}

std::string Arity::in_words() const {
  const std::string first = formatted("{} strateg{}", strategies, strategies == 1 ? "y" : "ies");
  if (terms == 0) return strategies == 0 ? "no arguments" : first;
  return strategies == 0 ? counted(terms, "term") : formatted("{} and {}", first, counted(terms, "term"));
}

Globals::Globals(const Modules& modules, Diagnostics& diagnostics) : modules_(modules), diagnostics_(diagnostics) {
  for (const LibraryModule& home : modules.library) {
    for (const syntax::Constructor& each : home.module.constructors) constructors_[each.name].push_back({&each, &home});
  }
  for (const syntax::Module& module : modules.own) {
    for (const syntax::Constructor& each : module.constructors) constructors_[each.name].push_back({&each, nullptr});
  }
  add_overlays();
}

/// Registers the overlays. Throws Error if one is recursive, since its expansion would not end.
void Globals::add_overlays() {
  for (const syntax::Module& module : modules_.own) {
    for (const syntax::Overlay& each : module.overlays) {
      if (overlay(each.name, each.parameters.size(), false) == nullptr) {
        overlays_[each.name].push_back(&each);
      } else {
        diagnostics_.report(error(Code::redeclared, each.span, "the overlay `{}` is defined twice", each.name));
      }
    }
  }
  std::map<const syntax::Overlay*, bool> is_open;
  const auto search = [&](const auto& again, const syntax::Overlay& owner, const Node& node) -> void {
    for (const Node& child : node.children) again(again, owner, child);
    const bool is_bare = node.kind == Kind::name && std::ranges::count(owner.parameters, node.text, &Node::text) == 0;
    const bool is_congruence = node.kind == Kind::call || node.kind == Kind::reference;
    if (!is_bare && !is_congruence && node.kind != Kind::application) return;
    const syntax::Overlay* used =
        overlay(node.text, is_congruence ? Arity::of(node).strategies : node.children.size(), false);
    if (used == nullptr) return;
    if (is_open.emplace(used, true).second) {
      again(again, *used, used->term);
      is_open[used] = false;
    } else if (is_open[used]) {
      throw Error(error(Code::misplaced, node.span, "the overlay `{}` is defined in terms of itself", used->name));
    }
  };
  for (const syntax::Module& module : modules_.own) {
    for (const syntax::Overlay& each : module.overlays) search(search, each, each.term);
  }
}

void Globals::list_library_clauses() {
  std::size_t count = 0;
  for (const LibraryModule& home : modules_.library) count += home.module.definitions.size();
  library_clauses_.reserve(count);
  last_library_clause_.reserve(count);
  for (const LibraryModule& home : modules_.library) {
    for (const Node& definition : home.module.definitions) {
      std::size_t& last = last_library_clause_.try_emplace(definition.text, no_clause).first->second;
      library_clauses_.push_back({&definition, &home, std::exchange(last, library_clauses_.size())});
    }
  }
}

/// Puts a clause into its group, after the earlier clauses with its name.
void Globals::group_library_clause(std::size_t index) const {
  if (index == no_clause || library_clauses_[index].definition == nullptr) return;
  LibraryClause& clause = library_clauses_[index];
  group_library_clause(clause.previous);
  const Node* definition = std::exchange(clause.definition, nullptr);
  if (is_stub(*definition)) definition = &parsed_stubs_.emplace_back(parse_stub(*definition));

  std::vector<Group*>& named = strategies_[definition->text];
  const auto known = std::ranges::find(named, Arity::of(*definition), &Group::arity);
  if (known != named.end()) return (*known)->clauses.push_back(definition);
  const bool is_internal = (definition->number & syntax::is_internal) != 0;
  named.push_back(&library_groups_.emplace_back(Group{definition->text,
                                                      Arity::of(*definition),
                                                      clause.home,
                                                      index,
                                                      clause.home->is_imported && !is_internal,
                                                      is_internal,
                                                      {definition}}));
}

/// Returns all the strategies with this name, the library's first. The next look-up invalidates the result.
const std::vector<Group*>& Globals::groups_named(std::string_view name) const {
  if (const auto last = last_library_clause_.find(name); last != last_library_clause_.end()) {
    group_library_clause(last->second);
  }
  return entries(strategies_, name);
}

Group* Globals::find_group(const Node& definition, bool in_library) const {
  for (Group* group : groups_named(definition.text)) {
    if (group->arity == Arity::of(definition) && (group->home != nullptr) == in_library) return group;
  }
  return nullptr;
}

Group& Globals::own_group_for(const Node& definition) {
  if (Group* known = find_group(definition, false)) return *known;
  Group& group = own_groups_.emplace_back(Group{definition.text, Arity::of(definition)});
  group.is_internal = (definition.number & syntax::is_internal) != 0;
  strategies_[group.name].push_back(&group);
  return group;
}

std::vector<Group*> Globals::modified_library_groups() {
  std::vector<Group*> modified;
  for (Group& group : library_groups_) {
    if (!group.modifiers.empty()) modified.push_back(&group);
  }
  std::ranges::sort(modified, {}, &Group::position);
  return modified;
}

void Globals::add_definitions(const std::vector<Node>& generated) {
  list_library_clauses();
  constexpr int modifies = syntax::is_extension | syntax::is_override;
  for (const syntax::Module& module : modules_.own) {
    for (const Node& definition : module.definitions) {
      if ((definition.number & (syntax::is_external | modifies)) == 0) add_own(definition);
    }
  }
  for (const Node& definition : generated) {
    own_group_for(definition).clauses.push_back(&definition);
    generated_.insert(&definition);
  }
  for (const syntax::Module& module : modules_.own) {
    for (const Node& definition : module.definitions) {
      if ((definition.number & syntax::is_external) != 0) {
        Group* meant = find_group(definition, true);
        if (meant != nullptr && !meant->is_internal) meant->is_visible = true;
        externals_[definition.text].push_back(&definition);
      } else if ((definition.number & modifies) != 0) {
        add_modifier(definition);
      }
    }
  }
}

void Globals::add_own(const Node& definition) {
  const Group* taken = find_group(definition, true);
  const bool clashes =
      taken != nullptr && taken->is_visible && (taken->clauses[0]->number & syntax::is_overridable) == 0;
  if (clashes && (definition.number & syntax::is_internal) == 0) {
    diagnostics_.report(error(Code::redeclared, definition.span, "`{}` with {} is already defined by the library",
                              definition.text, taken->arity.in_words())
                            .note(formatted("it is in `{}`", taken->home->module.name))
                            .help("choose another name, or put `override`, `extend` or `internal` before it"));
  }
  own_group_for(definition).clauses.push_back(&definition);
}

void Globals::add_modifier(const Node& definition) {
  const std::vector<Group*> groups = strategies(definition.text, false);
  const auto meant = std::ranges::find(groups, Arity::of(definition), &Group::arity);
  if (meant != groups.end()) return (*meant)->modifiers.push_back(&definition);
  if (modules_.may_define(definition.text)) return;
  diagnostics_.report(unknown_strategy(definition, Arity::of(definition), {}));
}

std::vector<Group*> Globals::strategies(std::string_view name, bool from_library) const {
  if (name.starts_with('@')) return strategies(name.substr(1), true);
  std::vector<Group*> found;
  for (Group* group : groups_named(name)) {
    if (from_library ? group->home == nullptr : !group->is_visible) continue;
    // The program's own strategies come after the library's in this list, and hide those of the same arity.
    std::erase_if(found, [&](const Group* earlier) { return earlier->arity == group->arity; });
    found.push_back(group);
  }
  return found;
}

bool Globals::has_constructor(std::string_view name, std::size_t arity, bool from_library) const {
  return std::ranges::any_of(entries(constructors_, name), [&](const Declared& each) {
    return each.constructor->argument_types.size() == arity && each.is_visible(from_library);
  });
}

const syntax::Overlay* Globals::overlay(std::string_view name, std::size_t arity, bool from_library) const {
  for (const syntax::Overlay* each : entries(overlays_, name)) {
    if (each->parameters.size() == arity && !from_library) return each;
  }
  return nullptr;
}

Sort runtime_sort(const Node& type) {
  if (type.kind == Kind::dynamic_type) return {"?"};
  Sort sort{type.text};
  for (const Node& argument : type.children) sort.arguments.push_back(runtime_sort(argument));
  return sort;
}

const std::shared_ptr<const Signature>& Globals::signature() {
  if (signature_) return signature_;
  Signature result;
  const auto add = [&](const syntax::Module& module) {
    for (const auto* declared : {&module.constructors, &module.injections}) {
      for (const syntax::Constructor& each : *declared) {
        result.constructors.push_back({each.name, {}, runtime_sort(each.result_type)});
        for (const Node& type : each.argument_types) result.constructors.back().arguments.push_back(runtime_sort(type));
      }
    }
  };
  std::ranges::for_each(modules_.own, add);
  for (const LibraryModule& home : modules_.library) {
    if (home.is_imported) add(home.module);
  }
  return signature_ = std::make_shared<const Signature>(std::move(result));
}

Diagnostic Globals::unknown_sort(const Node& use) {
  std::vector<std::string_view> names;
  for (const Signature::Constructor& each : signature()->constructors) names.emplace_back(each.result.name);
  return error(Code::undeclared, use.span, "no constructor has the sort `{}`", use.text).suggest(use.text, names);
}

std::vector<std::string_view> Globals::term_names() const {
  std::vector<std::string_view> names;
  for (const auto& [name, declared] : constructors_) {
    if (std::ranges::any_of(declared, [](const Declared& each) { return each.is_visible(); })) names.push_back(name);
  }
  for (const auto& [name, overlays] : overlays_) names.push_back(name);
  return names;
}

std::set<std::size_t> Globals::term_arities(std::string_view name, bool from_library) const {
  std::set<std::size_t> arities;
  for (const Declared& each : entries(constructors_, name)) {
    if (each.is_visible(from_library)) arities.insert(each.constructor->argument_types.size());
  }
  for (const syntax::Overlay* each : entries(overlays_, name)) {
    if (!from_library) arities.insert(each->parameters.size());
  }
  return arities;
}

std::optional<Diagnostic> Globals::wrong_constructor_arity(const Node& use, std::size_t arity) const {
  const std::set<std::size_t> arities = term_arities(use.text, false);
  if (arities.empty()) return std::nullopt;
  return error(Code::wrong_arity, use.span, "the constructor `{}` takes {}, not {}", use.text,
               alternatives(arities, [](std::size_t each) { return counted(each, "argument"); }), arity);
}

Diagnostic Globals::unknown_constructor(const Node& use, std::size_t arity) const {
  if (auto mistake = wrong_constructor_arity(use, arity)) return *mistake;
  Diagnostic result = error(Code::undeclared, use.span, "the constructor `{}` is not declared", use.text);
  for (const Declared& each : entries(constructors_, use.text)) {
    if (!each.constructor->is_internal) return std::move(result).help(import_advice(*each.home));
  }
  if (is_missing_from_library(use.text, std::to_string(arity))) {
    result.notes.emplace_back("Stratego's library has a constructor of this name, and pleach's does not");
  }
  if (!strategies(use.text, false).empty()) {
    return std::move(result).help(formatted("to apply the strategy to a term, write `<{}> term`", use.text));
  }
  return std::move(result).help("declare it under `signature constructors`").suggest(use.text, term_names());
}

std::vector<std::string_view> Globals::strategy_names(bool with_library) const {
  std::vector<std::string_view> names;
  for (const Group& group : own_groups_) {
    if (group.name.find('%') == std::string_view::npos) names.push_back(group.name);
  }
  if (!with_library) return names;
  for (const Group& group : library_groups_) {
    if (group.is_visible) names.push_back(group.name);
  }
  for (const auto& [definition, home, previous] : library_clauses_) {
    if (definition != nullptr && home->is_imported && (definition->number & syntax::is_internal) == 0) {
      names.emplace_back(definition->text);
    }
  }
  return names;
}

Diagnostic Globals::unknown_strategy(const Node& use, Arity arity, std::vector<std::string_view> locals) const {
  std::ranges::copy(strategy_names(true), std::back_inserter(locals));
  return undefined(use, arity, locals);
}

Diagnostic Globals::unknown_entry(const std::string& name) const {
  return undefined({Kind::reference, {}, name}, {}, strategy_names(false));
}

/// Returns the error with the most specific reason why `use` names no strategy. Failing that, the error suggests a
/// constructor, an overlay or one of the `candidates`.
Diagnostic Globals::undefined(const Node& use, Arity arity, const std::vector<std::string_view>& candidates) const {
  Diagnostic result = error(Code::undeclared, use.span, "the strategy `{}` is not defined", use.text);
  for (const Group* group : groups_named(use.text)) {
    if (group->arity == arity && !group->is_internal) return std::move(result).help(import_advice(*group->home));
  }
  if (is_missing_from_library(use.text, formatted("{}|{}", arity.strategies, arity.terms))) {
    return error(Code::unsupported, use.span, "`{}` is a strategy of Stratego's library that pleach does not have",
                 use.text);
  }
  if (std::ranges::count(entries(externals_, use.text), arity, [](const Node* each) { return Arity::of(*each); }) > 0) {
    return error(Code::unsupported, use.span, "the external strategy `{}` is not in the library", use.text)
        .note("pleach runs no strategies that are written in Java or C");
  }
  if (const std::vector<Group*> others = strategies(use.text, false); !others.empty()) {
    return error(Code::wrong_arity, use.span, "`{}` takes {}, but is given {}", use.text,
                 alternatives(others, [](const Group* each) { return each->arity.in_words(); }), arity.in_words());
  }
  if (auto mistake = wrong_constructor_arity(use, arity.strategies); mistake && arity.terms == 0) return *mistake;

  std::vector<std::string_view> names = term_names();
  names.insert(names.end(), candidates.begin(), candidates.end());
  return std::move(result).suggest(use.text, names);
}

}  // namespace pleach::internal::stratego::resolve
