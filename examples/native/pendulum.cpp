// The engine embedded in C++20: times a pendulum, reading it through the zero-copy view.
#include <orrery/orrery.h>

#include <cmath>
#include <iostream>
#include <memory>
#include <span>
#include <stdexcept>

namespace {

void check(orr_status status) {
    if (status != ORR_OK) throw std::runtime_error(orr_status_text(status));
}

class World {
  public:
    explicit World(const orr_world_def &def = orr_world_def_default()) {
        orr_world *created = nullptr;
        check(orr_world_create(&def, &created));
        world.reset(created);
    }

    /// Calls one of the engine's functions on this world, which grows if it must.
    void operator()(auto function, auto... arguments) {
        orr_status status;
        ORR_WITH_ROOM(status, get(), function(get(), arguments...));
        check(status);
    }

    orr_world *get() const {
        return world.get();
    }

  private:
    std::unique_ptr<orr_world, decltype(&orr_world_destroy)> world{nullptr, orr_world_destroy};
};

/// The world's own arrays. The world cannot change while one of these lives.
class View {
  public:
    explicit View(const World &of) : world(of.get()) {
        check(orr_view_acquire(world, &view));
    }
    View(const View &) = delete;
    View &operator=(const View &) = delete;
    ~View() {
        orr_view_release(world, &view);
    }

    std::span<const orr_pos> positions() const {
        return {view.pos, view.count};
    }

  private:
    orr_world *world;
    orr_view view{};
};

} // namespace

int main() {
    World world;

    orr_body_def bob = orr_body_def_default();
    bob.shape = ORR_PARTICLE;
    bob.pos = {.x = std::sin(0.1), .y = -std::cos(0.1)};
    orr_link_def rod = orr_link_def_default();
    orr_link_id rod_id;
    world(orr_body_add, &bob, &rod.a);
    world(orr_link_add, &rod, &rod_id);

    constexpr int periods = 10;
    for (int crossings = 0; crossings <= 2 * periods;) {
        world(orr_world_step, 1.0 / 60);
        const bool on_the_left = View(world).positions().front().x < 0;
        if (on_the_left == (crossings % 2 == 0)) crossings++;
    }
    // It first crosses the middle after a quarter of a period.
    std::cout << "a 1 m pendulum has a period of " << orr_world_progress(world.get()).time / (periods + 0.25) << " s\n";
}
