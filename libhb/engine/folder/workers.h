/* The threads that convert a plan's files, the largest first, each job when there is room for its share. */
#ifndef HB_ENGINE_FOLDER_WORKERS_H
#define HB_ENGINE_FOLDER_WORKERS_H

#include "libhb/engine/folder/plan.h"

typedef struct hb_folder_workers hb_folder_workers_t;

typedef struct hb_folder_news {
    const hb_tree_file_t *finished; /* Each file once; NULL if there is none to tell of. */
    bool have_ended;                /* And every file has been told of. */
    int running;
    double fraction;
} hb_folder_news_t;

/* They own the files that are HB_FOLDER_TO_CONVERT until the news tells of each. Both arguments must outlive them. */
hb_status_t hb_folder_workers_start(hb_folder_plan_t *plan, const hb_folder_params_t *params,
                                    hb_folder_workers_t **workers, hb_error_t *error);

/* Returns when a file is finished, when they have ended, or at the deadline. */
hb_folder_news_t hb_folder_workers_await(hb_folder_workers_t *self, int64_t deadline_ns);

/* Returns at once. A file that was stopped gets no outcome. */
void hb_folder_workers_cancel(hb_folder_workers_t *self);

/* Holds every job, now and to come, or lets them go on. A scan that has begun is finished first. */
void hb_folder_workers_set_paused(hb_folder_workers_t *self, bool paused);

/* Waits for them to end. */
void hb_folder_workers_close(hb_folder_workers_t **workers);

#endif
