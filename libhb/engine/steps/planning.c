#include "libhb/engine/steps/planning.h"

#include "libhb/base/hash.h"
#include "libhb/base/log.h"
#include "libhb/base/path.h"
#include "libhb/engine/audio/pipelines.h"
#include "libhb/engine/segment/key.h"
#include "libhb/engine/steps/work.h"
#include "libhb/engine/subtitle/pipelines.h"
#include "libhb/job/json_file.h"

#include <libavutil/avstring.h>

#include <errno.h>
#include <unistd.h>

/* Links stay as they are, in the current folder's name too: theirs may be the names that all machines know. */
static hb_status_t make_absolute(char **path, hb_error_t *error)
{
    if (!*path || **path == '/')
        return HB_OK;
    char *folder = get_current_dir_name(), *whole;
    if (!folder)
        return hb_fail(error, HB_ERR_STARTUP, "cannot tell the current folder: %s", strerror(errno));
    const int length = asprintf(&whole, "%s/%s", folder, *path);
    free(folder);
    if (length < 0)
        return hb_fail_memory(error);
    free(*path);
    *path = whole;
    return HB_OK;
}

static hb_status_t make_paths_absolute(hb_job_t *job, hb_error_t *error)
{
    for (int i = 0; i < job->subtitle_count; i++)
        HB_TRY(make_absolute(&job->subtitles[i].path, error));
    HB_TRY(make_absolute(&job->picture.filters.lut.file, error));
    HB_TRY(make_absolute(&job->execution.work_dir, error));
    HB_TRY(make_absolute(&job->destination, error));
    return make_absolute(&job->source, error);
}

static hb_status_t check_common_name(const char *path, hb_error_t *error)
{
    static const char *const private_names[] = { "/dev/std", "/dev/fd/", "/proc/self/" };
    for (size_t i = 0; i < HB_COUNT(private_names); i++) {
        if (av_strstart(path, private_names[i], NULL))
            return hb_fail(error, HB_ERR_INVALID, "%s is another file to each worker; give the file's own name", path);
    }
    return HB_OK;
}

hb_status_t hb_plan_check_job(const hb_job_t *job, hb_error_t *error)
{
    HB_TRY(check_common_name(job->source, error));
    HB_TRY(check_common_name(job->destination, error));
    if (job->video.target_bytes)
        return hb_fail(error, HB_ERR_INVALID,
                       "a job with a target size cannot be planned for many machines, as it may need passes that no "
                       "plan foresees; give a bit rate and two passes");
    return HB_OK;
}

hb_status_t hb_job_for_any_machine(const hb_job_t *job, hb_job_t **copy, hb_error_t *error)
{
    HB_TRY(hb_job_copy(job, copy, error));
    hb_job_compute_t *compute = &(*copy)->compute;
    compute->opencl_device = -1;
    if (compute->backend == HB_BACKEND_OPENCL)
        compute->backend = HB_BACKEND_PREFER_OPENCL;
    const hb_status_t status = make_paths_absolute(*copy, error);
    if (status != HB_OK)
        hb_job_close(copy);
    return status;
}

hb_status_t hb_side_files_hash(const hb_job_t *job, uint64_t *hash, hb_error_t *error)
{
    *hash = 0;
    for (int i = 0; i < job->subtitle_count; i++) {
        if (job->subtitles[i].path)
            HB_TRY(hb_hash_file(job->subtitles[i].path, hash, error));
    }
    return job->picture.filters.lut.on ? hb_hash_file(job->picture.filters.lut.file, hash, error) : HB_OK;
}

static hb_status_t check_names(const hb_job_t *job, const hb_destination_t *destination, const char *path,
                               hb_error_t *error)
{
    if (destination->direct)
        return hb_fail(error, HB_ERR_INVALID, "a plan's output must be a file, and %s is a device or a pipe",
                       job->destination);

    char *own = strdup(path);
    hb_status_t status = own ? make_absolute(&own, error) : hb_fail_memory(error);
    const char *lut = job->picture.filters.lut.file;
    bool is_taken = (status == HB_OK && strcmp(own, job->destination) == 0) ||
                    hb_path_is_same_file(path, job->source) || hb_path_is_same_file(path, job->destination) ||
                    (lut && hb_path_is_same_file(path, lut));
    for (int i = 0; i < job->subtitle_count; i++)
        is_taken |= job->subtitles[i].path && hb_path_is_same_file(path, job->subtitles[i].path);
    free(own);
    return is_taken
               ? hb_fail(error, HB_ERR_INVALID, "%s is one of the job's own files; give the plan another name", path)
               : status;
}

static hb_status_t list_segments(hb_job_plan_t *plan, hb_segments_t *segments, hb_context_t *context, hb_error_t *error)
{
    hb_segment_task_t task;
    do {
        HB_TRY(hb_interrupt_overrule(&context->interrupt, hb_segments_plan_next(segments, &task, error), error));
        hb_segment_t *list = reallocarray(plan->segments, plan->segment_count + 1, sizeof *list);
        if (!list)
            return hb_fail_memory(error);
        plan->segments = list;
        list[plan->segment_count++] = task.segment;
    } while (!task.segment.is_last);

    plan->landmarks = task.segment.landmarks;
    plan->length = HB_MAX(plan->length, task.segment.span.start + context->timeline.period);
    return HB_OK;
}

/* Each task takes an even part of the time that is left, to the nearest segment, and leaves one for each after it. */
static hb_status_t share_out(hb_job_plan_t *plan, int most, hb_error_t *error)
{
    const int count = most > 0 ? HB_MIN(most, plan->segment_count) : plan->segment_count;
    if (!(plan->shares = calloc(count, sizeof *plan->shares)))
        return hb_fail_memory(error);
    for (int next = 0; plan->share_count < count;) {
        const int64_t start = hb_plan_time_of(plan, next);
        const int64_t end = start + (plan->length - start) / (count - plan->share_count);
        plan->shares[plan->share_count++] = next++;
        while (next < plan->segment_count - (count - plan->share_count) &&
               hb_plan_time_of(plan, next) / 2 + hb_plan_time_of(plan, next + 1) / 2 < end)
            next++;
    }
    return HB_OK;
}

static hb_status_t divide(hb_job_plan_t *plan, hb_segments_t *segments, int most, hb_error_t *error)
{
    const hb_segment_setup_t *setup = hb_segments_setup(segments);
    plan->folder = setup->store->folder;
    plan->key = setup->key;
    plan->encoder_threads = setup->encoder_threads;
    for (int i = 0; i < plan->job->audio_count; i++) {
        if (!hb_audio_is_copied(setup->context, i))
            plan->sounds[plan->sound_count++] = i;
    }
    HB_TRY(list_segments(plan, segments, setup->context, error));
    HB_TRY(hb_source_stamp_check(&setup->source, error));
    return share_out(plan, most, error);
}

/* The folder then holds only a receipt. */
static hb_status_t keep_whole(hb_job_plan_t *plan, hb_context_t *context, const hb_destination_t *destination,
                              hb_store_t **store, hb_error_t *error)
{
    hb_resume_record_t record = { hb_hash_number(plan->source_hash, plan->source_size),
                                  hb_whole_video(context).encoder.threads };
    HB_TRY(hb_store_open(context->job, destination, store, error));
    HB_TRY(hb_store_claim(*store, context->job->execution.resume, &record, error));
    plan->folder = (*store)->folder;
    plan->key = record.key;
    plan->encoder_threads = record.encoder_threads;
    return HB_OK;
}

/* Receipts go by the plan as its readers will see it. */
static hb_status_t publish(const hb_job_plan_t *draft, hb_segments_t *segments, const char *path, hb_error_t *error)
{
    hb_job_plan_t *plan = NULL;
    json_t *root = hb_plan_json(draft);
    hb_status_t status = root ? hb_plan_from_json(root, path, &plan, error) : hb_fail_memory(error);
    if (status == HB_OK && segments)
        status = hb_tasks_audit(plan, hb_segments_setup(segments), true, error);
    if (status == HB_OK)
        status = hb_json_file_write(path, json_incref(root), error);
    if (status == HB_OK)
        hb_log(HB_LOG_INFO, "Wrote the plan %s", path);
    hb_plan_close(&plan);
    json_decref(root);
    return status;
}

hb_status_t hb_plan_draw_up(hb_context_t *context, const hb_destination_t *destination, hb_segments_t *segments,
                            const hb_plan_params_t *params, hb_error_t *error)
{
    HB_TRY(check_names(context->job, destination, params->path, error));
    hb_job_t job = *context->job;
    job.compute = params->job->compute;
    job.execution.resume = true;
    hb_source_stamp_t source;
    HB_TRY(hb_source_stamp_take(job.source, &source, error));

    /* It owns only its segments and shares. */
    hb_job_plan_t draft = {
        .job = &job,
        .source_size = source.size,
        .source_hash = source.hash,
        .range = context->range,
        .survey = context->survey,
        .length = HB_MAX(0, av_rescale_q(context->length_us, AV_TIME_BASE_Q, context->timeline.time_base)),
        .frames = HB_MAX(0, av_rescale_q(context->length_us, AV_TIME_BASE_Q, av_inv_q(context->video.frame_rate))),
    };
    HB_TRY(hb_side_files_hash(&job, &draft.side_files_hash, error));
    HB_TRY(hb_subtitles_font_hash(context->subtitles, &draft.font_hash, error));
    HB_TRY(hb_encoder_releases(&job, &draft.encoders, error));

    hb_store_t *store = NULL;
    hb_status_t status = segments ? divide(&draft, segments, params->video_tasks, error)
                                  : keep_whole(&draft, context, destination, &store, error);
    if (status == HB_OK)
        status = publish(&draft, segments, params->path, error);
    if (status == HB_OK && segments)
        hb_store_close(&hb_segments_setup(segments)->store, true);
    hb_store_close(&store, status == HB_OK);
    free(draft.segments);
    free(draft.shares);
    return status;
}
