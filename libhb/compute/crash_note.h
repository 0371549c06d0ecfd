/* Lets a job's next run know that this one crashed while a driver was in use. docs/compute.md gives the format.
 *
 * Nothing is written unless the program reports a fatal signal. So SIGKILL, Ctrl-C and a power cut leave
 * no note, and cost no job its GPU. Every function is thread-safe. */
#ifndef HB_COMPUTE_CRASH_NOTE_H
#define HB_COMPUTE_CRASH_NOTE_H

#include "libhb/job/job.h"

typedef struct hb_crash_note hb_crash_note_t;

/* For a job that writes the file `output`. If an earlier run left a note, this warns and turns `settings` to the CPU.
 * Otherwise a crash will leave one until the result is closed. NULL if none will, which is no reason to fail a job. */
hb_crash_note_t *hb_crash_note_open(const char *output, hb_job_compute_t *settings);
void hb_crash_note_close(hb_crash_note_t **note);

/* Lets the next job for that file use the GPU. */
void hb_crash_note_discard(const char *output);

/* Bracket a job's use of drivers. */
void hb_crash_note_driver_entered(void);
void hb_crash_note_driver_left(void);

bool hb_driver_was_entered(void);

/* As hb_note_crash(). */
void hb_crash_note_write_all(int signal_number);

#endif
