/* Converts presets of HandBrake's other releases to the form of 1.6. */
#ifndef HB_JOB_PRESETS_MIGRATE_H
#define HB_JOB_PRESETS_MIGRATE_H

#include "libhb/job/presets/draft.h"

#define HB_PRESET_MAJOR                 50
#define HB_PRESET_VERSION(major, minor) ((major)*1000 + (minor))
#define HB_PRESET_CURRENT               HB_PRESET_VERSION(HB_PRESET_MAJOR, 0)

/* `version` is 0 if the file names none. The preset has been through hb_preset_respell(). */
void hb_preset_migrate(hb_draft_t *preset, int version);

/* The steps that concern filters, oldest first. */
void hb_migrate_filter_indexes(hb_draft_t *preset);
void hb_migrate_deinterlacer_choice(hb_draft_t *preset);
void hb_migrate_yadif_modes(hb_draft_t *preset);
void hb_migrate_positional_settings(hb_draft_t *preset);
void hb_migrate_comb_detection(hb_draft_t *preset);
void hb_migrate_deblock(hb_draft_t *preset);
void hb_migrate_rotation(hb_draft_t *preset);

#endif
