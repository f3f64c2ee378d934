#include "codemod/rules/prefilter.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace pleach::internal::codemod {
namespace {

namespace core = stratego::core;

/// An upper bound on what a strategy can do to a term of the file. Each value includes those before it.
enum class EffectBound : std::uint8_t {
  fails,
  preserves,   // It may succeed, but leaves the term unchanged.
  transforms,  // It may succeed with another term, but has no side effect.
  anything,
};

class EffectAnalysis {
 public:
  EffectAnalysis(const core::Unit& unit, const Services& services) : unit_(unit), services_(services) {}

  /// Returns what the entry strategy can do, as a least fixed point: each recursive call is first assumed to fail, and
  /// the estimates are raised until none changes.
  EffectBound of_entry(std::size_t entry) {
    EffectBound bound = EffectBound::fails;
    do {
      has_grown_ = false;
      visited_.clear();
      bound = of_call(unit_.entries[entry], {});
    } while (has_grown_ && bound != EffectBound::anything);
    return bound;
  }

  std::set<std::vector<RequiredText>> patterns;

 private:
  using Form = core::Strategy::Kind;

  EffectBound of_call(core::DefinitionId id, std::vector<EffectBound> given) {
    const core::Definition& definition = unit_.definitions[id];
    if (definition.kind == core::Definition::Kind::parameter) {
      return given.empty() && parameters_.contains(id) ? parameters_[id] : EffectBound::anything;
    }
    if (given.size() != definition.parameters.size()) return EffectBound::anything;
    for (const core::DefinitionId each : definition.captured_parameters) given.push_back(of_call(each, {}));
    const Call call{id, given};
    if (!visited_.insert(call).second) return estimates_[call];

    const std::map<core::DefinitionId, EffectBound> outer = parameters_;
    for (std::size_t i = 0; i < definition.parameters.size(); ++i) parameters_[definition.parameters[i]] = given[i];
    const EffectBound bound = of(definition.body);
    parameters_ = outer;
    has_grown_ |= bound > estimates_[call];
    return estimates_[call] = std::max(bound, estimates_[call]);
  }

  EffectBound of(const core::Strategy& strategy) {
    const std::vector<core::Strategy>& parts = strategy.parts;
    switch (strategy.kind) {
      case Form::id: return EffectBound::preserves;
      case Form::fail: return EffectBound::fails;
      case Form::match: {
        std::vector<RequiredText> required;
        gather_literals(strategy.terms[0], required);
        return assume_failure(std::move(required)) ? EffectBound::fails : EffectBound::preserves;
      }
      case Form::build:
      case Form::update: return EffectBound::transforms;
      case Form::primitive: return of_primitive(strategy);
      case Form::sequence: return of_sequence(parts);
      case Form::choice: {
        EffectBound bound = EffectBound::fails;
        for (std::size_t i = 0; i < parts.size(); i += 2)
          bound = std::max(bound, of_sequence(std::span(parts).subspan(i, 2)));
        return bound;
      }
      case Form::where: {
        const EffectBound bound = of(parts[0]);
        return bound == EffectBound::transforms ? EffectBound::preserves : bound;
      }
      case Form::with:
      case Form::watched: return EffectBound::anything;
      case Form::scope:
      case Form::let: return of(parts[0]);
      case Form::call: {
        std::vector<EffectBound> given;
        for (const core::DefinitionId passed : strategy.strategies) given.push_back(of_call(passed, {}));
        return of_call(strategy.id, std::move(given));
      }
      case Form::all: return std::max(EffectBound::preserves, of_call(strategy.strategies[0], {}));
      case Form::one:
      case Form::some: return of_call(strategy.strategies[0], {});
    }
    return EffectBound::anything;
  }

  EffectBound of_sequence(std::span<const core::Strategy> steps) {
    EffectBound bound = EffectBound::preserves;
    for (const core::Strategy& step : steps) {
      if (bound == EffectBound::preserves) {
        bound = of(step);
      } else if (bound == EffectBound::transforms && step.kind != Form::match && step.kind != Form::build &&
                 step.kind != Form::id) {
        // The term is no longer one of the file's, so patterns with literals cannot be assumed to fail on it.
        bound = EffectBound::anything;
      }
    }
    return bound;
  }

  /// Returns what a call of a primitive can do. Matching a quotation that has literal text is assumed to fail: the
  /// analysis gets here only while the current term is one of the file's, which is assumed to lack that text.
  EffectBound of_primitive(const core::Strategy& strategy) {
    const primitives::Primitive& primitive = *unit_.primitives[strategy.id];
    if (primitive.role != primitives::Role::calls_external)
      return primitive.effects == primitives::Effects::none ? EffectBound::transforms : EffectBound::anything;
    const std::optional<std::int64_t> index =
        strategy.terms[0].kind == core::Term::Kind::word ? as_integer(strategy.terms[0].value) : std::nullopt;
    if (!index || static_cast<std::size_t>(*index) >= services_.all.size()) return EffectBound::anything;
    const Service& service = services_.all[static_cast<std::size_t>(*index)];
    switch (service.kind) {
      case Service::Kind::is_expression:
      case Service::Kind::is_statement:
      case Service::Kind::is_local:
      case Service::Kind::is_parameter:
      case Service::Kind::matches:
      case Service::Kind::start_attempt:
      case Service::Kind::was_refused:
      case Service::Kind::forget_renames: return EffectBound::preserves;
      case Service::Kind::match:
        return assume_failure(required_by(*service.quoted.quotation)) ? EffectBound::fails : EffectBound::anything;
      default: return EffectBound::anything;
    }
  }

  void gather_literals(const core::Term& term, std::vector<RequiredText>& literals) const {
    const auto* text =
        term.kind == core::Term::Kind::literal ? std::get_if<std::string>(&unit_.literals[term.id()]) : nullptr;
    if (text != nullptr) add_words(*text, literals);
    for (const core::Term& part : term.parts) gather_literals(part, literals);
  }

  bool assume_failure(std::vector<RequiredText> literals) {
    if (literals.empty()) return false;
    std::ranges::stable_sort(literals, std::greater(), [](const RequiredText& each) { return each.text.size(); });
    patterns.insert(std::move(literals));
    return true;
  }

  using Call = std::pair<core::DefinitionId, std::vector<EffectBound>>;

  const core::Unit& unit_;
  const Services& services_;
  std::map<core::DefinitionId, EffectBound> parameters_;
  std::map<Call, EffectBound> estimates_;
  std::set<Call> visited_;
  bool has_grown_ = false;
};

}  // namespace

Prefilter::Prefilter(const core::Unit& unit, std::size_t entry, const Services& services) {
  EffectAnalysis analysis(unit, services);
  if (analysis.of_entry(entry) <= EffectBound::preserves)
    patterns_.emplace(analysis.patterns.begin(), analysis.patterns.end());
}

bool Prefilter::may_matter(std::string_view text) const {
  const auto is_there = [&](const RequiredText& each) {
    return each.find_in(text) != std::string_view::npos || (each.is_in_string && may_hide_words(text));
  };
  return !patterns_ ||
         std::ranges::any_of(*patterns_, [&](const auto& literals) { return std::ranges::all_of(literals, is_there); });
}

}  // namespace pleach::internal::codemod
