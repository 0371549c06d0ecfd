# The tests and the benchmark of the desktop front-end's viewer.

# Its arithmetic is tested with or without GTK.
VIEWER_ARITHMETIC := $(call objects,apps/gtk/viewer/geometry.c apps/gtk/viewer/times.c)
$(VIEWER_ARITHMETIC): DEPENDENCY_CFLAGS :=
$(BUILD)/test/unit/viewer_geometry: $(VIEWER_ARITHMETIC)

$(BUILD)/obj/test/bench/gtk/% tidy/test/bench/gtk/%: DEPENDENCY_CFLAGS = $(GTK_CFLAGS)
$(BUILD)/obj/test/bench/gtk/% tidy/test/bench/gtk/%: BASE_CFLAGS += -Wno-unused-parameter

$(BUILD)/test/bench/gtk/viewer: $(call objects,test/bench/gtk/viewer.c $(addprefix apps/gtk/,document.c paths.c viewer/renderer.c)) \
    $(BUILD)/libhb.a
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(GTK_LIBS) $(PACKAGE_LIBS) -lm -ldl

bench-programs: $(if $(HAVE_GTK),$(BUILD)/test/bench/gtk/viewer)
