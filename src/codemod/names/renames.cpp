#include "codemod/names/renames.hpp"

#include "support/format.hpp"

namespace pleach::internal::codemod {

namespace {

/// In Rust, `let A = 1` declares nothing if there is a constant or a variant `A`.
bool would_be_constant_pattern(const Scopes& scopes, VariableId id, std::string_view name) {
  const Occurrence& declaration = scopes.declaration_of(id);
  if (name[0] < 'A' || name[0] > 'Z' || !scopes[scopes[id].scope].is_local() ||
      scopes.tree().field(declaration.node) == "name")
    return false;
  return is_among(name, {"Err", "None", "Ok", "Some"}) ||
         !scopes.wildcards_in(declaration.scope, Space::value).empty() ||
         scopes.find(name, declaration.scope, declaration.range.begin, Space::value) != VariableId::none;
}

}  // namespace

bool is_valid_name(std::string_view name, const Language& language) {
  const bool allows_dollar = language.is_javascript() || language.is_named("java");
  const auto is_allowed = [&](char c) { return is_word_character(c) || (c == '$' && allows_dollar); };
  return !name.empty() && (name[0] < '0' || name[0] > '9') && std::ranges::all_of(name, is_allowed) &&
         !std::ranges::binary_search(language.table().keywords, name);
}

std::string FreshNames::next(std::string_view base) {
  if (!identifiers_) {
    identifiers_.emplace();
    for (const Node& node : tree_.nodes) {
      const Kind& kind = (*tree_.language)[node.kind];
      if (kind.is(KindRow::is_name)) identifiers_->insert(tree_.text_of(node));
      if (!kind.is(KindRow::is_macro) && node.kind != tree_.language->tokens && kind.name != "preproc_arg") continue;
      for (std::string_view rest = tree_.text_of(node); !rest.empty();)
        rest.remove_prefix(std::max<std::size_t>(identifiers_->insert(leading_word(rest)).first->size(), 1));
    }
  }
  for (std::size_t& number = last_number_[std::string(base)];;) {
    std::string name = ++number == 1 ? std::string(base) : formatted("{}{}", base, number);
    if (!identifiers_->contains(name) && !std::ranges::binary_search(tree_.language->table().keywords, name) &&
        given_.insert(name).second)
      return name;
  }
}

std::string_view Renames::name_of(VariableId id) const {
  const auto found = all().find(id);
  return found != all().end() ? found->second : scopes_.get()[id].name;
}

void Renames::clear() {
  while (!all().empty()) remove(all().begin()->first);
}

void Renames::record(VariableId id, std::string_view name) {
  const std::string& stored = new_names_.of_variable[id] = name;
  new_names_.in_scope.emplace(std::pair(scopes_.get()[id].scope, std::string_view(stored)), id);
}

void Renames::remove(VariableId id) {
  auto each = new_names_.in_scope.lower_bound({scopes_.get()[id].scope, name_of(id)});
  while (each->second != id) ++each;
  new_names_.in_scope.erase(each);
  new_names_.of_variable.erase(id);
}

/// Whether each occurrence can be found and written with the new name.
bool Renames::can_respell(VariableId id, std::string_view name) const {
  const Scopes& scopes = scopes_.get();
  const Tree& tree = scopes.tree();
  const Variable& variable = scopes[id];
  if (variable.is_fixed || scopes[variable.scope].kind == Scope::Kind::members || !is_valid_name(name, *tree.language))
    return false;
  if (tree.language->is_named("rust") && would_be_constant_pattern(scopes, id, name)) return false;
  // In a class, Python adds the class's name to a name that starts with two underscores, and binds `__class__`.
  const auto is_mangled = [](std::string_view each) { return each.starts_with("__") && !each.ends_with("__"); };
  if (tree.language->is_named("python") && (name == "__class__" || variable.name == "__class__")) return false;
  const bool may_be_mangled = tree.language->is_named("python") && (is_mangled(name) || is_mangled(variable.name));
  const auto class_around = [&](ScopeId scope) {
    while (scope != ScopeId::file && scopes[scope].kind != Scope::Kind::members) scope = scopes[scope].parent;
    return scope;
  };
  for (const Occurrence* each : scopes.occurrences_of(id)) {
    if (each->respelling == Occurrence::Respelling::tag && name[0] >= 'a' && name[0] <= 'z') return false;
    if (may_be_mangled && class_around(each->scope) != class_around(variable.scope)) return false;
  }
  // In code that did not parse, a name cannot be resolved.
  return std::ranges::none_of(tree.errors, [&](Range error) {
    const std::string_view text = tree.text_of(error);
    return error.touches(tree[scopes[variable.scope].node]) &&
           (text.find(variable.name) != std::string_view::npos || text.find(name) != std::string_view::npos);
  });
}

/// Whether a scope declares `name` already, where the variable or a `global` statement for it would declare it.
bool Renames::clashes(VariableId id, std::string_view name) const {
  const Scopes& scopes = scopes_.get();
  const Variable& variable = scopes[id];
  return std::ranges::any_of(scopes.declared_in(variable.scope, name, &new_names_), [&](VariableId other) {
    // Two variables that had one name, as Rust's `let` and Java's patterns allow, may share the new one too.
    return (scopes[other].spaces == 0 || (scopes[other].spaces & variable.spaces) != 0) &&
           scopes[other].name != variable.name;
  });
}

/// Whether the variable `inner`, under this name, would hide a variable that the language does not let it hide.
bool Renames::hides_illegally(VariableId inner, std::string_view name) const {
  const Scopes& scopes = scopes_.get();
  const Variable& variable = scopes[inner];
  const Offset at = scopes.declaration_of(inner).range.begin;
  for (ScopeId scope = variable.scope; scopes[scope].forbids_hiding_parent;) {
    scope = scopes[scope].parent;
    for (const VariableId outer : scopes.declared_in(scope, name, &new_names_)) {
      if ((scopes[outer].spaces & variable.spaces) != 0 && scopes[outer].visible.contains({at, at})) return true;
    }
  }
  return false;
}

bool Renames::still_resolves(const Occurrence& occurrence, std::string_view name) const {
  const Scopes& scopes = scopes_.get();
  const VariableId id = occurrence.variable;
  if (occurrence.role == Occurrence::Role::declaration) {
    if (hides_illegally(id, name)) return false;
    // Only a hoisted declaration passes through other scopes, as a reference does.
    if (occurrence.scope == scopes[id].scope) return true;
  }
  return scopes.find(name, occurrence.scope, occurrence.range.begin, occurrence.spaces, &new_names_) == id;
}

/// Whether a name that is spelled `name`, within the scope of the renamed variable, would now resolve differently.
bool Renames::disturbs_others(VariableId id, std::string_view name) {
  const Scopes& scopes = scopes_.get();
  if (!by_name_) {
    by_name_.emplace();
    for (const Occurrence& each : scopes.occurrences())
      (*by_name_)[std::string(each.name)].emplace(each.range.begin, &each);
  }
  const std::multimap<Offset, const Occurrence*>& others = (*by_name_)[std::string(name)];
  const Range extent = scopes.tree()[scopes[scopes[id].scope].node];
  return std::any_of(others.lower_bound(extent.begin), others.upper_bound(extent.end), [&](const auto& entry) {
    const Occurrence& each = *entry.second;
    return (each.variable == VariableId::none || name_of(each.variable) == name) && !still_resolves(each, name);
  });
}

bool Renames::add(VariableId id, std::string_view name) {
  const Scopes& scopes = scopes_.get();
  if (all().contains(id) || scopes[id].name == name) return name_of(id) == name;
  if (!can_respell(id, name)) return false;
  const std::vector<const Occurrence*> occurrences = scopes.occurrences_of(id);
  // Python's `global` and `nonlocal` statements for the variable each have a variable of their own, which follows it.
  std::set<VariableId> renamed{id};
  for (const Occurrence* each : occurrences) {
    for (const VariableId other : scopes.declared_in(each->scope, each->name)) {
      if (scopes[other].spaces == 0) renamed.insert(other);
    }
  }
  if (std::ranges::any_of(renamed, [&](VariableId each) { return clashes(each, name); })) return false;
  for (const VariableId each : renamed) record(each, name);
  if (std::ranges::all_of(occurrences, [&](const Occurrence* each) { return still_resolves(*each, name); }) &&
      !disturbs_others(id, name)) {
    for (const Occurrence* each : occurrences) (*by_name_)[std::string(name)].emplace(each->range.begin, each);
    return true;
  }
  for (const VariableId each : renamed) remove(each);
  return false;
}

std::vector<Renames::Change> Renames::changes() const {
  std::vector<Change> found;
  for (const auto& [id, name] : all()) {
    for (const Occurrence* each : scopes_.get().occurrences_of(id)) {
      const std::string_view old = scopes_.tree().text_of(each->range);
      switch (each->respelling) {
        case Occurrence::Respelling::alias_after: found.push_back({each, formatted("{} as {}", old, name)}); break;
        case Occurrence::Respelling::alias_before: found.push_back({each, formatted("{} {}", name, old)}); break;
        case Occurrence::Respelling::exported: found.push_back({each, formatted("{} as {}", name, old)}); break;
        default: found.push_back({each, name});
      }
    }
  }
  std::ranges::sort(found, {}, [](const Change& each) { return each.occurrence->range.begin; });
  return found;
}

}  // namespace pleach::internal::codemod
