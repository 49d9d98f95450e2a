"""Does the tasks through Transom, headless; or through both tools in windows, and compares."""

import argparse
import re
from collections.abc import Awaitable, Callable, Sequence
from typing import TypeVar, get_args

import anyio

from .agent import Agent, TaskError
from .rig import Rig, rig, xvfb
from .written import TASKS, App, Task

A = TypeVar("A", bound=Agent)
Pair = tuple[Agent, Agent]


async def do(
    task: Task, on: Rig, agent: A, script: Callable[[A], Awaitable[None]], sees: bool = True
) -> A:
    await on.until(lambda it: not task.is_done(it), f"{task.name}: done before it began")
    await script(agent)
    await on.until(task.is_done, f"{task.name}: the app does not show it done: {agent.replies}")
    if sees and not re.search(task.seen, agent.replies[-1], re.DOTALL):
        raise TaskError(f"{task.name}: the reply does not show it done: {agent.replies[-1]}")
    return agent


async def with_transom(task: Task, display: str | None, keeps_diffs: bool = False) -> Agent:
    with rig(task.app, display) as on:
        async with on.transom() as agent:
            agent.keeps_diffs = keeps_diffs
            return await do(task, on, agent, task.transom)


async def with_peer(task: Task, display: str) -> Agent | None:
    if task.peer is None:
        return None
    with rig(task.app, display) as on:
        async with on.peer() as agent:
            return await do(task, on, agent, task.peer, task.is_seen_by_peer)


async def whole_look(app: App, display: str) -> Pair:
    with rig(app, display) as on:
        async with on.transom() as ours:
            await ours.call("ui_snapshot")
    with rig(app, display) as on:
        async with on.peer() as theirs:
            await theirs.call("widget_tree")
    return ours, theirs


def row(name: str, pairs: Sequence[Pair]) -> None:
    calls, their_calls = (sum(pair[side].calls for pair in pairs) for side in (0, 1))
    size, their_size = (sum(pair[side].reply_bytes for pair in pairs) for side in (0, 1))
    share = size / their_size
    print(f"| {name} | {calls} | {their_calls} | {size:,} | {their_size:,} | {share:.0%} |")


async def compare(display: str, show_replies: bool) -> None:
    print("| Task | Calls: Transom | `egui_mcp` | Reply bytes: Transom | `egui_mcp` | Share |")
    print("|---|--:|--:|--:|--:|--:|")
    both: list[Pair] = []
    with_diffs: list[Pair] = []
    for number, task in enumerate(TASKS, 1):
        ours, theirs = await with_transom(task, display), await with_peer(task, display)
        if theirs:
            both.append((ours, theirs))
            with_diffs.append((await with_transom(task, display, keeps_diffs=True), theirs))
            row(f"{number}. {task.name}", both[-1:])
        else:
            print(f"| {number}. {task.name} | {ours.calls} | | {ours.reply_bytes:,} | | |")
        if show_replies:
            print(*ours.replies, *(theirs.replies if theirs else []), sep="\n\n")
    row(f"**The {len(both)} that both do**", both)
    row("Those, with no diff turned off", with_diffs)
    looks = {app: await whole_look(app, display) for app in get_args(App)}
    first = [looks[task.app] for task in TASKS if task.peer]
    row("Those, each after a whole look", both + first)
    row("A whole look at the demo", [looks["demo"]])
    row("A whole look at the sample app", [looks["notes"]])
    sent, their_sent = (sum(pair[side].sent_bytes for pair in both) for side in (0, 1))
    print(f"\nArguments sent in those tasks: {sent:,} bytes, and {their_sent:,} for `egui_mcp`.")


async def headless() -> None:
    for task in TASKS:
        agent = await with_transom(task, None)
        print(f"done in {agent.calls} call, {agent.reply_bytes} bytes: {task.name}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--compare", action="store_true", help="run egui_mcp too; needs Xvfb")
    parser.add_argument("--replies", action="store_true", help="with --compare, print the replies")
    options = parser.parse_args()
    if options.compare:
        with xvfb() as display:
            anyio.run(compare, display, options.replies)
    else:
        anyio.run(headless)


main()
