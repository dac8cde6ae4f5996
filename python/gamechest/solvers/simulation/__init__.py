"""Many games with given policies, on one core or on any executor."""

from gamechest.solvers.simulation.api import Simulation, simulate

__all__ = ["Simulation", "simulate"]
