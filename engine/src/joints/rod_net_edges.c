// Makes the rows of a net's rods and contacts, and gives their impulses back to the rod rows and the contact packs.
#include "joints/endpoints.h"
#include "solver/solver.h"
#include "world/substep.h"

#define PUSH_SHARE 0.25 ///< The share of a contact's overlap that a substep pushes out.

static float *pull_of(const orr_step *step, const orr_link_cache *link_cache, const orr_net_edge *edge) {
    const uint32_t place = step->world->state.links.at[edge->index].place;
    return &link_cache->rods.rows.at[place / 8].pull[place % 8];
}

// A rod's direction is from b to a, so that its impulse is a pull and its speed a slackening, as a contact's are.
static void measure_rod(const orr_step *step, const orr_link_cache *link_cache, const orr_rod_net *net,
                        orr_net_edge *edge) {
    const orr_link *link = &step->world->state.links.at[edge->index];
    const double inv_h = (double)step->solver.inv_h;
    const orr_pos far = link->b == 0 ? link->def.anchor : orr_pos_at(step, link->b, 0.0f);
    const orr_pos span = pos_sub(orr_pos_at(step, link->a, 0.0f), far);
    const double distance = pos_length(span);
    const orr_pos direction = distance > 0.0 ? pos_scale(span, 1.0 / distance) : (orr_pos){1.0, 0.0};
    const double slack = (double)link->def.length - distance;
    const double most_slack = edge->kind == ORR_NET_ROPE ? (double)ORR_NEVER : ORR_NET_SLOP;
    edge->gap = link->def.compliance > 0.0f ? slack : clampd(slack, -ORR_NET_SLOP, most_slack);
    edge->push = clampd((edge->gap - slack) * inv_h, -(double)ORR_PUSH_OUT_SPEED, (double)ORR_PUSH_OUT_SPEED);
    edge->length = maxd(distance, (double)link->def.length);
    edge->load = (double)*pull_of(step, link_cache, edge) * inv_h;
    edge->row_count = 2;
    const double softness = (double)link->def.compliance * inv_h * inv_h + 1.0 / (ORR_ROD_STIFFNESS * net->mass);
    edge->rows[ORR_ALONG] = (orr_net_row){direction, .stiffness = 1.0 / softness, .impulse = edge->load,
                                          .holds = edge->kind == ORR_NET_ROD || edge->load > 0.0};
    edge->rows[ORR_ACROSS] = (orr_net_row){pos_perp(direction), .holds = false};
}

static void measure_axle(const orr_step *step, const orr_rod_net *net, orr_net_edge *edge) {
    const orr_endpoints ends = orr_endpoints_of(step, &step->world->state.links.at[edge->index]);
    const double fastest = (double)ORR_PUSH_OUT_SPEED;
    edge->row_count = 2;
    for (int i = 0; i < 2; i++) {
        const orr_pos axis = {1 - i, i};
        const double bias = pos_dot(ends.span, axis) * PUSH_SHARE * (double)step->solver.inv_h;
        edge->rows[i] = (orr_net_row){axis,
                                      {pos_cross(ends.arm_a, axis), pos_cross(ends.arm_b, axis)},
                                      clampd(bias, -fastest, fastest),
                                      ORR_ROD_STIFFNESS * net->mass,
                                      .holds = true};
    }
}

/// A contact as either kind of pack has it.
typedef struct contact_view {
    orr_vec2 normal;
    float lever[2], arm[2];
    float separation, friction, rolling_limit, tangent_speed;
} contact_view;

static contact_view view_circles(const orr_step *step, const orr_net_edge *edge) {
    const orr_pack *pack = &step->solver.packs[edge->index / 8];
    const orr_pack_constants *constants = orr_constants_at(&step->solver, edge->index / 8);
    const uint32_t lane = edge->index % 8;
    contact_view view = {{pack->normal_x[lane], pack->normal_y[lane]},
                         .arm = {constants->arm_a[lane], constants->arm_b[lane]},
                         .separation =
                             pack->bias[lane] > 0.0f ? pack->bias[lane] * step->solver.h : pack->separation[lane],
                         .friction = constants->friction[lane],
                         .rolling_limit = step->solver.rolling ? constants->rolling_limit[lane] : 0.0f};
    if (edge->index / 8 < step->world->graph->circle_packs) return view;
    view.lever[0] = pack->lever_a[lane];
    view.lever[1] = pack->lever_b[lane];
    view.tangent_speed = constants->tangent_speed[lane];
    return view;
}

// One of the two pieces is a bead, so the manifold is a single point.
static contact_view view_manifold(const orr_step *step, const orr_net_edge *edge) {
    const orr_manifold_pack *pack = &step->solver.manifold_packs[edge->index / 8];
    const uint32_t lane = edge->index % 8;
    const uint32_t a = edge->slot[0];
    const uint32_t b = edge->slot[1];
    const orr_vec2 normal = {pack->normal_x[lane], pack->normal_y[lane]};
    const float parted =
        vec_dot(vec_sub(step->delta[b].delta_pos, step->delta[a].delta_pos), normal) +
        (step->velocity[b].delta_angle * pack->lever_b[lane] - step->velocity[a].delta_angle * pack->lever_a[lane]);
    return (contact_view){normal,
                          {pack->lever_a[lane], pack->lever_b[lane]},
                          {pack->arm_a[lane], pack->arm_b[lane]},
                          minf(pack->base_separation[0][lane], pack->base_separation[1][lane]) + parted,
                          pack->friction[lane],
                          step->solver.rolling ? pack->rolling_limit[lane] : 0.0f,
                          pack->tangent_speed[lane]};
}

static float *pick(uint32_t row, float *normal, float *tangent, float *rolling) {
    return row == ORR_ALONG ? normal : row == ORR_ACROSS ? tangent : rolling;
}

static float *impulse_of(const orr_step *step, const orr_net_edge *edge, uint32_t row) {
    const uint32_t lane = edge->index % 8;
    if (edge->kind == ORR_NET_MANIFOLD) {
        orr_manifold_pack *pack = &step->solver.manifold_packs[edge->index / 8];
        return pick(row, pack->normal_impulse, pack->tangent_impulse, pack->rolling_impulse) + lane;
    }
    orr_pack *pack = &step->solver.packs[edge->index / 8];
    return pick(row, pack->normal_impulse, pack->tangent_impulse, pack->rolling_impulse) + lane;
}

double orr_normal_impulse_of(const orr_step *step, const orr_net_edge *edge) {
    return (double)*impulse_of(step, edge, ORR_ALONG);
}

static void measure_contact(const orr_step *step, const orr_rod_net *net, orr_net_edge *edge) {
    const contact_view view = edge->kind == ORR_NET_MANIFOLD ? view_manifold(step, edge) : view_circles(step, edge);
    const double separation = (double)view.separation;
    edge->gap = maxd(separation, -ORR_NET_SLOP);
    edge->push = mind((edge->gap - separation) * PUSH_SHARE * (double)step->solver.inv_h, (double)ORR_PUSH_OUT_SPEED);
    edge->row_count = view.rolling_limit > 0.0f && maxu(edge->width[0], edge->width[1]) > 2 ? 3 : 2;
    edge->grip[ORR_ACROSS] = (double)view.friction;
    edge->grip[ORR_ROLLING] = (double)view.rolling_limit;

    const double load = orr_normal_impulse_of(step, edge);
    const orr_pos normal = pos_of(view.normal);
    edge->rows[ORR_ALONG] = (orr_net_row){normal,
                                          {(double)view.lever[0], (double)view.lever[1]},
                                          .stiffness = ORR_BEARING_STIFFNESS * net->mass,
                                          .holds = load > 0.0};
    edge->rows[ORR_ACROSS] = (orr_net_row){
        pos_perp(normal), {(double)view.arm[0], -(double)view.arm[1]}, .bias = (double)view.tangent_speed};
    edge->rows[ORR_ROLLING] = (orr_net_row){.lever = {1.0, 1.0}};
    for (uint32_t i = 0; i < edge->row_count; i++) edge->hidden[i] = 0.0;
    for (uint32_t i = ORR_ACROSS; i < edge->row_count; i++) {
        orr_net_row *row = &edge->rows[i];
        row->impulse = row->kept = (double)*impulse_of(step, edge, i);
        row->holds = fabs(row->kept) < 0.95 * edge->grip[i] * load;
    }
}

void orr_measure_edge(const orr_step *step, const orr_link_cache *link_cache, const orr_rod_net *net,
                      orr_net_edge *edge) {
    if (orr_is_bearing(edge)) {
        measure_contact(step, net, edge);
    } else if (edge->kind == ORR_NET_AXLE) {
        measure_axle(step, net, edge);
    } else {
        measure_rod(step, link_cache, net, edge);
    }
}

void orr_fetch_edge(const orr_step *step, orr_net_edge *edge) {
    for (uint32_t i = 0; orr_is_bearing(edge) && i < edge->row_count; i++)
        edge->rows[i].applied = (double)*impulse_of(step, edge, i) + edge->hidden[i];
}

/// The lanes that repeat a contact must go on agreeing with it.
static uint32_t lanes_of(const orr_step *step, const orr_net_edge *edge) {
    uint32_t count = 1;
    while (edge->kind == ORR_NET_CIRCLES && edge->index % 8 + count < 8 &&
           orr_lane_repeats(&step->solver.packs[edge->index / 8], edge->index % 8 + count))
        count++;
    return count;
}

// A solve that has not settled may leave a rope pushing or a contact pulling. That is not stored.
void orr_store_edge(orr_step *step, orr_link_cache *link_cache, orr_net_edge *edge) {
    if (edge->kind == ORR_NET_AXLE) return;
    const double along = edge->rows[ORR_ALONG].applied;
    const double load = edge->kind == ORR_NET_ROD ? along : maxd(along, 0.0);
    if (orr_is_rod_edge(edge)) {
        *pull_of(step, link_cache, edge) = (float)load * step->solver.h;
        return;
    }
    const uint32_t lanes = lanes_of(step, edge);
    for (uint32_t i = 0; i < edge->row_count; i++) {
        const double most = i == ORR_ALONG ? load : edge->grip[i] * load;
        const float stored = (float)(i == ORR_ALONG ? load : clampd(edge->rows[i].applied, -most, most));
        edge->hidden[i] = edge->rows[i].applied - (double)stored;
        for (uint32_t lane = 0; lane < lanes; lane++) impulse_of(step, edge, i)[lane] = stored;
    }
}
