#include "stratego/types/type.hpp"

#include <algorithm>
#include <boost/container_hash/hash.hpp>

#include "support/format.hpp"
#include "support/text.hpp"

namespace pleach::internal::stratego::types {

std::size_t TypeTable::Hash::operator()(TypeRef type) const {
  std::size_t hash = std::hash<std::string_view>()(type->name);
  boost::hash_combine(hash,
                      (type->number << 5U) + (static_cast<unsigned>(type->kind) << 1U) + (type->is_likely ? 1 : 0));
  for (const TypeRef part : type->parts) boost::hash_combine(hash, part);
  return hash;
}

bool TypeTable::Equal::operator()(TypeRef a, TypeRef b) const {
  return a->kind == b->kind && a->is_likely == b->is_likely && a->number == b->number && a->name == b->name &&
         a->parts == b->parts;
}

TypeRef TypeTable::make(Type type) {
  type.size = 1;
  for (const TypeRef part : type.parts) type.size += part->size;
  if (type.size > max_size) {
    if (type.kind == Type::Kind::one_of) return unknown;
    std::ranges::fill(type.parts, unknown);
    type.size = 1 + static_cast<std::uint32_t>(type.parts.size());
  }
  if (const auto found = known_.find(&type); found != known_.end()) return found->second;
  type.has_variables = type.is_variable() || std::ranges::any_of(type.parts, &Type::has_variables);
  type.has_likely_parts = type.is_likely || std::ranges::any_of(type.parts, &Type::has_likely_parts);
  const TypeRef made = &types_.emplace_back(std::move(type));
  known_.emplace(made, made);
  return made;
}

TypeRef TypeTable::variable(std::string_view name) {
  TypeRef& known = named_variables_[name];
  if (known == nullptr) known = fresh(Type::Kind::variable, name);
  return known;
}

TypeRef TypeTable::likely(TypeRef type, bool is_likely) {
  if (!is_likely || type->is_likely || type->is_dynamic() || type->is_never()) return type;
  Type copy = *type;
  copy.is_likely = true;
  return make(std::move(copy));
}

TypeRef TypeTable::with_parts(TypeRef type, const std::function<TypeRef(TypeRef)>& change) {
  Type copy = *type;
  for (TypeRef& part : copy.parts) part = change(part);
  return make(std::move(copy));
}

TypeRef TypeTable::certain(TypeRef type) {
  if (!type->has_likely_parts) return type;
  return type->is_likely ? unknown : with_parts(type, [&](TypeRef part) { return certain(part); });
}

TypeRef TypeTable::assumed(TypeRef type) {
  if (!type->has_likely_parts) return type;
  Type copy = *type;
  copy.is_likely = false;
  return with_parts(&copy, [&](TypeRef part) { return assumed(part); });
}

TypeRef TypeTable::substituted(TypeRef type, const std::function<TypeRef(TypeRef)>& replacement) {
  if (!type->has_variables) return type;
  if (!type->is_variable()) return with_parts(type, [&](TypeRef part) { return substituted(part, replacement); });
  const TypeRef value = replacement(assumed(type));
  return value == nullptr ? type : likely(value, type->is_likely);
}

std::string text_of(TypeRef type) {
  std::vector<std::string> parts;
  for (const TypeRef part : type->parts) {
    const bool has_operator =
        part->kind == Type::Kind::one_of || (part->kind == Type::Kind::tuple && part->parts.size() > 1);
    std::string text =
        type->kind == Type::Kind::tuple && has_operator ? formatted("({})", text_of(part)) : text_of(part);
    if (type->kind != Type::Kind::one_of || std::ranges::count(parts, text) == 0) parts.push_back(std::move(text));
  }
  switch (type->kind) {
    case Type::Kind::tuple: return parts.size() > 1 ? joined(parts, " * ") : formatted("({})", joined(parts));
    case Type::Kind::one_of:
      if (constexpr std::size_t max_shown = 5; parts.size() > max_shown) {
        parts.resize(max_shown);
        parts.back() = "...";
      }
      return joined(parts, " | ");
    default: break;
  }
  if (type->name.empty()) return "?";
  return parts.empty() ? std::string(type->name) : formatted("{}({})", type->name, joined(parts));
}

TypeRef* Instance::value_of(TypeRef variable) {
  const auto found = std::ranges::find(variables_, variable);
  return found == variables_.end() ? nullptr : &values_[static_cast<std::size_t>(found - variables_.begin())];
}

TypeRef Instance::applied_to(TypeRef type) {
  if (variables_.empty()) return type;
  return types_->substituted(type, [&](TypeRef variable) -> TypeRef {
    const TypeRef* value = value_of(variable);
    if (value == nullptr) return nullptr;
    return *value != nullptr ? *value : types_->unknown;
  });
}

}  // namespace pleach::internal::stratego::types
