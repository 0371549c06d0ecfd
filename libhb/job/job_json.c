/* A job's JSON form, both ways. docs/jobs.md describes it. */
#include "libhb/job/audio_settings.h"
#include "libhb/job/choices.h"
#include "libhb/job/filter_list.h"
#include "libhb/job/geometry.h"
#include "libhb/job/json.h"
#include "libhb/job/video_settings.h"

#include <limits.h>
#include <stdlib.h>

/* Raise it when an older reader would misread a job, or drop a setting without a word. */
enum {
    FORMAT_VERSION = 1
};

/* Centuries, and still exact in a double. */
#define MAX_TICKS INT64_C(900000000000000)

enum {
    RANGE_TIME,
    RANGE_CHAPTER
};

static void read_own_settings(const hb_fields_t *root, hb_job_t *job)
{
    static const char *const keys[] = { "Version", "Backend", "OpenCLDevice", "Scaler", NULL };

    hb_fields_t own = hb_field_object(root, "Downshift");
    int version = hb_field_int(&own, "Version", 1, INT_MAX, FORMAT_VERSION);
    if (version > FORMAT_VERSION)
        hb_field_reject(&own, "Version",
                        "this job has format %d and needs a newer Downshift; this one reads up to format %d", version,
                        FORMAT_VERSION);
    hb_fields_allow_only(&own, keys);
    job->compute = hb_compute_settings_read(&own, "Backend", "OpenCLDevice");
    job->picture.scaler = hb_field_choice(&own, "Scaler", hb_scaler_choices, HB_SCALER_BICUBIC);
}

static hb_time_range_t read_range(const hb_fields_t *range, int chapter_count)
{
    static const hb_choice_t types[] = { { "time", RANGE_TIME }, { "chapter", RANGE_CHAPTER }, { 0 } };

    int type = hb_field_choice(range, "Type", types, RANGE_TIME);
    int64_t start = hb_field_int64(range, "Start", 0, MAX_TICKS, 0);
    int64_t end = hb_field_int64(range, "End", 0, MAX_TICKS, 0);
    if (type == RANGE_CHAPTER) {
        /* HandBrake asks for a whole source as the range of all its chapters. */
        if (start > 1 || (end && end < chapter_count))
            hb_field_reject(range, "Type", "a range of some chapters is not supported; choose time");
        return (hb_time_range_t){ 0, HB_TIME_END };
    }
    if (end && end <= start)
        hb_field_reject(range, "End", "the range is empty: End is a position, and must come after Start");
    return (hb_time_range_t){ hb_ticks_to_us(start), end ? hb_ticks_to_us(end) : HB_TIME_END };
}

static char *read_required_path(const hb_fields_t *fields, const char *key)
{
    char *path = hb_field_path(fields, key);
    if (!path)
        hb_field_reject(fields, key, "a file name is required");
    return path;
}

static void read_files(const hb_fields_t *root, hb_job_t *job)
{
    hb_fields_t source = hb_field_object(root, "Source"), destination = hb_field_object(root, "Destination");
    job->source = read_required_path(&source, "Path");
    job->destination = read_required_path(&destination, "File");
    hb_field_require(&destination, "Mux");
    job->mux = hb_field_choice(&destination, "Mux", hb_mux_choices, HB_MUX_MP4);

    hb_fields_t range = hb_field_object(&source, "Range");
    job->range = read_range(&range, hb_field_count(&destination, "ChapterList"));
}

static void read_picture(const hb_fields_t *root, hb_job_picture_t *picture)
{
    hb_fields_t filters = hb_field_object(root, "Filters"), par = hb_field_object(root, "PAR");
    hb_filter_list_read(&filters, picture);
    int num = hb_field_int(&par, "Num", 1, INT_MAX, 1);
    picture->sar = hb_sar_storable(num, hb_field_int(&par, "Den", 1, INT_MAX, 1));
}

static void read_audio(const hb_fields_t *root, hb_job_t *job)
{
    hb_fields_t audio = hb_field_object(root, "Audio");
    int count = hb_field_count(&audio, "AudioList");
    job->audio = calloc((size_t)count + 1, sizeof *job->audio);
    if (!job->audio) {
        hb_fields_out_of_memory(root);
        return;
    }
    for (; job->audio_count < count; job->audio_count++) {
        hb_fields_t entry = hb_field_item(&audio, "AudioList", job->audio_count);
        job->audio[job->audio_count] = hb_audio_job_read(&entry);
    }
}

static void refuse_the_rest(const hb_fields_t *root)
{
    static const hb_unsupported_t in_root[] = { { "Metadata", NULL }, { 0 } };
    static const hb_unsupported_t in_destination[] = {
        { "ChapterMarkers", NULL },
        { "AlignAVStart", NULL },
        { "InlineParameterSets", NULL },
        { 0 },
    };
    static const hb_unsupported_t in_options[] = {
        { "Mp4Optimize", NULL }, { "Optimize", NULL }, { "IpodAtom", NULL }, { 0 }
    };
    static const hb_unsupported_t in_subtitle[] = { { "SubtitleList", NULL }, { 0 } };
    static const hb_unsupported_t in_search[] = { { "Enable", NULL }, { 0 } };

    hb_fields_t destination = hb_field_object(root, "Destination"), subtitle = hb_field_object(root, "Subtitle");
    hb_fields_t mp4_options = hb_field_object(&destination, "Mp4Options");
    hb_fields_t options = hb_field_object(&destination, "Options"), search = hb_field_object(&subtitle, "Search");
    hb_fields_refuse(root, in_root);
    hb_fields_refuse(&destination, in_destination);
    hb_fields_refuse(&mp4_options, in_options);
    hb_fields_refuse(&options, in_options);
    hb_fields_refuse(&subtitle, in_subtitle);
    hb_fields_refuse(&search, in_search);
}

hb_status_t hb_job_parse(const char *json, hb_job_t **job, hb_error_t *error)
{
    hb_job_t *self = calloc(1, sizeof *self);
    if (!self)
        return hb_fail_memory(error);

    hb_document_t document;
    hb_fields_t root = hb_document_open(&document, "job", json, error);
    read_own_settings(&root, self); /* First: in a newer format the rest may mean anything. */
    read_files(&root, self);
    read_picture(&root, &self->picture);
    hb_fields_t video = hb_field_object(&root, "Video");
    hb_video_job_read(&video, &self->video);
    read_audio(&root, self);
    refuse_the_rest(&root);

    hb_status_t status = hb_document_close(&document);
    if (status == HB_OK)
        *job = self;
    else
        hb_job_close(&self);
    return status;
}

static json_t *own_settings_json(const hb_job_t *job)
{
    json_t *own = json_pack("{si ss ss}", "Version", FORMAT_VERSION, "Backend",
                            hb_choice_name(hb_backend_choices, (int)job->compute.backend), "Scaler",
                            hb_choice_name(hb_scaler_choices, (int)job->picture.scaler));
    int device = job->compute.opencl_device;
    return device < 0 ? own : hb_json_with(own, "OpenCLDevice", json_integer(device));
}

static json_t *source_json(const hb_job_t *job)
{
    json_t *range = json_pack("{ss sI}", "Type", "time", "Start", (json_int_t)hb_ticks_from_us(job->range.start_us));
    if (job->range.end_us != HB_TIME_END)
        range = hb_json_with(range, "End", json_integer(hb_ticks_from_us(job->range.end_us)));
    json_t *source = hb_json_with(json_pack("{si}", "Title", 1), "Range", range);
    return hb_json_with(source, "Path", hb_json_path(job->source));
}

static json_t *destination_json(const hb_job_t *job)
{
    json_t *destination =
        json_pack("{ss sb}", "Mux", hb_choice_name(hb_mux_choices, (int)job->mux), "ChapterMarkers", false);
    return job->destination ? hb_json_with(destination, "File", hb_json_path(job->destination)) : destination;
}

static json_t *audio_json(const hb_job_t *job)
{
    json_t *list = json_array();
    for (int i = 0; i < job->audio_count; i++)
        list = hb_json_append(list, hb_audio_job_json(&job->audio[i]));
    return hb_json_with(json_object(), "AudioList", list);
}

char *hb_job_json(const hb_job_t *job)
{
    json_t *root = json_pack("{si}", "SequenceID", 0);
    root = hb_json_with(root, "Downshift", own_settings_json(job));
    root = hb_json_with(root, "Source", source_json(job));
    root = hb_json_with(root, "Destination", destination_json(job));
    root = hb_json_with(root, "PAR", hb_json_ratio(job->picture.sar));
    root = hb_json_with(root, "Filters", hb_filter_list_json(&job->picture));
    root = hb_json_with(root, "Video", hb_video_job_json(&job->video));
    return hb_json_dump(hb_json_with(root, "Audio", audio_json(job)));
}
