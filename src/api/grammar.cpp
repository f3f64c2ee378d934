#include "api/grammar.hpp"

#include "api/term_store.hpp"
#include "platform/file.hpp"

namespace pleach::api {
namespace {

sdf::Language::Ptr load_language(const std::function<Source()>& read, const std::vector<std::string>& include_folders) {
  sdf::Language::Ptr language;
  detail::gather_diagnostics([&](Diagnostics& diagnostics) {
    language = std::make_shared<const sdf::Language>(read(), include_folders, diagnostics);
  });
  return language;
}

}  // namespace

Grammar Grammar::from_file(const std::string& path, const std::vector<std::string>& include_folders) {
  return Grammar(load_language([&] { return read_source(path); }, include_folders));
}

Grammar Grammar::from_text(const std::string& path, std::string text, const std::vector<std::string>& include_folders) {
  return Grammar(load_language([&] { return make_source(path, std::move(text)); }, include_folders));
}

Term Grammar::parse(const Context& context, std::string text, const TextOptions& options) const {
  detail::TermStore& store = *context.store_;
  return detail::translating_errors([&] {
    Budget budget(default_memory_cap());
    const sdf::Ambiguities ambiguities = options.allows_ambiguity ? sdf::Ambiguities::keep : sdf::Ambiguities::refuse;
    return store.adopt(language_
                           ->parse(make_source(options.path, std::move(text)), {options.sort, true, ambiguities},
                                   store.heap(), store.symbols(), {budget})
                           .release());
  });
}

std::string Grammar::print(const Term& term, std::string_view sort) const {
  detail::TermStore& store = *term.context().store_;
  return detail::translating_errors([&] {
    Budget budget(default_memory_cap());
    return language_->print({store.word_of(term), store.heap(), store.symbols()}, sort, {budget}, false);
  });
}

std::string Grammar::format(std::string text, const TextOptions& options) const {
  return detail::translating_errors([&] {
    Budget budget(default_memory_cap());
    return language_->format(make_source(options.path, std::move(text)), options.sort, {budget});
  });
}

}  // namespace pleach::api
