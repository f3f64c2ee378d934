#include "codemod/quote/build.hpp"

#include <algorithm>

#include "codemod/quote/same_code.hpp"
#include "codemod/quote/sorts.hpp"
#include "support/diagnostic.hpp"

namespace pleach::internal::codemod {
namespace {

bool is_identifier(std::string_view text) {
  return !text.empty() && (text[0] < '0' || text[0] > '9') && std::ranges::all_of(text, is_word_character);
}

/// Whether a bracketed list, other than one of statements, has a line comment between its elements. Such a comment
/// stays in place only if the rebuilt list keeps this list's layout.
bool has_loose_comments(const Tree& tree, ListId list) {
  const auto brackets = brackets_of(tree, list.owner, list.slot);
  if (!brackets) return false;
  Offset at = tree[brackets->first].end;
  const auto has_line_comment = [&](Offset end) {
    return std::ranges::any_of(tree.comments_in({at, end}), [&](Range each) { return tree.is_line_comment(each); });
  };
  for (const NodeId element : tree.parts(list.owner, list.slot)) {
    if (tree.slot_of(element).has(SlotRow::holds_statements)) return false;
    if (has_line_comment(tree[element].begin)) return true;
    at = tree[element].end;
  }
  return has_line_comment(tree[brackets->second].begin);
}

/// Whether a list of the file is spread over several lines, or is an indented block below its heading.
bool has_lines(const Tree& tree, ListId list) {
  return tree.is_multiline(tree[list.owner]) ||
         (is_indented_block(tree, list.owner) && tree.starts_line(tree[list.owner].begin));
}

class Builder {
 public:
  Builder(const Reading& reading, const BuildInputs& inputs, Document& document)
      : reading_(reading),
        inputs_(inputs),
        document_(document),
        heap_(document.heap()),
        anchor_(document.origin_of(inputs.redex).anchor),
        replaced_(is_cons(inputs.run) && is_list(inputs.redex) ? document.replacing(inputs.run, true)
                                                               : document.replacing(inputs.redex, false)),
        instance_(document.add_instance(reading)) {
    instance_.redex = anchor_;
    instance_.lengths.assign(reading.holes.size(), 1);
  }

  void take_layouts(std::span<const LayoutSource> layout_sources) {
    const Tree& tree = document_.tree();
    for (const LayoutSource& layout_source : layout_sources) {
      ListId list = layout_source.group < inputs_.groups.size() ? inputs_.groups[layout_source.group] : ListId();
      if (list && layout_source.only_to_save_comments && !has_loose_comments(tree, list)) list = {};
      if (list && layout_source.asks_for_lines && !has_lines(tree, list)) list = {};
      instance_.layout_sources.push_back(list);
    }
  }

  Word whole() {
    const Piece& piece = reading_.piece;
    const bool has_comments = !reading_.tree.comments_in(reading_.range).empty();
    const bool is_bare =
        piece.type == Piece::Type::hole || (piece.type == Piece::Type::list && piece.parts.size() <= 1);
    if (piece.type != Piece::Type::list && !is_bare) return build(piece);

    // The quotation is a list or a lone variable. If it has several elements or comments, the result gets the quotation
    // as its origin. Otherwise the value keeps its own origin, which also records what it replaces.
    const Term result(heap_,
                      is_bare && has_comments && piece.type == Piece::Type::hole ? list_of({&piece, 1}) : build(piece));
    Origin origin{&reading_.tree, &instance_, no_node, anchor_, true};
    if (is_bare && !has_comments) {
      origin = is_list(result.word()) ? Origin() : document_.origin_of(result.word());
      if (origin.anchor != no_node && origin.tree != &document_.tree()) document_.note_kept(origin.anchor);
      origin.anchor = anchor_ != no_node ? anchor_ : origin.anchor;
    }
    origin.replaced = replaced_;
    return decorate(heap_, result.word(), {decoration_of(result.word()).annotations, document_.add_origin(origin)});
  }

 private:
  std::uint32_t origin_for(NodeId node) {
    const bool is_root = std::ranges::count(reading_.roots, node) > 0;
    const bool is_whole = is_root && reading_.piece.type != Piece::Type::list;
    return document_.add_origin(
        {&reading_.tree, &instance_, node, is_root ? anchor_ : no_node, is_whole, is_whole ? replaced_ : nullptr});
  }

  Word build(const Piece& piece) {
    switch (piece.type) {
      case Piece::Type::hole: return filled(reading_.holes[piece.index]);
      case Piece::Type::string: return make_string(heap_, piece.text);
      case Piece::Type::none: return document_.constructors().none;
      case Piece::Type::some: return document_.make_some(build(piece.parts[0]));
      case Piece::Type::list: return list_of(piece.parts);
      case Piece::Type::leaf:
        return document_.make_leaf(reading_.tree[piece.node].kind, text(piece), origin_for(piece.node));
      case Piece::Type::node: break;
    }
    std::vector<Word> slots;
    for (const Piece& part : piece.parts) slots.push_back(build(part));
    return document_.make(reading_.tree[piece.node].kind, slots, origin_for(piece.node));
  }

  Word list_of(std::span<const Piece> parts) {
    ListBuilder list(heap_);
    for (const Piece& part : parts) {
      const Word value = part.type == Piece::Type::hole ? inputs_.values[reading_.holes[part.index].variable] : 0;
      if (value == 0 || !is_list(value) || document_.origin_of(value).is_whole) {
        list.add(build(part));
        continue;
      }
      std::uint32_t& length = instance_.lengths[part.index] = 0;
      for (const Word element : Elements(value)) {
        list.add(detail::retain(element));
        ++length;
      }
    }
    return list.finish();
  }

  /// Returns the term to put in place of a variable. A name takes the kind that the grammar has in that position, such
  /// as FieldIdentifier in `a.$x`, so that later rules match it.
  Word filled(const Hole& hole) {
    Word value = inputs_.values[hole.variable];
    const Tree& tree = reading_.tree;
    const bool wants_name = tree.kind(hole.node).is(KindRow::is_name);
    const bool is_root = reading_.piece.type == Piece::Type::hole;
    const KindId wanted = tree[hole.node].kind;
    if (const Kind* kind = document_.kind_of(value);
        wants_name && !is_root && kind != nullptr && kind->name.starts_with("shorthand_") && kind->arity() == 2)
      value = slots_in(value)[1];
    if (wants_name && !is_root && document_.is(value, KindRow::is_name) &&
        document_.constructors().kind_of(value) != wanted) {
      const Word name = detail::retain(slots_in(value)[0]);
      return document_.make(wanted, {&name, 1}, decoration_of(value).origin);
    }
    if (!as_string(value) && !as_integer(value) && !as_real(value)) return detail::retain(value);
    const std::string text = inputs_.text_of(value);
    return document_.make_leaf(wants_name && is_identifier(text) ? wanted : document_.language().spliced, text, 0);
  }

  /// Returns the text of a leaf with the values of its variables spliced in. In a macro's body, an empty sequence takes
  /// a comma with it, and an operand gets parentheses if it needs them.
  std::string text(const Piece& leaf) {
    const bool is_macro = reading_.tree.kind(leaf.node).is(KindRow::is_macro) ||
                          reading_.tree[leaf.node].kind == document_.language().tokens;
    std::string result;
    bool skips_comma = false;
    for (std::size_t i = 0; i < leaf.parts.size(); ++i) {
      const Piece& part = leaf.parts[i];
      if (part.type == Piece::Type::string) {
        std::string_view rest = part.text;
        if (skips_comma && rest.starts_with(','))
          rest.remove_prefix(std::min(rest.find_first_not_of(' ', 1), rest.size()));
        for (const char c : rest) c == '\n' ? result += line_start(is_macro) : result += c;
        continue;
      }
      const Word value = inputs_.values[reading_.holes[part.index].variable];
      std::string piece = inputs_.text_of(value);
      std::vector<Word> nodes;
      append_elements(value, nodes);
      for (const Word each : nodes) {
        if (const NodeId anchor = document_.origin_of(each).anchor; anchor != no_node) document_.note_kept(anchor);
      }
      const std::size_t last = result.find_last_not_of(" \t\r\n");
      skips_comma = is_macro && piece.empty();
      if (skips_comma && last != std::string::npos && result[last] == ',') {
        result.resize(last);
        skips_comma = false;
      } else if (is_macro && document_.is(value, KindRow::is_expression) && !is_self_delimiting(piece) &&
                 !stands_alone(result, leaf.parts[i + 1].text) && !document_.is(value, KindRow::is_string)) {
        piece = formatted("({})", piece);
      }
      result += piece;
    }
    return result;
  }

  [[nodiscard]] std::string line_start(bool is_indented) const {
    const Tree& tree = document_.tree();
    return std::string(document_.line_end())
        .append(is_indented && anchor_ != no_node ? tree.indentation_at(tree[anchor_].begin) : "");
  }

  /// Whether a variable in a macro's body, between the texts `before` and `after`, is a whole argument or is inside a
  /// string.
  static bool stands_alone(std::string_view before, std::string_view after) {
    const std::size_t next = after.find_first_not_of(" \t\n");
    const std::size_t last = before.find_last_not_of(" \t\r\n");
    return std::ranges::count(before, '"') % 2 == 1 ||
           ((last == std::string_view::npos || std::ranges::count("([{,;:", before[last]) > 0 ||
             before.substr(0, last + 1).ends_with("=>")) &&
            (next == std::string_view::npos || std::ranges::count(")]},;", after[next]) > 0));
  }

  const Reading& reading_;
  const BuildInputs& inputs_;
  Document& document_;
  Heap& heap_;
  NodeId anchor_;
  const Replaced* replaced_;
  Instance& instance_;
};

/// Returns the index of the reading to build in place of `redex`: the one of its kind, if there is one. So a field
/// stays a field, and `function f() {}` is a declaration if it replaces a statement.
std::size_t reading_for(const Quotation& quotation, Word redex, const Document& document) {
  const Kind* replaced = document.kind_of(redex);
  if (quotation.readings.size() == 1 || replaced == nullptr) return 0;
  const auto kind_of = [&](std::size_t index) -> const Kind& {
    return quotation.readings[index]->tree.kind(quotation.readings[index]->roots[0]);
  };
  const auto is_declarator = [&](Word part) {
    return document.kind_of(part) != nullptr && document.kind_of(part)->name == "function_declarator";
  };
  // C++'s `T f(a);` has two readings of one kind, and the second is a prototype.
  const bool is_prototype =
      !replaced->is(KindRow::is_leaf) && std::ranges::any_of(children_in(redex, document), is_declarator);
  std::optional<std::size_t> same;
  for (std::size_t i = 0; i < quotation.readings.size(); ++i) {
    if (&kind_of(i) == replaced && (!same || is_prototype)) same = i;
  }
  if (same) return *same;
  for (std::size_t i = 0; i < quotation.readings.size() && replaced->is(KindRow::is_statement); ++i) {
    if (kind_of(i).is(KindRow::is_statement)) return i;
  }
  return 0;
}

/// One element of Go's `var (...)` cannot become another kind of declaration.
bool leaves_group(const Reading& reading, Word redex, const Document& document) {
  const Kind* replaced = document.kind_of(redex);
  const bool is_element =
      replaced != nullptr && std::ranges::count(document.language().table().grouped, replaced->name) > 0;
  const bool is_statement = std::ranges::any_of(reading.roots, [&](NodeId root) {
    return reading.hole_at(root) == nullptr && !reading.is_grouped && reading.tree.kind(root).is(KindRow::is_statement);
  });
  return is_element && is_statement;
}

bool is_alone_in_group(Word element, const Document& document) {
  const Tree& tree = document.tree();
  const NodeId node = document.origin_of(element).anchor;
  return node != no_node && tree.kind(tree[node].parent).is(KindRow::is_statement) &&
         tree.parts(tree[node].parent, tree[node].slot).size() == 1;
}

}  // namespace

Word build(const Template& built, const BuildInputs& inputs, Document& document) {
  const std::size_t index = reading_for(*built.quotation, inputs.redex, document);
  const Reading& reading = *built.quotation->readings[index];
  std::string cause = sort_error(reading, inputs.values, inputs.redex, document);
  if (cause.empty() && leaves_group(reading, inputs.redex, document)) {
    // The pattern matches the whole of a group of one too, so that is no site to warn of.
    if (is_alone_in_group(inputs.redex, document)) return detail::no_term;
    cause = "it stands in a group in brackets, where the new code cannot";
  }
  if (!cause.empty()) {
    const NodeId anchor = document.origin_of(is_cons(inputs.run) ? detail::field(inputs.run, 0) : inputs.redex).anchor;
    if (anchor != no_node) document.note_refusal(anchor, std::move(cause));
    return detail::no_term;
  }
  Builder builder(reading, inputs, document);
  if (!built.layout_sources.empty()) builder.take_layouts(built.layout_sources[index]);
  Term result(document.heap(), builder.whole());
  // If the result is the same code as the redex, return the redex, which keeps its original text.
  const bool is_as_before = reading.tree.comments_in(reading.range).empty() &&
                            document.kind_of(result.word()) != nullptr &&
                            document.kind_of(result.word()) == document.kind_of(inputs.redex) &&
                            is_same_code(result.word(), inputs.redex, document);
  return is_as_before ? detail::retain(inputs.redex) : result.release();
}

void check_buildable(const Quotation& quotation) {
  for (const Hole& hole : quotation.reading().holes) {
    if (hole.sort != Hole::Sort::any) {
      throw Error(
          error(Code::misplaced, hole.span, "`{}` narrows a variable, which only a pattern can do", hole.span.text())
              .help("if the colon is part of the code, put a space after it"));
    }
    if (hole.variable != no_index) continue;
    throw Error(error(Code::misplaced, hole.span, "`{}` matches anything, so it cannot be built", hole.span.text()));
  }
}

}  // namespace pleach::internal::codemod
