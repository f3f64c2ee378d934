// ATerm text on one line, whole or abbreviated.
#include "formats/aterm_notation.hpp"

namespace pleach::internal {
namespace aterm {
namespace {

/// Writes what Printer does, but caches the text of short names so that each is written by one fixed-size copy.
struct CachingPrinter : Printer<Output&> {
  /// One entry of the cache: `text` is the name of `symbol` followed by its opening bracket.
  struct Opening {
    const Symbol* symbol;
    std::array<char, Output::short_text> text;
  };

  std::array<Opening, 64> recent = {};

  void open(const Group& group) {
    if (group.symbol == nullptr) return out.put(group.brackets.opener);
    const std::string& name = group.symbol->name;
    Opening& opening = recent[reinterpret_cast<std::uintptr_t>(group.symbol) / sizeof(Symbol) % recent.size()];
    if (opening.symbol != group.symbol) {
      if (name.size() >= opening.text.size() || !is_plain_name(name)) return Printer::open(group);
      opening.symbol = group.symbol;
      opening.text[name.copy(opening.text.data(), name.size())] = group.brackets.opener;
    }
    out.put_short(opening.text.data(), name.size() + 1);
  }
};

/// Returns at most `size` bytes from the front of `bytes`, without splitting a UTF-8 character.
std::string_view start_of(std::string_view bytes, std::size_t size) {
  while (size > 0 && size < bytes.size() && is_continuation_byte(bytes[size])) --size;
  return bytes.substr(0, size);
}

/// Writes a term down to the depth `detail`, and stops early once the text is wider than `width`.
struct AbbreviatingPrinter : Printer<Text> {
  std::size_t width;
  std::size_t detail;
  std::size_t longest_string;
  std::size_t depth = 0;

  [[nodiscard]] bool fits() const { return out.text.size() <= width; }

  void leaf(Word term) {
    const auto bytes = as_string(term);
    if (!bytes || bytes->size() <= longest_string) return Printer::leaf(term);
    put_string(out, std::string(start_of(*bytes, longest_string)).append(ellipsis));
  }
  void open(const Group& group) {
    Printer::open(group);
    ++depth;
  }
  void close(char closer) {
    Printer::close(closer);
    --depth;
  }
  [[nodiscard]] Step child(Word term, std::size_t index) {
    if (!fits()) return Step::leave_group;
    Printer::child(term, index);
    // More siblings say more about a term than more depth does, so `detail` allows twice as many of them as levels.
    if (depth <= detail && index <= 2 * detail) return Step::enter;
    out.put(ellipsis);
    return Step::leave_group;
  }
};

}  // namespace
}  // namespace aterm

[[gnu::flatten]] void write_aterm(Word term, const SymbolTable& symbols, Output& output) {
  aterm::CachingPrinter printer{{output}};
  aterm::TermWalk(symbols).run(term, printer);
}

std::string shortened_aterm(Word term, const SymbolTable& symbols, std::size_t width) {
  aterm::TermWalk walk(symbols);
  const auto outline = [&](std::size_t detail, std::size_t longest_string) {
    aterm::AbbreviatingPrinter result{{}, width, detail, longest_string};
    walk.run(term, result);
    return result;
  };
  if (auto whole = outline(width, width); whole.fits()) return std::move(whole.out.text);
  auto best = outline(0, width / 2);
  for (std::size_t detail = 1; detail <= width; ++detail) {
    auto next = outline(detail, width / 2);
    if (!next.fits() || next.out.text == best.out.text) break;
    best = std::move(next);
  }
  return std::move(best.out.text);
}

}  // namespace pleach::internal
