//! Sounds that are played between the same two ticks start together, though their routes come one by one.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::start_signal::Starter;

/// Of sounds that start together, so many get their voices in one tick, which takes under a millisecond.
const VOICES_PER_TICK: usize = 16;
/// A sound that has its route waits so many ticks for the others.
const PATIENCE_TICKS: u32 = 4;

/// An emitter's wait to start its cues.
#[derive(Clone, Copy, Default)]
pub struct Start {
    /// Since it was played. Those with the same count start together.
    pub ticks: u32,
    /// Of those, the ticks in which it had its route.
    pub ticks_with_route: u32,
    pub awaits_route: bool,
    pub is_one_shot: bool,
}

/// The groups of which only some have their voices, each by the `ticks` that it has in the next tick.
#[derive(Default)]
pub struct Starts(BTreeMap<u32, Rc<Starter>>);

impl Starts {
    /// The sounds that get their voices now. Those that are not alone have a starter, which is to be kept until then.
    pub fn choose<T>(&mut self, waiting: Vec<(T, Start)>) -> Vec<(T, Option<Rc<Starter>>)> {
        let mut groups = BTreeMap::<u32, Vec<(T, Start)>>::new();
        waiting.into_iter().for_each(|(sound, start)| groups.entry(start.ticks).or_default().push((sound, start)));
        let (mut begun, mut chosen) = (std::mem::take(&mut self.0), Vec::new());
        for (ticks, mut group) in groups {
            let starter = begun.remove(&ticks);
            let is_overdue = group.iter().any(|(_, start)| start.ticks_with_route > PATIENCE_TICKS);
            if starter.is_none() && !is_overdue && group.iter().any(|(_, start)| start.awaits_route) {
                continue;
            }
            // An emitter with no route yet keeps in step in silence. A one-shot would be over by then, so it had better be late.
            group.retain(|(_, start)| !(start.awaits_route && start.is_one_shot));
            let starter = starter.or_else(|| (group.len() > 1).then(Rc::default));
            if group.len() > VOICES_PER_TICK {
                self.0.extend(starter.clone().map(|starter| (ticks + 1, starter)));
            }
            // Those that wait may yet get their routes.
            group.sort_by_key(|(_, start)| start.awaits_route);
            chosen.extend(group.into_iter().take(VOICES_PER_TICK).map(|(sound, _)| (sound, starter.clone())));
        }
        chosen
    }
}
