#include "ag/name_table.hpp"

#include <algorithm>

namespace pleach::internal::ag {
namespace {

NameIndex::Kind shown_kind(Entity::Kind kind) {
  switch (kind) {
    case Entity::Kind::file: return NameIndex::Kind::module;
    case Entity::Kind::set:
    case Entity::Kind::nonterminal: return NameIndex::Kind::sort;
    case Entity::Kind::constructor: return NameIndex::Kind::constructor;
    case Entity::Kind::attribute: return NameIndex::Kind::attribute;
    case Entity::Kind::field: return NameIndex::Kind::field;
    case Entity::Kind::local: return NameIndex::Kind::variable;
    case Entity::Kind::label: return NameIndex::Kind::rule;
  }
  return {};
}

/// The smallest span that covers some others. It has no file if they are in several.
class Hull {
 public:
  void add(const Span& span) {
    if (std::exchange(is_empty_, false)) hull_ = span;
    if (!hull_.file || hull_.file != span.file) {
      hull_ = {};
      return;
    }
    const std::uint32_t end = std::max(hull_.offset + hull_.length, span.offset + span.length);
    hull_.offset = std::min(hull_.offset, span.offset);
    hull_.length = end - hull_.offset;
  }

  [[nodiscard]] const Span& span() const { return hull_; }

 private:
  bool is_empty_ = true;
  Span hull_;
};

}  // namespace

Index NameTable::entry_of(const Entity& entity) {
  const auto [found, is_new] = by_entity_.try_emplace({entity.kind, entity.owner, entity.text}, entries_.size());
  if (is_new) entries_.push_back({entity, found->second});
  return found->second;
}

Index NameTable::root_of(Index entry) {
  while (entries_[entry].parent != entry) entry = entries_[entry].parent = entries_[entries_[entry].parent].parent;
  return entry;
}

void NameTable::unite(Index one, Index other) {
  const auto [first, second] = std::minmax({root_of(one), root_of(other)});
  entries_[second].parent = first;
}

void NameTable::use(const Entity& entity, const Span& span) { define(entity, span, {}); }

void NameTable::define(const Entity& entity, const Span& span, const Span& definition) {
  const Index entry = entry_of(entity);
  const auto [found, is_new] = by_span_.try_emplace({span.file.get(), span.offset, span.length}, places_.size());
  if (is_new) return places_.push_back({entry, span, definition});
  Place& place = places_[found->second];
  unite(place.entry, entry);
  if (!place.definition.file) place.definition = definition;
}

void NameTable::describe(const Entity& entity, std::string declaration, std::string documentation) {
  Entry& entry = entries_[entry_of(entity)];
  if (entry.declaration.empty()) entry.declaration = std::move(declaration);
  if (entry.documentation.empty()) entry.documentation = std::move(documentation);
}

void NameTable::merge(const Entity& one, const Entity& other) {
  const Index first = entry_of(one);
  unite(first, entry_of(other));
}

void NameTable::fix(const Entity& entity, std::string_view why) { entries_[entry_of(entity)].why_fixed = why; }

void NameTable::fix_before(const LayoutAnchor& anchor) {
  const Span& prefix = anchor.prefix;
  if (prefix.length == 0) return;
  const std::size_t tab_stop = prefix.text().find('\t', skip_blanks(prefix.text(), 0)) == nowhere ? 0 : 7;
  std::map<Index, std::size_t> most_shift;
  const auto end = by_span_.lower_bound({prefix.file.get(), prefix.offset + prefix.length, 0});
  for (auto each = by_span_.lower_bound({prefix.file.get(), prefix.offset, 1}); each != end; ++each) {
    const Place& place = places_[each->second];
    const Index root = root_of(place.entry);
    if ((most_shift[root] += place.span.length - 1) + tab_stop >= anchor.slack && entries_[root].why_fixed.empty())
      entries_[root].why_fixed = "a name of another length could break the layout of a rule that has no braces";
  }
}

NameIndex NameTable::finish(const std::function<std::string_view(const Entity&)>& why_fixed,
                            const std::function<std::vector<Span>(const Entity&)>& scope_of) && {
  NameIndex index;
  std::vector<NameId> ids(entries_.size());
  IdVector<NameId, Hull> scopes;
  // A root comes before the rest of its class.
  for (Index i = 0; i < entries_.size(); ++i) {
    Entry& entry = entries_[i];
    if (root_of(i) == i) scopes.emplace_back();
    ids[i] = root_of(i) == i ? index.add({entry.entity.text, shown_kind(entry.entity.kind)}) : ids[root_of(i)];
    NameIndex::Name& name = index.names[ids[i]];
    if (name.declaration.empty()) name.declaration = std::move(entry.declaration);
    if (name.documentation.empty()) name.documentation = std::move(entry.documentation);
    if (name.why_fixed.empty()) name.why_fixed = entry.why_fixed.empty() ? why_fixed(entry.entity) : entry.why_fixed;
    const std::vector<Span> scope = scope_of(entry.entity);
    for (const Span& part : scope) scopes[ids[i]].add(part);
    if (scope.empty()) scopes[ids[i]].add({});
  }
  for (const Place& place : places_) {
    index.occurrences.push_back({ids[place.entry], place.span, place.definition});
    scopes[ids[place.entry]].add(place.span);
  }
  for (const NameId id : index.names.ids()) {
    NameIndex::Name& name = index.names[id];
    name.scope = scopes[id].span();
    if (name.declaration.empty() && name.why_fixed.empty())
      name.why_fixed = "it is not declared in this file or those that it includes";
  }
  return index;
}

}  // namespace pleach::internal::ag
