#include "stratego/resolve/overlay_defaults.hpp"

#include <algorithm>
#include <charconv>
#include <set>

namespace pleach::internal::stratego::resolve {
namespace {

void split_defaults_in(syntax::Node& term, const syntax::Overlay& overlay, const std::set<std::string_view>& declared) {
  using syntax::Kind;
  // In an overlay, `_A{x}` is a wildcard that builds all of `A{x}`. So look for the name `_A` under any `{..}` and
  // `#(..)`.
  syntax::Node* first = &term;
  while (first->kind == Kind::annotated || first->kind == Kind::exploded) first = first->children.data();
  if ((first->kind == Kind::name || first->kind == Kind::application) && first->text.starts_with('_') &&
      !declared.contains(first->text) &&
      std::ranges::count(overlay.parameters, first->text, &syntax::Node::text) == 0) {
    first->text.erase(0, 1);
    const char* end = first->text.data() + first->text.size();
    if (std::int64_t number = 0; first->kind == Kind::name) {
      const auto [stop, failure] = std::from_chars(first->text.data(), end, number);
      if (stop == end && failure == std::errc()) *first = {Kind::integer, first->span, {}, number};
    }
    syntax::Node wildcard{Kind::wildcard, term.span};
    wildcard.children.push_back(std::move(term));
    term = std::move(wildcard);
  }
  for (syntax::Node& part : term.children) split_defaults_in(part, overlay, declared);
}

}  // namespace

void split_overlay_defaults(std::span<syntax::Module> modules) {
  std::set<std::string_view> declared;
  for (const syntax::Module& module : modules) {
    for (const syntax::Constructor& each : module.constructors) declared.insert(each.name);
    for (const syntax::Overlay& each : module.overlays) declared.insert(each.name);
  }
  for (syntax::Module& module : modules) {
    for (syntax::Overlay& each : module.overlays) split_defaults_in(each.term, each, declared);
  }
}

}  // namespace pleach::internal::stratego::resolve
