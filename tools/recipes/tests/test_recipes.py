"""The Python in the manual runs on the real Gymnasium, and what it saves gets the right answer."""

import contextlib
import json
import re
import shlex
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest import TestCase

import gymnasium
import numpy as np
import pandas as pd

ROOT = Path(__file__).resolve().parents[3]
# A block of Python, and the first command that follows it.
RECIPE = re.compile(r"^```python\n(.*?)^```.*?^```sh\nlsalab (.*?)\n```", re.DOTALL | re.MULTILINE)
# Seeds are fixed, but a new Gymnasium may draw otherwise. Chance goes past this once in 15,000.
STANDARD_ERRORS = 4


def uniform_values(name: str, discount: float) -> np.ndarray:
    """Solve the Bellman equation of a toy-text environment, under uniform actions."""
    table = gymnasium.make(name).unwrapped.P
    matrix, reward = np.eye(len(table)), np.zeros(len(table))
    for state, actions in table.items():
        for chance, after, paid, ends in (row for rows in actions.values() for row in rows):
            reward[state] += chance / len(actions) * paid
            matrix[state, after] -= chance / len(actions) * discount * (not ends)
    return np.linalg.solve(matrix, reward)


def mountain_car_return(rng: np.random.Generator) -> float:
    """Play the manual's policy from rest at −0.5, without a time limit."""
    env = gymnasium.make("MountainCar-v0").unwrapped
    env.state = obs = np.array([-0.5, 0])
    total, weight, ends = 0.0, 1.0, False
    while not ends:
        action = rng.integers(3) if rng.random() < 0.2 else 2 * int(obs[1] >= 0)
        obs, reward, ends, _, _ = env.step(action)
        total, weight = total + weight * reward, weight * 0.99
    return total


class Recipes(TestCase):
    @classmethod
    def setUpClass(cls) -> None:
        folder = Path(cls.enterClassContext(TemporaryDirectory()))
        cls.program = folder / "lsalab"
        subprocess.run(["go", "build", "-o", cls.program, "./cmd/lsalab"], cwd=ROOT, check=True)
        cls.enterClassContext(contextlib.chdir(folder))
        cls.commands, cls.variables = {}, {}
        for page in sorted((ROOT / "docs").glob("*.md")):
            for code, command in RECIPE.findall(page.read_text(encoding="utf-8")):
                file = shlex.split(command)[1]
                cls.commands[file], cls.variables[file] = command, {}
                exec(code, cls.variables[file])

    def call(self, command: str) -> subprocess.CompletedProcess[str]:
        line = [self.program, *shlex.split(command), "--json"]
        return subprocess.run(line, capture_output=True, text=True, check=False)

    def answer(self, command: str) -> dict[str, Any]:
        run = self.call(command)
        self.assertEqual(run.returncode, 0, run.stderr)
        return json.loads(run.stdout)

    def test_every_recipe_has_a_test(self) -> None:
        saved = {"table.csv", "model.npz", "mountaincar.npz", "lakes.npz"}
        self.assertEqual(set(self.commands), saved)

    def test_table(self) -> None:
        got = self.answer(self.commands["table.csv"])
        want = uniform_values("CliffWalking-v1", 0.9)[[int(name) for name in got["names"]]]
        np.testing.assert_allclose(got["theta_star"], want, rtol=1e-9)

    def test_arrays(self) -> None:
        p, phi, weighted = self.variables["model.npz"]["P"], np.array([1, 0.5]), np.array([4, 1.5])
        want = weighted @ [1, 0] / (weighted @ (phi - 0.9 * p @ phi))  # the law is (4, 3)/7
        np.testing.assert_allclose(self.answer(self.commands["model.npz"])["theta_star"], [want])

    def test_types_and_orders_of_arrays(self) -> None:
        command, p = self.commands["model.npz"], self.variables["model.npz"]["P"]
        want = self.answer(command)["theta_star"]
        for form in np.asfortranarray(p), p.astype(">f8"), p.astype("f4"):
            np.savez_compressed(
                "other.npz", P=form, R=np.array([[1], [0]], "i2"), Phi=[1, 0.5], remark={"a": 1}
            )
            got = self.answer(command.replace("model", "other"))["theta_star"]
            np.testing.assert_allclose(got, want, rtol=1e-6)
        np.savez("other.npz", P=p.astype(object), R=[1, 0])
        self.assertIn("unpickling", self.call(command.replace("model", "other")).stderr)

    def test_rollout(self) -> None:
        got = self.answer(self.commands["mountaincar.npz"])["predictions"]
        rng = np.random.default_rng(2)
        returns = [mountain_car_return(rng) for _ in range(1000)]
        stderr = np.hypot(got["stderr"][0], np.std(returns) / np.sqrt(len(returns)))
        self.assertLess(stderr, 1)
        self.assertLess(abs(got["value"][0] - np.mean(returns)), STANDARD_ERRORS * stderr)

    def test_rollout_through_pandas(self) -> None:
        command, saved = self.commands["mountaincar.npz"], self.variables["mountaincar.npz"]
        pd.DataFrame(saved["rows"], columns=saved["names"]).to_csv("mountaincar.csv")
        got, want = self.answer(command.replace(".npz", ".csv")), self.answer(command)
        # Printing to 8 decimals can move a state across the edge of a tile.
        values = got["predictions"]["value"], want["predictions"]["value"]
        np.testing.assert_allclose(*values, atol=want["predictions"]["stderr"][0] / 10)

    def test_vector_environment(self) -> None:
        command = self.commands["lakes.npz"]
        got = self.answer(command)
        want = uniform_values("FrozenLake-v1", 0.9)[[int(name) for name in got["names"]]]
        self.assertEqual(len(want), 11)  # the holes and the goal are never left
        np.testing.assert_array_less(abs(got["theta"] - want) / got["stderr"], STANDARD_ERRORS)
        unasked = self.call(command.replace("--autoreset", ""))
        self.assertEqual(unasked.returncode, 1)
        self.assertIn("--autoreset", unasked.stderr)

    def test_vector_environment_without_next_states(self) -> None:
        command, arrays = self.commands["lakes.npz"], dict(np.load("lakes.npz"))
        arrays["obs"] = np.concatenate([arrays["obs"], arrays.pop("next_obs")[-1:]])
        np.savez("states.npz", **arrays)
        got, want = self.answer(command.replace("lakes", "states")), self.answer(command)
        self.assertEqual(got["transitions"], want["transitions"])
        np.testing.assert_allclose(sorted(got["theta"]), sorted(want["theta"]))
