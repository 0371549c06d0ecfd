/* downshift, the command. docs/cli.md is its manual. */
#include "catalog.h"
#include "compose.h"
#include "console.h"
#include "interrupt.h"
#include "report.h"
#include "request.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include <malloc.h>

static hb_status_t print_stats(const request_t *request, hb_run_t *run, bool stdout_is_ours, hb_error_t *error)
{
    FILE *stream = request->stats == STATS_JSON && stdout_is_ours ? stdout : stderr;
    hb_status_t status = report_stats(hb_run_stats_json(run), request->stats, stream, error);
    return status == HB_OK && stream == stdout ? console_flush(error) : status;
}

static hb_status_t run_job(const request_t *request, const hb_job_t *job, const hb_title_t *title, hb_error_t *error)
{
    /* With -o /dev/stdout, progress would end up inside the video. */
    bool stdout_is_ours = !console_is_stdout(request->output);
    hb_run_params_t params = {
        .size = sizeof params,
        .job = job,
        .title = title,
        .on_progress = stdout_is_ours ? console_progress : NULL,
    };

    hb_run_t *run = NULL;
    interrupt_expect_run();
    hb_status_t status = hb_run_start(&params, &run, error);
    if (status != HB_OK)
        return status;
    interrupt_attach(run);
    status = hb_run_wait(run, error);
    interrupt_detach(status);

    console_end_progress();
    if (status == HB_OK && request->stats != STATS_NONE)
        status = print_stats(request, run, stdout_is_ours, error);
    hb_run_close(&run);
    return status;
}

static hb_status_t transcode(request_t *request, hb_error_t *error)
{
    hb_title_t *title = NULL;
    hb_job_t *job = NULL;
    hb_status_t status = compose_settings(request, error);
    if (status == HB_OK)
        status = hb_title_scan(request->input, request->scan_flags, &title, error);
    if (status == HB_OK)
        status = compose_job(request, title, &job, error);
    if (status == HB_OK)
        status = run_job(request, job, title, error);
    hb_job_close(&job);
    hb_title_close(&title);
    return status;
}

static hb_status_t serve(request_t *request, hb_error_t *error)
{
    console_open(request->log_level);
    hb_status_t status = HB_OK;
    switch (request->action) {
    case ACTION_TRANSCODE:
        return transcode(request, error);
    case ACTION_VERSION:
        printf("Downshift %s\n", hb_library_version());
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

/* Left alone, glibc moves pictures into its heaps once the first is freed, and they fragment over a long job. */
static void keep_large_blocks_mapped(void)
{
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 1 << 20);
#endif
}

int main(int argc, char **argv)
{
    keep_large_blocks_mapped();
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
    return (int)status;
}
