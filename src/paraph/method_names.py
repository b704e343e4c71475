"""The methods' names, apart from their code so that the command line can list them at once."""

from enum import StrEnum


class MethodName(StrEnum):
    STROKES = "strokes"
    GRAPHOMETRIC = "graphometric"
    SHADOW_CODE = "shadow-code"
