//! Sounds that are played between the same two ticks start together, though their routes come one by one.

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

/// What the sounds that were played together have come to.
struct Group {
    ticks: u32,
    awaits_route: bool,
    is_overdue: bool,
}

/// Keeps the sounds that start now.
pub fn choose_starts<T>(waiting: &mut Vec<(T, Start)>) {
    let mut groups: Vec<Group> = Vec::new();
    for (_, start) in waiting.iter() {
        let (awaits_route, is_overdue) = (start.awaits_route, start.ticks_with_route > PATIENCE_TICKS);
        match groups.iter_mut().find(|group| group.ticks == start.ticks) {
            Some(group) => {
                group.awaits_route |= awaits_route;
                group.is_overdue |= is_overdue;
            }
            None => groups.push(Group { ticks: start.ticks, awaits_route, is_overdue }),
        }
    }
    groups.retain(|group| group.is_overdue || !group.awaits_route);
    // An emitter with no route yet keeps in step in silence. A one-shot would be over by then, so it had better be late.
    waiting.retain(|(_, start)| {
        groups.iter().any(|group| group.ticks == start.ticks) && !(start.awaits_route && start.is_one_shot)
    });
}
