"""Finds ROS 2 interfaces by name, makes messages from plain data, and reads fields by path."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any

from hearth.shared.errors import BadInputError
from hearth.shared.text import listed


def interface(name: str, sort: str) -> Any:
    """The class for a name such as std_srvs/srv/Trigger. `sort` is msg, srv or action."""
    package, *middle, last = name.split("/") if "/" in name else ("", "")
    if not package.isidentifier() or middle not in ([], [sort]):
        raise BadInputError(f"{name!r} should be written as package/{sort}/Name")
    try:
        return getattr(import_module(f"{package}.{sort}"), last)
    except (ImportError, AttributeError):
        raise BadInputError(f"ROS has no type {name}; has its workspace been sourced?") from None


def message(sort: Any, fields: Mapping[str, Any]) -> Any:
    """A value that doesn't fit is an error here, for rclpy would abort on sending it."""
    made, types = sort(), sort.get_fields_and_field_types()
    for name, value in fields.items():
        if name not in types:
            raise BadInputError(f"{sort.__name__} has no field {name}, but {listed(list(types))}")
        try:
            setattr(made, name, _converted(value, types[name]))
        except (TypeError, AssertionError, OverflowError):
            raise BadInputError(
                f"{name} is of type {types[name]}, and can't be {value!r}"
            ) from None
    return made


def _converted(value: Any, declared: str) -> Any:
    """`declared` is as `double`, `geometry_msgs/Pose`, `int8[3]` or `sequence<int8>`."""
    if declared.startswith("sequence<") or declared.endswith("]"):
        item = declared.removeprefix("sequence<").split("[")[0].split(",")[0].rstrip(">")
        return [_converted(each, item) for each in _checked(value, list)]
    if "/" in declared:
        return message(interface(declared, "msg"), _checked(value, dict))
    if declared in ("float", "double"):
        return float(_checked(value, float, int))
    if declared == "octet":
        return _checked(value, int).to_bytes()
    if declared == "boolean":
        return _checked(value, bool)
    if "string" in declared:
        return _checked(value, str)
    is_whole = isinstance(value, float) and value.is_integer()  # a pose's numbers are all floats
    return int(value) if is_whole else _checked(value, int)


def _checked(value: Any, *sorts: type) -> Any:
    if type(value) not in sorts:
        raise TypeError
    return value


def field(whole: Any, path: str) -> Any:
    """The value at a path such as results.0.hypothesis.score, or None past the end of a list."""
    value = whole
    for step in path.split("."):
        try:
            value = value[int(step)] if step.isdecimal() else getattr(value, step)
        except IndexError:
            return None
        except (AttributeError, TypeError):
            raise BadInputError(f"{type(whole).__name__} has no field {path}") from None
    return value
