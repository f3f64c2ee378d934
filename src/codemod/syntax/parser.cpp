#include "codemod/syntax/parser.hpp"

#include <tree_sitter/api.h>

#include <algorithm>
#include <array>

#include "codemod/syntax/regroup.hpp"
#include "platform/file.hpp"

namespace pleach::internal::codemod {
namespace {

TSPoint point_at(const Lines& lines, Offset offset) {
  const std::uint32_t row = lines.number_at(offset);
  return {row, offset - lines.start_of(row)};
}

TSPoint point_after(TSPoint start, std::string_view text) {
  const auto rows = static_cast<std::uint32_t>(std::ranges::count(text, '\n'));
  const auto size = static_cast<std::uint32_t>(text.size() - (text.rfind('\n') + 1));
  return {start.row + rows, rows == 0 ? start.column + size : size};
}

/// Trims from an edit the prefix and suffix that its old and new text share, so that tree-sitter can reuse more nodes.
Edit narrowed(Edit edit, std::string_view old, std::string_view fresh) {
  auto& [before, after] = edit;
  for (; before.size() > 0 && after.size() > 0 && old[before.begin] == fresh[after.begin]; ++after.begin)
    ++before.begin;
  for (; before.size() > 0 && after.size() > 0 && old[before.end - 1] == fresh[after.end - 1]; --after.end)
    --before.end;
  return edit;
}

bool differ_only_in(std::span<const Edit> edits, std::string_view old, std::string_view fresh) {
  Edit previous;
  for (const Edit& edit : edits) {
    const Offset size = edit.before.begin - previous.before.end;
    if (old.substr(previous.before.end, size) != fresh.substr(previous.after.end, size)) return false;
    previous = edit;
  }
  return old.substr(previous.before.end) == fresh.substr(previous.after.end);
}

/// Whether every non-blank character in `range` lies in a leaf or a comment. That is false if a mask hid some text and
/// no repair put it back.
bool covers(const Tree& tree, Range range) {
  for (Offset at = range.begin; at < range.end; ++at) {
    if (is_space(tree.text[at]) || tree.is_in_comment(at) || tree.is_in_comment(at + 1)) continue;
    const auto id =
        static_cast<NodeId>(std::ranges::upper_bound(tree.nodes, at, {}, &Node::begin) - tree.nodes.begin() - 1);
    if (tree[id].next != id + 1 || tree[id].end <= at) return false;
  }
  return true;
}

/// Repairs may need several more parses, since correcting one wrong guess of the grammar can reveal another.
constexpr int max_further_parses = 4;
/// Limits how deeply calls of graft_fragment may nest. Text that the grammar can never read would otherwise recurse for
/// ever.
constexpr int max_nesting = 6;
/// The number of branches of one `#if` that are read. Each costs a parse of the whole file.
constexpr std::size_t max_configurations = 12;

}  // namespace

Parse::Parse(const Language& language, std::string_view text, const Deadline& deadline, std::size_t configuration)
    : language_(&language), text_(text, configuration), deadline_(deadline) {
  if (text.size() > max_source_size) {
    throw Error(error(Code::too_large, {}, "a source file may have {} at most", byte_size(max_source_size)));
  }
  mask();
  arena_.use_for_tree_sitter();
  run(nullptr);
}

Parse::Parse(const Parse& earlier, std::span<const Edit> edits, std::string_view text, const Deadline& deadline)
    : language_(earlier.language_), text_(text), deadline_(deadline) {
  mask();
  run_after(earlier, edits);
}

Parse::Parse(const Parse& earlier, std::span<const Substitution> substitutions)
    : language_(earlier.language_),
      text_(earlier.text_),
      substituted_(earlier.substituted_),
      deadline_(earlier.deadline_) {
  std::vector<Edit> edits;
  for (const auto& [at, text] : substitutions) {
    if (!edits.empty() && at < edits.back().before.end) continue;
    // Skip a substitution directly after an inserted semicolon. The text there now starts a statement, and may parse
    // correctly without it.
    if (!edits.empty() && text_.result()[edits.back().before.begin] == ';' &&
        after_layout(text_.original(), edits.back().before.end) == at)
      continue;
    text_.put(at, text);
    const Range range{at, at + static_cast<Offset>(text.size())};
    edits.push_back({range, range});
    substituted_.push_back(range);
  }
  run_after(earlier, edits);
}

void Parse::mask() {
  // Mask a lone carriage return as a line feed, the only line end that the grammars know.
  const std::string_view text = text_.original();
  for (std::size_t at = text.find('\r'); at != std::string_view::npos; at = text.find('\r', at + 1)) {
    if (!text.substr(at + 1).starts_with('\n')) text_.put(at, "\n");
  }
  if (const auto mask = language_->repairs().mask) mask(text_);
}

void Parse::run_after(const Parse& earlier, std::span<const Edit> edits) {
  arena_.use_for_tree_sitter();
  const std::string_view old = earlier.text_.result();
  const std::string_view text = text_.result();
  // Parse from scratch if there are too many edits, as each costs a walk from the root and few nodes could be reused.
  // Also do so if the masked texts differ outside the edited ranges.
  constexpr std::size_t max_edits = 2000;
  if (edits.size() > max_edits || !differ_only_in(edits, old, text)) return run(nullptr);
  TSTree* edited = ts_tree_copy(earlier.tree_);
  const Lines lines(old);
  // Apply the last edit first, so that the offsets of the others stay valid.
  for (auto edit = edits.rbegin(); edit != edits.rend(); ++edit) {
    deadline_.check();
    const auto [before, after] = narrowed(*edit, old, text);
    const TSPoint start = point_at(lines, before.begin);
    const TSInputEdit change{before.begin,
                             before.end,
                             before.begin + after.size(),
                             start,
                             point_at(lines, before.end),
                             point_after(start, text.substr(after.begin, after.size()))};
    ts_tree_edit(edited, &change);
  }
  run(edited);
}

void Parse::run(const TSTree* earlier) {
  struct ParseLimits {
    const Deadline& deadline;
    const Arena& arena;
    std::size_t checks_left;
  };
  // An incremental parse can loop for ever if the old tree has errors. So limit its progress checks, which tree-sitter
  // makes every 100 steps, and parse from scratch if they run out.
  ParseLimits watch{deadline_, arena_, earlier != nullptr ? 100 + text_.result().size() / 20 : ~std::size_t{0}};
  const auto read = [](void* payload, std::uint32_t offset, TSPoint /*unused*/, std::uint32_t* size) {
    const std::string_view text = *static_cast<std::string_view*>(payload);
    // Supply a final line feed if the text lacks one: the grammars of Go and C need it after the last declaration or
    // directive.
    const std::string_view rest = offset < text.size()                             ? text.substr(offset)
                                  : offset == text.size() && !text.ends_with('\n') ? "\n"
                                                                                   : "";
    *size = static_cast<std::uint32_t>(rest.size());
    return rest.data();
  };
  const auto must_stop = [](TSParseState* state) {
    auto& [limits, arena, checks_left] = *static_cast<ParseLimits*>(state->payload);
    return --checks_left == 0 || limits.has_passed() || arena.bytes() > limits.max_tree_bytes();
  };
  TSParser* parser = ts_parser_new();
  ts_parser_set_language(parser, language_->table().grammar());
  std::string_view text = text_.result();
  tree_ =
      ts_parser_parse_with_options(parser, earlier, {&text, read, TSInputEncodingUTF8, nullptr}, {&watch, must_stop});
  ts_parser_delete(parser);
  if (tree_ != nullptr) return;
  if (watch.checks_left == 0) return run(nullptr);
  deadline_.check();
  throw Error(error(Code::memory_limit, {}, "its tree is larger than the memory limit of {}",
                    byte_size(deadline_.max_tree_bytes()))
                  .help("--max-memory sets the limit for each file"));
}

Tree Parse::tree(int nesting) const { return repaired_tree(std::nullopt, max_further_parses, nesting); }

Tree Parse::tree_within(std::span<const Range> ranges) const {
  return repaired_tree(language_->repairs().needs_whole_file ? Ranges() : ranges, max_further_parses, 0);
}

Tree Parse::repaired_tree(Ranges wanted, int parses_left, int nesting) const {
  const Repairs& repairs = language_->repairs();
  Tree tree = unrepaired_tree(wanted);
  tree.was_parsed_again = !substituted_.empty();
  TreeEditor editor(tree, text_.result(), nesting);
  for (NodeId id = editor.original_size(); id-- > 0;) {
    const KindId kind = tree[id].kind;
    for (const auto repair : (*language_)[kind].repairs) {
      if (tree[id].kind == kind && !tree.is_unread(id)) repair(editor, id);
    }
  }
  if (repairs.disambiguate != nullptr) repairs.disambiguate(editor);
  std::vector<Substitution>& substitutions = editor.substitutions();
  std::ranges::sort(substitutions, {}, &Substitution::at);
  if (!substitutions.empty() && parses_left > 0)
    return Parse(*this, substitutions).repaired_tree(wanted, parses_left - 1, nesting);
  for (const auto& [at, text] : substitutions) tree.errors.push_back({at, at + static_cast<Offset>(text.size())});
  if (text_.configuration() == 0) read_other_configurations(editor);
  std::ranges::sort(tree.ambiguous);
  regroup(editor);
  editor.finish();
  std::ranges::copy_if(substituted_, std::back_inserter(tree.errors), [&](Range each) { return !covers(tree, each); });
  std::ranges::stable_sort(tree.errors, {}, &Range::begin);
  return tree;
}

void Parse::read_other_configurations(TreeEditor& editor) const {
  if (text_.hidden().empty()) return;
  const Tree& tree = editor.tree();
  std::array<std::vector<NodeId>, max_configurations> leaves;
  for (NodeId id = 1; id < editor.original_size(); ++id) {
    const HiddenRange* hidden = tree[id].kind == language_->error ? text_.hidden_at(tree[id].begin) : nullptr;
    if (hidden != nullptr && tree[id].next == id + 1 && hidden->shown_in < max_configurations)
      leaves[hidden->shown_in].push_back(id);
  }
  for (std::size_t configuration = 1; configuration < max_configurations; ++configuration) {
    if (leaves[configuration].empty()) continue;
    const Tree other = Parse(*language_, text_.original(), deadline_, configuration).tree(editor.nesting());
    for (const NodeId leaf : leaves[configuration]) editor.graft_children(leaf, other);
  }
}

NodeId graft_fragment(TreeEditor& editor, std::string_view before, std::string_view fragment, std::string_view after,
                      std::ptrdiff_t at) {
  if (editor.nesting() == max_nesting) return no_node;
  const std::string text = std::string(before).append(fragment).append(after);
  const Tree other = Parse(*editor.tree().language, text, {}).tree(editor.nesting() + 1);
  const NodeId root = other.first_at(static_cast<Offset>(before.size()));
  if (!other.errors.empty() || root == no_node || other[root].size() != fragment.size()) return no_node;
  return editor.graft(other, root, at - std::ssize(before));
}

}  // namespace pleach::internal::codemod
