#include "stratego/types/relations.hpp"

namespace pleach::internal::stratego::types {
namespace {

bool is_plain_sort(TypeRef type) { return type->kind == Type::Kind::sort && type->parts.empty(); }

bool has_declared_variable(TypeRef type) {
  return type->kind == Type::Kind::variable ||
         (type->has_variables && std::ranges::any_of(type->parts, has_declared_variable));
}

}  // namespace

const Relations::Expansion& Relations::expansion(TypeRef type) {
  const auto [known, is_new] = expansions_.try_emplace(type);
  Expansion& result = known->second;
  if (!is_new) return result;
  add_alternatives(type, result);
  for (const TypeRef each : result.all) {
    if (each->kind == Type::Kind::sort) result.sorts.insert(each->name);
    if (!is_plain_sort(each)) result.structured.push_back(each);
  }
  return result;
}

void Relations::add_alternatives(TypeRef type, Expansion& found) {
  if (type->is_never()) return;
  if (type->kind == Type::Kind::one_of) {
    for (std::size_t i = 0; i < type->parts.size(); ++i) add_alternatives(types_.part(type, i), found);
    return;
  }
  const Sorts::Members& members = sorts_.members(type->kind == Type::Kind::sort ? type->name : "");
  if (!members.constructors.empty() || members.injections.empty()) found.all.push_back(type);
  if (members.injections.empty()) return;
  if (!found.sorts.insert(type->name).second) {
    // A sort with parameters may be injected into itself with ever larger ones.
    if (!type->parts.empty()) found.all.push_back(types_.unknown);
    return;
  }
  for (const Constructor* injection : members.injections) {
    Instance instance(types_, injection->variables);
    for (std::size_t i = 0; i < type->parts.size(); ++i) bind(injection->result->parts[i], type->parts[i], instance);
    add_alternatives(types_.likely(instance.applied_to(injection->arguments[0]), type->is_likely), found);
  }
}

bool Relations::holds(Relation relation, TypeRef a, TypeRef b) {
  if (a == b || a->is_never() || b->is_dynamic()) return true;
  if (relation == Relation::overlap && (a->is_opaque() || b->is_opaque() || b->is_never())) return true;
  if (a->is_variable() && b->is_variable() && a->number == b->number) return true;

  // Sorts are recursive, so a question that comes up again counts as true while it is open. If it turns out false, the
  // answers that were found meanwhile are dropped.
  const Question question{relation, a, b};
  if (const auto [known, is_new] = answers_.emplace(question, true); !is_new) return known->second;
  const std::size_t mark = assumed_.size();
  assumed_.push_back(question);
  const bool answer = decide(relation, a, b);
  if (!answer) {
    for (; assumed_.size() > mark; assumed_.pop_back()) answers_.erase(assumed_.back());
    answers_[question] = false;
  }
  if (mark == 0) assumed_.clear();
  return answer;
}

bool Relations::decide(Relation relation, TypeRef a, TypeRef b) {
  if (a->has_head_of(*b) && !a->is_opaque() && holds_for_parts(relation, a, b)) return true;
  if (is_plain_sort(a) && expansion(b).sorts.contains(a->name)) return true;
  const TypeList& all = alternatives(a);
  if (relation == Relation::overlap) return std::ranges::any_of(all, [&](TypeRef each) { return meets(each, b); });
  return std::ranges::all_of(all, [&](TypeRef each) { return is_included(relation, each, b); });
}

bool Relations::holds_for_parts(Relation relation, TypeRef a, TypeRef b) {
  for (std::size_t i = 0; i < a->parts.size(); ++i) {
    if (!holds(relation, a->parts[i], b->parts[i])) return false;
  }
  return true;
}

bool Relations::is_declared_for(const Constructor& constructor, TypeRef type) {
  return expansion(type).sorts.contains(constructor.result->name);
}

bool Relations::is_included(Relation relation, TypeRef alternative, TypeRef wanted) {
  if (is_plain_sort(alternative) && expansion(wanted).sorts.contains(alternative->name)) return true;
  for (const TypeRef each : expansion(wanted).structured) {
    if (each->is_dynamic()) return true;
    if (each->is_variable() ? each->number == alternative->number
                            : each->has_head_of(*alternative) && holds_for_parts(relation, alternative, each))
      return true;
  }
  switch (alternative->kind) {
    case Type::Kind::unknown:
    case Type::Kind::diverging:
    case Type::Kind::input:
    case Type::Kind::subterm: return relation == Relation::consistent;
    case Type::Kind::dynamic:
    case Type::Kind::rebuilt: return relation == Relation::consistent && !has_declared_variable(wanted);
    case Type::Kind::sort: break;
    default: return false;
  }
  // A sort is also included if `wanted` declares each of its constructors too.
  const std::vector<const Constructor*>& own = sorts_.members(alternative->name).constructors;
  return !own.empty() && alternative->parts.empty() && std::ranges::all_of(own, [&](const Constructor* each) {
    return std::ranges::any_of(sorts_.constructors(each->name, each->arguments.size()), [&](const Constructor* other) {
      return other != each && other->variables.empty() && is_declared_for(*other, wanted) &&
             holds(relation, types_.tuple(each->arguments), types_.tuple(other->arguments));
    });
  });
}

bool Relations::meets(TypeRef alternative, TypeRef other) {
  if (alternative->is_opaque() || (is_plain_sort(alternative) && expansion(other).sorts.contains(alternative->name)))
    return true;
  for (const TypeRef each : expansion(other).structured) {
    if (each->is_opaque() || (each->has_head_of(*alternative) && holds_for_parts(Relation::overlap, alternative, each)))
      return true;
  }
  if (alternative->kind != Type::Kind::sort) return false;
  return std::ranges::any_of(sorts_.members(alternative->name).constructors, [&](const Constructor* each) {
    return std::ranges::any_of(sorts_.constructors(each->name, each->arguments.size()), [&](const Constructor* shared) {
      return shared->result->name != alternative->name && is_declared_for(*shared, other);
    });
  });
}

TypeRef Relations::join(TypeRef a, TypeRef b) {
  if (a == b || b->is_never()) return a;
  if (a->is_never()) return b;
  if (a == types_.diverging || b == types_.diverging) return types_.likely(a == types_.diverging ? b : a);
  if (a->is_dynamic() || b->is_dynamic()) {
    // Keep the kind that fits the fewest types.
    for (const TypeRef each : {types_.ill_formed, types_.rebuilt, types_.dynamic}) {
      if (a == each || b == each) return each;
    }
    return types_.unknown;
  }
  TypeList members;
  add_member(a, members);
  add_member(b, members);
  if (members.size() > max_alternatives) return types_.unknown;
  return members.size() == 1 ? members[0] : types_.make({.kind = Type::Kind::one_of, .parts = std::move(members)});
}

void Relations::add_member(TypeRef type, TypeList& members) {
  if (type->kind == Type::Kind::one_of) {
    for (std::size_t i = 0; i < type->parts.size(); ++i) add_member(types_.part(type, i), members);
    return;
  }
  for (TypeRef& member : members) {
    const bool is_likely = member->is_likely || type->is_likely;
    if (member->has_head_of(*type) && member->number == type->number) {
      Type merged = *member;
      for (std::size_t i = 0; i < merged.parts.size(); ++i) merged.parts[i] = join(merged.parts[i], type->parts[i]);
      member = types_.likely(types_.make(std::move(merged)), is_likely);
      return;
    }
    const auto includes = [&](TypeRef large, TypeRef small) {
      return is_plain_sort(large) && is_subtype(small, large);
    };
    if (includes(member, type) || includes(type, member)) {
      member =
          types_.likely(includes(member, type) ? member : type, member->has_likely_parts || type->has_likely_parts);
      return;
    }
  }
  members.push_back(type);
}

void Relations::bind(TypeRef pattern, TypeRef given, Instance& instance) {
  if (!pattern->has_variables) return;
  if (pattern->is_variable()) {
    if (TypeRef* value = instance.value_of(pattern)) *value = *value == nullptr ? given : join(*value, given);
    return;
  }
  const TypeList only{given};
  for (const TypeRef each : given->has_head_of(*pattern) || given->is_never() ? only : alternatives(given)) {
    const bool is_shapeless = each->is_opaque() || each->is_never();
    if (!is_shapeless && !each->has_head_of(*pattern)) continue;
    for (std::size_t i = 0; i < pattern->parts.size(); ++i) {
      const bool keeps_kind = each == types_.dynamic || each == types_.diverging || each->is_never();
      bind(pattern->parts[i], !is_shapeless ? types_.part(each, i) : keeps_kind ? each : types_.unknown, instance);
    }
  }
}

}  // namespace pleach::internal::stratego::types
