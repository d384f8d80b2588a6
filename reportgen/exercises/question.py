"""A question as data. The sheet, the key and the table of answers are views of it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from reportgen.config.worksheet import QuestionKeys
from reportgen.document.drafts import Draft
from reportgen.exercises.solver import Solver
from reportgen.i18n.text import Words
from reportgen.maths.expression import Quantity


@dataclass(frozen=True)
class Part:
    """A number that the student must find. Its working is the step of the solution that gives this quantity."""

    quantity: Quantity
    name: str
    slips: Mapping[str, Fraction] = field(default_factory=dict)  # what each common mistake gives
    is_delicate: bool = False  # it rests on a small difference of large sums
    most: Fraction | None = None  # the greatest size that it can have
    unit: str | None = None
    rarer_slips: Mapping[str, Fraction] = field(default_factory=dict)  # marking knows them, but the key has no room


@dataclass(frozen=True)
class Question:
    text: Words
    points: float
    room: int  # lines to write on
    solution: Sequence[Draft] = ()
    given: Sequence[Draft] = ()
    parts: Sequence[Part] = ()
    credits: Sequence[Words] = ()  # what shares the points, where no number does


QuestionKind = Callable[[Solver, QuestionKeys], Question]  # raises UnanswerableError if it cannot be set
