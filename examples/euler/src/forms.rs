//! The instances of the volume terms that this build has.

/// Calls a macro with each kernel's name, the items of an element, and `T`, `D`, `LAST` and `E`.
#[macro_export]
macro_rules! each_form {
    ($visit:ident) => {
        $crate::each_form!($visit: f64, false, 1;);
        $crate::other_forms!($visit);
    };
    ($visit:ident: $($T:ty, $LAST:literal, $E:literal;)*) => {$(
        $crate::each_form!($visit, $T, 2, $LAST, $E);
        $crate::each_form!($visit, $T, 3, $LAST, $E);
    )*};
    ($visit:ident, $T:ty, $D:literal, $LAST:literal, $E:literal) => {
        let [nodes, columns] = [$D, $D - 1].map($crate::mesh::nodes);
        $visit!(weak_in_place, 1, $T, $D, $LAST, $E);
        $visit!(weak_in_private, 1, $T, $D, $LAST, $E);
        $visit!(weak_shared, nodes, $T, $D, $LAST, $E);
        $visit!(weak_recomputed, nodes, $T, $D, $LAST, $E);
        $visit!(weak_one_buffer, columns, $T, $D, $LAST, $E);
        $visit!(weak_two_buffers, columns, $T, $D, $LAST, $E);
        $visit!(split_by_element, 1, $T, $D, $LAST, $E);
        $visit!(split_by_node, nodes, $T, $D, $LAST, $E);
        $visit!(split_shared, nodes, $T, $D, $LAST, $E);
    };
}

#[cfg(feature = "every-form")]
#[doc(hidden)]
#[macro_export]
macro_rules! other_forms {
    ($visit:ident) => {
        $crate::each_form!($visit: f64, false, 4; f64, true, 1; f64, true, 4; f32, false, 1; f32, false, 4; f32, true, 1; f32, true, 4;);
    };
}

#[cfg(not(feature = "every-form"))]
#[doc(hidden)]
#[macro_export]
macro_rules! other_forms {
    ($visit:ident) => {};
}
