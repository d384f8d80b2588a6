"""One tree gives a calculation's formula, its line of numbers, its plain arithmetic and its value."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, NamedTuple

from reportgen.fitting import reals
from reportgen.wording.rounding import Printed, at_place

SUM, PRODUCT, POWER, ATOM = range(4)


class Expression:
    def __add__(self, other: "Expression | int") -> "Expression":
        return Operation("+", self, _expression(other))

    def __sub__(self, other: "Expression | int") -> "Expression":
        return Operation("-", self, _expression(other))

    def __mul__(self, other: "Expression | int") -> "Expression":
        return Operation("*", self, _expression(other))

    def __truediv__(self, other: "Expression | int") -> "Expression":
        return Operation("/", self, _expression(other))

    def __pow__(self, other: "Expression | int") -> "Expression":
        return Operation("**", self, _expression(other))


class Quantity(Expression):
    """A named number. `short` is how it stands as a result, and `working` how it stands in later lines."""

    def __init__(self, symbol: str, value: Fraction, short: Printed, spread: Fraction | None = None) -> None:
        self.symbol = symbol
        self.value = value if value.denominator.bit_length() < 400 else reals.shortened(value)
        self.short = self.working = short
        self.spread = spread

    def lengthen(self) -> None:
        before, place = self.working, self.working.place
        while self.working.value == before.value and not self.working.is_exact and place > before.place - 40:
            place -= 1
            self.working = at_place(self.value, place, before.is_scientific)

    @property
    def is_carried(self) -> bool:
        return self.working != self.short

    def called(self, symbol: str) -> "Alias":
        return Alias(self, symbol)


@dataclass(frozen=True)
class Alias(Expression):
    quantity: Quantity
    symbol: str


@dataclass(frozen=True)
class Constant(Expression):
    value: int


@dataclass(frozen=True)
class Operation(Expression):
    operator: Literal["+", "-", "*", "/", "**"]
    left: Expression
    right: Expression


@dataclass(frozen=True)
class Function(Expression):
    name: Literal["sqrt", "log", "exp"]
    argument: Expression


def _expression(operand: Expression | int) -> Expression:
    return Constant(operand) if isinstance(operand, int) else operand


def sqrt(argument: Expression) -> Expression:
    return Function("sqrt", argument)


def total(terms: list[Expression]) -> Expression:
    return sum(terms[1:], terms[0])


def quantities(node: Expression) -> Iterator[Quantity]:
    match node:
        case Quantity():
            yield node
        case Alias(quantity):
            yield quantity
        case Operation(_, left, right):
            yield from quantities(left)
            yield from quantities(right)
        case Function(_, argument):
            yield from quantities(argument)


def replaced(node: Expression, definitions: dict[Quantity, Expression]) -> Expression:
    match node:
        case Quantity():
            return definitions.get(node, node)
        case Operation(operator, left, right):
            return Operation(operator, replaced(left, definitions), replaced(right, definitions))
    return node


def evaluate(node: Expression, value_of: Callable[[Quantity], Fraction]) -> Fraction:
    """Raises ArithmeticError where the numbers make it undefined."""
    match node:
        case Quantity():
            return value_of(node)
        case Alias(quantity):
            return value_of(quantity)
        case Constant(value):
            return Fraction(value)
        case Function(name, argument):
            return {"sqrt": reals.sqrt, "log": reals.log, "exp": reals.exp}[name](evaluate(argument, value_of))
    assert isinstance(node, Operation)
    left, right = evaluate(node.left, value_of), evaluate(node.right, value_of)
    match node.operator:
        case "+":
            return left + right
        case "-":
            return left - right
        case "*":
            return left * right
        case "/":
            return left / right
    return reals.power(left, right)


class _Piece(NamedTuple):
    text: str
    binding: int

    def within(self, binding: int, *, is_first: bool = True) -> str:
        is_loose = self.binding < binding or (self.text[0] in "−-" and (not is_first or binding >= POWER))
        return f"({self.text})" if is_loose else self.text


def formula(node: Expression) -> str:
    def symbol(quantity: Quantity | Alias) -> _Piece:
        is_sum = any(sign in quantity.symbol for sign in "−+") and quantity.symbol[0] != "Σ"
        return _Piece(
            quantity.symbol, SUM if is_sum else PRODUCT if quantity.symbol[0] == "Σ" or "^" in quantity.symbol else ATOM
        )

    return _written(node, symbol, " ", True).text


def with_numbers(node: Expression, number: Callable[[Printed], str]) -> str:
    def digits(quantity: Quantity | Alias) -> _Piece:
        shown = _working(quantity)
        return _Piece(number(shown), PRODUCT if shown.is_scientific else ATOM)

    return _written(node, digits, " × ", True).text


def arithmetic(node: Expression) -> str:
    return _written(node, lambda quantity: _Piece(_working(quantity).plain, ATOM), " * ", False).text


def _working(quantity: Quantity | Alias) -> Printed:
    return quantity.quantity.working if isinstance(quantity, Alias) else quantity.working


def _written(node: Expression, leaf: Callable[[Quantity | Alias], _Piece], times: str, is_typeset: bool) -> _Piece:
    match node:
        case Quantity() | Alias():
            return leaf(node)
        case Constant(value):
            return _Piece(str(value), ATOM)
        case Function(name, argument):
            inner = _written(argument, leaf, times, is_typeset).text
            typeset = {"sqrt": rf"\sqrt{{{inner}}}", "log": rf"\ln({inner})", "exp": rf"\exp({inner})"}
            return _Piece(typeset[name] if is_typeset else f"{name}({inner})", ATOM)
    assert isinstance(node, Operation)
    left, right = (_written(side, leaf, times, is_typeset) for side in (node.left, node.right))
    minus = "−" if is_typeset else "-"
    match node.operator:
        case "+" if right.text[0] == minus:  # never "+ −"
            return _Piece(f"{left.text} {minus} {right.text[1:]}", SUM)
        case "+":
            return _Piece(f"{left.text} + {right.text}", SUM)
        case "-":
            if isinstance(node.right, Operation) and node.right.operator == "*" and right.text[0] == minus:
                first, _, rest = right.text.partition(times)
                right = _Piece(f"({first}){times}{rest}", PRODUCT)
            return _Piece(f"{left.text} {minus} {right.within(PRODUCT, is_first=False)}", SUM)
        case "*":
            # Two formulas side by side are a product, unless that would run digits together.
            if left.text[0] == "Σ" and right.text[0] != "Σ":  # else the sum would seem to run on
                left = _Piece(left.text, SUM)
            sign = " × " if times == " " and right.text[0].isdigit() else times
            return _Piece(left.within(PRODUCT) + sign + right.within(PRODUCT, is_first=False), PRODUCT)
        case "/" if is_typeset:
            return _Piece(rf"\frac{{{left.text}}}{{{right.text}}}", POWER)
        case "/":
            return _Piece(f"{left.within(PRODUCT)} / {right.within(POWER)}", PRODUCT)
    if is_typeset:
        return _Piece(f"{left.within(ATOM)}^{{{right.text}}}", POWER)
    return _Piece(f"{left.within(ATOM)} ** {right.within(ATOM)}", POWER)
