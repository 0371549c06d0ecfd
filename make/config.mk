# Settings. Override any on the command line: make BUILD=build/asan SANITIZE=address,undefined WERROR=1

VERSION   := 0.1.0
SOVERSION := 0

BUILD      ?= build
CFLAGS     ?= -O2 -g
PKG_CONFIG ?= pkg-config

PACKAGES := libavformat libavcodec libavfilter libswscale libswresample libavutil x264 jansson libxxhash OpenCL libass uchardet

# Looked up once, and only by a goal that needs them: kernels/ builds with no dependency.
lookup = $(shell $(PKG_CONFIG) $1 $2)$(if $(filter 0,$(.SHELLSTATUS)),,$(error missing libraries: see README.markdown))
PACKAGE_CFLAGS = $(eval PACKAGE_CFLAGS := $(patsubst -I%,-isystem %,$(call lookup,--cflags,$(PACKAGES))))$(PACKAGE_CFLAGS)
PACKAGE_LIBS   = $(eval PACKAGE_LIBS := $(call lookup,--libs,$(PACKAGES)))$(PACKAGE_LIBS)

ARCH := $(firstword $(subst -, ,$(shell $(CC) -dumpmachine)))

WARNINGS := -Wall -Wextra -Wshadow -Wundef -Wvla -Wformat=2 -Wwrite-strings -Wpointer-arith -Wcast-qual \
            -Wstrict-prototypes -Wmissing-prototypes -Wimplicit-fallthrough $(if $(WERROR),-Werror)
SANITIZER_FLAGS := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all -fno-omit-frame-pointer)

BASE_CPPFLAGS := -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DCL_TARGET_OPENCL_VERSION=120 -DHB_VERSION='"$(VERSION)"' \
                 -I. -Ilibhb/include
# No fused multiply-add: weight tables must come out the same on every processor.
BASE_CFLAGS   := -std=c11 -pthread -fPIC -fvisibility=hidden -ffp-contract=off $(WARNINGS) $(SANITIZER_FLAGS) \
                 $(if $(filter thread,$(SANITIZE)),-include test/support/tsan_memory.h)
BASE_LDFLAGS  := -pthread -Wl,--as-needed $(SANITIZER_FLAGS)
