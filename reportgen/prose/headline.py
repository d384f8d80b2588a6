"""A report's finding, in the few sentences that open it."""

from collections.abc import Container

from reportgen.i18n.grammar import Name
from reportgen.i18n.text import Text, Words, capitalised, continuing, joined
from reportgen.maths.rounding import brief, magnitude, rounded
from reportgen.prose.bends import Bend
from reportgen.prose.changes import Changes
from reportgen.prose.curves import curve_told, stated_of_a_curve
from reportgen.prose.effects import Change, Effect, Effects, Move
from reportgen.prose.in_turn import groups_in_turn, is_told_by_group, pooled
from reportgen.prose.interpretation import averaging, shape
from reportgen.prose.levels import levels_told, stated_gap
from reportgen.prose.subject import Subject
from reportgen.prose.two_slopes import groups_told

MOST_NAMED, MOST_CONTROLS = 5, 9
MOST_HELD = 2  # that are named before the finding
MANY_PER_CENT = 200
MOST_TOLD = 3  # of the predictors in focus; the table has them all


def finding(changes: Changes, bend: Bend | None = None, detail: Text | None = None) -> list[Text]:
    """The first is the finding itself, with its conditions. A sharp bend goes before the one figure that hides it."""
    first, *rest = _opening(changes)
    say, effects, is_time = changes.words.say, changes.effects, changes.is_time(changes.effects.lead.column)
    if bend and bend.text:
        overall = say("Averaged over the whole period,") if is_time else say("Averaged over the whole range,")
        if effects.lead.split_by and groups_told(changes, effects.lead.column):  # the table has the averages
            first = bend.text
        else:
            first, rest = bend.text, [] if bend.slopes else [_after(overall, first), *rest]
    if detail:  # it must follow the figure, which a doubt about the link goes before
        rest.insert(int(effects.is_clear(effects.lead) is False), detail)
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
        return [stated_gap(changes, lead)]
    if overall := pooled(changes, lead):
        return [overall]
    return stated_of_a_curve(changes, lead) if lead.kind == "curve" else list(lead.changes)


def _averaging(changes: Changes, effect: Effect) -> Text | None:
    others = (effect.split_by,) if effect.split_by and pooled(changes, effect) else effect.averaged_over
    if not others or any(changes.effects.varies(effect.column, other) is not False for other in others):
        return averaging(changes.subject, effect)
    if len(others) == 1 and changes.effects.is_borderline(others[0], effect.column):
        other = changes.names.column(others[0])
        return changes.words.say(
            "That is an average: there are signs, just short of clear, that it varies with {other}.", other=other
        )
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
        _both_shares(changes, effect),
        *rest,
        _averaging(changes, effect),
    ]
    # With a split, two links have been told, and it would not be plain which is meant.
    if not effect.split_by and changes.effects.is_borderline(effect.column):
        say, is_clear = changes.words.say, changes.effects.is_clear(effect)
        sentences.append(
            say("The link is only just clear.") if is_clear else say("The link falls only just short of being clear.")
        )
    return [sentence for sentence in sentences if sentence]


def _doubt(changes: Changes, effect: Effect) -> Text | None:
    """What must be said before a size that the data does not establish."""
    subject, say = changes.subject, changes.words.say
    if effect.test is None or changes.effects.is_clear(effect) or is_told_by_group(changes, effect):
        return None
    values = _link(subject, (effect.column,))
    if changes.is_time(effect.column):  # its column may be called month, which would read as the season
        return say("This model finds no clear trend over time in {y}.", y=values["y"])
    if changes.effects.groups(effect.column):
        return say("The data shows no clear link between {y} and {x}.", **values)
    return say("This model finds no clear link between {y} and {x}.", **values)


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
        return groups_in_turn(changes, effect)
    if effect.kind == "curve":
        return [] if is_unclear else curve_told(changes, effect)
    if effect.kind == "levels":
        return levels_told(changes, effect)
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


def _both_shares(changes: Changes, effect: Effect) -> Text | None:
    """A gap of 3 points means little until one knows that it is 9% against 6%."""
    gap = effect.changes[0] if len(effect.changes) == 1 else None
    if not (gap and gap.scale == "points" and isinstance(gap.by, Move) and changes.effects.groups(effect.column)):
        return None
    contrasts, (low, high) = changes.effects.contrasts, changes.result.extent(changes.subject.design.response)
    fitted = (contrasts.value(contrasts.row({effect.column: at})) for at in (gap.by.end, gap.by.start))
    shares = [100 * (each - low) / (high - low) for each in fitted]
    if not (gap.size.value and all(0 < each < 100 for each in shares)):
        return None
    coarse = min(magnitude(gap.size.value), magnitude(min(shares)), 0)
    for place in (coarse, coarse - 1, coarse - 2):  # the reader will subtract them
        ends = [rounded(each, place) for each in shares]
        told = max(place, changes.shown(gap).value.place)
        if rounded(ends[0].value - ends[1].value, told).value == rounded(gap.size.value, told).value:
            break
    one, other = (changes.amount(each, "percent") for each in ends)
    if len(changes.subject.design.columns) > 1:
        return changes.words.say("With that allowance, it is about {one} against {other}.", one=one, other=other)
    return changes.words.say("That is about {one} against {other}.", one=one, other=other)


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


def the_others(changes: Changes, tabled: Effects, unsure: Container[str]) -> list[Text]:
    """One line on the controls or, with no focus, on the other clear links, and on a peak or a trough among them."""
    if not changes.effects.focus:
        return _also_clear(changes, tabled, unsure) if has_a_lead(changes) else []
    held, say = _held(changes), changes.words.say
    # They get no verdicts: the cautions try only the finding, and a control's own link is not the question.
    return (
        [say("The other factors are {others}.", others=_factors(changes.subject, held))]
        if len(held) > MOST_HELD
        else []
    )


def _also_clear(changes: Changes, tabled: Effects, unsure: Container[str]) -> list[Text]:
    effects, lead = changes.effects, changes.effects.lead.column
    # One with which it clearly varies has been named already.
    told = (lead, *(name for name in effects.partners(lead) if effects.varies(lead, name)))
    others = [each for each in effects.ranked if each.column not in told and tabled.is_clear(tabled.of(each.column))]
    turning = (each for each in others if effects.has_clear_turn(each.column))
    shapes = [shape(changes, each) for each in turning if not effects.is_rough(each.column)][:1]
    firm = [each.column for each in others if each.column not in unsure and not tabled.is_borderline(each.column)]
    if not firm:
        return shapes
    also = changes.words.say_count(
        "There is also a clear link with {x}.",
        "There are also clear links with {x}.",
        len(firm),
        x=changes.names.listed(firm, MOST_NAMED),
    )
    return [also, *shapes]
