//! What a node's name says about whether it is a door.

/// Each begins a word that names a part of a building which is no door.
const OTHER_PARTS: [&str; 13] = [
    "wall", "frame", "jamb", "lintel", "post", "pillar", "trim", "casing", "sill", "floor", "ceiling", "roof",
    "platform",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Naming {
    Door,
    /// A `Doorway` or a `DoorFrame`, which may have a door in it.
    RoundDoor,
    OtherPart,
}

/// By the last word that says anything: `WallDoor` is a door, and `DoorFrame` is not.
pub fn naming_of(name: &str) -> Option<Naming> {
    let namings: Vec<Naming> = words_of(name).iter().filter_map(|word| naming_of_word(word)).collect();
    match *namings.last()? {
        Naming::OtherPart if namings.contains(&Naming::Door) => Some(Naming::RoundDoor),
        last => Some(last),
    }
}

fn naming_of_word(word: &str) -> Option<Naming> {
    let is_other_part = |word: &str| OTHER_PARTS.iter().any(|part| word.starts_with(part));
    // A `trapdoor` is a door, but nothing is by being `indoor`, `thatch` or made to `navigate`.
    let is_place = word.starts_with("indoor") || word.starts_with("outdoor");
    let after_door = word.split_once("door").filter(|_| !is_place).map(|(_, rest)| rest);
    match after_door.or(word.strip_prefix("gate")).or(word.strip_prefix("hatch")) {
        Some(rest) if is_other_part(rest) || rest.starts_with("way") => Some(Naming::RoundDoor),
        Some(_) => Some(Naming::Door),
        None => is_other_part(word).then_some(Naming::OtherPart),
    }
}

/// In lower case. A capital after a small letter begins a word, as in `KitchenDoor`.
fn words_of(name: &str) -> Vec<String> {
    let (mut words, mut last) = (Vec::<String>::new(), ' ');
    for letter in name.chars() {
        if letter.is_alphabetic() && (!last.is_alphabetic() || letter.is_uppercase() && last.is_lowercase()) {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| letter.is_alphabetic()) {
            word.extend(letter.to_lowercase());
        }
        last = letter;
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_telling_word_decides() {
        let doors =
            ["KitchenDoor2", "door_wood", "doorbody", "DOOR", "trapdoor", "maindoor", "WallDoor", "Gate_L", "Hatch"];
        let round_doors = ["DoorFrame", "doorframe", "door_wall", "GatePost", "Doorway"];
        let neither = ["Outdoors", "Navigate", "Thatch", "@StaticBody3D@4", "Hinge", ""];
        let all = |names: &[&str], naming| names.iter().for_each(|name| assert_eq!(naming_of(name), naming, "{name}"));
        all(&doors, Some(Naming::Door));
        all(&round_doors, Some(Naming::RoundDoor));
        all(&["IndoorWall", "LiftFloor"], Some(Naming::OtherPart));
        all(&neither, None);
    }
}
