# One libFuzzer program holds every target in test/fuzz/. scripts/fuzz is the front end.

FUZZ_CC     ?= clang
FUZZ_CFLAGS ?= -O1 -g1

FUZZ_TARGETS := $(filter-out $(if $(filter yes,$(HAVE_GTK)),,test/fuzz/gtk_%),$(wildcard test/fuzz/*.c))

# Instrumented are these, and the file behind each header that a target includes. libhb.a supplies the rest.
FUZZED_ALWAYS := $(filter %.c,$(call sources,libhb/job test/fuzz/support)) libhb/filter/color/cube_file.c \
                 $(filter-out %/main.c,$(CLI_OBJECTS:$(BUILD)/obj/%.o=%))
FUZZED        := $(sort $(FUZZ_TARGETS) $(FUZZED_ALWAYS) \
                 $(wildcard $(shell sed -n 's/^.include "\(.*\)\.h"/\1.c/p' $(FUZZ_TARGETS))))

FUZZ_SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all

$(BUILD)/obj/fuzz/apps/gtk/% $(BUILD)/obj/fuzz/test/fuzz/gtk_% tidy/test/fuzz/gtk_%: DEPENDENCY_CFLAGS = $(GTK_CFLAGS)

$(BUILD)/obj/fuzz/%.c.o: %.c make/config.mk
	@mkdir -p $(@D)
	$(FUZZ_CC) $(COMPILE_FLAGS) $(FUZZ_CFLAGS) $(FUZZ_SANITIZERS) -fsanitize=fuzzer-no-link -MMD -MP -c $< -o $@

$(BUILD)/fuzzer: $(FUZZED:%=$(BUILD)/obj/fuzz/%.o) $(BUILD)/libhb.a
	$(FUZZ_CC) $(BASE_LDFLAGS) $(FUZZ_SANITIZERS) -fsanitize=fuzzer $(LDFLAGS) -Wl,--allow-shlib-undefined -o $@ $^ \
	    $(PACKAGE_LIBS) $(if $(filter yes,$(HAVE_GTK)),$(call lookup,--libs,gio-2.0)) -lm -ldl
