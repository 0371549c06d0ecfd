/* The files of a folder job, and what becomes of each. */
#ifndef HB_ENGINE_FOLDER_TREE_H
#define HB_ENGINE_FOLDER_TREE_H

#include "libhb/base/interrupt.h"
#include "libhb/job/folder.h"

#include <sys/stat.h>

typedef struct hb_tree_file {
    char *path;
    char *name; /* The end of `path`, from the tree's root. */
    dev_t device;
    ino_t inode;
    int64_t size, modified_ns;

    char *output;            /* NULL until it has been given one. */
    const char *output_name; /* Likewise its end. */
    hb_folder_outcome_t outcome;
    hb_status_t status;
    char *message; /* May be NULL. */
} hb_tree_file_t;

typedef struct hb_tree {
    hb_tree_file_t *files; /* In the order of names. */
    int count, capacity;
} hb_tree_t;

/* Lists what is not hidden. Videos are left as HB_FOLDER_TO_CONVERT. Whatever the outcome, clear the tree. */
hb_status_t hb_tree_read(const hb_folder_t *folder, hb_interrupt_t *interrupt, hb_tree_t *tree, hb_error_t *error);
void hb_tree_clear(hb_tree_t *tree);

/* The message is lost if memory runs out. */
void hb_tree_file_pass_over(hb_tree_file_t *file, const char *reason);
void hb_tree_file_fail(hb_tree_file_t *file, hb_status_t status, const hb_error_t *error);

static inline int64_t hb_modified_ns(const struct stat *file)
{
    return (int64_t)((uint64_t)file->st_mtim.tv_sec * 1000000000 + (uint64_t)file->st_mtim.tv_nsec);
}

#endif
