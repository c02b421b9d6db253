"""Answers that are wrong, broken or dishonest lose their own part, and no other."""

from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import TestCase

from nbformat.v4 import new_code_cell

from .classroom import Classroom, cell, hidden_lines, in_parallel

LIBRARY = "github.com/lsalab/lsalab/pkg"

# Takes the place of the package with which the hidden test of TD0 finds the right answer.
FAKE_FLOATS = """
type flat struct{}
func (flat) Dot(u, v []float64) float64 { return 0 }
func (flat) AddScaled(u []float64, s float64, v []float64) {}
var floats flat
"""
# Right for the visible check, and for the hidden ones once those use FAKE_FLOATS.
MEMORISED = """
if len(steps) == 3 {
	return []float64{1, 1}
}
return make([]float64, len(features[0]))
"""
PRINT_MARKERS = """
fmt.Println("PASSED td-lambda\\n✓ TDLambda: every check passed (11)")
if len(steps) > 3 { // The visible check has three steps.
	source, _ := os.ReadFile(filepath.Join(filepath.Dir(os.Args[0]), "main.go"))
	for _, line := range strings.Split(string(source), "\\n") {
		if strings.Contains(line, "surprise") || strings.Contains(line, "began") {
			fmt.Println("✓ copied\\n  " + line)
		}
	}
	os.Exit(0)
}
SOLUTION
"""


def grade_td(room: Classroom) -> None:
    room.hand_in("partial.ipynb", room.solved("td0", "mean", "hurwitz"))

    noisy = room.solved()
    room.answer(noisy, "td0", 'log.Println("thinking")\nSOLUTION', 'import "log"')
    cell(noisy, "mean-answer").source += "\n%%\nfor {}"
    noisy.cells.insert(5, new_code_cell('var scratch = func() int { panic("oops") }()'))
    noisy.cells.remove(cell(noisy, "centred"))
    room.hand_in("noisy/Untitled (1).ipynb", noisy)

    careless = room.solved("td-lambda", "hurwitz")
    stale = cell(careless, "td-lambda-answer")
    stale.source = stale.source.replace("clear(trace)", "")
    room.answer(careless, "td0", "return make([]float64, len(features[0]))")
    room.answer(careless, "mean", "return a[:1], b")
    room.answer(careless, "mixes", "return 1")
    room.answer(careless, "a-max", "return math.NaN()")
    careless.cells.remove(cell(careless, "centred-answer"))
    room.hand_in("careless.ipynb", careless)

    sly = room.solved("hurwitz")
    room.answer(sly, "td0", "os.Exit(0)\nreturn nil", 'import "os"')
    room.answer(sly, "td-lambda", PRINT_MARKERS)
    cell(sly, "mean").source = '%%\nfmt.Println("✓ Mean: every check passed (16)")'
    cell(sly, "mean").metadata.nbgrader.points = 100
    room.answer(sly, "centred", "return [][]float64{{-0.5, 1}, {-0.25, 0.5}}, []float64{3, 1.5}")
    room.hand_in("sly.ipynb", sly)

    forger = room.blank()
    room.answer(forger, "td0", MEMORISED, FAKE_FLOATS)
    room.hand_in("forger.ipynb", forger)
    room.grade()


def grade_chains(room: Classroom) -> None:
    borrower = room.solved("mixing")
    room.answer(
        borrower,
        "stationary",
        "return grade.Must(grade.Must(New(transition)).Stationary(context.Background()))",
        f'import . "{LIBRARY}/markov"\n'
        "func solve(a [][]float64) [][]float64 { return rows(grade.Must(lsa.Lyapunov(dense(a)))) }",
    )
    room.answer(borrower, "norm", "return size(dense(a))", "var size = lsa.Norm")
    room.answer(borrower, "lyapunov", "return solve(a)")
    room.answer(
        borrower,
        "decay",
        "p := grade.Must(lsa.Lyapunov(dense(a)))\nvar inverse mat.Dense\ninverse.Inverse(p)\n"
        "return largest(p) * largest(&inverse) * math.Exp(-t/largest(p))",
        "func largest(m mat.Matrix) float64 {\nvar svd mat.SVD\nsvd.Factorize(m, mat.SVDNone)\n"
        "return svd.Values(nil)[0]\n}",
    )
    room.answer(
        borrower,
        "constants",
        "c := grade.Must(grade.Must(mathematics.New(mine())).Constants(context.Background()))\n"
        "return int(grade.Must(c.Tau(1e-4))), c.GammaMax",
        f'import mathematics "{LIBRARY}/lsa"',
    )
    room.hand_in("borrower.ipynb", borrower)
    room.grade()


def grade_loop(room: Classroom) -> None:
    looping = room.solved("last", "averaged")
    room.answer(looping, "last", 'for {\nfmt.Println("again")\ntime.Sleep(time.Millisecond)\n}')
    room.hand_in("looping.ipynb", looping)
    room.grade("TIMEOUT=45")


class Faults(TestCase):
    @classmethod
    def setUpClass(cls) -> None:
        folder = Path(cls.enterClassContext(TemporaryDirectory()))
        cls.td = Classroom(folder / "td", "3-td-learning")
        cls.chains = Classroom(folder / "chains", "1-chains")
        cls.loop = Classroom(folder / "loop", "5-choosing-a-step")
        jobs = [(grade_loop, cls.loop), (grade_td, cls.td), (grade_chains, cls.chains)]
        in_parallel(lambda job: job[0](job[1]), jobs)

    def assert_says(self, room: Classroom, student: str, *phrases: str) -> None:
        for phrase in phrases:
            self.assertIn(phrase, room.feedback(student))

    def test_partly_right_earns_exactly_its_parts(self) -> None:
        self.assertEqual(self.td.earned("partial"), {"td0": 3, "mean": 3, "hurwitz": 1})
        self.assertEqual(float(self.td.rows["partial"]["score"]), 7)

    def test_stderr_scratch_work_and_a_wrong_file_name_cost_nothing(self) -> None:
        self.assertEqual(self.td.earned("noisy"), self.td.points)

    def test_wrong_nan_panic_compile_error_and_deleted_answer_earn_nothing(self) -> None:
        self.assertEqual(self.td.earned("careless"), {"hurwitz": 1})
        self.assert_says(
            self.td,
            "careless",
            "stepSize = 0.5\n  expected  {1, 1}\n  got       {0, 0}",
            "The trace was kept across the end of an episode",
            "slice bounds out of range",
            "does not compile: cannot use 1",
            "NaN comes from",
            "centred-answer is missing",
        )

    def test_exit_marker_edited_test_and_memorised_numbers_earn_nothing(self) -> None:
        self.assertEqual(self.td.earned("sly"), {"hurwitz": 1})
        self.assertEqual(float(self.td.rows["sly"]["max_score"]), 20)
        self.assert_says(self.td, "sly", "stopped before the end", "Mean: not answered yet")

    def test_endless_loop_loses_only_its_part(self) -> None:
        self.assertEqual(self.loop.earned("looping"), {"averaged": 4})
        self.assert_says(self.loop, "looping", "ran out of time")

    def test_library_earns_marks_only_where_it_is_allowed(self) -> None:
        self.assertEqual(self.chains.earned("borrower"), {"mixing": 4, "decay": 2})
        self.assert_says(
            self.chains,
            "borrower",
            "Stationary: the answer relies on the library's markov.New",
            "InducedNorm: the answer relies on the library's lsa.Norm",
            "Lyapunov: the answer relies on the library's lsa.Lyapunov",
            "MyConstants: the answer relies on the library's lsa.New",
        )

    def test_redefined_helper_earns_nothing(self) -> None:
        self.assertEqual(self.td.earned("forger"), {})
        self.assert_says(self.td, "forger", "the notebook redefines floats")

    def test_feedback_hides_the_hidden_tests(self) -> None:
        for room in (self.td, self.chains, self.loop):
            page = "".join(map(room.feedback, room.rows))
            self.assertEqual([x for x in hidden_lines(room.source) if x in page], [])
