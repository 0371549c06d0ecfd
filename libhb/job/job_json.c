/* A job's JSON form, both ways. docs/jobs.md describes it. */
#include "libhb/job/audio_settings.h"
#include "libhb/job/choices.h"
#include "libhb/job/cluster_settings.h"
#include "libhb/job/filter_list.h"
#include "libhb/job/geometry.h"
#include "libhb/job/json.h"
#include "libhb/job/metadata.h"
#include "libhb/job/subtitle_settings.h"
#include "libhb/job/video_copy.h"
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
    RANGE_FRAME,
    RANGE_CHAPTER,
    RANGE_PREVIEW
};

static const hb_choice_t range_types[] = {
    { "time", RANGE_TIME }, { "frame", RANGE_FRAME }, { "chapter", RANGE_CHAPTER }, { "preview", RANGE_PREVIEW }, { 0 }
};

static void read_own_settings(const hb_fields_t *root, hb_job_t *job)
{
    static const char *const keys[] = { "Version",       "Backend",   "OpenCLDevice",   "Scaler",
                                        "Deinterlace",   "Strict",    "HardwareDecode", "Segments",
                                        "ShortSegments", "Parallel",  "Resume",         "WorkDir",
                                        "Cluster",       "PlanTasks", "Estimate",       NULL };

    hb_fields_t own = hb_field_object(root, "Downshift");
    int version = hb_field_int(&own, "Version", 1, INT_MAX, FORMAT_VERSION);
    if (version > FORMAT_VERSION)
        hb_field_reject(&own, "Version",
                        "this job has format %d and needs a newer Downshift; this one reads up to format %d", version,
                        FORMAT_VERSION);
    hb_fields_allow_only(&own, keys);
    hb_work_settings_read(&own, "", job);
    hb_cluster_job_read(&own, &job->cluster);
    job->picture.scaler = hb_field_choice(&own, "Scaler", hb_scaler_choices, HB_SCALER_BICUBIC);
    job->picture.deinterlace = hb_field_bool(&own, "Deinterlace", false);
    job->strict = hb_field_bool(&own, "Strict", false);
    job->is_estimate = hb_field_bool(&own, "Estimate", false);
}

/* Here End is a length. */
static hb_preview_range_t read_preview_range(const hb_fields_t *range)
{
    const int stated = hb_field_int(range, "SeekPoints", 0, HB_MAX_PREVIEWS, 0);
    hb_preview_range_t preview = { .count = stated ? stated : HB_USUAL_PREVIEWS };
    preview.start = hb_field_int(range, "Start", 0, preview.count, 1);
    preview.length_us = hb_ticks_to_us(hb_field_int64(range, "End", 0, MAX_TICKS, 0));
    return preview;
}

static void read_range(const hb_fields_t *range, hb_job_t *job)
{
    int type = hb_field_choice(range, "Type", range_types, RANGE_TIME);
    job->range = (hb_time_range_t){ 0, HB_TIME_END };
    if (type == RANGE_PREVIEW) {
        job->preview = read_preview_range(range);
        return;
    }

    int64_t start = hb_field_int64(range, "Start", 0, MAX_TICKS, 0);
    int64_t end = hb_field_int64(range, "End", 0, MAX_TICKS, 0);
    if (end && (type == RANGE_TIME ? end <= start : end < start))
        hb_field_reject(range, "End", "the range is empty: End is a position, and must come after Start");

    if (type == RANGE_TIME)
        job->range = (hb_time_range_t){ hb_ticks_to_us(start), end ? hb_ticks_to_us(end) : HB_TIME_END };
    else
        *(type == RANGE_FRAME ? &job->frames : &job->chapters) = (hb_count_range_t){ start > 1 ? start : 0, end };
}

static void read_chapters(const hb_fields_t *destination, hb_job_t *job)
{
    job->chapter_markers = hb_field_bool(destination, "ChapterMarkers", false);
    int count = hb_field_count(destination, "ChapterList");
    job->chapter_names = (char **)hb_fields_allocate(destination, count, sizeof *job->chapter_names);
    for (; job->chapter_names && job->chapter_name_count < count; job->chapter_name_count++) {
        hb_fields_t entry = hb_field_item(destination, "ChapterList", job->chapter_name_count);
        job->chapter_names[job->chapter_name_count] = hb_fields_keep(&entry, hb_field_text(&entry, "Name", NULL));
    }
}

static void read_destination(const hb_fields_t *destination, hb_job_t *job)
{
    job->destination = (job->is_estimate ? hb_field_path : hb_field_required_path)(destination, "File");
    hb_field_require(destination, "Mux");
    job->mux = hb_field_choice(destination, "Mux", hb_mux_choices, HB_MUX_MP4);
    read_chapters(destination, job);
    job->align_av_start = hb_field_bool(destination, "AlignAVStart", false);

    /* Later HandBrakes drop the "Mp4" from both names. */
    hb_fields_t options =
        hb_field_object(destination, hb_field_present(destination, "Options") ? "Options" : "Mp4Options");
    job->optimize = hb_field_bool(&options, "Mp4Optimize", hb_field_bool(&options, "Optimize", false));
    job->ipod_atom = hb_field_bool(&options, "IpodAtom", false);
}

static void read_files(const hb_fields_t *root, hb_job_t *job)
{
    hb_fields_t source = hb_field_object(root, "Source"), destination = hb_field_object(root, "Destination");
    job->source = hb_field_required_path(&source, "Path");
    read_destination(&destination, job);

    hb_fields_t range = hb_field_object(&source, "Range"), metadata = hb_field_object(root, "Metadata");
    read_range(&range, job);
    hb_metadata_read(&metadata, &job->metadata);

    /* HandBrake lists every chapter, and asks for a whole source as the range of them all. */
    if (!hb_field_present(root, "Downshift") && job->chapters.last == HB_MAX(job->chapter_name_count, 1))
        job->chapters.last = 0;
}

static void read_tracks(const hb_fields_t *root, hb_job_t *job)
{
    hb_fields_t par = hb_field_object(root, "PAR");
    int num = hb_field_int(&par, "Num", 1, INT_MAX, 1);
    job->picture.sar = hb_sar_storable(num, hb_field_int(&par, "Den", 1, INT_MAX, 1));

    hb_fields_t video = hb_field_object(root, "Video"), filters = hb_field_object(root, "Filters");
    hb_video_job_read(&video, &job->video);
    hb_fields_t destination = hb_field_object(root, "Destination");
    job->video.inline_parameter_sets = hb_field_bool(&destination, "InlineParameterSets", false);
    hb_video_check_container(&video, "Encoder", job);
    hb_color_standard_read(&video, "ColorMatrixCode", &job->video.color); /* As old releases have -M. */
    hb_filter_list_read(&filters, job);
    if (!job->picture.width && !hb_field_present(root, "PAR"))
        job->picture.sar.num = 0;

    hb_fields_t audio = hb_field_object(root, "Audio"), subtitle = hb_field_object(root, "Subtitle");
    hb_audio_job_read(&audio, job);
    hb_subtitle_job_read(&subtitle, job);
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
    read_tracks(&root, self);
    if (hb_copies_video(self))
        hb_video_copy_settle_job(&root, self);

    hb_status_t status = hb_document_close(&document);
    if (status == HB_OK)
        *job = self;
    else
        hb_job_close(&self);
    return status;
}

/* Those of our own settings that show in the video. */
static json_t *own_picture_json(const hb_job_picture_t *picture)
{
    return json_pack("{si ss sb}", "Version", FORMAT_VERSION, "Scaler",
                     hb_choice_name(hb_scaler_choices, (int)picture->scaler), "Deinterlace", picture->deinterlace);
}

static json_t *own_settings_json(const hb_job_t *job)
{
    const char *backend = hb_choice_name(hb_backend_choices, (int)job->compute.backend);
    const char *decoder = hb_choice_name(hb_hw_decode_choices, (int)job->compute.hw_decode);
    json_t *own = own_picture_json(&job->picture);
    own = hb_json_with(own, "Strict", json_boolean(job->strict));
    if (job->is_estimate)
        own = hb_json_with(own, "Estimate", json_true());
    own = hb_json_with(own, "Segments", json_boolean(job->execution.segments));
    if (job->execution.short_segments)
        own = hb_json_with(own, "ShortSegments", json_true());
    own = hb_json_with(own, "Parallel", json_integer(job->execution.parallel));
    own = hb_json_with(own, "Resume", json_boolean(job->execution.resume));
    if (job->execution.work_dir)
        own = hb_json_with(own, "WorkDir", hb_json_path(job->execution.work_dir));
    if (job->cluster.setting)
        own = hb_json_with(own, "Cluster", hb_json_path(job->cluster.setting));
    if (job->cluster.tasks)
        own = hb_json_with(own, "PlanTasks", json_integer(job->cluster.tasks));
    own = hb_json_with(own, "HardwareDecode", json_string(decoder));
    own = hb_json_with(own, "Backend", json_string(backend));
    int device = job->compute.opencl_device;
    return device < 0 ? own : hb_json_with(own, "OpenCLDevice", json_integer(device));
}

static json_t *bounds_json(int type, int64_t start, int64_t end)
{
    json_t *range = json_pack("{ss sI}", "Type", hb_choice_name(range_types, type), "Start", (json_int_t)start);
    return end ? hb_json_with(range, "End", json_integer(end)) : range;
}

static json_t *range_json(const hb_job_t *job)
{
    if (job->preview.count)
        return hb_json_with(bounds_json(RANGE_PREVIEW, job->preview.start, hb_ticks_from_us(job->preview.length_us)),
                            "SeekPoints", json_integer(job->preview.count));
    if (job->frames.first || job->frames.last)
        return bounds_json(RANGE_FRAME, HB_MAX(job->frames.first, 1), job->frames.last);
    if (job->chapters.first || job->chapters.last)
        return bounds_json(RANGE_CHAPTER, HB_MAX(job->chapters.first, 1), job->chapters.last);
    return bounds_json(RANGE_TIME, hb_ticks_from_us(job->range.start_us),
                       job->range.end_us == HB_TIME_END ? 0 : hb_ticks_from_us(job->range.end_us));
}

static json_t *source_json(const hb_job_t *job)
{
    json_t *source = hb_json_with(json_pack("{si}", "Title", 1), "Range", range_json(job));
    return hb_json_with(source, "Path", hb_json_path(job->source));
}

/* Those of the destination's settings that show in the video. */
static json_t *with_stream_settings(json_t *object, const hb_job_t *job)
{
    object = hb_json_with(object, "AlignAVStart", json_boolean(job->align_av_start));
    return hb_json_with(object, "InlineParameterSets", json_boolean(job->video.inline_parameter_sets));
}

static json_t *destination_json(const hb_job_t *job)
{
    json_t *chapters = json_array();
    for (int i = 0; i < job->chapter_name_count; i++)
        chapters = hb_json_append(chapters, json_pack("{ss*}", "Name", job->chapter_names[i]));

    json_t *destination =
        json_pack("{ss sb s{sb sb}}", "Mux", hb_choice_name(hb_mux_choices, (int)job->mux), "ChapterMarkers",
                  job->chapter_markers, "Mp4Options", "Mp4Optimize", job->optimize, "IpodAtom", job->ipod_atom);
    destination = with_stream_settings(destination, job);
    destination = hb_json_with(destination, "ChapterList", chapters);
    return job->destination ? hb_json_with(destination, "File", hb_json_path(job->destination)) : destination;
}

static json_t *with_video(json_t *root, const hb_job_t *job)
{
    if (job->picture.sar.num)
        root = hb_json_with(root, "PAR", hb_json_ratio(job->picture.sar));
    root = hb_json_with(root, "Filters", hb_filter_list_json(job));
    return hb_json_with(root, "Video", hb_video_job_json(&job->video));
}

char *hb_job_json(const hb_job_t *job)
{
    json_t *root = with_video(json_pack("{si}", "SequenceID", 0), job);
    root = hb_json_with(root, "Downshift", own_settings_json(job));
    root = hb_json_with(root, "Source", source_json(job));
    root = hb_json_with(root, "Destination", destination_json(job));
    root = hb_json_with(root, "Audio", hb_audio_job_json(job));
    root = hb_json_with(root, "Subtitle", hb_subtitle_job_json(job));
    return hb_json_dump(hb_json_with(root, "Metadata", hb_metadata_json(job->metadata)));
}

char *hb_job_video_key(const hb_job_t *job)
{
    /* Any subtitle track may end up burned in, if the container cannot hold it; but never its name. */
    json_t *subtitle = hb_subtitle_job_json(job), *list = json_object_get(subtitle, "SubtitleList");
    for (size_t i = 0; i < json_array_size(list); i++)
        json_object_del(json_array_get(list, i), "Name");

    json_t *root = with_video(json_pack("{sb}", "ChapterMarkers", job->chapter_markers), job);
    root = hb_json_with(root, "Downshift", own_picture_json(&job->picture));
    root = hb_json_with(with_stream_settings(root, job), "Range", range_json(job));
    return hb_json_dump(hb_json_with(root, "Subtitle", subtitle));
}
