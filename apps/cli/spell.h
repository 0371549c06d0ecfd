/* From settings back to flags: the table of options, read the other way. This is all that the desktop front-end uses of
 * the command. */
#ifndef CLI_SPELL_H
#define CLI_SPELL_H

#include <handbrake/title.h>

#include <jansson.h>

/* Finds few flags that, after `-Z` has chosen `preset` and `-o` has named `output`, give `title` the same job as
 * `settings` do. Each try is run through the command's own rules, so the flags are never merely likely to be right.
 *
 * HB_OK           *words is a new array of strings, which need not be UTF-8.
 * HB_ERR_INVALID  The settings make no job, or no flags give it. */
hb_status_t spell_flags(const hb_title_t *title, const json_t *preset, const json_t *settings, const char *output,
                        json_t **words, hb_error_t *error);

#endif
