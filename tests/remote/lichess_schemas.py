"""Holds the stand-in's answers, and the forms that it was sent, against Lichess's own specification."""

import contextlib
import functools
import json

import jsonschema
import yaml

from tests.helpers import SHARED

SPEC = SHARED / "public/lichess/spec"


def _resolved(node, folder):
    if isinstance(node, list):
        return [_resolved(one, folder) for one in node]
    if not isinstance(node, dict):
        return node
    if "$ref" in node:
        return _load((folder / node["$ref"]).resolve())
    return {name: _resolved(value, folder) for name, value in node.items() if name not in ("examples", "example")}


@functools.cache
def _load(path):
    return _resolved(yaml.safe_load(path.read_text(encoding="utf-8")), path.parent)


@functools.cache
def _validator(schema_text):
    """Checking a schema takes far longer than using it, so each is checked once."""
    kind = jsonschema.validators.validator_for(schema := json.loads(schema_text))
    kind.check_schema(schema)
    return kind(schema)


def _validate(value, schema):
    _validator(json.dumps(schema)).validate(value)


def _operation(asked):
    return _load(SPEC / "tags" / f"{asked.spec}.yaml")[asked.method.lower()]


def validate_answer(asked, status, body):
    """The specification describes no redirect, 401 or 429, so such an answer is held against its common error."""
    described = {str(code): answer for code, answer in _operation(asked)["responses"].items()}.get(str(status))
    if body is None:
        assert status == 302 or "content" not in described
    elif described is None:
        assert status >= 400
        _validate(body, _load(SPEC / "schemas/Error.yaml"))
    else:
        _validate(body, {"anyOf": [content["schema"] for content in described["content"].values()]})


def _typed(name, value):
    with contextlib.suppress(ValueError):
        return value if name == "text" else json.loads(value)
    return value


def validate_form(asked):
    content = _operation(asked).get("requestBody", {}).get("content", {}).get("application/x-www-form-urlencoded")
    if content:
        # The form of a challenge has a `oneOf` of which an empty schema is one, so it can only mean `anyOf`.
        schema = json.loads(json.dumps(content["schema"]).replace('"oneOf"', '"anyOf"'))
        _validate({name: _typed(name, value) for name, value in asked.form.items()}, schema)


def validate_all(site):
    for answer in site.answered:
        validate_answer(*answer)
    for asked in site.asked:
        validate_form(asked)
