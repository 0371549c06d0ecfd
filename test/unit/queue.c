/* Queue files, and the filter numbers of each HandBrake release. */
#include "job_support.h"

#include <handbrake/queue.h>

#include <stdio.h>

#define FILES "'Source': {'Path': 'in'}, 'Destination': {'File': 'out', 'Mux': 'm4v'}, 'Video': {'Encoder': 'x264'}"
#define CROP  "{'width': 64, 'height': 48, 'crop-top': 1, 'crop-bottom': 2, 'crop-left': 3, 'crop-right': 4}"
#define JOB   "{" FILES ", 'Filters': {'FilterList': [{'ID': 14, 'Settings': " CROP "}]}}"

static hb_status_t parse_filters(int crop_id, const char *others, hb_job_t **job, hb_error_t *error)
{
    char text[1024];
    snprintf(text, sizeof text,
             "{" FILES ", 'PAR': {'Num': 4, 'Den': 3}, 'Filters': {'FilterList': [%s, {'ID': %d, 'Settings': " CROP
             "}]}}",
             others, crop_id);
    return parse(load(text), job, error);
}

static hb_job_t *job_with(int crop_id, const char *others)
{
    hb_job_t *job = NULL;
    hb_error_t error;
    if (parse_filters(crop_id, others, &job, &error) != HB_OK)
        fail_msg("%s: %s", others, error.message);
    return job;
}

static char *read_back(int crop_id, int id, const char *settings)
{
    char entry[256];
    snprintf(entry, sizeof entry, "{'ID': %d, 'Settings': %s}", id, settings);
    hb_job_t *job = job_with(crop_id, entry);
    char *text = hb_job_json(job);
    hb_job_close(&job);
    return text;
}

static void every_release_gives_the_same_job(void **state)
{
    (void)state;
    /* 1.6, 1.0, 1.1, 1.3, 1.4, 1.7 and 1.8. */
    static const int crop_ids[] = { 14, 11, 11, 12, 13, 19, 20 };
    static const struct {
        const char *settings;
        int ids[HB_COUNT(crop_ids)];
    } filters[] = {
        { "{'skip-top': '2'}", { 2, 2, 2, 2, 2, 3, 3 } },
        { "{'block-thresh': '80'}", { 3, 3, 3, 3, 3, 4, 4 } },
        { "{'mode': '7'}", { 4, 4, 4, 4, 4, 5, 6 } },
        { "{'mode': '3'}", { 5, 5, 5, 5, 5, 6, 7 } },
        { "{'mode': '3'}", { 6, 0, 0, 0, 0, 8, 9 } },
        { "{'mode': 2, 'rate': '27000000/900000'}", { 7, 6, 6, 6, 6, 10, 11 } },
        { "{'thresh': '50'}", { 8, 0, 0, 7, 7, 11, 12 } },
        { "{'y-spatial': '3'}", { 9, 8, 8, 8, 8, 12, 13 } },
        { "{'y-strength': 3.0}", { 10, 9, 9, 9, 9, 13, 14 } },
        { "{'cb-strength': 1.0}", { 11, 0, 0, 10, 10, 14, 15 } },
        { "{}", { 13, 10, 10, 11, 12, 18, 19 } },
        { "{'y-strength': 0.2}", { 15, 0, 12, 13, 14, 21, 22 } },
        { "{'y-strength': 0.2}", { 16, 0, 13, 14, 15, 23, 24 } },
        { "{}", { 17, 13, 15, 16, 16, 25, 26 } },
        { "{'width': '80', 'height': '60'}", { 18, 14, 16, 17, 17, 27, 28 } },
        { "{'matrix': 'bt709'}", { 19, 0, 0, 18, 18, 29, 30 } },
    };
    for (size_t i = 0; i < HB_COUNT(filters); i++) {
        char *expected = read_back(crop_ids[0], filters[i].ids[0], filters[i].settings);
        for (size_t release = 1; release < HB_COUNT(crop_ids); release++) {
            const int id = filters[i].ids[release];
            char *found = id ? read_back(crop_ids[release], id, filters[i].settings) : NULL;
            if (found)
                assert_string_equal(found, expected);
            free(found);
        }
        free(expected);
    }
}

static void old_releases_crop_and_scale_before_they_turn(void **state)
{
    (void)state;
    static const struct {
        int crop_id, rotate_id;
        bool turns_last;
    } releases[] = { { 11, 12, true },  { 11, 14, true },  { 12, 15, true }, { 13, 11, false },
                     { 14, 12, false }, { 19, 16, false }, { 20, 17, false } };
    for (size_t i = 0; i < HB_COUNT(releases); i++) {
        char entry[80];
        snprintf(entry, sizeof entry, "{'ID': %d, 'Settings': {'angle': '90', 'hflip': '0'}}", releases[i].rotate_id);
        hb_job_t *job = job_with(releases[i].crop_id, entry);
        const hb_job_picture_t *picture = &job->picture;
        const bool turned = releases[i].turns_last;
        const hb_crop_t crop = turned ? (hb_crop_t){ 3, 4, 2, 1 } : (hb_crop_t){ 1, 2, 3, 4 };
        assert_int_equal(picture->filters.rotate.angle, 90);
        assert_int_equal(picture->width, turned ? 48 : 64);
        assert_int_equal(picture->sar.num, turned ? 3 : 4);
        assert_memory_equal(&picture->crop, &crop, sizeof crop);
        hb_job_close(&job);
    }
}

static void the_old_deblocker_is_converted_and_a_gap_is_refused(void **state)
{
    (void)state;
    hb_job_t *job = job_with(11, "{'ID': 7, 'Settings': {'qp': '9'}}");
    assert_true(job->picture.filters.deblock.on);
    assert_int_equal(job->picture.filters.deblock.thresh, 50);
    hb_job_close(&job);

    static const refusal_t gap = { "{'ID': 5}",
                                   "Filters.FilterList[0].ID: there is no filter 5 in the numbering of HandBrake 1.8" };
    hb_error_t error;
    assert_refused(parse_filters(20, gap.json, &job, &error), &error, &gap);
}

static void numbers_stand_for_names(void **state)
{
    (void)state;
    /* By name, as 1.5 and as 1.6 number them, and with the numbers in strings. */
    static const char *const forms[][5] = {
        { "'mkv'", "'x265'", "['copy:aac', 'copy:ac3']", "'none'", "'copy'" },
        { "2097152", "4096", "[1073807360, 1073743872]", "0", "1327310848" },
        { "2097152", "270532612", "1073809408", "-1", "1327310848" },
        { "'2097152.0'", "'4096'", "['1073809408']", "'0.0'", "'1327310848'" },
    };
    char *texts[HB_COUNT(forms)];
    for (size_t i = 0; i < HB_COUNT(forms); i++) {
        char changes[512];
        snprintf(changes, sizeof changes,
                 "{'Destination': {'File': 'out', 'Mux': %s}, 'Video': {'Encoder': %s}, 'Audio': {'CopyMask': %s,"
                 " 'FallbackEncoder': %s, 'AudioList': [{'Track': 0, 'Encoder': %s}]}}",
                 forms[i][0], forms[i][1], forms[i][2], forms[i][3], forms[i][4]);
        json_t *root = load(JOB);
        json_object_update_new(root, load(changes));
        hb_job_t *job = NULL;
        hb_error_t error;
        if (parse(root, &job, &error) != HB_OK)
            fail_msg("%s", error.message);
        texts[i] = hb_job_json(job);
        hb_job_close(&job);
        assert_string_equal(texts[i], texts[0]);
    }
    for (size_t i = 0; i < HB_COUNT(forms); i++)
        free(texts[i]);
}

static hb_status_t read_queue(const char *quoted, hb_queue_t **queue, hb_error_t *error)
{
    char *text = hb_json_dump(load(quoted));
    const hb_status_t status = hb_queue_read_json(text, queue, error);
    free(text);
    return status;
}

static void a_queue_is_a_list_or_one_job_wrapped_or_bare(void **state)
{
    (void)state;
    static const char *const forms[] = { JOB, "[" JOB "]", "{'Job': " JOB "}",
                                         "[{'Job': " JOB ", 'Title': {}, 'uiSettings': {'Source': 1}}]" };
    for (size_t i = 0; i < HB_COUNT(forms); i++) {
        hb_queue_t *queue = NULL;
        hb_job_t *job = NULL;
        hb_error_t error;
        assert_int_equal(read_queue(forms[i], &queue, &error), HB_OK);
        assert_int_equal(hb_queue_count(queue), 1);
        assert_string_equal(hb_queue_source(queue, 0), "in");
        assert_string_equal(hb_queue_destination(queue, 0), "out");
        assert_int_equal(hb_queue_job(queue, 0, &job, &error), HB_OK);
        hb_job_close(&job);
        hb_queue_close(&queue);
    }
}

static void a_bad_entry_costs_only_itself(void **state)
{
    (void)state;
    hb_queue_t *queue = NULL;
    hb_job_t *job = NULL;
    hb_error_t error;
    assert_int_equal(read_queue("[7, {'Job': {'Source': {'Path': [0]}}}, " JOB "]", &queue, &error), HB_OK);
    assert_null(hb_queue_job_json(queue, 0));
    assert_null(hb_queue_source(queue, 1));
    assert_refused(hb_queue_job(queue, 0, &job, &error), &error, &(refusal_t){ "7", "Job: " });
    assert_refused(hb_queue_job(queue, 1, &job, &error), &error, &(refusal_t){ "[0]", "Source.Path: " });
    assert_int_equal(hb_queue_job(queue, 2, &job, &error), HB_OK);
    hb_job_close(&job);
    hb_queue_close(&queue);

    static const refusal_t others[] = { { "{'PresetList': []}", "the text holds presets" },
                                        { "{'DownshiftQueueVersion': 2}", "the text is the queue of a newer" },
                                        { "{'DownshiftQueueVersion': 1}", "the text is not a queue" },
                                        { "[{'Task': {}}]", "the text is not a queue" } };
    for (size_t i = 0; i < HB_COUNT(others); i++)
        assert_refused(read_queue(others[i].json, &queue, &error), &error, &others[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_release_gives_the_same_job),
        cmocka_unit_test(old_releases_crop_and_scale_before_they_turn),
        cmocka_unit_test(the_old_deblocker_is_converted_and_a_gap_is_refused),
        cmocka_unit_test(numbers_stand_for_names),
        cmocka_unit_test(a_queue_is_a_list_or_one_job_wrapped_or_bare),
        cmocka_unit_test(a_bad_entry_costs_only_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
