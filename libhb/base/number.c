#include "libhb/base/number.h"

#include "libhb/base/isolation.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

double hb_parse_number(const char *text)
{
    if (!text || !text[0] || text[strspn(text, "0123456789+-.eE")])
        return NAN;

    const locale_t plain = hb_plain_locale();
    if (!plain)
        return NAN;
    char *end;
    double number = strtod_l(text, &end, plain);
    return *end ? NAN : number;
}
