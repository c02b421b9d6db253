RECIPES_ENV := .build/recipes-env

.PHONY: test-recipes

test-recipes: setup
	@tools/setup/conda-env tools/recipes/environment.yml "$(CURDIR)/$(RECIPES_ENV)" "Gymnasium and pandas"
	$(RUN) $(RECIPES_ENV)/bin/python -B -m unittest discover --verbose --start-directory tools/recipes/tests
