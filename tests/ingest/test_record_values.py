import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from loregraph.ingest.dates import iso_date
from loregraph.ingest.languages import language_tag
from loregraph.ingest.minting import term_for
from loregraph.store.terms import SCHEMA, XSD

CC = "https://creativecommons.org"


@pytest.mark.parametrize(
    ("stated", "expected"),
    [
        ("c1996.", f'"1996"^^{XSD.gYear}'),
        ("März 2021", f'"2021-03"^^{XSD.gYearMonth}'),
        ("March 3rd, 2021", f'"2021-03-03"^^{XSD.date}'),
        ("3 de marzo de 2021", f'"2021-03-03"^^{XSD.date}'),
        ("25.12.2020", f'"2020-12-25"^^{XSD.date}'),
        ("12/25/2020", f'"2020-12-25"^^{XSD.date}'),
        ("2020-12-25 08:30:00+00:00", f'"2020-12-25T08:30:00Z"^^{XSD.dateTime}'),
        ("01/02/2020", '"01/02/2020"'),
        ("2021-02-30", '"2021-02-30"'),
        ("2019-20", '"2019-20"'),
    ],
)
def test_a_date_is_typed_only_if_it_is_certain(stated, expected):
    assert term_for(SCHEMA.datePublished, stated) == expected


@settings(max_examples=100, derandomize=True)
@given(st.dates().filter(lambda day: 1000 <= day.year < 3000), st.sampled_from(["%Y/%m/%d", "%Y%m%d", "%d %B %Y"]))
def test_a_day_comes_back_from_any_spelling(day, spelling):
    assert iso_date(day.strftime(spelling)) == iso_date(day.strftime("%d/%m/%Y"), True) == day.isoformat()


@pytest.mark.parametrize(
    ("stated", "expected"),
    [
        ("CC BY-NC-SA 4.0", f"<{CC}/licenses/by-nc-sa/4.0/>"),
        ("cc-by-nc-40", f"<{CC}/licenses/by-nc/4.0/>"),
        ("Creative Commons Attribution-NoDerivatives 4.0 International", f"<{CC}/licenses/by-nd/4.0/>"),
        ("Attribution-ShareAlike 4.0 International", f"<{CC}/licenses/by-sa/4.0/>"),
        ("Creative Commons Attribution 4.0 (CC BY 4.0)", f"<{CC}/licenses/by/4.0/>"),
        ("http://creativecommons.org/licenses/by/3.0/de/deed.en", f"<{CC}/licenses/by/3.0/de/>"),
        ("http://creativecommons.org/licenses/by/4.0/legalcode", f"<{CC}/licenses/by/4.0/>"),
        ("https://spdx.org/licenses/CC0-1.0.html", f"<{CC}/publicdomain/zero/1.0/>"),
        ("CC BY", f"<{CC}/licenses/by/>"),
        ("https://opensource.org/license/mit", "<https://opensource.org/license/mit>"),
        ("Not CC BY", '"Not CC BY"'),
        ("Attribution", '"Attribution"'),
    ],
)
def test_a_licence_has_one_address(stated, expected):
    assert term_for(SCHEMA.license, stated) == expected


def test_languages_as_catalogues_state_them():
    stated = ["x-none", "fre", "en_US", "German", "http://id.loc.gov/vocabulary/iso639-2/dut", "Elvish"]
    assert list(map(language_tag, stated)) == ["", "fr", "en-US", "de", "nl", None]
