/* The record, in a folder job's destination, of the files that were written there. docs/folders.md has its format. */
#ifndef HB_ENGINE_FOLDER_LEDGER_H
#define HB_ENGINE_FOLDER_LEDGER_H

#include <handbrake/status.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct hb_ledger_entry {
    char *output, *source;                  /* From their trees' roots. */
    int64_t source_mark, size, modified_ns; /* Of the source. */
    int64_t settings;
    int64_t mark, earlier_mark; /* Of the output, and of the file of ours that it was about to replace. */
    bool is_complete;
} hb_ledger_entry_t;

typedef struct hb_ledger {
    char *path;
    int fd;
    hb_ledger_entry_t *entries; /* As it was opened: the last for each output, in the order of those. */
    int count;
} hb_ledger_t;

/* To write, it creates the folder and locks out other writers. Whatever the outcome, close the ledger. */
hb_status_t hb_ledger_open(hb_ledger_t *self, const char *folder, bool writes, hb_error_t *error);
void hb_ledger_close(hb_ledger_t *self);

/* The part of opening that reads the lines. It changes `text`, and passes over a line that is damaged. */
hb_status_t hb_ledger_parse(hb_ledger_t *self, char *text, size_t size, hb_error_t *error);

/* NULL if there is none. */
const hb_ledger_entry_t *hb_ledger_find(const hb_ledger_t *self, const char *output);

/* Durably. Thread-safe, and not seen until the ledger is next opened. */
hb_status_t hb_ledger_add(const hb_ledger_t *self, const hb_ledger_entry_t *entry, hb_error_t *error);

/* What a file is known by, wherever it is copied: a hash of its size and of both its ends. 0 if it is no ordinary file
 * that can be read. */
int64_t hb_file_mark(int fd);
int64_t hb_path_mark(const char *path);

/* Whether the file with this mark is one that was written for the entry, which may be NULL. */
bool hb_ledger_entry_owns(const hb_ledger_entry_t *entry, int64_t mark);

#endif
