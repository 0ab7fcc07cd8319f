"""A request to a worker whose class says what type its answer has, and the two records that can close it."""

from typing import Any, Generic, NamedTuple, TypeVar, get_args

from frontend.message import Message

T = TypeVar("T")


class Request(Generic[T]):
    """A subclass is a dataclass. Its fields and its answer must have types that `jobs.wire` can send."""

    @classmethod
    def answer_type(cls) -> Any:
        base = cls.__orig_bases__[0]  # type: ignore[attr-defined]
        return get_args(base)[0]


class Answered(NamedTuple):
    answer: Any


class Failed(NamedTuple):
    problem: Message | None
    """It is `None` if the request was interrupted."""
