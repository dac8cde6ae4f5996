"""Fuzz the PDN reader and writer, and the FEN and move readers behind them, with Atheris."""

import sys

import atheris

with atheris.instrument_imports(include=["gamechest"]):
    import gamechest.pdn  # noqa: F401

from pdn_invariants import check_pdn

atheris.Setup(sys.argv, check_pdn)
atheris.Fuzz()
