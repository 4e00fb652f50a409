//! Notices changes to the level in the scene tree, ticks before the servers would tell of them.

use std::sync::Arc;

use godot::classes::{
    AnimatableBody3D, CollisionShape3D, CsgShape3D, GridMap, NavigationLink3D, NavigationRegion3D, StaticBody3D,
};
use godot::prelude::*;
use parking_lot::Mutex;
use rustc_hash::FxHashSet;

/// Nothing tells when a collider moves, so this many of each kind are looked at in a frame.
const SHAPES_IN_A_FRAME: usize = 16;

#[derive(Default)]
pub struct Changes {
    pub navigation: bool,
    pub colliders: bool,
    /// A node has come that builds its colliders at the end of the frame.
    pub built_late: bool,
    new_shapes: Vec<InstanceId>,
}

pub struct ChangeWatch {
    tree: Gd<SceneTree>,
    noticed: Arc<Mutex<Changes>>,
    on_node: Callable,
    on_mesh: Callable,
    regions: Vec<Gd<NavigationRegion3D>>,
    /// Those of animatable bodies, which are likely to move, and the others. None until somebody asks.
    shapes: Option<[Rota; 2]>,
    watched: FxHashSet<InstanceId>,
}

#[derive(Default)]
struct Rota {
    shapes: Vec<(InstanceId, Pose)>,
    next: usize,
}

/// A shape's transform, and its body's layers unless it is disabled.
type Pose = (Transform3D, u32);

impl ChangeWatch {
    pub fn new(mut tree: Gd<SceneTree>) -> Self {
        // What entered the tree before the manager did so unseen.
        let has = |class: &str| {
            tree.get_root().is_some_and(|root| !root.find_children_ex("*").type_(class).owned(false).done().is_empty())
        };
        let built_late = has("CSGShape3D") || has("GridMap");
        let noticed =
            Arc::new(Mutex::new(Changes { navigation: true, colliders: true, built_late, new_shapes: Vec::new() }));
        let (for_nodes, for_meshes) = (noticed.clone(), noticed.clone());
        let on_node = Callable::from_sync_fn("hammerite_audio_node_changed", move |arguments| {
            if let Some(node) = arguments.first().and_then(|node| node.try_to::<Gd<Node3D>>().ok()) {
                for_nodes.lock().note(node);
            }
        });
        let on_mesh =
            Callable::from_sync_fn("hammerite_audio_mesh_changed", move |_| for_meshes.lock().navigation = true);
        // `drop` disconnects these. Left bare, the bindings would also do so in the editor, with a warning at each exit.
        let [on_node, on_mesh] = [on_node, on_mesh].map(|callable| callable.bind(&[Variant::nil()]));
        tree.connect("node_added", &on_node);
        tree.connect("node_removed", &on_node);
        Self { tree, noticed, on_node, on_mesh, regions: Vec::new(), shapes: None, watched: FxHashSet::default() }
    }

    pub fn take(&mut self) -> Changes {
        let mut changes = std::mem::take(&mut *self.noticed.lock());
        changes.new_shapes.drain(..).for_each(|shape| self.watch_shape(shape));
        changes
    }

    pub fn watch_regions(&mut self, regions: &[Gd<NavigationRegion3D>]) {
        if self.regions.iter().map(Gd::instance_id_unchecked).eq(regions.iter().map(Gd::instance_id_unchecked)) {
            return;
        }
        for mut region in self.regions.drain(..).filter(Gd::is_instance_valid) {
            region.disconnect("navigation_mesh_changed", &self.on_mesh);
        }
        self.regions = regions.to_vec();
        for region in &mut self.regions {
            region.connect("navigation_mesh_changed", &self.on_mesh);
        }
    }

    /// Looks at the next few colliders.
    pub fn has_a_collider_moved(&mut self) -> bool {
        if self.shapes.is_none() {
            self.shapes = Some(Default::default());
            let all = self
                .tree
                .get_root()
                .map(|root| root.find_children_ex("*").type_("CollisionShape3D").owned(false).done());
            all.unwrap_or_default().iter_shared().for_each(|shape| self.watch_shape(shape.instance_id()));
        }
        let mut has_moved = false;
        for rota in self.shapes.iter_mut().flatten() {
            for _ in 0..SHAPES_IN_A_FRAME.min(rota.shapes.len()) {
                rota.next = (rota.next + 1) % rota.shapes.len();
                let (shape, known) = &mut rota.shapes[rota.next];
                match look_at(*shape) {
                    Some((pose, _)) => has_moved |= std::mem::replace(known, pose) != pose,
                    None => drop(self.watched.remove(&rota.shapes.swap_remove(rota.next).0)),
                }
            }
        }
        has_moved
    }

    fn watch_shape(&mut self, shape: InstanceId) {
        if let Some(rotas) = &mut self.shapes
            && let Some((pose, body)) = look_at(shape)
            && self.watched.insert(shape)
        {
            rotas[usize::from(body.try_cast::<AnimatableBody3D>().is_ok())].shapes.push((shape, pose));
        }
    }
}

impl Drop for ChangeWatch {
    fn drop(&mut self) {
        self.watch_regions(&[]);
        if self.tree.is_instance_valid() {
            self.tree.disconnect("node_added", &self.on_node);
            self.tree.disconnect("node_removed", &self.on_node);
        }
    }
}

impl Changes {
    fn note(&mut self, node: Gd<Node3D>) {
        godot::classes::match_class! { node,
            shape @ CollisionShape3D => {
                if static_body_of(&shape).is_some() {
                    self.colliders = true;
                    self.new_shapes.push(shape.instance_id());
                }
            },
            _ @ NavigationRegion3D => self.navigation = true,
            _ @ NavigationLink3D => self.navigation = true,
            _ @ GridMap => (self.navigation, self.colliders, self.built_late) = (true, true, true),
            _ @ CsgShape3D => (self.colliders, self.built_late) = (true, true),
            _ @ StaticBody3D => self.colliders = true,
        }
    }
}

fn static_body_of(shape: &Gd<CollisionShape3D>) -> Option<Gd<StaticBody3D>> {
    shape.get_parent()?.try_cast().ok()
}

fn look_at(shape: InstanceId) -> Option<(Pose, Gd<StaticBody3D>)> {
    let shape = Gd::<CollisionShape3D>::try_from_instance_id(shape).ok().filter(|shape| shape.is_inside_tree())?;
    let body = static_body_of(&shape)?;
    let layers = if shape.is_disabled() { 0 } else { body.get_collision_layer() };
    Some(((shape.get_global_transform(), layers), body))
}
