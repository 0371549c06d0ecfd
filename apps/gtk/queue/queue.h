/* The jobs in their order, run one at a time and kept in a file. A GListModel of DsJob. Main thread only; whatever
 * touches a disk or waits for libhb is done on other threads.
 *
 * Properties, all read-only:
 *   "busy"        gboolean  A job is being encoded, or is paused.
 *   "paused"      gboolean
 *   "pending"     guint     The jobs that are waiting, and the one being encoded.
 *   "fraction"    double    0 to 1, of the jobs since the queue was started.
 *   "save-error"  string    Why the queue is not being saved; NULL while it is.
 *
 * Signals:
 *   "changed" ()                   Anything but progress may have.
 *   "loaded" (const char *notice)  The file has been read. `notice` is NULL, or tells the user that it was set aside.
 *   "job-ended" (DsJob *job)       Its run is over, whatever the outcome, and not because the user stopped it.
 *   "drained" ()                   The last waiting job has had its turn. */
#ifndef DS_QUEUE_H
#define DS_QUEUE_H

#include "apps/gtk/queue/job.h"

#define DS_TYPE_QUEUE ds_queue_get_type()
G_DECLARE_FINAL_TYPE(DsQueue, ds_queue, DS, QUEUE, GObject)

/* Starts to read the queue kept at `path`; NULL is the user's own. Nothing runs until ds_queue_start(). */
DsQueue *ds_queue_new(const char *path);

/* Stops the job being encoded so that it can be resumed, saves, and turns the main loop until both are done. Call it
 * before the last reference goes, once the windows have. */
void ds_queue_shut_down(DsQueue *self);

/* Adds a job at the end. `preset_name` is only shown, and may be NULL. With `may_replace` the user has agreed to lose
 * the file that is now at the destination; any other file found there holds the job until they do.
 * The queue owns the result, which is NULL with `error` set if libhb refuses the job. */
DsJob *ds_queue_add(DsQueue *self, const char *job_json, const char *preset_name, gboolean may_replace, GError **error);
void ds_queue_set_setup_warnings(DsQueue *self, DsJob *job, const char *warnings);

/* Adds the jobs of a queue file, ours or HandBrake's; those that cannot be run are added as failed.
 * They are added by the second call, whose result is their number, or -1 with `error` set. */
void ds_queue_import_async(DsQueue *self, const char *path, GAsyncReadyCallback callback, gpointer data);
int ds_queue_import_finish(DsQueue *self, GAsyncResult *result, GError **error);

/* Runs the waiting jobs, and those added meanwhile; or goes on after a pause. */
void ds_queue_start(DsQueue *self);
void ds_queue_pause(DsQueue *self);

gboolean ds_queue_is_busy(DsQueue *self);
gboolean ds_queue_is_paused(DsQueue *self);
guint ds_queue_get_pending(DsQueue *self);
double ds_queue_get_fraction(DsQueue *self);
const char *ds_queue_get_save_error(DsQueue *self);
/* The job being encoded, or NULL. */
DsJob *ds_queue_get_current(DsQueue *self);

/* Whether a job that has yet to finish will write `path`. */
gboolean ds_queue_has_destination(DsQueue *self, const char *path);

void ds_queue_move(DsQueue *self, DsJob *job, guint position);
/* Both stop the job if it is being encoded, and delete the segments that it could have been resumed from. */
void ds_queue_cancel(DsQueue *self, DsJob *job);
void ds_queue_remove(DsQueue *self, DsJob *job);
/* Makes a job that has ended wait again, and starts it if no other is pending. For one that is DS_JOB_HELD, this is the
 * user's consent to replace the file.
 */
void ds_queue_retry(DsQueue *self, DsJob *job);
/* Removes the jobs that are done or canceled, and leaves those that need attention. */
void ds_queue_clear_finished(DsQueue *self);
gboolean ds_queue_has_finished_jobs(DsQueue *self);

#endif
