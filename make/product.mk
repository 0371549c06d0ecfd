# The library and the command.

KERNEL_OBJECTS := $(call objects,$(call sources,kernels))
LIBHB_OBJECTS  := $(KERNEL_OBJECTS) $(call objects,$(call sources,libhb))
CLI_OBJECTS    := $(call objects,$(filter-out apps/cli/manual/%,$(call sources,apps/cli)))

.PHONY: all kernel-objects
all: $(BUILD)/downshift $(BUILD)/libhb.so
kernel-objects: $(KERNEL_OBJECTS)

$(BUILD)/libhb.so.$(SOVERSION): $(LIBHB_OBJECTS)
	$(LINK) -shared -Wl,-soname,$(@F) -o $@ $^ $(PACKAGE_LIBS) -lm -ldl

$(BUILD)/libhb.so: $(BUILD)/libhb.so.$(SOVERSION)
	ln -sf $(<F) $@

# For tests and benchmarks, which reach names that the shared library hides.
$(BUILD)/libhb.a: $(LIBHB_OBJECTS)
	rm -f $@
	$(AR) rcs $@ $^

downshift_LINK = $(CLI_OBJECTS) -L$(BUILD) -lhb $(PACKAGE_LIBS) -lm

$(BUILD)/downshift: $(CLI_OBJECTS) $(BUILD)/libhb.so
	$(LINK) -Wl,-rpath,'$$ORIGIN' -o $@ $(downshift_LINK)
