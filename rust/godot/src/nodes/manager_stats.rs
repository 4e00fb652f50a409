//! A map's totals, as the dictionaries that a manager gives to scripts.

use godot::prelude::*;

use crate::level::Level;
use crate::world::map::Map;
use crate::world::map_handle::MapHandle;

pub fn of_hearing(map: &MapHandle) -> VarDictionary {
    let read = |map: &mut Map| (map.hearing.stats, map.host.level.as_ref().map_or(0, Level::server_queries));
    let (stats, server_queries) = map.with(read).unwrap_or_default();
    vdict! {
        "reported" => stats.reported as i64,
        "ignored" => stats.ignored as i64,
        "out_of_range" => stats.out_of_range as i64,
        "routes" => stats.routes as i64,
        "heard" => stats.heard as i64,
        "drowned" => stats.drowned as i64,
        "server_queries" => server_queries as i64,
    }
}

pub fn of_playback(map: &MapHandle) -> VarDictionary {
    vdict! { "routes" => map.with(|map| map.playback_routes).unwrap_or_default() as i64 }
}

pub fn of_mesh(map: &MapHandle) -> VarDictionary {
    let count = |map: &mut Map| match (map.prepare_answer(), &mut map.host.level) {
        (true, Some(level)) => {
            level.finish_mesh();
            let searched = level.router().polygons_searched();
            [level.mesh().polygon_count().into(), level.mesh_bytes() as i64, searched as i64]
        }
        _ => [0; 3],
    };
    let [polygons, bytes, searched] = map.with(count).unwrap_or_default();
    vdict! { "polygons" => polygons, "bytes" => bytes, "searched" => searched }
}

pub fn of_air(map: &MapHandle) -> VarDictionary {
    let count = |map: &mut Map| {
        let router = map.host.level.as_ref()?.router();
        Some([router.air_bytes() as i64, router.air_steps() as i64])
    };
    let [bytes, searched] = map.with(count).flatten().unwrap_or_default();
    vdict! { "bytes" => bytes, "searched" => searched }
}
