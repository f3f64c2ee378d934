#include "stratego/types/types.hpp"

#include "stratego/types/checker.hpp"
#include "stratego/types/coverage.hpp"

namespace pleach::internal::stratego::types {
namespace {

bool has_types(const Node& node) {
  return node.kind == Kind::ascribed || node.kind == Kind::cast || node.kind == Kind::strategy_type ||
         std::ranges::any_of(node.children, has_types);
}

class ProgramCheck {
 public:
  ProgramCheck(names::Names& names, const Request& request) : names_(names), request_(request) {}

  Verdict run() && {
    findings_ = checker_.emplace(names_, types_, sorts_, relations_, request_.describes).run();
    // Where the program itself makes terms against the signature, its patterns may well count on meeting them.
    Departures found = departures();
    if ((!found.built.empty() || !found.rewritten.empty()) && std::ranges::any_of(findings_.reports, &Report::is_guess))
      findings_ = checker_.emplace(names_, types_, sorts_, relations_, request_.describes, std::move(found)).run();

    const std::set<const Strategy*> folds = reached_by(findings_.calls, &Call::is_on_rebuilt, &Call::passes_input);
    for (Report& each : findings_.reports) {
      const bool is_wanted = request_.warns || each.diagnostic.severity == Severity::error;
      if (is_wanted && !folds.contains(each.unless_folded_by))
        verdict_.diagnostics.push_back(std::move(each.diagnostic));
    }
    add_casts();
    if (request_.warns) {
      sorts_.warn_of_undeclared(names_.subjects(), verdict_.diagnostics);
      warn_of_missing_cases();
    }
    if (request_.describes) describe();
    return std::move(verdict_);
  }

 private:
  Departures departures() {
    Departures found;
    const auto add = [&](TypeRef& known, TypeRef type) {
      known = known == nullptr ? type : relations_.join(known, type);
    };
    for (const Report& each : findings_.reports) {
      if (each.misfit) add(found.built[each.misfit->first], each.misfit->second);
    }
    for (const auto& [from, to] : findings_.rewrites) {
      for (const TypeRef each : relations_.alternatives(types_.assumed(from))) {
        if (each->kind == Type::Kind::sort && !sorts_.members(each->name).constructors.empty())
          add(found.rewritten[each], to);
      }
    }
    return found;
  }

  /// Returns the declared type of a strategy that the program defines by clauses alone, or null.
  const Scheme* scheme_of(Strategy& strategy) {
    const std::vector<Scheme>& schemes = checker_->schemes_of(strategy);
    return strategy.home == nullptr && strategy.is_plain() && !schemes.empty() ? schemes.data() : nullptr;
  }

  void add_casts() {
    const std::set<const Strategy*> tried = reached_by(findings_.calls, &Call::is_tried, &Call::is_on_current);
    for (RunTimeCheck& each : findings_.checks) {
      each.selects |= tried.contains(each.as_tried);
      verdict_.casts.add(each);
    }
    for (Strategy* each : names_.defined) {
      const bool is_entry = each->arity == Arity() && std::ranges::count(request_.entries, each->name) > 0;
      const Scheme* scheme = is_entry || names_.has_unseen_calls(*each) ? scheme_of(*each) : nullptr;
      if (scheme != nullptr) verdict_.casts.add_guard(*each->clauses[0], *scheme);
    }
    for (const std::string_view sort : sorts_.opened()) verdict_.casts.open(sort);
  }

  /// A set of rules is often meant to be partial, as under `try`. So there is no warning if a caller handles its
  /// failure or, where there is no caller, if it has no rule for most roots.
  void warn_of_missing_cases() {
    constexpr std::size_t max_shown = 4;
    const std::set<const Strategy*> may_fail =
        reached_by(findings_.calls, &Call::expects_failure, &Call::is_on_current);
    std::set<const Strategy*> called;
    for (const Call& call : findings_.calls) {
      if (call.caller != call.callee) called.insert(call.callee);
    }
    for (Strategy* each : names_.defined) {
      const Scheme* scheme = scheme_of(*each);
      const auto is_rule = [](const Node* clause) { return (clause->number & syntax::is_rule) != 0; };
      if (scheme == nullptr || may_fail.contains(each) || std::ranges::none_of(each->clauses, is_rule) ||
          !names_.modules().is_complete || names_.modules().may_define(each->name))
        continue;
      auto [missing, roots] = coverage_of(*each, scheme->input, names_, types_, sorts_, relations_);
      if (missing.empty() || (!called.contains(each) && 2 * missing.size() > roots)) continue;
      const std::size_t others = missing.size() - std::min(missing.size(), max_shown);
      missing.resize(missing.size() - others);
      verdict_.diagnostics.push_back(
          warning(Code::missing_case, each->clauses[0]->span, "no rule of `{}` matches `{}`{}", each->name,
                  joined(missing, "`, `"), others > 0 ? formatted(" and {} more", others) : "")
              .see(scheme->span, formatted("`{}` is declared for any `{}`", each->name, text_of(scheme->input)))
              .help(formatted("if it is meant to fail there, end it with `{}: _ -> <fail>`", each->name)));
    }
  }

  void describe() {
    const auto add = [&](const Node& name, std::string text) {
      verdict_.descriptions[{name.span.file.get(), name.span.offset}] = std::move(text);
    };
    for (const auto& [name, type] : findings_.variables) {
      if (!type->is_opaque() || !type->name.empty()) add(*name, text_of(type));
    }
    for (const Strategy& each : names_.strategies) {
      const bool is_defined = each.role == Strategy::Role::global || each.role == Strategy::Role::local;
      if (!is_defined || each.home != nullptr || !each.is_plain() || !each.declarations.empty()) continue;
      const Scheme scheme = checker_->inferred(each);
      if (!scheme.input->is_opaque() || !scheme.result->is_opaque()) add(*each.clauses[0], text_of(each.name, scheme));
    }
  }

  names::Names& names_;
  const Request& request_;
  TypeTable types_;
  Sorts sorts_{names_.modules(), types_};
  Relations relations_{types_, sorts_};
  std::optional<Checker> checker_;
  Findings findings_;
  Verdict verdict_;
};

}  // namespace

bool needs_checking(const Modules& modules) {
  return std::ranges::any_of(modules.own, [](const syntax::Module& module) {
    return has_extension(module.source->path, ".str2") || !module.declarations.empty() ||
           !module.overlay_declarations.empty() || std::ranges::any_of(module.definitions, has_types) ||
           std::ranges::any_of(module.overlays, has_types, &syntax::Overlay::term);
  });
}

Verdict check(names::Names& names, const Request& request) { return ProgramCheck(names, request).run(); }

}  // namespace pleach::internal::stratego::types
