// Parses a quotation. It searches for surrounding code (a *context*) and for a stand-in for each variable (a
// *placeholder*) with which the grammar accepts the text.
#include <algorithm>

#include "codemod/quote/quotation.hpp"
#include "codemod/syntax/parser.hpp"

namespace pleach::internal::codemod {
namespace {

constexpr bool starts_variable(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }

/// A quotation's text, with its common indentation removed, split at its variables.
struct SplitText {
  std::vector<std::string> texts = {""};  // The text before each variable, and then the text after the last.
  std::vector<Hole> holes = {};
};

/// Returns the indentation to remove: the column at which the quotation starts, or that of its leftmost line if that is
/// less.
std::size_t margin_of(std::string_view all, std::size_t begin, std::size_t end) {
  const std::size_t line = all.substr(0, begin).rfind('\n') + 1;
  auto margin = static_cast<std::size_t>(
      std::ranges::count_if(all.substr(line, begin - line), [](char c) { return !is_continuation_byte(c); }));
  for (std::size_t at = all.find('\n', begin); at < end; at = all.find('\n', at + 1)) {
    const std::size_t text = all.find_first_not_of(" \t", at + 1);
    if (!is_newline(all[text])) margin = std::min(margin, text - at - 1);
  }
  return margin;
}

/// If `rest` starts with a narrowing such as `:expr`, stores it in `hole` and returns its length. Otherwise returns 0.
std::size_t read_sort(std::string_view rest, Hole& hole) {
  constexpr std::array<std::string_view, 6> names = {"", "expr", "stmt", "name", "type", "literal"};
  const std::string_view word = rest.starts_with(':') ? leading_word(rest.substr(1)) : "";
  const auto* const found = std::ranges::find(names, word);
  if (word.empty() || found == names.end()) return 0;
  hole.sort = static_cast<Hole::Sort>(found - names.begin());
  return 1 + word.size();
}

/// `in_text` has the offsets of variables that are part of a string or a comment, where a colon narrows nothing.
SplitText split_at_variables(const Span& body, std::vector<Quotation::Variable>& variables,
                             std::span<const Offset> in_text) {
  const std::string_view all = body.file->text;
  std::size_t at = body.offset;
  std::size_t end = at + body.length;
  while (at < end && is_space(all[at])) ++at;
  while (at < end && is_space(all[end - 1])) --end;
  const std::size_t margin = margin_of(all, at, end);

  SplitText split;
  while (at < end) {
    const std::string_view rest = all.substr(at, end - at);
    if (rest[0] == '\n' || rest.starts_with("\r\n")) {
      split.texts.back() += '\n';
      at += rest[0] == '\n' ? 1U : 2U;
      for (std::size_t column = 0; column < margin && is_blank(all[at]); ++column) ++at;
    } else if (rest[0] != '$' || rest.size() == 1 || !starts_variable(rest[1])) {
      split.texts.back() += rest[0];
      at += rest.starts_with("$$") ? 2U : 1U;
    } else {
      std::size_t size = 2;
      while (size < rest.size() && (starts_variable(rest[size]) || (rest[size] >= '0' && rest[size] <= '9'))) ++size;
      const std::string name(rest.substr(1, size - 1));
      Hole hole{};
      const bool may_be_narrowed = std::ranges::count(in_text, at) == 0;
      if (may_be_narrowed) size += read_sort(rest.substr(size), hole);
      hole.is_sequence = rest.substr(size).starts_with("...");
      if (hole.is_sequence) size += 3;
      if (may_be_narrowed && hole.sort == Hole::Sort::any) size += read_sort(rest.substr(size), hole);
      const Span span = hole.span = {body.file, static_cast<Offset>(at), static_cast<Offset>(size)};
      const auto index = static_cast<std::uint32_t>(std::ranges::find(variables, name, &Quotation::Variable::name) -
                                                    variables.begin());
      if (index == variables.size() && name != "_") variables.push_back({name, span});
      hole.variable = name == "_" ? no_index : index;
      split.holes.push_back(hole);
      split.texts.emplace_back();
      at += span.length;
    }
  }
  return split;
}

class QuotationReader {
 public:
  QuotationReader(SplitText split, const Language& language) : split_(std::move(split)), language_(language) {}

  /// Returns the quotation's main parse, or null if the quotation does not parse.
  std::unique_ptr<Reading> first_reading() {
    std::unique_ptr<Reading> plain = reading_in_any_context();
    std::unique_ptr<Reading> modified = plain && plain->roots.size() == 1 ? nullptr : reading_with_modifiers();
    return modified ? std::move(modified) : std::move(plain);
  }

  /// Returns the other things that the quotation can be, besides its main parse `first`.
  std::vector<std::unique_ptr<Reading>> other_readings(const Reading& first) {
    std::vector<std::unique_ptr<Reading>> others;
    if (first.roots.size() != 1) return others;
    for (const std::string_view context : table().lookalike_contexts) {
      if (auto lookalike = lookalike_of(first, context)) others.push_back(std::move(lookalike));
    }
    // In Go, `var a = 1` is also an element of `var (...)`.
    const NodeId element = first.roots[0] + 2;
    if (std::ranges::count(table().grouped, first.tree.name(element)) > 0 &&
        first.tree[element].next == first.tree[first.roots[0]].next) {
      Reading& grouped = *others.emplace_back(attempt(context_, placeholders_).reading);
      grouped.roots = {element};
      grouped.range.begin = grouped.tree[element].begin;
      grouped.is_grouped = true;
    }
    return others;
  }

  /// For the error message: returns a variable such as `$xs...` that stood outside any list in a text that otherwise
  /// parsed, or null.
  [[nodiscard]] const Hole* misplaced() const { return misplaced_; }

 private:
  using Placeholders = std::vector<std::string_view>;

  struct Attempt {
    std::size_t faults;
    std::unique_ptr<Reading> reading = nullptr;
  };

  [[nodiscard]] const Table& table() const { return language_.table(); }

  std::unique_ptr<Reading> reading_in_any_context() {
    std::vector<std::string_view> contexts = table().contexts;
    const bool is_braced = split_.texts[0].starts_with('{') && !table().block_context.empty();
    if (is_braced) contexts.insert(contexts.begin(), table().block_context);
    // If the quotation parses in no context, try again with a final semicolon, which users may leave off.
    for (const bool adds_semicolon : {false, true}) {
      adds_semicolon_ = adds_semicolon;
      for (const bool searches : {false, true}) {
        for (const std::string_view context : contexts) {
          if (auto reading = read_in(context, searches)) return reading;
        }
      }
      if (!table().is_terminated) break;
    }
    return nullptr;
  }

  /// Reads `$m... void f() {}` as one declaration with the modifiers `$m...`, and not as a run of several. Returns null
  /// if the quotation has another form.
  std::unique_ptr<Reading> reading_with_modifiers() {
    const std::size_t next = split_.holes.empty() ? std::string::npos : split_.texts[1].find_first_not_of(" \t");
    const bool is_followed = next != std::string::npos ? split_.texts[1][next] != '\n' : split_.holes.size() > 1;
    if (!is_followed || !split_.texts[0].empty() || !split_.holes[0].is_sequence) return nullptr;
    for (const std::string_view placeholder : table().modifier_placeholders) {
      QuotationReader reader(split_, language_);
      reader.first_placeholder_ = placeholder;
      std::unique_ptr<Reading> reading = reader.reading_in_any_context();
      if (!reading || reading->roots.size() != 1 || reading->tree[reading->holes[0].node].parent != reading->roots[0] ||
          reading->tree.kind(reading->roots[0]).omissible.empty())
        continue;
      std::tie(context_, placeholders_, adds_semicolon_, first_placeholder_) =
          std::tie(reader.context_, reader.placeholders_, reader.adds_semicolon_, placeholder);
      return reading;
    }
    return nullptr;
  }

  /// Parses the quotation again inside the code `context`. Returns that parse if it is one of the language's lookalikes
  /// and differs from `first`, the main parse; otherwise null. An expression that starts with a variable, such as
  /// `$x.y`, stays an expression.
  std::unique_ptr<Reading> lookalike_of(const Reading& first, std::string_view context) {
    const Kind& kind = first.tree.kind(first.roots[0]);
    if (context == context_ || first.hole_at(first.roots[0]) != nullptr ||
        (kind.is(KindRow::is_expression) && split_.texts[0].empty()))
      return nullptr;
    std::unique_ptr<Reading> second = attempt(context, placeholders_).reading;
    if (!second || second->roots.size() != 1) return nullptr;
    // In C++, `T f(a);` declares a variable inside a function, and a function outside one.
    const auto arguments_in = [](const Tree& tree) {
      return std::ranges::count(tree.nodes, tree.language->find("argument_list", false), &Node::kind);
    };
    const Kind& other = second->tree.kind(second->roots[0]);
    const bool is_prototype =
        &other == &kind && kind.name == "declaration" && arguments_in(second->tree) < arguments_in(first.tree);
    // As a type, `a::b<c>` has the root that it has as an expression, and other nodes below.
    const bool is_new = &other != &kind ? !kind.is(KindRow::is_expression_statement) : kind.is(KindRow::is_expression);
    const bool is_lookalike = is_prototype || (is_new && other.is(KindRow::is_lookalike));
    return is_lookalike ? std::move(second) : nullptr;
  }

  [[nodiscard]] bool stands_like_statement(std::size_t index) const {
    const std::string_view before = split_.texts[index];
    const std::string_view after = split_.texts[index + 1];
    const std::size_t last = before.find_last_not_of(" \t\n");
    const std::size_t next = after.find_first_not_of(" \t");
    if (last != std::string_view::npos && std::string_view("{};):").find(before[last]) == std::string_view::npos &&
        !before.substr(0, last + 1).ends_with("else")) {
      return false;
    }
    if (next == std::string_view::npos) return index + 1 == split_.holes.size() || split_.holes[index].is_sequence;
    return after[next] == '\n' || after[next] == '}' || after.substr(next).starts_with("else") ||
           (split_.holes[index].is_sequence && (is_word_character(after[next]) || after[next] == '{'));
  }

  /// Parses the quotation inside the code `context`, with the likeliest placeholder for each variable. If that fails
  /// and `searches` is set, it tries other placeholders. Returns null on failure.
  std::unique_ptr<Reading> read_in(std::string_view context, bool searches) {
    context_ = context;
    const Placeholders plain(split_.holes.size(), table().placeholders[0]);
    Placeholders likely = plain;
    for (std::size_t i = 0; i < likely.size(); ++i) {
      if (!table().statement_placeholder.empty() && stands_like_statement(i)) likely[i] = table().statement_placeholder;
    }
    Attempt best = attempt(context, placeholders_ = likely);
    const auto consider = [&](const Placeholders& placeholders) {
      Attempt other = attempt(context, placeholders);
      if (other.faults >= best.faults) return false;
      best = std::move(other);
      placeholders_ = placeholders;
      return true;
    };
    if (!best.reading && likely != plain) consider(plain);
    // Hill climbing: each round makes the one change of placeholder that lowers the error score most.
    for (bool has_improved = searches; has_improved && !best.reading;) {
      has_improved = false;
      const Placeholders start = placeholders_;
      for (std::size_t i = 0; i < start.size(); ++i) {
        for (const std::string_view placeholder : table().placeholders) {
          if (best.reading || placeholder == start[i] || parsed_bytes_ > max_parsed_bytes) continue;
          Placeholders changed = start;
          changed[i] = placeholder;
          has_improved |= consider(changed);
        }
      }
    }
    return std::move(best.reading);
  }

  Attempt attempt(std::string_view context, const Placeholders& placeholders) {
    auto reading = std::make_unique<Reading>();
    write(*reading, context, placeholders);
    parsed_bytes_ += reading->text.size();
    const Parse parse(language_, reading->text, {});
    reading->tree = parse.tree();
    const Tree& tree = reading->tree;
    std::size_t faults = tree.errors.empty() ? 0 : parse.error_cost() + 500 * tree.errors.size();
    if (!find_roots(*reading)) faults += 200;
    if (context == table().block_context && faults == 0 && !is_true_block(*reading)) faults += 200;

    const Hole* misplaced = nullptr;
    const bool is_sound = faults == 0;
    for (std::size_t i = 0; i < placeholders.size(); ++i) {
      Hole& hole = reading->holes[i];
      if (is_sound && tree.is_in_comment(hole.range.begin)) return attempt_with_text_for(i, context, placeholders);
      // Rust's `struct $s {}` is not `struct S;` and then a block.
      const bool cuts_off_body = !hole.is_sequence && placeholders[i].ends_with(';') &&
                                 tree.text.substr(tree.after_blanks(hole.range.end)).starts_with('{') &&
                                 language_.is_named("rust");
      if (!cuts_off_body && (place(hole, tree, i == 0 && !first_placeholder_.empty()) ||
                             (placeholders[i] == "%" && is_within_leaf(hole, tree))))
        continue;
      ++faults;
      misplaced = &split_.holes[i];
    }
    if (is_sound && misplaced != nullptr && misplaced->is_sequence && misplaced_ == nullptr) misplaced_ = misplaced;
    return {faults, faults == 0 ? std::move(reading) : nullptr};
  }

  /// Parses again with variable occurrence `index` as literal text, because `$x` inside a comment is not a variable.
  Attempt attempt_with_text_for(std::size_t index, std::string_view context, Placeholders placeholders) {
    const auto place = static_cast<std::ptrdiff_t>(index);
    QuotationReader simpler = *this;
    simpler.split_.texts[index] += std::string(split_.holes[index].span.text()) + split_.texts[index + 1];
    simpler.split_.texts.erase(simpler.split_.texts.begin() + place + 1);
    simpler.split_.holes.erase(simpler.split_.holes.begin() + place);
    placeholders.erase(placeholders.begin() + place);
    return simpler.attempt(context, placeholders);
  }

  void write(Reading& reading, std::string_view context, const Placeholders& placeholders) const {
    std::string& text = reading.text;
    const auto here = [&] { return static_cast<Offset>(text.size()); };
    const std::size_t mark = context.find('%');
    text = context.substr(0, mark);
    reading.range.begin = here();
    reading.holes = split_.holes;
    for (std::size_t i = 0; i < placeholders.size(); ++i) {
      text += split_.texts[i];
      reading.holes[i].range.begin = here();
      const std::string_view placeholder = i == 0 && !first_placeholder_.empty() ? first_placeholder_ : placeholders[i];
      const std::size_t name = placeholder.find('%');
      text += placeholder.substr(0, name);
      if (name != std::string_view::npos)
        text += formatted("{}{}_{}", placeholder_prefix, i, placeholder.substr(name + 1));
      reading.holes[i].range.end = here();
    }
    text += split_.texts.back();
    if (adds_semicolon_) text += ';';
    reading.range.end = here();
    text += context.substr(mark + 1);
  }

  /// Sets reading.roots to the node, or the adjacent list elements, that span exactly the quotation without its outer
  /// comments. Returns false if there are none.
  static bool find_roots(Reading& reading) {
    const Tree& tree = reading.tree;
    const auto first =
        std::ranges::lower_bound(tree.nodes.begin() + 1, tree.nodes.end(), reading.range.begin, {}, &Node::begin);
    if (first == tree.nodes.end() || first->begin >= reading.range.end)
      return reading.holes.empty() && is_empty(reading);
    Offset end = 0;
    for (const Node& node : tree.nodes) {
      const bool is_token = node.next == static_cast<NodeId>(&node - tree.nodes.data()) + 1;
      if (is_token && node.begin < reading.range.end) end = node.end;
    }
    if (end > reading.range.end || tree[first->parent].kind == tree.language->error) return false;

    // Descend from the outermost node that starts at the quotation to the innermost that still spans all of it.
    auto root = static_cast<NodeId>(first - tree.nodes.begin());
    while (tree[root].end > reading.range.end && tree[root].next > root + 1) ++root;
    const auto reaches_end = [&](NodeId id) { return tree[id].end >= end && tree[id].end <= reading.range.end; };
    if (tree[root].slot == no_slot) return false;
    if (reaches_end(root)) {
      const bool is_hole = std::ranges::count(reading.holes, Range{tree[root].begin, end}, &Hole::range) > 0;
      while (!is_hole && tree[root].next > root + 1 && reaches_end(root + 1) && tree.token(root + 1).empty()) ++root;
      reading.roots = {root};
      return tree.token(root).empty();
    }
    if (!tree.slot_of(root).has(SlotRow::repeats)) return false;
    for (NodeId each = root; each != no_node && tree[each].begin < end; each = tree.sibling_after(each)) {
      if (tree[each].slot == tree[root].slot) {
        reading.roots.push_back(each);
      } else if (each != separator_after(tree, reading.roots.back())) {
        return false;
      }
      if (reaches_end(each)) return true;
    }
    return false;
  }

  /// Whether the quotation has nothing but comments and white space.
  static bool is_empty(const Reading& reading) {
    Offset at = reading.range.begin;
    for (const Range comment : reading.tree.comments_in(reading.range)) {
      if (!reading.tree.is_all_space({std::exchange(at, comment.end), comment.begin})) return false;
    }
    return reading.tree.is_all_space({at, reading.range.end});
  }

  static bool is_true_block(const Reading& reading) {
    if (reading.roots.size() != 1) return false;
    for (const NodeId child : reading.tree.children(reading.roots[0])) {
      if (reading.tree.kind(child).is(KindRow::is_not_in_block)) return false;
    }
    return true;
  }

  /// Sets hole.node to the outermost node that consists of the placeholder alone, so that the variable matches as much
  /// as possible. Returns false if there is none.
  static bool place(Hole& hole, const Tree& tree, bool is_modifier) {
    const bool may_end_early = tree.text[hole.range.end - 1] == ',' || tree.text[hole.range.end - 1] == ';';
    for (NodeId id = tree.first_at(hole.range.begin); id < tree.nodes.size() && tree[id].begin == hole.range.begin;
         ++id) {
      const bool is_own_statement = hole.is_sequence && tree.kind(id).is(KindRow::is_expression_statement) &&
                                    tree[id].next == id + 3 && tree[id + 1].end == hole.range.end;
      const bool matches = tree[id].end == hole.range.end || (may_end_early && tree[id].end + 1 == hole.range.end);
      if (!(matches || is_own_statement) || tree[id].slot == no_slot) continue;
      if (is_indented_block(tree, id)) continue;
      if (hole.is_sequence && !tree.slot_of(id).has(is_modifier ? SlotRow::is_list : SlotRow::repeats)) continue;
      hole.node = id;
      return true;
    }
    return false;
  }

  static bool is_within_leaf(const Hole& hole, const Tree& tree) {
    const auto after = std::ranges::upper_bound(tree.nodes, hole.range.begin, {}, &Node::begin);
    const Kind& kind = (*tree.language)[(after - 1)->kind];
    const bool is_macro = kind.is(KindRow::is_macro) || (after - 1)->kind == tree.language->tokens;
    return (after - 1)->contains(hole.range) && (hole.is_sequence ? is_macro : kind.is(KindRow::is_leaf));
  }

  /// Bounds the search for placeholders, which would take long on a large quotation that has a syntax error.
  static constexpr std::size_t max_parsed_bytes = 1 << 20;

  SplitText split_;
  const Language& language_;
  Placeholders placeholders_;  // The text that stood for each variable in the best parse of the latest read_in().
  std::string_view context_;   // That of the latest read_in().
  std::string_view first_placeholder_;  // If set, it stands for the first variable in every attempt.
  bool adds_semicolon_ = false;
  std::size_t parsed_bytes_ = 0;
  const Hole* misplaced_ = nullptr;
};

/// Converts the tree of a parsed quotation to its pattern, Reading::piece, and fills Reading::groups.
class PieceMaker {
 public:
  explicit PieceMaker(Reading& reading) : reading_(reading), tree_(reading.tree) {}

  Piece whole() {
    Piece list{Piece::Type::list};
    for (const NodeId root : reading_.roots) list.parts.push_back(piece(root));
    return list.parts.size() == 1 && !reading_.is_sequence(list.parts[0]) ? std::move(list.parts[0]) : std::move(list);
  }

 private:
  Piece piece(NodeId id) {
    Piece result = unnamed_piece(id);
    result.name = reading_.name_at(id);
    return result;
  }

  Piece unnamed_piece(NodeId id) {
    if (const Hole* hole = reading_.hole_at(id)) return {Piece::Type::hole, id, index_of(*hole)};
    const Kind& kind = tree_.kind(id);
    if (kind.is(KindRow::is_token)) return {Piece::Type::string, id, no_index, std::string(tree_.spelling(id))};
    if (kind.is(KindRow::is_leaf)) return leaf(id);
    Piece result{Piece::Type::node, id};
    for (const SlotRow row : kind.slots) {
      const auto slot = static_cast<int>(result.parts.size());
      const std::vector<NodeId> parts = tree_.parts(id, slot);
      Piece value{row.has(SlotRow::is_list) ? Piece::Type::list
                  : parts.empty()           ? Piece::Type::none
                                            : Piece::Type::some};
      if (row.has(SlotRow::is_list)) value.index = add_group(id, slot);
      for (const NodeId part : parts) value.parts.push_back(piece(part));
      const bool is_bare = value.type == Piece::Type::some && !row.is_optional();
      result.parts.push_back(std::move(is_bare ? value.parts[0] : value));
    }
    return result;
  }

  Piece leaf(NodeId id) {
    Piece result{Piece::Type::leaf, id};
    const Range range = tree_.range_of_leaf(id);
    Offset at = range.begin;
    const auto add_text = [&](Offset end) {
      result.parts.push_back({Piece::Type::string, no_node, no_index, std::string(tree_.text_of({at, end}))});
    };
    for (const Hole& hole : reading_.holes) {
      if (!range.contains(hole.range)) continue;
      add_text(hole.range.begin);
      result.parts.push_back({Piece::Type::hole, no_node, index_of(hole)});
      at = hole.range.end;
    }
    add_text(range.end);
    return result;
  }

  std::uint32_t add_group(NodeId id, int slot) {
    if (const auto brackets = brackets_of(tree_, id, slot)) {
      reading_.groups.push_back({id, slot, {tree_[brackets->first].end, tree_[brackets->second].begin}});
    } else if (is_indented_block(tree_, id)) {
      reading_.groups.push_back({id, slot, tree_[id]});
    } else {
      return no_index;
    }
    return static_cast<std::uint32_t>(reading_.groups.size() - 1);
  }

  [[nodiscard]] std::uint32_t index_of(const Hole& hole) const {
    return static_cast<std::uint32_t>(&hole - reading_.holes.data());
  }

  Reading& reading_;
  const Tree& tree_;
};

/// Removes the variables that occurred only inside comments, and renumbers the rest.
void drop_unused_variables(Quotation& quotation) {
  for (auto index = static_cast<std::uint32_t>(quotation.variables.size()); index-- > 0;) {
    if (std::ranges::count(quotation.reading().holes, index, &Hole::variable) > 0) continue;
    quotation.variables.erase(quotation.variables.begin() + index);
    for (const std::unique_ptr<Reading>& reading : quotation.readings) {
      for (Hole& hole : reading->holes) hole.variable -= hole.variable != no_index && hole.variable > index ? 1 : 0;
    }
  }
}

/// Returns the offsets of the narrowed variables that turned out to be inside a string or a name.
std::vector<Offset> narrowed_in_text(const Reading* reading) {
  std::vector<Offset> offsets;
  for (const Hole& hole : reading != nullptr ? std::span(reading->holes) : std::span<const Hole>()) {
    if (hole.sort != Hole::Sort::any && hole.node == no_node) offsets.push_back(hole.span.offset);
  }
  return offsets;
}

/// Returns the likeliest cause why the quotation `text` does not parse.
std::string_view advice_on(std::string_view text) {
  if (text.find("$$$") != std::string_view::npos) return "`$$` is a dollar, and a sequence is written `$xs...`";
  for (std::size_t at = text.find('$'); at != std::string_view::npos; at = text.find('$', at + 1)) {
    const std::string_view rest = text.substr(at + 1 + leading_word(text.substr(at + 1)).size());
    if (Hole hole{}; rest.starts_with(':') && !leading_word(rest.substr(1)).empty() && read_sort(rest, hole) == 0)
      return "a variable can be narrowed by `:expr`, `:stmt`, `:name`, `:type` or `:literal`";
  }
  return "it must be an expression, statements, declarations, a type, or elements of a list";
}

/// Finds the names that `usings` give a meaning. A reading in which such a name is no reference, as within an import,
/// is dropped: it would match by spelling.
void add_names(Quotation& quotation, std::span<const Using> usings) {
  for (const std::unique_ptr<Reading>& each : quotation.readings)
    each->names = find_quoted_names(each->tree, each->range, usings, quotation.span);
  const std::size_t count = quotation.reading().names.size();
  std::erase_if(quotation.readings,
                [count](const std::unique_ptr<Reading>& each) { return each->names.size() < count; });
}

}  // namespace

Quotation read_quotation(const Span& body, const Language& language, std::span<const Using> usings) {
  Quotation quotation{body};
  std::optional<QuotationReader> reader(std::in_place, split_at_variables(body, quotation.variables, {}), language);
  quotation.readings.push_back(reader->first_reading());
  if (const std::vector<Offset> in_text = narrowed_in_text(quotation.readings[0].get()); !in_text.empty()) {
    reader.emplace(split_at_variables(body, quotation.variables, in_text), language);
    quotation.readings[0] = reader->first_reading();
  }
  if (!quotation.readings[0] && reader->misplaced() != nullptr) {
    const Span& span = reader->misplaced()->span;
    throw Error(error(Code::misplaced, span, "`{}` is a sequence, and stands where there is no list", span.text()));
  }
  if (!quotation.readings[0]) {
    Span shown = body;
    for (; shown.length > 1 && is_space(shown.text()[0]); --shown.length) ++shown.offset;
    throw Error(error(Code::syntax, shown, "this quotation does not parse as {}", language.table().name)
                    .note(std::string(advice_on(shown.text()))));
  }
  if (quotation.reading().tree.nodes.size() > max_quotation_size) {
    throw Error(error(Code::too_large, body, "a quotation may have {} nodes and tokens at most", max_quotation_size));
  }
  std::ranges::move(reader->other_readings(quotation.reading()), std::back_inserter(quotation.readings));
  add_names(quotation, usings);
  drop_unused_variables(quotation);
  for (const std::unique_ptr<Reading>& reading : quotation.readings) {
    reading->piece = PieceMaker(*reading).whole();
    static_cast<void>(reading->tree.lines());
  }
  return quotation;
}

}  // namespace pleach::internal::codemod
