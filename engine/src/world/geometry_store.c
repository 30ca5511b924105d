#include "world/geometry_store.h"

#include <assert.h>

#include "geometry/shape_def.h"
#include "world/input_checks.h"

static const orr_geometry *owner_of_points(const orr_geometry *geometry) {
    return geometry->lender ? geometry->lender : geometry;
}

static const orr_geometry *find_recent(const orr_recent_geometries *recent, const orr_body_def *def,
                                       const orr_geometry_source *source) {
    for (uint32_t i = 0; i < ORR_RECENT_GEOMETRIES; i++) {
        if (recent->hashes[i] != source->hash || !recent->at[i]) continue;
        const bool keeps_points = !source->lender || owner_of_points(recent->at[i]) == source->lender;
        if (keeps_points && orr_geometry_matches(recent->at[i], def)) return recent->at[i];
    }
    return NULL;
}

static orr_status check_def(orr_world *world, const orr_body_def *def, const orr_geometry *old,
                            orr_geometry_source *source) {
    ORR_TRY(orr_check_shapes(world, def));
    *source = (orr_geometry_source){.lender = orr_geometry_can_lend(old, def) ? owner_of_points(old) : NULL,
                                    .hash = orr_hash_shapes(def)};
    return ORR_OK;
}

static orr_status plan(orr_world *world, const orr_body_def *def, orr_geometry_source *source) {
    const size_t words = (orr_geometry_scratch_bytes(def) + 7) / 8;
    if (!ORR_FITS(&world->memory, world->scratch.geometry, words)) return ORR_NEEDS_ROOM;
    const orr_refusal refusal = orr_plan_geometry(def, world->scratch.geometry.at, &source->plan);
    if (refusal.field) {
        world->refusal = refusal;
        return ORR_BAD_VALUE;
    }
    source->bytes = orr_geometry_bytes(def, source->plan, source->lender);
    return ORR_OK;
}

orr_status orr_find_geometry(orr_world *world, const orr_body_def *def, const orr_geometry *old,
                             orr_geometry_source *source) {
    *source = (orr_geometry_source){.existing = orr_needs_geometry(def) ? old : &orr_point_geometry};
    if (orr_geometry_matches(source->existing, def)) return ORR_OK;
    ORR_TRY(check_def(world, def, old, source));
    source->existing = find_recent(&world->memory.recent, def, source);
    return source->existing ? ORR_OK : plan(world, def, source);
}

orr_status orr_plan_new_geometry(orr_world *world, const orr_body_def *def, const orr_geometry *old,
                                 orr_geometry_source *source) {
    ORR_TRY(check_def(world, def, old, source));
    return plan(world, def, source);
}

const orr_geometry *orr_take_geometry(orr_world *world, const orr_body_def *def, const orr_geometry_source *source,
                                      orr_spare_block *block) {
    if (source->existing) return orr_retain_geometry(source->existing);
    assert(block->bytes == source->bytes);
    orr_geometry *geometry =
        orr_build_geometry(block->at, def, source->plan, source->lender, world->scratch.geometry.at);
    *block = (orr_spare_block){0};
    geometry->references = 1;
    geometry->lender = source->lender ? orr_retain_geometry(source->lender) : NULL;
    geometry->bytes = source->bytes;

    orr_recent_geometries *recent = &world->memory.recent;
    geometry->place = recent->next++ % ORR_RECENT_GEOMETRIES;
    recent->at[geometry->place] = geometry;
    recent->hashes[geometry->place] = source->hash;
    return geometry;
}

const orr_geometry *orr_retain_geometry(const orr_geometry *geometry) {
    if (geometry != &orr_point_geometry) ((orr_geometry *)geometry)->references++;
    return geometry;
}

void orr_release_geometry(orr_world *world, const orr_geometry *geometry) {
    while (geometry && geometry != &orr_point_geometry) {
        orr_geometry *own = (orr_geometry *)geometry;
        assert(own->references > 0);
        if (--own->references > 0) return;
        if (world->memory.recent.at[own->place] == own) world->memory.recent.at[own->place] = NULL;
        geometry = own->lender;
        orr_release(&world->memory, own, own->bytes);
    }
}
