#include "random_script.h"

#define WRITE(out, ...) (void)snprintf((out).text, sizeof(out).text, __VA_ARGS__)

static const char *const body_edits[] = {
    "'sensor':true",
    "'sensor':false",
    "'type':'static'",
    "'type':'dynamic'",
    "'type':'kinematic'",
    "'category':2",
    "'category':1",
    "'mask':1",
    "'mask':-1",
    "'radius':0.9",
    "'radius':0.2",
    "'name':'a'",
    "'name':'b'",
    "'name':false",
    "'data':{'team':[1,2]}",
    "'data':false",
    "'locked':true",
    "'locked':false",
    "'restitution':0.9",
    "'friction':false",
    "'mass':3",
    "'mass':0",
    "'density':2",
    "'vel':[null,7]",
    "'one_way':[0,1]",
    "'max_speed':4",
    "'max_speed':false",
    "'angle':1",
    "'fixed_rotation':true",
    "'temporary':true",
    "'group':-1",
    "'group':1",
    "'holes':false",
    "'inertia':0.3",
    "'center_of_mass':[0.1,-0.1]",
    "'inertia':false,'center_of_mass':false,'group':false",
    "'shapes':[{'radius':0.3,'data':2},{'shape':'box','pos':[0.5,0],'size':[0.6,0.2],'friction':0}]",
    "'shapes':[{'radius':0.6,'sensor':true},{'radius':0.2,'density':9},{'radius':0.2,'pos':[0,0.4],'group':-1}]",
};

static const char *const shapes[] = {
    "'radius':0.4",
    "'radius':0.4",
    "'shape':'particle'",
    "'shape':'box','size':[0.8,0.5]",
    "'shape':'capsule','length':0.6,'radius':0.2",
    "'shape':'polygon','points':[[0,0],[0.9,0],[0.9,0.3],[0.3,0.3],[0.3,0.9],[0,0.9]]",
    "'shape':'polygon','points':[[0,0],[1,0],[0,1],[0,0]],'holes':[[[0.2,0.2],[0.5,0.2],[0.2,0.5]]]",
    "'shapes':[{'radius':0.25,'pos':[-0.4,0],'density':3,'data':[1]},{'shape':'capsule','length':0.8,'radius':0.1}]",
    ("'shapes':[{'shape':'polygon','points':[[0,0],[0.6,0],[0,0.6]],'angle':1},"
     "{'radius':0.4,'sensor':true}],'density':2"),
};

static const char *const links[] = {
    "'kind':'rod'",
    "'kind':'rod','at_a':[0.2,0.1],'compliance':0.001",
    "'kind':'rope','at_a':[0,0.2]",
    "'kind':'spring','at_a':[-0.2,0]",
    "'kind':'hinge','limits':{'lower':-0.5,'upper':1}",
    "'kind':'hinge','motor_speed':2,'max_motor_force':5",
    "'kind':'weld'",
    "'kind':'slider','axis':[1,1],'limits':{'lower':-1,'upper':1}",
    "'kind':'wheel','motor_speed':-6,'max_motor_force':2",
    "'kind':'hinge','frequency':1,'target':7,'travel':6,'limits':{'lower':-9,'upper':9}",
    "'kind':'slider','stiffness':40,'damping':0.2",
    "'kind':'weld','frequency':3",
    "'kind':'pulley','over_a':[-2,7],'over_b':[2,7],'ratio':2",
    "'kind':'motor','vel':[1,0],'spin':9,'max_force':4,'max_torque':1",
    "'kind':'motor','axis':[0,1],'max_force':9",
};

static const char *const link_edits[] = {
    "'length':1.5",
    "'at_a':[0.1,null]",
    "'motor_speed':-1,'max_motor_force':9",
    "'limits':false",
    "'collide':true",
    "'limits':{'lower':0,'upper':0.3}",
    "'break_force':false",
    "'name':'l'",
    "'stiffness':25",
    "'frequency':false",
    "'frequency':2,'target':0.5",
    "'ratio':0.5",
    "'axis':false",
    "'vel':[null,1],'max_force':3",
};

#define ONE_OF(seed, choices) (choices)[draw(seed, COUNT(choices))]

static int pick(uint32_t *seed, const cJSON *snapshot, const char *list) {
    const int count = count_at(snapshot, list);
    return count == 0 ? 1 : (int)number_at(cJSON_GetArrayItem(at(snapshot, list), (int)draw(seed, count)), "id");
}

static command_text random_add(uint32_t *seed) {
    const double x = draw_real(seed, -3, 3);
    const double y = draw_real(seed, 0.5, 5);
    const double speed = draw_real(seed, -1, 1) * (draw(seed, 4) == 0 ? 150 : 6);
    command_text out;
    WRITE(out, "{'cmd':'add','pos':[%.3f,%.3f],'vel':[%.3f,0],%s,'restitution':0.4}", x, y, speed,
          ONE_OF(seed, shapes));
    return out;
}

static command_text random_soft_body(uint32_t *seed, int body, double x, double y) {
    command_text out;
    switch (draw(seed, 3)) {
    case 0: WRITE(out, "{'cmd':'rope','from':[%.3f,%.3f],'to':[0,6],'b':%d,'segments':3}", x, y, body); break;
    case 1: WRITE(out, "{'cmd':'cloth','pos':[%.3f,5],'columns':2,'rows':3,'break_force':%.3f}", x, 1 + y); break;
    default: WRITE(out, "{'cmd':'blob','pos':[%.3f,%.3f],'radius':0.6,'segments':6}", x, 1 + y); break;
    }
    return out;
}

// It tries a few links for one that a gear takes.
static int pick_for_gear(uint32_t *seed, const cJSON *snapshot) {
    const int count = count_at(snapshot, "links");
    for (int tries = 0; count > 0 && tries < 12; tries++) {
        const cJSON *link = cJSON_GetArrayItem(at(snapshot, "links"), (int)draw(seed, count));
        if (at(link, "travel")) return (int)number_at(link, "id");
    }
    return 1;
}

static command_text random_gear(uint32_t *seed, const cJSON *snapshot, double ratio) {
    const int first = pick_for_gear(seed, snapshot);
    const int second = pick_for_gear(seed, snapshot);
    command_text out;
    WRITE(out, "{'cmd':'link','kind':'gear','link_a':%d,'link_b':%d,'ratio':%.3f}", first, second, ratio);
    return out;
}

command_text random_edit(uint32_t *seed, const cJSON *snapshot) {
    const int body = pick(seed, snapshot, "bodies");
    const int other = pick(seed, snapshot, "bodies");
    const int link = pick(seed, snapshot, "links");
    const char *kind = ONE_OF(seed, links);
    const double x = draw_real(seed, -3, 3);
    const double y = draw_real(seed, 0, 5);
    command_text out;
    switch (draw(seed, 25)) {
    case 0: WRITE(out, "{'cmd':'remove','body':%d}", body); break;
    case 1: WRITE(out, "{'cmd':'remove','link':%d}", link); break;
    case 2: WRITE(out, "{'cmd':'push','body':%d,'impulse':[%.3f,%.3f]}", body, x, y); break;
    case 3: WRITE(out, "{'cmd':'force','body':%d,'force':[%.3f,0]}", body, x); break;
    case 4: WRITE(out, "{'cmd':'set','body':%d,'pos':[%.3f,%.3f]}", body, x, y); break;
    case 5: WRITE(out, "{'cmd':'link','a':%d,'b':%d,%s,'break_force':%.3f}", body, other, kind, 1 + 8 * y); break;
    case 6: WRITE(out, "{'cmd':'link','a':%d,'anchor':[%.3f,6],%s,'name':'s%d'}", body, x, kind, other); break;
    case 7: WRITE(out, "{'cmd':'grab','body':%d}", body); break;
    case 8: WRITE(out, "{'cmd':'move','to':[%.3f,%.3f]}", x, y); break;
    case 9: WRITE(out, "{'cmd':'release'}"); break;
    case 10: WRITE(out, "{'cmd':'move','body':%d,'to':[%.3f,%.3f],'ticks':20}", body, x, y); break;
    case 11:
        WRITE(out, "{'cmd':'configure','gravity':[%.3f,-9],'bounds':{'min':[-4,0],'max':[%.3f,9]}}", x, y + 1);
        break;
    case 12:
    case 13: return random_add(seed);
    case 14: return random_soft_body(seed, body, x, y);
    case 15: WRITE(out, "{'cmd':'link','a':%d,'b':%d,%s}", body, other, kind); break;
    case 16:
    case 17: WRITE(out, "{'cmd':'set','link':%d,%s}", link, ONE_OF(seed, link_edits)); break;
    case 18: WRITE(out, "{'cmd':'explode','pos':[%.3f,%.3f],'radius':3,'impulse':2}", x, y); break;
    case 19:
    case 20: return random_gear(seed, snapshot, x);
    default: WRITE(out, "{'cmd':'set','body':%d,%s}", body, ONE_OF(seed, body_edits)); break;
    }
    return out;
}

void populate(client *self, uint32_t *seed) {
    must(self, "{'cmd':'configure','bounds':{'min':[-4,0],'max':[4,9]}}");
    must(self, "{'cmd':'add','shape':'box','type':'static','sensor':true,'pos':[0,1.5],'size':[1,3]}");
    must(self, "{'cmd':'add','shape':'chain','points':[[-4,2],[-3,0.8],[-1.5,0.2]]}");
    must(self, "{'cmd':'add','shape':'capsule','type':'kinematic','pos':[2.5,2],'radius':0.1,'spin':2}");
    for (int i = 0; i < 8; i++) must(self, "%s", random_add(seed).text);
    must(self, "{'cmd':'mark'}");
}

void send_random_command(client *self, uint32_t *seed) {
    const cJSON *snapshot = must(self, "{'cmd':'snapshot'}");
    const uint32_t choice = draw(seed, 60);
    const command_text edit = random_edit(seed, snapshot);
    if (choice == 0) {
        must(self, "{'cmd':'reset'}");
    } else if (choice == 1) {
        must(self, "{'cmd':'mark'}");
    } else if (choice < 8) {
        ask(self, "{'cmd':'batch','commands':[%s,%s]}", edit.text, random_edit(seed, snapshot).text);
    } else if (choice < 12) {
        ask(self, "{'at_tick':%d,%s", (int)number_at(snapshot, "tick") + (int)draw(seed, 12), edit.text + 1);
    } else if (choice < 28) {
        must(self, "{'cmd':'step','ticks':%u}", 1 + draw(seed, 12));
    } else {
        ask(self, "%s", edit.text);
    }
}
