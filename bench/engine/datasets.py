"""The benchmark's data and queries. Each data set is generated once, with the same rows for every engine."""

import json
import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

HERE = Path(__file__).parent

Rows = list[list[object]]


@dataclass(frozen=True)
class Query:
    name: str
    sql: str
    duckdb_sql: str
    reference: Rows | None = None

    def at_dop(self, dop: int) -> "Query":
        return replace(self, name=f"{self.name} at DOP {dop}", sql=f"{self.sql.rstrip(';')} OPTION (MAXDOP {dop});")


@dataclass(frozen=True)
class Dataset:
    folder: Path
    indexes: str
    queries: list[Query] = field(default_factory=list)

    @property
    def indexed(self) -> Path:
        return self.folder / "indexed.db"

    @property
    def bare(self) -> Path:
        """The same rows, with no key and no index."""
        return self.folder / "bare.db"

    @property
    def duckdb_script(self) -> str:
        return (self.folder / "duckdb.sql").read_text()


def generate_once(folder: Path, generate: Callable[[], None]) -> None:
    if (folder / "complete").exists():
        return
    print(f"generating {folder}", file=sys.stderr)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    generate()
    (folder / "complete").touch()


def write_sqlite(database: Path, script: str) -> None:
    unsafe_but_quick = "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -500000;\n"
    subprocess.run(
        ["sqlite3", "-bail", database.name],
        input=unsafe_but_quick + script,
        cwd=database.parent,
        text=True,
        check=True,
        stdout=subprocess.DEVNULL,
    )


def read_queries(name: str) -> list[Query]:
    """Each query of the file follows a `-- name` line, and means the same to both engines."""
    parts = re.split(r"^-- (.*)\n", (HERE / "queries" / name).read_text(), flags=re.MULTILINE)[1:]
    return [Query(title, sql.strip(), sql.strip()) for title, sql in zip(parts[::2], parts[1::2], strict=True)]


def article_script(scale: float, series: str, day: Callable[[str], str], date_type: str) -> str:
    def numbers(count: int) -> str:
        return series.format(round(count * scale))

    scrambled = "(value * 48271 % 2147483647 * 16807 % 2147483647)"
    return f"""
        CREATE TABLE product(id INTEGER, name TEXT);
        INSERT INTO product SELECT 1000 + value, 'product ' || value FROM {numbers(25_200)};
        CREATE TABLE sale(product_id INTEGER, quantity INTEGER);
        INSERT INTO sale SELECT 1001 + {scrambled} % {round(25_200 * scale)}, 1 + {scrambled} % 100003 % 100
            FROM {numbers(31_000_000)};
        CREATE TABLE period(first_day {date_type}, next_day {date_type});
        INSERT INTO period VALUES ('2011-01-01', '2011-02-01'), ('2012-01-01', '2012-02-01'),
            ('2013-01-01', '2013-02-01'), ('2014-01-01', '2014-02-01');
        CREATE TABLE purchase(id INTEGER, day {date_type}, remark TEXT);
        INSERT INTO purchase SELECT value, {day(f"{scrambled} % 1461")}, 'remark ' || (value % 997)
            FROM {numbers(1_200_000)};
        CREATE TABLE reading(sensor INTEGER, label TEXT);
        INSERT INTO reading SELECT value % 25, 'steady' FROM {numbers(2_500_000)};
    """


def articles(data: Path, scale: float) -> Dataset:
    """Tables of the sizes in the four articles that the engine's exchange model comes from."""
    indexes = """CREATE UNIQUE INDEX product_id ON product(id); CREATE INDEX sale_product ON sale(product_id);
                 CREATE INDEX purchase_day ON purchase(day);"""
    dataset = Dataset(
        data / f"articles-{scale:g}", "product(id), sale(product_id), purchase(day)", read_queries("articles.sql")
    )

    def generate() -> None:
        sqlite = article_script(scale, "generate_series(1, {})", lambda n: f"date(2455562.5 + {n})", "TEXT")
        write_sqlite(dataset.bare, sqlite)
        shutil.copy(dataset.bare, dataset.indexed)
        write_sqlite(dataset.indexed, indexes)
        duckdb = article_script(
            scale, "generate_series(1, {}) AS s(value)", lambda n: f"DATE '2011-01-01' + CAST({n} AS INTEGER)", "DATE"
        )
        (dataset.folder / "duckdb.sql").write_text(duckdb)

    generate_once(dataset.folder, generate)
    return dataset


def in_sqlite_dialect(sql: str) -> str:
    """Dates become ISO text. What is left of TPC-H's queries means the same to SQLite."""
    for pattern, replacement in [
        (r"CAST\(('[\d-]+') AS date\)", r"\1"),
        (r"\bdate ('[\d-]+')", r"\1"),
        (r"extract\(year FROM (\w+)\)", r"CAST(strftime('%Y', \1) AS INTEGER)"),
        (r"substring\((\w+) FROM (\d+) FOR (\d+)\)", r"substr(\1, \2, \3)"),
        (r"(?s)(count\(o_orderkey\))(.*) \(c_custkey,\s+c_count\)", r"\1 AS c_count\2"),
    ]:
        sql = re.sub(pattern, replacement, sql)
    return sql


def tpch(data: Path, scale: float, generator_python: Path) -> Dataset:
    """DuckDB keeps its DECIMAL and DATE columns; SQLite has REAL and TEXT in their place."""
    rowids = {"c_custkey", "n_nationkey", "o_orderkey", "p_partkey", "r_regionkey", "s_suppkey"}
    indexes = """CREATE UNIQUE INDEX lineitem_key ON lineitem(l_orderkey, l_linenumber);
                 CREATE UNIQUE INDEX partsupp_key ON partsupp(ps_partkey, ps_suppkey);
                 CREATE INDEX lineitem_part ON lineitem(l_partkey, l_suppkey);
                 CREATE INDEX orders_customer ON orders(o_custkey);"""
    dataset = Dataset(data / f"tpch-{scale:g}", "primary keys, lineitem(l_partkey, l_suppkey), orders(o_custkey)")

    def create_tables(column_type: Callable[[str, str], str], fill: str) -> str:
        tables = json.loads((dataset.folder / "tpch.json").read_text())["columns"]
        return "".join(
            f"CREATE TABLE {table}({', '.join(f'{name} {column_type(name, kind)} NOT NULL' for name, kind in columns)});\n"
            + fill.format(table)
            for table, columns in tables.items()
        )

    def sqlite_type(_name: str, kind: str) -> str:
        return "INTEGER" if "INT" in kind else "REAL" if "DECIMAL" in kind else "TEXT"

    def keyed_type(name: str, kind: str) -> str:
        return "INTEGER PRIMARY KEY" if name in rowids else sqlite_type(name, kind)

    def generate() -> None:
        subprocess.run([generator_python, HERE / "export_tpch.py", str(scale), dataset.folder], check=True)
        write_sqlite(dataset.bare, create_tables(sqlite_type, ".import --csv {0}.csv {0}\n"))
        copies = create_tables(keyed_type, "INSERT INTO {0} SELECT * FROM bare.{0};\n")
        write_sqlite(dataset.indexed, f"ATTACH 'bare.db' AS bare;\n{copies}{indexes}")
        duckdb = create_tables(lambda _name, kind: kind, "COPY {0} FROM '{0}.csv' (AUTO_DETECT false);\n")
        (dataset.folder / "duckdb.sql").write_text(duckdb)

    generate_once(dataset.folder, generate)
    manifest = json.loads((dataset.folder / "tpch.json").read_text())
    for number, sql in manifest["queries"].items():
        answer = manifest["answers"].get(number)
        reference = None if answer is None else [line.split("|") for line in answer.splitlines()[1:]]
        dataset.queries.append(Query(f"Q{number}", in_sqlite_dialect(sql.strip()), sql.strip(), reference))
    return dataset
