/* A scan's result in HandBrakeCLI's words, which scripts parse. */
#ifndef CLI_TITLE_TEXT_H
#define CLI_TITLE_TEXT_H

#include <jansson.h>
#include <stdio.h>

/* `titles` is a TitleList. `main_feature` is the Index of one of them, or 0. */
void title_text_print(FILE *stream, const json_t *titles, int main_feature);

#endif
