# `make tidy/FILE.c` runs clang-tidy with the flags that compile FILE.c. scripts/lint is the front end.

CLANG_TIDY ?= clang-tidy

# The analyser's budget for one function. Its default takes several times as long.
TIDY_FLAGS := -Xclang -analyzer-config -Xclang max-nodes=30000 -fno-caret-diagnostics

# NEON files are checked on other processors too, where Arm's C headers are installed.
UNTIDIED := $(if $(wildcard /usr/aarch64-linux-gnu/include),$(filter %_avx2.c %_avx512.c,$(FOREIGN_SOURCES)),$(FOREIGN_SOURCES))
tidy/%_neon.c: ISA_FLAGS := --target=aarch64-linux-gnu
tidy/%_neon.c: DEPENDENCY_CFLAGS :=

# Only with this macro does clang's <immintrin.h> leave out the instruction sets that are off, which are most of it.
tidy/%_avx2.c: TIDY_FLAGS += -D__SCE__

tidy/apps/gtk/% tidy/test/gtk/% tidy/test/bench/gtk/%: TIDY_FLAGS += -include make/tidy_glib.h

.PHONY: always
tidy/%.c: %.c always
	$(if $(filter $(UNTIDIED),$<),,$(CLANG_TIDY) --quiet $< -- $(COMPILE_FLAGS) $(TIDY_FLAGS))
