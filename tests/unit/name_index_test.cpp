// The name indexes of the front ends. A test renames one name, and compares the whole text.
#include <gtest/gtest.h>

#include <algorithm>

#include "ag/names.hpp"
#include "sdf/names.hpp"
#include "stratego/compile.hpp"
#include "support/doc_comment.hpp"
#include "trs/names.hpp"

namespace pleach::internal {
namespace {

/// A file that exists only in an editor, with its index.
class Buffer {
 public:
  Buffer(const std::string& name, std::string text, std::vector<Source> others = {})
      : source_(file(name, std::move(text))), others_(std::move(others)) {
    index_ = name.ends_with(".str")
                 ? stratego::index_names({.path = source_->path, .main = source_, .unsaved = others_})
             : name.ends_with(".ag")   ? ag::index_names(source_, {}, others_)
             : name.ends_with(".sdf3") ? sdf::index_names(source_, {}, others_)
                                       : trs::index_names(source_, others_);
  }

  static Source file(const std::string& name, std::string text) {
    return make_source("/unsaved/" + name, std::move(text));
  }

  /// The name at the first occurrence of `start` in the text.
  [[nodiscard]] const NameIndex::Name& name(std::string_view start) const { return index_.names[id_at(start)]; }

  /// The text with that name replaced by `#`, or else the reason why it cannot be renamed.
  [[nodiscard]] std::string renamed(std::string_view start) const {
    if (!name(start).why_fixed.empty()) return name(start).why_fixed;
    std::string text = source_->text;
    for (const NameIndex::Occurrence& each : index_.occurrences) {
      if (each.name != id_at(start) || each.span.file != source_) continue;
      text.replace(each.span.offset, each.span.length, '#' + std::string(each.span.length - 1, '\0'));
    }
    std::erase(text, '\0');
    return text;
  }

  /// The file and the text of that name's first definition.
  [[nodiscard]] std::string definition(std::string_view start) const {
    for (const NameIndex::Occurrence& each : index_.occurrences) {
      if (each.name == id_at(start) && each.definition.file)
        return formatted("{}: {}", each.definition.file->path, each.definition.text());
    }
    return {};
  }

  [[nodiscard]] std::vector<Diagnostic> mistakes() const {
    std::vector<Diagnostic> found;
    Diagnostics diagnostics([&](const Diagnostic& each) { found.push_back(each); });
    try {
      if (source_->path.ends_with(".ag")) {
        ag::check_text(source_, {}, others_, diagnostics);
      } else if (source_->path.ends_with(".sdf3")) {
        sdf::check_text(source_, {}, others_, diagnostics);
      } else {
        trs::check(source_, others_, diagnostics);
      }
    } catch (const Rejected&) {
      EXPECT_GT(diagnostics.errors(), 0U);
    } catch (const Error& failure) {
      found.push_back(failure.diagnostic());
    }
    return found;
  }

  /// The text after the replacement that its first mistake offers.
  [[nodiscard]] std::string mended() const {
    const Replacement fix = mistakes().at(0).replacement;
    return std::string(source_->text).replace(fix.span.offset, fix.span.length, fix.text);
  }

  /// Cuts the text at each place, and checks that what is indexed has the right spans.
  void expect_prefixes_are_indexed() const {
    for (std::size_t size = 0; size < source_->text.size(); ++size) {
      const Buffer part(source_->path.substr(source_->path.rfind('/') + 1), source_->text.substr(0, size), others_);
      static_cast<void>(part.mistakes());
      for (const NameIndex::Occurrence& each : part.index_.occurrences) {
        const NameIndex::Name& found = part.index_.names[each.name];
        EXPECT_TRUE(found.kind == NameIndex::Kind::module || found.text == each.span.text()) << part.source_->text;
      }
    }
  }

 private:
  [[nodiscard]] NameId id_at(std::string_view start) const {
    for (const NameIndex::Occurrence& each : index_.occurrences) {
      if (each.span.file == source_ && each.span.offset == source_->text.find(start)) return each.name;
    }
    throw std::runtime_error(formatted("no name starts at `{}`", start));
  }

  Source source_;
  std::vector<Source> others_;
  NameIndex index_;
};

TEST(DocComment, IsDirectlyAboveTheDefinition) {
  const auto of = [](const std::string& text) {
    return doc_comment({make_source("", text), static_cast<std::uint32_t>(text.find('X')), 1}, {{"//"}, "/*", "*/"});
  };
  EXPECT_EQ(of("// no\r\n\r\n  // one\r\n  /// two\r\n  X"), "one\ntwo");
  EXPECT_EQ(of("/** one\n * two\n */\nX"), "one\ntwo");
  EXPECT_EQ(of("a /* no */\nX"), "");
  EXPECT_EQ(of("// no\na X"), "");
}

TEST(NameIndex, Tram) {
  const Buffer rules("a.trm", "! Doc.\nf(X) = f(X, X) if g(X) = a;\nf(X, *) = f(str(X, eos));");
  EXPECT_EQ(rules.renamed("f(X)"), "! Doc.\n#(X) = f(X, X) if g(X) = a;\nf(X, *) = #(str(X, eos));");
  EXPECT_EQ(rules.renamed("X"), "! Doc.\nf(#) = f(#, #) if g(#) = a;\nf(X, *) = f(str(X, eos));");
  EXPECT_EQ(rules.renamed("str"), "pleach spells text with it");
  EXPECT_EQ(rules.name("f(X)").documentation, "Doc.");
  rules.expect_prefixes_are_indexed();
  const Buffer broken("a.trm", "f(a) = b;\ng(Y) = f(");
  EXPECT_EQ(broken.renamed("f"), "it may occur in text that has a syntax error");
  EXPECT_EQ(broken.renamed("b"), "f(a) = #;\ng(Y) = f(");
  EXPECT_EQ(broken.name("Y").scope.text(), "g(Y) = f(");
}

TEST(NameIndex, Rec) {
  const Source base = Buffer::file("base.rec", "REC-SPEC Base\nSORTS N\nCONS\n# Zero.\nz : -> N\nEND-SPEC");
  const Buffer spec("a.rec", "REC-SPEC A : Base\nOPNS f : N -> N\nVARS z Y : N\nRULES f(z) -> z\nEVAL f(z)\nEND-SPEC",
                    {base});
  EXPECT_EQ(spec.renamed("z"),
            "REC-SPEC A : Base\nOPNS f : N -> N\nVARS # Y : N\nRULES f(#) -> #\nEVAL f(z)\nEND-SPEC");
  EXPECT_EQ(spec.renamed("N ->"),
            "REC-SPEC A : Base\nOPNS f : # -> #\nVARS z Y : #\nRULES f(z) -> z\nEVAL f(z)\nEND-SPEC");
  EXPECT_EQ(spec.definition("z)\nEND"), "/unsaved/base.rec: z : -> N");
  EXPECT_EQ(spec.name("z)\nEND").documentation, "Zero.");
  EXPECT_EQ(spec.definition("Base"), "/unsaved/base.rec: REC-SPEC Base");
  EXPECT_TRUE(spec.mistakes().empty());
  spec.expect_prefixes_are_indexed();
}

TEST(NameIndex, Ari) {
  const Buffer rules("a.ari", "(format TRS) (fun |f| 1) (rule (f x) x) (rule (|f| (f x)) x)");
  EXPECT_EQ(rules.renamed("f|"), "(format TRS) (fun |#| 1) (rule (# x) x) (rule (|#| (# x)) x)");
  EXPECT_EQ(rules.renamed("x"), "(format TRS) (fun |f| 1) (rule (f #) #) (rule (|f| (f x)) x)");
  rules.expect_prefixes_are_indexed();
}

TEST(NameIndex, Sdf3) {
  const auto grammar = [](std::string_view sort, std::string_view constructor, std::string_view label) {
    return formatted(
        "module m imports base context-free start-symbols {0} context-free sorts {0}\n"
        "context-free syntax\n {0}.{1} = <Exp <{2}:{0}> <{{{0} \",\"}}*>> {{layout(offside {2})}}\n"
        " {0} = \"-\" ({0}) {{cons(\"{1}\")}}\n Other.Add = l:ID\nsyntax {0}-CF = \"!\"\n"
        "context-free priorities {0}.{1} > {0} = \"-\" {0}\ncontext-free restrictions {0} -/- [a]",
        sort, constructor, label);
  };
  const Buffer module("m.sdf3", grammar("Exp", "Add", "l"),
                      {Buffer::file("base.sdf3", "module base lexical syntax\n// Doc.\nID = [a-z]")});
  EXPECT_EQ(module.renamed("Exp"), grammar("#", "Add", "l"));
  EXPECT_EQ(module.renamed("Add"), grammar("Exp", "#", "l"));
  EXPECT_EQ(module.renamed("l:"), grammar("Exp", "Add", "#"));
  EXPECT_EQ(module.definition("base"), "/unsaved/base.sdf3: module base");
  EXPECT_EQ(module.name("ID").documentation, "Doc.");
  module.expect_prefixes_are_indexed();
  EXPECT_EQ(Buffer("m.sdf3", "module m syntax Plus.Plus = \"a\" priorities Plus.Plus > Plus.Plu").mended(),
            "module m syntax Plus.Plus = \"a\" priorities Plus.Plus > Plus.Plus");
}

TEST(NameIndex, AttributeGrammar) {
  const Source tree =
      Buffer::file("tree.ag", "DATA Root | Root top : Tree\nDATA Tree | Node left : Tree\n | Leaf n : Int");
  const auto grammar = [](std::string_view attribute, std::string_view local, std::string_view child) {
    return formatted(
        "INCLUDE \"tree\"\nATTR Root [ | | {0} : Int ]\n-- Doc.\nATTR Tree [ | | {0} : Int ]\n"
        "SEM Tree | Leaf loc.{0} = {{ @n + @{1} }}\n  loc.{1} = {{ 1 }}\n"
        " | Node lhs.{0} = {{ sum(@{2}.{0}, @loc.x, \"@left\") }}\n  loc.x = {{ 2 }}",
        attribute, local, child);
  };
  const Buffer rules("a.ag", grammar("sum", "x", "left"), {tree});
  EXPECT_EQ(rules.renamed("sum"), grammar("#", "x", "left"));
  EXPECT_EQ(rules.renamed("x }"), grammar("sum", "#", "left"));
  EXPECT_EQ(rules.renamed("left"), grammar("sum", "x", "#"));
  EXPECT_EQ(rules.name("sum").declaration, "SYN sum : Int");
  EXPECT_EQ(rules.name("sum").documentation, "Doc.");
  EXPECT_EQ(rules.definition("Leaf"), "/unsaved/tree.ag: | Leaf n : Int");
  EXPECT_EQ(rules.definition("tree"), "/unsaved/tree.ag: ");
  EXPECT_TRUE(rules.mistakes().empty());
  rules.expect_prefixes_are_indexed();
}

TEST(NameIndex, AttributeGrammarKeepsWhatCodeOrLayoutDependsOn) {
  const std::string start = "DATA Tree | Leaf value : Int\nATTR Tree [ | | sum : Int ]\nSEM Tree | Leaf ";
  EXPECT_EQ(Buffer("a.ag", start + "lhs.sum = {Tree_Leaf{1}.value}").renamed("Leaf"),
            "code in the grammar may use it without `@`");
  EXPECT_EQ(Buffer("a.ag", start + "lhs.sum = {f().value}").renamed("value"),
            "code in the grammar may use it without `@`");
  EXPECT_EQ(Buffer("a.ag", start + "lhs.sum = {1}\nWRAPPER Tree").renamed("sum"),
            "the program that calls the WRAPPER may use it");
  EXPECT_EQ(Buffer("a.ag", start + "\n lhs.sum = 1 +\n           2").renamed("sum"),
            "a name of another length could break the layout of a rule that has no braces");
  EXPECT_EQ(
      Buffer("a.ag", "DATA T | N sums : T ATTR T [ | | sums2 : Int ] SEM T | N lhs.sums2 = {@sums.sums}").mended(),
      "DATA T | N sums : T ATTR T [ | | sums2 : Int ] SEM T | N lhs.sums2 = {@sums.sums2}");
}

TEST(StrategoNames, VariablesHaveTheirScopes) {
  const Buffer buffer("m.str",
                      "module m rules\n"
                      "f(|x): y -> (x, y, <\\ x -> (x, y) \\> y, <{y: ?y}> x)\n"
                      "g: x -> |[ $x + $y ]| where y := x");
  EXPECT_EQ(buffer.renamed("x): y"),
            "module m rules\n"
            "f(|#): y -> (#, y, <\\ x -> (x, y) \\> y, <{y: ?y}> #)\n"
            "g: x -> |[ $x + $y ]| where y := x");
  EXPECT_TRUE(
      buffer.renamed("y -> (").starts_with("module m rules\nf(|x): # -> (x, #, <\\ x -> (x, #) \\> #, <{y: ?y}> x)\n"));
  EXPECT_TRUE(buffer.renamed("x -> |[").ends_with("g: # -> |[ $# + $y ]| where y := #"));
}

TEST(StrategoNames, AStrategyIsItsNameAndArity) {
  const Buffer buffer("m.str",
                      "module m strategies\n"
                      "// test: <f> 1 => 1\n"
                      "f :: ? -> ?\n"
                      "f = id\n"
                      "f(s) = s\n"
                      "plain(s) = s higher(s) = s(id)\n"
                      "main = plain(f); higher(f); let f = fail in f end");
  EXPECT_EQ(buffer.renamed("f = id"),
            "module m strategies\n// test: <#> 1 => 1\n# :: ? -> ?\n# = id\nf(s) = s\n"
            "plain(s) = s higher(s) = s(id)\nmain = plain(#); higher(f); let f = fail in f end");
  EXPECT_TRUE(buffer.renamed("f(s)").ends_with("plain(f); higher(#); let f = fail in f end"));
}

TEST(StrategoNames, ADynamicRuleHasItsScopesAndDerivedNames) {
  const Buffer buffer("m.str", R"(module m strategies main = {| R, S : rules(R : 1 -> 2 S := 1); R; bagof-R; !"S" |})");
  EXPECT_EQ(buffer.renamed("R, S"),
            R"(module m strategies main = {| #, S : rules(# : 1 -> 2 S := 1); #; bagof-#; !"S" |})");
  EXPECT_EQ(buffer.renamed("S :"), "a string names it");
}

TEST(StrategoNames, SignaturesImportsAndTheLibrary) {
  const Buffer buffer(
      "m.str",
      "module m imports strategolib tree rules\n"
      "size :: Exp -> int\nsize: Call(args) -> <length> args\n"
      "wrap: e -> Call([e]) where Call(id)",
      {Buffer::file("tree.str", "module tree signature constructors\n// A call.\nCall : List(Exp) -> Exp")});
  EXPECT_TRUE(buffer.renamed("Call(args").ends_with("size: #(args) -> <length> args\nwrap: e -> #([e]) where #(id)"));
  EXPECT_EQ(buffer.definition("Call(args"), "/unsaved/tree.str: Call : List(Exp) -> Exp");
  EXPECT_EQ(buffer.name("Call(args").documentation, "A call.");
  EXPECT_EQ(buffer.name("args").declaration, "args :: List(Exp)");
  EXPECT_EQ(buffer.name("wrap").declaration, "wrap :: Exp -> Exp  // inferred");
  EXPECT_EQ(buffer.name("length").declaration, "length :: List(?) -> int");
  EXPECT_EQ(buffer.name("length").documentation, "The number of elements of a list.");
  EXPECT_EQ(buffer.renamed("length"), "it is part of the library");
}

}  // namespace
}  // namespace pleach::internal
