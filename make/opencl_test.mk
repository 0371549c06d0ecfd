# The drivers that misbehave: an OpenCL ICD, and a library to preload for CUDA. Like real ones, they have no sanitizer.

engine-test-programs: $(BUILD)/test/opencl_faults.so $(BUILD)/test/vendors/faults.icd $(BUILD)/test/cuda_faults.so

$(BUILD)/test/opencl_faults.so $(BUILD)/test/cuda_faults.so: $(BUILD)/test/%.so: test/support/%.c \
        test/support/fault_plan.h make/config.mk
	@mkdir -p $(@D)
	$(CC) $(BASE_CPPFLAGS) $(PACKAGE_CFLAGS) $(CPPFLAGS) -std=c11 -pthread -fPIC $(WARNINGS) $(CFLAGS) $(LDFLAGS) \
	    -shared -Wl,-Bsymbolic -o $@ $< -ldl

$(BUILD)/test/vendors/faults.icd:
	@mkdir -p $(@D)
	echo '$(abspath $(BUILD)/test/opencl_faults.so)' >$@

engine-test-programs: $(BUILD)/test/sweep/faults

$(BUILD)/test/sweep/faults: $(BUILD)/obj/test/sweep/faults.c.o $(BUILD)/libhb.a | $(BUILD)/test/sweep/downshift-probe
	$(LINK) -Wl,--allow-shlib-undefined -o $@ $^ $(PACKAGE_LIBS) -lm -ldl
