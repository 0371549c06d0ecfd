#include "libhb/engine/chapters.h"

#include "libhb/base/error.h"

#include <stdlib.h>

/* A range that was moved to the nearest frame may take in this little of the next chapter. */
#define SLIVER_US 50000

hb_status_t hb_output_chapters(const hb_job_t *job, const hb_title_t *title, int64_t start_us, int64_t length_us,
                               hb_chapter_list_t *chapters, hb_error_t *error)
{
    *chapters = (hb_chapter_list_t){ .entries = calloc(title->chapter_count + 1, sizeof *chapters->entries) };
    if (!chapters->entries)
        return hb_fail_memory(error);

    for (int i = 0; job->chapter_markers && i < title->chapter_count; i++) {
        hb_chapter_t chapter = title->chapters[i];
        chapter.start_us = HB_MAX(0, chapter.start_us - start_us);
        if (i < job->chapter_name_count && job->chapter_names[i])
            chapter.name = job->chapter_names[i];
        if (chapter.start_us > length_us - SLIVER_US)
            break;
        /* Of several that start at once, as all before the range do, only the last lasts. */
        if (chapters->count > 0 && chapters->entries[chapters->count - 1].start_us == chapter.start_us)
            chapters->count--;
        chapters->entries[chapters->count++] = chapter;
    }
    if (chapters->count == 1 && chapters->entries[0].start_us == 0)
        chapters->count = 0;
    return HB_OK;
}

int64_t hb_chapter_mark(const hb_chapter_list_t *chapters, int index, AVRational time_base)
{
    const int64_t rounding_us = 1000;
    return av_rescale_q(chapters->entries[index].start_us + rounding_us, AV_TIME_BASE_Q, time_base);
}
