# Benchmarks. Each test/bench/NAME.c is a program, built as test/bench/NAME in the build folder.

BENCHMARKS := $(patsubst %.c,$(BUILD)/%,$(wildcard test/bench/*.c))

.PHONY: bench-programs
bench-programs: all $(BENCHMARKS)

$(BUILD)/test/bench/kernels: PEER_LIBS = $(call lookup,--libs,zimg)

$(BENCHMARKS): $(BUILD)/%: $(BUILD)/obj/%.c.o $(BUILD)/libhb.a | $(PROBE_LINKS)
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(PEER_LIBS) $(PACKAGE_LIBS) -lm -ldl
