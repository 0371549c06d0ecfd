# The libraries that tests preload to make a driver's calls fail. No sanitizer: they are loaded before its run-time library.

engine-test-programs: $(BUILD)/test/opencl_faults.so $(BUILD)/test/cuda_faults.so

$(BUILD)/test/%_faults.so: test/support/%_faults.c make/config.mk
	@mkdir -p $(@D)
	$(CC) $(BASE_CPPFLAGS) $(PACKAGE_CFLAGS) $(CPPFLAGS) -std=c11 -fPIC $(WARNINGS) $(CFLAGS) $(LDFLAGS) -shared -o $@ $< -ldl
