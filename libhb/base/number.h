/* Numbers in text. */
#ifndef HB_BASE_NUMBER_H
#define HB_BASE_NUMBER_H

/* NAN unless the text, which may be NULL, is a decimal number. The decimal point is a full stop in any locale. */
double hb_parse_number(const char *text);

#endif
