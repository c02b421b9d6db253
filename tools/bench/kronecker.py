"""The baseline for the exact engine: TD(0)'s steady state by one dense solve in NumPy."""

from types import SimpleNamespace

import numpy as np


def steady_mse(m: SimpleNamespace, step: float) -> float:
    """Solve for E[Θ 1{Z=j}] and then E[ΘΘᵀ 1{Z=j}], given the arrays of peer.load."""
    n, d = m.phi.shape
    first, second = np.eye(n * d), np.eye(n * d * d)
    drift, noise = np.zeros((n, d)), np.zeros((n, d, d))
    edges = []
    for i, j in zip(*np.nonzero(m.chain), strict=True):
        p, a = m.chain[i, j], step * np.outer(m.phi[i], m.gamma * m.phi[j] - m.phi[i])
        h, b = np.eye(d) + a, a @ m.star + step * m.reward[i] * m.phi[i]
        first.reshape(n, d, n, d)[j, :, i] -= p * h
        second.reshape(n, d * d, n, d * d)[j, :, i] -= p * np.kron(h, h)
        drift[j] += p * m.pi[i] * b
        edges.append((i, j, p, h, b))
    mean = np.linalg.solve(first, drift.ravel()).reshape(n, d)
    for i, j, p, h, b in edges:
        cross = np.outer(h @ mean[i], b)
        noise[j] += p * (cross + cross.T + m.pi[i] * np.outer(b, b))
    square = np.linalg.solve(second, noise.ravel()).reshape(n, d, d)
    return float(np.trace(square.sum(axis=0)))
