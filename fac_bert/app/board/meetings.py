"""Which messages meet under which keys.

Most posts meet no plea. Of those only the keys are kept, and they are read again when one comes.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping

from fac_bert.cases.joining import meeting_keys
from fac_bert.cases.messages import Message, Said, messages_of

Rank = tuple[int, int]  # A line's id, and an index among its messages. A report has this order.


class Meetings:
    def __init__(self, line_ids: Mapping[int, int]) -> None:
        """`line_ids` has that of each post."""
        self.ranks: dict[Message, Rank] = {}  # Of those that are kept.
        self._line_ids = line_ids
        self._said: dict[int, tuple[Said, str | None]] = {}
        self._messages: dict[int, list[Message]] = {}
        self._holders: dict[int, Message] = {}
        self._keys: dict[int, list[Hashable]] = {}  # Of each line that has any,
        self._under: dict[Hashable, list[Rank]] = {}
        self._pleas = Counter[Hashable]()  # and how many pleas each has.

    def add(self, id_: int, said: Said, country: str | None) -> list[Message]:
        """Returns those of its messages that are pleas, or meet one."""
        self._said[id_], messages, meeting = (said, country), messages_of(said, country), []
        for index, message in enumerate(messages):
            keys = meeting_keys(message)
            for key in keys:
                self._under.setdefault(key, []).append((id_, index))
            if keys:
                self._keys.setdefault(id_, []).extend(keys)
            if message.has_plea:
                self._pleas.update(keys)
            if message.has_plea or any(key in self._pleas for key in keys):
                meeting.append(message)
        if meeting:
            self._keep(id_, messages)
        return meeting

    def remove(self, ids: Iterable[int]) -> tuple[list[Message], list[Message]]:
        """Returns their messages that were kept, and the others that met those beside a plea."""
        gone = {id_ for id_ in ids if self._said.pop(id_, None)}
        keys = {key for id_ in gone for key in self._keys.pop(id_, ())}
        for key in keys:
            if left := [rank for rank in self._under.pop(key) if rank[0] not in gone]:
                self._under[key] = left
        others = [message for key in keys for message in self.under(key)]
        removed = [message for id_ in gone for message in self._messages.pop(id_, ())]
        for message in removed:
            del self.ranks[message]
            for post in message.posts:
                del self._holders[post.number]
            for key in meeting_keys(message) if message.has_plea else ():
                self._pleas[key] -= 1
                if not self._pleas[key]:
                    del self._pleas[key]
        return removed, others

    def under(self, key: Hashable) -> list[Message]:
        """None unless one is a plea, since they then join nothing."""
        ranks = self._under.get(key, ()) if key in self._pleas else ()
        return [self._of_line(id_)[index] for id_, index in ranks]

    def kept_holder(self, post: int) -> Message | None:
        return self._holders.get(post)

    def holders(self, posts: Iterable[int]) -> list[Message]:
        posts = [post for post in posts if self._line_ids.get(post) in self._said]
        for post in posts:
            self._of_line(self._line_ids[post])
        return [self._holders[post] for post in posts]

    def _of_line(self, id_: int) -> list[Message]:
        if id_ not in self._messages:
            self._keep(id_, messages_of(*self._said[id_]))
        return self._messages[id_]

    def _keep(self, id_: int, messages: list[Message]) -> None:
        self._messages[id_] = messages
        for index, message in enumerate(messages):
            self.ranks[message] = id_, index
            self._holders.update(dict.fromkeys((post.number for post in message.posts), message))
