/* A handle: three threads, which sleep on one condition until there is a scan to do, a job to run or news to tell. No
 * public call waits for any of them, so the state callback is free to make those calls. */
#ifndef HB_API_HANDLE_PRIVATE_H
#define HB_API_HANDLE_PRIVATE_H

#include <handbrake/handle.h>
#include <handbrake/preview.h>
#include <handbrake/run.h>

#include <jansson.h>
#include <pthread.h>
#include <stdbool.h>
#include <sys/queue.h>

struct hb_list_s {
    hb_title_t **titles;
    json_t *descriptions; /* An array, of the same titles. */
};

typedef struct hb_scan_request {
    char *path;
    int title_index;
    double least_seconds;
    hb_scan_params_t params;
} hb_scan_request_t;

typedef struct hb_scanner {
    hb_scan_request_t request; /* Its path is NULL once it has been taken up. */
    unsigned number;           /* Of the latest request. */
    bool is_stopping;
    int preview_count;
    hb_list_t list;
    hb_title_set_t set;
    char *path; /* The set's. */
} hb_scanner_t;

typedef struct hb_worker {
    struct hb_waiting_job *queue;
    struct hb_waiting_job *shown; /* Jobs that have started, but that a caller of hb_job() may still hold. */
    int last_sequence_id;
    bool refused_last_job;
    hb_error_t refusal;
    bool is_working, is_paused, is_stopping;
    bool restarts;        /* hb_start() came while it was stopping, */
    bool restarts_paused; /* and hb_pause() after that. */
    hb_run_t *run;
    hb_state_t state; /* Of the job. */
    int64_t paused_at_ns, paused_for_ns;
} hb_worker_t;

typedef struct hb_news {
    TAILQ_ENTRY(hb_news) link;
    bool is_queued, is_spare, has_outcome;
    hb_state_t state;
    hb_error_code code;
    hb_error_t reason;
} hb_news_t;

typedef struct hb_herald {
    TAILQ_HEAD(hb_news_queue, hb_news) queue;
    hb_news_t scan_spare, work_spare; /* For when memory runs out, so that nobody waits for an end in vain. */
    hb_state_callback_t callback;
    void *opaque;
    pthread_mutex_t call_lock; /* Held during a call, and taken before the handle's lock. */
} hb_herald_t;

struct hb_handle_s {
    pthread_mutex_t lock; /* Guards all but the threads and the previewer. */
    pthread_cond_t changed;
    bool is_closing;
    hb_state_t state;
    hb_error_t error; /* Empty if there has been none. */
    hb_scanner_t scanner;
    hb_worker_t worker;
    hb_herald_t herald;

    pthread_t threads[3];
    int thread_count;

    pthread_mutex_t preview_lock; /* Taken before the handle's lock. */
    hb_previewer_t *previewer;
    const hb_title_t *previewed; /* The previewer keeps it alive. */
};

/* The threads. Each takes the handle, and clears its part of it as it ends. */
void *hb_scanner_main(void *handle);
void *hb_worker_main(void *handle);
void *hb_herald_main(void *handle);

/* With the lock held: makes that the handle's state, and has the callback told. `outcome` may be NULL. */
void hb_handle_announce(hb_handle_t *h, const hb_state_t *state, const hb_outcome_t *outcome);

/* Without the lock: keeps the reason for hb_get_error(), and reports it. */
void hb_handle_fail(hb_handle_t *h, const hb_error_t *error);

/* Without the lock: a new reference to the scanned title of that file; NULL if there is none. */
hb_title_t *hb_handle_title_of(hb_handle_t *h, const char *path);

#endif
