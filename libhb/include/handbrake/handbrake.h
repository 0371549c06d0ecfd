/* libhb, Downshift's engine. A transcode is: hb_title_scan(), hb_job_resolve(), hb_job_parse(), hb_run_start() and
 * hb_run_wait(). */
#ifndef HANDBRAKE_HANDBRAKE_H
#define HANDBRAKE_HANDBRAKE_H

#include <handbrake/device.h>
#include <handbrake/job.h>
#include <handbrake/log.h>
#include <handbrake/menu.h>
#include <handbrake/presets.h>
#include <handbrake/queue.h>
#include <handbrake/run.h>
#include <handbrake/status.h>
#include <handbrake/title.h>

/* The library's release, as "MAJOR.MINOR.POINT". The text is static. */
HB_API const char *hb_library_version(void);

#endif
