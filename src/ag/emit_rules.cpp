// Writes each rule as a small function whose parameters are the values that it reads. `@lhs.min` becomes `_lhs_min`,
// which has the same length, so columns in C++ errors match those in the grammar.
#include <algorithm>

#include "ag/emit.hpp"
#include "ag/host_code.hpp"

namespace pleach::internal::ag {
namespace {

using Arguments = std::map<Index, std::string>;  // The C++ expression for each value that a rule reads.

std::string substituted(const Rule& rule, const Arguments& arguments) {
  std::string text;
  std::size_t at = 0;
  for (const Input& input : rule.inputs) {
    text += rule.text.substr(at, input.offset - at) + arguments.at(input.value);
    at = input.offset + input.length;
  }
  return text + rule.text.substr(at);
}

void emit_expression(const Rule& rule, const std::string& text, CppWriter& out) {
  if (rule.origin != Rule::Origin::written && text.find("//") == nowhere) {
    return out.line("return {};", on_one_line(text).empty() ? "{}" : text);
  }
  if (rule.code->is_body) return out.quote(rule.code->span, rule.code->column, text);
  out.line("return");
  out.quote(rule.code->span, rule.code->column,
            on_one_line(text).empty() ? "{};" : text + (text.find("//") == nowhere ? ";" : "\n;"));
}

/// The C++ for a rule whose left side is a pattern, such as `loc.(a, b)`: statements that destructure the rule's result
/// `_all`, and an expression for each target.
class PatternCode {
 public:
  PatternCode(const Pattern& pattern, std::size_t target_count) : targets(target_count) { bind(pattern, "_all"); }

  std::vector<std::string> statements;
  std::vector<std::string> targets;

 private:
  void bind(const Pattern& pattern, const std::string& source) {
    using Kind = syntax::Pattern::Kind;
    const std::string& constructor = pattern.constructor;
    if (pattern.target != none) {
      targets[pattern.target] = formatted("std::move({})", source);
      if (!pattern.parts.empty()) bind(pattern.parts[0], declare("auto", source));
    } else if (pattern.parts.empty()) {
      return;
    } else if (pattern.kind == Kind::target) {
      bind(pattern.parts[0], source);
    } else if (pattern.parts.size() == 1 && constructor == "Just") {
      bind(pattern.parts[0], declare("auto&", source + ".value()"));
    } else if (pattern.parts.size() == 1 && (constructor == "Left" || constructor == "Right")) {
      bind(pattern.parts[0], declare("auto&", formatted("std::get<{}>({})", constructor == "Left" ? 0 : 1, source)));
    } else {
      std::vector<std::string> names(pattern.parts.size());
      for (std::string& name : names) name = formatted("_{}", ++count_);
      statements.push_back(formatted(
          "auto& [{}] = {};", joined(names),
          pattern.kind == Kind::tuple ? source : formatted("rt::matched<{}>({})", identifier(constructor), source)));
      for (Index i = 0; i < names.size(); ++i) bind(pattern.parts[i], names[i]);
    }
  }

  std::string declare(std::string_view type, const std::string& value) {
    statements.push_back(formatted("{} _{} = {};", type, ++count_, value));
    return formatted("_{}", count_);
  }

  std::size_t count_ = 0;
};

void emit_unique(const Production& production, const Rule& rule, const std::string& chain, CppWriter& out) {
  std::string statements;
  std::vector<std::string> results;
  std::string state = chain;
  for (const Index target : rule.targets) {
    if (production.values[target].kind != Value::Kind::local) {
      results.push_back(state);
      continue;
    }
    statements += formatted("auto [_next{0}, _drawn{0}] = nextUnique({1}); ", results.size(), state);
    state = formatted("std::move(_next{})", results.size());
    results.push_back(formatted("std::move(_drawn{})", results.size()));
  }
  out.line("{}return {{{}}};", statements, joined(results));
}

/// Writes the body of a DATA node's SELF rule, which returns the existing node if no field has changed.
void emit_data_self(const Grammar& grammar, const Production& production, const Rule& rule,
                    const std::vector<std::string>& parts, const Arguments& names, CppWriter& out) {
  const std::string name = struct_name(grammar, production);
  std::vector<std::string> tests;
  for (Index i = 0; i < parts.size(); ++i) {
    if (rule.inputs[i].value == production.fields[i]) continue;
    tests.push_back(formatted("rt::unchanged(rt::fields_of<{}>(node).{}, {})", name,
                              identifier(production.values[production.fields[i]].name),
                              names.at(rule.inputs[i].value)));
  }
  if (tests.empty()) return out.line("return node;");
  out.line("if ({}) return node;", joined(tests, " && "));
  out.line("return {}{{{}}};", name, joined(parts));
}

void emit_container_self(const Nonterminal& container, const Production& production, std::vector<std::string> parts,
                         bool is_backwards, CppWriter& out) {
  const std::string type = identifier(container.name.text);
  if (container.is_sequence() && !parts.empty()) {
    out.line("{} all = {};", type, parts.back());
    parts.pop_back();
    if (container.shape == Shape::list) {
      out.line("all.insert(all.{}(), {});", is_backwards ? "end" : "begin", parts[0]);
    } else {
      out.line("all.{}(all.begin(), {});", container.shape == Shape::map ? "insert_or_assign" : "insert",
               joined(parts));
    }
    return out.line("return all;");
  }
  if (container.shape == Shape::maybe && !parts.empty()) parts.insert(parts.begin(), "std::in_place");
  if (container.shape == Shape::either) {
    parts.insert(parts.begin(), formatted("std::in_place_index<{}>", container.productions.find(production.name.text)));
  }
  out.line("return {}({});", type, joined(parts));
}

bool takes_node(const Grammar& grammar, const Production& production, const Rule& rule) {
  return rule.origin == Rule::Origin::self && grammar.owner(production).shape == Shape::data;
}

}  // namespace

RuleFunctions::RuleFunctions(const Grammar& grammar, const Schedule& schedule)
    : grammar_(grammar), schedule_(schedule), functions_(grammar.productions.size()), types_(functions_.size()) {
  Scope scope;
  for (Index index = 0; index < grammar.productions.size(); ++index) name_rules(index, scope);
}

void RuleFunctions::name_rules(Index index, Scope& scope) {
  const Production& production = grammar_.productions[index];
  const std::string prefix = struct_name(grammar_, production) + "_";
  for (const Rule& rule : production.rules) {
    functions_[index].push_back({scope.fresh(prefix + production.values[rule.targets[0]].name)});
  }
  std::vector<std::string>& types = types_[index];
  types.resize(production.values.size());
  for (const Index value : schedule_.aliases[index].order) {
    types[value] = production.values[value].type.text;
    if (!types[value].empty()) continue;
    const Rule& rule = production.rules[production.values[value].rule];
    const Index source = rule.is_copy ? rule.inputs[0].value : rule.updated;
    types[value] = source != none ? types[source] : scope.fresh(prefix + production.values[value].name + "_type");
  }
}

std::string RuleFunctions::call(Index production, Index rule, std::vector<bool> moved) {
  Function& function = functions_[production][rule];
  function.forms.insert(std::move(moved));
  return function.name;
}

bool RuleFunctions::is_built_backwards(const Nonterminal& list, Index attribute) const {
  if (list.shape != Shape::list || !list.synthesized[attribute].is_self()) return false;
  for (const Index index : list.productions) {
    const Production& production = grammar_.productions[index];
    const Index result = production.first_synthesized + attribute;
    const Index local = production.locals[production.locals.find(list.synthesized[attribute].name())];
    const Index tail = production.children.find("tl");
    const Index rest = tail == none ? none : production.children[tail].first_synthesized + attribute;
    if (tail != none && production.values[production.children[tail].tree].kind != Value::Kind::field) return false;
    for (const Rule& rule : production.rules) {
      const auto is_involved = [&](Index value) { return value == result || value == local || value == rest; };
      if (std::ranges::none_of(rule.reads(), is_involved) && std::ranges::none_of(rule.targets, is_involved)) continue;
      const bool is_supplied = (rule.origin == Rule::Origin::self && rule.targets[0] == local) ||
                               (rule.origin == Rule::Origin::copy && rule.targets[0] == result);
      if (!is_supplied) return false;
    }
  }
  return true;
}

void RuleFunctions::emit_function(Index index, Index rule_index, const std::vector<bool>& moved, CppWriter& out) const {
  const Production& production = grammar_.productions[index];
  const Nonterminal& nonterminal = grammar_.owner(production);
  const Rule& rule = production.rules[rule_index];
  const auto declared = [&](Index target) { return production.values[target].type.text; };

  std::vector<std::string> parameters;
  if (takes_node(grammar_, production, rule)) parameters.push_back(identifier(nonterminal.name.text) + " const& node");
  if (rule.updated != none) parameters.push_back(types_[index][rule.targets[0]] + "& it");
  Scope scope;
  Arguments names;
  Arguments arguments;
  for (const Index value : parameters_of(rule)) {
    const bool is_moved = moved[names.size()];
    const std::string& name = names[value] = scope.fresh("_" + production.values[value].name);
    parameters.push_back(formatted("{}{} {}", types_[index][value], is_moved ? "&&" : " const&", name));
    arguments[value] = is_moved ? formatted("std::move({})", name) : name;
  }

  std::string result = rule.pattern ? "" : declared(rule.targets[0]);
  if (rule.updated != none) result = "void";
  if (rule.origin == Rule::Origin::unique) {
    std::vector<std::string> types(rule.targets.size());
    std::ranges::transform(rule.targets, types.begin(), declared);
    result = formatted("std::tuple<{}>", joined(types));
  }
  // C++ errors in an implicit rule point at the user's code that it contains, such as a USE operator, or else at the
  // production.
  const auto point = [&] { out.from(rule.code != nullptr ? rule.code->span : rule.span); };
  point();
  out.open("inline {} {}({})", result.empty() ? "auto" : result, functions_[index][rule_index].name,
           joined(parameters));
  point();
  if (rule.origin == Rule::Origin::unique) {
    emit_unique(production, rule, arguments.begin()->second, out);
  } else if (rule.origin == Rule::Origin::self) {
    std::vector<std::string> parts;
    for (const Input& input : rule.inputs) parts.push_back(arguments[input.value]);
    if (nonterminal.shape == Shape::data) {
      emit_data_self(grammar_, production, rule, parts, names, out);
    } else {
      const std::string attribute = production.values[rule.targets[0]].name.substr(std::string_view("loc.").size());
      const bool is_backwards = is_built_backwards(nonterminal, nonterminal.synthesized.find(attribute));
      emit_container_self(nonterminal, production, parts, is_backwards, out);
    }
  } else if (rule.updated != none) {
    out.quote(rule.code->span, rule.code->column, substituted(rule, arguments));
  } else if (rule.pattern) {
    out.open("auto _all = [&]");
    emit_expression(rule, substituted(rule, arguments), out);
    out.close("();");
    const PatternCode code(*rule.pattern, rule.targets.size());
    std::vector<std::string> types;
    for (Index i = 0; i < rule.targets.size(); ++i) {
      const std::string type = declared(rule.targets[i]);
      types.push_back(type.empty() ? formatted("std::decay_t<decltype({})>", code.targets[i]) : type);
    }
    point();
    out.line("{} return std::tuple<{}>({});", joined(code.statements, " "), joined(types), joined(code.targets));
  } else {
    emit_expression(rule, substituted(rule, arguments), out);
  }
  out.close();
}

void RuleFunctions::emit_deduced_types(Index index, Index rule_index, CppWriter& out) const {
  const Production& production = grammar_.productions[index];
  const Rule& rule = production.rules[rule_index];
  const Function& function = functions_[index][rule_index];
  if (rule.is_copy || rule.updated != none) return;
  std::vector<std::string> arguments;
  for (const Index value : parameters_of(rule)) {
    const bool is_moved = (*function.forms.begin())[arguments.size()];
    arguments.push_back(formatted("std::declval<{}{}>()", types_[index][value], is_moved ? "" : " const&"));
  }
  const std::string type = formatted("decltype({}({}))", function.name, joined(arguments));
  for (Index i = 0; i < rule.targets.size(); ++i) {
    if (!production.values[rule.targets[i]].type.text.empty()) continue;
    out.from(rule.span);
    out.line("using {} = {};", types_[index][rule.targets[i]],
             rule.pattern ? formatted("std::tuple_element_t<{}, {}>", i, type) : type);
  }
}

void RuleFunctions::emit(CppWriter& out) const {
  for (Index index = 0; index < grammar_.productions.size(); ++index) {
    const Production& production = grammar_.productions[index];
    const Aliases& aliases = schedule_.aliases[index];
    std::vector<bool> is_written(production.rules.size());
    std::vector<bool> is_computed(production.values.size());
    // Dependency order ensures that a deduced type is declared before it is used as a parameter type.
    for (const Index value : aliases.order) {
      const Index rule = production.values[value].rule;
      if (rule == none || is_written[rule]) continue;
      is_written[rule] = true;
      const Index root = aliases.root[value];
      if (root != value && is_computed[root] && types_[index][root] != types_[index][value]) {
        out.from(production.rules[rule].span);
        out.line("static_assert(std::is_convertible_v<{} const&, rt::In<{}>>, \"the type does not fit {}\");",
                 types_[index][root], types_[index][value], production.values[value].name);
      }
      if (functions_[index][rule].forms.empty()) continue;
      for (const std::vector<bool>& moved : functions_[index][rule].forms) emit_function(index, rule, moved, out);
      emit_deduced_types(index, rule, out);
      for (const Index target : production.rules[rule].targets) is_computed[target] = true;
    }
  }
  out.from_here();
}

}  // namespace pleach::internal::ag
