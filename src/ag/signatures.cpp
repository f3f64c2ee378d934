#include "ag/signatures.hpp"

#include <algorithm>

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

bool Signatures::is_memoized(Index protocol) const {
  return mode == Mode::incremental && grammar.nonterminals[schedule.protocols[protocol].nonterminal].is_incremental;
}

std::string Signatures::body_name(Index protocol, Index visit) const {
  return (is_memoized(protocol) ? "run_" : "visit_") + name(protocol, visit);
}

bool Signatures::has_state(Index protocol, Index visit) const {
  const std::vector<Visit>& visits = schedule.protocols[protocol].visits;
  return visits[visit].leaves_frame || (visit > 0 && visits[visit - 1].leaves_frame);
}

bool Signatures::is_in_place(Index protocol, Index visit, Index attribute) const {
  const Nonterminal& nonterminal = grammar.nonterminals[schedule.protocols[protocol].nonterminal];
  const Visit& the_visit = schedule.protocols[protocol].visits[visit];
  const Attribute& up = nonterminal.synthesized[attribute];
  if (!std::ranges::binary_search(the_visit.synthesized, attribute)) return false;
  if (!std::ranges::binary_search(the_visit.parameters, up.partner)) return false;
  const Attribute& down = nonterminal.inherited[up.partner];
  return up.written->is_starred && down.written->is_starred && up.type.text == down.type.text;
}

std::vector<Index> Signatures::results(Index protocol, Index visit) const {
  std::vector<Index> attributes = schedule.protocols[protocol].visits[visit].synthesized;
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

}  // namespace pleach::internal::ag
