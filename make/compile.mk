# How one file becomes an object. A file's name selects its instruction set.

FOREIGN_SOURCES := $(if $(filter x86_64,$(ARCH)),,%_avx2.c %_avx512.c) $(if $(filter aarch64,$(ARCH)),,%_neon.c)

# $(call sources,FOLDERS): the C, OpenCL and JSON files below FOLDERS that suit this processor.
sources = $(filter-out $(FOREIGN_SOURCES),$(sort $(shell find $1 -name '*.c' -o -name '*.cl' -o -name '*.json' 2>/dev/null)))
objects = $(patsubst %,$(BUILD)/obj/%.o,$1)

$(BUILD)/obj/%_avx2.c.o tidy/%_avx2.c: ISA_FLAGS := -mavx2
$(BUILD)/obj/%_avx512.c.o tidy/%_avx512.c: ISA_FLAGS := \
    -mavx512f -mavx512bw -mavx512dq -mavx512vl -mavx512vbmi -mavx512vnni

DEPENDENCY_CFLAGS = $(PACKAGE_CFLAGS)
$(BUILD)/obj/kernels/%: DEPENDENCY_CFLAGS :=

COMPILE_FLAGS = $(BASE_CPPFLAGS) $(DEPENDENCY_CFLAGS) $(CPPFLAGS) $(BASE_CFLAGS) $(ISA_FLAGS)

COMPILE = $(CC) $(COMPILE_FLAGS) $(CFLAGS)
LINK    = $(CC) $(BASE_LDFLAGS) $(CFLAGS) $(LDFLAGS)

$(BUILD)/obj/%.c.o: %.c make/config.mk
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c $< -o $@

# NAME.EXT becomes the string hb_NAME_EXT.
EMBED = { echo 'const unsigned char hb_$(subst .,_,$(<F))[] = {'; od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g'; echo '0 };'; } | \
    $(CC) $(BASE_CFLAGS) $(CFLAGS) -x c -c - -o $@

$(BUILD)/obj/%.cl.o: %.cl
	@mkdir -p $(@D)
	$(EMBED)

$(BUILD)/obj/%.json.o: %.json
	@mkdir -p $(@D)
	$(EMBED)
