"""Random attribute grammars and trees, and a naive evaluator that works out each attribute when it is asked for.

The evaluator shares nothing with pleach: it has its own copy rules, no schedule, no cells and no cache.
"""
from dataclasses import dataclass, field

INHERITED, CHAINED, SYNTHESIZED = ("i", "j"), ("c", "d"), ("s", "t")  # There are also `sum` with USE, and `self`.
NODES = ("Root", "A", "B", "Z")  # Z has only Z below it, so an instance of Z cannot make instances for ever.


def mix(*numbers):
    result = 7
    for number in numbers:
        result = (result * 1000003 + number) % 2**32
    return result


@dataclass
class Rule:
    targets: list
    salt: int
    reads: list
    form: str = "mix"  # Or "copy", "eat" (takes its arguments by value), "update" (of the first read), "body".


@dataclass
class Production:
    nonterminal: str
    name: str
    children: dict  # The nonterminal of each, in order. `k` is an instance.
    has_field: bool
    rules: list = field(default_factory=list)

    def rule_for(self, target):
        return next((rule for rule in self.rules if target in rule.targets), None)


@dataclass(eq=False)
class Tree:
    production: Production
    value: int
    children: dict


class Grammar:
    def __init__(self, random):
        self.random = random
        self.down, self.up, self.productions = {}, {}, []
        self.has_self = random.random() < 0.6
        for name in (*NODES, "List", "Opt"):
            chained = self.some(CHAINED, 0.8)
            self.down[name] = self.some(INHERITED, 0.7) + chained
            self.up[name] = self.some(SYNTHESIZED, 0.7) + chained + self.some(["sum"], 1 if name == "Root" else 0.6)
        if not self.has_self:  # A list that only passes chains along can run as a loop.
            self.up["List"] = [each for each in self.up["List"] if each in CHAINED]
        self.add("Root", "Top", {"x": "A", "y": "B", "z": "List"})
        for name in ("A", "B"):
            self.add(name, "Leaf", {"k": "Z"} if random.random() < 0.5 else {})
            self.add(name, "Fork", {child: random.choice(("A", "B", "List", "Opt", "Z"))
                                    for child in "xyz"[:random.randint(2, 3)]})
        self.add("Z", "Leaf", {})
        self.add("Z", "Fork", {"x": "Z", "y": "Z"})
        self.add("List", "Nil", {})
        self.add("List", "Cons", {"hd": random.choice("AB"), "tl": "List"})
        self.add("Opt", "Nothing", {})
        self.add("Opt", "Just", {"just": random.choice("AB")})

    def some(self, items, chance):
        return [item for item in items if self.random.random() < chance]

    def of(self, nonterminal):
        return [each for each in self.productions if each.nonterminal == nonterminal]

    def add(self, nonterminal, name, children):
        """Starts with rules that read only from the left, so there is no cycle and every cell is safe."""
        production = Production(nonterminal, name, children, nonterminal in NODES)
        self.productions.append(production)
        known = ["v"] * production.has_field + [f"lhs.{each}" for each in self.down[nonterminal] if each in INHERITED]
        if production.has_field and self.random.random() < 0.5:
            self.define(production, ["loc.v"], known)  # SELF puts it in the field's place.
        for child, kind in children.items():
            if child == "k":
                self.define(production, ["inst.k"], known)
            for target in (f"{child}.{each}" for each in self.down[kind] if each in INHERITED):
                if self.source(production, target) is None or self.random.random() < 0.3:
                    self.define(production, [target], known)
            known = known + [f"{child}.{each}" for each in self.up[kind] if each not in CHAINED]
        for name in self.up[nonterminal]:
            source = self.source(production, f"lhs.{name}")
            if name in CHAINED and self.random.random() < (0.7 if production.has_field else 0.2):
                self.define(production, [f"lhs.{name}"], known, source)
            elif name not in CHAINED and ((source is None and name != "sum") or self.random.random() < 0.3):
                self.define(production, [f"lhs.{name}"], known)

    def define(self, production, targets, sources, chain=None):
        random = self.random
        reads = random.sample(sources, min(len(sources), random.randint(1, 2)))
        forms = ["mix", "body"]
        if chain:
            reads = [chain] + [each for each in reads if each != chain]
            forms += ["update"] * 2
        elif not any(each[-1] in CHAINED for each in reads):
            forms += ["eat"] * 2
            if reads and reads[0] != "v" and targets[0][-1] not in (*CHAINED, "k", "v"):
                forms += ["copy", "copy", "update"]
        form = random.choice(forms) if len(targets) == 1 else "mix"
        if targets[0] in ("inst.k", "loc.v"):
            form = "mix"
        if production.name == "Cons" and not self.has_self and targets[0] in ("lhs.c", "lhs.d", "tl.i", "tl.j"):
            if self.source(production, targets[0]) is not None:
                return
        production.rules = [rule for rule in production.rules if not set(rule.targets) & set(targets)]
        production.rules.append(Rule(targets, random.randrange(100), reads[:1] if form == "copy" else reads, form))
        random.shuffle(production.rules)

    def mutate(self):
        """Gives some production a rule that may read anything. Returns a function that undoes it."""
        random = self.random
        production = random.choice([each for each in self.productions if each.children] * 2 + self.productions)
        before = list(production.rules)
        targets = [f"lhs.{each}" for each in self.up[production.nonterminal]]
        sources = [f"lhs.{each}" for each in self.down[production.nonterminal]]
        for child, kind in production.children.items():
            targets += [f"{child}.{each}" for each in self.down[kind]] * 2
            sources += [f"{child}.{each}" for each in self.up[kind]]
        sources += [target for rule in before for target in rule.targets if target.startswith("loc.x")]
        if targets:
            target = random.choice(targets)
            if random.random() < 0.4:
                fresh = [f"loc.x{random.randrange(10**6)}" for _ in range(random.randint(1, 2))]
                self.define(production, fresh, sources)
                sources = fresh
            chain = self.source(production, target) if target[-1] in CHAINED and random.random() < 0.7 else None
            self.define(production, [target], sources, chain)
        return lambda: setattr(production, "rules", before)

    def source(self, production, target):
        """What the copy rule for a target reads, if there is one."""
        owner, name = target.split(".")
        found = f"lhs.{name}" if name in self.down[production.nonterminal] else None
        for child, kind in production.children.items():
            if child == owner:
                break
            if name in self.up[kind]:
                found = f"{child}.{name}"
        return found

    def text(self, module, star, incremental=""):
        lines = [f"MODULE {{{module}}}", 'imports { #include "random_support.hpp" }', "TYPE List = [{}]".format(
            self.of("List")[1].children["hd"]), f"TYPE Opt = MAYBE {self.of('Opt')[1].children['just']}"]
        for each in self.productions:
            if each.has_field:
                fields = " ".join(f"{child} : {kind}" for child, kind in each.children.items() if child != "k")
                lines.append(f"DATA {each.nonterminal} | {each.name} v : {{unsigned}} {fields}")
            lines += [f"SEM {each.nonterminal} | {each.name}", *["  inst.k : Z"] * ("k" in each.children)]
            lines += [f"  {rule_text(rule)}" for rule in each.rules]
        for name, down in self.down.items():
            lines += [f"ATTR {name} INH {each} : Value" for each in down if each in INHERITED]
            lines += [f"ATTR {name} CHN {each} : {star}Cell {{Cell(1)}}" for each in down if each in CHAINED]
            lines += [f"ATTR {name} SYN {each} : Value" for each in self.up[name] if each in SYNTHESIZED]
            lines += [f"ATTR {name} SYN sum USE {{eat}} {{Value(2)}} : Value"] * ("sum" in self.up[name])
        lines += ["ATTR * SYN self : SELF"] * self.has_self + ["WRAPPER Root"]
        return "\n".join([*lines, *[f"INCREMENTAL {incremental}"] * bool(incremental), ""])

    def tree(self, nonterminal, depth):
        options = self.of(nonterminal)
        production = options[-1] if self.random.random() < depth / 4 else options[0]
        return Tree(production, self.random.randrange(4), {
            child: self.tree(kind, depth - 1) for child, kind in production.children.items() if child != "k"})

    def edit(self, tree, donors):
        """Replaces one subtree by a new one or by one that exists, and shares all the others."""
        if tree.children and (self.random.random() < 0.9 or tree.production.nonterminal == "Root"):
            child = self.random.choice(list(tree.children))
            return Tree(tree.production, tree.value, {**tree.children, child: self.edit(tree.children[child], donors)})
        alike = [each for each in donors if each.production.nonterminal == tree.production.nonterminal]
        return self.random.choice([self.random.choice(alike), self.tree(tree.production.nonterminal, 3)])


def rule_text(rule):
    reads = [f"@{each}" for each in rule.reads]
    kind = "Cell" if rule.targets[0][-1] in CHAINED else "Value"
    call = "mix({})".format(", ".join([str(rule.salt), *reads]))
    if len(rule.targets) > 1:
        return f"({', '.join(rule.targets)}) = std::pair(Value({call}), Value({call} + 1))"
    return f"{rule.targets[0]} = " + {
        "inst.k": f"Z_Fork{{{call} % 2, Z_Leaf{{0}}, Z_Leaf{{1}}}}",
        "loc.v": f"{call} % 4",
    }.get(rule.targets[0], {
        "mix": f"{kind}({call})",
        "body": f"{{ const unsigned n = {call}; return {kind}(n); }}",
        "copy": "".join(reads),
        "eat": "{}(eat({}).number)".format(kind, ", ".join([f"Value({rule.salt})", *reads])),
        "update": "UPDATE {} {{ it.number = mix({}); }}".format(
            "".join(reads[:1]), ", ".join([str(rule.salt), "it", *reads[1:]])),
    }[rule.form])


class Instance:
    """A node at one place in a tree."""

    def __init__(self, grammar, tree, inherited):
        self.grammar, self.tree, self.inherited = grammar, tree, inherited
        self.values, self.children = {}, {}

    def child(self, name):
        if name not in self.children:
            tree = self.defined("inst.k") if name == "k" else self.tree.children[name]
            self.children[name] = Instance(self.grammar, tree, lambda attribute: self.defined(f"{name}.{attribute}"))
        return self.children[name]

    def read(self, reference):
        if reference == "v":
            return self.tree.value
        owner, name = reference.split(".")
        if owner == "loc":
            return self.defined(reference)
        return self.inherited(name) if owner == "lhs" else self.child(owner).defined(f"lhs.{name}")

    def defined(self, target):
        if target not in self.values:
            self.values[target] = None
            self.values[target] = self.compute(target)
        assert self.values[target] is not None, f"{target} depends on itself"
        return self.values[target]

    def compute(self, target):
        production = self.tree.production
        if rule := production.rule_for(target):
            values = [self.read(each) for each in rule.reads]
            number = mix(rule.salt, *values)
            if target == "inst.k":
                leaf, fork = self.grammar.of("Z")
                return Tree(fork, number % 2, {"x": Tree(leaf, 0, {}), "y": Tree(leaf, 1, {})})
            if target == "loc.v":
                return number % 4
            return values[0] if rule.form == "copy" else (number + rule.targets.index(target)) % 2**32
        if target == "lhs.self":
            value = self.defined("loc.v") if production.rule_for("loc.v") else self.tree.value
            return Tree(production, value, {name: self.read(f"{name}.self") for name in self.tree.children})
        if target == "lhs.sum":
            kinds = production.children.items()
            parts = [self.read(f"{name}.sum") for name, kind in kinds if "sum" in self.grammar.up[kind]] or [2]
            while len(parts) > 1:
                parts[-2:] = [mix(*parts[-2:])]
            return parts[0]
        source = self.grammar.source(production, target)
        return self.read(source) if source else 1


def subtrees(tree):
    yield tree
    for child in tree.children.values():
        yield from subtrees(child)


def fields_in(tree):
    return [each.value for each in subtrees(tree) if each.production.has_field]


def evaluate(grammar, tree, inherited):
    """The root's results, as the test's C++ prints them."""
    root = Instance(grammar, tree, inherited.get)
    results = [root.defined(f"lhs.{name}") for name in grammar.up["Root"]]
    return " ".join(map(str, [*results, mix(*fields_in(root.defined("lhs.self")) if grammar.has_self else ())]))
