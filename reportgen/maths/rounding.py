"""How many digits a number shows. Everything here is exact, and ties go away from zero."""

import math
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

SIGNIFICANT, MOST_SIGNIFICANT = 3, 5
USUAL_DECIMALS = 3
SPARE_PLACES = 2  # an exact value this little longer than asked stands in full
LARGEST_PLAIN, SMALLEST_PLAIN = 10, -4  # powers of ten
Decimals = int | None  # None where the config does not set them


@dataclass(frozen=True)
class Rounded:
    digits: int
    place: int  # the power of ten of the last digit
    is_exact: bool
    is_scientific: bool = False

    @property
    def value(self) -> Fraction:
        return Fraction(self.digits * 10**self.place) if self.place >= 0 else Fraction(self.digits, 10**-self.place)

    @property
    def length(self) -> int:
        return len(str(abs(self.digits)))

    @property
    def plain(self) -> str:
        """In ASCII, as a calculator takes it."""
        decimal = Decimal(f"{self.digits}e{self.place}")
        return f"{decimal:e}".replace("e+", "e") if self.is_scientific and self.digits else f"{decimal:f}"


def magnitude(value: Fraction) -> int:
    """The power of ten of the first digit."""
    top, bottom = abs(value.numerator), value.denominator
    guess = math.log10(top) - math.log10(bottom)
    nearest = round(guess)
    if abs(guess - nearest) > 1e-9:
        return math.floor(guess)
    return nearest if top * 10 ** max(-nearest, 0) >= bottom * 10 ** max(nearest, 0) else nearest - 1


def _divided(value: Fraction, place: int) -> tuple[int, int, int]:
    top, bottom = abs(value.numerator) * 10 ** max(-place, 0), value.denominator * 10 ** max(place, 0)
    return (*divmod(top, bottom), bottom)


def ends_by(value: Fraction, place: int) -> bool:
    return _divided(value, place)[1] == 0


def is_tie(value: Fraction, place: int) -> bool:
    _, rest, bottom = _divided(value, place)
    return 2 * rest == bottom


def rounded(value: Fraction, place: int, is_scientific: bool = False) -> Rounded:
    digits, rest, bottom = _divided(value, place)
    digits += 2 * rest >= bottom
    return Rounded(-digits if value < 0 else digits, place, rest == 0, is_scientific)


def at_place(value: Fraction, place: int, is_scientific: bool = False) -> Rounded:
    """Rounded there, except that a tie gets one more digit and an exact value sheds its last zeros."""
    shown = rounded(value, place - is_tie(value, place), is_scientific)
    if not shown.is_exact:
        return shown
    digits, place = shown.digits, shown.place
    while digits and digits % 10 == 0 and (place < 0 or is_scientific):
        digits, place = digits // 10, place + 1
    return Rounded(digits, place, True, is_scientific) if digits else Rounded(0, 0, True)


def places(decimals: Decimals) -> int:
    return USUAL_DECIMALS if decimals is None else decimals


def usual_place(value: Fraction, decimals: Decimals) -> int:
    """Where a rounded result stops, if it is written with no power of ten."""
    first = magnitude(value) if value else 0
    place = min(-places(decimals), first + 1 - SIGNIFICANT)
    if decimals is not None or first + 1 - MOST_SIGNIFICANT < place:
        return place
    place = first + 1 - MOST_SIGNIFICANT
    return min(place + (rounded(value, place).length > MOST_SIGNIFICANT), 0)  # 99.9996 is 100.00


def printed(value: Fraction, decimals: Decimals, spread: Fraction | None = None) -> Rounded:
    """A result's usual form. With `spread`, it also resolves that much variation, as nearly constant data needs."""
    if not value:
        return Rounded(0, 0, True)
    first, asked = magnitude(value), places(decimals)
    if first < 15 and ends_by(value, -asked - SPARE_PLACES):
        is_round = first >= LARGEST_PLAIN and ends_by(value, first - 5)
        return at_place(value, -asked - SPARE_PLACES, is_round)
    is_scientific = not SMALLEST_PLAIN <= first < LARGEST_PLAIN
    if is_scientific:
        place = first + 1 - max(SIGNIFICANT, asked + 1)
        place -= SPARE_PLACES * ends_by(value, place - SPARE_PLACES)
    else:
        place = usual_place(value, decimals)
    if spread and (finest := magnitude(spread) - 1) < place and first - finest < 20:
        is_scientific = is_scientific and not 0 <= first < 16
        place = finest if is_scientific else min(finest, -(decimals or 0))
    return at_place(value, place, is_scientific)


def as_typed(value: Fraction, decimals: Decimals, spread: Fraction | None = None) -> Rounded:
    """A value from the data, in full unless it is longer than anyone types."""
    usual = printed(value, decimals, spread)
    if usual.is_exact or not ends_by(value, magnitude(value) - 11):
        return usual
    return at_place(value, magnitude(value) - 11, usual.is_scientific)


def summarised(
    estimate: Fraction, low: Fraction, high: Fraction, decimals: Decimals
) -> tuple[Rounded, Rounded, Rounded]:
    """An estimate and its limits, stopping at the second significant digit of the interval's half-width."""
    if decimals is not None or low == high:
        return printed(estimate, decimals), printed(low, decimals), printed(high, decimals)
    place = magnitude((high - low) / 2) - 1
    if nearer := min(abs(estimate - low), abs(high - estimate)):  # a lopsided interval must not swallow its near side
        place = min(place, magnitude(nearer))
    is_scientific = not SMALLEST_PLAIN <= magnitude(max(abs(low), abs(high))) < LARGEST_PLAIN

    def shown(value: Fraction) -> Rounded:
        found = rounded(value, place, is_scientific)
        if not found.digits and value and (low * high > 0 or value in (low, high)):  # 0 would hide a limit's side
            return rounded(value, magnitude(value), is_scientific or magnitude(value) < SMALLEST_PLAIN)
        return Rounded(0, 0, found.is_exact) if is_scientific and not found.digits else found

    return shown(estimate), shown(low), shown(high)


def brief(value: Fraction | float, significant: int = SIGNIFICANT) -> Rounded:
    """For evidence and percentages, which no later line uses."""
    exact = Fraction(value)
    if not exact:
        return Rounded(0, 0, True)
    first = magnitude(exact)
    is_scientific = not SMALLEST_PLAIN <= first < LARGEST_PLAIN
    place = first + 1 - significant
    return at_place(exact, place if is_scientific else min(place, 0), is_scientific)
