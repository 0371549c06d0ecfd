/* downshift, the command. docs/cli.md is its manual. */
#include "apps/common/drivers.h"
#include "batch.h"
#include "blocks.h"
#include "catalog.h"
#include "cluster.h"
#include "compose.h"
#include "console.h"
#include "encode.h"
#include "estimate.h"
#include "folder.h"
#include "interrupt.h"
#include "memory.h"
#include "report.h"
#include "request.h"
#include "steps.h"
#include "titles.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static hb_status_t transcode(request_t *request, hb_error_t *error)
{
    if (estimate_check(request, error) != HB_OK || cluster_check(request, error) != HB_OK ||
        steps_check(request, error) != HB_OK)
        return HB_ERR_INVALID;
    if (request->plan)
        return steps_serve(request, error);
    if (request->queue_file) {
        request_warn(request);
        return batch_run(request, error);
    }
    request->is_folder_job = folder_is_asked_for(request);
    const hb_status_t status = compose_settings(request, error);
    if (status != HB_OK)
        return status;
    if (request->is_folder_job)
        return folder_convert(request, error);
    return request->scan ? titles_report(request, error) : encode_source(request, error);
}

/* Front-ends look for "HandBrake" and three numbers. */
static void print_version(const request_t *request)
{
    if (request->json)
        blocks_print_version();
    else
        printf("Downshift %s, an independent stand-in for HandBrake %d.%d.%d\n", hb_library_version(), COMPATIBLE_MAJOR,
               COMPATIBLE_MINOR, COMPATIBLE_POINT);
}

static hb_status_t serve(request_t *request, hb_error_t *error)
{
    console_open(request->log_level);
    hb_status_t status = HB_OK;
    switch (request->action) {
    case ACTION_TRANSCODE:
        return transcode(request, error);
    case ACTION_VERSION:
        print_version(request);
        break;
    case ACTION_LIST_DEVICES:
        status = report_devices(hb_devices_json(), stdout, error);
        break;
    default:
        status = catalog_serve(request, error);
        break;
    }
    return status == HB_OK ? console_flush(error) : status;
}

/* If a standard stream was closed, the output file could take its number and receive the log. */
static void occupy_standard_streams(void)
{
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++) {
        if (fcntl(descriptor, F_GETFD) < 0 && errno == EBADF && open("/dev/null", O_RDWR) < 0)
            return;
    }
}

int main(int argc, char **argv)
{
    memory_set_up();
    drivers_watch_for_crashes();
    occupy_standard_streams();
    setvbuf(stderr, NULL, _IOLBF, 0);

    request_t request;
    hb_error_t error;
    hb_status_t status = request_parse(argc, argv, &request, &error);
    if (status == HB_OK)
        status = interrupt_watch(&error);
    if (status == HB_OK)
        status = serve(&request, &error);
    if (status != HB_OK)
        console_error(&error);
    request_clear(&request);
    return drivers_leave((int)status);
}
