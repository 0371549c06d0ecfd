# Test programs. Each test/unit/NAME.c is a cmocka program, built as test/unit/NAME in the build folder.

UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard test/unit/*.c))

# The engine's tests, which include all that run under a sanitizer, need neither the desktop front-end nor the manual.
.PHONY: test-programs engine-test-programs
test-programs: all engine-test-programs
engine-test-programs: $(BUILD)/downshift $(UNIT_TESTS)

# Two thirds of a link go on checking FFmpeg's own dependencies, which linking the command does once for all.
$(UNIT_TESTS) $(BUILD)/test/checkasm: private BASE_LDFLAGS += -Wl,--allow-shlib-undefined

$(BUILD)/test/unit/handle_news: private BASE_LDFLAGS += -Wl,--wrap=calloc

$(UNIT_TESTS): $(BUILD)/%: $(BUILD)/obj/%.c.o $(BUILD)/libhb.a
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(PACKAGE_LIBS) -lcmocka -lm -ldl

# A program that holds libhb.a looks for the probe program beside itself.
PROBE_LINKS := $(foreach folder,test test/unit test/bench test/soak test/sweep,$(BUILD)/$(folder)/downshift-probe)
$(UNIT_TESTS) $(BUILD)/test/checkasm: | $(PROBE_LINKS)

$(PROBE_LINKS): | $(BUILD)/downshift-probe
	@mkdir -p $(@D)
	ln -sfr $(BUILD)/downshift-probe $@

# Preloaded into FFmpeg's programs too, so it has no sanitizer.
engine-test-programs: $(BUILD)/test/fork_server.so

$(BUILD)/test/fork_server.so: test/support/fork_server.c make/config.mk
	@mkdir -p $(@D)
	$(CC) $(BASE_CPPFLAGS) $(CPPFLAGS) -std=c11 -fPIC $(WARNINGS) $(CFLAGS) $(LDFLAGS) -shared -o $@ $< -ldl

# Many jobs in one process, for test/test_soak.py. It lies as deep as the unit tests, and finds the test ICD as they do.
engine-test-programs: $(BUILD)/test/soak/soak

$(BUILD)/test/soak/soak: $(call objects,$(call sources,test/soak)) $(BUILD)/libhb.a | $(PROBE_LINKS)
	@mkdir -p $(@D)
	$(LINK) -Wl,--allow-shlib-undefined -o $@ $^ $(PACKAGE_LIBS) -lm -ldl

# It takes the allocator's place, as a sanitizer would, so only the ordinary build uses it.
test-programs: $(BUILD)/test/injector.so

$(BUILD)/test/injector.so: $(wildcard test/support/injector/*.[ch]) make/config.mk
	@mkdir -p $(@D)
	$(CC) $(BASE_CPPFLAGS) $(CPPFLAGS) -std=c11 -fPIC $(WARNINGS) $(CFLAGS) $(LDFLAGS) -shared -o $@ $(filter %.c,$^) -ldl
