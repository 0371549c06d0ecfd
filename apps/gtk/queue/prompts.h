/* The queue's dialogs. `parent` may be NULL. */
#ifndef DS_PROMPTS_H
#define DS_PROMPTS_H

#include "apps/gtk/queue/queue.h"

#include <adwaita.h>

void ds_prompt_notice(GtkWindow *parent, const char *heading, const char *body);

/* Starts the queue if the user wants its stored jobs run now. */
void ds_prompt_resume(GtkWindow *parent, DsQueue *queue);

/* Runs a held job if the user agrees to lose the file that holds it. */
void ds_prompt_replace(GtkWindow *parent, DsQueue *queue, DsJob *job);

/* These ask first only if much work would be lost. */
void ds_prompt_cancel(GtkWindow *parent, DsQueue *queue, DsJob *job);
void ds_prompt_remove(GtkWindow *parent, DsQueue *queue, DsJob *job);

/* Imports the queue file that the user chooses. */
void ds_prompt_import(GtkWindow *parent, DsQueue *queue);

#endif
