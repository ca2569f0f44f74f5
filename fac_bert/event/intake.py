"""Taking one source's posts into an event, each once."""

import json
import logging
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise
from typing import Any

from fac_bert.event.file.database import transaction
from fac_bert.event.file.event import Entry, Event
from fac_bert.event.marks import keys_of
from fac_bert.event.sameness import Numbering, Signs, facts_of, firsts, pair_up, words_of
from fac_bert.platforms.parsed import Post
from fac_bert.platforms.times.dating import TOLD

logger = logging.getLogger(__name__)

RETRY_SECONDS = 3 * 3600  # The slowest of the gateways, Kobo, tries last after nearly two hours.
AMONG = "IN (SELECT value FROM json_each(:{}))".format
# With no time or id in common, a post needs a neighbour. Else popular words would fetch thousands.
BESIDE = f"(:words_suffice OR before {AMONG('sides')} OR after {AMONG('sides')})"
# Two ids that differ are two posts, so a surge of the same words needn't fetch the earlier ones.
UNMET = "post NOT IN met AND NOT (:all_have_ids AND typeof(id) = 'text')"
CANDIDATES = " UNION ".join(
    f"SELECT post, words, facts, before, after, post IN met FROM signs WHERE {condition}"
    for condition in (
        f"id {AMONG('ids')}",
        f"""(words, minute) IN (SELECT json_extract(value, '$[0]'), json_extract(value, '$[1]')
        FROM json_each(:timed)) AND {UNMET}""",
        f"words {AMONG('timed_words')} AND minute IS NULL AND {BESIDE} AND {UNMET}",
        f"words {AMONG('other_words')} AND {BESIDE} AND {UNMET}",
    )
)


class Intake:
    """An event has one at a time. One that has no file keeps only the posts' signs.

    Args:
        start: What stands before the source's first row: its name, if it is a file.
        is_new_file: Whether it is known to be another file than any earlier one of its name.
        words_suffice: See `pair_up`.
    """

    def __init__(
        self,
        event: Event,
        start: str | None = None,
        *,
        is_new_file: bool = False,
        words_suffice: bool = False,
    ) -> None:
        self._event, self._database = event, event.database
        self._start = self._before = None if start is None else words_of(f"\0{start}")
        self._is_new_file = is_new_file
        self._numbering = Numbering()
        self._files: dict[object, object] = {}  # The first picture or recording that had each id.
        self.words_suffice = words_suffice
        self.edits = 0  # New posts that have the id of a known one.
        self.known = event.count  # Posts, before this source's.
        self.newly_placed: dict[int, Post] = {}  # That came without a position, if it has no file.
        self.with_media: list[tuple[int, Post]] = []  # By their numbers, new or known.
        # The posts that a row of this source has been.
        self._database.execute("CREATE TEMP TABLE IF NOT EXISTS met (post INTEGER PRIMARY KEY)")
        self._database.execute("DELETE FROM met")

    def add_all(self, blocks: Iterable[list[Post]]) -> Iterator[list[Entry | None]]:
        for posts, following in pairwise(chain(blocks, [[]])):
            yield self.add(posts, following[:1])

    def add(
        self, posts: Sequence[Post], following: Sequence[Post] = (), *, in_order: bool = True
    ) -> list[Entry | None]:
        """The entry of each post that is new. Neighbours count only if they are `in_order`."""
        if not posts:
            return []
        posts = list(map(self._with_own_id, posts))
        rows = self._signs(posts, following) if in_order else [_alone(post) for post in posts]
        with transaction(self._database):
            rows = list(map(self._with_first_arrival, rows, posts))
            known, met = self._candidates(rows)
            self._correct_dates(rows, posts, known)
            self._numbering.look_at(rows, known.values())
            if self._numbering.is_meaningless:
                rows = [row.without_number() for row in rows]
            origins = list(enumerate(firsts(rows)))
            distinct = {at: rows[at] for at, first in origins if at == first}
            # A file's name stands in for a neighbour only for a row that had no other.
            if rows[0].before == self._start:
                if self._is_new_file:
                    distinct[0] = rows[0]._replace(before=None)
                if rows[0].after is not None:
                    rows[0] = rows[0]._replace(before=None)
            pairs = self._pair_up(distinct, known, met)
            new = [at for at in distinct if at not in pairs]
            numbers = dict(zip(new, self._insert([rows[at] for at in new]), strict=True))
            self._database.executemany(
                "INSERT OR IGNORE INTO met VALUES (?)", zip(chain(pairs.values(), numbers.values()))
            )
            met_with = dict(sorted((pairs | numbers).items()))
            self.with_media += [(n, posts[at]) for at, n in met_with.items() if posts[at].media]
            entries = {
                at: Entry(n, posts[at], keys_of(posts[at], self._numbering.lasting(rows[at])), {})
                for at, n in numbers.items()
            }
            if self._event.path and entries:
                self._event.store(list(entries.values()))
            signs = known | {number: rows[at] for at, number in numbers.items()}
            for at, first in origins:  # A repeat within the block may say more too.
                if at not in numbers:
                    number = met_with[first]
                    signs[number] = self._complete(number, signs[number], rows[at], posts[at])
        if not self._numbering.has_moved:
            said = {(signs.id, signs.words) for signs in known.values() if signs.id is not None}
            ids = {id_ for id_, _ in said}
            self.edits += sum(
                rows[n].id in ids and (rows[n].id, rows[n].words) not in said for n in new
            )
        return [entries.get(at) for at in range(len(posts))]

    def remember(self, posts: Sequence[Post]) -> None:
        """Posts that are known to be distinct, as the rows of earlier results are."""
        with transaction(self._database):
            self._insert(self._signs(list(map(self._with_own_id, posts)), ()))

    def warn_of_edits(self) -> None:
        if self.edits:
            logger.warning(
                "%s post(s) have the id of another, with other words. Each gets a row of its own.",
                f"{self.edits:,}",
            )

    def _signs(self, posts: Sequence[Post], following: Sequence[Post]) -> list[Signs]:
        words = [self._before, *(words_of(post.typed) for post in (*posts, *following)), None]
        self._before = words[len(posts)]
        return [
            Signs(words[at] or 0, facts_of(post), words[at - 1], words[at + 1])
            for at, post in enumerate(posts, 1)
        ]

    def _with_own_id(self, post: Post) -> Post:
        """An id that is made of a sender and a minute may be that of another chat's picture too."""
        if not post.media:
            return post
        post.media = post.media.with_checksum()
        facts = facts_of(post)
        if (id_ := facts.get("id")) and (own := facts.get("file")):
            query = "SELECT max(json_extract(facts, '$.file')) FROM signs WHERE id = ?"
            (known,) = self._database.execute(query, [id_]).fetchone()
            if self._files.setdefault(id_, known or own) != own:
                post.id = f"{post.id}-{own}"
        return post

    def _with_first_arrival(self, row: Signs, post: Post) -> Signs:
        """A message with no id and no time is a retry only for a while, and then a new call."""
        if not (post.delivery and post.time) or post.id or post.written_time:
            return row
        now = int(post.time.timestamp())
        earliest, own, latest = (
            f"{post.delivery}@{now + step * RETRY_SECONDS:012}" for step in (-1, 0, 1)
        )
        query = "SELECT ifnull(max(id), ?) FROM signs WHERE id BETWEEN ? AND ?"
        (id_,) = self._database.execute(query, [own, earliest, latest]).fetchone()
        return row._replace(facts=row.facts | {"id": id_})

    def _candidates(self, rows: Sequence[Signs]) -> tuple[dict[int, Signs], set[int]]:
        """The posts that might be one of the rows, and those of them that were met."""
        timed = [(row.words, row.facts["minute"]) for row in rows if "minute" in row.facts]
        wanted: dict[str, list[Any]] = {
            "ids": [row.id for row in rows if row.id is not None],
            "timed": timed,
            "timed_words": [words for words, _ in timed],
            "other_words": [row.words for row in rows if "minute" not in row.facts],
            "sides": [side for row in rows for side in (row.before, row.after) if side],
        }
        lists = {name: json.dumps(each) for name, each in wanted.items()}
        has_ids = all("id" in row.facts for row in rows)
        flags = {"words_suffice": self.words_suffice, "all_have_ids": has_ids}
        found = sorted(self._database.execute(CANDIDATES, lists | flags))
        known = {
            post: Signs(words, self._event.parsed(facts), before, after)
            for post, words, facts, before, after, _ in found
        }
        return known, {row[0] for row in found if row[-1]}

    def _pair_up(
        self, rows: dict[int, Signs], known: dict[int, Signs], met: set[int]
    ) -> dict[int, int]:
        pairs = pair_up(rows, known, met, words_suffice=self.words_suffice)
        rest = {
            at: row.without_number()
            for at, row in rows.items()
            if at not in pairs and "number" in row.facts and self._numbering.may_differ(row)
        }
        return pairs | pair_up(rest, known, met, words_suffice=self.words_suffice)

    def _insert(self, rows: Sequence[Signs]) -> range:
        numbers = range(first := self._event.count + 1, first + len(rows))
        self._database.executemany(
            "INSERT INTO signs VALUES (?, ?, ?, ?, ?, ?, ?)", map(_record, numbers, rows)
        )
        return numbers

    def _correct_dates(
        self, rows: Sequence[Signs], posts: Sequence[Post], known: dict[int, Signs]
    ) -> None:
        """A file that is added again with the other --date-order corrects its posts' times."""
        dated = {
            (row.words, row.facts["date"], row.facts.get("minute")): (row.facts["month"], post)
            for row, post in zip(rows, posts, strict=True)
            if "month" in row.facts
        }
        for number, signs in known.items():
            facts = signs.facts
            month, post = dated.get(
                (signs.words, facts.get("date", ""), facts.get("minute")), (0, None)
            )
            if post and facts.get("month", month) != month and self._event.redate(number, post):
                known[number] = signs._replace(facts=facts | {"month": month})
                self._replace(number, known[number])

    def _replace(self, number: int, signs: Signs) -> None:
        self._database.execute(
            "REPLACE INTO signs VALUES (?, ?, ?, ?, ?, ?, ?)", _record(number, signs)
        )

    def _complete(self, number: int, known: Signs, row: Signs, post: Post) -> Signs:
        """What a second export adds is kept, or a third sender could pass for the same post."""
        if not row.facts.keys() - known.facts.keys() - {"number"}:
            return known
        signs = known._replace(facts=row.without_number().facts | known.facts)
        self._replace(number, signs := signs.without_number() if "id" in signs.facts else signs)
        if self._event.path:
            self._event.complete(number, post)
            self._event.note("habits", [TOLD])  # Its row no longer says all that is known.
        elif post.position and "position" not in known.facts:
            self.newly_placed[number] = post
        return signs


def _alone(post: Post) -> Signs:
    return Signs(words_of(post.typed), facts_of(post))


def _record(number: int, signs: Signs) -> tuple[Any, ...]:
    facts = json.dumps(signs.facts, separators=(",", ":"))
    return (
        number,
        signs.words,
        signs.facts.get("minute"),
        signs.id,
        facts,
        signs.before,
        signs.after,
    )
