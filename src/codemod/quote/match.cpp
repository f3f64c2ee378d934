#include "codemod/quote/match.hpp"

#include <algorithm>
#include <list>

#include "support/diagnostic.hpp"

namespace pleach::internal::codemod {
namespace {

/// Strips nodes that add nothing to their only child, such as the `type_descriptor` around `T` in C++'s `f<T>`.
Word unwrapped(Word term, const Document& document) {
  for (std::vector<Word> parts;; term = parts[0]) {
    const Kind* kind = document.kind_of(term);
    if (kind == nullptr || kind->is(KindRow::is_leaf | KindRow::is_expression | KindRow::is_statement) ||
        kind->has_mandatory_token) {
      return term;
    }
    parts.clear();
    for (const Word slot : slots_in(term)) {
      if (detail::has_symbol(slot, document.constructors().some)) {
        parts.push_back(detail::field(slot, 0));
      } else if (unboxed(slot) != document.constructors().none) {
        append_elements(slot, parts);
      }
    }
    if (parts.size() != 1) return term;
  }
}

/// Returns the text of a string, a name or a macro argument.
std::optional<std::string_view> name_in(Word term, const Document& document) {
  const bool is_name =
      document.is(term, KindRow::is_name) || document.constructors().kind_of(term) == document.language().tokens;
  return as_string(is_name ? slots_in(term)[0] : term);
}

std::string without_spaces(std::string_view text) {
  std::string result;
  bool is_in_string = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '"' && (i == 0 || text[i - 1] != '\\')) is_in_string = !is_in_string;
    const bool separates_words =
        !result.empty() && is_word_character(result.back()) && i + 1 < text.size() && is_word_character(text[i + 1]);
    if (is_in_string || !is_space(text[i])) {
      result += text[i];
    } else if (separates_words) {
      result += ' ';
    }
  }
  return result;
}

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

/// A backtracking matcher in continuation-passing style: each step is given the remaining goals, and succeeds only if
/// they succeed too.
class Matcher {
 public:
  Matcher(const Quotation& quotation, const Reading& reading, const Document& document,
          const std::vector<std::uint32_t>* after)
      : reading_(reading),
        document_(document),
        after_(after),
        bindings_(quotation.variables.size()),
        groups_(reading.groups.size()) {}

  std::optional<Solution> run(Word term, bool is_window) {
    if (!(is_window ? match_window(term) : match(reading_.piece, term, nullptr))) return std::nullopt;
    Solution solution{std::move(choices_), {}, std::move(groups_), term, term};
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
    if (hole.variable == no_index) return finish(rest);
    Binding& binding = bindings_[hole.variable];
    if (binding.is_bound) {
      const auto is_same = [&](Word left, Word right) { return is_same_code(left, right, document_); };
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
    if (constructors.kind_of(term) != reading_.tree[piece.node].kind) return false;
    if (piece.type == Piece::Type::node) {
      note_groups(piece, term);
      return solve({piece.parts, slots_in(term), rest});
    }
    const std::optional<std::string_view> text = as_string(slots_in(term)[0]);
    if (text && reading_.tree.kind(piece.node).is(KindRow::is_macro)) return match_macro(piece, *text, rest);
    return text && match_text(piece.parts, *text, rest);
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
      std::string text(body.substr(each.begin, each.size()));
      // If the argument ends in a `//` comment, keep its line end, or the code printed after it would join the comment.
      if (text.find("//", text.rfind('\n') + 1) != std::string::npos && body[each.end] != ',' &&
          each.end + 1 < body.size()) {
        text += document_.line_end();
      }
      arguments.push_back(held(document_.make_leaf(document_.language().tokens, text, 0))[0]);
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

  const Reading& reading_;
  const Document& document_;
  /// The Solution::choices of the previous solution, after which the search resumes. Null once it has passed that
  /// solution.
  const std::vector<std::uint32_t>* after_;
  std::vector<std::uint32_t> choices_;
  std::vector<Binding> bindings_;
  std::vector<ListId> groups_;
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
    if (root.type == Piece::Type::node && document.constructors().kind_of(term) != reading->tree[root.node].kind)
      continue;
    if (auto solution = Matcher(quotation, *reading, document, after).run(term, is_window)) return solution;
  }
  return std::nullopt;
}

void check_matchable(const Quotation& quotation) {
  const Reading& reading = quotation.reading();
  for (NodeId id = 0; id < reading.tree.nodes.size(); ++id) {
    if (!reading.tree.kind(id).is(KindRow::is_macro) || macro_pattern(reading, id)) continue;
    throw Error(error(Code::misplaced, quotation.span, "in a macro, a variable can match only whole arguments")
                    .note("the body of a macro is not parsed"));
  }
}

bool is_same_code(Word left, Word right, const Document& document) {
  if (left == right) return true;
  if (document.kind_of(left) != document.kind_of(right)) {
    left = unwrapped(left, document);
    right = unwrapped(right, document);
  }
  if (const auto name = name_in(left, document)) return name == name_in(right, document);
  std::vector<Word> lefts{left};
  std::vector<Word> rights{right};
  while (!lefts.empty()) {
    const Word one = unboxed(lefts.back());
    const Word other = unboxed(rights.back());
    lefts.pop_back();
    rights.pop_back();
    if (one == other) continue;
    const auto first = as_application(one);
    const auto second = as_application(other);
    if (first && second && first->symbol == second->symbol) {
      if (document.is(one, KindRow::is_macro)) {
        const auto words = [](const Application& macro) {
          return without_spaces(as_string(macro.arguments[0]).value_or(""));
        };
        if (words(*first) != words(*second)) return false;
        continue;
      }
      lefts.insert(lefts.end(), first->arguments.begin(), first->arguments.end());
      rights.insert(rights.end(), second->arguments.begin(), second->arguments.end());
    } else if (is_list(one) || is_list(other)) {
      append_elements(one, lefts);
      append_elements(other, rights);
      if (lefts.size() != rights.size()) return false;
    } else if (!as_string(one) || as_string(one) != as_string(other)) {
      return false;
    }
  }
  return true;
}

}  // namespace pleach::internal::codemod
