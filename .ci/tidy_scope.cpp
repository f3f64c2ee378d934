// A plugin that keeps clang-tidy's matchers out of the system's headers.
//
// clang-tidy 14 tries every check on every node of the standard library and its instantiations, and then discards what
// it found there. That is much of its time. A check that starts from our code can still follow a call or a type into
// those headers.
#include <clang-tidy/ClangTidyCheck.h>
#include <clang-tidy/ClangTidyModule.h>
#include <clang-tidy/ClangTidyModuleRegistry.h>

#include <map>
#include <set>
#include <vector>

namespace {

using clang::ast_matchers::MatchFinder;

using Classes = std::multimap<const clang::IdentifierInfo*, clang::Decl*>;

void find_classes(const clang::DeclContext& parent, Classes& classes) {
  for (clang::Decl* each : parent.decls()) {
    if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(each)) {
      find_classes(*llvm::cast<clang::DeclContext>(each), classes);
    } else if (each->getKind() == clang::Decl::CXXRecord) {
      classes.emplace(llvm::cast<clang::NamedDecl>(each)->getIdentifier(), each);
    }
  }
}

void add_own_declarations(const clang::TranslationUnitDecl& unit, const clang::SourceManager& sources,
                          std::vector<clang::Decl*>& scope) {
  const auto is_own = [&](const clang::Decl* each) {
    return each->getLocation().isInvalid() || !sources.isInSystemHeader(each->getLocation());
  };
  llvm::copy_if(unit.decls(), std::back_inserter(scope), is_own);

  // bugprone-forward-declaration-namespace compares our classes with the system's classes of the same names.
  Classes classes;
  find_classes(unit, classes);
  std::set<const clang::IdentifierInfo*> own_names;
  for (const auto& [name, each] : classes) {
    if (is_own(each)) own_names.insert(name);
  }
  for (const auto& [name, each] : classes) {
    if (!is_own(each) && own_names.count(name) != 0) scope.push_back(each);
  }
}

class OwnCode : public clang::tidy::ClangTidyCheck {
 public:
  using ClangTidyCheck::ClangTidyCheck;

  void registerMatchers(MatchFinder* finder) override {
    finder->addMatcher(clang::ast_matchers::decl().bind("declaration"), this);
  }

  // The walk matches the translation unit, copies the scope, and then visits what is in that copy.
  void check(const MatchFinder::MatchResult& result) override {
    clang::ASTContext& context = *result.Context;
    clang::TranslationUnitDecl* unit = context.getTranslationUnitDecl();
    if (result.Nodes.getNodeAs<clang::Decl>("declaration") == unit) {
      // The first node is matched while the scope is still narrow, so it is one that no check looks at.
      std::vector<clang::Decl*> scope{clang::EmptyDecl::Create(context, unit, {})};
      add_own_declarations(*unit, *result.SourceManager, scope);
      context.setTraversalScope(scope);
      is_narrowed_ = true;
    } else if (is_narrowed_) {
      // The scope also limits the searches that checks make themselves, and those must see everything.
      context.setTraversalScope({unit});
      is_narrowed_ = false;
    }
  }

 private:
  bool is_narrowed_ = false;
};

class Module : public clang::tidy::ClangTidyModule {
 public:
  void addCheckFactories(clang::tidy::ClangTidyCheckFactories& factories) override {
    factories.registerCheck<OwnCode>("pleach-own-code");
  }
};

const clang::tidy::ClangTidyModuleRegistry::Add<Module> registration("pleach", "Skips the system's headers.");

}  // namespace
