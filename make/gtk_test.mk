# The tests of the desktop front-end's models. They link without GTK, which keeps the models apart from the widgets.

QUEUE_MODEL := $(addprefix apps/gtk/,paths.c sentence.c $(addprefix queue/,file.c format.c job.c log.c queue.c runner.c stamp.c wording.c))
DOCUMENT_MODEL := $(addprefix apps/gtk/,document.c fit.c paths.c sentence.c sources.c queue/log.c)
PRESETS_MODEL  := $(DOCUMENT_MODEL) $(addprefix apps/gtk/presets/,store.c store_file.c command_line.c)

$(BUILD)/obj/test/gtk/% tidy/test/gtk/%: DEPENDENCY_CFLAGS = $(GTK_CFLAGS)
$(BUILD)/obj/test/gtk/% tidy/test/gtk/%: BASE_CFLAGS += -Wno-unused-parameter

$(BUILD)/test/gtk/queue: $(call objects,test/gtk/queue.c $(QUEUE_MODEL))
$(BUILD)/test/gtk/presets: $(call objects,test/gtk/presets.c $(PRESETS_MODEL)) $(filter-out %/main.c.o,$(CLI_OBJECTS))
$(BUILD)/test/gtk/document: $(call objects,test/gtk/document.c $(DOCUMENT_MODEL))
$(BUILD)/test/gtk/output: $(call objects,test/gtk/output.c apps/gtk/output.c apps/gtk/paths.c)

GTK_MODEL_TESTS := $(addprefix $(BUILD)/test/gtk/,document output presets queue)

$(GTK_MODEL_TESTS): $(BUILD)/libhb.so
	@mkdir -p $(@D)
	$(LINK) -Wl,-rpath,'$$ORIGIN/../..' -o $@ $(filter %.o,$^) -L$(BUILD) -lhb $(call lookup,--libs,gio-2.0 jansson) -lcmocka -lm

ifeq ($(HAVE_GTK),yes)
test-programs: $(GTK_MODEL_TESTS)
endif
