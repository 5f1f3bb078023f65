use std::cell::{RefCell, RefMut};

use dungeon_core::analysis::movement::Moves;
use dungeon_core::grid::{CellSet, Rect};
use dungeon_core::paint::navigation::{Mesh, mesh};
use dungeon_core::{Result, invalid};
use godot::classes::a_star_grid_2d::{DiagonalMode, Heuristic};
use godot::classes::node::InternalMode;
use godot::classes::notify::NodeNotification;
use godot::classes::tile_set::TileShape;
use godot::classes::{AStarGrid2D, ClassDb, INode, TileMapLayer};
use godot::prelude::*;

use super::builder::DungeonBuilder;
use super::painter::Painter;
use super::stage::{PAINTER_CLASSES, Stage};
use super::work::{Once, Work};
use crate::convert::{cell, logged, rect2i};
use crate::editor::undo::Action;
use crate::property::{Changes, Loose, Target, inspected};
use crate::result::{GeneratedDungeon, Level};

inspected! {
    /// Lets agents find their way through a level: a navigation region, and an [AStarGrid2D].
    ///
    /// Put it under a [DungeonBuilder], beside a painter. It adds a hidden [NavigationRegion2D] or
    /// [NavigationRegion3D] to that painter's target, which agents can use once the navigation map
    /// has synced. Both go round solid props and shut locks; call [method open_lock] when one opens.
    ///
    /// Nothing is saved: a reopened scene makes both again from its builder's level. They cover the
    /// floor painted last, and not side views. Only the grid takes steps that cut corners.
    pub struct DungeonNavigation: Node {
        /// The painter whose target and origin to use. With none, the first one beside this node.
        painter: Target<Node> => (NODE_TYPE, PAINTER_CLASSES),
        /// How far paths keep from walls and props, as a part of a cell from 0.1 to 0.45. Make it at
        /// least the radius of your agents.
        wall_margin: f64 = 0.35 => (RANGE, "0.1,0.45,0.01"),
        /// In 3D, how far the mesh lies above the bottom of the floor's cells.
        floor_height: f64 = 0.1 => (RANGE, "0,2,0.01,or_greater,or_less,suffix:m"),
        /// The region's navigation layers.
        navigation_layers: i64 = 1 => (LAYERS_2D_NAVIGATION, ""),
        ;
        /// The level's cells, with walls, solid props and shut locks solid. Its ids are the level's
        /// cells. With square cells its positions are local to the painter's target: x and z in 3D.
        /// It is made when first read, and is null while there is no level.
        #[var(get, no_set, usage_flags = [NONE])]
        astar_grid: PhantomVar<Option<Gd<AStarGrid2D>>>,
        /// The [NavigationRegion2D] or [NavigationRegion3D], or null while there is no level.
        #[var(get, no_set, usage_flags = [NONE])]
        region: PhantomVar<Option<Gd<Node>>>,
        /// Filled in on first use in a reopened scene, which may be from a getter.
        state: RefCell<State>,
    }
}

#[derive(Clone, Default)]
struct State {
    has_painted: bool,
    level: Option<Level>,
    open_locks: Vec<bool>,
    grid: Option<Gd<AStarGrid2D>>,
    region: Target<Node>,
}

#[godot_api]
impl DungeonNavigation {
    /// Makes navigation for a level, with every lock shut. On failure it logs why, changes nothing
    /// and returns false.
    #[func(gd_self)]
    fn paint(this: Gd<Self>, dungeon: Option<Gd<GeneratedDungeon>>) -> bool {
        Self::paint_now(&this, dungeon)
    }

    /// Removes the region and the grid.
    #[func(gd_self)]
    fn clear(this: Gd<Self>) {
        Self::clear_now(&this);
    }

    /// Lets paths through a lock, or with `open` false bars it again.
    #[func]
    fn open_lock(&self, lock: i64, #[opt(default = true)] open: bool) {
        let opened = self.current_state().open_lock(lock, open);
        logged(opened.and_then(|()| self.update_region()));
    }

    #[func]
    fn get_astar_grid(&self) -> Option<Gd<AStarGrid2D>> {
        let mut state = self.current_state();
        if state.grid.is_none() {
            state.grid = state.level.as_ref().map(|level| {
                let stage = Stage::find(&self.base(), &self.painter, Some(level));
                astar_grid(level, &state.places(level), stage.ok())
            });
        }
        state.grid.clone()
    }

    #[func]
    fn _update_region(&self) {
        logged(self.check().and_then(|()| self.update_region()));
    }

    #[func]
    fn get_region(&self) -> Option<Gd<Node>> {
        self.current_state().region.get()
    }
}

#[godot_api]
impl INode for DungeonNavigation {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.warnings()
    }

    fn on_notification(&mut self, what: NodeNotification) {
        if what == NodeNotification::READY {
            // Later, since the painter's target may be an ancestor that is still setting up.
            self.base_mut().call_deferred("get_region", &[]);
        }
        if what == NodeNotification::PREDELETE {
            self.state
                .get_mut()
                .region
                .get()
                .into_iter()
                .for_each(|mut region| region.queue_free());
        }
    }
}

impl Changes for DungeonNavigation {
    fn changed(&mut self, _property: &str) {
        if self.state.get_mut().region.get().is_some() && self.check().is_ok() {
            self.base_mut().call_deferred("_update_region", &[]);
        }
        self.base_mut().update_configuration_warnings();
    }
}

impl Painter for DungeonNavigation {
    fn check(&self) -> Result<()> {
        if !(0.1..=0.45).contains(&self.wall_margin) {
            return invalid!("wall_margin is {}; set it from 0.1 to 0.45.", self.wall_margin);
        }
        if !(-1000.0..=1000.0).contains(&self.floor_height) {
            return invalid!("floor_height is {}; set it from -1000 to 1000.", self.floor_height);
        }
        if u32::try_from(self.navigation_layers).is_err() {
            let layers = self.navigation_layers;
            return invalid!("navigation_layers is {layers}; set it from 0 to {}.", u32::MAX);
        }
        match Stage::find(&self.base(), &self.painter, None)? {
            Stage::Flat { layer, .. } if !has_straight_rows(&layer) => invalid!(
                "painter needs a TileSet of square tiles, or of isometric ones in a diamond layout."
            ),
            _ => Ok(()),
        }
    }

    fn prepare(this: &Gd<Self>, level: Option<&Level>) -> Result<Box<dyn Work>> {
        if let Some(level) = level {
            this.bind().check()?;
            if level.movement.is_platformer() {
                return invalid!(
                    "movement is MOVE_PLATFORMER, and navigation knows no gravity; use the level's find_path."
                );
            }
        }
        let (this, level) = (Target::to(Some(this)), level.cloned());
        Ok(Box::new(Once(move || {
            this.get().map_or(Ok(()), |this| this.bind().show(level.clone()))
        })))
    }

    /// Undo restores the builder's level, which the builder then hands to [`Self::forget`].
    fn watch(_this: &Gd<Self>, _action: &mut Action) {}
}

impl DungeonNavigation {
    /// Follows the builder's level again.
    pub(super) fn forget(&mut self) {
        self.state.get_mut().has_painted = false;
        self.base_mut().call_deferred("get_region", &[]);
    }

    fn current_state(&self) -> RefMut<'_, State> {
        let builder =
            self.base().get_parent().and_then(|parent| parent.try_cast::<DungeonBuilder>().ok());
        if let Some(builder) =
            builder.filter(|_| !self.state.borrow().has_painted && self.check().is_ok())
        {
            let level = builder.bind().get_dungeon().map(|dungeon| dungeon.bind().level.clone());
            logged(self.show(level.filter(|level| !level.movement.is_platformer())));
        }
        self.state.borrow_mut()
    }

    fn show(&self, level: Option<Level>) -> Result<()> {
        let mut state = self.state.borrow_mut();
        let open_locks = vec![false; level.as_ref().map_or(0, |level| level.locks.len())];
        *state = State {
            has_painted: true,
            level,
            open_locks,
            grid: None,
            region: state.region.clone(),
        };
        drop(state);
        self.update_region()
    }

    /// The state is not held meanwhile, since adding the region runs users' code.
    fn update_region(&self) -> Result<()> {
        let state = self.state.borrow().clone();
        let stage = state
            .level
            .as_ref()
            .map(|level| Stage::find(&self.base(), &self.painter, Some(level)))
            .transpose()?;
        let parent = stage.as_ref().map(Stage::node);
        if let Some(mut old) = state.region.get().filter(|old| old.get_parent() != parent) {
            old.set("enabled", &false.to_variant());
            old.set_name("RetiredNavigation");
            old.queue_free();
            self.state.borrow_mut().region = Target::default();
        }
        let (Some(level), Some(stage)) = (&state.level, stage) else { return Ok(()) };
        let mut mesh = mesh(&state.places(level), self.wall_margin as f32);
        // From the centre of the first cell; a body of even size is centred on a cell's corner.
        let shift = if level.movement.clearance % 2 == 0 { 1.0 } else { 0.5 };
        mesh.vertices.as_flattened_mut().iter_mut().for_each(|coordinate| *coordinate -= shift);

        let (region_class, property, mesh_class, vertices) = self.vertices(&stage, &mesh);
        let mut surface: Gd<Resource> = instantiate(mesh_class)?;
        let polygons = mesh
            .polygons
            .iter()
            .map(|polygon| PackedInt32Array::from(polygon.as_slice()).to_variant());
        surface.set("vertices", &vertices);
        surface.set("polygons", &polygons.collect::<Array<Variant>>().to_variant());
        // By name, so that a reloaded extension finds the region that it made before.
        let name = format!("Navigation{}", self.base().instance_id());
        let mut region = stage
            .node()
            .get_node_or_null(&name)
            .map_or_else(|| new_region(region_class, &name, &stage), Ok)?;
        region.set("navigation_layers", &self.navigation_layers.to_variant());
        region.set(property, &surface.to_variant());
        self.state.borrow_mut().region = Target::to(Some(&region));
        Ok(())
    }

    /// The region's class, its property for the mesh, the mesh's class, and the mesh's vertices.
    fn vertices(
        &self,
        stage: &Stage,
        mesh: &Mesh,
    ) -> (&'static str, &'static str, &'static str, Variant) {
        match stage {
            Stage::Flat { layer, origin } => {
                let [corner, right, down] = [Vector2i::ZERO, Vector2i::RIGHT, Vector2i::DOWN]
                    .map(|step| layer.map_to_local(*origin + step));
                let vertices = mesh
                    .vertices
                    .iter()
                    .map(|&[x, y]| corner + (right - corner) * x + (down - corner) * y);
                (
                    "NavigationRegion2D",
                    "navigation_polygon",
                    "NavigationPolygon",
                    vertices.collect::<PackedVector2Array>().to_variant(),
                )
            }
            Stage::Solid { grid_map, origin, .. } => {
                let size = grid_map.get_cell_size();
                let corner = Vector3 {
                    y: origin.y as f32 * size.y + self.floor_height as f32,
                    ..grid_map.map_to_local(*origin)
                };
                let vertices =
                    mesh.vertices.iter().map(|&[x, z]| corner + Vector3::new(x, 0.0, z) * size);
                (
                    "NavigationRegion3D",
                    "navigation_mesh",
                    "NavigationMesh",
                    vertices.collect::<PackedVector3Array>().to_variant(),
                )
            }
        }
    }
}

impl State {
    /// The cells at which the player's body fits.
    fn places(&self, level: &Level) -> CellSet {
        let shut = level.locks.iter().zip(&self.open_locks).filter(|&(_, &is_open)| !is_open);
        level
            .movement
            .places_in(level.open_cells(shut.flat_map(|(lock, _)| lock.cells.iter().copied())))
    }

    fn open_lock(&mut self, lock: i64, open: bool) -> Result<()> {
        let Some(level) = &self.level else {
            return invalid!("lock is {lock}, but no level has been painted.");
        };
        let lock = level.lock(lock)?;
        self.open_locks[lock] = open;
        let places = self.places(level);
        if let Some(grid) = &mut self.grid {
            let near = level.locks[lock]
                .cells
                .iter()
                .map(|&at| level.movement.places_covering(Rect::cell(at)));
            for at in near.flat_map(|area| area.intersection(level.size().rect()).cells()) {
                grid.set_point_solid_ex(cell(at)).solid(!places.contains(at)).done();
            }
        }
        Ok(())
    }
}

/// By name, since Godot marks its navigation classes experimental and a build may leave them out.
fn instantiate<T: GodotClass>(class: &str) -> Result<Gd<T>> {
    let object = ClassDb::singleton().instantiate(class).try_to().ok();
    object.map_or_else(|| invalid!("This build of Godot has no {class}."), Ok)
}

fn new_region(class: &str, name: &str, stage: &Stage) -> Result<Gd<Node>> {
    let mut region: Gd<Node> = instantiate(class)?;
    region.set_name(name);
    // Edges that lie close together would be joined through a thin wall, after a slow search.
    region.set("use_edge_connections", &false.to_variant());
    stage.node().add_child_ex(&region).internal(InternalMode::BACK).done();
    Ok(region)
}

fn has_straight_rows(layer: &Gd<TileMapLayer>) -> bool {
    let at = |x: i32, y: i32| {
        layer.map_to_local(Vector2i::new(x, y)) - layer.map_to_local(Vector2i::ZERO)
    };
    (at(2, 2) - (at(1, 0) + at(0, 1)) * 2.0).is_zero_approx()
}

/// The first cell's centre and a cell's size. None for diamonds, which the grid lays out otherwise.
fn square_cells(stage: Stage) -> Option<(Vector2, Vector2)> {
    match stage {
        Stage::Flat { layer, origin } => {
            let tile_set = layer.get_tile_set()?;
            (tile_set.get_tile_shape() == TileShape::SQUARE)
                .then(|| (layer.map_to_local(origin), tile_set.get_tile_size().to_vector2()))
        }
        Stage::Solid { grid_map, origin, .. } => {
            let from_above = |point: Vector3| Vector2::new(point.x, point.z);
            Some((from_above(grid_map.map_to_local(origin)), from_above(grid_map.get_cell_size())))
        }
    }
}

fn astar_grid(level: &Level, places: &CellSet, stage: Option<Stage>) -> Gd<AStarGrid2D> {
    let (size, movement) = (level.size(), level.movement);
    let (diagonals, heuristic) = match (movement.moves, movement.cut_corners) {
        (Moves::EightWay, true) => (DiagonalMode::ALWAYS, Heuristic::OCTILE),
        (Moves::EightWay, false) => (DiagonalMode::ONLY_IF_NO_OBSTACLES, Heuristic::OCTILE),
        _ => (DiagonalMode::NEVER, Heuristic::MANHATTAN),
    };
    let mut grid = AStarGrid2D::new_gd();
    grid.set_region(rect2i(size.rect()));
    if let Some((centre, cell_size)) = stage.and_then(square_cells) {
        // A body of even size is centred on a cell's corner.
        let shift = if movement.clearance % 2 == 0 { 0.5 } else { 0.0 };
        grid.set_offset(centre - cell_size * shift);
        grid.set_cell_size(cell_size);
    }
    grid.set_diagonal_mode(diagonals);
    grid.set_default_compute_heuristic(heuristic);
    grid.set_default_estimate_heuristic(heuristic);
    grid.update();
    grid.fill_solid_region(rect2i(size.rect()));
    for run in places.runs() {
        let row = Rect2i::new(cell(size.pos(run.start)), Vector2i::new(run.len() as i32, 1));
        grid.fill_solid_region_ex(row).solid(false).done();
    }
    grid
}
