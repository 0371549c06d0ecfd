# `make tidy/FILE.c` runs clang-tidy with the flags that compile FILE.c. scripts/lint is the front end.

CLANG_TIDY ?= clang-tidy

# The analyser's budget for one function. Its default takes several times as long.
TIDY_FLAGS := -Xclang -analyzer-config -Xclang max-nodes=30000 -fno-caret-diagnostics

.PHONY: always
tidy/%.c: %.c always
	$(if $(filter $(FOREIGN_SOURCES),$<),,$(CLANG_TIDY) --quiet $< -- $(COMPILE_FLAGS) $(TIDY_FLAGS))
