#include "libhb/job/json.h"

#include "libhb/base/shortage.h"
#include "libhb/base/text.h"

#include <libavutil/avutil.h>

#include <stdlib.h>
#include <string.h>

int64_t hb_ticks_from_us(int64_t us)
{
    return av_rescale(us, HB_TICKS_PER_SECOND, AV_TIME_BASE);
}

int64_t hb_ticks_to_us(int64_t ticks)
{
    return av_rescale(ticks, AV_TIME_BASE, HB_TICKS_PER_SECOND);
}

char *hb_json_dump(json_t *root)
{
    const hb_memory_watch_t watch = hb_watch_memory();
    char *text = json_dumps(root, JSON_INDENT(4) | JSON_SORT_KEYS | JSON_REAL_PRECISION(15));
    json_decref(root);
    if (!hb_memory_ran_out(watch))
        return text;
    free(text);
    return NULL;
}

bool hb_json_load(const char *text, json_t **root, json_error_t *fault)
{
    const hb_memory_watch_t watch = hb_watch_memory();
    *root = json_loads(text, 0, fault);
    if (!hb_memory_ran_out(watch))
        return true;
    json_decref(*root);
    *root = NULL;
    return false;
}

json_t *hb_json_with(json_t *object, const char *key, json_t *value)
{
    if (json_object_set_new(object, key, value) == 0)
        return object;
    json_decref(object);
    return NULL;
}

json_t *hb_json_label(const char *text, size_t length)
{
    char *mended = hb_utf8_mend(strndup(text, length));
    json_t *value = json_string(mended);
    free(mended);
    return value;
}

json_t *hb_json_ratio(AVRational ratio)
{
    return json_pack("{si si}", "Num", ratio.num, "Den", ratio.den);
}
