//! `HammeriteAudioEarshot` and `HammeriteAudioEarshot2D`.

use godot::prelude::*;

use super::earshot_view::EarshotView;

macro_rules! earshot_class {
    (
        $(#[$($class_doc:tt)*])*
        struct $class:ident { point: $point:ident, $(#[$($points_doc:tt)*])* points, $($own_fields:tt)* }
        impl { $($own_methods:tt)* }
    ) => {
        $(#[$($class_doc)*])*
        #[derive(GodotClass, Default)]
        #[class(no_init, base = RefCounted)]
        pub struct $class {
            /// The sound's strength where it is made. Divide by it for a share from 0 to 1.
            #[var(get, no_set)]
            strength: PhantomVar<f64>,
            $(#[$($points_doc)*])*
            #[var(get, no_set)]
            points: PhantomVar<PackedArray<$point>>,
            /// The strength at each of `points`, which is above 0.
            #[var(get, no_set)]
            strengths: PhantomVar<PackedFloat32Array>,
            $($own_fields)*
            /// None for a question that was refused.
            view: Option<EarshotView>,
        }

        #[godot_api]
        impl $class {
            /// The strength with which the sound gets to an ear at `position`, or 0 if it does not.
            #[func]
            fn get_strength_at(&self, position: $point) -> f64 {
                self.read(|view| view.strength_at(position)).into()
            }

            #[func]
            fn get_strength(&self) -> f64 {
                self.read(EarshotView::strength).into()
            }

            #[func]
            fn get_points(&self) -> PackedArray<$point> {
                self.read(EarshotView::points)
            }

            #[func]
            fn get_strengths(&self) -> PackedFloat32Array {
                self.read(EarshotView::strengths)
            }

            $($own_methods)*
        }

        impl $class {
            pub fn wrap(view: Option<EarshotView>) -> Gd<Self> {
                Gd::from_object(Self { view, ..Self::default() })
            }

            fn read<T: Default>(&self, read: impl FnOnce(&EarshotView) -> T) -> T {
                self.view.as_ref().map(read).unwrap_or_default()
            }
        }
    };
}

earshot_class! {
    /// Where one sound arrives, and how strongly. Read-only.
    ///
    /// Get it from `HammeriteAudioHearing.get_earshot`. It stays as it is when the level changes. Each read of an array
    /// makes a copy, so put that in a variable before a loop.
    struct HammeriteAudioEarshot {
        point: Vector3,
        /// The ears of those who would hear it: 1.6 m over the floors that one can stand on, and a metre apart. Where the
        /// sound may cover over 64 by 64 m, they are further apart.
        points,
        /// The point of the floor under each of `points`, to draw on.
        #[var(get, no_set)]
        floor_points: PhantomVar<PackedVector3Array>,
    }
    impl {
        #[func]
        fn get_floor_points(&self) -> PackedVector3Array {
            self.read(EarshotView::floor_points)
        }
    }
}

earshot_class! {
    /// Where one sound arrives in a 2D level, and how strongly. Read-only. Its points are global, in pixels.
    ///
    /// Get it from `HammeriteAudioHearing2D.get_earshot`. It stays as it is when the level changes. Each read of an array
    /// makes a copy, so put that in a variable before a loop.
    struct HammeriteAudioEarshot2D {
        point: Vector2,
        /// The places where it is heard, a metre apart. Over a very large area they are further apart. With the
        /// manager's `side_view`, only those just over the ground.
        points,
        /// The area in which it is heard, for `draw_colored_polygon`. The polygons do not overlap and have no holes: an area
        /// with a pillar in it is cut in two.
        #[var(get, no_set)]
        polygons: PhantomVar<Array<PackedVector2Array>>,
        /// The rim of that area and of each hole in it, for `draw_polyline`. Each line ends where it begins.
        #[var(get, no_set)]
        outlines: PhantomVar<Array<PackedVector2Array>>,
    }
    impl {
        #[func]
        fn get_polygons(&self) -> Array<PackedVector2Array> {
            self.read(EarshotView::polygons)
        }

        #[func]
        fn get_outlines(&self) -> Array<PackedVector2Array> {
            self.read(EarshotView::outlines)
        }
    }
}
