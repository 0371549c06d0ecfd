#ifndef DS_SENTENCE_H
#define DS_SENTENCE_H

/* A message of libhb's as a window shows it: valid UTF-8, and with a capital. Release it with g_free(). */
char *ds_sentence(const char *message);

#endif
