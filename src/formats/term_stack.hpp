// The finished subterms of a reader, whose parents are still open. It owns them, so an error leaks nothing.
#pragma once

#include <vector>

#include "term/values.hpp"

namespace pleach {

class TermStack {
 public:
  TermStack(Heap& heap, const SymbolTable& symbols) : heap_(heap), symbols_(symbols) {}
  TermStack(const TermStack&) = delete;
  TermStack& operator=(const TermStack&) = delete;
  ~TermStack() {
    for (const Word term : terms_) detail::drop(heap_.cells(), term);
  }

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(terms_.size()); }

  /// Consumes the term.
  void push(Word term) { terms_.push_back(term); }

  [[nodiscard]] Term pop() {
    Term top(heap_, terms_.back());
    terms_.pop_back();
    return top;
  }

  // These replace the terms from position `first` on by one that holds them.

  void apply(SymbolId symbol, std::uint32_t first) {
    replace(first, make_application(heap_, symbols_, symbol, std::span(terms_).subspan(first)));
  }

  void list(std::uint32_t first) {
    ListBuilder list(heap_);
    for (Word& element : std::span(terms_).subspan(first)) list.add(std::exchange(element, empty_list));
    replace(first, list.finish());
  }

  /// Makes the list on top the annotations of the term below it.
  void annotate() {
    const Term annotations = pop();
    const Term plain = pop();
    push(decorate(heap_, plain.word(), {.annotations = annotations.word()}));
  }

 private:
  void replace(std::uint32_t first, Word term) {
    terms_.erase(terms_.begin() + first, terms_.end());
    push(term);
  }

  Heap& heap_;
  const SymbolTable& symbols_;
  std::vector<Word> terms_;
};

}  // namespace pleach
