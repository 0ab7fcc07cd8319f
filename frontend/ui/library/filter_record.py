"""A filter as a part of a tab's record."""

from typing import Any

from frontend.config.i18n import tr
from frontend.config.tab_list import Fields
from frontend.library.filters import Filter
from frontend.library.records import ME


def _with_me_as(wanted: Filter, old: str, new: str) -> Filter:
    """Respells the word for the user. A record has it in English, since the next start may be in another language."""
    player, opponent = (new if name.lower() == old else name for name in (wanted.player, wanted.opponent))
    return wanted._replace(player=player, opponent=opponent)


def filter_record(wanted: Filter) -> Fields:
    """Returns the fields that do not let every game pass, by name."""
    fields = _with_me_as(wanted, tr(ME), ME)._asdict()
    record = {name: value for name, value in fields.items() if value != Filter._field_defaults[name]}
    return record | ({"without": [filter_record(one) for one in wanted.without]} if wanted.without else {})


def recorded_filter(fields: Fields) -> Filter:
    """Fields that this Poteza does not know are passed over."""
    import msgspec

    without = tuple(map(recorded_filter, msgspec.convert(fields.get("without", []), list[dict[str, Any]])))
    values = [{**fields, "without": ()}.get(name, default) for name, default in Filter._field_defaults.items()]
    return _with_me_as(msgspec.convert(values, Filter), ME, tr(ME))._replace(without=without)
