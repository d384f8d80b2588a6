"""A worksheet's questions, with what the student is given and what the key shows."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from string import ascii_lowercase

from reportgen.config import analysis as config
from reportgen.document import marking
from reportgen.document.blocks import Block, Paragraph, Question, Room, Table
from reportgen.document.meaning import confidence, significance
from reportgen.document.scene import Draft, Drafts, Scene
from reportgen.document.sections import correlation, fit, inference, prediction, residuals
from reportgen.document.sections.data import data_table
from reportgen.document.tables import blanked
from reportgen.document.verdicts import by_r_squared, by_residuals, share_explained
from reportgen.errors import ConfigError
from reportgen.fitting.least_squares import Y
from reportgen.wording.rounding import brief
from reportgen.wording.text import Words
from reportgen.working import variation
from reportgen.working.columns import MOST_ROWS, Series
from reportgen.working.estimates import MOST_IN_A_LINE
from reportgen.working.predictions import WorkedPrediction


@dataclass
class Task:
    text: Words
    points: float
    room: int  # lines to write on
    answer: Iterable[Draft]
    given: list[Draft] = field(default_factory=list)
    marked: tuple[str, ...] = ()  # the steps whose results are the answers


@dataclass(frozen=True)
class Exercise:
    sheet: tuple[Block, ...]
    key: tuple[Block, ...]
    points: float
    answers: dict[str, str]


def points_text(points: float, scene: Scene) -> str:
    number = scene.words.number(brief(points, 6))
    return str(scene.words.say_count("{number} point", "{number} points", 1 if points == 1 else 2, number=number))


def exercise(scene: Scene) -> Exercise:
    setter = _Setter(scene)
    opening: list[Draft] = [*scene.key(), data_table(scene)]
    tasks = [setter.task(question) for question in scene.analysis.worksheet.questions or setter.usual_questions()]
    made = scene.finish([opening, *(part for task in tasks for part in (task.given, task.answer))])
    sheet, key = list(made[0]), list(made[0])
    for letter, task, given, answer in zip(ascii_lowercase, tasks, made[1::2], made[2::2], strict=False):
        points = points_text(task.points, scene) if task.points else ""
        sheet.append(Question(letter, task.text, points, (*given, *([Room(task.room)] if task.room else []))))
        key.append(Question(letter, task.text, points, answer))
    answers = marking.answers(scene, [name for task in tasks for name in task.marked])
    key += marking.aid(scene, answers)
    return Exercise(tuple(sheet), tuple(key), sum(task.points for task in tasks), marking.cells(answers))


class _Setter:
    def __init__(self, scene: Scene) -> None:
        self.scene, self.say, self.design = scene, scene.words.say, scene.design
        self.blanks = scene.analysis.worksheet.blanks
        self._worked: set[str] = set()
        if self.blanks == "all" and scene.fit.n > MOST_ROWS:
            raise ConfigError(
                f"worksheet.blanks: past {MOST_ROWS} rows a sheet omits some, so students need the totals. "
                "Use 'lecture'."
            )
        if scene.fit.p > MOST_IN_A_LINE:
            raise ConfigError(
                f"template: a worksheet takes at most {MOST_IN_A_LINE} coefficients, as it is worked by hand."
            )

    def usual_questions(self) -> list[config.Question]:
        asks: list[config.Ask] = ["plot", "line", "predict", "r_squared", "suitability"]
        return [config.Question(ask=ask) for ask in asks if self._obstacle(ask) is None]

    def _obstacle(self, ask: config.Ask) -> str | None:
        scene = self.scene
        if ask == "plot" and not (self.design.has_one_x and scene.fit.n <= MOST_ROWS):
            return f"needs one numeric term and at most {MOST_ROWS} rows"
        if ask == "correlation" and not self.design.is_line:
            return "needs a straight line with an intercept"
        if ask == "predict" and not 0 < len(scene.result.predictions) <= prediction.MOST_WORKED:
            return f"needs 1 to {prediction.MOST_WORKED} points under the key 'predict'"
        if ask in ("test", "interval", "anova", "residuals") and not scene.has_residuals:
            return "has no answer, because the model fits exactly"
        if ask in ("test", "interval", "anova") and scene.result.inference.is_robust:
            return "is worked by hand, so it needs classical standard_errors"
        return "is asked twice" if ask in self._worked else None

    def task(self, question: config.Question) -> Task:
        if question.ask is None:
            task = Task("", 1, 5, [])
        elif obstacle := self._obstacle(question.ask):
            raise ConfigError(f"worksheet.questions: '{question.ask}' {obstacle}.")
        else:
            self._worked.add(question.ask)
            task = getattr(self, f"_{question.ask}")()
        task.text = question.text or task.text
        task.points = task.points if question.points is None else question.points
        task.answer = [*task.answer, *([Paragraph(question.answer)] if question.answer else [])]
        return task

    def _once(self, name: str, drafts: Drafts) -> list[Draft]:
        is_new = name not in self._worked
        self._worked.add(name)
        return list(drafts) if is_new else []

    def _to_fill_in(self, table: Callable[[], Table], series: list[Series], *, is_answer: bool = False) -> list[Draft]:
        if self.blanks == "none" and not is_answer:
            return [table]
        given = 1 + sum(one.is_data for one in series)
        return [lambda: blanked(table(), given, keeps_hints=self.blanks == "lecture" and not is_answer)]

    def _plot(self) -> Task:
        scene, values = self.scene, {"y": self.scene.y_name, "x": self.scene.x_name}
        empty = scene.figure(
            "axes",
            self.say("Axes for plotting {y} against {x}.", **values),
            lambda look: scene.atlas.lines.empty(look),
            "grid",
        )
        answer = scene.figure(
            "scatter",
            self.say("Scatter plot of {y} against {x}.", **values),
            lambda look: scene.atlas.lines.scatter(look),
        )
        return Task(self.say("Plot the data on the axes."), 2, 0, [answer], [empty])

    def _line(self) -> Task:
        scene, given = self.scene, []
        if scene.estimates.by_hand or self.design.has_one_x:
            series = scene.columns.for_fit()
            given = self._to_fill_in(scene.table("fit", fit.calculation_caption(scene), series), series)
        text = (
            self.say("Find the least squares line of $y$ on $x$.")
            if self.design.has_one_x
            else self.say("Find the least squares equation for $y$.")
        )
        if not self.design.intercept:
            text = self.say("Find the least squares fit for $y$, with no intercept.")
        return Task(text, 4, 8, fit.working(scene), given, tuple(map(scene.q.step_id, reversed(scene.fit.places))))

    def _predict(self) -> Task:
        scene = self.scene
        worked = [WorkedPrediction(scene.estimates, place) for place in range(len(scene.result.predictions))]
        points = "; ".join(scene.names.point(one.place) for one in worked)
        text = self.say("Estimate {y} at {point}.", y=scene.names.column(self.design.response.column), point=points)
        answer = [draft for one in worked for draft in prediction.working(scene, one)]
        return Task(
            text,
            len(worked),
            3 * len(worked),
            answer,
            marked=tuple(one.name + "_own_units" * bool(self.design.response.transform) for one in worked),
        )

    def _residuals(self) -> Task:
        series = self.scene.columns.for_residuals()
        given = self._to_fill_in(
            self.scene.table("residuals", self.say("Fitted values and residuals."), series), series, is_answer=True
        )
        return Task(
            self.say("Find the fitted values, the residuals and the sum of their squares."),
            3,
            2,
            residuals.working(self.scene),
            given,
        )

    def _squares(self) -> tuple[list[Draft], list[Draft]]:
        """The table of squared deviations, for the sheet and for the key, with the first question that needs it."""
        scene, columns = self.scene, self.scene.columns
        if "squares" in self._worked:
            return [], []
        self._worked.add("squares")
        if self.design.is_line:
            series = [*columns.data(), columns.centred_product(1, 1), columns.centred_product(Y, Y)]
            table = scene.table("variation", self.say("Squared deviations from the means."), series)
            return self._to_fill_in(table, series), [table]
        return [], [
            scene.table("variation", self.say("Total, explained and unexplained squares."), columns.for_variation())
        ]

    def _r_squared(self) -> Task:
        scene = self.scene
        given, answer = self._squares()
        step = (
            variation.r_squared_from_slope(scene.q, is_first=True)
            if self.design.is_line
            else variation.r_squared(scene.q)
        )
        answer += [scene.work(step), Paragraph(share_explained(scene))]
        return Task(self.say("Find the coefficient of determination, $R^2$."), 3, 4, answer, given, ("r_squared",))

    def _correlation(self) -> Task:
        given, answer = self._squares()
        return Task(
            self.say("Find the correlation coefficient, $r$."),
            2,
            5,
            [*answer, *correlation.working(self.scene)],
            given,
            ("r",),
        )

    def _suitability(self) -> Task:
        return Task(
            self.say("Discuss how well the model suits the data."),
            2,
            4,
            [by_r_squared(self.scene), by_residuals(self.scene)],
        )

    def _inference(self, text: Words, points: int, answer: Drafts, marked: tuple[str, ...]) -> Task:
        """A question that needs s², which the first such question works out."""
        scene = self.scene
        given, first = self._squares()
        if "variance" not in self._worked and self.design.is_line:
            first += [
                scene.lead_in(
                    self.say(
                        "With $S_{xy} = {products}$, the residual sum of squares follows from the slope:",
                        products="Σ" + scene.q.deviations(1, Y),
                    )
                ),
                scene.work(variation.residual_routes(scene.q)[0]),
            ]
        return Task(
            text,
            points,
            2 * points + 1,
            [*first, *self._once("variance", inference.variance(scene)), *answer],
            given,
            marked,
        )

    def _about_the_slope(self, working: Drafts) -> Drafts:
        yield from self._once("error", inference.standard_error(self.scene, 1))
        yield from working

    def _test(self) -> Task:
        scene, name = self.scene, self.scene.q.step_id(1)
        parameter = scene.q.symbol(1, is_estimate=False)
        text = self.say(
            "Test at the {level} level whether ${parameter}$ differs from zero.",
            level=significance(scene),
            parameter=parameter,
        )
        return self._inference(
            text, 4, self._about_the_slope(inference.test(scene, 1)), (f"{name}_std_error", f"{name}_t")
        )

    def _interval(self) -> Task:
        scene, name = self.scene, self.scene.q.step_id(1)
        parameter = scene.q.symbol(1, is_estimate=False)
        text = self.say(
            "Find a {level} confidence interval for ${parameter}$.", level=confidence(scene), parameter=parameter
        )
        return self._inference(
            text, 3, self._about_the_slope(inference.interval(scene, 1)), (f"{name}_conf_low", f"{name}_conf_high")
        )

    def _anova(self) -> Task:
        text = self.say(
            "Draw up the analysis of variance table, and carry out the $F$ test at the {level} level.",
            level=significance(self.scene),
        )
        return self._inference(text, 4, inference.anova(self.scene), ("f_statistic",))
