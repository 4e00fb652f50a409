//! Brings the level up to date with the game: as far as a sound needs, or with none for a short time in each tick.

use std::time::{Duration, Instant};

use godot::classes::Engine;
use godot::obj::Singleton;
use hammerite_core::route::Links;
use hammerite_core::threads::Wait;

use super::doors::Site;
use super::flat::FlatFloor;
use super::watch::{NEAR_LOOKS, NEAR_LOOKS_FOR_PLAYBACK, Target};
use super::{Level, now};

/// How long a tick may spend on copying colliders that no sound needs yet.
pub(super) const COPY_TIME: Duration = Duration::from_micros(1200);
/// And with no budget on what something waits for: colliders for playback, and doors for the workers that build the air.
const AWAITED_TIME: Duration = Duration::from_millis(4);
/// However long the rest of a refresh took, new bodies get this for being told from doors. A game may add some in each tick.
const MIN_DOOR_TIME: Duration = Duration::from_micros(400);
/// Sounds that can wait for the copy of what has been added do so for at most so many ticks.
const MAX_TICKS_BEHIND: u64 = 60;
/// The navigation server lists a region up to so many ticks after it was made.
const SERVER_LAG: u64 = 2;

/// How up to date the level has to be.
#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    /// As `ThisFrame`, but a collider that has changed may be noticed a few frames later, and it can wait for new ones.
    Playback,
    /// As `Now`, but it takes only a frame's share of the near looks, and it can wait for new colliders.
    WithinBudget,
    /// Doors as they stood earlier in this frame will do.
    ThisFrame,
    /// Every collider and region, and the doors near each sound as they stand now.
    Now,
}

impl Level {
    /// Whether sounds that can wait should do so, since the copy of the colliders is not whole.
    pub fn is_behind(&self) -> bool {
        self.is_behind
    }

    /// Once a tick, with the need of its sounds. With none, the level is copied before the first sound needs it.
    pub fn tick(&mut self, need: Option<Need>) {
        let Some(need) = need else { return self.follow_at_leisure() };
        // Only a survey finds a region made on the server before the server has built it.
        if self.navigation.has_no_mesh() {
            self.survey_until = self.survey_until.max(now().0);
        }
        self.refreshed_in = None;
        self.refresh(need);
    }

    pub fn refresh(&mut self, need: Need) {
        let (now, started) = (now(), Instant::now());
        let is_new_frame = self.refreshed_in.replace(now) != Some(now);
        let is_fresh_enough = match need {
            Need::Playback => !is_new_frame,
            Need::ThisFrame => !is_new_frame && !self.colliders.owes_looks() && !self.is_behind,
            Need::WithinBudget | Need::Now => false,
        };
        if is_fresh_enough && !self.has_news() {
            return;
        }
        self.follow_tree(is_new_frame, Some(started + self.budget().map_or(AWAITED_TIME, |_| COPY_TIME)));
        let can_wait = self.can_wait(need);
        let (has_newcomers, has_new_doors) = (self.colliders.has_newcomers(), self.owes_doors());
        let is_copied = !can_wait || !has_newcomers;
        if is_copied {
            self.follow_colliders(need, is_new_frame);
        }
        if is_new_frame {
            self.portals.take_turns(now.0);
            self.router.keep_up_mesh(Wait::No);
        } else {
            self.portals.doubt();
        }
        self.follow_links();
        self.follow_portals();
        let door_deadline = (started + self.door_time()).max(Instant::now() + MIN_DOOR_TIME);
        self.find_doors(true, (can_wait && has_new_doors).then_some(door_deadline));
        self.is_behind = can_wait && (!is_copied || self.owes_doors());
        if self.is_behind {
            self.awaited_since.get_or_insert(now.0);
        } else if can_wait || !has_newcomers && !has_new_doors {
            // A level that has outlasted the sounds' patience, and goes on growing, does not get it anew.
            self.awaited_since = None;
        }
    }

    /// With no budget, playback does not wait for a whole new level. The frame that has loaded it is long anyway.
    fn can_wait(&self, need: Need) -> bool {
        let is_patient = match need {
            Need::Playback => self.budget().is_some() || !self.colliders.is_mostly_new(),
            Need::WithinBudget => true,
            Need::ThisFrame | Need::Now => false,
        };
        is_patient && self.awaited_since.is_none_or(|since| now().0 < since + MAX_TICKS_BEHIND)
    }

    fn door_time(&self) -> Duration {
        self.budget().map_or(AWAITED_TIME, |budget| budget.clamp(COPY_TIME, AWAITED_TIME))
    }

    /// Finishes the copy, and looks for the changes that nothing tells of.
    fn follow_colliders(&mut self, need: Need, is_new_frame: bool) {
        let (now, target) = (now(), &mut Target { router: &mut self.router, space: &self.space });
        self.colliders.pay(None, target);
        if is_new_frame {
            self.colliders.begin_round(now.0);
        }
        // Playback and hearing each begin the frame anew, at its start and at its end.
        if self.looked_far_in.replace(now) != Some(now) {
            self.colliders.look_far_round(now.0, target);
            self.scout.look_again(&mut self.colliders, target);
        }
        let looks = match need {
            Need::Playback => NEAR_LOOKS_FOR_PLAYBACK,
            Need::WithinBudget => NEAR_LOOKS,
            Need::ThisFrame | Need::Now => usize::MAX,
        };
        self.colliders.take_owed_looks(looks, target);
        self.give_floor();
    }

    /// For edits that nothing tells of, in the editor, where the servers stand still.
    pub fn look_again(&mut self) {
        self.survey(now().0);
        self.colliders.doubt_all();
        self.doors.judge_edits(&self.colliders.owners(), &mut self.portals, &self.space);
        self.refreshed_in = None;
        if self.flat.is_some() {
            self.follow_tree(false, None);
        }
    }

    /// Follows changes for a short time, unless a sound or a question has done so in this frame.
    pub(super) fn follow_at_leisure(&mut self) {
        let now = now();
        let is_first_call = self.followed_in.replace(now) != Some(now);
        if is_first_call && self.refreshed_in != Some(now) || self.has_news() {
            let (started, has_budget) = (Instant::now(), self.budget().is_some());
            self.follow_tree(is_first_call, Some(started + COPY_TIME));
            if self.colliders.is_caught_up() {
                let target = &mut Target { router: &mut self.router, space: &self.space };
                self.colliders.begin_round(now.0);
                self.colliders.look_far_round(now.0, target);
                if has_budget {
                    // Making up for them would take the first sound after a silence over its budget. Twice a frame's
                    // share also pays off those of loading.
                    self.colliders.take_owed_looks(2 * NEAR_LOOKS, target);
                }
                self.colliders.pay(Some(started + COPY_TIME), target);
                self.give_floor();
                self.find_doors(!self.is_built, Some(started + self.door_time()));
            } else {
                // A little in each frame, rather than all at the end.
                self.router.apply_changes();
            }
            self.router.keep_up_mesh(Wait::No);
            self.is_behind = !self.colliders.is_caught_up() || self.owes_doors();
            self.awaited_since.take_if(|_| !self.is_behind);
        }
    }

    /// Follows the level's own movement, and until the deadline the nodes that have come and gone.
    fn follow_tree(&mut self, is_new_frame: bool, deadline: Option<Instant>) {
        let now = now();
        self.colliders.begin_look(is_new_frame || self.changes.has_any());
        if !Engine::singleton().is_editor_hint() {
            let mut witnesses = self.colliders.witnesses();
            witnesses
                .extend(self.flat.as_ref().map_or_else(|| self.navigation.survey.witnesses(), FlatFloor::witnesses));
            self.space.follow(&witnesses);
        }
        if std::mem::replace(&mut self.navigation.space, self.space) != self.space {
            self.router.doubt_all_routes();
            self.router.set_unread_regions(&self.navigation.unread_bounds());
            self.portals.read_all_again();
            self.colliders.look_at_poses(&self.space);
        }
        let changes = self.changes.take();
        self.doors.note(&changes.colliders, &changes.joints);
        self.colliders.note_nodes(changes.colliders);
        if let Some((_, nodes)) = self.awaited_csg.take_if(|(came_in, _)| *came_in != now) {
            self.doors.note(&nodes, &[]);
            self.colliders.note_nodes(nodes);
        }
        if !changes.csg.is_empty() {
            self.awaited_csg.get_or_insert((now, Vec::new())).1.extend(changes.csg);
        }
        let target = &mut Target { router: &mut self.router, space: &self.space };
        self.colliders.catch_up(deadline, target);
        if let Some(flat) = &mut self.flat {
            flat.follow(changes.flat, &self.space);
            return self.give_floor();
        }

        self.navigation.survey.forget_meshes_of(&changes.remeshed);
        if changes.navigation {
            self.survey_until = now.0 + SERVER_LAG;
        }
        if changes.navigation
            || is_new_frame && (now.0 <= self.survey_until || self.navigation.is_due_for_survey(now.0))
        {
            self.survey(now.0);
        }
    }

    fn survey(&mut self, tick: u64) {
        if self.flat.is_some() {
            return;
        }
        if self.navigation.take_survey(tick) {
            self.router.doubt_all_routes();
        }
        self.router.set_unread_regions(&self.navigation.unread_bounds());
        let survey = &self.navigation.survey;
        self.router.set_mesh(&survey.regions, Links { all: survey.links.clone(), radius: survey.link_radius });
        self.changes.watch_regions(&survey.nodes);
    }

    /// Whether Godot has told of a change that has not been followed.
    fn has_news(&self) -> bool {
        self.changes.has_any() || self.colliders.has_edits()
    }

    /// In 2D: gives the router the regions and the floor of the tiles, if they have changed.
    pub(super) fn give_floor(&mut self) {
        let has_new_tiles = std::mem::take(&mut self.colliders.has_new_floor);
        if let Some(flat) = self.flat.as_mut().filter(|flat| flat.has_changed || has_new_tiles) {
            flat.give(self.colliders.floors(), &mut self.router, &self.space);
        }
    }

    pub(super) fn owes_doors(&self) -> bool {
        self.settings.is_some_and(|settings| settings.find_doors) && !self.doors.is_caught_up()
    }

    /// Among the bodies that have come. With `looks_round`, also among those that have moved or have new walls near them.
    fn find_doors(&mut self, looks_round: bool, deadline: Option<Instant>) {
        let Some(settings) = self.settings.filter(|_| self.colliders.is_caught_up()) else { return };
        if !settings.find_doors {
            return self.doors.forget_freed_nodes();
        }
        if looks_round || self.owes_doors() {
            self.follow_portals();
            let Self { router, space, portals, doors, colliders, .. } = self;
            let site = &mut Site { router, space, portals, colliders, mask: settings.occlusion_mask, tick: now().0 };
            if looks_round {
                doors.look_round(site);
            }
            doors.catch_up(site, deadline);
            self.follow_portals();
        }
    }

    pub(super) fn follow_portals(&mut self) {
        self.portals.note_altered(self.colliders.altered_doors.drain());
        loop {
            if self.portals.update(&mut self.router, &self.space) {
                let target = &mut Target { router: &mut self.router, space: &self.space };
                self.colliders.set_doors(self.portals.leaves(), target);
            }
            self.router.apply_changes();
            if !self.portals.drop_doubles(&self.router) {
                return;
            }
        }
    }
}
