// The parser makes a node for each stack link, so one phrase may have several nodes, each with some of its derivations.
// This pass therefore works on sets of nodes. It merges the derivations that have one outline, and goes on with the set
// of their first children, of their second children, and so on.
#include "sdf/parse/disambiguate.hpp"

#include "sdf/parse/ambiguity_error.hpp"
#include "sdf/parse/longest_match.hpp"

namespace pleach::internal::sdf {
namespace {

using NodeSet = std::vector<NodeId>;

class Disambiguator {
 public:
  Disambiguator(Tree& tree, const Grammar& grammar, const Limits& limits, Ambiguities ambiguities)
      : tree_(tree),
        forest_(tree.forest),
        grammar_(grammar),
        limits_(limits),
        ambiguities_(ambiguities),
        has_longest_match_(grammar.has_longest_match()),
        memory_(limits.budget) {}

  void run() {
    mark_unsettled();
    for (std::optional<Settled> result = enter({tree_.root}); true;) {
      if (frames_.empty()) {
        if (result->fault) refuse(*result->fault);
        tree_.root = result->node;
        return;
      }
      Frame& frame = frames_.back();
      if (result) frame.children.push_back(*result);
      const NodeSet& derivations = frame.readings[frame.finished];
      if (frame.children.size() < forest_.child_count(derivations[0])) {
        NodeSet children;
        for (const NodeId each : derivations) children.push_back(forest_.child(each, frame.children.size()));
        result = enter(std::move(children));
      } else {
        finish_reading(frame);
        result = frame.finished == frame.readings.size() ? std::optional(leave()) : std::nullopt;
      }
    }
  }

 private:
  /// Two readings, or a node and the operand that it must not have.
  struct Fault {
    bool is_ambiguity;
    NodeId one;
    NodeId other;
  };

  struct Settled {
    NodeId node = NodeId::none;
    std::uint64_t size = 0;           // About how many nodes it has as a tree, in which nothing is shared.
    std::optional<Fault> fault = {};  // The first within it.
  };

  struct Frame {
    NodeSet nodes;
    std::vector<NodeSet> readings;  // The derivations, grouped by outline.
    std::size_t finished = 0;
    std::vector<Settled> children = {};  // Those of the first unfinished reading, so far.
    std::vector<Settled> results = {};
    std::uint64_t size = 0;
  };

  [[noreturn]] void refuse(const Fault& fault) const {
    throw Error(fault.is_ambiguity ? ambiguity_error(tree_, grammar_, fault.one, fault.other)
                                   : nesting_error(fault.one, fault.other));
  }

  /// Under `longest-match`, the error must wait: the reading that has the fault may yet lose.
  void note(const Fault& fault, std::optional<Fault>& first) const {
    if (!has_longest_match_) refuse(fault);
    if (!first) first = fault;
  }

  /// Marks the nodes under which there is anything to do. Most have nothing, and are never visited.
  void mark_unsettled() {
    is_unsettled_.resize(index_of(forest_.end()));
    for (NodeId node = Forest::first(); node != forest_.end(); node = forest_.next(node)) {
      if (forest_.kind(node) == Forest::Kind::token) continue;
      bool is_unsettled = forest_.next_alternative(node) != NodeId::none || misplaced_operand(node) != NodeId::none;
      for (std::size_t i = 0; i < forest_.child_count(node); ++i)
        is_unsettled |= is_unsettled_[index_of(forest_.child(node, i))];
      is_unsettled_[index_of(node)] = is_unsettled;
    }
  }

  /// The child of `node` that `non-assoc` or `non-nested` forbids, if any.
  [[nodiscard]] NodeId misplaced_operand(NodeId node) const {
    const Production& production = grammar_[forest_.production(node)];
    if ((production.non_associative.empty() && production.non_nested.empty()) || production.children.empty())
      return NodeId::none;
    const auto is_in = [&](NodeId child, const ProductionSet& set) {
      return forest_.kind(child) == Forest::Kind::production && set.contains(forest_.production(child));
    };
    const NodeId first = forest_.child(node, 0);
    const NodeId last = forest_.child(node, production.children.size() - 1);
    if (is_in(first, production.non_associative) || is_in(first, production.non_nested)) return first;
    return is_in(last, production.non_nested) ? last : NodeId::none;
  }

  /// Returns the result for `nodes` if that is known, and otherwise starts a frame for them.
  std::optional<Settled> enter(NodeSet nodes) {
    std::ranges::sort(nodes);
    nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
    if (forest_.kind(nodes[0]) == Forest::Kind::token || (nodes.size() == 1 && !is_unsettled_[index_of(nodes[0])])) {
      const Extent extent = forest_.extent(nodes[0]);
      return Settled{nodes[0], 1 + (extent.end - extent.begin) / 4};
    }
    const auto [known, is_new] = settled_.try_emplace(nodes);
    if (!is_new && known->second.node == NodeId::none) throw Error(cycle_error(nodes));
    if (!is_new) return known->second;
    if (settled_.size() % 1024 == 0) {
      constexpr std::size_t bytes_for_each_set = 80;
      memory_.set(forest_.bytes() + settled_.size() * bytes_for_each_set + frames_.size() * 2 * sizeof(Frame));
      limits_.budget.require(0);
      limits_.poll();
    }
    std::vector<NodeSet> readings = readings_of(nodes);
    frames_.push_back({std::move(nodes), std::move(readings)});
    return std::nullopt;
  }

  [[nodiscard]] std::vector<NodeSet> readings_of(const NodeSet& nodes) const {
    NodeSet all;
    for (NodeId node : nodes) {
      for (; node != NodeId::none; node = forest_.next_alternative(node)) all.push_back(node);
    }
    const auto preference = [&](NodeId node) { return grammar_[forest_.production(node)].preference; };
    const Preference best = preference(std::ranges::max(all, {}, preference));
    // The order of the readings is that of the grammar, and then that in which the parser found them.
    std::ranges::sort(all, {}, [&](NodeId node) { return std::pair(forest_.production(node), node); });
    std::vector<NodeSet> readings;
    for (const NodeId node : all) {
      if (preference(node) != best) continue;
      const auto same =
          std::ranges::find_if(readings, [&](const NodeSet& each) { return forest_.have_same_outline(each[0], node); });
      if (same != readings.end()) {
        same->push_back(node);
      } else if (ambiguities_ == Ambiguities::keep || has_longest_match_ || readings.size() < 2) {
        readings.push_back({node});
      }
    }
    return readings;
  }

  void finish_reading(Frame& frame) {
    const NodeId model = frame.readings[frame.finished++][0];
    const ProductionId production = forest_.production(model);
    NodeSet children;
    std::uint64_t size = 1;
    std::optional<Fault> fault;
    for (const Settled& child : frame.children) {
      children.push_back(child.node);
      size += child.size;
      if (!fault) fault = child.fault;
    }
    const Production::Role role = grammar_[production].role;
    const bool extends_ambiguous_list =
        ambiguities_ == Ambiguities::keep &&
        (role == Production::Role::next_element || role == Production::Role::full_list) &&
        forest_.kind(children[0]) == Forest::Kind::ambiguity;
    const NodeSet firsts = extends_ambiguous_list ? forest_.children(children[0]) : NodeSet{NodeId::none};
    if (extends_ambiguous_list) size = frame.children[0].size + (size - frame.children[0].size) * firsts.size();
    frame.children.clear();
    if (frame.size + size > 4'000'000 + 16 * std::uint64_t{tree_.source->text.size()} &&
        ambiguities_ == Ambiguities::keep) {
      throw Error(error(Code::ambiguous, forest_.extent(model).in(tree_.source),
                        "this text is so ambiguous that its readings are too many to list"));
    }
    for (const NodeId first : firsts) {
      if (extends_ambiguous_list) children[0] = first;
      const NodeId node = forest_.add_production(production, children, forest_.extent(model).begin);
      if (const NodeId operand = misplaced_operand(node); operand != NodeId::none) note({false, node, operand}, fault);
      add_result(frame, {node, size / firsts.size(), fault});
    }
  }

  /// Keeps the results that no other beats by `longest-match`.
  void add_result(Frame& frame, const Settled& result) {
    if (has_longest_match_ && !frame.results.empty()) {
      limits_.poll();
      const auto order = [&](const Settled& other) {
        return compare_longest_matches(forest_, grammar_, result.node, other.node);
      };
      if (std::ranges::any_of(frame.results, [&](const Settled& each) { return std::is_lt(order(each)); })) return;
      std::erase_if(frame.results, [&](const Settled& each) { return std::is_gt(order(each)); });
    }
    frame.results.push_back(result);
    frame.size += result.size;
  }

  Settled leave() {
    const Frame frame = std::move(frames_.back());
    frames_.pop_back();
    Settled all = frame.results[0];
    if (frame.results.size() > 1) {
      NodeSet nodes;
      all.size = 0;
      for (const Settled& each : frame.results) {
        nodes.push_back(each.node);
        all.size += each.size;
        if (!all.fault) all.fault = each.fault;
      }
      if (ambiguities_ == Ambiguities::refuse) note({true, nodes[0], nodes[1]}, all.fault);
      all.node = forest_.add_ambiguity(nodes);
    }
    return settled_[frame.nodes] = all;
  }

  [[nodiscard]] Diagnostic nesting_error(NodeId node, NodeId operand) const {
    const ProductionId outer = forest_.production(node);
    const ProductionId inner = forest_.production(operand);
    return error(Code::syntax, forest_.extent(node).in(tree_.source),
                 "these operators cannot be combined without brackets")
        .note(formatted("`{}` is {} with {}", grammar_.name_of(outer),
                        grammar_[outer].non_associative.contains(inner) ? "non-associative" : "non-nested",
                        inner == outer ? "itself" : formatted("`{}`", grammar_.name_of(inner))));
  }

  [[nodiscard]] Diagnostic cycle_error(const NodeSet& nodes) const {
    Diagnostic found = error(Code::cycle, forest_.extent(nodes[0]).in(tree_.source),
                             "this text is endlessly ambiguous, since `{}` can be all of itself",
                             grammar_.name_of(grammar_[forest_.production(nodes[0])].result));
    constexpr std::size_t max_listed = 10;
    for (auto frame = std::ranges::find(frames_, nodes, &Frame::nodes);
         frame != frames_.end() && found.notes.size() < max_listed; ++frame)
      found.notes.push_back("the cycle goes through " +
                            placed_name(grammar_, forest_.production(frame->readings[frame->finished][0])));
    return found;
  }

  Tree& tree_;
  Forest& forest_;
  const Grammar& grammar_;
  const Limits& limits_;
  Ambiguities ambiguities_;
  bool has_longest_match_;
  Charge memory_;
  std::vector<bool> is_unsettled_;
  std::vector<Frame> frames_;
  boost::unordered_flat_map<NodeSet, Settled> settled_;  // While a set has a frame, its node is `none`.
};

}  // namespace

void disambiguate(Tree& tree, bool has_alternatives, const Grammar& grammar, const Limits& limits,
                  Ambiguities ambiguities) {
  const auto forbids_nesting = [](const Production& each) {
    return !each.non_associative.empty() || !each.non_nested.empty();
  };
  if (has_alternatives || std::ranges::any_of(grammar.productions, forbids_nesting))
    Disambiguator(tree, grammar, limits, ambiguities).run();
}

}  // namespace pleach::internal::sdf
