//! A mesh or a texture as a scene. It has one node, since a scene that saves an instance of it
//! has no file to take the others from.

use dungeon_core::{Result, invalid};
use godot::classes::base_material_3d::TextureFilter;
use godot::classes::sprite_base_3d::{AlphaCutMode, DrawFlags};
use godot::classes::{Mesh, MeshInstance3D, Sprite2D, Sprite3D, Texture2D};
use godot::prelude::*;

use crate::property::describe;

/// A texture up to this many pixels a side is taken for pixel art.
const PIXEL_ART_SIDE: i32 = 128;

#[derive(Clone)]
pub struct ArtScenes {
    pub in_2d: Gd<PackedScene>,
    pub in_3d: Gd<PackedScene>,
}

impl ArtScenes {
    pub fn of_scene(scene: Gd<PackedScene>) -> Self {
        Self { in_2d: scene.clone(), in_3d: scene }
    }

    pub fn of_art(art: Gd<Resource>) -> Result<Self> {
        if let Ok(texture) = art.clone().try_cast::<Texture2D>() {
            return Ok(Self::of_texture(&texture));
        }
        let Ok(mesh) = art.clone().try_cast::<Mesh>() else {
            return invalid!(
                "art is {}; assign a Mesh or a Texture2D, or put a scene in scene.",
                describe(&art.to_variant())
            );
        };
        let mut model = MeshInstance3D::new_alloc();
        model.set_mesh(&mesh);
        Ok(Self::of_scene(scene_of(model.upcast())))
    }

    fn of_texture(texture: &Gd<Texture2D>) -> Self {
        let mut flat = Sprite2D::new_alloc();
        flat.set_texture(texture);
        let mut upright = Sprite3D::new_alloc();
        upright.set_texture(texture);
        // Cut out, it is sorted by depth, is lit and casts a shadow, as a model would.
        upright.set_alpha_cut_mode(AlphaCutMode::DISCARD);
        upright.set_draw_flag(DrawFlags::SHADED, true);
        if texture.get_width().max(texture.get_height()) <= PIXEL_ART_SIDE {
            upright.set_texture_filter(TextureFilter::NEAREST);
        }
        Self { in_2d: scene_of(flat.upcast()), in_3d: scene_of(upright.upcast()) }
    }
}

fn scene_of(mut root: Gd<Node>) -> Gd<PackedScene> {
    root.set_name("Art");
    let mut scene = PackedScene::new_gd();
    scene.pack(&root);
    root.free();
    scene
}
