# The manual page and the shell completions, which a small program writes from the command's table of options.

MANUAL_OBJECTS := $(call objects,$(call sources,apps/cli/manual)) $(filter-out %/main.c.o,$(CLI_OBJECTS))
COMPLETIONS    := $(addprefix $(BUILD)/completions/,downshift.bash _downshift downshift.fish)

.PHONY: manual
all: manual
manual: $(BUILD)/downshift.1 $(COMPLETIONS)

$(BUILD)/write-manual: $(MANUAL_OBJECTS) $(BUILD)/libhb.so
	$(LINK) -Wl,-rpath,'$$ORIGIN' -o $@ $(MANUAL_OBJECTS) -L$(BUILD) -lhb $(PACKAGE_LIBS) -lm

$(BUILD)/downshift.1 $(COMPLETIONS): $(BUILD)/write-manual
	@mkdir -p $(@D)
	$< $(@F) > $@
