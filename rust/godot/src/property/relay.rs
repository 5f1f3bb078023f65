use godot::prelude::*;

use super::Guarded;

/// Passes the `changed` signals of nested resources on to their owner.
#[derive(Default)]
pub struct Relay(Guarded<Vec<Gd<Resource>>>);

impl Relay {
    pub fn follow(&self, listener: &Callable, nested: impl IntoIterator<Item = Gd<Resource>>) {
        for mut resource in self.0.take() {
            resource.disconnect("changed", listener);
        }
        let mut followed = Vec::new();
        for mut resource in nested {
            if !followed.contains(&resource) {
                if !resource.is_connected("changed", listener) {
                    resource.connect("changed", listener);
                }
                followed.push(resource);
            }
        }
        self.0.set(followed);
    }
}
