#include "formats/trs_printer.hpp"

#include "formats/aterm_notation.hpp"

namespace pleach::internal {

using namespace detail;

namespace {

constexpr std::string_view closer_text(&aterm::argument_brackets.closer, 1);

/// The printer tries to cache the text of a node that has more references than this.
constexpr Half cache_threshold = 16;

/// Calls `visit` on each `str` node of a chain str(byte, str(byte, ...)). Returns true if the chain ends in eos.
template <typename Visit>
bool walk_text(Word term, const SymbolTable& symbols, const Visit& visit) {
  const auto link = symbols.find(text_link_name, 2);
  const auto end = symbols.find(text_end_name, 0);
  for (; link && has_symbol(term, *link); term = field(term, 1)) {
    if (ordinal(field(term, 0), integer(0), kind_bits) > 0xff) return false;
    visit(term);
  }
  return end && term == symbols.constant(*end);
}

/// Whether the name must be written as |name|. Only ARI files can declare such names.
bool needs_bars(std::string_view name) { return name.find_first_of(" \t(),;") != std::string_view::npos; }

}  // namespace

std::optional<std::string> text_of(Word term, const SymbolTable& symbols) {
  std::string text;
  if (!walk_text(term, symbols, [&](Word link) { text += static_cast<char>(integer_value(field(link, 0))); })) {
    return std::nullopt;
  }
  return text;
}

TrsPrinter::TrsPrinter(const SymbolTable& symbols, Output& output, bool quote_text)
    : symbols_(symbols), output_(output), quote_text_(quote_text), openings_(symbols.size()) {}

std::string_view TrsPrinter::opening_of(SymbolId symbol) {
  Opening& opening = openings_[symbol];
  if (opening.text.data() != nullptr) return opening.text;
  const std::string& name = symbols_[symbol].name;
  std::string& text = opening_texts_.emplace_front(needs_bars(name) ? "|" + name + "|" : name);
  if (symbols_[symbol].arity > 0) text += aterm::argument_brackets.opener;
  text.copy(opening.padded.data(), Output::short_text);
  return opening.text = text;
}

inline void TrsPrinter::open(SymbolId symbol) {
  const Opening& opening = openings_[symbol];
  if (opening.text.empty() || opening.text.size() > Output::short_text) return output_.put(opening_of(symbol));
  output_.put_short(opening.padded.data(), opening.text.size());
}

inline void TrsPrinter::print_immediate(Word term) {
  if ((term & kind_mask) == constant_kind) return open(static_cast<SymbolId>(term >> kind_bits));
  if (is_small_integer(term)) return put_datum(output_, term);
  const Numeral numeral = symbols_.numerals()[family_of(term)];
  output_.repeat(opening_of(numeral.successor), count_of(term));
  if (!quote_text_ || !print_text(symbols_.constant(numeral.zero))) open(numeral.zero);
  output_.repeat(closer_text, count_of(term));
}

bool TrsPrinter::print_text(Word term) {
  if (not_text_.contains(term)) return false;
  const std::optional<std::string> text = text_of(term, symbols_);
  if (!text) return walk_text(term, symbols_, [&](Word link) { not_text_.insert(link); });
  output_.put('"');
  output_.put(*text);
  output_.put('"');
  return true;
}

/// Prints `node` from `text_cache_`, adding its text there if need be. Prints nothing and returns false unless all the
/// node's arguments are constants and its text is short.
inline bool TrsPrinter::print_cached(Word node) {
  const std::span<Word> arguments = arguments_of(node_of(node));
  if (is_node(arguments.back())) return false;
  CachedText& entry = text_cache_[node / sizeof(Word) % text_cache_.size()];
  if (entry.node != node) {
    std::string text(opening_of(symbol_of(node)));
    for (const Word& argument : arguments) {
      if ((argument & kind_mask) != constant_kind || text.size() > entry.text.size()) return false;
      text += opening_of(static_cast<SymbolId>(argument >> kind_bits));
      text += &argument == &arguments.back() ? aterm::argument_brackets.closer : aterm::comma;
    }
    if (text.size() > entry.text.size()) return false;
    entry.node = node;
    entry.size = text.copy(entry.text.data(), text.size());
  }
  output_.put_short(entry.text.data(), std::min(entry.size, Output::short_text));
  if (entry.size > Output::short_text)
    output_.put_short(&entry.text[Output::short_text], entry.size - Output::short_text);
  return true;
}

void TrsPrinter::print(Word term) {
  frames_.clear();
  for (CachedText& entry : text_cache_) entry.node = no_term;
  if (quote_text_) not_text_.clear();
  // A last argument needs no frame: its parent's closing bracket is just counted in `closers`. So a list, which nests
  // to the right, needs no stack.
  for (std::size_t closers = 0;;) {
    if (quote_text_ ? print_text(term)
                    : is_node(term) && node_of(term)->count > cache_threshold && print_cached(term)) {
      // The call in the condition has printed the whole term.
    } else if (is_node(term)) {
      open(symbol_of(term));
      const std::span<Word> arguments = arguments_of(node_of(term));
      ++closers;
      if (arguments.size() > 1) frames_.push_back({&arguments[1], &arguments.back(), std::exchange(closers, 0)});
      term = arguments[0];
      continue;
    } else {
      print_immediate(term);
    }
    if (closers == 1) output_.put(aterm::argument_brackets.closer);
    if (closers > 1) output_.repeat(closer_text, closers);
    if (frames_.empty()) return;
    output_.put(aterm::comma);
    Frame& frame = frames_.back();
    term = *frame.next;
    closers = 0;
    if (frame.next++ == frame.last) {
      closers = frame.closers;
      frames_.pop_back();
    }
  }
}

}  // namespace pleach::internal
