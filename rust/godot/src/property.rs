//! Inspector properties that report their changes and take their input loosely.

use std::marker::PhantomData;

use dungeon_core::limits::Limit;
use dungeon_core::{Result, invalid};
use godot::classes::Resource;
use godot::meta::shape::GodotShape;
use godot::meta::{Element, FromGodot};

use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};

/// Declares a class whose exported properties call [`Changes::changed`] when they are set.
///
/// A property reads `name: Type = default => (HINT, hint_string),`. Those in `@saved` are
/// bookkeeping that scenes store, with a `_` before their names. Other fields follow a `;`.
macro_rules! inspected {
    (
        $(#[$($class_attribute:tt)*])*
        pub struct $class:ident: $base:ident {
            $(
                $(#[$($attribute:tt)*])*
                $name:ident: $type:ty $(= $default:expr)? $(=> ($hint:ident, $hint_string:expr))?,
            )*
            $(@saved { $($saved:ident: $saved_type:ty,)* })?
            $(; $($other_fields:tt)*)?
        }
    ) => { pastey::paste! {
        $(#[$($class_attribute)*])*
        #[derive(GodotClass)]
        #[class(init, tool, base = $base)]
        pub struct $class {
            $(
                $(#[$($attribute)*])*
                #[export]
                #[var(set = [<set_ $name>] $(, hint = $hint, hint_string = &$hint_string.to_string())?)]
                $(#[init(val = $default)])?
                pub $name: $type,
            )*
            $($(
                #[var(rename = [<_ $saved>], get = [<_get_ $saved>], set = [<_set_ $saved>], usage_flags = [STORAGE, INTERNAL])]
                pub $saved: $saved_type,
            )*)?
            $($($other_fields)*)?
            base: Base<$base>,
        }

        #[godot_api(secondary)]
        impl $class {
            $(
                #[func]
                pub fn [<set_ $name>](&mut self, value: <$type as Var>::PubType) {
                    let name = stringify!($name);
                    let assigned = $crate::property::Assign::assign(&mut self.$name, name, value);
                    if $crate::convert::logged(assigned).is_some() {
                        $crate::property::Changes::changed(self, name);
                    }
                }
            )*
            $($(
                #[func]
                fn [<_get_ $saved>](&self) -> $saved_type {
                    Clone::clone(&self.$saved)
                }

                #[func]
                fn [<_set_ $saved>](&mut self, value: $saved_type) {
                    self.$saved = value;
                    $crate::property::Changes::changed(self, stringify!($saved));
                }
            )*)?
        }
        $crate::property::accessors!($class: $([<set_ $name>])* $($([<_get_ $saved>] [<_set_ $saved>])*)?);
    }};
}
pub(crate) use inspected;

/// gdext looks accessors up in a table of names, which it fills only from a class's primary block.
macro_rules! accessors {
    ($class:ident: $($accessor:ident)*) => { pastey::paste! {
        #[allow(non_upper_case_globals)]
        impl [<__godot_ $class _Funcs>] {
            $(const $accessor: &str = stringify!($accessor);)*
        }
    }};
}
pub(crate) use accessors;

pub trait Changes {
    fn changed(&mut self, property: &str);
}

/// A refused value leaves the property as it was.
pub trait Assign: Var {
    fn assign(&mut self, _property: &str, value: Self::PubType) -> Result<()> {
        Self::var_pub_set(self, value);
        Ok(())
    }
}

impl Assign for bool {}
impl Assign for i64 {}
impl Assign for f64 {}
impl Assign for GString {}
impl Assign for StringName {}
impl Assign for Vector2i {}
impl Assign for Vector3i {}
impl Assign for PackedInt32Array {}

/// A value that scripts see as a `Via`, and may set from anything that converts to one. gdext's
/// own conversions panic where these give an error.
pub trait Loose: Sized {
    type Via: godot::meta::GodotType + GodotConvert;

    fn get(&self) -> Self::Via;
    fn convert(property: &str, value: &Variant) -> Result<Self>;
}

macro_rules! loose_property {
    ($type:ty $(, $($generics:tt)*)?) => {
        impl$(<$($generics)*>)? GodotConvert for $type {
            type Via = <Self as Loose>::Via;

            fn godot_shape() -> GodotShape {
                <<Self as Loose>::Via>::godot_shape()
            }
        }

        impl$(<$($generics)*>)? Var for $type {
            type PubType = Variant;

            fn var_get(field: &Self) -> Self::Via {
                field.get()
            }

            fn var_set(field: &mut Self, value: Self::Via) {
                Self::var_pub_set(field, value.to_variant());
            }

            fn var_pub_get(field: &Self) -> Variant {
                field.get().to_variant()
            }

            fn var_pub_set(field: &mut Self, value: Variant) {
                crate::convert::logged(field.assign("The value", value));
            }
        }

        impl$(<$($generics)*>)? Assign for $type {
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
    let item = |(index, item): (usize, Variant)| match item.try_to() {
        Ok(item) => Ok(item),
        Err(_) => invalid!("{property}[{index}] is {}; use {wanted}.", describe(&item)),
    };
    array.iter_shared().enumerate().map(item).collect()
}

/// A typed array that may be set from an untyped one.
pub struct List<T: Element>(pub Array<T>);

impl<T: Element> Default for List<T> {
    fn default() -> Self {
        Self(Array::new())
    }
}

impl<T: Element> Loose for List<T> {
    type Via = Array<T>;

    fn get(&self) -> Array<T> {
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
loose_property!(List<T>, T: Element);

/// A typed dictionary with text keys that may be set from an untyped one.
pub struct Table<T: Element>(pub Dictionary<GString, T>);

impl<T: Element> Default for Table<T> {
    fn default() -> Self {
        Self(Dictionary::new())
    }
}

impl<T: Element> Loose for Table<T> {
    type Via = Dictionary<GString, T>;

    fn get(&self) -> Self::Via {
        self.0.clone()
    }

    fn convert(property: &str, value: &Variant) -> Result<Self> {
        let Ok(entries) = value.try_to::<AnyDictionary>() else {
            return invalid!("{property} cannot be {}; use a Dictionary.", describe(value));
        };
        let mut table = Self::default();
        for (key, entry) in entries.iter_shared() {
            let (Ok(name), Ok(converted)) =
                (key.try_to_relaxed::<GString>(), entry.try_to_relaxed::<T>())
            else {
                return invalid!(
                    "{property} cannot map {} to {}.",
                    describe(&key),
                    describe(&entry)
                );
            };
            table.0.set(&name, godot::meta::owned_into_arg(converted));
        }
        Ok(table)
    }
}
loose_property!(Table<T>, T: Element);

fn object<T: GodotClass>(property: &str, value: &Variant) -> Result<Option<Gd<T>>> {
    match value.try_to() {
        Ok(object) => Ok(object),
        Err(_) => invalid!("{property} cannot be {}; assign a {}.", describe(value), T::class_id()),
    }
}

/// A resource, or null.
pub struct Held<T: GodotClass>(pub Option<Gd<T>>);

impl<T: GodotClass> Default for Held<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: GodotClass> std::ops::Deref for Held<T> {
    type Target = Option<Gd<T>>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<T: Inherits<Resource>> Loose for Held<T> {
    type Via = Option<Gd<T>>;

    fn get(&self) -> Self::Via {
        self.0.clone()
    }

    fn convert(property: &str, value: &Variant) -> Result<Self> {
        object(property, value).map(Self)
    }
}
loose_property!(Held<T>, T: Inherits<Resource>);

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

    pub fn is_set(&self) -> bool {
        self.0.is_some()
    }

    pub fn require(&self, property: &str) -> Result<Gd<T>> {
        let fault = if self.is_set() { "was freed" } else { "is not set" };
        self.get().map_or_else(|| invalid!("{property} {fault}; assign a {}.", T::class_id()), Ok)
    }
}

impl<T> Clone for Target<T> {
    fn clone(&self) -> Self {
        Self(self.0, PhantomData)
    }
}

impl<T: Inherits<Node>> Loose for Target<T> {
    type Via = Option<Gd<T>>;

    fn get(&self) -> Self::Via {
        Gd::try_from_instance_id(self.0?).ok()
    }

    fn convert(property: &str, value: &Variant) -> Result<Self> {
        object(property, value).map(|node| Self::to(node.as_ref()))
    }
}
loose_property!(Target<T>, T: Inherits<Node>);

/// A setting with named values. The constants of its class are the indices of `options`.
pub struct Choice<T: 'static> {
    pub property: &'static str,
    pub options: &'static [(&'static str, T)],
}

impl<T: Copy + PartialEq> Choice<T> {
    pub fn labels(&self) -> String {
        self.options.iter().map(|(label, _)| *label).collect::<Vec<_>>().join(",")
    }

    pub fn index(&self, value: T) -> i64 {
        self.options.iter().take_while(|(_, option)| *option != value).count() as i64
    }

    pub fn check(&self, index: i64) -> Result<T> {
        let index = Limit::new(self.property, 0, self.options.len() as i32 - 1).check(index)?;
        Ok(self.options[index as usize].1)
    }
}

pub const SHARE: &str = "0,1,0.01";

/// A slider over the usual values; larger ones can be typed.
pub fn slider(limit: Limit, usual_most: i32) -> String {
    let beyond = if usual_most < limit.most { ",or_greater" } else { "" };
    format!("{},{},1{beyond}", limit.least, usual_most.min(limit.most))
}

/// Hides these properties from the inspector. They are still saved.
pub fn hide_if(hidden: bool, property: &mut PropertyInfo, names: &[&str]) {
    if hidden && names.contains(&property.property_name.to_string().as_str()) {
        property.usage = PropertyUsageFlags::STORAGE;
    }
}

/// Passes the `changed` signals of nested resources on to their owner.
#[derive(Default)]
pub struct Relay(Vec<Gd<Resource>>);

impl Relay {
    pub fn follow(&mut self, listener: &Callable, nested: impl IntoIterator<Item = Gd<Resource>>) {
        for mut resource in self.0.drain(..) {
            resource.disconnect("changed", listener);
        }
        for mut resource in nested {
            if !self.0.contains(&resource) {
                if !resource.is_connected("changed", listener) {
                    resource.connect("changed", listener);
                }
                self.0.push(resource);
            }
        }
    }
}
