// Solves some assemblies together with their contacts. A contact by itself knows only the masses of its two bodies, so
// it would give way to a strong motor, or to a heavy machine behind a light part. Such an assembly is pressed: for one
// tick it leaves its pack for another, in which each contact is one more joint. That goes on from what the contact
// solver has found, and so has the last word.
//
// It takes all the contacts of its island if they are few, and otherwise those with bodies that are not dynamic.
#include <string.h>

#include "core/union_find.h"
#include "joints/joints.h"
#include "narrow_phase/narrow_phase.h"

enum { ISLAND_CONTACTS_MAX = 32, SUPPORTS_MAX = 64, PRESSED_JOINTS_MAX = 256 };

/// An assembly presses if it is this many times as heavy as its lightest body, or has two bodies that cannot turn
/// against each other. A large one, such as a ragdoll, is limp, and must be heavier.
#define HEAVY_RATIO 4.0f
#define LARGE_HEAVY_RATIO 200.0f
#define STRONG_ACCELERATION 100.0f ///< m/s2. A motor that can give the lightest body this sinks it by nearly 1 mm.
#define FIRMER 8.0f                ///< A pressed contact pushes overlap apart this many times as fast as others.
#define PUSH_OUT_SPEED 0.25f ///< m/s, at most. Rigid contacts that are wedged would strain each other to go faster.

/// m. A gap or overlap less than this is left as it is. Rigid contacts along one face would otherwise strain against
/// each other over the rounding of their separations.
#define FLUSH 2e-5f

bool orr_link_presses(const orr_world *world, const orr_link *link, float lightest) {
    const orr_link_def *def = &link->def;
    float reach = INFINITY;
    if (orr_is_dynamic(world, link->a)) reach = orr_outer_radius(world, link->a);
    if (orr_is_dynamic(world, link->b)) reach = minf(reach, orr_outer_radius(world, link->b));
    const float force = def->kind == ORR_SLIDER ? def->max_motor_force : def->max_force;
    const float torque = def->kind == ORR_SLIDER ? 0.0f : def->max_motor_force + def->max_torque;
    const float strong = STRONG_ACCELERATION * lightest;
    const bool is_locked =
        def->kind == ORR_WELD || def->kind == ORR_SLIDER || (def->limited && def->upper - def->lower < 0.01f);
    return (is_locked && orr_is_dynamic(world, link->a) && orr_is_dynamic(world, link->b)) ||
           (def->motor_speed != 0.0f && def->max_motor_force > 0.0f) || force > strong || torque > strong * reach ||
           def->stiffness > strong || def->kind == ORR_GEAR;
}

void orr_weigh_assembly(const orr_world *world, orr_link_cache *link_cache, orr_assembly *assembly) {
    const orr_joint_set *set = &link_cache->joints;
    const uint32_t number = (uint32_t)(assembly - set->assemblies.at) + 1;
    float mass = 0.0f;
    assembly->lightest = INFINITY;
    assembly->first_slot = UINT32_MAX;
    FOR_MEMBERS(member, set, assembly) FOR_ENDS(slot, member) {
        if (!orr_is_movable(world, slot)) continue;
        const float own = world->derived.solver_mass[slot].mass;
        if (link_cache->assembly_of.at[slot] == number) continue;
        link_cache->assembly_of.at[slot] = number;
        mass += own;
        assembly->lightest = minf(assembly->lightest, own);
        assembly->first_slot = minu(assembly->first_slot, slot);
    }
    orr_limit_mass_ratios(world->step, set, assembly, mass);
    assembly->presses = 0;
    FOR_MEMBERS(member, set, assembly) {
        const orr_link *link = &world->state.links.at[member->source];
        assembly->presses += orr_link_presses(world, link, assembly->lightest);
    }
    const bool is_large = set->plans.at[assembly->plan].dynamic_count > ORR_FEW_BODIES;
    assembly->presses += mass > (is_large ? LARGE_HEAVY_RATIO : HEAVY_RATIO) * assembly->lightest;
}

/// Counts each assembly's contacts, and tells the packs. @return Whether any that presses has few enough to take.
static bool count_contacts(const orr_step *step, orr_link_cache *link_cache) {
    orr_joint_set *set = &link_cache->joints;
    FOR_ASSEMBLIES(assembly, set) assembly->contacts = assembly->supports = assembly->is_pressed = false;
    for (const orr_contact *contact = step->contacts.at; contact < step->contacts.at + step->contacts.count;
         contact++) {
        for (int side = 0; side < 2; side++) {
            orr_assembly *assembly = orr_assembly_of(link_cache, side ? contact->b : contact->a);
            if (!assembly) continue;
            assembly->contacts++;
            assembly->supports += !orr_is_dynamic(step->world, side ? contact->a : contact->b);
        }
    }
    bool any = link_cache->any_touched = false;
    FOR_ASSEMBLIES(assembly, set) {
        orr_joint_pack *pack = &set->packs.at[assembly->place / 8];
        pack->is_live[assembly->place % 8] = 1.0f;
        pack->is_touched[assembly->place % 8] = assembly->contacts > 0 ? 1.0f : 0.0f;
        pack->is_idle = false;
        link_cache->any_touched |= assembly->contacts > 0;
        any |= assembly->presses > 0 && assembly->contacts > 0 && assembly->count <= PRESSED_JOINTS_MAX &&
               (assembly->contacts <= ISLAND_CONTACTS_MAX ||
                (assembly->supports > 0 && assembly->supports <= SUPPORTS_MAX));
    }
    return any;
}

/// What is known of an island, at its root.
typedef union island_tally {
    uint64_t stored;
    struct {
        uint32_t contacts : 31;
        uint32_t presses : 1;
        uint32_t joints;
    };
} island_tally;

static bool is_manifold(const orr_step *step, uint32_t index) {
    const uint32_t lane = step->contacts.at[index].lane;
    return lane / 8 < step->world->graph->manifold_packs.count &&
           step->solver.manifold_packs[lane / 8].contact[lane % 8] == index * sizeof(orr_contact);
}

static uint32_t dynamic_end_of(const orr_world *world, const orr_contact *contact) {
    return orr_is_dynamic(world, contact->b) ? contact->b : contact->a;
}

static void tally_islands(const orr_step *step, const orr_link_cache *link_cache, uint32_t *root,
                          island_tally *tallies) {
    const orr_world *world = step->world;
    const orr_contact *end = step->contacts.at + step->contacts.count;
    FOR_AWAKE(slot) {
        const orr_assembly *assembly = orr_assembly_of(link_cache, slot);
        root[slot] = assembly ? assembly->first_slot : slot;
        tallies[slot].stored = 0;
    }
    for (const orr_contact *contact = step->contacts.at; contact < end; contact++) {
        if (orr_is_dynamic(world, contact->a) && orr_is_dynamic(world, contact->b))
            orr_unite(root, contact->a, contact->b);
    }
    for (const orr_contact *contact = step->contacts.at; contact < end; contact++)
        tallies[orr_find_root(root, dynamic_end_of(world, contact))].contacts++;
    FOR_ASSEMBLIES(assembly, &link_cache->joints) {
        if (assembly->contacts == 0) continue;
        island_tally *tally = &tallies[orr_find_root(root, assembly->first_slot)];
        tally->presses |= assembly->presses > 0;
        tally->joints += assembly->count;
    }
}

static bool add_assembly(orr_step *step, orr_link_cache *link_cache, orr_assembly *assembly) {
    orr_joint_set *pressed = &link_cache->pressed;
    if (!assembly || assembly->is_pressed) return true;
    if (!ORR_FITS_SO_FAR(step->memory, pressed->members, pressed->members.count + 2 * assembly->count)) return false;
    assembly->is_pressed = true;
    for (uint32_t i = assembly->count; i-- > 0;) {
        const orr_member *member = &link_cache->joints.members.at[link_cache->joints.order.at[assembly->first + i]];
        for (int side = 0; side <= member->has_other_side; side++) {
            orr_member *copy = &pressed->members.at[pressed->members.count++];
            *copy = member[side];
            copy->is_taken = copy->is_optional = false;
        }
    }
    return true;
}

/// A contact's rows are the two ends of its manifold, and friction.
static bool add_contact(orr_step *step, orr_link_cache *link_cache, uint32_t index) {
    const orr_contact *contact = &step->contacts.at[index];
    orr_joint_set *pressed = &link_cache->pressed;
    if (!add_assembly(step, link_cache, orr_assembly_of(link_cache, contact->a)) ||
        !add_assembly(step, link_cache, orr_assembly_of(link_cache, contact->b)) ||
        !ORR_FITS_ANOTHER(step->memory, pressed->members))
        return false;
    pressed->members.at[pressed->members.count++] =
        (orr_member){index,
                     {contact->a, contact->b},
                     ORR_CONTACT,
                     {ROW_LIMITED, is_manifold(step, index) ? ROW_LIMITED : 0, ROW_DRIVEN},
                     .node = 0};
    return true;
}

static bool list_members(orr_step *step, orr_link_cache *link_cache) {
    const orr_world *world = step->world;
    uint32_t *root = step->scratch->ints;
    island_tally *tallies = (island_tally *)step->scratch->longs;
    tally_islands(step, link_cache, root, tallies);
    for (uint32_t index = 0; index < step->contacts.count; index++) {
        const orr_contact *contact = &step->contacts.at[index];
        const uint32_t slot = dynamic_end_of(world, contact);
        const island_tally tally = tallies[orr_find_root(root, slot)];
        if (!tally.presses) continue;
        const orr_assembly *assembly = orr_assembly_of(link_cache, slot);
        const bool is_support = assembly && !orr_is_dynamic(world, contact->a + contact->b - slot);
        const bool is_taken = (tally.contacts <= ISLAND_CONTACTS_MAX && tally.joints <= PRESSED_JOINTS_MAX) ||
                              (is_support && assembly->presses > 0 && assembly->supports <= SUPPORTS_MAX &&
                               assembly->count <= PRESSED_JOINTS_MAX);
        if (is_taken && !add_contact(step, link_cache, index)) return false;
    }
    return true;
}

/// Takes the assemblies that are now in the pressed set out of their own packs.
static void leave_packs(orr_step *step, orr_link_cache *link_cache) {
    const orr_world *world = step->world;
    orr_joint_set *set = &link_cache->joints;
    FOR_ASSEMBLIES(pressed, &link_cache->pressed) FOR_MEMBERS(member, &link_cache->pressed, pressed) {
        if (member->geometry == ORR_CONTACT) continue;
        FOR_ENDS(slot, member) step->pressed[slot] = orr_is_movable(world, slot);
        step->has_pressed = true;
        const orr_assembly *assembly = orr_assembly_of_link(link_cache, &world->state.links.at[member->source]);
        orr_joint_pack *pack = &set->packs.at[assembly->place / 8];
        pack->is_live[assembly->place % 8] = pack->is_touched[assembly->place % 8] = 0.0f;
    }
}

static void summarise_packs(const orr_joint_set *set) {
    for (orr_joint_pack *pack = set->packs.at; pack < set->packs.at + set->packs.count; pack++) {
        pack->is_idle = true;
        pack->relaxes = set->plans.at[pack->plan].is_part || set->plans.at[pack->plan].has_contacts;
        for (uint32_t lane = 0; lane < pack->lane_count; lane++) {
            pack->is_idle &= pack->is_live[lane] == 0.0f;
            pack->relaxes |= pack->is_touched[lane] > 0.0f;
        }
    }
}

bool orr_press_joints(orr_step *step, orr_link_cache *link_cache) {
    orr_joint_set *pressed = &link_cache->pressed;
    if (step->contacts.count == 0 && !link_cache->any_touched) return true;
    orr_clear_joint_set(pressed);
    if (count_contacts(step, link_cache)) {
        if (!list_members(step, link_cache)) return false;
        if (pressed->members.count > 0 &&
            !(orr_find_assemblies(step, pressed, false) && orr_pack_assemblies(step, pressed)))
            return false;
        leave_packs(step, link_cache);
        summarise_packs(pressed);
        orr_run_joints(step, pressed, ORR_PREPARE);
    }
    summarise_packs(&link_cache->joints);
    return true;
}

/// A contact's lane in the contact solver's packs, and in the pressed set.
typedef struct pressed_contact {
    const orr_step *step;
    const orr_contact *contact;
    orr_joint_lanes *joint;
    uint32_t lane;
    bool relaxing;
} pressed_contact;

static void write_row(pressed_contact to, int row, orr_vec2 linear, float lever_a, float lever_b, float impulse) {
    to.joint->linear[row].x[to.lane] = linear.x;
    to.joint->linear[row].y[to.lane] = linear.y;
    to.joint->lever[0][row][to.lane] = lever_a;
    to.joint->lever[1][row][to.lane] = lever_b;
    to.joint->impulse[row][to.lane] = impulse;
}

/// `bias` is the speed of approach that the contact solver allows.
static void write_least_speed(pressed_contact to, int row, float bias, float rebound) {
    const float closing = bias > 0.0f ? -minf(bias, ORR_NO_LIMIT) : minf(-FIRMER * bias, PUSH_OUT_SPEED);
    const float solving = fabsf(closing) * to.step->solver.h < FLUSH ? 0.0f : closing;
    to.joint->rows[row].lower[to.lane] = to.relaxing ? minf(solving, 0.0f) + rebound : solving;
}

/// The limit of friction stays as it is through a pass. If it followed the iterations, they would not settle.
static void write_grip(pressed_contact to, float most_impulse) {
    to.joint->rows[2].max_force[to.lane] = most_impulse * to.step->solver.inv_h;
}

static void read_manifold(pressed_contact to) {
    orr_manifold_pack *pack = orr_manifold_pack_of(to.step, to.contact);
    const uint32_t lane = to.contact->lane % 8;
    const orr_vec2 normal = {pack->normal_x[lane], pack->normal_y[lane]};
    const float nearest = maxf(minf(pack->bias[0][lane], pack->bias[1][lane]), 0.0f);
    const bool bounces = to.step->solver.bouncing && pack->rebound[lane] > 0.0f;
    for (int end = 0; end < 2; end++) {
        const float side = end == 0 ? 1.0f : -1.0f;
        const float shift = side * pack->half_width[lane];
        write_row(to, end, normal, pack->lever_a[lane] + shift, pack->lever_b[lane] + shift,
                  0.5f * (pack->normal_impulse[lane] + side * pack->lean[lane]));
        write_least_speed(to, end, pack->bias[end][lane],
                          bounces && pack->normal_impulse[lane] > 0.0f ? nearest + pack->rebound[lane] : 0.0f);
    }
    write_row(to, 2, vec_perp(normal), pack->arm_a[lane], -pack->arm_b[lane], pack->tangent_impulse[lane]);
    to.joint->rows[2].motor_speed[to.lane] = -pack->tangent_speed[lane];
    write_grip(to, pack->friction[lane] * pack->normal_impulse[lane]);
    pack->compensation[lane] = minf(pack->compensation[lane], 0.0f); // These contacts do not sink.
}

static void read_circle(pressed_contact to) {
    orr_pack *pack = orr_pack_of(to.step, to.contact);
    const orr_pack_constants *constants = orr_constants_of(to.step, to.contact);
    const uint32_t lane = to.contact->lane % 8;
    const orr_vec2 normal = {pack->normal_x[lane], pack->normal_y[lane]};
    const bool has_levers = to.contact->lane / 8 >= to.step->world->graph->circle_packs;
    write_row(to, 0, normal, has_levers ? pack->lever_a[lane] : 0.0f, has_levers ? pack->lever_b[lane] : 0.0f,
              pack->normal_impulse[lane]);
    write_least_speed(to, 0, pack->bias[lane], 0.0f);
    write_row(to, 2, vec_perp(normal), constants->arm_a[lane], -constants->arm_b[lane], pack->tangent_impulse[lane]);
    to.joint->rows[2].motor_speed[to.lane] = has_levers ? -constants->tangent_speed[lane] : 0.0f;
    write_grip(to, constants->friction[lane] * pack->normal_impulse[lane]);
    pack->compensation[lane] = minf(pack->compensation[lane], 0.0f);
}

static void write_manifold(pressed_contact from) {
    orr_manifold_pack *pack = orr_manifold_pack_of(from.step, from.contact);
    const uint32_t lane = from.contact->lane % 8;
    const float first = maxf(from.joint->impulse[0][from.lane], 0.0f);
    const float second = maxf(from.joint->impulse[1][from.lane], 0.0f);
    if (from.relaxing)
        pack->total_normal_impulse[lane] =
            pack->total_normal_impulse[lane] - pack->normal_impulse[lane] + (first + second);
    pack->normal_impulse[lane] = first + second;
    pack->lean[lane] = first - second;
    pack->tangent_impulse[lane] = from.joint->impulse[2][from.lane];
}

/// The unused lanes of a circle-circle pack repeat its last contact, and must go on doing so.
static void write_circle(pressed_contact from) {
    orr_pack *pack = orr_pack_of(from.step, from.contact);
    const float impulse = maxf(from.joint->impulse[0][from.lane], 0.0f);
    uint32_t lane = from.contact->lane % 8;
    do {
        if (from.relaxing)
            pack->total_normal_impulse[lane] = pack->total_normal_impulse[lane] - pack->normal_impulse[lane] + impulse;
        pack->normal_impulse[lane] = impulse;
        pack->tangent_impulse[lane] = from.joint->impulse[2][from.lane];
        pack->compensation[lane] = pack->compensation[from.contact->lane % 8];
    } while (++lane < 8 && orr_lane_repeats(pack, lane));
}

/// A link's own lane keeps its impulses and its force, wherever it was solved.
static void hand_back(const orr_link_cache *link_cache, const orr_link *link, const orr_joint_lanes *joint,
                      uint32_t lane) {
    orr_joint_lanes *home = orr_lanes_of(link_cache, link);
    for (int row = 0; row < ORR_JOINT_ROWS; row++) home->impulse[row][orr_lane_of(link)] = joint->impulse[row][lane];
    home->total_force[orr_lane_of(link)] = joint->total_force[lane];
}

static void exchange(const orr_step *step, const orr_link_cache *link_cache, bool relaxing, bool is_solved) {
    const orr_joint_set *set = &link_cache->pressed;
    FOR_ASSEMBLIES(assembly, set) FOR_MEMBERS(member, set, assembly) {
        const uint32_t place = orr_place_of(set, assembly, member);
        if (member->geometry == ORR_CONTACT) {
            const pressed_contact both = {step, &step->contacts.at[member->source], &set->joints.at[place / 8],
                                          place % 8, relaxing};
            if (member->roles[1] != 0) {
                (is_solved ? write_manifold : read_manifold)(both);
            } else {
                (is_solved ? write_circle : read_circle)(both);
            }
        } else if (is_solved && relaxing && step->solver.is_last_substep) {
            hand_back(link_cache, &step->world->state.links.at[member->source], &set->joints.at[place / 8], place % 8);
        }
    }
}

void orr_solve_pressed_joints(orr_step *step, orr_link_cache *link_cache, bool relaxing) {
    exchange(step, link_cache, relaxing, false);
    orr_run_joints(step, &link_cache->pressed, relaxing ? ORR_RELAX : ORR_SOLVE);
    exchange(step, link_cache, relaxing, true);
}
