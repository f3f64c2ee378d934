#include <algorithm>

#include "ag/host_code.hpp"
#include "ag/resolve.hpp"

namespace pleach::internal::ag {
namespace {

class RuleSupplier {
 public:
  RuleSupplier(const Grammar& grammar, Production& production, Diagnostics& diagnostics)
      : grammar_(grammar),
        nonterminal_(grammar.owner(production)),
        production_(production),
        diagnostics_(diagnostics) {}

  void run(const std::vector<const syntax::Semantics*>& semantics) {
    production_.lacks_rules = std::ranges::any_of(semantics, &syntax::Semantics::lacks_rules);
    supply_uniques(semantics);
    for (Index i = 0; i < nonterminal_.inherited.size(); ++i) {
      latest_[nonterminal_.inherited[i].name()] = production_.first_inherited + i;
    }
    for (const Child& child : production_.children) {
      const Nonterminal& nonterminal = grammar_.nonterminals[child.nonterminal];
      for (Index i = 0; i < nonterminal.inherited.size(); ++i) supply(child.first_inherited + i);
      for (Index i = 0; i < nonterminal.synthesized.size() && !child.is_merged; ++i) {
        latest_[nonterminal.synthesized[i].name()] = child.first_synthesized + i;
      }
    }
    for (Index i = 0; i < nonterminal_.synthesized.size(); ++i) {
      if (nonterminal_.synthesized[i].is_self()) supply_self(nonterminal_.synthesized[i].name());
      supply(production_.first_synthesized + i);
    }
  }

 private:
  using Origin = Rule::Origin;

  static Index value_in(const Named<Index>& scope, std::string_view name) {
    const Index found = scope.find(name);
    return found == none ? none : scope[found];
  }

  [[nodiscard]] Index synthesized_by(const Child& child, std::string_view name) const {
    const Index found = grammar_.nonterminals[child.nonterminal].synthesized.find(name);
    return found == none || child.is_merged ? none : child.first_synthesized + found;
  }

  [[nodiscard]] Rule start(Origin origin, Index target, const Snippet* code = nullptr) const {
    return {.origin = origin, .span = production_.name.span, .targets = {target}, .code = code};
  }

  void read(Rule& rule, Index value) const {
    const std::string reference = "@" + production_.values[value].name;
    rule.inputs.push_back({value, rule.text.size(), reference.size(), true});
    rule.text += reference;
  }

  void copy(Index target, Index source) {
    Rule rule = start(Origin::copy, target);
    read(rule, source);
    production_.add(std::move(rule));
  }

  void constant(Origin origin, Index target, const Snippet& code) {
    Rule rule = start(origin, target, &code);
    rule.text = code.span.text();
    production_.add(std::move(rule));
  }

  void supply(Index target) {
    const Value& value = production_.values[target];
    if (value.rule != none) return;
    const syntax::Attribute& attribute = *value.attribute->written;
    const std::string& name = attribute.name.text;
    // A wrong guess at a skipped rule could make a cycle.
    if (production_.lacks_rules || grammar_.recovery.may_define(name)) return;
    if (const Index local = value_in(production_.locals, name); local != none) return copy(target, local);
    if (attribute.combine && !value.is_inherited()) return combine(target, *attribute.combine, attribute.unit);
    if (const auto found = latest_.find(name); found != latest_.end()) return copy(target, found->second);
    if (attribute.initial) return constant(Origin::initial, target, *attribute.initial);
    const Index field = value_in(production_.fields, name);
    if (field == none || production_.children.find(name) != none) return;
    diagnostics_.report(warning(Code::missing_rule, production_.name.span, "`{}` takes `{}` from the field `{}`",
                                grammar_.name_of(production_), value.name, name)
                            .help(formatted("if that is meant, write `{} = @{}`", value.name, name)));
    copy(target, field);
  }

  void combine(Index target, const Snippet& code, const Snippet& unit) {
    std::vector<Index> parts;
    for (const Child& child : production_.children) {
      const Index part = synthesized_by(child, production_.values[target].attribute->name());
      if (part != none) parts.push_back(part);
    }
    if (parts.empty()) return constant(Origin::use, target, unit);
    const std::string operation = on_one_line(code.span.text());
    const bool is_infix = operation.find_first_not_of("!#$%&*+./<=>?\\^|-~:,") == nowhere || operation[0] == '`';
    Rule rule = start(Origin::use, target, &code);
    for (const Index part : parts) {
      const bool is_last = part == parts.back();
      if (!is_last && !is_infix) rule.text += operation + "(";
      read(rule, part);
      if (!is_last) rule.text += is_infix ? " " + operation + " " : ", ";
    }
    if (!is_infix) rule.text.append(parts.size() - 1, ')');
    production_.add(std::move(rule));
  }

  /// Supplies the rule that rebuilds the node for the SELF attribute `name`. It has one input for each field, in order.
  void supply_self(const std::string& name) {
    const Index target = value_in(production_.locals, name);
    if (production_.values[target].rule != none) return;
    Rule rule = start(Origin::self, target);
    rule.text = formatted("{}_{}{{", nonterminal_.name.text, production_.name.text);
    for (const Index field : production_.fields) {
      const Value& value = production_.values[field];
      const Index child = production_.children.find(value.name);
      Index part = none;
      if (value.type.nonterminal == none) {
        if (value.name != name) part = value_in(production_.locals, value.name);
      } else if (production_.children[child].nonterminal == value.type.nonterminal) {
        part = synthesized_by(production_.children[child], name);
      }
      if (!rule.inputs.empty()) rule.text += ", ";
      read(rule, part == none ? field : part);
    }
    rule.text += "}";
    production_.add(std::move(rule));
  }

  void supply_uniques(const std::vector<const syntax::Semantics*>& semantics) {
    std::map<std::string, std::map<std::string, Name>> locals_by_chain;
    std::map<std::string, Span> seen;
    for (const syntax::Semantics* each : semantics) {
      for (const auto& [local, chain] : each->uniques) {
        const Index inherited = nonterminal_.inherited.find(chain.text);
        if (inherited == none || nonterminal_.inherited[inherited].partner == none) {
          if (grammar_.recovery.may_define(chain.text)) {
            production_.lacks_rules = true;
            continue;
          }
          std::vector<std::string_view> chains;
          for (const Attribute& attribute : nonterminal_.inherited) {
            if (attribute.partner != none) chains.emplace_back(attribute.name());
          }
          diagnostics_.report(error(Code::undeclared, chain.span, "`{}` has no chained attribute `{}` to draw from",
                                    nonterminal_.name.text, chain.text)
                                  .suggest(chain.text, chains));
        } else if (const auto [first, is_new] = seen.try_emplace(local.text, local.span); !is_new) {
          diagnostics_.report(error(Code::redeclared, local.span, "`loc.{}` has a second UNIQUEREF", local.text)
                                  .see(first->second, "the first is here"));
        } else if (production_.values[value_in(production_.locals, local.text)].rule == none) {
          locals_by_chain[chain.text].emplace(local.text, local);
        }
      }
    }
    for (const auto& [chain, locals] : locals_by_chain) supply_unique(chain, locals);
  }

  /// Adds the rule that draws a unique value from the chained attribute `chain` for each of `locals`. Its last target
  /// passes the advanced counter on, to the first child that has the chain or else to `lhs`, unless that attribute
  /// already has a rule.
  void supply_unique(const std::string& chain, const std::map<std::string, Name>& locals) {
    const Index source = production_.first_inherited + nonterminal_.inherited.find(chain);
    const Name& first = locals.begin()->second;
    Rule rule{.origin = Origin::unique, .span = first.span, .pattern = Pattern{}, .text = "nextUnique("};
    read(rule, source);
    rule.text += ")";
    for (const auto& local : locals) {
      rule.targets.push_back(value_in(production_.locals, local.first));
      Type& type = production_.values[rule.targets.back()].type;
      if (type.text.empty()) type = production_.values[source].type;
    }
    Index next = production_.first_synthesized + nonterminal_.synthesized.find(chain);
    for (const Child& child : production_.children) {
      const Named<Attribute>& inherited = grammar_.nonterminals[child.nonterminal].inherited;
      if (const Index found = inherited.find(chain); found != none && inherited[found].partner != none) {
        next = child.first_inherited + found;
        break;
      }
    }
    if (production_.values[next].rule == none) rule.targets.push_back(next);
    production_.add(std::move(rule));
  }

  const Grammar& grammar_;
  const Nonterminal& nonterminal_;
  Production& production_;
  Diagnostics& diagnostics_;
  // For each attribute name, the value that a copy rule would read at this point.
  std::map<std::string, Index> latest_;
};

}  // namespace

void supply_rules(const Grammar& grammar, Production& production,
                  const std::vector<const syntax::Semantics*>& semantics, Diagnostics& diagnostics) {
  RuleSupplier(grammar, production, diagnostics).run(semantics);
}

Diagnostic missing_rule(Severity severity, const Grammar& grammar, const Production& production, const Value& value) {
  Diagnostic diagnostic = error(Code::missing_rule, production.name.span, "`{}` has no rule for `{}`",
                                grammar.name_of(production), value.name);
  diagnostic.severity = severity;
  return std::move(diagnostic)
      .help(formatted("add `SEM {} | {} {} = ...`", grammar.owner(production).name.text, production.name.text,
                      value.name));
}

}  // namespace pleach::internal::ag
