"""Has DuckDB run a query on a Parquet file, which the query calls t, and prints the rows."""

import sys

import duckdb

t = duckdb.read_parquet(sys.argv[1])
for row in duckdb.sql(sys.argv[2]).fetchall():
    print(*row, sep="|")
