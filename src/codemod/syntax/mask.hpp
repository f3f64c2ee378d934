// The text that tree-sitter sees in place of a file's own. It has other characters, and the same positions.
#pragma once

#include <string>

#include "codemod/syntax/tree.hpp"

namespace pleach::internal::codemod {

/// Text that the grammar sees as a comment, and that becomes a leaf.
struct Hidden {
  Range range;
  std::string_view kind;
  std::size_t shown_in = 0;  // A further configuration, whose parse gives the leaf children. 0 if there is none.
};

class Mask {
 public:
  static constexpr Offset min_hidden_size = 4;  // That of an empty comment.

  explicit Mask(std::string_view text, std::size_t configuration = 0) : text_(text), configuration_(configuration) {}

  /// Which to show, from 0, of alternatives that no one parse can take together, such as the branches of an `#if`.
  [[nodiscard]] std::size_t configuration() const { return configuration_; }
  [[nodiscard]] std::string_view original() const { return text_; }
  [[nodiscard]] std::string_view result() const { return masked_.empty() ? text_ : masked_; }

  void put(std::size_t at, std::string_view characters) {
    if (masked_.empty()) masked_ = text_;
    masked_.replace(at, characters.size(), characters);
  }

  /// Ranges must come in order.
  void hide(const Hidden& hidden);
  [[nodiscard]] std::span<const Hidden> hidden() const { return hidden_; }
  /// What is hidden from this position on, or null.
  [[nodiscard]] const Hidden* hidden_at(Offset offset) const;

  /// Calls `visit` with the position of each occurrence of a whole word, and the next character that is no space.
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
  std::vector<Hidden> hidden_;
};

}  // namespace pleach::internal::codemod
