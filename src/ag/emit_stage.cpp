#include "ag/emit_stage.hpp"

#include <algorithm>
#include <utility>

namespace pleach::internal::ag {
namespace {

class StageEmitter {
 public:
  StageEmitter(const Signatures& signatures, StageId id, RuleFunctions& rules, CppWriter& out)
      : signatures_(signatures),
        id_(id),
        rules_(rules),
        out_(out),
        protocol_(signatures.schedule.protocols[id.protocol]),
        visit_(protocol_.visits[id.visit]),
        plan_(protocol_.plans[id.plan]),
        stage_(plan_.stages[id.visit]),
        production_(signatures.grammar.productions[plan_.production]),
        nonterminal_(signatures.grammar.owner(production_)),
        roots_(signatures.schedule.aliases[plan_.production].root) {}

  void emit() {
    const bool loops = is_loop(signatures_, id_);
    count_reads(loops);
    place_inputs();
    for (const Step& step : stage_.steps) {
      if (loops && &step == &stage_.steps.back()) return emit_next_iteration(production_.children[step.child]);
      step.rule != none ? run_rule(step.rule) : visit_child(step);
    }
    leave_frame();
    leave();
  }

 private:
  struct Place {
    std::string text;
    bool is_owned = false;  // Whether the C++ expression `text` may be moved from and assigned to.
    std::size_t reads = 0;  // The number of reads that have not been emitted yet.
  };

  Place& place(Index value) { return places_[roots_[value]]; }
  void put(Index value, std::string text, bool is_owned = true) {
    place(value).text = std::move(text);
    place(value).is_owned = is_owned;
  }
  [[nodiscard]] const std::string& type(Index value) const { return rules_.type_of(plan_.production, value); }
  [[nodiscard]] Index result(Index attribute) const { return production_.first_synthesized + attribute; }

  void count_reads(bool loops) {
    for (const Step& step : stage_.steps) {
      for (const Index value : reads_of(signatures_.grammar, signatures_.schedule, plan_, step)) ++place(value).reads;
    }
    for (const Index value : stage_.kept_values) ++place(value).reads;
    for (const Index attribute : visit_.synthesized) place(result(attribute)).reads += loops ? 0 : 1;
  }

  [[nodiscard]] std::string field_text(Index position) const {
    const std::string& name = production_.values[production_.fields[position]].name;
    if (nonterminal_.is_sequence() && name == "tl") return "node.tail().copy()";
    switch (nonterminal_.shape) {
      case Shape::data: return "fields." + identifier(name);
      case Shape::list:
      case Shape::set: return "node.head()";
      case Shape::map: return position == 0 ? "node.head().first" : "node.head().second";
      case Shape::maybe: return "*node";
      case Shape::either: return formatted("std::get<{}>(node)", id_.plan);
      case Shape::tuple: return formatted("std::get<{}>(node)", position);
    }
    return {};
  }

  void place_inputs() {
    bool reads_field = false;
    for (Index i = 0; i < production_.fields.size(); ++i) {
      reads_field |= place(production_.fields[i]).reads > 0;
      put(production_.fields[i], field_text(i), false);
    }
    if (reads_field && nonterminal_.shape == Shape::data) {
      out_.line("auto const& fields = rt::fields_of<{}>(node);", struct_name(signatures_.grammar, production_));
    }
    for (const Index attribute : visit_.parameters) {
      const Attribute& inherited = nonterminal_.inherited[attribute];
      put(production_.first_inherited + attribute, scope_.fresh(Signatures::parameter_name(inherited)),
          inherited.partner != none);
    }
    if (id_.visit == 0) return;
    const Stage& earlier = plan_.stages[id_.visit - 1];
    if (earlier.kept_values.empty() && earlier.kept_children.empty()) return;
    const bool is_shared = signatures_.mode == Mode::incremental;
    const std::string frame = signatures_.frame_name(id_.protocol, id_.visit - 1, production_);
    if (is_shared) {
      out_.line("auto const earlier = std::static_pointer_cast<{} const>(state);", frame);
    } else {
      out_.line("auto* const earlier = static_cast<{}*>(state);", frame);
    }
    Scope members;
    for (const Index value : earlier.kept_values) {
      put(value, "earlier->" + members.fresh(production_.values[value].name), !is_shared);
    }
    for (const Index child : earlier.kept_children) {
      const std::string name = production_.children[child].name + "_state";
      out_.line("state_type {} = earlier->{};", states_[child] = scope_.fresh(name), members.fresh(name));
    }
  }

  [[nodiscard]] bool is_last_read(Index value) { return place(value).is_owned && place(value).reads == 1; }

  std::string read(Index value, bool moves) {
    return moves ? formatted("std::move({})", place(value).text) : place(value).text;
  }

  /// Counts one read of `value`, and returns the C++ expression for it, in std::move if this is the last read of an
  /// owned variable. The generated code must evaluate that expression after all earlier reads.
  std::string take(Index value) {
    const bool moves = is_last_read(value);
    --place(value).reads;
    return read(value, moves);
  }

  void count_down(const std::vector<Index>& values) {
    for (const Index value : values) --place(value).reads;
  }

  /// Returns a mutable C++ variable that holds the value `source`, to be updated in place into `target`. It is the
  /// variable of `source` if this is the last read, and otherwise a new copy. The caller must count the read.
  std::string mutable_place(Index source, Index target) {
    if (is_last_read(source) && type(roots_[source]) == type(target)) return place(source).text;
    std::string name = scope_.fresh(production_.values[target].name);
    out_.line("{} {} = {};", type(target), name, read(source, is_last_read(source)));
    return name;
  }

  void run_rule(Index index) {
    const Rule& rule = production_.rules[index];
    const Index target = rule.targets[0];
    const std::vector<Index> parameters = parameters_of(rule);
    std::vector<std::string> arguments;
    if (rule.origin == Rule::Origin::self && nonterminal_.shape == Shape::data) arguments.emplace_back("node");
    if (rule.updated != none) arguments.push_back(mutable_place(rule.updated, target));
    std::map<Index, bool> may_move;
    for (const Input& input : rule.inputs) {
      const auto [entry, is_first] = may_move.emplace(input.value, input.may_move);
      entry->second &= is_first;
    }
    std::vector<bool> moved;
    for (const Index value : parameters) {
      moved.push_back(may_move[value] && is_last_read(value));
      arguments.push_back(read(value, moved.back()));
    }
    std::string call = formatted("{}({})", rules_.call(plan_.production, index, moved), joined(arguments));
    const Value& value = production_.values[target];
    if (rule.updated != none) {
      out_.line("{};", call);
      put(target, arguments[0]);
      --place(rule.updated).reads;
    } else if (rule.pattern) {
      std::vector<std::string> names;
      for (const Index each : rule.targets) put(each, names.emplace_back(scope_.fresh(production_.values[each].name)));
      out_.line("auto [{}] = {};", joined(names), call);
    } else if (rule.consumed != none && is_last_read(rule.consumed) && type(rule.consumed) == type(target)) {
      put(target, place(rule.consumed).text);
      out_.line("{} = {};", place(target).text, call);
    } else {
      if (signatures_.mode == Mode::incremental && value.kind == Value::Kind::instance &&
          signatures_.grammar.nonterminals[value.type.nonterminal].shape == Shape::data) {
        call = formatted("memo.reuse({})", call);
      }
      put(target, scope_.fresh(value.name));
      out_.line("auto {} = {};", place(target).text, call);
    }
    count_down(parameters);
  }

  [[nodiscard]] bool is_tail(const Child& child) const {
    return nonterminal_.is_sequence() && child.name == "tl" &&
           production_.values[child.tree].kind == Value::Kind::field;
  }

  void visit_child(const Step& step) {
    const Child& child = production_.children[step.child];
    const Nonterminal& nonterminal = signatures_.grammar.nonterminals[child.nonterminal];
    const Index protocol = plan_.protocols[step.child];
    const Visit& visit = signatures_.schedule.protocols[protocol].visits[step.visit];
    std::vector<std::string> arguments;
    if (!signatures_.context().empty()) arguments.push_back(signatures_.context());
    arguments.push_back(is_tail(child) ? "node.tail()" : place(child.tree).text);
    for (const Index attribute : visit.parameters) {
      const Index value = child.first_inherited + attribute;
      if (production_.values[value].is_cell()) {
        arguments.push_back(mutable_place(value, value));
        const Index partner = nonterminal.inherited[attribute].partner;
        if (signatures_.is_in_place(protocol, step.visit, partner)) {
          put(child.first_synthesized + partner, arguments.back());
        }
      } else {
        arguments.push_back(read(value, !production_.values[value].is_read_only() && is_last_read(value)));
      }
    }
    count_down(reads_of(signatures_.grammar, signatures_.schedule, plan_, step));
    if (signatures_.has_state(protocol, step.visit)) {
      std::string& state = states_[step.child];
      if (state.empty()) out_.line("state_type {}{{}};", state = scope_.fresh(child.name + "_state"));
      arguments.push_back(state);
    }
    const std::string call = formatted("visit_{}({})", signatures_.name(protocol, step.visit), joined(arguments));
    const std::vector<Index> results = signatures_.results(protocol, step.visit);
    if (results.empty()) return out_.line("{};", call);
    const std::string name = scope_.fresh(formatted("{}_{}", child.name, step.visit + 1));
    out_.line("auto {} = {};", name, call);
    for (const Index attribute : results) {
      const std::string member = name + "." + identifier(nonterminal.synthesized[attribute].name());
      put(child.first_synthesized + attribute, member);
      if (!is_tail(child) && rules_.is_built_backwards(nonterminal, attribute)) {
        out_.line("std::reverse({0}.begin(), {0}.end());", member);
      }
    }
  }

  void leave_frame() {
    if (!visit_.leaves_frame) return;
    std::vector<std::string> members;
    for (const Index value : stage_.kept_values) members.push_back(take(value));
    for (const Index child : stage_.kept_children) members.push_back(formatted("std::move({})", states_[child]));
    if (members.empty()) return out_.line("state = {{}};");
    out_.line("state = {}.keep({}{{{}}});", signatures_.context(),
              signatures_.frame_name(id_.protocol, id_.visit, production_), joined(members));
  }

  /// Pairs of the name of a visit function's parameter and the value to assign to it. Self-assignments are omitted.
  using Assignments = std::vector<std::pair<std::string, Index>>;

  void add_assignment(Assignments& assignments, Index attribute, Index value) {
    const std::string& parameter = place(production_.first_inherited + attribute).text;
    if (place(value).text != parameter) assignments.emplace_back(parameter, value);
  }

  /// Writes the assignments as if they were simultaneous. One may read a parameter that another overwrites, so if there
  /// are several, they go through temporaries.
  void assign(const Assignments& assignments) {
    std::vector<std::string> sources;
    for (const auto& [parameter, value] : assignments) {
      sources.push_back(take(value));
      if (assignments.size() == 1) continue;
      const std::string next = scope_.fresh("next_" + parameter);
      out_.line("auto {} = {};", next, std::exchange(sources.back(), formatted("std::move({})", next)));
    }
    for (Index i = 0; i < sources.size(); ++i) out_.line("{} = {};", assignments[i].first, sources[i]);
  }

  void emit_next_iteration(const Child& tail) {
    Assignments assignments;
    for (const Index attribute : visit_.parameters)
      add_assignment(assignments, attribute, tail.first_inherited + attribute);
    assign(assignments);
  }

  void leave() {
    Assignments cells;
    std::vector<std::string> members;
    for (const Index attribute : visit_.synthesized) {
      if (signatures_.is_in_place(id_.protocol, id_.visit, attribute)) {
        add_assignment(cells, nonterminal_.synthesized[attribute].partner, result(attribute));
      } else {
        members.push_back(take(result(attribute)));
      }
    }
    if (cells.empty() || members.empty()) {
      assign(cells);
      return out_.line("return {{{}}};", joined(members));
    }
    out_.line("{}_result result{{{}}};", signatures_.name(id_.protocol, id_.visit), joined(members));
    assign(cells);
    out_.line("return result;");
  }

  const Signatures& signatures_;
  StageId id_;
  RuleFunctions& rules_;
  CppWriter& out_;
  const Protocol& protocol_;
  const Visit& visit_;
  const Plan& plan_;
  const Stage& stage_;
  const Production& production_;
  const Nonterminal& nonterminal_;
  const std::vector<Index>& roots_;
  std::map<Index, Place> places_;        // Where each value is stored, keyed by its Aliases::root.
  std::map<Index, std::string> states_;  // For each child, the variable with its state between visits.
  Scope scope_;
};

}  // namespace

bool is_loop(const Signatures& signatures, StageId id) {
  const Protocol& protocol = signatures.schedule.protocols[id.protocol];
  const Plan& plan = protocol.plans[id.plan];
  const Production& production = signatures.grammar.productions[plan.production];
  const std::vector<Step>& steps = plan.stages[id.visit].steps;
  if (!signatures.grammar.owner(production).is_sequence() || steps.empty()) return false;
  const Index tail = production.children.find("tl");
  if (tail == none || steps.back().child != tail || steps.back().visit != id.visit) return false;
  const Child& child = production.children[tail];
  if (plan.protocols[tail] != id.protocol || signatures.has_state(id.protocol, id.visit) ||
      production.values[child.tree].kind != Value::Kind::field) {
    return false;
  }
  const std::vector<Index>& root = signatures.schedule.aliases[plan.production].root;
  const auto is_passed_up = [&](Index up) {
    return root[production.first_synthesized + up] == child.first_synthesized + up;
  };
  const auto can_be_passed_down = [&](Index down) {
    const Index own = production.first_inherited + down;
    return !production.values[own].is_read_only() || root[child.first_inherited + down] == own;
  };
  const Visit& visit = protocol.visits[id.visit];
  return std::ranges::all_of(visit.synthesized, is_passed_up) &&
         std::ranges::all_of(visit.parameters, can_be_passed_down);
}

void emit_stage(const Signatures& signatures, StageId id, RuleFunctions& rules, CppWriter& out) {
  StageEmitter(signatures, id, rules, out).emit();
}

}  // namespace pleach::internal::ag
