"""Checking the user's option values against what an engine declares, and keeping the engine set to them."""

from frontend.config import values
from frontend.message import Message, PotezaError, excerpt
from frontend.protocols.messages import Option, OptionKind, Protocol


def checked_value(option: Option, value: str) -> str:
    """Returns the value as the engine wants it. It is always one line, so that it cannot carry a second command."""
    value = " ".join(value.splitlines()).strip()
    if option.kind is OptionKind.CHECK:
        return str(values.switch(value)).lower()
    if option.kind is OptionKind.SPIN:
        low, high = -(2**63) if option.low is None else option.low, 2**64 if option.high is None else option.high
        number = values.whole(low, high)(value)
        return str(int(value) if value.lstrip("-").isdecimal() else number)  # A float would round a long number.
    if option.kind is OptionKind.COMBO and option.choices:
        spellings = {choice.lower(): choice for choice in option.choices}
        if value.lower() not in spellings and {"true", "false"} <= spellings.keys():
            value = values.as_yaml_reads(values.Unquoted(value))
        return spellings[values.one_of(*spellings)(value)]
    return value


def checked_options(
    engine: str, declared: dict[str, Option], wanted: dict[str, str]
) -> tuple[dict[str, str], list[Message]]:
    """Returns the usable values by lower-case name, and a message for each of the others."""
    usable, problems = {}, []
    for name, value in wanted.items():
        try:
            if name.lower() not in declared:
                raise PotezaError("the engine has no such option")
            usable[name.lower()] = checked_value(declared[name.lower()], value)
        except PotezaError as error:
            problems.append(
                Message(
                    "{engine}, option “{name}”: {problem}.", engine=engine, name=excerpt(name), problem=error.message
                )
            )
    return usable, problems


class OptionTracker:
    """Remembers what one process has been told, so that only changes are sent."""

    def __init__(self, protocol: Protocol, wanted: dict[str, str]) -> None:
        self._protocol = protocol
        self.wanted = wanted
        self._sent: dict[str, str] = {}
        self._pressed: list[Option] = []

    def press(self, button: str) -> bool:
        """The button is sent with the next changes. Returns whether the engine has it."""
        if option := self._protocol.options.get(button.lower()):
            self._pressed.append(option)
        return option is not None

    def changes(self, implied: dict[str, str]) -> list[str]:
        """Returns the commands that bring the engine's options up to date.

        An `implied` value holds for one search. After it, the option goes back to the user's value or to its default.
        """
        declared, lines = self._protocol.options, []
        defaults = {name: declared[name].default for name in self._sent}
        for name, value in (defaults | self.wanted | implied).items():
            option = declared.get(name)
            if option and self._sent.get(name, None if name in self.wanted else option.default) != value:
                self._sent[name] = value
                lines += self._protocol.set_option(option, value)
        pressed, self._pressed = self._pressed, []
        return lines + [line for button in pressed for line in self._protocol.set_option(button, "")]
