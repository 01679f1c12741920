"""Measures the engine beside DuckDB on the same rows and threads, and checks that their answers agree."""

import argparse
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

import datasets
from datasets import Dataset, Query, Rows
from engines import Timing, first_difference, run_duckdb, run_reweave, run_sqlite


@dataclass(frozen=True)
class Options:
    suites: list[str]
    programs: Path
    data: Path
    duckdb: Path | None
    tpch_python: Path | None
    threads: int
    runs: int
    scale: float


def print_table(title: str, heads: list[str], queries: list[Query], columns: list[list[float]]) -> None:
    lines = [(query.name, [column[i] for column in columns]) for i, query in enumerate(queries)]
    lines.append(("geometric mean", [geometric_mean(column) for column in columns]))
    width = max(len(name) for name, _ in lines)
    print(f"\n{title}\n{'':{width}}" + "".join(f"  {head:>9}" for head in heads))
    for name, figures in lines:
        cells = (f"  {figure:>{max(len(head), 9)}.2f}" for head, figure in zip(heads, figures, strict=True))
        print(f"{name:{width}}" + "".join(cells), flush=True)


def times_of(timings: list[Timing]) -> list[float]:
    return [timing.best_ms for timing in timings]


def ratios(above: list[Timing], below: list[Timing]) -> list[float]:
    return [a.best_ms / b.best_ms for a, b in zip(above, below, strict=True)]


class Benchmark:
    def __init__(self, options: Options) -> None:
        self.options = options
        self.wrong_answers = 0

    def article_data(self, scale: float) -> Dataset:
        return datasets.articles(self.options.data, scale)

    def tpch_data(self, scale: float) -> Dataset:
        if self.options.tpch_python is None:
            sys.exit("TPC-H needs its generator: install micromamba, or pass --tpch-python")
        return datasets.tpch(self.options.data, scale, self.options.tpch_python)

    def ours(self, database: Path, queries: list[Query], threads: int) -> list[Timing]:
        return run_reweave(self.options.programs / "reweave", database, queries, threads, self.options.runs)

    def check(self, queries: list[Query], timings: list[Timing], expected: list[Rows]) -> None:
        for query, timing, rows in zip(queries, timings, expected, strict=True):
            if difference := first_difference(timing.rows, rows):
                print(f"WRONG ANSWER to {query.name}: {difference}")
                self.wrong_answers += 1

    def race(self, title: str, dataset: Dataset, queries: list[Query]) -> None:
        threads = self.options.threads
        if self.options.duckdb is None:
            peer, theirs = "SQLite", run_sqlite(dataset.indexed, queries)
        else:
            peer, theirs = "DuckDB", run_duckdb(self.options.duckdb, dataset, queries, threads, self.options.runs)
        indexed, bare = (self.ours(database, queries, threads) for database in (dataset.indexed, dataset.bare))
        for timings in (indexed, bare):
            self.check(queries, timings, [timing.rows for timing in theirs])
        print_table(
            f"{title}: best ms of {self.options.runs} on {threads} threads. Indexed: {dataset.indexes}. "
            + ("SQLite has the same, and one thread." if peer == "SQLite" else "DuckDB has no index."),
            [peer, "indexed", "speed-up", "no index", "speed-up"],
            queries,
            [times_of(theirs), times_of(indexed), ratios(theirs, indexed), times_of(bare), ratios(theirs, bare)],
        )

    def articles(self) -> None:
        dataset = self.article_data(self.options.scale)
        self.race("The articles' workloads", dataset, dataset.queries)

    def tpch(self) -> None:
        dataset = self.tpch_data(self.options.scale)
        self.race(f"TPC-H at scale factor {self.options.scale:g}", dataset, dataset.queries)

    def varied(self) -> None:
        self.race(
            "Other queries on TPC-H's data", self.tpch_data(self.options.scale), datasets.read_queries("varied.sql")
        )

    def scaling(self) -> None:
        makers: dict[str, Callable[[float], Dataset]] = {
            "The articles' workloads": self.article_data,
            "TPC-H": self.tpch_data,
        }
        for title, make in makers.items():
            large, small = make(self.options.scale), make(self.options.scale / 10)
            one, two, eight = (self.ours(large.bare, large.queries, threads) for threads in (1, 2, 8))
            tenth = self.ours(small.bare, small.queries, 2)
            print_table(
                f"{title}, with no index: ratios of time",
                ["DOP 1 / DOP 2", "DOP 8 / DOP 2", "all rows / a tenth"],
                large.queries,
                [ratios(one, two), ratios(eight, two), ratios(two, tenth)],
            )

    def answers(self) -> None:
        dataset = self.tpch_data(1)
        queries = [query.at_dop(threads) for threads in (1, 2, 8) for query in dataset.queries]
        for database in (dataset.indexed, dataset.bare):
            print(f"TPC-H's reference answers, on {database.name} at DOP 1, 2 and 8", flush=True)
            timings = run_reweave(self.options.programs / "reweave", database, queries, threads=1, runs=1)
            self.check(queries, timings, [query.reference or [] for query in queries])
        small = self.tpch_data(0.01)
        command: list[str | Path] = [self.options.programs / "reweave", "check", "--db", small.indexed, "--dop", "4"]
        command += ["--plans", "2", "--schedules", "2", "--out", small.folder, "--file", "/dev/stdin"]
        checked = subprocess.run(command, input="\n".join(query.sql for query in small.queries), text=True, check=False)
        self.wrong_answers += checked.returncode != 0

    def loading(self) -> None:
        for dataset in (self.article_data(self.options.scale), self.tpch_data(self.options.scale)):
            subprocess.run([self.options.programs / "import_bench", dataset.bare], check=True)


def main() -> int:
    suites = ["articles", "tpch", "varied", "scaling", "answers", "loading"]
    parser = argparse.ArgumentParser(prog="./dev bench engine", description=__doc__)
    parser.add_argument(
        "suites", nargs="*", metavar="SUITE", help=f"of {', '.join(suites)}; by default the first three"
    )
    parser.add_argument("--programs", type=Path, required=True, help="the folder of reweave and import_bench")
    parser.add_argument("--data", type=Path, required=True, help="where generated data is kept")
    parser.add_argument("--duckdb", type=Path, help="DuckDB's shell; without it the peer is SQLite")
    parser.add_argument("--tpch-python", type=Path, help="a Python that has DuckDB 1.1.3")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--scale", type=float, default=1, help="TPC-H's scale factor, and a factor on the other tables")
    options = Options(**vars(parser.parse_args()))
    if unknown := set(options.suites) - set(suites):
        parser.error(f"no such suite: {', '.join(sorted(unknown))}")
    benchmark = Benchmark(options)
    for suite in options.suites or suites[: 3 if options.tpch_python else 1]:
        getattr(benchmark, suite)()
    return 1 if benchmark.wrong_answers else 0


if __name__ == "__main__":
    sys.exit(main())
