"""An event's lines and cases in memory, of which only what changes is worked out again."""
