"""What an app shows, as egui itself says. Neither tool has a part in this file."""

import json
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Node:
    role: str
    label: str | None
    value: str | None
    number: float | None
    on: bool | None
    corner: list[float] | None


@dataclass(frozen=True)
class Screen:
    nodes: list[Node]

    @classmethod
    def read(cls, file: Path) -> "Screen":
        return cls([Node(**node) for node in json.loads(file.read_text())])

    def all(self, role: str, **facts: object) -> list[Node]:
        of_role = (node for node in self.nodes if node.role == role)
        return [it for it in of_role if all(getattr(it, key) == facts[key] for key in facts)]

    def has(self, role: str, **facts: object) -> bool:
        return bool(self.all(role, **facts))

    def in_one_column(self, *labels: str) -> bool:
        corners = [node.corner for text in labels for node in self.all("Label", value=text)]
        return len(corners) == len(labels) and len({it[0] for it in corners if it}) == 1
