/* Progress on stdout: HandBrake's text, its JSON blocks, or a bar on a terminal. Thread-safe. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include "request.h"

/* Chooses the form, and with --json prints the Version block. Unless `stdout_is_free`, nothing is ever printed. */
void progress_open(const request_t *request, bool stdout_is_free);

/* `title` counts from 1. */
void progress_scanning(int title, int title_count, int preview, int preview_count);

/* Around each job, numbered from 1. */
void progress_begin_job(int number, int count);
void progress_end_job(hb_status_t outcome);

int progress_job_number(void);

/* After progress_begin_job(). An estimate has states of its own, so that no front-end takes it for an encode. */
void progress_set_estimating(bool estimating);

/* For hb_run_params_t. */
void progress_working(void *opaque, const hb_progress_t *report);

/* In place of that, for a folder job. */
void progress_folder(const hb_folder_progress_t *report);

void progress_set_paused(bool paused);

#endif
