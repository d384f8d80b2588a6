"""Page one opens with what the job was for, and with what undoes it."""

import pytest

from tests.analyst.test_baseline import ALARM, regions, words
from tests.analyst.test_missed_season import quarters
from tests.support import build


@pytest.mark.parametrize("newest", [1, 2])
def test_an_alarm_s_page_leads_with_the_rows_that_it_judged(tmp_path, newest):
    build(tmp_path, ALARM | {"checks": {"newest_as_expected": newest}}, "html", regions(0.6))
    lead = words(tmp_path / "built/out/South.html").partition("Over the 10")[0]
    assert lead.endswith("% lower than expected. ")


@pytest.mark.parametrize("is_dated", [False, True])
def test_a_forecast_owns_up_to_a_missing_season(tmp_path, is_dated):
    build(tmp_path, quarters(is_dated), "html")
    text = words(tmp_path / "built/out.html")
    assert text.count("But the values follow the seasons of the year") == 1
    assert ("For t, a coefficient is per day." in text) == is_dated
