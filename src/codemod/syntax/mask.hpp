// A mask is the text that tree-sitter parses in place of the file's own. It replaces characters that the grammar would
// misread, one for one, so all offsets stay valid for the original text.
#pragma once

#include <string>

#include "codemod/syntax/tree.hpp"

namespace pleach::internal::codemod {

/// Text that is masked as a comment, so that the grammar skips it, and then put into the tree as a leaf of `kind`.
struct HiddenRange {
  Range range;
  std::string_view kind;
  /// The Mask::configuration in which this text is not hidden, or 0 if there is none. The parse of that configuration
  /// supplies the leaf's children.
  std::size_t shown_in = 0;
};

class Mask {
 public:
  static constexpr Offset min_hidden_size = 4;  // The size of `/**/`.

  explicit Mask(std::string_view text, std::size_t configuration = 0) : text_(text), configuration_(configuration) {}

  /// Where the branches of an `#if` cannot be parsed together, the mask hides all but one. This returns the number of
  /// that one, counting from 0.
  [[nodiscard]] std::size_t configuration() const { return configuration_; }
  [[nodiscard]] std::string_view original() const { return text_; }
  [[nodiscard]] std::string_view result() const { return masked_.empty() ? text_ : masked_; }

  void put(std::size_t at, std::string_view characters) {
    if (masked_.empty()) masked_ = text_;
    masked_.replace(at, characters.size(), characters);
  }

  /// Masks a range as a comment. Ranges must be hidden in source order.
  void hide(const HiddenRange& hidden);
  [[nodiscard]] std::span<const HiddenRange> hidden() const { return hidden_; }
  /// Returns the hidden range that starts at `offset`, or null.
  [[nodiscard]] const HiddenRange* hidden_at(Offset offset) const;

  /// Calls `visit(offset, rest)` for each occurrence of `word` as a whole word. `rest` is the text after it, from the
  /// next character that is not white space.
  template <typename Visit>
  void for_each_word(std::string_view word, const Visit& visit) const {
    for (std::size_t at = find(word, 0); at != std::string_view::npos; at = find(word, at + 1)) {
      const std::size_t end = at + word.size();
      if ((at > 0 && is_word_character(text_[at - 1])) || end == text_.size() || is_word_character(text_[end]))
        continue;
      visit(at, text_.substr(std::min(text_.find_first_not_of(" \t\r\n", end), text_.size())));
    }
  }

  [[nodiscard]] std::size_t find(std::string_view part, std::size_t from) const;

 private:
  std::string_view text_;
  std::string masked_;  // Empty until something is masked.
  std::size_t configuration_;
  std::vector<HiddenRange> hidden_;
};

}  // namespace pleach::internal::codemod
