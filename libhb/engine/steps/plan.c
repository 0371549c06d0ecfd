#include "libhb/engine/steps/plan.h"

#include "libhb/base/hash.h"
#include "libhb/engine/segment/store.h"
#include "libhb/job/fields.h"
#include "libhb/job/json.h"
#include "libhb/job/json_file.h"

#include <libavutil/avstring.h>
#include <libavutil/base64.h>

#include <inttypes.h>
#include <limits.h>

#define FORMAT_VERSION 1

/* Exact in a double, and far from any overflow. */
#define MAX_NUMBER (INT64_C(1) << 53)

typedef struct release {
    char text[160];
} release_t;

/* FFmpeg decides the pictures as much as we do. */
static release_t own_release(void)
{
    release_t release;
    snprintf(release.text, sizeof release.text, "Downshift %s, FFmpeg %s", HB_VERSION, av_version_info());
    return release;
}

int hb_plan_task_count(const hb_job_plan_t *plan)
{
    return plan->segment_count == 0 ? 1 : plan->sound_count + plan->share_count * (hb_is_two_pass(plan->job) ? 2 : 1);
}

int hb_plan_task_round(const hb_job_plan_t *plan, int task)
{
    if (task < 1 || task > hb_plan_task_count(plan))
        return 0;
    return plan->segment_count > 0 && task > plan->sound_count + plan->share_count ? 2 : 1;
}

/* Sound comes first, as a track of it is longer work than a segment. */
hb_task_t hb_plan_task(const hb_job_plan_t *plan, int number)
{
    if (plan->segment_count == 0)
        return (hb_task_t){ .kind = HB_TASK_WHOLE_JOB };
    if (number <= plan->sound_count)
        return (hb_task_t){ .kind = HB_TASK_SOUND, .first = plan->sounds[number - 1] };
    const int share = (number - 1 - plan->sound_count) % plan->share_count;
    const bool measures = hb_is_two_pass(plan->job) && hb_plan_task_round(plan, number) == 1;
    return (hb_task_t){ measures ? HB_TASK_FIRST_PASS : HB_TASK_FINAL_PASS, plan->shares[share],
                        share + 1 < plan->share_count ? plan->shares[share + 1] : plan->segment_count };
}

int64_t hb_plan_time_of(const hb_job_plan_t *plan, int segment)
{
    return segment < plan->segment_count ? plan->segments[segment].span.start : plan->length;
}

static json_t *hash_json(uint64_t hash)
{
    return json_sprintf("%016" PRIx64, hash);
}

static json_t *with_end(json_t *object, int64_t end)
{
    return end == HB_TIME_END ? object : hb_json_with(object, "End", json_integer(end));
}

static json_t *numbers_json(const int *numbers, int count)
{
    json_t *list = json_array();
    for (int i = 0; i < count; i++)
        list = hb_json_append(list, json_integer(numbers[i]));
    return list;
}

static json_t *segments_json(const hb_job_plan_t *plan)
{
    json_t *list = json_array();
    for (const hb_segment_t *each = plan->segments; each && each < plan->segments + plan->segment_count; each++) {
        json_t *item = json_pack("{sI sb}", "Start", (json_int_t)each->span.start, "RunUp", each->needs_run_up);
        list = hb_json_append(list, hb_json_with(with_end(item, each->span.end), "Hash", hash_json(each->source_hash)));
    }
    return list;
}

static json_t *landmarks_json(hb_landmarks_t *landmarks)
{
    if (!landmarks)
        return json_string("");
    size_t size = 0;
    uint8_t *bytes = hb_landmarks_save(landmarks, &size);
    char *text = bytes && size < INT_MAX / 2 ? malloc(AV_BASE64_SIZE(size)) : NULL;
    json_t *value = text ? json_string(av_base64_encode(text, (int)AV_BASE64_SIZE(size), bytes, (int)size)) : NULL;
    free(text);
    free(bytes);
    return value;
}

static json_t *job_json(const hb_job_t *job)
{
    char *text = hb_job_json(job);
    json_t *value = NULL;
    if (text)
        hb_json_load(text, &value, NULL);
    free(text);
    return value;
}

json_t *hb_plan_json(const hb_job_plan_t *plan)
{
    json_t *root = json_pack("{si ss si sI sI s{si si si}}", "DownshiftPlanVersion", FORMAT_VERSION, "Release",
                             own_release().text, "EncoderThreads", plan->encoder_threads, "SourceSize",
                             (json_int_t)plan->source_size, "Length", (json_int_t)plan->length, "Survey", "Combing",
                             plan->survey.combing, "Order", plan->survey.order, "Pulldown", plan->survey.pulldown);
    root = hb_json_with(root, "Job", job_json(plan->job));
    root = hb_json_with(root, "Frames", json_integer(plan->frames));
    root = hb_json_with(root, "Folder", hb_json_path(plan->folder));
    root = hb_json_with(root, "Key", hash_json(plan->key));
    root = hb_json_with(root, "SourceHash", hash_json(plan->source_hash));
    root = hb_json_with(root, "SideFilesHash", hash_json(plan->side_files_hash));
    root = hb_json_with(root, "FontHash", hash_json(plan->font_hash));
    root = hb_json_with(root, "Encoders", hb_json_label(plan->encoders.text, strlen(plan->encoders.text)));
    root = hb_json_with(root, "Range",
                        with_end(json_pack("{sI}", "Start", (json_int_t)plan->range.start_us), plan->range.end_us));
    root = hb_json_with(root, "Sounds", numbers_json(plan->sounds, plan->sound_count));
    root = hb_json_with(root, "Shares", numbers_json(plan->shares, plan->share_count));
    root = hb_json_with(root, "Segments", segments_json(plan));
    return hb_json_with(root, "Landmarks", landmarks_json(plan->landmarks));
}

static uint64_t read_hash(const hb_fields_t *fields, const char *key)
{
    const char *text = hb_field_text(fields, key, "");
    if (strlen(text) != 16 || strspn(text, "0123456789abcdef") != 16)
        hb_field_reject(fields, key, "this must be 16 hex digits");
    return strtoull(text, NULL, 16);
}

static hb_span_t read_span(const hb_fields_t *fields)
{
    const int64_t start = hb_field_int64(fields, "Start", 0, MAX_NUMBER, 0);
    const int64_t end = hb_field_int64(fields, "End", start, MAX_NUMBER, -1);
    return (hb_span_t){ start, end < 0 ? HB_TIME_END : end };
}

static void read_job(const hb_fields_t *root, hb_job_plan_t *plan)
{
    hb_field_require(root, "Job");
    const hb_fields_t job = hb_field_object(root, "Job");
    if (!hb_fields_ok(root))
        return;
    char *text = hb_json_dump(json_incref(job.object));
    if (text)
        root->document->status = hb_job_parse(text, &plan->job, root->document->error);
    else
        hb_fields_out_of_memory(root);
    free(text);
}

static void read_landmarks(const hb_fields_t *root, hb_job_plan_t *plan)
{
    const char *text = hb_field_text(root, "Landmarks", NULL);
    const int room = text ? (int)strlen(text) : 0;
    uint8_t *bytes = text ? hb_fields_allocate(root, room, 1) : NULL;
    if (!bytes)
        return;
    const int size = av_base64_decode(bytes, text, room);
    const hb_status_t status = size < 0 ? HB_ERR_INVALID : hb_landmarks_load(bytes, size, &plan->landmarks);
    if (status == HB_ERR_INVALID)
        hb_field_reject(root, "Landmarks", "these are damaged");
    else if (status != HB_OK)
        hb_fields_out_of_memory(root);
    free(bytes);
}

static void read_segments(const hb_fields_t *root, hb_job_plan_t *plan)
{
    const int count = hb_field_count(root, "Segments");
    if (!(plan->segments = hb_fields_allocate(root, count, sizeof *plan->segments)))
        return;
    for (int i = 0; i < count; i++) {
        const hb_fields_t item = hb_field_item(root, "Segments", i);
        plan->segments[i] = (hb_segment_t){
            .index = i,
            .is_last = i == count - 1,
            .needs_run_up = hb_field_bool(&item, "RunUp", false),
            .span = read_span(&item),
            .source_hash = read_hash(&item, "Hash"),
            .landmarks = plan->landmarks,
        };
        if (plan->segments[i].span.start != (i > 0 ? plan->segments[i - 1].span.end : 0))
            hb_field_reject(&item, "Start", "a segment must start where the one before it ends");
    }
    plan->segment_count = count;
    plan->length = hb_field_int64(root, "Length", count > 0 ? hb_plan_time_of(plan, count - 1) : 0, MAX_NUMBER, -1);
    hb_field_require(root, "Length");
}

/* Rising numbers below `limit`, so no more than that many. */
static int read_indexes(const hb_fields_t *root, const char *key, int *indexes, int limit)
{
    const int count = hb_field_length(root, key);
    if (count > limit)
        hb_field_reject(root, key, "there are too many");
    for (int i = 0; i < count && hb_fields_ok(root); i++) {
        const hb_fields_t item = hb_fields_at(root, i);
        hb_field_require(&item, key);
        indexes[i] = hb_field_int(&item, key, i > 0 ? indexes[i - 1] + 1 : 0, limit - 1, 0);
    }
    return count;
}

static void read_tasks(const hb_fields_t *root, hb_job_plan_t *plan)
{
    plan->shares = hb_fields_allocate(root, plan->segment_count, sizeof *plan->shares);
    if (!plan->shares || !hb_fields_ok(root))
        return;
    plan->sound_count = read_indexes(root, "Sounds", plan->sounds, plan->job->audio_count);
    plan->share_count = read_indexes(root, "Shares", plan->shares, plan->segment_count);
    if (plan->segment_count > 0 && (plan->share_count == 0 || plan->shares[0] != 0))
        hb_field_reject(root, "Shares", "the first must be segment 0");
}

static void read_plan(const hb_fields_t *root, hb_job_plan_t *plan)
{
    read_job(root, plan);
    plan->folder = hb_field_required_path(root, "Folder");
    plan->key = read_hash(root, "Key");
    plan->encoder_threads = hb_field_int(root, "EncoderThreads", 1, HB_MAX_RECORDED_THREADS, 1);
    plan->source_size = hb_field_int64(root, "SourceSize", 0, MAX_NUMBER, 0);
    plan->frames = hb_field_int64(root, "Frames", 0, MAX_NUMBER, 0);
    plan->source_hash = read_hash(root, "SourceHash");
    plan->side_files_hash = read_hash(root, "SideFilesHash");
    plan->font_hash = read_hash(root, "FontHash");
    av_strlcpy(plan->encoders.text, hb_field_text(root, "Encoders", ""), sizeof plan->encoders.text);

    const hb_fields_t range = hb_field_object(root, "Range"), survey = hb_field_object(root, "Survey");
    const hb_span_t span = read_span(&range);
    plan->range = (hb_time_range_t){ span.start, span.end };
    plan->survey.combing = hb_field_int(&survey, "Combing", 0, HB_COMBING_FOUND, 0);
    plan->survey.order = hb_field_int(&survey, "Order", 0, HB_BOTTOM_FIELD_FIRST, 0);
    plan->survey.pulldown = hb_field_int(&survey, "Pulldown", 0, HB_PULLDOWN_HARD, 0);
    read_landmarks(root, plan);
    read_segments(root, plan);
    read_tasks(root, plan);
}

static hb_status_t check_version(const json_t *root, const char *name, hb_error_t *error)
{
    const json_t *version = json_object_get(root, "DownshiftPlanVersion");
    const char *release = json_string_value(json_object_get(root, "Release"));
    if (!json_is_integer(version) || !release)
        return hb_fail(error, HB_ERR_INVALID, "%s is not a plan", name);
    if (json_integer_value(version) != FORMAT_VERSION || strcmp(release, own_release().text) != 0)
        return hb_fail(error, HB_ERR_INVALID, "%s was written by another version (%.100s; this is %s); plan again",
                       name, release, own_release().text);
    return HB_OK;
}

hb_status_t hb_plan_from_json(json_t *root, const char *name, hb_job_plan_t **plan, hb_error_t *error)
{
    HB_TRY(check_version(root, name, error));
    char *text = hb_json_dump(json_incref(root));
    hb_job_plan_t *self = text ? calloc(1, sizeof *self) : NULL;
    if (self)
        self->id = hb_hash_text(0, text);
    free(text);
    if (!self)
        return hb_fail_memory(error);

    hb_document_t document = { .error = error };
    read_plan(&(hb_fields_t){ .document = &document, .object = root }, self);
    if (document.status != HB_OK) {
        hb_plan_close(&self);
        return hb_error_prefix(error, document.status, "%s", name);
    }
    *plan = self;
    return HB_OK;
}

hb_status_t hb_plan_open(const char *path, hb_job_plan_t **plan, hb_error_t *error)
{
    json_t *root;
    HB_TRY(hb_json_file_read(path, "a plan", &root, error));
    const hb_status_t status = hb_plan_from_json(root, path, plan, error);
    json_decref(root);
    return status;
}

void hb_plan_close(hb_job_plan_t **plan)
{
    hb_job_plan_t *self = *plan;
    if (!self)
        return;
    hb_job_close(&self->job);
    hb_landmarks_close(&self->landmarks);
    free(self->folder);
    free(self->segments);
    free(self->shares);
    free(self);
    *plan = NULL;
}
