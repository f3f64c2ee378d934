// A source file as a term, and where each term that a program makes of it has come from.
//
// The origin of a term leads to the text that it is printed from: a node of the file, or a node of a quotation in one
// of its instances. The file's own terms stay alive, so a term that no rule has touched is known by its address.
#pragma once

#include <deque>
#include <map>

#include "codemod/syntax/deadline.hpp"
#include "codemod/syntax/tree.hpp"
#include "support/source_file.hpp"
#include "term/values.hpp"

namespace pleach::internal::codemod {

struct Reading;

/// The symbols of a language's constructors, in one context.
class Vocabulary {
 public:
  Vocabulary(const Language& language, SymbolTable& symbols);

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

/// A list in the file.
struct ListId {
  NodeId owner = no_node;
  int slot = 0;

  explicit operator bool() const { return owner != no_node; }
};

/// One build of a quotation.
struct Instance {
  const Reading* reading;
  NodeId redex = no_node;                   // In the file.
  std::vector<std::uint32_t> lengths = {};  // For each hole, how many elements it gave to its list.
  std::vector<ListId> partners = {};        // For each pair of brackets, the list whose layout it may take.
};

/// What stood in a place of the file before any quotation was built there.
struct Replaced {
  Word term;  // A node, or a list of neighbours. Rules may have rewritten its children by then.
  NodeId first;
  NodeId last;
};

struct Origin {
  const Tree* tree = nullptr;          // Null if the term has no text.
  const Instance* instance = nullptr;  // Null in the file.
  NodeId node = no_node;               // None for all of a quotation that is a sequence.
  NodeId anchor = no_node;             // The node of the file that the term is, or has taken the place of.
  bool is_whole = false;               // It is all of its quotation.
  const Replaced* replaced = nullptr;  // For the result of a build.
};

class Document {
 public:
  /// `tree` is that of the text of `source`. The heap forgets the origins that it had.
  Document(Source source, const Tree& tree, const Vocabulary& vocabulary, Heap& heap, Budget& budget,
           const Deadline& deadline);
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;
  ~Document();

  [[nodiscard]] const Source& source() const { return source_; }
  [[nodiscard]] const Tree& tree() const { return tree_; }
  [[nodiscard]] const Language& language() const { return *tree_.language; }
  [[nodiscard]] const Vocabulary& vocabulary() const { return vocabulary_; }
  [[nodiscard]] Heap& heap() const { return heap_; }
  [[nodiscard]] const Deadline& deadline() const { return deadline_; }

  /// The line end that new lines get: that of the file's first line.
  [[nodiscard]] std::string_view line_end() const { return line_end_; }

  [[nodiscard]] Word term_of(NodeId node) const { return terms_[node]; }
  [[nodiscard]] Origin origin_of(Word term) const;
  [[nodiscard]] Span span_of(Word term) const { return heap_.origins().span_of(decoration_of(term).origin); }

  /// Null for what is no node of the language, such as a list or a string.
  [[nodiscard]] const Kind* kind_of(Word term) const {
    const std::optional<KindId> kind = vocabulary_.kind_of(term);
    return kind ? &language()[*kind] : nullptr;
  }
  [[nodiscard]] bool is(Word term, unsigned flag) const {
    const Kind* kind = kind_of(term);
    return kind != nullptr && kind->is(flag);
  }

  /// Whether a term is a statement that was written with no expression, as in `while (a);`.
  [[nodiscard]] bool is_empty_statement(Word term) const;

  // For building. What gives a term gives a reference.

  [[nodiscard]] Instance& add_instance(const Reading& reading);
  [[nodiscard]] std::uint32_t add_origin(const Origin& origin);
  /// For the result of a build whose redex is `term`, or the run of neighbours in it. Null if that is not in the file.
  [[nodiscard]] const Replaced* replacing(Word term, bool is_run);
  /// Notes why a rule did not apply to a node of the file.
  void refuse(NodeId node, std::string cause) { refusals_.emplace(node, std::move(cause)); }
  [[nodiscard]] const std::map<NodeId, std::string>& refusals() const { return refusals_; }
  /// Notes that a node of the file lives on where no origin shows it: as text in a leaf, or in the place of another.
  void note_kept(NodeId node) { kept_.push_back(node); }
  [[nodiscard]] std::span<const NodeId> kept() const { return kept_; }
  /// Consumes the arguments.
  [[nodiscard]] Word make(KindId kind, std::span<const Word> arguments, std::uint32_t origin) const;
  [[nodiscard]] Word make_leaf(KindId kind, std::string_view text, std::uint32_t origin) const;
  [[nodiscard]] Word make_some(Word term) const;

 private:
  [[nodiscard]] Word convert(NodeId id);
  void charge(std::size_t bytes);

  Source source_;
  const Tree& tree_;
  const Vocabulary& vocabulary_;
  Heap& heap_;
  Budget& budget_;
  const Deadline& deadline_;
  std::size_t charged_ = 0;
  std::string_view line_end_;
  std::vector<Word> terms_;      // By node. Only the root's reference is counted.
  std::vector<Origin> origins_;  // Of the numbers that follow those of the nodes.
  std::deque<Instance> instances_;
  std::deque<Replaced> replaced_;  // Each has a reference to its term.
  std::map<NodeId, std::string> refusals_;
  std::vector<NodeId> kept_;
};

/// The arguments of a node, without its decoration.
[[nodiscard]] inline std::span<const Word> slots_in(Word node) { return as_application(node)->arguments; }

/// Appends the elements of a list, and those of the lists in it. Any other term is its own element.
void append_elements(Word term, std::vector<Word>& elements);

}  // namespace pleach::internal::codemod
