---@meta
-- Made by scripts/generate from the server's command table. Do not edit.

---A vector in a reply or an event. It also answers to [1] and [2].
---@class orrery.Vec2
---@field x number
---@field y number
---@field [integer] number

---A vector in either of the forms that a command takes.
---@alias orrery.Vec2Input number[]|{ x: number, y: number }|orrery.Vec2

---A vector that may leave one axis as it is.
---@alias orrery.PartialVec2 (number|nil)[]|{ x?: number, y?: number }|orrery.Vec2

---An id, or a name.
---@alias orrery.Ref number|string

---All that outlives a call: a tree of booleans, finite numbers, strings, and tables with string or integer keys.
---@type table
state = {}

---The input of each player who has joined, by name. It cannot be changed.
---@type table<string, any>
inputs = {}

---The world's tick.
---@type integer
tick = 0

---A script may set this to the fields of an input, each a range such as { -1, 1 }, or "boolean".
---@type table<string, number[]|"boolean">?
INPUT = nil

---Calls on_timer(name, data) in so many ticks.
---@param ticks integer
---@param name string
---@param data? any It is copied, and may be whatever state may hold.
function after(ticks, name, data) end

---The commands. A refusal is an error, which pcall can catch.
---@class orrery.world
world = {}

---Adds a body, or a list of bodies.
---@param fields? orrery.fields.add
---@return orrery.reply.add
function world.add(fields) end

---Changes a body, or a link (length, angle, vel, spin, name, and the fields from anchor on), as if made that way.
---@param fields? orrery.fields.set
---@return orrery.reply.set
function world.set(fields) end

---Removes a body, with its links and grabs, or a link, with its gears.
---@param fields? orrery.fields.remove
---@return orrery.reply.remove
function world.remove(fields) end

---Gives a dynamic body an impulse.
---@param fields orrery.fields.push
---@return orrery.reply.push
function world.push(fields) end

---Pushes each dynamic body in range away from a point.
---@param fields orrery.fields.explode
---@return orrery.reply.explode
function world.explode(fields) end

---Holds a force or a torque on a dynamic body, each until it is replaced.
---@param fields orrery.fields.force
---@return orrery.reply.force
function world.force(fields) end

---Makes a character walk, jump or drop. One that changes nothing wakes nothing.
---@param fields orrery.fields.drive
---@return orrery.reply.drive
function world.drive(fields) end

---Joins two bodies, or a body and a fixed point, by a rod, rope, spring or joint.
---@param fields? orrery.fields.link
---@return orrery.reply.link
function world.link(fields) end

---Takes hold of a dynamic body, until it is released or this connection closes.
---@param fields? orrery.fields.grab
---@return orrery.reply.grab
function world.grab(fields) end

---Moves a grab's target, or sends a kinematic body somewhere, where it stops.
---@param fields orrery.fields.move
---@return orrery.reply.move
function world.move(fields) end

---Ends a grab.
---@param fields? orrery.fields.release
---@return orrery.reply.release
function world.release(fields) end

---Adds a row of beads, joined by links that only pull.
---@param fields orrery.fields.rope
---@return orrery.reply.rope
function world.rope(fields) end

---Adds a grid of knots, row by row from the top left, joined by rods.
---@param fields? orrery.fields.cloth
---@return orrery.reply.cloth
function world.cloth(fields) end

---Adds a ring of beads, counter-clockwise, that keeps its area.
---@param fields? orrery.fields.blob
---@return orrery.reply.blob
function world.blob(fields) end

---Gives a body or a link, exactly.
---@param fields? orrery.fields.get
---@return orrery.reply.get
function world.get(fields) end

---Gives the whole world, exactly.
---@param fields? orrery.fields.snapshot
---@return orrery.reply.snapshot
function world.snapshot(fields) end

---Gives a world's counts, energy, momentum and hash.
---@param fields? orrery.fields.stats
---@return orrery.reply.stats
function world.stats(fields) end

---Finds the bodies that overlap a point, a box, a circle or another body.
---@param fields? orrery.fields.query
---@return orrery.reply.query
function world.query(fields) end

---Finds the first thing on a line. It passes sensors, and bodies that contain from.
---@param fields orrery.fields.raycast
---@return orrery.reply.raycast
function world.raycast(fields) end

---Gives the points at which a body touched others in the last tick, also while asleep.
---@param fields orrery.fields.contacts
---@return orrery.reply.contacts
function world.contacts(fields) end

---Changes a world's settings, and wakes its bodies.
---@param fields? orrery.fields.configure
---@return orrery.reply.configure
function world.configure(fields) end

---Wakes every body.
---@param fields? orrery.fields.wake
---@return orrery.reply.wake
function world.wake(fields) end

---Fails unless a field of a body, of a link, of the stats or of the rules' state is as given.
---@param fields orrery.fields.expect
---@return orrery.reply.expect
function world.expect(fields) end

---Sends a message event to a world's subscribers, in order with the rest, or to its rules.
---@param fields orrery.fields.emit
---@return orrery.reply.emit
function world.emit(fields) end

---Gives what a world's rules keep in their table state.
---@param fields? orrery.fields.state
---@return orrery.reply.state
function world.state(fields) end

---A script may define this, to be called when the world gets its first rules, and never on a load.
---@type fun()
on_start = nil

---A script may define this, to be called when a player joins.
---@type fun(player: string)
on_join = nil

---A script may define this, to be called when a player leaves.
---@type fun(player: string)
on_leave = nil

---A script may define this, to be called for an emit to the rules.
---@type fun(player: string?, data: any)
on_message = nil

---A script may define this, to be called before each tick.
---@type fun()
on_tick = nil

---A script may define this, to be called after a tick in which two bodies began to touch.
---@type fun(event: orrery.event.collide)
on_collide = nil

---A script may define this, to be called after a tick in which two bodies ceased to touch.
---@type fun(event: orrery.event.separate)
on_separate = nil

---A script may define this, to be called after a tick in which a body entered or left a sensor.
---@type fun(event: orrery.event.sensor)
on_sensor = nil

---A script may define this, to be called after a tick in which a link broke.
---@type fun(event: orrery.event.break)
on_break = nil

---A script may define this, to be called in the tick that after asked for.
---@type fun(name: string, data: any)
on_timer = nil

---@class orrery.fields.add
---@field shape? "circle"|"particle"|"box"|"polygon"|"capsule"|"segment"|"chain"|"compound" # A particle is a point mass that meets no dynamic body. Default: circle; compound if shapes is given.
---@field type? "dynamic"|"static"|"kinematic" # A kinematic body follows its vel through everything. A segment or chain cannot be dynamic. Default: dynamic; static for a segment or chain.
---@field pos? orrery.Vec2Input # Where it is. In m. Default: [0,0].
---@field vel? orrery.Vec2Input # The velocity of its centre of mass. In m/s. Default: [0,0].
---@field angle? number # Counter-clockwise. It comes back in (-pi, pi]. In rad. Default: 0.
---@field spin? number # Counter-clockwise. In rad/s. Default: 0.
---@field radius? number # Of a circle or capsule, at least 1 mm. For other shapes, a rounding; for a compound, 0. In m. Default: 0.5 for a circle or capsule, else 0.
---@field size? orrery.Vec2Input # A box's width and height, at least 1 mm. In m. Default: [1,1].
---@field length? number # Between a capsule's end centres, along x. In m. Default: 1.
---@field points? orrery.Vec2Input[] # Of a polygon, segment or chain, relative to pos. In m.
---@field holes? (orrery.Vec2Input[])[]|false # The outlines that are cut out of a polygon. In m. Default: none.
---@field loop? boolean # Whether a chain's last point joins its first. Default: false.
---@field shapes? orrery.ShapeFields[] # In place of one shape, making the body a compound: up to 65,535 if it is static, else 1,024.
---@field mass? number # 0 means static. A new size keeps the mass. In kg. Default: from density; 1 for a particle.
---@field density? number # In place of mass, which is what get gives. A compound may have both: this is for its shapes with none. In kg/m2. Default: 1.
---@field inertia? number|false # About the centre of mass. In kg m2. Default: from the shape and mass.
---@field center_of_mass? orrery.Vec2Input|false # In the body's frame. In m. Default: from the shape.
---@field restitution? number|false # Bounce. Of two bodies the larger counts; given to a static or kinematic body, it decides alone. Default: 0.
---@field friction? number|false # Of two bodies the geometric mean counts; given to a static or kinematic body, it decides alone. Default: 0.4.
---@field rolling_resistance? number|false # The largest braking torque over (radius * normal force). It combines as restitution does. Default: 0.05.
---@field force? orrery.Vec2Input|false # Held at its centre, as by the command force. In N. Default: [0,0].
---@field torque? number # Held, as by the command force. In N m. Default: 0.
---@field gravity_scale? number # How much gravity it feels. Default: 1.
---@field fixed_rotation? boolean # Keeps it from turning. Default: false.
---@field max_speed? number|false # Each tick holds its speed to this. In m/s. Default: none.
---@field drag? number|false # Its speed falls as exp(-drag * t). In 1/s. Default: the world's air_drag.
---@field spin_drag? number|false # The same for its spin. In 1/s. Default: the world's air_drag.
---@field ground_friction? number # A steady slowing that stops it and never reverses it, for a table seen from above. In m/s2. Default: 0.
---@field sensor? boolean # It reports what overlaps it, and meets no body. Default: false.
---@field category? number # Two bodies meet if each one's category is in the other's mask. Default: 1.
---@field mask? number # The categories that it meets. Default: all.
---@field group? number|false # Shapes of one negative group never meet, and of one positive group always do, whatever their masks. Default: 0: none.
---@field one_way? orrery.Vec2Input|false # It is solid only on the side that this points to. Default: none.
---@field surface_speed? number # A conveyor's speed, clockwise: its top carries a load to the right. In m/s. Default: 0.
---@field attraction? number # G times M: it pulls every dynamic body by the inverse square of distance. In m3/s2. Default: 0.
---@field character? orrery.fields.add.character|true|false # Makes a dynamic box or capsule a character, for drive. It stands upright unless it is given an angle. Default: none.
---@field name? string|false # Unique among the world's bodies. It serves in place of the id. Up to 256 bytes of UTF-8. Default: none.
---@field data? any # Up to 1 KiB that is given back as it came: a colour, a team. Default: none.
---@field locked? boolean # It cannot be grabbed. Default: false.
---@field bodies? orrery.BodyFields[] # In place of the other fields: a list of such objects, added all or none.

---@class orrery.ShapeFields
---@field shape? "circle"|"box"|"polygon"|"capsule"|"segment"|"chain" # A body with a segment or chain cannot be dynamic. Default: circle.
---@field pos? orrery.Vec2Input # In the body's frame. In m. Default: [0,0].
---@field angle? number # In the body's frame. In rad. Default: 0.
---@field radius? number # Of a circle or capsule, at least 1 mm. For other shapes, a rounding. In m. Default: 0.5 for a circle or capsule, else 0.
---@field size? orrery.Vec2Input # A box's width and height, at least 1 mm. In m. Default: [1,1].
---@field length? number # Between a capsule's end centres, along x. In m. Default: 1.
---@field points? orrery.Vec2Input[] # Of a polygon, segment or chain, relative to this shape's pos and angle. In m.
---@field holes? (orrery.Vec2Input[])[]|false # The outlines that are cut out of a polygon. In m. Default: none.
---@field loop? boolean # Whether a chain's last point joins its first. Default: false.
---@field density? number # The body's mass, if given, scales the masses of all its shapes. In kg/m2. Default: the body's.
---@field restitution? number|false # Bounce. Default: the body's.
---@field friction? number|false # Against sliding. Default: the body's.
---@field rolling_resistance? number|false # Against rolling. Default: the body's.
---@field sensor? boolean # A sensor adds no mass, unless all the shapes are sensors. Default: the body's.
---@field category? number # Two shapes meet if each one's category is in the other's mask. Default: the body's.
---@field mask? number # The categories that it meets. Default: the body's.
---@field group? number|false # 0 or false takes it out of the body's group. Default: the body's.
---@field one_way? orrery.Vec2Input|false # In the body's frame. [0,0] or false makes it solid on all sides. Default: the body's.
---@field surface_speed? number # A conveyor's speed, clockwise. In m/s. Default: the body's.
---@field data? any # Up to 1 KiB that is given back as it came. Default: none.

---@class orrery.fields.add.character
---@field max_slope? number # It stands still on a slope up to this, and slides off a steeper one. In rad. Default: 0.8.
---@field step? number # It walks up steps up to this, and keeps to the ground going down them. In m. Default: 0.3.
---@field accel? number # How fast it takes up a drive on the ground, or with no gravity. It pushes with its mass times this. In m/s2. Default: 60.
---@field air_accel? number # The same in the air. In m/s2. Default: 20.

---@class orrery.BodyFields
---@field id? number # As get gives it. A new body has a new id.
---@field shape? "circle"|"particle"|"box"|"polygon"|"capsule"|"segment"|"chain"|"compound" # A particle is a point mass that meets no dynamic body. Default: circle; compound if shapes is given.
---@field type? "dynamic"|"static"|"kinematic" # A kinematic body follows its vel through everything. A segment or chain cannot be dynamic. Default: dynamic; static for a segment or chain.
---@field pos? orrery.Vec2Input # Where it is. In m. Default: [0,0].
---@field vel? orrery.Vec2Input # The velocity of its centre of mass. In m/s. Default: [0,0].
---@field angle? number # Counter-clockwise. It comes back in (-pi, pi]. In rad. Default: 0.
---@field spin? number # Counter-clockwise. In rad/s. Default: 0.
---@field radius? number # Of a circle or capsule, at least 1 mm. For other shapes, a rounding; for a compound, 0. In m. Default: 0.5 for a circle or capsule, else 0.
---@field size? orrery.Vec2Input # A box's width and height, at least 1 mm. In m. Default: [1,1].
---@field length? number # Between a capsule's end centres, along x. In m. Default: 1.
---@field points? orrery.Vec2Input[] # Of a polygon, segment or chain, relative to pos. In m.
---@field holes? (orrery.Vec2Input[])[]|false # The outlines that are cut out of a polygon. In m. Default: none.
---@field loop? boolean # Whether a chain's last point joins its first. Default: false.
---@field shapes? orrery.ShapeFields[] # In place of one shape, making the body a compound: up to 65,535 if it is static, else 1,024.
---@field mass? number # 0 means static. A new size keeps the mass. In kg. Default: from density; 1 for a particle.
---@field density? number # In place of mass, which is what get gives. A compound may have both: this is for its shapes with none. In kg/m2. Default: 1.
---@field inertia? number|false # About the centre of mass. In kg m2. Default: from the shape and mass.
---@field center_of_mass? orrery.Vec2Input|false # In the body's frame. In m. Default: from the shape.
---@field restitution? number|false # Bounce. Of two bodies the larger counts; given to a static or kinematic body, it decides alone. Default: 0.
---@field friction? number|false # Of two bodies the geometric mean counts; given to a static or kinematic body, it decides alone. Default: 0.4.
---@field rolling_resistance? number|false # The largest braking torque over (radius * normal force). It combines as restitution does. Default: 0.05.
---@field force? orrery.Vec2Input|false # Held at its centre, as by the command force. In N. Default: [0,0].
---@field torque? number # Held, as by the command force. In N m. Default: 0.
---@field gravity_scale? number # How much gravity it feels. Default: 1.
---@field fixed_rotation? boolean # Keeps it from turning. Default: false.
---@field max_speed? number|false # Each tick holds its speed to this. In m/s. Default: none.
---@field drag? number|false # Its speed falls as exp(-drag * t). In 1/s. Default: the world's air_drag.
---@field spin_drag? number|false # The same for its spin. In 1/s. Default: the world's air_drag.
---@field ground_friction? number # A steady slowing that stops it and never reverses it, for a table seen from above. In m/s2. Default: 0.
---@field sensor? boolean # It reports what overlaps it, and meets no body. Default: false.
---@field category? number # Two bodies meet if each one's category is in the other's mask. Default: 1.
---@field mask? number # The categories that it meets. Default: all.
---@field group? number|false # Shapes of one negative group never meet, and of one positive group always do, whatever their masks. Default: 0: none.
---@field one_way? orrery.Vec2Input|false # It is solid only on the side that this points to. Default: none.
---@field surface_speed? number # A conveyor's speed, clockwise: its top carries a load to the right. In m/s. Default: 0.
---@field attraction? number # G times M: it pulls every dynamic body by the inverse square of distance. In m3/s2. Default: 0.
---@field character? orrery.BodyFields.character|true|false # Makes a dynamic box or capsule a character, for drive. It stands upright unless it is given an angle. Default: none.
---@field name? string|false # Unique among the world's bodies. It serves in place of the id. Up to 256 bytes of UTF-8. Default: none.
---@field data? any # Up to 1 KiB that is given back as it came: a colour, a team. Default: none.
---@field locked? boolean # It cannot be grabbed. Default: false.
---@field asleep? boolean # As get gives it. A new body is awake.
---@field grounded? boolean # As get gives it: whether a character stands.
---@field ground? number # As get gives it while a character stands: on which body, or 0 for a wall.
---@field ground_normal? orrery.Vec2Input # As get gives it while a character stands: the direction out of the ground.

---@class orrery.BodyFields.character
---@field max_slope? number # It stands still on a slope up to this, and slides off a steeper one. In rad. Default: 0.8.
---@field step? number # It walks up steps up to this, and keeps to the ground going down them. In m. Default: 0.3.
---@field accel? number # How fast it takes up a drive on the ground, or with no gravity. It pushes with its mass times this. In m/s2. Default: 60.
---@field air_accel? number # The same in the air. In m/s2. Default: 20.

---@class orrery.reply.add
---@field ok true
---@field tick number
---@field body number
---@field bodies number[]

---@class orrery.fields.set
---@field body? orrery.Ref # The body's id or name.
---@field link? orrery.Ref # Or the link's.
---@field type? "dynamic"|"static"|"kinematic" # A kinematic body follows its vel through everything. A segment or chain cannot be dynamic. Default: dynamic; static for a segment or chain.
---@field pos? orrery.PartialVec2 # Where it is. In m. Default: [0,0].
---@field vel? orrery.PartialVec2 # The velocity of its centre of mass. In m/s. Default: [0,0].
---@field angle? number # Counter-clockwise. It comes back in (-pi, pi]. In rad. Default: 0.
---@field spin? number # Counter-clockwise. In rad/s. Default: 0.
---@field radius? number # Of a circle or capsule, at least 1 mm. For other shapes, a rounding; for a compound, 0. In m. Default: 0.5 for a circle or capsule, else 0.
---@field size? orrery.PartialVec2 # A box's width and height, at least 1 mm. In m. Default: [1,1].
---@field length? number # Of a rod, rope or spring; or between a capsule's end centres, in the range that add gives. In m. Default: 1.
---@field points? orrery.Vec2Input[] # Of a polygon, segment or chain, relative to pos. In m.
---@field holes? (orrery.Vec2Input[])[]|false # The outlines that are cut out of a polygon. In m. Default: none.
---@field loop? boolean # Whether a chain's last point joins its first. Default: false.
---@field shapes? orrery.ShapeFields[] # In place of one shape, making the body a compound: up to 65,535 if it is static, else 1,024.
---@field mass? number # 0 means static. A new size keeps the mass. In kg. Default: from density; 1 for a particle.
---@field density? number # In place of mass, which is what get gives. A compound may have both: this is for its shapes with none. In kg/m2. Default: 1.
---@field inertia? number|false # About the centre of mass. In kg m2. Default: from the shape and mass.
---@field center_of_mass? orrery.PartialVec2|false # In the body's frame. In m. Default: from the shape.
---@field restitution? number|false # Bounce. Of two bodies the larger counts; given to a static or kinematic body, it decides alone. Default: 0.
---@field friction? number|false # Of two bodies the geometric mean counts; given to a static or kinematic body, it decides alone. Default: 0.4.
---@field rolling_resistance? number|false # The largest braking torque over (radius * normal force). It combines as restitution does. Default: 0.05.
---@field force? orrery.PartialVec2|false # Held at its centre, as by the command force. In N. Default: [0,0].
---@field torque? number # Held, as by the command force. In N m. Default: 0.
---@field gravity_scale? number # How much gravity it feels. Default: 1.
---@field fixed_rotation? boolean # Keeps it from turning. Default: false.
---@field max_speed? number|false # Each tick holds its speed to this. In m/s. Default: none.
---@field drag? number|false # Its speed falls as exp(-drag * t). In 1/s. Default: the world's air_drag.
---@field spin_drag? number|false # The same for its spin. In 1/s. Default: the world's air_drag.
---@field ground_friction? number # A steady slowing that stops it and never reverses it, for a table seen from above. In m/s2. Default: 0.
---@field sensor? boolean # It reports what overlaps it, and meets no body. Default: false.
---@field category? number # Two bodies meet if each one's category is in the other's mask. Default: 1.
---@field mask? number # The categories that it meets. Default: all.
---@field group? number|false # Shapes of one negative group never meet, and of one positive group always do, whatever their masks. Default: 0: none.
---@field one_way? orrery.PartialVec2|false # It is solid only on the side that this points to. Default: none.
---@field surface_speed? number # A conveyor's speed, clockwise: its top carries a load to the right. In m/s. Default: 0.
---@field attraction? number # G times M: it pulls every dynamic body by the inverse square of distance. In m3/s2. Default: 0.
---@field character? orrery.fields.set.character|true|false # Makes a dynamic box or capsule a character, for drive. It stands upright unless it is given an angle. Default: none.
---@field name? string|false # Unique among the world's bodies. It serves in place of the id. Up to 256 bytes of UTF-8. Default: none.
---@field data? any # Up to 1 KiB that is given back as it came: a colour, a team. Default: none.
---@field locked? boolean # It cannot be grabbed. Default: false.
---@field anchor? orrery.PartialVec2 # A fixed world point, in place of the body b. In m.
---@field at_a? orrery.PartialVec2 # Where the link holds the body a, in that body's own frame. In m. Default: [0,0]; for a joint, from at.
---@field at_b? orrery.PartialVec2 # The same for the body b. In m. Default: [0,0]; for a joint, from at.
---@field compliance? number # How far a rod or rope gives under load. In m/N. Default: 0.
---@field frequency? number|false # At which its spring rings, whatever the masses. It makes a weld soft. In Hz. Default: 2; a hinge, slider or weld has no spring.
---@field stiffness? number|false # Of its spring, in place of frequency: N/m, or N m/rad for a turn. Default: none.
---@field damping? number # Its spring's damping ratio; 1 is critical. Default: 0.5.
---@field target? number # The turn or travel at which a joint's spring rests. Default: 0.
---@field area? number # Links that run from a to b counter-clockwise round a closed ring keep the sum of their areas inside it. In m2. Default: 0.
---@field axis? orrery.PartialVec2|false # The direction of travel, in the frame of a; with an anchor, of the world. For a motor, the one direction of its force, always in the frame of a. Default: [1,0] for a slider, [0,1] for a wheel, none for a motor.
---@field limits? orrery.fields.set.limits|false # Of a hinge's turn in rad, which may span many turns, or a slider's or wheel's travel in m. Default: none.
---@field motor_speed? number # Of b against a, or of a against an anchor: rad/s counter-clockwise, or m/s for a slider. Default: 0.
---@field max_motor_force? number # The motor's strength: N m, or N for a slider. With no motor_speed it is a brake. Default: 0: no motor.
---@field ratio? number # What the travel of link_b counts for in a gear, or the length to b in a pulley, where it is positive. Its size is at least 1e-6. Default: 1.
---@field over_a? orrery.PartialVec2 # The world point from which a pulley's body a hangs. In m.
---@field over_b? orrery.PartialVec2 # The same for the body b. In m.
---@field max_force? number # With which a link of the kind motor drives towards its vel. In N. Default: 0.
---@field max_torque? number # With which it drives towards its spin. In N m. Default: 0.
---@field break_force? number|false # The link breaks in a tick in which it bears more. In N. Default: none.
---@field collide? boolean # Whether the two linked bodies still meet. Default: false.

---@class orrery.fields.set.character
---@field max_slope? number # It stands still on a slope up to this, and slides off a steeper one. In rad. Default: 0.8.
---@field step? number # It walks up steps up to this, and keeps to the ground going down them. In m. Default: 0.3.
---@field accel? number # How fast it takes up a drive on the ground, or with no gravity. It pushes with its mass times this. In m/s2. Default: 60.
---@field air_accel? number # The same in the air. In m/s2. Default: 20.

---@class orrery.fields.set.limits
---@field lower number # The least.
---@field upper number # The most.

---@class orrery.reply.set
---@field ok true
---@field tick number

---@class orrery.fields.remove
---@field body? orrery.Ref # The body's id or name.
---@field link? orrery.Ref # Or the link's.

---@class orrery.reply.remove
---@field ok true
---@field tick number

---@class orrery.fields.push
---@field body orrery.Ref # The body's id or name.
---@field impulse? orrery.Vec2Input # Its velocity changes by this over its mass, and must stay within 10 km/s. In N s. Default: [0,0].
---@field at? orrery.Vec2Input # A world point. In m. Default: its centre.
---@field angular? number # Counter-clockwise. In N m s. Default: 0.

---@class orrery.reply.push
---@field ok true
---@field tick number

---@class orrery.fields.explode
---@field pos orrery.Vec2Input # The centre of the blast. In m.
---@field radius number # The push fades to 0 at this distance. In m.
---@field impulse number # For each metre of outline that faces the blast. A negative one pulls. In N s/m.
---@field mask? number # Only shapes with a category in it. Default: all.

---@class orrery.reply.explode
---@field ok true
---@field tick number

---@class orrery.fields.force
---@field body orrery.Ref # The body's id or name.
---@field force? orrery.Vec2Input|false # Acts at the centre. In N. Default: as it is.
---@field torque? number # Counter-clockwise. In N m. Default: as it is.

---@class orrery.reply.force
---@field ok true
---@field tick number

---@class orrery.fields.drive
---@field body orrery.Ref # The character's id or name.
---@field speed? number # To the right, along the ground and relative to it. It is held until it is replaced. In m/s. Default: as it is.
---@field jump? number # A speed upwards, given once, and only on the ground or within 0.1 s of walking off it. In m/s. Default: 0: none.
---@field drop? boolean # On a one-way ledge it falls through, in place of any jump. Default: false.
---@field vel? orrery.Vec2Input # In place of speed, for a character that feels no gravity. It is held too. In m/s. Default: as it is.

---@class orrery.reply.drive
---@field ok true
---@field tick number
---@field jumped boolean

---@class orrery.fields.link
---@field kind? "rod"|"rope"|"spring"|"hinge"|"weld"|"slider"|"wheel"|"gear"|"pulley"|"motor" # A rope is a rod that only pulls. From hinge on, they are the joints. Default: spring if frequency, stiffness or damping is given, else rod.
---@field a? orrery.Ref # The body at one end. A gear takes its bodies from its links.
---@field b? orrery.Ref # The body at the other end.
---@field at? orrery.Vec2Input # The world point at which a joint joins two bodies, in place of at_a and at_b. In m. Default: the pos of b.
---@field link_a? orrery.Ref # A hinge or slider. A gear keeps travel_a + ratio * travel_b as it is, and goes when either link does.
---@field link_b? orrery.Ref # The other hinge or slider.
---@field length? number # Of a rod, rope or spring, at rest. Of a pulley, the most that length_a + ratio * length_b may be. In m. Default: the present distance.
---@field angle? number # The angle of b against a that a weld or slider holds, and that a hinge's limits count from. In rad. Default: as the bodies stand.
---@field vel? orrery.Vec2Input # The velocity that a motor drives towards: of b against a, or of a alone. In m/s. Default: [0,0].
---@field spin? number # The same for its spin. In rad/s. Default: 0.
---@field anchor? orrery.Vec2Input # A fixed world point, in place of the body b. In m.
---@field at_a? orrery.Vec2Input # Where the link holds the body a, in that body's own frame. In m. Default: [0,0]; for a joint, from at.
---@field at_b? orrery.Vec2Input # The same for the body b. In m. Default: [0,0]; for a joint, from at.
---@field compliance? number # How far a rod or rope gives under load. In m/N. Default: 0.
---@field frequency? number|false # At which its spring rings, whatever the masses. It makes a weld soft. In Hz. Default: 2; a hinge, slider or weld has no spring.
---@field stiffness? number|false # Of its spring, in place of frequency: N/m, or N m/rad for a turn. Default: none.
---@field damping? number # Its spring's damping ratio; 1 is critical. Default: 0.5.
---@field target? number # The turn or travel at which a joint's spring rests. Default: 0.
---@field area? number # Links that run from a to b counter-clockwise round a closed ring keep the sum of their areas inside it. In m2. Default: 0.
---@field axis? orrery.Vec2Input|false # The direction of travel, in the frame of a; with an anchor, of the world. For a motor, the one direction of its force, always in the frame of a. Default: [1,0] for a slider, [0,1] for a wheel, none for a motor.
---@field limits? orrery.fields.link.limits|false # Of a hinge's turn in rad, which may span many turns, or a slider's or wheel's travel in m. Default: none.
---@field motor_speed? number # Of b against a, or of a against an anchor: rad/s counter-clockwise, or m/s for a slider. Default: 0.
---@field max_motor_force? number # The motor's strength: N m, or N for a slider. With no motor_speed it is a brake. Default: 0: no motor.
---@field ratio? number # What the travel of link_b counts for in a gear, or the length to b in a pulley, where it is positive. Its size is at least 1e-6. Default: 1.
---@field over_a? orrery.Vec2Input # The world point from which a pulley's body a hangs. In m.
---@field over_b? orrery.Vec2Input # The same for the body b. In m.
---@field max_force? number # With which a link of the kind motor drives towards its vel. In N. Default: 0.
---@field max_torque? number # With which it drives towards its spin. In N m. Default: 0.
---@field break_force? number|false # The link breaks in a tick in which it bears more. In N. Default: none.
---@field collide? boolean # Whether the two linked bodies still meet. Default: false.
---@field name? string|false # Unique among the world's links. It serves in place of the id. Up to 256 bytes of UTF-8. Default: none.
---@field travel? number # As get gives it: a hinge's turn in rad, or a slider's or wheel's travel in m. A new hinge takes its whole turns from it. Default: 0.
---@field travel_speed? number # As get gives it: the rate of travel.
---@field links? orrery.LinkFields[] # In place of the other fields: a list of such objects, added all or none.

---@class orrery.fields.link.limits
---@field lower number # The least.
---@field upper number # The most.

---@class orrery.LinkFields
---@field id? number # As get gives it. A new link has a new id.
---@field kind? "rod"|"rope"|"spring"|"hinge"|"weld"|"slider"|"wheel"|"gear"|"pulley"|"motor" # A rope is a rod that only pulls. From hinge on, they are the joints. Default: spring if frequency, stiffness or damping is given, else rod.
---@field a? orrery.Ref # The body at one end. A gear takes its bodies from its links.
---@field b? orrery.Ref # The body at the other end.
---@field at? orrery.Vec2Input # The world point at which a joint joins two bodies, in place of at_a and at_b. In m. Default: the pos of b.
---@field link_a? orrery.Ref # A hinge or slider. A gear keeps travel_a + ratio * travel_b as it is, and goes when either link does.
---@field link_b? orrery.Ref # The other hinge or slider.
---@field length? number # Of a rod, rope or spring, at rest. Of a pulley, the most that length_a + ratio * length_b may be. In m. Default: the present distance.
---@field angle? number # The angle of b against a that a weld or slider holds, and that a hinge's limits count from. In rad. Default: as the bodies stand.
---@field vel? orrery.Vec2Input # The velocity that a motor drives towards: of b against a, or of a alone. In m/s. Default: [0,0].
---@field spin? number # The same for its spin. In rad/s. Default: 0.
---@field anchor? orrery.Vec2Input # A fixed world point, in place of the body b. In m.
---@field at_a? orrery.Vec2Input # Where the link holds the body a, in that body's own frame. In m. Default: [0,0]; for a joint, from at.
---@field at_b? orrery.Vec2Input # The same for the body b. In m. Default: [0,0]; for a joint, from at.
---@field compliance? number # How far a rod or rope gives under load. In m/N. Default: 0.
---@field frequency? number|false # At which its spring rings, whatever the masses. It makes a weld soft. In Hz. Default: 2; a hinge, slider or weld has no spring.
---@field stiffness? number|false # Of its spring, in place of frequency: N/m, or N m/rad for a turn. Default: none.
---@field damping? number # Its spring's damping ratio; 1 is critical. Default: 0.5.
---@field target? number # The turn or travel at which a joint's spring rests. Default: 0.
---@field area? number # Links that run from a to b counter-clockwise round a closed ring keep the sum of their areas inside it. In m2. Default: 0.
---@field axis? orrery.Vec2Input|false # The direction of travel, in the frame of a; with an anchor, of the world. For a motor, the one direction of its force, always in the frame of a. Default: [1,0] for a slider, [0,1] for a wheel, none for a motor.
---@field limits? orrery.LinkFields.limits|false # Of a hinge's turn in rad, which may span many turns, or a slider's or wheel's travel in m. Default: none.
---@field motor_speed? number # Of b against a, or of a against an anchor: rad/s counter-clockwise, or m/s for a slider. Default: 0.
---@field max_motor_force? number # The motor's strength: N m, or N for a slider. With no motor_speed it is a brake. Default: 0: no motor.
---@field ratio? number # What the travel of link_b counts for in a gear, or the length to b in a pulley, where it is positive. Its size is at least 1e-6. Default: 1.
---@field over_a? orrery.Vec2Input # The world point from which a pulley's body a hangs. In m.
---@field over_b? orrery.Vec2Input # The same for the body b. In m.
---@field max_force? number # With which a link of the kind motor drives towards its vel. In N. Default: 0.
---@field max_torque? number # With which it drives towards its spin. In N m. Default: 0.
---@field break_force? number|false # The link breaks in a tick in which it bears more. In N. Default: none.
---@field collide? boolean # Whether the two linked bodies still meet. Default: false.
---@field name? string|false # Unique among the world's links. It serves in place of the id. Up to 256 bytes of UTF-8. Default: none.
---@field travel? number # As get gives it: a hinge's turn in rad, or a slider's or wheel's travel in m. A new hinge takes its whole turns from it. Default: 0.
---@field travel_speed? number # As get gives it: the rate of travel.
---@field force? number # As get gives it: what it last bore, up to 1e15. In N.
---@field asleep? boolean # As get gives it. A new link is awake.

---@class orrery.LinkFields.limits
---@field lower number # The least.
---@field upper number # The most.

---@class orrery.reply.link
---@field ok true
---@field tick number
---@field link number
---@field links number[]

---@class orrery.fields.grab
---@field body? orrery.Ref # The body's id or name. Default: the dynamic body under at.
---@field at? orrery.Vec2Input # The world point to take hold at. In m.
---@field local? orrery.Vec2Input # Or that point in the body's own frame. In m. Default: [0,0].
---@field to? orrery.Vec2Input # Where the point is held. In m. Default: where the point is.
---@field frequency? number # How stiff the hold is. It is critically damped. In Hz. Default: 8.
---@field max_force? number|false # The hardest that it pulls. In N. Default: its mass times 1,000 m/s2.

---@class orrery.reply.grab
---@field ok true
---@field tick number
---@field grab number
---@field body number

---@class orrery.fields.move
---@field grab? orrery.Ref # The grab's id. Default: this connection's latest.
---@field body? orrery.Ref # Or a kinematic body, which carries and hits things.
---@field to orrery.Vec2Input # The world point to go to. In m.
---@field ticks? number # How long the body takes. Default: 1.

---@class orrery.reply.move
---@field ok true
---@field tick number

---@class orrery.fields.release
---@field grab? orrery.Ref # The grab's id. Default: this connection's latest.
---@field vel? orrery.Vec2Input # The body leaves with this: a throw. In m/s. Default: the body's own.

---@class orrery.reply.release
---@field ok true
---@field tick number

---@class orrery.fields.rope
---@field from orrery.Vec2Input # Where it starts. In m.
---@field to orrery.Vec2Input # Where it ends. In m.
---@field a? orrery.Ref # A body to tie it to, at the point from.
---@field b? orrery.Ref # A body to tie it to, at the point to.
---@field pin? ("from"|"to")[] # The ends that are fixed where they are. Default: neither.
---@field segments? number # How many links. Default: 20.
---@field length? number # More leaves it slack. In m. Default: the distance between its ends.
---@field radius? number # Of each bead. In m. Default: a third of the distance between beads.
---@field mass? number # Of the whole, shared evenly. Each body needs at least 1e-6 kg. In kg. Default: 1.
---@field compliance? number # How far each link gives under load. In m/N. Default: 0; for a blob, enough to wobble.
---@field break_force? number|false # It tears wherever a link bears more. In N. Default: none.
---@field vel? orrery.Vec2Input # This and the rest are given to each body, as by add. In m/s. Default: [0,0].
---@field friction? number|false # Its grip. Default: 0.4.
---@field drag? number|false # Calms it. In 1/s. Default: the world's air_drag.
---@field category? number # What it is, for masks. Default: 1.
---@field mask? number # The categories that it meets. Default: all.
---@field data? any # Up to 1 KiB that is given back as it came. Default: none.

---@class orrery.reply.rope
---@field ok true
---@field tick number
---@field bodies number[]
---@field links number[]

---@class orrery.fields.cloth
---@field pos? orrery.Vec2Input # Its centre. Each of its bodies must lie within 100 km of the origin. In m. Default: [0,0].
---@field size? orrery.Vec2Input # Its width and height. In m. Default: [2,2].
---@field columns? number # Knots across. Default: 10.
---@field rows? number # Knots down. Default: 10.
---@field pin? "top"|"corners"|"none" # Which knots are static: the top row, its two ends, or none. Default: top.
---@field radius? number # Makes the knots circles, so that they meet dynamic bodies. In m. Default: none: they are particles.
---@field mass? number # Of the whole, shared evenly. Each body needs at least 1e-6 kg. In kg. Default: 1.
---@field compliance? number # How far each link gives under load. In m/N. Default: 0; for a blob, enough to wobble.
---@field break_force? number|false # It tears wherever a link bears more. In N. Default: none.
---@field vel? orrery.Vec2Input # This and the rest are given to each body, as by add. In m/s. Default: [0,0].
---@field friction? number|false # Its grip. Default: 0.4.
---@field drag? number|false # Calms it. In 1/s. Default: the world's air_drag.
---@field category? number # What it is, for masks. Default: 1.
---@field mask? number # The categories that it meets. Default: all.
---@field data? any # Up to 1 KiB that is given back as it came. Default: none.

---@class orrery.reply.cloth
---@field ok true
---@field tick number
---@field bodies number[]
---@field links number[]

---@class orrery.fields.blob
---@field pos? orrery.Vec2Input # Its centre. Each of its bodies must lie within 100 km of the origin. In m. Default: [0,0].
---@field radius? number # To the outside of its beads. In m. Default: 1.
---@field segments? number # How many beads, and links. Default: 24.
---@field mass? number # Of the whole, shared evenly. Each body needs at least 1e-6 kg. In kg. Default: 1.
---@field compliance? number # How far each link gives under load. In m/N. Default: 0; for a blob, enough to wobble.
---@field break_force? number|false # It tears wherever a link bears more. In N. Default: none.
---@field vel? orrery.Vec2Input # This and the rest are given to each body, as by add. In m/s. Default: [0,0].
---@field friction? number|false # Its grip. Default: 0.4.
---@field drag? number|false # Calms it. In 1/s. Default: the world's air_drag.
---@field category? number # What it is, for masks. Default: 1.
---@field mask? number # The categories that it meets. Default: all.
---@field data? any # Up to 1 KiB that is given back as it came. Default: none.

---@class orrery.reply.blob
---@field ok true
---@field tick number
---@field bodies number[]
---@field links number[]

---@class orrery.fields.get
---@field body? orrery.Ref # The body's id or name.
---@field link? orrery.Ref # Or the link's.

---@class orrery.reply.get
---@field ok true
---@field tick number
---@field body orrery.Body
---@field link orrery.Link

---@class orrery.Body
---@field id number # As get gives it. A new body has a new id.
---@field shape "circle"|"particle"|"box"|"polygon"|"capsule"|"segment"|"chain"|"compound" # A particle is a point mass that meets no dynamic body. Default: circle; compound if shapes is given.
---@field type "dynamic"|"static"|"kinematic" # A kinematic body follows its vel through everything. A segment or chain cannot be dynamic. Default: dynamic; static for a segment or chain.
---@field pos orrery.Vec2 # Where it is. In m. Default: [0,0].
---@field vel orrery.Vec2 # The velocity of its centre of mass. In m/s. Default: [0,0].
---@field angle number # Counter-clockwise. It comes back in (-pi, pi]. In rad. Default: 0.
---@field spin number # Counter-clockwise. In rad/s. Default: 0.
---@field radius number # Of a circle or capsule, at least 1 mm. For other shapes, a rounding; for a compound, 0. In m. Default: 0.5 for a circle or capsule, else 0.
---@field size? orrery.Vec2 # A box's width and height, at least 1 mm. In m. Default: [1,1].
---@field length? number # Between a capsule's end centres, along x. In m. Default: 1.
---@field points? orrery.Vec2[] # Of a polygon, segment or chain, relative to pos. In m.
---@field holes? orrery.Vec2[][] # The outlines that are cut out of a polygon. In m. Default: none.
---@field loop? boolean # Whether a chain's last point joins its first. Default: false.
---@field shapes? orrery.Shape[] # In place of one shape, making the body a compound: up to 65,535 if it is static, else 1,024.
---@field mass number # 0 means static. A new size keeps the mass. In kg. Default: from density; 1 for a particle.
---@field density? number # In place of mass, which is what get gives. A compound may have both: this is for its shapes with none. In kg/m2. Default: 1.
---@field inertia? number # About the centre of mass. In kg m2. Default: from the shape and mass.
---@field center_of_mass? orrery.Vec2 # In the body's frame. In m. Default: from the shape.
---@field restitution? number # Bounce. Of two bodies the larger counts; given to a static or kinematic body, it decides alone. Default: 0.
---@field friction? number # Of two bodies the geometric mean counts; given to a static or kinematic body, it decides alone. Default: 0.4.
---@field rolling_resistance? number # The largest braking torque over (radius * normal force). It combines as restitution does. Default: 0.05.
---@field force? orrery.Vec2 # Held at its centre, as by the command force. In N. Default: [0,0].
---@field torque number # Held, as by the command force. In N m. Default: 0.
---@field gravity_scale number # How much gravity it feels. Default: 1.
---@field fixed_rotation boolean # Keeps it from turning. Default: false.
---@field max_speed? number # Each tick holds its speed to this. In m/s. Default: none.
---@field drag? number # Its speed falls as exp(-drag * t). In 1/s. Default: the world's air_drag.
---@field spin_drag? number # The same for its spin. In 1/s. Default: the world's air_drag.
---@field ground_friction number # A steady slowing that stops it and never reverses it, for a table seen from above. In m/s2. Default: 0.
---@field sensor boolean # It reports what overlaps it, and meets no body. Default: false.
---@field category number # Two bodies meet if each one's category is in the other's mask. Default: 1.
---@field mask number # The categories that it meets. Default: all.
---@field group? number # Shapes of one negative group never meet, and of one positive group always do, whatever their masks. Default: 0: none.
---@field one_way? orrery.Vec2 # It is solid only on the side that this points to. Default: none.
---@field surface_speed number # A conveyor's speed, clockwise: its top carries a load to the right. In m/s. Default: 0.
---@field attraction number # G times M: it pulls every dynamic body by the inverse square of distance. In m3/s2. Default: 0.
---@field character? orrery.Body.character|false # Makes a dynamic box or capsule a character, for drive. It stands upright unless it is given an angle. Default: none.
---@field name? string # Unique among the world's bodies. It serves in place of the id. Up to 256 bytes of UTF-8. Default: none.
---@field data? any # Up to 1 KiB that is given back as it came: a colour, a team. Default: none.
---@field locked boolean # It cannot be grabbed. Default: false.
---@field asleep boolean # As get gives it. A new body is awake.
---@field grounded? boolean # As get gives it: whether a character stands.
---@field ground? number # As get gives it while a character stands: on which body, or 0 for a wall.
---@field ground_normal? orrery.Vec2 # As get gives it while a character stands: the direction out of the ground.

---@class orrery.Shape
---@field shape "circle"|"box"|"polygon"|"capsule"|"segment"|"chain" # A body with a segment or chain cannot be dynamic. Default: circle.
---@field pos orrery.Vec2 # In the body's frame. In m. Default: [0,0].
---@field angle number # In the body's frame. In rad. Default: 0.
---@field radius number # Of a circle or capsule, at least 1 mm. For other shapes, a rounding. In m. Default: 0.5 for a circle or capsule, else 0.
---@field size? orrery.Vec2 # A box's width and height, at least 1 mm. In m. Default: [1,1].
---@field length? number # Between a capsule's end centres, along x. In m. Default: 1.
---@field points? orrery.Vec2[] # Of a polygon, segment or chain, relative to this shape's pos and angle. In m.
---@field holes? orrery.Vec2[][] # The outlines that are cut out of a polygon. In m. Default: none.
---@field loop? boolean # Whether a chain's last point joins its first. Default: false.
---@field density? number # The body's mass, if given, scales the masses of all its shapes. In kg/m2. Default: the body's.
---@field restitution? number # Bounce. Default: the body's.
---@field friction? number # Against sliding. Default: the body's.
---@field rolling_resistance? number # Against rolling. Default: the body's.
---@field sensor? boolean # A sensor adds no mass, unless all the shapes are sensors. Default: the body's.
---@field category? number # Two shapes meet if each one's category is in the other's mask. Default: the body's.
---@field mask? number # The categories that it meets. Default: the body's.
---@field group? number # 0 or false takes it out of the body's group. Default: the body's.
---@field one_way? orrery.Vec2 # In the body's frame. [0,0] or false makes it solid on all sides. Default: the body's.
---@field surface_speed? number # A conveyor's speed, clockwise. In m/s. Default: the body's.
---@field data? any # Up to 1 KiB that is given back as it came. Default: none.

---@class orrery.Body.character
---@field max_slope number # It stands still on a slope up to this, and slides off a steeper one. In rad. Default: 0.8.
---@field step number # It walks up steps up to this, and keeps to the ground going down them. In m. Default: 0.3.
---@field accel number # How fast it takes up a drive on the ground, or with no gravity. It pushes with its mass times this. In m/s2. Default: 60.
---@field air_accel number # The same in the air. In m/s2. Default: 20.

---@class orrery.Link
---@field id number # As get gives it. A new link has a new id.
---@field kind "rod"|"rope"|"spring"|"hinge"|"weld"|"slider"|"wheel"|"gear"|"pulley"|"motor" # A rope is a rod that only pulls. From hinge on, they are the joints. Default: spring if frequency, stiffness or damping is given, else rod.
---@field a number # The body at one end. A gear takes its bodies from its links.
---@field b? number # The body at the other end.
---@field at? orrery.Vec2 # The world point at which a joint joins two bodies, in place of at_a and at_b. In m. Default: the pos of b.
---@field link_a? number # A hinge or slider. A gear keeps travel_a + ratio * travel_b as it is, and goes when either link does.
---@field link_b? number # The other hinge or slider.
---@field length? number # Of a rod, rope or spring, at rest. Of a pulley, the most that length_a + ratio * length_b may be. In m. Default: the present distance.
---@field angle? number # The angle of b against a that a weld or slider holds, and that a hinge's limits count from. In rad. Default: as the bodies stand.
---@field vel? orrery.Vec2 # The velocity that a motor drives towards: of b against a, or of a alone. In m/s. Default: [0,0].
---@field spin? number # The same for its spin. In rad/s. Default: 0.
---@field anchor? orrery.Vec2 # A fixed world point, in place of the body b. In m.
---@field at_a? orrery.Vec2 # Where the link holds the body a, in that body's own frame. In m. Default: [0,0]; for a joint, from at.
---@field at_b? orrery.Vec2 # The same for the body b. In m. Default: [0,0]; for a joint, from at.
---@field compliance? number # How far a rod or rope gives under load. In m/N. Default: 0.
---@field frequency? number # At which its spring rings, whatever the masses. It makes a weld soft. In Hz. Default: 2; a hinge, slider or weld has no spring.
---@field stiffness? number # Of its spring, in place of frequency: N/m, or N m/rad for a turn. Default: none.
---@field damping? number # Its spring's damping ratio; 1 is critical. Default: 0.5.
---@field target? number # The turn or travel at which a joint's spring rests. Default: 0.
---@field area? number # Links that run from a to b counter-clockwise round a closed ring keep the sum of their areas inside it. In m2. Default: 0.
---@field axis? orrery.Vec2 # The direction of travel, in the frame of a; with an anchor, of the world. For a motor, the one direction of its force, always in the frame of a. Default: [1,0] for a slider, [0,1] for a wheel, none for a motor.
---@field limits? orrery.Link.limits|false # Of a hinge's turn in rad, which may span many turns, or a slider's or wheel's travel in m. Default: none.
---@field motor_speed? number # Of b against a, or of a against an anchor: rad/s counter-clockwise, or m/s for a slider. Default: 0.
---@field max_motor_force? number # The motor's strength: N m, or N for a slider. With no motor_speed it is a brake. Default: 0: no motor.
---@field ratio? number # What the travel of link_b counts for in a gear, or the length to b in a pulley, where it is positive. Its size is at least 1e-6. Default: 1.
---@field over_a? orrery.Vec2 # The world point from which a pulley's body a hangs. In m.
---@field over_b? orrery.Vec2 # The same for the body b. In m.
---@field max_force? number # With which a link of the kind motor drives towards its vel. In N. Default: 0.
---@field max_torque? number # With which it drives towards its spin. In N m. Default: 0.
---@field break_force? number # The link breaks in a tick in which it bears more. In N. Default: none.
---@field collide boolean # Whether the two linked bodies still meet. Default: false.
---@field name? string # Unique among the world's links. It serves in place of the id. Up to 256 bytes of UTF-8. Default: none.
---@field travel? number # As get gives it: a hinge's turn in rad, or a slider's or wheel's travel in m. A new hinge takes its whole turns from it. Default: 0.
---@field travel_speed? number # As get gives it: the rate of travel.
---@field force number # As get gives it: what it last bore, up to 1e15. In N.
---@field asleep boolean # As get gives it. A new link is awake.

---@class orrery.Link.limits
---@field lower number # The least.
---@field upper number # The most.

---@class orrery.fields.snapshot

---@class orrery.reply.snapshot
---@field ok true
---@field tick number
---@field time number
---@field bodies orrery.Body[]
---@field links orrery.Link[]
---@field grabs orrery.Grab[]
---@field players string[]

---@class orrery.Grab
---@field id number
---@field body number
---@field local orrery.Vec2
---@field to orrery.Vec2
---@field frequency number
---@field max_force? number
---@field client? number

---@class orrery.fields.stats

---@class orrery.reply.stats
---@field ok true
---@field tick number
---@field time number
---@field body_count number
---@field awake_count number
---@field link_count number
---@field contact_count number
---@field contacts_skipped number
---@field kinetic number
---@field potential number
---@field momentum orrery.Vec2
---@field angular_momentum number
---@field asleep boolean
---@field hash string
---@field tick_cost number

---@class orrery.fields.query
---@field point? orrery.Vec2Input # A world point. In m.
---@field box? orrery.fields.query.box # Or an upright box.
---@field circle? orrery.fields.query.circle # Or a circle.
---@field touching? orrery.Ref # Or a body: finds the others within 1 mm of it.
---@field mask? number # Only shapes with a category in it. Default: all.

---@class orrery.fields.query.box
---@field min orrery.Vec2Input # Its lower left corner. In m.
---@field max orrery.Vec2Input # Its upper right one. In m.

---@class orrery.fields.query.circle
---@field pos orrery.Vec2Input # Its centre. In m.
---@field radius number # Its radius. In m.

---@class orrery.reply.query
---@field ok true
---@field tick number
---@field bodies number[]

---@class orrery.fields.raycast
---@field from orrery.Vec2Input # Where the line starts. In m.
---@field to orrery.Vec2Input # Where it ends. In m.
---@field radius? number # Sweeps a circle along the line. A hit's point is on the surface, and its fraction is the centre's. In m. Default: 0.
---@field mask? number # Only shapes with a category in it. Default: all.
---@field ignore? orrery.Ref[]|false # The bodies to pass. Default: none.
---@field all? boolean # Also gives the first hit on each shape in the way. Default: false.

---@class orrery.reply.raycast
---@field ok true
---@field tick number
---@field hit orrery.Hit|nil
---@field hits orrery.Hit[]

---@class orrery.Hit
---@field body number
---@field shape? number # The index in the body's `shapes`, if it has them.
---@field point orrery.Vec2
---@field normal orrery.Vec2
---@field fraction number

---@class orrery.fields.contacts
---@field body orrery.Ref # The body's id or name.

---@class orrery.reply.contacts
---@field ok true
---@field tick number
---@field contacts orrery.Contact[]

---@class orrery.Contact
---@field body number
---@field shape? number # The index in the `shapes` of the body that was asked about, if it has them.
---@field other_shape? number # The same for `body`.
---@field point orrery.Vec2
---@field normal orrery.Vec2 # Toward the body that was asked about.
---@field impulse number # Along the normal, over the last tick in which the bodies were awake. In N s.

---@class orrery.fields.configure
---@field gravity? orrery.Vec2Input # y is up. In m/s2. Default: [0,-9.81].
---@field bounds? orrery.fields.configure.bounds|false # Four solid walls. Default: none.
---@field air_drag? number # Speeds fall as exp(-air_drag * t). In 1/s. Default: 0.
---@field rate? number # Ticks a second. In 1/s. Default: 60.
---@field substeps? number # In a tick. Default: 4.
---@field iterations? number # The most passes over the links in a substep. Default: 16.
---@field bounce_threshold? number|false # Slower contacts do not bounce. In m/s. Default: the speed that gravity adds in 0.02 s.
---@field sleep? boolean # Whether bodies that are still for 1 s sleep. Default: true.

---@class orrery.fields.configure.bounds
---@field min orrery.Vec2Input # The lower left corner. In m.
---@field max orrery.Vec2Input # The upper right corner. In m.
---@field open? ("left"|"right"|"bottom"|"top")[]|false # The walls that are left out. Default: none.

---@class orrery.reply.configure
---@field ok true
---@field tick number
---@field settings orrery.Settings

---@class orrery.Settings
---@field gravity orrery.Vec2 # y is up. In m/s2. Default: [0,-9.81].
---@field bounds? orrery.Settings.bounds|false # Four solid walls. Default: none.
---@field air_drag number # Speeds fall as exp(-air_drag * t). In 1/s. Default: 0.
---@field rate number # Ticks a second. In 1/s. Default: 60.
---@field substeps number # In a tick. Default: 4.
---@field iterations number # The most passes over the links in a substep. Default: 16.
---@field bounce_threshold? number # Slower contacts do not bounce. In m/s. Default: the speed that gravity adds in 0.02 s.
---@field sleep boolean # Whether bodies that are still for 1 s sleep. Default: true.

---@class orrery.Settings.bounds
---@field min orrery.Vec2 # The lower left corner. In m.
---@field max orrery.Vec2 # The upper right corner. In m.
---@field open? ("left"|"right"|"bottom"|"top")[] # The walls that are left out. Default: none.

---@class orrery.fields.wake

---@class orrery.reply.wake
---@field ok true
---@field tick number

---@class orrery.fields.expect
---@field body? orrery.Ref # The body's id or name.
---@field link? orrery.Ref # Or the link's.
---@field field string # As get gives it, or with no body or link as stats does: mass, pos.y, data.team, hash. Or a part of the rules' state: state.score.ann. Up to 120 bytes of UTF-8.
---@field equals? any # What it must be: a number, a vector or any other value.
---@field within? number # How far each number may be from equals. Default: 0.
---@field above? number # It must be greater.
---@field below? number # It must be less.

---@class orrery.reply.expect
---@field ok true
---@field tick number
---@field actual any

---@class orrery.fields.emit
---@field data any # Up to 64 KiB: scores, chat, a move in a game.
---@field to? any # "rules", or a list of players' names. Default: every subscriber.

---@class orrery.reply.emit
---@field ok true
---@field tick number

---@class orrery.fields.state

---@class orrery.reply.state
---@field ok true
---@field tick number
---@field state table
---@field has_rules boolean
---@field input table

---@class orrery.event.collide
---@field event "collide"
---@field tick integer
---@field a number
---@field b number
---@field shape_a? number
---@field shape_b? number
---@field speed number
---@field impulse number
---@field point orrery.Vec2
---@field normal orrery.Vec2

---@class orrery.event.separate
---@field event "separate"
---@field tick integer
---@field a number
---@field b number
---@field shape_a? number
---@field shape_b? number

---@class orrery.event.sensor
---@field event "sensor"
---@field tick integer
---@field sensor number
---@field shape? number
---@field body number
---@field state "enter"|"leave"

---@class orrery.event.break
---@field event "break"
---@field tick integer
---@field link number
---@field a number
---@field b number
---@field force number
