# Teaching with nbgrader: see docs/teaching.md.
COURSE ?= course
COURSE_PYTHON := $(RUN) env PYTHONPATH=tools python
COURSE_TOOL = $(COURSE_PYTHON) -m course --course "$(COURSE)" --assignment "$(ASSIGNMENT)" \
	$(if $(SOURCES),--sources "$(SOURCES)")
# Headings and ids may hold quotes, so the shell takes them from the environment.
COURSE_ROSTER = $(if $(ROSTER),--roster "$$ROSTER") $(if $(COLUMN),--column="$$COLUMN")

.PHONY: handout grade mark grades remove new-assignment try-assignment test-assignments test-classroom

handout: setup ## Pack every assignment for students, or one ASSIGNMENT=name
	@$(COURSE_TOOL) handout

grade: setup ## Grade ASSIGNMENT=name SUBMISSIONS=zip or folder, with SANDBOX=1 to isolate it
	@$(COURSE_TOOL) grade $(if $(SUBMISSIONS),--submissions "$$SUBMISSIONS") $(COURSE_ROSTER) \
		$(if $(MEMORY),--memory "$(MEMORY)") \
		$(if $(TIMEOUT),--timeout "$(TIMEOUT)") $(if $(SANDBOX),--sandbox "$(SANDBOX)")

mark: setup ## Mark the written answers in the browser
	@$(COURSE_TOOL) mark -- $(if $(filter 0,$(shell id -u)),--allow-root) $(LAB_FLAGS)

grades: setup ## Write the grades and the feedback, and fill in ROSTER=the platform's sheet
	@$(COURSE_TOOL) export $(COURSE_ROSTER)

remove: setup ## Take STUDENT=id out of the grades of ASSIGNMENT=name
	@$(COURSE_TOOL) remove --student="$$STUDENT"

new-assignment: setup ## Start ASSIGNMENT=name from the template
	@$(COURSE_TOOL) new

try-assignment: setup ## Run the solution of ASSIGNMENT=name against its tests
	@$(COURSE_TOOL) try

# A target for each file of tests, such as test-course-roster, so that they can run side by side.
COURSE_TESTS := $(patsubst tools/course/tests/test_%.py,test-course-%,$(wildcard tools/course/tests/test_*.py))
# These grade many submissions each. They would take `make test` past 20 minutes, so .ci/run runs them after it.
CLASSROOM_TESTS := $(addprefix test-course-,faults workflow pages platforms)

.PHONY: $(COURSE_TESTS)
$(COURSE_TESTS): test-course-%: setup
	$(UNITTEST) course.tests.test_$*

test-assignments: $(COURSE_TESTS) ## Test the assignments, from source to exported grades
test-classroom: $(CLASSROOM_TESTS)

test: $(filter-out $(CLASSROOM_TESTS),$(COURSE_TESTS))
