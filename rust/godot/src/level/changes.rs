//! Notices changes to the level in the scene tree, ticks before the servers would tell of them.

use std::sync::Arc;

use godot::classes::NavigationRegion3D;
use godot::prelude::*;
use parking_lot::Mutex;

use super::roster::{self, Changes};

pub struct ChangeWatch {
    noticed: Arc<Mutex<Changes>>,
    on_mesh: Callable,
    regions: Vec<Gd<NavigationRegion3D>>,
}

impl ChangeWatch {
    pub fn new() -> Self {
        let noticed = roster::subscribe();
        let for_meshes = noticed.clone();
        let on_mesh = crate::support::callable::from_fn("hammerite_audio_mesh_changed", move |arguments| {
            let mut changes = for_meshes.lock();
            changes.navigation = true;
            changes.remeshed.extend(arguments.first().and_then(|region| region.try_to::<InstanceId>().ok()));
        });
        Self { noticed, on_mesh, regions: Vec::new() }
    }

    pub fn has_any(&self) -> bool {
        let changes = self.noticed.lock();
        changes.navigation || !changes.colliders.is_empty() || !changes.flat.is_empty() || !changes.joints.is_empty()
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
    }
}
