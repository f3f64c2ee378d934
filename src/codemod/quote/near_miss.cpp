#include "codemod/quote/near_miss.hpp"

#include "codemod/names/chains.hpp"
#include "codemod/quote/match.hpp"
#include "codemod/quote/meaning.hpp"

namespace pleach::internal::codemod {
namespace {

class MissMeter {
 public:
  MissMeter(const Quotation& quotation, const Reading& reading, const Document& document)
      : quotation_(quotation), reading_(reading), document_(document) {}

  NearMiss run(Word term) && {
    measure(reading_.piece, term);
    return std::move(miss_);
  }

  /// Measures a pattern of several elements against the run of a list that starts at `first`.
  NearMiss run_from(std::span<const Word> first) && {
    for (const Piece& piece : reading_.piece.parts) {
      if (reading_.is_sequence(piece)) continue;
      first.empty() ? differ(&piece, detail::no_term) : measure(piece, first[0]);
      if (!first.empty()) first = first.subspan(1);
    }
    return std::move(miss_);
  }

 private:
  static double weight_of(const Piece& piece) {
    double weight = piece.type == Piece::Type::node || piece.type == Piece::Type::string ? 1 : 0;
    for (const Piece& part : piece.parts) weight += weight_of(part);
    return weight;
  }

  /// Returns the share of two texts that is a common start or end.
  static double likeness(std::string_view one, std::string_view other) {
    const auto start = std::ranges::mismatch(one, other).in1 - one.begin();
    const auto end =
        std::mismatch(one.rbegin(), one.rend() - start, other.rbegin(), other.rend() - start).first - one.rbegin();
    return static_cast<double>(start + end) / static_cast<double>(std::max(one.size(), other.size()) + 1);
  }

  /// Returns a part of the pattern as the user wrote it.
  [[nodiscard]] std::string text_of(const Piece& piece) const {
    if (piece.type == Piece::Type::some) return text_of(piece.parts[0]);
    if (piece.node == no_node) return {};
    const Range range = reading_.tree[piece.node];
    std::string text;
    Offset at = range.begin;
    for (const Hole& hole : reading_.holes) {
      if (!range.touches(hole.range) || hole.range.begin < at || hole.range.begin == range.end) continue;
      text.append(reading_.tree.text_of({at, hole.range.begin})).append(hole.span.text());
      at = std::min(hole.range.end, range.end);
    }
    return text.append(reading_.tree.text_of({at, range.end}));
  }

  void differ(const Piece* piece, Word found) {
    miss_.score -= 0.5;
    if (std::exchange(has_differed_, true)) return;
    miss_.found = found;
    if (piece == nullptr) return;
    miss_.expected = text_of(*piece);
    if (piece->name != nullptr) miss_.meaning = &piece->name->meaning;
  }

  void measure(const Piece& piece, Word term) {
    if (matches_part(quotation_, reading_, piece, term, document_)) {
      miss_.score += weight_of(piece);
      return;
    }
    const bool is_some = detail::has_symbol(term, document_.constructors().some);
    if (piece.type == Piece::Type::list) return measure_list(piece.parts, term);
    if (piece.type == Piece::Type::some && is_some) return measure(piece.parts[0], detail::field(term, 0));
    const bool is_same_kind =
        piece.node != no_node && document_.constructors().kind_of(term) == reading_.tree[piece.node].kind;
    if (piece.type == Piece::Type::leaf && is_same_kind)
      miss_.score += likeness(text_of(piece), as_string(slots_in(term)[0]).value_or(""));
    if (piece.type != Piece::Type::node || !is_same_kind) {
      return differ(&piece, is_some                                          ? detail::field(term, 0)
                            : unboxed(term) == document_.constructors().none ? detail::no_term
                                                                             : term);
    }
    miss_.score += 1;
    if (piece.name != nullptr && is_java_call(reading_.tree.kind(piece.node))) return measure_java_call(piece, term);
    const bool had_differed = has_differed_;
    Omission omission{Term(document_.heap(), detail::retain(term))};
    const auto fits = [&](const Piece& part, Word each) {
      return matches_part(quotation_, reading_, part, each, document_);
    };
    const std::vector<Term> arguments = arguments_for_pattern(reading_, piece, omission, fits, document_);
    for (std::size_t i = 0; i < arguments.size(); ++i)
      measure(piece.parts[i], quotation_.is_exact ? slots_in(term)[i] : arguments[i].word());
    // The text is right, but the name stands for something else.
    if (piece.name != nullptr && has_differed_ == had_differed) differ(&piece, term);
  }

  /// An imported method is the same with and without its class, so only its name and its arguments count.
  void measure_java_call(const Piece& piece, Word term) {
    const std::size_t name = piece.parts.size() - 2;
    const bool had_differed = has_differed_;
    measure(piece.parts[name], slots_in(term)[name]);
    if (has_differed_ == had_differed && !denotes(term, piece.name->meaning, document_)) differ(&piece, term);
    measure(piece.parts.back(), slots_in(term).back());
  }

  /// Pairs the elements before the first sequence variable from the start, and those after the last from the end.
  void measure_list(std::span<const Piece> pieces, Word list) {
    std::vector<Word> all;
    append_elements(list, all);
    std::span<const Word> terms = all;
    for (; !pieces.empty() && !reading_.is_sequence(pieces[0]); pieces = pieces.subspan(1)) {
      terms.empty() ? differ(pieces.data(), detail::no_term) : measure(pieces[0], terms[0]);
      if (!terms.empty()) terms = terms.subspan(1);
    }
    if (pieces.empty() && !terms.empty()) differ(nullptr, terms[0]);
    for (; !pieces.empty() && !reading_.is_sequence(pieces.back()); pieces = pieces.first(pieces.size() - 1)) {
      terms.empty() ? differ(&pieces.back(), detail::no_term) : measure(pieces.back(), terms.back());
      if (!terms.empty()) terms = terms.first(terms.size() - 1);
    }
  }

  const Quotation& quotation_;
  const Reading& reading_;
  const Document& document_;
  NearMiss miss_;
  bool has_differed_ = false;
};

}  // namespace

std::optional<NearMiss> near_miss(const Quotation& quotation, Word term, const Document& document) {
  std::optional<NearMiss> best;
  const auto consider = [&](NearMiss miss) {
    if (!best || miss.score > best->score) best = std::move(miss);
  };
  for (const std::unique_ptr<Reading>& reading : quotation.readings) {
    const Piece& root = reading->piece;
    if (root.type == Piece::Type::list) {
      std::vector<Word> run;
      for (Word rest = term; is_cons(rest) && run.size() < root.parts.size(); rest = detail::field(rest, 1))
        run.push_back(detail::field(rest, 0));
      if (!run.empty()) consider(MissMeter(quotation, *reading, document).run_from(run));
    } else if (root.type == Piece::Type::hole ||
               document.constructors().kind_of(term) == reading->tree[root.node].kind) {
      consider(MissMeter(quotation, *reading, document).run(term));
    }
  }
  return best;
}

}  // namespace pleach::internal::codemod
