#include "sdf/print/layout.hpp"

#include "sdf/parse/terms.hpp"

namespace pleach::internal::sdf {
namespace {

using Gap = TokenWriter::Gap;

class Typesetter {
 public:
  Typesetter(const Tree& tree, const Grammar& grammar, TokenWriter& writer, const Verbatim& verbatim)
      : tree_(tree), forest_(tree.forest), grammar_(grammar), writer_(writer), verbatim_(verbatim) {}

  void run(NodeId root, const Piece& piece) {
    for (enter(root, piece); !frames_.empty();) {
      if (frames_.back().is_list) {
        step_in_list(frames_.back());
      } else {
        step_in_template(frames_.back());
      }
    }
  }

 private:
  static constexpr std::uint32_t no_column = ~std::uint32_t{0};

  struct Frame {
    NodeId node;
    const Piece* piece;  // The one of its parent that it stands for.
    bool is_list;
    std::uint32_t least_column;        // No line of it may start further left.
    std::size_t first_slot;            // Where its entries in `columns_`, or a list's in `list_items_`, start.
    std::uint64_t tokens_at_start;     // The count of the writer.
    Gap settled;                       // The gap as it was after its last child that had text.
    std::uint32_t column = no_column;  // Where its first token is.
    std::uint32_t next = 0;            // Its next piece or, for a list, the number of items that are done.
    std::uint32_t next_symbol = 0;
    std::uint32_t breaks = 0;  // The line breaks that the template has had in a row.
    bool is_in_child = false;
    std::uint64_t tokens_before_child = 0;
    bool has_text_in_line = false;
    bool follows_empty_child = false;
  };

  void enter(NodeId node, const Piece& piece) {
    std::uint32_t least_column = frames_.empty() ? 0 : frames_.back().least_column;
    if (piece.is_offside) least_column = std::max(least_column, writer_.next_column() + 2);
    if (const auto text = verbatim_ ? verbatim_(node, writer_.next_indentation()) : std::nullopt)
      return write(*text, no_symbol, {});
    if (forest_.kind(node) == Forest::Kind::token) {
      const SymbolId symbol = forest_.symbol(node);
      return write(grammar_[symbol].is_literal() ? grammar_[symbol].text : tree_.text_of(node), symbol,
                   forest_.extent(node));
    }
    const bool is_list = is_list_node(grammar_, forest_, node);
    frames_.push_back({node, &piece, is_list, least_column, is_list ? list_items_.size() : columns_.size(),
                       writer_.tokens(), writer_.gap});
    if (is_list) {
      visit_list_backwards(grammar_, forest_, node, [&](NodeId item) { list_items_.push_back(item); });
    } else {
      columns_.resize(columns_.size() + forest_.child_count(node), no_column);
    }
  }

  void write(std::string_view text, SymbolId symbol, Extent old) {
    child_column_ = text.empty() ? no_column : writer_.write(text, symbol, old);
    if (text.empty()) return;
    for (auto frame = frames_.rbegin(); frame != frames_.rend() && frame->column == no_column; ++frame)
      frame->column = child_column_;
  }

  void leave(const Frame& frame) {
    writer_.end(grammar_[grammar_[forest_.production(frame.node)].result]);
    child_column_ = frame.column;
    frames_.pop_back();
  }

  [[nodiscard]] std::uint32_t column_of(const Frame& frame, std::uint32_t indentation) const {
    return std::max(frame.least_column,
                    (frame.column == no_column ? writer_.next_column() : frame.column) + indentation);
  }

  void step_in_list(Frame& frame) {
    if (list_items_.size() == frame.first_slot) return leave(frame);
    const Symbol& list = grammar_[grammar_[forest_.production(frame.node)].result];
    const NodeId item = list_items_.back();
    list_items_.pop_back();
    if (frame.next > 0) {
      const bool is_separator = list.parts.size() > 1 && frame.next % 2 == 1;
      const bool is_aligned = grammar_[list.form == Form::plus ? grammar_[forest_.production(frame.node)].result
                                                               : grammar_[list.productions[1]].symbols[0]]
                                  .is_aligned;
      std::string_view blanks = is_separator ? frame.piece->before_separator : frame.piece->after_separator;
      if (is_aligned && !is_separator && blanks.find('\n') == std::string_view::npos) blanks = "\n";
      separate(frame, blanks);
      if (list.level == Level::context_free) writer_.allow_layout();
    }
    ++frame.next;
    static const Piece element{Piece::Kind::child};
    enter(item, element);
  }

  void separate(const Frame& frame, std::string_view blanks) {
    const auto breaks = static_cast<std::uint32_t>(std::ranges::count(blanks, '\n'));
    const std::string_view last_line = blanks.substr(blanks.rfind('\n') + 1);
    const auto width =
        static_cast<std::uint32_t>(last_line.size()) + static_cast<std::uint32_t>(std::ranges::count(last_line, '\t'));
    if (breaks > 0) {
      writer_.gap = {writer_.gap.breaks + breaks, column_of(frame, width)};
    } else if (writer_.gap.breaks == 0) {
      writer_.gap.columns = std::max(writer_.gap.columns, width);
    }
  }

  void step_in_template(Frame& frame) {
    const Production& production = grammar_[forest_.production(frame.node)];
    if (std::exchange(frame.is_in_child, false)) finish_child(frame, production.format[frame.next - 1]);
    for (; frame.next < production.format.size(); ++frame.next) {
      const Piece& piece = production.format[frame.next];
      if (piece.kind == Piece::Kind::newline) {
        break_line(frame, piece);
      } else if (piece.kind == Piece::Kind::child) {
        return start_child(frame, production, piece);
      } else if (writer_.gap.breaks == 0 &&
                 (!frame.follows_empty_child || (frame.has_text_in_line && !writer_.clings_to_next()))) {
        writer_.gap.columns = std::max(writer_.gap.columns, frame.follows_empty_child ? 1 : piece.value);
      }
    }
    if (frame.follows_empty_child) writer_.gap = frame.settled;
    pass_layout(frame, production);
    columns_.resize(frame.first_slot);
    leave(frame);
  }

  /// Moves past the layout that the production has before its next child, or at its end.
  void pass_layout(Frame& frame, const Production& production) {
    for (; frame.next_symbol < production.symbols.size() &&
           grammar_[production.symbols[frame.next_symbol]].yield == Yield::layout;
         ++frame.next_symbol)
      writer_.allow_layout();
  }

  void start_child(Frame& frame, const Production& production, const Piece& piece) {
    pass_layout(frame, production);
    // Comments before the literal that closes a block belong to the block.
    if (writer_.gap.breaks > frame.settled.breaks && piece.value + 1 == production.children.size() &&
        grammar_[production.children[piece.value]].is_literal())
      writer_.indent_comments(column_of(frame, deepest_indentation(production)));
    ++frame.next_symbol;
    ++frame.next;
    frame.is_in_child = true;
    frame.tokens_before_child = writer_.tokens();
    enter(forest_.child(frame.node, piece.value), production.role == Production::Role::some ? *frame.piece : piece);
  }

  /// The indentation of the last line but one of a template.
  static std::uint32_t deepest_indentation(const Production& production) {
    std::pair<std::uint32_t, std::uint32_t> last_two;
    for (const Piece& piece : production.format) {
      if (piece.kind == Piece::Kind::newline) last_two = {last_two.second, piece.value};
    }
    return last_two.first;
  }

  void finish_child(Frame& frame, const Piece& piece) {
    frame.breaks = 0;
    frame.follows_empty_child = writer_.tokens() == frame.tokens_before_child;
    if (!frame.follows_empty_child) {
      columns_[frame.first_slot + piece.value] = child_column_;
      frame.settled = writer_.gap;
      frame.has_text_in_line = true;
    } else if (writer_.gap.breaks == 0) {
      writer_.gap.columns = frame.has_text_in_line ? std::min(writer_.gap.columns, 1U) : frame.settled.columns;
    }
  }

  void break_line(Frame& frame, const Piece& piece) {
    frame.has_text_in_line = false;
    if (frame.follows_empty_child && writer_.tokens() == frame.tokens_at_start) return;
    const std::uint32_t anchor = piece.anchor ? columns_[frame.first_slot + *piece.anchor] : no_column;
    const std::uint32_t column = anchor == no_column ? column_of(frame, piece.value) : anchor + piece.value;
    writer_.gap = {std::max(writer_.gap.breaks, frame.settled.breaks + ++frame.breaks), column};
  }

  const Tree& tree_;
  const Forest& forest_;
  const Grammar& grammar_;
  TokenWriter& writer_;
  const Verbatim& verbatim_;
  std::vector<Frame> frames_;
  std::vector<NodeId> list_items_;          // Those of the open lists that are still to come, the next one last.
  std::vector<std::uint32_t> columns_;      // Where the children of the open templates began.
  std::uint32_t child_column_ = no_column;  // The same for the node that was finished last.
};

}  // namespace

void lay_out(const Tree& tree, NodeId node, const Grammar& grammar, TokenWriter& writer, const Piece& piece,
             const Verbatim& verbatim) {
  Typesetter(tree, grammar, writer, verbatim).run(node, piece);
}

const Piece& piece_for(const Production& parent, std::uint32_t child) {
  return *std::ranges::find_if(
      parent.format, [&](const Piece& each) { return each.kind == Piece::Kind::child && each.value == child; });
}

}  // namespace pleach::internal::sdf
