//! Between Godot's vectors and the core's.

use glam::{Affine3A, Vec3};
use godot::prelude::*;

pub fn to_core(vector: Vector3) -> Vec3 {
    Vec3::new(vector.x, vector.y, vector.z)
}

pub fn to_godot(vector: Vec3) -> Vector3 {
    Vector3::new(vector.x, vector.y, vector.z)
}

pub fn to_affine(Transform3D { basis, origin }: Transform3D) -> Affine3A {
    let [x, y, z, origin] = [basis.col_a(), basis.col_b(), basis.col_c(), origin].map(|column| to_core(column).into());
    Affine3A::from_cols(x, y, z, origin)
}

/// None for a node that is scaled to nothing along some axis.
pub fn inverse_of(pose: Affine3A) -> Option<Affine3A> {
    let matrix3 = pose.matrix3.try_inverse()?;
    Some(Affine3A { matrix3, translation: -(matrix3 * pose.translation) })
}

/// For a hash or a key.
pub fn bits_of(pose: Affine3A) -> [u32; 12] {
    pose.to_cols_array().map(f32::to_bits)
}

/// A 2D level lies in the plane y = 0, with its y along z.
pub fn lift(point: Vector2) -> Vector3 {
    Vector3::new(point.x, 0.0, point.y)
}

pub fn flatten(point: Vec3) -> Vector2 {
    Vector2::new(point.x, point.z)
}

pub fn lift_transform(Transform2D { a, b, origin }: Transform2D) -> Transform3D {
    Transform3D::new(Basis::from_cols(lift(a), Vector3::UP, lift(b)), lift(origin))
}

/// The number by which the core knows an object.
pub fn number_of<T: GodotClass>(object: &Gd<T>) -> u64 {
    number_of_id(object.instance_id_unchecked())
}

pub fn number_of_id(id: InstanceId) -> u64 {
    id.to_i64() as u64
}

/// The inverse of `number_of`, which the servers' numbers of owners fit too. None for 0.
pub fn id_of(number: u64) -> Option<InstanceId> {
    InstanceId::try_from_i64(number as i64)
}

/// None if it has been freed, or is of another class.
pub fn object_of<T: GodotClass>(number: u64) -> Option<Gd<T>> {
    Gd::try_from_instance_id(id_of(number)?).ok()
}
