"""The C++ in docs/library.md is one program that prints what it says, and a mistake is refused in one sentence."""
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FLAGS = ["-std=c++20", "-Wall", "-Wextra", "-Werror", f"-I{ROOT / 'include'}", "-x", "c++", "-"]
BLOCKS = re.findall(r"^```cpp\n(.*?)^```", (ROOT / "docs" / "library.md").read_text(), re.M | re.S)

UNSEEN = "this type may hold children that the library cannot see."
RAW_POINTER = "a raw pointer may be a child or a link."
WOULD_LOSE = "rebuilding this node would lose data that is not in its fields()."
NO_UNDO = "this strategy could fail after a change, which cannot be undone in place."
CONSTANT = "this rule would change something constant:"

# The body of a function of `E e` and `Ptr p`, and how the one error for it begins.
MISTAKES = {
    "e = rewrite(everywhere(rule([](const Num&) { return 1.5; })), e);":
        "this rule returns a type that cannot replace the node that it matches.",
    "struct Other { int n; }; e = rewrite(innermost(fold | rule([](const Other& o) { return o; })), e);":
        "this rule matches a type of node that occurs nowhere in the tree.",
    "e = rewrite(rule([](Num& n) { return n; }), e);":
        "a rule must not be a mutable lambda, and must take its node by const reference, except in rewrite_in_place.",
    "e = rewrite(congruence<Add>(id), e);":
        "a congruence needs one strategy for each field of its node.",
    "struct Both : Num { int more; }; walk<Both>();":
        "this aggregate has data in both itself and a base, so give it a fields().",

    "class Hidden { E child; }; walk<std::variant<Num, Hidden>>();": UNSEEN,
    "class Hidden { E child; }; all(all(id))(std::vector<Hidden>());": UNSEEN,
    "class Hidden { E child; }; deepclone(Hidden());": UNSEEN,
    "class Hidden { E child; }; (void)nominal::fv(std::optional<Hidden>());": UNSEEN,
    "class Hidden { E child; }; Hidden h; rewrite_in_place(all(id), h);": UNSEEN,
    "struct Base { virtual ~Base() = default; }; walk<std::shared_ptr<Base>>();": UNSEEN,
    "walk<std::weak_ptr<const Exp>>();": UNSEEN,
    "walk<std::reference_wrapper<const Exp>>();": UNSEEN,
    "walk<std::any>();": UNSEEN,
    "walk<std::function<E()>>();": UNSEEN,
    "walk<std::stack<E>>();": UNSEEN,
    "walk<std::shared_ptr<E[]>>();": UNSEEN,
    "struct Tied { E two[2]; auto fields() const { return std::tie(two); } }; walk<Tied>();": UNSEEN,
    "walk<std::map<int, const Exp*>>();": RAW_POINTER,
    "struct More : std::variant<Num> { E child; }; walk<More>();":
        "the members that this class adds to its variant or container may hold children.",
    "struct More : std::vector<E> { E child; }; walk<More>();":
        "the members that this class adds to its variant or container may hold children.",
    "struct More : Negate { Ptr child; }; walk<More>();": "this class inherits its fields(), but adds members",
    "class Text : public std::string { E child; }; walk<Text>();": UNSEEN,
    "walk<std::stack<Num>>();": UNSEEN,
    "walk<Plain>();": "this subclass may hold children.",
    "walk<Labelled>();": "this node's base class may hold children.",
    "all(id)(std::span<const E>());": "this range can be read but not rebuilt.",

    "struct Typed : Negate { using Negate::Negate; std::string type; }; duplicate(Typed(nullptr));": WOULD_LOSE,
    "struct Got { Got(char) {} char c, d; auto fields() const { return std::tuple(c); } }; duplicate(Got(0));":
        WOULD_LOSE,
    "struct Owner : std::variant<Ptr> { std::string file; }; duplicate(Owner());":
        "this class cannot be copied, and has members besides its variant.",

    "rewrite_in_place(edit >> isinnernode, p);": NO_UNDO,
    "rewrite_in_place(attempt(all(edit)), p);": NO_UNDO,
    "rewrite_in_place(rec([](auto self) { return fail | (attempt(edit) >> one(self)); }), p);": NO_UNDO,
    "rewrite_in_place(not_(edit), p);": "a test must not change its subject,",
    "rewrite_in_place(memo(edit), p);": "this strategy needs both the old and the new term,",
    "rewrite_in_place(rule([](Negate& n) -> Ptr& { return n.operand; }), p);": "returning this reference would copy",
    "rewrite_in_place(rule([](Negate) {}), p);":
        "a rule must not be a mutable lambda, and must take a move-only node by",
    "rewrite_in_place(rule([](Num&) {}), e);": CONSTANT,
    "std::set<int> keys; rewrite_in_place(one(rule([](int n) { return n + 1; })), keys);": CONSTANT,
}

SUPPORT = """
#include <any>
#include <bitset>
#include <chrono>
#include <filesystem>
#include <functional>
#include <map>
#include <stack>
using Ptr = std::unique_ptr<Ast>;
constexpr auto edit = rule([](Constant& c) { ++c.value; });
template <class T> int walk(const T* term = nullptr) { return count([](const auto&) { return 1; })(*term); }

struct Plain { virtual ~Plain() = default; };
struct Undescribed : Plain { Ptr child; };
struct Labelled { virtual ~Labelled() = default; Ptr label; };
struct Forgetful : Labelled { Ptr child; auto fields() const { return std::tie(child); } };
template <> struct pleach::Rewritable<Plain> { using subclasses = Types<Undescribed>; };
template <> struct pleach::Rewritable<Labelled> { using subclasses = Types<Forgetful>; };

// What is childless needs no declaration, and the rest needs one line.
class Place { int line = 0, column = 0; };
class Symbol { const char* text = nullptr; };
template <> struct pleach::Rewritable<Symbol> { static constexpr bool leaf = true; };
struct Placed : std::variant<Num> { using variant::variant; Place place; };
struct Named : std::variant<Num> { using variant::variant; std::string name; };
template <> struct pleach::Rewritable<Named> { static constexpr bool leaf_members = true; };
int leaves_only = walk<std::tuple<Place, Placed, Named, Symbol, const Symbol*, const char*, std::string_view,
                                  void (*)(), std::bitset<70>, std::chrono::seconds, std::filesystem::path,
                                  std::stack<int>>>();
"""


class CompilingTest(unittest.TestCase):
    def check_manual(self, *compiler):
        source = "".join(BLOCKS)
        program = Path(self.enterContext(tempfile.TemporaryDirectory())) / "manual"
        subprocess.run([*compiler, *FLAGS, "-o", program], input=source, text=True, check=True)
        printed = subprocess.run([program], stdout=subprocess.PIPE, text=True, check=True).stdout
        self.assertEqual(printed.splitlines(), re.findall(r"// prints (.*)", source))

    def test_the_manual_with_gcc(self):
        self.check_manual("g++", "-O1")

    @unittest.skipUnless(shutil.which("clang++"), "clang++ is not installed")
    def test_the_manual_with_clang(self):
        self.check_manual("clang++", "-fno-rtti")

    def test_mistakes(self):
        wrong = "".join(f"void wrong{n}([[maybe_unused]] E e, [[maybe_unused]] Ptr p) {{ {code} }}\n"
                        for n, code in enumerate(MISTAKES))
        source = BLOCKS[0] + BLOCKS[1] + SUPPORT + wrong
        errors = subprocess.run(["g++", "-fsyntax-only", *FLAGS], input=source, text=True, capture_output=True).stderr
        starts = [next((start for start in MISTAKES.values() if f"static assertion failed: pleach: {start}" in error),
                       error) for error in re.findall(r"error: (.*)", errors)]
        self.assertCountEqual(starts, MISTAKES.values())


if __name__ == "__main__":
    unittest.main()
