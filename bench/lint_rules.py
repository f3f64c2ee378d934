"""Fifty lint rules for Python, translated for pleach and for ast-grep, and a matcher that settles their differences."""
import ast
import json
import re
import warnings
from typing import NamedTuple, Sequence

VARIABLE = r"\$(\w+)(\.\.\.)?"


class Rule(NamedTuple):
    """The pattern and the fix are written as in pleach's quotations."""
    name: str
    pattern: str
    message: str
    fix: str | None = None


RULES = [
    # Comparisons.
    Rule("EqualsNone", "$x == None", "compare with None by identity", "$x is None"),
    Rule("DiffersFromNone", "$x != None", "compare with None by identity", "$x is not None"),
    Rule("EqualsTrue", "$x == True", "test $x itself"),
    Rule("EqualsFalse", "$x == False", "negate $x instead"),
    Rule("NotIn", "not $x in $xs", "write `not in`", "$x not in $xs"),
    Rule("NotIs", "not $x is $y", "write `is not`", "$x is not $y"),
    Rule("NotEquals", "not $x == $y", "write `!=`"),
    Rule("TypeEquals", "type($x) == type($y)", "compare types by identity", "type($x) is type($y)"),
    Rule("LengthIsZero", "len($xs) == 0", "negate $xs instead"),
    Rule("LengthIsPositive", "len($xs) > 0", "test $xs itself"),
    Rule("InKeys", "$key in $table.keys()", "look in $table itself", "$key in $table"),
    Rule("EqualsEmptyList", "$xs == []", "negate $xs instead"),
    # Calls.
    Rule("Eval", "eval($arguments...)", "eval runs arbitrary code"),
    Rule("Exec", "exec($arguments...)", "exec runs arbitrary code"),
    Rule("EmptyDict", "dict()", "write a literal", "{}"),
    Rule("EmptyList", "list()", "write a literal", "[]"),
    Rule("SetOfList", "set([$first, $rest...])", "write a set literal"),
    Rule("SortedList", "sorted(list($xs))", "sorted takes any iterable", "sorted($xs)"),
    Rule("ReversedSorted", "reversed(sorted($xs))", "sort $xs in reverse"),
    Rule("ListOfMap", "list(map($f, $xs))", "write a comprehension"),
    Rule("RangeOfLength", "range(len($xs))", "consider enumerate($xs)"),
    Rule("RangeFromZero", "range(0, $end)", "a range starts at 0 by default", "range($end)"),
    Rule("SuperWithArguments", "super($base, self)", "super needs no arguments", "super()"),
    Rule("GetOrNone", "$table.get($key, None)", "None is the default", "$table.get($key)"),
    Rule("HasKey", "$table.has_key($key)", "has_key is gone", "$key in $table"),
    Rule("AssertEquals", "self.assertEquals($a, $b)", "this alias is gone", "self.assertEqual($a, $b)"),
    Rule("AssertTrueEquals", "self.assertTrue($a == $b)", "assertEqual shows both values", "self.assertEqual($a, $b)"),
    Rule("AssertEqualNone", "self.assertEqual($a, None)", "write assertIsNone", "self.assertIsNone($a)"),
    Rule("AssertRaisesAnything", "self.assertRaises(Exception)", "name the exception that is expected"),
    Rule("ShellCommand", "os.system($command)", "use subprocess"),
    Rule("Mktemp", "tempfile.mktemp($arguments...)", "another process may take the name first"),
    Rule("Unpickle", "pickle.loads($data)", "unpickling runs arbitrary code"),
    Rule("UtcNow", "datetime.utcnow()", "the result has no time zone"),
    Rule("UnclosedFile", "open($arguments...).read()", "the file is never closed"),
    # Statements.
    Rule("AssertFalse", "assert False", "python -O removes this; raise AssertionError"),
    Rule("RaiseNotImplemented", "raise NotImplemented", "this is no exception", "raise NotImplementedError"),
    Rule("RaiseException", "raise Exception($arguments...)", "raise a more specific exception"),
    Rule("ReturnNone", "return None", "a bare return may do"),
    Rule("WildcardImport", "from $module import *", "import names from $module one by one"),
    Rule("DeleteAll", "del $xs[:]", "write $xs.clear()", "$xs.clear()"),
    Rule("AssignEnviron", "os.environ = $value", "this does not change the environment"),
    Rule("NamedLambda", "$name = lambda $parameter: $body", "define $name with def"),
    # Rules that spell out no identifier, so that few files can be skipped unparsed.
    Rule("SelfAssignment", "$x = $x", "$x is assigned to itself"),
    Rule("SelfComparison", "$x == $x", "$x is compared with itself"),
    Rule("AddAndAssign", "$x = $x + $y", "consider `+=`"),
    Rule("SubtractAndAssign", "$x = $x - $y", "consider `-=`"),
    Rule("DoubleNegation", "not not $x", "write bool($x)", "bool($x)"),
    Rule("ConditionalOr", "$x if $x else $y", "write `or`"),
    Rule("ConditionalBool", "True if $x else False", "write bool($x)", "bool($x)"),
    Rule("RepeatedEquality", "$x == $a or $x == $b", "write `$x in ($a, $b)`"),
]


def pleach_module(name: str, rules: Sequence[Rule], header: str = "") -> str:
    """The findings are notes, so that any exit status but 0 means that the run went wrong."""
    lines = [f"module {name}", "language python", header, "rules"]
    for rule in rules:
        lines.append(f'  @note("{rule.message}")')
        lines.append(f"  {rule.name}: |[ {rule.pattern} ]| -> |[ {rule.fix} ]|" if rule.fix else
                     f"  {rule.name} = ?|[ {rule.pattern} ]|")
    return "\n".join(lines) + "\n"


def with_ast_grep_variables(text: str) -> str:
    return re.sub(VARIABLE, lambda found: ("$$$" if found[2] else "$") + found[1].upper(), text)


def ast_grep_rules(rules: Sequence[Rule]) -> str:
    """Returns a YAML document for each rule. They are written as JSON, which is a subset of YAML."""
    documents = []
    for rule in rules:
        document = {"id": rule.name, "language": "python", "severity": "info",
                    "message": with_ast_grep_variables(rule.message),
                    "rule": {"pattern": with_ast_grep_variables(rule.pattern)}}
        if rule.fix:
            document["fix"] = with_ast_grep_variables(rule.fix)
        documents.append(json.dumps(document))
    return "\n---\n".join(documents) + "\n"


def parse(code: str) -> ast.AST:
    """Parses a statement, or an expression whose line breaks relied on the brackets around it."""
    with warnings.catch_warnings(action="ignore"):
        try:
            return ast.parse(code)
        except SyntaxError:
            return ast.parse(f"({code})")


def variable_name(pattern: object) -> str:
    name = pattern.id if isinstance(pattern, ast.Name) else pattern
    return name if isinstance(name, str) and name.startswith(("ONE_", "MANY_")) else ""


def parameter_names(parameters: ast.arguments) -> list[str]:
    """A variable stands for one parameter of any kind, such as `*args` or `x=1`. A bare `*` or `/` is one too."""
    names = [node.arg for node in ast.iter_child_nodes(parameters) if isinstance(node, ast.arg)]
    if parameters.kwonlyargs and not parameters.vararg:
        names.append("*")
    if parameters.posonlyargs:
        names.append("/")
    return names


def matches(pattern: object, subject: object, bound: dict[str, object]) -> bool:
    if name := variable_name(pattern):
        return matches(bound.setdefault(name, subject), subject, {})
    if isinstance(pattern, list) and isinstance(subject, list):
        if pattern and variable_name(pattern[-1]).startswith("MANY_"):
            pattern, subject = pattern[:-1], subject[:len(pattern) - 1]
        return len(pattern) == len(subject) and all(matches(p, s, bound) for p, s in zip(pattern, subject))
    if type(pattern) is not type(subject):
        return False
    if not isinstance(pattern, ast.AST):
        return pattern == subject
    if isinstance(pattern, ast.arguments) and isinstance(subject, ast.arguments):
        return matches(parameter_names(pattern), parameter_names(subject), bound)
    ignored = {"ctx"}
    if isinstance(pattern, ast.Call) and pattern.args and variable_name(pattern.args[-1]).startswith("MANY_"):
        ignored.add("keywords")
    return all(matches(value, getattr(subject, field), bound)
               for field, value in ast.iter_fields(pattern) if field not in ignored)


def is_instance(rule: Rule, code: str) -> bool:
    """Tells whether the code has the shape of the rule's pattern, according to Python's own parser."""
    pattern = re.sub(VARIABLE, lambda found: ("MANY_" if found[2] else "ONE_") + found[1], rule.pattern)
    return matches(parse(pattern), parse(code), {})
