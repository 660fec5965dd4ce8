"""Arithmetic that ties one setting to others, such as "1 - similarity.overlap"."""

import ast
import operator
from collections.abc import Mapping
from typing import Any

from qfsum.schemas.config import find_key
from qfsum.schemas.errors import InputError

_OPERATORS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv}


def evaluate_tie(key: str, formula: Any, values: Mapping[str, Any]) -> Any:
    def value_of(node: ast.expr) -> Any:
        match node:
            case ast.Constant(int() | float() as number):
                return number
            case ast.Name() | ast.Attribute():
                return values[find_key(ast.unparse(node)).name]
            case ast.UnaryOp(ast.USub(), operand):
                return -value_of(operand)
            case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
                return _OPERATORS[type(sign)](float(value_of(left)), float(value_of(right)))
        raise ValueError("it may hold only settings, numbers, + - * / and brackets")

    try:
        value = value_of(ast.parse(str(formula).strip(), mode="eval").body)
    except (SyntaxError, ValueError, TypeError, ZeroDivisionError) as error:
        raise InputError(f"[tie] {key} = {formula!r}: {error}") from None
    # 1 - 0.9 should be the 0.1 that someone would type.
    return round(value, 12) if isinstance(value, float) else value
