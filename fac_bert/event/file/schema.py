"""The tables of an event. Its version is the number of migrations that it has had.

A released migration never changes: add another, and freeze a fixture of the new version.
"""

APPLICATION_ID = 0x46414342  # "FACB", in the file's header.

MIGRATIONS: list[list[str]] = [
    [
        """CREATE TABLE posts (
            post INTEGER PRIMARY KEY, -- In the order in which they were added.
            added_at TEXT NOT NULL,
            source TEXT NOT NULL,
            row INTEGER NOT NULL,
            text TEXT NOT NULL,
            text_column TEXT NOT NULL,
            fields TEXT NOT NULL, -- The row as it came, in JSON,
            exact TEXT, -- and those of its cells that JSON would alter.
            keys TEXT NOT NULL, -- By which a report's marks name it.
            id TEXT,
            author TEXT,
            contact TEXT,
            link TEXT,
            written_time TEXT,
            time TEXT, -- In ISO 8601, no more exact than it was written.
            latitude REAL,
            longitude REAL
        )""",
        """CREATE TABLE signs ( -- What a post is known by when it comes again.
            post INTEGER PRIMARY KEY,
            words INTEGER NOT NULL,
            minute INTEGER,
            id,
            facts TEXT NOT NULL,
            before INTEGER,
            after INTEGER
        )""",
        "CREATE INDEX signs_by_words ON signs (words, minute)",
        "CREATE INDEX signs_by_id ON signs (id) WHERE id IS NOT NULL",
        """CREATE TABLE answers (
            post INTEGER PRIMARY KEY,
            classified_by TEXT NOT NULL,
            answer TEXT NOT NULL -- The result columns, in JSON.
        )""",
        """CREATE TABLE decisions (
            decision INTEGER PRIMARY KEY,
            kind TEXT NOT NULL,
            value TEXT NOT NULL, -- In JSON.
            posts TEXT NOT NULL, -- A JSON list of their numbers.
            by TEXT NOT NULL,
            at TEXT NOT NULL,
            UNIQUE (at, by, kind, value, posts)
        )""",
        *(
            f"""CREATE TRIGGER no_{change.lower()}_of_{table} BEFORE {change} ON {table}
            BEGIN SELECT RAISE(ABORT, '{table} are only ever added'); END"""
            for change, table in [
                ("DELETE", "posts"),
                ("DELETE", "decisions"),
                ("UPDATE", "decisions"),
            ]
        ),
        """CREATE TABLE reports (
            at TEXT NOT NULL,
            last_post INTEGER NOT NULL,
            is_whole INTEGER NOT NULL -- And not redacted.
        )""",
        "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
    ],
    [
        """CREATE TABLE changes ( -- By which a desk follows what other commands do.
            change INTEGER PRIMARY KEY AUTOINCREMENT,
            post INTEGER NOT NULL UNIQUE
        )""",
        *(
            f"""CREATE TRIGGER change_of_{table} AFTER {change} ON {table}
            BEGIN REPLACE INTO changes (post) VALUES (NEW.post); END"""
            for change, table in [("INSERT", "answers"), ("UPDATE", "posts")]
        ),
    ],
    [
        """CREATE TABLE media ( -- Pictures and recordings.
            media INTEGER PRIMARY KEY AUTOINCREMENT,
            post INTEGER NOT NULL UNIQUE,
            kind TEXT NOT NULL,
            is_due INTEGER NOT NULL, -- To be read.
            content BLOB
        )""",
        "CREATE INDEX due_media ON media (kind) WHERE is_due",
        """CREATE TABLE turns ( -- The order in which posts got their first answer.
            turn INTEGER PRIMARY KEY,
            post INTEGER NOT NULL UNIQUE
        )""",
        "INSERT INTO turns (post) SELECT post FROM answers ORDER BY post",
        """CREATE TRIGGER turn_of_answers AFTER INSERT ON answers
        WHEN NEW.post NOT IN (SELECT post FROM turns)
        BEGIN INSERT INTO turns (post) VALUES (NEW.post); END""",
    ],
]
