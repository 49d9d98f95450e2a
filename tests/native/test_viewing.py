"""Viewing an attached app as a narrower grant."""

import pytest

from apps import TOOLKITS, form


@pytest.mark.parametrize("toolkit", TOOLKITS)
def test_a_narrower_grant_is_shown_what_it_may_do_and_why_not(toolkit: str) -> None:
    with form(toolkit, "--grant", "operator", SECRET="hunter2") as app:
        assert app.call("ui.snapshot", **{"as": "reader"})["tree"] == app.outline()
        assert app.call("ui.screenshot", **{"as": "reader"})["width"] > 0

        for grant, may_act in [("reader", False), ("protected_operator", True)]:
            elements = app.call("ui.access", **{"as": grant})["elements"]
            fields = {it["name"]: it for it in elements if it["role"] == "textbox"}
            assert (fields["Notes"]["read"], fields["Notes"]["act"]) == (True, may_act)
            password = fields["Password"]
            assert (password["tier"], password["read"], password["act"]) == (
                "private",
                False,
                False,
            )
            assert password["why_not_read"]["missing"] == ["read_private"]
