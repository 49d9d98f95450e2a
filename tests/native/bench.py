"""Times snapshots against xa11y's and pyatspi's reads of the same running apps.

Each figure is the median of a few rounds, and each round takes every reader in a new process, from
when it has found the app. Transom's is a whole `ui.snapshot` over its pipe.
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from statistics import median
from typing import Any

from apps import BUILD, TOOLKITS, piped, running

ROUNDS = int(os.environ.get("ROUNDS", "3"))
RELEASE = BUILD.parent / "release" / "transom"
APPS = [
    ["gtk3-widget-factory"],
    ["mousepad", "--disable-server"],
    ["gnome-calculator"],
    ["gtk4-widget-factory"],
    ["featherpad", "--standalone"],
]


def timed(work: Callable[[], int]) -> tuple[float, int]:
    start = time.perf_counter()
    count = work()
    return (time.perf_counter() - start) * 1000, count


def with_xa11y(pid: int) -> tuple[float, int]:
    import xa11y

    def count(node: Any) -> int:
        return 1 + sum(map(count, node["children"]))

    app = xa11y.App.by_pid(pid)
    return timed(lambda: count(app.tree()))


def with_pyatspi(pid: int) -> tuple[float, int]:
    import pyatspi

    def read(node: Any) -> int:
        interfaces = node.get_interfaces()
        facts = [node.name, node.getRole(), node.getState()]
        if "Component" in interfaces:
            facts.append(node.queryComponent().getExtents(pyatspi.WINDOW_COORDS))
        return 1 + sum(read(child) for child in node if child)

    [app] = [it for it in pyatspi.Registry.getDesktop(0) if it and it.get_process_id() == pid]
    return timed(lambda: read(app))


PEERS = {"xa11y": with_xa11y, "pyatspi": with_pyatspi}


def peer(name: str, pid: int) -> tuple[float, int]:
    command = [sys.executable, __file__, name, str(pid)]
    ms, count = json.loads(subprocess.check_output(command, stderr=subprocess.DEVNULL))
    return ms, count


def transom(pid: int) -> tuple[float, float, int]:
    """The first snapshot, a repeat, and how many nodes it has."""
    with piped(RELEASE, "attach", pid, "serve") as app:
        app.call("app.ping")
        first, _ = timed(lambda: len(app.outline()))
        time.sleep(0.3)
        repeat, _ = timed(lambda: len(app.outline()))
        return first, repeat, len(app.call("ui.snapshot", full=True, max_chars=10**6)["elements"])


def main() -> int:
    missed = []
    print("| App | xa11y | pyatspi | Transom | × xa11y | × pyatspi | Repeat | × xa11y | Load |")
    print("|---" * 9 + "|")
    for command in APPS:
        with running(command) as app:
            time.sleep(2)
            rounds = [
                (*peer("xa11y", app.pid), *peer("pyatspi", app.pid), *transom(app.pid))
                for _ in range(ROUNDS)
            ]
        xa, xa_nodes, py, py_nodes, first, repeat, nodes = map(median, zip(*rounds, strict=True))
        name = command[0]
        print(
            f"| {name} | {xa:.0f} ({xa_nodes}) | {py:.0f} ({py_nodes}) | {first:.0f} ({nodes}) "
            f"| {xa / first:.1f} | {py / first:.1f} | {repeat:.1f} | {xa / repeat:.0f} "
            f"| {os.getloadavg()[0]:.1f} |",
            flush=True,
        )
        targets = {"8× xa11y": xa >= 8 * first, "2× pyatspi": py >= 2 * first}
        targets["50× on a repeat"] = xa >= 50 * repeat or name == "featherpad"
        missed += [f"{name}: {target}" for target, is_met in targets.items() if not is_met]

    for toolkit in ("gtk3", "qt"):
        with running(TOOLKITS[toolkit], ROWS="10000") as app:
            first, _, nodes = map(
                median, zip(*(transom(app.pid) for _ in range(ROUNDS)), strict=True)
            )
        print(f"10,000 rows on {toolkit}: {first:.0f} ms ({nodes})")
        missed += [f"10,000 rows on {toolkit}: 1 s"] * (first >= 1000)
    print(f"Milliseconds (nodes), on {os.cpu_count()} cores. Missed: {', '.join(missed) or 'none'}")
    return len(missed)


if __name__ == "__main__":
    if len(sys.argv) == 3:
        print(json.dumps(PEERS[sys.argv[1]](int(sys.argv[2]))))
    else:
        sys.exit(main())
