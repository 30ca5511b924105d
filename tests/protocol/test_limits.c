// Every documented extreme is accepted, and whatever a world then reaches can be saved, loaded and given back. The
// fields and their ranges come from the command table. ORRERY_TEST_LIMIT_SEEDS says how many random worlds to try.
#include "client.h"

#include "commands/commands.h"
#include "simulation/fields/shapes.h"

enum { TEXT_MAX = 2000, FIELDS_MAX = 96, LARGE_WORLD = 100 };

#define POINTS "'points':[[0,0],[1,0],[0,1]]"

/// A context is a command that succeeds in the world of start_workbench, for the fields under test to be laid over.
typedef struct context {
    const char *cmd, *fields;
} context;

static const context contexts[] = {
    {"add", ""},
    {"add", "'shape':'box'"},
    {"add", "'shape':'capsule'"},
    {"add", "'shape':'particle'"},
    {"add", "'shape':'polygon'," POINTS},
    {"add", "'shape':'box','type':'kinematic'"},
    {"add", "'shape':'chain'," POINTS},
    {"add", "'mass':1"},
    {"add", "'shapes':[{'density':2},{'shape':'box','pos':[1,0]}]"},
    {"set", "'body':1"},
    {"set", "'body':2"},
    {"set", "'body':3"},
    {"set", "'link':1"},
    {"set", "'link':2"},
    {"set", "'link':3"},
    {"set", "'link':4"},
    {"set", "'link':6"},
    {"set", "'link':7"},
    {"set", "'link':8"},
    {"link", "'a':1,'b':2,'kind':'rod'"},
    {"link", "'a':1,'b':3,'kind':'spring'"},
    {"link", "'a':2,'anchor':[0,9],'kind':'rope'"},
    {"link", "'a':1,'b':2,'kind':'hinge','max_motor_force':1"},
    {"link", "'a':1,'b':4,'kind':'weld'"},
    {"link", "'a':2,'anchor':[0,9],'kind':'slider','max_motor_force':1"},
    {"link", "'a':4,'b':2,'kind':'wheel','max_motor_force':1"},
    {"link", "'a':1,'b':2,'kind':'hinge','stiffness':1"},
    {"link", "'kind':'gear','link_a':4,'link_b':5"},
    {"link", "'a':1,'b':2,'kind':'pulley','over_a':[0,5],'over_b':[1,5],'length':9"},
    {"link", "'a':1,'b':2,'kind':'motor','max_force':1,'max_torque':1"},
    {"grab", "'body':2,'to':[0,5]"},
    {"move", "'body':3,'to':[0,5]"},
    {"move", "'grab':1,'to':[0,5]"},
    {"release", "'grab':1"},
    {"push", "'body':4,'angular':0"},
    {"explode", "'pos':[0,0],'radius':9,'impulse':1"},
    {"force", "'body':1,'torque':0"},
    {"configure", ""},
    {"rope", "'from':[0,6],'to':[1,6],'segments':2"},
    {"rope", "'from':[0,6],'to':[1,6],'segments':2,'radius':0.1"},
    {"cloth", "'columns':2,'rows':2"},
    {"blob", "'segments':6"},
};

static client *start_workbench(void) {
    client *me = start_paused();
    must(me, "{'cmd':'create','world':'bench','paused':true}");
    must(me, "{'cmd':'add','bodies':[{'pos':[0,1]},{'shape':'box','pos':[0.9,1]},"
             "{'shape':'box','type':'kinematic','pos':[0,0]},{'pos':[3,20],'mass':1e9,'radius':15}]}");
    must(me, "{'cmd':'link','links':[{'a':1,'anchor':[0,4]},{'a':1,'b':2,'kind':'spring'},"
             "{'a':2,'b':3,'kind':'wheel','max_motor_force':1},{'a':1,'b':3,'kind':'hinge','frequency':1},"
             "{'a':4,'anchor':[3,20],'kind':'slider'},{'kind':'gear','link_a':4,'link_b':5},"
             "{'a':1,'b':2,'kind':'pulley','over_a':[0,5],'over_b':[1,5]},"
             "{'a':2,'kind':'motor','max_force':1,'max_torque':1}]}");
    must(me, "{'cmd':'grab','body':1}");
    return me;
}

// ---- Talking in text, since cJSON's printer would change numbers

/// Submits three texts joined. @return The reply, to be freed. It fails the test unless that is ok.
static char *must_text(client *me, const char *head, const char *middle, size_t size, const char *tail) {
    const size_t room = strlen(head) + size + strlen(tail) + 1;
    char *text = malloc(room);
    (void)snprintf(text, room, "%s%.*s%s", head, (int)size, middle, tail);
    submit_raw(me, text, room - 1);
    while (proto_hub_work(me->hub)) continue;
    proto_message *message = proto_session_take(me->session);
    assert_non_null(message);
    size_t reply_size = 0;
    const char *shared = proto_message_text(message, &reply_size);
    char *reply = memcpy(calloc(reply_size + 1, 1), shared, reply_size);
    if (proto_message_is_error(message)) fail_msg("%s to %.3000s", reply, text);
    proto_message_release(message);
    free(text);
    return reply;
}

static void give_back(client *me, const char *kind, int id, const char *head) {
    char get[80];
    char key[16];
    (void)snprintf(get, sizeof get, "{\"cmd\":\"get\",\"%s\":%d}", kind, id);
    (void)snprintf(key, sizeof key, "\"%s\":{", kind);
    char *reply = must_text(me, get, "", 0, "");
    const char *entry = strstr(reply, key) + strlen(key) - 1;
    free(must_text(me, head, entry, strlen(entry) - 1, "]}"));
    free(reply);
}

/// Gives a scene's lists, less what only the solver section keeps.
static const cJSON *readable_part(client *me) {
    cJSON *scene = (cJSON *)at(must(me, "{'cmd':'save'}"), "scene");
    cJSON_DeleteItemFromObject(scene, "solver");
    for (cJSON *body = at(scene, "bodies")->child; body; body = body->next) cJSON_DeleteItemFromObject(body, "asleep");
    for (cJSON *link = at(scene, "links")->child; link; link = link->next) {
        cJSON_DeleteItemFromObject(link, "asleep");
        cJSON_DeleteItemFromObject(link, "force");
    }
    return scene;
}

static void check_comes_back(client *me) {
    const char *hash = hash_of(me);
    const cJSON *before = readable_part(me);
    char *saved = must_text(me, "{\"cmd\":\"save\"}", "", 0, "");
    const char *scene = strstr(saved, "\"scene\":");
    must(me, "{'cmd':'create','world':'copy','paused':true,'if_exists':'replace'}");
    free(must_text(me, "{\"cmd\":\"load\",", scene, strlen(scene), ""));
    assert_string_equal(hash_of(me), hash);
    free(must_text(me, "{\"cmd\":\"load\",", scene, (size_t)(strstr(scene, ",\"solver\":") - scene), "}}"));
    free(saved);
    assert_same(readable_part(me), before);

    must(me, "{'cmd':'fork','world':'bench','as':'spare'}");
    must(me, "{'cmd':'use','world':'spare'}");
    for (const cJSON *body = at(before, "bodies")->child; body; body = body->next) {
        give_back(me, "body", (int)number_at(body, "id"), "{\"cmd\":\"add\",\"bodies\":[");
    }
    for (const cJSON *link = at(before, "links")->child; link; link = link->next) {
        give_back(me, "link", (int)number_at(link, "id"), "{\"cmd\":\"link\",\"links\":[");
    }
    must(me, "{'cmd':'use','world':'bench'}");
    must(me, "{'cmd':'destroy','world':'spare'}");
}

// ---- Values from the tables

static bool is_ranged(const sim_field *self) {
    return self->type == FIELD_FLOAT || self->type == FIELD_DOUBLE || self->type == FIELD_INT ||
           self->type == FIELD_VEC2 || self->type == FIELD_MAYBE_VEC2 || self->type == FIELD_POS;
}

// NOLINTNEXTLINE(misc-no-recursion): groups nest only a few deep.
static size_t list_ranged(const sim_field *fields, const sim_field **found, size_t count) {
    for (const sim_field *each = fields; each->type != FIELD_END; each++) {
        if (each->type == FIELD_GROUP) count = list_ranged(each->fields, found, count);
        if (!is_ranged(each)) continue;
        assert_true(count < FIELDS_MAX);
        found[count++] = each;
    }
    return count;
}

static size_t ranged_fields_of(const char *cmd, const sim_field **found) {
    sim_error why;
    const proto_command *row = proto_command_named(proto_command_table, cmd, "cmd", &why);
    return list_ranged(row->fields ? row->fields : row->edit->fields, found, 0);
}

static bool is_vector(const sim_field *self) {
    return self->type == FIELD_VEC2 || self->type == FIELD_MAYBE_VEC2 || self->type == FIELD_POS;
}

static double highest(const sim_field *self) {
    return self->type == FIELD_POS ? ORR_COORD_MAX : self->max;
}

/// A size is the one vector whose axes, as its description says, are not to be negative.
static double lowest(const sim_field *self) {
    return strcmp(self->name, "size") == 0 ? 0.01 : is_vector(self) ? -highest(self) : self->min;
}

static cJSON *command_in(const context *where) {
    char text[TEXT_MAX];
    (void)snprintf(text, sizeof text, "{'cmd':'%s'%s%s}", where->cmd, *where->fields ? "," : "", where->fields);
    for (char *quote = text; (quote = strchr(quote, '\''));) *quote = '"';
    return cJSON_Parse(text);
}

/// `y` is for a vector.
static void give(cJSON *request, const sim_field *self, double x, double y) {
    char value[80];
    if (is_vector(self)) {
        (void)snprintf(value, sizeof value, "[%.17g,%.17g]", x, y);
    } else {
        (void)snprintf(value, sizeof value, "%.17g", self->type == FIELD_INT ? floor(x) : x);
    }
    cJSON_DeleteItemFromObject(request, self->name);
    cJSON_AddRawToObject(request, self->name, value);
}

static const cJSON *send_and_free(client *me, cJSON *request) {
    char text[TEXT_MAX];
    assert_true(cJSON_PrintPreallocated(request, text, sizeof text, false));
    cJSON_Delete(request);
    return ask(me, "%s", text);
}

static const cJSON *try_value(client *me, const context *where, const sim_field *self, double value) {
    cJSON *request = command_in(where);
    give(request, self, value, self->flags & FIELD_LENGTH ? 0 : value);
    return send_and_free(me, request);
}

// ---- Each extreme by itself

/// Tells whether any of a command's contexts takes the value. Each world that does must come back.
static bool is_accepted(const char *cmd, const sim_field *self, double value) {
    bool accepted = false;
    for (const context *where = contexts; where < contexts + COUNT(contexts); where++) {
        if (strcmp(where->cmd, cmd) != 0) continue;
        client *me = start_workbench();
        if (at(try_value(me, where, self, value), "error")) continue;
        accepted = true;
        if (number_at(must(me, "{'cmd':'stats'}"), "body_count") > LARGE_WORLD) continue;
        check_comes_back(me);
        must(me, "{'cmd':'step','ticks':2}");
        check_comes_back(me);
    }
    return accepted;
}

/// These ranges bound only what is given. What follows from it, such as a bead's place or mass, has its own limits.
static bool is_bounded_by_its_effect(const char *cmd, const sim_field *self) {
    static const char *const pairs[][2] = {{"push", "impulse"}, {"rope", "mass"}, {"cloth", "mass"},
                                           {"blob", "mass"},    {"cloth", "pos"}, {"blob", "pos"}};
    for (size_t i = 0; i < COUNT(pairs); i++) {
        if (strcmp(pairs[i][0], cmd) == 0 && strcmp(pairs[i][1], self->name) == 0) return true;
    }
    return false;
}

static void every_documented_extreme_is_accepted_and_nothing_beyond(void **state) {
    int refused = 0;
    for (size_t i = 0; i < COUNT(contexts); i++) {
        const char *cmd = contexts[i].cmd;
        if (i > 0 && strcmp(contexts[i - 1].cmd, cmd) == 0) continue;
        const sim_field *fields[FIELDS_MAX];
        for (size_t left = ranged_fields_of(cmd, fields); left-- > 0;) {
            const sim_field *each = fields[left];
            const double ends[] = {lowest(each), highest(each)};
            for (size_t end = 0; end < COUNT(ends); end++) {
                if (is_accepted(cmd, each, ends[end]) || is_bounded_by_its_effect(cmd, each)) continue;
                print_error("%s refuses a %s of %g\n", cmd, each->name, ends[end]);
                refused++;
            }
            const double beyond = each->type == FIELD_INT ? highest(each) + 1 : highest(each) * 1.00001;
            assert_error(try_value(start_workbench(), &contexts[i], each, beyond), "bad_value", each->name);
        }
    }
    assert_int_equal(refused, 0);
}

static const cJSON *try_in_shape(client *me, const char *type, const sim_field *self, double value) {
    cJSON *request = command_in(&(context){"add", "'mass':1,'shapes':[{},{}]"});
    cJSON *entry = (cJSON *)at(request, "shapes.1");
    cJSON_AddStringToObject(request, "type", type);
    cJSON_AddStringToObject(entry, "shape", self->only == 1 << ORR_CAPSULE ? "capsule" : "box");
    give(entry, self, value, value);
    return send_and_free(me, request);
}

static void every_extreme_of_a_shape_is_accepted_and_nothing_beyond(void **state) {
    const sim_field *fields[FIELDS_MAX];
    for (size_t left = list_ranged(sim_shape_fields, fields, 0); left-- > 0;) {
        const sim_field *each = fields[left];
        for (int i = 0; i < 4; i++) {
            client *me = start_workbench();
            const cJSON *reply =
                try_in_shape(me, i < 2 ? "static" : "dynamic", each, i % 2 ? highest(each) : lowest(each));
            if (at(reply, "error")) fail_msg("%s", text_at(reply, "error.message"));
            must(me, "{'cmd':'step','ticks':2}");
            check_comes_back(me);
        }
        assert_error(try_in_shape(start_workbench(), "static", each, highest(each) * 1.00001), "bad_value", each->name);
    }
}

static void the_top_speed_is_accepted_in_every_direction(void **state) {
    client *me = start_workbench();
    must(me, "{'cmd':'add','vel':[-1945.4623829366808,9808.933485174539]}");
    check_comes_back(me);
    for (int i = 0; i < 400; i++) {
        must(me, "{'cmd':'add','pos':[%d,50],'vel':[%.17g,%.17g]}", 2 * i, 1e4 * cos(i), 1e4 * sin(i));
    }
    check_comes_back(me);
    assert_error(ask(me, "{'cmd':'add','vel':[7071.1,7071.1]}"), "bad_value", "vel");
}

static void the_top_speed_comes_back_when_it_is_reached(void **state) {
    client *me = start_workbench();
    must(me, "{'cmd':'configure','gravity':[0,0],'substeps':1}");
    for (int i = 0; i < 400; i++) {
        must(me, "{'cmd':'add','pos':[%d,50],'shape':'particle','vel':[%.17g,%.17g],'force':[%.17g,%.17g]}", i,
             9999.997 * cos(i), 9999.997 * sin(i), 0.04 * cos(i), 0.04 * sin(i));
    }
    for (int tick = 0; tick < 8; tick++) {
        must(me, "{'cmd':'step'}");
        check_comes_back(me);
    }
}

static void the_last_tick_time_and_ids_come_back(void **state) {
    client *me = start_workbench();
    must(me, "{'cmd':'load','scene':{'format':'orrery-scene','version':1,'tick':9007199254740990,'time':1e18,"
             "'last_body':9007199254740992,'last_link':9007199254740992,'last_grab':9007199254740992}}");
    must(me, "{'cmd':'step','ticks':2}");
    check_comes_back(me);
}

static void a_link_too_short_to_have_a_direction_comes_back(void **state) {
    client *me = start_workbench();
    must(me, "{'cmd':'add','pos':[2.7e-162,0]}");
    must(me, "{'cmd':'link','a':5,'anchor':[0,0]}");
    check_comes_back(me);
}

// ---- Many together

static double draw_value(uint32_t *seed, const sim_field *self) {
    const double low = lowest(self);
    const double high = highest(self);
    const double scaled = high * pow(10, -draw_real(seed, 0, draw(seed, 4) ? 8 : 50));
    const double choices[] = {low, high, fmax(scaled, low), fmax(-scaled, low)};
    return choices[draw(seed, COUNT(choices))];
}

/// Tells whether the command was taken. Values that are allowed one by one may not be together.
static bool send_wild_command(client *me, uint32_t *seed) {
    const context *where = &contexts[draw(seed, COUNT(contexts))];
    const sim_field *fields[FIELDS_MAX];
    const uint32_t count = (uint32_t)ranged_fields_of(where->cmd, fields);
    cJSON *request = command_in(where);
    for (uint32_t left = 1 + draw(seed, 4); left > 0; left--) {
        const sim_field *each = fields[draw(seed, count)];
        const double x = draw_value(seed, each);
        const double y = draw_value(seed, each);
        const double turn = draw_real(seed, 0, 7);
        const bool makes_many = each->type == FIELD_INT && each->min > 1;
        if (each->flags & FIELD_LENGTH) {
            give(request, each, x * cos(turn), x * sin(turn));
        } else if (!makes_many) {
            give(request, each, x, y);
        }
    }
    return !at(send_and_free(me, request), "error");
}

static void worlds_of_extreme_values_come_back(void **state) {
    static const double tick_lengths[] = {ORR_DT_MIN, 1.0 / 60, 1.0 / 60, ORR_DT_MAX};
    const char *wanted = getenv("ORRERY_TEST_LIMIT_SEEDS");
    const uint32_t seeds = wanted ? (uint32_t)strtoul(wanted, NULL, 10) : 60;
    uint64_t sent = 0;
    uint64_t taken = 0;
    for (uint32_t first = 1; first <= seeds; first++) {
        if (wanted) print_message("seed %u\n", first);
        uint32_t seed = first * 2654435761u;
        client *me = start_workbench();
        if (first % 3 == 0) must(me, "{'cmd':'configure','bounds':{'min':[-30,-1],'max':[30,40]}}");
        if (first % 9 == 0) must(me, "{'cmd':'configure','bounds':{'min':[-1e5,-1e5],'max':[1e5,1e5]}}");
        for (int round = 0; round < 4; round++) {
            for (int i = 0; i < 10; i++, sent++) taken += send_wild_command(me, &seed);
            must(me, "{'cmd':'step','ticks':%u,'dt':%.17g}", 1 + draw(&seed, 4), tick_lengths[draw(&seed, 4)]);
            check_comes_back(me);
        }
    }
    assert_true(taken > sent / 5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(every_documented_extreme_is_accepted_and_nothing_beyond),
        TEST(every_extreme_of_a_shape_is_accepted_and_nothing_beyond),
        TEST(the_top_speed_is_accepted_in_every_direction),
        TEST(the_top_speed_comes_back_when_it_is_reached),
        TEST(the_last_tick_time_and_ids_come_back),
        TEST(a_link_too_short_to_have_a_direction_comes_back),
        TEST(worlds_of_extreme_values_come_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
