#include "term/hasher.hpp"

#include <xxhash.h>

#include <algorithm>

#include "term/values.hpp"

namespace pleach::internal {

using namespace detail;

namespace {

constexpr std::size_t costly_steps = 32;
constexpr std::size_t bytes_per_step = 32;
constexpr std::size_t steps_between_releases = 1 << 16;

std::uint64_t combine(std::uint64_t hash, std::uint64_t next) { return XXH3_64bits_withSeed(&next, sizeof next, hash); }

std::uint64_t hash_of_raw(Word raw) {
  return XXH3_64bits_withSeed(bytes_of(raw).data(), bytes_of(raw).size(), symbol_of(raw));
}

}  // namespace

std::uint64_t Hasher::hash(Word term) {
  // Most keys are names, which need neither frames nor the cache.
  if (is_raw(term) && bytes_of(term).size() <= bytes_per_step) return hash_of_raw(term);
  if (pinned_steps_ > 2 * steps_at_last_release_ + steps_between_releases) release_dead_nodes();
  frames_.clear();
  for (std::optional<Digest> finished = enter(term);;) {
    if (frames_.empty()) return finished->hash;
    Frame& frame = frames_.back();
    if (finished) frame.digest = {combine(frame.digest.hash, finished->hash), frame.digest.steps + finished->steps};

    const std::span<Word> arguments = arguments_of(node_of(frame.node));
    const std::size_t position = frame.next++;
    if (position < arguments.size()) {
      finished = enter(arguments[position]);
    } else if (position == arguments.size() && is_decorated(frame.node) &&
               is_cons(decoration_of(frame.node).annotations)) {
      finished = enter(decoration_of(frame.node).annotations);
    } else {
      finished = remember_if_costly(frame.node, frame.digest);
      frames_.pop_back();
    }
  }
}

std::optional<Hasher::Digest> Hasher::enter(Word term) {
  // A leaf is wrapped in a box node to carry an origin (see term.hpp). The origin must not change its hash.
  if (is_decorated(term) && !is_cons(decoration_of(term).annotations)) term = unboxed(term);
  if ((term & kind_mask) == constant_kind) return Digest{symbol_hash(static_cast<SymbolId>(term >> kind_bits)), 1};
  if (!is_node(term)) return Digest{combine(0, term), 1};

  const bool may_be_known = !is_unshared(term) && (!is_raw(term) || bytes_of(term).size() > bytes_per_step);
  if (may_be_known) {
    if (const auto found = known_.find(term); found != known_.end()) return Digest{found->second, 1};
  }
  if (is_raw(term)) {
    return remember_if_costly(term, {hash_of_raw(term), 1 + bytes_of(term).size() / bytes_per_step});
  }
  frames_.push_back({term, 0, {symbol_hash(symbol_of(term)), 1}});
  return std::nullopt;
}

Hasher::Digest Hasher::remember_if_costly(Word node, Digest digest) {
  if (digest.steps < costly_steps) return digest;
  pins_.push_back({Term(heap_, retain(node)), digest.steps});
  known_.emplace(node, digest.hash);
  pinned_steps_ += digest.steps;
  return {digest.hash, 1};
}

std::uint64_t Hasher::symbol_hash(SymbolId id) {
  while (symbol_hashes_.size() <= id) {
    const auto next = static_cast<SymbolId>(symbol_hashes_.size());
    const std::string& name = symbols_[next].name;
    symbol_hashes_.push_back(XXH3_64bits_withSeed(name.data(), name.size(), std::min(next, builtin::count)));
  }
  return symbol_hashes_[id];
}

void Hasher::release_dead_nodes() {
  // Visit parents first, since freeing one may leave its subterms with no owner but the cache.
  for (std::size_t i = pins_.size(); i-- > 0;) {
    Pin& pin = pins_[i];
    if (!is_unshared(pin.node.word())) continue;
    known_.erase(pin.node.word());
    pinned_steps_ -= pin.steps;
    drop(heap_.cells(), pin.node.release());
  }
  std::erase_if(pins_, [](const Pin& pin) { return !is_node(pin.node.word()); });
  steps_at_last_release_ = pinned_steps_;
}

}  // namespace pleach::internal
