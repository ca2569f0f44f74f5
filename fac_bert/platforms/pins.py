"""A chat's pins, each given to the message that its sender wrote just before or after it."""

from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from math import inf

from fac_bert.formats.table import Row
from fac_bert.platforms.positions import POSITION_COLUMNS, Position

NEAR_SECONDS = 15 * 60  # Time to be asked for a pin and find the button, but not to get far.
PROMPT_SECONDS = 5 * 60  # A pin this soon after a message is that one's, whatever follows.
MAX_HELD = 10_000  # Messages. It bounds the memory where a chat's times stand still.


@dataclass(slots=True, eq=False)
class Message:
    row: Row
    sender: Hashable  # None if it isn't known.
    seconds: float | None  # Since any start that the chat's messages share.
    position: Position | None = None
    is_pin: bool = False  # A named place is one too. It has words, so it keeps its row.
    takes_pin: bool = True
    has_media: bool = False  # A picture or a recording, whether or not the export has its file.
    line: int = 0
    size: int = 0
    is_given: bool = False

    @property
    def has_words(self) -> bool:
        return bool(self.row["text"].strip())


def with_pins(messages: Iterable[Message]) -> Iterator[Message]:
    """In their order, with positions in their rows, and without the bare pins that were given."""
    # A picture between the words and the pin doesn't part them, so the words choose first.
    for message in _paired(_paired(messages, _is_pin_or_words), _is_left_over):
        if message.position:
            message.row.update(zip(POSITION_COLUMNS, message.position, strict=True))
        if message.has_words or not message.is_given:
            yield message


def _is_pin_or_words(message: Message) -> bool:
    return message.is_pin or (message.has_words and message.takes_pin)


def _is_left_over(message: Message) -> bool:
    is_free = not message.is_given if message.is_pin else message.has_media
    return is_free and not message.has_words


def _paired(messages: Iterable[Message], counts: Callable[[Message], bool]) -> Iterator[Message]:
    """Among those that count. Each is held back for as long as a later one may change it."""
    held, senders = deque[Message](), dict[Hashable, _Sender]()

    def released() -> Message:
        first = held.popleft()
        if (sender := senders.get(first.sender)) and first in (sender.words, sender.pin):
            sender.settle()
            if sender.words in (first, None):
                del senders[first.sender]
        return first

    for message in messages:
        held.append(message)
        if message.sender is None or message.seconds is None:
            senders.pop(message.sender, _Sender()).settle()
        else:
            if counts(message):
                senders.setdefault(message.sender, _Sender()).add(message)
            while _gap(held[0], message) > 2 * NEAR_SECONDS:
                yield released()
        if len(held) > MAX_HELD:
            yield released()
    while held:
        yield released()


@dataclass(slots=True)
class _Sender:
    words: Message | None = None  # Their last message,
    pin: Message | None = None  # and a pin after it that may yet be the next one's.

    def add(self, message: Message) -> None:
        if message.is_pin:
            self.settle()
            self.pin = message
        else:
            self.settle(following=message)
            self.words = message

    def settle(self, following: Message | None = None) -> None:
        pin, self.pin = self.pin, None
        if pin is None:
            return
        free = [
            each
            for each in (self.words, following)
            if each and each.position in (None, pin.position) and _gap(each, pin) <= NEAR_SECONDS
        ]
        if free:
            is_prompt = _gap(free[0], pin) <= PROMPT_SECONDS
            owner = free[0] if is_prompt else min(free, key=lambda each: _gap(each, pin))
            owner.position, pin.is_given = pin.position, True


def _gap(one: Message, other: Message) -> float:
    if one.seconds is None or other.seconds is None:
        return inf
    return abs(one.seconds - other.seconds)
