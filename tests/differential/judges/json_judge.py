"""The judge for JSON: Python's `json`. In a .jsonc file, comments and trailing commas are first made blank."""

import json
import re
import sys

STRING = rb'"(?:[^"\\]|\\.)*"'
COMMENT = re.compile(STRING + rb"|(//[^\r\n]*|/\*[\s\S]*?\*/)")
TRAILING_COMMA = re.compile(STRING + rb"|[\[{,]\s*,|(,)(?=\s*[\]}])")
TOKEN = re.compile(STRING + rb"|[\[\]{}]|[\w.+-]+")


def blank(pattern, data):
    return pattern.sub(lambda match: b" " * len(match[1]) if match[1] else match[0], data)


def refuse(constant):
    raise ValueError(f"{constant} is not JSON")


def tree_of(data):
    """Builds the tree of a valid text from its tokens, because the `json` module reports no positions."""
    stack = [["Document", 0, len(data), "", []]]
    for token in TOKEN.finditer(data):
        text = token[0].decode()
        if text in "[{":
            stack.append(["Array" if text == "[" else "Object", token.start(), None, "expression", []])
            continue
        node = stack.pop() if text in "]}" else [f"Scalar {text}", token.start(), None, "expression", []]
        node[2] = token.end()
        if text == "}":
            node[4] = [["Member", key[1], value[2], "", [[*key[:3], "", []], value]]
                       for key, value in zip(node[4][::2], node[4][1::2])]
        stack[-1][4].append(node)
    return stack[0]


def judge(data, has_comments):
    data = re.sub(rb"\A\xef\xbb\xbf", b"   ", data)
    if has_comments:
        data = blank(TRAILING_COMMA, blank(COMMENT, data))
    try:
        json.loads(data.decode(), parse_constant=refuse)
    except json.JSONDecodeError as error:
        return {"errors": [[len(error.doc[:error.pos].encode()), error.msg]], "tree": None}
    except ValueError as error:
        return {"errors": [[0, str(error)]], "tree": None}
    return {"errors": [], "tree": tree_of(data)}


if __name__ == "__main__":
    for line in sys.stdin:
        path = line.rstrip("\n")
        with open(path, "rb") as file:
            print(json.dumps(judge(file.read(), path.endswith(".jsonc"))), flush=True)
