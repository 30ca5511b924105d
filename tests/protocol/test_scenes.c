// Each built-in scene does what its script says.
#include "rings.h"

static client *start_scene(const char *name) {
    proto_hub_def def = proto_hub_def_default();
    def.scene = name;
    def.paused = true;
    return start(&def);
}

static const cJSON *named(client *me, const char *name) {
    return at(must(me, "{'cmd':'get','body':'%s'}", name), "body");
}

static double distance(const cJSON *a, const cJSON *b) {
    return hypot(number_at(a, "pos.0") - number_at(b, "pos.0"), number_at(a, "pos.1") - number_at(b, "pos.1"));
}

static void every_scene_builds_moves_and_resets(void **state) {
    size_t count = 0;
    for (; proto_scene_name(count); count++) {
        client *me = start_scene(proto_scene_name(count));
        const char *hash = hash_of(me);
        must(me, "{'cmd':'step','ticks':2}");
        assert_true(number_at(must(me, "{'cmd':'stats'}"), "kinetic") > 0);
        must(me, "{'cmd':'reset'}");
        assert_string_equal(hash_of(me), hash);
    }
    assert_int_equal(count, 24);
}

// A sum of many small deflections is near normal: centred, with 68% of it within one deviation and 95% within two.
static void the_galton_boards_bins_come_out_bell_shaped(void **state) {
    enum { BINS = 15, BALLS = 240 };
    client *me = start_scene("galton");
    int bins[BINS] = {0};
    const cJSON *balls = at(must(me, "{'cmd':'step','ticks':1500,'observe':true}"), "bodies");
    assert_int_equal(cJSON_GetArraySize(balls), 1 + BALLS); // The stirrer comes first.
    double mean = 0;
    double variance = 0;
    for (const cJSON *ball = at(balls, "1"); ball; ball = ball->next) {
        assert_true(number_at(ball, "pos.1") < 2.5);
        const int bin = (int)floor(number_at(ball, "pos.0") / 0.5 + BINS / 2.0);
        bins[bin]++;
        mean += (double)bin / BALLS;
    }
    for (int i = 0; i < BINS; i++) variance += bins[i] * (i - mean) * (i - mean) / BALLS;
    assert_close(mean, 7, 0.5);
    assert_close(sqrt(variance), 2, 0.7); // Twelve fair choices give sqrt(3); even bins would give 4.3.

    // By the Kolmogorov-Smirnov test at the 1% level, the running totals differ by less than 1.63 / sqrt(n).
    int total = 0;
    for (int i = 0; i < BINS; i++) {
        total += bins[i];
        assert_close((double)total / BALLS, erfc((mean - i - 0.5) / sqrt(2 * variance)) / 2, 1.63 / sqrt(BALLS));
    }
    const int middle = bins[6] + bins[7] + bins[8];
    assert_true(middle > bins[3] + bins[4] + bins[5] && middle > bins[9] + bins[10] + bins[11]);
}

static void the_cradle_passes_the_swing_to_its_last_ball(void **state) {
    client *me = start_scene("cradle");
    const cJSON *balls = at(must(me, "{'cmd':'step','ticks':140,'observe':true}"), "bodies"); // That is half a period.
    assert_close(number_at(balls, "4.pos.1"), 5, 0.1);
    for (int i = 0; i < 4; i++) assert_close(number_at(cJSON_GetArrayItem(balls, i), "pos.0"), i - 2, 0.1);
}

static void the_break_scatters_the_rack_and_a_pocket_keeps_a_ball(void **state) {
    client *me = start_scene("billiards");
    assert_true(cJSON_IsTrue(at(must(me, "{'cmd':'step','ticks':1800,'until':'asleep'}"), "asleep")));
    assert_true(count_at(must(me, "{'cmd':'query','circle':{'pos':[0.76,0],'radius':0.15}}"), "bodies") < 8);
    assert_int_equal(count_at(must(me, "{'cmd':'query','box':{'min':[-1.39,-0.8],'max':[1.39,0.8]}}"), "bodies"),
                     number_at(must(me, "{'cmd':'stats'}"), "body_count"));

    must(me, "{'cmd':'reset'}");
    must(me, "{'cmd':'subscribe','events':['sensor'],'rate':0}");
    must(me, "{'cmd':'set','body':'cue','pos':[-0.935,0.3],'vel':[-1.5,1.5]}");
    must(me, "{'cmd':'step','ticks':300}");
    assert_int_equal(number_at(next_event(me, "sensor"), "sensor"), number_at(named(me, "pocket-1"), "id"));
    assert_true(distance(named(me, "cue"), named(me, "pocket-1")) < 0.06);
}

static void the_bridge_holds_until_the_boulder_comes(void **state) {
    client *me = start_scene("bridge");
    must(me, "{'cmd':'subscribe','events':['break'],'rate':0}");
    must(me, "{'cmd':'step','ticks':900}");
    assert_true(number_at(next_event(me, "break"), "tick") > 120);
    assert_true(number_at(named(me, "boulder"), "pos.1") < 2);
    must(me, "{'cmd':'reset'}");
    must(me, "{'cmd':'remove','body':'boulder'}");
    skip_messages(me);
    must(me, "{'cmd':'step','ticks':900}");
    assert_null(next_event(me, "break"));
}

static void the_player_jumps_through_a_ledge_and_rides_the_lift(void **state) {
    client *me = start_scene("platformer");
    must(me, "{'cmd':'subscribe','events':['sensor'],'bodies':['player'],'rate':0}");
    must(me, "{'cmd':'set','body':'player','pos':[-8,null],'vel':[null,8]}");
    must(me, "{'cmd':'step','ticks':120}");
    assert_close(number_at(named(me, "player"), "pos.1"), 3.4, 0.01);
    assert_int_equal(number_at(next_event(me, "sensor"), "sensor"), number_at(named(me, "coin-1"), "id"));
    must(me, "{'cmd':'set','body':'player','pos':[10.5,1.4]}");
    must(me, "{'cmd':'move','body':'lift','to':[10.5,7.8],'ticks':180}");
    must(me, "{'cmd':'step','ticks':240}");
    assert_close(number_at(named(me, "player"), "pos.1"), 8.4, 0.01);
}

static void the_planets_and_the_moon_keep_their_orbits(void **state) {
    client *me = start_scene("orrery");
    for (int second = 0; second < 120; second++) {
        must(me, "{'cmd':'step','ticks':60}");
        assert_close(distance(named(me, "mercury"), named(me, "sun")), 2.2, 0.1);
        assert_close(distance(named(me, "earth"), named(me, "sun")), 8, 0.1);
        assert_close(distance(named(me, "moon"), named(me, "earth")), 0.55, 0.15);
    }
}

static void every_domino_falls(void **state) {
    enum { DOMINOES = 26 };
    client *me = start_scene("dominoes");
    const cJSON *bodies = at(must(me, "{'cmd':'step','ticks':900,'observe':true}"), "bodies");
    for (int i = 0; i < DOMINOES; i++) assert_true(fabs(number_at(cJSON_GetArrayItem(bodies, i), "angle")) > 1);

    must(me, "{'cmd':'reset'}");
    must(me, "{'cmd':'remove','body':'starter'}");
    bodies = at(must(me, "{'cmd':'step','ticks':300,'observe':true}"), "bodies");
    for (int i = 0; i < DOMINOES; i++) assert_close(number_at(cJSON_GetArrayItem(bodies, i), "angle"), 0, 0.01);
}

static void the_ragdoll_reaches_the_floor_in_one_piece(void **state) {
    client *me = start_scene("ragdoll");
    const double neck = distance(named(me, "head"), named(me, "chest"));
    for (int i = 0; i < 40; i++) {
        must(me, "{'cmd':'step','ticks':10}");
        assert_close(distance(named(me, "head"), named(me, "chest")), neck, 0.06);
        const double knee = number_at(named(me, "left-shin"), "angle") - number_at(named(me, "left-thigh"), "angle");
        assert_close(remainder(knee + 1.1, 2 * acos(-1)), 0, 1.1 + 0.2); // Its limits are -2.2 and 0.
    }
    assert_true(number_at(named(me, "chest"), "pos.1") < 1);
}

static void the_car_crosses_the_hills_upright_and_reverses(void **state) {
    client *me = start_scene("car");
    for (int i = 0; i < 20; i++) {
        must(me, "{'cmd':'step','ticks':30}");
        assert_close(number_at(named(me, "car"), "angle"), 0, 1);
    }
    assert_true(number_at(named(me, "car"), "pos.0") > 12);
    must(me, "{'cmd':'set','link':'rear','motor_speed':10}");
    must(me, "{'cmd':'set','link':'front','motor_speed':10}");
    must(me, "{'cmd':'step','ticks':300}");
    assert_true(number_at(named(me, "car"), "pos.0") < 5);
}

static void the_jellies_gather_in_the_bowl_and_keep_their_areas(void **state) {
    enum { BLOBS = 5, BEADS = 24 };
    client *me = start_scene("jelly");
    const cJSON *before = at(must(me, "{'cmd':'snapshot'}"), "bodies");
    const cJSON *after = at(must(me, "{'cmd':'step','ticks':400,'observe':true}"), "bodies");
    for (int first = 0; first < BLOBS * BEADS; first += BEADS) {
        assert_close(ring_area(after, first, BEADS) / ring_area(before, first, BEADS), 1, 0.02);
        assert_true(number_at(cJSON_GetArrayItem(after, first), "pos.1") < 5);
    }
}

static void the_lander_feels_the_pad_with_both_feet_and_takes_off(void **state) {
    client *me = start_scene("lander");
    must(me, "{'cmd':'subscribe','events':['sensor'],'bodies':['lander'],'rate':0}");
    must(me, "{'cmd':'step','ticks':900}");
    int standing[2] = {0};
    for (const cJSON *event; (event = next_event(me, "sensor"));) {
        const int foot = (int)number_at(event, "shape");
        assert_in_range(foot, 0, 1);
        standing[foot] += strcmp(cJSON_GetStringValue(at(event, "state")), "enter") == 0 ? 1 : -1;
    }
    assert_true(standing[0] == 1 && standing[1] == 1);
    assert_close(number_at(named(me, "lander"), "pos.1"), 3.2 + 1.43, 0.02); // The pad's top, and the legs' length.
    assert_close(number_at(named(me, "lander"), "angle"), 0, 0.02);
    assert_close(number_at(named(me, "beacon"), "angle"), 0, 1); // It swings no further than it began.
    assert_true(distance(named(me, "ball"), named(me, "ring")) < 0.55);

    must(me, "{'cmd':'force','body':'lander','force':[0,150]}");
    must(me, "{'cmd':'step','ticks':120}");
    assert_close(number_at(named(me, "lander"), "vel.1"), 2 * (150.0 / 60 - 1.62), 0.1);
}

static void the_blast_throws_both_houses_outward_along_the_viaduct(void **state) {
    client *me = start_scene("demolition");
    assert_true(number_at(named(me, "left-1"), "vel.0") < -1 && number_at(named(me, "right-1"), "vel.0") > 1);
    assert_true(number_at(named(me, "left-1"), "vel.0") < number_at(named(me, "left-4"), "vel.0"));
    const cJSON *bodies = at(must(me, "{'cmd':'step','ticks':480,'observe':true}"), "bodies");
    for (const cJSON *each = bodies->child; each; each = each->next) assert_true(number_at(each, "pos.1") > 2.4);
    assert_true(distance(named(me, "left-1"), named(me, "right-1")) > 8.4 + 2); // They began 8.4 m apart.
}

static double travel_of(client *me, const char *name) {
    return number_at(must(me, "{'cmd':'get','link':'%s'}", name), "link.travel");
}

static void the_crane_lifts_its_pallet_and_sets_it_down_with_its_crates(void **state) {
    client *me = start_scene("crane");
    for (int lift = 0; lift < 3; lift++) {
        must(me, "{'cmd':'step','ticks':377}"); // That is half a turn of the crank.
        assert_close(number_at(named(me, "pallet"), "pos.1"), 0.6 + 2.5 * 2.1 - 0.225, 0.05); // The line had slack.
        assert_int_equal(count_at(must(me, "{'cmd':'query','box':{'min':[4.5,5.9],'max':[7.5,7.5]}}"), "bodies"), 3);
        must(me, "{'cmd':'step','ticks':377}");
        assert_close(number_at(named(me, "pallet"), "pos.1"), 0.6, 0.01);
    }
}

static void the_gears_turn_by_their_teeth_and_the_pinion_follows_the_rack(void **state) {
    client *me = start_scene("gears");
    double least = 0;
    double most = 0;
    for (int i = 1; i <= 40; i++) {
        must(me, "{'cmd':'step','ticks':30}");
        const double turn = travel_of(me, "driver");
        assert_close(turn, 1.5 * i, 0.2);
        assert_close(travel_of(me, "second"), -turn * 10 / 24, 0.005);
        assert_close(travel_of(me, "crank"), -turn * 10 / 30, 0.005);
        assert_close(1.2 * travel_of(me, "pinion"), travel_of(me, "rack"), 0.005);
        least = fmin(least, travel_of(me, "rack"));
        most = fmax(most, travel_of(me, "rack"));
    }
    assert_close(most - least, 2 * 1.95, 0.05);
}

/// Runs a vehicle for some seconds, and checks that it stays upright. @return Its x.
static double drive(client *me, const char *body, int seconds) {
    for (int i = 0; i < 2 * seconds; i++) {
        must(me, "{'cmd':'step','ticks':30}");
        assert_close(number_at(named(me, body), "angle"), 0, 0.5);
    }
    return number_at(named(me, body), "pos.0");
}

static void the_walker_crosses_the_field_on_its_feet_and_turns_back(void **state) {
    client *me = start_scene("walker");
    assert_true(drive(me, "frame", 14) > 4);
    must(me, "{'cmd':'set','link':'engine','motor_speed':2}");
    assert_true(drive(me, "frame", 10) < 0);
    assert_close(number_at(named(me, "frame"), "pos.1"), 3.25, 0.2);
}

static void the_tracked_vehicle_climbs_the_steps_and_keeps_its_track_on(void **state) {
    enum { PLATES = 32 };
    client *me = start_scene("tracks");
    for (int seconds = 0; drive(me, "hull", 1) < 9; seconds++) assert_true(seconds < 18);
    const cJSON *bodies = at(must(me, "{'cmd':'snapshot'}"), "bodies");
    assert_close(ring_area(bodies, 0, PLATES), 3.2 * 1.14 + 1, 0.4); // It still runs round all the wheels.
    must(me, "{'cmd':'set','link':'drive','motor_speed':3}");
    assert_true(drive(me, "hull", 10) < 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(every_scene_builds_moves_and_resets),
        TEST(the_galton_boards_bins_come_out_bell_shaped),
        TEST(the_cradle_passes_the_swing_to_its_last_ball),
        TEST(the_break_scatters_the_rack_and_a_pocket_keeps_a_ball),
        TEST(the_bridge_holds_until_the_boulder_comes),
        TEST(the_player_jumps_through_a_ledge_and_rides_the_lift),
        TEST(the_planets_and_the_moon_keep_their_orbits),
        TEST(every_domino_falls),
        TEST(the_ragdoll_reaches_the_floor_in_one_piece),
        TEST(the_car_crosses_the_hills_upright_and_reverses),
        TEST(the_jellies_gather_in_the_bowl_and_keep_their_areas),
        TEST(the_lander_feels_the_pad_with_both_feet_and_takes_off),
        TEST(the_blast_throws_both_houses_outward_along_the_viaduct),
        TEST(the_crane_lifts_its_pallet_and_sets_it_down_with_its_crates),
        TEST(the_gears_turn_by_their_teeth_and_the_pinion_follows_the_rack),
        TEST(the_walker_crosses_the_field_on_its_feet_and_turns_back),
        TEST(the_tracked_vehicle_climbs_the_steps_and_keeps_its_track_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
