# The library, its probe program and the command.

KERNEL_OBJECTS := $(call objects,$(call sources,kernels))
LIBHB_OBJECTS  := $(KERNEL_OBJECTS) $(call objects,$(filter-out libhb/probe/%,$(call sources,libhb)))
PROBE_OBJECTS  := $(call objects,$(call sources,libhb/probe))
CLI_OBJECTS    := $(call objects,$(filter-out apps/cli/manual/%,$(call sources,apps/cli apps/common)))

.PHONY: all kernel-objects
all: $(BUILD)/downshift $(BUILD)/libhb.so
kernel-objects: $(KERNEL_OBJECTS)

# Never unloaded: a driver may still hold one of its threads.
$(BUILD)/libhb.so.$(SOVERSION): $(LIBHB_OBJECTS)
	$(LINK) -shared -Wl,-soname,$(@F),-z,nodelete -o $@ $^ $(PACKAGE_LIBS) -lm -ldl

$(BUILD)/libhb.so: $(BUILD)/libhb.so.$(SOVERSION) | $(BUILD)/downshift-probe
	ln -sf $(<F) $@

# For the probe program, tests and benchmarks, which reach names that the shared library hides.
$(BUILD)/libhb.a: $(LIBHB_OBJECTS)
	rm -f $@
	$(AR) rcs $@ $^

# Without FFmpeg: a link error here means that a file which the probe takes has come to need it.
$(BUILD)/downshift-probe: $(PROBE_OBJECTS) $(BUILD)/libhb.a
	$(LINK) -o $@ $^ $(call lookup,--libs,libxxhash) -lm -ldl

downshift_LINK = $(CLI_OBJECTS) -L$(BUILD) -lhb $(PACKAGE_LIBS) -lm -ldl

$(BUILD)/downshift: $(CLI_OBJECTS) $(BUILD)/libhb.so
	$(LINK) -Wl,-rpath,'$$ORIGIN' -o $@ $(downshift_LINK)
