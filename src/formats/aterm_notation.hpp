// How a term is written in ATerm notation: its leaves, its brackets, its annotations, and their order.
//
// Every printer of the notation is a visitor of TermWalk that derives from Printer, and adds only its own layout or
// abbreviation. All is resolved at compile time, so a printer's whole loop can be inlined.
//
// The terms are Stratego's (see term/values.hpp), so they contain no counters.
#pragma once

#include <vector>

#include "formats/annotations.hpp"
#include "formats/aterm_tokens.hpp"

namespace pleach::internal::aterm {

struct Brackets {
  char opener;
  char closer;
};

constexpr Brackets argument_brackets{'(', ')'};  // A tuple is an application of the empty name.
constexpr Brackets list_brackets{'[', ']'};
constexpr Brackets annotation_brackets{'{', '}'};
constexpr Brackets placeholder_brackets{'<', '>'};
constexpr char comma = ',';

/// Stands for the parts of a term that an abbreviation leaves out.
constexpr std::string_view ellipsis = "...";

/// A pair of brackets with the terms between them.
struct Group {
  Children children;
  const Symbol* symbol;  // The constructor before the opening bracket, or null.
  Brackets brackets;
};

/// What the walk does with the next child: visit it, skip it, or skip it and all its later siblings.
enum class Step : std::uint8_t { enter, skip, leave_group };

/// The visitor for TermWalk that writes a whole term on one line. `Out` is `Output&` or `Text`.
template <typename Out>
struct Printer {
  Out out;

  /// Writes a string or a number.
  void leaf(Word term) {
    if (const auto bytes = as_string(term)) return put_string(out, *bytes);
    if (const auto integer = as_integer(term)) return put_integer(out, *integer);
    out.put(real_text(real_value(term)));
  }

  void open(const Group& group) {
    if (group.symbol != nullptr && is_plain_name(group.symbol->name)) {
      out.put(group.symbol->name);
    } else if (group.symbol != nullptr) {
      out.put(escaped_name(*group.symbol));
    }
    out.put(group.brackets.opener);
  }

  /// TermWalk calls this before child number `index` between a pair of brackets. The result says whether to visit the
  /// child, together with its annotations.
  Step child(Word /*term*/, std::size_t index) {
    if (index > 0) out.put(comma);
    return Step::enter;
  }

  void close(char closer) { out.put(closer); }
};

/// Calls a visitor, which has the functions of Printer, for each piece of a term in the order of the text.
/// Its stack is on the heap, so terms may be of any depth, and is reused from one walk to the next.
class TermWalk {
 public:
  explicit TermWalk(const SymbolTable& symbols) : symbols_(symbols) {}

  template <typename Visitor>
  void run(Word term, Visitor& visitor) {
    enter(term, visitor);
    while (!open_.empty()) {
      Frame& top = open_.back();
      if (top.awaits_opener) {
        top.awaits_opener = false;
        visitor.open(Group{top.children, nullptr, annotation_brackets});
      }
      if (!top.children.empty()) {
        const Word child = top.children.take();
        const Step step = visitor.child(child, top.taken++);
        if (step == Step::enter) enter(child, visitor);
        if (step != Step::leave_group) continue;
      }
      visitor.close(top.closer);
      open_.pop_back();
    }
  }

 private:
  struct Frame {
    Frame(Children all, char closing, bool is_waiting) : children(all), closer(closing), awaits_opener(is_waiting) {}

    Children children;
    std::uint32_t taken = 0;
    char closer;
    bool awaits_opener;  // True for annotations, until the term that they follow has been written.
  };

  template <typename Visitor>
  void enter(Word term, Visitor& visitor) {
    if (is_annotated(term)) open_.emplace_back(Children(annotation_list(term)), annotation_brackets.closer, true);
    const auto open = [&](const Group& group) {
      visitor.open(group);
      if (group.children.empty()) return visitor.close(group.brackets.closer);
      open_.emplace_back(group.children, group.brackets.closer, false);
    };
    if (const auto application = as_application(term)) {
      const Symbol& symbol = symbols_[application->symbol];
      const Children arguments(application->arguments);
      const bool is_placeholder = symbol.arity == 1 && symbol.name == placeholder_name;
      open(is_placeholder ? Group{arguments, nullptr, placeholder_brackets}
                          : Group{arguments, &symbol, argument_brackets});
    } else if (is_list(term)) {
      open({Children(term), nullptr, list_brackets});
    } else {
      visitor.leaf(unboxed(term));
    }
  }

  const SymbolTable& symbols_;
  std::vector<Frame> open_;
};

}  // namespace pleach::internal::aterm
