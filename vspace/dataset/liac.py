"""liac-arff, which shares its module's name with another package on PyPI."""

from typing import Any

from vspace.errors import InputError


def liac_arff() -> Any:
    try:
        import arff
    except (ImportError, SyntaxError):  # The other package may not even import.
        arff = None
    if not hasattr(arff, "DENSE_GEN"):
        raise InputError(
            "ARFF needs liac-arff, but it is missing, or PyPI's unrelated package 'arff' hides it. "
            "Run: pip uninstall arff, then pip install --force-reinstall liac-arff."
        )
    return arff
