// What the passes over a result share: reading a term as the printer will, and rebuilding it with other children.
//
// A pass looks only at what rules have changed. It recurses on a stack that grows, and the terms that it makes live as
// long as the Walk, so passes deal in borrowed references.
#pragma once

#include "codemod/terms/document.hpp"
#include "runtime/stack.hpp"

namespace pleach::internal::codemod {

/// Why some text must not be written, and the place in the original file that it comes from.
struct Fault {
  enum class Stage : std::uint8_t {
    term,     // No text has this term.
    reading,  // The text is read as another term, or the language refuses it.
    syntax,   // The text does not parse, which may have effects far from the cause.
  };

  Range range;
  std::string cause;
  Stage stage;
};

/// A child of a node: a node, or a string for a token.
struct Part {
  int slot;
  Word term;
};

class Walk {
 public:
  /// It must run on `stack`.
  Walk(Document& document, Stack& stack) : document_(document), stack_(stack) {}

  [[nodiscard]] Document& document() const { return document_; }

  /// Call it in each recursive step. Throws Error at a limit.
  void check_limits();

  /// Whether it is one of the file's own terms, as it was.
  [[nodiscard]] bool is_untouched(Word term) const;
  /// The name of a node's kind, and otherwise nothing.
  [[nodiscard]] std::string_view name(Word term) const;
  /// The node of the file or of a quotation whose text the term is printed from, or no_node.
  [[nodiscard]] NodeId source_node(Word term, const Origin& origin) const;

  /// The range of the file that the term has taken, if that lies in `place`, and otherwise `place`.
  [[nodiscard]] Range narrowed(Range place, Word term) const;

  /// What a value stands for in the text: not lists or options, nor a statement whose expression is gone or has
  /// become statements.
  void flatten(Word value, std::vector<Word>& elements);
  [[nodiscard]] std::vector<Word> flattened(Word value);
  [[nodiscard]] std::vector<Part> parts_of(Word node);
  /// The first token that the term keeps, which for an operator is its sign.
  [[nodiscard]] static std::string_view sign_of(std::span<const Part> parts);
  /// Null if the node is no operator.
  [[nodiscard]] static const Operator* operator_of(const Kind& kind, std::span<const Part> parts);

  /// Applies `change` to each argument of a node or an option, or each element of a list.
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

  // These make terms.
  [[nodiscard]] Word with_children(Word term, std::span<const Word> children);
  [[nodiscard]] Word node(std::string_view kind, std::initializer_list<Word> slots);
  [[nodiscard]] Word list(std::span<const Word> elements);
  [[nodiscard]] Word some(Word term) { return hold(document_.make_some(detail::keep(term))); }
  [[nodiscard]] Word string(std::string_view text) { return hold(make_string(document_.heap(), text)); }
  /// An equal term at an address of its own.
  [[nodiscard]] Word copy(Word term);
  /// The term, noted as taking the place in the file that `other` had.
  [[nodiscard]] Word in_place_of(Word other, Word term);

 private:
  Word hold(Word term) { return held_.emplace_back(document_.heap(), term).word(); }

  Document& document_;
  Stack& stack_;
  std::vector<Term> held_;
  std::size_t steps_ = 0;
};

}  // namespace pleach::internal::codemod
