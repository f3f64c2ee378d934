// A source file as a term, and the origin of every term that the rules build from it.
//
// A term's origin is the node whose text the term is printed from: either a node of the file, or a node of a quotation
// together with the instance (the build) that made the term. The file's own terms stay alive, so comparing addresses
// tells whether a rule has touched a term.
#pragma once

#include <deque>
#include <map>

#include "codemod/names/renames.hpp"
#include "codemod/syntax/deadline.hpp"
#include "codemod/syntax/tree.hpp"
#include "support/source_file.hpp"
#include "term/values.hpp"

namespace pleach::internal::codemod {

struct Reading;

/// Maps a language's kinds to the constructor symbols of one symbol table, and back.
class ConstructorSymbols {
 public:
  ConstructorSymbols(const Language& language, SymbolTable& symbols);

  [[nodiscard]] SymbolId symbol(KindId kind) const { return symbols_[kind]; }
  [[nodiscard]] std::optional<KindId> kind_of(Word term) const;
  [[nodiscard]] const SymbolTable& table() const { return table_; }

  SymbolId some;
  Word none;

 private:
  const SymbolTable& table_;
  std::vector<SymbolId> symbols_;
  std::vector<std::optional<KindId>> kinds_;
};

/// Identifies a list in the file: it is argument number `slot` of the term of node `owner`.
struct ListId {
  NodeId owner = no_node;
  int slot = 0;

  explicit operator bool() const { return owner != no_node; }
};

/// Records one occasion on which a rule built a quotation.
struct Instance {
  const Reading* reading;
  NodeId redex = no_node;                   // The node of the file that the rule was applied to.
  std::vector<std::uint32_t> lengths = {};  // For each of Reading::holes, how many list elements its value supplied.
  /// For each of Reading::groups (the quotation's bracketed lists and indented blocks), the list of the file whose line
  /// breaks and comments it takes, if any.
  std::vector<ListId> layout_sources = {};
};

/// The code that a built quotation replaced, kept so that the replacement can be undone. `first` and `last` are its
/// nodes in the file.
struct Replaced {
  Word term;  // A node or a list of adjacent nodes. Earlier rules may have rewritten its children.
  NodeId first;
  NodeId last;
  std::string loss = {};  // If not empty, says what the replacement would lose, so that it must not be written.
};

struct Origin {
  /// The tree of the file or of a quotation. Null if the term was built from plain constructors.
  const Tree* tree = nullptr;
  const Instance* instance = nullptr;  // Null if `tree` is the file's.
  NodeId node = no_node;               // The node in `tree`, or no_node for the list that a whole quotation stands for.
  NodeId anchor = no_node;             // The node of the file that the term is, or has replaced.
  bool is_whole = false;               // Whether the term is a whole quotation, and not a part of one.
  const Replaced* replaced = nullptr;  // Set if the term is the result of building a quotation.
  /// Whether the term comes from a quotation, but follows the text of the file's `node` to keep its modifiers' layout.
  bool is_rebuilt = false;
};

class Document {
 public:
  /// The tree of `scopes` must be the parse of `source`. This clears the origins that `heap` has recorded so far.
  Document(Source source, const LazyScopes& scopes, const ConstructorSymbols& constructors, Heap& heap, Budget& budget,
           const Deadline& deadline);
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;
  ~Document();

  [[nodiscard]] const Source& source() const { return source_; }
  [[nodiscard]] const Tree& tree() const { return tree_; }
  [[nodiscard]] const Language& language() const { return *tree_.language; }
  [[nodiscard]] const ConstructorSymbols& constructors() const { return constructors_; }
  [[nodiscard]] Heap& heap() const { return heap_; }
  [[nodiscard]] const Deadline& deadline() const { return deadline_; }
  [[nodiscard]] const Scopes& scopes() const { return scopes_.get(); }
  [[nodiscard]] Renames& renames() { return renames_; }
  [[nodiscard]] const Renames& renames() const { return renames_; }
  [[nodiscard]] FreshNames& fresh_names() { return fresh_names_; }

  [[nodiscard]] std::string_view line_end() const { return line_end_; }

  /// Returns the term of a node of the file. It is made on first use, since a lint rule needs few of them.
  [[nodiscard]] Word term_of(NodeId node) const {
    return terms_[node] != unconverted ? terms_[node] : convert_tree(node);
  }
  [[nodiscard]] Origin origin_of(Word term) const;
  [[nodiscard]] Span span_of(Word term) const { return heap_.origins().span_of(decoration_of(term).origin); }

  /// Returns null for a term that is not a node of the language, such as a list or a string.
  [[nodiscard]] const Kind* kind_of(Word term) const {
    const std::optional<KindId> kind = constructors_.kind_of(term);
    return kind ? &language()[*kind] : nullptr;
  }
  [[nodiscard]] bool is(Word term, unsigned flag) const {
    const Kind* kind = kind_of(term);
    return kind != nullptr && kind->is(flag);
  }

  /// Whether a term is a statement that was written with no expression, as in `while (a);`.
  [[nodiscard]] bool is_empty_statement(Word term) const;

  // For building quotations. A function that returns a term returns an owned reference.

  [[nodiscard]] Instance& add_instance(const Reading& reading);
  [[nodiscard]] std::uint32_t add_origin(const Origin& origin);
  /// Records that a quotation is being built in place of `term` or, if `is_run`, of the adjacent nodes in the list
  /// `term`. Returns the record, or null if those nodes have no position in the file.
  [[nodiscard]] const Replaced* replacing(Word term, bool is_run);
  /// Like replacing(), but always makes a new record, which says what the replacement would lose.
  [[nodiscard]] const Replaced* replacing_with_loss(Word term, bool is_run, std::string loss);
  /// Records why a rule was not applied to a node of the file, for a warning.
  void note_refusal(NodeId node, std::string cause) { refusals_.emplace(node, std::move(cause)); }
  [[nodiscard]] const std::map<NodeId, std::string>& refusals() const { return refusals_; }
  /// Returns whether there were any.
  bool forget_refusals() { return !std::exchange(refusals_, {}).empty(); }
  /// Records that a node of the file is still in the result though no term has it as its origin, as when its text was
  /// spliced into a string. The node's comments are then kept.
  void note_kept(NodeId node) { kept_.push_back(node); }
  [[nodiscard]] std::span<const NodeId> kept() const { return kept_; }
  /// Builds a node. It takes ownership of the arguments.
  [[nodiscard]] Word make(KindId kind, std::span<const Word> arguments, std::uint32_t origin) const;
  [[nodiscard]] Word make_leaf(KindId kind, std::string_view text, std::uint32_t origin) const;
  [[nodiscard]] Word make_some(Word term) const;
  /// Builds the file's node `id` with other children. `term_for` returns an owned reference for each old child, or
  /// no_term to leave an element out.
  template <typename TermFor>
  [[nodiscard]] Word make_like(NodeId id, const TermFor& term_for) const;

 private:
  static constexpr Word unconverted = detail::no_term;

  Word convert_tree(NodeId root) const;
  [[nodiscard]] Word convert(NodeId id) const;
  void charge(std::size_t bytes);

  Source source_;
  const LazyScopes& scopes_;
  const Tree& tree_;
  const ConstructorSymbols& constructors_;
  Heap& heap_;
  Budget& budget_;
  const Deadline& deadline_;
  std::size_t charged_ = 0;
  std::string_view line_end_;
  mutable std::vector<Word> terms_;  // The term of each node, or `unconverted`.
  mutable std::vector<Term> roots_;  // These keep all of terms_ alive.
  std::vector<Origin> origins_;      // The origins numbered above terms_.size(). Those up to it are the file's nodes.
  std::deque<Instance> instances_;
  std::deque<Replaced> replaced_;  // Each owns a reference to its term.
  std::map<NodeId, std::string> refusals_;
  std::vector<NodeId> kept_;
  Renames renames_;
  FreshNames fresh_names_;
};

template <typename TermFor>
Word Document::make_like(NodeId id, const TermFor& term_for) const {
  const Kind& kind = tree_.kind(id);
  std::array<Word, 32> arguments;
  Siblings rest = tree_.children(id);
  const auto next_is_in = [&](int slot) {
    while (rest != Siblings::end() && tree_[*rest].slot == no_slot) ++rest;
    return rest != Siblings::end() && tree_[*rest].slot == slot;
  };
  const auto take = [&] {
    const Word term = term_for(*rest);
    ++rest;
    return term;
  };
  int index = 0;
  for (const SlotRow slot : kind.slots) {
    Word& argument = arguments[static_cast<std::size_t>(index)];
    if (slot.has(SlotRow::is_list)) {
      ListBuilder list(heap_);
      while (next_is_in(index)) {
        if (const Word element = take(); element != detail::no_term) list.add(element);
      }
      argument = list.finish();
    } else {
      argument = !next_is_in(index) ? constructors_.none : slot.is_optional() ? make_some(take()) : take();
    }
    ++index;
  }
  return make(tree_[id].kind, std::span(arguments).first(kind.slots.size()), id + 1);
}

/// Returns the arguments of a node's term, without its annotations and origin.
[[nodiscard]] inline std::span<const Word> slots_in(Word node) { return as_application(node)->arguments; }

/// Returns the children of a node's term in order, without the lists and options around them.
[[nodiscard]] std::vector<Word> children_in(Word node, const Document& document);

/// Appends the elements of a list, flattening nested lists. A term that is not a list is appended itself.
void append_elements(Word term, std::vector<Word>& elements);

}  // namespace pleach::internal::codemod
