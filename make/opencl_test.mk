# The library that tests preload to make OpenCL calls fail. No sanitizer: it is loaded before their run-time libraries.

test-programs: $(BUILD)/test/opencl_faults.so

$(BUILD)/test/opencl_faults.so: test/support/opencl_faults.c make/config.mk
	@mkdir -p $(@D)
	$(CC) $(BASE_CPPFLAGS) $(PACKAGE_CFLAGS) $(CPPFLAGS) -std=c11 -fPIC $(WARNINGS) $(CFLAGS) $(LDFLAGS) -shared -o $@ $< -ldl
