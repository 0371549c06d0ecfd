# Test programs. Each test/unit/NAME.c is a cmocka program, built as test/unit/NAME in the build folder.

UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard test/unit/*.c))

.PHONY: test-programs
test-programs: all $(UNIT_TESTS)

$(UNIT_TESTS): $(BUILD)/%: $(BUILD)/obj/%.c.o $(BUILD)/libhb.a
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(PACKAGE_LIBS) -lcmocka -lm -ldl
