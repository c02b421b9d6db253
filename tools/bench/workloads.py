"""The benchmark's problems: five main workloads, and the same kinds at other sizes."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

type Array = np.ndarray[Any, Any]
type Problem = dict[str, Any]  # the fields of a JSON problem

SEED = 20190203


@dataclass(frozen=True)
class Workload:
    name: str
    target: float  # the least speed that we want, over Numba's
    problem: Problem
    step: float
    last: int
    lam: float = 0
    episodic: bool = False  # for us alone, arriving at state 0 ends an episode

    @property
    def at(self) -> list[int]:
        return [self.last * f // 1000 for f in (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)]


def garnet(rng: np.random.Generator, n: int, successors: int = 5) -> Array:
    """A random sparse chain. One successor of i is i+1, which makes it irreducible."""
    chain: Array = np.zeros((n, n))
    for i in range(n):
        ring = (i + 1) % n
        others = rng.choice(np.delete(np.arange(n), ring), successors - 1, replace=False)
        chain[i, [ring, *others]] = rng.dirichlet(np.ones(successors))
    return chain


def rewards(rng: np.random.Generator, n: int, successors: int = 5) -> Problem:
    chain = garnet(rng, n, successors)
    return {"kind": "mrp", "discount": 0.9, "transition": chain, "reward": rng.random(n)}


def with_features(rng: np.random.Generator, problem: Problem, d: int) -> Problem:
    phi = rng.standard_normal((len(problem["reward"]), d))
    return problem | {"features": phi / np.linalg.norm(phi, axis=1, keepdims=True)}


def dense(rng: np.random.Generator, n: int, d: int) -> Problem:
    return {
        "kind": "lsa",
        "transition": rng.dirichlet(np.ones(n), n),
        "A": 0.25 * rng.standard_normal((n, d, d)) - 0.5 * np.eye(d),
        "b": rng.standard_normal((n, d)),
    }


def workloads() -> Iterator[Workload]:
    rng = np.random.default_rng(SEED)
    scalar = {"kind": "lsa", "transition": [[0.5, 0.5], [0.5, 0.5]], "theta0": [1]}
    scalar |= {"A": [[[-2]], [[1]]], "b": [[-1], [1]]}
    yield Workload("W1 scalar, 2 states", 4, scalar, 0.001, 200_000)
    yield Workload("W2 dense, d = 4, 16 states", 1.5, dense(rng, 16, 4), 0.001, 100_000)
    mrp = rewards(rng, 100)
    w3 = with_features(rng, mrp, 8)
    yield Workload("W3 TD(0), d = 8, 100 states", 1, w3, 0.01, 100_000)
    w4 = with_features(rng, mrp, 32)
    yield Workload("W4 TD(λ), d = 32, 100 states", 1, w4, 0.01, 40_000, lam=0.8)
    yield Workload("W5 tabular, 500 states", 1, rewards(rng, 500), 0.1, 150_000)

    for n, d, last in (50, 1, 100_000), (16, 3, 100_000), (16, 12, 20_000), (16, 20, 10_000):
        yield Workload(f"dense, d = {d}, {n} states", 0.8, dense(rng, n, d), 0.001, last)
    for d in 3, 12, 20:
        problem = with_features(rng, mrp, d)
        yield Workload(f"TD(0), d = {d}", 0.8, problem, 0.01, 50_000)
        yield Workload(f"TD(λ), d = {d}", 0.8, problem, 0.01, 50_000, lam=0.8)
    for n, successors in (10, 2), (1000, 20):
        size, problem = f"{n} states, {successors} successors", rewards(rng, n, successors)
        yield Workload(f"TD(0), d = 8, {size}", 0.8, with_features(rng, problem, 8), 0.01, 50_000)
        yield Workload(f"tabular, {size}", 0.8, problem, 0.1, 100_000)
    yield Workload("W4 in episodes", 0.8, w4, 0.01, 40_000, lam=0.8, episodic=True)
