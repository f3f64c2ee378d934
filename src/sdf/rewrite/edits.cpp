#include "sdf/rewrite/edits.hpp"

#include <set>

#include "sdf/parse/terms.hpp"
#include "sdf/print/layout.hpp"
#include "sdf/print/routes.hpp"
#include "sdf/rewrite/comment_placer.hpp"

namespace pleach::internal::sdf {
namespace {

/// The indices, in order, of a longest increasing subsequence of the values that are present.
std::vector<std::size_t> longest_increasing(const std::vector<std::optional<std::size_t>>& values) {
  std::vector<std::size_t> ends;  // For each length, the index at which the best subsequence of that length ends.
  std::vector<std::optional<std::size_t>> previous(values.size());
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (!values[index]) continue;
    const auto place =
        std::ranges::lower_bound(ends, values[index], {}, [&](std::size_t each) { return values[each]; });
    if (place != ends.begin()) previous[index] = place[-1];
    (place == ends.end() ? ends.emplace_back() : *place) = index;
  }
  std::optional<std::size_t> next = ends.empty() ? std::nullopt : std::optional(ends.back());
  for (std::size_t length = ends.size(); next; next = previous[*next]) ends[--length] = *next;
  return ends;
}

class Editor {
 public:
  Editor(const Change& change, Parser& parser, const Limits& limits)
      : change_(change),
        forest_(change.changed.forest),
        parser_(parser),
        grammar_(parser.grammar()),
        limits_(limits),
        text_(change.old.source->text),
        line_break_(line_break_of(text_)),
        lines_(text_),
        comments_(comments_of(change.old, parser), text_, lines_) {}

  /// The first pass finds the comments whose text goes away. The second lets those move with the nodes next to them,
  /// and the third puts the rest before whatever replaces the node that they were in.
  std::vector<TextEdit> run() {
    std::vector<TextEdit> edits = edits_between(change_.old.root, change_.changed.root, 0);
    for (const Extent extent : dropped_) comments_.set_displaced(extent, true);
    for (const Extent extent : removed_) {
      if (has_moved(extent)) comments_.set_displaced(comments_.widened(extent), true);
    }

    for (const Extent extent : copied_) comments_.set_displaced(extent, false);
    if (!comments_.has_displaced()) return edits;
    for (const bool hoists : {false, true}) {
      hoists_ = hoists;
      comments_.start_pass();
      edits = edits_between(change_.old.root, change_.changed.root, 0);
    }
    return edits;
  }

 private:
  /// An old node and the new one in its place, as child number `child` of the old node `parent`.
  struct Pair {
    NodeId old;
    NodeId changed;
    NodeId parent;
    std::uint32_t child;
  };

  struct Work {
    std::size_t depth;  // How many moved nodes this lies within.
    std::vector<Pair> waiting = {};
    std::vector<TextEdit> edits = {};
    std::vector<Extent> removals = {};
  };

  [[nodiscard]] bool is_old(NodeId node) const { return node < change_.old.forest.end(); }
  [[nodiscard]] std::string_view text_at(Extent extent) const {
    return text_.substr(extent.begin, extent.end - extent.begin);
  }
  [[nodiscard]] const Production& production_of(NodeId node) const { return grammar_[forest_.production(node)]; }

  [[nodiscard]] NodeId model_of(NodeId node) const {
    const auto found = change_.models.find(node);
    return is_old(node) ? node : found == change_.models.end() ? NodeId::none : found->second;
  }

  /// Whether the text of `old` can become that of `changed` by edits within its children.
  [[nodiscard]] bool have_same_form(NodeId old, NodeId changed) const {
    if (forest_.kind(old) == Forest::Kind::token || forest_.kind(changed) == Forest::Kind::token ||
        forest_.extent(old).is_empty())
      return false;
    const Symbol& one = grammar_[production_of(old).result];
    const Symbol& other = grammar_[production_of(changed).result];
    if (is_list_node(grammar_, forest_, old)) {
      return is_list_node(grammar_, forest_, changed) && one.level == other.level &&
             std::ranges::equal(std::span(one.parts).subspan(1), std::span(other.parts).subspan(1));
    }
    // Two productions that differ only in their literals give one term, and then the old spelling stays.
    const auto with_terms = [&](std::vector<SymbolId> symbols) {
      std::erase_if(symbols, [&](SymbolId id) { return !grammar_[id].has_term(); });
      return symbols;
    };
    const Production& mine = production_of(old);
    const Production& theirs = production_of(changed);
    return mine.constructor == theirs.constructor &&
           (mine.children == theirs.children ||
            (mine.result == theirs.result && with_terms(mine.children) == with_terms(theirs.children)));
  }

  std::vector<TextEdit> edits_between(NodeId old, NodeId changed, std::size_t depth) {
    Work work{depth};
    compare_children({old, changed, NodeId::none, 0}, work);
    while (!work.waiting.empty()) {
      const Pair pair = work.waiting.back();
      work.waiting.pop_back();
      compare(pair, work);
    }
    std::ranges::sort(work.removals, {}, &Extent::begin);
    for (std::size_t next = 0; next < work.removals.size();) {
      Extent run = work.removals[next];
      while (++next < work.removals.size() && trimmed(text_at({run.end, work.removals[next].begin})).empty())
        run.end = work.removals[next].end;
      const Extent wide = lines_.for_removal(run);
      const Extent whole = depth == 0 ? wide : forest_.extent(old);
      work.edits.push_back({{std::max(wide.begin, whole.begin), std::min(wide.end, whole.end)}, {}});
    }
    return joined_up(std::move(work.edits));
  }

  /// Sorts the edits, merges those that touch, and keeps each from running into the text around it.
  [[nodiscard]] std::vector<TextEdit> joined_up(std::vector<TextEdit> edits) const {
    std::ranges::stable_sort(edits, {}, [](const TextEdit& each) { return std::pair(each.old.begin, each.old.end); });
    std::vector<TextEdit> merged;
    for (TextEdit& edit : edits) {
      if (merged.empty() || edit.old.begin > merged.back().old.end) {
        merged.push_back(std::move(edit));
        continue;
      }
      merged.back().old.end = std::max(merged.back().old.end, edit.old.end);
      merged.back().text += (would_fuse(grammar_, merged.back().text, edit.text) ? " " : "") + edit.text;
    }
    std::erase_if(merged, [&](const TextEdit& each) { return text_at(each.old) == each.text; });
    for (TextEdit& edit : merged) {
      const std::string_view before = text_.substr(0, edit.old.begin);
      const std::string_view after = text_.substr(edit.old.end);
      const std::string_view old = text_at(edit.old);
      if (would_fuse(grammar_, before, edit.text.empty() ? after : edit.text) && !would_fuse(grammar_, before, old))
        edit.text.insert(0, " ");
      if (would_fuse(grammar_, edit.text, after) && !would_fuse(grammar_, old, after)) edit.text += ' ';
    }
    return merged;
  }

  void compare(const Pair& pair, Work& work) {
    const Unwrapped old(grammar_, forest_, pair.old);
    const Unwrapped changed(grammar_, forest_, pair.changed);
    if (old.has_bracket || !changed.has_bracket) {
      if (old.core == changed.core) return;
      const bool are_tokens =
          forest_.kind(old.core) == Forest::Kind::token && forest_.kind(changed.core) == Forest::Kind::token;
      if (are_tokens && change_.changed.text_of(old.core) == change_.changed.text_of(changed.core)) return;
      // A node that has come from elsewhere brings its own layout.
      const NodeId model = model_of(changed.core);
      const bool is_from_elsewhere = model != NodeId::none && model != old.core &&
                                     (have_same_form(model, changed.core) || forest_.extent(model).is_empty()) &&
                                     !is_list_node(grammar_, forest_, model);
      if (!is_old(changed.core) && !is_from_elsewhere && have_same_form(old.core, changed.core))
        return compare_children({old.core, changed.core, pair.parent, pair.child}, work);
    }
    const Extent extent = forest_.extent(pair.old);
    if (extent.is_empty()) return fill_empty(pair, work);
    dropped_.push_back(extent);
    const std::string_view margin = lines_.indentation_at(extent.begin);
    const std::string text = text_of(pair.changed, margin, work.depth);
    const std::string comments = hoists_ ? comments_.rescue(extent, margin) : "";
    if (text.empty() && comments.empty()) return work.removals.push_back(extent);
    work.edits.push_back({extent, comments + text});
  }

  void compare_children(const Pair& pair, Work& work) {
    limits_.poll();
    if (is_list_node(grammar_, forest_, pair.old)) return compare_lists(pair, work);
    const std::vector<SymbolId>& symbols = production_of(pair.old).children;
    for (std::uint32_t child = 0, next = 0; child < symbols.size(); ++child) {
      if (!grammar_[symbols[child]].has_term()) continue;
      while (!grammar_[production_of(pair.changed).children[next]].has_term()) ++next;
      const NodeId old = forest_.child(pair.old, child);
      const NodeId changed = forest_.child(pair.changed, next++);

      // The text of an optional's child is laid out by the production around the optional.
      const bool is_optional = production_of(pair.old).role == Production::Role::some && pair.parent != NodeId::none;
      if (is_optional && !forest_.extent(old).is_empty()) {
        work.waiting.push_back({old, changed, pair.parent, pair.child});
      } else {
        work.waiting.push_back({old, changed, pair.old, child});
      }
    }
  }

  // Text for new nodes.

  std::string text_of(NodeId node, std::string_view margin, std::size_t depth,
                      const Piece& piece = {Piece::Kind::child}) {
    const WriteOptions options{Spacing::needed, {}, line_break_, std::string(margin)};
    TokenWriter writer(parser_, text_, options, limits_);
    lay_out(change_.changed, node, grammar_, writer, piece, [&](NodeId inner, std::uint32_t indentation) {
      return copy_of(inner, options.margin + std::string(indentation, ' '), depth);
    });
    return std::move(writer).finish(false);
  }

  /// The text of a node that is old, or that is an old one with changes inside. Its later lines start with `margin`.
  std::optional<std::string> copy_of(NodeId node, const std::string& margin, std::size_t depth) {
    constexpr std::size_t max_depth = 100;
    const NodeId model = model_of(node);
    if (model == NodeId::none || forest_.kind(node) == Forest::Kind::token) return std::nullopt;
    if (model != node && (depth == max_depth || !have_same_form(model, node))) return std::nullopt;
    const Extent extent = forest_.extent(model);
    moved_.emplace(extent.begin, extent.end);
    const std::size_t dropped_before = dropped_.size();
    const std::vector<TextEdit> edits = model == node ? std::vector<TextEdit>() : edits_between(model, node, depth + 1);
    note_copy(extent, std::vector(dropped_.begin() + static_cast<std::ptrdiff_t>(dropped_before), dropped_.end()));
    std::string text = edited(text_, extent, edits);
    bool has_long_token = false;  // The lines of a string must not move.
    if (lines_.has_break(extent))
      visit_tokens(forest_, model, [&](Extent token) { has_long_token |= lines_.has_break(token); });
    if (!has_long_token) text = reindented(text, lines_.indentation_at(extent.begin), margin);
    return comments_.is_placing() ? comments_.carry(extent, margin) + text : text;
  }

  void note_copy(Extent extent, std::vector<Extent> except) {
    std::ranges::sort(except, {}, &Extent::begin);
    for (const Extent hole : except) {
      if (hole.begin > extent.begin) copied_.push_back({extent.begin, std::min(hole.begin, extent.end)});
      extent.begin = std::clamp(hole.end, extent.begin, extent.end);
    }
    copied_.push_back(extent);
  }

  /// Whether the node at `extent` starts its line, and stands elsewhere in the new text.
  [[nodiscard]] bool has_moved(Extent extent) const {
    return lines_.starts_line(extent.begin) && moved_.contains({extent.begin, extent.end});
  }

  [[nodiscard]] bool has_moved_part(Extent extent) const {
    const auto first = moved_.lower_bound({extent.begin, extent.begin});
    return first != moved_.end() && first->first < extent.end;
  }

  // Insertions and removals.

  /// The white space that a template has at `piece`, for a production whose first line is indented by `margin`.
  [[nodiscard]] std::string blanks_for(const Piece& piece, std::string_view margin) const {
    if (piece.kind == Piece::Kind::child) return {};
    const std::string blanks(piece.value, ' ');
    return piece.kind == Piece::Kind::blanks ? blanks
                                             : std::string(line_break_)
                                                   .append(margin)
                                                   .append(margin.starts_with('\t') && piece.value > 0 ? "\t" : blanks);
  }

  /// Inserts text where the old node had none, with the white space that the parent's template has around it.
  void fill_empty(const Pair& pair, Work& work) {
    const std::vector<Piece>& format = production_of(pair.parent).format;
    const Piece& piece = piece_for(production_of(pair.parent), pair.child);
    const Extent whole = forest_.extent(pair.parent);
    const std::string_view margin = lines_.indentation_at(whole.begin);
    std::optional<std::uint32_t> previous_end;
    for (std::uint32_t child = 0; child < pair.child; ++child) {
      if (const Extent extent = forest_.extent(forest_.child(pair.parent, child)); !extent.is_empty())
        previous_end = extent.end;
    }
    const std::string before = &piece != format.data() && previous_end ? blanks_for((&piece)[-1], margin) : "";
    const std::string after = &piece != &format.back() ? blanks_for((&piece)[1], margin) : "";
    const bool starts_line = before.starts_with(line_break_);
    const std::string text = text_of(
        pair.changed, starts_line ? std::string_view(before).substr(line_break_.size()) : margin, work.depth, piece);
    if (text.empty()) return;
    const std::uint32_t at = !previous_end ? whole.begin
                             : starts_line ? comments_.end_after(*previous_end)
                                           : *previous_end;
    const bool has_gap = previous_end && (*previous_end == whole.end || is_space(text_[at]));
    if (!previous_end && at == text_.size() && !comments_.empty()) {
      // The file has nothing but comments, and the last may lack its line break.
      const std::string line_break(line_break_);
      return work.edits.push_back({{at, at}, is_line_break(text_.back()) ? text + line_break : line_break + text});
    }
    work.edits.push_back({{at, at}, before + text + (has_gap ? "" : after)});
  }

  struct ListItems {
    std::vector<NodeId> elements;
    std::vector<NodeId> separators;
  };

  [[nodiscard]] ListItems items_of(NodeId list) const {
    const bool has_separators = grammar_[production_of(list).result].parts.size() > 1;
    ListItems items;
    visit_list_backwards(grammar_, forest_, list, [&](NodeId item) {
      (has_separators && items.elements.size() > items.separators.size() ? items.separators : items.elements)
          .push_back(item);
    });
    std::ranges::reverse(items.elements);
    std::ranges::reverse(items.separators);
    return items;
  }

  void compare_lists(const Pair& pair, Work& work) {
    if (!grammar_[grammar_[production_of(pair.old).result].parts[0]].has_term()) return;
    const ListItems old = items_of(pair.old);
    const std::vector<NodeId> changed = items_of(pair.changed).elements;
    boost::unordered_flat_map<NodeId, std::size_t> places;
    for (std::size_t index = 0; index < old.elements.size(); ++index)
      places[Unwrapped(grammar_, forest_, old.elements[index]).core] = index;
    std::vector<std::optional<std::size_t>> sources;
    for (const NodeId element : changed) {
      const auto found = places.find(model_of(Unwrapped(grammar_, forest_, element).core));
      sources.push_back(found == places.end() ? std::nullopt : std::optional(found->second));
    }
    std::vector<std::size_t> kept = longest_increasing(sources);
    kept.push_back(changed.size());
    sources.emplace_back(old.elements.size());

    // Between two elements that stay, old and new ones are paired off. The rest are deleted or inserted.
    std::size_t next_old = 0;
    std::size_t next_changed = 0;
    for (const std::size_t anchor : kept) {
      const std::size_t old_end = *sources[anchor];
      const bool is_replaced = next_changed < anchor;
      const auto pair_off = [&] {
        work.waiting.push_back(
            {old.elements[next_old++], changed[next_changed++], pair.old, forest_.child_count(pair.old) - 1});
      };
      while (next_old < old_end && next_changed < anchor) {
        // An element that has come out of a later old one takes the place of that.
        const NodeId model = model_of(Unwrapped(grammar_, forest_, changed[next_changed]).core);
        const std::uint32_t source = model == NodeId::none ? 0 : forest_.extent(model).begin;
        if (source >= forest_.extent(old.elements[next_old]).end &&
            source < forest_.extent(old.elements[old_end - 1]).end) {
          remove_element(old, next_old++, false, is_replaced, work);
        } else {
          pair_off();
        }
      }
      for (; next_old < old_end; ++next_old)
        remove_element(old, next_old, old_end == old.elements.size() && !changed.empty(), is_replaced, work);
      for (; next_changed < anchor; ++next_changed) insert_element(pair, old, next_old, changed[next_changed], work);
      if (anchor < changed.size()) pair_off();
    }
  }

  /// It takes the separator after it or, in a run at the end of a list that keeps other elements, the one before it.
  /// The comments within it go too, unless new elements replace it or a part of it lives on.
  void remove_element(const ListItems& old, std::size_t index, bool is_at_end, bool is_replaced, Work& work) {
    if (const std::size_t separator = is_at_end ? index - 1 : index; separator < old.separators.size()) {
      const Extent extent = forest_.extent(old.separators[separator]);
      if (!extent.is_empty()) work.removals.push_back(dropped_.emplace_back(extent));
    }
    const Extent extent = forest_.extent(old.elements[index]);
    if (extent.is_empty()) return;
    dropped_.push_back(extent);
    if (work.depth == 0) removed_.push_back(extent);
    std::string comments = hoists_ && (is_replaced || has_moved_part(extent))
                               ? comments_.rescue(extent, lines_.indentation_at(extent.begin))
                               : "";
    const bool takes_comments = comments_.is_placing() && work.depth == 0 && has_moved(extent);
    const Extent whole = takes_comments ? comments_.widened(extent) : extent;
    if (comments.empty()) return work.removals.push_back(whole);
    if (trimmed(text_.substr(whole.end, end_of_line(text_, whole.end) - whole.end)).empty())
      comments = std::string(trimmed(comments));
    work.edits.push_back({whole, std::move(comments)});
  }

  /// Inserts `element` before old element number `index`, separated as its neighbours are or else as the template says.
  void insert_element(const Pair& lists, const ListItems& old, std::size_t index, NodeId element, Work& work) {
    const Symbol& list = grammar_[production_of(lists.old).result];
    const Piece piece = lists.parent == NodeId::none || is_list_node(grammar_, forest_, lists.parent)
                            ? Piece{Piece::Kind::child}
                            : piece_for(production_of(lists.parent), lists.child);
    const Extent neighbour = forest_.extent(old.elements[index > 0 ? index - 1 : 0]);
    const std::size_t second = std::clamp<std::size_t>(index, 1, std::max<std::size_t>(old.elements.size(), 2) - 1);
    const bool is_vertical =
        index == 0 && !lines_.starts_line(neighbour.begin) ? false
        : second < old.elements.size()
            ? lines_.has_break(
                  {forest_.extent(old.elements[second - 1]).end, forest_.extent(old.elements[second]).begin})
            : piece.after_separator.find('\n') != std::string::npos && lines_.starts_line(neighbour.begin);
    const std::string_view margin = lines_.indentation_at(neighbour.begin);
    const std::string separator = list.parts.size() > 1 ? grammar_[list.parts[1]].text : "";
    const bool is_spaced = second < old.elements.size() && !separator.empty()
                               ? is_space(text_[forest_.extent(old.elements[second]).begin - 1])
                               : !piece.after_separator.empty();
    const bool has_blank =
        list.level == Level::context_free && is_spaced && (separator.empty() || !is_space(separator.back()));
    const std::string gap = !separator.empty() && is_line_break(separator.back()) ? std::string(margin)
                            : is_vertical ? std::string(line_break_).append(margin)
                            : has_blank   ? " "
                                          : "";
    const std::string text = text_of(element, margin, work.depth);
    if (index < old.elements.size() && (index == 0 || !separator.empty())) {
      const std::uint32_t begin = forest_.extent(old.elements[index]).begin;
      const std::uint32_t at = is_vertical && work.depth == 0 ? comments_.start_above(begin) : begin;
      return work.edits.push_back({{at, at}, text + separator + gap});
    }
    // A comment at the end of the neighbour's line stays with the neighbour, unless a separator must go between them.
    const std::uint32_t at =
        is_vertical && separator.empty() && work.depth == 0 ? comments_.end_after(neighbour.end) : neighbour.end;
    work.edits.push_back({{at, at}, separator + gap + text});
  }

  const Change& change_;
  const Forest& forest_;
  Parser& parser_;
  const Grammar& grammar_;
  const Limits& limits_;
  std::string_view text_;
  std::string_view line_break_;
  Lines lines_;
  CommentPlacer comments_;
  std::vector<Extent> dropped_;  // The old text that is replaced or deleted.
  std::vector<Extent> copied_;   // The old text that replacements hold.
  std::vector<Extent> removed_;  // The elements that leave their lists, outside the nodes that move.
  std::set<std::pair<std::uint32_t, std::uint32_t>> moved_;  // The extents of the nodes that replacements hold.

  bool hoists_ = false;
};

}  // namespace

std::vector<TextEdit> edits_for(const Change& change, Parser& parser, const Limits& limits) {
  return Editor(change, parser, limits).run();
}

std::string edited(std::string_view text, Extent extent, std::span<const TextEdit> edits) {
  std::string result;
  for (const TextEdit& edit : edits) {
    result.append(text.substr(extent.begin, edit.old.begin - extent.begin)).append(edit.text);
    extent.begin = edit.old.end;
  }
  return result.append(text.substr(extent.begin, extent.end - extent.begin));
}

}  // namespace pleach::internal::sdf
