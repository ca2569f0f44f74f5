"""What a person or a program may say of a case, in one request."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
Words = Annotated[str, StringConstraints(strip_whitespace=True, max_length=2000)]
Latitude = Annotated[float, Field(ge=-90, le=90)]
Longitude = Annotated[float, Field(ge=-180, le=180)]
Offset = Annotated[int, Field(ge=0)]


class Asked(BaseModel):
    model_config = ConfigDict(extra="forbid")  # A misspelt key must not pass for a decision.

    by: Annotated[str, StringConstraints(strip_whitespace=True, max_length=200)] | None = None
    version: int | None = None
    status: Literal["open", "taken", "done", "dismissed"] | None = None
    note: Words | None = None
    key: Name | None = None  # Of the note, so that to send it again adds nothing.
    call: bool | None = None
    needs: list[Literal["rescue", "medical", "water", "food", "shelter"]] | None = None
    people: Annotated[int, Field(ge=0, le=10**7)] | None = None  # 0 is unknown.
    address: Words | None = None
    label: Name | None = None
    highlight: list[tuple[Offset, Offset]] | None = None  # In its first post, as it is shown.
    position: tuple[Latitude, Longitude] | None = None
    place: Name | None = None
    instead_of: Name | None = None  # Then every post with this name is at the place or position.
    merge: Name | None = None
    split: Annotated[list[Name], Field(min_length=1)] | None = None  # Posts' ids.
    undo: int | None = None

    @property
    def is_only_a_mark(self) -> bool:
        return self.model_dump(exclude_none=True).keys() <= {
            "by",
            "version",
            "status",
            "note",
            "key",
        }
