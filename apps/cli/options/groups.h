/* The parts of the table of options. Each ends with a NULL name. */
#ifndef CLI_OPTIONS_GROUPS_H
#define CLI_OPTIONS_GROUPS_H

#include "apps/cli/option_actions.h"

#define FIELD(member, how) .field = offsetof(request_t, member), .apply = (how)

extern const option_spec_t file_options[], preset_options[], title_options[];
extern const option_spec_t time_options[], video_options[], picture_options[], filter_options[];
extern const option_spec_t audio_options[], subtitle_options[];
extern const option_spec_t segment_options[], device_options[], information_options[];
extern const option_spec_t ignored_options[], refused_options[];

#endif
