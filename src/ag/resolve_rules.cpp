#include <algorithm>

#include "ag/resolve.hpp"

namespace pleach::internal::ag {
namespace {

class RuleResolver {
 public:
  RuleResolver(const Grammar& grammar, Production& production, Host host, Diagnostics& diagnostics)
      : grammar_(grammar),
        nonterminal_(grammar.owner(production)),
        production_(production),
        host_(host),
        diagnostics_(diagnostics) {}

  void run(const std::vector<const syntax::Semantics*>& semantics) {
    declare_children(semantics);
    declare_attributes();
    // Declare the targets of all rules first, because a rule may read a local that is defined further down.
    for (const syntax::Semantics* each : semantics) {
      for (const syntax::Rule& rule : each->rules) claim_targets(rule, rule.pattern);
      for (const syntax::Unique& unique : each->uniques) local(unique.local.text);
    }
    for (const Attribute& attribute : nonterminal_.synthesized) {
      if (attribute.is_self()) production_.values[local(attribute.name())].type = attribute.type;
    }
    for (const syntax::Semantics* each : semantics) {
      for (const syntax::Field& signature : each->local_types) apply_signature(signature);
      for (const syntax::Rule& rule : each->rules) resolve_rule(rule);
    }
    for (const syntax::Semantics* each : semantics) resolve_orders(*each);
  }

 private:
  using Kind = Value::Kind;

  [[nodiscard]] std::string name() const { return grammar_.name_of(production_); }

  /// Reports that `unknown` is not declared, unless a syntax error may hide its declaration.
  void report_unknown(const std::string& unknown, Diagnostic diagnostic) {
    if (!grammar_.recovery.may_define(unknown)) diagnostics_.report(std::move(diagnostic));
  }

  Index local(const std::string& text) {
    Index found = production_.locals.find(text);
    if (found == none) found = production_.locals.add(text, production_.add(Value{Kind::local, "loc." + text}));
    return production_.locals[found];
  }

  void declare_children(const std::vector<const syntax::Semantics*>& semantics) {
    for (const Index field : production_.fields) {
      const Value& value = production_.values[field];
      if (value.type.nonterminal == none) continue;
      production_.children.add(value.name, {value.name, value.type.nonterminal, field});
    }
    for (const syntax::Semantics* each : semantics) {
      for (const syntax::Field& instance : each->instances) declare_instance(instance);
      for (const syntax::Merge& merge : each->merges) {
        declare_instance(merge.child);
        for (const Name& source : merge.sources) {
          if (const Index found = find_child(source); found != none) production_.children[found].is_merged = true;
        }
      }
    }
  }

  /// Declares a computed child, `inst.c : N`. It replaces any existing child with the same name.
  void declare_instance(const syntax::Field& instance) {
    const std::string& text = instance.name.text;
    const Name& type_name = instance.type.name;
    Type type = grammar_.resolve(instance.type);
    if (host_ == Host::haskell && type.nonterminal == none && type_name.text.starts_with("T_")) {
      type.nonterminal = grammar_.nonterminals.find(type_name.text.substr(2));  // UUAG names the semantics of N `T_N`.
    }
    if (type.nonterminal == none) {
      if (grammar_.recovery.may_define(type_name.text)) throw Rejected();
      throw Error(error(Code::undeclared, type_name.span, "there is no nonterminal `{}`", type_name.text)
                      .suggest(type_name.text, grammar_.nonterminals.names()));
    }
    if (const Index first = instances_.find(text); first != none) {
      diagnostics_.report(warning(Code::redeclared, instance.name.span, "`inst.{}` already has a signature", text)
                              .see(production_.values[instances_[first]].type.written->name.span, "the first is here"));
      return;
    }
    const Child child{text, type.nonterminal, production_.add(Value{Kind::instance, "inst." + text, type})};
    instances_.add(text, child.tree);
    if (const Index replaced = production_.children.find(text); replaced != none) {
      production_.children[replaced] = child;
    } else {
      production_.children.add(text, child);
    }
  }

  void declare_attributes() {
    const auto add_all = [&](Kind kind, const std::string& owner, const Named<Attribute>& attributes, Index child) {
      const Index first = production_.values.size();
      for (const Attribute& attribute : attributes) {
        production_.add(Value{kind, owner + "." + attribute.name(), attribute.type, &attribute, child});
      }
      if (production_.values.size() <= max_values) return first;
      throw Error(error(Code::too_large, production_.name.span, "`{}` has over {} attributes", name(), max_values));
    };
    production_.first_inherited = add_all(Kind::inherited, "lhs", nonterminal_.inherited, none);
    production_.first_synthesized = add_all(Kind::synthesized, "lhs", nonterminal_.synthesized, none);
    for (Index i = 0; i < production_.children.size(); ++i) {
      Child& child = production_.children[i];
      const Nonterminal& nonterminal = grammar_.nonterminals[child.nonterminal];
      child.first_inherited = add_all(Kind::child_inherited, child.name, nonterminal.inherited, i);
      child.first_synthesized = add_all(Kind::child_synthesized, child.name, nonterminal.synthesized, i);
    }
  }

  Index find_child(const Name& child) {
    const Index found = production_.children.find(child.text);
    const std::size_t count = production_.children.size();
    if (found != none) return found;
    if (count > 0 && child.text == "first__") return 0;
    if (count > 0 && child.text == "last__") return count - 1;
    Diagnostic diagnostic = error(Code::undeclared, child.span, "`{}` has no child `{}`", name(), child.text);
    if (production_.fields.find(child.text) != none) {
      diagnostic.notes.push_back(formatted("`{}` is a field, but its type is not a nonterminal", child.text));
    }
    report_unknown(child.text, std::move(diagnostic).suggest(child.text, production_.children.names()));
    return none;
  }

  /// Either the inherited or the synthesized attributes of `lhs` or of a child.
  struct Side {
    const Nonterminal* nonterminal;
    bool is_inherited;
    Index first_value;

    [[nodiscard]] const Named<Attribute>& attributes() const {
      return is_inherited ? nonterminal->inherited : nonterminal->synthesized;
    }

    [[nodiscard]] Index find(const std::string& attribute) const {
      const Index found = attributes().find(attribute);
      return found == none ? none : first_value + found;
    }

    [[nodiscard]] Diagnostic lacks(Severity severity, const Name& attribute) const {
      Diagnostic diagnostic = error(Code::undeclared, attribute.span, "`{}` has no {} attribute `{}`",
                                    nonterminal->name.text, is_inherited ? "inherited" : "synthesized", attribute.text);
      diagnostic.severity = severity;
      return std::move(diagnostic).suggest(attribute.text, attributes().names());
    }
  };

  std::optional<Side> side_of(const Name& owner, bool is_read) {
    if (owner.text == "lhs") {
      return Side{&nonterminal_, is_read, is_read ? production_.first_inherited : production_.first_synthesized};
    }
    const Index found = find_child(owner);
    if (found == none) return std::nullopt;
    const Child& child = production_.children[found];
    return Side{&grammar_.nonterminals[child.nonterminal], !is_read,
                is_read ? child.first_synthesized : child.first_inherited};
  }

  Index find_instance(const Name& instance) {
    if (const Index found = instances_.find(instance.text); found != none) return instances_[found];
    report_unknown(instance.text, error(Code::undeclared, instance.span, "`inst.{}` has no signature", instance.text)
                                      .help(formatted("name its nonterminal: `inst.{} : N`", instance.text))
                                      .suggest(instance.text, instances_.names()));
    return none;
  }

  Index find_target(const Name& owner, const Name& attribute) {
    if (owner.text == "loc") return local(attribute.text);
    if (owner.text == "inst") return find_instance(attribute);
    const std::optional<Side> side = side_of(owner, false);
    if (!side) return none;
    const Index value = side->find(attribute.text);
    if (value == none)
      report_unknown(attribute.text, side->lacks(Severity::warning, attribute).note("the rule is ignored"));
    return value;
  }

  Index find_source(const Name& owner, const Name& attribute) {
    if (owner.text == "inst") return find_instance(attribute);
    if (owner.text == "loc") {
      if (const Index found = production_.locals.find(attribute.text); found != none) return production_.locals[found];
      report_unknown(attribute.text,
                     error(Code::undeclared, attribute.span, "`{}` has no local `{}`", name(), attribute.text)
                         .suggest(attribute.text, production_.locals.names()));
      return none;
    }
    const std::optional<Side> side = side_of(owner, true);
    if (!side) return none;
    const Index value = side->find(attribute.text);
    if (value == none) report_unknown(attribute.text, side->lacks(Severity::error, attribute));
    return value;
  }

  /// Resolves a reference without a dot, such as `@x`: a field, a computed child or a local.
  [[nodiscard]] Index find_bare(const std::string& text) const {
    const Production& production = production_;
    for (const Named<Index>* scope : {&production.fields, &instances_, &production.locals}) {
      if (const Index found = scope->find(text); found != none) return (*scope)[found];
    }
    return none;
  }

  std::vector<Input> inputs_of(const Snippet& code) {
    std::vector<Input> inputs;
    for (const Reference& reference : code.references) {
      const bool is_bare = reference.second.empty() || is_member_access(grammar_, production_, reference, host_);
      const std::size_t length = 1 + reference.first.size() + (is_bare ? 0 : 1 + reference.second.size());
      const Span span{code.span.file, static_cast<std::uint32_t>(code.span.offset + reference.offset),
                      static_cast<std::uint32_t>(length)};
      const std::string& first = reference.first;
      const Index value =
          is_bare ? find_bare(first) : find_source(first_name(code, reference), second_name(code, reference));
      if (value != none) {
        inputs.push_back({value, reference.offset, length, reference.may_move && is_bare == reference.second.empty()});
      } else if (is_bare) {
        std::vector<std::string_view> candidates = production_.fields.names();
        for (const std::string_view each : production_.locals.names()) candidates.push_back(each);
        report_unknown(
            first,
            error(Code::undeclared, span, "`{}` has no field or local `{}`", name(), first).suggest(first, candidates));
      }
      if (is_bare && host_ == Host::haskell && production_.children.find(first) != none) {
        diagnostics_.report(warning(Code::misplaced, span, "the child `{}` is read as a value", first));
      }
    }
    return inputs;
  }

  void claim_targets(const syntax::Rule& rule, const syntax::Pattern& pattern) {
    for (const syntax::Pattern& part : pattern.parts) claim_targets(rule, part);
    if (pattern.kind != syntax::Pattern::Kind::target) return;
    const Index value = find_target(pattern.owner, pattern.name);
    if (value == none) return;
    const syntax::Pattern*& claim = claims_[value];
    if (claim != nullptr && !rule.overrides) {
      const std::string& target = production_.values[value].name;
      diagnostics_.report(error(Code::redeclared, rule.span, "`{}` has a second rule for `{}`", name(), target)
                              .see(claim->name.span, "the first is here")
                              .help("to replace the first, write `:=` for `=`"));
    }
    targets_.erase(claim);
    claim = &pattern;
    targets_[claim] = value;
  }

  void apply_signature(const syntax::Field& signature) {
    const Index found = production_.locals.find(signature.name.text);
    if (found == none) return;
    Value& value = production_.values[production_.locals[found]];
    if (value.type.written == nullptr) {
      value.type = grammar_.resolve(signature.type);
    } else {
      diagnostics_.report(warning(Code::redeclared, signature.name.span, "`{}` already has a signature", value.name)
                              .see(value.type.written->name.span, "the first is here"));
    }
  }

  /// Resolves the pattern on a rule's left side, and appends its targets to `rule.targets`. A target that a later rule
  /// overrides with `:=` becomes a wildcard.
  Pattern resolve_pattern(const syntax::Pattern& written, Rule& rule) {
    Pattern pattern{.kind = written.kind, .constructor = written.name.text};
    if (const auto found = targets_.find(&written); found != targets_.end()) {
      pattern.target = rule.targets.size();
      rule.targets.push_back(found->second);
    }
    for (const syntax::Pattern& part : written.parts) pattern.parts.push_back(resolve_pattern(part, rule));
    return pattern;
  }

  void resolve_rule(const syntax::Rule& written) {
    Rule rule{.origin = Rule::Origin::written, .span = written.span, .text = std::string(written.code.span.text())};
    rule.code = &written.code;
    rule.inputs = inputs_of(written.code);
    Pattern pattern = resolve_pattern(written.pattern, rule);
    if (pattern.kind != syntax::Pattern::Kind::target || !pattern.parts.empty()) rule.pattern = std::move(pattern);
    if (written.updated) {
      for (const Input& input : inputs_of(*written.updated)) {
        rule.updated = input.value;
        if (rule.pattern || input.length != written.updated->span.length) {
          diagnostics_.report(
              error(Code::syntax, written.span, "UPDATE needs one whole value as its source, and one target"));
        }
      }
    }
    if (rule.targets.empty()) return;
    if (const Index first = written.label ? labels_.find(written.label->text) : none; first != none) {
      diagnostics_.report(
          error(Code::redeclared, written.label->span, "`{}` has a second rule `{}`", name(), written.label->text)
              .see(production_.rules[production_.values[labels_[first]].rule].span, "the first is here"));
    }
    if (written.label) labels_.add(written.label->text, rule.targets[0]);
    production_.add(std::move(rule));
  }

  Index find_occurrence(const syntax::Occurrence& occurrence, bool is_read) {
    const auto& [owner, attribute] = occurrence;
    if (owner.text.empty()) {
      if (const Index found = labels_.find(attribute.text); found != none) return labels_[found];
      report_unknown(attribute.text,
                     error(Code::undeclared, attribute.span, "`{}` has no rule `{}`", name(), attribute.text)
                         .suggest(attribute.text, labels_.names()));
      return none;
    }
    return is_read || owner.text == "loc" ? find_source(owner, attribute) : find_target(owner, attribute);
  }

  void resolve_orders(const syntax::Semantics& semantics) {
    const auto wait_for = [&](const Snippet& code, Index after) {
      for (const Input& input : inputs_of(code)) {
        if (after != none) production_.orders.push_back({input.value, after, code.span});
      }
    };
    for (const syntax::Order& order : semantics.orders) {
      const Index before = find_occurrence(order.before, true);
      const Index after = find_occurrence(order.after, false);
      if (before != none && after != none) production_.orders.push_back({before, after, order.after.name.span});
    }
    for (const syntax::Advice& augment : semantics.augments) {
      wait_for(augment.code, find_target({"lhs", augment.subject.span}, augment.subject));
    }
    for (const syntax::Advice& around : semantics.arounds) {
      const Index child = find_child(around.subject);
      wait_for(around.code, child == none ? none : production_.children[child].tree);
    }
    for (const syntax::Merge& merge : semantics.merges) {
      production_.add(Rule{.origin = Rule::Origin::written,
                           .span = merge.child.name.span,
                           .targets = {find_instance(merge.child.name)},
                           .text = std::string(merge.code.span.text()),
                           .code = &merge.code,
                           .inputs = inputs_of(merge.code)});
    }
  }

  const Grammar& grammar_;
  const Nonterminal& nonterminal_;
  Production& production_;
  Host host_;
  Diagnostics& diagnostics_;
  Named<Index> instances_;
  Named<Index> labels_;                              // The first target of each labelled rule.
  std::map<Index, const syntax::Pattern*> claims_;   // For each value, the pattern that defines it.
  std::map<const syntax::Pattern*, Index> targets_;  // The inverse of `claims_`.
};

}  // namespace

bool is_member_access(const Grammar& grammar, const Production& production, const Reference& reference, Host host) {
  if (host != Host::cpp) return false;
  const Index child = production.children.find(reference.first);
  if (child == none)
    return production.fields.find(reference.first) != none || production.locals.find(reference.first) != none;
  const Nonterminal& nonterminal = grammar.nonterminals[production.children[child].nonterminal];
  return reference.is_call && nonterminal.synthesized.find(reference.second) == none;
}

void resolve_rules(const Grammar& grammar, Production& production,
                   const std::vector<const syntax::Semantics*>& semantics, Host host, Diagnostics& diagnostics) {
  RuleResolver(grammar, production, host, diagnostics).run(semantics);
}

}  // namespace pleach::internal::ag
