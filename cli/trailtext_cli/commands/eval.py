"""`trailtext eval`: text a stack a set of conversations, and score its answers."""

import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from trailtext.errors import BadInput
from trailtext.records.turn import Turn
from trailtext_cli.client import AdminClient, connect
from trailtext_cli.commands.up import DataDir, Sample
from trailtext_cli.evaluation.cases import Case, Score, load, score

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.command()
def evaluate(
    cases: Annotated[
        Path | None, typer.Option(help="Your own cases, as JSON lines, in place of the bundled.")
    ] = None,
    only: Annotated[str, typer.Option(help="Run only the cases whose ID holds this.")] = "",
    data_dir: DataDir = None,
    sample: Sample = False,
) -> None:
    """Score the model on place, facts, answer, map, calls and cost. No phone is texted."""
    chosen = [case for case in load(cases) if only in case.id]
    if not chosen:
        raise BadInput(f"No case's ID holds {only!r}.")
    results: list[tuple[Score, Turn]] = []
    with connect(data_dir, sample=sample) as client:
        offered = {tool["name"] for tool in client.request("GET", "/admin/tools").json()}
        for case, sender in zip(chosen, _senders(), strict=False):
            if lacking := set(case.expect.tools) - offered:
                typer.echo(f"skip {case.id}: there is no {', '.join(sorted(lacking))}")
                continue
            turn = _converse(client, sender, case)
            results.append((score(case, turn), turn))
            _print_case(case, *results[-1])
    _print_totals(results)


def _senders() -> Iterator[str]:
    """555-0100 to 555-0199 are fictional in every area code."""
    return itertools.cycle(f"+130755501{line:02}" for line in range(100))


def _converse(client: AdminClient, sender: str, case: Case) -> Turn:
    """The last text's turn. The number starts afresh, and is left with no history or watch."""
    try:
        client.text(sender, "FORGET")
        turn_id = [client.text(sender, text).turn_id for text in case.as_sent()][-1]
        return Turn.model_validate(client.request("GET", f"/admin/turns/{turn_id}").json())
    finally:
        for keyword in ("START", "FORGET"):
            client.text(sender, keyword)


def _print_case(case: Case, marks: Score, turn: Turn) -> None:
    missed = [name for name, passed in marks if passed is False]
    typer.echo(f"FAIL {case.id}: {', '.join(missed)}" if missed else f"ok   {case.id}")
    reply, run = turn.reply, turn.transcript
    notes = [reply.body if reply else "(no reply)"]
    if run and run.draft:
        notes.append(f"Draft: {run.draft}")
    notes += reply.verdict.reasons if reply and reply.verdict else []
    if run and run.failure:
        notes.append(f"The model failed: {run.failure}")
    for note in notes:
        typer.echo(f"     {' '.join(note.split())}")


def _print_totals(results: list[tuple[Score, Turn]]) -> None:
    runs = [turn.transcript for _, turn in results if turn.transcript]
    if runs:
        failed = sum(run.failure is not None for run in runs)
        usd = sum(turn.usage.usd for _, turn in results)
        typer.echo(f"\n{runs[0].model}: ran in {len(runs)} cases, and failed to reply in {failed}.")
        calls = sum(turn.usage.calls for _, turn in results)
        typer.echo(f"The scored texts took {calls} model calls, and cost about ${usd:.2f}.")
    else:
        typer.echo("\nNo model ran: these are the scores of the keyword planner and fixed replies.")
    for name in Score.model_fields:
        marks = [mark for marks, _ in results if (mark := getattr(marks, name)) is not None]
        typer.echo(f"{name:<9}{sum(marks)}/{len(marks)}")
