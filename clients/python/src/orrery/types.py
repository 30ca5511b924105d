# Made by scripts/generate from the server's command table. Do not edit.
"""The types of the commands' fields, of their replies and of events. At run time all are plain dicts and lists."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypedDict

from numpy.typing import NDArray

# A vector in a reply or an event, as [x, y].
Vec2 = list[float]

# A vector in any of the forms that a command takes.
Vec2Input = Sequence[float] | Mapping[str, float] | NDArray[Any]

# A vector that may leave one axis as it is.
PartialVec2 = Sequence[float | None] | Mapping[str, float | None] | NDArray[Any]

# An id, or a name.
Ref = int | str

# A whole command, with its name in "cmd".
Command = Mapping[str, Any]


class ShapeFields(TypedDict, total=False):
    """One of the shapes to give a body.

    Keys:
        shape: A body with a segment or chain cannot be dynamic. Default: circle.
        pos: In the body's frame. In m. Default: [0,0].
        angle: In the body's frame. In rad. Default: 0.
        radius: Of a circle or capsule, at least 1 mm. For other shapes, a rounding. In m. Default: 0.5 for a circle or
            capsule, else 0.
        size: A box's width and height, at least 1 mm. In m. Default: [1,1].
        length: Between a capsule's end centres, along x. In m. Default: 1.
        points: Of a polygon, segment or chain, relative to this shape's pos and angle. In m.
        holes: The outlines that are cut out of a polygon. In m. Default: none.
        loop: Whether a chain's last point joins its first. Default: false.
        density: The body's mass, if given, scales the masses of all its shapes. In kg/m2. Default: the body's.
        restitution: Bounce. Default: the body's.
        friction: Against sliding. Default: the body's.
        rolling_resistance: Against rolling. Default: the body's.
        sensor: A sensor adds no mass, unless all the shapes are sensors. Default: the body's.
        category: Two shapes meet if each one's category is in the other's mask. Default: the body's.
        mask: The categories that it meets. Default: the body's.
        group: 0 or false takes it out of the body's group. Default: the body's.
        one_way: In the body's frame. [0,0] or false makes it solid on all sides. Default: the body's.
        surface_speed: A conveyor's speed, clockwise. In m/s. Default: the body's.
        data: Up to 1 KiB that is given back as it came. Default: none.
    """

    shape: Literal["circle", "box", "polygon", "capsule", "segment", "chain"]
    pos: Vec2Input
    angle: float
    radius: float
    size: Vec2Input
    length: float
    points: Sequence[Vec2Input]
    holes: Sequence[Sequence[Vec2Input]] | Literal[False]
    loop: bool
    density: float
    restitution: float | Literal[False]
    friction: float | Literal[False]
    rolling_resistance: float | Literal[False]
    sensor: bool
    category: int
    mask: int
    group: int | Literal[False]
    one_way: Vec2Input | Literal[False]
    surface_speed: float
    data: Any


class AddCharacter(TypedDict, total=False):
    """Keys:
        max_slope: It stands still on a slope up to this, and slides off a steeper one. In rad. Default: 0.8.
        step: It walks up steps up to this, and keeps to the ground going down them. In m. Default: 0.3.
        accel: How fast it takes up a drive on the ground, or with no gravity. It pushes with its mass times this. In
            m/s2. Default: 60.
        air_accel: The same in the air. In m/s2. Default: 20.
    """

    max_slope: float
    step: float
    accel: float
    air_accel: float


class BodyFields(TypedDict, total=False):
    """A body to add.

    Keys:
        id: As get gives it. A new body has a new id.
        shape: A particle is a point mass that meets no dynamic body. Default: circle; compound if shapes is given.
        type: A kinematic body follows its vel through everything. A segment or chain cannot be dynamic. Default:
            dynamic; static for a segment or chain.
        pos: Where it is. In m. Default: [0,0].
        vel: The velocity of its centre of mass. In m/s. Default: [0,0].
        angle: Counter-clockwise. It comes back in (-pi, pi]. In rad. Default: 0.
        spin: Counter-clockwise. In rad/s. Default: 0.
        radius: Of a circle or capsule, at least 1 mm. For other shapes, a rounding; for a compound, 0. In m. Default:
            0.5 for a circle or capsule, else 0.
        size: A box's width and height, at least 1 mm. In m. Default: [1,1].
        length: Between a capsule's end centres, along x. In m. Default: 1.
        points: Of a polygon, segment or chain, relative to pos. In m.
        holes: The outlines that are cut out of a polygon. In m. Default: none.
        loop: Whether a chain's last point joins its first. Default: false.
        shapes: In place of one shape, making the body a compound: up to 65,535 if it is static, else 1,024.
        mass: 0 means static. A new size keeps the mass. In kg. Default: from density; 1 for a particle.
        density: In place of mass, which is what get gives. A compound may have both: this is for its shapes with none.
            In kg/m2. Default: 1.
        inertia: About the centre of mass. In kg m2. Default: from the shape and mass.
        center_of_mass: In the body's frame. In m. Default: from the shape.
        restitution: Bounce. Of two bodies the larger counts; given to a static or kinematic body, it decides alone.
            Default: 0.
        friction: Of two bodies the geometric mean counts; given to a static or kinematic body, it decides alone.
            Default: 0.4.
        rolling_resistance: The largest braking torque over (radius * normal force). It combines as restitution does.
            Default: 0.05.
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
        character: Makes a dynamic box or capsule a character, for drive. It stands upright unless it is given an angle.
            Default: none.
        name: Unique among the world's bodies. It serves in place of the id. Up to 256 bytes of UTF-8. Default: none.
        data: Up to 1 KiB that is given back as it came: a colour, a team. Default: none.
        temporary: It goes when this connection closes. Default: false.
        locked: It cannot be grabbed. Default: false.
        asleep: As get gives it. A new body is awake.
        grounded: As get gives it: whether a character stands.
        ground: As get gives it while a character stands: on which body, or 0 for a wall.
        ground_normal: As get gives it while a character stands: the direction out of the ground.
    """

    id: int
    shape: Literal["circle", "particle", "box", "polygon", "capsule", "segment", "chain", "compound"]
    type: Literal["dynamic", "static", "kinematic"]
    pos: Vec2Input
    vel: Vec2Input
    angle: float
    spin: float
    radius: float
    size: Vec2Input
    length: float
    points: Sequence[Vec2Input]
    holes: Sequence[Sequence[Vec2Input]] | Literal[False]
    loop: bool
    shapes: Sequence[ShapeFields]
    mass: float
    density: float
    inertia: float | Literal[False]
    center_of_mass: Vec2Input | Literal[False]
    restitution: float | Literal[False]
    friction: float | Literal[False]
    rolling_resistance: float | Literal[False]
    force: Vec2Input | Literal[False]
    torque: float
    gravity_scale: float
    fixed_rotation: bool
    max_speed: float | Literal[False]
    drag: float | Literal[False]
    spin_drag: float | Literal[False]
    ground_friction: float
    sensor: bool
    category: int
    mask: int
    group: int | Literal[False]
    one_way: Vec2Input | Literal[False]
    surface_speed: float
    attraction: float
    character: BodyFieldsCharacter | Literal[True] | Literal[False]
    name: str | Literal[False]
    data: Any
    temporary: bool
    locked: bool
    asleep: bool
    grounded: bool
    ground: int
    ground_normal: Vec2Input


class BodyFieldsCharacter(TypedDict, total=False):
    """Keys:
        max_slope: It stands still on a slope up to this, and slides off a steeper one. In rad. Default: 0.8.
        step: It walks up steps up to this, and keeps to the ground going down them. In m. Default: 0.3.
        accel: How fast it takes up a drive on the ground, or with no gravity. It pushes with its mass times this. In
            m/s2. Default: 60.
        air_accel: The same in the air. In m/s2. Default: 20.
    """

    max_slope: float
    step: float
    accel: float
    air_accel: float


class _AddReply(TypedDict, total=False):
    id: str | int
    body: int
    bodies: list[int]


class AddReply(_AddReply):
    """The reply to `add`."""

    ok: Literal[True]
    tick: int


class SetCharacter(TypedDict, total=False):
    """Keys:
        max_slope: It stands still on a slope up to this, and slides off a steeper one. In rad. Default: 0.8.
        step: It walks up steps up to this, and keeps to the ground going down them. In m. Default: 0.3.
        accel: How fast it takes up a drive on the ground, or with no gravity. It pushes with its mass times this. In
            m/s2. Default: 60.
        air_accel: The same in the air. In m/s2. Default: 20.
    """

    max_slope: float
    step: float
    accel: float
    air_accel: float


class SetLimits(TypedDict):
    """Keys:
        lower: The least.
        upper: The most.
    """

    lower: float
    upper: float


class _SetReply(TypedDict, total=False):
    id: str | int
    applies_at: int
    ticket: int


class SetReply(_SetReply):
    """The reply to `set`."""

    ok: Literal[True]
    tick: int


class _RemoveReply(TypedDict, total=False):
    id: str | int
    applies_at: int
    ticket: int


class RemoveReply(_RemoveReply):
    """The reply to `remove`."""

    ok: Literal[True]
    tick: int


class _PushReply(TypedDict, total=False):
    id: str | int
    applies_at: int
    ticket: int


class PushReply(_PushReply):
    """The reply to `push`."""

    ok: Literal[True]
    tick: int


class _ExplodeReply(TypedDict, total=False):
    id: str | int
    applies_at: int
    ticket: int


class ExplodeReply(_ExplodeReply):
    """The reply to `explode`."""

    ok: Literal[True]
    tick: int


class _ForceReply(TypedDict, total=False):
    id: str | int
    applies_at: int
    ticket: int


class ForceReply(_ForceReply):
    """The reply to `force`."""

    ok: Literal[True]
    tick: int


class _DriveReply(TypedDict, total=False):
    id: str | int
    applies_at: int
    ticket: int
    jumped: bool


class DriveReply(_DriveReply):
    """The reply to `drive`."""

    ok: Literal[True]
    tick: int


class LinkLimits(TypedDict):
    """Keys:
        lower: The least.
        upper: The most.
    """

    lower: float
    upper: float


class LinkFields(TypedDict, total=False):
    """A link to add.

    Keys:
        id: As get gives it. A new link has a new id.
        kind: A rope is a rod that only pulls. From hinge on, they are the joints. Default: spring if frequency,
            stiffness or damping is given, else rod.
        a: The body at one end. A gear takes its bodies from its links.
        b: The body at the other end.
        at: The world point at which a joint joins two bodies, in place of at_a and at_b. In m. Default: the pos of b.
        link_a: A hinge or slider. A gear keeps travel_a + ratio * travel_b as it is, and goes when either link does.
        link_b: The other hinge or slider.
        length: Of a rod, rope or spring, at rest. Of a pulley, the most that length_a + ratio * length_b may be. In m.
            Default: the present distance.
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
        area: Links that run from a to b counter-clockwise round a closed ring keep the sum of their areas inside it. In
            m2. Default: 0.
        axis: The direction of travel, in the frame of a; with an anchor, of the world. For a motor, the one direction
            of its force, always in the frame of a. Default: [1,0] for a slider, [0,1] for a wheel, none for a motor.
        limits: Of a hinge's turn in rad, which may span many turns, or a slider's or wheel's travel in m. Default:
            none.
        motor_speed: Of b against a, or of a against an anchor: rad/s counter-clockwise, or m/s for a slider. Default:
            0.
        max_motor_force: The motor's strength: N m, or N for a slider. With no motor_speed it is a brake. Default: 0: no
            motor.
        ratio: What the travel of link_b counts for in a gear, or the length to b in a pulley, where it is positive. Its
            size is at least 1e-6. Default: 1.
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
        force: As get gives it: what it last bore, up to 1e15. In N.
        asleep: As get gives it. A new link is awake.
    """

    id: int
    kind: Literal["rod", "rope", "spring", "hinge", "weld", "slider", "wheel", "gear", "pulley", "motor"]
    a: Ref
    b: Ref
    at: Vec2Input
    link_a: Ref
    link_b: Ref
    length: float
    angle: float
    vel: Vec2Input
    spin: float
    anchor: Vec2Input
    at_a: Vec2Input
    at_b: Vec2Input
    compliance: float
    frequency: float | Literal[False]
    stiffness: float | Literal[False]
    damping: float
    target: float
    area: float
    axis: Vec2Input | Literal[False]
    limits: LinkFieldsLimits | Literal[False]
    motor_speed: float
    max_motor_force: float
    ratio: float
    over_a: Vec2Input
    over_b: Vec2Input
    max_force: float
    max_torque: float
    break_force: float | Literal[False]
    collide: bool
    name: str | Literal[False]
    travel: float
    travel_speed: float
    force: float
    asleep: bool


class LinkFieldsLimits(TypedDict):
    """Keys:
        lower: The least.
        upper: The most.
    """

    lower: float
    upper: float


class _LinkReply(TypedDict, total=False):
    id: str | int
    link: int
    links: list[int]


class LinkReply(_LinkReply):
    """The reply to `link`."""

    ok: Literal[True]
    tick: int


class _GrabReply(TypedDict, total=False):
    id: str | int


class GrabReply(_GrabReply):
    """The reply to `grab`."""

    ok: Literal[True]
    tick: int
    grab: int
    body: int


class _MoveReply(TypedDict, total=False):
    id: str | int
    applies_at: int
    ticket: int


class MoveReply(_MoveReply):
    """The reply to `move`."""

    ok: Literal[True]
    tick: int


class _ReleaseReply(TypedDict, total=False):
    id: str | int
    applies_at: int
    ticket: int


class ReleaseReply(_ReleaseReply):
    """The reply to `release`."""

    ok: Literal[True]
    tick: int


class _RopeReply(TypedDict, total=False):
    id: str | int


class RopeReply(_RopeReply):
    """The reply to `rope`."""

    ok: Literal[True]
    tick: int
    bodies: list[int]
    links: list[int]


class _ClothReply(TypedDict, total=False):
    id: str | int


class ClothReply(_ClothReply):
    """The reply to `cloth`."""

    ok: Literal[True]
    tick: int
    bodies: list[int]
    links: list[int]


class _BlobReply(TypedDict, total=False):
    id: str | int


class BlobReply(_BlobReply):
    """The reply to `blob`."""

    ok: Literal[True]
    tick: int
    bodies: list[int]
    links: list[int]


class _GetReply(TypedDict, total=False):
    id: str | int
    body: Body
    link: Link


class GetReply(_GetReply):
    """The reply to `get`."""

    ok: Literal[True]
    tick: int


class _Body(TypedDict, total=False):
    size: Vec2
    length: float
    points: list[Vec2]
    holes: list[list[Vec2]]
    loop: bool
    shapes: list[Shape]
    density: float
    inertia: float
    center_of_mass: Vec2
    restitution: float
    friction: float
    rolling_resistance: float
    force: Vec2
    max_speed: float
    drag: float
    spin_drag: float
    group: int
    one_way: Vec2
    character: BodyCharacter | Literal[False]
    name: str
    data: Any
    grounded: bool
    ground: int
    ground_normal: Vec2


class Body(_Body):
    """A body, as the server gives it.

    Keys:
        id: As get gives it. A new body has a new id.
        shape: A particle is a point mass that meets no dynamic body. Default: circle; compound if shapes is given.
        type: A kinematic body follows its vel through everything. A segment or chain cannot be dynamic. Default:
            dynamic; static for a segment or chain.
        pos: Where it is. In m. Default: [0,0].
        vel: The velocity of its centre of mass. In m/s. Default: [0,0].
        angle: Counter-clockwise. It comes back in (-pi, pi]. In rad. Default: 0.
        spin: Counter-clockwise. In rad/s. Default: 0.
        radius: Of a circle or capsule, at least 1 mm. For other shapes, a rounding; for a compound, 0. In m. Default:
            0.5 for a circle or capsule, else 0.
        size: A box's width and height, at least 1 mm. In m. Default: [1,1].
        length: Between a capsule's end centres, along x. In m. Default: 1.
        points: Of a polygon, segment or chain, relative to pos. In m.
        holes: The outlines that are cut out of a polygon. In m. Default: none.
        loop: Whether a chain's last point joins its first. Default: false.
        shapes: In place of one shape, making the body a compound: up to 65,535 if it is static, else 1,024.
        mass: 0 means static. A new size keeps the mass. In kg. Default: from density; 1 for a particle.
        density: In place of mass, which is what get gives. A compound may have both: this is for its shapes with none.
            In kg/m2. Default: 1.
        inertia: About the centre of mass. In kg m2. Default: from the shape and mass.
        center_of_mass: In the body's frame. In m. Default: from the shape.
        restitution: Bounce. Of two bodies the larger counts; given to a static or kinematic body, it decides alone.
            Default: 0.
        friction: Of two bodies the geometric mean counts; given to a static or kinematic body, it decides alone.
            Default: 0.4.
        rolling_resistance: The largest braking torque over (radius * normal force). It combines as restitution does.
            Default: 0.05.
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
        character: Makes a dynamic box or capsule a character, for drive. It stands upright unless it is given an angle.
            Default: none.
        name: Unique among the world's bodies. It serves in place of the id. Up to 256 bytes of UTF-8. Default: none.
        data: Up to 1 KiB that is given back as it came: a colour, a team. Default: none.
        temporary: It goes when this connection closes. Default: false.
        locked: It cannot be grabbed. Default: false.
        asleep: As get gives it. A new body is awake.
        grounded: As get gives it: whether a character stands.
        ground: As get gives it while a character stands: on which body, or 0 for a wall.
        ground_normal: As get gives it while a character stands: the direction out of the ground.
    """

    id: int
    shape: Literal["circle", "particle", "box", "polygon", "capsule", "segment", "chain", "compound"]
    type: Literal["dynamic", "static", "kinematic"]
    pos: Vec2
    vel: Vec2
    angle: float
    spin: float
    radius: float
    mass: float
    torque: float
    gravity_scale: float
    fixed_rotation: bool
    ground_friction: float
    sensor: bool
    category: int
    mask: int
    surface_speed: float
    attraction: float
    temporary: bool
    locked: bool
    asleep: bool


class _Shape(TypedDict, total=False):
    size: Vec2
    length: float
    points: list[Vec2]
    holes: list[list[Vec2]]
    loop: bool
    density: float
    restitution: float
    friction: float
    rolling_resistance: float
    sensor: bool
    category: int
    mask: int
    group: int
    one_way: Vec2
    surface_speed: float
    data: Any


class Shape(_Shape):
    """One of a compound body's shapes, as the server gives it.

    Keys:
        shape: A body with a segment or chain cannot be dynamic. Default: circle.
        pos: In the body's frame. In m. Default: [0,0].
        angle: In the body's frame. In rad. Default: 0.
        radius: Of a circle or capsule, at least 1 mm. For other shapes, a rounding. In m. Default: 0.5 for a circle or
            capsule, else 0.
        size: A box's width and height, at least 1 mm. In m. Default: [1,1].
        length: Between a capsule's end centres, along x. In m. Default: 1.
        points: Of a polygon, segment or chain, relative to this shape's pos and angle. In m.
        holes: The outlines that are cut out of a polygon. In m. Default: none.
        loop: Whether a chain's last point joins its first. Default: false.
        density: The body's mass, if given, scales the masses of all its shapes. In kg/m2. Default: the body's.
        restitution: Bounce. Default: the body's.
        friction: Against sliding. Default: the body's.
        rolling_resistance: Against rolling. Default: the body's.
        sensor: A sensor adds no mass, unless all the shapes are sensors. Default: the body's.
        category: Two shapes meet if each one's category is in the other's mask. Default: the body's.
        mask: The categories that it meets. Default: the body's.
        group: 0 or false takes it out of the body's group. Default: the body's.
        one_way: In the body's frame. [0,0] or false makes it solid on all sides. Default: the body's.
        surface_speed: A conveyor's speed, clockwise. In m/s. Default: the body's.
        data: Up to 1 KiB that is given back as it came. Default: none.
    """

    shape: Literal["circle", "box", "polygon", "capsule", "segment", "chain"]
    pos: Vec2
    angle: float
    radius: float


class BodyCharacter(TypedDict):
    """Keys:
        max_slope: It stands still on a slope up to this, and slides off a steeper one. In rad. Default: 0.8.
        step: It walks up steps up to this, and keeps to the ground going down them. In m. Default: 0.3.
        accel: How fast it takes up a drive on the ground, or with no gravity. It pushes with its mass times this. In
            m/s2. Default: 60.
        air_accel: The same in the air. In m/s2. Default: 20.
    """

    max_slope: float
    step: float
    accel: float
    air_accel: float


class _Link(TypedDict, total=False):
    b: int
    at: Vec2
    link_a: int
    link_b: int
    length: float
    angle: float
    vel: Vec2
    spin: float
    anchor: Vec2
    at_a: Vec2
    at_b: Vec2
    compliance: float
    frequency: float
    stiffness: float
    damping: float
    target: float
    area: float
    axis: Vec2
    limits: LinkLimits | Literal[False]
    motor_speed: float
    max_motor_force: float
    ratio: float
    over_a: Vec2
    over_b: Vec2
    max_force: float
    max_torque: float
    break_force: float
    name: str
    travel: float
    travel_speed: float


class Link(_Link):
    """A link, as the server gives it.

    Keys:
        id: As get gives it. A new link has a new id.
        kind: A rope is a rod that only pulls. From hinge on, they are the joints. Default: spring if frequency,
            stiffness or damping is given, else rod.
        a: The body at one end. A gear takes its bodies from its links.
        b: The body at the other end.
        at: The world point at which a joint joins two bodies, in place of at_a and at_b. In m. Default: the pos of b.
        link_a: A hinge or slider. A gear keeps travel_a + ratio * travel_b as it is, and goes when either link does.
        link_b: The other hinge or slider.
        length: Of a rod, rope or spring, at rest. Of a pulley, the most that length_a + ratio * length_b may be. In m.
            Default: the present distance.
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
        area: Links that run from a to b counter-clockwise round a closed ring keep the sum of their areas inside it. In
            m2. Default: 0.
        axis: The direction of travel, in the frame of a; with an anchor, of the world. For a motor, the one direction
            of its force, always in the frame of a. Default: [1,0] for a slider, [0,1] for a wheel, none for a motor.
        limits: Of a hinge's turn in rad, which may span many turns, or a slider's or wheel's travel in m. Default:
            none.
        motor_speed: Of b against a, or of a against an anchor: rad/s counter-clockwise, or m/s for a slider. Default:
            0.
        max_motor_force: The motor's strength: N m, or N for a slider. With no motor_speed it is a brake. Default: 0: no
            motor.
        ratio: What the travel of link_b counts for in a gear, or the length to b in a pulley, where it is positive. Its
            size is at least 1e-6. Default: 1.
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
        force: As get gives it: what it last bore, up to 1e15. In N.
        asleep: As get gives it. A new link is awake.
    """

    id: int
    kind: Literal["rod", "rope", "spring", "hinge", "weld", "slider", "wheel", "gear", "pulley", "motor"]
    a: int
    collide: bool
    force: float
    asleep: bool


class _SnapshotReply(TypedDict, total=False):
    id: str | int
    players: list[str]


class SnapshotReply(_SnapshotReply):
    """The reply to `snapshot`."""

    ok: Literal[True]
    tick: int
    time: float
    bodies: list[Body]
    links: list[Link]
    grabs: list[Grab]


class _Grab(TypedDict, total=False):
    max_force: float
    client: int


class Grab(_Grab):
    id: int
    body: int
    local: Vec2
    to: Vec2
    frequency: float


class _StatsReply(TypedDict, total=False):
    id: str | int
    tick_cost: float


class StatsReply(_StatsReply):
    """The reply to `stats`."""

    ok: Literal[True]
    tick: int
    time: float
    body_count: int
    awake_count: int
    link_count: int
    contact_count: int
    contacts_skipped: int
    kinetic: float
    potential: float
    momentum: Vec2
    angular_momentum: float
    asleep: bool
    hash: str


class QueryBox(TypedDict):
    """Keys:
        min: Its lower left corner. In m.
        max: Its upper right one. In m.
    """

    min: Vec2Input
    max: Vec2Input


class QueryCircle(TypedDict):
    """Keys:
        pos: Its centre. In m.
        radius: Its radius. In m.
    """

    pos: Vec2Input
    radius: float


class _QueryReply(TypedDict, total=False):
    id: str | int


class QueryReply(_QueryReply):
    """The reply to `query`."""

    ok: Literal[True]
    tick: int
    bodies: list[int]


class _RaycastReply(TypedDict, total=False):
    id: str | int
    hits: list[Hit]


class RaycastReply(_RaycastReply):
    """The reply to `raycast`."""

    ok: Literal[True]
    tick: int
    hit: Hit | None


class _Hit(TypedDict, total=False):
    shape: int


class Hit(_Hit):
    """Where a ray met a body, or a wall (body 0).

    Keys:
        shape: The index in the body's `shapes`, if it has them.
    """

    body: int
    point: Vec2
    normal: Vec2
    fraction: float


class _ContactsReply(TypedDict, total=False):
    id: str | int


class ContactsReply(_ContactsReply):
    """The reply to `contacts`."""

    ok: Literal[True]
    tick: int
    contacts: list[Contact]


class _Contact(TypedDict, total=False):
    shape: int
    other_shape: int


class Contact(_Contact):
    """A point at which the body that was asked about touches another, or a wall (body 0).

    Keys:
        shape: The index in the `shapes` of the body that was asked about, if it has them.
        other_shape: The same for `body`.
        normal: Toward the body that was asked about.
        impulse: Along the normal, over the last tick in which the bodies were awake. In N s.
    """

    body: int
    point: Vec2
    normal: Vec2
    impulse: float


class _CreateBounds(TypedDict, total=False):
    open: Sequence[Literal["left", "right", "bottom", "top"]] | Literal[False]


class CreateBounds(_CreateBounds):
    """Keys:
        min: The lower left corner. In m.
        max: The upper right corner. In m.
        open: The walls that are left out. Default: none.
    """

    min: Vec2Input
    max: Vec2Input


class CreateCapacity(TypedDict, total=False):
    """Keys:
        bodies: The most bodies. Default: the server's limit.
        links: The most links. Default: the server's limit.
    """

    bodies: int
    links: int


class _CreateReply(TypedDict, total=False):
    id: str | int
    inexact: str


class CreateReply(_CreateReply):
    """The reply to `create`."""

    ok: Literal[True]
    tick: int
    world: str
    created: bool


class _UseReply(TypedDict, total=False):
    id: str | int


class UseReply(_UseReply):
    """The reply to `use`."""

    ok: Literal[True]
    tick: int
    world: str


class _ConfigureBounds(TypedDict, total=False):
    open: Sequence[Literal["left", "right", "bottom", "top"]] | Literal[False]


class ConfigureBounds(_ConfigureBounds):
    """Keys:
        min: The lower left corner. In m.
        max: The upper right corner. In m.
        open: The walls that are left out. Default: none.
    """

    min: Vec2Input
    max: Vec2Input


class _ConfigureReply(TypedDict, total=False):
    id: str | int
    applies_at: int
    ticket: int
    settings: Settings


class ConfigureReply(_ConfigureReply):
    """The reply to `configure`."""

    ok: Literal[True]
    tick: int


class _Settings(TypedDict, total=False):
    bounds: SettingsBounds | Literal[False]
    bounce_threshold: float
    capacity: SettingsCapacity | Literal[False]


class Settings(_Settings):
    """A world's settings, as the server gives them.

    Keys:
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
        rules_budget: The Lua instructions that the rules may run in a tick, with what they call charged too. Default:
            1000000.
        rules_memory: What the rules' state, and all that one call of them makes, may take. In bytes. Default: 33554432.
        capacity: Takes memory for this much now, and refuses more. Default: it grows as needed.
    """

    gravity: Vec2
    air_drag: float
    rate: float
    substeps: int
    iterations: int
    sleep: bool
    paused: bool
    history: float
    grace: float
    prediction: bool
    seed: int
    rules_budget: int
    rules_memory: int


class _SettingsBounds(TypedDict, total=False):
    open: list[Literal["left", "right", "bottom", "top"]]


class SettingsBounds(_SettingsBounds):
    """Keys:
        min: The lower left corner. In m.
        max: The upper right corner. In m.
        open: The walls that are left out. Default: none.
    """

    min: Vec2
    max: Vec2


class SettingsCapacity(TypedDict):
    """Keys:
        bodies: The most bodies. Default: the server's limit.
        links: The most links. Default: the server's limit.
    """

    bodies: int
    links: int


class _WakeReply(TypedDict, total=False):
    id: str | int


class WakeReply(_WakeReply):
    """The reply to `wake`."""

    ok: Literal[True]
    tick: int


class _DestroyReply(TypedDict, total=False):
    id: str | int


class DestroyReply(_DestroyReply):
    """The reply to `destroy`."""

    ok: Literal[True]
    tick: int


class _PauseReply(TypedDict, total=False):
    id: str | int


class PauseReply(_PauseReply):
    """The reply to `pause`."""

    ok: Literal[True]
    tick: int


class _ResumeReply(TypedDict, total=False):
    id: str | int


class ResumeReply(_ResumeReply):
    """The reply to `resume`."""

    ok: Literal[True]
    tick: int


class _StepReply(TypedDict, total=False):
    id: str | int
    bodies: list[Motion]


class StepReply(_StepReply):
    """The reply to `step`."""

    ok: Literal[True]
    tick: int
    time: float
    hash: str
    asleep: bool


class _Motion(TypedDict, total=False):
    jump: Literal[True]


class Motion(_Motion):
    """A body in a snapshot.

    Keys:
        jump: Its position was set, so it did not travel there.
    """

    id: int
    pos: Vec2
    vel: Vec2
    angle: float
    spin: float


class _BatchReply(TypedDict, total=False):
    id: str | int
    applies_at: int
    ticket: int
    results: list[dict[str, Any]]


class BatchReply(_BatchReply):
    """The reply to `batch`."""

    ok: Literal[True]
    tick: int


class _MarkReply(TypedDict, total=False):
    id: str | int


class MarkReply(_MarkReply):
    """The reply to `mark`."""

    ok: Literal[True]
    tick: int


class _ResetReply(TypedDict, total=False):
    id: str | int


class ResetReply(_ResetReply):
    """The reply to `reset`."""

    ok: Literal[True]
    tick: int
    epoch: int


class _SaveReply(TypedDict, total=False):
    id: str | int


class SaveReply(_SaveReply):
    """The reply to `save`."""

    ok: Literal[True]
    tick: int
    scene: dict[str, Any]


class _LoadReply(TypedDict, total=False):
    id: str | int
    inexact: str


class LoadReply(_LoadReply):
    """The reply to `load`."""

    ok: Literal[True]
    tick: int
    epoch: int


class _ForkReply(TypedDict, total=False):
    id: str | int


class ForkReply(_ForkReply):
    """The reply to `fork`."""

    ok: Literal[True]
    tick: int
    world: str


class _RewindReply(TypedDict, total=False):
    id: str | int


class RewindReply(_RewindReply):
    """The reply to `rewind`."""

    ok: Literal[True]
    tick: int
    epoch: int


class _ExpectReply(TypedDict, total=False):
    id: str | int


class ExpectReply(_ExpectReply):
    """The reply to `expect`."""

    ok: Literal[True]
    tick: int
    actual: Any


class _WaitingReply(TypedDict, total=False):
    id: str | int


class WaitingReply(_WaitingReply):
    """The reply to `waiting`."""

    ok: Literal[True]
    tick: int
    waiting: list[WaitingReplyWaiting]


class _WaitingReplyWaiting(TypedDict, total=False):
    player: int
    player_name: str


class WaitingReplyWaiting(_WaitingReplyWaiting):
    ticket: int
    client: int
    command: dict[str, Any]


class _CancelReply(TypedDict, total=False):
    id: str | int


class CancelReply(_CancelReply):
    """The reply to `cancel`."""

    ok: Literal[True]
    tick: int
    cancelled: int


class SubscribeRegion(TypedDict):
    """Keys:
        min: The lower left corner. In m.
        max: The upper right corner. In m.
    """

    min: Vec2Input
    max: Vec2Input


class _SubscribeReply(TypedDict, total=False):
    id: str | int


class SubscribeReply(_SubscribeReply):
    """The reply to `subscribe`."""

    ok: Literal[True]
    tick: int


class _UnsubscribeReply(TypedDict, total=False):
    id: str | int


class UnsubscribeReply(_UnsubscribeReply):
    """The reply to `unsubscribe`."""

    ok: Literal[True]
    tick: int


class _JoinReply(TypedDict, total=False):
    id: str | int


class JoinReply(_JoinReply):
    """The reply to `join`."""

    ok: Literal[True]
    tick: int
    player_name: str


class _LeaveReply(TypedDict, total=False):
    id: str | int


class LeaveReply(_LeaveReply):
    """The reply to `leave`."""

    ok: Literal[True]
    tick: int
    player_name: str


class _InputReply(TypedDict, total=False):
    id: str | int
    replaced: Literal[True]


class InputReply(_InputReply):
    """The reply to `input`."""

    ok: Literal[True]
    tick: int
    applies_at: int


class _EmitReply(TypedDict, total=False):
    id: str | int


class EmitReply(_EmitReply):
    """The reply to `emit`."""

    ok: Literal[True]
    tick: int


class _RulesReply(TypedDict, total=False):
    id: str | int
    source: str | Literal[False]
    file: str
    last_error: RulesError


class RulesReply(_RulesReply):
    """The reply to `rules`."""

    ok: Literal[True]
    tick: int


class RulesError(TypedDict):
    """A call of a world's rules that failed, and was undone.

    Keys:
        code: "limit" for `rules_budget` and `rules_memory`, and otherwise "failed".
        message: As FILE:LINE: CAUSE.
        handler: Such as "on_tick".
    """

    code: str
    message: str
    line: int
    handler: str
    tick: int


class _StateReply(TypedDict, total=False):
    id: str | int
    input: dict[str, Literal['boolean'] | list[float]]


class StateReply(_StateReply):
    """The reply to `state`."""

    ok: Literal[True]
    tick: int
    state: dict[str, Any]
    has_rules: bool


class _HelloReply(TypedDict, total=False):
    id: str | int
    player: int
    player_name: str


class HelloReply(_HelloReply):
    """The reply to `hello`."""

    ok: Literal[True]
    version: str
    protocol: int
    physics: int
    kernel: str
    client: int
    limits: dict[str, int]
    scenes: list[str]
    role: str


class _IssueReply(TypedDict, total=False):
    id: str | int


class IssueReply(_IssueReply):
    """The reply to `issue`."""

    ok: Literal[True]
    player: int
    player_name: str
    token: str


class _PingReply(TypedDict, total=False):
    id: str | int
    tick: int
    time: float


class PingReply(_PingReply):
    """The reply to `ping`."""

    ok: Literal[True]


class _WorldsReply(TypedDict, total=False):
    id: str | int


class WorldsReply(_WorldsReply):
    """The reply to `worlds`."""

    ok: Literal[True]
    worlds: list[WorldsReplyWorlds]


class WorldsReplyWorlds(TypedDict):
    world: str
    tick: int
    body_count: int
    subscriber_count: int
    paused: bool
    asleep: bool


class _HelpReply(TypedDict, total=False):
    id: str | int
    commands: list[HelpReplyCommands]
    command: str
    summary: str
    fields: list[dict[str, Any]]
    reply: str
    example: dict[str, Any]


class HelpReply(_HelpReply):
    """The reply to `help`."""

    ok: Literal[True]


class HelpReplyCommands(TypedDict):
    name: str
    summary: str


class _WorldEvent(TypedDict, total=False):
    players: list[str]
    centers_of_mass: list[CenterOfMass]


class WorldEvent(_WorldEvent):
    """Keys:
        players: The names of those who have joined, if any have.
    """

    event: Literal["world"]
    world: str
    tick: int
    epoch: int
    time: float
    asleep: bool
    settings: Settings
    bodies: list[Body]
    links: list[Link]
    grabs: list[Grab]


class CenterOfMass(TypedDict):
    """The point that a dynamic body turns about, in its own frame. It is listed only if it is not the body's `pos`."""

    body: int
    local: Vec2


class _ChangeEvent(TypedDict, total=False):
    settings: Settings
    centers_of_mass: list[CenterOfMass]


class ChangeEvent(_ChangeEvent):
    event: Literal["change"]
    world: str
    tick: int
    bodies: list[Body]
    links: list[Link]
    grabs: list[Grab]
    removed: ChangeEventRemoved


class ChangeEventRemoved(TypedDict):
    bodies: list[int]
    links: list[int]
    grabs: list[int]


class _SnapshotEvent(TypedDict, total=False):
    full: Literal[True]
    entered: list[int]
    left: list[int]


class SnapshotEvent(_SnapshotEvent):
    event: Literal["snapshot"]
    world: str
    tick: int
    time: float
    bodies: list[Motion]


class _CollideEvent(TypedDict, total=False):
    shape_a: int
    shape_b: int


class CollideEvent(_CollideEvent):
    event: Literal["collide"]
    world: str
    tick: int
    a: int
    b: int
    speed: float
    impulse: float
    point: Vec2
    normal: Vec2


class _SeparateEvent(TypedDict, total=False):
    shape_a: int
    shape_b: int


class SeparateEvent(_SeparateEvent):
    event: Literal["separate"]
    world: str
    tick: int
    a: int
    b: int


class _SensorEvent(TypedDict, total=False):
    shape: int


class SensorEvent(_SensorEvent):
    event: Literal["sensor"]
    world: str
    tick: int
    sensor: int
    body: int
    state: Literal["enter", "leave"]


class BreakEvent(TypedDict):
    event: Literal["break"]
    world: str
    tick: int
    link: int
    a: int
    b: int
    force: float


class SleepEvent(TypedDict):
    event: Literal["sleep"]
    world: str
    tick: int
    asleep: bool


class _JoinEvent(TypedDict, total=False):
    player: int
    player_name: str


class JoinEvent(_JoinEvent):
    """Keys:
        client: It is 0 for the world's own rules.
    """

    event: Literal["join"]
    world: str
    tick: int
    client: int


class _LeaveEvent(TypedDict, total=False):
    player: int
    player_name: str


class LeaveEvent(_LeaveEvent):
    """Keys:
        client: It is 0 for the world's own rules.
    """

    event: Literal["leave"]
    world: str
    tick: int
    client: int


class _PlayerJoinEvent(TypedDict, total=False):
    player: int


class PlayerJoinEvent(_PlayerJoinEvent):
    event: Literal["player_join"]
    world: str
    tick: int
    player_name: str


class _PlayerLeaveEvent(TypedDict, total=False):
    player: int


class PlayerLeaveEvent(_PlayerLeaveEvent):
    event: Literal["player_leave"]
    world: str
    tick: int
    player_name: str


class _MessageEvent(TypedDict, total=False):
    player: int
    player_name: str
    to: list[str]


class MessageEvent(_MessageEvent):
    """Keys:
        client: It is 0 for the world's own rules.
    """

    event: Literal["message"]
    world: str
    tick: int
    client: int
    data: Any


class _StateEvent(TypedDict, total=False):
    new_rules: Literal[True]


class StateEvent(_StateEvent):
    event: Literal["state"]
    world: str
    tick: int
    state: dict[str, Any]


class _RulesEvent(TypedDict, total=False):
    print: str
    error: RulesError


class RulesEvent(_RulesEvent):
    event: Literal["rules"]
    world: str
    tick: int


class _SyncEvent(TypedDict, total=False):
    paused: Literal[True]


class SyncEvent(_SyncEvent):
    event: Literal["sync"]
    world: str
    tick: int
    physics: int
    epoch: int
    dt: float
    hash: str
    scene: dict[str, Any]


class _InputsEvent(TypedDict, total=False):
    paused: Literal[True]
    edits: list[Any]
    error: ServerError


class InputsEvent(_InputsEvent):
    event: Literal["inputs"]
    world: str
    tick: int


class _ServerError(TypedDict, total=False):
    field: str
    index: int
    line: int


class ServerError(_ServerError):
    """Keys:
        code: Such as "bad_value" or "not_found".
        message: Names the cause and the way out.
        line: In a script of rules.
    """

    code: str
    message: str


class _FailedEvent(TypedDict, total=False):
    id: str | int


class FailedEvent(_FailedEvent):
    event: Literal["failed"]
    world: str
    tick: int
    error: ServerError


class DestroyedEvent(TypedDict):
    event: Literal["destroyed"]
    world: str
    tick: int


class ClosingEvent(TypedDict):
    event: Literal["closing"]
    error: ServerError


# Any event. A test of its "event" narrows it to one kind.
Event = (
    WorldEvent
    | ChangeEvent
    | SnapshotEvent
    | CollideEvent
    | SeparateEvent
    | SensorEvent
    | BreakEvent
    | SleepEvent
    | JoinEvent
    | LeaveEvent
    | PlayerJoinEvent
    | PlayerLeaveEvent
    | MessageEvent
    | StateEvent
    | RulesEvent
    | SyncEvent
    | InputsEvent
    | FailedEvent
    | DestroyedEvent
    | ClosingEvent
)
