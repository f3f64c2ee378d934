#include "sdf/parse/glr.hpp"

#include <boost/unordered/unordered_flat_set.hpp>
#include <queue>

#include "sdf/parse/constraints.hpp"
#include "sdf/parse/stack.hpp"
#include "support/diagnostic.hpp"

namespace pleach::internal::sdf {
namespace {

constexpr std::uint32_t no_offset = ~std::uint32_t{0};

class Glr {
 public:
  Glr(Parser& parser, const Source& source, const Limits& limits, Ambiguities ambiguities)
      : grammar_(parser.grammar()),
        tokens_(parser.tokens()),
        scanner_(parser.scanner()),
        table_(parser.table()),
        text_(source->text),
        limits_(limits),
        ambiguities_(ambiguities),
        result_{{source, Forest(4 * text_.size() + 256), NodeId::none}},
        constraints_(grammar_, forest_, text_),
        memory_(limits.budget) {}

  Recognition recognise(const std::vector<ProductionId>& starts) && {
    run(starts);
    result_.last_offset = offset_;
    if (violation_offset_ != offset_) result_.violation.reset();
    return std::move(result_);
  }

  std::vector<Expectation> expectations_at(std::uint32_t offset, const std::vector<ProductionId>& starts) && {
    failing_offset_ = offset;
    run(starts);
    return std::move(expectations_);
  }

 private:
  struct Shift {
    std::uint32_t end;
    State* state;
    Link link;

    bool operator<(const Shift& other) const { return end > other.end; }
  };

  /// A link that was added to a node after the nodes before `processed` had been processed.
  struct LateLink {
    std::uint32_t node;
    Link link;
    std::uint32_t processed;
  };

  /// A reduction to a symbol that has rejects. It waits until all that could reject it has been reduced.
  struct Deferred {
    std::uint32_t start;
    const Rule* rule;
    State* state;
    Link link;

    bool operator<(const Deferred& other) const {
      return std::pair(start, other.rule->rank) < std::pair(other.start, rule->rank);
    }
  };

  void run(const std::vector<ProductionId>& starts) {
    State& start = table_.start(starts);
    stack_.push(start, 0, {});
    scan(start.expected);
    do {
      if (shifts_.empty() && round_start_ + 1 == stack_.size()) run_deterministically();
      run_round();
    } while (start_next_round());
  }

  void scan(const TokenSet& expected) {
    if (offset_ < failing_offset_) return scanner_.scan(text_, offset_, expected, upcoming_);
    // To see what could come here, pretend that every token does, but somewhere that none can be shifted from.
    upcoming_ = {};
    for (const TokenId token : tokens_.symbols.ids()) upcoming_.matches.push_back({token, no_offset, no_offset});
    upcoming_.layout_ends = {scanner_.longest_match(grammar_.layout, text_, offset_).value_or(offset_)};
  }

  // What both modes do.

  /// Counts one step, and now and then checks the limits.
  void count_step() {
    if (++steps_ % 16384 != 0) return;
    memory_.set(forest_.bytes() + stack_.bytes() + table_.bytes() + constraints_.bytes());
    limits_.budget.require(0);
    limits_.poll();
    // An unambiguous text takes a few steps for each byte. An ambiguous one can take its length cubed, or more.
    if (steps_ > 30'000'000 + 200 * std::uint64_t{offset_}) throw Error(too_ambiguous());
  }

  [[nodiscard]] Diagnostic too_ambiguous() const {
    const NodeId other = latest_ambiguity_ == NodeId::none ? NodeId::none : forest_.next_alternative(latest_ambiguity_);
    if (other == NodeId::none)
      return error(Code::too_large, {result_.tree.source, offset_},
                   "the grammar leaves too many readings open up to here");
    return error(Code::ambiguous, forest_.extent(latest_ambiguity_).in(result_.tree.source),
                 "this text is so ambiguous that parsing it would take too long")
        .note(formatted("one ambiguity is between `{}` and `{}`",
                        grammar_.name_of(forest_.production(latest_ambiguity_)),
                        grammar_.name_of(forest_.production(other))));
  }

  NodeId leaf_for(TokenId token, std::uint32_t end) {
    const SymbolId symbol = tokens_.symbols[token];
    return grammar_[symbol].yield == Yield::layout ? NodeId::none : forest_.add_token(symbol, {offset_, end});
  }

  [[nodiscard]] bool passes_restrictions(const Rule& rule) const {
    return !rule.is_restricted || grammar_[rule.result].may_end_at(text_, offset_);
  }

  /// The trees of the children are in `children_`.
  bool passes_constraints(const Rule& rule) {
    if (!rule.has_constraints) return true;
    const std::span children(children_.data(), rule.children);
    const Constraint* broken = constraints_.broken_by(grammar_[rule.production], children);
    if (broken == nullptr) return true;
    violation_offset_ = offset_;
    result_.violation = {rule.production, broken, {}};
    for (const NodeId child : children) result_.violation->children.push_back(forest_.extent(child));
    return false;
  }

  /// The trees of the children are in `children_`.
  NodeId tree_for(const Rule& rule, std::uint32_t below) {
    if (rule.yield == Yield::layout) return NodeId::none;
    if (rule.yield != Yield::tree) return forest_.add_token(rule.result, {stack_.nodes[below].offset, offset_});
    const NodeId tree = forest_.add_production(rule.production, std::span(children_.data(), rule.children), offset_);
    if (constraints_.is_needed()) constraints_.measure(tree);
    return tree;
  }

  // One stack.

  /// The end of a reduction on a stack that does not branch.
  struct Path {
    std::uint32_t below;
    Edges edges;
  };

  /// Follows the links from `top` for `rule`, and puts their trees in `children_`. Returns nothing at a branch.
  std::optional<Path> only_path(const Rule& rule, std::uint32_t top) {
    const Edges last = rule.length > 0 ? stack_.nodes[top].link.edges : Edges{};
    Edges first;
    NodeId* child = children_.data() + rule.children;
    for (std::uint32_t left = rule.length; left > 0; --left) {
      const StackNode& node = stack_.nodes[top];
      if (!node.has_one_link()) return std::nullopt;
      if (node.link.tree != NodeId::none) *--child = node.link.tree;
      first = node.link.edges;
      top = node.link.below;
    }
    return Path{top, table_.edges_of(rule, first, last)};
  }

  /// The state after a reduction, or null if there is none or it has no use for what comes next.
  State* target_of(const Rule& rule, Path path) {
    State* target = table_.go_to(*stack_.nodes[path.below].state, rule, path.edges);
    return target != nullptr && upcoming_.has_any_of(target->expected) ? target : nullptr;
  }

  [[nodiscard]] bool may_be_of_use(const Move& move) {
    if (move.kind == Move::Kind::shift_layout) return !upcoming_.layout_ends.empty();
    if (move.kind == Move::Kind::shift_empty_token)
      return scanner_.matches(tokens_.symbols[move.token], text_, offset_, offset_);
    if (move.rule->is_start || move.rule->is_reject) return true;
    const std::optional<Path> path = only_path(*move.rule, stack_.size() - 1);
    return !path || target_of(*move.rule, *path) != nullptr;
  }

  /// Goes on for as long as there is one thing to do. It leaves the top node unprocessed, as the first of a round.
  void run_deterministically() {
    // A cyclic grammar could make moves for ever without getting anywhere. A round of the general kind ends.
    constexpr std::size_t max_idle_moves = 1000;
    std::size_t idle_moves = 0;
    std::uint32_t earliest_start = offset_;
    while (offset_ < failing_offset_ && ++idle_moves < max_idle_moves) {
      count_step();
      const std::uint32_t top = stack_.size() - 1;
      State& state = *stack_.nodes[top].state;
      std::size_t choices = 0;
      const Upcoming::Match* match = nullptr;
      for (const Upcoming::Match& each : upcoming_.matches) {
        if (each.begin == offset_ && Table::can_shift(state, each.token)) match = &each, ++choices;
      }
      const std::size_t shifts = choices;
      const Move* move = nullptr;
      for (const Move& each : state.moves) {
        if (upcoming_.has_any_of(each.lookahead)) move = &each, ++choices;
      }
      if (choices > 1) {
        choices = shifts;
        move = nullptr;
        for (const Move& each : state.moves) {
          if (upcoming_.has_any_of(each.lookahead) && may_be_of_use(each)) move = &each, ++choices;
        }
      }
      if (choices != 1) break;

      if (move == nullptr) {
        State& target = table_.shift(state, match->token);
        const Link link{top, leaf_for(match->token, match->end), {}};
        earliest_start = offset_ = match->end;
        idle_moves = 0;
        stack_.push(target, offset_, link);
        scan(target.expected);
      } else if (move->kind == Move::Kind::shift_layout && upcoming_.layout_ends.size() == 1) {
        offset_ = upcoming_.layout_ends[0];
        stack_.push(table_.shift(state, move->token), offset_, {top, NodeId::none, {}});
        skip_to_layout_end();
      } else if (move->kind == Move::Kind::reduce && reduce_alone(*move->rule, top)) {
        const std::uint32_t start = stack_.nodes[stack_.nodes.back().link.below].offset;
        if (start < earliest_start) earliest_start = start, idle_moves = 0;
      } else {
        break;
      }
    }
    round_start_ = stack_.size() - 1;
  }

  /// Updates `upcoming_` after a move to the last of its layout ends.
  void skip_to_layout_end() {
    std::vector<Upcoming::Match>& matches = upcoming_.matches;
    if (offset_ >= failing_offset_) return scan({});
    if (matches[0].begin != offset_)
      std::erase_if(matches, [&](const Upcoming::Match& each) { return each.begin != offset_; });
  }

  /// Returns false, having changed nothing, if the reduction is not a simple one that succeeds.
  bool reduce_alone(const Rule& rule, std::uint32_t top) {
    if (rule.is_start || rule.is_reject || !passes_restrictions(rule)) return false;
    const std::optional<Path> path = only_path(rule, top);
    State* target = path ? table_.go_to(*stack_.nodes[path->below].state, rule, path->edges) : nullptr;
    if (target == nullptr || !passes_constraints(rule)) return false;
    stack_.push_alone(*target, offset_, {path->below, tree_for(rule, path->below), path->edges});
    return true;
  }

  // Many stacks.

  bool start_next_round() {
    if (shifts_.empty()) return false;
    offset_ = shifts_.top().end;
    round_start_ = processed_ = stack_.size();
    forget_round();
    const bool is_after_last_layout = shifts_.size() == layout_shifts_ && upcoming_.layout_ends.size() == 1;
    layout_shifts_ = 0;
    for (; !shifts_.empty() && shifts_.top().end == offset_; shifts_.pop())
      add_link(*shifts_.top().state, shifts_.top().link);
    if (is_after_last_layout) {
      skip_to_layout_end();
    } else if (round_start_ + 1 == stack_.size()) {
      scan(stack_.nodes.back().state->expected);
    } else {
      all_expected_ = stack_.nodes.back().state->expected;
      for (const StackNode& node : std::span(stack_.nodes).subspan(round_start_))
        all_expected_.add(node.state->expected);
      scan(all_expected_);
    }
    return true;
  }

  void forget_round() {
    if (!extra_links_.empty()) extra_links_ = {};
    if (!rejected_.empty()) rejected_ = {};
  }

  void run_round() {
    forget_round();
    stack_.nodes[round_start_].state->latest_node = round_start_;
    processed_ = round_start_;
    while (true) {
      if (processed_ < stack_.size()) {
        process(processed_++);
      } else if (!late_links_.empty()) {
        const LateLink late = late_links_.back();
        late_links_.pop_back();
        reduce_through(late);
      } else if (!deferred_.empty()) {
        const Deferred next = deferred_.top();
        deferred_.pop();
        if (!rejected_.contains({next.rule->result, next.start})) add_link(*next.state, next.link);
      } else {
        break;
      }
    }
    if (offset_ >= failing_offset_) note_expectations();
  }

  void process(std::uint32_t node) {
    State& state = *stack_.nodes[node].state;
    for (const Upcoming::Match& match : upcoming_.matches) {
      if (match.begin != offset_ || !Table::can_shift(state, match.token)) continue;
      count_step();
      shifts_.push({match.end, &table_.shift(state, match.token), {node, leaf_for(match.token, match.end), {}}});
    }
    for (const Move& move : state.moves) {
      if (!upcoming_.has_any_of(move.lookahead)) continue;
      if (move.kind == Move::Kind::reduce) {
        if (passes_restrictions(*move.rule)) follow_paths({*move.rule, move.rule->length, move.rule->children, node});
      } else if (move.kind == Move::Kind::shift_layout) {
        shift_layout(table_.shift(state, move.token), node);
      } else if (may_be_of_use(move)) {
        add_link(table_.shift(state, move.token), {node, leaf_for(move.token, offset_), {}});
      }
    }
  }

  void shift_layout(State& target, std::uint32_t node) {
    for (const std::uint32_t end : upcoming_.layout_ends) {
      count_step();
      if (end == offset_) {
        add_link(target, {node, NodeId::none, {}});
      } else {
        shifts_.push({end, &target, {node, NodeId::none, {}}});
        ++layout_shifts_;
      }
    }
  }

  void reduce_through(const LateLink& late) {
    for (std::uint32_t node = round_start_; node < late.processed; ++node) {
      for (const Move& move : stack_.nodes[node].state->moves) {
        if (move.kind == Move::Kind::reduce && upcoming_.has_any_of(move.lookahead) && passes_restrictions(*move.rule))
          follow_paths({*move.rule, move.rule->length, move.rule->children, node, &late});
      }
    }
  }

  /// A reduction that is part of the way down a stack.
  struct Walk {
    const Rule& rule;
    std::uint32_t symbols_left;
    std::uint32_t children_left;
    std::uint32_t node;
    const LateLink* required = nullptr;  // The walk must still pass this link.
    Edges first = {};
    Edges last = {};
  };

  void follow_paths(const Walk& walk) {
    if (walk.symbols_left == 0) {
      if (walk.required == nullptr) reduce(walk.rule, {walk.node, table_.edges_of(walk.rule, walk.first, walk.last)});
      return;
    }
    const auto follow = [&](Link link, const LateLink* required) {
      if (required != nullptr && link.below < round_start_) return;
      if (required != nullptr) count_step();  // Among empty phrases, most of these walks end in no reduction.

      Walk next{walk.rule,
                walk.symbols_left - 1,
                walk.children_left,
                link.below,
                required,
                link.edges,
                walk.symbols_left == walk.rule.length ? link.edges : walk.last};
      if (link.tree != NodeId::none) children_[--next.children_left] = link.tree;
      follow_paths(next);
    };
    const auto follow_list = [&](std::uint32_t index) {
      for (; index != 0; index = stack_.extra_links[index].next) follow(stack_.extra_links[index].link, walk.required);
    };
    const StackNode node = stack_.nodes[walk.node];
    if (walk.required != nullptr && walk.required->node == walk.node) follow(walk.required->link, nullptr);
    follow(node.link, walk.required);
    follow_list(node.more_empty_links);
    if (walk.required == nullptr) follow_list(node.more_links);
  }

  void reduce(const Rule& rule, Path path) {
    count_step();
    if (rule.is_start) return accept(rule);
    const std::uint32_t start = stack_.nodes[path.below].offset;
    State* target = rule.is_reject ? nullptr : target_of(rule, path);
    if ((target == nullptr && !rule.is_reject) || !passes_constraints(rule)) return;
    if (rule.is_reject) {
      rejected_.insert({rule.result, start});
      return;
    }
    const Link link{path.below, tree_for(rule, path.below), path.edges};
    if (rule.is_rejectable) {
      deferred_.push({start, &rule, target, link});
    } else if (!add_link(*target, link) && link.tree != NodeId::none) {
      forest_.remove_last(link.tree);
    }
  }

  void accept(const Rule& rule) {
    if (offset_ != text_.size()) return;
    const NodeId tree = tree_for(rule, 0);
    if (result_.tree.root == NodeId::none) {
      result_.tree.root = tree;
    } else {
      pack(result_.tree.root, tree);
    }
  }

  /// Puts `state` on top of `link`, in this round. Returns false if the link's tree was not needed.
  bool add_link(State& state, Link link) {
    const std::uint32_t index = state.latest_node;
    if (index < round_start_ || index >= stack_.size() || stack_.nodes[index].state != &state) {
      state.latest_node = stack_.size();
      stack_.push(state, offset_, link);
      return true;
    }
    StackNode& node = stack_.nodes[index];
    if (node.link.below == link.below && node.link.edges == link.edges) return pack(node.link.tree, link.tree);
    const auto [known, is_new] = extra_links_.try_emplace(
        {std::uint64_t{index} << 32 | link.below, std::uint32_t{link.edges.left} << 16 | link.edges.right}, link.tree);
    if (!is_new) return pack(known->second, link.tree);
    std::uint32_t& list = link.below < round_start_ ? node.more_links : node.more_empty_links;
    stack_.extra_links.push_back({link, list});
    list = static_cast<std::uint32_t>(stack_.extra_links.size() - 1);
    if (link.below > index) stack_.pinned = std::max(stack_.pinned, link.below + 1);
    if (index < processed_) late_links_.push_back({index, link, processed_});
    return true;
  }

  /// Makes `other` an alternative of `tree`. Returns false if it is not needed.
  bool pack(NodeId tree, NodeId other) {
    if (tree == NodeId::none || forest_.kind(tree) == Forest::Kind::token) return false;
    if (ambiguities_ == Ambiguities::refuse && is_ambiguous_without(tree, other)) return false;
    if (!forest_.have_same_outline(tree, other)) latest_ambiguity_ = tree;
    forest_.add_alternative(tree, other);
    return result_.has_alternatives = true;
  }

  /// Whether `tree` already has two readings that `other` is not preferred to. Those are all that an error needs.
  [[nodiscard]] bool is_ambiguous_without(NodeId tree, NodeId other) const {
    const auto preference = [&](NodeId node) { return grammar_[forest_.production(node)].preference; };
    constexpr int max_compared = 8;
    NodeId first = NodeId::none;
    for (int count = 0; tree != NodeId::none && count < max_compared; tree = forest_.next_alternative(tree), ++count) {
      if (preference(tree) < preference(other)) continue;
      if (first != NodeId::none && preference(first) == preference(tree) && !forest_.have_same_outline(first, tree))
        return true;
      if (first == NodeId::none) first = tree;
    }
    return false;
  }

  void note_expectations() {
    for (std::uint32_t node = round_start_; node < stack_.size(); ++node) {
      const State& state = *stack_.nodes[node].state;
      for (const ItemId id : std::span(state.items).first(state.kernel_size)) {
        const Item& item = table_.items()[id];
        std::uint32_t start = node;
        for (std::uint32_t step = 0; step < item.dot; ++step) start = stack_.nodes[start].link.below;
        const bool has_begun =
            stack_.nodes[start].offset < failing_offset_ || grammar_[item.production].role == Production::Role::start;
        if (has_begun) expectations_.push_back({id, offset_, stack_.nodes[start].offset});
      }
    }
  }

  const Grammar& grammar_;
  const Tokens& tokens_;
  Scanner& scanner_;
  Table& table_;
  std::string_view text_;
  const Limits& limits_;
  Ambiguities ambiguities_;
  Recognition result_;
  Forest& forest_ = result_.tree.forest;
  ConstraintChecker constraints_;
  Charge memory_;
  GraphStack stack_;
  std::uint64_t steps_ = 0;
  std::uint32_t offset_ = 0;
  Upcoming upcoming_;
  std::array<NodeId, Production::max_children> children_;

  std::priority_queue<Shift> shifts_;
  std::size_t layout_shifts_ = 0;  // How many of them are this round's, over layout.
  std::uint32_t round_start_ = 0;  // The nodes from here on are this round's.
  std::uint32_t processed_ = 0;
  std::vector<LateLink> late_links_;
  std::priority_queue<Deferred> deferred_;
  boost::unordered_flat_set<std::pair<SymbolId, std::uint32_t>> rejected_;  // With where each starts.
  boost::unordered_flat_map<std::pair<std::uint64_t, std::uint32_t>, NodeId>
      extra_links_;  // This round's, by their ends and edges.
  TokenSet all_expected_;

  // For messages.
  NodeId latest_ambiguity_ = NodeId::none;
  std::uint32_t violation_offset_ = no_offset;
  std::uint32_t failing_offset_ = no_offset;
  std::vector<Expectation> expectations_;
};

}  // namespace

Recognition recognise(Parser& parser, const Source& source, const std::vector<ProductionId>& starts,
                      const Limits& limits, Ambiguities ambiguities) {
  return Glr(parser, source, limits, ambiguities).recognise(starts);
}

std::vector<Expectation> expectations_at(std::uint32_t offset, Parser& parser, const Source& source,
                                         const std::vector<ProductionId>& starts, const Limits& limits) {
  return Glr(parser, source, limits, Ambiguities::refuse).expectations_at(offset, starts);
}

}  // namespace pleach::internal::sdf
