// From text to text, for the C++ tests.
#pragma once

#include <algorithm>
#include <stdexcept>

#include "exec/session.hpp"
#include "formats/trs_printer.hpp"
#include "platform/environment.hpp"
#include "support/render.hpp"
#include "trs/spec.hpp"

namespace pleach::internal::test {

#ifdef __SANITIZE_ADDRESS__
constexpr bool is_sanitized = true;
#else
constexpr bool is_sanitized = false;
#endif

/// PLEACH_TEST_ROUNDS=N repeats the property tests on N times as many seeds. The sanitizers get an eighth.
inline unsigned rounds(unsigned usual) {
  if (is_sanitized) usual = (usual + 7) / 8;
  return usual * static_cast<unsigned>(std::stoul(std::string(environment("PLEACH_TEST_ROUNDS", "1"))));
}

inline Diagnostics throwing_on_errors() {
  return Diagnostics([](const Diagnostic& diagnostic) {
    if (diagnostic.severity == Severity::error) throw std::runtime_error(render(diagnostic));
  });
}

inline trs::Spec load(const std::string& name, const std::string& text) {
  Diagnostics diagnostics = throwing_on_errors();
  return trs::load_spec(name, diagnostics, [&](const std::string& path) { return make_source(path, text); });
}

inline exec::Session session_for(const trs::Spec& spec, const exec::CompileOptions& options,
                                 const exec::Limits& limits = {}) {
  return exec::Session(exec::CompiledProgram::from_rules(spec.system, options), limits);
}

inline exec::Session session_for(ir::Module module, const exec::CompileOptions& options) {
  return exec::Session(exec::CompiledProgram::from_strategies(std::move(module), options));
}

inline TermList read_terms(const trs::Spec& spec, const std::vector<std::string>& terms) {
  Diagnostics diagnostics = throwing_on_errors();
  TermList list{spec.language == trs::Language::tram ? SymbolTable() : spec.system.symbols, {}};
  for (const std::string& term : terms) trs::read_terms(spec, make_source("term", term), list, diagnostics);
  return list;
}

inline Term reduce(exec::Session& session, const trs::Spec& spec, const std::string& term) {
  return session.reduce(session.import_terms(read_terms(spec, {term}))[0]);
}

inline std::string printed(const Term& term, exec::Session& session) {
  return text_written_by([&](Output& output) { TrsPrinter(session.context().symbols(), output).print(term.word()); });
}

inline std::string normal_form(exec::Session& session, const trs::Spec& spec, const std::string& term) {
  return printed(reduce(session, spec, term), session);
}

}  // namespace pleach::internal::test
