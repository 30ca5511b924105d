#include "cli/csv.h"

#include <ctype.h>
#include <inttypes.h>

// A spreadsheet takes a cell that begins with anything but a letter for a formula, a number or a date, quotes or no
// quotes. An apostrophe before it keeps it text.
static void write_text(FILE *file, const char *text) {
    if (!text) return;
    const unsigned char first = (unsigned char)text[0];
    fputs(isalpha(first) ? "\"" : "\"'", file);
    for (const char *at = text; *at; at++) {
        if (*at == '"') putc('"', file);
        if (*at == PROTO_NUL[0]) {
            fputs("\xEF\xBF\xBD", file); // The replacement character.
            at++;
        } else {
            putc(*at, file);
        }
    }
    putc('"', file);
}

void csv_write_heading(FILE *file) {
    fputs("world,epoch,tick,time,body,name,x,y,vx,vy,angle,spin\n", file);
}

void csv_write_tick(FILE *file, const proto_hub *hub, const char *world, uint64_t epoch, orr_world *engine) {
    const orr_progress now = orr_world_progress(engine);
    orr_view view = {0};
    orr_view_acquire(engine, &view);
    for (uint32_t i = 0; i < view.count; i++) {
        if (view.flags[i] & (ORR_BODY_GONE | ORR_BODY_STATIC)) continue;
        const orr_motion *motion = &view.motion[i];
        write_text(file, world);
        fprintf(file, ",%" PRIu64 ",%" PRIu64 ",%.15g,%" PRIu64 ",", epoch, now.tick, now.time, view.id[i]);
        write_text(file, proto_hub_body_name(hub, world, view.id[i]));
        fprintf(file, ",%.17g,%.17g,%.9g,%.9g,%.9g,%.9g\n", view.pos[i].x, view.pos[i].y, motion->vel.x, motion->vel.y,
                motion->angle, motion->spin);
    }
    orr_view_release(engine, &view);
}
