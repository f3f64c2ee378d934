// Helpers for the passes over a result term: reading a term as the printer will, and rebuilding it with new children.
//
// A pass visits only what the rules have changed, and recurses on a stack that can grow. The terms that it makes live
// as long as the ResultWalker, so passes use borrowed references throughout.
#pragma once

#include "codemod/terms/document.hpp"
#include "platform/stack.hpp"

namespace pleach::internal::codemod {

/// A reason why the printed text must not be written, with the range of the original file that is suspected.
struct Fault {
  enum class Stage : std::uint8_t {
    term,     // The term cannot be written as code.
    reading,  // The text parses as a different term, or breaks a rule of the language.
    syntax,   // The text has a syntax error, which may be far from its cause.
  };

  Range range;
  std::string cause;
  Stage stage;
};

/// Returns the message for a position that needs exactly one node, where the rules have put `count` nodes.
[[nodiscard]] std::string not_one_node(std::size_t count);

/// A child of a node, with the index of the node's argument that holds it. `term` is a node, or a string for a token.
struct Part {
  int slot;
  Word term;
};

class ResultWalker {
 public:
  /// The passes must run on `stack`.
  ResultWalker(Document& document, Stack& stack) : document_(document), stack_(stack) {}

  [[nodiscard]] Document& document() const { return document_; }

  /// Grows the stack and checks the deadline, and throws Error at either limit. Call it in each recursive step.
  void check_limits();

  /// Whether the term is one of the file's own, unchanged.
  [[nodiscard]] bool is_untouched(Word term) const;
  /// Returns the name of a node's kind, or "" if the term is not a node.
  [[nodiscard]] std::string_view name(Word term) const;
  /// Returns the node, of the file or of a quotation, whose text the term is printed from, or no_node.
  [[nodiscard]] NodeId source_node(Word term, const Origin& origin) const;

  /// Returns the range of the file's node that `term` is or has replaced, if that range lies within `place`. Otherwise
  /// returns `place`.
  [[nodiscard]] Range narrowed(Range place, Word term) const;

  /// Appends to `elements` the nodes and tokens that `value`, an argument of a node, prints as. It looks through lists
  /// and options, and through an expression statement whose expression was deleted or replaced by statements.
  void flatten(Word value, std::vector<Word>& elements);
  [[nodiscard]] std::vector<Word> flattened(Word value);
  [[nodiscard]] std::vector<Part> parts_of(Word node);
  /// Returns the first token among the parts, such as the `+` of `a + b`.
  [[nodiscard]] static std::string_view operator_token_of(std::span<const Part> parts);
  /// Returns the precedences of a node with this kind and these children, or null if it is not an operator.
  [[nodiscard]] static const Operator* operator_of(const Kind& kind, std::span<const Part> parts);

  /// Applies `change` to each argument of a node or an option, or to each element of a list, and returns the rebuilt
  /// term.
  template <typename Change>
  [[nodiscard]] Word map_children(Word term, const Change& change) {
    std::vector<Word> children = children_of(term);
    bool has_changed = false;
    for (Word& child : children) {
      const Word before = std::exchange(child, change(child));
      has_changed |= child != before;
    }
    return has_changed ? with_children(term, children) : term;
  }
  [[nodiscard]] static std::vector<Word> children_of(Word term);

  // These build terms, which the walker keeps alive.
  [[nodiscard]] Word with_children(Word term, std::span<const Word> children);
  [[nodiscard]] Word node(std::string_view kind, std::initializer_list<Word> slots);
  [[nodiscard]] Word list(std::span<const Word> elements);
  [[nodiscard]] Word some(Word term) { return hold(document_.make_some(detail::retain(term))); }
  [[nodiscard]] Word string(std::string_view text) { return hold(make_string(document_.heap(), text)); }
  /// Returns an equal term at a new address.
  [[nodiscard]] Word copy(Word term);
  /// Returns `term` with the Origin::anchor of `other`, so that it counts as replacing the same node of the file.
  [[nodiscard]] Word in_place_of(Word other, Word term);

 private:
  Word hold(Word term) { return held_.emplace_back(document_.heap(), term).word(); }

  Document& document_;
  Stack& stack_;
  std::vector<Term> held_;
  std::size_t steps_ = 0;
};

}  // namespace pleach::internal::codemod
