#include "prediction/guesses.h"

#include "commands/commands.h"

#include <stdlib.h>
#include <string.h>

bool proto_apply_input(sim_world *world, sim_input_args *args, sim_error *error) {
    const sim_edit edit = {&sim_input, {args, (uint8_t[sizeof *args]){0}}, {NOWHERE, NOWHERE}};
    return sim_apply_alone(world, &(sim_origin){0}, &edit, error);
}

bool proto_guesses_apply(guess_list *self, proto_world *predicted, sim_actor actor) {
    bool any = false;
    for (guess *each = self->items; self->count > 0 && each < self->items + self->count; each++) {
        if (each->is_applied || each->tick > proto_world_tick(predicted)) continue;
        sim_error error;
        if (each->command) {
            (void)proto_command_redo(predicted, actor, each->command, NOWHERE, NULL, &error);
        } else {
            (void)proto_apply_input(&predicted->sim, &(sim_input_args){each->player, .data = each->text}, &error);
        }
        each->is_applied = any = true;
    }
    return any;
}

uint64_t proto_guesses_next_tick(const guess_list *self) {
    uint64_t next = UINT64_MAX;
    for (size_t i = 0; i < self->count; i++) {
        if (!self->items[i].is_applied && self->items[i].tick < next) next = self->items[i].tick;
    }
    return next;
}

const guess *proto_guesses_last_input(const guess_list *self, const char *player) {
    for (size_t i = self->count; i-- > 0;) {
        if (!self->items[i].command && strcmp(self->items[i].player, player) == 0) return &self->items[i];
    }
    return NULL;
}

void proto_guesses_remove(guess_list *self, size_t index) {
    guess *removed = &self->items[index];
    free(removed->text);
    cJSON_Delete(removed->command);
    memmove(removed, removed + 1, (--self->count - index) * sizeof *removed);
}

void proto_guesses_free(guess_list *self) {
    while (self->count > 0) proto_guesses_remove(self, self->count - 1);
    free(self->items);
    *self = (guess_list){0};
}
