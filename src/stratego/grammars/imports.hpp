// The modules that Spoofax generates from an SDF3 grammar, made here from the `.sdf3` files themselves:
//
//   signatures/M-sig     the constructors of the module M and of its imports
//   pp/M-pp              prettyprint-L, prettyprint-L-Sort and prettyprint-L-start-symbols
//   pp/L-parenthesize    parenthesize-L
//
// L is the language's name, which only Spoofax's project files state. So it may be the name of an imported module or of
// a
// `-parenthesize` import, and the strategies are defined for the names that the program mentions.
#pragma once

#include <set>

#include "sdf/language.hpp"
#include "stratego/modules.hpp"

namespace pleach::internal::stratego::grammars {

class Imports {
 public:
  /// If the program has a grammar of its own, loads that and declares its constructors. Throws Rejected if it is wrong.
  Imports(ProgramFiles& files, Modules& modules, Diagnostics& diagnostics);

  /// Whether `import` names something that Spoofax generates.
  [[nodiscard]] static bool is_generated(const syntax::Import& import);

  /// Returns false if there is no SDF3 module for it.
  [[nodiscard]] bool add(const syntax::Import& import);

  /// The error for an import that add() has not found.
  [[nodiscard]] Diagnostic missing(const syntax::Import& import) const;

 private:
  [[nodiscard]] Source find(const std::string& module);
  void add_signatures(const sdf::Modules& grammar);

  ProgramFiles& files_;
  Modules& modules_;
  Diagnostics& diagnostics_;
  std::set<std::string_view> declared_;  // The texts of the SDF3 modules whose constructors have been added.
};

/// Defines the `prettyprint-` and `parenthesize-` strategies that the program mentions, and loads the grammars for
/// them.
void define_printers(Modules& modules, ProgramFiles& files, Diagnostics& diagnostics);

/// The folders in which SDF3 modules are looked for: those of the program's imports, that of its own grammar, and, as
/// in a Spoofax project, any `syntax` folder within or beside one of those.
[[nodiscard]] std::vector<std::string> grammar_folders(const ProgramFiles& files);

}  // namespace pleach::internal::stratego::grammars
