#include "sdf/print/unparse.hpp"

#include "formats/aterm.hpp"
#include "platform/file.hpp"
#include "term/children.hpp"

namespace pleach::internal::sdf {

UnparseTables::UnparseTables(const Grammar& grammar) : routes(grammar) {
  for (const ProductionId id : grammar.productions.ids()) {
    const Production& production = grammar[id];
    if (grammar[production.result].yield == Yield::tree && production.role < Production::Role::empty_list &&
        !production.is_injection() && !production.is_reject) {
      by_constructor[{production.constructor, production.arity}].push_back(id);
    }
  }
  for (const SymbolId id : grammar.symbols.ids()) {
    if (grammar[id].is_list() && grammar[id].yield == Yield::tree) lists.push_back(id);
  }
  for (const SymbolId outer : lists) {
    has_nested_lists |= std::ranges::any_of(
        lists, [&](SymbolId inner) { return routes.between(grammar[outer].parts[0], inner) != nullptr; });
  }
}

Unparser::Unparser(TermView view, Parser& parser, UnparseTables& tables, const Limits& limits, const Tree* old,
                   const Reuse& reuse)
    : view_(view),
      parser_(parser),
      grammar_(parser.grammar()),
      tables_(tables),
      limits_(limits),
      memory_(limits.budget),
      old_(old) {
  add_subterm(view.term, reuse);
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows meanwhile.
  for (std::size_t index = 0; index < subterms_.size(); ++index) {
    if (subterms_[index].node != NodeId::none) continue;
    const auto first = static_cast<std::uint32_t>(subterms_.size());
    add_children(subterms_[index].term, reuse);
    subterms_[index].first_child = first;
    subterms_[index].children = static_cast<std::uint32_t>(subterms_.size()) - first;
  }
  for (std::size_t index = subterms_.size(); index-- > 0;) {
    if (index % 4096 == 0) limits_.poll();
    find_ways(subterms_[index]);
  }
}

void Unparser::add_children(Word term, const Reuse& reuse) {
  const bool splices = is_cons(term) && !tables_.has_nested_lists;
  for (open_lists_ = {children_in(term)}; !open_lists_.empty();) {
    if (open_lists_.back().empty()) {
      open_lists_.pop_back();
    } else if (const Word child = open_lists_.back().take(); splices && is_list(child)) {
      limits_.poll();
      open_lists_.emplace_back(child);
    } else {
      add_subterm(child, reuse);
    }
  }
}

void Unparser::add_subterm(Word term, const Reuse& reuse) {
  if (subterms_.size() % 4096 == 0) {
    // The tree that is built from them takes about as much again.
    memory_.set(2 * subterms_.size() * (sizeof(Subterm) + sizeof(Way)));
    limits_.budget.require(0);
    limits_.poll();
    if (subterms_.size() >= std::size_t{1} << 30)
      throw Error(error(Code::too_large, {}, "this term is too large to print"));
  }
  Subterm subterm{term, term};
  while (const std::optional<Application> root = as_application(subterm.term)) {
    if (root->arguments.size() != 1 || !candidates_for(subterm.term).empty()) break;
    const std::string& name = view_.symbols[root->symbol].name;
    if (name == "Parenthetical") {
      subterm.wants_bracket = true;
      subterm.term = root->arguments[0];
    } else if (name == "amb" && is_cons(root->arguments[0])) {
      has_ambiguity_ = true;
      subterm.term = *Elements(root->arguments[0]);
    } else {
      break;
    }
  }
  // An old node has one sort, so it will not do for a list, a string or a constructor that may take on another.
  if (reuse && candidates_for(subterm.term).size() == 1) subterm.node = reuse(subterm.term);
  subterms_.push_back(subterm);
}

const std::vector<ProductionId>& Unparser::candidates_for(Word term) {
  static const std::vector<ProductionId> none;
  const std::optional<Application> root = as_application(term);
  if (!root) return none;
  const std::vector<ProductionId>*& known = candidates_[root->symbol];
  if (known == nullptr) {
    const auto found = tables_.by_constructor.find({view_.symbols[root->symbol].name, root->arguments.size()});
    known = found == tables_.by_constructor.end() ? &none : &found->second;
  }
  return *known;
}

void Unparser::find_ways(Subterm& subterm) {
  subterm.first_way = static_cast<std::uint32_t>(ways_.size());
  if (subterm.node != NodeId::none) {
    ways_.push_back({tables_.routes.symbol_of(old_->forest, subterm.node), {}});
  } else if (is_list(subterm.term)) {
    const std::span elements(subterms_.data() + subterm.first_child, subterm.children);
    for (const SymbolId list : tables_.lists) {
      const SymbolId element = grammar_[list].parts[0];
      const bool fits =
          elements.empty()
              ? grammar_[list].form == Form::star || !grammar_[element].has_term()
              : std::ranges::all_of(elements, [&](const Subterm& each) { return best_fit(each, element).has_value(); });
      if (fits) ways_.push_back({list, {}});
    }
  } else {
    for (const ProductionId id : candidates_for(subterm.term)) {
      if (!first_misfit(subterm, grammar_[id])) ways_.push_back({grammar_[id].result, id});
    }
  }
  subterm.ways = static_cast<std::uint32_t>(ways_.size()) - subterm.first_way;
}

std::optional<std::pair<const Unparser::Subterm*, SymbolId>> Unparser::first_misfit(const Subterm& subterm,
                                                                                    const Production& production) {
  const Subterm* child = subterms_.data() + subterm.first_child;
  for (std::size_t i = 0; i < production.children.size(); ++i) {
    const Symbol& symbol = grammar_[production.children[i]];
    if (!symbol.has_term()) continue;
    // Under `longest-match`, a production has a copy that takes the lists with elements.
    const bool is_for_copy =
        symbol.form == Form::star && child->children > 0 && production.bars[i].root.contains(symbol.productions[1]);
    if (is_for_copy || !best_fit(*child, production.children[i])) return std::pair(child, production.children[i]);
    ++child;
  }
  return std::nullopt;
}

std::optional<Unparser::Fit> Unparser::best_fit(const Subterm& subterm, SymbolId symbol) {
  Routes& routes = tables_.routes;
  std::optional<Fit> best;
  for (const Way& way : std::span(ways_).subspan(subterm.first_way, subterm.ways)) {
    const Routes::Route* route = routes.between(symbol, way.result);
    if (route != nullptr && (!best || route->cost < best->cost)) best = {way, route->cost};
  }
  if (as_string(subterm.term) || as_integer(subterm.term)) {
    for (const SymbolId leaf : routes.leaves_of(symbol)) {
      if (leaf_matches(subterm.term, leaf)) return Fit{{leaf, {}}, routes.between(symbol, leaf)->cost};
    }
    for (const SymbolId leaf :
         view_.allows_any_text&& as_string(subterm.term) ? routes.leaves_of(symbol) : std::span<const SymbolId>()) {
      if (grammar_[leaf].yield == Yield::text) return Fit{{leaf, {}}, routes.between(symbol, leaf)->cost};
    }
  }
  return best;
}

bool Unparser::leaf_matches(Word term, SymbolId symbol) {
  if (const std::optional<std::int64_t> code = as_integer(term)) {
    return grammar_[symbol].yield == Yield::character && *code >= 0 && *code <= utf8::last_code &&
           grammar_[symbol].characters.contains(static_cast<char32_t>(*code));
  }
  const std::string text(*as_string(term));
  // If no automaton can tell, reading the result back will.
  return grammar_[symbol].yield == Yield::text &&
         (!parser_.tokens().is_regular[index_of(symbol)] ||
          parser_.scanner().matches(symbol, text, 0, static_cast<std::uint32_t>(text.size())));
}

std::optional<ProductionId> Unparser::best_start(const std::vector<ProductionId>& starts) {
  std::optional<std::pair<std::uint64_t, ProductionId>> best;
  for (const ProductionId start : starts) {
    const std::optional<Fit> fit = best_fit(subterms_[0], grammar_[start].children[0]);
    if (fit && (!best || fit->cost < best->first)) best = {fit->cost, start};
  }
  return best ? std::optional(best->second) : std::nullopt;
}

void Unparser::build(ProductionId start, Tree& tree) {
  Routes& routes = tables_.routes;
  Forest& forest = tree.forest;
  std::string text = tree.source ? tree.source->text : "";
  std::vector<Slot> slots(subterms_.size());
  slots[0] = {tree.root = routes.add_node(forest, start), 0};
  for (std::size_t index = 0; index < subterms_.size(); ++index) {
    Subterm& subterm = subterms_[index];
    const auto [parent, child] = slots[index];
    const SymbolId symbol = grammar_[forest.production(parent)].children[child];
    const Way way = best_fit(subterm, symbol)->way;
    if (old_ != nullptr && subterm.node != NodeId::none && subterm.node < old_->forest.end()) {
      // It stays as it is.
    } else if (is_list(subterm.term)) {
      subterm.node = add_list(subterm, way.result, forest, slots);
    } else if (grammar_[way.result].yield == Yield::tree) {
      subterm.node = routes.add_node(forest, way.production);
      const std::vector<SymbolId>& children = grammar_[way.production].children;
      for (std::uint32_t i = 0, next = subterm.first_child; i < children.size(); ++i) {
        if (grammar_[children[i]].has_term()) slots[next++] = {subterm.node, i};
      }
    } else {
      const auto begin = static_cast<std::uint32_t>(text.size());
      const std::optional<std::string_view> string = as_string(subterm.term);
      text += string ? std::string(*string) : utf8::encoded(static_cast<char32_t>(*as_integer(subterm.term)));
      check_file_size(text.size(), "the printed text");
      subterm.node = forest.add_token(way.result, {begin, static_cast<std::uint32_t>(text.size())});
    }
    const NodeId bracketed =
        subterm.wants_bracket ? routes.wrap_in_bracket(forest, symbol, subterm.node) : NodeId::none;
    forest.set_child(parent, child, bracketed != NodeId::none ? bracketed : routes.wrap(forest, symbol, subterm.node));
  }
  tree.source = std::make_shared<const SourceFile>(
      SourceFile{tree.source ? tree.source->path : "<term>", std::move(text), nullptr});
}

NodeId Unparser::add_list(const Subterm& subterm, SymbolId list, Forest& forest, std::vector<Slot>& slots) const {
  const Routes& routes = tables_.routes;
  const std::vector<ProductionId>& own = grammar_[list].productions;
  const bool is_star = grammar_[list].form == Form::star;
  if (is_star && subterm.children == 0) return routes.add_node(forest, own[0]);
  const std::vector<ProductionId>& elements = is_star ? grammar_[grammar_[own[1]].symbols[0]].productions : own;
  NodeId node = routes.add_node(forest, elements[0]);
  for (std::uint32_t i = 0; i < subterm.children; ++i) {
    if (i > 0) {
      const NodeId longer = routes.add_node(forest, elements[1]);
      forest.set_child(longer, 0, std::exchange(node, longer));
    }
    slots[subterm.first_child + i] = {node, forest.child_count(node) - 1};
  }
  if (!is_star) return node;
  const NodeId whole = routes.add_node(forest, own[1]);
  forest.set_child(whole, 0, node);
  return whole;
}

void Unparser::visit_new_nodes(const std::function<void(NodeId, Word)>& visit) const {
  for (const Subterm& subterm : subterms_) {
    if (old_ == nullptr || subterm.node >= old_->forest.end()) visit(subterm.node, subterm.term);
  }
}

Term Unparser::with_parentheticals(std::vector<NodeId> nodes, SymbolTable& symbols) const {
  Heap& heap = view_.heap;
  std::ranges::sort(nodes);
  std::vector<std::optional<Term>> changed(subterms_.size());
  for (std::size_t index = subterms_.size(); index-- > 0;) {
    const Subterm& subterm = subterms_[index];
    const bool is_bracketed = std::ranges::binary_search(nodes, subterm.node);
    const std::span children = std::span(changed).subspan(subterm.first_child, subterm.children);
    if (!is_bracketed &&
        std::ranges::none_of(children, [](const std::optional<Term>& each) { return each.has_value(); }))
      continue;
    std::vector<Word> parts;
    for (std::size_t i = 0; i < children.size(); ++i)
      parts.push_back(children[i] ? children[i]->release()
                                  : detail::retain(subterms_[subterm.first_child + i].written));
    ListBuilder list(heap);
    const std::optional<Application> root = as_application(subterm.term);
    if (!root) std::ranges::for_each(parts, [&](Word part) { list.add(part); });
    const Term plain(heap, parts.empty() && !is_list(subterm.term) ? detail::retain(subterm.term)
                           : root ? make_application(heap, symbols, root->symbol, parts)
                                  : list.finish());
    Word result = decorate(heap, plain.word(), decoration_of(subterm.term));
    if (is_bracketed || subterm.wants_bracket)
      result = make_application(heap, symbols, symbols.intern("Parenthetical", 1), {&result, 1});
    changed[index].emplace(heap, result);
  }
  return changed[0] ? std::move(*changed[0]) : Term(heap, detail::retain(view_.term));
}

Diagnostic Unparser::misfit(std::optional<ProductionId> start) {
  constexpr std::size_t term_width = 60;
  const Subterm* subterm = subterms_.data();
  std::optional<SymbolId> symbol = start ? std::optional(grammar_[*start].children[0]) : std::nullopt;
  const auto is_wanted = [&](SymbolId result) { return !symbol || tables_.routes.between(*symbol, result) != nullptr; };
  std::string place;
  Span origin;
  while (true) {
    if (const std::uint32_t own = decoration_of(subterm->term).origin) origin = view_.heap.origins().span_of(own);
    if (subterm->node != NodeId::none) break;
    std::optional<std::pair<const Subterm*, SymbolId>> inner;
    // Of the productions that could stand here, take the one whose misfit comes latest.
    for (const ProductionId id : candidates_for(subterm->term)) {
      const auto found = is_wanted(grammar_[id].result) ? first_misfit(*subterm, grammar_[id]) : std::nullopt;
      if (found <= inner) continue;
      inner = found;
      if (grammar_[id].span.file) place = formatted("`{}`", grammar_.name_of(id));
    }
    for (const SymbolId list : is_cons(subterm->term) ? std::span(tables_.lists) : std::span<SymbolId>()) {
      const std::span elements(subterms_.data() + subterm->first_child, subterm->children);
      const auto bad =
          std::ranges::find_if(elements, [&](const Subterm& each) { return !best_fit(each, grammar_[list].parts[0]); });
      if (is_wanted(list) && bad != elements.end())
        inner = std::max(inner, decltype(inner)({&*bad, grammar_[list].parts[0]}));
    }
    if (!inner) break;
    std::tie(subterm, symbol) = *inner;
  }
  Diagnostic found =
      error(Code::unprintable, origin, "cannot print {}{}", shortened_aterm(subterm->term, view_.symbols, term_width),
            symbol ? " as " + grammar_.name_of(*symbol) : "")
          .note(reason_for(*subterm, symbol));
  return place.empty() ? found : std::move(found).note("it stands in " + place);
}

std::string Unparser::reason_for(const Subterm& subterm, std::optional<SymbolId> symbol) {
  const bool takes_text = !symbol || !tables_.routes.leaves_of(*symbol).empty();
  if (as_string(subterm.term))
    return takes_text ? "the lexical syntax does not match that text, or rejects it" : "a string cannot stand there";
  if (is_list(subterm.term))
    return subterm.children > 0 ? "a list cannot stand there" : "an empty list cannot stand there";
  const std::optional<Application> root = as_application(subterm.term);
  if (!root)
    return takes_text ? "a lexical sort is a string, even if it has only digits" : "a number cannot stand there";
  const std::vector<ProductionId>& candidates = candidates_for(subterm.term);
  if (!candidates.empty())
    return formatted("that constructor makes {}", grammar_.name_of(grammar_[candidates[0]].result));
  return formatted("the grammar has no constructor `{}` with {}", view_.symbols[root->symbol].name,
                   counted(root->arguments.size(), "argument"));
}

}  // namespace pleach::internal::sdf
