//! The nodes in the scene tree that may have colliders or a navigation mesh. The list is kept from the start of the game, so that a manager
//! which enters a large scene need not search it.

use std::collections::BTreeSet;
use std::sync::{Arc, Weak};

use godot::classes::{
    CollisionPolygon2D, CollisionPolygon3D, CollisionShape2D, CollisionShape3D, CsgShape3D, Engine, GridMap, Joint2D,
    Joint3D, NavigationLink2D, NavigationLink3D, NavigationRegion2D, NavigationRegion3D, PhysicsBody2D, PhysicsBody3D,
    TileMapLayer,
};
use godot::prelude::*;
use parking_lot::Mutex;

/// What has happened in the tree since a level last looked.
#[derive(Default)]
pub struct Changes {
    pub navigation: bool,
    /// The regions that have been given a mesh, which may be their old one with other polygons.
    pub remeshed: Vec<InstanceId>,
    /// The nodes with colliders that have come or gone, or whose shapes have.
    pub colliders: Vec<InstanceId>,
    /// Those of them that are CSG, which makes its collider at the end of the frame.
    pub csg: Vec<InstanceId>,
    /// The joints that have come.
    pub joints: Vec<InstanceId>,
    /// The 2D regions and links that have come or gone.
    pub flat: Vec<InstanceId>,
}

/// What a node means to a level.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    /// Or a tile layer.
    Body,
    Csg,
    Grid,
    /// The node that is noted is the shape's body.
    Shape,
    Joint,
    Navigation,
    Flat,
}

struct Roster {
    /// The `HammeriteRoster`, while the library is loaded.
    keeper: Option<InstanceId>,
    is_connected: bool,
    nodes: BTreeSet<(Role, InstanceId)>,
    subscribers: Vec<Weak<Mutex<Changes>>>,
}

static ROSTER: Mutex<Roster> =
    Mutex::new(Roster { keeper: None, is_connected: false, nodes: BTreeSet::new(), subscribers: Vec::new() });

/// When the library is loaded, which is before there is a tree.
pub fn open() {
    let mut keeper = HammeriteRoster::new_alloc();
    ROSTER.lock().keeper = Some(keeper.instance_id());
    // The editor has no use for it until a scene with a manager is opened.
    if !Engine::singleton().is_editor_hint() {
        keeper.call_deferred("connect_tree", &[]);
    }
}

/// Before the library is unloaded. Freeing the keeper disconnects it, and drops a call that is on its way.
pub fn close() {
    if let Some(keeper) = find_keeper() {
        keeper.free();
    }
    *ROSTER.lock() = Roster { keeper: None, is_connected: false, nodes: BTreeSet::new(), subscribers: Vec::new() };
}

/// The changes from now on, beginning with all that is in the tree already.
pub fn subscribe() -> Arc<Mutex<Changes>> {
    if let Some(keeper) = find_keeper() {
        HammeriteRoster::connect_tree(keeper);
    }
    let (mut roster, mut changes) = (ROSTER.lock(), Changes { navigation: true, ..Changes::default() });
    roster.nodes.iter().for_each(|&(role, node)| changes.note(node, role));
    let changes = Arc::new(Mutex::new(changes));
    roster.subscribers.retain(|subscriber| subscriber.strong_count() > 0);
    roster.subscribers.push(Arc::downgrade(&changes));
    changes
}

/// The 3D regions or links in the tree.
pub fn navigation_nodes<T: GodotClass>() -> impl Iterator<Item = Gd<T>> {
    let [first, last] = [1, -1].map(|id| (Role::Navigation, InstanceId::from_i64(id)));
    let ids: Vec<InstanceId> = ROSTER.lock().nodes.range(first..=last).map(|&(_, id)| id).collect();
    ids.into_iter().filter_map(|id| Gd::try_from_instance_id(id).ok())
}

#[derive(GodotClass)]
#[class(init, tool, internal, base = Object)]
struct HammeriteRoster;

#[godot_api]
impl HammeriteRoster {
    #[func(gd_self)]
    fn connect_tree(this: Gd<Self>) {
        let tree = Engine::singleton().get_main_loop().and_then(|main| main.try_cast::<SceneTree>().ok());
        let Some(mut tree) = tree.filter(|_| !std::mem::replace(&mut ROSTER.lock().is_connected, true)) else { return };
        tree.connect("node_added", &this.callable("on_added"));
        tree.connect("node_removed", &this.callable("on_removed"));
        let classes = [
            "PhysicsBody3D",
            "Joint3D",
            "CSGShape3D",
            "GridMap",
            "NavigationRegion3D",
            "NavigationLink3D",
            "PhysicsBody2D",
            "Joint2D",
            "TileMapLayer",
            "NavigationRegion2D",
            "NavigationLink2D",
        ];
        for class in classes {
            let found = tree.get_root().map(|root| root.find_children_ex("*").type_(class).owned(false).done());
            found.unwrap_or_default().iter_shared().for_each(|node| note(node, true));
        }
    }

    #[func(gd_self)]
    fn on_added(_this: Gd<Self>, node: Gd<Node>) {
        note(node, true);
    }

    #[func(gd_self)]
    fn on_removed(_this: Gd<Self>, node: Gd<Node>) {
        note(node, false);
    }
}

impl Changes {
    fn note(&mut self, node: InstanceId, role: Role) {
        if role == Role::Flat {
            return self.flat.push(node);
        }
        if role == Role::Joint {
            return self.joints.push(node);
        }
        self.navigation |= matches!(role, Role::Grid | Role::Navigation);
        if role != Role::Navigation && self.colliders.last() != Some(&node) {
            self.colliders.push(node);
        }
        if role == Role::Csg {
            self.csg.push(node);
        }
    }
}

fn note(node: Gd<Node>, has_entered: bool) {
    let Some((node, role)) = role_of(node) else { return };
    let mut roster = ROSTER.lock();
    if !has_entered {
        roster.nodes.remove(&(role, node));
    } else if role != Role::Shape {
        roster.nodes.insert((role, node));
    }
    for changes in roster.subscribers.iter().filter_map(Weak::upgrade) {
        changes.lock().note(node, role);
    }
}

fn role_of(node: Gd<Node>) -> Option<(InstanceId, Role)> {
    let id = node.instance_id();
    let of_shape =
        |shape: Gd<Node>| Some((shape.get_parent()?.try_cast::<PhysicsBody3D>().ok()?.instance_id(), Role::Shape));
    let node = match node.try_cast::<Node3D>() {
        Ok(node) => node,
        Err(node) => return flat_role_of(node.try_cast().ok()?),
    };
    godot::classes::match_class! { node,
        shape @ CollisionShape3D => of_shape(shape.upcast()),
        polygon @ CollisionPolygon3D => of_shape(polygon.upcast()),
        _ @ PhysicsBody3D => Some((id, Role::Body)),
        _ @ Joint3D => Some((id, Role::Joint)),
        _ @ NavigationRegion3D => Some((id, Role::Navigation)),
        _ @ NavigationLink3D => Some((id, Role::Navigation)),
        _ @ GridMap => Some((id, Role::Grid)),
        _ @ CsgShape3D => Some((id, Role::Csg)),
        _ => None,
    }
}

fn flat_role_of(node: Gd<Node2D>) -> Option<(InstanceId, Role)> {
    let id = node.instance_id();
    let of_shape =
        |shape: Gd<Node>| Some((shape.get_parent()?.try_cast::<PhysicsBody2D>().ok()?.instance_id(), Role::Shape));
    godot::classes::match_class! { node,
        shape @ CollisionShape2D => of_shape(shape.upcast()),
        polygon @ CollisionPolygon2D => of_shape(polygon.upcast()),
        _ @ PhysicsBody2D => Some((id, Role::Body)),
        _ @ Joint2D => Some((id, Role::Joint)),
        _ @ TileMapLayer => Some((id, Role::Body)),
        _ @ NavigationRegion2D => Some((id, Role::Flat)),
        _ @ NavigationLink2D => Some((id, Role::Flat)),
        _ => None,
    }
}

fn find_keeper() -> Option<Gd<HammeriteRoster>> {
    let keeper = ROSTER.lock().keeper?;
    Gd::try_from_instance_id(keeper).ok()
}
