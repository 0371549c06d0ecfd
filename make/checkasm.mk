# The kernel checker. checkasm-cpu leaves out OpenCL and needs only kernels/, so it can be cross-built.

CHECKASM_OBJECTS     := $(call objects,$(call sources,test/checkasm))
CHECKASM_CPU_OBJECTS := $(filter-out %/opencl.c.o,$(CHECKASM_OBJECTS))

$(CHECKASM_CPU_OBJECTS): DEPENDENCY_CFLAGS :=

engine-test-programs: $(BUILD)/test/checkasm

$(BUILD)/test/checkasm: $(CHECKASM_OBJECTS) $(BUILD)/libhb.a
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(PACKAGE_LIBS) -lm -ldl

$(BUILD)/test/checkasm-cpu: $(CHECKASM_CPU_OBJECTS) $(KERNEL_OBJECTS)
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ -lm
