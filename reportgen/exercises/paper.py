"""A worksheet's questions, put together as the student's sheet and as the key."""

from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from string import ascii_lowercase

from reportgen.config.worksheet import QuestionKeys
from reportgen.document.blocks import Answer, Block, Paragraph, QuestionBlock, Room
from reportgen.document.compose import Composer
from reportgen.document.context import Context
from reportgen.document.drafts import Draft, Working
from reportgen.document.model import Chapter, Document, Section
from reportgen.document.outline import Outline
from reportgen.document.settling import settled, steps_in
from reportgen.errors import ConfigError
from reportgen.exercises import front
from reportgen.exercises.answers import answers_of, precision_note
from reportgen.exercises.derivation import UnanswerableError
from reportgen.exercises.givens import solver_for
from reportgen.exercises.marking_aid import marking_aid
from reportgen.exercises.own_words import OwnWords
from reportgen.exercises.question import Question
from reportgen.exercises.questions import question_named
from reportgen.exercises.routes import other_routes
from reportgen.exercises.solver import Solver
from reportgen.fitting.result import Result
from reportgen.i18n.text import Words
from reportgen.i18n.wording import Wording
from reportgen.maths.expression import Quantity
from reportgen.maths.rounding import brief
from reportgen.working.estimates import MOST_IN_A_LINE, Estimates


@dataclass(frozen=True)
class Exercise:
    sheet: tuple[Block, ...]
    key: tuple[Block, ...]
    points: float


def sheet_and_key(composer: Composer, results: list[Result]) -> tuple[Document, Document]:
    """The sheet is given no results to leak."""
    words, sheets, keys, points = composer.words, [], [], 0.0
    told: set[str] = set()  # instructions that an earlier exercise has printed
    for result in results:
        context = composer.context(result, Outline())
        exercise = _exercise(composer, context, told)
        keys.append(composer.chapter(context, [Section("exercise", "", exercise.key)]))
        sheets.append(Chapter(keys[-1].title, keys[-1].intro, (Section("exercise", "", exercise.sheet),)))
        points += exercise.points
    title = composer.subject(results[0]) if len(results) == 1 else words.plain("Regression exercises")
    sheet = replace(composer.front(title, sheets), points=_worth(points, words))
    key = replace(sheet, title=words.plain("{title}: answer key", title=sheet.title), analyses=tuple(keys), is_key=True)
    return sheet, composer.checked(replace(key, sheet=sheet), results)


def _worth(points: float, words: Wording, digits: int = 6) -> str:
    shown = brief(points, digits)
    text = words.say_count("{number} point", "{number} points", Decimal(shown.plain), number=words.number(shown))
    return str(text) if points else ""


def _usual_questions(solver: Solver) -> list[Question]:
    found = []
    for ask in solver.usual:
        with suppress(UnanswerableError):
            found.append(question_named(ask)(solver, QuestionKeys(ask=ask)))
    return found


def _questions(composer: Composer, solver: Solver) -> list[Question]:
    wanted = solver.context.analysis.worksheet.questions
    if wanted is None:
        return _usual_questions(solver)
    found, asked = [], set()
    for keys in wanted:
        try:
            if keys.ask and (keys.ask, keys.term, keys.alternative) in asked:
                raise UnanswerableError("is asked twice")
            asked.add((keys.ask, keys.term, keys.alternative))
            found.append(question_named(keys.ask)(solver, keys) if keys.ask else Question("", points=1, room=5))
        except UnanswerableError as reason:
            raise ConfigError(f"worksheet.questions: '{keys.ask}' {reason}.") from None
    # Only now, so that the teacher's words can quote any step of any question.
    pairs = enumerate(zip(found, wanted, strict=True))
    return [_reworded(composer, solver, question, keys, ascii_lowercase[at]) for at, (question, keys) in pairs]


def _reworded(composer: Composer, solver: Solver, usual: Question, keys: QuestionKeys, letter: str) -> Question:
    place = f"worksheet.questions, question ({letter})"
    text, answer = (OwnWords(solver, source, place, composer.filled) for source in (keys.text, keys.answer))
    title, rest = usual.text, text.blocks
    if rest:
        title, rest = (rest[0].text, rest[1:]) if isinstance(rest[0], Paragraph) else ("", rest)
    return replace(
        usual,
        text=title,
        points=usual.points if keys.points is None else keys.points,
        given=[*rest, *usual.given, *solver.needs(*answer.uses)],
        solution=[*rest, *usual.solution, *solver.working(*answer.uses), *answer.blocks],
    )


def _each_part_once(questions: Iterable[Question]) -> list[Question]:
    """A number earns points where it is first asked for."""
    asked: set[Quantity] = set()
    found = []
    for question in questions:
        found.append(replace(question, parts=[part for part in question.parts if part.quantity not in asked]))
        asked |= {part.quantity for part in question.parts}
    return found


def _each_once(context: Context, passages: Iterable[Iterable[Draft]]) -> list[list[Draft]]:
    said: set[Hashable] = set()
    return [_lined_up(context.outline.unsaid(passage, said)) for passage in passages]


def _lined_up(drafts: Iterable[Draft]) -> list[Draft]:
    """Steps that follow each other share a display."""
    found: list[Draft] = []
    for draft in drafts:
        last = found[-1] if found else None
        if isinstance(draft, Working) and isinstance(last, Working) and steps_in([draft]) and steps_in([last]):
            found[-1] = Working(last.lines + draft.lines)
        else:
            found.append(draft)
    return found


def _with_student_s_equation(solver: Solver) -> Context:
    """The fitted equation has the coefficients that follow from the givens."""
    solver.context.estimates.hold_equation()
    estimates = Estimates(solver.q)
    with suppress(UnanswerableError):
        estimates.stated = {index: solver.stated(index) for index in solver.fit.indices}
    return replace(solver.context, estimates=estimates)


def _scheme(question: Question, answers: Sequence[Answer], words: Wording) -> list[Block]:
    """What each point is for."""
    earners: list[Words] = [f"{answer.name} ({answer.value})" for answer in answers] or [*question.credits]
    if not (earners and question.points):
        return []
    share = _worth(question.points / len(earners), words, 3)
    entries = [words.plain("{what}: {points}", what=what, points=share) for what in earners]
    sentences = [words.plain("; ").join(entries) + "."]
    if answers and question.credits:
        credits = words.listing(list(map(str, question.credits)))
        sentences.append(words.plain("Check also {credits}, and take points off for a fault in them.", credits=credits))
    text = " ".join(sentences)
    return [Paragraph(text if answers else text[0].upper() + text[1:], "note", words.plain("Points."))]


def _instructions(composer: Composer, solver: Solver, answers: Sequence[Answer], told: set[str]) -> list[Block]:
    source = solver.context.analysis.worksheet.instructions or ""
    own = OwnWords(solver, None if source in told else source, "worksheet.instructions", composer.filled).blocks
    precision = precision_note(answers, solver.words)
    is_new = precision and str(precision) not in told
    told |= {source, str(precision)}
    return [*own, *([Paragraph(precision)] if precision and is_new else [])]


def _fewer_digits(answers: Sequence[Answer], words: Wording, told: set[str]) -> list[Block]:
    """Otherwise the key would seem to break the paper's own instruction."""
    note = words.say("The working below shows only the digits that each line needs, which may be fewer.")
    if not answers or str(note) in told:
        return []
    told.add(str(note))
    return [Paragraph(note, "note")]


def _exercise(composer: Composer, context: Context, told: set[str]) -> Exercise:
    if context.fit.p > MOST_IN_A_LINE:
        raise ConfigError(
            f"template: a worksheet takes at most {MOST_IN_A_LINE} coefficients, as it is worked by hand."
        )
    words, solver, has_formulas = context.words, solver_for(context), context.analysis.worksheet.formulas
    questions = _each_part_once(_questions(composer, solver))
    start = [*front.symbols(solver, has_formulas=has_formulas), *solver.opening()]
    givens = _each_once(context, [start, *(question.given for question in questions)])
    solutions = _each_once(context, (question.solution for question in questions))
    steps = steps_in(draft for solution in solutions for draft in solution)
    opening, *passages = settled(_with_student_s_equation(solver), givens + solutions)
    is_in_a_class = composer.job.config.variants is not None
    answers = answers_of(context, questions, steps, other_routes(solver, steps), is_in_a_class=is_in_a_class)
    every_answer = [answer for own in answers for answer in own]
    instructions = _instructions(composer, solver, every_answer, told)
    sheet = [*instructions, *opening, *(front.formula_box(solver, steps) if has_formulas else [])]
    key = [*instructions, *_fewer_digits(every_answer, words, told), *opening]
    for at, question in enumerate(questions):
        points = words.cell(question.points, brief(question.points, 6))
        asked = QuestionBlock(ascii_lowercase[at], question.text, points, _worth(question.points, words), ())
        sheet.append(replace(asked, blocks=(*passages[at], *([Room(question.room)] if question.room else []))))
        solution = (*passages[len(questions) + at], *_scheme(question, answers[at], words))
        key.append(replace(asked, blocks=solution, answers=answers[at]))
    key += marking_aid(every_answer, words)
    return Exercise(tuple(sheet), tuple(key), sum(question.points for question in questions))
