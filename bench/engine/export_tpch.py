"""Writes TPC-H's tables, queries and reference answers into a folder: export_tpch.py SCALE FOLDER.

It runs in the generator's own Python, which has DuckDB 1.1.3 with the TPC-H extension built in.
"""

import importlib
import json
import sys
from pathlib import Path


def main(scale: float, folder: Path) -> None:
    generator = importlib.import_module("duckdb").connect(config={"autoinstall_known_extensions": False})
    generator.execute(f"CALL dbgen(sf = {scale})")
    columns = {}
    for (table,) in generator.execute("SHOW TABLES").fetchall():
        columns[table] = [row[:2] for row in generator.execute(f"DESCRIBE {table}").fetchall()]
        generator.table(table).write_csv(str(folder / f"{table}.csv"), header=False)
    queries = dict(generator.execute("FROM tpch_queries()").fetchall())
    answers = generator.execute("SELECT query_nr, answer FROM tpch_answers() WHERE scale_factor = ?", [scale])
    manifest = {"columns": columns, "queries": queries, "answers": dict(answers.fetchall())}
    (folder / "tpch.json").write_text(json.dumps(manifest))


if __name__ == "__main__":
    main(float(sys.argv[1]), Path(sys.argv[2]))
