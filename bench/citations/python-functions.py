"""Reads a JSON list of Python sources and prints the functions of each, as functions.ts describes them."""
import ast
import io
import json
import sys
import tokenize

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


class Collector(ast.NodeVisitor):
    def __init__(self, source):
        tokens = tokenize.generate_tokens(io.StringIO(source).readline)
        self.comments = {token.start[0]: token.string for token in tokens if token.type == tokenize.COMMENT}
        self.owners = []
        self.found = []

    def visit_ClassDef(self, node):
        self.owners.append(node.name)
        self.generic_visit(node)
        self.owners.pop()

    def visit_FunctionDef(self, node):
        start = (node.decorator_list or [node])[0].lineno
        prose = [self.comments.get(line, "") for line in range(start, node.end_lineno + 1)]
        for inner in ast.walk(node):
            if isinstance(inner, ast.Constant):
                inner.kind = None  # The u prefix, which means nothing.
            elif isinstance(inner, (*FUNCTIONS, ast.ClassDef)) and ast.get_docstring(inner) is not None:
                prose.append(ast.get_docstring(inner))
                del inner.body[0]
        name = ".".join([*self.owners, node.name])
        self.found.append(dict(name=name, start=start, end=node.end_lineno, tree=ast.dump(node), prose="".join(prose)))

    visit_AsyncFunctionDef = visit_FunctionDef


def functions_of(source):
    try:
        collector = Collector(source)
        collector.visit(ast.parse(source))
        return collector.found
    except (SyntaxError, ValueError, tokenize.TokenError):
        return None


print(json.dumps([functions_of(source) for source in json.load(sys.stdin)]))
