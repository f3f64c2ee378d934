// A visit is a function from a node and some inherited values to a struct of synthesized ones. What is only inherited
// is passed by constant reference, what is chained by value, and a cell by reference.
#include <algorithm>

#include "ag/emit_stage.hpp"

namespace pleach::internal::ag {

Signatures::Signatures(const Grammar& of, const Schedule& by, Mode in) : grammar(of), schedule(by), mode(in) {
  std::vector<std::size_t> counts(grammar.nonterminals.size());
  for (const Protocol& protocol : schedule.protocols) {
    numbers_.push_back(++counts[protocol.nonterminal]);
    if (std::ranges::any_of(protocol.visits, &Visit::leaves_frame)) context_ = "arena";
  }
  if (mode == Mode::incremental) context_ = "memo";
}

std::string Signatures::name(Index protocol, Index visit) const {
  const Nonterminal& nonterminal = grammar.nonterminals[schedule.protocols[protocol].nonterminal];
  return formatted("{}_{}_{}", identifier(nonterminal.name.text), numbers_[protocol], visit + 1);
}

std::string Signatures::frame_name(Index protocol, Index visit, const Production& production) const {
  return formatted("{}_frame_{}", name(protocol, visit), identifier(production.name.text));
}

bool Signatures::is_remembered(Index protocol) const {
  return mode == Mode::incremental && grammar.nonterminals[schedule.protocols[protocol].nonterminal].is_incremental;
}

std::string Signatures::body_name(Index protocol, Index visit) const {
  return (is_remembered(protocol) ? "run_" : "visit_") + name(protocol, visit);
}

bool Signatures::has_state(Index protocol, Index visit) const {
  const std::vector<Visit>& visits = schedule.protocols[protocol].visits;
  return visits[visit].leaves_frame || (visit > 0 && visits[visit - 1].leaves_frame);
}

bool Signatures::is_in_place(Index protocol, Index visit, Index attribute) const {
  const Nonterminal& nonterminal = grammar.nonterminals[schedule.protocols[protocol].nonterminal];
  const Visit& the_visit = schedule.protocols[protocol].visits[visit];
  const Attribute& up = nonterminal.synthesized[attribute];
  if (!std::ranges::binary_search(the_visit.wanted, attribute)) return false;
  if (!std::ranges::binary_search(the_visit.parameters, up.partner)) return false;
  const Attribute& down = nonterminal.inherited[up.partner];
  return up.written->is_starred && down.written->is_starred && up.type.text == down.type.text;
}

std::vector<Index> Signatures::results(Index protocol, Index visit) const {
  std::vector<Index> attributes = schedule.protocols[protocol].visits[visit].wanted;
  std::erase_if(attributes, [&](Index attribute) { return is_in_place(protocol, visit, attribute); });
  return attributes;
}

std::string Signatures::parameter_name(const Attribute& attribute) { return identifier("lhs." + attribute.name()); }

std::string Signatures::parameter_list(Index protocol, Index visit) const {
  const Nonterminal& nonterminal = grammar.nonterminals[schedule.protocols[protocol].nonterminal];
  const std::string tree = identifier(nonterminal.name.text);
  std::vector<std::string> list;
  if (!context_.empty()) list.emplace_back(mode == Mode::plain ? "rt::Arena& arena" : "rt::Memo& memo");
  list.push_back(nonterminal.is_sequence() ? formatted("rt::Rest<{}> node", tree) : tree + " const& node");
  for (const Index index : schedule.protocols[protocol].visits[visit].parameters) {
    const Attribute& attribute = nonterminal.inherited[index];
    std::string type = attribute.type.text + (attribute.written->is_starred ? "&" : "");
    if (attribute.partner == none) {
      type = attribute.written->is_starred ? attribute.type.text + " const&"
                                           : formatted("rt::In<{}>", attribute.type.text);
    }
    list.push_back(type + " " + parameter_name(attribute));
  }
  if (has_state(protocol, visit)) list.emplace_back("state_type& state");
  return joined(list);
}

std::string Signatures::forwarded(Index protocol, Index visit) const {
  const Nonterminal& nonterminal = grammar.nonterminals[schedule.protocols[protocol].nonterminal];
  std::string list = context_.empty() ? "node" : context_ + ", node";
  for (const Index index : schedule.protocols[protocol].visits[visit].parameters) {
    const Attribute& attribute = nonterminal.inherited[index];
    const bool is_by_value = attribute.partner != none && !attribute.written->is_starred;
    list += ", " + (is_by_value ? formatted("std::move({})", parameter_name(attribute)) : parameter_name(attribute));
  }
  return has_state(protocol, visit) ? list + ", state" : list;
}

namespace {

class VisitEmitter {
 public:
  VisitEmitter(const Signatures& signatures, Index protocol, Index visit, RuleFunctions& rules, CppWriter& out)
      : signatures_(signatures),
        index_(protocol),
        number_(visit),
        rules_(rules),
        out_(out),
        protocol_(signatures.schedule.protocols[protocol]),
        visit_(protocol_.visits[visit]),
        nonterminal_(signatures.grammar.nonterminals[protocol_.nonterminal]),
        name_(signatures.name(protocol, visit)) {}

  void declare() {
    std::string members;
    for (const Index index : signatures_.results(index_, number_)) {
      const Attribute& attribute = nonterminal_.synthesized[index];
      members += formatted(" {} {};", attribute.type.text, identifier(attribute.name()));
    }
    out_.line("struct {}_result {{{} }};", name_, members);
    for (const Plan& plan : protocol_.plans) declare_frame(plan);
    out_.line("{};", head("visit_" + name_));
  }

  void define() {
    const auto names = [](const Named<Attribute>& attributes, const std::vector<Index>& chosen) {
      std::string text;
      for (const Index index : chosen) text += " " + attributes[index].name();
      return text;
    };
    out_.blank();
    out_.line("// Visit {} of {}:{} ->{}", number_ + 1, protocol_.visits.size(),
              names(nonterminal_.inherited, visit_.parameters), names(nonterminal_.synthesized, visit_.wanted));
    out_.open("{}", head(signatures_.body_name(index_, number_)));
    if (nonterminal_.shape == Shape::data) {
      dispatch_on_node();
    } else {
      dispatch_on_container();
    }
    out_.close();
    if (signatures_.is_remembered(index_)) remember();
  }

 private:
  [[nodiscard]] std::string head(const std::string& function) const {
    return formatted("inline {}_result {}({})", name_, function, signatures_.parameter_list(index_, number_));
  }

  void declare_frame(const Plan& plan) {
    const Production& production = signatures_.grammar.productions[plan.production];
    std::string members;
    Scope scope;
    for (const Index value : plan.stages[number_].kept_values) {
      members +=
          formatted(" {} {};", rules_.type_of(plan.production, value), scope.fresh(production.values[value].name));
    }
    for (const Index child : plan.stages[number_].kept_children) {
      members += formatted(" state_type {};", scope.fresh(production.children[child].name + "_state"));
    }
    if (!members.empty()) out_.line("struct {} {{{} }};", signatures_.frame_name(index_, number_, production), members);
  }

  /// Leaves, which are half of most trees, need no check.
  void check_stack(Index plan) {
    const std::vector<Step>& steps = protocol_.plans[plan].stages[number_].steps;
    if (std::ranges::all_of(steps, [](const Step& step) { return step.child == none; })) return;
    out_.line("if (rt::needs_more_stack()) return rt::on_more_stack({}, {});", signatures_.body_name(index_, number_),
              signatures_.forwarded(index_, number_));
  }

  void stage(Index plan) {
    check_stack(plan);
    emit_stage(signatures_, {index_, plan, number_}, rules_, out_);
  }

  void dispatch_on_node() {
    out_.open("switch (rt::production_of(node))");
    for (Index plan = 0; plan < protocol_.plans.size(); ++plan) {
      const std::string& name = signatures_.grammar.productions[protocol_.plans[plan].production].name.text;
      out_.open("{}: /* {} */", plan + 1 < protocol_.plans.size() ? formatted("case {}", plan) : "default", name);
      stage(plan);
      out_.close();
    }
    out_.close();
  }

  void dispatch_on_container() {
    if (is_loop(signatures_, {index_, 0, number_})) {
      check_stack(0);
      out_.open("for (; !node.empty(); node = node.tail())");
      emit_stage(signatures_, {index_, 0, number_}, rules_, out_);
      out_.close();
    } else if (protocol_.plans.size() == 2) {
      const std::string_view test = nonterminal_.shape == Shape::maybe ? "node.has_value()" : "node.index() == 0";
      out_.open("if ({})", nonterminal_.is_sequence() ? "!node.empty()" : test);
      stage(0);
      out_.close();
    }
    stage(protocol_.plans.size() - 1);
  }

  void remember() {
    std::vector<std::string> inputs;
    std::vector<std::string> outputs;
    for (const Index index : visit_.parameters) {
      const Attribute& attribute = nonterminal_.inherited[index];
      inputs.push_back(Signatures::parameter_name(attribute));
      if (attribute.partner != none && signatures_.is_in_place(index_, number_, attribute.partner)) {
        outputs.push_back(inputs.back());
      }
    }
    if (number_ > 0 && protocol_.visits[number_ - 1].leaves_frame) inputs.emplace_back("state");
    if (visit_.leaves_frame) outputs.emplace_back("state");
    out_.open("{}", head("visit_" + name_));
    out_.line("return memo.visit(node, std::tie({}), std::tie({}), [&] {{ return run_{}({}); }});", joined(inputs),
              joined(outputs), name_, signatures_.forwarded(index_, number_));
    out_.close();
  }

  const Signatures& signatures_;
  Index index_;
  Index number_;
  RuleFunctions& rules_;
  CppWriter& out_;
  const Protocol& protocol_;
  const Visit& visit_;
  const Nonterminal& nonterminal_;
  std::string name_;
};

void emit_entry(const Signatures& signatures, Index protocol, const RuleFunctions& rules, CppWriter& out) {
  const Protocol& entry = signatures.schedule.protocols[protocol];
  const Nonterminal& nonterminal = signatures.grammar.nonterminals[entry.nonterminal];
  const bool is_incremental = signatures.mode == Mode::incremental;
  out.blank();
  out.open("inline Syn_{0} enter({0} const& node, Inh_{0}& inherited{1})", identifier(nonterminal.name.text),
           is_incremental ? ", pleach::ag::Cache& cache" : "");
  if (!signatures.context().empty()) out.line("{}", is_incremental ? "rt::Memo memo(cache);" : "rt::Arena arena;");
  for (const Index index : entry.visits[0].parameters) {
    const Attribute& attribute = nonterminal.inherited[index];
    out.line("auto& {} = inherited.{};", Signatures::parameter_name(attribute), identifier(attribute.name()));
  }
  out.line("auto result = visit_{}({});", signatures.name(protocol, 0), signatures.forwarded(protocol, 0));
  if (is_incremental) out.line("memo.commit();");
  std::vector<std::string> members;
  for (Index index = 0; index < nonterminal.synthesized.size(); ++index) {
    const std::string owner = signatures.is_in_place(protocol, 0, index) ? "inherited." : "result.";
    const std::string member = owner + identifier(nonterminal.synthesized[index].name());
    if (rules.is_built_backwards(nonterminal, index)) out.line("std::reverse({0}.begin(), {0}.end());", member);
    members.push_back(formatted("std::move({})", member));
  }
  out.line("return {{{}}};", joined(members));
  out.close();
}

}  // namespace

void emit_visits(const Grammar& grammar, const Schedule& schedule, Mode mode, RuleFunctions& rules, CppWriter& out) {
  const Signatures signatures(grammar, schedule, mode);
  out.line("using state_type = {}::State;", mode == Mode::plain ? "rt::Arena" : "rt::Memo");
  for (const auto emit : {&VisitEmitter::declare, &VisitEmitter::define}) {
    for (Index protocol = 0; protocol < schedule.protocols.size(); ++protocol) {
      for (Index visit = 0; visit < schedule.protocols[protocol].visits.size(); ++visit) {
        (VisitEmitter(signatures, protocol, visit, rules, out).*emit)();
      }
    }
  }
  for (const Index protocol : schedule.entries) {
    if (protocol != none) emit_entry(signatures, protocol, rules, out);
  }
}

}  // namespace pleach::internal::ag
