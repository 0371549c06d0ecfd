/* The chapters of the output. */
#ifndef HB_ENGINE_CHAPTERS_H
#define HB_ENGINE_CHAPTERS_H

#include "libhb/job/job.h"

typedef struct hb_chapter_list {
    hb_chapter_t *entries; /* Release with free(). Times are the output's; names are borrowed. */
    int count;
} hb_chapter_list_t;

/* Those that show in `length_us` from `start_us`. None if the job wants none, or if only one would be left. */
hb_status_t hb_output_chapters(const hb_job_t *job, const hb_title_t *title, int64_t start_us, int64_t length_us,
                               hb_chapter_list_t *chapters, hb_error_t *error);

/* A time within the frame that opens a chapter: the one showing at its start, or the next if only a rounding away. */
int64_t hb_chapter_mark(const hb_chapter_list_t *chapters, int index, AVRational time_base);

#endif
