# The tests and the benchmark of the desktop front-end's viewer.

# Its arithmetic is tested with or without GTK.
VIEWER_ARITHMETIC := $(call objects,apps/gtk/viewer/geometry.c apps/gtk/viewer/times.c)
$(VIEWER_ARITHMETIC): DEPENDENCY_CFLAGS :=
$(BUILD)/test/unit/viewer_geometry: $(VIEWER_ARITHMETIC)

$(BUILD)/obj/test/bench/gtk/% tidy/test/bench/gtk/%: DEPENDENCY_CFLAGS = $(GTK_CFLAGS)
$(BUILD)/obj/test/bench/gtk/% tidy/test/bench/gtk/%: BASE_CFLAGS += -Wno-unused-parameter

# These two need GTK's libraries, but no display.
VIEWER_MODEL := $(call objects,$(addprefix apps/gtk/,document.c fit.c paths.c queue/log.c sentence.c viewer/framing.c viewer/renderer.c))
$(BUILD)/test/gtk/viewer: private TEST_LIBS := -lcmocka
$(BUILD)/test/gtk/viewer $(BUILD)/test/bench/gtk/viewer: $(BUILD)/%: $(BUILD)/obj/%.c.o $(VIEWER_MODEL) $(BUILD)/libhb.a
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(TEST_LIBS) $(GTK_LIBS) $(PACKAGE_LIBS) -lm -ldl

ifeq ($(HAVE_GTK),yes)
test-programs: $(BUILD)/test/gtk/viewer
bench-programs: $(BUILD)/test/bench/gtk/viewer
endif
