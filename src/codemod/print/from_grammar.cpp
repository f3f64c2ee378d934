// Prints a node that has no text to follow, as when a rule builds it from plain constructors. It searches the grammar
// for the fewest tokens that fit around the node's children.
#include <algorithm>
#include <bit>
#include <queue>

#include "codemod/print/printer.hpp"

namespace pleach::internal::codemod {

class GrammarPrinter {
 public:
  GrammarPrinter(Printer& printer, Word term, const Frame* frame, NodeId node)
      : printer_(printer),
        document_(printer.document_),
        language_(printer.language_),
        writer_(printer.writer_),
        term_(term),
        kind_(*document_.kind_of(term)),
        frame_(frame),
        node_(node),
        indentation_(writer_.indentation()) {}

  void run() {
    gather_parts();
    if (!find_tokens()) {
      // A decorated definition whose decorators were all deleted prints as the definition alone.
      const bool is_prefix_wrapper = parts_.size() == 1 && kind_.is(KindRow::is_statement) &&
                                     !kind_.has_mandatory_token && document_.is(parts_[0].value, KindRow::is_statement);
      if (is_prefix_wrapper) return printer_.put_element(parts_[0].element, indentation_);
      const auto is_emptied = [&](Word slot) {
        return detail::has_symbol(slot, document_.constructors().some) && unboxed(detail::field(slot, 0)) == empty_list;
      };
      if (std::ranges::any_of(slots_in(term_), is_emptied))
        throw Error(error(Code::misplaced, document_.span_of(term_), "{}", not_one_node(0)));
      throw printer_.misplaced_error(term_,
                                     "where code must stand, and the grammar has no such node with these arguments");
    }
    if (frame_ != nullptr) find_old_children();
    for (std::size_t i = 0; i < items_.size(); ++i) {
      if (items_[i].part != no_index && put_whole_list(i)) continue;
      if (i > 0 && !follows_list_) put_space(items_[i - 1], items_[i]);
      follows_list_ = false;
      put(items_[i]);
    }
  }

 private:
  struct Part {
    int slot;
    Word value;
    Element element;  // An indented block is one element, and is not flattened.
  };

  /// One thing to print: a token that the term leaves out, or an index into parts_.
  struct Item {
    std::string_view token;
    std::uint32_t part = no_index;
    NodeId old = no_node;  // The corresponding child of the original node `node_`, if there is one.
  };

  [[nodiscard]] SlotRow row_of(const Part& part) const { return kind_.slots[static_cast<std::size_t>(part.slot)]; }
  [[nodiscard]] bool is_indented_block(Word term) const {
    return language_.is_indented() && document_.is(term, KindRow::is_block);
  }

  void gather_parts() {
    const ConstructorSymbols& constructors = document_.constructors();
    int slot = 0;
    for (Word value : slots_in(term_)) {
      if (detail::has_symbol(value, constructors.some)) value = detail::field(value, 0);
      const bool is_list_slot = kind_.slots[static_cast<std::size_t>(slot)].has(SlotRow::is_list);
      const auto add = [&](Word each) {
        if (is_indented_block(each)) return parts_.push_back({slot, each, {each}});
        for (const Element& element : printer_.flattened(each)) parts_.push_back({slot, element.term, element});
      };
      if (is_list_slot && is_list(value)) {
        for (const Word each : Elements(value)) add(each);
      } else if (unboxed(value) != constructors.none) {
        add(value);
      }
      ++slot;
    }
  }

  /// Returns the cost of matching a child of the term with an edge of the grammar's automaton, or nullopt if they
  /// cannot match. A child of a kind that the edge does not list is allowed, at a high cost.
  [[nodiscard]] std::optional<unsigned> cost_of(const EdgeRow& edge, const Part& part) const {
    constexpr unsigned wrong_kind_cost = 100;
    if (edge.slot != part.slot && (edge.slot != no_slot || !row_of(part).has(SlotRow::takes_unnamed)))
      return std::nullopt;
    const std::optional<std::string_view> text = as_string(part.value);
    if (edge.step == Step::kept_token)
      return !text ? std::nullopt : std::optional(text == language_.text(edge.value) ? 0 : 2 * wrong_kind_cost);
    const std::optional<KindId> kind = document_.constructors().kind_of(part.value);
    if (kind && language_.table().kind_sets[edge.value].contains(*kind)) return 0;
    // Of two edges that do not accept this kind of child, prefer the one that accepts more kinds.
    const auto& bits = language_.table().kind_sets[edge.value].bits;
    int kinds = 0;
    for (const std::uint64_t word : bits) kinds += std::popcount(word);
    return wrong_kind_cost + (kinds > 2 ? 0 : wrong_kind_cost / 2);
  }

  /// Fills items_ from the cheapest path through `kind_.edges`, the automaton for this kind's children, that consumes
  /// all of parts_ (Dijkstra's algorithm). Returns false if there is no such path.
  bool find_tokens() {
    std::size_t states = 2;
    for (const EdgeRow& edge : kind_.edges)
      states = std::max({states, edge.source + std::size_t{1}, edge.target + std::size_t{1}});
    struct Arrival {
      std::size_t cost = ~std::size_t{0};
      const EdgeRow* edge = nullptr;
    };
    std::vector<Arrival> best((parts_.size() + 1) * states);
    using Choice = std::pair<std::size_t, std::size_t>;  // A cost, and an index into `best`.
    std::priority_queue<Choice, std::vector<Choice>, std::greater<>> waiting;
    waiting.emplace(best[0].cost = 0, 0);
    const auto takes_part = [](const EdgeRow& edge) {
      return edge.step == Step::node || edge.step == Step::kept_token;
    };
    while (!waiting.empty()) {
      const auto [cost, place] = waiting.top();
      waiting.pop();
      const std::size_t taken = place / states;
      const auto from = [&](std::size_t state) {
        return std::ranges::lower_bound(kind_.edges, state, std::less(), &EdgeRow::source);
      };
      for (const EdgeRow& edge : std::span(from(place % states), from(place % states + 1))) {
        std::optional<unsigned> step = edge.step == Step::token                                       ? 2
                                       : edge.step == Step::hidden && language_.table().is_terminated ? 3
                                                                                                      : 0;
        if (takes_part(edge)) step = taken < parts_.size() ? cost_of(edge, parts_[taken]) : std::nullopt;
        const std::size_t next = (taken + (takes_part(edge) ? 1 : 0)) * states + edge.target;
        if (!step || cost + *step >= best[next].cost) continue;
        best[next] = {cost + *step, &edge};
        waiting.emplace(cost + *step, next);
      }
    }

    auto taken = static_cast<std::uint32_t>(parts_.size());
    const EdgeRow* edge = best[taken * states + 1].edge;
    if (edge == nullptr) return false;
    for (; edge != nullptr; edge = best[taken * states + edge->source].edge) {
      if (takes_part(*edge) && kind_.is(KindRow::needs_lone_comma) && parts_.size() == 1 &&
          (items_.empty() || items_.back().token != ","))
        items_.push_back({","});
      if (takes_part(*edge)) items_.push_back({{}, --taken});
      if (edge->step == Step::token) items_.push_back({language_.text(edge->value)});
    }
    std::ranges::reverse(items_);
    // For a call whose argument is a template string, the cheapest path is the tagged template f`a`, so add the call's
    // parentheses.
    if (kind_.has_variant && language_[kind_.variant.child].name == "(" &&
        std::ranges::count(items_, "(", &Item::token) == 0) {
      items_.insert(items_.end() - 1, {"("});
      items_.push_back({")"});
    }
    return true;
  }

  /// Pairs each of items_ with a child of the original node, in Item::old: first the term's children, and then the
  /// tokens next to them.
  void find_old_children() {
    const Tree& tree = *frame_->tree;
    NodeId latest = node_;
    for (Item& item : items_) {
      if (item.part == no_index) continue;
      const Part& part = parts_[item.part];
      for (NodeId child = latest == node_ ? node_ + 1 : tree[latest].next; child < tree[node_].next;
           child = tree[child].next) {
        if (tree[child].slot != part.slot) continue;
        const bool is_token = !tree.token(child).empty();
        if (row_of(part).has(SlotRow::is_list) && is_token != as_string(part.value).has_value()) continue;
        latest = item.old = child;
        break;
      }
    }
    const auto adopt = [&](Item& item, NodeId child) {
      if (item.old == no_node && item.part == no_index && child != no_node && tree.token(child) == item.token)
        item.old = child;
    };
    if (items_.empty() || tree[node_].next == node_ + 1) return;
    adopt(items_.front(), node_ + 1);
    adopt(items_.back(), tree.child_towards(node_, tree[node_].next - 1));
    for (std::size_t i = 1; i < items_.size(); ++i) {
      if (items_[i - 1].old != no_node) adopt(items_[i], tree.sibling_after(items_[i - 1].old));
    }
    for (std::size_t i = items_.size() - 1; i > 0; --i) {
      if (items_[i].old != no_node) adopt(items_[i - 1], tree.sibling_before(items_[i].old));
    }
  }

  /// If `items_[index]` starts a block of statements, or a list that had brackets in the original node, prints the
  /// whole list, advances `index` to its last item and returns true.
  bool put_whole_list(std::size_t& index) {
    const int slot = parts_[items_[index].part].slot;
    const SlotRow row = row_of(parts_[items_[index].part]);
    if (!row.has(SlotRow::repeats)) return false;
    std::size_t last = index;
    std::vector<Element> elements;
    for (std::size_t i = index; i < items_.size(); ++i) {
      if (items_[i].part != no_index && parts_[items_[i].part].slot == slot)
        elements.push_back(parts_[items_[last = i].part].element);
    }
    const std::string_view opener = index > 0 ? items_[index - 1].token : "";
    const bool is_in_brackets = opener == "(" || opener == "[" || opener == "{" || opener == "<";
    std::optional<Printer::SlotMatch> match;
    if (frame_ != nullptr && is_in_brackets)
      match = printer_.match_slot(slots_in(term_)[static_cast<std::size_t>(slot)], *frame_, node_, slot, true);
    if (match && match->layout && match->layout->is_bracketed) {
      printer_.put_slot(*match, *frame_, node_, slot);
    } else if ((holds_statements(kind_, row) && opener == "{") || (opener == "(" && is_declaration_group())) {
      printer_.put_body(std::move(elements), indentation_);
    } else {
      return false;
    }
    index = last;
    while (index + 1 < items_.size() && (items_[index + 1].token == "," || items_[index + 1].token == ";")) ++index;
    return follows_list_ = true;
  }

  /// Whether the node is a Go declaration such as `const ( ... )`, which has a line for each element.
  [[nodiscard]] bool is_declaration_group() const {
    return kind_.is(KindRow::is_statement) && is_among(kind_, printer_.conventions_.need_brackets_for_several);
  }

  [[nodiscard]] std::string_view token_of(const Item& item) const {
    return item.part == no_index ? item.token : as_string(parts_[item.part].value).value_or("");
  }

  void put_space(const Item& before, const Item& after) {
    if (after.part != no_index && is_indented_block(parts_[after.part].value)) return;
    if (before.old != no_node && after.old != no_node && frame_->tree->sibling_after(before.old) == after.old) {
      return printer_.copy(*frame_, {(*frame_->tree)[before.old].end, (*frame_->tree)[after.old].begin});
    }
    // In an `#if`, every child starts a new line except the condition.
    if (is_among(kind_, printer_.conventions_.conditionals) &&
        (&before != items_.data() || token_of(before) == "#else")) {
      const Origin origin = after.part != no_index ? parts_[after.part].element.origin : Origin();
      const bool had_line =
          origin.tree == &printer_.file_ && origin.tree->starts_line((*origin.tree)[origin.node].begin);
      return writer_.new_line(had_line ? usual_indentation(*origin.tree, origin.node) : indentation_);
    }
    if (before.part != no_index) {
      const Word left = parts_[before.part].value;
      if (is_indented_block(left) || has_indented_block(document_, left) || document_.is(left, KindRow::ends_line))
        return writer_.new_line(indentation_);
    }
    if (after.part != no_index && holds_statements(kind_, row_of(parts_[after.part])) &&
        document_.is(parts_[after.part].value, KindRow::is_statement)) {
      return writer_.new_line(indentation_ + std::string(printer_.indentation_unit()));
    }
    if (wants_space(before, after)) writer_.put(" ");
  }

  [[nodiscard]] bool wants_space(const Item& before, const Item& after) const {
    const auto is_one_of = [](std::string_view token, std::initializer_list<std::string_view> tokens) {
      return std::ranges::count(tokens, token) > 0;
    };
    const std::string_view left = token_of(before);
    const std::string_view right = token_of(after);
    const bool is_word = !left.empty() && is_word_character(left.back());
    if (left == ",") return !is_one_of(right, {")", "]", "}"});
    if (kind_.is(KindRow::is_tight | KindRow::is_string)) return false;
    if (is_one_of(left, {"(", "[", "{", ".", "?.", "::", "${", "@"}) && (left != "@" || &before == items_.data()))
      return false;
    if (is_one_of(right, {")", "]", "}", ",", ";", ".", "?.", "::"})) return false;
    if (right == ":") return std::ranges::count(items_, "?", &Item::token) > 0;
    // A `<` or `>` that the term leaves out is a bracket, and gets no space. One that the term keeps is an operator.
    if (before.token == "<" || after.token == "<" || after.token == ">") return false;
    if (const Kind* next = after.part != no_index ? document_.kind_of(parts_[after.part].value) : nullptr;
        next != nullptr &&
        (next->name == "type_annotation" || (next->name.starts_with("type_parameter") && left.empty())))
      return false;
    if (right == "(" || right == "[") return !left.empty() && (is_word || &before != items_.data());
    if (after.part != no_index && document_.is(parts_[after.part].value, KindRow::shares_call_parentheses) &&
        left.empty())
      return false;
    // Put no space between a symbol and its only operand, as in `-a` and `a++`.
    return items_.size() != 2 || is_word || (left.empty() && (right.empty() || is_word_character(right[0])));
  }

  void put(const Item& item) {
    if (item.part == no_index) return writer_.put(item.token);
    const Part& part = parts_[item.part];
    const bool is_block = is_indented_block(part.value);
    if (item.old != no_node && is_block == codemod::is_indented_block(*frame_->tree, item.old)) {
      return printer_.put_in_place_of(item.old, *frame_, part.value, !document_.is(part.value, KindRow::is_block));
    }
    if (is_block) return printer_.put_body(printer_.flattened(part.value), indentation_);
    const bool is_body = language_.table().is_terminated && !row_of(part).has(SlotRow::is_list) &&
                         kind_.is(KindRow::is_statement) && document_.is(part.value, KindRow::is_statement) &&
                         document_.kind_of(part.value)->name.ends_with("statement");
    printer_.put_alone(part.element, writer_.indentation(), is_body);
  }

  Printer& printer_;
  const Document& document_;
  const Language& language_;
  Writer& writer_;
  Word term_;
  const Kind& kind_;
  const Frame* frame_;  // Null if the term has no original node whose spacing could be kept.
  NodeId node_;
  std::string indentation_;
  std::vector<Part> parts_;
  std::vector<Item> items_;
  bool follows_list_ = false;
};

void Printer::put_from_grammar(Word term, const Frame* frame, NodeId node) {
  walker_.check_limits();
  const Kind& kind = *document_.kind_of(term);
  if (kind.is(KindRow::is_leaf)) {
    const std::optional<std::string> text = plain_text(slots_in(term)[0]);
    return text ? put_text(*text)
                : throw misplaced_error(term, "where code must stand, but the argument of a leaf must be a string");
  }
  const bool separated_words = writer_.separate_words(!kind.is(KindRow::is_string));
  const bool is_preprocessor_line = is_among(kind, conventions_.preprocessor_lines);
  if (is_preprocessor_line && !writer_.is_line_blank()) writer_.break_line("");
  GrammarPrinter(*this, term, frame, node).run();
  if (is_preprocessor_line) writer_.close_line();
  writer_.separate_words(separated_words);
}

}  // namespace pleach::internal::codemod
