#include "apps/gtk/viewer/paint.h"

#include <math.h>

#define TAG_INSET 10

/* What lies on a picture is the same in the light style and the dark. */
static const GdkRGBA white = { 1, 1, 1, 1 }, shade = { 0, 0, 0, 0.6F }, outline = { 0, 0, 0, 0.4F };

graphene_rect_t ds_paint_bounds(DsRect rect)
{
    return GRAPHENE_RECT_INIT((float)rect.x, (float)rect.y, (float)rect.width, (float)rect.height);
}

void ds_paint_box(GtkSnapshot *snapshot, DsRect rect, double radius, GdkRGBA color)
{
    if (rect.width <= 0 || rect.height <= 0)
        return;
    const graphene_rect_t bounds = ds_paint_bounds(rect);
    GskRoundedRect clip;
    gtk_snapshot_push_rounded_clip(snapshot, gsk_rounded_rect_init_from_rect(&clip, &bounds, (float)radius));
    gtk_snapshot_append_color(snapshot, &color, &bounds);
    gtk_snapshot_pop(snapshot);
}

GdkRGBA ds_paint_accent(GtkWidget *widget)
{
    GdkRGBA color;
    return gtk_style_context_lookup_color(gtk_widget_get_style_context(widget), "accent_bg_color", &color) ? color
                                                                                                           : white;
}

/* Shows on a picture of any brightness. */
static void paint_outlined(GtkSnapshot *snapshot, DsRect rect, double radius, GdkRGBA color)
{
    ds_paint_box(snapshot, (DsRect){ rect.x - 1, rect.y - 1, rect.width + 2, rect.height + 2 }, radius + 1, outline);
    ds_paint_box(snapshot, rect, radius, color);
}

/* At the top of `room`, from 0 for its left to 1 for its right. Left out if it does not fit. */
static void paint_tag(GtkWidget *widget, GtkSnapshot *snapshot, const char *text, DsRect room, double align)
{
    const int pad_x = 10, pad_y = 3;
    g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(widget, text);
    int width, height;
    pango_layout_get_pixel_size(layout, &width, &height);
    width += 2 * pad_x;
    height += 2 * pad_y;
    const double spare = room.width - width - 2 * TAG_INSET;
    if (spare < 0 || room.height < height + 2 * TAG_INSET)
        return;

    const DsRect box = { round(room.x + TAG_INSET + spare * align), round(room.y + TAG_INSET), width, height };
    ds_paint_box(snapshot, box, height / 2.0, shade);
    gtk_snapshot_save(snapshot);
    gtk_snapshot_translate(snapshot, &GRAPHENE_POINT_INIT((float)(box.x + pad_x), (float)(box.y + pad_y)));
    gtk_snapshot_append_layout(snapshot, layout, &white);
    gtk_snapshot_restore(snapshot);
}

void ds_paint_comparison(GtkWidget *widget, GtkSnapshot *snapshot, GdkTexture *before, DsRect rect, DsRect seen,
                         double x)
{
    const DsRect left = { seen.x, seen.y, x - seen.x, seen.height };
    const graphene_rect_t clip = ds_paint_bounds(left), bounds = ds_paint_bounds(rect);
    gtk_snapshot_push_clip(snapshot, &clip);
    gtk_snapshot_append_texture(snapshot, before, &bounds);
    gtk_snapshot_pop(snapshot);

    paint_tag(widget, snapshot, "Before", left, 1);
    paint_tag(widget, snapshot, "After", (DsRect){ x, seen.y, seen.width - left.width, seen.height }, 0);
    const double middle = round(seen.y + seen.height / 2);
    paint_outlined(snapshot, (DsRect){ x - 1, seen.y, 2, seen.height }, 0, white);
    paint_outlined(snapshot, (DsRect){ x - 9, middle - 20, 18, 40 }, 9, white);
    ds_paint_box(snapshot, (DsRect){ x - 4, middle - 8, 2, 16 }, 1, outline);
    ds_paint_box(snapshot, (DsRect){ x + 2, middle - 8, 2, 16 }, 1, outline);
}

static void paint_handles(GtkSnapshot *snapshot, DsRect kept, DsEdges chosen, GdkRGBA accent)
{
    static const DsEdges columns[] = { DS_EDGE_LEFT, DS_EDGE_NONE, DS_EDGE_RIGHT };
    static const DsEdges rows[] = { DS_EDGE_TOP, DS_EDGE_NONE, DS_EDGE_BOTTOM };
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            const DsEdges edges = rows[row] | columns[column];
            if (!edges)
                continue;
            /* A dot at a corner, a bar along an edge. */
            const double width = !columns[column] ? fmin(32, kept.width / 3) : rows[row] ? 14 : 6;
            const double height = !rows[row] ? fmin(32, kept.height / 3) : columns[column] ? 14 : 6;
            const DsRect handle = { round(kept.x + (kept.width * column - width) / 2),
                                    round(kept.y + (kept.height * row - height) / 2), width, height };
            paint_outlined(snapshot, handle, fmin(width, height) / 2,
                           edges == chosen || chosen == DS_EDGE_ALL ? accent : white);
        }
    }
}

void ds_paint_crop(GtkWidget *widget, GtkSnapshot *snapshot, DsCrop crop, DsRect rect, DsEdges chosen)
{
    const DsRect exact = ds_crop_rect(crop, rect);
    const double scale = gtk_widget_get_scale_factor(widget);
    const double left = round(exact.x * scale) / scale, right = round((exact.x + exact.width) * scale) / scale;
    const double top = round(exact.y * scale) / scale, bottom = round((exact.y + exact.height) * scale) / scale;
    const DsRect kept = { left, top, right - left, bottom - top };

    const DsRect outside[] = {
        { rect.x, rect.y, rect.width, top - rect.y },
        { rect.x, bottom, rect.width, rect.y + rect.height - bottom },
        { rect.x, top, left - rect.x, kept.height },
        { right, top, rect.x + rect.width - right, kept.height },
    };
    /* Just outside, so that every pixel which is kept can be seen. */
    const DsRect lines[] = {
        { left, top - 1, kept.width, 1 },
        { left, bottom, kept.width, 1 },
        { left - 1, top, 1, kept.height },
        { right, top, 1, kept.height },
    };
    for (size_t i = 0; i < G_N_ELEMENTS(outside); i++)
        ds_paint_box(snapshot, outside[i], 0, shade);
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++)
        ds_paint_box(snapshot, lines[i], 0, white);
    paint_handles(snapshot, kept, chosen, ds_paint_accent(widget));

    const DsSize size = ds_crop_kept(crop);
    g_autofree char *text = g_strdup_printf("%d × %d", size.width, size.height);
    const DsRect view = { 0, 0, gtk_widget_get_width(widget), gtk_widget_get_height(widget) };
    paint_tag(widget, snapshot, text, ds_rect_overlap(kept, view), 0.5);
}
