/* The built-in presets, which builtin_presets.json holds as differences:
 *
 * Base        What all of them change in the defaults.
 * Parts       Named groups of settings.
 * Folders     The presets. Each takes the settings of its Parts in order, and then its own. Descriptions add up.
 * Successors  Today's name for each one that HandBrake has dropped. */
#ifndef HB_JOB_PRESETS_BUILTIN_H
#define HB_JOB_PRESETS_BUILTIN_H

#include <jansson.h>

#define HB_DEFAULT_PRESET "CLI Default"

/* A tree (tree.h), and an object that maps old names to new ones. Release each with json_decref(); NULL if memory ran
 * out. */
json_t *hb_builtin_presets(void);
json_t *hb_builtin_successors(void);

/* HB_DEFAULT_PRESET alone, without the cost of the others. Likewise. */
json_t *hb_builtin_default(void);

#endif
