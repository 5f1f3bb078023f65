//! One undoable action for a change that has already been made.

use godot::classes::{EditorInterface, Engine};
use godot::prelude::*;

/// Outside the editor it records nothing.
pub struct Action {
    name: &'static str,
    context: Gd<Object>,
    /// Each object and property, with its value before the change.
    watched: Vec<(Gd<Object>, &'static str, Variant)>,
    /// Nodes that the change takes out of the scene, and those that it adds.
    removed: Vec<Gd<Node>>,
    added: Vec<Gd<Node>>,
}

impl Action {
    /// `context` decides in which scene's history the action goes.
    pub fn new<T: Inherits<Object>>(name: &'static str, context: &Gd<T>) -> Self {
        Self {
            name,
            context: context.clone().upcast(),
            watched: Vec::new(),
            removed: Vec::new(),
            added: Vec::new(),
        }
    }

    pub fn is_recorded() -> bool {
        Engine::singleton().is_editor_hint()
    }

    /// Call it before the change. Undo and redo set properties in the order in which they were watched.
    pub fn watch<T: Inherits<Object>>(&mut self, object: &Gd<T>, properties: &[&'static str]) {
        let object: Gd<Object> = object.clone().upcast();
        for &property in properties.iter().filter(|_| Self::is_recorded()) {
            if !self.watched.iter().any(|known| known.0 == object && known.1 == property) {
                self.watched.push((object.clone(), property, object.get(property)));
            }
        }
    }

    /// The history frees each node once it can no longer come back.
    pub fn swap_nodes(&mut self, removed: Vec<Gd<Node>>, added: Vec<Gd<Node>>) {
        self.removed.extend(removed);
        self.added.extend(added);
    }

    pub fn commit(self) {
        if !Self::is_recorded() {
            return;
        }
        let Some(mut history) = EditorInterface::singleton().get_editor_undo_redo() else { return };
        history.create_action_ex(self.name).custom_context(&self.context).done();
        for (object, property, before) in
            self.watched.iter().filter(|(object, ..)| object.is_instance_valid())
        {
            history.add_do_property(object, *property, &object.get(*property));
            history.add_undo_property(object, *property, before);
        }
        for node in &self.removed {
            history.add_undo_reference(node);
        }
        for node in &self.added {
            history.add_do_reference(node);
        }
        history.commit_action_ex().execute(false).done();
    }
}
