#include "codemod/names/builder.hpp"

#include <mutex>

namespace pleach::internal::codemod {
namespace {

struct IndexedRules : ScopeRules {
  std::vector<Handler> handler_of_kind;
};

ScopeRules scope_rules_for(const Language& language) {
  if (language.is_javascript()) return javascript_scope_rules();
  if (language.table().has_preprocessor) return c_scope_rules();
  if (language.is_named("go")) return go_scope_rules();
  if (language.is_named("java")) return java_scope_rules();
  if (language.is_named("python")) return python_scope_rules();
  return language.is_named("rust") ? rust_scope_rules() : ScopeRules();
}

const IndexedRules& indexed_rules_for(const Language& language) {
  static std::mutex mutex;
  static std::map<const Language*, IndexedRules> made;
  const std::scoped_lock lock(mutex);
  if (const auto found = made.find(&language); found != made.end()) return found->second;
  IndexedRules& rules = made[&language] = {scope_rules_for(language)};
  rules.handler_of_kind.resize(language.kinds().size() + 1);  // The last stands for kinds that the grammar lacks.
  for (const auto& [kinds, handler] : rules.handlers) {
    for (const std::string_view kind : words_of(kinds)) rules.handler_of_kind[language.find(kind, false)] = handler;
  }
  return rules;
}

}  // namespace

void ScopeBuilder::run() {
  const IndexedRules& rules = indexed_rules_for(*tree.language);
  locals_are_distinct_ = rules.locals_are_distinct;
  std::vector<ScopeId>& scope_of_node = scopes_.scope_of_node_;
  scope_of_node.assign(tree.nodes.size(), ScopeId::none);
  is_settled_.resize(tree.nodes.size());
  scopes_.occurrences_.reserve(tree.nodes.size() / 5);
  scope_of_node[0] = add_scope(0, Scope::Kind::module, ScopeId::none);
  NodeId skipped_up_to = 0;
  for (NodeId id = 0; id < tree.nodes.size(); ++id) {
    if (scope_of_node[id] == ScopeId::none) scope_of_node[id] = scope_of_node[tree[id].parent];
    const ScopeRules::Handler handler = rules.handler_of_kind[tree[id].kind];
    if (id < skipped_up_to) continue;
    if (handler != nullptr && !is_settled_[id]) handler(*this, id);
    if (is_settled_[id]) skipped_up_to = tree[id].next;
  }
  if (rules.before_resolving != nullptr) rules.before_resolving(*this);
  resolve();
  if (rules.after_resolving != nullptr) rules.after_resolving(*this);
}

void ScopeBuilder::resolve() {
  std::vector<Occurrence>& all = scopes_.occurrences_;
  // The occurrences are nearly in order already, since a handler adds only names that lie a little ahead.
  std::ranges::stable_sort(all, {}, [](const Occurrence& each) { return each.range.begin; });
  for (const Range range : fixed_ranges_) {
    auto each = std::ranges::lower_bound(all, range.begin, {}, [](const Occurrence& it) { return it.range.begin; });
    for (; each != all.end() && each->range.begin < range.end; ++each) each->is_fixed = true;
  }
  for (auto index = static_cast<std::uint32_t>(all.size()); index-- > 0;) {
    Occurrence& each = all[index];
    const bool refers = each.role != Occurrence::Role::declaration;
    if (refers) each.variable = scopes_.find(each.name, each.scope, each.range.begin, each.spaces);
    if (each.variable == VariableId::none) continue;
    Variable& variable = (*this)[each.variable];
    each.next = std::exchange(variable.first_occurrence, index);
    variable.references += refers ? 1 : 0;
    variable.is_fixed |= each.is_fixed;
    variable.has_other_binding |= each.is_write;
  }
}

NodeId ScopeBuilder::child_of_kind(NodeId id, std::string_view kind) const {
  for (const NodeId child : tree.children(id)) {
    if (tree.name(child) == kind) return child;
  }
  return no_node;
}

bool ScopeBuilder::has_token(NodeId id, std::string_view token) const {
  for (const NodeId child : tree.children(id)) {
    if (tree.token(child) == token) return true;
  }
  return false;
}

std::vector<NodeId> ScopeBuilder::children(NodeId id, std::string_view field) const {
  std::vector<NodeId> found;
  for (const NodeId child : tree.children(id)) {
    if (tree.field(child) == field && tree.token(child).empty()) found.push_back(child);
  }
  return found;
}

ScopeId ScopeBuilder::add_scope(NodeId id, Scope::Kind kind, ScopeId parent) {
  scopes_.scopes_.push_back({kind, parent, id});
  return static_cast<ScopeId>(scopes_.scopes_.size() - 1);
}

void ScopeBuilder::place(NodeId id, ScopeId scope) {
  if (id != no_node) scopes_.scope_of_node_[id] = scope;
}

void ScopeBuilder::ignore(NodeId id) {
  if (id != no_node) is_settled_[id] = true;
}

/// Returns the variable that a declaration binds, which is new unless the scope has one of that name and namespace.
VariableId ScopeBuilder::add_variable(std::string_view name, const Declaring& how) {
  VariableId& latest = scopes_.latest_.try_emplace(Scopes::key_of(how.scope, name), VariableId::none).first->second;
  VariableId id = locals_are_distinct_ && (*this)[how.scope].is_local() ? VariableId::none : latest;
  while (id != VariableId::none && ((*this)[id].spaces & how.spaces) == 0) id = (*this)[id].namesake;
  if (id == VariableId::none) {
    id = static_cast<VariableId>(scopes_.variables_.size());
    scopes_.variables_.push_back({name, how.scope, how.spaces, {how.visible_from, end_of_text}});
    (*this)[id].namesake = std::exchange(latest, id);
    (*this)[how.scope].has_variables = true;
  }
  return id;
}

void ScopeBuilder::redirect(NodeId name, ScopeId scope, bool is_global) {
  (*this)[add_variable(text(name), {scope, 0})].stands_for_global = is_global;
  refer(name, scope, Space::value);
}

VariableId ScopeBuilder::bind(NodeId node, std::string_view name, const Declaring& how) {
  const VariableId id = add_variable(name, how);
  Variable& variable = (*this)[id];
  variable.spaces |= how.spaces;
  variable.visible.begin = std::min(variable.visible.begin, how.visible_from);
  variable.is_parameter |= how.is_parameter;
  variable.is_fixed |= how.is_fixed;
  const ScopeId written_in = how.written_in != ScopeId::none ? how.written_in : how.scope;
  scopes_.occurrences_.push_back({tree[node], name, node, written_in, how.spaces, Occurrence::Role::declaration});
  scopes_.occurrences_.back().variable = id;
  ignore(node);
  return id;
}

VariableId ScopeBuilder::declare(NodeId name, const Declaring& how) {
  if (name == no_node || !tree.kind(name).is(KindRow::is_name) || is_settled_[name]) return VariableId::none;
  const VariableId id = bind(name, text(name), how);
  (*this)[id].has_other_binding = true;
  return id;
}

void ScopeBuilder::declare_again(NodeId name, VariableId id) {
  Occurrence& occurrence = refer(name, (*this)[id].scope, (*this)[id].spaces);
  occurrence.role = Occurrence::Role::declaration;
  occurrence.variable = id;
}

Occurrence& ScopeBuilder::refer(NodeId name, ScopeId scope, Spaces spaces) {
  ignore(name);
  return scopes_.occurrences_.emplace_back(
      Occurrence{tree[name], text(name), name, scope, spaces, Occurrence::Role::reference});
}

Occurrence& ScopeBuilder::mention(Range range, NodeId holder, ScopeId scope, Spaces spaces) {
  return scopes_.occurrences_.emplace_back(
      Occurrence{range, tree.text_of(range), holder, scope, spaces, Occurrence::Role::mention});
}

void ScopeBuilder::mention_words(Range range, NodeId holder, ScopeId scope, Spaces spaces) {
  const std::string_view all = tree.text.substr(0, range.end);
  char previous = ' ';
  for (Offset at = range.begin; at < range.end;) {
    const char first = all[at];
    std::size_t size = leading_word(all.substr(at)).size();
    if (size > 0 && previous != '.' && (first < '0' || first > '9'))
      mention({at, at + static_cast<Offset>(size)}, holder, scope, spaces);
    if (first == '"' || first == '\'') size = std::min(all.find(first, at + 1), all.size()) + 1 - at;
    at += static_cast<Offset>(std::max<std::size_t>(size, 1));
    if (!is_space(first)) previous = first;
  }
}

void ScopeBuilder::add_import(Import import, NodeId name, const Declaring& how, Occurrence::Respelling respelling) {
  const auto index = static_cast<std::uint32_t>(scopes_.imports_.size());
  import.scope = how.scope;
  if (import.form == Imported::Form::wildcard) scopes_.wildcards_.push_back(index);
  if (name != no_node) {
    if (import.name.empty()) import.name = text(name);
    // A variable's name must lie in the text, which outlives the imports. It is always written in the statement.
    const std::string_view statement = text(import.statement);
    import.variable = bind(name, statement.substr(statement.rfind(import.name), import.name.size()), how);
    scopes_.occurrences_.back().respelling = respelling;
    Variable& variable = (*this)[import.variable];
    variable.has_other_binding |= !variable.imports.empty() && imports()[variable.imports[0]].path != import.path;
    variable.imports.push_back(index);
  }
  scopes_.imports_.push_back(std::move(import));
}

}  // namespace pleach::internal::codemod
