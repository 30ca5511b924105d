/// Rod nets. The rod kernel sees no contacts, so it pulls a loaded rope into a peg as if the peg were not there, and it
/// fights a blob's area. A rope or ring that bears on something, or keeps an area, is taken from the kernel for the
/// tick, and its rods, contacts, friction and area are solved together.
#ifndef ORRERY_JOINTS_ROD_NETS_H
#define ORRERY_JOINTS_ROD_NETS_H

#include "core/skyline.h"
#include "solver/direct_solver.h"

#define ORR_NO_INDEX UINT32_MAX

/// A dynamic body of a net: a bead, or a heavy body that rests on beads. Its unknowns are the changes of its velocity
/// and, if it `turns`, of its spin.
typedef struct orr_net_body {
    uint32_t slot, column;
    bool turns;
} orr_net_body;

/// One row. Its speed is `direction` . (vb - va) + `lever[1]` * spin of b - `lever[0]` * spin of a + `bias`, and its
/// impulse is `kept`, less `stiffness` times that speed if it `holds`.
typedef struct orr_net_row {
    orr_pos direction;
    double lever[2];
    double bias, stiffness, kept;
    double applied; ///< The impulse that the bodies' velocities have in them.
    double before;  ///< The speed without the bias, as a solve begins.
    double speed, impulse;
    bool holds;
} orr_net_row;

/// A rod's second row is its geometric stiffness, and a contact's is friction. Only a contact has a third.
enum { ORR_ALONG, ORR_ACROSS, ORR_ROLLING, ORR_NET_ROWS };

typedef enum orr_net_edge_kind {
    ORR_NET_ROD,
    ORR_NET_ROPE,
    ORR_NET_AXLE, ///< A hinge that holds a load to the ground. The joint solver has it too, and keeps its impulses.
    ORR_NET_CIRCLES,
    ORR_NET_MANIFOLD,
} orr_net_edge_kind;

/// A link or a contact.
typedef struct orr_net_edge {
    orr_net_edge_kind kind;
    uint32_t index;   ///< That of the link, or the contact's lane.
    uint32_t slot[2]; ///< Of a and b.
    uint32_t column[2], width[2];
    uint32_t row_count;
    uint32_t support;            ///< The slot of what a contact's bead bears on.
    float rolling_resistance;    ///< Of a contact in a net that has a ring.
    double inv_mass;             ///< Of both bodies together.
    double gap;                  ///< m. How far it may close in this substep.
    double push;                 ///< m/s. What it adds to undo an error, and takes back after the move.
    double length;               ///< Of a rod, as the substep begins. It is 0 for a contact.
    double load;                 ///< The impulse of a rod's tension in the last substep.
    double grip[ORR_NET_ROWS];   ///< The most impulse of a contact's row for each unit along its normal.
    double hidden[ORR_NET_ROWS]; ///< What a contact has applied beyond the impulses in its pack.
    orr_net_row rows[ORR_NET_ROWS];
} orr_net_edge;

static inline bool orr_is_rod_edge(const orr_net_edge *edge) {
    return edge->kind <= ORR_NET_ROPE;
}

static inline bool orr_is_bearing(const orr_net_edge *edge) {
    return edge->kind >= ORR_NET_CIRCLES;
}

/// The ranges are of the lists in orr_rod_nets.
typedef struct orr_rod_net {
    uint32_t first_body, body_count, first_edge, edge_count;
    uint32_t first_column, column_count, entry_count;
    uint32_t ring; ///< The index of its area constraint, whose impulse is the last unknown; or ORR_NO_INDEX.
    double mass;   ///< kg. The stiffness of its rows is in proportion to this.
    double area_gap, area_push, pressure; ///< As `gap`, `push` and `applied` are, for the area.
    double perimeter;
    bool is_shared; ///< Whether its bodies have contacts that are not its own.
    bool pushes;    ///< Whether anything in it has a `push` in this substep.
} orr_rod_net;

/// A contact that a net may take, and the index of the next such contact of the same rods.
typedef struct orr_bearing {
    uint32_t contact, next;
} orr_bearing;

/// The nets of one tick.
typedef struct orr_rod_nets {
    ORR_ARRAY(orr_rod_net) nets;
    ORR_ARRAY(orr_bearing) bearings;
    ORR_ARRAY(orr_net_body) bodies;
    ORR_ARRAY(orr_net_edge) edges;
    ORR_ARRAY(orr_skyline_row) columns;
    orr_indices ring_columns;  ///< For each of orr_link_cache.ring_bodies, its column in its net, or ORR_NO_INDEX.
    ORR_ARRAY(double) numbers; ///< Room for the matrix and the unknowns of any one net.
} orr_rod_nets;

/// Chooses the tick's nets, and takes them from the rod kernel and the direct solver, whose groups must be known.
/// In the world it only brings the attachments up to date.
orr_pass_result orr_find_rod_nets(orr_world *world, orr_step *step, orr_link_cache *link_cache,
                                  orr_direct_solver *direct);

/// Measures the nets after the contacts' warm start, and solves those that other contacts must see solved.
void orr_begin_rod_nets(orr_step *step, orr_link_cache *link_cache);

/// Solves the nets, after the rod kernel.
void orr_solve_rod_nets(orr_step *step, orr_link_cache *link_cache);

/// Takes back the speed that undid errors, after the bodies have moved.
void orr_relax_rod_nets(orr_step *step, orr_link_cache *link_cache);

// ---- Between the nets and the links and packs that they stand for. See rod_net_edges.c.

/// Fills in an edge for this substep, and guesses from the last which of its rows hold.
void orr_measure_edge(const orr_step *step, const orr_link_cache *link_cache, const orr_rod_net *net,
                      orr_net_edge *edge);

/// Returns what a contact's pack holds.
double orr_normal_impulse_of(const orr_step *step, const orr_net_edge *edge);

/// Brings a contact's `applied` up to date with what other passes have done to it.
void orr_fetch_edge(const orr_step *step, orr_net_edge *edge);

/// Writes an edge's impulses to its link or pack.
void orr_store_edge(orr_step *step, orr_link_cache *link_cache, orr_net_edge *edge);

#define ORR_NET_SLOP 5e-5 ///< m. An error up to this is the give of a stiff spring, and gets no `push`.

// These are the stiffnesses of rows, in units of the net's mass. Its whole weight presses a contact in by 2 microns.
#define ORR_ROD_STIFFNESS 1e4
#define ORR_BEARING_STIFFNESS 1e2

#endif
