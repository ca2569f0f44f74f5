"""Reading and writing Excel's workbooks."""
