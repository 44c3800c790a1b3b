"""What has been worked out from a source, so that a change costs only as much as the part that it touches."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any

SPARE = 512  # results that are kept, beyond those that one form of the scenario needs


@dataclass(frozen=True, eq=False, slots=True)
class Part:
    """A mapping or a list in the source. Nobody changes those in place, so they are known by identity."""

    value: Any
    size: int
    constant: bool


class Memory:
    def __init__(self, source: Any = None, earlier: "Memory | None" = None) -> None:
        self.source = source
        self.parts: dict[int, Part] = dict(earlier.parts) if earlier else {}
        self.results: OrderedDict[Hashable, Any] = OrderedDict(earlier.results if earlier else ())
        self._survey(source)
        named = sum(len(section) for section in (source or {}).values() if isinstance(section, dict))
        self.room = SPARE + 5 * named  # a task takes the most, up to 5

    def __reduce__(self) -> tuple[Any, ...]:
        return Memory, (self.source,)

    def remember[T](self, inputs: list[Any], make: Callable[[], T]) -> T:
        """What `make` gave for these inputs before, as the very same object."""
        key = self._key(inputs)
        if (result := self.results.pop(key, None)) is None:
            result = make()
        self.results[key] = result
        if len(self.results) > self.room:
            self.results.popitem(last=False)  # the longest unused
        return result

    def _key(self, value: Any) -> Any:
        if id(value) in self.parts:
            return self.parts[id(value)]
        if isinstance(value, dict):
            return dict, *value, *map(self._key, value.values())
        if isinstance(value, list):
            return list, *map(self._key, value)
        return type(value), value  # 1, 1.0 and true are equal, but are different names

    def _survey(self, value: Any) -> tuple[int, bool]:
        """How many values this holds, and whether none is a variable."""
        if not isinstance(value, dict | list):
            return 1, not (isinstance(value, str) and value[:1] == "$")
        if id(value) not in self.parts:
            size, constant = 1, isinstance(value, list) or not any(key[:1] == "$" for key in value)
            for item in value.values() if isinstance(value, dict) else value:
                more, plain = self._survey(item)
                size, constant = size + more, constant and plain
            self.parts[id(value)] = Part(value, size, constant)
        part = self.parts[id(value)]
        return part.size, part.constant
