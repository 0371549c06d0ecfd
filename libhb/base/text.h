/* Text that came from a file, a driver or a user, and so may be any bytes. See also hb_printable_text(). */
#ifndef HB_BASE_TEXT_H
#define HB_BASE_TEXT_H

#include <stddef.h>

/* Of the UTF-8 character that starts `text`; 0 if there is none, as at the terminator. */
size_t hb_utf8_length(const char *text);

/* Turns each byte that is not part of a UTF-8 character into a question mark. Returns `text`, which may be NULL. */
char *hb_utf8_mend(char *text);

#endif
