#include "libhb/engine/folder/plan.h"

#include "libhb/base/hash.h"
#include "libhb/base/log.h"
#include "libhb/base/path.h"
#include "libhb/engine/folder/likeness.h"

#include <libavutil/avstring.h>
#include <libavutil/common.h>

#include <errno.h>
#include <unistd.h>
#include <wctype.h>

typedef struct naming {
    hb_folder_plan_t *plan;
    hb_interrupt_t *interrupt;
    json_t *inodes; /* For each file of the tree, its index. */
} naming_t;

typedef struct name_key {
    char text[40];
} name_key_t;

static name_key_t inode_key(dev_t device, ino_t inode)
{
    name_key_t key;
    snprintf(key.text, sizeof key.text, "%jx:%jx", (uintmax_t)device, (uintmax_t)inode);
    return key;
}

/* Equal for names that a file system may take for one. Names that meet by chance only cost one a longer name. */
static name_key_t folded_key(const hb_folder_plan_t *self, const char *name)
{
    uint64_t hash = 0;
    for (const uint8_t *at = (const uint8_t *)name, *end = at + strlen(name); at < end;) {
        const uint8_t *first = at;
        int32_t code;
        if (av_utf8_decode(&code, &at, end, AV_UTF8_FLAG_ACCEPT_ALL) < 0) {
            code = *first;
            at = first + 1;
        }
        hash = hb_hash_number(hash, self->locale ? (int)towlower_l(towupper_l(code, self->locale), self->locale)
                                                 : av_tolower(code));
    }
    name_key_t key;
    snprintf(key.text, sizeof key.text, "%" PRIx64, hash);
    return key;
}

static bool is_taken(const hb_folder_plan_t *self, const char *name)
{
    return json_object_get(self->taken, folded_key(self, name).text) != NULL;
}

static hb_status_t take(hb_folder_plan_t *self, const char *name, hb_error_t *error)
{
    return json_object_set_new(self->taken, folded_key(self, name).text, json_true()) ? hb_fail_memory(error) : HB_OK;
}

static hb_status_t give(hb_folder_plan_t *self, hb_tree_file_t *file, const char *name, hb_error_t *error)
{
    file->output = hb_path_join(self->folder->destination, name);
    if (!file->output)
        return hb_fail_memory(error);
    file->output_name = file->output + strlen(file->output) - strlen(name);
    return take(self, name, error);
}

static bool needs_name(const hb_tree_file_t *file)
{
    return file && file->outcome == HB_FOLDER_TO_CONVERT && !file->output;
}

static bool is_unchanged(const hb_ledger_entry_t *entry, const hb_tree_file_t *file)
{
    return entry->size == file->size && entry->modified_ns == file->modified_ns;
}

static int64_t source_mark(const hb_tree_file_t *file)
{
    char target[PATH_MAX];
    return realpath(file->path, target) ? hb_path_mark(target) : 0;
}

/* A camera gives its names again to new recordings, and an output may be all that is left of the old one. */
static bool is_about(const hb_ledger_entry_t *entry, const hb_tree_file_t *file)
{
    return strcmp(entry->source, file->name) == 0 &&
           (is_unchanged(entry, file) || (entry->source_mark && entry->source_mark == source_mark(file)));
}

static bool has_extension(const char *name, const char *extension)
{
    const char *dot = strrchr(name, '.');
    return dot && av_strcasecmp(dot, extension) == 0;
}

static int by_name(const void *name, const void *file)
{
    return strcmp(name, ((const hb_tree_file_t *)file)->name);
}

static hb_tree_file_t *find_in_tree(const naming_t *self, const struct stat *file)
{
    const json_t *index = json_object_get(self->inodes, inode_key(file->st_dev, file->st_ino).text);
    return index ? &self->plan->tree.files[json_integer_value(index)] : NULL;
}

/* A source keeps the name that it has had, unless someone has put another file there. */
static hb_status_t follow_entry(const naming_t *self, const hb_ledger_entry_t *entry, const char *path,
                                hb_error_t *error)
{
    hb_folder_plan_t *plan = self->plan;
    struct stat output;
    const bool exists = lstat(path, &output) == 0;
    const int64_t mark = exists ? hb_path_mark(path) : 0;
    if (exists && !hb_ledger_entry_owns(entry, mark))
        return HB_OK;
    hb_tree_file_t *itself = exists ? find_in_tree(self, &output) : NULL;
    if (needs_name(itself))
        hb_tree_file_pass_over(itself, "an output of an earlier run");
    if (!entry->is_complete)
        return HB_OK;

    hb_tree_file_t *file = bsearch(entry->source, plan->tree.files, plan->tree.count, sizeof *file, by_name);
    if (!needs_name(file) || !is_about(entry, file) || !has_extension(path, plan->folder->extension) ||
        is_taken(plan, entry->output))
        return exists ? take(plan, entry->output, error) : HB_OK;
    const bool has_same_settings = entry->settings == (int64_t)plan->folder->settings;
    if (exists && mark == entry->mark && is_unchanged(entry, file) && has_same_settings)
        file->outcome = HB_FOLDER_ALREADY_DONE;
    plan->outdated_count += exists && !has_same_settings;
    return give(plan, file, entry->output, error);
}

/* For a file that is not ours: one that another program made, or that has been given tags since. */
static bool passes_for_output(const naming_t *self, const hb_tree_file_t *file, const char *path,
                              const struct stat *found)
{
    return S_ISREG(found->st_mode) && !find_in_tree(self, found) && hb_modified_ns(found) >= file->modified_ns &&
           hb_videos_are_alike(path, file->path, self->interrupt);
}

/* For a.mov: a.mp4, a.mov.mp4, a.mov.2.mp4 and so on, cut to the longest name that there can be. */
static char *candidate(const char *source, int attempt, const char *extension)
{
    char ending[32], *name;
    if (attempt < 2)
        snprintf(ending, sizeof ending, "%s", extension);
    else
        snprintf(ending, sizeof ending, ".%d%s", attempt, extension);
    const char *leaf = hb_path_name(source), *dot = strrchr(leaf, '.');
    size_t length = attempt == 0 && dot ? (size_t)(dot - leaf) : strlen(leaf);
    if (length > NAME_MAX - strlen(ending)) {
        length = NAME_MAX - strlen(ending);
        while (length > 1 && (leaf[length] & 0xc0) == 0x80)
            length--;
    }
    return asprintf(&name, "%.*s%s", (int)(leaf + length - source), source, ending) < 0 ? NULL : name;
}

static hb_status_t try_name(const naming_t *self, hb_tree_file_t *file, const char *name, hb_error_t *error)
{
    hb_folder_plan_t *plan = self->plan;
    if (is_taken(plan, name))
        return HB_OK;
    char *path = hb_path_join(plan->folder->destination, name);
    if (!path)
        return hb_fail_memory(error);
    struct stat found;
    const bool exists = lstat(path, &found) == 0;
    if (exists && passes_for_output(self, file, path, &found)) {
        hb_log(HB_LOG_WARNING,
               "%s is taken for the output of %s, as it is newer and looks the same; if it is not, move it", path,
               file->path);
        file->outcome = HB_FOLDER_ALREADY_DONE;
    }
    free(path);
    return exists && needs_name(file) ? HB_OK : give(plan, file, name, error);
}

static hb_status_t choose_name(const naming_t *self, hb_tree_file_t *file, hb_error_t *error)
{
    for (int attempt = 0; needs_name(file); attempt++) {
        HB_TRY(hb_interrupt_check(self->interrupt, error));
        char *name = candidate(file->name, attempt, self->plan->folder->extension);
        const hb_status_t status = name ? try_name(self, file, name, error) : hb_fail_memory(error);
        free(name);
        HB_TRY(status);
    }
    return HB_OK;
}

/* The folders that outputs will be in, so that a folder a.mp4 and a file a.mov do not meet. */
static hb_status_t take_folders(hb_folder_plan_t *self, const char *name, hb_error_t *error)
{
    for (const char *slash = name; (slash = strchr(slash, '/')); slash++) {
        char *folder = strndup(name, slash - name);
        const hb_status_t status = folder ? take(self, folder, error) : hb_fail_memory(error);
        free(folder);
        HB_TRY(status);
    }
    return HB_OK;
}

static hb_status_t name_all(const naming_t *self, hb_error_t *error)
{
    hb_folder_plan_t *plan = self->plan;
    hb_tree_file_t *files = plan->tree.files;
    for (int i = 0; i < plan->tree.count; i++) {
        if (json_object_set_new(self->inodes, inode_key(files[i].device, files[i].inode).text, json_integer(i)) != 0)
            return hb_fail_memory(error);
    }
    for (int i = 0; i < plan->ledger.count; i++) {
        HB_TRY(hb_interrupt_check(self->interrupt, error));
        char *path = hb_path_join(plan->folder->destination, plan->ledger.entries[i].output);
        const hb_status_t status =
            path ? follow_entry(self, &plan->ledger.entries[i], path, error) : hb_fail_memory(error);
        free(path);
        HB_TRY(status);
    }
    for (int i = 0; i < plan->tree.count; i++) {
        if (needs_name(&files[i]))
            HB_TRY(take_folders(plan, files[i].name, error));
    }
    /* First those that can keep their own names. */
    for (int i = 0; i < plan->tree.count; i++) {
        if (has_extension(files[i].name, plan->folder->extension))
            HB_TRY(choose_name(self, &files[i], error));
    }
    for (int i = 0; i < plan->tree.count; i++)
        HB_TRY(choose_name(self, &files[i], error));
    return HB_OK;
}

static bool has_work(const hb_tree_t *tree)
{
    for (int i = 0; i < tree->count; i++) {
        if (tree->files[i].outcome == HB_FOLDER_TO_CONVERT)
            return true;
    }
    return false;
}

hb_status_t hb_folder_plan_make(hb_folder_plan_t *self, const hb_folder_t *folder, bool writes,
                                hb_interrupt_t *interrupt, hb_error_t *error)
{
    *self = (hb_folder_plan_t){ .folder = folder };
    if (access(folder->source, F_OK) != 0)
        return hb_fail(error, HB_ERR_INVALID, "cannot read the folder %s: %s", folder->source, strerror(errno));
    HB_TRY(hb_tree_read(folder, interrupt, &self->tree, error));
    if (!has_work(&self->tree))
        return HB_OK;
    HB_TRY(hb_ledger_open(&self->ledger, folder->destination, writes, error));

    self->locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    self->taken = json_object();
    const naming_t naming = { self, interrupt, json_object() };
    const hb_status_t status = self->taken && naming.inodes ? name_all(&naming, error) : hb_fail_memory(error);
    json_decref(naming.inodes);
    if (self->outdated_count > 0)
        hb_log(HB_LOG_WARNING, "the settings have changed, so %d output%s in %s will be replaced", self->outdated_count,
               self->outdated_count == 1 ? "" : "s", folder->destination);
    return hb_interrupt_overrule(interrupt, status, error);
}

hb_status_t hb_folder_plan_record(const hb_folder_plan_t *self, const hb_tree_file_t *file, const char *path, int fd,
                                  hb_error_t *error)
{
    /* Only a link that has appeared under the output's name can have led elsewhere. */
    const size_t root_length = file->output_name - file->output;
    if (strncmp(path, file->output, root_length) != 0)
        return hb_fail(error, HB_ERR_STARTUP, "%s has become a link, and is left as it is", file->output);
    char output[PATH_MAX];
    av_strlcpy(output, path + root_length, sizeof output);
    const hb_ledger_entry_t entry = {
        .output = output,
        .source = file->name,
        .source_mark = source_mark(file),
        .size = file->size,
        .modified_ns = file->modified_ns,
        .settings = (int64_t)self->folder->settings,
        .mark = hb_file_mark(fd),
        .earlier_mark = hb_path_mark(path),
        .is_complete = strcmp(path, file->output) == 0,
    };
    const hb_ledger_entry_t *earlier = hb_ledger_find(&self->ledger, entry.output);
    const bool is_ours = hb_ledger_entry_owns(earlier, entry.earlier_mark) && is_about(earlier, file);
    const bool is_free = lstat(path, &(struct stat){ 0 }) != 0 && errno == ENOENT;
    if (!entry.is_complete && (!(is_free || is_ours) || is_taken(self, entry.output)))
        return hb_fail(error, HB_ERR_INCOMPLETE, "%s is cut short or damaged, and the name %s is taken", file->path,
                       path);
    if (!is_free && !is_ours)
        return hb_fail(error, HB_ERR_STARTUP, "another file has appeared as %s, and is left as it is", path);
    return hb_ledger_add(&self->ledger, &entry, error);
}

void hb_folder_plan_clear(hb_folder_plan_t *self)
{
    hb_tree_clear(&self->tree);
    hb_ledger_close(&self->ledger);
    json_decref(self->taken);
    if (self->locale)
        freelocale(self->locale);
    *self = (hb_folder_plan_t){ 0 };
}
