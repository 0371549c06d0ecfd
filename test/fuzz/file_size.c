/* A container's boxes, elements, chunks or tags. Every walk must end. */
#include "libhb/container/file_size.h"
#include "libhb/container/file_holes.h"
#include "libhb/container/mp4_view.h"
#include "test/fuzz/support/fuzz.h"

#define EBML    "\x1a\x45\xdf\xa3\x80\x18\x53\x80\x67"
#define CLUSTER "\x1f\x43\xb6\x75"

static void sow(void)
{
    fuzz_words(
        "moov trak mdia minf stbl mdat moof RIFF LIST movi \x11\x4d\x9b\x74 \x1c\x53\xbb\x6b \xff\xff\xff\xff " CLUSTER,
        ' ');
    FUZZ_SEED("\0\0\0\x08"
              "ftyp\0\0\0\1mdat\0\0\0\0\0\0\0\x11x");
    FUZZ_SEED(EBML "\x8B" CLUSTER "\x86\xe7\x81\0\xa3\x81\0");
    FUZZ_SEED(EBML "\xFF" CLUSTER "\xFF\xe7\x81\0\xa3\x81\0");
    FUZZ_SEED("RIFF\5\0\0\0AVI x\0RIFF\4\0\0\0AVIX");
    FUZZ_SEED("\x30\x26\xb2\x75............\x18\0\0\0\0\0\0\0");
    FUZZ_SEED("FLV\1\1\0\0\0\x09\0\0\0\0\x09\0\0\1\0\0\0\0\0\0\0x\0\0\0\x0C");
}

static void run(fuzz_input_t input)
{
    const char *path = fuzz_file("source", input);
    hb_file_is_cut_short(NULL, path);
    hb_file_has_hole(path, NULL);
    AVIOContext *view = hb_mp4_view_open(path, 0, NULL);
    hb_mp4_view_close(&view);
}

FUZZ_TARGET(.sow = sow, .run = run)
