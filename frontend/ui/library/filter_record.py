"""A filter as a part of a tab's record."""

from frontend.config.tab_list import Fields
from frontend.library.filters import Filter


def filter_record(wanted: Filter) -> Fields:
    """Returns the fields that do not let every game pass, by name."""
    return {name: value for name, value in wanted._asdict().items() if value != Filter._field_defaults[name]}


def recorded_filter(fields: Fields) -> Filter:
    """Fields that this Poteza does not know are passed over."""
    import msgspec

    return msgspec.convert([fields.get(name, default) for name, default in Filter._field_defaults.items()], Filter)
