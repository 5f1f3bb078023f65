//! The recorded steps of the passes that dig nothing, read from the finished level.

use crate::analysis::walker::Walker;
use crate::dungeon::Dungeon;
use crate::model::{KeyKind, Level, Step, StepKind};

pub fn closing_steps(dungeon: &Dungeon) -> Vec<Step> {
    let Level { map, roles, .. } = &**dungeon;
    let marks = |kind, caption, cells| Step::new(kind, caption, Vec::new(), cells);
    let mut steps = vec![marks(StepKind::Walls, "Walls".into(), dungeon.walls.cells().collect())];

    let distances = Walker::over(map, map.walkable_before_props(), dungeon.movement)
        .distances(roles.entrance_cell);
    let mut rings = vec![Vec::new(); distances.iter().max().map_or(0, |max| max + 1) as usize];
    for (index, &ring) in distances.iter().enumerate().filter(|&(_, &ring)| ring >= 0) {
        rings[ring as usize].push(map.size().pos(index));
    }
    steps.extend(rings.into_iter().enumerate().map(|(ring, cells)| {
        marks(StepKind::Flood, format!("Flood fill: step {ring} from the entrance"), cells)
    }));

    let caption = format!("The boss: room {}, {} steps away", roles.boss_room, roles.boss_steps);
    let boss_room = vec![map.rooms[roles.boss_room].bounds];
    steps.push(Step::new(StepKind::Boss, caption, boss_room, vec![roles.boss_cell]));
    for (index, lock) in dungeon.locks.iter().enumerate() {
        let name = lock.name.as_ref().map_or(index.to_string(), |name| format!("\"{name}\""));
        let caption = match lock.carried {
            0 => format!("Lock {name}"),
            1 => format!("Lock {name}, whose key the player arrives with"),
            count => format!("Lock {name}, of whose keys the player arrives with {count}"),
        };
        steps.push(marks(StepKind::Lock, caption, map.lock_cells(index)));
        let caption = match lock.kind {
            KeyKind::Kept => format!("The key to lock {name}"),
            KeyKind::Spent => format!("The keys to lock {name}, each good for one door"),
            KeyKind::Switch => format!("The switch of lock {name}"),
        };
        if !lock.keys.is_empty() {
            steps.push(marks(StepKind::Key, caption, lock.keys.clone()));
        }
    }
    for gate in &map.gates {
        if gate.kind.is_secret {
            let caption = if gate.kind.is_locked() { "A cracked wall" } else { "A secret door" };
            steps.push(marks(StepKind::Secret, caption.into(), gate.cells.clone()));
        }
        if gate.kind.is_one_way {
            let caption =
                if gate.kind.is_locked() { "A locked one-way door" } else { "A one-way door" };
            steps.push(marks(StepKind::OneWay, caption.into(), gate.cells.clone()));
        }
    }
    for (feature, cells) in dungeon.features() {
        steps.push(marks(StepKind::Feature, format!("Feature \"{}\"", feature.id), cells));
    }
    for props in &dungeon.props {
        let caption = format!("Props \"{}\": {}", props.id, props.cells.len());
        steps.push(marks(StepKind::Props, caption, props.covered().collect()));
    }
    let lost: Vec<usize> = dungeon.report.lost_rooms().collect();
    if !lost.is_empty() {
        let areas = lost.iter().map(|&room| map.rooms[room].bounds).collect();
        let cells = lost.iter().flat_map(|&room| map.room_cells(room)).collect();
        steps.push(Step::new(StepKind::Lost, format!("Rooms cut off: {lost:?}"), areas, cells));
    }
    steps
}
