"""How much a file may hold. Past a limit it is refused, before it can fill the memory."""

EXCEL_ROWS = 2**20  # Of a sheet, with its header.
