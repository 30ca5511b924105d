# Made by scripts/generate from the server's command table. Do not edit.
# mypy: disable-error-code="empty-body"
"""The commands, as methods. The decorator gives each its body."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal

from . import types
from ._sender import Sender, command


class Commands(Sender):
    """A field that is None is not given."""

    @command
    def add(
        self,
        *,
        shape: Literal["circle", "particle", "box", "polygon", "capsule", "segment", "chain", "compound"] | None = None,
        type: Literal["dynamic", "static", "kinematic"] | None = None,
        pos: types.Vec2Input | None = None,
        vel: types.Vec2Input | None = None,
        angle: float | None = None,
        spin: float | None = None,
        radius: float | None = None,
        size: types.Vec2Input | None = None,
        length: float | None = None,
        points: Sequence[types.Vec2Input] | None = None,
        holes: Sequence[Sequence[types.Vec2Input]] | Literal[False] | None = None,
        loop: bool | None = None,
        shapes: Sequence[types.ShapeFields] | None = None,
        mass: float | None = None,
        density: float | None = None,
        inertia: float | Literal[False] | None = None,
        center_of_mass: types.Vec2Input | Literal[False] | None = None,
        restitution: float | Literal[False] | None = None,
        friction: float | Literal[False] | None = None,
        rolling_resistance: float | Literal[False] | None = None,
        force: types.Vec2Input | Literal[False] | None = None,
        torque: float | None = None,
        gravity_scale: float | None = None,
        fixed_rotation: bool | None = None,
        max_speed: float | Literal[False] | None = None,
        drag: float | Literal[False] | None = None,
        spin_drag: float | Literal[False] | None = None,
        ground_friction: float | None = None,
        sensor: bool | None = None,
        category: int | None = None,
        mask: int | None = None,
        group: int | Literal[False] | None = None,
        one_way: types.Vec2Input | Literal[False] | None = None,
        surface_speed: float | None = None,
        attraction: float | None = None,
        character: types.AddCharacter | Literal[True] | Literal[False] | None = None,
        name: str | Literal[False] | None = None,
        data: Any = None,
        temporary: bool | None = None,
        locked: bool | None = None,
        bodies: Sequence[types.BodyFields] | None = None,
        id: str | int | None = None,
        world: str | None = None,
    ) -> types.AddReply:
        """Adds a body, or a list of bodies.

        Args:
            shape: A particle is a point mass that meets no dynamic body. Default: circle; compound if shapes is given.
            type: A kinematic body follows its vel through everything. A segment or chain cannot be dynamic. Default:
                dynamic; static for a segment or chain.
            pos: Where it is. In m. Default: [0,0].
            vel: The velocity of its centre of mass. In m/s. Default: [0,0].
            angle: Counter-clockwise. It comes back in (-pi, pi]. In rad. Default: 0.
            spin: Counter-clockwise. In rad/s. Default: 0.
            radius: Of a circle or capsule, at least 1 mm. For other shapes, a rounding; for a compound, 0. In m.
                Default: 0.5 for a circle or capsule, else 0.
            size: A box's width and height, at least 1 mm. In m. Default: [1,1].
            length: Between a capsule's end centres, along x. In m. Default: 1.
            points: Of a polygon, segment or chain, relative to pos. In m.
            holes: The outlines that are cut out of a polygon. In m. Default: none.
            loop: Whether a chain's last point joins its first. Default: false.
            shapes: In place of one shape, making the body a compound: up to 65,535 if it is static, else 1,024.
            mass: 0 means static. A new size keeps the mass. In kg. Default: from density; 1 for a particle.
            density: In place of mass, which is what get gives. A compound may have both: this is for its shapes with
                none. In kg/m2. Default: 1.
            inertia: About the centre of mass. In kg m2. Default: from the shape and mass.
            center_of_mass: In the body's frame. In m. Default: from the shape.
            restitution: Bounce. Of two bodies the larger counts; given to a static or kinematic body, it decides alone.
                Default: 0.
            friction: Of two bodies the geometric mean counts; given to a static or kinematic body, it decides alone.
                Default: 0.4.
            rolling_resistance: The largest braking torque over (radius * normal force). It combines as restitution
                does. Default: 0.05.
            force: Held at its centre, as by the command force. In N. Default: [0,0].
            torque: Held, as by the command force. In N m. Default: 0.
            gravity_scale: How much gravity it feels. Default: 1.
            fixed_rotation: Keeps it from turning. Default: false.
            max_speed: Each tick holds its speed to this. In m/s. Default: none.
            drag: Its speed falls as exp(-drag * t). In 1/s. Default: the world's air_drag.
            spin_drag: The same for its spin. In 1/s. Default: the world's air_drag.
            ground_friction: A steady slowing that stops it and never reverses it, for a table seen from above. In m/s2.
                Default: 0.
            sensor: It reports what overlaps it, and meets no body. Default: false.
            category: Two bodies meet if each one's category is in the other's mask. Default: 1.
            mask: The categories that it meets. Default: all.
            group: Shapes of one negative group never meet, and of one positive group always do, whatever their masks.
                Default: 0: none.
            one_way: It is solid only on the side that this points to. Default: none.
            surface_speed: A conveyor's speed, clockwise: its top carries a load to the right. In m/s. Default: 0.
            attraction: G times M: it pulls every dynamic body by the inverse square of distance. In m3/s2. Default: 0.
            character: Makes a dynamic box or capsule a character, for drive. It stands upright unless it is given an
                angle. Default: none.
            name: Unique among the world's bodies. It serves in place of the id. Up to 256 bytes of UTF-8. Default:
                none.
            data: Up to 1 KiB that is given back as it came: a colour, a team. Default: none.
            temporary: It goes when this connection closes. Default: false.
            locked: It cannot be grabbed. Default: false.
            bodies: In place of the other fields: a list of such objects, added all or none.
            id: Comes back in the reply.
            world: The world it is for. Default: the connection's current world.

        Returns:
            body: its id; or bodies: their ids.
        """

    @command
    def set(
        self,
        *,
        body: types.Ref | None = None,
        link: types.Ref | None = None,
        type: Literal["dynamic", "static", "kinematic"] | None = None,
        pos: types.PartialVec2 | None = None,
        vel: types.PartialVec2 | None = None,
        angle: float | None = None,
        spin: float | None = None,
        radius: float | None = None,
        size: types.PartialVec2 | None = None,
        length: float | None = None,
        points: Sequence[types.Vec2Input] | None = None,
        holes: Sequence[Sequence[types.Vec2Input]] | Literal[False] | None = None,
        loop: bool | None = None,
        shapes: Sequence[types.ShapeFields] | None = None,
        mass: float | None = None,
        density: float | None = None,
        inertia: float | Literal[False] | None = None,
        center_of_mass: types.PartialVec2 | Literal[False] | None = None,
        restitution: float | Literal[False] | None = None,
        friction: float | Literal[False] | None = None,
        rolling_resistance: float | Literal[False] | None = None,
        force: types.PartialVec2 | Literal[False] | None = None,
        torque: float | None = None,
        gravity_scale: float | None = None,
        fixed_rotation: bool | None = None,
        max_speed: float | Literal[False] | None = None,
        drag: float | Literal[False] | None = None,
        spin_drag: float | Literal[False] | None = None,
        ground_friction: float | None = None,
        sensor: bool | None = None,
        category: int | None = None,
        mask: int | None = None,
        group: int | Literal[False] | None = None,
        one_way: types.PartialVec2 | Literal[False] | None = None,
        surface_speed: float | None = None,
        attraction: float | None = None,
        character: types.SetCharacter | Literal[True] | Literal[False] | None = None,
        name: str | Literal[False] | None = None,
        data: Any = None,
        temporary: bool | None = None,
        locked: bool | None = None,
        anchor: types.PartialVec2 | None = None,
        at_a: types.PartialVec2 | None = None,
        at_b: types.PartialVec2 | None = None,
        compliance: float | None = None,
        frequency: float | Literal[False] | None = None,
        stiffness: float | Literal[False] | None = None,
        damping: float | None = None,
        target: float | None = None,
        area: float | None = None,
        axis: types.PartialVec2 | Literal[False] | None = None,
        limits: types.SetLimits | Literal[False] | None = None,
        motor_speed: float | None = None,
        max_motor_force: float | None = None,
        ratio: float | None = None,
        over_a: types.PartialVec2 | None = None,
        over_b: types.PartialVec2 | None = None,
        max_force: float | None = None,
        max_torque: float | None = None,
        break_force: float | Literal[False] | None = None,
        collide: bool | None = None,
        at_tick: int | None = None,
        id: str | int | None = None,
        world: str | None = None,
    ) -> types.SetReply:
        """Changes a body, or a link (length, angle, vel, spin, name, and the fields from anchor on), as if made that
        way.

        Args:
            body: The body's id or name.
            link: Or the link's.
            type: A kinematic body follows its vel through everything. A segment or chain cannot be dynamic. Default:
                dynamic; static for a segment or chain.
            pos: Where it is. In m. Default: [0,0].
            vel: The velocity of its centre of mass. In m/s. Default: [0,0].
            angle: Counter-clockwise. It comes back in (-pi, pi]. In rad. Default: 0.
            spin: Counter-clockwise. In rad/s. Default: 0.
            radius: Of a circle or capsule, at least 1 mm. For other shapes, a rounding; for a compound, 0. In m.
                Default: 0.5 for a circle or capsule, else 0.
            size: A box's width and height, at least 1 mm. In m. Default: [1,1].
            length: Of a rod, rope or spring; or between a capsule's end centres, in the range that add gives. In m.
                Default: 1.
            points: Of a polygon, segment or chain, relative to pos. In m.
            holes: The outlines that are cut out of a polygon. In m. Default: none.
            loop: Whether a chain's last point joins its first. Default: false.
            shapes: In place of one shape, making the body a compound: up to 65,535 if it is static, else 1,024.
            mass: 0 means static. A new size keeps the mass. In kg. Default: from density; 1 for a particle.
            density: In place of mass, which is what get gives. A compound may have both: this is for its shapes with
                none. In kg/m2. Default: 1.
            inertia: About the centre of mass. In kg m2. Default: from the shape and mass.
            center_of_mass: In the body's frame. In m. Default: from the shape.
            restitution: Bounce. Of two bodies the larger counts; given to a static or kinematic body, it decides alone.
                Default: 0.
            friction: Of two bodies the geometric mean counts; given to a static or kinematic body, it decides alone.
                Default: 0.4.
            rolling_resistance: The largest braking torque over (radius * normal force). It combines as restitution
                does. Default: 0.05.
            force: Held at its centre, as by the command force. In N. Default: [0,0].
            torque: Held, as by the command force. In N m. Default: 0.
            gravity_scale: How much gravity it feels. Default: 1.
            fixed_rotation: Keeps it from turning. Default: false.
            max_speed: Each tick holds its speed to this. In m/s. Default: none.
            drag: Its speed falls as exp(-drag * t). In 1/s. Default: the world's air_drag.
            spin_drag: The same for its spin. In 1/s. Default: the world's air_drag.
            ground_friction: A steady slowing that stops it and never reverses it, for a table seen from above. In m/s2.
                Default: 0.
            sensor: It reports what overlaps it, and meets no body. Default: false.
            category: Two bodies meet if each one's category is in the other's mask. Default: 1.
            mask: The categories that it meets. Default: all.
            group: Shapes of one negative group never meet, and of one positive group always do, whatever their masks.
                Default: 0: none.
            one_way: It is solid only on the side that this points to. Default: none.
            surface_speed: A conveyor's speed, clockwise: its top carries a load to the right. In m/s. Default: 0.
            attraction: G times M: it pulls every dynamic body by the inverse square of distance. In m3/s2. Default: 0.
            character: Makes a dynamic box or capsule a character, for drive. It stands upright unless it is given an
                angle. Default: none.
            name: Unique among the world's bodies. It serves in place of the id. Up to 256 bytes of UTF-8. Default:
                none.
            data: Up to 1 KiB that is given back as it came: a colour, a team. Default: none.
            temporary: It goes when this connection closes. Default: false.
            locked: It cannot be grabbed. Default: false.
            anchor: A fixed world point, in place of the body b. In m.
            at_a: Where the link holds the body a, in that body's own frame. In m. Default: [0,0]; for a joint, from at.
            at_b: The same for the body b. In m. Default: [0,0]; for a joint, from at.
            compliance: How far a rod or rope gives under load. In m/N. Default: 0.
            frequency: At which its spring rings, whatever the masses. It makes a weld soft. In Hz. Default: 2; a hinge,
                slider or weld has no spring.
            stiffness: Of its spring, in place of frequency: N/m, or N m/rad for a turn. Default: none.
            damping: Its spring's damping ratio; 1 is critical. Default: 0.5.
            target: The turn or travel at which a joint's spring rests. Default: 0.
            area: Links that run from a to b counter-clockwise round a closed ring keep the sum of their areas inside
                it. In m2. Default: 0.
            axis: The direction of travel, in the frame of a; with an anchor, of the world. For a motor, the one
                direction of its force, always in the frame of a. Default: [1,0] for a slider, [0,1] for a wheel, none
                for a motor.
            limits: Of a hinge's turn in rad, which may span many turns, or a slider's or wheel's travel in m. Default:
                none.
            motor_speed: Of b against a, or of a against an anchor: rad/s counter-clockwise, or m/s for a slider.
                Default: 0.
            max_motor_force: The motor's strength: N m, or N for a slider. With no motor_speed it is a brake. Default:
                0: no motor.
            ratio: What the travel of link_b counts for in a gear, or the length to b in a pulley, where it is positive.
                Its size is at least 1e-6. Default: 1.
            over_a: The world point from which a pulley's body a hangs. In m.
            over_b: The same for the body b. In m.
            max_force: With which a link of the kind motor drives towards its vel. In N. Default: 0.
            max_torque: With which it drives towards its spin. In N m. Default: 0.
            break_force: The link breaks in a tick in which it bears more. In N. Default: none.
            collide: Whether the two linked bodies still meet. Default: false.
            at_tick: Runs it when the world is at this tick, so that the next is the first to show it. Default: now.
            id: Comes back in the reply.
            world: The world it is for. Default: the connection's current world.
        """

    @command
    def remove(
        self,
        *,
        body: types.Ref | None = None,
        link: types.Ref | None = None,
        at_tick: int | None = None,
        id: str | int | None = None,
        world: str | None = None,
    ) -> types.RemoveReply:
        """Removes a body, with its links and grabs, or a link, with its gears.

        Args:
            body: The body's id or name.
            link: Or the link's.
            at_tick: Runs it when the world is at this tick, so that the next is the first to show it. Default: now.
            id: Comes back in the reply.
            world: The world it is for. Default: the connection's current world.
        """

    @command
    def push(
        self,
        *,
        body: types.Ref,
        impulse: types.Vec2Input | None = None,
        at: types.Vec2Input | None = None,
        angular: float | None = None,
        at_tick: int | None = None,
        id: str | int | None = None,
        world: str | None = None,
    ) -> types.PushReply:
        """Gives a dynamic body an impulse.

        Args:
            body: The body's id or name.
            impulse: Its velocity changes by this over its mass, and must stay within 10 km/s. In N s. Default: [0,0].
            at: A world point. In m. Default: its centre.
            angular: Counter-clockwise. In N m s. Default: 0.
            at_tick: Runs it when the world is at this tick, so that the next is the first to show it. Default: now.
            id: Comes back in the reply.
            world: The world it is for. Default: the connection's current world.
        """

    @command
    def explode(
        self,
        *,
        pos: types.Vec2Input,
        radius: float,
        impulse: float,
        mask: int | None = None,
        at_tick: int | None = None,
        id: str | int | None = None,
        world: str | None = None,
    ) -> types.ExplodeReply:
        """Pushes each dynamic body in range away from a point.

        Args:
            pos: The centre of the blast. In m.
            radius: The push fades to 0 at this distance. In m.
            impulse: For each metre of outline that faces the blast. A negative one pulls. In N s/m.
            mask: Only shapes with a category in it. Default: all.
            at_tick: Runs it when the world is at this tick, so that the next is the first to show it. Default: now.
            id: Comes back in the reply.
            world: The world it is for. Default: the connection's current world.
        """

    @command
    def force(
        self,
        *,
        body: types.Ref,
        force: types.Vec2Input | Literal[False] | None = None,
        torque: float | None = None,
        at_tick: int | None = None,
        id: str | int | None = None,
        world: str | None = None,
    ) -> types.ForceReply:
        """Holds a force or a torque on a dynamic body, each until it is replaced.

        Args:
            body: The body's id or name.
            force: Acts at the centre. In N. Default: as it is.
            torque: Counter-clockwise. In N m. Default: as it is.
            at_tick: Runs it when the world is at this tick, so that the next is the first to show it. Default: now.
            id: Comes back in the reply.
            world: The world it is for. Default: the connection's current world.
        """

    @command
    def drive(
        self,
        *,
        body: types.Ref,
        speed: float | None = None,
        jump: float | None = None,
        drop: bool | None = None,
        vel: types.Vec2Input | None = None,
        at_tick: int | None = None,
        id: str | int | None = None,
        world: str | None = None,
    ) -> types.DriveReply:
        """Makes a character walk, jump or drop. One that changes nothing wakes nothing.

        Args:
            body: The character's id or name.
            speed: To the right, along the ground and relative to it. It is held until it is replaced. In m/s. Default:
                as it is.
            jump: A speed upwards, given once, and only on the ground or within 0.1 s of walking off it. In m/s.
                Default: 0: none.
            drop: On a one-way ledge it falls through, in place of any jump. Default: false.
            vel: In place of speed, for a character that feels no gravity. It is held too. In m/s. Default: as it is.
            at_tick: Runs it when the world is at this tick, so that the next is the first to show it. Default: now.
            id: Comes back in the reply.
            world: The world it is for. Default: the connection's current world.

        Returns:
            jumped: whether it did.
        """

    @command
    def link(
        self,
        *,
        kind: Literal[
            "rod", "rope", "spring", "hinge", "weld", "slider", "wheel", "gear", "pulley", "motor"
        ] | None = None,
        a: types.Ref | None = None,
        b: types.Ref | None = None,
        at: types.Vec2Input | None = None,
        link_a: types.Ref | None = None,
        link_b: types.Ref | None = None,
        length: float | None = None,
        angle: float | None = None,
        vel: types.Vec2Input | None = None,
        spin: float | None = None,
        anchor: types.Vec2Input | None = None,
        at_a: types.Vec2Input | None = None,
        at_b: types.Vec2Input | None = None,
        compliance: float | None = None,
        frequency: float | Literal[False] | None = None,
        stiffness: float | Literal[False] | None = None,
        damping: float | None = None,
        target: float | None = None,
        area: float | None = None,
        axis: types.Vec2Input | Literal[False] | None = None,
        limits: types.LinkLimits | Literal[False] | None = None,
        motor_speed: float | None = None,
        max_motor_force: float | None = None,
        ratio: float | None = None,
        over_a: types.Vec2Input | None = None,
        over_b: types.Vec2Input | None = None,
        max_force: float | None = None,
        max_torque: float | None = None,
        break_force: float | Literal[False] | None = None,
        collide: bool | None = None,
        name: str | Literal[False] | None = None,
        travel: float | None = None,
        travel_speed: float | None = None,
        links: Sequence[types.LinkFields] | None = None,
        id: str | int | None = None,
        world: str | None = None,
    ) -> types.LinkReply:
        """Joins two bodies, or a body and a fixed point, by a rod, rope, spring or joint.

        Args:
            kind: A rope is a rod that only pulls. From hinge on, they are the joints. Default: spring if frequency,
                stiffness or damping is given, else rod.
            a: The body at one end. A gear takes its bodies from its links.
            b: The body at the other end.
            at: The world point at which a joint joins two bodies, in place of at_a and at_b. In m. Default: the pos of
                b.
            link_a: A hinge or slider. A gear keeps travel_a + ratio * travel_b as it is, and goes when either link
                does.
            link_b: The other hinge or slider.
            length: Of a rod, rope or spring, at rest. Of a pulley, the most that length_a + ratio * length_b may be. In
                m. Default: the present distance.
            angle: The angle of b against a that a weld or slider holds, and that a hinge's limits count from. In rad.
                Default: as the bodies stand.
            vel: The velocity that a motor drives towards: of b against a, or of a alone. In m/s. Default: [0,0].
            spin: The same for its spin. In rad/s. Default: 0.
            anchor: A fixed world point, in place of the body b. In m.
            at_a: Where the link holds the body a, in that body's own frame. In m. Default: [0,0]; for a joint, from at.
            at_b: The same for the body b. In m. Default: [0,0]; for a joint, from at.
            compliance: How far a rod or rope gives under load. In m/N. Default: 0.
            frequency: At which its spring rings, whatever the masses. It makes a weld soft. In Hz. Default: 2; a hinge,
                slider or weld has no spring.
            stiffness: Of its spring, in place of frequency: N/m, or N m/rad for a turn. Default: none.
            damping: Its spring's damping ratio; 1 is critical. Default: 0.5.
            target: The turn or travel at which a joint's spring rests. Default: 0.
            area: Links that run from a to b counter-clockwise round a closed ring keep the sum of their areas inside
                it. In m2. Default: 0.
            axis: The direction of travel, in the frame of a; with an anchor, of the world. For a motor, the one
                direction of its force, always in the frame of a. Default: [1,0] for a slider, [0,1] for a wheel, none
                for a motor.
            limits: Of a hinge's turn in rad, which may span many turns, or a slider's or wheel's travel in m. Default:
                none.
            motor_speed: Of b against a, or of a against an anchor: rad/s counter-clockwise, or m/s for a slider.
                Default: 0.
            max_motor_force: The motor's strength: N m, or N for a slider. With no motor_speed it is a brake. Default:
                0: no motor.
            ratio: What the travel of link_b counts for in a gear, or the length to b in a pulley, where it is positive.
                Its size is at least 1e-6. Default: 1.
            over_a: The world point from which a pulley's body a hangs. In m.
            over_b: The same for the body b. In m.
            max_force: With which a link of the kind motor drives towards its vel. In N. Default: 0.
            max_torque: With which it drives towards its spin. In N m. Default: 0.
            break_force: The link breaks in a tick in which it bears more. In N. Default: none.
            collide: Whether the two linked bodies still meet. Default: false.
            name: Unique among the world's links. It serves in place of the id. Up to 256 bytes of UTF-8. Default: none.
            travel: As get gives it: a hinge's turn in rad, or a slider's or wheel's travel in m. A new hinge takes its
                whole turns from it. Default: 0.
            travel_speed: As get gives it: the rate of travel.
            links: In place of the other fields: a list of such objects, added all or none.
            id: Comes back in the reply.
            world: The world it is for. Default: the connection's current world.

        Returns:
            link: its id; or links: their ids.
        """

    @command
    def grab(
        self,
        *,
        body: types.Ref | None = None,
        at: types.Vec2Input | None = None,
        local: types.Vec2Input | None = None,
        to: types.Vec2Input | None = None,
        frequency: float | None = None,
        max_force: float | Literal[False] | None = None,
        id: str | int | None = None,
        world: str | None = None,
    ) -> types.GrabReply:
        """Takes hold of a dynamic body, until it is released or this connection closes.

        Args:
            body: The body's id or name. Default: the dynamic body under at.
            at: The world point to take hold at. In m.
            local: Or that point in the body's own frame. In m. Default: [0,0].
            to: Where the point is held. In m. Default: where the point is.
            frequency: How stiff the hold is. It is critically damped. In Hz. Default: 8.
            max_force: The hardest that it pulls. In N. Default: its mass times 1,000 m/s2.
            id: Comes back in the reply.
            world: The world it is for. Default: the connection's current world.

        Returns:
            grab: its id; body: the one that is held.
        """

    @command
    def move(
        self,
        *,
        grab: types.Ref | None = None,
        body: types.Ref | None = None,
        to: types.Vec2Input,
        ticks: int | None = None,
        at_tick: int | None = None,
        id: str | int | None = None,
        world: str | None = None,
    ) -> types.MoveReply:
        """Moves a grab's target, or sends a kinematic body somewhere, where it stops.

        Args:
            grab: The grab's id. Default: this connection's latest.
            body: Or a kinematic body, which carries and hits things.
            to: The world point to go to. In m.
            ticks: How long the body takes. Default: 1.
            at_tick: Runs it when the world is at this tick, so that the next is the first to show it. Default: now.
            id: Comes back in the reply.
            world: The world it is for. Default: the connection's current world.
        """

    @command
    def release(
        self,
        *,
        grab: types.Ref | None = None,
        vel: types.Vec2Input | None = None,
        at_tick: int | None = None,
        id: str | int | None = None,
        world: str | None = None,
    ) -> types.ReleaseReply:
        """Ends a grab.

        Args:
            grab: The grab's id. Default: this connection's latest.
            vel: The body leaves with this: a throw. In m/s. Default: the body's own.
            at_tick: Runs it when the world is at this tick, so that the next is the first to show it. Default: now.
            id: Comes back in the reply.
            world: The world it is for. Default: the connection's current world.
        """

    @command
    def rope(
        self,
        *,
        from_: types.Vec2Input,
        to: types.Vec2Input,
        a: types.Ref | None = None,
        b: types.Ref | None = None,
        pin: Sequence[Literal["from", "to"]] | None = None,
        segments: int | None = None,
        length: float | None = None,
        radius: float | None = None,
        mass: float | None = None,
        compliance: float | None = None,
        break_force: float | Literal[False] | None = None,
        vel: types.Vec2Input | None = None,
        friction: float | Literal[False] | None = None,
        drag: float | Literal[False] | None = None,
        category: int | None = None,
        mask: int | None = None,
        data: Any = None,
        temporary: bool | None = None,
        id: str | int | None = None,
        world: str | None = None,
    ) -> types.RopeReply:
        """Adds a row of beads, joined by links that only pull.

        Args:
            from_: Where it starts. In m.
            to: Where it ends. In m.
            a: A body to tie it to, at the point from.
            b: A body to tie it to, at the point to.
            pin: The ends that are fixed where they are. Default: neither.
            segments: How many links. Default: 20.
            length: More leaves it slack. In m. Default: the distance between its ends.
            radius: Of each bead. In m. Default: a third of the distance between beads.
            mass: Of the whole, shared evenly. Each body needs at least 1e-6 kg. In kg. Default: 1.
            compliance: How far each link gives under load. In m/N. Default: 0; for a blob, enough to wobble.
            break_force: It tears wherever a link bears more. In N. Default: none.
            vel: This and the rest are given to each body, as by add. In m/s. Default: [0,0].
            friction: Its grip. Default: 0.4.
            drag: Calms it. In 1/s. Default: the world's air_drag.
            category: What it is, for masks. Default: 1.
            mask: The categories that it meets. Default: all.
            data: Up to 1 KiB that is given back as it came. Default: none.
            temporary: It goes when this connection closes. Default: false.
            id: Comes back in the reply.
            world: The world it is for. Default: the connection's current world.

        Returns:
            bodies, links: their ids.
        """

    @command
    def cloth(
        self,
        *,
        pos: types.Vec2Input | None = None,
        size: types.Vec2Input | None = None,
        columns: int | None = None,
        rows: int | None = None,
        pin: Literal["top", "corners", "none"] | None = None,
        radius: float | None = None,
        mass: float | None = None,
        compliance: float | None = None,
        break_force: float | Literal[False] | None = None,
        vel: types.Vec2Input | None = None,
        friction: float | Literal[False] | None = None,
        drag: float | Literal[False] | None = None,
        category: int | None = None,
        mask: int | None = None,
        data: Any = None,
        temporary: bool | None = None,
        id: str | int | None = None,
        world: str | None = None,
    ) -> types.ClothReply:
        """Adds a grid of knots, row by row from the top left, joined by rods.

        Args:
            pos: Its centre. Each of its bodies must lie within 100 km of the origin. In m. Default: [0,0].
            size: Its width and height. In m. Default: [2,2].
            columns: Knots across. Default: 10.
            rows: Knots down. Default: 10.
            pin: Which knots are static: the top row, its two ends, or none. Default: top.
            radius: Makes the knots circles, so that they meet dynamic bodies. In m. Default: none: they are particles.
            mass: Of the whole, shared evenly. Each body needs at least 1e-6 kg. In kg. Default: 1.
            compliance: How far each link gives under load. In m/N. Default: 0; for a blob, enough to wobble.
            break_force: It tears wherever a link bears more. In N. Default: none.
            vel: This and the rest are given to each body, as by add. In m/s. Default: [0,0].
            friction: Its grip. Default: 0.4.
            drag: Calms it. In 1/s. Default: the world's air_drag.
            category: What it is, for masks. Default: 1.
            mask: The categories that it meets. Default: all.
            data: Up to 1 KiB that is given back as it came. Default: none.
            temporary: It goes when this connection closes. Default: false.
            id: Comes back in the reply.
            world: The world it is for. Default: the connection's current world.

        Returns:
            bodies, links: their ids.
        """

    @command
    def blob(
        self,
        *,
        pos: types.Vec2Input | None = None,
        radius: float | None = None,
        segments: int | None = None,
        mass: float | None = None,
        compliance: float | None = None,
        break_force: float | Literal[False] | None = None,
        vel: types.Vec2Input | None = None,
        friction: float | Literal[False] | None = None,
        drag: float | Literal[False] | None = None,
        category: int | None = None,
        mask: int | None = None,
        data: Any = None,
        temporary: bool | None = None,
        id: str | int | None = None,
        world: str | None = None,
    ) -> types.BlobReply:
        """Adds a ring of beads, counter-clockwise, that keeps its area.

        Args:
            pos: Its centre. Each of its bodies must lie within 100 km of the origin. In m. Default: [0,0].
            radius: To the outside of its beads. In m. Default: 1.
            segments: How many beads, and links. Default: 24.
            mass: Of the whole, shared evenly. Each body needs at least 1e-6 kg. In kg. Default: 1.
            compliance: How far each link gives under load. In m/N. Default: 0; for a blob, enough to wobble.
            break_force: It tears wherever a link bears more. In N. Default: none.
            vel: This and the rest are given to each body, as by add. In m/s. Default: [0,0].
            friction: Its grip. Default: 0.4.
            drag: Calms it. In 1/s. Default: the world's air_drag.
            category: What it is, for masks. Default: 1.
            mask: The categories that it meets. Default: all.
            data: Up to 1 KiB that is given back as it came. Default: none.
            temporary: It goes when this connection closes. Default: false.
            id: Comes back in the reply.
            world: The world it is for. Default: the connection's current world.

        Returns:
            bodies, links: their ids.
        """

    @command
    def get(
        self,
        *,
        body: types.Ref | None = None,
        link: types.Ref | None = None,
        id: str | int | None = None,
        world: str | None = None,
    ) -> types.GetReply:
        """Gives a body or a link, exactly.

        Args:
            body: The body's id or name.
            link: Or the link's.
            id: Comes back in the reply.
            world: The world it is for. Default: the connection's current world.

        Returns:
            body or link: its fields, with id and asleep, valid as an entry of add's bodies or link's links.
        """

    @command
    def snapshot(
        self,
        *,
        id: str | int | None = None,
        world: str | None = None,
    ) -> types.SnapshotReply:
        """Gives the whole world, exactly.

        Args:
            id: Comes back in the reply.
            world: The world it is for. Default: the connection's current world.

        Returns:
            time; bodies, links and grabs: as get gives them, in id order; players: their names, if any have joined.
        """

    @command
    def stats(
        self,
        *,
        id: str | int | None = None,
        world: str | None = None,
    ) -> types.StatsReply:
        """Gives a world's counts, energy, momentum and hash.

        Args:
            id: Comes back in the reply.
            world: The world it is for. Default: the connection's current world.

        Returns:
            time, body_count, awake_count, link_count, contact_count, contacts_skipped, kinetic, potential, momentum,
            angular_momentum, asleep, hash; while it runs, tick_cost: in s.
        """

    @command
    def query(
        self,
        *,
        point: types.Vec2Input | None = None,
        box: types.QueryBox | None = None,
        circle: types.QueryCircle | None = None,
        touching: types.Ref | None = None,
        mask: int | None = None,
        id: str | int | None = None,
        world: str | None = None,
    ) -> types.QueryReply:
        """Finds the bodies that overlap a point, a box, a circle or another body.

        Args:
            point: A world point. In m.
            box: Or an upright box.
            circle: Or a circle.
            touching: Or a body: finds the others within 1 mm of it.
            mask: Only shapes with a category in it. Default: all.
            id: Comes back in the reply.
            world: The world it is for. Default: the connection's current world.

        Returns:
            bodies: their ids, in order.
        """

    @command
    def raycast(
        self,
        *,
        from_: types.Vec2Input,
        to: types.Vec2Input,
        radius: float | None = None,
        mask: int | None = None,
        ignore: Sequence[types.Ref] | Literal[False] | None = None,
        all: bool | None = None,
        id: str | int | None = None,
        world: str | None = None,
    ) -> types.RaycastReply:
        """Finds the first thing on a line. It passes sensors, and bodies that contain from.

        Args:
            from_: Where the line starts. In m.
            to: Where it ends. In m.
            radius: Sweeps a circle along the line. A hit's point is on the surface, and its fraction is the centre's.
                In m. Default: 0.
            mask: Only shapes with a category in it. Default: all.
            ignore: The bodies to pass. Default: none.
            all: Also gives the first hit on each shape in the way. Default: false.
            id: Comes back in the reply.
            world: The world it is for. Default: the connection's current world.

        Returns:
            hit: body (0 for a wall), shape if that has shapes, point, normal and fraction; or null. With all, hits: a
            list of such, nearest first.
        """

    @command
    def contacts(
        self,
        *,
        body: types.Ref,
        id: str | int | None = None,
        world: str | None = None,
    ) -> types.ContactsReply:
        """Gives the points at which a body touched others in the last tick, also while asleep.

        Args:
            body: The body's id or name.
            id: Comes back in the reply.
            world: The world it is for. Default: the connection's current world.

        Returns:
            contacts: the other body (0 for a wall), point, normal (toward this body) and impulse of each; for a
            compound, shape is this body's and other_shape the other's.
        """

    @command
    def create(
        self,
        *,
        scene: Any = None,
        gravity: types.Vec2Input | None = None,
        bounds: types.CreateBounds | Literal[False] | None = None,
        air_drag: float | None = None,
        rate: float | None = None,
        substeps: int | None = None,
        iterations: int | None = None,
        bounce_threshold: float | Literal[False] | None = None,
        sleep: bool | None = None,
        paused: bool | None = None,
        history: float | None = None,
        grace: float | None = None,
        prediction: bool | None = None,
        seed: int | None = None,
        rules_budget: int | None = None,
        rules_memory: int | None = None,
        capacity: types.CreateCapacity | Literal[False] | None = None,
        if_exists: Literal["error", "use", "replace"] | None = None,
        temporary: bool | None = None,
        id: str | int | None = None,
        world: str | None = None,
    ) -> types.CreateReply:
        """Makes a world, which becomes current. With no world, it takes the name in the URL, or makes one up.

        Args:
            scene: A built-in scene's name, as hello lists them; a saved scene; or a list of commands. Settings given
                here overrule the scene's. Default: none.
            gravity: y is up. In m/s2. Default: [0,-9.81].
            bounds: Four solid walls. Default: none.
            air_drag: Speeds fall as exp(-air_drag * t). In 1/s. Default: 0.
            rate: Ticks a second. In 1/s. Default: 60.
            substeps: In a tick. Default: 4.
            iterations: The most passes over the links in a substep. Default: 16.
            bounce_threshold: Slower contacts do not bounce. In m/s. Default: the speed that gravity adds in 0.02 s.
            sleep: Whether bodies that are still for 1 s sleep. Default: true.
            paused: Only step moves a paused world. Default: false.
            history: How far back rewind can go. In s. Default: 0.
            grace: How long a player whose connections have all closed stays in the game. In s. Default: 10.
            prediction: Whether clients may predict. One that does knows the whole world, and the source of its rules.
                Default: true.
            seed: Where the rules' math.random starts. Giving it starts that again. Default: 0.
            rules_budget: The Lua instructions that the rules may run in a tick, with what they call charged too.
                Default: 1000000.
            rules_memory: What the rules' state, and all that one call of them makes, may take. In bytes. Default:
                33554432.
            capacity: Takes memory for this much now, and refuses more. Default: it grows as needed.
            if_exists: A world that is replaced keeps its subscribers, and begins a new epoch. Default: error.
            temporary: It is never stored, and goes when it is no connection's current world and has no subscriber.
                Default: false.
            id: Comes back in the reply.
            world: The world it is for. Default: the connection's current world.

        Returns:
            world: its name; created: false if it was there and is used; inexact: as for load.
        """

    @command
    def use(
        self,
        *,
        id: str | int | None = None,
        world: str | None = None,
    ) -> types.UseReply:
        """Makes a world this connection's current one.

        Args:
            id: Comes back in the reply.
            world: The world it is for. Default: the connection's current world.

        Returns:
            world: its name.
        """

    @command
    def configure(
        self,
        *,
        gravity: types.Vec2Input | None = None,
        bounds: types.ConfigureBounds | Literal[False] | None = None,
        air_drag: float | None = None,
        rate: float | None = None,
        substeps: int | None = None,
        iterations: int | None = None,
        bounce_threshold: float | Literal[False] | None = None,
        sleep: bool | None = None,
        paused: bool | None = None,
        history: float | None = None,
        grace: float | None = None,
        prediction: bool | None = None,
        seed: int | None = None,
        rules_budget: int | None = None,
        rules_memory: int | None = None,
        at_tick: int | None = None,
        id: str | int | None = None,
        world: str | None = None,
    ) -> types.ConfigureReply:
        """Changes a world's settings, and wakes its bodies.

        Args:
            gravity: y is up. In m/s2. Default: [0,-9.81].
            bounds: Four solid walls. Default: none.
            air_drag: Speeds fall as exp(-air_drag * t). In 1/s. Default: 0.
            rate: Ticks a second. In 1/s. Default: 60.
            substeps: In a tick. Default: 4.
            iterations: The most passes over the links in a substep. Default: 16.
            bounce_threshold: Slower contacts do not bounce. In m/s. Default: the speed that gravity adds in 0.02 s.
            sleep: Whether bodies that are still for 1 s sleep. Default: true.
            paused: Only step moves a paused world. Default: false.
            history: How far back rewind can go. In s. Default: 0.
            grace: How long a player whose connections have all closed stays in the game. In s. Default: 10.
            prediction: Whether clients may predict. One that does knows the whole world, and the source of its rules.
                Default: true.
            seed: Where the rules' math.random starts. Giving it starts that again. Default: 0.
            rules_budget: The Lua instructions that the rules may run in a tick, with what they call charged too.
                Default: 1000000.
            rules_memory: What the rules' state, and all that one call of them makes, may take. In bytes. Default:
                33554432.
            at_tick: Runs it when the world is at this tick, so that the next is the first to show it. Default: now.
            id: Comes back in the reply.
            world: The world it is for. Default: the connection's current world.

        Returns:
            settings: all of them.
        """

    @command
    def wake(
        self,
        *,
        id: str | int | None = None,
        world: str | None = None,
    ) -> types.WakeReply:
        """Wakes every body.

        Args:
            id: Comes back in the reply.
            world: The world it is for. Default: the connection's current world.
        """

    @command
    def destroy(
        self,
        *,
        id: str | int | None = None,
        world: str | None = None,
    ) -> types.DestroyReply:
        """Destroys a world other than main.

        Args:
            id: Comes back in the reply.
            world: The world it is for. Default: the connection's current world.
        """

    @command
    def pause(
        self,
        *,
        id: str | int | None = None,
        world: str | None = None,
    ) -> types.PauseReply:
        """Stops a world's clock, or ends another connection's step.

        Args:
            id: Comes back in the reply.
            world: The world it is for. Default: the connection's current world.
        """

    @command
    def resume(
        self,
        *,
        id: str | int | None = None,
        world: str | None = None,
    ) -> types.ResumeReply:
        """Starts a world's clock.

        Args:
            id: Comes back in the reply.
            world: The world it is for. Default: the connection's current world.
        """

    @command
    def step(
        self,
        *,
        ticks: int | None = None,
        dt: float | None = None,
        until: Literal["asleep"] | None = None,
        observe: Sequence[types.Ref] | Literal[True] | Literal[False] | None = None,
        id: str | int | None = None,
        world: str | None = None,
    ) -> types.StepReply:
        """Pauses a world and runs ticks in it, as one act.

        Args:
            ticks: How many; with until, the most. Default: 1; with until, the limit.
            dt: The length of each tick. In s. Default: 1 / rate.
            until: Stops early, once the world sleeps.
            observe: The bodies to give in the reply, or true for all that are not static. Default: none.
            id: Comes back in the reply.
            world: The world it is for. Default: the connection's current world.

        Returns:
            time, hash, asleep; with observe, bodies: as in a snapshot event, but exact.
        """

    @command
    def batch(
        self,
        *,
        commands: Sequence[types.Command],
        at_tick: int | None = None,
        id: str | int | None = None,
        world: str | None = None,
    ) -> types.BatchReply:
        """Runs commands between the same two ticks, all or none.

        Args:
            commands: Commands on this world's bodies, links, grabs and settings. Each sees those before it.
            at_tick: Runs it when the world is at this tick, so that the next is the first to show it. Default: now.
            id: Comes back in the reply.
            world: The world it is for. Default: the connection's current world.

        Returns:
            results: the reply to each.
        """

    @command
    def mark(
        self,
        *,
        id: str | int | None = None,
        world: str | None = None,
    ) -> types.MarkReply:
        """Makes the present state the one that reset returns to.

        Args:
            id: Comes back in the reply.
            world: The world it is for. Default: the connection's current world.
        """

    @command
    def reset(
        self,
        *,
        id: str | int | None = None,
        world: str | None = None,
    ) -> types.ResetReply:
        """Returns to the last mark or load, or to the world as it was created.

        Args:
            id: Comes back in the reply.
            world: The world it is for. Default: the connection's current world.

        Returns:
            epoch: one higher.
        """

    @command
    def save(
        self,
        *,
        tick: int | None = None,
        mark: bool | None = None,
        id: str | int | None = None,
        world: str | None = None,
    ) -> types.SaveReply:
        """Gives the world as a scene, from which it goes on bit for bit.

        Args:
            tick: Gives the state that a rewind to this tick would, and leaves the world as it is. Default: now.
            mark: Or gives the state that reset returns to. Default: false.
            id: Comes back in the reply.
            world: The world it is for. Default: the connection's current world.

        Returns:
            scene: one object, for load or create.
        """

    @command
    def load(
        self,
        *,
        scene: Any,
        keep_mark: bool | None = None,
        id: str | int | None = None,
        world: str | None = None,
    ) -> types.LoadReply:
        """Replaces all that is in a world by a scene, and marks it there.

        Args:
            scene: What save gave, a built-in scene's name, or a list of commands.
            keep_mark: Leaves the state that reset returns to as it is. Default: false.
            id: Comes back in the reply.
            world: The world it is for. Default: the connection's current world.

        Returns:
            epoch: one higher; inexact: why a saved scene will not go on bit for bit, if it will not.
        """

    @command
    def fork(
        self,
        *,
        as_: str | None = None,
        id: str | int | None = None,
        world: str | None = None,
    ) -> types.ForkReply:
        """Makes a paused copy of a world, marked where it starts. The current world stays.

        Args:
            as_: The copy's name. Default: made up.
            id: Comes back in the reply.
            world: The world it is for. Default: the connection's current world.

        Returns:
            world: the copy's name.
        """

    @command
    def rewind(
        self,
        *,
        tick: int,
        if_accepted: Any = None,
        id: str | int | None = None,
        world: str | None = None,
    ) -> types.RewindReply:
        """Takes a world back to how it reached an earlier tick, and forgets what came after.

        Args:
            tick: A tick within the last history seconds.
            if_accepted: A command that is tried at that tick, to no effect. If it is refused, so is the rewind.
                Default: none.
            id: Comes back in the reply.
            world: The world it is for. Default: the connection's current world.

        Returns:
            epoch: one higher.
        """

    @command
    def expect(
        self,
        *,
        body: types.Ref | None = None,
        link: types.Ref | None = None,
        field: str,
        equals: Any = None,
        within: float | None = None,
        above: float | None = None,
        below: float | None = None,
        id: str | int | None = None,
        world: str | None = None,
    ) -> types.ExpectReply:
        """Fails unless a field of a body, of a link, of the stats or of the rules' state is as given.

        Args:
            body: The body's id or name.
            link: Or the link's.
            field: As get gives it, or with no body or link as stats does: mass, pos.y, data.team, hash. Or a part of
                the rules' state: state.score.ann. Up to 120 bytes of UTF-8.
            equals: What it must be: a number, a vector or any other value.
            within: How far each number may be from equals. Default: 0.
            above: It must be greater.
            below: It must be less.
            id: Comes back in the reply.
            world: The world it is for. Default: the connection's current world.

        Returns:
            actual: the field's value.
        """

    @command
    def waiting(
        self,
        *,
        player: int | None = None,
        player_name: str | None = None,
        id: str | int | None = None,
        world: str | None = None,
    ) -> types.WaitingReply:
        """Lists the commands that wait for their at_tick. A player sees only its own.

        Args:
            player: Only those of the player with this number. Default: everyone.
            player_name: Or of the one whose token was issued with this name. Up to 64 bytes of UTF-8.
            id: Comes back in the reply.
            world: The world it is for. Default: the connection's current world.

        Returns:
            waiting: ticket, client, player, player_name and command of each, in the order they will run.
        """

    @command
    def cancel(
        self,
        *,
        ticket: int | None = None,
        player: int | None = None,
        player_name: str | None = None,
        all: bool | None = None,
        id: str | int | None = None,
        world: str | None = None,
    ) -> types.CancelReply:
        """Fails commands that wait for their at_tick. A player cancels only its own.

        Args:
            ticket: One command, by the number that its reply gave.
            player: Or all those of the player with this number.
            player_name: Or of the one whose token was issued with this name. Up to 64 bytes of UTF-8.
            all: Or all of them. Default: false.
            id: Comes back in the reply.
            world: The world it is for. Default: the connection's current world.

        Returns:
            cancelled: how many.
        """

    @command
    def subscribe(
        self,
        *,
        rate: float | None = None,
        events: Sequence[Literal[
            "collide", "separate", "sensor", "break", "sleep", "join", "leave", "player_join", "player_leave", "rules",
            "state"
        ]] | Literal[False] | None = None,
        min_speed: float | None = None,
        bodies: Sequence[types.Ref] | Literal[False] | None = None,
        region: types.SubscribeRegion | Literal[False] | None = None,
        format: Literal["json", "binary", "inputs"] | None = None,
        delta: bool | None = None,
        precision: float | None = None,
        lean: bool | None = None,
        id: str | int | None = None,
        world: str | None = None,
    ) -> types.SubscribeReply:
        """Sends a world event, then changes, snapshots and the events asked for.

        Args:
            rate: Snapshots a second of world time, one a tick at most; 0 for none. In 1/s. Default: the world's rate.
            events: The events to send as well. Default: none.
            min_speed: No collide is sent for a slower approach. In m/s. Default: 0.
            bodies: Only these bodies' events. Default: all.
            region: Snapshots show only the bodies whose pos is in this box, and tell which entered and left. Default:
                everywhere.
            format: Of snapshots. All other messages are JSON. With inputs, a client that predicts is sent the exact
                state and then what was done to it, in place of all that follows from that. Default: json.
            delta: Whether a snapshot lists only the bodies that changed since the last one sent. Default: false.
            precision: The numbers in a snapshot are multiples of this. In m. Default: 0.0001 for JSON, 0.001 for
                binary.
            lean: Leaves out defaults, and from a change all that is as it was or outside the region. A large world
                event comes in parts. Default: false.
            id: Comes back in the reply.
            world: The world it is for. Default: the connection's current world.
        """

    @command
    def unsubscribe(
        self,
        *,
        id: str | int | None = None,
        world: str | None = None,
    ) -> types.UnsubscribeReply:
        """Ends this connection's subscription to a world, if it has one.

        Args:
            id: Comes back in the reply.
            world: The world it is for. Default: the connection's current world.
        """

    @command
    def join(
        self,
        *,
        player: str | None = None,
        id: str | int | None = None,
        world: str | None = None,
    ) -> types.JoinReply:
        """Enters a world's game as a player. Joining again changes nothing.

        Args:
            player: A name to play under, of up to 64 bytes. An admin may give several, one by one. Up to 64 bytes of
                UTF-8. Default: the name in this connection's token.
            id: Comes back in the reply.
            world: The world it is for. Default: the connection's current world.

        Returns:
            player_name.
        """

    @command
    def leave(
        self,
        *,
        player: str | None = None,
        id: str | int | None = None,
        world: str | None = None,
    ) -> types.LeaveReply:
        """Takes a player out of a world's game.

        Args:
            player: An admin may name any player. Up to 64 bytes of UTF-8. Default: this connection's player.
            id: Comes back in the reply.
            world: The world it is for. Default: the connection's current world.

        Returns:
            player_name.
        """

    @command
    def input(
        self,
        *,
        data: Any,
        at_tick: int | None = None,
        player: str | None = None,
        id: str | int | None = None,
        world: str | None = None,
    ) -> types.InputReply:
        """Gives a player's input, which holds for at least one tick, and until it is replaced.

        Args:
            data: Up to 1 KiB, such as the keys that are held.
            at_tick: It holds from when the world leaves this tick, which is at most 2 s ahead. Default: now.
            player: An admin may name any player. Up to 64 bytes of UTF-8. Default: this connection's player.
            id: Comes back in the reply.
            world: The world it is for. Default: the connection's current world.

        Returns:
            applies_at: the tick from which it holds; replaced: true if 8 were queued, so that it took the place of the
            last.
        """

    @command
    def emit(
        self,
        *,
        data: Any,
        player: str | None = None,
        to: Any = None,
        id: str | int | None = None,
        world: str | None = None,
    ) -> types.EmitReply:
        """Sends a message event to a world's subscribers, in order with the rest, or to its rules.

        Args:
            data: Up to 64 KiB: scores, chat, a move in a game.
            player: The sender. An admin may name any player. Up to 64 bytes of UTF-8. Default: this connection's
                player, if it has one.
            to: "rules", or a list of players' names. Default: every subscriber.
            id: Comes back in the reply.
            world: The world it is for. Default: the connection's current world.
        """

    @command
    def rules(
        self,
        *,
        source: str | Literal[False] | None = None,
        file: str | None = None,
        id: str | int | None = None,
        world: str | None = None,
    ) -> types.RulesReply:
        """Gives a world a Lua script that runs inside its ticks, or shows the one that it has.

        Args:
            source: A Lua 5.4 script of up to 1 MiB. New rules keep the state and the timers; false takes all away. Up
                to 1048576 bytes of UTF-8. Default: as it is.
            file: What errors call the script. No file is opened. Up to 256 bytes of UTF-8. Default: rules.
            id: Comes back in the reply.
            world: The world it is for. Default: the connection's current world.

        Returns:
            last_error: the latest that these rules have made, as in the rules event; if no source was given, source and
            file.
        """

    @command
    def state(
        self,
        *,
        id: str | int | None = None,
        world: str | None = None,
    ) -> types.StateReply:
        """Gives what a world's rules keep in their table state.

        Args:
            id: Comes back in the reply.
            world: The world it is for. Default: the connection's current world.

        Returns:
            state: a table whose keys are 1 to n is a list, and any other is an object; has_rules; input: their INPUT,
            if they have one.
        """

    @command
    def hello(
        self,
        *,
        token: str | None = None,
        id: str | int | None = None,
        world: str | None = None,
    ) -> types.HelloReply:
        """Shows a token, and says what this server is.

        Args:
            token: Decides what this connection may do. A server with no tokens takes any. Up to 256 bytes of UTF-8.
                Default: the one shown before.
            id: Comes back in the reply.
            world: The world it is for. Default: the connection's current world.

        Returns:
            version, protocol, physics, kernel, limits, scenes; this connection's client number, role, player and
            player_name.
        """

    @command
    def issue(
        self,
        *,
        player: str,
        role: Literal["play", "input", "watch"] | None = None,
        expires: float | None = None,
        id: str | int | None = None,
        world: str | None = None,
    ) -> types.IssueReply:
        """Makes a player's token: for world, if given, else for all of this token's worlds.

        Args:
            player: A name, written as a world's is. All tokens for one name own the same bodies.
            role: The role input may watch, join, leave, give input and emit to the rules. Default: play.
            expires: For how long from now it lets a connection in. One that is in by then stays. In s. Default: never.
            id: Comes back in the reply.
            world: The world it is for. Default: the connection's current world.

        Returns:
            token: good until it expires, while the issuer's is; player_name; player: the number that stands for it.
        """

    @command
    def ping(
        self,
        *,
        id: str | int | None = None,
        world: str | None = None,
    ) -> types.PingReply:
        """Answers at once.

        Args:
            id: Comes back in the reply.
            world: The world it is for. Default: the connection's current world.

        Returns:
            tick and time of the current world, if there is one.
        """

    @command
    def worlds(
        self,
        *,
        id: str | int | None = None,
        world: str | None = None,
    ) -> types.WorldsReply:
        """Lists the worlds, by name.

        Args:
            id: Comes back in the reply.
            world: The world it is for. Default: the connection's current world.

        Returns:
            worlds: world, tick, body_count, subscriber_count, paused and asleep of each.
        """

    @command
    def help(
        self,
        *,
        command: str | None = None,
        id: str | int | None = None,
        world: str | None = None,
    ) -> types.HelpReply:
        """Lists the commands, or explains one.

        Args:
            command: The command to explain. Up to 64 bytes of UTF-8. Default: all.
            id: Comes back in the reply.
            world: The world it is for. Default: the connection's current world.

        Returns:
            commands: name and summary of each; or command, summary, fields, reply and example.
        """
