"""The baseline: a simulation in Numba, tuned as far as we could.

It interleaves runs, compiles for each dimension and algorithm, samples from alias tables
without branches, and turns on LLVM's SLP vectoriser.
"""

import os
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

os.environ.setdefault("NUMBA_SLP_VECTORIZE", "1")  # off by default; worth 3x at d = 32

import numba as nb
import numpy as np
from numba.extending import intrinsic
from workloads import Array, Workload

U = np.uint64


def alias_tables(chain: Array) -> tuple[int, Array, Array]:
    """Alias tables over each row's support, padded to 2**bits slots.

    For a 64-bit word u: slot = u >> (64 - bits), next = out[row, slot, u >= cut[row, slot]].
    """
    bits = max(1, int((chain > 0).sum(axis=1).max() - 1).bit_length())
    width, span = 1 << bits, 1 << (64 - bits)
    cut = np.zeros((len(chain), width), U)
    out = np.zeros((len(chain), width, 2), np.uint32)
    for i, row in enumerate(chain):
        support = np.flatnonzero(row)
        state = np.resize(support, width)
        mass = np.zeros(width)
        mass[: len(support)] = row[support] * width / row.sum()
        out[i] = state[:, None]
        small, large = list(np.flatnonzero(mass < 1)), list(np.flatnonzero(mass >= 1))
        while small and large:
            s, g = int(small.pop()), large.pop()
            cut[i, s], out[i, s, 1] = s * span + int(mass[s] * span), state[g]
            mass[g] -= 1 - mass[s]
            (small if mass[g] < 1 else large).append(g)
    return bits, cut.ravel(), out.ravel()


def stationary(chain: Array) -> Array:
    n = len(chain)
    law = np.linalg.lstsq(np.vstack([chain.T - np.eye(n), np.ones(n)]), np.eye(n + 1)[n])[0].clip(0)
    return np.array(law / law.sum())


def load(w: Workload) -> SimpleNamespace:
    """The problem's arrays, with θ* as star. Those that its kind lacks are empty."""
    chain = np.array(w.problem["transition"], float)
    n, pi = len(chain), stationary(chain)
    m = SimpleNamespace(chain=chain, pi=pi, gamma=float(w.problem.get("discount", 0)))
    m.a, m.b, m.phi, m.reward = np.zeros((0, 0, 0)), np.zeros((0, 0)), np.zeros((0, 0)), np.zeros(0)
    if w.problem["kind"] == "lsa":
        m.a, m.b = w.step * np.array(w.problem["A"]), w.step * np.array(w.problem["b"])
        m.star = -np.linalg.solve(np.tensordot(pi, m.a, 1), pi @ m.b)
    else:
        m.phi, m.reward = w.problem.get("features", np.eye(n)), w.problem["reward"]
        trace = np.linalg.solve(np.eye(n) - m.gamma * w.lam * chain.T, pi[:, None] * m.phi).T
        m.star = np.linalg.solve(trace @ (m.phi - m.gamma * chain @ m.phi), trace @ m.reward)
    m.theta0 = np.array(w.problem.get("theta0", np.zeros(len(m.star))), float)
    return m


def engine(w: Workload) -> Callable[[int], Array]:
    """Compile a function that gives each of so many runs' squared errors at the times w.at."""
    m = load(w)
    width, cut, out = alias_tables(m.chain)
    d, bits, shift, step, gamma = len(m.star), U(width), U(64 - width), w.step, m.gamma
    lsa, traced, decay = w.problem["kind"] == "lsa", w.lam > 0, gamma * w.lam
    tabular = not lsa and not traced and "features" not in w.problem
    lanes = 4 if tabular or d <= 16 else 2  # chosen by timing 1 to 16 on the five workloads

    @intrinsic  # type: ignore[untyped-decorator]
    def scratch(_: object) -> tuple[object, object]:
        """lanes * d doubles on the stack, which LLVM knows to alias nothing else."""

        def build(context: Any, builder: object, _signature: object, _args: object) -> object:  # noqa: ANN401
            double = context.get_value_type(nb.float64)
            return nb.core.cgutils.alloca_once(builder, double, lanes * d)

        return nb.types.CPointer(nb.float64)(), build

    @nb.njit(fastmath=True, error_model="numpy")  # type: ignore[untyped-decorator]
    def block(
        seeds: Array,
        x0: Array,
        at: Array,
        cut: Array,
        out: Array,
        a: Array,
        b: Array,
        phi: Array,
        reward: Array,
        theta0: Array,
        star: Array,
        errors: Array,
    ) -> None:
        theta, z = nb.carray(scratch(), (lanes, d)), nb.carray(scratch(), (lanes, d))
        rng, state = seeds.copy(), x0.copy()
        for r in range(lanes):
            for i in range(d):
                theta[r, i], z[r, i] = theta0[i], 0.0
        done = 0
        for c in range(len(at)):
            for _ in range(at[c] - done):
                for r in range(lanes):
                    rng[r] = u = rng[r] + U(0x9E3779B97F4A7C15)  # SplitMix64
                    u = (u ^ (u >> U(30))) * U(0xBF58476D1CE4E5B9)
                    u = (u ^ (u >> U(27))) * U(0x94D049BB133111EB)
                    u ^= u >> U(31)
                    x = state[r]
                    slot = (x << bits) + (u >> shift)
                    state[r] = y = U(out[U(2) * slot + U(u >= cut[slot])])
                    if lsa:
                        for i in range(d):
                            z[r, i] = b[x, i]
                            for j in range(d):
                                z[r, i] += a[x, i, j] * theta[r, j]
                        for i in range(d):
                            theta[r, i] += z[r, i]
                    elif tabular:
                        theta[r, x] += step * (reward[x] + gamma * theta[r, y] - theta[r, x])
                    else:
                        delta = 0.0
                        for i in range(d):
                            delta += (gamma * phi[y, i] - phi[x, i]) * theta[r, i]
                        delta = step * (delta + reward[x])
                        for i in range(d):
                            if traced:
                                z[r, i] = decay * z[r, i] + phi[x, i]
                            theta[r, i] += delta * (z[r, i] if traced else phi[x, i])
            done = at[c]
            for r in range(lanes):
                for i in range(d):
                    errors[r, c] += (theta[r, i] - star[i]) ** 2

    def simulate(runs: int) -> Array:
        rng, at, shape = np.random.default_rng(1), np.array(w.at), (runs // lanes, lanes)
        seeds = rng.bit_generator.random_raw(shape)
        x0 = rng.choice(len(m.pi), shape, p=m.pi).astype(U)
        errors: Array = np.zeros((*shape, len(at)))
        tables = cut, out, m.a, m.b, m.phi, m.reward, m.theta0, m.star
        for k in range(len(x0)):
            block(seeds[k], x0[k], at, *tables, errors[k])
        return errors.reshape(runs, -1)

    simulate(lanes)  # compile
    return simulate
