.PHONY: reproduce refresh book test-book

reproduce: setup ## Execute every notebook and build the book in .build/book
	$(RUN) python tools/book/notebooks.py --out .build/executed
	$(RUN) python tools/book/build.py .build/executed

refresh: setup ## Rewrite the stored outputs of every notebook, or of NOTEBOOK=path
	$(RUN) python tools/book/notebooks.py $(if $(NOTEBOOK),"$(NOTEBOOK)")

book: setup ## Build the book from the stored outputs, executing nothing
	$(RUN) python tools/book/build.py notebooks

# `make test` has just executed the notebooks, and so tests the book that is made from those.
test-book: $(if $(filter test reproduce,$(MAKECMDGOALS)),reproduce,book) ## Build the book and test it in Chromium
	$(RUN) env PYTHONPATH=tools:tools/book python -m unittest discover --verbose --start-directory tools/book/tests

test: test-book
