"""A report's finding, in the few sentences that open it."""

from collections.abc import Container

from reportgen.fitting.contrasts import Value
from reportgen.i18n.grammar import Name
from reportgen.i18n.text import Text, Words, capitalised, continuing, joined
from reportgen.maths.rounding import brief
from reportgen.prose.bends import groups_told
from reportgen.prose.by_group import by_group
from reportgen.prose.changes import Changes
from reportgen.prose.curves import curve_told, stated_of_a_curve
from reportgen.prose.effects import Change, Effect, Move
from reportgen.prose.interpretation import averaging, shape, spread_of_levels
from reportgen.prose.subject import Subject

MOST_NAMED, MOST_CONTROLS = 5, 9
MOST_HELD = 2  # that are named before the finding
ALIKE = 0.9  # a gap, as a share of the widest
MANY_PER_CENT = 200
MOST_TOLD = 3  # of the predictors in focus; the table has them all


def finding(changes: Changes, bend: Text | None = None) -> list[Text]:
    """The first is the finding itself, with its conditions. A sharp bend goes before the one figure that hides it."""
    first, *rest = _opening(changes)
    say, effects = changes.words.say, changes.effects
    if bend:
        overall = (
            say("Averaged over the whole period,")
            if changes.is_time(effects.lead.column)
            else say("Averaged over the whole range,")
        )
        is_by_group = effects.lead.split_by and groups_told(changes, effects.lead.column)  # the table has the averages
        first, rest = bend, rest if is_by_group else [_after(overall, first), *rest]
    return [_after(_beside_the_rest_in_focus(changes), first), *rest]


def the_rest_in_focus(changes: Changes, doubted: Container[str]) -> list[Text]:
    """But for those that the opening has just put in doubt."""
    effects, sentences = changes.effects, []
    for effect in map(effects.of, effects.focus[1:MOST_TOLD]):
        is_told = effect.column == effects.lead.split_by  # by the finding itself
        if not is_told and effect.column not in doubted:
            first, *rest = told(changes, effect)
            is_clear = effects.is_clear(effect) is not False  # or else the table's figure is enough
            sentences += [_after(changes.words.say("Allowing for all the rest,"), first), *(rest if is_clear else ())]
    return sentences


def _beside_the_rest_in_focus(changes: Changes) -> Text | None:
    say, subject, held = changes.words.say, changes.subject, _held(changes)
    others = [each for each in changes.effects.focus[1:] if each != changes.effects.lead.split_by]
    if not others:
        return _conditions(changes)
    if len(held) > MOST_HELD:
        return say("Allowing for {others} and the other factors,", others=_factors(subject, others))
    return say("Allowing for {others},", others=_factors(subject, others + held))


def _after(conditions: Text | None, sentence: Text) -> Text:
    return joined(conditions, continuing(sentence)) if conditions else sentence


def _opening(changes: Changes) -> list[Text]:
    effects, overall = changes.effects, changes.result.inference.overall
    if effects.focus:
        return told(changes, effects.lead)
    if overall and changes.subject.design.intercept:
        values = _link(changes.subject, changes.subject.design.columns)
        if not changes.result.inference.is_clear(overall.p_value):
            return [changes.words.say("Taken together, {x} show no clear link with {y}.", **values), *_signs(changes)]
        if all(effects.is_clear(each) is False for each in effects.ranked):
            return [
                changes.words.say(
                    "Taken together, {x} are clearly linked with {y}, but the data cannot say which of them "
                    "carries the link.",
                    **values,
                )
            ]
    return told(changes, effects.lead)


def _signs(changes: Changes) -> list[Text]:
    """The table may call a predictor clear, though the model as a whole is not."""
    if not (clear := [each.column for each in changes.effects.ranked if changes.effects.is_clear(each)]):
        return []
    return [
        changes.words.say(
            "The table shows a sign of a link with {x}, but among several factors that could be chance.",
            x=changes.names.listed(clear),
        )
    ]


def _factors(subject: Subject, columns: list[str]) -> str:
    """Nobody can hold a date fixed, so it goes by what it stands for."""
    trend = Name.of(subject.words.term("a factor allowed for", "the trend over time"), "la")
    dates = subject.design.origins
    names = [trend if len(dates) == 1 and name in dates else subject.names.column(name) for name in columns]
    return subject.names.together(names, MOST_CONTROLS)


def stated_changes(changes: Changes) -> list[Change]:
    """Those whose sizes the opening gives."""
    lead = changes.effects.lead
    if lead.kind == "levels":
        return [_stated_gap(changes, lead)]
    if overall := pooled(changes, lead):
        return [overall]
    return stated_of_a_curve(changes, lead) if lead.kind == "curve" else list(lead.changes)


def pooled(changes: Changes, effect: Effect) -> Change | None:
    """The one figure that leads, where it is not clear that the groups have their own. It must bear out the verdict."""
    if not effect.split_by or _varies(changes, effect.column, effect.split_by) is not False:
        return None
    overall, is_clear = changes.effects.again(effect.changes[0], None), changes.effects.is_clear(effect)
    is_at_odds = not is_clear and _is_clear_in_a_group(effect)
    return overall if overall.size.excludes_zero == is_clear and not is_at_odds else None


def _varies(changes: Changes, column: str, other: str) -> bool | None:
    test = changes.effects.contrasts.test(other, column)
    return None if test is None else changes.result.inference.is_clear(test.p_value)


def _averaging(changes: Changes, effect: Effect) -> Text | None:
    others = (effect.split_by,) if effect.split_by and pooled(changes, effect) else effect.averaged_over
    if not others or any(_varies(changes, effect.column, other) is not False for other in others):
        return averaging(changes.subject, effect)
    return changes.words.say(
        "That is an average: it is not clear that the link varies with {other}.", other=changes.names.listed(others)
    )


def _link(subject: Subject, columns: tuple[str, ...]) -> dict[str, Words]:
    names = subject.names
    y = names.column(subject.design.response.column)
    return {"y": y, "x": names.listed(columns, MOST_NAMED)}


def told(changes: Changes, effect: Effect) -> list[Text]:
    size, *rest = _size(changes, effect) or [None]
    sentences = [
        _doubt(changes, effect),
        size,
        _as_a_multiple(changes, effect),
        *rest,
        _averaging(changes, effect),
    ]
    # With a split, two links have been told, and it would not be plain which is meant.
    if not effect.split_by and changes.effects.is_borderline(effect.column):
        say, is_clear = changes.words.say, changes.effects.is_clear(effect)
        sentences.append(
            say("The link is only just clear.") if is_clear else say("It falls only just short of being clear.")
        )
    return [sentence for sentence in sentences if sentence]


def _doubt(changes: Changes, effect: Effect) -> Text | None:
    """What must be said before a size that the data does not establish."""
    subject, say = changes.subject, changes.words.say
    if effect.test is None or changes.effects.is_clear(effect) or _is_clear_in_a_group(effect):
        return None
    values = _link(subject, (effect.column,))
    if changes.is_time(effect.column):  # its column may be called month, which would read as the season
        return say("This model finds no clear trend over time in {y}.", y=values["y"])
    if changes.effects.groups(effect.column):
        return say("The data shows no clear link between {y} and {x}.", **values)
    return say("This model finds no clear link between {y} and {x}.", **values)


def _is_clear_in_a_group(effect: Effect) -> bool:
    return bool(effect.split_by) and any(each.size.excludes_zero for each in effect.changes)


def _size(changes: Changes, effect: Effect) -> list[Text | None]:
    subject, say = changes.subject, changes.words.say
    is_unclear = changes.effects.is_clear(effect) is False
    if effect.kind == "undirected":
        return [
            say(
                "The fit gives no one direction between {y} and {x}, because it takes the inverse of values on both "
                "sides of zero.",
                y=subject.names.column(subject.design.response.column),
                x=subject.names.column(effect.column),
            )
        ]
    if overall := pooled(changes, effect):
        return [_one_figure(changes, effect, overall)]
    if effect.split_by:
        return [
            by_group(changes, effect),
            _unclear_groups(changes, effect),
            _difference_between_groups(changes, effect),
        ]
    if effect.kind == "curve":
        return [] if is_unclear else curve_told(changes, effect)
    if effect.kind == "levels":
        if is_unclear:
            return [_widest_gap(changes, effect), _lone_groups_aside(changes, effect)]
        if changes.effects.is_clear(effect) is None:
            return [spread_of_levels(changes, effect)]
        gap = _between_levels(changes, _stated_gap(changes, effect))
        if changes.from_the_reference(effect):
            return [gap, _like_the_widest(changes, effect)]
        return [gap, _lone_groups_aside(changes, effect), _close_seconds(changes, effect)]
    (change,) = effect.changes
    return [_one_figure(changes, effect, change)]


def _one_figure(changes: Changes, effect: Effect, change: Change) -> Text:
    is_clear = changes.effects.is_clear(effect)
    if is_clear and changes.effects.groups(effect.column):
        return _clear_gap(changes, change)
    return changes.best_guess(change) if is_clear is False and change.size.value else changes.sentence(change)


def _clear_gap(changes: Changes, gap: Change) -> Text:
    assert isinstance(gap.by, Move)
    say = changes.words.say
    values = {"what": changes.level(gap.scale), "size": changes.size(gap), "interval": changes.interval(gap)}
    values |= changes.pair(gap.column, gap.by)
    if gap.size.value > 0:
        told = say("{what} is {size} higher for {one} than for {other}{interval}.", **values)
    else:
        told = say("{what} is {size} lower for {one} than for {other}{interval}.", **values)
    if changes.plain_groups(gap.column):
        return capitalised(told)
    return say("There is a clear link with {x}: {gap}", x=changes.names.column(gap.column), gap=told)


def _level_named(changes: Changes, column: str, level: Value) -> str:
    if plain := changes.plain_groups(column):
        return plain[level]
    return changes.words.plain("“{level}”", level=changes.value(column, level))


def _between_levels(changes: Changes, gap: Change) -> Text:
    assert isinstance(gap.by, Move)
    say, values = changes.words.say, {"size": changes.size(gap), "interval": changes.interval(gap)}
    values |= {"one": _level_named(changes, gap.column, gap.by.end)}
    values |= {"other": _level_named(changes, gap.column, gap.by.start)}
    named = {"what": changes.level(gap.scale), "x": changes.names.column(gap.column)}
    first = say("{what} differs clearly by {x}.", **named)
    if changes.effects.is_borderline(gap.column):
        first = say("{what} seems to differ by {x}.", **named)
    if changes.from_the_reference(changes.effects.of(gap.column)):
        if gap.size.value > 0:
            second = say(
                "Compared with {other}, it is {size} higher for {one}{interval}, which is the widest gap.", **values
            )
        else:
            second = say(
                "Compared with {other}, it is {size} lower for {one}{interval}, which is the widest gap.", **values
            )
    elif gap.size.value > 0:
        second = say("At the widest gap, it is {size} higher for {one} than for {other}{interval}.", **values)
    else:
        second = say("At the widest gap, it is {size} lower for {one} than for {other}{interval}.", **values)
    return joined(capitalised(first), second)


def _like_the_widest(changes: Changes, effect: Effect) -> Text | None:
    widest = changes.widest_from_the_reference(effect)
    alike = [
        _level_named(changes, effect.column, each.by.end)
        for each in effect.changes
        if isinstance(each.by, Move) and each != widest and each.size.value / widest.size.value > ALIKE
    ]
    return (
        changes.words.say("The gap is much the same for {others}.", others=changes.words.listing(alike, 3))
        if alike
        else None
    )


def _as_a_multiple(changes: Changes, effect: Effect) -> Text | None:
    """Few readers take 400% higher for five times as much."""
    stated = stated_changes(changes) if effect is changes.effects.lead and not effect.split_by else []
    if len(stated) != 1 or stated[0].scale != "percent" or stated[0].size.value < MANY_PER_CENT:
        return None
    if not changes.effects.is_clear(effect) or (
        effect.kind == "curve" and changes.effects.has_clear_turn(effect.column)
    ):
        return None
    times = changes.words.about(brief(1 + stated[0].size.value / 100, 2))
    return changes.words.say("That is {times} times as much.", times=times)


def _stated_gap(changes: Changes, effect: Effect) -> Change:
    """It runs the same way as the table's, if the reference is one of its ends."""
    if changes.ranked_levels(effect)[-1] == changes.subject.design.levels[effect.column][0]:
        return changes.widest_from_the_reference(effect)
    return changes.from_the_reference(effect) or changes.extremes(effect)


def _lone_groups_aside(changes: Changes, effect: Effect) -> Text | None:
    if len(changes.ranked_levels(effect)) == len(changes.subject.design.levels[effect.column]):
        return None
    return changes.words.say("That leaves aside any group with very few cases.")


def _close_seconds(changes: Changes, effect: Effect) -> Text | None:
    """The highest or the lowest level may hold its place only by chance."""
    column, ranked = effect.column, changes.ranked_levels(effect)
    pairs = []
    for end, runner_up in ((ranked[-1], ranked[-2]), (ranked[0], ranked[1])):
        gap = changes.effects.between(column, runner_up, end, {}).size
        if gap.limits and not gap.excludes_zero:
            names = {"one": _level_named(changes, column, end), "other": _level_named(changes, column, runner_up)}
            pairs.append(changes.words.plain("between {one} and {other}", **names))
    if not pairs:
        return None
    if len(pairs) == 1:
        return changes.words.say("There is no clear gap {pair}.", pair=pairs[0])
    return changes.words.say("There is no clear gap {top}, nor {bottom}.", top=pairs[0], bottom=pairs[1])


def _widest_gap(changes: Changes, effect: Effect) -> Text:
    gap = changes.extremes(effect)
    assert isinstance(gap.by, Move)
    say, values = changes.words.say, {"size": changes.size(gap)}
    values |= {"high": _level_named(changes, effect.column, gap.by.end)}
    values |= {"low": _level_named(changes, effect.column, gap.by.start)}
    if not gap.size.excludes_zero:
        return say("The widest gap puts {high} {size} above {low}, and could be chance.", **values)
    return say(
        "The widest gap puts {high} {size} above {low}. Taken alone it would be clear, but the widest of several gaps "
        "can be that large by chance.",
        **values,
    )


def _unclear_groups(changes: Changes, effect: Effect) -> Text | None:
    """Whose figures the opening has just given like any other."""
    assert effect.split_by is not None
    unclear = [each.group for each in effect.changes if each.size.excludes_zero is False and each.group is not None]
    if _is_clear_in_a_group(effect) and not changes.effects.is_clear(effect):
        return changes.words.say("Taken together, those figures fall short of a clear link.")
    if not unclear or not changes.effects.is_clear(effect):
        return None
    if len(unclear) == len(effect.changes):
        return changes.words.say("Taken alone, each of those figures could be chance.")
    names = [changes.split_group(effect.split_by, group) for group in unclear]
    return changes.words.say_count(
        "The figure for {groups} could be chance.",
        "The figures for {groups} could be chance.",
        len(names),
        groups=changes.words.listing(names),
    )


def _difference_between_groups(changes: Changes, effect: Effect) -> Text | None:
    assert effect.split_by is not None
    varies, words = _varies(changes, effect.column, effect.split_by), changes.words
    if varies is None:
        return None
    other = changes.names.column(effect.split_by)
    if varies:
        return words.say("The link clearly varies with {other}.", other=other)
    return words.say("It is not clear that the link really varies with {other}.", other=other)


def _conditions(changes: Changes) -> Text | None:
    """What the finding holds fixed. It comes first, since the finding may be false without it."""
    subject, say = changes.subject, changes.words.say
    held, response = _held(changes), subject.design.response
    if not held or not has_a_lead(changes):
        return None
    others = _factors(subject, held)
    if response.transform and not response.natural_logs:
        if len(held) > MOST_HELD:
            return say("With the other factors held at their averages,")
        if all(name in subject.design.levels for name in held):
            return say("Averaged over {others},", others=others)
        return say("With {others} held at average values,", others=others)
    if len(held) > MOST_HELD:
        return say("Allowing for the other factors,")
    return say("Allowing for {others},", others=others)


def _held(changes: Changes) -> list[str]:
    effects = changes.effects
    told = [effects.of(name) for name in effects.focus] or [effects.lead]
    named = {name for each in told for name in (each.column, each.split_by)}
    return [name for name in changes.subject.design.columns if name not in named]


def has_a_lead(changes: Changes) -> bool:
    """Whether the opening tells one predictor, and not all of them together."""
    inference = changes.result.inference
    if changes.effects.focus or not inference.overall or not changes.subject.design.intercept:
        return True
    some_stand_out = any(changes.effects.is_clear(each) is not False for each in changes.effects.ranked)
    return inference.is_clear(inference.overall.p_value) and some_stand_out


def the_others(changes: Changes) -> list[Text]:
    """One line on the controls or, with no focus, on a peak or a trough, which the table does not show plainly."""
    subject, say, effects = changes.subject, changes.words.say, changes.effects
    if not effects.focus:
        others = (each for each in effects.ranked if each is not effects.lead and effects.is_clear(each))
        turning = (each for each in others if effects.has_clear_turn(each.column))
        return [shape(changes, each) for each in turning if not effects.is_rough(each.column)][:1]
    held = _held(changes)
    # They get no verdicts: the cautions try only the finding, and a control's own link is not the question.
    return [say("The other factors are {others}.", others=_factors(subject, held))] if len(held) > MOST_HELD else []
