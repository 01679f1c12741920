"""Runs queries through each engine's own command line, with the tables loaded first and not timed."""

import json
import math
import re
import sqlite3
import subprocess
import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from datasets import Dataset, Query, Rows


@dataclass(frozen=True)
class Timing:
    best_ms: float
    rows: Rows


def run_reweave(program: Path, database: Path, queries: list[Query], threads: int, runs: int) -> list[Timing]:
    output = subprocess.run(
        [program, "run", "--db", database, "--dop", str(threads), "--json", "--file", "/dev/stdin"],
        input="\n".join(query.sql for _ in range(runs) for query in queries),
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    ).stdout
    results = [json.loads(line) for line in output.splitlines()]
    return [
        Timing(min(result["elapsed_ms"] for result in results[i :: len(queries)]), results[i]["rows"])
        for i in range(len(queries))
    ]


def run_duckdb(program: Path, dataset: Dataset, queries: list[Query], threads: int, runs: int) -> list[Timing]:
    script = [
        f"SET autoinstall_known_extensions = false; SET threads = {threads};",
        dataset.duckdb_script,
        ".mode json",
    ]
    for i, query in enumerate(queries):
        script += [f".once answer-{i}.json", query.duckdb_sql]
    script += [".mode trash", ".timer on"] + [query.duckdb_sql for _ in range(runs) for query in queries]
    output = subprocess.run(
        [program, "-bail"], input="\n".join(script), cwd=dataset.folder, stdout=subprocess.PIPE, text=True, check=True
    ).stdout
    seconds = [float(real) for real in re.findall(r"Run Time \(s\): real ([\d.]+)", output)]

    def answer(i: int) -> Rows:
        text = (dataset.folder / f"answer-{i}.json").read_text()
        rows = json.loads(text.replace("[{]", "[]") or "[]", object_pairs_hook=lambda pairs: [v for _, v in pairs])
        return list(rows)

    return [Timing(1000 * min(seconds[i :: len(queries)]), answer(i)) for i in range(len(queries))]


def run_sqlite(database: Path, queries: list[Query]) -> list[Timing]:
    """Once each, on one thread: it is far slower."""
    timings = []
    with closing(sqlite3.connect(f"{database.resolve().as_uri()}?mode=ro", uri=True)) as connection:
        for query in queries:
            started = time.perf_counter()
            rows = [list(row) for row in connection.execute(query.sql)]
            timings.append(Timing(1000 * (time.perf_counter() - started), rows))
    return timings


def same_cell(ours: object, theirs: object) -> bool:
    """The other side may give a number as text, and may have summed exact decimals where we summed reals."""
    if isinstance(ours, float):
        return isinstance(theirs, str | int | float) and math.isclose(ours, float(theirs), rel_tol=1e-10)
    if isinstance(ours, int) and isinstance(theirs, str | float):
        return ours == float(theirs)
    return ours == theirs


def first_difference(ours: Rows, theirs: Rows) -> str | None:
    """Every query of the benchmark orders its rows."""
    if len(ours) != len(theirs):
        return f"{len(ours)} rows, not {len(theirs)}"
    for our_row, their_row in zip(ours, theirs, strict=True):
        if len(our_row) != len(their_row) or not all(map(same_cell, our_row, their_row)):
            return f"{our_row}, not {their_row}"
    return None
