//! The types of properties that take their input loosely.

use std::marker::PhantomData;

use dungeon_core::{Result, invalid};
use godot::classes::Resource;
use godot::meta::shape::GodotShape;
use godot::meta::{Element, FromGodot, owned_into_arg};
use godot::prelude::*;
use godot::register::info::PropertyInfo;

/// A refused value leaves the property as it was.
pub trait Assign: Var {
    /// Whether a script that reads the value can change it in place.
    const IS_SHARED: bool = false;
    /// Whether it is an array, a dictionary or a slot for a resource.
    const HOLDS_VALUES: bool = false;

    fn assign(&mut self, _property: &str, value: Self::PubType) -> Result<()> {
        Self::var_pub_set(self, value);
        Ok(())
    }
}

impl Assign for bool {}
impl Assign for i64 {}
impl Assign for f64 {}
impl Assign for Color {}
impl Assign for GString {}
impl Assign for StringName {}
impl Assign for Vector2i {}
impl Assign for Vector3 {}
impl Assign for Vector3i {}
impl Assign for PackedInt32Array {}

/// A value that scripts see as a `Via`, and may set from anything that converts to one. gdext's
/// own conversions panic where these give an error.
pub trait Coerce: Sized {
    type Via: godot::meta::GodotType + GodotConvert;
    const IS_SHARED: bool = false;
    const HOLDS_VALUES: bool = Self::IS_SHARED;

    fn via(&self) -> Self::Via;
    fn convert(property: &str, value: &Variant) -> Result<Self>;
}

macro_rules! coerced_property {
    ($type:ty $(, $($generics:tt)*)?) => {
        impl$(<$($generics)*>)? GodotConvert for $type {
            type Via = <Self as Coerce>::Via;

            fn godot_shape() -> GodotShape {
                <<Self as Coerce>::Via>::godot_shape()
            }
        }

        impl$(<$($generics)*>)? Var for $type {
            type PubType = Variant;

            fn var_get(field: &Self) -> Self::Via {
                field.via()
            }

            fn var_set(field: &mut Self, value: Self::Via) {
                Self::var_pub_set(field, value.to_variant());
            }

            fn var_pub_get(field: &Self) -> Variant {
                field.via().to_variant()
            }

            fn var_pub_set(field: &mut Self, value: Variant) {
                crate::convert::logged(field.assign("The value", value));
            }
        }

        impl$(<$($generics)*>)? Assign for $type {
            const IS_SHARED: bool = <Self as Coerce>::IS_SHARED;
            const HOLDS_VALUES: bool = <Self as Coerce>::HOLDS_VALUES;

            fn assign(&mut self, property: &str, value: Variant) -> Result<()> {
                Self::convert(property, &value).map(|converted| *self = converted)
            }
        }

        impl$(<$($generics)*>)? Export for $type {}
    };
}

/// What a value is, for messages.
pub fn describe(value: &Variant) -> String {
    let name = match value.try_to::<Gd<Object>>() {
        Ok(object) if object.is_class("GDScriptNativeClass") => {
            return "a class without its .new()".into();
        }
        Ok(object) => object.get_class(),
        Err(_) if value.is_nil() => return "null".into(),
        Err(_) if value.get_type() == VariantType::OBJECT => return "a freed object".into(),
        Err(_) => godot::global::type_string(value.get_type().ord().into()),
    }
    .to_string();
    let article = if name.starts_with(['A', 'E', 'I', 'O', 'i']) { "an" } else { "a" };
    format!("{article} {name}")
}

/// The items of an array of any element type. `wanted` names a `T`.
pub fn items<T: FromGodot>(property: &str, array: &AnyArray, wanted: &str) -> Result<Vec<T>> {
    let mut items = Vec::new();
    for (index, item) in array.iter_shared().enumerate() {
        // Scripts write "shop" as readily as &"shop".
        let converted = match item.get_type() {
            VariantType::STRING => item.try_to_relaxed(),
            _ => item.try_to(),
        };
        let Ok(converted) = converted else {
            return invalid!("{property}[{index}] is {}; use {wanted}.", describe(&item));
        };
        items.push(converted);
    }
    Ok(items)
}

/// A typed array that may be set from an untyped one.
pub struct List<T: Element>(pub Array<T>);

impl<T: Element> Default for List<T> {
    fn default() -> Self {
        Self(Array::new())
    }
}

impl<T: Element> Clone for List<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: Element> Coerce for List<T> {
    type Via = Array<T>;
    const IS_SHARED: bool = true;

    fn via(&self) -> Array<T> {
        self.0.clone()
    }

    fn convert(property: &str, value: &Variant) -> Result<Self> {
        let Ok(array) = value.try_to::<AnyArray>() else {
            return invalid!("{property} cannot be {}; use an Array.", describe(value));
        };
        let wanted =
            format!("a {}", PropertyInfo::new_var::<Array<T>>(property).hint_info.hint_string);
        match array.try_cast_array() {
            Ok(typed) => Ok(Self(typed)),
            Err(other) => Ok(Self(items::<T>(property, &other, &wanted)?.into_iter().collect())),
        }
    }
}
coerced_property!(List<T>, T: Element);

/// A typed dictionary that may be set from an untyped one.
pub struct Table<T: Element, K: Element = GString>(pub Dictionary<K, T>);

impl<T: Element, K: Element> Default for Table<T, K> {
    fn default() -> Self {
        Self(Dictionary::new())
    }
}

impl<T: Element, K: Element> Clone for Table<T, K> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: Element, K: Element> Coerce for Table<T, K> {
    type Via = Dictionary<K, T>;
    const IS_SHARED: bool = true;

    fn via(&self) -> Self::Via {
        self.0.clone()
    }

    fn convert(property: &str, value: &Variant) -> Result<Self> {
        let Ok(entries) = value.try_to::<AnyDictionary>() else {
            return invalid!("{property} cannot be {}; use a Dictionary.", describe(value));
        };
        let mut table = Self::default();
        for (key, entry) in entries.iter_shared() {
            if let Ok(name) = key.try_to_relaxed::<K>()
                && let Ok(converted) = entry.try_to_relaxed::<T>()
            {
                table.0.set(owned_into_arg(name), owned_into_arg(converted));
            } else {
                return invalid!(
                    "{property} cannot map {} to {}.",
                    describe(&key),
                    describe(&entry)
                );
            }
        }
        Ok(table)
    }
}
coerced_property!(Table<T, K>, T: Element, K: Element);

fn object<T: GodotClass>(property: &str, value: &Variant) -> Result<Option<Gd<T>>> {
    match value.try_to() {
        Ok(object) => Ok(object),
        Err(_) => invalid!("{property} cannot be {}; assign a {}.", describe(value), T::class_id()),
    }
}

/// A resource, or null.
pub struct ResourceSlot<T: GodotClass>(pub Option<Gd<T>>);

impl<T: GodotClass> Default for ResourceSlot<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: GodotClass> Clone for ResourceSlot<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: GodotClass> std::ops::Deref for ResourceSlot<T> {
    type Target = Option<Gd<T>>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<T: Inherits<Resource>> Coerce for ResourceSlot<T> {
    type Via = Option<Gd<T>>;
    const HOLDS_VALUES: bool = true;

    fn via(&self) -> Self::Via {
        self.0.clone()
    }

    fn convert(property: &str, value: &Variant) -> Result<Self> {
        object(property, value).map(Self)
    }
}
coerced_property!(ResourceSlot<T>, T: Inherits<Resource>);

/// A reference to a node that reads as null once the node is freed.
pub struct Target<T>(Option<InstanceId>, PhantomData<T>);

impl<T> Default for Target<T> {
    fn default() -> Self {
        Self(None, PhantomData)
    }
}

impl<T: Inherits<Node>> Target<T> {
    pub fn to(node: Option<&Gd<T>>) -> Self {
        Self(node.map(Gd::instance_id), PhantomData)
    }

    pub fn node(&self) -> Option<Gd<T>> {
        Gd::try_from_instance_id(self.0?).ok()
    }

    pub fn is_set(&self) -> bool {
        self.0.is_some()
    }

    pub fn require(&self, property: &str) -> Result<Gd<T>> {
        let fault = if self.is_set() { "was freed" } else { "is not set" };
        self.node().map_or_else(|| invalid!("{property} {fault}; assign a {}.", T::class_id()), Ok)
    }
}

impl<T> Clone for Target<T> {
    fn clone(&self) -> Self {
        Self(self.0, PhantomData)
    }
}

impl<T: Inherits<Node>> Coerce for Target<T> {
    type Via = Option<Gd<T>>;

    fn via(&self) -> Self::Via {
        self.node()
    }

    fn convert(property: &str, value: &Variant) -> Result<Self> {
        object(property, value).map(|node| Self::to(node.as_ref()))
    }
}
coerced_property!(Target<T>, T: Inherits<Node>);
