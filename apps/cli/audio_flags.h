/* How the audio flags' lists (-E, -B and the like) meet a preset's AudioList, by HandBrake's rules. With -a they set it
 * aside, and neither of the first two functions does anything. */
#ifndef CLI_AUDIO_FLAGS_H
#define CLI_AUDIO_FLAGS_H

#include "request.h"

/* Moves the items into request->preset's AudioList. Item N changes entry N alone, but with --all-audio a single item
 * changes all, and longer lists are left to audio_flags_number_tracks(). */
hb_status_t audio_flags_merge(request_t *request, hb_error_t *error);

/* With --all-audio, item N belongs to the title's Nth output. Writes those outputs' tracks into `preset`, a shallow
 * copy of request->preset, as -a would. */
hb_status_t audio_flags_number_tracks(const request_t *request, const hb_title_t *title, json_t *preset,
                                      hb_error_t *error);

/* The reverse of a merge: a new array of what the AudioList of `settings` has for the list `key`; otherwise NULL. */
json_t *audio_flags_items(const json_t *settings, const char *key);

/* Whether the flags can be applied only once the source's tracks are known. */
bool audio_flags_have_items_by_track(const request_t *request);

#endif
