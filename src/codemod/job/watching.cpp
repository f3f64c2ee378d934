#include "codemod/job/watching.hpp"

#include "codemod/job/listing.hpp"
#include "codemod/quote/near_miss.hpp"
#include "formats/aterm.hpp"
#include "support/render.hpp"
#include "trace/match_report.hpp"

namespace pleach::internal::codemod {
namespace {

bool is_users_rule(const trace::Site& site) {
  return site.is_attempt() && site.role != trace::Role::lookup && site.span.text().starts_with(site.name) &&
         !site.span.file->path.starts_with("library/");
}

/// `wanted` has names, LINEs and FILE:LINEs. An empty one stands for all rules.
bool is_among_wanted(const trace::Site& site, std::span<const std::string> wanted, const Rules& rules) {
  const bool is_rule =
      site.role == trace::Role::rule || std::ranges::any_of(rules.services.lint_rules, [&](const LintRule& each) {
        return each.span.file == site.span.file && each.span.offset == site.span.offset;
      });
  return is_users_rule(site) && std::ranges::any_of(wanted, [&](const std::string& each) {
           return each.empty() ? is_rule : each == site.name || trace::is_at(site, each);
         });
}

std::string times(std::uint64_t count) { return count == 1 ? "once" : counted(count, "time"); }

std::string title_of(const std::pair<std::string, std::size_t>& place, const std::string& name) {
  return place.first == command_line_module ? "the pattern"
                                            : printable(formatted("{}:{}: `{}`", place.first, place.second, name));
}

}  // namespace

void WatchReport::Rule::add_miss(std::pair<std::size_t, double> nearness,
                                 const std::function<std::string()>& describe) {
  constexpr std::size_t max_misses = 3;
  const auto place = std::ranges::find_if(misses, [&](const Miss& each) { return each.nearness < nearness; });
  if (place - misses.begin() == max_misses) return;
  std::string text = describe();
  if (std::ranges::count(misses, text, &Miss::text) == 0) misses.insert(place, {nearness, std::move(text)});
  if (misses.size() > max_misses) misses.pop_back();
}

WatchReport::Rule& WatchReport::rule_at(const trace::Site& site) {
  return rules_.try_emplace({site.span.file->path, position_of(site.span).line}, Rule{site.name}).first->second;
}

void WatchReport::add(const WatchReport& other) {
  for (const auto& [place, rule] : other.rules_) {
    Rule& sum = rules_.try_emplace(place, Rule{rule.name}).first->second;
    sum.statistics.tries += rule.statistics.tries;
    sum.statistics.hits += rule.statistics.hits;
    sum.statistics.own += rule.statistics.own;
    sum.statistics.total += rule.statistics.total;
    for (const Miss& miss : rule.misses) sum.add_miss(miss.nearness, [&] { return miss.text; });
  }
}

void WatchReport::select(const api::WatchOptions& options, std::span<const Rules* const> programs) {
  std::vector<std::string> wanted = options.trace.value_or(std::vector<std::string>());
  wanted.insert(wanted.end(), options.explained.begin(), options.explained.end());
  std::vector<std::string> names;
  for (const Rules* rules : programs) {
    for (const trace::Site& site : rules->program->program()->watched) {
      if (is_users_rule(site)) names.push_back(site.name);
      if (is_among_wanted(site, options.explained, *rules)) rule_at(site).is_explained = true;
      std::erase_if(wanted, [&](const std::string& each) {
        return each.empty() || is_among_wanted(site, {&each, 1}, *rules);
      });
    }
  }
  if (wanted.empty() || programs.empty()) return;
  throw Error(error(Code::usage, {}, "the program has no rule `{}`", wanted[0])
                  .help("give the name of one of its own rules, or its line as LINE or FILE:LINE")
                  .suggest(wanted[0], {names.begin(), names.end()}));
}

std::string WatchReport::text(const api::WatchOptions& options) const {
  std::string text;
  std::vector<std::pair<trace::Profile::Clock::duration, std::string>> rows;
  const auto milliseconds = [](auto time) { return std::chrono::duration<double, std::milli>(time).count(); };
  for (const auto& [place, rule] : rules_) {
    const auto& [tries, hits, own, total, open] = rule.statistics;
    if (tries > 0) {
      rows.emplace_back(
          own, formatted("{:>12} {:>12} {:>10.3f} {:>10.3f}  {}\n", tries, hits, milliseconds(own), milliseconds(total),
                         printable(formatted("{} ({}:{})", rule.name, place.first, place.second))));
    }
    if (!rule.is_explained) continue;
    text += (text.empty() ? "" : "\n") + title_of(place, rule.name);
    const std::string_view verb = place.first == command_line_module ? "matched" : "fired";
    text += tries == 0 ? " was never tried\n"
                       : formatted(" was tried {}, and {}\n", times(tries),
                                   hits == 0 ? formatted("never {}", verb) : formatted("{} {}", verb, times(hits)));
    if (tries > 0 && hits == 0 && rule.misses.empty()) text += "  no node that it was tried on is of the right kind\n";
    for (const Miss& miss : rule.misses) text += miss.text;
  }
  if (!options.profile) return text;
  std::ranges::stable_sort(rows, std::greater(), [](const auto& row) { return row.first; });
  text += formatted("{:>12} {:>12} {:>10} {:>10}  rule\n", "tries", "hits", "own ms", "total ms");
  for (const auto& [time, row] : rows) text += row;
  return text;
}

SourceWatch::SourceWatch(Context& context, const api::WatchOptions& options, const Rules& rules, Document& document,
                         ServiceHandler& handler, PrintingStack& stack, std::string& trace)
    : context_(context), rules_(rules), document_(document), handler_(handler), stack_(stack), trace_(trace) {
  const std::vector<std::string> traced = options.trace && options.trace->empty()
                                              ? std::vector<std::string>{""}
                                              : options.trace.value_or(std::vector<std::string>());
  const std::vector<DefinitionOutline>& definitions = rules.services.definitions;
  for (const trace::Site& site : context.program().watched) {
    const auto definition =
        std::ranges::find_if(definitions, [&](const DefinitionOutline& each) { return each.is_at(site.span); });
    sites_.push_back({is_among_wanted(site, traced, rules), is_among_wanted(site, options.explained, rules),
                      static_cast<std::size_t>(definition - definitions.begin())});
  }
}

Span SourceWatch::span_of(Word term) const {
  while (is_cons(term)) term = detail::field(term, 0);
  const NodeId node = document_.origin_of(term).anchor;
  return node != no_node ? Span{document_.source(), document_.tree()[node].begin, document_.tree()[node].size()}
                         : Span();
}

/// Returns a term's code on one line, shortened. A term that is no code is shown as a term.
std::string SourceWatch::code_of(Word term) {
  constexpr std::size_t width = 80;
  std::string code;
  try {
    code = text_of(term, document_, stack_);
  } catch (const Error& failure) {
    if (is_limit(failure.diagnostic().code)) throw;
    return shortened_aterm(term, context_.symbols(), width);
  }
  std::string line = on_one_line(code);
  if (line.size() <= width) return printable(line);
  line.resize(width);
  while (!line.empty() && (line.back() & 0x80) != 0) line.pop_back();
  return printable(line) + "...";
}

void SourceWatch::enter(const trace::Visit& visit) {
  if (visit.site->role == trace::Role::rule) matches_before_ = handler_.match_count();
  if (sites_[visit.id].is_explained) handler_.reached.erase(sites_[visit.id].definition);
}

void SourceWatch::succeed(const trace::Visit& visit, Word result) {
  steps_ += visit.site->role == trace::Role::rule ? 1 : 0;
  if (!sites_[visit.id].is_traced) return;
  last_shown_step_ = steps_;
  const Span place = span_of(visit.term.word());
  const std::string rule = visit.site->span.file->path == command_line_module
                               ? ""
                               : formatted("{} ({}): ", visit.site->name, trace::line_of(*visit.site));
  trace_ += formatted("{:>4}  {}: {}{}{}\n", visit.site->role == trace::Role::rule ? std::to_string(steps_) : "",
                      printable(place.file ? place_of(place) : document_.source()->path), printable(rule),
                      code_of(visit.term.word()), result != visit.term.word() ? " -> " + code_of(result) : "");
}

void SourceWatch::discard(const trace::Discard& steps) {
  // A search or a lint rule always throws its result away.
  if (last_shown_step_ < steps.first || rules_.mode != Purpose::Mode::rewrite) return;
  const std::string which = steps.first == steps.last ? formatted("step {}", steps.first)
                                                      : formatted("steps {} to {}", steps.first, steps.last);
  trace_ += formatted("{:>4}  {} discarded by {}\n", "--", which, steps.cause);
}

void SourceWatch::fail(const trace::Visit& visit, std::span<const Word> /*on*/) {
  Watched& watched = sites_[visit.id];
  // The rule of a searched pattern fails on purpose, so that the pattern is matched in every way.
  if (visit.site->role == trace::Role::rule && visit.site->span.file->path == command_line_module &&
      handler_.match_count() > matches_before_) {
    ++watched.found.statistics.hits;
    return succeed(visit, visit.term.word());
  }
  if (watched.is_explained && watched.definition < rules_.services.definitions.size()) note_miss(visit, watched);
}

void SourceWatch::note_miss(const trace::Visit& visit, Watched& watched) {
  const Word term = visit.term.word();
  const auto miss_at = [&](Word code, const std::string& what) {
    const Span span = span_of(code).file ? span_of(code) : span_of(term);
    return span.file ? formatted("{}: miss: {}\n{}", printable(place_of(span)), what, excerpt_of(span))
                     : formatted("{}: miss: {}\n", printable(document_.source()->path), what);
  };
  if (const auto step = handler_.reached.find(watched.definition); step != handler_.reached.end()) {
    const Span& span = step->second.span;
    return watched.found.add_miss({step->second.step, 0}, [&] {
      return miss_at(term, formatted("the pattern fits, but this failed at {}: {}", printable(place_of(span)),
                                     printable(on_one_line(span.text()))));
    });
  }
  const Quotation* left = rules_.services.definitions[watched.definition].left;
  if (left == nullptr) {
    if (visit.site->left.empty()) return;
    const trace::MatchReport report = trace::match_report(visit.site->left, term, {}, context_);
    if (report.score == 0 || report.mismatches.empty()) return;
    return watched.found.add_miss({0, static_cast<double>(report.score)}, [&] {
      return miss_at(report.mismatches[0].found, trace::describe(report.mismatches[0], visit.site->left, context_));
    });
  }
  const std::optional<NearMiss> miss = near_miss(*left, term, document_);
  if (!miss) return;
  watched.found.add_miss({0, miss->score}, [&] {
    if (miss->expected.empty() && miss->found == detail::no_term)
      return miss_at(term, "each part fits, but a variable that occurs twice would stand for different code");
    const std::string expected =
        miss->expected.empty() ? "nothing more" : formatted("`{}`", printable(on_one_line(miss->expected)));
    const std::string found = miss->found == detail::no_term ? "nothing" : formatted("`{}`", code_of(miss->found));
    if (miss->meaning != nullptr)
      return miss_at(miss->found, formatted("{} does not stand for `{}` here", found,
                                            path_text(*miss->meaning, document_.language())));
    return miss_at(miss->found == detail::no_term ? term : miss->found,
                   formatted("expected {}, found {}", expected, found));
  });
}

void SourceWatch::add_to(WatchReport& report, const trace::Profile& profile) {
  const std::vector<trace::Site>& sites = context_.program().watched;
  for (std::size_t id = 0; id < sites.size(); ++id) {
    if (!is_users_rule(sites[id]) || profile.statistics()[id].tries == 0) continue;
    WatchReport part;
    WatchReport::Rule& rule = part.rule_at(sites[id]);
    rule.statistics = profile.statistics()[id];
    rule.statistics.hits += sites_[id].found.statistics.hits;
    rule.misses = std::move(sites_[id].found.misses);
    report.add(part);
  }
}

}  // namespace pleach::internal::codemod
