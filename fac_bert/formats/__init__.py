"""Bytes to rows and back: delimited text, JSON, workbooks and Parquet."""
