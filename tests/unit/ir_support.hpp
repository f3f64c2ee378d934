// Small programs compiled to the IR, for the tests of the passes, the text form and the verifier.
#pragma once

#include "../support.hpp"
#include "ir/compile.hpp"
#include "stratego/compile.hpp"

namespace pleach::internal::test {

/// Compiles one program with the given passes.
using Compiler = std::function<ir::Module(ir::Passes)>;

inline Compiler tram(const std::string& rules) {
  return [=](ir::Passes passes) { return ir::compile(load("rules.trm", rules).system, passes); };
}

/// `sections` is what stands between the first line and `END-SPEC`.
inline Compiler rec(const std::string& sections) {
  return [=](ir::Passes passes) {
    return ir::compile(load("rules.rec", "REC-SPEC Rules\n" + sections + "\nEND-SPEC").system, passes);
  };
}

/// `sections` is what follows the name of the module.
inline Compiler strategies(const std::string& sections) {
  return [=](ir::Passes passes) {
    Diagnostics diagnostics = throwing_on_errors();
    const Source source = make_source("main.str", "module main\n" + sections);
    return stratego::compile({"main.str", {}, {source}}, {.passes = passes}, diagnostics).module;
  };
}

template <typename... Disabled>
ir::Passes without(Disabled... disabled) {
  ir::Passes passes;
  (passes.disable(disabled), ...);
  return passes;
}

}  // namespace pleach::internal::test
