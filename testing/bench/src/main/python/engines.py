"""Has a general engine merge or sort each partition of a table into one Parquet file.

Arguments: ENGINE CODEC TABLE TARGET [SORT_COLUMN]. With ENGINE alone, it prints the engine's version.
"""

import importlib
import pathlib
import sys


def sql_text(path):
    return "'" + str(path).replace("'", "''") + "'"


def duckdb(engine, files, target, codec, column):
    rows = engine.read_parquet([str(file) for file in files], hive_partitioning=False)
    (rows.order(column) if column else rows).write_parquet(str(target), compression=codec)


def polars(engine, files, target, codec, column):
    rows = engine.scan_parquet(files, hive_partitioning=False)
    if column:
        rows = rows.sort(column)
    rows.sink_parquet(target, compression=codec)


def datafusion(engine, files, target, codec, column):
    session = engine.SessionContext()
    session.register_parquet("part", f"{files[0].parent}/")
    query = "select * from part" + (f" order by {column}" if column else "")
    compression = "zstd(3)" if codec == "zstd" else codec
    session.sql(
        f"copy ({query}) to {sql_text(target)} stored as parquet options (compression '{compression}')"
    ).collect()


def main(name, codec=None, table=None, target=None, column=None):
    engine = importlib.import_module(name)
    if codec is None:
        print(engine.__version__)
        return
    rewrite = {"duckdb": duckdb, "polars": polars, "datafusion": datafusion}[name]
    for partition in sorted(pathlib.Path(table).glob("[!.]*")):
        files = sorted(partition.glob("*.parquet"))
        rewrite(engine, files, pathlib.Path(target, partition.name + ".parquet"), codec, column)


main(*sys.argv[1:])
