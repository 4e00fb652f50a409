//! Notices changes to the level in the scene tree, ticks before the servers would tell of them.

use std::sync::Arc;

use godot::classes::{
    CollisionPolygon3D, CollisionShape3D, CsgShape3D, GridMap, NavigationLink3D, NavigationRegion3D, StaticBody3D,
};
use godot::prelude::*;
use parking_lot::Mutex;

#[derive(Default)]
pub struct Changes {
    pub navigation: bool,
    /// The regions that have been given a mesh, which may be their old one with other polygons.
    pub remeshed: Vec<InstanceId>,
    /// The nodes with colliders that have come or gone, or whose shapes have.
    pub colliders: Vec<InstanceId>,
    /// Those of them that are CSG, which makes its collider at the end of the frame.
    pub csg: Vec<InstanceId>,
}

pub struct ChangeWatch {
    tree: Gd<SceneTree>,
    noticed: Arc<Mutex<Changes>>,
    on_node: Callable,
    on_mesh: Callable,
    regions: Vec<Gd<NavigationRegion3D>>,
}

impl ChangeWatch {
    pub fn new(mut tree: Gd<SceneTree>) -> Self {
        // What entered the tree before the manager did so unseen.
        let mut changes = Changes { navigation: true, ..Changes::default() };
        for class in ["StaticBody3D", "CSGShape3D", "GridMap"] {
            let found = tree.get_root().map(|root| root.find_children_ex("*").type_(class).owned(false).done());
            found.unwrap_or_default().iter_shared().for_each(|node| changes.note(node));
        }
        let noticed = Arc::new(Mutex::new(changes));
        let (for_nodes, for_meshes) = (noticed.clone(), noticed.clone());
        let on_node = Callable::from_sync_fn("hammerite_audio_node_changed", move |arguments| {
            if let Some(node) = arguments.first().and_then(|node| node.try_to::<Gd<Node>>().ok()) {
                for_nodes.lock().note(node);
            }
        });
        let on_mesh = Callable::from_sync_fn("hammerite_audio_mesh_changed", move |arguments| {
            let mut changes = for_meshes.lock();
            changes.navigation = true;
            changes.remeshed.extend(arguments.first().and_then(|region| region.try_to::<InstanceId>().ok()));
        });
        // `drop` disconnects it. Left bare, the bindings would also do so in the editor, with a warning at each exit.
        let on_node = on_node.bind(&[Variant::nil()]);
        tree.connect("node_added", &on_node);
        tree.connect("node_removed", &on_node);
        Self { tree, noticed, on_node, on_mesh, regions: Vec::new() }
    }

    pub fn has_any(&self) -> bool {
        let changes = self.noticed.lock();
        changes.navigation || !changes.colliders.is_empty()
    }

    pub fn take(&mut self) -> Changes {
        std::mem::take(&mut *self.noticed.lock())
    }

    pub fn watch_regions(&mut self, regions: &[Gd<NavigationRegion3D>]) {
        if self.regions.iter().map(Gd::instance_id_unchecked).eq(regions.iter().map(Gd::instance_id_unchecked)) {
            return;
        }
        for mut region in self.regions.drain(..).filter(Gd::is_instance_valid) {
            let on_mesh = self.on_mesh.bind(vslice![region.instance_id()]);
            region.disconnect("navigation_mesh_changed", &on_mesh);
        }
        self.regions = regions.to_vec();
        for region in &mut self.regions {
            let on_mesh = self.on_mesh.bind(vslice![region.instance_id()]);
            region.connect("navigation_mesh_changed", &on_mesh);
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
    fn note(&mut self, node: Gd<Node>) {
        let id = node.instance_id();
        godot::classes::match_class! { node,
            shape @ CollisionShape3D => self.note_parent(shape.upcast()),
            polygon @ CollisionPolygon3D => self.note_parent(polygon.upcast()),
            _ @ StaticBody3D => self.colliders.push(id),
            _ @ NavigationRegion3D => self.navigation = true,
            _ @ NavigationLink3D => self.navigation = true,
            _ @ GridMap => {
                self.navigation = true;
                self.colliders.push(id);
            },
            _ @ CsgShape3D => {
                self.colliders.push(id);
                self.csg.push(id);
            },
        }
    }

    fn note_parent(&mut self, shape: Gd<Node>) {
        let body = shape.get_parent().and_then(|parent| parent.try_cast::<StaticBody3D>().ok());
        if let Some(id) = body.map(|body| body.instance_id()).filter(|id| self.colliders.last() != Some(id)) {
            self.colliders.push(id);
        }
    }
}
