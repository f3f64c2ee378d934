// Generates the definitions for a dynamic rule. For `rules(R : Call(f, es) -> r where s)`, with f and y bound:
//
//   R = ?term%; ?Call(key%1, _); prim("rules_lookup", R, Call(key%1, hole)); dr-first(R%apply(|term%)|term%)
//   R%apply(|term%) = ?(1, y); !term%; (Call(f, es) -> r where s)
//
// `R` has one alternative for each shape of left side, and `R%apply` has one for each stamp.
#include "stratego/dynamic/catalogue.hpp"

namespace pleach::internal::stratego::dynamic {

/// Writes the definitions for all the dynamic rules with one name and the same numbers of parameters.
class Catalogue::Generator {
 public:
  Generator(const Signature& signature, const Family& family, const TermNames& term_names, Nodes& output)
      : name_(std::get<0>(signature)),
        strategy_count_(std::get<1>(signature)),
        term_count_(std::get<2>(signature)),
        family_(family),
        term_names_(term_names),
        make_{family.span},
        output_(output) {}

  void write_applications(const Calls& called) {
    const Node apply = make_.call(name_ + "%apply", strategies(Kind::reference), terms_and(subject()));
    const Node first = make_.call("@dr-first", nodes(apply), nodes(subject()));
    const Node results = make_.sequence(nodes(make_.call("@filter", nodes(apply), {}), make_.match(non_empty())));

    write(name_, make_.choice(for_each_shape("rules_lookup", [&](const Shape&) -> const Node& { return first; })));
    for (const auto& [prefix, lookup] : {std::pair("bagof-", "rules_lookup"), {"bigbagof-", "rules_lookup_all"}}) {
      if (!called.contains(prefix + name_)) continue;
      Nodes options = for_each_shape(lookup, [&](const Shape&) -> const Node& { return results; });
      options.push_back(make_.build(make_.list()));
      write(prefix + name_, make_.choice(std::move(options)));
    }
    if (!called.contains("once-" + name_)) return;
    write("once-" + name_, make_.choice(for_each_shape("rules_lookup", [&](const Shape& shape) {
      const Node closure = make_.variable("closure%");
      Nodes removal = rule_and_key(shape);
      removal.push_back(closure);
      Nodes steps =
          nodes(make_.match(closure), apply, make_.where(make_.primitive("rules_remove", std::move(removal))));
      return make_.call("@dr-first", nodes(make_.scope(nodes(closure), make_.sequence(std::move(steps)))),
                        nodes(subject()));
    })));
  }

  /// Writes `R%apply`. It is applied to a stored rule, which is a stamp and captured values, and runs that rule on its
  /// last term argument.
  void write_variants() {
    if (!family_.value_arities.empty()) write_value_variant(name_ + "%apply", 1);
    for (const Variant& variant : family_.variants) write_variant(name_ + "%apply", variant, {}, variant.rule);
  }

  /// Writes `aux-R`. It is like `R%apply`, but takes the variables of the left side as arguments and does not match the
  /// left side.
  void write_auxiliaries() {
    for (const std::size_t arity : family_.value_arities) write_value_variant("aux-" + name_, arity + 1);
    for (const Variant& variant : family_.variants) {
      Nodes variables;
      for (std::string& name : variables_of(variant.rule[0], term_names_)) {
        variables.push_back(make_.variable(std::move(name)));
      }
      Node rule = variant.rule;
      rule.children[0] = make_.wildcard();
      write_variant("aux-" + name_, variant, variables, std::move(rule));
    }
  }

 private:
  [[nodiscard]] Node subject() const { return make_.variable(subject_variable); }
  [[nodiscard]] Node non_empty() const { return make_.of(Kind::list, nodes(make_.wildcard(), make_.wildcard())); }

  [[nodiscard]] Nodes numbered(Kind kind, const std::string& stem, std::size_t count) const {
    Nodes result;
    for (std::size_t i = 1; i <= count; ++i) result.push_back(make_.named(kind, stem + std::to_string(i)));
    return result;
  }
  [[nodiscard]] Nodes strategies(Kind kind) const { return numbered(kind, "s%", strategy_count_); }
  [[nodiscard]] Nodes terms() const { return numbered(Kind::name, "t%", term_count_); }
  [[nodiscard]] Nodes terms_and(Node last) const {
    Nodes result = terms();
    result.push_back(std::move(last));
    return result;
  }

  [[nodiscard]] Nodes rule_and_key(const Shape& shape) const {
    Nodes arguments = key_of(shape.skeleton, term_names_);
    arguments.insert(arguments.begin(), make_.rule(name_));
    return arguments;
  }

  /// Returns an alternative for each distinct left side. It matches that left side, finds the rules stored under its
  /// key with the primitive `lookup`, and applies the strategy `use(shape)` to them.
  template <typename Use>
  [[nodiscard]] Nodes for_each_shape(const std::string& lookup, const Use& use) const {
    Nodes options;
    for (const Shape& shape : family_.shapes) {
      if (!shape.is_defined) continue;
      Nodes variables = nodes(subject());
      for (std::string& name : variables_of(shape.skeleton, term_names_)) {
        variables.push_back(make_.variable(std::move(name)));
      }
      Nodes steps = nodes(make_.match(make_.named(Kind::alias, subject_variable, nodes(shape.skeleton))),
                          make_.primitive(lookup, rule_and_key(shape)), use(shape));
      options.push_back(make_.scope(std::move(variables), make_.sequence(std::move(steps))));
    }
    return options;
  }

  void write(std::string name, Node body) {
    output_.push_back(make_.definition(std::move(name), strategies(Kind::parameter), terms(), std::move(body)));
  }

  void write_value_variant(std::string name, std::size_t term_count) {
    const Maker make{family_.first_value_rule};
    const Node value = make.variable("value%");
    const Node closure = make.of(Kind::tuple, nodes(make.integer(value_stamp), value));
    Nodes terms = numbered(Kind::name, "t%", term_count);
    Node body = make.sequence(
        nodes(make.match(closure), make.build(terms.back()), make.of(Kind::rule, nodes(make.wildcard(), value))));
    output_.push_back(make.definition(std::move(name), {}, std::move(terms), std::move(body)));
  }

  void write_variant(std::string name, const Variant& variant, const Nodes& variables, Node rule) {
    const Maker make{variant.head.span};
    Nodes terms = variant.head[1].children;
    terms.insert(terms.end(), variables.begin(), variables.end());
    terms.push_back(subject());
    Node body = make.sequence(nodes(make.match(variant.closure), make.build(subject()), std::move(rule)));
    output_.push_back(make.definition(std::move(name), variant.head[0].children, std::move(terms), std::move(body)));
  }

  const std::string& name_;
  std::size_t strategy_count_;
  std::size_t term_count_;
  const Family& family_;
  const TermNames& term_names_;
  Maker make_;
  Nodes& output_;
};

Nodes Catalogue::generate(const std::set<Signature>& defined, const Calls& called) const {
  Nodes output;
  for (const auto& [signature, family] : families_) {
    Generator generator(signature, family, term_names_, output);
    generator.write_applications(called);
    generator.write_variants();
    if (called.contains("aux-" + std::get<0>(signature))) generator.write_auxiliaries();
  }

  for (const auto& [name, facts] : names_) {
    const Maker make{facts.span};
    const Node rule = make.rule(name);
    const Node label = make.variable("label%");
    const Node subject = make.variable("subject%");

    const auto add_if_called = [&](Node definition) {
      if (called.contains(definition.text)) output.push_back(std::move(definition));
    };
    add_if_called(make.definition("all-keys-" + name, {}, {}, make.primitive("rules_keys", nodes(rule))));
    add_if_called(
        make.definition("innermost-scope-" + name, nodes(make.named(Kind::parameter, "s%")), {},
                        make.call("@dr-get-first-scope-label", nodes(make.named(Kind::reference, "s%")), nodes(rule))));

    // Don't generate `undefine-R` or `new-R` if the user has a strategy of that name, unless R uses `depends on`. The
    // generated ones never fail, so as further alternatives they would hide the failures of the user's strategy.
    if (facts.is_dependent || !defined.contains({"undefine-" + name, 0, 1})) {
      add_if_called(make.definition("undefine-" + name, {}, nodes(subject),
                                    make.where(make.primitive("rules_invalidate", nodes(rule, subject)))));
    }
    if (facts.is_dependent || !defined.contains({"new-" + name, 0, 2})) {
      Nodes steps = nodes(make.primitive("rules_label", nodes(rule, label)),
                          make.primitive("rules_declare", nodes(rule, subject)));
      add_if_called(
          make.definition("new-" + name, {}, nodes(label, subject), make.where(make.sequence(std::move(steps)))));
    }
  }
  return output;
}

}  // namespace pleach::internal::stratego::dynamic
