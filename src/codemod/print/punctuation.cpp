#include "codemod/print/punctuation.hpp"

#include <cctype>
#include <cstring>

namespace pleach::internal::codemod {
namespace {

/// Maps an offset in a text to its offset after some insertions. `is_after` says whether it moves past an insertion at
/// that very offset.
class Shifter {
 public:
  explicit Shifter(std::span<const Insertion> insertions) : insertions_(insertions), sizes_{0} {
    for (const Insertion& each : insertions) sizes_.push_back(sizes_.back() + static_cast<Offset>(each.text.size()));
  }

  [[nodiscard]] Offset operator()(Offset at, bool is_after) const {
    const auto next = is_after ? std::ranges::upper_bound(insertions_, at, {}, &Insertion::at)
                               : std::ranges::lower_bound(insertions_, at, {}, &Insertion::at);
    return at + sizes_[static_cast<std::size_t>(next - insertions_.begin())];
  }

 private:
  std::span<const Insertion> insertions_;
  std::vector<Offset> sizes_;
};

/// The texts to insert before and after one printed node, such as a pair of brackets.
struct Enclosure {
  std::string before;
  std::string after;
  Offset lead = 0;  // `before` is inserted this many characters earlier than the node's start.
};
using Enclosures = std::unordered_map<std::size_t, Enclosure>;

Enclosure enclosure_of(std::string_view brackets) {
  return {std::string(brackets.substr(0, brackets.size() / 2)), std::string(brackets.substr(brackets.size() / 2))};
}

/// Inserts the texts of `enclosures`, whose keys are indices into `draft.placements`. Afterwards a node's range
/// excludes the texts around it, and includes those around the nodes inside it.
void enclose(Draft& draft, const Enclosures& enclosures) {
  if (enclosures.empty()) return;
  struct Boundary {
    Offset at;
    bool is_start;
    std::ptrdiff_t order;  // Breaks ties, so that an outer node starts first and ends last.
    auto operator<=>(const Boundary&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm.
  };
  std::vector<Boundary> boundaries;
  for (std::size_t i = 0; i < draft.placements.size(); ++i) {
    const auto found = enclosures.find(i);
    const Range range = draft.placements[i].range;
    boundaries.push_back(
        {range.begin - (found != enclosures.end() ? found->second.lead : 0), true, static_cast<std::ptrdiff_t>(i)});
    boundaries.push_back({range.end, false, -static_cast<std::ptrdiff_t>(i)});
  }
  std::ranges::sort(boundaries);
  std::vector<Placement> placements = std::exchange(draft.placements, {});
  std::vector<Insertion> insertions;
  Offset added = 0;
  for (const auto [at, is_start, order] : boundaries) {
    const auto index = static_cast<std::size_t>(std::abs(order));
    if (!is_start) placements[index].range.end += added;
    if (const auto found = enclosures.find(index); found != enclosures.end()) {
      // After a word, put a space before the parenthesis: `return (a, b)` and not `return(a, b)`.
      const bool follows_word = is_start && found->second.before == "(" && at > 0 &&
                                is_word_character(draft.text[at - 1]) &&
                                (insertions.empty() || insertions.back().at != at);
      insertions.push_back({at, (follows_word ? " " : "") + (is_start ? found->second.before : found->second.after)});
      added += static_cast<Offset>(insertions.back().text.size());
    }
    if (is_start) placements[index].range.begin += added;
  }
  draft.insert(insertions);
  draft.placements = std::move(placements);
}

class Punctuator {
 public:
  Punctuator(Draft& draft, ResultWalker& walker)
      : draft_(draft), walker_(walker), document_(walker.document()), language_(document_.language()) {}

  void run(const Bracketed& bracketed) {
    Enclosures enclosures;
    for (std::size_t i = 0; i < draft_.placements.size() && !bracketed.brackets.empty(); ++i) {
      const auto found = bracketed.brackets.find(draft_.placements[i].term);
      if (found != bracketed.brackets.end()) enclosures.emplace(i, enclosure_of(found->second));
    }
    if (language_.is_javascript()) {
      protect_restricted_operands(enclosures);
      protect_default_exports(enclosures);
    }
    enclose(draft_, enclosures);
    if (language_.is_indented()) enclose(draft_, for_bare_line_ends());
    enclose(draft_, for_fused_tokens());
  }

 private:
  [[nodiscard]] bool is_expression(std::size_t index) const {
    const Placement& placement = draft_.placements[index];
    return placement.range.size() > 0 && document_.is(placement.term, KindRow::is_expression);
  }

  /// In JavaScript, a line break after `return`, `throw` or `yield` ends the statement, even inside a comment. This
  /// puts parentheses around such a break and the operand.
  void protect_restricted_operands(Enclosures& enclosures) const {
    const std::string_view text = draft_.text;
    for (std::size_t i = 0; i + 1 < draft_.placements.size(); ++i) {
      const auto& [term, range] = draft_.placements[i];
      if (!is_among(walker_.name(term), {"return_statement", "throw_statement", "yield_expression"})) continue;
      const std::vector<Part> parts = walker_.parts_of(term);
      if (parts.size() != 1 || parts[0].term != draft_.placements[i + 1].term) continue;
      Offset start = range.begin;
      while (is_word_character(text[start])) ++start;
      while (is_blank(text[start])) ++start;
      const Range operand = draft_.placements[i + 1].range;
      std::size_t code = operand.begin;
      while (text.substr(code).starts_with("/*"))
        code = std::min(text.find_first_not_of(" \t\r\n", text.find("*/", code) + 2), text.size());
      if (start <= operand.begin && text.substr(start, code - start).find('\n') != std::string_view::npos)
        enclosures[i + 1] = {"(", ")", operand.begin - start};
    }
  }

  /// After `export default`, a function or class with a name would declare that name. This keeps it an expression.
  void protect_default_exports(Enclosures& enclosures) const {
    for (std::size_t i = 1; i < draft_.placements.size(); ++i) {
      const Word term = draft_.placements[i].term;
      if (!is_among(walker_.name(term), {"class", "function_expression", "generator_function"}) ||
          walker_.name(draft_.placements[i - 1].term) != "export_statement")
        continue;
      const Kind& kind = *document_.kind_of(term);
      const Word name = slots_in(term)[static_cast<std::size_t>(kind.slot_of_field[language_.find_field("name")])];
      if (unboxed(name) != document_.constructors().none) enclosures.emplace(i, enclosure_of("()"));
    }
  }

  // Python's line breaks.

  /// Returns the offsets of the line breaks that end a logical line: those outside brackets and strings, and not after
  /// a backslash.
  [[nodiscard]] std::vector<Offset> bare_line_ends() const {
    const std::string_view text = draft_.text;
    std::vector<Offset> found;
    int depth = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
      const char c = text[at];
      if (c == '#') {
        at = std::min(text.find('\n', at), text.size()) - 1;
      } else if (c == '\\') {
        at += text.substr(at + 1).starts_with("\r\n") ? 2U : 1U;
      } else if (c == '"' || c == '\'') {
        const std::string quote(text.substr(at, 3) == std::string(3, c) ? 3 : 1, c);
        for (at += quote.size(); at < text.size() && !text.substr(at).starts_with(quote);)
          at += text[at] == '\\' ? 2U : 1U;
        at += quote.size() - 1;
      } else if (c == '\n' && depth == 0) {
        found.push_back(static_cast<Offset>(at));
      } else {
        depth +=
            static_cast<int>(c == '(' || c == '[' || c == '{') - static_cast<int>(c == ')' || c == ']' || c == '}');
      }
    }
    return found;
  }

  /// Returns parentheses for each innermost expression that contains a line break found by bare_line_ends(). If that
  /// expression starts a chain such as `a.f().g()`, they go around the whole chain.
  [[nodiscard]] Enclosures for_bare_line_ends() const {
    const std::vector<Placement>& all = draft_.placements;
    std::optional<std::vector<Offset>> ends;
    const auto count_in = [&](Range range) {
      if (!ends && draft_.text.find('\n', range.begin) >= range.end) return std::ptrdiff_t{0};
      if (!ends) ends = bare_line_ends();
      return std::ranges::lower_bound(*ends, range.end) - std::ranges::lower_bound(*ends, range.begin);
    };
    Enclosures enclosures;
    for (std::size_t i = 0; i < all.size();) {
      const std::ptrdiff_t count = is_expression(i) ? count_in(all[i].range) : 0;
      std::size_t next = i + 1;
      std::ptrdiff_t in_children = 0;
      for (Offset reach = 0; count > 0 && next < all.size() && all[i].range.contains(all[next].range); ++next) {
        if (all[next].range.begin < reach || !is_expression(next)) continue;
        reach = all[next].range.end;
        const bool is_in_chain =
            all[next].range.begin == all[i].range.begin && is_link(all[i].term) && is_link(all[next].term);
        in_children += is_in_chain ? 0 : count_in(all[next].range);
      }
      if (count > in_children) enclosures.emplace(i, enclosure_of("()"));
      i = count > in_children ? next : i + 1;
    }
    return enclosures;
  }

  [[nodiscard]] bool is_link(Word term) const {
    return is_among(walker_.name(term), {"call", "attribute", "subscript"});
  }

  // Tokens that would fuse.

  [[nodiscard]] bool would_fuse(Offset at) const {
    if (at == 0 || at >= draft_.text.size()) return false;
    const std::string_view pair = std::string_view(draft_.text).substr(at - 1, 2);
    const auto is_sign = [](char c) {
      return std::ispunct(static_cast<unsigned char>(c)) != 0 && !std::strchr("()[]{}_\"'`", c);
    };
    // Besides the language's own tokens, `/*` and `//` start comments, and so does `<!--` in JavaScript.
    return is_sign(pair[0]) && is_sign(pair[1]) && pair != ">>" &&
           (is_among(pair, {"/*", "//"}) || language_.find(pair, true) != language_.kinds().size() ||
            std::ranges::count(language_.table().reserved_tokens, pair) > 0 ||
            std::string_view(draft_.text).substr(at - 1).starts_with("<!--"));
  }

  [[nodiscard]] bool would_extend_literal(Range range) const {
    const std::string_view text = draft_.text;
    if (range.end == text.size()) return false;
    const char last = text[range.end - 1];
    const char next = text[range.end];
    if (last == '/' || last == '.') return is_word_character(next) || (last == '.' && next == '.');
    Offset start = range.end;
    while (start > range.begin && (is_word_character(text[start - 1]) || text[start - 1] == '.')) --start;
    if (start == range.end || std::isdigit(static_cast<unsigned char>(text[start])) == 0) return false;
    if (next == '.') return language_.table().numbers_absorb_dot;
    // C's preprocessor reads `0xe+1` as one number.
    return language_.table().has_preprocessor && std::strchr("eEpP", last) != nullptr && (next == '+' || next == '-');
  }

  /// Whether the two characters on either side of a printed node's start (or its end, if not `is_start`) are the same
  /// as where the node was written.
  [[nodiscard]] bool is_as_written(const Placement& placement, bool is_start) const {
    const Origin origin = document_.origin_of(placement.term);
    const NodeId source = walker_.source_node(placement.term, origin);
    if (source == no_node ||
        (origin.anchor != no_node && (origin.tree != &document_.tree() || origin.anchor != source)))
      return false;
    const Offset there = is_start ? (*origin.tree)[source].begin : (*origin.tree)[source].end;
    const Offset here = is_start ? placement.range.begin : placement.range.end;
    return there > 0 && origin.tree->text.substr(there - 1, 2) == std::string_view(draft_.text).substr(here - 1, 2);
  }

  [[nodiscard]] Enclosures for_fused_tokens() const {
    Enclosures enclosures;
    Offset latest_start = 0;
    std::unordered_set<Offset> ends;
    for (std::size_t i = 0; i < draft_.placements.size(); ++i) {
      if (!is_expression(i) || walker_.name(draft_.placements[i].term).starts_with("jsx_")) continue;
      const Placement& each = draft_.placements[i];
      if (each.range.begin != latest_start && would_fuse(each.range.begin) && !is_as_written(each, true)) {
        enclosures.emplace(i, enclosure_of("()"));
        latest_start = each.range.begin;
        ends.insert(each.range.end);
      } else if ((would_fuse(each.range.end) || would_extend_literal(each.range)) && !is_as_written(each, false) &&
                 ends.insert(each.range.end).second) {
        enclosures.emplace(i, Enclosure{"", " "});
      }
    }
    return enclosures;
  }

  Draft& draft_;
  ResultWalker& walker_;
  const Document& document_;
  const Language& language_;
};

}  // namespace

void Draft::insert(std::span<const Insertion> insertions) {
  const Shifter shifted(insertions);
  for (Placement& each : placements) each.range = {shifted(each.range.begin, true), shifted(each.range.end, false)};
  for (DisplacedComment& each : displaced) each.at = shifted(each.at, false);
  for (Offset& each : new_statements) each = shifted(each, false);
  apply_insertions(insertions, text, edits);
}

void punctuate(Draft& draft, const Bracketed& bracketed, ResultWalker& walker) {
  Punctuator(draft, walker).run(bracketed);
}

std::vector<Insertion> missing_guards(const Draft& draft, const Tree& tree) {
  std::vector<Insertion> guards;
  for (Offset at : draft.new_statements) {
    at = std::min(at, static_cast<Offset>(tree.text.size()));
    while (at < tree.text.size() && (is_space(tree.text[at]) || tree.is_in_comment(at + 1) || tree.is_in_comment(at)))
      ++at;
    const NodeId node = tree.first_at(at);
    const bool is_statement = node != no_node && (tree.kind(node).is(KindRow::is_statement) ||
                                                  tree.kind(tree[node].parent).is(KindRow::is_block));
    // TypeScript reads `(a)` followed by a block as an arrow function that lacks its arrow.
    const NodeId before = is_statement && tree.text[at] == '{' ? tree.sibling_before(node) : no_node;
    const bool follows_group =
        before != no_node && tree.kind(before).is(KindRow::is_statement) && tree.text_of(tree[before]).ends_with(')');
    if (!follows_group &&
        (is_statement || !is_among(tree.text.substr(at, 1), {"(", "[", "`", "+", "-", "/", "<", "*"})))
      continue;
    guards.push_back({at, std::string(tree.language->table().statement_guard)});
  }
  std::ranges::sort(guards, {}, &Insertion::at);
  const auto is_same = [](const Insertion& one, const Insertion& other) { return one.at == other.at; };
  guards.erase(std::unique(guards.begin(), guards.end(), is_same), guards.end());
  return guards;
}

}  // namespace pleach::internal::codemod
