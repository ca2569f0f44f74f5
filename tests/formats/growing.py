"""What the tests of growing files share."""

from fac_bert.formats.appending import GrowingFile
from fac_bert.formats.search import Column, Search
from fac_bert.formats.table import Table

SEARCH = Search(Column("label", "predicted_label", []))


def result(number, text):
    return {"id": str(number), "text": text, "predicted_label": "rescue", "status": "ok"}


def add(path, rows, meanwhile=lambda: None):
    columns = list(dict.fromkeys(name for row in rows for name in row))
    table = Table("results", columns, rows, highlights={"text": "spans"})
    with GrowingFile(path, SEARCH).extending(table, lambda: [table]) as write:
        write(rows)
        meanwhile()


def read(path):
    earlier = GrowingFile(path, SEARCH).earlier
    return earlier.whole().rows if earlier else []
