"""What the oracle calls for on page one, and where the coefficients are put into words."""

from statistics import median

from tests.pages import changes
from tests.pages import claims_verdicts as verdicts
from tests.pages.changes import LOGS
from tests.pages.claims import claim, hedged, levels
from tests.pages.oracle import Factor, Model, floats
from tests.pages.phrases import NOTES, Summarised


def step_words(words, factor, step):
    if isinstance(step, str):
        return words(step)
    if unit := words.unit(factor):
        return words("centimetre") if step == 1 else words("step", amount=words.typed(step) + unit)
    return words("unit") if step == 1 else words("units", amount=words.typed(step), plural="s" * (step >= 2))


def response_words(m, words, *, is_literal):
    if m.response.transform in LOGS:
        return {"y": words.column("y"), "unit": words("percent")}
    factor = m.response if is_literal else Factor("y")
    return {"y": words.factor(factor), "unit": words.unit(factor)}


def end_words(words, column, value):
    return words.cell(column, value) + words.unit(Factor(column))


def sized(m, words, change, *, is_literal):
    """The values of a sentence that gives a change, and the interval that ends it."""
    size, *limits = [change.size] if is_literal else changes.in_summary(m, change.size, change.limits)
    values = response_words(m, words, is_literal=is_literal) | {
        "size": abs(size if isinstance(size, Summarised) else hedged(m, size))
    }
    if limits:
        spans_zero = change.limits[0] < 0 < change.limits[1]
        low, high = map(abs, limits) if spans_zero else sorted(map(abs, limits))
        unit = values["unit"]
        first = unit * (unit.strip() == "%")
        values["then"] = "interval" + "_over_zero" * spans_zero, {"low": low, "high": high, "first": first, **levels(m)}
    return values


def sentence(m, words, column, change, *, is_literal, is_clear=True):
    values, is_up = sized(m, words, change, is_literal=is_literal), change.size > 0
    if change.ends:
        start, end = (end_words(words, column, value) for value in change.ends)
        down, up = ("lower", "higher") if column in m.levels else ("falls_by", "rises_by")
        return claim(up if is_up else down, x=words.column(column), start=start, end=end, **values)
    (factor,) = changes.factors(m, column)
    values |= {"x": words.column(column) if factor.transform in LOGS else words.factor(factor)}
    values |= {"step": step_words(words, factor, change.step)}
    if not change.size:
        return claim("flat", **values)
    is_bare = not (factor.transform or words.unit(factor) or isinstance(change.step, str) or change.step == 1)
    number = change.step if isinstance(change.step, str) else words.typed(change.step)
    rise = f"{number}{words('percent') if factor.transform in LOGS else words.unit(factor)}"
    if not is_clear:
        return claim("guess", **values | {"step": rise})
    if factor.transform in LOGS or is_bare:
        way = [["down", "up"], ["less", "more"]][values["unit"] == " kg"][bool(is_up)]
        return claim(f"{way}_for_a_rise", **values | {"step": rise})
    if column == "day":
        return claim("rise" if is_up else "fall", **values)
    return claim([["decrease", "increase"], ["less", "more"]][values["unit"] == " kg"][bool(is_up)], **values)


def by_group(m, words, column, found, *, is_literal):
    step = step_words(words, Factor(column), found[0].step)
    is_one_way = not is_literal and all(min(each.limits) > 0 for each in found)
    if not (is_literal or is_one_way):
        for change in found:
            size, group = (
                changes.in_summary(m, change.size, change.limits)[0],
                words.cell(changes.partner(m, column), change.group),
            )
            yield claim("up_in_group" if change.size > 0 else "down_in_group", size=abs(size), group=group)
        yield from [claim("increase", step=step, x=words.column(column))] * (words.language == "en")
        return
    yield claim("all_rise" if is_one_way else "by_group", step=step, x=words.column(column), y=words.column("y"))
    for change in found:
        size = change.size if is_literal else changes.in_summary(m, change.size, change.limits)[0]
        group = words.cell(changes.partner(m, column), change.group)
        yield claim("rise_in_group" if is_one_way else "in_group", size=size, group=group)


def shape(m, words, *, is_literal):
    x = words.column("x")
    if m.k > 2:
        return claim("curve", x=x)
    if m.p_values[2] >= m.alpha:
        return claim("no_bend")
    if (turn := changes.turning_point(m)) is None:
        return claim("bends_up" if m.b[2] > 0 else "bends_down", x=x)
    value = turn if is_literal else Summarised(turn, changes.magnitude(min(turn, m.frame.x.std(ddof=0))) - 1)
    return claim("trough" if m.b[2] > 0 else "peak", x=x, value=value, unit=words.unit(Factor("x")))


def averaged(m, words, column):
    if (other := changes.partner(m, column)) and not changes.is_split(m, column):
        yield claim("averaged", x=words.column(column), names=words.column(other))


def meanings(m, words):
    if len(m.columns) > 1:
        yield claim("held_fixed")
    for column in m.columns:
        found = changes.changes_of(m, column, is_literal=True)
        if changes.is_split(m, column):
            yield from by_group(m, words, column, found, is_literal=True)
        elif column not in m.levels and len(found) > 1:
            yield shape(m, words, is_literal=True)
        else:
            yield from (sentence(m, words, column, change, is_literal=True) for change in found)
        yield from averaged(m, words, column)


def curve(m, words, column, found):
    key, values = shape(m, words, is_literal=False)
    if key in ("peak", "trough"):
        yield key, values
        first, (key, values) = (sentence(m, words, column, change, is_literal=False) for change in found)
        yield from (first, (f"then_{key}", values))
        return
    course = {"bends_up": "climbs_faster", "bends_down": "falls_faster", "curve": "climbs_slower"}.get(key)
    yield claim(course or key)
    overall = changes.move(m, column, found[0].ends[0], found[-1].ends[1])
    yield sentence(m, words, column, overall, is_literal=False)


def finding(m, words, column):
    found, p = changes.changes_of(m, column), 0 if m.is_exact else changes.joint_p(m, column)
    if p >= m.alpha:
        yield claim("unrelated", y=words.column("y"), x=words.column(column))
    if changes.is_split(m, column):
        yield from by_group(m, words, column, found, is_literal=False)
        assert changes.joint_p(m, column, changes.partner(m, column)) < m.alpha
        yield claim("groups_differ")
    elif column in m.levels:
        order = sorted(m.levels[column], key=lambda level: changes.mean_row(m, g=level) @ m.b)
        gap = sized(m, words, changes.move(m, column, order[0], order[-1]), is_literal=False)
        yield claim("extreme_levels", x=words.column(column), start=order[0], end=order[-1], **gap)
    elif len(found) > 1:
        yield from curve(m, words, column, found)
    else:
        yield sentence(m, words, column, found[0], is_literal=False, is_clear=p < m.alpha)
    yield from averaged(m, words, column)


def rests_on(m, words):
    if m.time == "day":
        yield claim("rests_on_span", n=m.n, start=words.day(m.frame.day.min()), end=words.day(m.frame.day.max()))
    else:
        yield claim("rests_on", n=m.n)
    if m.cluster:
        yield claim("in_clusters", count=m.frame[m.cluster].nunique(), x=m.cluster)
    if m.is_weighted:
        yield claim("counts_by_weight", x=words.column("w"))


def basis(m, words, column, opening):
    told = {column, changes.is_split(m, column) and changes.partner(m, column)}
    if held := [words.column(name) for name in m.columns if name not in told]:
        if m.response.transform not in (None, *LOGS):
            yield claim("holds_at_averages", names=words.listing(held))
        elif len(held) > 2:
            yield claim("holds_the_rest")
        else:
            assert words.says(opening, NOTES["holds"], names=words.listing(held))
    yield from rests_on(m, words)
    if not m.intercept and not m.levels:
        yield claim("no_intercept")


def for_scale(m, words, doc):
    y = m.frame.y.astype(float)
    if doc.template == "report" and y.min() >= 0 and not (m.is_weighted or m.is_exact or changes.lead(m) == "day"):
        key, value = ("median_for_scale", y.median()) if m.response.transform else ("for_scale", y.mean())
        place = changes.magnitude(min(y.std(ddof=0), value)) - 1
        yield claim(key, y=words.column("y"), value=Summarised(value, place), unit=words.unit(Factor("y")))


def also_clear(m, words):
    lead = changes.lead(m)
    others = [name for name in m.columns if name not in (lead, changes.partner(m, lead))]  # which clearly interacts
    if not m.is_exact and any(changes.joint_p(m, name) <= 0.6 * m.alpha for name in others):
        yield claim("also_clear")


def predictions(m, words):
    for point in m.points if len(m.points) <= 3 else m.points[:1]:
        value, unit = m.in_own_units(m.stated_fit(point)), words.unit(Factor("y"))
        has_interval = not m.is_exact and (not m.is_weighted or "w" in point.at)
        value, *limits = changes.in_summary(m, value, m.intervals(point)[1] if has_interval else None)
        value = value if isinstance(value, Summarised) else hedged(m, value)
        yield claim("predicted", point=words.point(point), y=words.column("y"), value=value, unit=unit)
        if limits:
            yield claim("new_interval", low=limits[0], high=limits[1], unit=unit, **levels(m))
    if len(m.points) > 3:
        yield claim("more_predictions", count=len(m.points) - 1)
    if beyond := [point for point in m.points if point.extrapolates]:
        several = claim("several_beyond", count=len(beyond))
        yield several if len(beyond) > 1 else verdicts.extrapolation(m, words, beyond[0])


def link_without_strays(m, words):
    """Where they hide one."""
    if len(m.columns) == 1 and "influential" in m.findings and m.overall.p >= m.alpha:
        rest = Model(m.frame.drop(m.frame.index[m.findings.get("outlier", m.findings["influential"]).rows]), m.config)
        yield from finding(rest, words, m.columns[0]) if rest.overall.p < m.alpha else ()


def share(m, words, doc):
    is_logged = m.response.transform in LOGS
    if not m.intercept or (doc.template != "report" and not m.response.transform):
        yield verdicts.share(m, words)
        return
    y = words.column("y") if is_logged else words.factor(m.response)
    if m.r_squared < 0.01:
        yield claim("negligible_share", y=y)
    else:
        shown = 100 * m.r_squared if m.r_squared > 0.99 else Summarised(100 * m.r_squared, 0)
        assert words.says(doc.page.sections["summary"].prose, NOTES["brief_share"], share=shown, y=y)
    yield from [claim("log_scale")] * is_logged + [claim("as_weighted")] * m.is_weighted


def bend_leads(doc):
    """test_bends judges the finding and the fit that such a page gives."""
    return doc.words.says(doc.page.sections["summary"].prose, NOTES["bend_leads"])


def of_the_fit(m, words, doc):
    if len(m.columns) > 1 and changes.joint_p(m, changes.lead(m)) >= m.alpha:
        yield claim("together", x=words.listing(map(words.column, m.columns)), y=words.column("y"))
        yield from rests_on(m, words)
    else:
        yield from finding(m, words, changes.lead(m))
        yield from basis(m, words, changes.lead(m), doc.page.sections["summary"].prose)
        yield from also_clear(m, words)
    if not m.is_exact:
        miss = changes.typical_miss(m)
        values = response_words(m, words, is_literal=False)
        sizes = abs(floats(m.e))
        is_untypical = (
            m.findings and not m.is_weighted and m.df >= 8 and median(sizes) < 0.5 * (sizes @ sizes / m.n) ** 0.5
        )
        key, miss = ("median_miss", median(sizes)) if is_untypical and not m.response.transform else ("miss", miss)
        yield claim(key, size=Summarised(miss, changes.magnitude(miss) - 1), **values)
    yield from share(m, words, doc)


def summary(m, words, doc):
    if bend_leads(doc):
        yield from (claim("miss"), *rests_on(m, words))
    else:
        yield from of_the_fit(m, words, doc)
    if words.says(doc.page.sections["summary"].prose, NOTES["breaks"]) and words.language == "fr":
        yield claim("increase")  # the words of either slope, as French has them
    yield from for_scale(m, words, doc)
    if "compare" in m.config:
        yield verdicts.ranking(m, words)
    yield from predictions(m, words)
    yield from link_without_strays(m, words)
    yield from verdicts.cautions(m, words, doc.page.sections["summary"].prose)
    if m.excluded:
        yield claim("left_out", reason=words("excluded"), rows=words.listing(m.excluded))
    if m.missing:
        yield claim("lacking", n=m.n + len(m.missing), count=len(m.missing), y=words.column("y"))
        if len(m.missing) > (m.n + len(m.missing)) / 10:
            yield claim("many_lost")


def fit(m, words, doc):
    yield from meanings(m, words)


WRITERS = [summary, fit]
ENGLISH_ONLY = {"for_scale", "median_for_scale"}  # the French cases are lectures
