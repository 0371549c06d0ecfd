/* Changes JSON by its values. A change of bytes nearly always breaks the syntax, and then tests only Jansson. */
#ifndef TEST_FUZZ_JSON_MUTATOR_H
#define TEST_FUZZ_JSON_MUTATOR_H

#include <jansson.h>

#include <stdint.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

/* Text that may become a value. */
void json_mutator_add_word(const char *word, size_t length);

/* Every member of every object in `donor` may be put into an input. */
void json_mutator_learn(json_t *donor);

/* Makes a seed of JSON that is written with single quotes, and learns from it. */
void fuzz_seed_json(const char *quoted);

/* Returns the new size; 0 leaves the change to libFuzzer. */
size_t json_mutator_change(uint8_t *data, size_t size, size_t room, unsigned seed);

#endif
