#include "libhb/engine/scan/combing.h"

char *hb_title_json(const hb_title_t *title)
{
    hb_field_survey_t survey;
    hb_error_t ignored;
    const bool is_interlaced = hb_survey_fields(title, &survey, &ignored) == HB_OK
                                   ? survey.combing == HB_COMBING_FOUND
                                   : title->video.interlace != HB_PROGRESSIVE;
    return hb_title_describe(title, is_interlaced);
}
