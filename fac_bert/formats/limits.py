"""How much a file may hold. Past a limit it is refused, before it can fill the memory."""

LINE_CHARACTERS = 64_000_000  # Also of a CSV cell. Thousands of times the longest post that's read.
JSON_DEPTH = 100  # Exports have about ten levels, and Python's stack ends near a thousand.
JSON_BYTES = 256_000_000  # Of a document, which is held whole in several times its size.
WORKBOOK_BYTES = 500_000_000  # Unpacked. Room for half a million rows of results.
WORKBOOK_PACKING = 100  # Unpacked size to packed. Sheets of posts stay far below it,
SMALL_WORKBOOK_BYTES = 50_000_000  # and up to this size it does no harm.
ZIPPED_FILES = 10_000  # That are read from a zip, whose sizes together count as a workbook's.
MEDIA_BYTES = 30_000_000  # Of a picture or a recording. A chat app makes them far smaller.
MEDIA_PACKING = 3  # Unpacked size to packed, of all those in a zip. They are packed already,
ZIPPED_MEDIA_BYTES = 500_000_000  # and up to this size it does no harm.

EXCEL_ROWS = 2**20  # Of a sheet, with its header.
EXCEL_COLUMNS = 2**14
EXCEL_CELL_UNITS = 2**15 - 1  # UTF-16 units, so most emoji count twice.
