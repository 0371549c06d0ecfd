#include "libhb/job/track_choice.h"

#include "libhb/job/language.h"

#include <stdlib.h>
#include <string.h>

static int read_length(const hb_fields_t *fields, const char *key, int most)
{
    int length = hb_field_length(fields, key);
    if (length > most)
        hb_field_reject(fields, key, "the list has %d items, and the most is %d", length, most);
    return HB_MIN(length, most);
}

static int read_number(const hb_fields_t *item, const char *key, bool may_search)
{
    /* Scripts say 0 for no subtitles. Sound is not given up on so little. */
    if (hb_field_is(item, key, "none") || (may_search && hb_field_is(item, key, "0")))
        return HB_TRACK_NONE;
    if (may_search && hb_field_is(item, key, "scan"))
        return HB_TRACK_SEARCH;
    if (!hb_field_present(item, key))
        hb_field_reject(item, key, "an item is empty; give track numbers from 1, such as 1,2, or none");
    return hb_field_int(item, key, 1, HB_MAX_TRACK, 1) - 1;
}

void hb_track_choice_read(const hb_fields_t *fields, const hb_track_keys_t *keys, hb_track_choice_t *choice)
{
    static const hb_choice_t selections[] = {
        { "none", HB_TRACKS_NONE },
        { "first", HB_TRACKS_FIRST },
        { "all", HB_TRACKS_ALL },
        { 0 },
    };
    choice->selection = hb_field_choice(fields, keys->selection, selections, (int)keys->usual);

    choice->language_count = read_length(fields, keys->languages, HB_MAX_LISTED);
    for (int i = 0; i < choice->language_count; i++) {
        hb_fields_t item = hb_fields_at(fields, i);
        hb_field_language(&item, keys->languages, choice->languages[i]);
    }
    choice->listed_count = read_length(fields, keys->numbers, HB_MAX_LISTED);
    for (int i = 0; i < choice->listed_count; i++) {
        hb_fields_t item = hb_fields_at(fields, i);
        choice->listed[i] = read_number(&item, keys->numbers, keys->may_search);
    }
}

bool hb_picks_have(const hb_picks_t *picks, int track)
{
    for (int i = 0; i < picks->count; i++) {
        if (picks->tracks[i] == track)
            return true;
    }
    return false;
}

void hb_picks_put_first(hb_picks_t *picks, int track)
{
    int place = 0;
    while (place < picks->count && picks->tracks[place] != track)
        place++;
    memmove(picks->tracks + 1, picks->tracks, place * sizeof *picks->tracks);
    picks->tracks[0] = track;
    picks->count += place == picks->count;
}

int hb_first_track_in(const char *language, const hb_track_t *tracks, int count)
{
    for (int i = 0; i < count; i++) {
        if (hb_language_equal(language, tracks[i].language))
            return i;
    }
    return HB_TRACK_NONE;
}

static void pick_language(const char *language, bool all, const hb_track_t *tracks, int count, hb_picks_t *picks)
{
    for (int i = 0; i < count; i++) {
        if (strcmp(language, "any") != 0 && !hb_language_equal(language, tracks[i].language))
            continue;
        if (!hb_picks_have(picks, i))
            picks->tracks[picks->count++] = i;
        if (!all)
            return;
    }
}

hb_status_t hb_track_choice_apply(const hb_track_choice_t *choice, const hb_track_t *tracks, int count,
                                  hb_picks_t *picks, hb_error_t *error)
{
    *picks = (hb_picks_t){ .tracks = calloc((size_t)count + HB_MAX_LISTED + 1, sizeof *picks->tracks) };
    if (!picks->tracks)
        return hb_fail_memory(error);

    for (; picks->count < choice->listed_count; picks->count++) {
        int track = choice->listed[picks->count];
        picks->tracks[picks->count] = track < count ? track : HB_TRACK_NONE;
        if (track >= count && !picks->missing)
            picks->missing = track + 1;
    }
    if (choice->listed_count > 0 || choice->selection == HB_TRACKS_NONE)
        return HB_OK;

    bool all = choice->selection == HB_TRACKS_ALL;
    if (choice->language_count == 0)
        pick_language("any", all, tracks, count, picks);
    for (int i = 0; i < choice->language_count; i++)
        pick_language(choice->languages[i], all, tracks, count, picks);
    picks->no_match = count > 0 && picks->count == 0;
    return HB_OK;
}
