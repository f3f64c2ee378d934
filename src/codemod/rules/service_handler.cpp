#include "codemod/rules/service_handler.hpp"

#include <algorithm>
#include <cstring>

#include "codemod/check/misparse.hpp"
#include "codemod/quote/same_code.hpp"
#include "codemod/terms/roles.hpp"

namespace pleach::internal::codemod {
namespace {

// Data that the rules only pass along is packed into a string term, which costs one allocation and is freed like any
// term.

template <typename Item>
Word packed(Heap& heap, const std::vector<Item>& items) {
  return make_string(heap, {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(Item)});
}

template <typename Item>
std::vector<Item> unpacked(Word term) {
  const std::string_view bytes = as_string(term).value_or("");
  std::vector<Item> items(bytes.size() / sizeof(Item));
  if (!items.empty()) std::memcpy(items.data(), bytes.data(), items.size() * sizeof(Item));
  return items;
}

}  // namespace

Word ServiceHandler::serve(std::size_t index, Word list) {
  if (index >= services_.all.size()) return detail::no_term;
  arguments_.clear();
  for (const Word each : Elements(list)) arguments_.push_back(each);
  const Service& service = services_.all[index];
  const Word term = arguments_[0];
  const auto test = [&](bool holds) { return holds ? detail::retain(term) : detail::no_term; };
  switch (service.kind) {
    case Service::Kind::match: return match(index);
    case Service::Kind::build: return build(service);
    case Service::Kind::source_text: return make_string(document_.heap(), text_of(term, document_, stack_));
    case Service::Kind::is_expression: return test(is_value(term, document_));
    case Service::Kind::is_statement: return test(is_statement(term, document_));
    case Service::Kind::report: return test(report(term, term) != nullptr);
    case Service::Kind::carry_over: return arguments_.size() == 3 ? carry_over(service) : detail::no_term;
    case Service::Kind::finding: return add_finding(service);
    case Service::Kind::reach:
      reached[service.rule] = {reached[service.rule].step + 1, service.span};
      return test(true);
    case Service::Kind::was_refused: return test(document_.forget_refusals());
    case Service::Kind::start_attempt:
      attempt_.emplace(document_.heap(), detail::retain(term));
      document_.forget_refusals();
      [[fallthrough]];
    case Service::Kind::forget_renames: document_.renames().clear(); return test(true);
    default: return serve_names(service.kind, arguments_, document_, stack_, resources_);
  }
}

Word ServiceHandler::match(std::size_t index) {
  const Service& service = services_.all[index];
  const Quotation& quotation = *service.quoted.quotation;
  const bool continues = arguments_.size() > 1 && is_cons(arguments_[1]);
  const auto after = unpacked<std::uint32_t>(continues ? detail::field(arguments_[1], 0) : empty_list);
  std::optional<Solution> solution =
      codemod::match(quotation, arguments_[0], document_, service.is_window, continues ? &after : nullptr);
  if (!solution) return detail::no_term;
  if (Match* found = service.reports ? report(solution->first, solution->last) : nullptr) {
    for (std::size_t i = 0; i < quotation.variables.size(); ++i) {
      found->captures.emplace_back(quotation.variables[i].name, text_of(solution->values[i].word(), document_, stack_));
    }
  }
  if (solution->is_loose || !loose_matches_.empty()) {
    const std::pair key(index, document_.origin_of(solution->first).anchor);
    loose_matches_.erase(key);
    if (solution->is_loose) loose_matches_.emplace(key, std::move(solution->omissions));
  }
  ListBuilder list(document_.heap());
  list.add(packed(document_.heap(), solution->choices));
  ListBuilder left_side(document_.heap());
  left_side.add(packed(document_.heap(), solution->groups));
  list.add(left_side.finish(solution->run ? solution->run->release() : empty_list));
  for (Term& value : solution->values) list.add(value.release());
  return list.finish();
}

Word ServiceHandler::build(const Service& service) {
  if (arguments_.size() != 2 + service.quoted.quotation->variables.size()) return detail::no_term;
  std::vector<ListId> groups = unpacked<ListId>(is_cons(arguments_[1]) ? detail::field(arguments_[1], 0) : empty_list);
  const Word run = is_cons(arguments_[1]) ? detail::field(arguments_[1], 1) : empty_list;
  const Tree& tree = document_.tree();
  for (ListId& each : groups) {
    if (each.owner >= tree.nodes.size() || static_cast<std::size_t>(each.slot) >= tree.kind(each.owner).slots.size())
      each = {};
  }
  const auto text = [&](Word term) { return text_of(term, document_, stack_); };
  return codemod::build(service.quoted, {arguments_[0], run, std::span(arguments_).subspan(2), groups, text},
                        document_);
}

Word ServiceHandler::matched_code() const {
  return is_cons(arguments_[1]) && is_cons(detail::field(arguments_[1], 1)) ? detail::field(arguments_[1], 1)
                                                                            : arguments_[0];
}

std::pair<NodeId, NodeId> ServiceHandler::extent_of(Word code) const {
  std::vector<Word> elements;
  append_elements(code, elements);
  if (elements.empty()) return {no_node, no_node};
  return {document_.origin_of(elements.front()).anchor, document_.origin_of(elements.back()).anchor};
}

Word ServiceHandler::carry_over(const Service& service) {
  const Word result = arguments_[2];
  if (loose_matches_.empty()) return detail::retain(result);
  const Word redex = matched_code();
  const auto [first, last] = extent_of(redex);
  const NodeId end = first != no_node && last != no_node ? document_.tree()[last].next : no_node;
  std::vector<Omission> omissions;
  const Quotation* right_side = service.quoted.quotation;
  // A rule such as `f() -> async f()` matches its own result. It must fail there, or `innermost` would never end.
  bool must_change = false;
  for (const std::size_t index : service.matches) {
    // A condition may have matched any part of the redex. The left side has matched its start.
    const bool is_left_side = services_.all[index].is_left_side;
    auto each = loose_matches_.lower_bound({index, first});
    const auto stop = is_left_side || end == no_node ? loose_matches_.upper_bound({index, first})
                                                     : loose_matches_.lower_bound({index, std::max(first, end)});
    for (; each != stop; each = loose_matches_.erase(each)) {
      must_change |=
          is_left_side && right_side != nullptr &&
          without_spaces(right_side->span.text()) != without_spaces(services_.all[index].quoted.quotation->span.text());
      std::ranges::move(each->second, std::back_inserter(omissions));
    }
  }
  if (result == arguments_[0]) return must_change ? detail::no_term : detail::retain(result);
  if (omissions.empty() && !must_change) return detail::retain(result);
  CarriedOver carried = codemod::carry_over(omissions, redex, result, document_);
  if (carried.loss.empty()) {
    const bool is_idle = must_change && is_same_code(carried.result.word(), redex, document_);
    return is_idle ? detail::no_term : carried.result.release();
  }
  if (right_side != nullptr) {
    if (first != no_node) document_.note_refusal(first, std::move(carried.loss));
    return detail::no_term;
  }
  // Any other result may be data, such as the function's name. It is refused only if it ends up in the redex's place.
  Origin origin = document_.origin_of(result);
  origin.replaced = document_.replacing_with_loss(redex, is_list(redex), std::move(carried.loss));
  return decorate(document_.heap(), result, {decoration_of(result).annotations, document_.add_origin(origin)});
}

Word ServiceHandler::add_finding(const Service& service) {
  const LintRule& rule = services_.lint_rules[service.rule];
  if (!attempt_ || arguments_.size() != 2 + rule.message.size()) return detail::no_term;
  const Word result = arguments_[2];
  const bool is_run = matched_code() != arguments_[0];
  const auto [first, last] = extent_of(is_run ? matched_code() : attempt_->word());
  const Tree& tree = document_.tree();
  if (first == no_node || last == no_node || may_be_misgrouped(tree, first)) return detail::retain(result);
  Finding finding{&rule, {tree[first].begin, tree[last].end}, rule.message[0], first, last};
  for (std::size_t i = 1; i < rule.message.size(); ++i)
    finding.message += text_of(arguments_[2 + i], document_, stack_) + rule.message[i];
  std::erase(finding.message, '\r');
  const Replaced* replaced = document_.origin_of(result).replaced;
  const bool is_unchanged = result == (is_run ? arguments_[0] : attempt_->word()) ||
                            (replaced == nullptr && is_same_code(result, attempt_->word(), document_));
  if (!is_unchanged && (replaced == nullptr || replaced->loss.empty()))
    finding.replacement.emplace(document_.heap(), detail::retain(result));
  finding.renames = document_.renames().all();
  document_.renames().clear();
  findings_.push_back(std::move(finding));
  return detail::retain(result);
}

/// Records a result of the search. Returns null, and records nothing, if the terms have no reliable position in the
/// file or if the range repeats that of the previous result.
Match* ServiceHandler::report(Word first, Word last) {
  const NodeId from = document_.origin_of(first).anchor;
  const NodeId to = document_.origin_of(last).anchor;
  if (from == no_node || to == no_node) return nullptr;
  if (may_be_misgrouped(document_.tree(), from)) return nullptr;
  const Range range{document_.tree()[from].begin, document_.tree()[to].end};
  if (range.begin > range.end || (!matches_.empty() && matches_.back().range == range)) return nullptr;
  return &matches_.emplace_back(Match{range});
}

std::vector<Match> ServiceHandler::take_matches() {
  std::ranges::stable_sort(matches_, {},
                           [](const Match& each) { return std::pair(each.range.begin, ~each.range.end); });
  const auto is_same = [](const Match& one, const Match& other) { return one.range == other.range; };
  matches_.erase(std::unique(matches_.begin(), matches_.end(), is_same), matches_.end());
  return std::move(matches_);
}

}  // namespace pleach::internal::codemod
