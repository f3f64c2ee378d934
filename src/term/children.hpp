// The children of a term as Stratego counts them: the children of a list are its elements, and annotations are not
// children.
#pragma once

#include "term/values.hpp"

namespace pleach::internal {

/// The arguments of an application or the elements of a list, taken one at a time.
class Children {
 public:
  explicit Children(std::span<const Word> arguments)
      : next_(arguments.data()), left_(static_cast<std::uint32_t>(arguments.size())), is_list_(false) {}
  explicit Children(Word list) : next_(first_of(list)), left_(next_ != nullptr ? 1 : 0), is_list_(true) {}

  [[nodiscard]] bool empty() const { return left_ == 0; }

  Word take() {
    const Word child = *next_;
    next_ = is_list_ ? first_of(next_[1]) : next_ + 1;
    if (!is_list_ || next_ == nullptr) --left_;
    if (left_ > 0) __builtin_prefetch(detail::node_of(*next_));
    return child;
  }

 private:
  static const Word* first_of(Word list) { return is_cons(list) ? detail::slots_of(detail::node_of(list)) : nullptr; }

  const Word* next_;
  std::uint32_t left_;
  bool is_list_;
};

[[nodiscard]] inline Children children_in(Word term) {
  const std::optional<Application> root = as_application(term);
  return root ? Children(root->arguments) : Children(term);
}

}  // namespace pleach::internal
