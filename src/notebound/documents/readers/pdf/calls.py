"""The PDFium functions that are called for every word or shape.

Declared without argument types, and keeping the interpreter's lock, a call takes a third of the time.
Nothing converts the arguments, so a result's place must be passed with `ctypes.byref`.
"""

import ctypes
from collections.abc import Callable
from typing import Any

from pypdfium2 import raw


def _direct(function: Any, *types: Any) -> Callable[..., Any]:
    address = ctypes.cast(function, ctypes.c_void_p).value
    assert address
    return ctypes.PYFUNCTYPE(*types or [function.restype])(address)


character_box = _direct(raw.FPDFText_GetLooseCharBox)
character_font = _direct(raw.FPDFText_GetFontInfo)
character_matrix = _direct(raw.FPDFText_GetMatrix)
character_size = _direct(raw.FPDFText_GetFontSize)
count_rectangles = _direct(raw.FPDFText_CountRects)
is_made_up = _direct(raw.FPDFText_IsGenerated)
# A shape is a plain address here, which is quicker to make than a pointer.
page_object = _direct(raw.FPDFPage_GetObject, ctypes.c_void_p)
object_type = _direct(raw.FPDFPageObj_GetType, ctypes.c_int, ctypes.c_void_p)
object_bounds = _direct(raw.FPDFPageObj_GetBounds, ctypes.c_int, ctypes.c_void_p)
