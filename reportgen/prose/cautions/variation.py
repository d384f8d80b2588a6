"""Where the finding's one figure hides a link that varies with another predictor."""

from dataclasses import replace
from fractions import Fraction
from itertools import combinations

from reportgen.fitting.contrasts import Value
from reportgen.fitting.partners import Partner, firm_partner
from reportgen.i18n.text import Text, joined
from reportgen.prose.cautions.caution import Caution, Teller
from reportgen.prose.effects import MOST_GROUPS, Change, Effects
from reportgen.prose.headline import has_a_lead, stated_changes

# The gap between two figures, as a share of the larger.
NOTABLE, WIDE = Fraction(1, 3), Fraction(1, 2)


def _at(wider: Effects, overall: Change, other: str, value: Value) -> Change:
    """The same change, at one value of the other predictor."""
    return replace(wider.again(replace(overall, group=value), other), group=value)


class Variation(Teller):
    def of_the_lead(self) -> Caution | None:
        effects, lead = self.effects, self.effects.lead
        has_one_figure = lead.kind == "single" or (lead.kind == "levels" and effects.is_clear(lead))
        if not (has_one_figure and self.result.rows and self.result.rows.diagnostics and has_a_lead(self.changes)):
            return None
        if effects.partners(lead.column):
            return None
        others = (name for name in self.result.design.columns if name != lead.column)
        candidates = [name for name in others if len(effects.groups(name) or ()) <= MOST_GROUPS]
        partner = firm_partner(self.result, lead.column, candidates) if candidates else None
        (overall,) = stated_changes(self.changes)
        if not partner or not (ends := self._ends(overall, partner)):
            return None
        sizes = [each.size.value for each in ends]
        contrast = abs(sizes[0] - sizes[1]) / max(map(abs, sizes))
        if contrast < NOTABLE:
            return None
        text = self._told(overall, partner.column, ends, opens=contrast > WIDE)
        text = joined(text, self._between(overall, partner, ends))
        caution = Caution(detail=text) if contrast > WIDE else Caution(text)
        return caution._replace(unsettled=(lead.column,))

    def _ends(self, overall: Change, partner: Partner) -> list[Change] | None:
        """The two figures that differ most clearly. The first lies farther along the overall one's direction."""
        wider, other = Effects(partner.result), partner.column
        pairs = list(combinations(self.effects.values_of(other), 2))
        gaps = [wider.difference(overall, {other: one}, {other: two}).size for one, two in pairs]
        clear = [
            (abs(gap.value) / (gap.limits[1] - gap.limits[0]), pair)
            for gap, pair in zip(gaps, pairs, strict=True)
            if gap.limits and gap.excludes_zero
        ]
        if not clear:
            return None
        ends = [_at(wider, overall, other, at) for at in max(clear)[1]]
        if any(each.scale != overall.scale for each in ends) or not any(each.size.excludes_zero for each in ends):
            return None
        return sorted(ends, key=lambda each: each.size.value, reverse=overall.size.value > 0)

    def _between(self, overall: Change, partner: Partner, ends: list[Change]) -> Text | None:
        """Of three groups, the reader will ask about the third."""
        rest = [at for at in self.effects.values_of(partner.column) if at not in [each.group for each in ends]]
        if len(rest) != 1:
            return None
        change = _at(Effects(partner.result), overall, partner.column, rest[0])
        return self.say("It is {figure}.", figure=self._figure(overall, partner.column, change))

    def _told(self, overall: Change, other: str, ends: list[Change], *, opens: bool) -> Text:
        first, second = (self._figure(overall, other, each) for each in ends)
        values = {"other": self.subject.names.column(other), "first": first, "second": second}
        if opens:
            return self.say("That is an average, which varies with {other}: it is {first}, but {second}.", **values)
        return self.say(
            "The main figure is an average, which varies with {other}: it is {first}, but {second}.", **values
        )

    def _figure(self, overall: Change, other: str, change: Change) -> str:
        assert change.group is not None
        plain, size = self.words.plain, self.changes.size_like(change, overall)
        if not change.size.excludes_zero:
            size = plain("not clear")
        elif change.size.value * overall.size.value < 0:
            size = plain("{size} the other way", size=size)
        if self.changes.plain_groups(other) or not self.effects.groups(other):
            return self.changes.in_its_group(size, other, change.group)
        return plain("{size} for {value}", size=size, value=self.changes.the_group(other, change.group))
