#include "codemod/quote/match.hpp"

#include <algorithm>
#include <list>

#include "codemod/languages/languages.hpp"
#include "codemod/languages/rust_macros.hpp"
#include "codemod/names/chains.hpp"
#include "codemod/quote/meaning.hpp"
#include "codemod/quote/same_code.hpp"
#include "codemod/quote/sorts.hpp"
#include "codemod/quote/strings.hpp"
#include "support/diagnostic.hpp"

namespace pleach::internal::codemod {
namespace {

/// Returns a macro's body as a list pattern, with a variable or a literal string for each argument. Returns nullopt if
/// a variable is only a part of an argument.
std::optional<Piece> macro_pattern(const Reading& reading, NodeId body) {
  Piece list{Piece::Type::list};
  const Offset start = reading.tree[body].begin;
  for (const Range argument : macro_arguments(reading.tree.text_of(reading.tree[body]))) {
    const Range range{start + argument.begin, start + argument.end};
    const auto hole = std::ranges::find_if(reading.holes, [&](const Hole& each) { return range.contains(each.range); });
    if (hole == reading.holes.end()) {
      list.parts.push_back({Piece::Type::string, no_node, no_index, without_spaces(reading.tree.text_of(range))});
    } else if (hole->range == range) {
      list.parts.push_back({Piece::Type::hole, no_node, static_cast<std::uint32_t>(hole - reading.holes.begin())});
    } else {
      return std::nullopt;
    }
  }
  return list;
}

/// Whether parentheses around the node `id` of a pattern would change its meaning, beyond grouping its operators.
bool is_changed_by_parentheses(const Tree& tree, NodeId id) {
  if (tree.kind(id).is(KindRow::is_parentheses) && tree[id].next > id + 2) {
    // `(a?.b).c` does not skip `.c`.
    if (tree.text_of(tree[id]).find("?.") != std::string_view::npos) return true;
  } else if (tree.language->is_javascript() && is_within_optional_chain(tree, id)) {
    return true;
  }
  // Rust's `(a.f)()` calls a field, and C's `(f)(a)` calls no macro.
  const bool is_callee =
      tree.field(id) == "function" && (tree.language->is_named("rust") || tree.language->table().has_preprocessor);
  return is_callee || is_among(tree.name(tree[id].parent), {"decltype", "sizeof_expression"});
}

/// Whether `found` is the kind that the name `id` of a C++ function has if that function is a member.
bool is_method_name(const Tree& tree, NodeId id, const Kind& found) {
  return tree.language->table().has_preprocessor && found.name == "field_identifier" && tree.name(id) == "identifier" &&
         tree.name(tree[id].parent) == "function_declarator";
}

/// Whether a node is an element of a group in brackets, as in Go's `var (a = 1; b = 2)`.
bool is_in_group(Word term, const Document& document) {
  const NodeId node = file_node_of(term, document);
  const Tree& tree = document.tree();
  return node != no_node && tree.text_of(tree[tree[node].parent]).ends_with(')') &&
         tree[tree[node].parent].end > tree[node].end;
}

/// A backtracking matcher in continuation-passing style: each step is given the remaining goals, and succeeds only if
/// they succeed too.
class Matcher {
 public:
  Matcher(const Quotation& quotation, const Reading& reading, const Document& document,
          const std::vector<std::uint32_t>* after)
      : quotation_(quotation),
        reading_(reading),
        document_(document),
        after_(after),
        bindings_(quotation.variables.size()),
        groups_(reading.groups.size()) {}

  /// Whether a part of the pattern matches `term` by itself.
  bool fits(const Piece& piece, Word term) {
    const Goal done{};
    return match(piece, term, &done);
  }

  std::optional<Solution> run(Word term, bool is_window) {
    if (!(is_window ? match_window(term) : match(reading_.piece, term, nullptr))) return std::nullopt;
    Solution solution{std::move(choices_), {}, std::move(groups_), term, term};
    solution.is_loose = loose_steps_ > 0;
    if (solution.is_loose) solution.omissions = std::move(omissions_);
    if (reading_.groups.size() != quotation_.reading().groups.size()) solution.groups.clear();
    const Terms all = is_window ? Terms(window_) : is_list(term) ? elements_of(term) : Terms();
    const Terms run = all.subspan(before_window_.size(), all.size() - before_window_.size() - after_window_.size());
    if (!run.empty()) {
      solution.first = run.front();
      solution.last = run.back();
    }
    for (const Binding& binding : bindings_) solution.values.emplace_back(document_.heap(), value_of(binding));
    if (is_window) {
      solution.values.emplace_back(document_.heap(), value_of({before_window_, true, true}));
      solution.values.emplace_back(document_.heap(), value_of({after_window_, true, true}, unread_));
      solution.run.emplace(document_.heap(), value_of({run, true, true}));
    }
    return solution;
  }

 private:
  using Terms = std::span<const Word>;

  /// Parts of the pattern that remain to be matched against `terms`. A sequence variable such as `$xs...` matches any
  /// number of terms, and any other part matches one.
  struct Goal {
    std::span<const Piece> pieces;
    Terms terms;
    const Goal* next;
    bool is_open = false;  // Whether terms may be left over, as when matching only part of a list.
  };

  struct Binding {
    Terms terms;
    bool is_sequence = false;
    bool is_bound = false;
  };

  [[nodiscard]] Word value_of(const Binding& binding, Word tail = empty_list) const {
    if (!binding.is_sequence) return detail::retain(binding.terms[0]);
    ListBuilder list(document_.heap());
    for (const Word element : binding.terms) list.add(detail::retain(element));
    return list.finish(detail::retain(tail));
  }

  Terms elements_of(Word list) {
    append_elements(list, lists_.emplace_back());
    return lists_.back();
  }

  /// Takes ownership of a term until the match is over, and returns it as a span of one.
  Terms held(Word term) {
    made_.emplace_back(document_.heap(), term);
    return lists_.emplace_back(1, term);
  }

  /// Calls `attempt` with each length from `least` to `most`, and returns true once a call succeeds. When resuming
  /// after an earlier solution, it starts at the length that was chosen for that solution.
  template <typename Attempt>
  bool choose(std::size_t least, std::size_t most, const Attempt& attempt) {
    if (after_ != nullptr && choices_.size() < after_->size()) least = (*after_)[choices_.size()];
    for (std::size_t length = least; length <= most && !is_past_end_; ++length) {
      if (++attempts_ % 4096 == 0) document_.deadline().check();
      choices_.push_back(static_cast<std::uint32_t>(length));
      if (attempt(length)) return true;
      choices_.pop_back();
    }
    return false;
  }

  /// Matches the quotation against a run of elements anywhere in a list. A quotation with no sequence variable reads
  /// only as far as it needs, so rewriting every such run in a list takes linear time.
  bool match_window(Word term) {
    const std::span<const Piece> parts = reading_.piece.parts;
    const bool is_fixed = std::ranges::none_of(parts, [&](const Piece& each) { return reading_.is_sequence(each); });
    unread_ = term;
    return is_cons(term) && choose(0, reading_.is_sequence(parts.front()) ? 0 : no_index, [&](std::size_t skipped) {
             for (; is_cons(unread_) && (!is_fixed || window_.size() < skipped + parts.size());
                  unread_ = detail::field(unread_, 1))
               append_elements(detail::field(unread_, 0), window_);
             is_past_end_ = skipped > 0 && skipped >= window_.size();
             if (is_past_end_) return false;
             before_window_ = Terms(window_).first(skipped);
             return solve({parts, Terms(window_).subspan(skipped), nullptr, !reading_.is_sequence(parts.back())});
           });
  }

  /// Solves the remaining goals. When resuming, it fails on the first complete solution, which is the one already
  /// returned.
  bool finish(const Goal* rest) {
    if (rest != nullptr) return solve(*rest);
    return std::exchange(after_, nullptr) == nullptr;
  }

  bool solve(const Goal& goal) {
    if (goal.pieces.empty()) {
      if (goal.is_open) after_window_ = goal.terms;
      return (goal.is_open || goal.terms.empty()) && finish(goal.next);
    }
    const Piece& piece = goal.pieces[0];
    const std::span<const Piece> later = goal.pieces.subspan(1);
    const auto take = [&](std::size_t length) {
      const Goal rest{later, goal.terms.subspan(length), goal.next, goal.is_open};
      if (piece.type != Piece::Type::hole) return match(piece, goal.terms[0], &rest);
      return bind(reading_.holes[piece.index], goal.terms.first(length), &rest);
    };
    if (!reading_.is_sequence(piece)) return !goal.terms.empty() && take(1);
    const auto singles = static_cast<std::size_t>(
        std::ranges::count_if(later, [&](const Piece& each) { return !reading_.is_sequence(each); }));
    if (singles > goal.terms.size()) return false;
    const std::size_t most = goal.terms.size() - singles;
    return singles == later.size() && !goal.is_open ? take(most) : choose(0, most, take);
  }

  bool bind(const Hole& hole, Terms terms, const Goal* rest) {
    const auto has_own_sort = [&](Word each) {
      return has_sort(quotation_.is_exact ? each : without_outer_parentheses(each, document_), hole.sort, document_);
    };
    if (hole.sort != Hole::Sort::any && !std::ranges::all_of(terms, has_own_sort)) return false;
    if (hole.variable == no_index) return finish(rest);
    Binding& binding = bindings_[hole.variable];
    if (binding.is_bound) {
      const auto is_same = [&](Word left, Word right) {
        return is_same_code(left, right, document_, !quotation_.is_exact);
      };
      return std::ranges::equal(binding.terms, terms, is_same) && finish(rest);
    }
    binding = {terms, hole.is_sequence, true};
    return binding.is_bound = finish(rest);
  }

  bool match(const Piece& piece, Word term, const Goal* rest) {
    if (piece.type == Piece::Type::list) return is_list(term) && solve({piece.parts, elements_of(term), rest});
    if (is_cons(term) && detail::field(term, 1) == empty_list && rest != nullptr) term = detail::field(term, 0);
    const ConstructorSymbols& constructors = document_.constructors();
    switch (piece.type) {
      case Piece::Type::hole:
        return (rest != nullptr || document_.kind_of(term) != nullptr) &&
               bind(reading_.holes[piece.index], held(detail::retain(term)), rest);
      case Piece::Type::none: return unboxed(term) == constructors.none && finish(rest);
      case Piece::Type::some:
        return detail::has_symbol(term, constructors.some) && solve({piece.parts, slots_in(term), rest});
      case Piece::Type::string:
        if (constructors.kind_of(term) == document_.language().tokens) {
          return without_spaces(as_string(slots_in(term)[0]).value_or("")) == piece.text && finish(rest);
        }
        return as_string(term) == piece.text && finish(rest);
      default: break;
    }
    const Kind* found = document_.kind_of(term);
    if (found == nullptr) return false;
    const Kind& wanted = reading_.tree.kind(piece.node);
    if (piece.name != nullptr && match_name(piece, term, rest)) return true;
    if (piece.name == nullptr &&
        (found == &wanted || is_method_name(reading_.tree, piece.node, *found) ||
         (!quotation_.is_exact && is_abstract_form(*found, wanted))) &&
        (piece.type == Piece::Type::node ? match_node(piece, term, rest) : match_leaf(piece, term, rest)))
      return true;
    if (quotation_.is_exact) return false;
    ++loose_steps_;
    if (is_string_literal(wanted) && may_hold_string(*found) ? match_value(piece, term, rest)
                                                             : rest != nullptr && match_inside(piece, term, rest))
      return true;
    --loose_steps_;
    return false;
  }

  bool match_name(const Piece& piece, Word term, const Goal* rest) {
    const bool is_call = is_java_call(reading_.tree.kind(piece.node));
    if (is_call != is_java_call(*document_.kind_of(term)) || !denotes(term, piece.name->meaning, document_))
      return false;
    if (!is_call) return finish(rest);
    constexpr std::size_t type_arguments = 2;
    note_groups(piece, term);
    const Goal arguments{std::span(piece.parts).last(1), slots_in(term).last(1), rest};
    return match(piece.parts[type_arguments], slots_in(term)[type_arguments], &arguments);
  }

  bool match_node(const Piece& piece, Word term, const Goal* rest) {
    note_groups(piece, term);
    if (quotation_.is_exact || reading_.tree.kind(piece.node).omissible.empty())
      return solve({piece.parts, slots_in(term), rest});
    Omission omission{Term(document_.heap(), detail::retain(term))};
    omission.is_abstract = document_.kind_of(term) != &reading_.tree.kind(piece.node);
    const auto fits = [&](const Piece& part, Word modifier) {
      return Matcher(quotation_, reading_, document_, nullptr).fits(part, modifier);
    };
    std::vector<Word>& arguments = lists_.emplace_back();
    for (Term& each : arguments_for_pattern(reading_, piece, omission, fits, document_))
      arguments.push_back(made_.emplace_back(std::move(each)).word());
    return with_omission(std::move(omission), [&] { return solve({piece.parts, arguments, rest}); });
  }

  template <typename Attempt>
  bool with_omission(Omission omission, const Attempt& attempt) {
    const std::size_t steps = !omission.parts.empty() || omission.has_bound_modifiers || omission.is_abstract ? 1 : 0;
    omissions_.push_back(std::move(omission));
    loose_steps_ += steps;
    if (attempt()) return true;
    loose_steps_ -= steps;
    omissions_.pop_back();
    return false;
  }

  bool match_leaf(const Piece& piece, Word term, const Goal* rest) {
    const std::optional<std::string_view> text = as_string(slots_in(term)[0]);
    if (!text) return false;
    if (reading_.tree.kind(piece.node).is(KindRow::is_macro)) return match_macro(piece, *text, rest);
    if (reading_.tree[piece.node].kind == document_.language().tokens)
      return without_spaces(*text) == without_spaces(piece.parts[0].text) && finish(rest);
    return match_text(piece.parts, *text, rest);
  }

  /// Matches a string literal whose quotes or escapes differ from the pattern's.
  bool match_value(const Piece& piece, Word term, const Goal* rest) {
    const std::optional<std::string> text = literal_text(term, document_);
    const std::string_view model = reading_.tree.text_of(reading_.tree[piece.node]);
    if (!text) return false;
    if (piece.parts.size() == 1) return have_same_value(*text, model, document_.language()) && finish(rest);
    const std::optional<std::string> requoted = quoted_like(*text, model, document_.language());
    return requoted && requoted != text && match_text(piece.parts, *requoted, rest);
  }

  /// Looks through redundant parentheses, in the term or in the pattern, and through decorators and attributes.
  bool match_inside(const Piece& piece, Word term, const Goal* rest) {
    constexpr std::size_t max_skipped = 100;  // It bounds the recursion.
    const Kind& found = *document_.kind_of(term);
    const Kind& wanted = reading_.tree.kind(piece.node);
    if (loose_steps_ > max_skipped || (&found == &wanted && found.name != "decorated")) return false;
    if (found.is(KindRow::is_prefix_wrapper) && !found.omissible.empty())
      return match_without_prefixes(piece, term, rest);
    if (!found.is(KindRow::is_parentheses) && !wanted.is(KindRow::is_parentheses)) return false;
    if (is_changed_by_parentheses(reading_.tree, piece.node)) return false;
    if (const std::optional<Word> inner = inside_parentheses(term, document_)) return match(piece, *inner, rest);
    // Parentheses around a lone variable are written on purpose, as in a rule that removes them.
    const std::span<const Piece> inner =
        wanted.is(KindRow::is_parentheses) ? piece.parts[0].parts : std::span<const Piece>();
    return inner.size() == 1 && inner[0].type != Piece::Type::hole && match(inner[0], term, rest);
  }

  bool match_without_prefixes(const Piece& piece, Word wrapper, const Goal* rest) {
    std::vector<Word> prefixes = children_in(wrapper, document_);
    if (prefixes.empty()) return false;
    const Word content = prefixes.back();
    prefixes.pop_back();
    Omission omission{Term(document_.heap(), detail::retain(wrapper))};
    for (const Word each : prefixes) omission.parts.push_back({0, each});
    return with_omission(std::move(omission), [&] {
      // The content is listed too, so that the prefixes can follow it.
      const bool is_listed = document_.kind_of(content) == nullptr || !document_.kind_of(content)->omissible.empty();
      if (is_listed) return match(piece, content, rest);
      return with_omission({Term(document_.heap(), detail::retain(content))},
                           [&] { return match(piece, content, rest); });
    });
  }

  /// Matches a leaf with variables in it, such as `"get_$x"`. `parts` alternates between strings and variables, and
  /// starts and ends with a string. Each variable takes the shortest text that it can.
  bool match_text(std::span<const Piece> parts, std::string_view text, const Goal* rest) {
    if (parts.size() == 1) return text == parts[0].text && finish(rest);
    std::vector<Word>& values = lists_.emplace_back();
    std::vector<Piece>& holes = patterns_.emplace_back();
    if (!text.starts_with(parts[0].text)) return false;
    text.remove_prefix(parts[0].text.size());
    for (std::size_t i = 1; i < parts.size(); i += 2) {
      const std::string& next = parts[i + 1].text;
      const bool is_last = i + 2 == parts.size();
      const std::size_t size = is_last ? text.size() - next.size() : text.find(next);
      if (is_last ? !text.ends_with(next) : size == std::string_view::npos) return false;
      holes.push_back({Piece::Type::hole, no_node, parts[i].index});
      values.push_back(held(make_string(document_.heap(), text.substr(0, size)))[0]);
      text.remove_prefix(size + next.size());
    }
    return solve({holes, values, rest});
  }

  bool match_macro(const Piece& piece, std::string_view body, const Goal* rest) {
    std::vector<Word>& arguments = lists_.emplace_back();
    for (const Range each : macro_arguments(body)) {
      arguments.push_back(
          held(document_.make_leaf(document_.language().tokens, body.substr(each.begin, each.size()), 0))[0]);
    }
    return solve({patterns_.emplace_back(macro_pattern(reading_, piece.node)->parts), arguments, rest});
  }

  /// Records which list of the file each bracketed list of `piece` has matched, so that the rule's right side can reuse
  /// that list's layout.
  void note_groups(const Piece& piece, Word term) {
    for (const Piece& part : piece.parts) {
      if (part.type != Piece::Type::list || part.index == no_index) continue;
      const int slot = reading_.groups[part.index].slot;
      const Origin origin = document_.origin_of(term);
      ListId& matched = groups_[part.index] = {};
      if (origin.node == no_node || (*origin.tree)[origin.node].kind != reading_.tree[piece.node].kind) continue;
      if (origin.instance == nullptr) {
        matched = {origin.node, slot};
        continue;
      }
      const std::vector<Group>& groups = origin.instance->reading->groups;
      for (std::size_t i = 0; i < origin.instance->layout_sources.size(); ++i) {
        if (groups[i].owner == origin.node && groups[i].slot == slot) matched = origin.instance->layout_sources[i];
      }
    }
  }

  const Quotation& quotation_;
  const Reading& reading_;
  const Document& document_;
  /// The Solution::choices of the previous solution, after which the search resumes. Null once it has passed that
  /// solution.
  const std::vector<std::uint32_t>* after_;
  std::vector<std::uint32_t> choices_;
  std::vector<Binding> bindings_;
  std::vector<ListId> groups_;
  std::vector<Omission> omissions_;
  std::size_t loose_steps_ = 0;  // How many of the matches so far are not exact.
  std::size_t attempts_ = 0;
  Terms before_window_;
  Terms after_window_;
  std::vector<Word> window_;  // The elements of the list that have been read so far.
  Word unread_ = empty_list;
  bool is_past_end_ = false;

  // Storage for the terms and pieces that goals and bindings point to.
  std::list<std::vector<Word>> lists_;
  std::list<std::vector<Piece>> patterns_;
  std::vector<Term> made_;
};

}  // namespace

std::optional<Solution> match(const Quotation& quotation, Word term, const Document& document, bool is_window,
                              const std::vector<std::uint32_t>* after) {
  for (const std::unique_ptr<Reading>& reading : quotation.readings) {
    const Piece& root = reading->piece;
    const Kind* found = document.kind_of(term);
    const bool is_same_kind = root.type != Piece::Type::node || found == &reading->tree.kind(root.node) ||
                              (found != nullptr && is_abstract_form(*found, reading->tree.kind(root.node)));
    if ((!is_same_kind && root.name == nullptr) || (reading->is_grouped && !is_in_group(term, document))) continue;
    if (auto solution = Matcher(quotation, *reading, document, after).run(term, is_window)) return solution;
  }
  return std::nullopt;
}

bool matches_part(const Quotation& quotation, const Reading& reading, const Piece& part, Word term,
                  const Document& document) {
  return Matcher(quotation, reading, document, nullptr).fits(part, term);
}

void check_matchable(const Quotation& quotation) {
  const Reading& reading = quotation.reading();
  for (NodeId id = 0; id < reading.tree.nodes.size(); ++id) {
    const auto is_part = [&](const Hole& hole) { return hole.node != id && reading.tree[id].contains(hole.range); };
    if (reading.tree.kind(id).is(KindRow::is_macro)
            ? !macro_pattern(reading, id)
            : reading.tree[id].kind == reading.tree.language->tokens && std::ranges::any_of(reading.holes, is_part)) {
      throw Error(error(Code::misplaced, quotation.span, "in a macro, a variable can match only whole arguments")
                      .note("the exception is an argument that is an expression, which this one is not"));
    }
  }
}

}  // namespace pleach::internal::codemod
