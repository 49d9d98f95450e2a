"""The person, who reads what Transom asks and answers with the mouse."""

from dataclasses import dataclass

from .app import App, Caller, Json
from .screen_reader import ScreenReader
from .waiting import until

NOTICE = "An agent asks for access"
QUESTION = "Let this program use the app?"
REVIEW = "Review…"
DENY, READ_ONLY, READ_AND_ACT = "Deny", "Allow read only", "Allow read and act"
REMEMBER = "Remember after the app closes"
INDICATOR, STOP_ALL = "Agent active", "Stop all agents"


@dataclass(frozen=True)
class Person:
    app: App
    reader: ScreenReader

    def click(self, name: str) -> None:
        self.app.main.click(self.reader.find(name).rect)

    def point(self, name: str) -> Json:
        """Where a control is, as an agent's target."""
        return dict(zip("xy", self.reader.find(name).rect.middle, strict=True))

    def answer(self, answer: str, *, remember: bool = False) -> None:
        """Opens the prompt of the notice that shows, and answers it."""
        self.click(REVIEW)
        if remember:
            self.click(REMEMBER)
        self.click(answer)
        self.reader.wait_until_gone(answer)

    def admit(self, name: str = "Assistant", *, remember: bool = False) -> Caller:
        caller = self.app.stranger(name)
        assert caller.refusal("ui.snapshot") == "consent_pending"
        self.answer(READ_AND_ACT, remember=remember)
        assert caller.grant() == ["read", "act"]
        return caller

    def button_for(self, verb: str, caller: str) -> str:
        """The full name of the panel's button for a caller."""

        def is_it(name: str) -> bool:
            return name.startswith(verb) and name.endswith(f"“{caller}”")

        return until(lambda: next(filter(is_it, self.reader.names()), None), f"{verb} {caller}")
