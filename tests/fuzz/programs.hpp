// Loads a program from its text alone, so that no input can name a file.
#pragma once

#include "stratego/compile.hpp"
#include "stratego/syntax/parser.hpp"
#include "targets.hpp"
#include "trs/spec.hpp"

namespace pleach::internal::fuzz {

inline trs::Spec rules_in(const Source& source, Diagnostics& diagnostics) {
  return trs::load_spec(source->path, diagnostics, [&](const std::string& path) {
    if (path != source->path) throw Error(error(Code::io, {}, "there is no `{}`", path));
    return source;
  });
}

inline stratego::Compiled strategies_in(const Source& source, const stratego::CompileSettings& settings,
                                        Diagnostics& diagnostics) {
  // Most inputs end here, and so save the reading of the library.
  static_cast<void>(stratego::syntax::parse_module(source, diagnostics));
  diagnostics.stop_on_errors();
  return stratego::compile({source->path, {}, {source}}, settings, diagnostics);
}

}  // namespace pleach::internal::fuzz
