/* A page of settings. A function describes the page as it should be for the document now, and is called again after
 * each change; the form adds, updates and removes rows to match, so focus and scrolling stay where they are. */
#ifndef DS_SETTINGS_FORM_H
#define DS_SETTINGS_FORM_H

#include "apps/gtk/document.h"

#include <adwaita.h>

#define DS_TYPE_FORM ds_form_get_type()
G_DECLARE_FINAL_TYPE(DsForm, ds_form, DS, FORM, GtkBox)

typedef void (*DsDescribe)(DsForm *form, DsDocument *document);

typedef struct DsField DsField;
struct DsField {
    const char *title, *note; /* Plain text; read during the call only. */
    const char *key;          /* Static. The document's problem is shown here if it has this key. */
    gboolean is_detail;       /* It refines the row above. */
    /* Takes over `value`. Without it, the value goes to `key`. */
    void (*set)(DsDocument *document, const DsField *field, json_t *value);
    /* For `set`. Rows of a group that have one title must differ in one of these. */
    const void *data;
    int index;
};

typedef struct DsRange {
    double low, high, step;
} DsRange;

GtkWidget *ds_form_new(DsDescribe describe);
void ds_form_set_document(DsForm *self, DsDocument *document);

/* The rest is for a DsDescribe. */

void ds_form_group(DsForm *self, const char *title);
/* First on a page about the picture: while the video is copied it says so, and makes the page insensitive. */
void ds_form_needs_encoder(DsForm *self);
void ds_form_remark(DsForm *self, const char *text);

/* `choices` is [value, label, value, label, ...]. Takes over both. A value that is not among them is added. */
void ds_form_choice(DsForm *self, const DsField *field, json_t *value, json_t *choices);
void ds_form_number(DsForm *self, const DsField *field, int value, DsRange range);
void ds_form_slider(DsForm *self, const DsField *field, double value, DsRange range, gboolean inverted);
void ds_form_switch(DsForm *self, const DsField *field, gboolean value);
void ds_form_text(DsForm *self, const DsField *field, const char *value);
/* Sets a path in libhb's form, of a file that ends in one of the static `suffixes`; or null, to remove `path`. */
void ds_form_file(DsForm *self, const DsField *field, const char *path, const char *const *suffixes);

/* The same, for a field that shows its key's value. */
void ds_form_key_choice(DsForm *self, const DsField *field, json_t *choices);
void ds_form_key_switch(DsForm *self, const char *title, const char *note, const char *key);

/* Adds to `choices`, and takes over `value`. */
void ds_choices_add(json_t *choices, json_t *value, const char *label);
/* The place of `value` among the choices, or -1. Names match in any case, as they do for libhb. */
int ds_choices_find(const json_t *choices, const json_t *value);

#endif
