/* libhb, Downshift's engine. A transcode is: hb_title_scan(), hb_job_resolve(), hb_job_parse(), hb_run_start() and
 * hb_run_wait(). handle.h has the same as HandBrake's calls. docs/api.md is the guide.
 *
 * Later releases may add keys to any JSON that comes back, and values to any enum: pass over those you do not know. */
#ifndef HANDBRAKE_HANDBRAKE_H
#define HANDBRAKE_HANDBRAKE_H

#include <handbrake/device.h>
#include <handbrake/estimate.h>
#include <handbrake/folder.h>
#include <handbrake/geometry.h>
#include <handbrake/handle.h>
#include <handbrake/job.h>
#include <handbrake/log.h>
#include <handbrake/menu.h>
#include <handbrake/plan.h>
#include <handbrake/presets.h>
#include <handbrake/preview.h>
#include <handbrake/queue.h>
#include <handbrake/run.h>
#include <handbrake/status.h>
#include <handbrake/title.h>

/* HandBrake's header brings these, and its clients count on that. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* HandBrake's short names for the containers. */
#define HB_MUX_MP4  HB_MUX_AV_MP4
#define HB_MUX_MKV  HB_MUX_AV_MKV
#define HB_MUX_WEBM HB_MUX_AV_WEBM

/* The library's release, as "MAJOR.MINOR.POINT". The text is static. */
HB_API const char *hb_library_version(void);

#endif
