// The window: input becomes commands, and the mirror becomes frames.
#include "window.h"

#include "backdrop.h"
#include "blobs.h"
#include "draw.h"

#include <SDL.h>
#include <err.h>
#include <inttypes.h>

enum { WIDTH = 1120, HEIGHT = 680, FRAME_MS = 16 };

typedef struct viewer {
    SDL_Window *window;
    const char *name;
    source *feed;
    mirror world;
    camera cam;
    backdrop backdrop;
    bool holding, quitting;
} viewer;

static void command(viewer *self, const char *json) {
    self->feed->send(self->feed, json);
}

static void command_at(viewer *self, const char *name, const char *field, orr_pos at) {
    char json[128];
    snprintf(json, sizeof json, "{\"cmd\":\"%s\",\"%s\":[%.10g,%.10g]}", name, field, at.x, at.y);
    command(self, json);
}

/// A blob is hollow, so the server would find nothing inside it.
static void grab(viewer *self, orr_pos at) {
    const body *node = blob_node_around(&self->world, at);
    if (node) {
        char json[64];
        snprintf(json, sizeof json, "{\"cmd\":\"grab\",\"body\":%" PRIu64 "}", (uint64_t)node->id);
        command(self, json);
    } else {
        command_at(self, "grab", "at", at);
    }
}

static void on_key(viewer *self, const SDL_KeyboardEvent *event) {
    if (event->repeat && event->keysym.sym != SDLK_n) return;
    switch (event->keysym.sym) {
    case SDLK_SPACE: command(self, self->world.paused ? "{\"cmd\":\"resume\"}" : "{\"cmd\":\"pause\"}"); break;
    case SDLK_n: command(self, "{\"cmd\":\"step\"}"); break;
    case SDLK_r: command(self, "{\"cmd\":\"reset\"}"); break;
    case SDLK_f: self->world.reshaped = true; break;
    case SDLK_q:
    case SDLK_ESCAPE: self->quitting = true; break;
    default: break;
    }
}

static void on_button(viewer *self, const SDL_MouseButtonEvent *event) {
    if (event->button != SDL_BUTTON_LEFT) return;
    self->holding = event->state == SDL_PRESSED;
    if (self->holding) {
        grab(self, camera_point(&self->cam, event->x, event->y));
    } else {
        command(self, "{\"cmd\":\"release\"}");
    }
}

static void on_motion(viewer *self, const SDL_MouseMotionEvent *event) {
    if (event->state & (SDL_BUTTON_RMASK | SDL_BUTTON_MMASK)) camera_pan(&self->cam, event->xrel, event->yrel);
    if (self->holding) command_at(self, "move", "to", camera_point(&self->cam, event->x, event->y));
}

static void on_wheel(viewer *self, const SDL_MouseWheelEvent *event) {
    int x, y;
    SDL_GetMouseState(&x, &y);
    camera_zoom(&self->cam, pow(1.15, event->y), x, y);
}

static void on_event(viewer *self, const SDL_Event *event) {
    switch (event->type) {
    case SDL_QUIT: self->quitting = true; break;
    case SDL_KEYDOWN: on_key(self, &event->key); break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP: on_button(self, &event->button); break;
    case SDL_MOUSEMOTION: on_motion(self, &event->motion); break;
    case SDL_MOUSEWHEEL: on_wheel(self, &event->wheel); break;
    case SDL_WINDOWEVENT: self->world.reshaped |= event->window.event == SDL_WINDOWEVENT_SIZE_CHANGED; break;
    default: return;
    }
    self->world.changed = true;
}

static void retitle(const viewer *self) {
    char state[64] = "";
    char title[256];
    if (self->world.paused) snprintf(state, sizeof state, " (paused at tick %" PRIu64 ")", self->world.tick);
    snprintf(title, sizeof title, "Orrery: %.150s%s", self->world.begun ? self->name : "connecting", state);
    if (strcmp(title, SDL_GetWindowTitle(self->window)) != 0) SDL_SetWindowTitle(self->window, title);
}

/// cairo paints on a canvas in its own pixel format, which SDL then converts to the screen's.
static void paint(viewer *self) {
    SDL_Surface *screen = SDL_GetWindowSurface(self->window);
    SDL_Surface *canvas =
        screen ? SDL_CreateRGBSurfaceWithFormat(0, screen->w, screen->h, 32, SDL_PIXELFORMAT_RGB888) : NULL;
    if (!canvas) errx(EXIT_FAILURE, "could not draw: %s", SDL_GetError());
    self->cam.width = canvas->w;
    self->cam.height = canvas->h;
    if (self->world.reshaped) camera_fit(&self->cam, &self->world);

    cairo_surface_t *image =
        cairo_image_surface_create_for_data(canvas->pixels, CAIRO_FORMAT_RGB24, canvas->w, canvas->h, canvas->pitch);
    cairo_t *cr = cairo_create(image);
    const bool is_sharp = backdrop_paint(&self->backdrop, cr, &self->cam, &self->world, SDL_GetTicks64());
    draw_frame(cr, &self->cam, &self->world);
    cairo_destroy(cr);
    cairo_surface_destroy(image);

    SDL_BlitSurface(canvas, NULL, screen, NULL);
    SDL_FreeSurface(canvas);
    SDL_UpdateWindowSurface(self->window);
    retitle(self);
    self->world.changed = !is_sharp;
    self->world.reshaped = false;
}

static bool run_frame(viewer *self) {
    const uint64_t next_frame = SDL_GetTicks64() + FRAME_MS;
    for (SDL_Event event; SDL_PollEvent(&event);) on_event(self, &event);
    if (!self->feed->update(self->feed, &self->world)) return false;
    if (self->world.changed) paint(self);
    const uint64_t now = SDL_GetTicks64();
    if (now < next_frame) SDL_Delay((uint32_t)(next_frame - now));
    return true;
}

static SDL_Window *open_window(void) {
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    if (SDL_Init(SDL_INIT_VIDEO) != 0) errx(EXIT_FAILURE, "could not open a window: %s", SDL_GetError());
    // With no display, SDL falls back on a driver whose windows nobody can see.
    if (!SDL_getenv("SDL_VIDEODRIVER") && strcmp(SDL_GetCurrentVideoDriver(), "offscreen") == 0) {
        errx(EXIT_FAILURE, "could not open a window: there is no display; check DISPLAY or WAYLAND_DISPLAY");
    }
    SDL_Window *window =
        SDL_CreateWindow("Orrery", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, WIDTH, HEIGHT, SDL_WINDOW_RESIZABLE);
    if (!window) errx(EXIT_FAILURE, "could not open a window: %s", SDL_GetError());
    return window;
}

bool window_show(source *feed, const char *name) {
    viewer self = {.window = open_window(), .name = name, .feed = feed, .cam.scale = 1, .world.changed = true};
    bool well = true;
    while (well && !self.quitting) well = run_frame(&self);
    if (!well) warnx("%s", self.world.notice);
    mirror_free(&self.world);
    backdrop_free(&self.backdrop);
    SDL_DestroyWindow(self.window);
    SDL_Quit();
    return well;
}
