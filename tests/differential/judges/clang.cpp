// The judge of C and C++: clang's tree of each file whose path is on a line of standard input, as a line of JSON.
//
// The arguments are compiler flags, such as `-xc -std=gnu17 -Iinclude`. More flags for one file may follow its path,
// each after a tab.
//
// The tree holds only what the file itself spells: no implicit conversion, no instantiation, nothing from a header. A
// label is the node's kind and its own tokens, with `_` for each child, as in `Binary _ + _`, except in a block. An
// overloaded operator has the label of the built-in one. The use of a macro is one node of the kind `Macro`. Its
// children are the nodes that its arguments spell, and their labels start with `MacroArgument `.
#include <clang/AST/ASTConsumer.h>
#include <clang/AST/RecursiveASTVisitor.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/Utils.h>
#include <clang/Lex/Lexer.h>
#include <llvm/Support/CrashRecoveryContext.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Path.h>

#include <algorithm>
#include <iostream>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

namespace {
using namespace clang;

struct Range {
  unsigned begin = 0;
  unsigned end = 0;
};

struct Node {
  std::string label;  // Holds only the kind, until complete_labels adds the tokens.
  const char* role = "";
  Range range;
  Range outer;  // The range, including any grouping parentheses.
  std::vector<Node> children;
};

struct Word {
  unsigned offset;
  std::string text;
  bool taken = false;
};

struct Verdict {
  std::vector<std::pair<unsigned, std::string>> errors;
  Node tree{"File"};
};

std::string operator_kind(const CXXOperatorCallExpr& call) {
  switch (call.getOperator()) {
    case OO_Call: return "Call";
    case OO_Subscript: return "Subscript";
    default:
      return call.isInfixBinaryOp() && call.getOperator() != OO_PlusPlus && call.getOperator() != OO_MinusMinus
                 ? "Binary"
                 : "Unary";
  }
}

// Returns the kind of a node. Nodes that clang distinguishes only by the types involved get the same kind.
std::string kind_of(const Stmt& s) {
  if (const auto* call = dyn_cast<CXXOperatorCallExpr>(&s)) return operator_kind(*call);
  if (isa<UserDefinedLiteral>(s)) return "UserDefinedLiteral";
  if (isa<CallExpr>(s)) return "Call";
  if (isa<BinaryOperator, CXXRewrittenBinaryOperator>(s)) return "Binary";
  if (isa<UnaryOperator>(s)) return "Unary";
  if (isa<ArraySubscriptExpr>(s)) return "Subscript";
  if (const auto* e = dyn_cast<MemberExpr>(&s)) return e->isImplicitAccess() ? "Name" : "Member";
  if (const auto* e = dyn_cast<CXXDependentScopeMemberExpr>(&s)) return e->isImplicitAccess() ? "Name" : "Member";
  if (const auto* e = dyn_cast<UnresolvedMemberExpr>(&s)) return e->isImplicitAccess() ? "Name" : "Member";
  if (isa<DeclRefExpr, UnresolvedLookupExpr, DependentScopeDeclRefExpr>(s)) return "Name";
  if (isa<CXXFunctionalCastExpr, CXXTemporaryObjectExpr, CXXUnresolvedConstructExpr, CXXScalarValueInitExpr>(s))
    return "Construct";
  return s.getStmtClassName();
}

bool is_implicit(const Stmt& s) {
  if (isa<ImplicitCastExpr, FullExpr, MaterializeTemporaryExpr, CXXBindTemporaryExpr, CXXStdInitializerListExpr,
          OpaqueValueExpr, ParenListExpr>(s))
    return true;
  if (isa<CXXConstructExpr>(s)) return !isa<CXXTemporaryObjectExpr>(s);
  if (const auto* e = dyn_cast<CXXThisExpr>(&s)) return e->isImplicit();
  if (const auto* e = dyn_cast<CXXOperatorCallExpr>(&s)) return e->getOperator() == OO_Arrow;
  // A call of a conversion function, or of an accessor of an anonymous member, covers the same text as its operand.
  if (const auto* e = dyn_cast<CXXMemberCallExpr>(&s)) return e->getCallee()->getEndLoc() == e->getEndLoc();
  if (const auto* e = dyn_cast<MemberExpr>(&s))
    return e->getMemberLoc().isInvalid() || e->getMemberDecl()->getDeclName().isEmpty();
  return false;
}

class Builder : public RecursiveASTVisitor<Builder> {
  using Base = RecursiveASTVisitor<Builder>;

 public:
  Builder(ASTContext& context, Node& root)
      : sources_(context.getSourceManager()), language_(context.getLangOpts()), parent_(&root) {}

  bool TraverseDecl(Decl* d) {
    if (d == nullptr || d->isImplicit()) return true;
    if (isa<TranslationUnitDecl>(d)) return Base::TraverseDecl(d);
    if (!sources_.isWrittenInMainFile(sources_.getExpansionLoc(d->getLocation()))) return true;
    return add(std::string(d->getDeclKindName()) + "Decl", "", d->getSourceRange(), d->getBeginLoc(), [&] {
      Base::TraverseDecl(d);
      if (auto* function = dyn_cast<FunctionDecl>(d)) TraverseStmt(ExplicitSpecifier::getFromDecl(function).getExpr());
      if (auto* field = dyn_cast<FieldDecl>(d); field != nullptr && field->isBitField())
        TraverseStmt(field->getInClassInitializer());
    });
  }

  bool TraverseTypeLoc(TypeLoc t) {
    if (t.isNull()) return true;
    // A type is one node. Most parts of a declarator's type are not a stretch of text, so its tokens stand for them.
    if (in_type_ || t.getAs<FunctionTypeLoc>()) return Base::TraverseTypeLoc(t);
    return add("Type", "type", t.getSourceRange(), t.getBeginLoc(), [&] {
      in_type_ = true;
      Base::TraverseTypeLoc(t);
    });
  }

  bool TraverseStmt(Stmt* s) {
    if (s == nullptr || isa<CXXDefaultArgExpr, CXXDefaultInitExpr>(s)) return true;
    if (is_implicit(*s)) return traverse_children(s);
    if (const auto* parens = dyn_cast<ParenExpr>(s); parens != nullptr && !is_macro_body(parens->getLParen())) {
      const std::size_t before = parent_->children.size();
      TraverseStmt(const_cast<Expr*>(parens->getSubExpr()));
      if (parent_->children.size() == before + 1) parent_->children.back().outer = range_of(parens->getSourceRange());
      return true;
    }
    const std::string kind = kind_of(*s);
    const char* role = kind == "Call"                             ? "call"
                       : isa<InitListExpr, DesignatedInitExpr>(s) ? ""
                       : isa<Expr>(s)                             ? "expression"
                                                                  : "statement";
    const auto* e = dyn_cast<Expr>(s);
    const auto* choice = dyn_cast<AbstractConditionalOperator>(s);
    const SourceLocation anchor = e == nullptr                            ? s->getBeginLoc()
                                  : choice != nullptr                     ? choice->getQuestionLoc()
                                  : kind == "Call" || kind == "Subscript" ? s->getEndLoc()
                                                                          : e->getExprLoc();
    return add(kind, role, s->getSourceRange(), anchor, [&] { traverse_children(s); });
  }

 private:
  bool traverse_children(Stmt* s) {
    if (auto* call = dyn_cast<CXXOperatorCallExpr>(s)) {
      const bool postfix = call->getOperator() == OO_PlusPlus || call->getOperator() == OO_MinusMinus;
      for (unsigned i = 0; i < (postfix ? 1 : call->getNumArgs()); ++i) TraverseStmt(call->getArg(i));
      return true;
    }
    // The operand of `co_yield x` is the implicit call `promise.yield_value(x)`.
    if (auto* yield = dyn_cast<CoyieldExpr>(s)) {
      if (auto* call = dyn_cast<CallExpr>(yield->getOperand())) return TraverseStmt(call->getArg(0));
    }
    return isa<UserDefinedLiteral>(s) || Base::TraverseStmt(s);
  }

  bool is_macro_body(SourceLocation at) const {
    return at.isMacroID() && sources_.getFileLoc(at) != sources_.getSpellingLoc(at);
  }

  Range range_of(SourceRange tokens) const {
    CharSourceRange chars = Lexer::makeFileCharRange(CharSourceRange::getTokenRange(tokens), sources_, language_);
    if (chars.isInvalid()) chars = Lexer::getAsCharRange(sources_.getExpansionRange(tokens), sources_, language_);
    if (chars.isInvalid() || !sources_.isWrittenInMainFile(chars.getBegin()) ||
        !sources_.isWrittenInMainFile(chars.getEnd()))
      return {};
    return {sources_.getFileOffset(chars.getBegin()), sources_.getFileOffset(chars.getEnd())};
  }

  // Adds a node, whose children `descend` adds. The token at `anchor` tells whether the file or a macro spells the
  // node.
  template <class F>
  bool add(std::string kind, const char* role, SourceRange tokens, SourceLocation anchor, F descend) {
    Node node{std::move(kind), role, tokens.isValid() ? range_of(tokens) : Range{}};
    if (is_macro_body(anchor)) {
      node.label = "Macro";
    } else if (anchor.isMacroID()) {
      node.label = "MacroArgument " + node.label;
    }
    node.outer = node.range;
    const bool in_same_macro =
        node.label == "Macro" && parent_->label == "Macro" && node.range.begin <= parent_->range.begin;
    const bool spelled = node.range.begin < node.range.end && !in_same_macro;
    Node* const parent = parent_;
    const bool in_type = in_type_;
    if (spelled) parent_ = &node;
    in_type_ = false;
    descend();
    parent_ = parent;
    in_type_ = in_type;
    if (spelled) parent->children.push_back(std::move(node));
    return true;
  }

  const SourceManager& sources_;
  const LangOptions& language_;
  Node* parent_;
  bool in_type_ = false;
};

// Puts children in source order, and lists every node.
void arrange(Node& node, std::vector<Node*>& all) {
  std::vector<Node>& children = node.children;
  std::stable_sort(children.begin(), children.end(),
                   [](const Node& a, const Node& b) { return a.outer.begin < b.outer.begin; });
  // A macro may use an argument twice, and clang's tree shares the condition of `a ?: b`.
  const auto same = [](const Node& a, const Node& b) {
    return a.range.begin == b.range.begin && a.range.end == b.range.end;
  };
  children.erase(std::unique(children.begin(), children.end(), same), children.end());
  for (Node& child : children) arrange(child, all);
  all.push_back(&node);
}

// Adds to each label the node's own tokens. Nodes may overlap, as the declarations in `int a = 1, b` do, so a token
// belongs to the smallest node around it.
void complete_labels(Node& root, std::vector<Word>& words) {
  std::vector<Node*> all;
  arrange(root, all);
  const auto size = [](const Node* node) { return node->outer.end - node->outer.begin; };
  std::stable_sort(all.begin(), all.end(), [&](const Node* a, const Node* b) { return size(a) < size(b); });
  for (Node* node : all) {
    const bool is_block = StringRef(node->label).endswith("CompoundStmt");
    const bool is_loop = StringRef(node->label).endswith("ForStmt");
    auto child = node->children.begin();
    const auto add_children_before = [&](unsigned offset) {
      for (; child != node->children.end() && child->outer.begin < offset; ++child) node->label += is_block ? "" : " _";
    };
    auto word =
        std::partition_point(words.begin(), words.end(), [&](const Word& w) { return w.offset < node->outer.begin; });
    for (; word != words.end() && word->offset < node->outer.end; ++word) {
      if (std::exchange(word->taken, true) || word->offset < node->range.begin || word->offset >= node->range.end)
        continue;
      if ((word->text == ";" && !is_loop) || (word->text == "," && word + 1 != words.end() && word[1].text == "}"))
        continue;
      add_children_before(word->offset);
      const bool joins = word->text == ">" && node->label.back() == '>';
      (node->label += joins ? "" : " ") += word->text;
    }
    add_children_before(node->outer.end);
  }
}

class Consumer : public ASTConsumer {
 public:
  explicit Consumer(Verdict& verdict) : verdict_(verdict) {}

  void HandleTranslationUnit(ASTContext& context) override {
    const SourceManager& sources = context.getSourceManager();
    const llvm::MemoryBufferRef buffer = sources.getBufferOrFake(sources.getMainFileID());
    verdict_.tree.range.end = verdict_.tree.outer.end = buffer.getBufferSize();
    Builder(context, verdict_.tree).TraverseDecl(context.getTranslationUnitDecl());
    Lexer lexer(sources.getMainFileID(), buffer, sources, context.getLangOpts());
    std::vector<Word> words;
    Token token;
    for (lexer.LexFromRawLexer(token); token.isNot(tok::eof); lexer.LexFromRawLexer(token)) {
      const unsigned begin = sources.getFileOffset(token.getLocation());
      // `>>` may close two lists of template arguments, which belong to different nodes.
      const unsigned step = token.is(tok::greatergreater) ? 1 : token.getLength();
      for (unsigned at = begin; at < begin + token.getLength(); at += step)
        words.push_back({at, buffer.getBuffer().substr(at, step).str()});
    }
    complete_labels(verdict_.tree, words);
  }

 private:
  Verdict& verdict_;
};

class Action : public ASTFrontendAction {
 public:
  explicit Action(Verdict& verdict) : verdict_(verdict) {}

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance&, StringRef) override {
    return std::make_unique<Consumer>(verdict_);
  }

 private:
  Verdict& verdict_;
};

class Errors : public DiagnosticConsumer {
 public:
  explicit Errors(Verdict& verdict) : verdict_(verdict) {}

  void HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic& diagnostic) override {
    if (level < DiagnosticsEngine::Error) return;
    llvm::SmallString<128> message;
    diagnostic.FormatDiagnostic(message);
    unsigned offset = 0;
    if (diagnostic.getLocation().isValid()) {
      const SourceManager& sources = diagnostic.getSourceManager();
      const SourceLocation at = sources.getFileLoc(diagnostic.getLocation());
      if (sources.isWrittenInMainFile(at)) offset = sources.getFileOffset(at);
    }
    verdict_.errors.emplace_back(offset, message.str().str());
  }

 private:
  Verdict& verdict_;
};

void quote(const std::string& text, std::string& out) {
  static constexpr char digits[] = "0123456789abcdef";
  out += '"';
  for (const char c : llvm::json::isUTF8(text) ? text : llvm::json::fixUTF8(text)) {
    if (c == '"' || c == '\\' || static_cast<unsigned char>(c) < ' ') {
      out += {'\\', 'u', '0', '0', digits[c >> 4], digits[c & 15]};
    } else {
      out += c;
    }
  }
  out += '"';
}

void print(const Node& node, std::string& out) {
  out += '[';
  quote(node.label, out);
  out += ',' + std::to_string(node.range.begin) + ',' + std::to_string(node.range.end) + ",\"" + node.role + "\",[";
  for (const Node& child : node.children) {
    if (out.back() == ']') out += ',';
    print(child, out);
  }
  out += "]]";
}

std::string json(const Verdict& verdict) {
  std::string out = "{\"errors\":[";
  for (const auto& [offset, message] : verdict.errors) {
    out += (out.back() == '[' ? "[" : ",[") + std::to_string(offset) + ',';
    quote(message, out);
    out += ']';
  }
  out += "],\"tree\":";
  print(verdict.tree, out);
  return out + '}';
}

std::unique_ptr<CompilerInvocation> run_driver(const std::vector<std::string>& flags, const std::string& path) {
  std::vector<const char*> command{
      CLANG, "-fsyntax-only", "-w", "-ferror-limit=0", "-fno-spell-checking", "-fno-caret-diagnostics"};
  for (const std::string& flag : flags) command.push_back(flag.c_str());
  command.push_back(path.c_str());
  return createInvocationFromCommandLine(command);
}

Verdict judge(const CompilerInvocation& invocation, const std::string& path) {
  Verdict verdict;
  Errors errors(verdict);
  CompilerInstance compiler;
  compiler.setInvocation(std::make_shared<CompilerInvocation>(invocation));
  FrontendOptions& options = compiler.getFrontendOpts();
  options.Inputs = {FrontendInputFile(path, options.Inputs.front().getKind())};
  options.DisableFree = false;
  compiler.createDiagnostics(&errors, false);
  Action action(verdict);
  if (!compiler.ExecuteAction(action) && verdict.errors.empty()) verdict.errors.emplace_back(0, "clang did not run");
  return verdict;
}
}  // namespace

int main(int argc, char** argv) {
  // clang crashes on some invalid code, which must not end the run.
  llvm::CrashRecoveryContext::Enable();
  // Running the driver takes longer than parsing a small file, so its result is kept while the flags stay the same.
  std::string last_flags;
  std::unique_ptr<CompilerInvocation> invocation;
  for (std::string line; std::getline(std::cin, line);) {
    const std::string path = line.substr(0, line.find('\t'));
    const std::string flags = llvm::sys::path::extension(path).str() + line.substr(path.size());
    if (invocation == nullptr || flags != last_flags) {
      std::vector<std::string> words(argv + 1, argv + argc);
      std::istringstream fields(line.substr(path.size()));
      for (std::string flag; std::getline(fields, flag, '\t');) words.push_back(flag);
      invocation = run_driver(words, path);
      if (invocation == nullptr) return 2;
      last_flags = flags;
    }
    std::string verdict = R"({"errors":[[0,"clang crashed"]],"tree":null})";
    llvm::CrashRecoveryContext().RunSafely([&] { verdict = json(judge(*invocation, path)); });
    std::cout << verdict << std::endl;
  }
}
