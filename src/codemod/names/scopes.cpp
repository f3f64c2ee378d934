#include "codemod/names/scopes.hpp"

#include "codemod/names/builder.hpp"

namespace pleach::internal::codemod {

std::string path_text(std::span<const std::string> segments, const Language& language) {
  const bool has_relative_dots = language.is_named("python");
  std::string text;
  for (const std::string& segment : segments) {
    if (!text.empty() && !(has_relative_dots && text.ends_with('.'))) text += language.is_named("rust") ? "::" : ".";
    text += segment;
  }
  return text;
}

Scopes::Scopes(const Tree& tree) : tree_(&tree) { ScopeBuilder(*this).run(); }

std::vector<const Occurrence*> Scopes::occurrences_of(VariableId id) const {
  std::vector<const Occurrence*> found;
  for (std::uint32_t each = (*this)[id].first_occurrence; each < occurrences_.size(); each = occurrences_[each].next)
    found.push_back(&occurrences_[each]);
  return found;
}

const Occurrence& Scopes::declaration_of(VariableId id) const {
  const Occurrence* each = &occurrences_[(*this)[id].first_occurrence];
  while (each->role != Occurrence::Role::declaration) each = &occurrences_[each->next];
  return *each;
}

const Occurrence* Scopes::occurrence_at(NodeId node) const {
  const Offset begin = tree()[node].begin;
  auto each = std::ranges::lower_bound(occurrences_, begin, {}, [](const Occurrence& it) { return it.range.begin; });
  for (; each != occurrences_.end() && each->range.begin == begin; ++each) {
    if (each->node == node && each->role != Occurrence::Role::mention) return &*each;
  }
  return nullptr;
}

template <typename Visit>
void Scopes::for_each_declared(const Key& key, const NewNames* new_names, const Visit& visit) const {
  if (!(*this)[key.scope].has_variables) return;
  const auto found = latest_.find(key);
  for (VariableId id = found != latest_.end() ? found->second : VariableId::none; id != VariableId::none;
       id = (*this)[id].namesake) {
    if (new_names == nullptr || !new_names->of_variable.contains(id)) visit(id);
  }
  if (new_names == nullptr) return;
  for (auto [each, end] = new_names->in_scope.equal_range({key.scope, key.name}); each != end; ++each)
    visit(each->second);
}

std::vector<VariableId> Scopes::declared_in(ScopeId scope, std::string_view name, const NewNames* new_names) const {
  std::vector<VariableId> found;
  for_each_declared(key_of(scope, name), new_names, [&](VariableId id) { found.push_back(id); });
  return found;
}

VariableId Scopes::find(std::string_view name, ScopeId scope, Offset at, Spaces spaces,
                        const NewNames* new_names) const {
  if (spaces == Space::value_or_else_type) {
    const VariableId value = find(name, scope, at, Space::value, new_names);
    return value != VariableId::none ? value : find(name, scope, at, Space::type, new_names);
  }
  // Of several variables in one scope, the latest to become visible wins, and then one that is no import.
  const auto rank = [&](VariableId id) { return std::pair((*this)[id].visible.begin, (*this)[id].imports.empty()); };
  const auto holds = [at](Range range) { return range.begin <= at && at < range.end; };
  bool is_inner = false;
  for (Key key = key_of(scope, name); key.scope != ScopeId::none;) {
    const Scope& current = (*this)[key.scope];
    VariableId best = VariableId::none;
    bool is_global = false;
    if (!(is_inner && current.is_hidden_from_inner)) {
      for_each_declared(key, new_names, [&](VariableId id) {
        const Variable& variable = (*this)[id];
        // In a Python class, a member that is not bound yet is looked up in the file's scope.
        is_global |= variable.stands_for_global || (current.is_hidden_from_inner && variable.spaces != 0);
        if ((variable.spaces & spaces) != 0 && holds(variable.visible) && !holds(variable.gap) &&
            (best == VariableId::none || rank(id) > rank(best)))
          best = id;
      });
    }
    if (best != VariableId::none || current.is_closed) return best;
    is_inner |= current.kind != Scope::Kind::signature;
    key.scope = is_global ? ScopeId::file : current.parent;
  }
  return VariableId::none;
}

const Path* Scopes::path_of(VariableId id) const {
  if (id == VariableId::none || (*this)[id].imports.empty() || (*this)[id].has_other_binding) return nullptr;
  return &imports_[(*this)[id].imports[0]].path;
}

std::vector<const Import*> Scopes::wildcards_in(ScopeId scope, Spaces spaces) const {
  const Language& language = *tree().language;
  std::vector<const Import*> found;
  for (; scope != ScopeId::none && !wildcards_.empty(); scope = (*this)[scope].parent) {
    for (const std::uint32_t index : wildcards_) {
      const Import& each = imports_[index];
      const bool gives_only_types = language.is_named("java") && !each.is_static;
      if (each.scope == scope && !(gives_only_types && (spaces == Space::value || spaces == Space::callable)))
        found.push_back(&each);
    }
    if ((*this)[scope].is_closed) break;
  }
  // Python's last wildcard may replace any name of the earlier ones.
  if (language.is_named("python") && found.size() > 1) found.erase(found.begin(), found.end() - 1);
  return found;
}

bool Scopes::is_implicit(const Path& module, Spaces spaces) const {
  const bool is_member = tree().language->is_named("java") && (spaces == Space::value || spaces == Space::callable);
  return !is_member && std::ranges::count(implicit_modules_, module) > 0;
}

bool Scopes::denotes(const Occurrence& head, std::span<const std::string_view> members, const Path& path) const {
  if (members.size() >= path.size() || !std::ranges::equal(members, std::span(path).last(members.size()))) return false;
  const std::span<const std::string> up_to_head = std::span(path).first(path.size() - members.size());
  if (head.variable != VariableId::none)
    return path_of(head.variable) != nullptr && std::ranges::equal(*path_of(head.variable), up_to_head);
  if (up_to_head.back() != head.name) return false;
  const Path start(up_to_head.begin(), up_to_head.end() - 1);
  return start.empty() || is_implicit(start, head.spaces) ||
         std::ranges::any_of(wildcards_in(head.scope, head.spaces),
                             [&](const Import* it) { return it->path == start; });
}

const std::string* Scopes::module_loaded_at(NodeId node) const {
  const auto found = loaded_modules_.find(node);
  return found != loaded_modules_.end() ? &found->second : nullptr;
}

}  // namespace pleach::internal::codemod
