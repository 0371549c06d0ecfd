# Downshift. `make` builds build/downshift and build/libhb.so; the rules are in make/.

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SUFFIXES:

include make/config.mk
include make/compile.mk
include make/product.mk
include make/manual.mk
include make/gtk.mk
include make/install.mk
include make/test.mk
include make/checkasm.mk
include make/opencl_test.mk
include make/gtk_test.mk
include make/fuzz.mk
include make/bench.mk
include make/viewer.mk
include make/lint.mk

.PHONY: clean
clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
