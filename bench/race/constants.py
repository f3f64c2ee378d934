"""Makes each call that has no variables a constant of its own, so that a translation evaluates it only once."""
from spec import Apply, Rule, Signature, Spec, Term, subterms


def hoist_constants(spec: Spec) -> None:
    constants: dict[Apply, str] = {}

    def hoisted(term: Term) -> Term:
        if isinstance(term, str) or not term.arguments or spec.is_literal(term):
            return term
        if any(isinstance(part, str) for part in subterms(term)):
            return Apply(term.symbol, tuple(map(hoisted, term.arguments)))
        if term not in constants:
            name = f"constant{len(constants)}"
            while name in spec.signatures:
                name += "_"
            constants[term] = name
            spec.signatures[name] = Signature([], spec.signatures[term.symbol].result)
            spec.rules[name] = [Rule((), (), term)]
        return Apply(constants[term])

    for function, rules in list(spec.rules.items()):
        if spec.signatures[function].arguments:
            spec.rules[function] = [
                Rule(patterns, tuple(each._replace(left=hoisted(each.left), right=hoisted(each.right))
                                     for each in conditions), hoisted(right))
                for patterns, conditions, right in rules]
