"""`is(Sort)` agrees with a plain recursive test, on random signatures and on large terms with shared subterms."""
import functools
import random

from support import ENGINES, CliTest

SORTS = ("A", "B", "C", "D")


class Signature:
    """Constructors may be overloaded, and injections may form cycles. A term is a string, a tuple of a constructor and
    its arguments, or a tuple that starts with "[]"."""

    def __init__(self, chance):
        self.chance = chance
        types = (*SORTS, "string", *(f"List({sort})" for sort in SORTS))
        self.constructors = [(f"Z{sort}", (), sort) for sort in SORTS]
        self.constructors += [(chance.choice("FGH"), tuple(chance.choices(types, k=chance.randint(1, 2))),
                               chance.choice(SORTS)) for _ in range(12)]
        self.injections = [tuple(chance.sample(SORTS, 2)) for _ in range(3)]
        self.fits = functools.cache(self.fits)
        self.term = functools.cache(self.term)

    def text(self):
        lines = [f"{name} : {' * '.join(arguments)}{' -> ' * bool(arguments)}{sort}"
                 for name, arguments, sort in self.constructors]
        return "\n".join(lines + [f": {inner} -> {outer}" for inner, outer in self.injections])

    def term(self, sort, depth, variant):
        """Returns a term that is of this sort but for a rare mistake. Equal calls give one shared term."""
        if self.chance.random() < 0.02:
            sort = self.chance.choice(SORTS)
        if sort == "string":
            return "s"
        if sort.startswith("List"):
            length = self.chance.choice((0, 2, 40 if depth < 3 else 1))
            return ("[]", *(self.term(sort[5], depth - 1, self.chance.randrange(3)) for _ in range(length)))
        choices = [each for each in self.constructors if each[2] == sort]
        name, arguments, _ = self.chance.choice(choices) if depth > 0 else choices[0]
        return (name, *(self.term(each, depth - 1, self.chance.randrange(3)) for each in arguments))

    def fits(self, term, sort):
        if sort == "string" or term == "s":
            return sort == "string" and term == "s"
        if sort.startswith("List"):
            return term[0] == "[]" and all(self.fits(each, sort[5]) for each in term[1:])
        included = {sort}
        for _ in self.injections:
            included |= {inner for inner, outer in self.injections if outer in included}
        return any(name == term[0] and result in included and len(arguments) == len(term) - 1 and
                   all(map(self.fits, term[1:], arguments)) for name, arguments, result in self.constructors)


def aterm(term):
    if term == "s":
        return '"s"'
    children = ",".join(map(aterm, term[1:]))
    return f"[{children}]" if term[0] == "[]" else f"{term[0]}({children})"


def visited(term):
    """Yields the subterms from the top, and each tail of a list."""
    yield term
    if term[0] == "[]" and len(term) > 1:
        yield from visited(term[1])
        yield from visited(("[]", *term[2:]))
    elif term != "s":
        for child in term[1:]:
            yield from visited(child)


class SortChecks(CliTest):
    def test_each_subterm_gets_the_verdict_of_the_reference(self):
        tested = (*SORTS, "List(A)", "List(B)")
        verdicts = set()
        for seed in range(3):
            signature = Signature(random.Random(seed))
            term = ("[]", *(signature.term(sort, 5, variant) for sort in SORTS for variant in range(4)))
            self.write("term.aterm", aterm(term))
            self.write("test.str2", f"""module test imports strategolib signature constructors {signature.text()}
                strategies
                  verdict = ![{', '.join(f'<is({sort}) < !"1" + !"0">' for sort in tested)}]; concat-strings
                  visit = ![<verdict> | <?[x | xs] < <conc> (<visit> x, <visit> xs) + (?_#(<id>); mapconcat(visit))>]
                  main = visit; concat-strings""")
            expected = "".join(str(int(signature.fits(each, sort))) for each in visited(term) for sort in tested)
            verdicts |= {(signature.fits(each, "List(A)"), len(each) > 30) for each in visited(term)}
            for engine in ENGINES:
                given = self.output("run", "test.str2", "-i", "term.aterm", "--engine", engine)
                self.assert_long_equal(given, f'"{expected}"\n')
        self.assertEqual(len(verdicts), 4, "the terms should have long lists that fit, and ones that do not")
