"""Pickles values between processes, preserving SymPy expression trees and shared objects."""

import copyreg
import pickle
from collections.abc import Sequence
from functools import partial
from io import BytesIO
from typing import Any, override

from sympy import Add, Expr, Mul, Pow


def serialize_value(value: object, shared_objects: Sequence[object] = ()) -> bytes:
    """Return the pickle of `value`, with each of `shared_objects` stored as its index."""
    indexes = {id(shared): index for index, shared in enumerate(shared_objects)}

    def reduce_shared_object(candidate: object) -> Any:
        if id(candidate) in indexes:
            return _get_shared_object, (indexes[id(candidate)],)
        return candidate.__reduce_ex__(pickle.HIGHEST_PROTOCOL)

    buffer = BytesIO()
    pickler = pickle.Pickler(buffer, pickle.HIGHEST_PROTOCOL)
    # Unlike `persistent_id`, a dispatch table does not cost a Python call for every object.
    pickler.dispatch_table = (
        copyreg.dispatch_table
        | dict.fromkeys((Add, Mul, Pow), _reduce_unevaluated)
        | dict.fromkeys(map(type, shared_objects), reduce_shared_object)
    )
    pickler.dump(value)
    return buffer.getvalue()


def deserialize_value(data: bytes, shared_objects: Sequence[object] = ()) -> Any:
    """Return the value in `data`, with each stored index resolved in `shared_objects`."""
    return _SharedObjectUnpickler(data, shared_objects).load()


def _reduce_unevaluated(expression: Expr) -> tuple[Any, ...]:
    """Disable evaluation on unpickling, which is slow and can change the expression tree."""
    return partial(expression.func, evaluate=False), expression.args


def _get_shared_object(index: int) -> object:
    """Stand in for the lookup that `_SharedObjectUnpickler` substitutes."""
    raise pickle.UnpicklingError(f"Shared object {index} requires `deserialize_value`.")


class _SharedObjectUnpickler(pickle.Unpickler):
    def __init__(self, data: bytes, shared_objects: Sequence[object]) -> None:
        super().__init__(BytesIO(data))
        self._shared_objects = shared_objects

    @override
    def find_class(self, module_name: str, name: str, /) -> Any:
        if (module_name, name) == (__name__, _get_shared_object.__name__):
            return self._shared_objects.__getitem__
        return super().find_class(module_name, name)
