//! The default path finder, with a navigation server whose answers are known.

use std::sync::Arc;

use glam::{Affine3A, Vec3, vec3};
use hammerite_core::geometry::Bounds;
use hammerite_core::mesh::{Link, Polygons, Region};
use hammerite_core::route::{Links, NavigationServer, PathFinder, Route, Router, Rules};

use crate::air::{add, cuts};
use crate::{new_router, request, route};

const SOUND: Vec3 = vec3(0.5, 1.0, 0.5);
const EAR: Vec3 = vec3(2.5, 1.0, 0.5);
/// The corners at the end of the wall between the two.
const CORNERS: [Vec3; 2] = [vec3(1.0, 0.0, 9.0), vec3(2.0, 0.0, 9.0)];

const MIDDLE_WALL: [Vec3; 2] = [vec3(1.1, 0.0, -1.0), vec3(1.9, 3.0, 8.9)];

/// Its path always turns at the same points.
struct Server {
    turns: Vec<Vec3>,
    queries: usize,
    size: usize,
}

impl NavigationServer for Server {
    fn path(&mut self, from: Vec3, to: Vec3, _: Option<u32>) -> Vec<Vec3> {
        self.queries += 1;
        [&[from], &self.turns[..], &[to]].concat()
    }

    fn nearest(&mut self, point: Vec3) -> Vec3 {
        point.with_y(0.0)
    }

    fn size(&mut self) -> usize {
        self.size
    }
}

fn server(turns: &[Vec3]) -> Server {
    Server { turns: turns.to_vec(), queries: 0, size: 21 }
}

fn length_by(turns: &[Vec3]) -> f32 {
    [&[SOUND.with_y(0.0)], turns, &[EAR.with_y(0.0)]].concat().windows(2).map(|leg| leg[0].distance(leg[1])).sum()
}

/// A corridor in the shape of a U.
fn corridor(links: Links) -> Router {
    let (mut polygons, mut router) = (Polygons::default(), new_router());
    for (x, z) in (0..30).map(|at| (at % 3, at / 3)).filter(|&(x, z)| x != 1 || z == 9) {
        polygons.push([(x, z), (x + 1, z), (x + 1, z + 1), (x, z + 1)].map(|(x, z)| vec3(x as f32, 0.0, z as f32)));
    }
    router.set_mesh(&[Region { polygons: Arc::new(polygons), transform: Affine3A::IDENTITY, margin: 0.25 }], links);
    router
}

/// The same as a tunnel of colliders.
fn add_tunnel(router: &mut Router) {
    let blocks = [
        [vec3(-1.0, -1.0, -1.0), vec3(4.0, 0.0, 11.0)],
        [vec3(-1.0, 3.0, -1.0), vec3(4.0, 4.0, 11.0)],
        [vec3(-1.0, 0.0, -1.0), vec3(-0.1, 3.0, 11.0)],
        [vec3(3.1, 0.0, -1.0), vec3(4.0, 3.0, 11.0)],
        [vec3(-1.0, 0.0, -1.0), vec3(4.0, 3.0, -0.1)],
        [vec3(-1.0, 0.0, 10.1), vec3(4.0, 3.0, 11.0)],
        MIDDLE_WALL,
    ];
    blocks.into_iter().for_each(|block| _ = add(router, block, Affine3A::IDENTITY));
}

fn ask(router: &mut Router, server: &mut Server, ears: &[Vec3]) -> Vec<Option<Route>> {
    router.routes(&request(SOUND, ears, 500.0), server, &|_| None).into_iter().map(Result::unwrap).collect()
}

#[test]
fn the_server_is_asked_about_a_few_hidden_ears_and_only_by_the_default_finder() {
    let (mut router, mut server) = (corridor(Links::default()), server(&CORNERS));
    ask(&mut router, &mut server, &[vec3(0.5, 1.0, 5.0)]);
    assert_eq!(server.queries, 0, "an ear in plain sight");
    ask(&mut router, &mut server, &[EAR]);
    assert_eq!(server.queries, 1);
    let crowd = ask(&mut router, &mut server, &[EAR; 100]);
    assert!(
        server.queries < 20 && crowd.iter().all(|route| route.is_some() && *route == crowd[0]),
        "{}",
        server.queries
    );
    let mut huge = Server { size: 50_000, ..self::server(&CORNERS) };
    assert_eq!((ask(&mut router, &mut huge, &[EAR]).remove(0), huge.queries), (crowd[0].clone(), 0));
    router.set_rules(Rules { path_finder: PathFinder::Wavefront, ..Rules::default() });
    server.queries = 0;
    assert_eq!((ask(&mut router, &mut server, &[EAR]).remove(0), server.queries), (crowd[0].clone(), 0));
}

#[test]
fn the_servers_path_bounds_the_search_and_a_wrong_one_changes_no_answer() {
    let detour = [vec3(0.1, 0.0, 9.9), vec3(2.9, 0.0, 9.9)];
    let too_short = [vec3(1.0, 0.0, 7.0), vec3(2.0, 0.0, 7.0)];
    let [right, long, short] = [CORNERS, detour, too_short].map(|turns| {
        let mut router = corridor(Links::default());
        let found = ask(&mut router, &mut server(&turns), &[EAR]).remove(0).unwrap();
        assert!((found.length - length_by(&CORNERS)).abs() < 0.01, "{found:?}");
        router.polygons_searched()
    });
    assert!(right <= long && long < short, "a search within the short path fails first: {right}, {long}, {short}");
}

#[test]
fn where_the_polygons_cannot_be_read_the_servers_path_is_the_route() {
    let mut router = new_router();
    router.set_unread_regions(&[Bounds::of([Vec3::ZERO, vec3(3.0, 0.0, 10.0)])]);
    for turns in [CORNERS, CORNERS.map(|corner| corner.with_z(4.0))] {
        let routes = ask(&mut router, &mut server(&turns), &[EAR; 40]);
        assert!(
            routes.iter().all(|route| route.as_ref().is_some_and(|it| (it.length - length_by(&turns)).abs() < 0.01))
        );
    }
}

#[test]
fn a_wall_that_the_mesh_does_not_know_seals_and_a_crate_is_gone_round() {
    for through_air in [true, false] {
        let mut router = corridor(Links::default());
        router.set_rules(Rules { through_air, ..Rules::default() });
        add_tunnel(&mut router);
        let crate_ = [vec3(-0.1, 0.0, 4.0), vec3(1.1, 1.8, 5.0)];
        add(&mut router, crate_, Affine3A::IDENTITY);
        let over = ask(&mut router, &mut server(&CORNERS), &[EAR]).remove(0).unwrap();
        assert!(!cuts(&over, &[crate_]) && (over.length - length_by(&CORNERS)).abs() < 0.6, "{over:?}");
        add(&mut router, [vec3(-0.1, 0.0, 6.0), vec3(1.1, 3.0, 6.2)], Affine3A::IDENTITY);
        assert_eq!(ask(&mut router, &mut server(&CORNERS), &[EAR]), [None]);
    }
}

#[test]
fn a_link_leads_through_a_wall_and_the_ways_to_it_do_not() {
    let link = Link { from: vec3(0.5, 0.0, 3.0), to: vec3(2.5, 0.0, 3.0), is_one_way: false };
    let mut router = corridor(Links { all: vec![link], radius: 1.0 });
    add_tunnel(&mut router);
    // The link is taken a little lower than the two ends are.
    assert!((7.0..7.1).contains(&route(&mut router, SOUND, EAR).unwrap().length));
    add(&mut router, [vec3(-0.1, 0.0, 2.0), vec3(1.1, 3.0, 2.2)], Affine3A::IDENTITY);
    assert_eq!(route(&mut router, SOUND, EAR), None);
}

#[test]
fn on_a_floor_with_no_collider_a_wall_seals_and_a_crate_or_a_barricade_does_not() {
    let obstacles = [
        ([vec3(-0.1, 0.0, 4.0), vec3(1.1, 3.0, 4.2)], false),
        ([vec3(-0.1, 0.0, 4.0), vec3(1.1, 0.9, 4.2)], true),
        ([vec3(0.3, 0.0, 4.0), vec3(1.1, 2.0, 5.0)], true),
    ];
    for ((block, is_heard), height) in obstacles.into_iter().flat_map(|it| [(it, 0.0), (it, 0.5), (it, 1.6)]) {
        let mut router = corridor(Links::default());
        add(&mut router, MIDDLE_WALL, Affine3A::IDENTITY);
        add(&mut router, block, Affine3A::IDENTITY);
        let found = route(&mut router, SOUND.with_y(height), EAR);
        assert_eq!(found.is_some(), is_heard, "{block:?} from {height} m: {found:?}");
        let is_fair = |route: &Route| route.points.iter().all(|point| point.y >= 0.0) && !cuts(route, &[block]);
        assert!(found.as_ref().is_none_or(|it| is_fair(it) && it.length < length_by(&CORNERS) + 2.0), "{found:?}");
    }
}

/// A floor of these rectangles, each from its least x and z to its greatest, with no collider under it.
fn bare_floor(rectangles: &[[f32; 4]]) -> Router {
    let (mut polygons, mut router) = (Polygons::default(), new_router());
    for &[x0, z0, x1, z1] in rectangles {
        polygons.push([(x0, z0), (x1, z0), (x1, z1), (x0, z1)].map(|(x, z)| vec3(x, 0.0, z)));
    }
    let region = Region { polygons: Arc::new(polygons), transform: Affine3A::IDENTITY, margin: 0.25 };
    router.set_mesh(&[region], Links::default());
    router
}

#[test]
fn on_a_floor_with_no_collider_sound_goes_round_a_wall_of_any_width_and_never_under_it() {
    for (half_width, height) in [2.0, 7.0, 30.0, 90.0].into_iter().flat_map(|it| [(it, 0.0), (it, 1.6)]) {
        let (mut router, wall) = (
            bare_floor(&[[-100.0, -100.0, 100.0, 100.0]]),
            [vec3(-0.2, 0.0, -half_width), vec3(0.2, 9.0, half_width + 5.0)],
        );
        add(&mut router, wall, Affine3A::IDENTITY);
        let (sound, ear) = (vec3(-4.2, height, 0.0), vec3(3.2, 1.6, 0.0));
        let truth = (half_width.hypot(4.0) + 0.4 + half_width.hypot(3.0)).hypot(1.6 - height);
        let found = route(&mut router, sound, ear).unwrap_or_else(|| panic!("{half_width} m from {height} m"));
        // The far end of the widest wall is 6% further, which is less than a cell of the search there.
        let most = if half_width > 50.0 { 1.07 } else { 1.02 };
        assert!(!cuts(&found, &[wall]) && (0.999..most).contains(&(found.length / truth)), "{truth}: {found:?}");
        assert_eq!(route(&mut router, ear, sound).map(|back| (back.length - found.length).abs() < 0.01), Some(true));
    }
}

#[test]
fn on_a_floor_with_no_collider_a_blocked_doorway_leaves_the_other_one() {
    // Two rooms, whose wall is only a gap in the mesh. Its doorways are at z = 0 to 1 and 19 to 20.
    let rooms = [[0.0, 5.0], [6.0, 11.0]]
        .into_iter()
        .flat_map(|[x0, x1]| [[0.0, 1.0], [1.0, 19.0], [19.0, 20.0]].map(|[z0, z1]| [x0, z0, x1, z1]));
    let mut router = bare_floor(&rooms.chain([[5.0, 0.0, 6.0, 1.0], [5.0, 19.0, 6.0, 20.0]]).collect::<Vec<_>>());
    let (sound, ear) = (vec3(2.0, 1.0, 0.5), vec3(9.0, 1.0, 0.5));
    add(&mut router, [vec3(5.3, 0.0, -0.5), vec3(5.7, 3.0, 1.5)], Affine3A::IDENTITY);
    let length = route(&mut router, sound, ear).map(|route| route.length);
    assert!(length.is_some_and(|it| (it / (2.0 * 18.5f32.hypot(3.0) + 1.0) - 1.0).abs() < 0.01), "{length:?}");
    add(&mut router, [vec3(5.3, 0.0, 18.5), vec3(5.7, 3.0, 20.5)], Affine3A::IDENTITY);
    assert_eq!(route(&mut router, sound, ear), None);
}
