#include "ag/grammar.hpp"

#include "ag/host_code.hpp"

namespace pleach::internal::ag {

std::vector<Index> Rule::reads() const {
  std::vector<Index> values;
  if (updated != none) values.push_back(updated);
  for (const Input& input : inputs) values.push_back(input.value);
  return values;
}

Index Production::add(Value value) {
  values.push_back(std::move(value));
  return values.size() - 1;
}

void Production::add(Rule rule) {
  for (const Index target : rule.targets) values[target].rule = rules.size();
  rule.is_copy = !rule.pattern && rule.updated == none && rule.inputs.size() == 1 &&
                 on_one_line(rule.text).size() == rule.inputs[0].length;
  rules.push_back(std::move(rule));
}

std::string Grammar::name_of(const Production& production) const {
  return formatted("{}.{}", owner(production).name.text, production.name.text);
}

Type Grammar::resolve(const syntax::Type& type) const {
  const std::string& text = type.name.text;
  if (type.kind == syntax::Type::Kind::named) {
    if (const Index found = nonterminals.find(text); found != none) return {text, found, &type};
    if (text == "Int") return {"int", none, &type};
    if (text == "Bool") return {"bool", none, &type};
    if (text == "String") return {"std::string", none, &type};
  }
  // Generated code declares a variable as `Type name`, which is not valid for `int[3]` or `int (*)(int)`.
  const bool surrounds_name = text.ends_with(')') || text.ends_with(']');
  return {surrounds_name ? formatted("std::type_identity_t<{}>", text) : text, none, &type};
}

std::string text_of(const Production& production, const Rule& rule) {
  std::string targets;
  for (const Index target : rule.targets) targets += (targets.empty() ? "" : ", ") + production.values[target].name;
  std::string text = on_one_line(rule.text);
  if (rule.updated != none || (rule.origin == Rule::Origin::written && rule.code->is_body)) text = "{ " + text + " }";
  if (rule.updated != none) text = formatted("UPDATE @{} {}", production.values[rule.updated].name, text);
  return formatted("{} = {}", rule.targets.size() == 1 ? targets : "(" + targets + ")", text.empty() ? "{}" : text);
}

std::string_view origin_of(const Rule& rule) {
  switch (rule.origin) {
    case Rule::Origin::written: return "";
    case Rule::Origin::copy: return "copy rule";
    case Rule::Origin::use: return "USE rule";
    case Rule::Origin::self: return "SELF rule";
    case Rule::Origin::unique: return "UNIQUEREF rule";
    case Rule::Origin::initial: return "initial value";
  }
  return {};
}

std::string describe(const Production& production, const Rule& rule) {
  std::string text = text_of(production, rule);
  if (std::size_t longest = 80; text.size() > longest) {
    while (is_continuation_byte(text[longest])) --longest;
    text.replace(longest, nowhere, "...");
  }
  const std::string_view origin = origin_of(rule);
  return formatted("{}: {}{}", place_of(rule.span), text, origin.empty() ? "" : formatted(" ({})", origin));
}

}  // namespace pleach::internal::ag
