// Writes each visit as a function from a node and inherited values to a struct of synthesized values. An inherited-only
// attribute is passed as read-only (rt::In), a chained one by value, and a starred (in-place) one by reference.
#include <algorithm>

#include "ag/emit_stage.hpp"

namespace pleach::internal::ag {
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
              names(nonterminal_.inherited, visit_.parameters), names(nonterminal_.synthesized, visit_.synthesized));
    out_.open("{}", head(signatures_.body_name(index_, number_)));
    if (nonterminal_.shape == Shape::data) {
      dispatch_on_node();
    } else {
      dispatch_on_container();
    }
    out_.close();
    if (signatures_.is_memoized(index_)) emit_memo_wrapper();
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

  /// Writes the check for stack space, unless the production of `plan` visits no child in this visit. That exempts
  /// leaves, which are half of most trees.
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

  void emit_memo_wrapper() {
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
