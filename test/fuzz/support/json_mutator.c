#include "test/fuzz/support/json_mutator.h"

#include "kernels/common.h"
#include "test/fuzz/support/fuzz.h"

#include <stdlib.h>
#include <string.h>

#define MAX_TEXT 256

static json_t *words;   /* An array. */
static json_t *members; /* For each key, an array of the values seen under it. */

static json_t *array_at(json_t **array)
{
    return *array ? *array : (*array = json_array());
}

void json_mutator_add_word(const char *word, size_t length)
{
    json_array_append_new(array_at(&words), json_stringn(word, length));
}

static void learn_member(const char *key, json_t *value)
{
    members = members ? members : json_object();
    if (!json_object_get(members, key))
        json_object_set_new(members, key, json_array());
    json_t *seen = json_object_get(members, key);
    for (size_t i = 0; i < json_array_size(seen); i++) {
        if (json_equal(json_array_get(seen, i), value))
            return;
    }
    json_array_append(seen, value);
}

void json_mutator_learn(json_t *donor) // NOLINT(misc-no-recursion): JSON nests.
{
    const char *key;
    json_t *value;
    json_object_foreach (donor, key, value) {
        learn_member(key, value);
        json_mutator_learn(value);
    }
    for (size_t i = 0; i < json_array_size(donor); i++)
        json_mutator_learn(json_array_get(donor, i));
}

void fuzz_seed_json(const char *quoted)
{
    char *text = strdup(quoted);
    REQUIRE(text);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    json_t *root = json_loads(text, 0, NULL);
    REQUIRE(root);
    fuzz_seed(text, strlen(text));
    json_mutator_learn(root);
    json_decref(root);
    free(text);
}

static size_t below(unsigned *seed, size_t count)
{
    return count ? (size_t)rand_r(seed) % count : 0;
}

static json_t *copy_of_any(unsigned *seed, const json_t *array)
{
    return json_deep_copy(json_array_get(array, below(seed, json_array_size(array))));
}

static const char *any_key(unsigned *seed, json_t *object)
{
    void *at = json_object_iter(object);
    for (size_t skipped = below(seed, json_object_size(object)); skipped > 0; skipped--)
        at = json_object_iter_next(object, at);
    return json_object_iter_key(at);
}

static json_t *changed_text(const json_t *value)
{
    uint8_t text[MAX_TEXT];
    const size_t length = HB_MIN(json_string_length(value), sizeof text);
    memcpy(text, json_string_value(value), length);
    return json_stringn((char *)text, LLVMFuzzerMutate(text, length, sizeof text));
}

/* A value to take the place of `old`, which may be NULL; so may the result. */
static json_t *new_value(unsigned *seed, const char *key, json_t *old)
{
    static const char *const extremes[] = {
        "null",
        "true",
        "false",
        "[]",
        "{}",
        "\"\"",
        "0",
        "-1",
        "0.5",
        "1e-300",
        "1e300",
        "16384",
        "16385",
        "65535",
        "65536",
        "1000000",
        "[255]",
        "2147483647",
        "-2147483648",
        "90000000000",
        "9e14",
        "[null]",
        "9223372036854775807",
    };
    switch (below(seed, 6)) {
    case 0:
        return json_loads(extremes[below(seed, HB_COUNT(extremes))], JSON_DECODE_ANY, NULL);
    case 1:
        return copy_of_any(seed, words);
    case 2:
        return json_integer((json_int_t)below(seed, (size_t)2 << below(seed, 14)));
    case 3:
        return json_is_string(old) ? changed_text(old) : json_pack("[O*]", old);
    default:
        return copy_of_any(seed, json_object_get(members, key));
    }
}

static void collect_containers(json_t *value, json_t *found) // NOLINT(misc-no-recursion): JSON nests.
{
    if (json_is_object(value) || json_is_array(value))
        json_array_append(found, value);
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
        collect_containers(json_object_iter_value(at), found);
    for (size_t i = 0; i < json_array_size(value); i++)
        collect_containers(json_array_get(value, i), found);
}

static void change_object(unsigned *seed, json_t *object)
{
    const char *key = any_key(seed, json_object_size(object) && below(seed, 2) ? object : members);
    if (below(seed, 8) == 0)
        json_object_del(object, key);
    else
        json_object_set_new(object, key, new_value(seed, key, json_object_get(object, key)));
}

static void change_array(unsigned *seed, json_t *array)
{
    const size_t index = below(seed, json_array_size(array)), kind = below(seed, 4);
    if (kind == 0)
        json_array_remove(array, index);
    else if (kind == 1)
        json_array_append_new(array, copy_of_any(seed, array));
    else
        json_array_insert_new(array, index, new_value(seed, "", json_array_get(array, index)));
}

size_t json_mutator_change(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    json_t *root = below(&seed, 16) ? json_loadb((char *)data, size, 0, NULL) : NULL;
    if (!root)
        return 0;
    json_t *containers = json_array();
    collect_containers(root, containers);
    json_t *container = json_array_get(containers, below(&seed, json_array_size(containers)));
    if (json_is_array(container) && below(&seed, 2))
        container = json_array_get(containers, below(&seed, json_array_size(containers)));
    (json_is_object(container) ? change_object : change_array)(&seed, container);
    json_decref(containers);

    const size_t length = json_dumpb(root, NULL, 0, JSON_COMPACT);
    if (length <= room)
        json_dumpb(root, (char *)data, room, JSON_COMPACT);
    json_decref(root);
    return length <= room ? length : 0;
}
