"""The SQLite file that holds an event."""
