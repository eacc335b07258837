"""What callers may send. Each form can arrive as JSON or as a multipart upload."""

import hashlib
import io
import json
from dataclasses import dataclass
from datetime import date
from itertools import chain
from typing import Annotated, Any, Literal

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    PlainValidator,
    WithJsonSchema,
)

from paraph.reading import Source
from paraph.reading.places import parse_box
from paraph.server.settings import MEGABYTE
from paraph.signatures import Measurements

MAX_FILES = 100

_FEW_FILES = 12
_DOCUMENT_STARTS = (
    b"II*\0",
    b"MM\0*",
    b"II+\0",
    b"MM\0+",
    b"data:application/pdf",
    b"data:image/tif",
)


@dataclass(frozen=True)
class Upload:
    """One input. It is never a string, so nothing can take it for a path or an address."""

    content: bytes | Measurements
    name: str = ""

    def source(self) -> Source:
        if isinstance(self.content, Measurements):
            return self.content
        file = io.BytesIO(self.content)
        file.name = self.name  # only for messages
        return file

    def digest(self) -> str:
        if isinstance(self.content, Measurements):
            return self.content.digest
        return hashlib.sha256(self.content).hexdigest()

    @property
    def slow(self) -> bool:
        """Whether it may hold many pages or pixels."""
        return isinstance(self.content, bytes) and (
            len(self.content) > MEGABYTE
            or self.content.startswith(_DOCUMENT_STARTS)
            or b"%PDF-" in self.content[:1024]
        )


def _upload(value: object) -> Upload:
    match value:
        case Upload():
            return value
        case str():
            return Upload(value.encode())
        case dict() if all(isinstance(number, int | float) for number in value.values()):
            # Through text, so that a huge integer becomes infinity and is refused as such.
            return Upload(Measurements({name: float(str(+n)) for name, n in value.items()}))
        case list() | dict():
            return Upload(json.dumps(value).encode())
    raise ValueError("Give a file, a data: URL, signature_pad's toData() or named measurements")


def _box(value: object) -> object:
    return parse_box(value) if isinstance(value, str) else value


#: How a signature is described in JSON. In a multipart form it is a file.
SIGNATURE_SCHEMA: dict[str, Any] = {
    "anyOf": [
        {"type": "string", "description": "A data: URL, or the text of a pen file."},
        {"type": "array", "items": {}, "description": "What signature_pad's toData() gives."},
        {"type": "object", "description": "Measurements: a number for each feature's name."},
    ]
}

Signature = Annotated[
    Upload,
    PlainValidator(_upload),
    PlainSerializer(Upload.digest),
    WithJsonSchema(SIGNATURE_SCHEMA),
]
Signatures = Annotated[list[Signature], Field(max_length=MAX_FILES)]
Person = Annotated[str, Field(min_length=1, examples=["alice"])]
Page = Annotated[int | None, Field(ge=1, le=10**6, description="The page to read, from 1.")]
Box = Annotated[
    list[Annotated[int, Field(ge=0, le=10**6)]],
    Field(
        min_length=4, max_length=4, description="x, y, width, height in pixels, or that as text."
    ),
    BeforeValidator(_box),
]
Rate = Annotated[float | None, Field(ge=0, le=1)]
CallersReference = Annotated[
    str | None, Field(min_length=1, description="Your own id for this check, to look it up by.")
]


class Form(BaseModel):
    """A mistyped field is refused, since ignoring it could loosen a check."""

    model_config = ConfigDict(extra="forbid")

    def slow(self) -> bool:
        """Whether its signatures may take much longer than a plain check."""
        values = (value if isinstance(value, list) else [value] for _, value in self)
        uploads = [each for each in chain.from_iterable(values) if isinstance(each, Upload)]
        return len(uploads) > _FEW_FILES or any(upload.slow for upload in uploads)


def sources(uploads: list[Upload]) -> list[Source]:
    return [upload.source() for upload in uploads]


class Rates(Form):
    max_false_accept: Rate = Field(None, description="Share of skilled forgeries let through.")
    max_false_reject: Rate = Field(None, description="Share of genuine signatures rejected.")


class Locate(Form):
    signature: Signature
    page: Page = None


class Questioned(Locate):
    box: Box | None = None


class Explain(Questioned):
    person: Person


class Verify(Rates, Explain):
    reference: CallersReference = None


class VerifyJoint(Rates):
    people: list[Person] = Field(min_length=1, max_length=MAX_FILES)
    required: int | None = Field(None, ge=1, description="How many must have signed. Default: all.")
    signatures: Signatures = Field(min_length=1, description="One document, or several inputs.")
    page: Page = None
    boxes: list[Box] = Field([], max_length=MAX_FILES)
    reference: CallersReference = None


class Compare(Rates, Questioned):
    references: Signatures = Field(min_length=1)
    forgeries: Signatures = []


class Identify(Questioned):
    among: list[Person] | None = Field(None, min_length=1, max_length=1000)
    reference: CallersReference = None


class Enrol(Form):
    signatures: Signatures = []
    forgeries: Signatures = []
    signed: date | None = Field(None, description="When these were signed.")
    page: Page = None
    box: Box | None = None


class Decide(Form):
    decision: Literal["accept", "reject"]
    note: str | None = Field(None, max_length=2000)


class Promote(Form):
    signature: int | None = Field(
        None, ge=0, description="Which one, from 0, if there are several."
    )


class NewKey(Form):
    name: str = Field(min_length=1)
    role: Literal["verify", "review", "admin"]
