# The desktop front-end. Every .c file under apps/gtk/ is compiled, and every .ui, .css and .svg file there becomes a
# resource: apps/gtk/PATH is /org/downshift/Downshift/PATH, and an SVG file is the icon of its name.

GTK_PACKAGES := 'gtk4 >= 4.8' 'libadwaita-1 >= 1.2' jansson
# The Debian packaging overrides this with "apart", to install the rest by itself.
HAVE_GTK     := $(shell $(PKG_CONFIG) --exists $(GTK_PACKAGES) && echo yes || echo no)

# The version macros keep the code to the oldest releases that it supports, and newer ones' deprecations quiet.
GTK_CFLAGS = $(eval GTK_CFLAGS := $(patsubst -I%,-isystem %,$(call lookup,--cflags,$(GTK_PACKAGES))) \
    -DG_LOG_DOMAIN='"Downshift"' -DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8 -DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2 \
    -DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74)$(GTK_CFLAGS)
GTK_LIBS   = $(call lookup,--libs,$(GTK_PACKAGES))

# "Copy as Command" reads the command's own table of options.
GTK_OBJECTS   := $(call objects,$(filter %.c,$(call sources,apps/gtk))) $(BUILD)/obj/apps/gtk/resources.o \
                 $(filter-out %/main.c.o,$(CLI_OBJECTS))
GTK_RESOURCES := $(sort $(shell find apps/gtk -name '*.ui' -o -name '*.css' -o -name '*.svg' 2>/dev/null))

# A signal handler has to take every argument of its signal.
$(BUILD)/obj/apps/gtk/% tidy/apps/gtk/%: DEPENDENCY_CFLAGS = $(GTK_CFLAGS)
$(BUILD)/obj/apps/gtk/% tidy/apps/gtk/%: BASE_CFLAGS += -Wno-unused-parameter

resource_name = $(if $(filter %.svg,$1),icons/scalable/actions/$(notdir $1),$(1:apps/gtk/%=%))

$(BUILD)/obj/apps/gtk/resources.xml: $(GTK_RESOURCES) make/gtk.mk
	@mkdir -p $(@D)
	@{ echo '<gresources><gresource prefix="/org/downshift/Downshift">'; \
	  $(foreach file,$(GTK_RESOURCES),echo '<file alias="$(call resource_name,$(file))">$(file)</file>';) \
	  echo '</gresource></gresources>'; } > $@

$(BUILD)/obj/apps/gtk/resources.o: $(BUILD)/obj/apps/gtk/resources.xml
	glib-compile-resources --generate-source --c-name ds --target $(@:.o=.c) $<
	$(CC) $(GTK_CFLAGS) $(CPPFLAGS) -fPIC $(CFLAGS) -c $(@:.o=.c) -o $@

downshift-gtk_LINK = $(GTK_OBJECTS) -L$(BUILD) -lhb $(GTK_LIBS) -lm -ldl

$(BUILD)/downshift-gtk: $(GTK_OBJECTS) $(BUILD)/libhb.so
	$(LINK) -Wl,-rpath,'$$ORIGIN' -o $@ $(downshift-gtk_LINK)

.PHONY: gtk
all: gtk
ifeq ($(HAVE_GTK),yes)
gtk: $(BUILD)/downshift-gtk
else ifeq ($(HAVE_GTK),no)
gtk:
	@echo "Skipping downshift-gtk: the headers of GTK 4.8 and libadwaita 1.2 are not installed" >&2
endif
